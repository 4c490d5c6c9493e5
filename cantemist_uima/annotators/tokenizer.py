"""Sentences and their tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from cassis import Cas

from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.cas import add_offsets, offsets_of
from cantemist_uima.core.spans import Offsets, overlapping_indices
from cantemist_uima.core.text import folded, lines
from cantemist_uima.core.typesystem import SENTENCE, TOKEN
from cantemist_uima.lang.language import Language, language_of
from cantemist_uima.lang.layout import (
    LINE_BREAK,
    LIST_ITEM,
    Layout,
    is_field,
    is_full,
    text_width,
)
from cantemist_uima.lang.morphology.modifiers import name_scanner
from cantemist_uima.lang.punkt import Punkt
from cantemist_uima.lang.scans import visible_text
from cantemist_uima.lang.words import WORD

_START_OF_LINE = 80


class Tokenizer(Annotator[Params]):
    """Splits text into sentences and tokens. Sentences or tokens that a CAS already has are kept."""

    writes = (SENTENCE, TOKEN)

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            text = visible_text(cas)
            tokens, splitter = offsets_of(cas, TOKEN), language_of(cas).get(SentenceSplitter)
            for start, stop in _gaps(offsets_of(cas, SENTENCE), len(text)):
                found = [(start + begin, start + end) for begin, end in splitter.sentences(text[start:stop])]
                add_offsets(cas, SENTENCE, _around_whole_tokens(found, tokens))
            bare = [sentence for sentence in offsets_of(cas, SENTENCE) if not overlapping_indices(tokens, *sentence)]
            words = chain.from_iterable(WORD.finditer(text, start, stop) for start, stop in bare)
            add_offsets(cas, TOKEN, map(re.Match.span, words))


class SentenceSplitter:
    def __init__(self, language: Language) -> None:
        self._language, self._layout, self._punkt = language, language.get(Layout), language.get(Punkt)

    def sentences(self, text: str) -> Iterator[Offsets]:
        for start, stop in self._paragraphs(text):
            for begin, end in pairwise([start, *self._punkt.ends(text, start, stop), stop]):
                if sentence := text[begin:end].lstrip():
                    first = end - len(sentence)
                    yield first, first + len(sentence.rstrip())

    def _paragraphs(self, text: str) -> Iterator[Offsets]:
        """Split at each line break, except where a line was only wrapped."""
        width = text_width(text)
        start = line_start = 0
        for gap in LINE_BREAK.finditer(text):
            before, after = text[line_start : gap.start()].rstrip(), text[gap.end() : gap.end() + _START_OF_LINE]
            if len(lines(gap[0])) > 2 or not self._is_wrapped(before, lines(after)[0], width):
                yield start, gap.start()
                start = gap.end()
            line_start = gap.end()
        yield start, len(text)

    def _is_wrapped(self, before: str, after: str, width: int) -> bool:
        if not before or not after or LIST_ITEM.match(after):
            return False
        if self._layout.is_unfinished(before):
            return True
        if after[0].islower():
            return not (before[0].islower() and is_field(before) and is_field(after))
        next_word = after.split()[0]
        if before[-1] in ".:" or is_field(after):
            return False
        if next_word.isupper() and folded(next_word) in self._layout.continued_line and before.isupper():
            return True
        last_word = before.rpartition(" ")[2]
        if self._is_one_name(last_word, next_word):
            return True
        if not is_full(before, next_word, width):
            return False
        return last_word.istitle() or not (next_word.istitle() and self._punkt.is_common_word(next_word.rstrip(".,;")))

    def _is_one_name(self, last_word: str, next_word: str) -> bool:
        """Whether the break parts a tumour's noun from its type, as in "ADENOCARCINOMA" and "ENDOMETRIOIDE"."""
        words = (folded(last_word), folded(next_word.rstrip(".,;")))
        # Most lines end in no such noun, and then the vocabulary need not be loaded.
        if not words[0].endswith(self._layout.tumour_noun_endings):
            return False
        scanner = name_scanner(self._language)
        match = scanner.name_at(words, 0)
        return bool(match and match.stop == len(words) and not scanner.name_at(words[1:], 0))


def _gaps(covered: Sequence[Offsets], length: int) -> Iterator[Offsets]:
    reached = 0
    for begin, end in [*covered, (length, length)]:
        if reached < begin:
            yield reached, begin
        reached = max(reached, end)


def _around_whole_tokens(sentences: Iterable[Offsets], tokens: Sequence[Offsets]) -> list[Offsets]:
    """Join the sentences that would part in the middle of another tool's token."""
    joined: list[Offsets] = []
    for begin, end in sentences:
        inside = overlapping_indices(tokens, begin, end)
        if joined and inside and tokens[inside[0]][0] < joined[-1][1]:
            begin = joined.pop()[0]
        joined.append((begin, end))
    return joined
