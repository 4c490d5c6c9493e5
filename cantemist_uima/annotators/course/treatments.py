"""The annotator of treatments."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.course.status import DONE, DROPPED, STATUS_CUES, statuses
from cantemist_uima.annotators.course.terms import Lexicon, Sentence, Term, gap, term_at
from cantemist_uima.annotators.course.zones import usual_status
from cantemist_uima.core.labels import TREATMENT
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

#: A treatment by name; an acronym that is one only as a regimen; an operation; and a sign that therapy is under way.
_TRIGGERS = _THERAPY, _ACRONYM, _OPERATION, _UNDER_WAY = "therapy", "acronym", "operation", "under way"
_EVENTS = (_THERAPY, _ACRONYM, _OPERATION, _UNDER_WAY)
_REGIMEN, _OTHER_ILLNESS, _DEPARTMENT = "regimen", "other illness", "department"
#: In words: how far an operation's reason may stand from it.
_REASON_REACH = 10


def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language, _TRIGGERS, (*STATUS_CUES, _REGIMEN, _OTHER_ILLNESS, _DEPARTMENT, "no treatment"))


class TreatmentAnnotator(PlainTextAnnotator):
    """Finds treatments of cancer that were given or are planned. Refused and denied ones are left out.

    `value` is surgery, chemotherapy, radiotherapy, hormone, immunotherapy or targeted, or several for a regimen. It is
    castration for the removal of gonads and progestogen for megestrol, which treat only some cancers; and unnamed
    for cycles or a response that show some therapy to be under way.
    `code` is given, decided or planned. Each kind is marked once in a sentence.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        is_awaited, is_first = False, True
        for sentence, terms in document.language.get(_lexicon).read(document):
            marked: set[tuple[str, str]] = set()
            found = statuses(sentence, terms, _EVENTS, usual_status(document, sentence))
            for place, term in enumerate(terms):
                status = _status(sentence, terms, place, found[term]) if term in found else DROPPED
                if status == DROPPED:
                    continue
                kinds = ["unnamed"] if term.group == _UNDER_WAY else _kinds(term)
                if term.group == _UNDER_WAY and (
                    status != DONE or not (is_awaited or (term.value == "cycle" and is_first))
                ):
                    continue
                is_new = any((kind, status) not in marked for kind in kinds)
                if is_new and not (term.group == _UNDER_WAY and _names_therapy(found)):
                    marked |= {(kind, status) for kind in kinds}
                    is_first &= status != DONE or term.group == _OPERATION
                    is_awaited = status != DONE or (is_awaited and term.group != _UNDER_WAY)
                    code = "given" if status == DONE else status
                    yield Span(*sentence.offsets(term), TREATMENT, code=code, value=", ".join(kinds))


def _kinds(term: Term) -> list[str]:
    if term.group == _OPERATION:
        return ["castration" if term.value == "castration" else "surgery"]
    return term.value.split("+")


def _names_therapy(found: dict[Term, str | None]) -> bool:
    return any(term.group in (_THERAPY, _ACRONYM) for term in found)


def _status(sentence: Sentence, terms: Sequence[Term], place: int, status: str | None) -> str:
    """A treatment that is named with no cue was given, as in a list of past ones. The bare word "surgery" was not."""
    term, before = terms[place], term_at(terms, place - 1)
    if before.group == _DEPARTMENT and not gap(before, term):
        return DROPPED
    if term.group == _ACRONYM and not _is_regimen(sentence, terms, place):
        return DROPPED
    if term.group == _THERAPY and any(
        one.value == "treated" and -_REASON_REACH <= gap(term, one) <= 3 for one in terms
    ):
        return DROPPED
    if term.group == _OPERATION:
        is_bare = term.value == "vague" and status is None and not sentence.word(term.stop + 1)[:1].isdigit()
        if is_bare or _is_for_other_illness(terms, place):
            return DROPPED
    return status or DONE


def _is_regimen(sentence: Sentence, terms: Sequence[Term], place: int) -> bool:
    """As in "AC x 4", "scheme AC" and "4 cycles of AC"."""
    term = terms[place]
    before = next((one for one in reversed(terms[max(place - 2, 0) : place]) if one.value not in ":("), term)
    is_counted = sentence.word(term.stop) == "x" and sentence.word(term.stop + 1).isdigit()
    is_named = before.group in (_REGIMEN, _THERAPY) and 0 <= gap(before, term) <= 1
    return is_counted or is_named or (before.value == "cycle" and 0 <= gap(before, term) <= 1)


def _is_for_other_illness(terms: Sequence[Term], place: int) -> bool:
    """As in "hysterectomy for fibroids" and "hernia surgery"."""
    term, before = terms[place], term_at(terms, place - 1)
    # A preventive operation may find a cancer, but is no hormone therapy.
    reasons = ("-", "prevention") if term.value == "castration" else ("-",)
    if before.group == _OTHER_ILLNESS and gap(before, term) <= 1 and before.value in reasons:
        return True
    for following in terms[place + 1 : place + 6]:
        if following.group == _OTHER_ILLNESS and following.value in (*reasons, "reason"):
            return gap(term, following) <= _REASON_REACH
        if following.value in (",", ";") or (following.group == _OPERATION and term.value != "done"):
            break
    return False
