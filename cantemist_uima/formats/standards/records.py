"""What the standards' writers share: which records are cases, and each value with its place and its date."""

from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from cantemist_uima.fields import Field, Schema
from cantemist_uima.fields.base.places import Mcode, Omop
from cantemist_uima.formats.summaries import Patient
from cantemist_uima.records.patients import Filing
from cantemist_uima.records.record import Record

P = TypeVar("P", Omop, Mcode)


class Value(NamedTuple, Generic[P]):
    """A record's value, or one item of its list."""

    field: Field
    place: P
    value: Any
    #: Of the document that gives it. None if a person gave it, or the document has no date.
    date: str | None

    @property
    def text(self) -> str:
        return self.field.kind.text(self.value)

    @property
    def is_number(self) -> bool:
        return self.field.kind.python_type in (int, float)

    @property
    def unit(self) -> str:
        return getattr(self.field.kind, "unit", "")


def is_case(record: Record) -> bool:
    return record.reportable and record.status != "rejected"


def filings(patient: Patient) -> list[Filing]:
    return [Filing.of_summary(document["tumours"]) for document in patient.documents]


def of_patient(patient: Patient, column: str) -> Any:
    """A value that each of the records has, such as the sex. Where they differ, a person's correction wins."""
    records = sorted(patient.records, key=lambda record: (column not in record.set_by_person, not is_case(record)))
    for record in records:
        if column in (values := record.values or record.patient_values) or column in record.set_by_person:
            return values.get(column)
    return None


def placed_values(record: Record, patient: Patient, schema: Schema, kind: type[P]) -> Iterator[Value[P]]:
    """The record's values that have a place of this kind, in the order of the columns."""
    summaries = {document["tumours"]["document"]: document["tumours"] for document in patient.documents}
    for field, place in schema.placed(kind):
        if (value := record.values.get(field.column)) is None:
            continue
        cited = [
            (summary, one.begin)
            for one in record.evidence
            if one.column == field.column and (summary := summaries.get(one.document)) and summary["date"]
        ]
        last = max((summary["date"] for summary, _ in cited), default=None)
        if not isinstance(value, list):
            yield Value(field, place, value, last)
            continue
        for item in value:
            dates = (summary["date"] for summary, begin in cited if _states(summary, begin, item))
            yield Value(field, place, item, min(dates, default=last))


def _states(summary: dict[str, Any], begin: int, item: str) -> bool:
    return any(one["begin"] == begin and one.get("value") == item for one in summary["observations"])
