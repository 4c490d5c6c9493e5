"""Judging the mentions of one sentence, layer by layer."""

from collections import defaultdict
from collections.abc import Sequence

from cantemist_uima.annotators.context.affirmed import status_by_section
from cantemist_uima.annotators.context.passages import OpenCue, Passages
from cantemist_uima.annotators.context.reading import Reading
from cantemist_uima.annotators.context.scopes import Scope, first_reached, scopes
from cantemist_uima.annotators.context.status import UNCUED, Cued, Evidence, Status, cued_by, status_of
from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import AFFIRMED_LAYERS, MORPHOLOGY
from cantemist_uima.core.mentions import is_morphology, update_mention


class SentenceJudge:
    """Sets the status of one sentence's mentions."""

    def __init__(self, passages: Passages, sentence: int, found: Sequence[Annotation]) -> None:
        self._passages, self._sentence, self._evidence = passages, sentence, list[Evidence]()
        #: The tumours come first.
        self._layers: dict[str, list[Annotation]] = {MORPHOLOGY: []}
        self._affirmed: list[Annotation] = []
        for mention in found:
            layer = MORPHOLOGY if is_morphology(mention) else mention.label
            (self._affirmed if layer in AFFIRMED_LAYERS else self._layers.setdefault(layer, [])).append(mention)
        self._has_tumour = bool(self._layers[MORPHOLOGY])
        if not self._has_tumour and len(self._layers) > 1:
            del self._layers[MORPHOLOGY]

    def judge(self) -> list[Evidence]:
        passages, above = self._passages, self._passages.cues_above(self._sentence)
        reading = passages.reading(self._sentence) if above or passages.may_have_cues(self._sentence) else None
        if reading and (above or reading.has_cues):
            self._by_scopes(reading, above)
            return self._evidence
        for layer, found in self._layers.items():
            for mention in found:
                self._settle(mention, layer, UNCUED)
        for mention in self._affirmed:
            set_status(mention, status_by_section(mention, passages, self._has_tumour))
        return self._evidence

    def _by_scopes(self, reading: Reading, above: Sequence[OpenCue]) -> None:
        """Each layer is read with the tumours' names and its own, so no layer changes a tumour's status."""
        names = {layer: list(map(reading.words_of, found)) for layer, found in self._layers.items()}
        tumours, start = names.get(MORPHOLOGY, []), 0 if above or len(names) == 1 else first_reached(reading)
        for position, (layer, found) in enumerate(self._layers.items()):
            near: dict[int, list[Scope]] = {}
            if position == 0 or any(words.stop > start for words in names[layer]):
                reading.set_names(tumours if layer == MORPHOLOGY else tumours + names[layer])
                near = self._scopes_by_word(reading, above, is_recorded=position == 0)
            if position == 0:
                self._settle_affirmed(reading, near)
            for mention, words in zip(found, names[layer], strict=True):
                cued = UNCUED
                if not near.keys().isdisjoint(words):
                    nearby = list(dict.fromkeys([scope for index in words for scope in near.get(index, ())]))
                    cued = cued_by(nearby, mention, words, reading, self._passages)
                self._settle(mention, layer, cued)

    def _scopes_by_word(self, reading: Reading, above: Sequence[OpenCue], is_recorded: bool) -> dict[int, list[Scope]]:
        cued = [(scope, reading.offsets(scope.cue)) for scope in scopes(reading)]
        cued += [(scope, cue.offsets) for cue in above if (scope := cue.scope_in(reading))]
        near = defaultdict(list)
        for scope, offsets in cued:
            if is_recorded:
                self._evidence.append(Evidence(scope.rule.category, offsets, reading.offsets(scope.words)))
            for index in (*scope.cue[:1], *scope.words):
                near[index].append(scope)
        return near

    def _settle_affirmed(self, reading: Reading, near: dict[int, list[Scope]]) -> None:
        for mention in self._affirmed:
            words = reading.words_of(mention) if near else None
            kinds = [scope.rule.category for scope in near[words.start]] if words and words.start in near else ()
            set_status(mention, status_by_section(mention, self._passages, self._has_tumour, kinds))

    def _settle(self, mention: Annotation, layer: str, cued: Cued) -> None:
        status, evidence = status_of(mention, layer == MORPHOLOGY, cued, self._passages)
        set_status(mention, status)
        self._evidence += evidence


def set_status(mention: Annotation, status: Status) -> None:
    negated, uncertain, historical, subject = status
    update_mention(mention, negated=negated, uncertain=uncertain, historical=historical, subject=subject)
