"""The transformer tagger as an annotator. It imports torch only when it loads or trains."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from cassis import Cas

from cantemist_uima.annotators.transformer.exported import ExportedNetwork, is_exported
from cantemist_uima.annotators.transformer.params import TaggerParams
from cantemist_uima.annotators.transformer.scorer import Scorer
from cantemist_uima.annotators.transformer.spellings import Spellings
from cantemist_uima.annotators.transformer.windows import Encoded
from cantemist_uima.core.annotator import Annotator, Trainable, Training
from cantemist_uima.core.cas import Sentence, replace_candidates, sentences
from cantemist_uima.core.errors import CantemistError, DocumentError, needs_extra
from cantemist_uima.core.progress import log, tracked
from cantemist_uima.core.spans import Span
from cantemist_uima.core.typesystem import (
    CANDIDATE,
    DICTIONARY_FEATURE_COUNT,
    DICTIONARY_FEATURES,
    SENTENCE,
    TOKEN,
    TOKEN_SCORES,
)
from cantemist_uima.lang.language import has_models
from cantemist_uima.tagging.alignment import gold_tags, with_rows
from cantemist_uima.tagging.gate import GatedParams, check_gate, past_the_gate
from cantemist_uima.tagging.lattice import Floats, Lattice, rule_out_ill_formed, softmax
from cantemist_uima.tagging.scores import score_spans
from cantemist_uima.tagging.tags import BIOES, IOB, tag_set, tagged_runs
from cantemist_uima.tagging.token_scores import replace_token_scores

# A base-size encoder on two CPU cores, and the subwords of train-set and dev-set1.
_SUBWORDS_A_SECOND = 200
_SUBWORDS_WITH_MENTIONS, _SUBWORDS_WITHOUT = 380_000, 680_000
_FREE_AFTER_TRAINING = (*GatedParams.model_fields, "later_epochs", "device", "checkpoint_minutes")


class TransformerTagger(Trainable[TaggerParams]):
    """Tags each word with a Hugging Face encoder and a head. Unless exported, it needs the `transformers` extra."""

    params_class = TaggerParams
    fixed_by_training = tuple(name for name in TaggerParams.model_fields if name not in _FREE_AFTER_TRAINING)
    supports_warm_start = True
    ignored_in_training = (TOKEN_SCORES,)
    writes = (CANDIDATE, TOKEN_SCORES)

    def __init__(self, name: str, params: TaggerParams) -> None:
        super().__init__(name, params)
        self.reads = [SENTENCE, TOKEN]
        self.reads += [DICTIONARY_FEATURES] * (params.head == "dictionary") + [TOKEN_SCORES] * bool(params.gate)
        self.needs_training = not params.fine_tuned

    def check(self, earlier: Mapping[str, Annotator[Any]]) -> None:
        if self.params.fine_tuned and self.params.head != "linear":
            raise CantemistError("a fine_tuned encoder brings its own head, so head must be 'linear'.")
        if self.params.fine_tuned and (self.params.respell or self.params.layers):
            raise CantemistError("a fine_tuned encoder is used as it is, so respell and layers do not apply.")
        check_gate(self.params, earlier)

    def training_seconds(self) -> float:
        epoch = _SUBWORDS_WITH_MENTIONS + self.params.empty_share * _SUBWORDS_WITHOUT
        # A frozen encoder runs forward once, and its head costs about a seventh of fine-tuning.
        epochs = 1 / 3 + self.params.epochs / 7 if self.params.head == "bilstm_crf" else self.params.epochs
        return epochs * epoch / _SUBWORDS_A_SECOND

    def may_use_gpu(self, folder: Path | None) -> bool:
        return self.params.device != "cpu" and not (folder and is_exported(folder))

    def load(self, folder: Path | None) -> None:
        if folder and self.params.respell:
            self._spellings = Spellings.load(folder)
        if folder and is_exported(folder):
            self._network: Scorer = ExportedNetwork(folder)
            return
        with needs_extra("transformers"):
            from cantemist_uima.annotators.transformer.network import Network

        self._network = Network.load(self.params, folder) if folder else Network.from_classifier(self.params)

    def export(self, folder: Path, target: Path, words: Collection[str]) -> bool:
        if is_exported(folder):
            return False
        with needs_extra("transformers"):
            from cantemist_uima.annotators.transformer.export import export_network
            from cantemist_uima.annotators.transformer.network import Network

        if self.params.respell:
            (spellings := Spellings.load(folder)).save(target)
            words = spellings.respelt(words)
        if words and self.params.head == "dictionary":
            log.warning("The dictionary's features follow the encoder's own subwords, so all of them are kept")
            words = ()
        export_network(Network.load(self.params.model_copy(update={"device": "cpu"}), folder), words, target)
        return True

    def process(self, batch: Sequence[Cas]) -> None:
        if not (batch := list(filter(has_models, batch))):
            return
        for cas in batch:
            spans, scores = self._tag(cas, past_the_gate(cas, sentences(cas), self.params))
            replace_candidates(cas, self.name, spans)
            replace_token_scores(cas, self.name, self._network.tags, scores)

    def fit(self, training: Training, folder: Path) -> None:
        with needs_extra("transformers"):
            from cantemist_uima.annotators.transformer.network import Network
            from cantemist_uima.annotators.transformer.training import train

        params, scheme = self.params, BIOES if self.params.scheme == "bioes" else IOB
        if training.earlier is None:
            network = Network.untrained(params, tag_set(training.labels(), scheme))
        elif is_exported(training.earlier):
            raise CantemistError(f"{training.earlier} is an export. Go on from the model that it was made from.")
        else:
            network = Network.load(params, training.earlier)
            params = params.model_copy(
                update={"epochs": params.later_epochs, "learning_rate": params.learning_rate / 3}
            )
        self._network, tags = network, network.tags
        if not set(tag_set(training.labels(), scheme)) <= set(tags):
            raise CantemistError(f"The corpus has labels that {training.earlier} never learnt. Train without --from.")
        if params.respell:
            words = (word for cas in training.documents for sentence in sentences(cas) for word in sentence.words)
            self._spellings = Spellings.load(training.earlier) if training.earlier else Spellings.learn(words)
            self._spellings.save(folder)
        examples = []
        for cas in training.documents:
            every_sentence = sentences(cas)
            for encoded, gold in zip(
                self._encode(cas, every_sentence), gold_tags(cas, every_sentence, scheme), strict=True
            ):
                examples.append(Encoded(encoded.words, encoded.features, [tags.index(tag) for tag in gold]))

        def report(epoch: int) -> None:
            dev = tracked(training.dev, "Scoring dev", len(training.dev))
            score = score_spans((training.gold(cas), self._tag(cas, sentences(cas))[0]) for cas in dev)
            on_dev = f"; dev precision / recall / F1 {score}" if training.dev else ""
            log.info("Epoch %d of %d done%s", epoch, params.epochs, on_dev)

        train(network, examples, params, training.checkpoints, report)
        network.save(folder)

    def _encode(self, cas: Cas, chosen: Sequence[Sentence]) -> list[Encoded]:
        spelt = self._spellings.respelt if self.params.respell else list
        words = [self._network.subwords.ids(spelt(sentence.words)) for sentence in chosen]
        if self.params.head != "dictionary":
            return [Encoded(ids) for ids in words]
        stored = {item.begin: item.values.elements for item in cas.select(DICTIONARY_FEATURES)}
        return [
            Encoded(ids, _of_first_subwords(stored.get(s.begin, []), ids)) for s, ids in zip(chosen, words, strict=True)
        ]

    def _tag(self, cas: Cas, chosen: Sequence[Sentence]) -> tuple[list[Span], list[tuple[Sentence, Floats]]]:
        network = self._network
        scores = network.score(self._encode(cas, chosen))
        lengths = [len(sentence.words) for sentence in chosen]
        probabilities = softmax(scores)
        learnt = network.transitions()
        # A fine-tuned classifier's scheme may be IOB1 or any other, so there no sequence is ruled out.
        transitions = np.zeros((len(network.tags),) * 2)
        if not self.params.fine_tuned:
            transitions = rule_out_ill_formed(scores, lengths, network.tags)
        lattice = Lattice(scores, lengths, transitions if learnt is None else transitions + learnt)
        path, spans, by_sentence = lattice.best_path(), [], []
        for sentence, rows in with_rows(chosen):
            tags = path[rows].tolist()
            extra = self._undersampled_mass(lattice, rows)
            sentence_scores = (probabilities if learnt is None else lattice.marginals)[rows].copy()
            sentence_scores[:, 0] += extra
            by_sentence.append((sentence, sentence_scores / (1 + extra)))
            if extra and extra / (1 - self.params.empty_share) > lattice.probability(rows.start, tags):
                continue
            for first, stop, label in tagged_runs([network.tags[tag] for tag in tags]):
                # In IOB, only the next token's tag says that the mention has ended.
                probability = lattice.probability(rows.start + first, tags[first : stop + 1]) / (1 + extra)
                spans.append(Span(sentence.tokens[first][0], sentence.tokens[stop - 1][1], label, probability))
        return spans, by_sentence

    def _undersampled_mass(self, lattice: Lattice, rows: slice) -> float:
        """What to add to the probability that a sentence is empty, since training saw only a share of those."""
        share = self.params.empty_share
        if self.params.fine_tuned or self.params.hard_share is not None or share in (0, 1):
            return 0
        return lattice.probability(rows.start, [0] * (rows.stop - rows.start)) * (1 / share - 1)


def _of_first_subwords(values: Sequence[float], words: Sequence[tuple[int, ...]]) -> Floats:
    starts = np.cumsum([0, *map(len, words)])
    if len(values) != starts[-1] * DICTIONARY_FEATURE_COUNT:
        raise DocumentError(
            "its dictionary features do not fit the tagger's subwords. "
            "Run the dictionary step with the tagger's encoder."
        )
    return np.take(np.reshape(values, (-1, DICTIONARY_FEATURE_COUNT)), starts[:-1], axis=0)
