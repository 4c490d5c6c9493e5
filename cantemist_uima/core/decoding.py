"""Spans by their own probability. The single best path misses a mention whose two readings split the odds."""

from collections.abc import Iterator, Sequence

import numpy as np

from cantemist_uima.core.lattice import Lattice
from cantemist_uima.core.tags import split_tag


def likely_runs(
    lattice: Lattice, tags: Sequence[str], rows: slice, least: float
) -> Iterator[tuple[int, int, str, float]]:
    """(first token, last token + 1, label, probability) of each mention of one sentence that is likely enough."""
    marginals = lattice.marginals[rows]
    for first, column in np.argwhere(marginals[:, 1:] >= least).tolist():
        tag = column + 1
        (prefix, label), chance = split_tag(tags[tag]), marginals[first, tag]
        if prefix == "S":
            yield first, first + 1, label, chance
        elif prefix == "B":
            inside, end = tags.index(f"I-{label}"), tags.index(f"E-{label}")
            for last in range(first + 1, len(marginals)):
                following = chance * lattice.following(rows.start + last, tag)
                if following[end] >= least:
                    yield first, last + 1, label, following[end]
                if (chance := following[inside]) < least:
                    break
                tag = inside
