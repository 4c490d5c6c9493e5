"""The time and the memory of whole processes."""

import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import MEGABYTE

OUR_COMMAND = (sys.executable, "-m", "cantemist_uima")
CAN_PIN = hasattr(os, "sched_setaffinity")


class Usage(NamedTuple):
    seconds: float
    #: Peak memory of the largest among the process and its workers.
    megabytes: float
    #: Of the process and its workers together. Other programs disturb it less than they do `seconds`.
    processor_seconds: float = 0


def measured(command: Sequence[object], one_core: bool = False) -> Usage:
    """A child's peak memory starts at its parent's, so call this from a process that has loaded no model."""
    if not hasattr(os, "wait4"):
        raise CantemistError("This benchmark needs Linux or macOS, to read the peak memory of a process.")
    arguments = list(map(str, command))
    pin = partial(os.sched_setaffinity, 0, {min(os.sched_getaffinity(0))}) if one_core else None
    started = time.monotonic()
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, preexec_fn=pin) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise CantemistError(f"The measured command failed: {' '.join(arguments)}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
    return Usage(time.monotonic() - started, megabytes, usage.ru_utime + usage.ru_stime)


def processor() -> str:
    """With its widest vector instructions, on which the speed of int8 and of torch depends."""
    description = Path("/proc/cpuinfo")
    text = description.read_text() if description.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    widest = [label for flag, label in (("avx512f", "AVX-512"), ("avx2", "AVX2")) if flag in text.split()]
    return " with ".join([name[1] if name else platform.processor() or platform.machine(), *widest[:1]])


def folder_of(texts: Sequence[str], folder: Path) -> Path:
    """The texts as files, named by their positions."""
    folder.mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"{number:05}.txt").write_bytes(text.encode())
    return folder
