"""A file to read, whether it lies on disk or in a zip."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from posixpath import splitext
from typing import IO, NamedTuple
from unicodedata import normalize

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import check_size


def split_name(name: str) -> tuple[str, str]:
    """Stem and lower-case extension. macOS stores accents decomposed; the stem has them composed."""
    stem, extension = splitext(name.encode(errors="replace").decode())
    return normalize("NFC", stem), extension.lower()


class InputFile(NamedTuple):
    """Whatever keeps it from being read is a `DocumentError`."""

    name: str
    #: Its path, for messages.
    origin: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: Callable[[], int]

    @classmethod
    def at(cls, path: Path) -> "InputFile":
        origin = str(path).encode(errors="replace").decode()
        return cls(path.name, origin, partial(_opened, path), partial(_size, path))

    @classmethod
    def holding(cls, content: bytes, name: str, origin: str) -> "InputFile":
        return cls(name, origin, partial(BytesIO, content), content.__len__)

    @property
    def stem(self) -> str:
        return split_name(self.name)[0]

    @property
    def extension(self) -> str:
        return split_name(self.name)[1]

    def read(self, limit: int) -> bytes:
        check_size(self.size(), limit)
        return self.start(self.size() + 1)

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise DocumentError(f"{error.strerror}.") from None


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError as error:
        raise DocumentError(f"{error.strerror}.") from None
