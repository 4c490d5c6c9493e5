"""The CRF annotator."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from cassis import Cas
from pydantic import Field

from cantemist_uima.annotators.crf.features import sentence_features
from cantemist_uima.annotators.crf.lexicon import Example, Lexicon
from cantemist_uima.annotators.crf.model import CrfModel, save_model
from cantemist_uima.core.annotator import Params, Trainable, Training
from cantemist_uima.core.cas import replace_candidates, replace_token_scores, sentences
from cantemist_uima.core.crfsuite import train_weights
from cantemist_uima.core.decoding import likely_runs
from cantemist_uima.core.progress import tracked
from cantemist_uima.core.spans import Span, without_overlaps
from cantemist_uima.core.tagging import gold_tags, with_rows
from cantemist_uima.core.tags import BIOES, OUTSIDE, tag_set
from cantemist_uima.core.text import folded
from cantemist_uima.core.typesystem import CANDIDATE, SENTENCE, TOKEN, TOKEN_SCORES

_SECONDS_AN_ITERATION = 2.5
_FOLDS = 10
#: A sentence's words as written, and as the lexicon sees them with their tags.
Tagged = tuple[list[str], Example]


class CrfParams(Params):
    c1: float = Field(0.05, ge=0)
    """L1 penalty. A higher one gives a smaller model."""
    c2: float = Field(1.0, ge=0)
    """L2 penalty."""
    iterations: int = Field(80, ge=1)
    """Most iterations of L-BFGS."""
    empty_share: float = Field(0.25, ge=0, le=1)
    """Share of the plainly empty sentences to train on: those with no mention and no likely word of one."""
    seed: int = 13
    """Seeds the choice of those sentences."""
    min_confidence: float = Field(0.4, ge=0.01, le=1)
    """Least probability of a span. The likelier of two overlapping spans wins."""


class CrfAnnotator(Trainable[CrfParams]):
    """A linear-chain CRF over BIOES tags, for any labels."""

    params_class = CrfParams
    fixed_by_training = ("c1", "c2", "iterations", "empty_share", "seed")
    reads = (SENTENCE, TOKEN)
    writes = (CANDIDATE, TOKEN_SCORES)

    def training_seconds(self) -> float:
        return self.params.iterations * _SECONDS_AN_ITERATION

    def fit(self, training: Training, folder: Path) -> None:
        folds: list[list[Tagged]] = [[] for _ in range(_FOLDS)]
        for number, cas in enumerate(training.documents):
            own = sentences(cas)
            for sentence, tags in zip(own, gold_tags(cas, own, BIOES), strict=True):
                folds[number % _FOLDS].append((sentence.words, (tuple(map(folded, sentence.words)), tags)))
        settings = {"c1": self.params.c1, "c2": self.params.c2, "max_iterations": self.params.iterations}
        settings["feature.possible_transitions"] = True
        weights = train_weights(self._examples(folds), settings, training.checkpoints)
        lexicon = Lexicon.learn([example for fold in folds for _, example in fold])
        save_model(weights, lexicon, tag_set(training.labels(), BIOES), folder)

    def _examples(self, folds: Sequence[list[Tagged]]) -> Iterator[tuple[list[list[str]], Sequence[str]]]:
        chance = random.Random(self.params.seed)
        for fold in tracked(folds, "Features", len(folds)):
            # Out of fold, or the CRF would learn to trust a lexicon that has seen the answers.
            lexicon = Lexicon.learn([example for other in folds if other is not fold for _, example in other])
            for words, (plain, tags) in fold:
                is_telling = set(tags) != {OUTSIDE} or any(lexicon.words.get(word) for word in plain)
                if is_telling or not lexicon.words or chance.random() < self.params.empty_share:
                    yield sentence_features(words, lexicon), tags

    def load(self, folder: Path | None) -> None:
        assert folder is not None
        self._model = CrfModel(folder)

    def process(self, batch: Sequence[Cas]) -> None:
        documents, tags = [sentences(cas) for cas in batch], self._model.tags
        lattice = self._model.lattice([sentence.words for own in documents for sentence in own])
        first_row = 0
        for cas, own in zip(batch, documents, strict=True):
            placed = with_rows(own, first_row)
            first_row += sum(len(sentence.words) for sentence in own)
            likely = [
                Span(sentence.tokens[first][0], sentence.tokens[stop - 1][1], label, chance)
                for sentence, rows in placed
                for first, stop, label, chance in likely_runs(lattice, tags, rows, self.params.min_confidence)
            ]
            replace_candidates(cas, self.name, without_overlaps(sorted(likely, key=lambda span: -(span.score or 0))))
            replace_token_scores(
                cas, self.name, tags, [(sentence, lattice.marginals[rows]) for sentence, rows in placed]
            )
