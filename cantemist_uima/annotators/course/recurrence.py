"""The annotator of recurrence."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.course.terms import MARK, Lexicon, Sentence, Term, gap, term_at
from cantemist_uima.core.labels import RECURRENCE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_RELAPSE, _CUE, _THING = "relapse", "relapse cue", "what recurs"
#: In words: how far a denial or a doubt reaches, and how far its opposite may stand after the noun.
_REACH, _ANSWER_REACH = 9, 3


def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language, [_RELAPSE], (_CUE, _THING, "no relapse"))


class RecurrenceAnnotator(PlainTextAnnotator):
    """Finds statements that a tumour came back, or that it has not. A risk or a suspicion is left out.

    `value` is present, or absent for a denial and for "free of disease".
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        for sentence, terms in document.language.get(_lexicon).read(document):
            marked = set()
            for place, term in enumerate(terms):
                if term.group == _RELAPSE and _is_of_tumour(terms, place):
                    cue = _answer(sentence, terms, place) or _cue_before(terms, place)
                    value = _value(term, cue.value if cue else "")
                    if value and value not in marked:
                        marked.add(value)
                        words = sorted([term, cue if cue and value == "absent" else term], key=lambda one: one.first)
                        yield Span(*sentence.offsets(*words), RECURRENCE, value=value)


def _value(term: Term, cue: str) -> str | None:
    if term.value == "free":
        return None if cue in ("denial", "not", "doubt", "no") else "absent"
    if term.value == "disease":
        return "absent" if cue == "denial" else None
    return None if cue == "doubt" else "absent" if cue in ("denial", "not", "no") else "present"


def _is_of_tumour(terms: Sequence[Term], place: int) -> bool:
    """Infections and hernias recur too. An adjective needs a tumour beside it."""
    term, before, after = terms[place], term_at(terms, place - 1), term_at(terms, place + 1)
    things = [one.value for one, words in ((before, gap(before, term) * 2), (after, gap(term, after))) if words <= 4]
    if term.value == "adjective":
        is_near = before.value == "tumour" and gap(before, term) <= 6
        return "other" not in things and ("tumour" in things or is_near)
    return term.value != "noun" or not (
        (after.value == "other" and gap(term, after) <= 2) or (before.value == "other" and not gap(before, term))
    )


def _cue_before(terms: Sequence[Term], place: int) -> Term | None:
    """The nearest denial or doubt. A doubt that is itself denied, as in "no suspicion of", is a denial."""
    found = None
    for at in range(place - 1, -1, -1):
        term, following = terms[at], terms[at + 1]
        is_list = term.value == "," and following.group in (_RELAPSE, _THING) and not gap(term, following)
        is_stop = term.value in ("stop", ";", ":") or (term.group == MARK and term.value in ",(" and not is_list)
        if is_stop or gap(term, found or terms[place]) > (_ANSWER_REACH if found else _REACH):
            break
        if term.value == "denial" or (term.value == "not" and gap(term, terms[place]) <= _REACH // 2):
            return term
        found = found or (term if term.value == "doubt" else None)
    return found


def _answer(sentence: Sentence, terms: Sequence[Term], place: int) -> Term | None:
    """As in "Recurrence: no", "relapse was ruled out" and "recurrence?"."""
    after = term_at(terms, place + 1)
    if gap(terms[place], after) > _ANSWER_REACH:
        return None
    if after.value in (":", "?"):
        answer = term_at(terms, place + 2)
        if answer.value in ("denial", "not", "no") and not gap(after, answer) and len(sentence.words) < answer.stop + 4:
            return answer._replace(value="no")
        return after._replace(value="doubt") if after.value == "?" else None
    return after if after.value == "no" else after._replace(value="doubt") if after.value == "unsure" else None
