"""Mending one slip in the name of a site."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from rapidfuzz.distance import OSA

_SHORTEST = 5


class Speller:
    def __init__(self, names: Iterable[str], known: Collection[str], other_words: Iterable[str]) -> None:
        """A stem is mended into one of `names`, unless it is `known` or starts as one of the `other_words`."""
        self._known, self._other_words = known, tuple(other_words)
        # A slip is seldom in the first two letters, and a prefix that differs there makes another word.
        self._by_start_and_length = defaultdict(list)
        for name in names:
            for length in range(len(name) - 1, len(name) + 2):
                self._by_start_and_length[name[:2], length].append(name)

    def mend(self, stem: str) -> str:
        """The only name that is one letter or one swap away, or else the stem itself."""
        alike = self._by_start_and_length.get((stem[:2], len(stem)))
        if not alike or len(stem) < _SHORTEST or stem in self._known:
            return stem
        near = [name for name in alike if OSA.distance(stem, name) == 1]
        if len(near) != 1 or stem.startswith(self._other_words):
            return stem
        # A letter more or less at the end makes another word of the same root, as a verb or a noun.
        return stem if stem.startswith(near[0]) or near[0].startswith(stem) else near[0]
