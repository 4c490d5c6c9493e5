"""The BiLSTM annotator. It imports torch only to train."""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from cassis import Cas

from cantemist_uima.annotators.bilstm.inputs import Inputs, Vocabulary
from cantemist_uima.annotators.bilstm.params import GRAPH_FILE, WEIGHTS_FILE, BiLstmParams
from cantemist_uima.annotators.bilstm.surroundings import Surroundings
from cantemist_uima.core.annotator import Annotator, Trainable, Training
from cantemist_uima.core.cas import Sentence, replace_candidates, sentences
from cantemist_uima.core.errors import needs_extra
from cantemist_uima.core.typesystem import CANDIDATE, SENTENCE, TOKEN, TOKEN_SCORES
from cantemist_uima.lang.language import has_models
from cantemist_uima.tagging.alignment import by_sentence
from cantemist_uima.tagging.decoding import decode_spans
from cantemist_uima.tagging.gate import GatedParams, check_gate, past_the_gate
from cantemist_uima.tagging.lattice import Floats, Lattice, rule_out_ill_formed, softmax
from cantemist_uima.tagging.onnx_session import open_session, threads
from cantemist_uima.tagging.token_scores import replace_token_scores

_SECONDS_AN_EPOCH = 35
_LEAST_CONFIDENCE = 0.5
_FREE_AFTER_TRAINING = (*GatedParams.model_fields, "later_epochs")


class BiLstmTagger(Trainable[BiLstmParams]):
    """Tags each word in BIOES with a small BiLSTM over word vectors. Training needs the `transformers` extra."""

    params_class = BiLstmParams
    fixed_by_training = tuple(name for name in BiLstmParams.model_fields if name not in _FREE_AFTER_TRAINING)
    supports_warm_start = True
    ignored_in_training = (TOKEN_SCORES,)
    writes = (CANDIDATE, TOKEN_SCORES)

    def __init__(self, name: str, params: BiLstmParams) -> None:
        super().__init__(name, params)
        self.reads = (SENTENCE, TOKEN, TOKEN_SCORES) if params.gate else (SENTENCE, TOKEN)

    def check(self, earlier: Mapping[str, Annotator[Any]]) -> None:
        check_gate(self.params, earlier)

    def training_seconds(self) -> float:
        return self.params.networks * self.params.epochs * _SECONDS_AN_EPOCH

    def can_start_from(self, folder: Path) -> bool:
        return (folder / WEIGHTS_FILE).is_file()

    def fit(self, training: Training, folder: Path) -> None:
        with needs_extra("transformers"):
            from cantemist_uima.annotators.bilstm.training import train_bilstm

        train_bilstm(training, self.params, folder)

    def export(self, folder: Path, target: Path, words: Collection[str]) -> bool:
        """The export lacks the full-precision weights, which only a warm start reads."""
        if not self.can_start_from(folder):
            return False
        shutil.copytree(folder, target, ignore=shutil.ignore_patterns(WEIGHTS_FILE), dirs_exist_ok=True)
        return True

    def load(self, folder: Path | None) -> None:
        assert folder is not None
        self._vocabulary = Vocabulary.load(folder)
        # One sentence is too little work to share among threads, so each thread takes whole sentences.
        self._session = open_session(folder / GRAPH_FILE, one_thread=True)
        # A model of format 1 reads no surroundings.
        self._input_names = [node.name for node in self._session.get_inputs()]

    def process(self, batch: Sequence[Cas]) -> None:
        if not (batch := list(filter(has_models, batch))):
            return
        tags, documents, inputs = self._vocabulary.tags, [], list[Inputs]()
        for cas in batch:
            every_sentence = sentences(cas)
            documents.append(past_the_gate(cas, every_sentence, self.params))
            inputs += self._inputs(every_sentence, set(map(id, documents[-1])))
        scores = np.concatenate([np.zeros((0, len(tags))), *self._score_all(inputs)])
        probabilities, lengths = softmax(scores), [len(one.words) for one in inputs]
        lattice = Lattice(scores, lengths, rule_out_ill_formed(scores, lengths, tags))
        found = decode_spans(lattice, tags, documents, _LEAST_CONFIDENCE)
        for cas, spans, matrices in zip(batch, found, by_sentence(probabilities, documents), strict=True):
            replace_candidates(cas, self.name, spans)
            replace_token_scores(cas, self.name, tags, matrices)

    def _inputs(self, every_sentence: Sequence[Sentence], wanted: Collection[int]) -> Iterator[Inputs]:
        """Of the sentences whose `id` is `wanted`. Another tool's sentences may share their offsets."""
        if not wanted:
            return
        vocabulary, document = self._vocabulary, [sentence.folded_words for sentence in every_sentence]
        surroundings = Surroundings(document, vocabulary.lexicon, vocabulary.knowledge)
        for number, sentence in enumerate(every_sentence):
            if id(sentence) in wanted:
                yield vocabulary.inputs(sentence.words, vocabulary.lexicon, surroundings.hints(number))

    def _score_all(self, inputs: Sequence[Inputs]) -> list[Floats]:
        """Each sentence runs alone: int8 arithmetic scales by all that is in a run, so a batch would change scores."""
        if threads() == 1:
            return list(map(self._score, inputs))
        with ThreadPoolExecutor(threads()) as pool:
            return list(pool.map(self._score, inputs))

    def _score(self, inputs: Inputs) -> Floats:
        scores = self._session.run(None, {name: getattr(inputs, name)[:, None] for name in self._input_names})[0]
        return np.asarray(scores[:, 0], np.float64)
