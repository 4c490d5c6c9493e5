"""The annotator of recurrence."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.course.certainty import AFFIRMED, CUES, DENIED, certainty, deciding_cue
from cantemist_uima.annotators.course.terms import Lexicon, Term, gap, term_at
from cantemist_uima.core.labels import RECURRENCE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_RELAPSE, _THING = "relapse", "what recurs"
_VALUES = {
    **{(kind, AFFIRMED): "present" for kind in ("noun", "adjective")},
    **{(kind, DENIED): "absent" for kind in ("noun", "adjective", "disease")},
    ("free", AFFIRMED): "absent",
}


def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language, [_RELAPSE], (CUES, _THING, "no relapse"))


class RecurrenceAnnotator(PlainTextAnnotator):
    """Finds statements that a tumour came back, or that it has not. A risk or a suspicion is left out.

    `value` is present, or absent for a denial and for "free of disease".
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        for sentence, terms in document.language.get(_lexicon).read(document):
            marked = set()
            for place, term in enumerate(terms):
                if term.group == _RELAPSE and _is_of_tumour(terms, place):
                    value = _VALUES.get((term.value, certainty(sentence, terms, place)))
                    if value and value not in marked:
                        marked.add(value)
                        words = sorted([term, deciding_cue(sentence, terms, place) or term], key=lambda one: one.first)
                        yield Span(*sentence.offsets(*words), RECURRENCE, value=value)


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
