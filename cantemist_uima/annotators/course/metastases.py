"""The annotator of the places of metastases."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.course.certainty import CUES, DENIED, DOUBTED, answer_after, certainty
from cantemist_uima.annotators.course.terms import MARK, Lexicon, Sentence, Term, gap, term_at
from cantemist_uima.core.labels import METASTASIS
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator
from cantemist_uima.oncology.spread import place_of_spread

#: A word for spread; one that names its place too; a place; and what may stand between places in a list.
_SPREAD, _SPREAD_TO, _PLACE, _LINK = "spread", "spread to", "place", "place link"
_QUALIFIERS = ("relapse", "implied", "relapse implied")
_NODES = "C77"


def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language, (_SPREAD, _SPREAD_TO), (CUES, _LINK, _PLACE, "no spread"), needs=(_PLACE, _SPREAD_TO))


class MetastasisAnnotator(PlainTextAnnotator):
    """Finds where a tumour is said to have spread, relapsed or progressed, even if the text names no tumour.

    `value` is the place, such as bone, and `code` its ICD-O topography; the primary decides whether that is distant.
    The code goes on with "relapse" for a relapse or a progression, which may be in the primary's own organ, and with
    "implied" if the words mean spread only in a patient who has some, as "new lesions in the liver" do.
    Each place is marked once in a sentence. The context step may yet deny or doubt it.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        for sentence, terms in document.language.get(_lexicon).read(document):
            marked: set[str] = set()
            for at, term in enumerate(terms):
                if term.group not in (_SPREAD, _SPREAD_TO):
                    continue
                for place in _places(sentence, terms, at, document.language.modifiers_first):
                    code = f"{place.value} {term.value}" if term.value in _QUALIFIERS else place.value
                    if marked.isdisjoint((code, place.value)):
                        marked.add(code)
                        yield Span(*sentence.offsets(place), METASTASIS, code=code, value=place_of_spread(place.value))


def _places(sentence: Sentence, terms: Sequence[Term], at: int, modifiers_first: bool) -> list[Term]:
    term = terms[at]
    if term.group == _SPREAD_TO:
        places = [term]
    elif term.value == "quality":
        before = _listed(sentence, terms, at, -1, reach=5)
        # "Focos costales compatibles con metástasis hepáticas y óseas" has places on both sides.
        goes_on = not before or term_at(terms, at + 1).group == _PLACE
        places = before + (_listed(sentence, terms, at, 1) if goes_on else [])
    else:
        places = _listed(sentence, terms, at, 1) + (_listed(sentence, terms, at, -1) if modifiers_first else [])
    first = min([at, *map(terms.index, places)])
    if not places or any(certainty(sentence, terms, one) in (DENIED, DOUBTED) for one in {at, first}):
        return []
    last = max(at, terms.index(places[-1]))
    # The answer of "bone metastases: no" follows the place.
    is_answered = not gap(terms[last], term_at(terms, last + 1)) and answer_after(sentence, terms, last)
    return [] if is_answered else _with_nodes(places)


def _listed(sentence: Sentence, terms: Sequence[Term], at: int, step: int, reach: int = 0) -> list[Term]:
    """The places in a row on one side of a term. `reach` is how many other words may part the first from it."""
    places: list[Term] = []
    last, is_aside = terms[at], False
    opening, closing = ("(", ")")[::step]
    for index in range(at + step, len(terms) if step > 0 else -1, step):
        term = terms[index]
        words, last = gap(*(last, term)[::step]), term
        if is_aside:
            is_aside = term.value != closing
        elif term.value == "origin":
            # "Metastasis of a lung carcinoma" and "carcinoma de pulmón metastásico" name the primary.
            places = places[:-1] if (not words if step > 0 else reach and words == 1) else places
            break
        elif words > (0 if places else reach) or term.value in (";", "?", "clear"):
            break
        elif term.group == _PLACE:
            verdict = term_at(terms, index + 1)
            places += [] if verdict.value == "clear" and gap(term, verdict) < 2 else [term]
        elif term.group in (_LINK, MARK):
            is_aside = term.value == opening and bool(places)
        else:
            break
    return places[::step]


def _with_nodes(places: list[Term]) -> list[Term]:
    """Nodes that are "hepatic" or "pulmonary" are no metastases of those organs."""
    nodes = {one.stop for one in places if one.value.startswith(_NODES)}
    return [one for one in places if one.value != f"{_NODES}.9" and (one.first not in nodes or _NODES in one.value)]
