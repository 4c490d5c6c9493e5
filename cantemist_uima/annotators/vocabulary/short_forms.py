"""Abbreviations that a document defines, and those that only look like a tumour's."""

import re
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.vocabulary.finder import Name
from cantemist_uima.core.cas import Sentence
from cantemist_uima.core.spans import Offsets, Span, SpanIndex
from cantemist_uima.lang.morphology import TumourVocabulary
from cantemist_uima.lang.words import split_words

_BRACKETED = re.compile(r"\(\s*([^\W\d_][^()\n]{1,40}?)\s*\)")
_SHORT_FORM = re.compile(r"[A-Z][A-Za-z]{0,5}[A-Z][a-z]{0,2}")
_HEADING = re.compile(r"(?:^|(?<=[\n\r])|(?<=\. ))[A-Z]{2,3} ?:")
#: Characters after a mention in which its abbreviation may end.
_AFTER = 14


class ShortForms:
    def __init__(
        self, vocabulary: TumourVocabulary, text: str, mentions: Sequence[Span], names: Sequence[Name]
    ) -> None:
        self._vocabulary, self._text, self._mentions = vocabulary, text, mentions
        self._name_begins = {name.begin for name in names}
        self._histologies = {name.reading.current[:4] for name in names} - {"8000"}
        self._defined: set[str] = set()
        #: Names and abbreviations in brackets inside a longer mention, as in "carcinoma ductal (CDI) de grado 2".
        self.nested: list[Offsets] = []
        named = {(name.begin, name.end) for name in names if name.reading.code[:4] != "8000"}
        marked = {(span.begin, span.end) for span in mentions}
        for span in mentions:
            for bracket in _BRACKETED.finditer(text, span.begin, span.end + _AFTER):
                if text[span.end : bracket.start()].strip():
                    break
                if is_short_form := self._abbreviates(bracket[1], split_words(text[span.begin : bracket.start()])):
                    self._defined.add(bracket[1])
                offsets = bracket.span(1)
                if (is_short_form or offsets in named) and bracket.end() < span.end and offsets not in marked:
                    marked.add(offsets)
                    self.nested.append(offsets)

    def unmarked(self, sentences: Sequence[Sentence]) -> Iterator[Offsets]:
        """Where a defined one stands outside every mention."""
        if not self._defined:
            return
        index = SpanIndex(self._mentions)
        for sentence in sentences:
            # In a sentence that is all capitals, "SE" is a word.
            if not self._defined.isdisjoint(sentence.words) and not self._text[sentence.begin : sentence.end].isupper():
                for word, offsets in zip(sentence.words, sentence.tokens, strict=True):
                    if word in self._defined and not index.overlapping(*offsets):
                        yield offsets

    def is_something_else(self, mention: Span) -> bool:
        """Whether the mention is a heading such as "MC:", or an ambiguous abbreviation with no support."""
        written, table = self._text[mention.begin : mention.end], self._vocabulary.abbreviations
        if written in self._defined or mention.begin in self._name_begins:
            return False
        if written in table.ambiguous:
            if table.is_ruled_out(written.lower(), self._text, mention.begin):
                return True
            readings = (self._vocabulary.read(sense.words) for sense in table.senses(written.lower()))
            return all(reading.current[:4] not in self._histologies for reading in readings if reading)
        heading = _HEADING.match(self._text, mention.begin)
        return bool(heading and heading.end() > mention.end) and not self._vocabulary.read(split_words(written))

    def _abbreviates(self, short: str, long: Sequence[str]) -> bool:
        """Whether `short` abbreviates the name before it, and not a site or a test."""
        is_like = bool(long and _SHORT_FORM.fullmatch(short)) and long[0][0] == short[0].lower()
        return is_like and self._vocabulary.abbreviations.spells(short.lower(), long, len(short) / 2)
