"""The terms that a text is read into: numbers, marks, and the phrases of a language's `extent` lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Kind:
    """Each is a group of the lists, but for those of the first two lines, which are read from digits and marks.

    It is no Enum, whose members Python 3.11 takes several times as long to look up.
    """

    NOTHING = "nothing"
    LENGTH, FRACTION, PERCENT, COMMA, COLON, SEMICOLON = "length", "fraction", "percent", ",", ":", ";"
    NUMBER, COMPARISON, DISTANCE = "number", "comparison", "distance"
    DENIAL, YES, INVOLVED, CLEAR, HEDGE = "denial", "yes", "involved", "clear", "hedge"
    INVADES, NEAR, BUT, WITH, AND, OF, OF_THEM = "invades", "near", "but", "with", "and", "of", "of them"
    TUMOUR, SIZE, OTHER, MEASUREMENT = "tumour", "size", "other", "measurement"
    MARGIN, STRUCTURE, FEATURE, HALF, SEEN = "margin", "structure", "feature", "half", "seen"
    NODE, METASTASIS, SUSPICIOUS, EXAMINED, COUNT = "node", "metastasis", "suspicious", "examined", "count"
    ABSENT, STATION, NUMBERED, SIDE, SCORE = "absent", "station", "numbered", "side", "score"
    SETTING, PHASE, ZONE, DISTANT, HOW_MANY = "setting", "phase", "zone", "distant", "how many"


KINDS = tuple(kind for name, kind in vars(Kind).items() if name.isupper())


@dataclass(slots=True, eq=False)
class Term:
    kind: str
    #: The list's value, a number, a fraction such as "2/15", or a length's largest dimension in millimetres.
    value: str
    begin: int
    end: int
    #: How many words that are no term lie between the previous term and this one.
    gap: int

    def adjoins(self, *kinds: str, within: int = 0) -> bool:
        """Whether it is of one of these kinds, with at most so many other words before it."""
        return self.kind in kinds and self.gap <= within


class Clause(NamedTuple):
    terms: list[Term]
    kinds: frozenset[str]
    #: The letter or number that opens it as an item of a list, in lower case.
    item: str

    def values(self, kind: str) -> list[str]:
        return [term.value for term in self.terms if term.kind == kind] if kind in self.kinds else []


_NOTHING = Term(Kind.NOTHING, "", 0, 0, 0)


def term_at(terms: Sequence[Term], place: int) -> Term:
    """Beyond either end of the clause, a term of the kind NOTHING."""
    return terms[place] if 0 <= place < len(terms) else _NOTHING


def terms_before(terms: Sequence[Term], place: int, most: int) -> Sequence[Term]:
    return terms[max(place - most, 0) : place]


def kinds_of(terms: Iterable[Term]) -> set[str]:
    return {term.kind for term in terms}


def stretch(terms: Sequence[Term], *places: int) -> tuple[int, int]:
    """The offsets from the first of these terms to the last, with a denial that stands just before them."""
    first = min(places)
    while term_at(terms, first - 1).kind in (Kind.DENIAL, Kind.YES) and terms[first].gap < 3:
        first -= 1
    return terms[first].begin, terms[max(places)].end


def presence(holds: bool | None) -> str:
    return "present" if holds else "absent"


def is_spelt_out(number: Term) -> bool:
    """Written in words or in brackets, and so not the number of a level or a specimen."""
    return number.end - number.begin > len(number.value)
