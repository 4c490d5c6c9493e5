"""Each token's probability for each tag, as the CAS holds them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from cassis import Cas

from cantemist_uima.core.cas import DECIMALS, Sentence, decoded_once, replace_written, sentences, written_by
from cantemist_uima.core.deferred import deferred_rows
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.spans import Offsets
from cantemist_uima.core.typesystem import TOKEN_SCORES
from cantemist_uima.tagging.lattice import Floats


class TokenScores(NamedTuple):
    """Steps share the matrices, so those are read-only."""

    tags: list[str]
    #: By the sentence's beginning: a row for each token and a column for each tag. The first tag is "O".
    matrices: dict[int, Floats]
    #: By the sentence's beginning: the lowest probability of "O" among its tokens.
    least_outside: dict[int, float]


@dataclass(eq=False, slots=True)
class _Matrix:
    """What one annotation holds."""

    begin: int
    end: int
    #: One row after another.
    values: Floats
    #: Joined by tabs. Only token scores have them.
    tags: str | None


def replace_matrices(
    cas: Cas, type_name: str, source: str, matrices: Iterable[tuple[Sentence, Floats]], tags: str | None = None
) -> None:
    """One annotation a sentence, not one a token: that halves the time to write XMI."""
    matrices = list(matrices)
    flat = np.concatenate([np.empty(0), *(matrix for _, matrix in matrices)], axis=None).round(DECIMALS)
    flat.setflags(write=False)
    rows, stop = [], 0
    for sentence, matrix in matrices:
        start, stop = stop, stop + matrix.size
        rows.append(_Matrix(sentence.begin, sentence.end, flat[start:stop], tags))
    array = cas.typesystem.get_type("uima.cas.FloatArray")
    shared = {"source": source} if tags is None else {"source": source, "tags": tags}

    def features(row: _Matrix) -> dict[str, Any]:
        return {"begin": row.begin, "end": row.end, "values": array(elements=row.values.tolist()), **shared}

    replace_written(cas, type_name, source, rows, features)


def replace_token_scores(cas: Cas, source: str, tags: Sequence[str], scores: Iterable[tuple[Sentence, Floats]]) -> None:
    replace_matrices(cas, TOKEN_SCORES, source, scores, "\t".join(tags))


def token_scores(cas: Cas, source: str, every_sentence: Sequence[Sentence]) -> TokenScores:
    """What the step `source` wrote. A step behind a gate leaves sentences out."""
    if (stored := deferred_rows(cas, TOKEN_SCORES, source)) is None:
        stored = [
            _Matrix(item.begin, item.end, np.array(item.values.elements, np.float64), item.tags)
            for item in written_by(cas, TOKEN_SCORES, source)
        ]
    decode = partial(_decoded, source, stored, every_sentence)
    return decoded_once(cas, (TOKEN_SCORES, source), (stored, list(every_sentence)), decode)


def _decoded(source: str, stored: Iterable[_Matrix], every_sentence: Sequence[Sentence]) -> TokenScores:
    sizes = {(sentence.begin, sentence.end): len(sentence.tokens) for sentence in every_sentence}
    tags, matrices, least_outside = [], {}, {}
    for one in stored:
        tags = (one.tags or "").split("\t")
        if len(one.values) != len(tags) * sizes.get((one.begin, one.end), -1):
            raise DocumentError(f"its tokens have changed since the step '{source}' ran. Run that step again.")
        matrices[one.begin] = one.values.reshape(-1, len(tags))
        least_outside[one.begin] = min(one.values[:: len(tags)].tolist())
    return TokenScores(tags, matrices, least_outside)


def outside_probabilities(cas: Cas, source: str) -> dict[Offsets, float]:
    """For each token that the step `source` scored, its probability of being in no mention."""
    every_sentence = sentences(cas)
    matrices = token_scores(cas, source, every_sentence).matrices
    return {
        token: probability
        for sentence in every_sentence
        if sentence.begin in matrices
        for token, probability in zip(sentence.tokens, matrices[sentence.begin][:, 0].tolist(), strict=True)
    }
