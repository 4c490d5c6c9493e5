"""The stage group of a T, an N and an M."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product

from cantemist_uima.oncology.derivation.scheme import Scheme
from cantemist_uima.oncology.derivation.tables import Facts, Row, is_measured, rows

_NUMERAL = re.compile(r"[IV]+|")
_NOT_INVASIVE = ("is", "a")


def stage_group(
    scheme: Scheme, categories: Mapping[str, str], facts: Facts, stated: str | None = None
) -> tuple[str, list[Row]] | None:
    """The stage and the rows that give it. A vague category gives what all its subcategories share: III, say.

    Where the categories leave several stages open, a stated one may pick among them.
    """
    if categories["t"] in _NOT_INVASIVE and categories["n"] == "x":
        categories = {**categories, "n": "0"}
    table = rows(scheme.groups)
    # A few schemes group an X as it is.
    unknown = [axis for axis in "tn" if categories[axis] == "x"]
    with_x = [row for row in table if any("x" in row.categories.get(axis, ()) for axis in unknown)]
    found = list(_possible_rows(table, categories, facts))
    if not any(row in with_x for row in found):
        choices = product(*(_subcategories(scheme, axis, categories[axis]) for axis in "tnm"))
        found = [row for one in choices for row in _possible_rows(table, dict(zip("tnm", one, strict=True)), facts)]
    used = [row for row in found if row]
    stages = [row.result for row in used]
    if stated in stages:
        return stated, [row for row in table if row in used and row.result == stated]
    if len(used) < len(found) or len({_NUMERAL.findall(stage)[0] for stage in stages}) != 1:
        return None
    stage = stages[0]
    while not all(other.startswith(stage) for other in stages):
        stage = stage[:-1]
    return stage, [row for row in table if row in used]


@lru_cache(maxsize=1024)
def _subcategories(scheme: Scheme, axis: str, category: str) -> list[str]:
    """The most exact categories that this one may stand for. A plain T1 or N1 is not a microscopic one."""
    known = {one for one in scheme.categories(axis) if not one.endswith("mi")}
    exact = [one for one in known if not any(other != one and other.startswith(one) for other in known)]
    if category == "x":
        return [one for one in exact if axis != "t" or one not in ("0", *_NOT_INVASIVE)] or [category]
    if category == "+":
        return [one for one in exact if one != "0"]
    if "-" in category:
        low, high = category.split("-")
        return [one for one in exact if low[0] <= one[0] <= high[0]] or [category]
    return [one for one in exact if one.startswith(category)] or [category]


def _possible_rows(table: tuple[Row, ...], categories: Mapping[str, str], facts: Facts) -> Iterator[Row | None]:
    """The first row that fits, after those that an unknown measure (the age) leaves open. None where no row fits."""
    for row in table:
        if not all(categories[axis].startswith(allowed) for axis, allowed in row.categories.items()):
            continue
        holds = row.holds(facts)
        if holds or (holds is None and all(map(is_measured, row.conditions))):
            yield row
        if holds:
            return
    yield None
