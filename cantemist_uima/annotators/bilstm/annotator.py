"""The BiLSTM annotator. It imports torch only to train."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from cassis import Cas

from cantemist_uima.annotators.bilstm.inputs import Vocabulary, common_traits
from cantemist_uima.annotators.bilstm.params import BiLstmParams
from cantemist_uima.core.annotator import Annotator, Trainable, Training
from cantemist_uima.core.cas import Sentence, replace_candidates, replace_token_scores
from cantemist_uima.core.decoding import likely_spans
from cantemist_uima.core.errors import needs_extra
from cantemist_uima.core.gate import GatedParams, check_gate, past_the_gate, shares_seen
from cantemist_uima.core.lattice import Floats, Lattice, rule_out_ill_formed, softmax
from cantemist_uima.core.lexicon import Lexicon, out_of_fold, tagged_folds
from cantemist_uima.core.onnx_session import open_session
from cantemist_uima.core.tagging import with_rows
from cantemist_uima.core.tags import BIOES, OUTSIDE, tag_set
from cantemist_uima.core.typesystem import CANDIDATE, SENTENCE, TOKEN, TOKEN_SCORES
from cantemist_uima.core.vectors import WordVectors

_GRAPH_FILE = "bilstm.onnx"
_SECONDS_AN_EPOCH = 45
_LEAST_CONFIDENCE = 0.5


class BiLstmTagger(Trainable[BiLstmParams]):
    """Tags each word in BIOES with a small BiLSTM over word vectors. Training needs the `transformers` extra."""

    params_class = BiLstmParams
    fixed_by_training = tuple(name for name in BiLstmParams.model_fields if name not in GatedParams.model_fields)
    ignored_in_training = (TOKEN_SCORES,)
    writes = (CANDIDATE, TOKEN_SCORES)

    def __init__(self, name: str, params: BiLstmParams) -> None:
        super().__init__(name, params)
        self.reads = (SENTENCE, TOKEN, TOKEN_SCORES) if params.gate else (SENTENCE, TOKEN)

    def check(self, earlier: Mapping[str, Annotator[Any]]) -> None:
        check_gate(self.params, earlier)

    def training_seconds(self) -> float:
        return self.params.epochs * _SECONDS_AN_EPOCH

    def fit(self, training: Training, folder: Path) -> None:
        with needs_extra("transformers"):
            from cantemist_uima.annotators.bilstm.network import train

        folds, tags, known = tagged_folds(training.documents), tag_set(training.labels(), BIOES), WordVectors.bundled()
        every = [sentence for fold in folds for sentence in fold]
        in_mentions = {word for s in every for word, tag in zip(s.plain, s.tags, strict=True) if tag != OUTSIDE}
        traits = common_traits([sentence.words for sentence in every], in_mentions)
        vocabulary = Vocabulary(tags, traits, known.words, Lexicon.learn(every))
        inputs = [vocabulary.inputs(sentence.words, lexicon) for sentence, lexicon in out_of_fold(folds)]
        gold = [[tags.index(tag) for tag in sentence.tags] for sentence in every]
        shares = shares_seen([(s.plain, own) for s, own in zip(every, gold, strict=True)], 1, self.params.empty_share)
        train(
            list(zip(inputs, gold, shares, strict=True)), vocabulary, known.vectors, self.params, folder / _GRAPH_FILE
        )
        vocabulary.save(folder)

    def load(self, folder: Path | None) -> None:
        assert folder is not None
        self._vocabulary, self._session = Vocabulary.load(folder), open_session(folder / _GRAPH_FILE)

    def process(self, batch: Sequence[Cas]) -> None:
        tags = self._vocabulary.tags
        for cas in batch:
            own = past_the_gate(cas, self.params)
            scores, lengths = (
                np.concatenate([np.zeros((0, len(tags))), *map(self._score, own)]),
                [len(s.words) for s in own],
            )
            chances, placed = softmax(scores), with_rows(own)
            lattice = Lattice(scores, lengths, rule_out_ill_formed(scores, lengths, tags))
            replace_candidates(cas, self.name, likely_spans(lattice, tags, placed, _LEAST_CONFIDENCE))
            replace_token_scores(cas, self.name, tags, [(sentence, chances[rows]) for sentence, rows in placed])

    def _score(self, sentence: Sentence) -> Floats:
        inputs = self._vocabulary.inputs(sentence.words, self._vocabulary.lexicon)
        scores = self._session.run(None, {name: array[:, None] for name, array in inputs._asdict().items()})[0]
        return np.asarray(scores[:, 0], np.float64)
