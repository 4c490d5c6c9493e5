"""Reading users' text files, and writing files that appear whole or not at all."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.privacy import keep_mode


def read_text(path: Path) -> str:
    """A settings file, such as YAML or a dictionary. Its line ends are kept."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeError as error:
        raise CantemistError(f"{path}: not valid UTF-8. Save it as UTF-8.") from error
    except OSError as error:
        raise CantemistError(f"{path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary file name that becomes `path` if the block ends well. A mode that was set stays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name[:40]}.{os.getpid()}.partial")
    try:
        yield temporary
        keep_mode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_leftovers(folder: Path, name: str = "") -> None:
    """Delete the temporary files of a process that was killed while it wrote."""
    for leftover in folder.glob(f".{glob.escape(name[:40])}*.*.partial"):
        if leftover.name.split(".")[-2].isdecimal():
            leftover.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())
