"""The annotator of surgical margins."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.descriptors import descriptors
from cantemist_uima.annotators.extent.lexicon import find_terms
from cantemist_uima.annotators.extent.terms import Kind, Term, kinds_of, stretch, term_at
from cantemist_uima.annotators.extent.verdicts import Verdict, is_denied, is_doubted, verdict
from cantemist_uima.core.labels import MARGINS
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_VALUES = {True: "positive", False: "negative"}
_BEFORE_CLEARANCE = (Kind.NEAR, Kind.COLON, Kind.COMPARISON, Kind.DISTANCE, Kind.SIDE, Kind.COMMA)


class MarginAnnotator(PlainTextAnnotator):
    """Finds what is said of surgical margins: negative or positive."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause, place in find_terms(document, Kind.MARGIN):
            terms = clause.terms
            found = _said(terms, place) or _touched(terms, place) or _clearance(terms, place)
            if found and found.holds is not None:
                yield Span(*stretch(terms, place, found.place), MARGINS, value=_VALUES[found.holds])
        for one in document.get(descriptors):
            if one.letter == "R":
                yield Span(one.begin, one.end, MARGINS, value=_VALUES[one.is_present])


def _said(terms: Sequence[Term], place: int) -> Verdict | None:
    found = verdict(terms, place)
    if found is None or found.holds is None or (found.holds and _is_of_another(terms, place, found.place)):
        return None
    return found


def _is_of_another(terms: Sequence[Term], margin: int, verb: int) -> bool:
    """A verb far before the margin has its own object. In "bordes que infiltran" the margin is the tumour's edge."""
    if verb < margin:
        words = sum(term.gap + 2 * (term.kind == Kind.AND) for term in terms[verb + 1 : margin + 1])
        return words > 3 or not kinds_of(terms[verb:margin]).isdisjoint((Kind.STRUCTURE, Kind.FEATURE, Kind.COMMA))
    is_noun = verb == margin + 1 and not terms[verb].gap
    return terms[verb].kind == Kind.INVADES and not is_noun and Kind.COLON not in kinds_of(terms[margin:verb])


def _touched(terms: Sequence[Term], place: int) -> Verdict | None:
    """As in "contacta con el borde" and "carcinoma is present at the margin"."""
    for index in range(place - 1, max(place - 4, -1), -1):
        is_there = {term_at(terms, index - 1).kind, terms[index].kind} == {Kind.TUMOUR, Kind.YES}
        if terms[index].value == "touches" or (is_there and sum(term.gap for term in terms[index + 1 : place + 1]) < 5):
            return Verdict(None if is_doubted(terms, index) else not is_denied(terms, index), index)
        if terms[index].kind not in (Kind.WITH, Kind.MARGIN, Kind.SIDE) and terms[index].value != "at":
            break
    return None


def _clearance(terms: Sequence[Term], place: int) -> Verdict | None:
    """As in "márgenes a más de 5 mm" and "closest margin: 2 mm". A margin that lies at a distance is free."""
    index = place + 1
    while term_at(terms, index).adjoins(*_BEFORE_CLEARANCE, within=3):
        index += 1
    length, between = term_at(terms, index), kinds_of(terms[place + 1 : index])
    is_distance = Kind.DISTANCE in between or (Kind.COLON in between and Kind.NEAR in kinds_of(terms[:index]))
    return Verdict(False, index) if is_distance and length.adjoins(Kind.LENGTH) and float(length.value) > 0 else None
