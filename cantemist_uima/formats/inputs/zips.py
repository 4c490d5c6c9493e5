"""Opening zip files, which workbooks and Word files are too. Members are read in memory, never unpacked."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import ARCHIVE_BYTES, check_size
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.projects import PROJECT_FILE
from cantemist_uima.formats.uima.xml import TYPESYSTEM_FILE

#: Starts Office's files that are no zips: those of before 2007, and those with a password.
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, ValueError)


def open_zip(source: Path | IO[bytes]) -> zipfile.ZipFile:
    """A zip whose members stay inside it and within the size limit. zipfile holds each to its stated size."""
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGE as error:
        raise DocumentError(f"not a readable zip file: {error}.") from None
    try:
        # INCEpTION 33.0 starts its members' names with a slash.
        is_export = any(PROJECT_FILE.fullmatch(name) or name == f"/{TYPESYSTEM_FILE}" for name in archive.namelist())
        for member in archive.namelist():
            path = PureWindowsPath(member.removeprefix("/") if is_export else member)
            if path.anchor or ".." in path.parts:
                raise DocumentError(f"its member {member!r} points outside the zip.")
        check_size(sum(member.file_size for member in archive.infolist()), ARCHIVE_BYTES, "unpacked, it")
    except DocumentError:
        archive.close()
        raise
    return archive


def member_file(archive: zipfile.ZipFile, origin: str, folder: str, name: str) -> InputFile:
    member = archive.getinfo(folder + name)
    return InputFile(name, f"{origin}!{folder}{name}", partial(_opened, archive, member), lambda: member.file_size)


@contextmanager
def _opened(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    try:
        with archive.open(member) as stream:
            yield stream
    except _DAMAGE as error:
        raise DocumentError(f"the zip is damaged or encrypted ({type(error).__name__}).") from None
