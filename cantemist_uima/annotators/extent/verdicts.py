"""Whether a clause says that a structure is invaded, a margin involved or a feature present."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cantemist_uima.annotators.extent.terms import Kind, Term, kinds_of, term_at, terms_before

SUBJECTS = (Kind.STRUCTURE, Kind.FEATURE, Kind.MARGIN, Kind.NODE)
_DISEASE = (Kind.TUMOUR, Kind.METASTASIS)
_ANSWERS = (Kind.CLEAR, Kind.INVOLVED, Kind.YES, Kind.DENIAL)
_BREAKS = (Kind.BUT, Kind.SEMICOLON)
_END_OF_VERB = (
    *(*_BREAKS, Kind.WITH, Kind.NEAR, Kind.SETTING, Kind.LENGTH, Kind.NODE, Kind.METASTASIS),
    *(Kind.DENIAL, Kind.HEDGE, Kind.CLEAR, Kind.INVOLVED),
)
_END_OF_QUALIFIER = (*_BREAKS, Kind.COLON, Kind.WITH, Kind.LENGTH)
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
    between = kinds_of(terms[place + 1 : after.place])
    if Kind.COLON in between:
        return after
    if before.holds is None or (before.holds is False and after.holds):
        return before
    # In "invades the fat, serosa and margins free" the comma ends the verb's reach.
    starts_anew = any(term.kind == Kind.COMMA for term in terms[before.place : place]) and Kind.COMMA not in between
    return after if starts_anew or between.isdisjoint((*SUBJECTS, Kind.COMMA)) else before


def finding_verdict(terms: Sequence[Term], place: int) -> Verdict | None:
    """A verdict that is no doubt. A feature that is only named is present."""
    found = verdict(terms, place) or Verdict(terms[place].kind != Kind.STRUCTURE or None, place)
    return None if found.holds is None else found


def denial_of(terms: Sequence[Term], place: int) -> int | None:
    """The place of a denial that stands shortly before this term, perhaps at the head of a list."""
    found = _qualifier(terms, place)
    return found.place if found and found.holds is False else None


def is_denied(terms: Sequence[Term], place: int) -> bool:
    return denial_of(terms, place) is not None


def is_doubted(terms: Sequence[Term], place: int) -> bool:
    found = _qualifier(terms, place)
    return found is not None and found.holds is None


def is_asserted(terms: Sequence[Term], place: int) -> bool:
    return _qualifier(terms, place) is None


def _qualifier(terms: Sequence[Term], place: int) -> Verdict | None:
    """The denial or doubt that governs a term. It passes a comma only in a list: "no necrosis, invasion or ulcer"."""
    for index in range(place - 1, -1, -1):
        term = terms[index]
        if terms[index + 1].gap > _REACH or term.kind in _END_OF_QUALIFIER:
            break
        if term.kind == Kind.DENIAL or (term.kind == Kind.CLEAR and term.value == "of"):
            return Verdict(False, index)
        if term.kind == Kind.HEDGE:
            return Verdict(None, index)
        if term.kind in (Kind.CLEAR, Kind.INVOLVED) or (term.kind == Kind.COMMA and not _list_goes_on(terms, index)):
            break
        if term.kind == Kind.YES and index and terms[index - 1].kind not in (Kind.DENIAL, Kind.HEDGE, Kind.YES):
            break
    return None


def _list_goes_on(terms: Sequence[Term], comma: int) -> bool:
    for term in terms[comma + 1 : comma + 9]:
        if term.kind in (Kind.AND, Kind.DENIAL):
            return True
        if term.kind not in (*SUBJECTS, *_DISEASE, Kind.COMMA, Kind.OF, Kind.INVADES, Kind.OTHER, Kind.STATION):
            break
    return False


def _governed(terms: Sequence[Term], place: int) -> Verdict | None:
    """By "invades", "does not invade", "positive" or "no" before it."""
    adjective = term_at(terms, place - 1)
    is_own = not terms[place].gap and term_at(terms, place - 2).kind not in SUBJECTS
    if adjective.kind in (Kind.CLEAR, Kind.INVOLVED) and is_own:
        return Verdict(adjective.kind == Kind.INVOLVED and not is_denied(terms, place - 1), place - 1)
    verb = _verb_before(terms, place)
    if verb is None:
        return _qualifier(terms, place)
    qualifier = _qualifier(terms, verb)
    return Verdict(qualifier.holds if qualifier else True, verb)


def _verb_before(terms: Sequence[Term], place: int) -> int | None:
    """It may be a form's label too, as in "Depth of invasion: subserosa"."""
    for index in range(place - 1, -1, -1):
        term, before = terms[index], term_at(terms, index - 1)
        if terms[index + 1].gap > _REACH or term.kind in _END_OF_VERB:
            break
        if _is_verb(term):
            only_pushes = before.value == "pushes" and not term.gap
            return None if only_pushes or _belongs_to_previous(terms, index) else index
        if term.kind == Kind.COLON and not _is_verb(before):
            break
    return None


def _is_verb(term: Term) -> bool:
    return term.kind == Kind.INVADES or term.value == "depth"


def _belongs_to_previous(terms: Sequence[Term], noun: int) -> bool:
    """As "invasion" does in "vascular invasion, margins at 2 mm"."""
    follows_subject = term_at(terms, noun - 1).kind in (Kind.STRUCTURE, Kind.FEATURE) and not terms[noun].gap
    return follows_subject and terms[noun + 1].kind in (Kind.COMMA, Kind.AND, Kind.COLON)


def _answer(terms: Sequence[Term], place: int) -> Verdict | None:
    """By "free", ": no", "is involved" or "invasion" after it, past the other subjects of a list."""
    found: Verdict | None = None
    for index in _reach(terms, place):
        term = terms[index]
        between = kinds_of(terms[place + 1 : index])
        if term.kind == Kind.COLON:
            found = Verdict(None, index)
        elif _turns_away(terms, place, index, between):
            break
        elif answer := _answer_at(terms, place, index, between):
            return answer
        elif term.kind == Kind.INVADES:
            found = Verdict(True, index)
    return found


def _reach(terms: Sequence[Term], place: int) -> Iterator[int]:
    """The places after a subject at which its answer may stand."""
    words, colons = 0, 0
    for index in range(place + 1, len(terms)):
        term = terms[index]
        words, colons = words + term.gap, colons + (term.kind == Kind.COLON)
        if words > _REACH + 2 or colons > 1 or term.kind in (*_BREAKS, Kind.LENGTH, Kind.DISTANCE):
            break
        yield index


def _turns_away(terms: Sequence[Term], place: int, index: int, between: set[str]) -> bool:
    """Whether the clause goes on to another thing at this term."""
    term, subject, is_form = terms[index], terms[place].kind, Kind.COLON in between
    if term.kind in (*_ANSWERS, Kind.HEDGE) and terms[index - 1].kind != Kind.COLON:
        is_loose_denial = term.kind == Kind.DENIAL and not is_form and not _denies_disease(terms, index)
        return is_loose_denial or _has_subject(terms, index)
    if term.kind == Kind.INVADES:
        is_in_list = not between.isdisjoint((*SUBJECTS, Kind.COMMA)) and terms[index - 1].kind not in SUBJECTS
        return (is_in_list and not is_form) or (
            _has_subject(terms, index) and not (is_form and subject == Kind.FEATURE)
        )
    if term.kind == Kind.NEAR:
        return term.value in ("-", "pushes") or (term.value == "touches" and subject != Kind.MARGIN)
    if term.kind in (Kind.WITH, Kind.COMMA):
        has_noun = Kind.INVADES in between and not is_form
        return has_noun or (term.kind == Kind.WITH and _has_subject(terms, index))
    if term.value == "named":
        return subject == Kind.STRUCTURE and term_at(terms, index + 1).kind != Kind.YES
    return term.kind == Kind.SETTING and term.value not in ("resection", "biopsy")


def _answer_at(terms: Sequence[Term], place: int, index: int, between: set[str]) -> Verdict | None:
    term, subject = terms[index], terms[place].kind
    is_first_answer = terms[index - 1].kind == Kind.COLON and not term.gap
    if term.kind == Kind.HEDGE:
        return Verdict(None, index)
    if term.kind == Kind.YES:
        # "Muscularis propria present" says only that it was sampled.
        is_of_disease = not between.isdisjoint((Kind.INVADES, *_DISEASE)) or (
            is_first_answer and _follows_verb(terms, place)
        )
        return Verdict(True, index) if subject == Kind.FEATURE or is_of_disease else None
    if term.kind in _ANSWERS:
        return Verdict(term.kind == Kind.INVOLVED, index)
    if term.kind == Kind.NUMBER and subject == Kind.FEATURE and is_first_answer:
        return Verdict(term.value != "0", index)
    if subject == Kind.MARGIN and (term.value == "touches" or (term.value == "at" and Kind.COLON in between)):
        is_distance = Kind.LENGTH in kinds_of(terms[index : index + 3])
        return Verdict(None if is_distance else not is_denied(terms, index), index)
    return None


def _follows_verb(terms: Sequence[Term], place: int) -> bool:
    return not kinds_of(terms_before(terms, place, 3)).isdisjoint((Kind.INVADES, Kind.INVOLVED))


def _has_subject(terms: Sequence[Term], place: int) -> bool:
    """Whether this word opens a statement about the next subject, as in "no vascular invasion"."""
    for term in terms[place + 1 : place + 6]:
        if term.gap > 2 or term.kind not in (*SUBJECTS, Kind.INVADES, Kind.YES, Kind.OF, Kind.DENIAL, Kind.SIDE):
            break
        if term.kind in SUBJECTS:
            return True
    return False


def _denies_disease(terms: Sequence[Term], place: int) -> bool:
    """As in "serosa sin tumor", "is not involved" and a closing "perineural no". Not as in "sin sobrepasarla"."""
    after = term_at(terms, place + 1)
    is_disease = after.adjoins(
        Kind.NOTHING, *_DISEASE, *_BREAKS, Kind.INVOLVED, Kind.INVADES, Kind.YES, Kind.COMMA, within=2
    )
    return after.value == "touches" or (is_disease and after.value != "through")
