"""Which step makes which mentions, so that each replaces its own and leaves the other layers alone."""

from collections.abc import Collection, Sequence
from typing import Any

from cassis import Cas

from cantemist_uima.core.annotator import Annotator, Trainable
from cantemist_uima.core.cas import Annotation, remove_all
from cantemist_uima.core.mentions import is_own, layer_of, own_mentions, sources_of
from cantemist_uima.core.new_mentions import accept_candidates
from cantemist_uima.core.typesystem import CANDIDATE, MENTION
from cantemist_uima.tagging.gate import GatedParams


def is_fusion(step: Annotator[Any]) -> bool:
    return CANDIDATE in step.reads and MENTION in step.writes and MENTION not in step.reads


def mention_makers(steps: Sequence[Annotator[Any]]) -> dict[Annotator[Any], set[str]]:
    """Each fusion, and each recogniser that no fusion takes, with the steps whose candidates it makes mentions of."""
    makers, recognisers, taken = {}, list[Annotator[Any]](), set[str]()
    for step in steps:
        if is_fusion(step):
            makers[step] = {other.name for other in recognisers} if step.sources is None else set(step.sources)
            taken |= makers[step]
        elif CANDIDATE in step.writes:
            recognisers.append(step)
        # A gate only chooses sentences, unless it keeps those with sure mentions for itself.
        if isinstance(step.params, GatedParams) and step.params.gate and step.params.gate_on == "mention":
            taken.add(step.params.gate)
    return makers | {step: {step.name} for step in recognisers if step.name not in taken}


class Layers:
    """Clears what an earlier run left in the layers that the `chosen` steps write."""

    def __init__(self, steps: Sequence[Annotator[Any]], chosen: Collection[Annotator[Any]]) -> None:
        self.makers = mention_makers(steps)
        self._steps = steps
        self._every_source = {name for sources in self.makers.values() for name in sources}
        self._rerun = {name for step, sources in self.makers.items() if step in chosen for name in sources}
        self._not_rerun = [sources for step, sources in self.makers.items() if step not in chosen]

    def clear_own(self, cas: Cas) -> None:
        """Before any step: the mentions that these same steps made."""

        def is_stale(sources: frozenset[str]) -> bool:
            return bool(sources & self._rerun) and not any(sources <= kept for kept in self._not_rerun)

        remove_all(cas, [mention for mention in own_mentions(cas) if is_stale(sources_of(mention))])

    def clear_foreign(self, cas: Cas, maker: Annotator[Any]) -> None:
        """Once its candidates are there: another pipeline's mentions in the layers that `maker` writes."""
        if foreign := list(filter(self._is_foreign, cas.select(MENTION))):
            layers = self._labels(cas, maker)
            remove_all(cas, [mention for mention in foreign if layer_of(mention) in layers])

    def accept_candidates(self, cas: Cas, recogniser: Annotator[Any]) -> None:
        """Make mentions of them, in place of another pipeline's in the same layers."""
        # A trained step also writes the layers in which it found nothing.
        if isinstance(recogniser, Trainable):
            self.clear_foreign(cas, recogniser)
        accept_candidates(cas, recogniser.name, self._is_foreign)

    def _is_foreign(self, mention: Annotation) -> bool:
        return self._every_source.isdisjoint(sources_of(mention)) and is_own(mention)

    def _labels(self, cas: Cas, maker: Annotator[Any]) -> set[str]:
        sources = self.makers[maker]
        trained = [step for step in self._steps if step.name in sources and isinstance(step, Trainable)]
        proposed = {layer_of(item) for item in cas.select(CANDIDATE) if item.source in sources}
        return proposed.union(*(step.learnt_labels for step in trained))
