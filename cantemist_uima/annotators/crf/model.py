"""A stored CRF, and tag scores from it."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import chain, count, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic_core import from_json

from cantemist_uima.annotators.crf.features import (
    BAND_OFFSETS,
    OFFSETS,
    REACH,
    Classes,
    band_feature,
    class_traits,
    padded,
)
from cantemist_uima.annotators.crf.tables import WeightTables
from cantemist_uima.core.cas import Sentence
from cantemist_uima.core.text import folded
from cantemist_uima.tagging.lattice import Floats, Ints, Lattice
from cantemist_uima.tagging.lexicon import BANDS, Lexicon
from cantemist_uima.tagging.traits import WordKnowledge

if TYPE_CHECKING:
    from cantemist_uima.tagging.crfsuite import Weights

_FILE = "crf.json"
#: Score of a tag that the corpus never has, such as an inside tag where every mention is one word.
_UNSEEN_TAG = -50.0
_WORDS_KEPT = 40_000


def save_model(
    weights: "Weights",
    lexicon: Lexicon,
    classes: Classes,
    tags: Sequence[str],
    folder: Path,
    knowledge: WordKnowledge | None = None,
) -> None:
    def row(by_tag: Mapping[str, float]) -> list[float]:
        return [by_tag.get(tag, 0) for tag in tags]

    tables = WeightTables.of({name: row(by_tag) for name, by_tag in weights["features"].items()}, len(tags))
    stored = {
        "tags": tags,
        "unseen": [tag for tag in tags if tag not in weights["tags"]],
        "transitions": [row(weights["transitions"].get(tag, {})) for tag in tags],
        "tables": tables.save(folder),
        "lexicon": asdict(lexicon),
        "classes": classes,
        "knowledge": asdict(knowledge or WordKnowledge()),
    }
    (folder / _FILE).write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")), "utf-8")


class CrfModel:
    """Sums each distinct word's weights once, which is several times faster than naming every token's features."""

    def __init__(self, folder: Path) -> None:
        stored = from_json((folder / _FILE).read_bytes(), cache_strings=False)
        self.tags: list[str] = stored["tags"]
        self.lexicon = Lexicon(**stored["lexicon"])
        self.classes: Classes = stored.get("classes", {})
        self.knowledge = WordKnowledge(**stored.get("knowledge", {}))
        self._unseen = np.array([_UNSEEN_TAG * (tag in stored["unseen"]) for tag in self.tags])
        self._transitions = np.array(stored["transitions"], float)
        # Formats 1 and 2 list every feature by name.
        if "features" in stored:
            self._tables = tables = WeightTables.of(stored["features"], len(self.tags))
        else:
            self._tables = tables = WeightTables.load(folder, stored["tables"])
        self._trait_ids = dict(zip(tables.traits, range(len(tables.traits)), strict=True))
        self._word_ids = dict(zip(tables.pair_words, range(len(tables.pair_words)), strict=True))
        # The last band is for a word that the lexicon lacks.
        self._band_rows = np.zeros((BANDS + 1, len(OFFSETS)), np.int64)
        for band in range(BANDS):
            for offset in BAND_OFFSETS:
                self._band_rows[band, OFFSETS.index(offset)] = tables.other_rows.get(band_feature(offset, band), 0)
        self._forget_words()

    def _forget_words(self) -> None:
        #: Numbers the words as they are met. Each has its scores at each offset, and its id among the words of pairs.
        self._met: dict[str, int] = defaultdict(count().__next__)
        self._word_scores: Floats = np.empty((len(OFFSETS), 0, len(self.tags)))
        self._pair_ids: Ints = np.empty(0, np.int64)

    def _meet(self, words: Sequence[str]) -> None:
        tables, plain = self._tables, list(map(folded, words))
        traits = [self.knowledge.traits(word).centre + class_traits(word, self.classes) for word in words]
        rows = tables.trait_rows[_ids(self._trait_ids, list(chain.from_iterable(traits)))]
        starts = np.cumsum([0, *map(len, traits[:-1])])
        band_rows = self._band_rows[[self.lexicon.words.get(word, BANDS) for word in plain]]
        scores = [
            np.add.reduceat(tables.weights.take(rows[:, slot], 0), starts) + tables.weights[band_rows[:, slot]]
            for slot in range(len(OFFSETS))
        ]
        word_scores = np.concatenate([self._word_scores, scores], axis=1)
        pair_ids = np.concatenate([self._pair_ids, _ids(self._word_ids, plain)])
        self._word_scores, self._pair_ids = word_scores, pair_ids

    def emissions(self, sentences: Sequence[Sentence]) -> Floats:
        """A row for each token and a column for each tag."""
        if len(self._met) > _WORDS_KEPT:
            self._forget_words()
        row = chain.from_iterable(padded(sentence.words) for sentence in sentences)
        ids = np.fromiter(map(self._met.__getitem__, row), np.int64)
        if new := list(islice(self._met, len(self._pair_ids), None)):
            self._meet(new)
        lengths, weights = np.array([len(sentence.words) for sentence in sentences], np.int64), self._tables.weights
        places = np.arange(lengths.sum()) + REACH + 2 * REACH * np.repeat(np.arange(len(lengths)), lengths)
        emissions = np.tile(self._unseen, (len(places), 1))
        for slot, offset in enumerate(OFFSETS):
            emissions += self._word_scores[slot].take(ids[places + offset], 0)
        for rows in self._tables.rows_of_pairs(self._pair_ids[ids], places):
            emissions += weights.take(rows, 0)
        tokens, names = self._lexicon_features(sentences, lengths.cumsum() - lengths)
        # NumPy adds to a column many times faster than to rows.
        for column, added in zip(emissions.T, weights.take(_ids(self._tables.other_rows, names), 0).T, strict=True):
            np.add.at(column, tokens, added)
        return emissions

    def _lexicon_features(self, sentences: Sequence[Sentence], first_tokens: Ints) -> tuple[Ints, list[str]]:
        found = [self.lexicon.features(sentence.folded_words) for sentence in sentences]
        places = np.fromiter(chain.from_iterable(places for places, _ in found), np.int64)
        places += first_tokens.repeat(np.array([len(names) for _, names in found], np.int64))
        return places, list(chain.from_iterable(names for _, names in found))

    def lattice(self, sentences: Sequence[Sentence]) -> Lattice:
        return Lattice(self.emissions(sentences), [len(sentence.words) for sentence in sentences], self._transitions)


def _ids(known: Mapping[str, int], names: Sequence[str]) -> Ints:
    return np.fromiter(map(known.get, names, repeat(0)), np.int64, len(names))
