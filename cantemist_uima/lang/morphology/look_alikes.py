"""Phrases that hold a tumour's name and speak of something else, such as "virus del papiloma"."""

import re
from collections import defaultdict

from cantemist_uima.lang.language import Language
from cantemist_uima.lang.lists import forms
from cantemist_uima.lang.phrases import Phrase
from cantemist_uima.lang.words import split_words

#: Characters either side of a name in which the rest of such a phrase may stand.
_REACH = 40


class LookAlikes:
    def __init__(self, language: Language) -> None:
        #: For each name, the words before and after it.
        self._surroundings: dict[Phrase, list[tuple[list[str], list[str]]]] = defaultdict(list)
        for line in language.lists("morphology/no-tumour")["phrases"].lines:
            for phrase in forms(line):
                before, name, after = map(split_words, re.split("[<>]", phrase))
                self._surroundings[tuple(name)].append((before, after))

    def covers(self, text: str, begin: int, end: int) -> bool:
        """Whether the name at these offsets is part of such a phrase."""
        if not (surroundings := self._surroundings.get(tuple(split_words(text[begin:end])))):
            return False
        left, right = split_words(text[max(begin - _REACH, 0) : begin]), split_words(text[end : end + _REACH])
        return any(
            left[len(left) - len(before) :] == before and right[: len(after)] == after for before, after in surroundings
        )
