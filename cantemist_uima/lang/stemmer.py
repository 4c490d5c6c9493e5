"""Keys that are the same for the several forms of a word."""

import re

from cantemist_uima.lang.lists import Group


class Stemmer:
    """Applies a group's lines `pattern > replacement` in turn to a folded word. The result need not be a word."""

    def __init__(self, rules: Group) -> None:
        pairs = (line.rpartition(" >") for line in rules.lines)
        self._rules = [(old if old.isalpha() else re.compile(old), new.strip()) for old, _, new in pairs]

    def __call__(self, word: str) -> str:
        for old, new in self._rules:
            if isinstance(old, str):
                word = word.replace(old, new)
            # Python reads a replacement that names a group before it looks for a match.
            elif "\\" not in new or old.search(word):
                word = old.sub(new, word)
        return word
