"""A tumour's record as a card: its fields in groups, the doubted ones first, each value with its words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Field, Schema
from cantemist_uima.formats.report.labels import Labels, Shown
from cantemist_uima.formats.report.marks import anchor
from cantemist_uima.formats.report.sheets import Sheets
from cantemist_uima.oncology.tumour import Evidence
from cantemist_uima.records.record import Record

GROUPS = ("tumour", "patient", "stage", "extent", "markers", "course", "other")
#: They are shown with their codes.
_NAMES_OF_CODES = ("site_name", "term")
_MOST_QUOTES, _LONGEST_QUOTE = 3, 70


class Quote(NamedTuple):
    words: str
    anchor: str
    document: str
    #: Such as NEG, where the words alone would say the opposite.
    tag: str


@dataclass(frozen=True)
class Line:
    column: str
    heading: str
    shown: Shown | None
    meaning: str = ""
    quotes: Sequence[Quote] = ()
    #: How a derived value was worked out.
    rules: Sequence[str] = ()
    by_person: bool = False
    is_derived: bool = False


@dataclass(frozen=True)
class Group:
    name: str
    lines: list[Line] = field(default_factory=list)
    #: Those with no value that a person may set.
    unset: list[Line] = field(default_factory=list)
    reasons: Sequence[str] = ()


@dataclass(frozen=True)
class Card:
    title: str
    groups: Sequence[Group]
    notes: Sequence[str] = ()


def shown_fields(labels: Labels) -> list[Field]:
    """The tumour's fields, and then the record's own columns that a person may set, such as `reportable`."""
    fields = [one for one in labels.schema.columns if one.column not in _NAMES_OF_CODES]
    own = [one for one in fields if labels.schema.topic(one.column) in GROUPS]
    return own + [one for one in fields if one.editable and one not in own]


def group_of(column: str) -> str:
    return topic if (topic := Schema.topic(column)) in GROUPS else GROUPS[0]


def record_card(record: Record, labels: Labels, sheets: Sheets) -> Card:
    reasons = list(dict.fromkeys(labels.schema.doubt_text(doubt, labels.language) for doubt in record.doubts))
    groups = {"doubted": Group("doubted", reasons=reasons)} | {name: Group(name) for name in GROUPS}
    for one in shown_fields(labels):
        line, group = _line(one, record, labels, sheets), groups[group_of(one.column)]
        if one.column in record.review_fields:
            groups["doubted"].lines.append(line)
        elif line.shown or line.by_person:
            group.lines.append(line)
        elif one.editable:
            group.unset.append(line)
    notes = [record.values.get("incidence_date") or record.date, not record.reportable and labels.say["not_reportable"]]
    return Card(record_title(record, labels), list(groups.values()), [note for note in notes if note])


def record_title(record: Record, labels: Labels) -> str:
    parts = (shown_value(record, column, labels) for column in ("histology", "site"))
    return " · ".join(part.name or part.code for part in parts if part)


def shown_value(record: Record, column: str, labels: Labels) -> Shown | None:
    return labels.shown(column, record.value(column), record.values.get("behaviour"))


def quotes(evidence: Iterable[Evidence], sheets: Sheets) -> list[Quote]:
    """The first few wordings, each once."""
    found: dict[str, Quote] = {}
    for item in evidence:
        if sheet := sheets.get(item.document):
            words = one_line(item.words)
            words = words if len(words) <= _LONGEST_QUOTE else f"{words[: _LONGEST_QUOTE - 1]}…"
            link, tag = anchor(item.begin, item.end, sheet.anchor), sheet.tag_of(item.begin, item.end)
            found.setdefault(words.casefold() + tag, Quote(words, link, item.document, tag))
    return list(found.values())[:_MOST_QUOTES]


def _line(one: Field, record: Record, labels: Labels, sheets: Sheets) -> Line:
    evidence = [item for item in record.evidence if item.column == one.column]
    return Line(
        one.column,
        labels.heading(one.column),
        shown_value(record, one.column, labels),
        one.meaning.text(labels.language),
        quotes(evidence, sheets),
        [labels.staging.rule(item.words) for item in evidence if not item.document],
        by_person=one.column in record.set_by_person,
        is_derived=one.is_derived or one.sets is not None or labels.schema.topic(one.column) not in GROUPS,
    )
