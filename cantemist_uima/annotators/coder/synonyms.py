"""A table's terms as evidence for a mention's code."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from cantemist_uima.annotators.coder.features import Words, mention_words, model_words
from cantemist_uima.oncology.codes import Code, parse_code


def _content(words: Words) -> frozenset[str]:
    """Word order, gender and number do not tell terms apart."""
    known = model_words()
    return frozenset(known.stem(word) for word in words if word not in known.table_fillers)


class Synonyms:
    def __init__(self, table: Mapping[str, Sequence[str]]) -> None:
        self._codes: dict[frozenset[str], Code] = {}
        for written, terms in table.items():
            if code := parse_code(written):
                for term in terms:
                    self._codes.setdefault(_content(mention_words(term)), code)
        self.pairs = {code.pair for code in self._codes.values()}
        self._by_first_word = defaultdict(list)
        for content in filter(None, self._codes):
            self._by_first_word[min(content)].append(content)

    def exact(self, words: Words) -> Code | None:
        return self._codes.get(content) if self._codes and (content := _content(words)) else None

    def inside(self, words: Words) -> Code | None:
        """The code of the longest term whose words the mention all has."""
        content = _content(words)
        held = [term for word in sorted(content) for term in self._by_first_word.get(word, ()) if term <= content]
        return self._codes[max(held, key=lambda term: sum(map(len, term)))] if held else None
