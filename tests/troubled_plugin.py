"""An annotator that misbehaves when a document asks it to."""

import itertools
import os
import re
import signal
import time
from contextlib import suppress
from pathlib import Path

from cantemist_uima import Annotator


class Troubled(Annotator):
    def process(self, batch):
        for cas in batch:
            text = cas.sofa_string
            if text.startswith("ONCE") and not Path(text.split("\n")[1]).exists():
                Path(text.split("\n")[1]).touch()
                os.kill(os.getpid(), signal.SIGKILL)
            if text.startswith("KILL"):
                os.kill(os.getpid(), signal.SIGKILL)
            if text.startswith("RAISE"):
                raise ValueError(text)
            while text.startswith("WAIT") and Path("hold").exists():
                Path("waiting").write_text(str(os.getpid()))
                time.sleep(0.05)
            if text.startswith("SLOW"):
                time.sleep(1.1)
            if text.startswith("SLEEP"):
                time.sleep(3600)
            if text.startswith("BACKTRACK"):
                re.match(r"(a+)+$", "a" * 99 + "b")
            if text.startswith("NATIVE"):
                sum(itertools.repeat(0))
            while text.startswith("LOOP"):
                with suppress(Exception):
                    sum(range(1000))
