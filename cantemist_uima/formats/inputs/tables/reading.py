"""Tables of notes as input, streamed a row at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.progress import log
from cantemist_uima.formats.inputs.cells import are_month_first, cell_id, cell_text, row_facts
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.folders import split_name
from cantemist_uima.formats.inputs.tables.columns import Columns, Row
from cantemist_uima.formats.inputs.tables.csv_rows import csv_rows
from cantemist_uima.formats.inputs.tables.joining import joined
from cantemist_uima.formats.inputs.tables.jsonl_rows import jsonl_rows
from cantemist_uima.formats.inputs.tables.workbooks import workbook_rows
from cantemist_uima.formats.options import ReadOptions

_EXCEL_CELL_CHARACTERS = 32_767
_ROWS_REPORTED = 20
_DATES_COMPARED = 100


def table_documents(path: Path, options: ReadOptions) -> Iterator[Document]:
    """A bad row is one failed document. So is a table that is refused, or the rest of one that cannot be read on."""
    stem, extension = split_name(path.name)
    origin, warnings = str(path).encode(errors="replace").decode(), _Warnings()
    try:
        rows = _READERS.get(extension, csv_rows)(path, options)
        first = list(islice(rows, _DATES_COMPARED if options.date_column else 0))
        month_first = are_month_first(row.date for row in first)
        documents = (_document(row, stem, origin, options, month_first, warnings) for row in chain(first, rows))
        total = 0
        for document in joined(documents) if options.join_rows else documents:
            total += 1
            if not document.error and not document.content.strip():
                warnings.add(document.origin, "it has no text.")
            if not document.error and options.patient_column and not document.facts.patient:
                warnings.add(document.origin, "it has no patient, so it is joined to no other document.")
            yield document
        if not total:
            raise CantemistError("it has no row of data.")
    except CantemistError as error:
        yield Document(stem, origin, error=str(error), whole_file=True)
    except OSError as error:
        yield Document(stem, origin, error=f"{error.strerror}.", whole_file=True)
    warnings.sum_up(origin)


class _Warnings:
    """The first rows with each warning are named, and the rest counted."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, origin: str, warning: str) -> None:
        self._counts[warning] += 1
        if self._counts[warning] <= _ROWS_REPORTED:
            log.warning("%s: %s", origin, warning)

    def sum_up(self, table: str) -> None:
        for warning, count in self._counts.items():
            if count > _ROWS_REPORTED:
                log.warning("%s, each of %d more rows: %s", table, count - _ROWS_REPORTED, warning)


def _document(
    row: Row, stem: str, table: str, options: ReadOptions, month_first: bool, warnings: _Warnings
) -> Document:
    name, origin = None, f"{table}, {row.place}"
    try:
        name = cell_id(row.id)
        if row.error or not name:
            raise DocumentError(row.error or "it has no id.")
        if not isinstance(row.text, str | None):
            raise DocumentError(f"its text is of type {type(row.text).__name__}, not a string.")
        text = cell_text(row.text) or ""
        facts, warning = row_facts(row.patient, row.date, zip(options.keep_columns, row.kept, strict=True), month_first)
    except DocumentError as error:
        return Document(name or f"{stem} {row.place}", origin, error=row.error or str(error))
    if warning:
        warnings.add(origin, warning)
    if len(text) == _EXCEL_CELL_CHARACTERS:
        warnings.add(origin, f"its text has {len(text):,} characters, Excel's limit for a cell. It may have been cut.")
    return Document(name, origin, "cell", text.encode(), facts=facts)


def _parquet_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as table:
            columns, headings = Columns(options), table.schema_arrow.names
            needed = list(dict.fromkeys(headings[at] for at in columns.require(headings) if at is not None))
            positions, number = columns.find(needed), 0
            for batch in table.iter_batches(256, columns=needed):
                for cells in zip(*(batch.column(name) for name in needed), strict=True):
                    number += 1
                    try:
                        yield Row.of(f"row {number}", [cell.as_py() for cell in cells], positions)
                    except (ValueError, OverflowError):
                        yield Row(f"row {number}", error="a cell holds invalid UTF-8, or a time that cannot be read.")
    except (pyarrow.ArrowException, UnicodeError, OSError) as error:
        raise CantemistError(f"not a readable Parquet file ({type(error).__name__}).") from None


_READERS: dict[str, Callable[[Path, ReadOptions], Iterator[Row]]] = {
    ".csv": csv_rows,
    ".tsv": csv_rows,
    ".jsonl": jsonl_rows,
    ".ndjson": jsonl_rows,
    ".parquet": _parquet_rows,
    ".xlsx": workbook_rows,
    ".xlsm": workbook_rows,
}
TABLE_EXTENSIONS = tuple(_READERS)
