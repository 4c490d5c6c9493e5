"""The fusion annotator: several steps' candidates in, final mentions out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from cassis import Cas
from pydantic import Field, PositiveFloat

from cantemist_uima.annotators.fusion.product import product_spans
from cantemist_uima.core.annotator import COMMA_SEPARATED, Annotator, Names, Params
from cantemist_uima.core.cas import candidates, offsets_of, rounded
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.new_mentions import add_mentions
from cantemist_uima.core.spans import Span, SpanIndex, overlapping_indices
from cantemist_uima.core.typesystem import CANDIDATE, MENTION, SENTENCE, TOKEN, TOKEN_SCORES
from cantemist_uima.lang.language import has_models
from cantemist_uima.tagging.gate import GatedParams
from cantemist_uima.tagging.token_scores import outside_probabilities

_USUAL_THRESHOLD = 0.5


class FusionParams(Params):
    sources: Names = Field(min_length=1)
    """The steps to combine, most trusted first. For `boost`, the first is the tagger. A disabled one is skipped."""
    strategy: Literal["boost", "product", "union", "intersection", "priority"] = "boost"
    """`boost`: the paper's rule. `product`: the likely spans under the weighted product of the sources' BIOES token
    scores. `union`: every span. `intersection`: spans that all propose. `priority`: an earlier source wins an
    overlap."""
    weights: Annotated[tuple[PositiveFloat, ...], COMMA_SEPARATED] = ()
    """For `product`: the power of each source's scores. Unset, they are equal and sum to 1. A lower sum makes
    confidences more modest."""
    boost: float = Field(0.15, ge=0, le=1)
    """Added to the mention probability of a token that the tagger left out and another source matched."""
    threshold: float = Field(_USUAL_THRESHOLD, ge=0, le=1)
    """For `boost`: if one such token then passes this, the whole match becomes a mention. For `product`: the least
    confidence of a mention."""
    min_presence: float | None = Field(None, gt=0, le=1)
    """For `product`: a word that is this likely to be in some mention gets its likeliest span, even below
    `threshold`. A `threshold` above its default turns this off."""


class Fusion(Annotator[FusionParams]):
    """Combines the candidates of several steps into final mentions."""

    params_class = FusionParams
    writes = (MENTION,)

    def __init__(self, name: str, params: FusionParams) -> None:
        super().__init__(name, params)
        self.sources = params.sources
        self.reads = (
            (CANDIDATE, SENTENCE, TOKEN, TOKEN_SCORES) if params.strategy in ("boost", "product") else (CANDIDATE,)
        )

    @property
    def raised_threshold(self) -> float:
        """The least confidence that the user has asked for, or 0. Later steps that add mentions keep to it too."""
        is_raised = self.params.strategy == "product" and self.params.threshold > _USUAL_THRESHOLD
        return self.params.threshold if is_raised else 0

    def skip_disabled(self, names: Collection[str]) -> None:
        """A disabled source is left out, and so is its weight. If all are, `check` reports the first."""
        sources, weights = self.params.sources, self.params.weights
        self.sources = tuple(source for source in sources if source not in names) or sources
        if len(weights) == len(sources):
            weights = tuple(weight for source, weight in zip(sources, weights, strict=True) if source in self.sources)
        self.params = self.params.model_copy(update={"sources": self.sources, "weights": weights})

    def check(self, earlier: Mapping[str, Annotator[Any]]) -> None:
        recognisers = [name for name, step in earlier.items() if CANDIDATE in step.writes]
        for source in self.params.sources:
            if source not in recognisers:
                raise CantemistError(
                    f"'sources': no earlier step '{source}' writes candidates. {suggest(source, recognisers)}"
                )
            self._check_sure_mentions_are_kept(source, earlier[source].params)
        first = self.params.sources[0]
        if self.params.strategy == "boost" and TOKEN_SCORES not in earlier[first].writes:
            raise CantemistError(f"'sources': boost needs a tagger first, and '{first}' writes no token scores.")
        if len(self.params.weights) not in (0, len(self.params.sources)):
            raise CantemistError(f"'weights': give one for each of the {len(self.params.sources)} sources, or none.")
        for source in self.params.sources if self.params.strategy == "product" else ():
            if TOKEN_SCORES not in earlier[source].writes:
                raise CantemistError(f"'sources': product needs taggers, and '{source}' writes no token scores.")

    def _check_sure_mentions_are_kept(self, source: str, params: Params) -> None:
        if not (isinstance(params, GatedParams) and params.gate and params.gate_on == "doubt"):
            return
        if params.gate not in self.params.sources or self.params.strategy in ("boost", "intersection"):
            raise CantemistError(
                f"'{source}' leaves the sure mentions to '{params.gate}', and this fusion would lose them. "
                f"Set {source}.gate_on to mention."
            )

    def process(self, batch: Sequence[Cas]) -> None:
        if self.params.strategy == "product":
            batch = list(filter(has_models, batch))
        fused = self._by_product(batch) if self.params.strategy == "product" else map(self._from_candidates, batch)
        for cas, spans in zip(batch, fused, strict=True):
            add_mentions(cas, spans)

    def _by_product(self, batch: Sequence[Cas]) -> list[list[Span]]:
        if not batch:
            return []
        params = self.params
        weights = params.weights or [1 / len(params.sources)] * len(params.sources)
        min_presence = None if self.raised_threshold else params.min_presence
        return product_spans(batch, dict(zip(params.sources, weights, strict=True)), params.threshold, min_presence)

    def _from_candidates(self, cas: Cas) -> list[Span]:
        proposed = [candidates(cas, source) for source in self.params.sources]
        match self.params.strategy:
            case "union":
                chosen = [span for spans in proposed for span in spans]
            case "intersection":
                shared = set.intersection(*({_key(span) for span in spans} for spans in proposed))
                chosen = [span for span in proposed[0] if _key(span) in shared]
            case "priority":
                chosen = _by_priority(proposed)
            case _:
                chosen = _by_priority([*self._boosted(cas, proposed), proposed[0]])
        return _credited(chosen, proposed)

    def _boosted(self, cas: Cas, proposed: Sequence[list[Span]]) -> list[list[Span]]:
        """The matches that lift a token, which the tagger left out, past the threshold."""
        tokens, tagged = offsets_of(cas, TOKEN), SpanIndex(proposed[0])
        outside = outside_probabilities(cas, self.params.sources[0])

        def score(match: Span) -> float | None:
            inside = (tokens[index] for index in overlapping_indices(tokens, match.begin, match.end))
            left_out = [1 - outside.get(token, 1) for token in inside if not tagged.overlapping(*token)]
            return rounded(min(max(left_out) + self.params.boost, 1)) if left_out else None

        rescored = [[replace(match, score=score(match)) for match in matches] for matches in proposed[1:]]
        return [[match for match in matches if (match.score or 0) > self.params.threshold] for matches in rescored]


def _key(span: Span) -> tuple[int, int, str]:
    return span.begin, span.end, span.label


def _by_priority(proposed: Sequence[list[Span]]) -> list[Span]:
    chosen: list[Span] = []
    for spans in proposed:
        taken = SpanIndex(chosen)
        chosen += [span for span in spans if not taken.overlapping(span.begin, span.end)]
    return chosen


def _credited(chosen: Sequence[Span], proposed: Sequence[list[Span]]) -> list[Span]:
    """Each chosen span once, with every source that proposed it and the first score, code and value among them."""
    alike = {_key(span): [span] for span in reversed(chosen)}
    for spans in proposed:
        for span in spans:
            alike.get(_key(span), []).append(span)
    return [
        replace(
            same[0],
            score=next((span.score for span in same if span.score is not None), None),
            code=next((span.code for span in same if span.code), None),
            value=next((span.value for span in same if span.value is not None), None),
            source="+".join(dict.fromkeys(span.source or "" for span in same)),
        )
        for same in alike.values()
    ]
