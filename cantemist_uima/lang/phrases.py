"""The phrase matcher: a trie, walked over a sentence's words or written out as a regular expression."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, groupby, pairwise
from operator import itemgetter
from os.path import commonprefix
from typing import Any, Generic, TypeVar

from cantemist_uima.lang.letters import plain

Phrase = tuple[str, ...]
V = TypeVar("V")
#: It maps the next word to its node, and None to the value of the phrase that ends there.
_Node = dict[str | None, Any]


class PhraseTable(Generic[V]):
    """A match is its first word's place, the place after its last word, and the phrase's value."""

    def __init__(self, values: Mapping[Phrase, V]) -> None:
        self._values, self._by_first_word = dict(values), defaultdict[str, list[Phrase]](list)
        for phrase in filter(None, values):
            self._by_first_word[phrase[0]].append(phrase)
        #: A first word has no node until a text has that word, so a short run builds few of them.
        self._root: dict[str, _Node | None] = dict.fromkeys(self._by_first_word)

    def add(self, phrase: Phrase, value: V) -> None:
        self._values[phrase] = value
        _insert(self._root.get(phrase[0]) or self._build(phrase[0]), phrase[1:], value)

    def items(self) -> Iterable[tuple[Phrase, V]]:
        return self._values.items()

    def _build(self, first_word: str) -> _Node:
        node: _Node = {}
        for phrase in self._by_first_word.get(first_word, ()):
            _insert(node, phrase[1:], self._values[phrase])
        self._root[first_word] = node
        return node

    def at(self, words: Sequence[str], first: int) -> tuple[int, V] | None:
        """The longest phrase that starts at this place: the place after its last word, and its value."""
        if first >= len(words) or words[first] not in self._root:
            return None
        node, stop = self._root[words[first]] or self._build(words[first]), first + 1
        found = (stop, node[None]) if None in node else None
        while stop < len(words) and words[stop] in node:
            node, stop = node[words[stop]], stop + 1
            if None in node:
                found = stop, node[None]
        return found

    def every(self, words: Sequence[str]) -> Iterator[tuple[int, int, V]]:
        """From left to right, and at each place the shortest first."""
        root, length = self._root, len(words)
        for first in compress(count(), map(root.__contains__, words)):
            node: _Node | None = root[words[first]] or self._build(words[first])
            stop = first + 1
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
            node, stop = root[words[first]] or self._build(words[first]), first + 1
            if None in node:
                found, resume = node, stop
            while stop < length and words[stop] in node:
                node, stop = node[words[stop]], stop + 1
                if None in node:
                    found, resume = node, stop
            if resume > first:
                yield first, resume, found[None]


def _insert(node: _Node, words: Phrase, value: object) -> None:
    for word in words:
        node = node.setdefault(word, {})
    node[None] = value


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
