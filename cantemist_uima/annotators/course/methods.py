"""The annotator of the ways in which a diagnosis is made."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.course.status import DECIDED, DONE, STATUS_CUES, statuses
from cantemist_uima.annotators.course.terms import Lexicon, Term
from cantemist_uima.annotators.course.zones import usual_status
from cantemist_uima.core.labels import METHOD
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_METHOD, _NO_RESULT, _NEEDLE = "method", "no result", "needle"
#: These hold their own denial.
_UNSAMPLED = ("radiological", "unsampled")


def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language, [_METHOD], (*STATUS_CUES, _NO_RESULT, "no method"))


class MethodAnnotator(PlainTextAnnotator):
    """Finds the biopsies, cytologies and other grounds for a diagnosis. Planned and denied ones are left out.

    `value` is histology, cytology, marrow, pathology (of a specimen that is not named), marker, clinical, radiological,
    unsampled (the text says that no microscope confirmed it) or death_certificate. `code` is "inconclusive" if the
    result is negative or only suspicious.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        has_biopsy = False
        for sentence, terms in document.language.get(_lexicon).read(document):
            found, marked = statuses(sentence, terms, [_METHOD], usual_status(document, sentence)), set[str]()
            has_biopsy |= any(term.value == "histology" for term in found)
            for place, term in enumerate(terms):
                value = "cytology" if term.value == _NEEDLE else term.value
                is_repeated = (
                    value in marked or (value == "pathology" and marked) or (term.value == _NEEDLE and has_biopsy)
                )
                holds = term in found and (found[term] in (DONE, DECIDED, None) or value in _UNSAMPLED)
                if holds and not is_repeated:
                    code = "inconclusive" if _is_inconclusive(terms, place) else None
                    marked |= set() if code else {value}
                    yield Span(*sentence.offsets(term), METHOD, code=code, value=value)


def _is_inconclusive(terms: Sequence[Term], place: int) -> bool:
    """The first result after it decides, unless another specimen is named first."""
    for term in terms[place + 1 :]:
        if term.group == _NO_RESULT:
            return term.value != "malignant"
        if term.group == _METHOD and term.value not in ("pathology", terms[place].value):
            break
    return False
