"""Finding the wordings of rules in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cantemist_uima.annotators.adapted.rules import Rule, abbreviation
from cantemist_uima.core.text import composed, visible
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.phrases import Phrase, PhraseTable
from cantemist_uima.lang.words import WORD

_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n")


class RuleFinder:
    def __init__(self, rules: Iterable[Rule]) -> None:
        by_wording: dict[Phrase, list[Rule]] = defaultdict(list)
        for rule in rules:
            by_wording[rule.key[1]].append(rule)
        self._table = PhraseTable(by_wording)
        self._abbreviations = {key[0]: found for key, found in by_wording.items() if abbreviation(key[0])}

    def every(self, text: str) -> Iterator[tuple[int, int, Rule]]:
        """Offsets and rule of each match. A wording may be wrapped, but does not run into another paragraph."""
        words = list(WORD.finditer(text := visible(text)))
        stem = get_language().stem
        for first, stop, rules in self._table.every([stem(word[0]) for word in words]):
            begin, end = words[first].start(), words[stop - 1].end()
            if not _EMPTY_LINE.search(text, begin, end):
                yield from ((begin, end, rule) for rule in rules)
        for word in words if self._abbreviations else ():
            if not word[0].islower() and (short := abbreviation(composed(word[0]))):
                yield from ((*word.span(), rule) for rule in self._abbreviations.get(short, ()))
