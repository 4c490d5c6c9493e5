"""Keeps what is made from patients' text no more readable than the files that it came from.

This is about POSIX modes. On Windows, a new file has the access list of its folder.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_GROUP, _OTHERS = stat.S_IRWXG, stat.S_IRWXO
#: The permission bits that nothing written now may have.
_denied: ContextVar[int] = ContextVar("denied", default=0)


@contextmanager
def as_private_as(inputs: Iterable[Path], out: Path) -> Iterator[None]:
    """Within the block, whoever cannot read all of `inputs` cannot read a new file or folder, whatever makes it."""
    token = _denied.set(_denied.get() | _denied_by(inputs, out.resolve()))
    usual = os.umask(_GROUP | _OTHERS)
    os.umask(usual | _denied.get())
    try:
        yield
    finally:
        os.umask(usual)
        _denied.reset(token)


def with_contents(paths: Iterable[Path]) -> list[Path]:
    """The paths that exist, and all that lies in those that are folders."""
    return [found for path in paths for found in (path, *path.rglob("*")) if found.exists()]


def narrow(path: Path) -> None:
    """Make a file or folder that is already there as private as the inputs."""
    # Only its owner may change a file's mode.
    with suppress(FileNotFoundError, PermissionError):
        if not path.is_symlink() and (mode := stat.S_IMODE(path.stat().st_mode)) & _denied.get():
            path.chmod(mode & ~_denied.get())


def keep_mode(old: Path, new: Path) -> None:
    """Give `new` the mode and the group of the file that it is to replace, as far as the inputs allow."""
    if sys.platform == "win32" or not old.is_file():
        return
    was = old.stat()
    mode = stat.S_IMODE(was.st_mode) & ~_denied.get()
    try:
        if new.stat().st_gid != was.st_gid:
            os.chown(new, -1, was.st_gid)
    except PermissionError:
        mode &= ~_GROUP
    # Some network drives refuse any change of mode.
    with suppress(PermissionError):
        new.chmod(mode)


def _denied_by(inputs: Iterable[Path], out: Path) -> int:
    if sys.platform == "win32":
        return 0
    seen = set(out.parents)
    folder = next(path for path in (out, *out.parents) if path.is_dir()).stat()
    group = folder.st_gid if folder.st_mode & stat.S_ISGID or sys.platform == "darwin" else os.getegid()
    denied = 0
    for path in map(Path.resolve, inputs):
        if not path.is_file() and not path.is_dir():
            # Standard input or a pipe says nothing of who may read it.
            return _GROUP | _OTHERS
        # A folder that holds the output too guards both alike.
        guards = [guard for guard in (path, *path.parents) if guard not in seen]
        for status in map(Path.stat, guards):
            access = stat.S_IXOTH if stat.S_ISDIR(status.st_mode) else stat.S_IROTH
            others = status.st_mode & access
            members = status.st_mode & access << 3 if status.st_gid == group else others
            denied |= (0 if members else _GROUP) | (0 if others else _OTHERS)
        seen.update(guards)
    return denied
