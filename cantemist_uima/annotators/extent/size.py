"""The annotator of lengths: a tumour's size, its thickness and depth, and the size of a deposit in a node."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.lengths import is_distance, measured_thing, names_a_thing
from cantemist_uima.annotators.extent.lexicon import clauses_of, find_terms
from cantemist_uima.annotators.extent.terms import Kind, Term, kinds_of, term_at, terms_before
from cantemist_uima.core.labels import BRESLOW, MEASUREMENT, SIZE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

#: In millimetres.
_LARGEST, _THICKEST = 500, 100
#: A mention takes in the thing's name if no more characters than this lie between.
_NAME_WITHIN = 40


class SizeAnnotator(PlainTextAnnotator):
    """Finds a tumour's largest diameter (layer SIZE), Breslow's thickness (BRESLOW) and the other numbers that T needs.

    Lengths are in millimetres. The `code` of a SIZE says how plainly it is the tumour's: invasive, labelled, tumour or
    lesion. That of a MEASUREMENT is depth, myometrium_percent, myometrium_thickness, mitoses or node_size.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        # The last clause that named a thing, and the clauses that have not yet been searched for one.
        previous: Sequence[Term] = ()
        passed: list[Sequence[Term]] = []
        # A melanoma's thickness or depth is Breslow's, unless the text gives that by name.
        implies_breslow = "melanoma" in document.text and "breslow" not in document.text
        for clause in clauses_of(document):
            wall = _myometrium(clause.terms) if "myometrium" in clause.values(Kind.STRUCTURE) else None
            if wall:
                yield wall
            if Kind.LENGTH in clause.kinds:
                previous = next((terms for terms in reversed(passed) if any(map(names_a_thing, terms))), previous)
                passed.clear()
                for place, term in enumerate(clause.terms):
                    is_unread = term.kind == Kind.LENGTH and not (wall and wall.begin <= term.begin < wall.end)
                    if is_unread and (span := _length(document, clause.terms, place, previous, implies_breslow)):
                        yield span
            passed.append(clause.terms)
        for clause, place in find_terms(document, Kind.MEASUREMENT):
            yield from _without_unit(clause.terms, place)


def _length(
    document: PlainText, terms: Sequence[Term], place: int, previous: Sequence[Term], implies_breslow: bool
) -> Span | None:
    length, thing = terms[place], measured_thing(document, terms, place, previous)
    if thing is None or not 0 < float(length.value) <= _LARGEST:
        return None
    if thing.kind == Kind.MEASUREMENT:
        layer = _layer_of_measurement(terms, thing, implies_breslow) if float(length.value) <= _THICKEST else None
    else:
        layer = None if is_distance(terms, place) else _layer_of_thing(terms, place, thing, previous)
    begin = min(thing.begin, length.begin) if length.begin - thing.end < _NAME_WITHIN else length.begin
    return layer and Span(begin, max(thing.end, length.end), layer[0], code=layer[1], value=length.value)


def _layer_of_measurement(terms: Sequence[Term], name: Term, implies_breslow: bool) -> tuple[str, str | None] | None:
    if name.value != "mitoses" and (implies_breslow or any(term.value == "breslow" for term in terms)):
        return BRESLOW, None
    return (MEASUREMENT, "depth") if name.value == "depth" else None


def _layer_of_thing(terms: Sequence[Term], place: int, thing: Term, previous: Sequence[Term]) -> tuple[str, str] | None:
    if thing.kind == Kind.METASTASIS and Kind.NODE in kinds_of((*previous[-6:], *terms)):
        return MEASUREMENT, "node_size"
    if thing.kind == Kind.SIZE:
        return SIZE, "labelled"
    if thing.kind != Kind.TUMOUR:
        return None
    # In "carcinoma forming a 2 cm mass" the mass is the carcinoma.
    if thing.value == "vague" and all(term.value != "named" for term in terms_before(terms, place, 12)):
        return SIZE, "lesion"
    return SIZE, "invasive" if thing.value == "invasive" else "tumour"


def _myometrium(terms: Sequence[Term]) -> Span | None:
    """How far into the myometrium: a percentage, or a depth with the wall's thickness, or that thickness alone."""
    first = next((at for at, term in enumerate(terms) if term.kind in (Kind.INVADES, Kind.MEASUREMENT)), len(terms))
    begin = next(term.begin for at, term in enumerate(terms) if at == first or term.value == "myometrium")

    def measurement(code: str, number: float, last: Term) -> Span:
        return Span(begin, last.end, MEASUREMENT, code=code, value=f"{number:g}")

    for place in range(first + 1, len(terms)):
        if terms[place].kind == Kind.PERCENT:
            share = float(terms[place].value) - (terms[place - 1].value == "less")
            return measurement("myometrium_percent", share, terms[place])
    lengths = [term for term in terms[first:] if term.kind == Kind.LENGTH][:2]
    numbers = [float(term.value) for term in lengths]
    if len(numbers) == 2 and 0 < numbers[0] <= numbers[1] <= _THICKEST:
        return measurement("myometrium_percent", round(100 * numbers[0] / numbers[1], 1), lengths[1])
    if len(numbers) == 1 and terms[first].value == "thickness":
        return measurement("myometrium_thickness", numbers[0], lengths[0])
    return None


def _without_unit(terms: Sequence[Term], place: int) -> Iterator[Span]:
    """Mitoses, and a Breslow whose millimetres go without saying."""
    name, before = terms[place], term_at(terms, place - 1)
    after = term_at(terms, place + 1 + (term_at(terms, place + 1).kind in (Kind.COLON, Kind.OF)))
    if name.value == "breslow" and after.adjoins(Kind.NUMBER, within=1) and "." in after.value:
        yield Span(name.begin, after.end, BRESLOW, value=after.value)
    elif name.value == "mitoses" and before.kind == Kind.NUMBER and not name.gap:
        yield Span(before.begin, name.end, MEASUREMENT, code="mitoses", value=before.value)
    elif name.value == "mitoses" and after.adjoins(Kind.NUMBER, within=1):
        yield Span(name.begin, after.end, MEASUREMENT, code="mitoses", value=after.value)
