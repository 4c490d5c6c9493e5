"""A document's diagnosis as a card, after a pipeline that builds no records."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.fields import doubt
from cantemist_uima.formats.report.cards import Card, Group, Line, quotes
from cantemist_uima.formats.report.labels import Labels, Shown
from cantemist_uima.formats.report.mentions import statuses
from cantemist_uima.formats.report.sheets import Sheet, cite
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.oncology.tnm import parse_tnm
from cantemist_uima.oncology.tumour import Evidence, Reason

#: Below this, a diagnosis that no linker has judged is offered for review.
_SURE_CODE = 0.5


class _Finding(NamedTuple):
    column: str
    shown: Shown
    mentions: Sequence[Row]
    remark: str | None = None


def diagnosis_card(row: Row, mentions: Sequence[Row], sheet: Sheet, labels: Labels) -> Card | None:
    """It also marks the cited words in `sheet`."""
    if not row["code"]:
        return None
    lines = []
    for column, shown, cited, remark in _findings(row, mentions, labels):
        evidence = [_evidence(column, mention, sheet) for mention in cited]
        links = quotes(evidence, cite([sheet], evidence))
        heading = labels.heading(column) if column in labels.schema else labels.words.heading(column)
        lines.append(Line(column, heading, shown, quotes=links, rules=[remark] if remark else ()))
    review = diagnosis_review(row, labels)
    return Card(
        row["term"] or row["code"], [Group("doubted", reasons=[review] if review else ()), Group("tumour", lines)]
    )


def diagnosis_review(row: Row, labels: Labels) -> str | None:
    if not row["code"]:
        return doubt(Reason.ONLY_SUSPECTED).wording.text(labels.language) if row["uncertain_codes"] else None
    is_sure = row["code_confidence"] is None or row["code_confidence"] >= _SURE_CODE
    return None if is_sure else doubt(Reason.DOUBTFUL_CODE).wording.text(labels.language)


def other_tumours(row: Row, mentions: Sequence[Row]) -> dict[Shown, list[Row]]:
    """The other histologies that the document affirms, with their mentions."""
    affirmed = [one for one in mentions if one["label"] == MORPHOLOGY and statuses(one) == ["affirmed"]]
    by_code = {code: [one for one in affirmed if one["code"] == code] for code in (row["other_codes"] or "").split()}
    return {Shown(code, (cited and cited[0]["term"]) or ""): cited for code, cited in by_code.items()}


def _findings(row: Row, mentions: Sequence[Row], labels: Labels) -> Iterator[_Finding]:
    def at(offsets: str | None) -> list[Row]:
        return [one for one in mentions if f"[{one['begin']}, {one['end']})" in (offsets or "")]

    main = Shown(row["code"], row["term"] or "")
    yield _Finding("histology", main, at(row["evidence"]), labels.code_meaning(row["code"]))
    for shown, cited in other_tumours(row, mentions).items():
        yield _Finding("other_codes", shown, cited, labels.code_meaning(shown.code))
    if row["metastasis"]:
        yield _Finding("metastasis", Shown(name=labels.say["metastasis_anywhere"]), at(row["metastasis_evidence"]))


def _evidence(column: str, mention: Row, sheet: Sheet) -> Evidence:
    """In "pT3N1M0", the evidence of a metastasis is "N1" alone."""
    begin, end = mention["begin"], mention["end"]
    if column == "metastasis":
        categories = (category for tnm in parse_tnm(mention["text"]) for category in (tnm.m, tnm.n) if category)
        if spread := next((category for category in categories if category.value[0] in "123"), None):
            begin, end = begin + spread.begin, begin + spread.end
    return Evidence(column, sheet.name, begin, end, sheet.text[begin:end])
