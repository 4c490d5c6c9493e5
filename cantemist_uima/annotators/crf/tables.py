"""A CRF's feature weights, indexed so that they load at once and can be looked up for many tokens together."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cantemist_uima.annotators.crf.features import OFFSETS, PAIRS, pair_prefix
from cantemist_uima.tagging.lattice import Floats, Ints

_FILE = "weights.npz"
#: Weights have four decimals, so as whole numbers they are exact and half the size.
_SCALE = 10_000
_ARRAYS = ("weights", "trait_rows", "pair_keys", "pair_rows")


class WeightTables(NamedTuple):
    """Each feature is a row of `weights`. Row 0, trait 0 and word 0 stand for whatever the model does not know."""

    #: A column for each tag.
    weights: Floats
    #: For each of `traits`, its feature at each offset.
    traits: list[str]
    trait_rows: Ints
    #: The words that are in pairs, each pair's `pair_key` in ascending order, and its feature.
    pair_words: list[str]
    pair_keys: Ints
    pair_rows: Ints
    #: The lexicon's features.
    other_rows: dict[str, int]

    @classmethod
    def of(cls, features: Mapping[str, Sequence[float]], tag_count: int) -> "WeightTables":
        """From each feature's name and its weight for each tag."""
        slots = {f"{offset}:": slot for slot, offset in enumerate(OFFSETS)}
        kinds = {pair_prefix(pair): kind for kind, pair in enumerate(PAIRS)}
        trait_rows, word_ids, other_rows = {"": [0] * len(OFFSETS)}, {"": 0}, {}
        pairs = [(0, 0, 0, 0)]
        for row, name in enumerate(features, 1):
            position, colon, rest = name.partition(":")
            if position + colon in slots:
                trait_rows.setdefault(rest, [0] * len(OFFSETS))[slots[position + colon]] = row
            elif position + colon in kinds:
                first, _, second = rest.partition("\t")
                first_id, second_id = (word_ids.setdefault(word, len(word_ids)) for word in (first, second))
                pairs.append((kinds[position + colon], first_id, second_id, row))
            else:
                other_rows[name] = row
        kind, first_ids, second_ids, pair_rows = np.array(pairs, np.int64).T
        keys = pair_key(kind, first_ids, second_ids)
        order = np.argsort(keys)
        return cls(
            weights=np.array([[0] * tag_count, *features.values()], np.float64),
            traits=list(trait_rows),
            trait_rows=np.array(list(trait_rows.values()), np.int32),
            pair_words=list(word_ids),
            pair_keys=keys[order],
            pair_rows=pair_rows[order].astype(np.int32),
            other_rows=other_rows,
        )

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the arrays, and return the names for the model's JSON file."""
        content = self._asdict()
        content["weights"] = np.round(self.weights * _SCALE).astype(np.int32)
        np.savez(folder / _FILE, **{name: content.pop(name) for name in _ARRAYS})
        return content

    @classmethod
    def load(cls, folder: Path, names: Mapping[str, Any]) -> "WeightTables":
        with np.load(folder / _FILE, allow_pickle=False) as stored:
            arrays = {name: stored[name] for name in _ARRAYS}
        return cls(**names, **arrays | {"weights": arrays["weights"] / _SCALE})

    def rows_of_pairs(self, word_ids: Ints, places: Ints) -> Iterator[Ints]:
        """For each of `PAIRS`, the feature of the two words at those positions around each place."""
        # Each pair of words is looked up once, and in order, which is several times quicker.
        distinct = {
            gap: np.unique(pair_key(0, word_ids[:-gap], word_ids[gap:]), return_inverse=True)
            for gap in {second - first for first, second in PAIRS}
        }
        for kind, (first, second) in enumerate(PAIRS):
            pairs, pair_at = distinct[second - first]
            keys = pair_key(kind, 0, 0) | pairs
            found = np.searchsorted(self.pair_keys, keys, side="right") - 1
            yield np.where(self.pair_keys[found] == keys, self.pair_rows[found], 0)[pair_at[places + first]]


def pair_key(kind: int | Ints, first_ids: int | Ints, second_ids: int | Ints) -> Ints:
    return np.asarray((kind << 56) | (first_ids << 28) | second_ids)
