"""Abbreviations, spelt out from the other mentions of their document."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from cantemist_uima.annotators.coder.features import FILLERS, Words, mention_words
from cantemist_uima.core.text import COMBINING

_SHORT = re.compile(r"(?![gie]?[ivx]+[abc]?$)[a-z]{2,6}")
_BRACKETED = re.compile(rf"\(\s*([\w{COMBINING}]+)\s*(?:[-),;]|$)")
#: Characters after a mention in which its abbreviation may stand, and mentions either side that may spell one.
_AFTER, _AROUND = 16, 40


class Abbreviations:
    def __init__(self, text: str, offsets: Sequence[tuple[int, int]], is_known: Callable[[str], bool]) -> None:
        """`is_known` says whether the coder has learnt a word."""
        self._is_known = is_known
        self.wordings = [mention_words(text[begin:end]) for begin, end in offsets]
        self._defined: dict[str, Words] = {}
        for begin, end in offsets:
            for bracket in _BRACKETED.finditer(text, begin, end + _AFTER):
                if not text[end : bracket.start()].strip():
                    self._define("".join(mention_words(bracket[1])), mention_words(text[begin : bracket.start()]))

    def _define(self, short: str, long: Words) -> None:
        # An English abbreviation need not match the Spanish words, as in "cáncer de pulmón no microcítico (NSCLC)".
        if self._is_new(short) and (len(long) > 1 or _spells(short, long, len(short) / 2)):
            self._defined.setdefault(short, long)

    def spelt_out(self, index: int) -> Words:
        own, spelt = self.wordings[index], list[str]()
        for word in own:
            long = self._defined.get(word) or self._by_initials(word, index) or (word,)
            spelt += long if word in long or not set(long) <= set(own) else ()
        return tuple(spelt)

    def _by_initials(self, short: str, index: int) -> Words | None:
        if not self._is_new(short):
            return None
        for words in dict.fromkeys(self.wordings[max(index - _AROUND, 0) : index + _AROUND]):
            ends = (n for n, word in enumerate(words[: 3 * len(short)], 1) if word[0] in short and word not in FILLERS)
            for end in sorted(ends, reverse=True):
                if end > 1 and short not in words and _spells(short, words[:end], len(short) - 1):
                    return words[:end]
        return None

    def _is_new(self, word: str) -> bool:
        """It could be an abbreviation that the coder has not learnt, and is no grade or stage."""
        return bool(_SHORT.fullmatch(word)) and not self._is_known(word)


def _spells(short: str, long: Words, least_initials: float) -> bool:
    """Its letters are all there, in any order, and enough of them are the words' initials."""
    content = [word for word in long if word not in FILLERS]
    initials, letters = Counter(word[0] for word in content), Counter(short)
    shared = (initials & letters).total()
    unabbreviated = 1 if len(content) > 2 else 0
    enough = max(len(content) - unabbreviated, least_initials)
    return short[0] in initials and shared >= enough and letters <= Counter("".join(content))
