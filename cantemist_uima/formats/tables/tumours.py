"""One row for each tumour of each patient."""

from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Schema, schema_of
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.oncology.tumour import Evidence
from cantemist_uima.records.record import Record


def tumour_columns(schema: Schema) -> dict[str, type]:
    return {field.column: field.kind.python_type for field in schema.columns}


def tumour_row(record: Record, language: str = "en", schema: Schema | None = None) -> Row:
    """The `tumour_columns`, then the kept ones. `language` is that of `review`."""
    schema = schema or schema_of()
    doubted = record.review_fields
    cells = record.values | {
        "patient": record.patient,
        "tumour": record.number,
        "main": record.main,
        "reportable": record.reportable,
        "review": schema.review_text(record.doubts, language),
        "date": record.date,
        "documents": "; ".join(record.documents),
        "evidence": "; ".join(_cited(item) for item in record.evidence if schema.shows(item.column)) or None,
        "set_by_person": " ".join(filter(schema.shows, record.set_by_person)) or None,
        "review_fields": [field.column for field in schema.columns if field.column in doubted],
    }
    return {field.column: cells.get(field.column) for field in schema.columns} | record.kept


def _cited(item: Evidence) -> str:
    place = f"{item.document} [{item.begin}, {item.end}) " if item.document else ""
    return f'{item.column}: {place}"{one_line(item.words)}"'
