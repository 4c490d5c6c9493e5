"""A sentence as the BiLSTM reads it. A stored model holds these numbers, so they must keep their meaning."""

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic_core import from_json

from cantemist_uima.core.memo import per_word
from cantemist_uima.core.text import folded
from cantemist_uima.tagging.lattice import Ints
from cantemist_uima.tagging.lexicon import BANDS, PLACES, Lexicon
from cantemist_uima.tagging.traits import WordKnowledge, lower_if_all_caps
from cantemist_uima.tagging.vectors import vector_key

_FILE = "bilstm.json"
_TRAITS_A_WORD = 16
#: A trait needs this many sightings to be learnt. Those in words that no mention has count for less.
_LEAST_SIGHTINGS, _SIGHTING_OUTSIDE = 3, 0.2
_NO_PHRASE, _NO_WORD = 0, 1 + len(PLACES) * BANDS
HINTS = _NO_WORD + 1 + BANDS


class Inputs(NamedTuple):
    """A row for each word. In `traits` and `words`, 0 stands for none."""

    traits: Ints
    words: Ints
    #: What the lexicon says of the phrase around the word, and of the word.
    hints: Ints
    surroundings: Ints


class Vocabulary:
    def __init__(
        self,
        tags: list[str],
        traits: list[str],
        words: list[str],
        lexicon: Lexicon,
        knowledge: WordKnowledge | None = None,
    ) -> None:
        self.tags, self.traits, self.words, self.lexicon = tags, traits, words, lexicon
        self.knowledge = knowledge or WordKnowledge()
        self._trait_rows = dict(zip(traits, count(1), strict=False))
        self._word_rows = dict(zip(words, count(1), strict=False))
        self._rows = per_word(self._rows_of)

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        stored = from_json((folder / _FILE).read_bytes(), cache_strings=False)
        knowledge = WordKnowledge(**stored.get("knowledge", {}))
        return cls(stored["tags"], stored["traits"], stored["words"], Lexicon(**stored["lexicon"]), knowledge)

    def save(self, folder: Path) -> None:
        stored = {"tags": self.tags, "traits": self.traits, "words": self.words}
        content = {**stored, "lexicon": asdict(self.lexicon), "knowledge": asdict(self.knowledge)}
        (folder / _FILE).write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")), "utf-8")

    def _rows_of(self, word: str) -> bytes:
        """The word's row and those of its traits. As bytes, a sentence's join into an array in one step."""
        known = list(filter(None, map(self._trait_rows.get, self.knowledge.traits(word).centre)))
        rows = [self._word_rows.get(vector_key(word), 0), *(known + [0] * _TRAITS_A_WORD)[:_TRAITS_A_WORD]]
        return array("q", rows).tobytes()

    def inputs(self, words: Sequence[str], lexicon: Lexicon, surroundings: Ints) -> Inputs:
        rows = np.frombuffer(b"".join(map(self._rows, lower_if_all_caps(words))), np.int64).reshape(len(words), -1)
        plain = tuple(map(folded, words))
        hints = np.full((len(words), 2), _NO_PHRASE, np.int64)
        hints[:, 1] = [_NO_WORD + 1 + lexicon.words.get(word, -1) for word in plain]
        for index, place, band in lexicon.phrase_places(plain):
            hints[index, 0] = 1 + PLACES.index(place) * BANDS + band
        return Inputs(rows[:, 1:], rows[:, 0], hints, surroundings)


def common_traits(
    sentences: Sequence[Sequence[str]], in_mentions: set[str], knowledge: WordKnowledge | None = None
) -> list[str]:
    traits_of = (knowledge or WordKnowledge()).traits
    sightings: dict[str, float] = defaultdict(float)
    for word, times in Counter(word for words in sentences for word in lower_if_all_caps(words)).items():
        for trait in traits_of(word).centre:
            sightings[trait] += times * (1 if folded(word) in in_mentions else _SIGHTING_OUTSIDE)
    return [trait for trait, times in sightings.items() if times >= _LEAST_SIGHTINGS and trait != "bias"]
