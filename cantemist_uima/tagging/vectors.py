"""Word vectors and word classes, learnt from text without labels. A trained step keeps its own copy of them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cantemist_uima.core.errors import needs_extra
from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.core.text import folded
from cantemist_uima.tagging.lattice import Ints
from cantemist_uima.tagging.traits import without_digits

Matrix = NDArray[np.float32]
FOLDER = BUNDLED_MODELS / "words"
WIDTH = 128
_LEAST_COUNT = 3
_CONTEXT_WORDS = 8000
#: Four kinds of context, each a weight by distance. Keeping the sides apart tells a noun from its adjective.
_CONTEXTS = ({-1: 1.0}, {1: 1.0}, {-2: 1.0, -3: 0.6, -4: 0.4}, {2: 1.0, 3: 0.6, 4: 0.4})
_CLASS_COUNTS = (50, 200, 800)


def vector_key(word: str) -> str:
    return without_digits(folded(word))


class WordVectors(NamedTuple):
    #: Commonest first. Each has a row of `vectors`, of length one, and a row of `clusters`.
    words: list[str]
    vectors: Matrix
    #: Its class in a coarse, a middling and a fine grouping.
    clusters: Ints

    @classmethod
    def bundled(cls) -> "WordVectors":
        words = json.loads((FOLDER / "words.json").read_text("utf-8"))
        vectors, clusters = (np.load(FOLDER / name, allow_pickle=False) for name in ("vectors.npy", "classes.npy"))
        return cls(words, _unit(vectors.astype(np.float32)), clusters)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / "words.json").write_text(json.dumps(self.words, ensure_ascii=False, separators=(",", ":")), "utf-8")
        np.save(folder / "vectors.npy", np.round(self.vectors * (127 / np.abs(self.vectors).max())).astype(np.int8))
        np.save(folder / "classes.npy", self.clusters.astype(np.int16))

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> "WordVectors":
        """The leading singular vectors of the words' positive mutual information with their contexts."""
        with needs_extra("transformers"):
            from sklearn.utils.extmath import randomized_svd

        text = [key for words in sentences for key in (" ", *map(vector_key, words), " ")]
        words = [word for word, count in Counter(text).most_common() if count >= _LEAST_COUNT and word != " "]
        # Row 0 is for the rare words, and row 1 for a sentence's edge.
        rows = {word: row for row, word in enumerate([" ", *words], 1)}
        information = _mutual_information(np.array([rows.get(word, 0) for word in text]), len(rows) + 1)
        left, strengths, _ = randomized_svd(information, WIDTH + 1, n_oversamples=20, n_iter=4, random_state=0)
        # The first vector holds little but a word's frequency.
        vectors = _unit((left * np.sqrt(strengths))[2:, 1:])
        return cls(words, vectors, _clusters(vectors))

    def classes(self) -> dict[str, list[int]]:
        return dict(zip(self.words, self.clusters.tolist(), strict=True))


def _mutual_information(ids: Ints, word_count: int) -> Any:
    """A sparse matrix, with a row for each word and a column for each common word in each kind of context."""
    from scipy import sparse

    contexts, shape = np.where(ids < _CONTEXT_WORDS, ids, 0), (word_count, _CONTEXT_WORDS)
    ones = np.ones(len(ids), np.float32)
    together = sparse.hstack(
        [
            sum(sparse.csr_array((weight * ones, (ids, np.roll(contexts, -by))), shape) for by, weight in kind.items())
            for kind in _CONTEXTS
        ]
    ).tocoo()
    smoothed = together.sum(axis=0) ** 0.75
    expected = together.sum(axis=1)[together.row] * (smoothed / smoothed.sum())[together.col]
    together.data = np.maximum(np.log(together.data / expected), 0)
    # Common words have long rows, which would otherwise take all the leading vectors.
    together.data /= (together.power(2).sum(axis=1)[together.row] + 1e-12) ** 0.25
    return together.tocsr().astype(np.float32)


def _clusters(vectors: Matrix) -> Ints:
    """Centres start at common words, whose vectors are the reliable ones."""
    from sklearn.cluster import KMeans

    rng, common = np.random.default_rng(0), np.unique(vectors[:_CONTEXT_WORDS], axis=0)
    starts = (rng.choice(common, min(count, len(common)), replace=False) for count in _CLASS_COUNTS)
    groupings = [KMeans(len(start), init=start, n_init=1, max_iter=15).fit_predict(vectors) for start in starts]
    return np.column_stack(groupings).astype(np.int64)


def _unit(rows: Matrix) -> Matrix:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)
