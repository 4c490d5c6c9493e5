"""The phrase matcher: a trie, walked over a sentence's words or written out as a regular expression."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, groupby, pairwise
from operator import itemgetter
from os.path import commonprefix
from typing import Any, Generic, TypeVar

from cantemist_uima.lang.letters import plain

Phrase = tuple[str, ...]
V = TypeVar("V")


class PhraseTable(Generic[V]):
    """A match is its first word's place, the place after its last word, and the phrase's value."""

    def __init__(self, values: Mapping[Phrase, V]) -> None:
        # Each node maps the next word to its node, and None to the value of the phrase that ends there.
        self._root: dict[str | None, Any] = {}
        for phrase, value in values.items():
            self.add(phrase, value)

    def add(self, phrase: Phrase, value: V) -> None:
        node = self._root
        for word in phrase:
            node = node.setdefault(word, {})
        node[None] = value

    def items(self) -> Iterator[tuple[Phrase, V]]:
        pending: list[tuple[Phrase, dict[str | None, Any]]] = [((), self._root)]
        while pending:
            phrase, node = pending.pop()
            pending += [((*phrase, word), child) for word, child in node.items() if word is not None]
            if None in node:
                yield phrase, node[None]

    def at(self, words: Sequence[str], first: int) -> tuple[int, V] | None:
        """The longest phrase that starts at this place: the place after its last word, and its value."""
        found, node = None, self._root
        for place in range(first, len(words)):
            if words[place] not in node:
                break
            node = node[words[place]]
            if None in node:
                found = place + 1, node[None]
        return found

    def every(self, words: Sequence[str]) -> Iterator[tuple[int, int, V]]:
        """From left to right, and at each place the shortest first."""
        root, length = self._root, len(words)
        for first in compress(count(), map(root.__contains__, words)):
            node, stop = root[words[first]], first + 1
            while node:
                if None in node:
                    yield first, stop, node[None]
                node = node.get(words[stop]) if stop < length else None
                stop += 1

    def longest(self, words: Sequence[str]) -> Iterator[tuple[int, int, V]]:
        """The longest phrase at each place, from left to right and without overlaps."""
        root, length, resume = self._root, len(words), 0
        for first in compress(count(), map(root.__contains__, words)):
            if first < resume:
                continue
            node, stop = root[words[first]], first + 1
            if None in node:
                found, resume = node, stop
            while stop < length and words[stop] in node:
                node, stop = node[words[stop]], stop + 1
                if None in node:
                    found, resume = node, stop
            if resume > first:
                yield first, resume, found[None]


class PhraseFilter:
    """A quick test that saves reading most sentences: it knows only the first two words of each phrase."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._pairs = {phrase[:2] for phrase in phrases}
        self._words = {phrase[0] for phrase in self._pairs if len(phrase) == 1}

    def may_match(self, words: Sequence[str]) -> bool:
        return () in self._pairs or not (self._words.isdisjoint(words) and self._pairs.isdisjoint(pairwise(words)))


def any_of(phrases: Iterable[str], gap: str = r"\s+") -> str:
    """A regular expression for a plain text that prefers the longest phrase. `gap` matches each of its spaces."""
    spelt = sorted(set(map(plain, phrases)))
    return f"(?:{_branches(spelt)})".replace("\\ ", gap) if spelt else "(?!)"


def _branches(endings: list[str]) -> str:
    """For sorted phrases. They share their beginnings, which makes the search several times quicker."""
    branches = []
    for _, group in groupby(filter(None, endings), key=itemgetter(0)):
        first, *others = group
        if not others:
            branches.append(re.escape(first))
            continue
        shared = len(commonprefix([first, others[-1]]))  # noqa: RUF071 (these are phrases, not paths)
        rest = _branches([ending[shared:] for ending in (first, *others)])
        branches.append(f"{re.escape(first[:shared])}(?:{rest})")
    return "|".join(branches + [""] * ("" in endings))
