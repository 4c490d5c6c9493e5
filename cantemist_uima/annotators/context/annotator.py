"""The context annotator."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from cassis import Cas

from cantemist_uima.annotators.context.affirmed import status_by_section
from cantemist_uima.annotators.context.cues import HEDGE, UNCERTAINTY, Cues
from cantemist_uima.annotators.context.forms import Forms
from cantemist_uima.annotators.context.passages import Passages
from cantemist_uima.annotators.context.scopes import Scope, scopes
from cantemist_uima.annotators.context.status import Evidence, Status, status_of
from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.cas import Annotation, add, remove_all
from cantemist_uima.core.labels import AFFIRMED_LAYERS, MORPHOLOGY
from cantemist_uima.core.mentions import is_morphology, layer_of, mentions, update_mention
from cantemist_uima.core.spans import overlapping_indices
from cantemist_uima.core.typesystem import CONTEXT_CUE, CONTEXT_SCOPE, MENTION, SENTENCE, TOKEN
from cantemist_uima.lang.language import get_language, language_of


class ContextParams(Params):
    cues: Path | None = None
    """Your own file of cues, in place of the bundled Spanish one."""
    family_section: str = "antecedentes_familiares"
    """Mentions in this section are a relative's, until it speaks of the patient."""
    every_sentence: bool = False
    """Record cues and scopes in sentences without a mention too."""
    answers: Path | None = None
    """Your own file of a checklist's answers, in place of the bundled Spanish one."""


class ContextAnnotator(Annotator[ContextParams]):
    """Sets `negated`, `uncertain`, `historical` and `subject` on each mention, and records each cue with its scope."""

    params_class = ContextParams
    reads = (SENTENCE, TOKEN, MENTION)
    writes = (CONTEXT_CUE, CONTEXT_SCOPE, MENTION)

    def load(self, folder: Path | None) -> None:
        self._cues = Cues(get_language(), self.params.cues) if self.params.cues else None
        self._forms = Forms(get_language(), self.params.answers) if self.params.answers else None

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            remove_all(cas, [*cas.select(CONTEXT_SCOPE), *cas.select(CONTEXT_CUE)])
            passages = self._passages(cas)
            by_sentence: dict[int, list[Annotation]] = defaultdict(list)
            affirmed: dict[int, list[Annotation]] = defaultdict(list)
            for mention in mentions(cas):
                if around := overlapping_indices(passages.offsets, mention.begin, mention.end):
                    (affirmed if mention.label in AFFIRMED_LAYERS else by_sentence)[around[0]].append(mention)
                else:
                    update_mention(mention, **Status()._asdict())
            for index, found in affirmed.items():
                if index in by_sentence:
                    by_sentence[index] += found
                    continue
                follows_tumour = any(map(is_morphology, by_sentence.get(index - 1, ())))
                for mention in found:
                    update_mention(mention, **status_by_section(mention, passages, follows_tumour)._asdict())
            indices = range(len(passages.sentences)) if self.params.every_sentence else sorted(by_sentence)
            for kind, cue, scope in dict.fromkeys(e for i in indices for e in self._judge(passages, i, by_sentence[i])):
                kind = UNCERTAINTY if kind == HEDGE else kind
                marked = add(cas, CONTEXT_CUE, begin=cue[0], end=cue[1], kind=kind)
                add(cas, CONTEXT_SCOPE, begin=scope[0], end=scope[1], kind=kind, cue=marked)

    def _passages(self, cas: Cas) -> Passages:
        language = language_of(cas)
        cues, forms = (self._cues, self._forms) if language is get_language() else (None, None)
        return Passages(cas, cues or language.get(Cues), forms or language.get(Forms), self.params.family_section)

    def _judge(self, passages: Passages, sentence: int, found: Sequence[Annotation]) -> Iterator[Evidence]:
        """Each layer is read with the tumours' names and its own, so no layer changes a tumour's status."""
        reading = passages.reading(sentence)
        layers: dict[str, list[tuple[Annotation, range]]] = defaultdict(list)
        affirmed: list[tuple[Annotation, range]] = []
        for mention in found:
            words = overlapping_indices(reading.tokens, mention.begin, mention.end)
            layer = MORPHOLOGY if is_morphology(mention) else layer_of(mention)
            (affirmed if layer in AFFIRMED_LAYERS else layers[layer]).append((mention, words))
        tumours = [words for _, words in layers.get(MORPHOLOGY, ())]
        for position, layer in enumerate(sorted(layers, key=lambda label: label != MORPHOLOGY) or [MORPHOLOGY]):
            reading.set_names([*tumours, *(words for _, words in layers[layer])])
            cued = [(scope, reading.offsets(scope.cue)) for scope in scopes(reading)] if reading.has_cues else []
            cued += passages.inherited(reading)
            near: dict[int, list[Scope]] = defaultdict(list)
            for scope, cue in cued:
                if position == 0:
                    yield Evidence(scope.rule.category, cue, reading.offsets(scope.words))
                for index in (*scope.cue[:1], *scope.words):
                    near[index].append(scope)
            for mention, words in layers[layer]:
                nearby = list(dict.fromkeys(scope for index in words for scope in near[index])) if cued else []
                status, evidence = status_of(mention, words, nearby, reading, passages)
                update_mention(mention, **status._asdict())
                yield from evidence
            for mention, words in affirmed if position == 0 else ():
                kinds = {scope.rule.category for scope in near[words.start]} if words else set()
                update_mention(mention, **status_by_section(mention, passages, bool(tumours), kinds)._asdict())
