"""The two kinds of table that a staging scheme is written in, and how they are read.

A row is a result and then its conditions, all of which must hold. Rows are tried from the top. A condition is one of:

    serosa            the finding is present
    !ulceration       it is stated to be absent
    spleen|liver      one of these is present
    2of:bone|liver    two of these are present
    20<size<=50       a measure is in this range; either bound may be left out
    T1,2 N0 M1a       in a table of stage groups: the category is one of these, or a subcategory of one
"""

import operator
import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

#: Findings (present or absent) and measures, by name. What is not known is left out.
Facts = Mapping[str, bool | float]

_RANGE = re.compile(r"(?:([\d.]+)(<=?))?([a-z_]+)(?:([<>]=?|=)([\d.]+))?")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


class Row(NamedTuple):
    result: str
    conditions: tuple[str, ...]
    #: By "t", "n" and "m". Any category will do on an axis that is left out.
    categories: Mapping[str, tuple[str, ...]]
    written: str

    def holds(self, facts: Facts) -> bool | None:
        """None where the facts neither prove nor refute the conditions."""
        verdicts = [_verdict(condition, facts) for condition in self.conditions]
        return False if False in verdicts else None if None in verdicts else True

    def used(self, facts: Facts) -> tuple[str, ...]:
        """The names of the facts that make the conditions hold."""
        return tuple(
            name
            for condition in self.conditions
            for name in names_in(condition)
            if name in facts and ("|" not in condition or facts[name])
        )


@cache
def rows(table: str) -> tuple[Row, ...]:
    parsed = []
    for result, *words in filter(None, map(str.split, table.splitlines())):
        categories = {word[0].lower(): tuple(word[1:].split(",")) for word in words if word[0] in "TNM"}
        conditions = tuple(word for word in words if word[0] not in "TNM")
        parsed.append(Row(result, conditions, categories, " ".join(words)))
    return tuple(parsed)


@cache
def names_in(condition: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[a-z_]+", condition.removeprefix("2of:")))


@cache
def is_measured(condition: str) -> bool:
    return any(sign in condition for sign in "<>=")


def _verdict(condition: str, facts: Facts) -> bool | None:
    if is_measured(condition):
        return _is_in_range(condition, facts)
    known = [facts.get(name) for name in names_in(condition)]
    if condition.startswith("!"):
        return None if known[0] is None else not known[0]
    needed = 2 if condition.startswith("2of:") else 1
    if known.count(True) >= needed:
        return True
    return None if known.count(True) + known.count(None) >= needed else False


def _is_in_range(condition: str, facts: Facts) -> bool | None:
    match = _RANGE.fullmatch(condition)
    assert match, condition
    low, low_sign, name, sign, bound = match.groups()
    if name not in facts:
        return None
    value = facts[name]
    return (not low or _COMPARE[low_sign](float(low), value)) and (not sign or _COMPARE[sign](value, float(bound)))
