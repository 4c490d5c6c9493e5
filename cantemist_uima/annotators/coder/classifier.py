"""A linear classifier over named features, and how it is stored."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cantemist_uima.tagging.lattice import Floats


class Classifier:
    def __init__(self, values: list[str], features: Sequence[str], cells: NDArray[np.int32], weights: Floats) -> None:
        """`cells` has the place of each weight in a flat matrix with a row for each feature."""
        self.values = values
        self._rows = dict(zip(features, range(len(features)), strict=True))
        # Only the cells that have a weight are kept, row after row: 99% of the histology's 8 million are empty.
        rows, columns = np.divmod(cells, len(values))
        order = np.argsort(rows, kind="stable")
        self._columns, self._weights = columns[order], weights[order].astype(np.float32)
        self._lengths = np.bincount(rows, minlength=len(features))
        self._ends = np.cumsum(self._lengths)

    def scores(self, names: Iterable[str]) -> Floats:
        rows = np.array([row for row in map(self._rows.get, names) if row is not None], np.intp)
        lengths = self._lengths[rows]
        # The places of these rows' cells, one row after another.
        places = np.arange(lengths.sum()) + (self._ends[rows] - lengths.cumsum()).repeat(lengths)
        return np.asarray(np.bincount(self._columns[places], self._weights[places], len(self.values)), np.float64)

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
