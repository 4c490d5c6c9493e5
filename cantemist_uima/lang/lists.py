"""Word lists, in the one format that a language's files and users' own rule files share.

`[group]`, or `[group] title`, starts a list. Below it stands one phrase a line, or lines `field: phrase, phrase`.
`negativ(o|a)(s|)` stands for four phrases, and `#` starts a comment. Letter case and accents do not matter.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain, product
from math import prod
from pathlib import Path
from typing import TypeVar

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.files import read_text
from cantemist_uima.core.text import folded, lines, visible
from cantemist_uima.lang.letters import plain
from cantemist_uima.lang.phrases import Phrase, any_of
from cantemist_uima.lang.words import words_of

T = TypeVar("T")
_CHOICE = re.compile(r"\(([^()|]*\|[^()]*)\)")
_PLAIN_WORDS = re.compile(r"(?:[a-z ]|\([a-z ]*+\|[a-z |]*+\))++")
#: In "[ ] no" and "[x] sí" the brackets are a phrase's tick box.
_HEADING = re.compile(r"\[(.*)\]|\[(\w[^]]+)\] (.*)")
_MOST_FORMS = 2000


def forms(phrase: str) -> list[str]:
    """The phrase with each of its choices made."""
    return list(map(" ".join, _spaced_forms(phrase))) if "|" in phrase else [phrase.strip()]


def _spaced_forms(phrase: str) -> Iterable[list[str]]:
    """Each form, split at its spaces."""
    if "|" not in phrase:
        return [phrase.split()]
    pieces = _CHOICE.split(phrase)
    choices = [piece.split("|") for piece in pieces]
    if "|" in "".join(pieces[::2]) or prod(map(len, choices)) > _MOST_FORMS:
        raise CantemistError(f"write choices as (a|b), not nested, for up to {_MOST_FORMS} phrases.")
    return map(str.split, map("".join, product(*choices)))


def _listed_forms(phrases: str) -> list[str]:
    """Those of the phrases between commas."""
    return list(chain.from_iterable(map(forms, phrases.split(", "))))


def _folded_words(piece: str) -> Phrase:
    return tuple(map(folded, words_of(piece)))


class Group:
    """The lines below a `[name] title` heading."""

    def __init__(self, name: str, title: str = "") -> None:
        self.name, self.title = name, title
        #: As written, without comments.
        self.lines: list[str] = []
        self._places: list[tuple[Path, int]] = []

    def add(self, line: str, path: Path, number: int) -> None:
        self.lines.append(line)
        self._places.append((path, number))

    @cached_property
    def fields(self) -> defaultdict[str, list[str]]:
        """The phrases of each field, as written. A field may take several lines."""
        fields = defaultdict[str, list[str]](list)
        for index, line in enumerate(self.lines):
            name, _, phrases = line.partition(": ")
            fields[name] += self._checked(_listed_forms, phrases, index)
        return fields

    @cached_property
    def settings(self) -> dict[str, str]:
        """The whole text of each field, for one that holds a regular expression and not phrases."""
        return dict(line.partition(": ")[::2] for line in self.lines)

    def phrases(self) -> list[Phrase]:
        """The folded words of each phrase, in a group with one phrase a line."""
        phrases: list[Phrase] = []
        words_in = cache(_folded_words)
        for index, line in enumerate(self.lines):
            # Most lines are plain words, and splitting those at spaces halves the time to start.
            if _PLAIN_WORDS.fullmatch(simple := folded(line)):
                phrases += map(tuple, self._checked(_spaced_forms, simple, index))
            else:
                phrases += [sum(map(words_in, form), ()) for form in self._checked(_spaced_forms, line, index)]
        return list(filter(None, phrases))

    def words(self, *fields: str) -> frozenset[str]:
        """The phrases of these fields, or else of the lines, in plain letters."""
        written = self._written(fields)
        return frozenset(plain("\n".join(written)).split("\n") if written else ())

    def pattern(self, *fields: str) -> str:
        """A regular expression for the phrases of these fields, or else of the lines, in a plain text."""
        return any_of(self._written(fields))

    def _written(self, fields: Collection[str]) -> list[str]:
        if fields:
            return [phrase for field in fields for phrase in self.fields.get(field, ())]
        return [form for index, line in enumerate(self.lines) for form in self._checked(forms, line, index)]

    def _checked(self, expand: Callable[[str], T], phrase: str, index: int) -> T:
        """An error names the file and the line."""
        try:
            return expand(phrase)
        except CantemistError as error:
            raise CantemistError("{}, line {}: {}".format(*self._places[index], error)) from None


class WordLists(dict[str, Group]):
    """Groups by name, in the file's order. A group that the file lacks is empty."""

    def __missing__(self, name: str) -> Group:
        return Group(name)

    def phrases(self) -> Iterator[tuple[str, Phrase]]:
        """Each phrase with its group's name."""
        return ((name, phrase) for name, group in self.items() for phrase in group.phrases())


def read_lists(path: Path, allowed: Collection[str] | None = None) -> WordLists:
    """A user's own file. The names of its groups are folded, and may go on after a comma with settings."""
    lists = read_files([path], allowed, fold_names=True)
    if not any(lists.phrases()):
        raise CantemistError(f"{path}: it holds no phrase.")
    return lists


def read_files(paths: Iterable[Path], allowed: Collection[str] | None = None, fold_names: bool = False) -> WordLists:
    lists = WordLists()
    for path in paths:
        group = None
        for number, raw in enumerate(lines(visible(read_text(path))), 1):
            if not (line := " ".join(raw.partition("#")[0].split())):
                continue
            if line[0] == "[" and (heading := _HEADING.fullmatch(line)):
                name = (heading[1] or heading[2] or "").strip()
                name = folded(name) if fold_names else name
                if allowed is not None and (kind := name.partition(",")[0].strip()) not in allowed:
                    raise CantemistError(f"{path}, line {number}: there is no group '{kind}'. {suggest(kind, allowed)}")
                group = lists.setdefault(name, Group(name, heading[3] or "")) if name else None
            elif group is None:
                raise CantemistError(f"{path}, line {number}: a phrase needs a [group] line above it.")
            else:
                group.add(line, path, number)
    return lists
