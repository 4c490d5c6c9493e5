"""The annotators of how and when findings were made, and of a work-up that found no metastasis."""

import re
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.lexicon import clauses_of, find_terms
from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, stretch, term_at
from cantemist_uima.annotators.extent.verdicts import denial_of, is_asserted, is_denied
from cantemist_uima.core.labels import SETTING, WORK_UP
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_STAGING = ("scan", "work-up")
_SEARCHES = ("imaging", *_STAGING)
_NEGATIVES, _OF_WORK_UP = (Kind.DENIAL, Kind.CLEAR), (Kind.DISTANT, Kind.METASTASIS, Kind.SETTING)
_IN_A_VERDICT = (Kind.COMMA, Kind.COLON, Kind.CLEAR, Kind.DENIAL)
_AFTER_THERAPY = re.compile(r"yp(?<!\wyp)[TN]")


class SettingAnnotator(PlainTextAnnotator):
    """Marks where a document turns to another source of findings, or to another phase of the disease.

    `value` is examination, imaging, biopsy, resection or pathology (of a specimen that is not named), each of which
    holds until the next; or neoadjuvant, adjuvant, therapy, reassessment, progression or relapse.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        source = phase = ""
        for clause, place in find_terms(document, Kind.SETTING, Kind.PHASE, Kind.DISTANT):
            term = clause.terms[place]
            value = "imaging" if term.value == "scan" else term.value
            is_known = value == source or value == phase == "therapy"
            if is_known or (term.kind == Kind.DISTANT and value != "imaging") or not _took_place(clause.terms, place):
                continue
            source, phase = (source, value) if term.kind == Kind.PHASE else (value, phase)
            yield Span(term.begin, term.end, SETTING, value=value)
        if after_therapy := _AFTER_THERAPY.search(document.written):
            yield Span(*after_therapy.span(), SETTING, value="neoadjuvant")


def _took_place(terms: Sequence[Term], place: int) -> bool:
    if not is_asserted(terms, place):
        return False
    # A form asks "Neoadjuvant therapy: no".
    answers = [term.kind for term in terms[place + 1 : place + 4]]
    is_question = terms[place].kind == Kind.PHASE and Kind.COLON in answers[:2]
    return not is_question or Kind.YES in answers[: answers.index(Kind.COLON) + 2]


class WorkUpAnnotator(PlainTextAnnotator):
    """Finds that a search for distant metastasis found none, a single one or several.

    `value` is negative, single or several. `code` is "staging" where the text calls the search a staging work-up.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause, place in find_terms(document, Kind.HOW_MANY):
            if _counts_metastases(clause.terms, place):
                yield Span(*stretch(clause.terms, place), WORK_UP, value=clause.terms[place].value)
        yield from self._negative(document)

    def _negative(self, document: PlainText) -> Iterator[Span]:
        setting = ""
        for clause in clauses_of(document):
            terms, kinds = clause.terms, clause.kinds
            setting = clause.values(Kind.SETTING)[-1] if Kind.SETTING in kinds else setting
            if kinds.isdisjoint(_NEGATIVES) or kinds.isdisjoint(_OF_WORK_UP):
                continue
            places = _negative_work_up(clause, setting == "imaging")
            is_examination = setting == "examination" and Kind.NODE in kinds
            if places and not is_examination and not _is_follow_up(terms):
                yield Span(
                    *stretch(terms, *places),
                    WORK_UP,
                    code="staging" if set(clause.values(Kind.DISTANT)) & set(_STAGING) else None,
                    value="negative",
                )


def _is_follow_up(terms: Sequence[Term]) -> bool:
    """As in "no recurrence or metastasis"."""
    return any(term.value == "relapse" and is_denied(terms, place) for place, term in enumerate(terms))


def _counts_metastases(terms: Sequence[Term], place: int) -> bool:
    before, after = term_at(terms, place - 1), term_at(terms, place + 1)
    beside = [term for term, gap in ((before, terms[place].gap), (after, after.gap)) if gap < 2]
    has_noun = any(term.kind == Kind.METASTASIS or term.value in ("lesion", "vague") for term in beside)
    return has_noun and not is_denied(terms, place)


def _negative_work_up(clause: Clause, follows_scan: bool) -> tuple[int, int] | None:
    """The places of its first and last terms."""
    terms = clause.terms
    searches = [place for place, term in enumerate(terms) if term.value in _SEARCHES]
    names_a_scan = bool(searches) or (follows_scan and "several" not in clause.values(Kind.NODE))
    for place, term in enumerate(terms):
        is_spread = term.kind == Kind.METASTASIS or (term.kind == Kind.DISTANT and term.value == "-")
        denial = denial_of(terms, place) if is_spread else None
        if denial is not None and (term.kind == Kind.DISTANT or _is_of_distant_spread(clause, place, names_a_scan)):
            return denial, place
        if term.kind == Kind.CLEAR and term.value != "benign" and _closes_work_up(terms, searches, place):
            return searches[0], place
        # As in "the work-up shows no disease".
        is_ruled_out = term.value == "plain" and term.kind == Kind.TUMOUR and term is terms[-1]
        if is_ruled_out and is_denied(terms, place) and _closes_work_up(terms, searches, place - 1):
            return searches[0], place
    return None


def _is_of_distant_spread(clause: Clause, place: int, names_a_scan: bool) -> bool:
    """A pathologist's "no metastasis" is of a node: it stands by one, or by a count, or alone."""
    after = clause.terms[place + 1 :]
    if after and after[0].kind in (Kind.NODE, Kind.STATION) and after[0].gap < 2:
        return False
    return names_a_scan or (
        clause.kinds.isdisjoint((Kind.NODE, Kind.NUMBER, Kind.FRACTION, Kind.COLON))
        and len(after) > 1
        and after[0].kind != Kind.TUMOUR
    )


def _closes_work_up(terms: Sequence[Term], searches: list[int], place: int) -> bool:
    """As in "the work-up was negative" and "CT and bone scan negative". One scan alone is no work-up."""
    before = [index for index in searches if index < place]
    if len(before) < 2 and all(terms[index].value not in _STAGING for index in before):
        return False
    between = terms[before[-1] + 1 : place + 1]
    # In "CT: free fluid" the word is about something else.
    is_of_another = any(term.kind == Kind.COLON for term in between) and between[-1].gap > 0
    if is_of_another or (terms[place].kind == Kind.CLEAR and is_denied(terms, place)):
        return False
    return sum(term.gap for term in between) < 7 and all(term.kind in _IN_A_VERDICT for term in between)
