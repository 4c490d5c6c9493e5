"""What the case page needs to let a person change each value."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from cantemist_uima.cases import Case, StoredDocument
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.fields import Field, ListOf
from cantemist_uima.formats.report.cards import Quote, quotes, shown_value
from cantemist_uima.formats.report.labels import Labels, Shown
from cantemist_uima.formats.report.sheets import Sheets
from cantemist_uima.oncology.codes import parse_code
from cantemist_uima.oncology.histology import is_untyped
from cantemist_uima.review.codes import CODED_COLUMNS

_MOST_RIVALS = 4


class Option(NamedTuple):
    #: As the form sends it.
    typed: str
    shown: Shown | None
    is_chosen: bool = False
    quotes: Sequence[Quote] = ()


class Editor(NamedTuple):
    column: str
    #: code, radio, checkbox or text.
    control: str
    typed: str
    #: The program's value, which a person can go back to.
    machine: str
    options: Sequence[Option]
    rivals: Sequence[Option]


def editor(field: Field, case: Case, documents: Sequence[StoredDocument], labels: Labels, sheets: Sheets) -> Editor:
    column, kind, value = field.column, field.kind, case.record.value(field.column)
    is_list = isinstance(kind, ListOf)

    def option(one: Any, is_chosen: bool = False, cited: Sequence[Quote] = ()) -> Option:
        return Option(kind.text(one), labels.shown(column, one), is_chosen, cited)

    options = [
        option([one], one in (value or ())) if is_list else option(one, value is not None and one == value)
        for one in kind.values
    ]
    rivals = [option(one.value, cited=quotes(one.evidence, sheets)[:1]) for one in case.record.rivals.get(column, ())]
    if column == "histology":
        rivals += map(option, _alternative_histologies(case, documents))
    current = "" if value is None else kind.text(value)
    distinct = {rival.typed: rival for rival in reversed(rivals) if rival.typed != current}
    rivals = [rival for rival in rivals if distinct.get(rival.typed) is rival][:_MOST_RIVALS]
    control = "code" if column in CODED_COLUMNS else "checkbox" if is_list else "radio" if options else "text"
    typed = str(shown_value(case.record, column, labels) or "")
    return Editor(column, control, typed, labels.text(column, case.machine.value(column)), options, rivals)


def _alternative_histologies(case: Case, documents: Sequence[StoredDocument]) -> Iterator[str]:
    """The other histologies that the coder weighed for the words of the diagnosis."""
    cited = {(item.document, item.begin, item.end) for item in case.machine.evidence if item.column == "histology"}
    for document in documents:
        for row in document.mentions:
            if row["label"] == MORPHOLOGY and (document.name, row["begin"], row["end"]) in cited:
                codes = (parse_code(item.partition("=")[0]) for item in (row.get("alternatives") or "").split())
                yield from (code.histology for code in codes if code and not is_untyped(code.histology))
