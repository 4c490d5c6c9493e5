"""Spans by their own probability. The single best path misses a mention whose two readings split the odds."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from cantemist_uima.core.cas import Sentence
from cantemist_uima.core.spans import Span, without_overlaps
from cantemist_uima.tagging.lattice import Lattice
from cantemist_uima.tagging.tags import split_tag

#: Towards a token's presence in a mention, readings count from this probability and from this many tokens before it.
_NEGLIGIBLE, _REACH = 0.001, 40
#: No mention has more tokens. In a list of like words, a reading would otherwise run on to the sentence's end.
_LONGEST = 60


class _Reading(NamedTuple):
    """A possible mention, as rows of the lattice."""

    first: int
    stop: int
    label: str
    probability: float


def decode_spans(
    lattice: Lattice,
    tags: Sequence[str],
    documents: Sequence[Sequence[Sentence]],
    threshold: float,
    min_presence: float | None = None,
) -> list[list[Span]]:
    """Each document's spans, from a lattice of BIOES tags over all their sentences. The likelier wins an overlap.

    A token that no such span holds, but that is in some mention with the probability `min_presence`, gets the
    likeliest span around it.
    """
    placed = [(number, sentence) for number, document in enumerate(documents) for sentence in document]
    starts = list(accumulate((len(sentence.tokens) for _, sentence in placed), initial=0))
    decoder = _Decoder(lattice, tags, starts)
    readings = list(decoder.readings(0, starts[-1], threshold))
    if min_presence is not None:
        readings += decoder.sure_mentions(readings, min_presence)
    found: list[list[Span]] = [[] for _ in documents]
    for first, stop, label, probability in sorted(readings, key=attrgetter("probability"), reverse=True):
        index = bisect_right(starts, first) - 1
        (number, sentence), start = placed[index], starts[index]
        begin, end = sentence.tokens[first - start][0], sentence.tokens[stop - 1 - start][1]
        found[number].append(Span(begin, end, label, probability))
    return list(map(without_overlaps, found))


class _Decoder:
    def __init__(self, lattice: Lattice, tags: Sequence[str], starts: Sequence[int]) -> None:
        """`starts` has each sentence's first row, and then the number of rows."""
        self._lattice, self._tags, self._starts = lattice, tags, starts
        # Neighbouring tokens ask about the same rows.
        self._following = lru_cache(4 * _LONGEST)(lattice.following)
        self._longer: dict[tuple[int, str, float], list[_Reading]] = {}

    def readings(self, start: int, stop: int, least: float) -> Iterator[_Reading]:
        """Those that begin in these rows and are likely enough."""
        marginals = self._lattice.marginals[start:stop]
        for tag, (prefix, label) in enumerate(map(split_tag, self._tags)):
            if prefix not in "BS":
                continue
            rows = np.flatnonzero(marginals[:, tag] >= least)
            for first, probability in zip((rows + start).tolist(), marginals[rows, tag].tolist(), strict=True):
                if prefix == "S":
                    yield _Reading(first, first + 1, label, probability)
                    continue
                if (key := (first, label, least)) not in self._longer:
                    self._longer[key] = list(self._longer_readings(first, label, probability, least))
                yield from self._longer[key]

    def _longer_readings(self, first: int, label: str, probability: float, least: float) -> Iterator[_Reading]:
        tag, inside, end = (self._tags.index(f"{prefix}-{label}") for prefix in "BIE")
        for last in range(first + 1, min(first + _LONGEST, self._starts[bisect_right(self._starts, first)])):
            following = self._following(last, tag)
            if probability * following[end] >= least:
                yield _Reading(first, last + 1, label, probability * following[end])
            tag, probability = inside, probability * following[inside]
            if probability < least:
                return

    def sure_mentions(self, likely: Sequence[_Reading], min_presence: float) -> list[_Reading]:
        """The likeliest reading of each mention that is surely there, but has no likely one."""
        taken, sure = np.zeros(self._starts[-1], bool), []
        for reading in likely:
            taken[reading.first : reading.stop] = True
        for row in np.flatnonzero(~taken & (self._lattice.marginals[:, 0] <= 1 - min_presence)).tolist():
            if taken[row]:
                continue
            start = max(self._starts[bisect_right(self._starts, row) - 1], row - _REACH)
            # A reading that overlaps a chosen span is another reading of that mention, and no sign of a second one.
            start += max(np.flatnonzero(taken[start:row]).tolist(), default=-1) + 1
            stop = row + min(np.flatnonzero(taken[row : row + _LONGEST]).tolist(), default=_LONGEST)
            free = [reading for reading in self.readings(start, row + 1, _NEGLIGIBLE) if row < reading.stop <= stop]
            if sum(reading.probability for reading in free) >= min_presence:
                sure.append(best := max(free, key=attrgetter("probability")))
                taken[best.first : best.stop] = True
        return sure
