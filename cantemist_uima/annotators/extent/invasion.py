"""The annotators of invasion: of vessels and nerves, of margins, and of the structures that decide T."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, clauses_of
from cantemist_uima.annotators.extent.verdicts import Verdict, is_denied, is_doubted, verdict
from cantemist_uima.core.labels import INVASION, LVI, MARGINS, PNI
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_LAYERS = {"lvi": LVI, "pni": PNI}
#: TNM's own short forms, written after the categories: L1 V0 Pn1 R0.
_DESCRIPTORS = re.compile(
    r"(?<!PD.)(?:(?<![A-Za-z])|(?<=[NMLV][OX]))(L|V|Pn|R) ?([0O12])(?![.,]\d|[A-KM-OQS-UW-Za-z\d])"
)
_CATEGORY = re.compile(r"p[TN] ?[0-4OXx]")
_PASSED_THROUGH = {"muscularis": "muscularis", "outer_muscle": "muscularis", "wall": "muscularis"}
_PASSED_THROUGH |= {"capsule": "capsule", "cartilage": "cartilage"}
_PLEURAL_LEVEL = re.compile(r"\bPL ?([0-3])\b")
#: A tumour that is "confined to" one of these invades it. One that is confined to an organ or a fascia does not.
_LAYERS_OF_WALL = (
    "lamina_propria",
    "submucosa",
    "muscularis",
    "inner_muscle",
    "outer_muscle",
    "subserosa",
    "myometrium",
)
_NO_FINDING = ("wall", "capsule", "cartilage")


def presence(holds: bool | None) -> str:
    return "present" if holds else "absent"


def stretch(terms: Sequence[Term], *places: int) -> tuple[int, int]:
    """From the first of these terms to the last, with a denial that stands just before them."""
    first = min(places)
    while first and terms[first - 1].kind in (Kind.DENIAL, Kind.YES) and terms[first].gap < 3:
        first -= 1
    return terms[first].begin, terms[max(places)].end


def _subjects(document: PlainText, *kinds: Kind) -> Iterator[tuple[Clause, int, Verdict]]:
    """Each term of these kinds of which something is said. A feature that is only named is present."""
    for clause in clauses_of(document):
        if clause.kinds.isdisjoint(kinds):
            continue
        for place, term in enumerate(clause.terms):
            if term.kind in kinds:
                found = verdict(clause.terms, place) or Verdict(term.kind is Kind.FEATURE or None, place)
                if found.holds is not None:
                    yield clause, place, found


def _descriptors(document: PlainText) -> Iterator[re.Match[str]]:
    """Those after a pathological category, and an R after an operation."""
    operations = [
        term.end
        for clause in clauses_of(document)
        if Kind.SETTING in clause.kinds
        for term in clause.terms
        if term.value == "resection"
    ]
    for match in _DESCRIPTORS.finditer(document.written):
        last = bisect_right(operations, match.start())
        follows_operation = match[1] == "R" and match[2] != "O" and last and match.start() - operations[last - 1] < 25
        if follows_operation or _CATEGORY.search(document.written, max(match.start() - 60, 0), match.start()):
            yield match


class VesselAnnotator(PlainTextAnnotator):
    """Finds lymphatic or vascular invasion (layer LVI) and perineural invasion (PNI), present or absent."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause, place, found in _subjects(document, Kind.STRUCTURE, Kind.FEATURE):
            term = clause.terms[place]
            if term.value in _LAYERS and (term.kind is Kind.FEATURE or _is_invaded_vessel(clause.terms, place)):
                yield Span(*stretch(clause.terms, place, found.place), _LAYERS[term.value], value=presence(found.holds))
        for match in _descriptors(document):
            if match[1] != "R":
                yield Span(*match.span(), PNI if match[1] == "Pn" else LVI, value=presence(match[2] in "12"))


def _is_invaded_vessel(terms: Sequence[Term], place: int) -> bool:
    """Margins and tumours are called vascular too, so "invasion" must adjoin the word or the list that it is in."""
    for step in (-1, 1):
        for index in range(place + step, min(max(place + 6 * step, -1), len(terms)), step):
            term = terms[index]
            if terms[max(index, index - step)].gap > 2:
                break
            if term.kind is Kind.INVADES:
                return term.value == "-"
            if term.value not in _LAYERS and term.kind not in (Kind.COMMA, Kind.AND, Kind.DENIAL, Kind.OF, Kind.TUMOUR):
                break
    return False


class MarginAnnotator(PlainTextAnnotator):
    """Finds what is said of surgical margins: negative or positive."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause in clauses_of(document):
            for place, term in enumerate(clause.terms if Kind.MARGIN in clause.kinds else ()):
                if term.kind is Kind.MARGIN and (found := _margin(clause.terms, place)) and found.holds is not None:
                    value = "positive" if found.holds else "negative"
                    yield Span(*stretch(clause.terms, place, found.place), MARGINS, value=value)
        for match in _descriptors(document):
            if match[1] == "R":
                yield Span(*match.span(), MARGINS, value="positive" if match[2] in "12" else "negative")


def _margin(terms: Sequence[Term], place: int) -> Verdict | None:
    found = verdict(terms, place)
    if found is None or found.holds is None:
        return _touched(terms, place)
    between = terms[min(place, found.place) + 1 : max(place, found.place)]
    if found.place < place:
        is_far = sum(term.gap + (term.kind is Kind.AND) * 2 for term in terms[found.place + 1 : place + 1]) > 3
        is_of_another = is_far or any(term.kind in (Kind.STRUCTURE, Kind.FEATURE, Kind.COMMA) for term in between)
    else:
        # In "infiltrating margins" and "bordes que infiltran" the margin is the tumour's own edge.
        is_of_another = terms[found.place].kind is Kind.INVADES and all(term.kind is not Kind.COLON for term in between)
        is_of_another = is_of_another and bool(between or terms[found.place].gap)
    return None if found.holds and is_of_another else found


def _touched(terms: Sequence[Term], place: int) -> Verdict | None:
    """As in "contacta con el borde" and "carcinoma is present at the margin"."""
    for index in range(place - 1, max(place - 4, -1), -1):
        is_there = {term.kind for term in terms[max(index - 1, 0) : index + 1]} == {Kind.TUMOUR, Kind.YES}
        if terms[index].value == "touches" or (is_there and sum(term.gap for term in terms[index + 1 : place + 1]) < 5):
            return Verdict(None if is_doubted(terms, index) else not is_denied(terms, index), index)
        if terms[index].kind not in (Kind.WITH, Kind.MARGIN, Kind.SIDE) and terms[index].value != "at":
            break
    return None


class InvasionAnnotator(PlainTextAnnotator):
    """Finds what a tumour invades or spares, and features such as ulceration. `code` names the finding."""

    def find(self, document: PlainText) -> Iterator[Span]:
        for clause, place, found in _subjects(document, Kind.STRUCTURE, Kind.FEATURE):
            if clause.terms[place].value not in _LAYERS:
                for name, holds in _findings(clause, place, found):
                    yield Span(*stretch(clause.terms, place, found.place), INVASION, code=name, value=presence(holds))
        for clause in clauses_of(document):
            if Kind.INVADES in clause.kinds:
                yield from _confinement(clause.terms)
            if Kind.HALF in clause.kinds and "myometrium" in clause.values(Kind.STRUCTURE):
                yield from _halves(clause.terms)
        for match in _PLEURAL_LEVEL.finditer(document.written):
            name = "parietal_pleura" if match[1] == "3" else "visceral_pleura"
            yield Span(*match.span(), INVASION, code=name, value=presence(match[1] != "0"))


def _findings(clause: Clause, place: int, found: Verdict) -> Iterator[tuple[str, bool]]:
    terms, holds = clause.terms, bool(found.holds)
    name, said = terms[place].value, terms[found.place]
    how = said.value if said.kind is Kind.INVADES else ""
    if name == "extracapsular":
        name = "extranodal" if clause.kinds & {Kind.NODE, Kind.METASTASIS} else "through_capsule"
    if how == "confined" and name not in _LAYERS_OF_WALL:
        return
    if how == "through" and name in _PASSED_THROUGH:
        yield f"through_{_PASSED_THROUGH[name]}", holds
        holds = holds or name == "muscularis"
    if terms[place].kind is Kind.STRUCTURE and _names_a_margin(terms, place):
        return
    if name not in _NO_FINDING:
        yield name, holds
    if name == "fat" and holds:
        yield from ((seen, True) for seen in clause.values(Kind.SEEN)[:1])


def _names_a_margin(terms: Sequence[Term], place: int) -> bool:
    """As in "renal vein margin: negative", which says nothing of the rest of the vein."""
    return any(
        terms[index].kind is Kind.MARGIN and not terms[max(index, place)].gap
        for index in (place - 1, place + 1)
        if 0 <= index < len(terms)
    )


def _confinement(terms: Sequence[Term]) -> Iterator[Span]:
    for place, term in enumerate(terms):
        if term.kind is Kind.INVADES and term.value == "confined" and not is_doubted(terms, place):
            yield Span(*stretch(terms, place), INVASION, code="confined", value=presence(not is_denied(terms, place)))


def _halves(terms: Sequence[Term]) -> Iterator[Span]:
    for place, term in enumerate(terms):
        if term.kind is Kind.HALF:
            found = verdict(terms, place) or Verdict(True, place)
            if found.holds is not None:
                yield Span(*stretch(terms, place, found.place), INVASION, code=term.value, value=presence(found.holds))
