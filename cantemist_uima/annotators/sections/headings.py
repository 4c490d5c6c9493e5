"""Finding the headings of a file of headings in a text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from cantemist_uima.core.text import COMBINING, folded
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.layout import LINE, Layout
from cantemist_uima.lang.lists import WordLists
from cantemist_uima.lang.sections import Role, section_role

_WILDCARD = "*"
_LONGEST_HEADING, _MOST_WORDS = 80, 6
_BULLET = re.compile(r"\W{0,8}+(?:(?:\d{1,2}(?:\.\d)?|[IVX]{1,4}|[A-H](?=\)|\.-))[.)-]+\W{0,4}+)?")
_HEADING_END = re.compile(r"[:.\t|= ](?:(?<! )|[-–—]|  )")
_LETTERS = re.compile(rf"(?:[^\W\d_]|[{COMBINING}])+")
_ASCII_LETTERS = re.compile("[a-z]+")
_BRACKETS = re.compile(r"\([^()]*\)")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_AFTER_CLAUSE = re.compile(r"(?:[.;|\t]|\s\s|\s[-–/])[\s*]*$")
_BETWEEN_COLONS = re.compile(r"(?:^|(?<=: ))[\s<(]*([A-Z][^:.,]{3,45}?)[ >)]*(?::|\.?$)")
_MAIN_ROLES = {Role.DIAGNOSIS, Role.PROVISIONAL, Role.QUESTION, Role.GROSS, Role.MICROSCOPIC, Role.ADDENDUM}
#: A heading with this many letters may have one that is wrong, or two.
_ONCE_MISREAD, _TWICE_MISREAD, _LONGEST_MISREAD = 9, 14, 28


class Heading(NamedTuple):
    begin: int
    end: int
    #: More than one if the file lists it for several sections.
    names: tuple[str, ...]
    #: Whether nothing follows it on its line.
    ends_line: bool


class Headings:
    def __init__(self, language: Language, own: WordLists | None = None) -> None:
        self._layout = language.get(Layout)
        whole: dict[str, list[str]] = defaultdict(list)
        self._last_words: set[str] = set()
        self._beginnings: dict[str, tuple[str, ...]] = {}
        for name, phrase in (own or language.lists("sections")).phrases():
            words = phrase if "".join(phrase).isalpha() else _words(" ".join(phrase))
            key = "".join(words)
            self._last_words.update(words[-1:])
            if name not in whole[key]:
                whole[key].append(name)
            if phrase[-1] == _WILDCARD:
                self._beginnings[key] = (name,)
        self._whole = {key: tuple(names) for key, names in whole.items() if key}
        self._mended = lru_cache(maxsize=10_000)(self._mend)

    @cached_property
    def _main_keys(self) -> list[str]:
        return [key for key, names in self._whole.items() if len(key) < _LONGEST_MISREAD and _is_main(names)]

    def find(self, text: str, is_scan: bool = False) -> list[Heading]:
        found, previous = [], ""
        for match in LINE.finditer(text):
            line, reached = match[0].rstrip(), 0
            for begin, end, names in sorted(
                [*self._in_line(line, previous), *(self._in_scan(line) if is_scan else ())], key=itemgetter(0)
            ):
                if begin >= reached:
                    ends_line = not _WORD_CHARACTER.search(line, end)
                    found.append(Heading(match.start() + begin, match.start() + end, names, ends_line))
                    reached = end
            previous = line
        return found

    def _in_line(self, line: str, previous: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        bullet = _BULLET.match(line)
        start, colon = bullet.end() if bullet else 0, line.find(":")
        first_stop = _HEADING_END.search(line, start, start + _LONGEST_HEADING + 1)
        # A heading may hold full stops, as "A. Patológica:" does, or end at the first one.
        for end in (colon if colon > 0 else len(line), first_stop.start() if first_stop else len(line)):
            if 0 < end - start <= _LONGEST_HEADING and (names := self._names(line[start:end])):
                is_wrapped_prose = self._layout.is_unfinished(previous) or (
                    line[0].islower() and previous[-1:].isalnum()
                )
                if end == colon or not is_wrapped_prose:
                    yield start, end, names
                break
        while colon > 0:
            yield from self._before_colon(line, colon)
            colon = line.find(":", colon + 1)

    def _in_scan(self, line: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """In a scan, a heading may have a wrong letter, and may follow a colon that ended the line before."""
        for piece in _BETWEEN_COLONS.finditer(line):
            written, is_label = piece[1], piece[0].endswith(":")
            stands_out = is_label or written.isupper() or (written.istitle() and " " in written)
            names = self._mended("".join(_words(written))) if stands_out else None
            # After a colon, "TISSUE" and "Biopsy:" are answers and labels.
            if names and (not piece.start() or _is_main(names)):
                yield piece.start(1), piece.end(1), names

    def _mend(self, key: str) -> tuple[str, ...] | None:
        if key in self._whole or len(key) < _ONCE_MISREAD:
            return self._whole.get(key)
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        found = extractOne(key, self._main_keys, scorer=OSA.distance, score_cutoff=1 + (len(key) >= _TWICE_MISREAD))
        return self._whole[found[0]] if found else None

    def _names(self, written: str) -> tuple[str, ...] | None:
        words = _words(_BRACKETS.sub("", written))
        if names := self._whole.get("".join(words)):
            return names
        beginnings = accumulate(words[: min(len(words), _MOST_WORDS) - 1])
        return next(filter(None, map(self._beginnings.get, beginnings)), None)

    def _before_colon(self, line: str, colon: int) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """A heading in the middle of a line, where an export has lost the line breaks."""
        last = _words(line[max(colon - 24, 0) : colon])[-1:]
        if self._last_words.isdisjoint(last):
            return
        words = list(_LETTERS.finditer(line, max(colon - _LONGEST_HEADING // 2 - 10, 0), colon))[-_MOST_WORDS - 1 :]
        plain = [folded(word[0]) for word in words]
        for first in range(1, len(words)):
            if names := self._whole.get("".join(plain[first:])):
                is_adjacent = not line[words[-1].end() : colon].strip(" .*")
                if is_adjacent and _starts_anew(self._layout, line, words[first - 1], words[first:]):
                    yield words[first].start(), colon, names
                    return


def _is_main(names: Sequence[str]) -> bool:
    return not _MAIN_ROLES.isdisjoint(map(section_role, names))


def _words(written: str) -> list[str]:
    if written.isascii():
        return _ASCII_LETTERS.findall(written.lower())
    return [folded(word) for word in _LETTERS.findall(written)]


def _starts_anew(layout: Layout, line: str, before: re.Match[str], heading: Sequence[re.Match[str]]) -> bool:
    gap = line[before.end() : heading[0].start()]
    if _AFTER_CLAUSE.search(gap):
        return True
    if not gap.endswith(" ") or gap.strip().endswith((",", ":")) or folded(before[0]) in layout.unfinished_line:
        return False
    # Among capitals, a short word such as "BIOPSIA" is too often the end of another label.
    stands_out = not before[0].isupper() or heading[-1].end() - heading[0].start() > 10
    return heading[0][0][0].isupper() and stands_out
