"""Zip files as input: INCEpTION's exports, or any zipped folder. Members are read in memory, never unpacked."""

import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import IO

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import ARCHIVE_BYTES, FILE_BYTES, check_size
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.folders import Folder, split_name
from cantemist_uima.formats.inputs.projects import PROJECT_FILE, finished_members
from cantemist_uima.formats.inputs.tables.csv_rows import refuse_webanno
from cantemist_uima.formats.uima.xml import TYPESYSTEM_FILE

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


def read_member(archive: zipfile.ZipFile, folder: str, name: str, limit: int) -> bytes:
    member = archive.getinfo(folder + name)
    check_size(member.file_size, limit)
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE as error:
        raise DocumentError(f"the zip is damaged or encrypted ({type(error).__name__}).") from None


def zip_documents(
    path: Path, user: str | None, passed_over: Counter[str], markup: str | None = None
) -> Iterator[Document]:
    name = split_name(path.name)[0]
    try:
        with open_zip(path) as archive:
            if project := next(filter(None, map(PROJECT_FILE.fullmatch, archive.namelist())), None):
                yield from _project(archive, project, str(path), user)
                return
            if all(member.endswith((".ser", "/")) for member in archive.namelist()):
                raise DocumentError("it holds no document that can be read. Export it as UIMA CAS XMI or JSON.")
            yield from _zipped_folders(archive, str(path), passed_over, name, markup)
    except DocumentError as error:
        yield Document(name, str(path), error=str(error), whole_file=True)


def _zipped_folders(
    archive: zipfile.ZipFile, origin: str, passed_over: Counter[str], name: str, markup: str | None = None
) -> Iterator[Document]:
    folders = defaultdict(list)
    for member in sorted(archive.namelist()):
        parent, slash, file = member.rpartition("/")
        if file and not file.startswith(".") and not member.startswith("__MACOSX/"):
            folders[parent + slash].append(file)
    opened = {p: Folder(f"{origin}!{p}", files, partial(read_member, archive, p)) for p, files in folders.items()}
    leading = [
        (folder, file) for p, folder in opened.items() for file in folder.leading_files(folders[p], passed_over, markup)
    ]
    if not leading:
        for table in [member for member in archive.namelist() if member.lower().endswith(".tsv")][:1]:
            refuse_webanno(read_member(archive, "", table, FILE_BYTES)[:100].decode(errors="replace"))
        raise DocumentError("it holds no text, BRAT, CoNLL, XMI or JSON CAS file. A table must be unpacked first.")
    for folder, file in leading:
        document = folder.document(file)
        # INCEpTION names the XMI in a document's zip after the annotator, so the zip's name says more.
        yield replace(document, name=name) if len(leading) == 1 and document.kind == "xmi" else document


def _project(archive: zipfile.ZipFile, project: re.Match[str], origin: str, user: str | None) -> Iterator[Document]:
    description = read_member(archive, "", project[0], FILE_BYTES)
    for document, member in finished_members(archive.namelist(), project[1], description, user, origin).items():
        name = split_name(document.rpartition("/")[2])[0]
        try:
            yield replace(_version(archive, origin, member), name=name)
        except DocumentError as error:
            yield Document(name, f"{origin}!{member}", error=str(error))


def _version(archive: zipfile.ZipFile, origin: str, member: str) -> Document:
    parent, _, file = member.rpartition("/")
    if not member.endswith(".zip"):
        return Folder(f"{origin}!{parent}/", [file], partial(read_member, archive, f"{parent}/")).document(file)
    with open_zip(BytesIO(read_member(archive, "", member, FILE_BYTES))) as inner:
        return next(_zipped_folders(inner, f"{origin}!{member}", Counter(), ""))
