"""The annotator of lengths: a tumour's size, its thickness and depth, and the size of a deposit in a node."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.extent.terms import Kind, Term, clauses_of
from cantemist_uima.core.labels import BRESLOW, MEASUREMENT, SIZE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_HEADS = (Kind.TUMOUR, Kind.SIZE, Kind.OTHER, Kind.MEASUREMENT, Kind.MARGIN, Kind.NODE, Kind.METASTASIS, Kind.SETTING)
_LARGEST, _THICKEST = 500, 100
#: The most words of no known meaning between a thing's name and its size.
_REACH = 14


class SizeAnnotator(PlainTextAnnotator):
    """Finds a tumour's largest diameter (layer SIZE), Breslow's thickness (BRESLOW) and the other numbers that T needs.

    Lengths are in millimetres. The `code` of a SIZE says how plainly it is the tumour's: invasive, labelled, tumour or
    lesion. That of a MEASUREMENT is depth, myometrium_percent, myometrium_thickness, mitoses or node_size.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        previous: Sequence[Term] = ()
        for clause in clauses_of(document):
            share = _myometrium(clause.terms) if "myometrium" in clause.values(Kind.STRUCTURE) else None
            if share:
                yield share
            for place, term in enumerate(clause.terms if Kind.LENGTH in clause.kinds else ()):
                is_free = term.kind is Kind.LENGTH and not (share and share.begin <= term.begin < share.end)
                if is_free and (span := _length(clause.terms, place, previous, document)):
                    yield span
            if Kind.MEASUREMENT in clause.kinds:
                yield from _unitless(clause.terms)
            previous = clause.terms


def _length(terms: Sequence[Term], place: int, previous: Sequence[Term], document: PlainText) -> Span | None:
    length = terms[place]
    head = _head_after(terms, place, document) or _head_before(terms, place, previous)
    if head is None or not 0 < float(length.value) <= _LARGEST:
        return None
    near = min(head.begin, length.begin) if length.begin - head.end < 40 else length.begin
    begin, end = max(near, terms[0].begin), max(head.end, length.end)
    if head.kind is Kind.MEASUREMENT:
        if head.value == "breslow" or (head.value != "mitoses" and "melanoma" in document.text):
            is_possible = float(length.value) <= _THICKEST and (
                head.value == "breslow" or "breslow" not in document.text
            )
            return Span(begin, end, BRESLOW, value=length.value) if is_possible else None
        return Span(begin, end, MEASUREMENT, code="depth", value=length.value) if head.value == "depth" else None
    if _is_distance(terms, place):
        return None
    if head.kind is Kind.METASTASIS or head.kind is Kind.NODE:
        kinds = {term.kind for term in (*previous[-6:], *terms)}
        is_deposit = head.kind is Kind.METASTASIS and Kind.NODE in kinds
        return Span(begin, end, MEASUREMENT, code="node_size", value=length.value) if is_deposit else None
    if head.kind is Kind.SIZE:
        return Span(begin, end, SIZE, code="labelled", value=length.value)
    if head.kind is Kind.TUMOUR:
        # In "carcinoma forming a 2 cm mass" the mass is the carcinoma.
        is_vague = head.value == "vague" and all(term.value != "named" for term in terms[max(place - 12, 0) : place])
        code = "invasive" if head.value == "invasive" else "lesion" if is_vague else "tumour"
        return Span(begin, end, SIZE, code=code, value=length.value)
    return None


def _head_after(terms: Sequence[Term], place: int, document: PlainText) -> Term | None:
    """As in "a 2 cm firm mass" and "8 mm de profundidad"."""
    for term in terms[place + 1 : place + 3]:
        if term.kind is Kind.MEASUREMENT and term.gap < 2 and term.value != "mitoses":
            is_a_label = any(one.kind in (Kind.COLON, Kind.LENGTH) for one in terms[place + 1 : place + 4])
            return None if is_a_label else term
        if term.kind in _HEADS and term.kind not in (Kind.SIZE, Kind.SETTING):
            return (
                term
                if not (term.value != "vague" and "." in document.text[terms[place].end : term.begin])
                and document.language.modifiers_first
                and term.gap < 5
                and place + 1 < len(terms)
                and terms[place + 1] is term
                else None
            )
        if term.kind is not Kind.OF:
            break
    return None


def _head_before(terms: Sequence[Term], place: int, previous: Sequence[Term]) -> Term | None:
    """The nearest thing named. After a bare "size" or "measures" it may be in the clause before."""
    label, is_solid = None, terms[place].end - terms[place].begin > len("12,5 cms.")
    for index in range(place - 1, -1, -1):
        term = terms[index]
        if (
            terms[index + 1].gap > _REACH
            or (term.kind in (Kind.CLEAR, Kind.NEAR) and not is_solid)
            or (term.kind is Kind.LENGTH and not label)
        ):
            return None
        if term.kind is Kind.SIZE and term.value == "plain":
            label = term
        elif (term.kind is Kind.SETTING and term.value != "resection") or (term.kind is Kind.MARGIN and is_solid):
            continue
        elif term.kind is Kind.TUMOUR:
            return _owner(terms, index)
        elif term.kind in _HEADS:
            return term
        elif term.kind is Kind.INVADES and term.value != "confined" and not label and index >= place - 3:
            # "Invades 4 mm" gives a depth.
            is_direct = all(one.kind in (Kind.OF, Kind.COLON) for one in terms[index + 1 : place])
            if is_direct and not any(one.gap for one in terms[index + 1 : place + 1]):
                return term._replace(kind=Kind.MEASUREMENT, value="depth")
    heads = [term for term in previous if term.kind in _HEADS and term.kind is not Kind.SIZE]
    is_of_tumour = (
        label is terms[0]
        and not terms[0].gap
        and heads
        and (heads[-1].kind is Kind.TUMOUR or any(term.value == "named" for term in heads))
    )
    return label if is_of_tumour else None


def _owner(terms: Sequence[Term], tumour: int) -> Term:
    """In "metastatic carcinoma" and "metástasis de carcinoma" the size is the metastasis's."""
    for term in (*terms[max(tumour - 2, 0) : tumour], *terms[tumour + 1 : tumour + 2]):
        if term.kind is Kind.METASTASIS and abs(term.begin - terms[tumour].begin) < 40:
            return term
    return terms[tumour]


def _is_distance(terms: Sequence[Term], place: int) -> bool:
    """As in "a 3 cm del margen" and "less than 1 mm from the ink"."""
    if (
        place
        and not terms[place].gap
        and (terms[place - 1].kind is Kind.COMPARISON or terms[place - 1].value == "before")
    ):
        return True
    after = terms[place + 1 : place + 3]
    if after and (
        (after[0].value == "after" and not after[0].gap) or (after[0].kind is Kind.MARGIN and after[0].gap < 4)
    ):
        return True
    return any(term.value == "landmark" for term in after if after[0].kind in (Kind.OF, Kind.OTHER))


def _myometrium(terms: Sequence[Term]) -> Span | None:
    """How far into the myometrium: a percentage, or a depth with the wall's thickness, or that thickness alone."""
    first = next((at for at, term in enumerate(terms) if term.kind in (Kind.INVADES, Kind.MEASUREMENT)), len(terms))
    begin = min(term.begin for term in terms if term.value == "myometrium" or term in terms[first : first + 1])
    for place in range(first + 1, len(terms)):
        if terms[place].kind is Kind.PERCENT:
            share = float(terms[place].value) - (terms[place - 1].value == "less")
            return Span(begin, terms[place].end, MEASUREMENT, code="myometrium_percent", value=f"{share:g}")
    lengths = [term for term in terms[first:] if term.kind is Kind.LENGTH][:2]
    if len(lengths) == 2 and 0 < float(lengths[0].value) <= float(lengths[1].value) <= _THICKEST:
        share = round(100 * float(lengths[0].value) / float(lengths[1].value), 1)
        return Span(begin, lengths[1].end, MEASUREMENT, code="myometrium_percent", value=f"{share:g}")
    if len(lengths) == 1 and terms[first].value == "thickness":
        return Span(begin, lengths[0].end, MEASUREMENT, code="myometrium_thickness", value=lengths[0].value)
    return None


def _unitless(terms: Sequence[Term]) -> Iterator[Span]:
    """Mitoses, and a Breslow whose millimetres go without saying."""
    for place, term in enumerate(terms):
        if term.kind is not Kind.MEASUREMENT or term.value not in ("breslow", "mitoses"):
            continue
        after = next((one for one in terms[place + 1 : place + 4] if one.kind not in (Kind.COLON, Kind.OF)), None)
        number = after if after and after.kind is Kind.NUMBER and after.gap < 2 else None
        if term.value == "breslow":
            if number and "." in number.value:
                yield Span(term.begin, number.end, BRESLOW, value=number.value)
            continue
        if place and terms[place - 1].kind is Kind.NUMBER and not term.gap:
            number = terms[place - 1]
        if number:
            begin, end = min(term.begin, number.begin), max(term.end, number.end)
            yield Span(begin, end, MEASUREMENT, code="mitoses", value=number.value)
