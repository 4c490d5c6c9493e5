"""The ready-made ways to merge what the documents state. Each takes the stated values, oldest first."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from cantemist_uima.fields.base.result import Result

_value = attrgetter("value")


def _all(stated: Sequence[Result]) -> Result:
    """Each item is cited where it is first stated."""
    first = {item: one for one in reversed(stated) for item in one.value}
    return Result(list(first), [source for one in stated if one in first.values() for source in one.sources])


RULES: dict[str, Callable[[Sequence[Result]], Result]] = {
    "first": lambda stated: stated[0],
    "last": lambda stated: stated[-1],
    "highest": lambda stated: max(stated, key=_value),
    "lowest": lambda stated: min(stated, key=_value),
    "any": lambda stated: max(stated, key=_value),
    "all": _all,
}


def with_rivals(chosen: Result, stated: Sequence[Result]) -> Result:
    """Adds each other stated value, with the place where it is first stated."""
    rivals = list(chosen.rivals)
    for one in stated:
        if one.value != chosen.value and all(one.value != rival.value for rival in rivals):
            rivals.append(one)
    return chosen._replace(rivals=rivals)
