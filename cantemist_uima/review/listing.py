"""A list of cases as its address gives it. The case page carries the same address on, to know the next case."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from cantemist_uima.cases import Filter
from cantemist_uima.review.visit import Visit, address, whole_number

PAGE_SIZE = 50
_ORDER, _BOUNDS = "sort", (".from", ".to")
Pairs = list[tuple[str, str]]


@dataclass(frozen=True)
class Listing:
    filter: Filter
    sort: str = "case"
    descending: bool = False

    @classmethod
    def of(cls, visit: Visit, *others: str) -> "Listing":
        """`others` are the page's own parameters."""
        pairs = [pair for pair in visit.pairs if pair[0] not in (_ORDER, "page", *others)]
        order = visit.query.get(_ORDER) or cls.sort
        return cls(Filter.parse(_with_ranges(pairs)), order.removeprefix("-"), order.startswith("-"))

    def order(self) -> Pairs:
        is_usual = self.sort == Listing.sort and not self.descending
        return [] if is_usual else [(_ORDER, "-" * self.descending + self.sort)]

    def address(self, path: str = "/", page: int = 1) -> str:
        return address(path, [*self.filter.pairs(), *self.order(), *[("page", page)] * (page > 1)])


def _with_ranges(pairs: Pairs) -> Pairs:
    """A form sends the two ends of a range apart: age.from=40 and age.to=60 are age=40..60."""
    ends = {name: value.strip() for name, value in pairs if name.endswith(_BOUNDS) and value.strip()}
    columns = dict.fromkeys(name.rpartition(".")[0] for name in ends)
    ranges = [(column, "..".join(ends.get(column + bound, "") for bound in _BOUNDS)) for column in columns]
    return [pair for pair in pairs if not pair[0].endswith(_BOUNDS)] + ranges


class Pages(NamedTuple):
    """Where one page lies in a long list."""

    first: int
    last: int
    #: None if it is not counted.
    total: int | None
    previous: str | None
    next: str | None

    @classmethod
    def of(cls, visit: Visit, shown: int, total: int, link: Callable[[int], str]) -> "Pages":
        number, before = page_number(visit), offset(visit)
        after = link(number + 1) if before + shown < total else None
        return cls(before + 1, before + shown, total, link(number - 1) if number > 1 else None, after)


def page_number(visit: Visit) -> int:
    return max(whole_number(visit.query.get("page", "1")), 1)


def offset(visit: Visit) -> int:
    return (page_number(visit) - 1) * PAGE_SIZE


def paged(path: str, pairs: Iterable[tuple[str, str]] = ()) -> Callable[[int], str]:
    return lambda number: address(path, [*pairs, ("page", number)])
