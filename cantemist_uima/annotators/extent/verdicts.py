"""Whether a clause says that a structure is invaded, a margin involved or a feature present."""

from collections.abc import Sequence
from typing import NamedTuple

from cantemist_uima.annotators.extent.terms import Kind, Term

SUBJECTS = (Kind.STRUCTURE, Kind.FEATURE, Kind.MARGIN, Kind.NODE)
_DISEASE = (Kind.TUMOUR, Kind.METASTASIS)
_BREAKS = (Kind.BUT, Kind.SEMICOLON)
#: The most words of no known meaning that may stand between a subject and what is said of it.
_REACH = 6


class Verdict(NamedTuple):
    #: None where it is doubted, or a form's question has no answer.
    holds: bool | None
    #: The place of the term that says so.
    place: int


def verdict(terms: Sequence[Term], place: int) -> Verdict | None:
    """What is said of the subject at this place: by a form's answer, or a verb before it, or a word after it."""
    before, after = _governed(terms, place), _answer(terms, place)
    if not before or not after:
        return before or after
    between = {term.kind for term in terms[place + 1 : after.place]}
    if Kind.COLON in between:
        return after
    if before.holds is None or (before.holds is False and after.holds):
        return before
    # In "invades the fat, serosa and margins free" the comma ends the verb's reach.
    starts_anew = any(term.kind is Kind.COMMA for term in terms[before.place : place]) and Kind.COMMA not in between
    return after if starts_anew or between.isdisjoint((*SUBJECTS, Kind.COMMA)) else before


def is_denied(terms: Sequence[Term], place: int) -> bool:
    """Whether a denial stands shortly before this term, perhaps at the head of a list."""
    found = _qualifier(terms, place)
    return found is not None and found.holds is False


def is_doubted(terms: Sequence[Term], place: int) -> bool:
    found = _qualifier(terms, place)
    return found is not None and found.holds is None


def _qualifier(terms: Sequence[Term], place: int) -> Verdict | None:
    """The denial or doubt that governs a term. It passes a comma only in a list: "no necrosis, invasion or ulcer"."""
    for index in range(place - 1, -1, -1):
        term = terms[index]
        if terms[index + 1].gap > _REACH or term.kind in (*_BREAKS, Kind.COLON, Kind.WITH, Kind.LENGTH):
            break
        if term.kind is Kind.DENIAL or (term.kind is Kind.CLEAR and term.value == "of"):
            return Verdict(False, index)
        if term.kind is Kind.HEDGE:
            return Verdict(None, index)
        if term.kind in (Kind.CLEAR, Kind.INVOLVED) or (term.kind is Kind.COMMA and not _list_goes_on(terms, index)):
            break
        if term.kind is Kind.YES and index and terms[index - 1].kind not in (Kind.DENIAL, Kind.HEDGE, Kind.YES):
            break
    return None


def _list_goes_on(terms: Sequence[Term], comma: int) -> bool:
    for term in terms[comma + 1 : comma + 9]:
        if term.kind in (Kind.AND, Kind.DENIAL):
            return True
        if term.kind not in (*SUBJECTS, *_DISEASE, Kind.COMMA, Kind.OF, Kind.INVADES, Kind.OTHER):
            break
    return False


def _governed(terms: Sequence[Term], place: int) -> Verdict | None:
    """By "invades", "does not invade" or "no" before it."""
    for index in range(place - 1, -1, -1):
        term = terms[index]
        if terms[index + 1].gap > _REACH or term.kind in (*_BREAKS, Kind.WITH, Kind.NEAR, Kind.SETTING):
            break
        if term.kind is Kind.INVADES or term.value == "depth":
            if _belongs_to_previous(terms, index):
                break
            qualifier = _qualifier(terms, index)
            return Verdict(qualifier.holds if qualifier else True, index)
        if term.kind is Kind.COLON and not (
            index and (terms[index - 1].kind is Kind.INVADES or terms[index - 1].value == "depth")
        ):
            break
        if term.kind in (Kind.CLEAR, Kind.INVOLVED) and index == place - 1 and not terms[place].gap:
            if index == 0 or terms[index - 1].kind not in SUBJECTS:
                return Verdict(term.kind is Kind.INVOLVED and not is_denied(terms, index), index)
            break
        if term.kind in (Kind.DENIAL, Kind.HEDGE, Kind.CLEAR, Kind.INVOLVED, Kind.LENGTH, Kind.NODE, Kind.METASTASIS):
            break
    return _qualifier(terms, place)


def _belongs_to_previous(terms: Sequence[Term], noun: int) -> bool:
    """As "invasion" does in "vascular invasion, margins at 2 mm"."""
    follows_subject = noun > 0 and terms[noun - 1].kind in (Kind.STRUCTURE, Kind.FEATURE) and not terms[noun].gap
    return follows_subject and terms[noun + 1].kind in (Kind.COMMA, Kind.AND, Kind.COLON)


def _answer(terms: Sequence[Term], place: int) -> Verdict | None:
    """By "free", ": no", "is involved" or "invasion" after it, past the other subjects of a list."""
    found: Verdict | None = None
    subject, colon, passed, words = terms[place].kind, False, False, 0
    for index in range(place + 1, len(terms)):
        term = terms[index]
        kind, words = term.kind, words + term.gap
        if words > _REACH + 2 or kind in (*_BREAKS, Kind.LENGTH) or (kind is Kind.COLON and colon):
            break
        if kind is Kind.COLON:
            found, colon = Verdict(None, index), True
        elif kind is Kind.HEDGE:
            return Verdict(None, index) if colon or not _has_subject(terms, index) else found
        elif kind in (Kind.CLEAR, Kind.INVOLVED, Kind.YES, Kind.DENIAL):
            is_of_next = _has_subject(terms, index) and not (colon and terms[index - 1].kind is Kind.COLON)
            if is_of_next or (kind is Kind.YES and not (colon or found) and subject is not Kind.FEATURE):
                if kind is not Kind.YES or is_of_next:
                    break
                continue
            if kind is Kind.DENIAL and not colon and not _denies_disease(terms, index):
                break
            return Verdict(kind in (Kind.INVOLVED, Kind.YES), index)
        elif kind is Kind.INVADES:
            if not colon and (_has_subject(terms, index) or (passed and terms[index - 1].kind not in SUBJECTS)):
                break
            found = Verdict(True, index)
        elif kind is Kind.NUMBER and subject is Kind.FEATURE and terms[index - 1].kind is Kind.COLON and not term.gap:
            return Verdict(term.value != "0", index)
        elif subject is Kind.MARGIN and (term.value == "touches" or (term.value == "at" and colon)):
            is_distance = any(one.kind is Kind.LENGTH for one in terms[index : index + 3])
            return Verdict(None if is_distance else not is_denied(terms, index), index)
        elif (
            (term.value == "named" and subject is Kind.STRUCTURE and not _is_next(terms, index, Kind.YES))
            or (kind in (Kind.NEAR, Kind.DISTANCE) and term.value != "at")
            or (kind is Kind.SETTING and term.value != "resection" and term.value != "biopsy")
            or (kind is Kind.WITH and (found or _has_subject(terms, index)))
        ):
            break
        elif kind in (*SUBJECTS, Kind.COMMA):
            if found and not colon and kind is Kind.COMMA:
                break
            passed = True
    return found


def _is_next(terms: Sequence[Term], place: int, kind: Kind) -> bool:
    return place + 1 < len(terms) and terms[place + 1].kind is kind


def _has_subject(terms: Sequence[Term], place: int) -> bool:
    """Whether this word opens a statement about the next subject, as in "no vascular invasion"."""
    for term in terms[place + 1 : place + 6]:
        if term.gap > 2 or term.kind not in (*SUBJECTS, Kind.INVADES, Kind.YES, Kind.OF, Kind.DENIAL, Kind.SIDE):
            break
        if term.kind in SUBJECTS:
            return True
    return False


def _denies_disease(terms: Sequence[Term], place: int) -> bool:
    """As in "serosa sin tumor", "is not involved" and a closing "perineural no". Not as in "sin atipia"."""
    if place + 1 == len(terms):
        return True
    following = terms[place + 1]
    if following.value == "through":
        return False
    return following.value == "touches" or (
        following.gap <= 2
        and following.kind
        in (
            *_DISEASE,
            *_BREAKS,
            Kind.INVOLVED,
            Kind.INVADES,
            Kind.YES,
            Kind.COMMA,
        )
    )
