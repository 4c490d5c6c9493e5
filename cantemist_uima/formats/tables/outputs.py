"""The outputs that are one file of rows: what each keeps of a document, and how it is written when a run ends."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.summaries import Summaries
from cantemist_uima.formats.tables import writing
from cantemist_uima.formats.tables.diagnosis import DOCUMENT_COLUMNS
from cantemist_uima.formats.tables.rows import MENTION_COLUMNS, Row
from cantemist_uima.formats.tables.tumours import tumour_columns, tumour_row

_FAILURE_COLUMNS = ("document", "input", "cause")


def finish_table(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    """A summary is a document's rows, or with `per_tumour` its tumours."""

    def rows() -> Iterator[Row]:
        if options.per_tumour:
            return _tumour_rows(summaries, options.language)
        return (row for document in summaries for row in document)

    def columns() -> dict[str, type]:
        if options.per_tumour:
            return _tumour_columns(summaries)
        fixed = DOCUMENT_COLUMNS if options.per_document else MENTION_COLUMNS
        return _with_kept(fixed, (document[0] for document in summaries if document))

    match options.format:
        case "csv":
            writing.write_csv(out, rows(), columns(), for_excel=not options.plain_csv)
        case "parquet":
            writing.write_parquet(out, rows(), columns())
        case "jsonl":
            writing.write_jsonl(out, rows())
        case "coding":
            writing.write_coding(out, rows())


def finish_workbook(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    """A summary is a document's `tumours`, its `diagnosis` row and its `mentions`."""
    from cantemist_uima.formats.tables.workbook import Sheet, write_workbook

    def part(name: str) -> Iterator[Any]:
        return filter(None, (summary[name] for summary in summaries))

    words, sheets = summaries.schema.wording(options.language), []
    notes = [words.phrases["notice"]]
    if any(part("tumours")):
        rows = _tumour_rows(summaries, options.language)
        sheets.append(Sheet("tumours", list(_tumour_columns(summaries)), rows, lambda row: bool(row["review"])))
        notes.append(words.phrases["highlighted_rows"])
    else:
        notes.append(words.phrases["no_tumour_sheet"])
    if any(part("diagnosis")):
        sheets.append(Sheet("documents", list(_with_kept(DOCUMENT_COLUMNS, part("diagnosis"))), part("diagnosis")))
    columns = _with_kept(MENTION_COLUMNS, (document[0] for document in part("mentions")))
    sheets.append(Sheet("mentions", list(columns), (row for document in part("mentions") for row in document)))
    failures = (dict(zip(_FAILURE_COLUMNS, failure, strict=True)) for failure in summaries.failures())
    sheets.append(Sheet("failures", _FAILURE_COLUMNS, failures))
    write_workbook(out, sheets, notes, words, first="documents" if options.per_document else sheets[0].name)


def _tumour_rows(summaries: Summaries, language: str) -> Iterator[Row]:
    schema = summaries.schema
    return (tumour_row(record, language, schema) for patient in summaries.patients() for record in patient.records)


def _tumour_columns(summaries: Summaries) -> dict[str, type]:
    return _with_kept(tumour_columns(summaries.schema), (one["tumours"]["kept"] for one in summaries if one["tumours"]))


def _with_kept(fixed: Mapping[str, type], rows: Iterable[Row]) -> dict[str, type]:
    """The fixed columns, then the others that the rows have, which were kept from the input."""
    return dict(fixed) | {name: str for row in rows for name in row if name not in fixed}
