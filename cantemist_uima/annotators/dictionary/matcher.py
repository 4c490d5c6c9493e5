"""Finding terms in sentences, whatever their case and accents."""

import re
from collections.abc import Iterator, Mapping, Sequence

from cantemist_uima.core.cas import Sentence
from cantemist_uima.core.spans import Span
from cantemist_uima.core.text import folded
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.phrases import Phrase, PhraseTable
from cantemist_uima.lang.words import words_of


class TermMatcher:
    def __init__(self, table: Mapping[str, Sequence[str]]) -> None:
        endings = get_language().lists("tagging")["unspecified"].pattern()
        unspecified = re.compile(rf",? \(?{endings}\)?$", re.IGNORECASE)
        codes: dict[Phrase, str] = {}
        for code, terms in table.items():
            for term in terms:
                for form in (term, unspecified.sub("", term)):
                    codes.setdefault(tuple(map(folded, words_of(form))), code)
        self._table = PhraseTable(codes)

    def matches(self, sentence: Sentence, label: str) -> Iterator[Span]:
        for first, stop, code in self._table.every(sentence.folded_words):
            yield Span(sentence.tokens[first][0], sentence.tokens[stop - 1][1], label, code=code)
