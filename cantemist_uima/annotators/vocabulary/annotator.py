"""The vocabulary annotator."""

from collections.abc import Mapping, Sequence, Set
from itertools import filterfalse
from typing import Any

from cassis import Cas
from pydantic import Field

from cantemist_uima.annotators.vocabulary.proposals import changes
from cantemist_uima.core.annotator import Annotator, Params, Trainable
from cantemist_uima.core.cas import remove_all, sentences, written_by
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.mentions import (
    add_mention,
    is_own,
    layer_mentions,
    layer_of,
    mark_as_own,
    sources_of,
    span_of,
    values_set_by_person,
)
from cantemist_uima.core.spans import Span, SpanIndex
from cantemist_uima.core.typesystem import CANDIDATE, MENTION, SENTENCE, TOKEN, TOKEN_SCORES
from cantemist_uima.lang.language import has_models, language_of
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.scans import restored_text


class VocabularyParams(Params):
    label: str | None = Field(None, min_length=1)
    """The layer of tumours. Unset, it is MORFOLOGIA_NEOPLASIA, and the step does nothing after taggers that were
    trained on other labels only."""
    min_confidence: float = Field(0, ge=0, le=1)
    """Leave out additions and longer spans whose confidence is lower. A raised `threshold` of the fusion before it,
    or `min_confidence` of the CRF, does so too."""


class VocabularyAnnotator(Annotator[VocabularyParams]):
    """Adds the names of tumours that earlier steps missed, and lengthens a mention that cuts a name short.

    It drops a mention that is an ambiguous abbreviation with no support in its document, or part of a phrase such
    as "virus del papiloma". It needs no training.
    """

    params_class = VocabularyParams
    reads = (SENTENCE, TOKEN, MENTION)
    writes = (MENTION,)
    _taggers: Sequence[Trainable[Any]] = ()
    _guessing_steps: Set[str] = frozenset()
    _raised_threshold = 0.0

    def check(self, earlier: Mapping[str, Annotator[Any]]) -> None:
        self._taggers = [step for step in earlier.values() if isinstance(step, Trainable) and CANDIDATE in step.writes]
        self._guessing_steps = {self.name, *(name for name, step in earlier.items() if TOKEN_SCORES in step.writes)}
        # A user who has raised a threshold wants no less sure mentions from this step either.
        thresholds = [step.raised_threshold for step in earlier.values() if hasattr(step, "raised_threshold")]
        self._raised_threshold = thresholds[-1] if thresholds else 0.0

    def process(self, batch: Sequence[Cas]) -> None:
        learnt = {label for tagger in self._taggers for label in tagger.learnt_labels}
        if self.params.label or not learnt or MORPHOLOGY in learnt:
            for cas in batch:
                self._annotate(cas, self.params.label or MORPHOLOGY)

    def _annotate(self, cas: Cas, label: str) -> None:
        remove_all(cas, list(filter(is_own, written_by(cas, MENTION, self.name))))
        layer = {(m.begin, m.end): m for m in layer_mentions(cas, label) if m.begin < m.end and is_own(m)}
        # A person may also have moved a mention to another layer.
        by_people = SpanIndex(
            span_of(m)
            for m in filterfalse(is_own, cas.select(MENTION))
            if m.begin < m.end and (layer_of(m) == label or (m.source and "label" in values_set_by_person(m)))
        )
        language, text = language_of(cas), restored_text(cas)
        found = list(map(span_of, layer.values()))
        proposals, rejected = changes(language, text, sentences(cas), found, has_taggers=has_models(cas))
        remove_all(cas, [layer[span.begin, span.end] for span in filter(self._is_a_guess, rejected)])
        threshold = max(self.params.min_confidence, self._raised_threshold)
        for proposal in proposals:
            is_taken = by_people.overlapping(proposal.begin, proposal.end)
            if is_taken or proposal.confidence < threshold or not all(map(self._is_a_guess, proposal.replaced)):
                continue
            remove_all(cas, [layer[span.begin, span.end] for span in proposal.replaced])
            sources = [source for span in proposal.replaced for source in (span.source or "").split("+") if source]
            source = "+".join(dict.fromkeys([*sources, self.name]))
            span = Span(proposal.begin, proposal.end, label, proposal.confidence, source=source)
            mention = add_mention(cas, span)
            for name, value in tumour_vocabulary(language).coding(proposal.reading).items() if proposal.reading else ():
                setattr(mention, name, value)
            mark_as_own(mention)

    def _is_a_guess(self, span: Span) -> bool:
        """Only taggers found it. What the user's own terms or patterns find is meant as it is."""
        return sources_of(span) <= self._guessing_steps
