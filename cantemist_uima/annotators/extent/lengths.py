"""What a length in a clause is the length of."""

from collections.abc import Sequence
from dataclasses import replace

from cantemist_uima.annotators.extent.terms import Kind, Term, kinds_of, term_at, terms_before
from cantemist_uima.lang.plain import PlainText

_THINGS = (Kind.TUMOUR, Kind.OTHER, Kind.MEASUREMENT, Kind.MARGIN, Kind.NODE, Kind.METASTASIS)
#: The most words of no known meaning between a thing's name and its size.
_REACH = 14
_LONGEST_SINGLE = len("12,5 cms.")


def measured_thing(document: PlainText, terms: Sequence[Term], place: int, previous: Sequence[Term]) -> Term | None:
    """The term that names it, given the clause's terms and those of the last clause that named a thing."""
    return _named_after(document, terms, place) or _named_before(terms, place) or _under_label(terms, place, previous)


def is_distance(terms: Sequence[Term], place: int) -> bool:
    """As in "a 3 cm del margen" and "less than 1 mm from the ink"."""
    before, after = term_at(terms, place - 1), term_at(terms, place + 1)
    if not terms[place].gap and (before.kind == Kind.COMPARISON or before.value == "before"):
        return True
    landmark = term_at(terms, place + 2) if after.kind == Kind.OF else after
    return (
        (after.value == "after" and not after.gap)
        or after.adjoins(Kind.MARGIN, within=3)
        or landmark.value == "landmark"
    )


def _named_after(document: PlainText, terms: Sequence[Term], place: int) -> Term | None:
    """As in "8 mm de profundidad" and "a 2 cm firm mass"."""
    after = term_at(terms, place + 1)
    measurement = term_at(terms, place + 2) if after.kind == Kind.OF else after
    if measurement.adjoins(Kind.MEASUREMENT, within=1) and measurement.value != "mitoses":
        has_own_number = not kinds_of(terms[place + 1 : place + 4]).isdisjoint((Kind.COLON, Kind.LENGTH))
        return None if has_own_number else measurement
    # A scan's line may break before "mass", but "tumour" is more likely to start the next line.
    is_cut_off = after.value != "vague" and "." in document.text[terms[place].end : after.begin]
    is_cut_off = is_cut_off or term_at(terms, place + 2).adjoins(Kind.COLON)
    # In "2.4 cm (invasive component 1.8 cm)" the bracket has a length of its own.
    is_cut_off |= "(" in document.text[terms[place].end : after.begin] and term_at(terms, place + 2).kind == Kind.LENGTH
    return after if document.language.modifiers_first and after.adjoins(*_THINGS, within=4) and not is_cut_off else None


def _named_before(terms: Sequence[Term], place: int) -> Term | None:
    # A distance has one dimension, so several are a thing's even after "margin" or "close to".
    is_solid = terms[place].end - terms[place].begin > _LONGEST_SINGLE
    stops = () if is_solid else (Kind.CLEAR, Kind.NEAR)
    has_label = False
    for index in range(place - 1, -1, -1):
        term = terms[index]
        if (
            terms[index + 1].gap > _REACH
            or term.kind in stops
            or (term.kind == Kind.LENGTH and not (has_label or _are_listed(terms, index, place)))
        ):
            break
        if term.kind == Kind.TUMOUR:
            return _metastasis_or_tumour(terms, index)
        if names_a_thing(term) and not (term.kind == Kind.MARGIN and is_solid):
            return term
        if _gives_depth(terms, index, place):
            return replace(term, kind=Kind.MEASUREMENT, value="depth")
        has_label = has_label or term.kind == Kind.SIZE
    return None


def _are_listed(terms: Sequence[Term], first: int, second: int) -> bool:
    """As in "2.5 cm and 1.5 cm", and "from 1 cm up to 3.7 cm"."""
    return all(term.adjoins(Kind.AND) for term in terms[first + 1 : second]) and terms[second].gap <= 2


def names_a_thing(term: Term) -> bool:
    return (
        (term.kind in _THINGS and term.value != "mitoses")
        or term.value == "resection"
        or (term.kind == Kind.SIZE and term.value == "tumour")
    )


def _gives_depth(terms: Sequence[Term], verb: int, length: int) -> bool:
    """As in "invades 4 mm"."""
    is_direct = all(term.adjoins(Kind.OF, Kind.COLON) for term in terms[verb + 1 : length]) and not terms[length].gap
    return terms[verb].kind == Kind.INVADES and terms[verb].value == "-" and is_direct


def _metastasis_or_tumour(terms: Sequence[Term], tumour: int) -> Term:
    """In "metastatic carcinoma" and "metástasis de carcinoma" the size is the metastasis's."""
    around = (*terms_before(terms, tumour, 2), term_at(terms, tumour + 1))
    near = (term for term in around if term.kind == Kind.METASTASIS and abs(term.begin - terms[tumour].begin) < 40)
    return next(near, terms[tumour])


def _under_label(terms: Sequence[Term], place: int, previous: Sequence[Term]) -> Term | None:
    """A bare "Size:" or "measuring" is the tumour's if that is the last thing named."""
    label = next((term for term in terms_before(terms, place, 3) if term.kind == Kind.SIZE), None)
    if label is None or any(names_a_thing(term) or term.kind == Kind.LENGTH for term in terms[:place]):
        return None
    things = list(filter(names_a_thing, previous))
    is_named = any(term.value == "named" for term in things)
    if label is terms[0] and not label.gap:
        return label if things and (things[-1].kind == Kind.TUMOUR or is_named) else None
    return replace(label, kind=Kind.TUMOUR, value="vague") if is_named and things[-1].kind == Kind.TUMOUR else None
