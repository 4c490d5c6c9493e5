"""The annotator of vascular and perineural invasion."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.descriptors import descriptors
from cantemist_uima.annotators.extent.lexicon import find_terms
from cantemist_uima.annotators.extent.terms import Kind, Term, presence, stretch, term_at
from cantemist_uima.annotators.extent.verdicts import finding_verdict
from cantemist_uima.core.labels import LVI, PNI
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

#: By a term's value, and by TNM's letter.
LAYERS = {"lvi": LVI, "pni": PNI, "L": LVI, "V": LVI, "P": PNI}
_IN_A_LIST = (Kind.COMMA, Kind.AND, Kind.DENIAL, Kind.OF, Kind.TUMOUR, Kind.SUSPICIOUS)


class VesselAnnotator(PlainTextAnnotator):
    """Finds lymphatic or vascular invasion (layer LVI) and perineural invasion (PNI), present or absent."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause, place in find_terms(document, Kind.STRUCTURE, Kind.FEATURE):
            terms, term = clause.terms, clause.terms[place]
            is_invasion = term.value in LAYERS and (term.kind == Kind.FEATURE or _adjoins_invasion(terms, place))
            if is_invasion and (found := finding_verdict(terms, place)):
                yield Span(*stretch(terms, place, found.place), LAYERS[term.value], value=presence(found.holds))
        for one in document.get(descriptors):
            if one.letter in LAYERS:
                yield Span(one.begin, one.end, LAYERS[one.letter], value=presence(one.is_present))


def _adjoins_invasion(terms: Sequence[Term], place: int) -> bool:
    """Margins and tumours are called vascular too, so "invasion" must adjoin the word or the list that it is in."""
    for step in (-1, 1):
        for index in range(place + step, place + 6 * step, step):
            term = term_at(terms, index)
            if term_at(terms, max(index, index - step)).gap > 2:
                break
            if term.kind == Kind.INVADES:
                return term.value == "-"
            if term.value not in LAYERS and term.kind not in _IN_A_LIST:
                break
    return False
