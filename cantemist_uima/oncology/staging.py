"""The TNM categories of a record."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import itemgetter
from typing import TypeVar

from cantemist_uima.oncology.tnm import Category, parse_tnm

S = TypeVar("S")


@lru_cache(maxsize=1024)
def categories_in(classification: str) -> tuple[Category, ...]:
    """Those of a mention's value, such as "pT2 pN0"."""
    return tuple(category for tnm in parse_tnm(classification) for category in tnm.categories)


def ranked_categories(
    statements: Iterable[tuple[str, S]], is_later: Callable[[S], bool] = lambda source: False
) -> dict[str, list[tuple[tuple[bool, ...], Category, S]]]:
    """For each of t, n and m, its categories with their ranks and sources. Those of a recurrence are left out.

    The best is the first pathological one, or else the first clinical one, or else one after therapy. Among those of
    one kind, a number beats an X. `statements` are classifications with their sources, oldest first, and `is_later`
    tells those that follow a therapy or a relapse, whatever their prefix.
    """
    ranked = defaultdict(list)
    for text, source in statements:
        for category in categories_in(text):
            if category.prefix not in ("r", "rp", "rc", "yrp", "yrc"):
                is_after_therapy = category.prefix.startswith("y") or is_later(source)
                rank = is_after_therapy, "p" not in category.prefix, category.value in ("x", "+")
                ranked[category.axis.lower()].append((rank, category, source))
    return {axis: sorted(ranked[axis], key=itemgetter(0)) for axis in "tnm" if axis in ranked}
