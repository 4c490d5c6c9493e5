"""The documents that one file holds: itself, a table's rows or HL7 reports."""

import re
from collections.abc import Iterator
from contextlib import suppress

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.folders import Folder
from cantemist_uima.formats.inputs.messages.batches import MESSAGE_EXTENSIONS, holds_messages, message_documents
from cantemist_uima.formats.inputs.tables.csv_header import is_table
from cantemist_uima.formats.inputs.tables.reading import TABLE_EXTENSIONS, table_documents
from cantemist_uima.formats.options import ReadOptions

#: The extensions of files that hold any number of documents.
CONTAINERS = (*TABLE_EXTENSIONS, *MESSAGE_EXTENSIONS)
#: A tab anywhere, or another separator in a first line that is no sentence. It spares most texts a closer look.
_MAY_BE_TABLE = re.compile(rb"[^\t]*+\t|[^.:\r\n;,|]*+[;,|][^.:\r\n]*+[\r\n]")


def documents_in(folder: Folder, name: str, options: ReadOptions) -> Iterator[Document]:
    file = folder.file(name)
    extension = _format_of_text(file, options) if file.extension == ".txt" else file.extension
    if extension in MESSAGE_EXTENSIONS:
        yield from message_documents(file, options)
    elif extension in TABLE_EXTENSIONS:
        yield from table_documents(file, options)
    else:
        yield folder.document(name)


def _format_of_text(file: InputFile, options: ReadOptions) -> str:
    """Excel saves tables as .txt, and so do interfaces their messages. Read as prose, they would be one patient."""
    # A file that cannot be read fails as a text, with its cause.
    with suppress(CantemistError):
        if holds_messages(start := file.start(2000)):
            return ".hl7"
        if _MAY_BE_TABLE.match(start) and is_table(file, options):
            return ".tsv"
    return ".txt"
