"""The TNM categories of a record."""

from collections.abc import Iterable
from typing import TypeVar

from cantemist_uima.oncology.tnm import Category, parse_tnm

S = TypeVar("S")


def choose_categories(statements: Iterable[tuple[str, S]]) -> dict[str, tuple[Category, S]]:
    """For each of t, n and m: the first pathological one, or else the first clinical one, or else one after therapy.

    `statements` are classifications with their sources, oldest first. Those of a recurrence are left out.
    """
    chosen: dict[str, tuple[Category, S]] = {}
    for text, source in statements:
        for category in (category for tnm in parse_tnm(text) for category in tnm.categories):
            axis = category.axis.lower()
            is_recurrence = category.prefix in ("r", "rp", "rc", "yrp", "yrc")
            if not is_recurrence and (axis not in chosen or _rank(category) < _rank(chosen[axis][0])):
                chosen[axis] = (category, source)
    return {axis: chosen[axis] for axis in "tnm" if axis in chosen}


def _rank(category: Category) -> tuple[bool, ...]:
    return category.prefix.startswith("y"), "p" not in category.prefix, category.value == "+"


def tnm_values(categories: dict[str, tuple[Category, S]]) -> dict[str, str]:
    values = {axis: category.value for axis, (category, _) in categories.items()}
    return values | ({"tnm": " ".join(str(category) for category, _ in categories.values())} if values else {})
