"""Tables of notes as input, streamed a row at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.progress import log
from cantemist_uima.formats.inputs.cells import cell_id, cell_text
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.facts.conventions import Conventions
from cantemist_uima.formats.inputs.facts.values import NO_PATIENT, stated_facts
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import Columns
from cantemist_uima.formats.inputs.tables.csv_rows import csv_rows
from cantemist_uima.formats.inputs.tables.joining import joined
from cantemist_uima.formats.inputs.tables.jsonl_rows import jsonl_rows
from cantemist_uima.formats.inputs.tables.parquet_rows import parquet_rows
from cantemist_uima.formats.inputs.tables.rows import Row
from cantemist_uima.formats.inputs.tables.surveying import RowWarnings, surveyed
from cantemist_uima.formats.inputs.tables.workbooks import unread_sheets, workbook_rows
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.formats.tables import excel

_READERS: dict[str, Callable[[InputFile, Columns, ReadOptions], Iterator[Row]]] = {
    ".csv": csv_rows,
    ".tsv": csv_rows,
    ".jsonl": jsonl_rows,
    ".ndjson": jsonl_rows,
    ".parquet": parquet_rows,
    ".xlsx": workbook_rows,
    ".xlsm": workbook_rows,
}
TABLE_EXTENSIONS = tuple(_READERS)


def table_rows(file: InputFile, columns: Columns, options: ReadOptions) -> Iterator[Row]:
    return _READERS.get(file.extension, csv_rows)(file, columns, options)


def table_columns(path: Path) -> tuple[list[str], dict[str, str]]:
    """A table's headings and, by role, those that are read unless others are named. Any other file has none."""
    file, options = InputFile.at(path), ReadOptions()
    rows = table_rows(file, Columns(options, needs=None), options) if file.extension in _READERS else ()
    if not (layout := next((row.layout for row in rows if row.layout), None)):
        return [], {}
    usual = {role: layout.heading(role) for role in layout.positions}
    return list(filter(None, layout.headings)), usual | (
        {"text": layout.headings[layout.texts[0]]} if layout.texts else {}
    )


def table_documents(file: InputFile, options: ReadOptions) -> Iterator[Document]:
    """A bad row is one failed document. So is a table that is refused, or the rest of one that cannot be read on."""
    columns, warnings = Columns(options), RowWarnings()
    try:
        conventions = surveyed(table_rows(file, columns, options), file.origin, options.date_order)
        is_workbook = _READERS.get(file.extension) is workbook_rows
        if is_workbook and not options.sheet and (unread := ", ".join(unread_sheets(file, columns))):
            log.warning("%s: these sheets lack the columns, and are not read: %s", file.origin, unread)
        rows = enumerate(table_rows(file, columns, options), 1)
        documents = (_document(row, number, file, options, conventions, warnings) for number, row in rows)
        total = 0
        for document in joined(documents) if options.join_rows else documents:
            total += 1
            if not document.error and not document.content.strip():
                warnings.add(document.origin, "it has no text.")
            if not document.error and document.facts.unidentified:
                warnings.add(document.origin, NO_PATIENT)
            yield document
        if not total:
            raise CantemistError("it has no row of data.")
    except CantemistError as error:
        yield Document(file.stem, file.origin, error=str(error), whole_file=True)
    warnings.sum_up(file.origin)


def _document(
    row: Row, number: int, file: InputFile, options: ReadOptions, conventions: Conventions, warnings: RowWarnings
) -> Document:
    if options.join_rows and not row.error and "id" not in row.cells:
        raise CantemistError("--join-rows needs a column of ids. Name it with --id-column.")
    name, origin = None, f"{file.origin}, {row.place}"
    try:
        name = cell_id(row.cells["id"]) if "id" in row.cells else None if row.error else f"{file.stem}-{number}"
        if row.error or not name:
            raise DocumentError(row.error or "it has no id.")
        row.check_texts()
        facts, remarks = stated_facts(row.cells, conventions, row.kept)
        document = Document(name, origin, "cell", (cell_text(row.texts[0][1]) or "").encode(), facts=facts)
        if len(row.texts) > 1:
            document = replace(document, kind="plain", content=row.text(options.markup).encode())
    except DocumentError as error:
        return Document(name or f"{file.stem} {row.place}", origin, error=row.error or str(error))
    # Another row of a joined note may have the patient.
    for remark in (remark for remark in remarks if remark != NO_PATIENT):
        warnings.add(origin, remark)
    if any(len(cell_text(cell) or "") == excel.CELL_CHARACTERS for _, cell in row.texts):
        limit = f"{excel.CELL_CHARACTERS:,} characters"
        warnings.add(origin, f"its text has {limit}, Excel's limit for a cell. It may have been cut.")
    return document
