"""The CRF annotator."""

import random
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from cassis import Cas
from pydantic import Field

from cantemist_uima.annotators.crf.features import (
    Classes,
    Example,
    sentence_features,
    without_rare_features,
    word_features,
)
from cantemist_uima.annotators.crf.model import CrfModel, save_model
from cantemist_uima.core.annotator import Params, Trainable, Training
from cantemist_uima.core.cas import replace_candidates, sentences
from cantemist_uima.core.typesystem import CANDIDATE, SENTENCE, TOKEN, TOKEN_SCORES
from cantemist_uima.lang.language import has_models
from cantemist_uima.tagging.alignment import by_sentence
from cantemist_uima.tagging.decoding import decode_spans
from cantemist_uima.tagging.lexicon import Lexicon, Tagged, out_of_fold, tagged_sentences
from cantemist_uima.tagging.tags import BIOES, OUTSIDE, tag_set
from cantemist_uima.tagging.token_scores import replace_token_scores
from cantemist_uima.tagging.traits import WordKnowledge
from cantemist_uima.tagging.vectors import WordVectors

_SECONDS_AN_ITERATION = 4
_USUAL_CONFIDENCE = 0.4


class CrfParams(Params):
    c1: float = Field(0.05, ge=0)
    """L1 penalty. A higher one gives a smaller model."""
    c2: float = Field(1.0, ge=0)
    """L2 penalty."""
    iterations: int = Field(80, ge=1)
    """Most iterations of L-BFGS."""
    empty_share: float = Field(0.25, ge=0, le=1)
    """Sampling rate for easy negatives: sentences with no mention and no tumour-like word."""
    seed: int = 13
    """Seeds the choice of those sentences."""
    min_confidence: float = Field(_USUAL_CONFIDENCE, ge=0.01, le=1)
    """Least probability of a span. The likelier of two overlapping spans wins."""
    min_presence: float | None = Field(None, gt=0, le=1)
    """A word that is this likely to be in some mention gets its likeliest span, even below `min_confidence`.
    A `min_confidence` above its default turns this off."""


class CrfAnnotator(Trainable[CrfParams]):
    """A linear-chain CRF over BIOES tags, for any labels."""

    params_class = CrfParams
    fixed_by_training = ("c1", "c2", "iterations", "empty_share", "seed")
    reads = (SENTENCE, TOKEN)
    writes = (CANDIDATE, TOKEN_SCORES)

    @property
    def raised_threshold(self) -> float:
        """The least confidence that the user has asked for, or 0. Later steps that add mentions keep to it too."""
        return self.params.min_confidence if self.params.min_confidence > _USUAL_CONFIDENCE else 0

    def training_seconds(self) -> float:
        return self.params.iterations * _SECONDS_AN_ITERATION

    def fit(self, training: Training, folder: Path) -> None:
        from cantemist_uima.tagging.crfsuite import train_weights

        documents = list(map(tagged_sentences, training.documents))
        classes, knowledge = WordVectors.bundled().classes(), WordKnowledge.current()
        examples = without_rare_features(list(self._examples(documents, classes, knowledge)))
        settings = {"c1": self.params.c1, "c2": self.params.c2, "max_iterations": self.params.iterations}
        settings["feature.possible_transitions"] = True
        weights = train_weights(examples, settings, training.checkpoints)
        lexicon = Lexicon.learn([sentence for document in documents for sentence in document])
        save_model(weights, lexicon, classes, tag_set(training.labels(), BIOES), folder, knowledge)

    def _examples(
        self, documents: Sequence[list[Tagged]], classes: Classes, knowledge: WordKnowledge
    ) -> Iterator[Example]:
        rng = random.Random(self.params.seed)
        of_word = cache(partial(word_features, classes=classes, knowledge=knowledge))
        for document, lexicon in out_of_fold(documents):
            for words, plain, tags in document:
                is_easy = set(tags) == {OUTSIDE} and lexicon.words and not any(map(lexicon.words.get, plain))
                if not is_easy or rng.random() < self.params.empty_share:
                    yield sentence_features(words, lexicon, of_word), tags

    def load(self, folder: Path | None) -> None:
        assert folder is not None
        self._model = CrfModel(folder)

    def process(self, batch: Sequence[Cas]) -> None:
        if not (batch := list(filter(has_models, batch))):
            return
        documents, tags, params = [sentences(cas) for cas in batch], self._model.tags, self.params
        lattice = self._model.lattice([sentence for document in documents for sentence in document])
        min_presence = None if self.raised_threshold else params.min_presence
        found = decode_spans(lattice, tags, documents, params.min_confidence, min_presence)
        for cas, spans, scores in zip(batch, found, by_sentence(lattice.marginals, documents), strict=True):
            replace_candidates(cas, self.name, spans)
            replace_token_scores(cas, self.name, tags, scores)
