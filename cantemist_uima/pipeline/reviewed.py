"""Running a pipeline over documents whose annotations are final."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from cassis import Cas

from cantemist_uima.core.annotator import Annotator
from cantemist_uima.core.cas import Annotation, add, candidates, remove_all
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.mentions import hold, is_morphology_code, is_own, layer_of, mentions, span_of, update_mention
from cantemist_uima.core.review import set_reviewed, tidy_mentions
from cantemist_uima.core.spans import Span, SpanIndex
from cantemist_uima.core.typesystem import CANDIDATE, STEP
from cantemist_uima.fields import schema_in
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.pipeline.assembly import finds_mentions, is_trained
from cantemist_uima.pipeline.typed_values import standardise

#: The step that a document records if it came with no record of any, so that all its layers stay final.
_OTHER_TOOL = "other_tool"


def take_corrections(cas: Cas, strictly: bool) -> None:
    """Make the mentions that people made or changed safe from the steps. `strictly`, each must be readable."""
    tidy_mentions(cas)
    for mention in mentions(cas):
        if not is_own(mention):
            # Passing over it would leave a tumour, or its correction, out of the record without a word.
            if (faults := standardise(mention, schema_in(cas))) and strictly:
                place = f"the {layer_of(mention)} mention at {mention.begin}-{mention.end}"
                raise DocumentError(f"{place}: {faults[0]}. Correct it, or leave it empty to have it filled in.")
            hold(mention)
            mention.term = mention.term or _code_name(mention)


def _code_name(mention: Annotation) -> str | None:
    """The name of a code that no coder gave."""
    return tumour_vocabulary().name(mention.code) if is_morphology_code(mention.code) else None


def has_no_history(cas: Cas) -> bool:
    """It has mentions, and nothing tells which of them a pipeline wrote: BRAT without its .meta file, say."""
    found = mentions(cas)
    return bool(found) and not cas.select(STEP) and not any(mention.stamp for mention in found)


def stamp_from(cas: Cas, predicted: Cas) -> None:
    """Stamp each mention as the predicted one in its place, so that only what differs counts as a person's.

    Otherwise a corrected code would weigh no more in a tumour's record than the codes that were left alone.
    """
    tidy_mentions(cas)
    stamps = {span_of(mention): mention.stamp for mention in mentions(predicted)}
    index = SpanIndex(stamps)
    for mention in mentions(cas):
        if alike := [s for s in index.overlapping(mention.begin, mention.end) if layer_of(s) == layer_of(mention)]:
            mention.stamp = stamps[_nearest(alike, mention)]


def _nearest(spans: Sequence[Span], mention: Annotation) -> Span:
    return min(spans, key=lambda s: (abs(s.begin - mention.begin) + abs(s.end - mention.end), s.code != mention.code))


def needless_steps(
    steps: Sequence[Annotator[Any]], makers: Mapping[Annotator[Any], Collection[str]]
) -> list[Annotator[Any]]:
    """The trained recognisers and what is fused with them. Rules still run, to fill in values that are left empty."""
    trained = {step.name for step in steps if finds_mentions(step) and is_trained(step)}
    fused = {name for step, sources in makers.items() if trained & {*sources} for name in (step.name, *sources)}
    return [step for step in steps if step.name in trained | fused]


class Review:
    """Holds one document to the mentions that it came with.

    A layer is open only if the document records the steps that ran on it, and none of them could have written it:
    nobody has reviewed, or deleted, what was never looked for.
    """

    def __init__(self, cas: Cas) -> None:
        self._cas, self._kept = cas, mentions(cas)
        if not cas.select(STEP):
            add(cas, STEP, name=_OTHER_TOOL, annotator=_OTHER_TOOL)
        set_reviewed(cas, True)
        self._ran = {name for record in cas.select(STEP) for name in (record.name, record.annotator)}
        self._final_layers = {MORPHOLOGY, *map(layer_of, [*self._kept, *cas.select(CANDIDATE)])}
        #: Other layers were found and left out, though nothing shows that anyone has reviewed them.
        self.may_lack_layers = False

    def settle(self, names: Collection[str]) -> None:
        """After a step: drop the mentions that it may not add. `names` are its recognisers and their annotators."""
        is_new_step, kept = bool(names) and self._ran.isdisjoint([_OTHER_TOOL, *names]), set(map(id, self._kept))
        added = [mention for mention in mentions(self._cas) if id(mention) not in kept]
        if _OTHER_TOOL in self._ran and self._final_layers == {MORPHOLOGY}:
            self.may_lack_layers |= any(layer_of(mention) != MORPHOLOGY for mention in added)
        remove_all(self._cas, [m for m in added if not is_new_step or layer_of(m) in self._final_layers])
        self._kept = mentions(self._cas)

    def fill_in(self, source: str) -> None:
        """A mention that lacks a code or a value takes those of a candidate of its layer that it overlaps."""
        proposed = SpanIndex(candidates(self._cas, source))
        for mention in self._kept:
            if fitting := [span for span in proposed.overlapping(mention.begin, mention.end) if _fits(span, mention)]:
                best = _nearest(fitting, mention)
                update_mention(mention, code=best.code, value=best.value)


def _fits(span: Span, mention: Annotation) -> bool:
    """One more word can change a morphology code, so there the offsets must agree."""
    is_exact = (span.begin, span.end) == (mention.begin, mention.end)
    return layer_of(span) == layer_of(mention) and (is_exact or layer_of(span) != MORPHOLOGY)
