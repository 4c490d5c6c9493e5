"""The ready-made merge rules. Each takes the stated values, oldest first, and their kind."""

from collections.abc import Callable, Sequence

from cantemist_uima.fields.base.kinds import Kind
from cantemist_uima.fields.base.result import Result


def _highest(stated: Sequence[Result], kind: Kind) -> Result:
    return max(stated, key=lambda one: kind.rank(one.value))


def _all(stated: Sequence[Result], kind: Kind) -> Result:
    """Each item is cited where it is first stated."""
    first = {item: one for one in reversed(stated) for item in one.value}
    return Result(list(first), [source for one in stated if one in first.values() for source in one.sources])


RULES: dict[str, Callable[[Sequence[Result], Kind], Result]] = {
    "first": lambda stated, kind: stated[0],
    "last": lambda stated, kind: stated[-1],
    "highest": _highest,
    "lowest": lambda stated, kind: min(stated, key=lambda one: kind.rank(one.value)),
    "any": _highest,
    "all": _all,
}


def with_rivals(chosen: Result, stated: Sequence[Result]) -> Result:
    """Adds each other stated value, with the place where it is first stated."""
    rivals = list(chosen.rivals)
    for one in stated:
        if one.value != chosen.value and all(one.value != rival.value for rival in rivals):
            rivals.append(one)
    return chosen._replace(rivals=rivals)
