"""Abbreviations in mentions, spelt out from their document and from the vocabulary."""

import re
from collections.abc import Callable, Sequence

from cantemist_uima.annotators.coder.features import Words, mention_words
from cantemist_uima.core.text import COMBINING
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.morphology.abbreviations import NOUN_REACH
from cantemist_uima.lang.morphology.coder_words import CoderWords
from cantemist_uima.lang.words import split_words

_SHORT = re.compile(r"(?![gie]?[ivx]+[abc]?$)[a-z]{2,6}")
_BRACKETED = re.compile(rf"\(\s*([\w{COMBINING}]+)\s*(?:[-),;]|$)")
_MINUS = re.compile(r"\(-\)|(?<=\w)-[.,;) ]")
#: Characters after a mention in which its abbreviation may stand, and mentions either side that may spell one.
_AFTER, _AROUND = 16, 40


class Abbreviations:
    def __init__(
        self, language: Language, text: str, offsets: Sequence[tuple[int, int]], is_known: Callable[[str], bool]
    ) -> None:
        """`is_known` says whether the coder has learnt a word."""
        self._text, self._offsets, self._is_known = text, offsets, is_known
        self._vocabulary, self._fillers = tumour_vocabulary(language), language.get(CoderWords).fillers
        self._table = self._vocabulary.abbreviations
        self.wordings = [mention_words(text[begin:end]) for begin, end in offsets]
        self._defined: dict[str, Words] = {}
        for begin, end in offsets:
            for bracket in _BRACKETED.finditer(text, begin, end + _AFTER):
                if not text[end : bracket.start()].strip():
                    self._define("".join(mention_words(bracket[1])), mention_words(text[begin : bracket.start()]))

    def _define(self, short: str, long: Words) -> None:
        # An English abbreviation need not match the Spanish words, as in "cáncer de pulmón no microcítico (NSCLC)".
        is_open = self._is_new(short) or self._table.senses(short)
        if is_open and (len(long) > 1 or self._table.spells(short, long, len(short) / 2)):
            self._defined.setdefault(short, long)

    def spelt_out(self, index: int, is_known: bool) -> Words:
        """The words of a mention. A wording that the corpus has stays, unless it can be read in several ways."""
        words, spelt = self.wordings[index], list[str]()
        if signed := self._with_minus_sign(index):
            return signed
        if noun := self._understood_noun(index):
            return (noun, *words)
        if is_known and not self._is_open(words):
            return words
        if len(words) > 1 and (whole := self._table.plain_by_words.get(words[:2])):
            # "SMD-EB" is more than "SMD" and an unknown word.
            return (*whole, *words[2:])
        for place, word in enumerate(words):
            long = self._defined.get(word) or self._by_vocabulary(index, place) or self._by_initials(word, index)
            long = long or (word,)
            spelt += long if word in long or not set(long) <= set(words) else ()
        return tuple(spelt)

    def _is_open(self, words: Words) -> bool:
        """Whether the first word is an abbreviation whose meaning depends on the document or the next word."""
        first = words[0] if words else ""
        return len(self._table.senses(first)) > 1 or (len(words) > 1 and first in self._table.before_a_part)

    def _with_minus_sign(self, index: int) -> Words | None:
        """The words with the sign that ends or follows them spelt out, if it changes the name, as in "ALK (-)"."""
        words, (_, end), vocabulary = self.wordings[index], self._offsets[index], self._vocabulary
        if not _MINUS.search(self._text, max(end - 3, 0), end + 4):
            return None
        signed = (*words, vocabulary.parts.minus_sign)
        codes = {reading and reading.code for reading in map(vocabulary.read, (words, signed))}
        return signed if len(codes) > 1 else None

    def _understood_noun(self, index: int) -> str | None:
        """The noun that a checklist's answer leaves out, as in "Tipo histológico: ductal"."""
        words, begin, vocabulary = self.wordings[index], self._offsets[index][0], self._vocabulary
        if not self._text[max(begin - 9, 0) : begin].rstrip().endswith((":", "..")):
            return None
        if not self._table.follows_heading("histology", self._text, begin) or vocabulary.read(words):
            return None
        for noun in vocabulary.understood_nouns(split_words(self._text[max(begin - NOUN_REACH, 0) : begin])):
            if (reading := vocabulary.read((noun, *words))) and len(reading.used) > 1:
                return noun
        return None

    def _by_vocabulary(self, index: int, place: int) -> Words | None:
        words = self.wordings[index]
        word, senses = words[place], self._table.senses(words[place])
        if not senses and word not in self._table.before_a_part:
            return None if self._is_known(word) else self._table.plain_by_words.get((word,))
        # After a tumour's name or a number, "mm" and "te" are no diagnoses.
        before = self._vocabulary.read(words[:place])
        if (before and before.code[:4] != "8000") or (place and words[place - 1][0].isdigit()):
            return None
        if not senses:
            return self._table.before_a_part[word]
        if sense := self._table.supported_sense(word, self._text, self._offsets[index][0]):
            return sense.words
        return self._by_initials(word, index) or (senses[0].words if len(word) > 2 else None)

    def _by_initials(self, short: str, index: int) -> Words | None:
        if not self._is_new(short):
            return None
        for words in dict.fromkeys(self.wordings[max(index - _AROUND, 0) : index + _AROUND]):
            ends = (
                n for n, word in enumerate(words[: 3 * len(short)], 1) if word[0] in short and word not in self._fillers
            )
            for end in sorted(ends, reverse=True):
                if end > 1 and short not in words and self._table.spells(short, words[:end], len(short) - 1):
                    return words[:end]
        return None

    def _is_new(self, word: str) -> bool:
        """Whether the word may be an abbreviation that neither the coder nor the vocabulary knows."""
        return bool(_SHORT.fullmatch(word)) and not self._is_known(word) and not self._vocabulary.parts.alone(word)
