"""A linear classifier over named features, and how it is stored."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cantemist_uima.tagging.lattice import Floats, Ints


class Classifier:
    def __init__(self, values: list[str], features: Sequence[str], cells: NDArray[np.int32], weights: Floats) -> None:
        """`cells` has the place of each weight in a flat matrix with a row for each feature, row after row."""
        self.values, self._features = values, features
        # Only the cells that have a weight are kept: 99% of the histology's 8 million are empty.
        self._cells, self._weights = cells, weights.astype(np.float32, copy=False)

    # Many a short run has only wordings that need no classifier.
    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self._features, range(len(self._features)), strict=True))

    @cached_property
    def _starts(self) -> Ints:
        lengths = np.bincount(self._cells // len(self.values), minlength=len(self._features))
        return np.concatenate([[0], lengths.cumsum()])

    def scores(self, names: Iterable[str]) -> Floats:
        rows = np.array([row for row in map(self._rows.get, names) if row is not None], np.intp)
        ends = self._starts[rows + 1]
        lengths = ends - self._starts[rows]
        # The places of these rows' cells, one row after another.
        places = np.arange(lengths.sum()) + (ends - lengths.cumsum()).repeat(lengths)
        columns = self._cells[places] % len(self.values)
        return np.asarray(np.bincount(columns, self._weights[places], len(self.values)), np.float64)

    def likeliest(self, scores: Floats, count: int) -> dict[str, float]:
        probabilities = softmax(scores)
        order = np.argsort(-probabilities, kind="stable")[:count]
        return dict(zip([self.values[index] for index in order.tolist()], probabilities[order].tolist(), strict=True))


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())


def as_arrays(values: Sequence[str], features: Mapping[str, Mapping[str, float]]) -> tuple[NDArray[np.int32], Floats]:
    """The `cells` and `weights` of a classifier that has, for each feature, a weight for some of the values."""
    columns = {value: column for column, value in enumerate(values)}
    cells = [row * len(values) + columns[value] for row, weights in enumerate(features.values()) for value in weights]
    return np.array(cells, np.int32), np.array([weight for row in features.values() for weight in row.values()])
