"""Zip files as input: INCEpTION's exports, or any zipped folder."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import FILE_BYTES
from cantemist_uima.formats.inputs.contents import CONTAINERS, documents_in
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.files import InputFile, split_name
from cantemist_uima.formats.inputs.folders import Folder
from cantemist_uima.formats.inputs.projects import PROJECT_FILE, finished_members
from cantemist_uima.formats.inputs.zips import member_file, open_zip
from cantemist_uima.formats.options import ReadOptions


def zip_documents(file: InputFile, options: ReadOptions, passed_over: Counter[str]) -> Iterator[Document]:
    try:
        with file.open() as stream, open_zip(stream) as archive:
            if project := next(filter(None, map(PROJECT_FILE.fullmatch, archive.namelist())), None):
                yield from _project(archive, project, file.origin, options)
                return
            if all(member.endswith((".ser", "/")) for member in archive.namelist()):
                raise DocumentError("it holds no document that can be read. Export it as UIMA CAS XMI or JSON.")
            yield from _zipped_folders(archive, file.origin, passed_over, file.stem, options)
    except DocumentError as error:
        yield Document(file.stem, file.origin, error=str(error), whole_file=True)


def _zipped_folders(
    archive: zipfile.ZipFile, origin: str, passed_over: Counter[str], name: str, options: ReadOptions
) -> Iterator[Document]:
    folders = defaultdict(list)
    for member in sorted(archive.namelist()):
        parent, slash, file = member.rpartition("/")
        if file and not file.startswith((".", "~$")) and not member.startswith("__MACOSX/"):
            folders[parent + slash].append(file)
    opened = {parent: Folder(files, partial(member_file, archive, origin, parent)) for parent, files in folders.items()}
    leading = [
        (folder, file)
        for parent, folder in opened.items()
        for file in folder.leading_files(folders[parent], passed_over, CONTAINERS)
    ]
    if not leading:
        raise DocumentError("it holds no file of a format that can be read.")
    for folder, file in leading:
        for document in documents_in(folder, file, options):
            # INCEpTION names the XMI in a document's zip after the annotator, so the zip's name says more.
            yield replace(document, name=name) if len(leading) == 1 and document.kind == "xmi" else document


def _project(archive: zipfile.ZipFile, project: re.Match[str], origin: str, options: ReadOptions) -> Iterator[Document]:
    description = member_file(archive, origin, "", project[0]).read(FILE_BYTES)
    for document, member in finished_members(archive.namelist(), project[1], description, options.user, origin).items():
        name = split_name(document.rpartition("/")[2])[0]
        try:
            yield replace(_version(archive, origin, member, options), name=name)
        except DocumentError as error:
            yield Document(name, f"{origin}!{member}", error=str(error))


def _version(archive: zipfile.ZipFile, origin: str, member: str, options: ReadOptions) -> Document:
    parent, _, name = member.rpartition("/")
    folder = Folder([name], partial(member_file, archive, origin, f"{parent}/"))
    if not member.endswith(".zip"):
        return folder.document(name)
    with open_zip(BytesIO(folder.file(name).read(FILE_BYTES))) as inner:
        return next(_zipped_folders(inner, f"{origin}!{member}", Counter(), "", options))
