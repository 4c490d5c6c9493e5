"""The annotators of how and when findings were made, and of a work-up that found no metastasis."""

import re
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.invasion import stretch
from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, clauses_of
from cantemist_uima.annotators.extent.verdicts import is_denied, is_doubted
from cantemist_uima.core.labels import SETTING, WORK_UP
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_AFTER_THERAPY = re.compile(r"\byp[TN]")


class SettingAnnotator(PlainTextAnnotator):
    """Marks where a document turns to another source of findings, or to another phase of the disease.

    `value` is examination, imaging, biopsy, resection or pathology (of a specimen that is not named), each of which
    holds until the next; or neoadjuvant, therapy, reassessment, progression or relapse.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        current, phases = "", set()
        for clause in clauses_of(document):
            if clause.kinds.isdisjoint((Kind.SETTING, Kind.PHASE)):
                continue
            for place, term in enumerate(clause.terms):
                if (
                    term.kind not in (Kind.SETTING, Kind.PHASE)
                    or term.value == current
                    or not _took_place(clause.terms, place)
                ):
                    continue
                if term.kind is Kind.SETTING:
                    current = term.value
                elif term.value in phases and term.value == "therapy":
                    continue
                phases.add(term.value)
                yield Span(term.begin, term.end, SETTING, value=term.value)
        if after_therapy := _AFTER_THERAPY.search(document.written):
            yield Span(*after_therapy.span(), SETTING, value="neoadjuvant")


def _took_place(terms: Sequence[Term], place: int) -> bool:
    if is_denied(terms, place) or is_doubted(terms, place):
        return False
    # A form asks "Neoadjuvant therapy: no".
    answers = [term.kind for term in terms[place + 1 : place + 4]]
    is_question = terms[place].kind is Kind.PHASE and Kind.COLON in answers[:2]
    return not is_question or Kind.YES in answers[: answers.index(Kind.COLON) + 2]


class WorkUpAnnotator(PlainTextAnnotator):
    """Finds statements that a search for distant metastasis found none. `value` is negative."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause in clauses_of(document):
            if Kind.PHASE in clause.kinds and "relapse" in clause.values(Kind.PHASE):
                continue
            if place := _negative_work_up(clause):
                yield Span(*stretch(clause.terms, *place), WORK_UP, value="negative")


def _negative_work_up(clause: Clause) -> tuple[int, int] | None:
    terms = clause.terms
    is_search = "imaging" in clause.values(Kind.SETTING) or "work-up" in clause.values(Kind.DISTANT)
    if not is_search and clause.kinds.isdisjoint((Kind.DISTANT, Kind.METASTASIS)):
        return None
    for place, term in enumerate(terms):
        following = terms[place + 1] if place + 1 < len(terms) else None
        if term.kind is Kind.DISTANT and term.value == "-" and is_denied(terms, place):
            return max(place - 1, 0), place
        if term.kind is Kind.METASTASIS and is_denied(terms, place):
            is_of_nodes = following and following.kind in (Kind.NODE, Kind.STATION) and following.gap < 2
            if not is_of_nodes and (
                is_search
                or (
                    clause.kinds.isdisjoint((Kind.NODE, Kind.NUMBER, Kind.FRACTION, Kind.COLON))
                    and len(terms[place:]) > 2
                )
            ):
                return place, place
        if term.kind is Kind.CLEAR and term.value != "benign" and place and not term.gap > 3:
            named = [one for one in terms[:place] if one.kind is Kind.DISTANT or one.value == "imaging"]
            is_whole = len(named) > 1 or any(one.value == "work-up" for one in named)
            if is_whole and terms[place - 1] in named:
                return terms.index(named[0]), place
    return None
