"""A regular expression that is tried only at the words with which a match can start."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from cantemist_uima.lang.letters import plain
from cantemist_uima.lang.phrases import any_of
from cantemist_uima.lang.plain import PlainText

_MARKS_AS_SPACES = bytes(code if re.match(r"\w", chr(code)) else ord(" ") for code in range(256))
#: Enough of a phrase to tell most other words from it.
_OPENING = re.compile(r"\w{0,5}\W?")


class AnchoredPattern:
    """For a pattern that starts at a word, with one of these phrases.

    `re` tries a pattern that opens with a word boundary at every character, but skips to a literal space several
    times as fast. So the phrases are sought in a copy of the text that has a space before each word.
    """

    def __init__(self, phrases: Iterable[str], pattern: str) -> None:
        openings = {_spaced(_OPENING.findall(plain(phrase))[0]) for phrase in phrases}
        self._anchor, self._source = re.compile(f" (?={any_of(openings, gap=' ')})"), pattern

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def finditer(self, document: PlainText) -> Iterator[re.Match[str]]:
        """The matches in the plain text, as `re.finditer` gives them."""
        resume = 0
        for start in map(re.Match.start, self._anchor.finditer(document.get(_spaced_text))):
            if start >= resume and (match := self._pattern.match(document.text, start)):
                resume = match.end()
                yield match


def _spaced(text: str) -> str:
    return text.encode().translate(_MARKS_AS_SPACES).decode()


def _spaced_text(document: PlainText) -> str:
    """It is shifted by one, so the space before a word has that word's offset."""
    return _spaced(f" {document.text} ")
