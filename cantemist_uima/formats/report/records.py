"""A tumour's record or a document's diagnosis as a card, with each value linked to its words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Schema, doubt
from cantemist_uima.formats.report.marks import anchor
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.formats.tables.tumours import tumour_row
from cantemist_uima.lang.wording import Wording
from cantemist_uima.oncology.tumour import Evidence, Reason
from cantemist_uima.records.record import Record

_NOT_SHOWN = ("site_name", "term")
#: The columns whose words are shown with another's.
_SHOWN_WITH = {"behaviour": "histology", "t": "tnm", "n": "tnm", "m": "tnm"}
_MOST_QUOTES = 3
#: Below this, a diagnosis that no linker has judged is offered for review.
_SURE_CODE = 0.5
_OFFSETS = re.compile(r"\[(\d+), (\d+)\)")


@dataclass(frozen=True)
class Quote:
    words: str
    link: str
    document: str


@dataclass(frozen=True)
class Field:
    heading: str
    value: str
    quotes: Sequence[Quote]
    set_by_person: bool = False


@dataclass(frozen=True)
class Card:
    title: str
    fields: Sequence[Field]
    review: str | None = None
    notes: Sequence[str] = ()
    #: The stretches that its values link to.
    cited: Sequence[tuple[int, int]] = field(default=())


def record_card(record: Record, schema: Schema, words: Wording, page_of: Callable[[str], str]) -> Card | None:
    """None for a patient with no tumour. `page_of` gives the address of a document's page."""
    if not record.values:
        return None
    row = tumour_row(record, words.language, schema)
    code = f"{row['histology']}/{row['behaviour']}"
    shown = {one.column: one.show(record.values.get(one.column), words.language) for one in schema.columns} | {
        "histology": _joined(code, row["term"], f"({schema['behaviour'].show(row['behaviour'], words.language)})"),
        "site": _joined(row["site"], row["site_name"]),
        "grade": row["grade"],
        "distant_metastasis": words.phrases["yes"] if row["distant_metastasis"] else None,
    }

    def quotes(column: str) -> list[Quote]:
        cited = (
            item for item in record.evidence if item.document and _SHOWN_WITH.get(item.column, item.column) == column
        )
        return list(dict.fromkeys(_quote(item, page_of) for item in cited))[:_MOST_QUOTES]

    by_person = {_SHOWN_WITH.get(column, column) for column in record.set_by_person}
    fields = [
        Field(words.heading(column), value, quotes(column), column in by_person)
        for column, value in sorted(shown.items(), key=lambda item: item[0] != "histology")
        if value and column not in (*_NOT_SHOWN, *_SHOWN_WITH)
    ]
    title = " · ".join(filter(None, (row["term"] or code, row["site_name"] or row["site"])))
    notes = [*filter(None, [record.date]), *[words.phrases["not_reportable"]] * (not record.reportable)]
    return Card(title, fields, row["review"], notes, [(item.begin, item.end) for item in record.evidence])


def diagnosis_card(row: Row, text: str, words: Wording) -> Card | None:
    """From the document's row, where no step has built tumours."""
    if not row["code"]:
        return None

    def quotes(offsets: str | None) -> list[Quote]:
        spans = [(int(begin), int(end)) for begin, end in _OFFSETS.findall(offsets or "")][:_MOST_QUOTES]
        cited.extend(spans)
        return [_quote(Evidence("", row["document"], *span, text[slice(*span)]), lambda name: "") for span in spans]

    cited: list[tuple[int, int]] = []
    fields = [Field(words.heading("histology"), _joined(row["code"], row["term"]), quotes(row["evidence"]))]
    if row["metastasis"]:
        fields.append(Field(words.heading("metastasis"), words.phrases["yes"], quotes(row["metastasis_evidence"])))
    return Card(row["term"] or row["code"], fields, diagnosis_review(row, words), cited=cited)


def diagnosis_review(row: Row, words: Wording) -> str | None:
    if not row["code"]:
        return doubt(Reason.ONLY_SUSPECTED).wording.text(words.language) if row["uncertain_codes"] else None
    is_sure = row["code_confidence"] is None or row["code_confidence"] >= _SURE_CODE
    return None if is_sure else doubt(Reason.DOUBTFUL_CODE).wording.text(words.language)


def record_line(record: Record, words: Wording) -> str:
    """The record in a few words, for a list."""
    row = tumour_row(record, words.language)
    side = row["laterality"] and f"({words.value('laterality', row['laterality'])})"
    line = f"{_joined(row['histology'] + '/' + row['behaviour'], row['term'])} · "
    line += _joined(row["site"], row["site_name"], side)
    return line if record.reportable else f"{words.phrases['not_reportable']}: {line}"


def _quote(item: Evidence, page_of: Callable[[str], str]) -> Quote:
    return Quote(one_line(item.words), f"{page_of(item.document)}#{anchor(item.begin, item.end)}", item.document)


def _joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))
