"""The fusion annotator: several steps' candidates in, final mentions out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from cassis import Cas
from pydantic import Field

from cantemist_uima.core.annotator import Annotator, Names, Params
from cantemist_uima.core.cas import (
    DECIMALS,
    candidates,
    offsets_of,
    outside_probabilities,
    rounded,
    sentences,
    token_scores,
)
from cantemist_uima.core.decoding import likely_spans
from cantemist_uima.core.errors import CantemistError, DocumentError, suggest
from cantemist_uima.core.lattice import Lattice, rule_out_ill_formed
from cantemist_uima.core.mentions import replace_mentions
from cantemist_uima.core.spans import Span, SpanIndex, touched
from cantemist_uima.core.tagging import with_rows
from cantemist_uima.core.tags import BIOES, split_tag, tag_set
from cantemist_uima.core.typesystem import CANDIDATE, MENTION, SENTENCE, TOKEN, TOKEN_SCORES

_LEAST_CONFIDENCE = 0.02
#: Stands for a probability that the CAS holds as 0.
_ROUNDED_AWAY = 0.5 * 10**-DECIMALS


class FusionParams(Params):
    sources: Names = Field(min_length=1)
    """The steps to combine, most trusted first. For `boost`, the first is the tagger."""
    strategy: Literal["boost", "product", "union", "intersection", "priority"] = "boost"
    """`boost`: the paper's rule. `product`: the likely spans under the geometric mean of the sources' BIOES token
    scores. `union`: every span. `intersection`: spans that all propose. `priority`: an earlier source wins an
    overlap."""
    boost: float = Field(0.15, ge=0, le=1)
    """Added to the mention probability of a token that the tagger left out and another source matched."""
    threshold: float = Field(0.5, ge=0, le=1)
    """For `boost`: if one such token then passes this, the whole match becomes a mention. For `product`: the least
    confidence of a mention."""


class Fusion(Annotator[FusionParams]):
    """Combines the candidates of several steps into final mentions."""

    params_class = FusionParams
    writes = (MENTION,)

    def __init__(self, name: str, params: FusionParams) -> None:
        super().__init__(name, params)
        self.reads = (
            (CANDIDATE, SENTENCE, TOKEN, TOKEN_SCORES) if params.strategy in ("boost", "product") else (CANDIDATE,)
        )

    def check(self, earlier: Mapping[str, Annotator[Any]]) -> None:
        recognisers = [name for name, step in earlier.items() if CANDIDATE in step.writes]
        for source in self.params.sources:
            if source not in recognisers:
                raise CantemistError(
                    f"'sources': no earlier step '{source}' writes candidates. {suggest(source, recognisers)}"
                )
        first = self.params.sources[0]
        if self.params.strategy == "boost" and TOKEN_SCORES not in earlier[first].writes:
            raise CantemistError(f"'sources': boost needs a tagger first, and '{first}' writes no token scores.")
        for source in self.params.sources if self.params.strategy == "product" else ():
            if TOKEN_SCORES not in earlier[source].writes:
                raise CantemistError(f"'sources': product needs taggers, and '{source}' writes no token scores.")

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            if self.params.strategy == "product":
                replace_mentions(cas, self._by_product(cas))
                continue
            proposed = [candidates(cas, source) for source in self.params.sources]
            match self.params.strategy:
                case "union":
                    chosen = [span for spans in proposed for span in spans]
                case "intersection":
                    shared = set.intersection(*({_key(span) for span in spans} for spans in proposed))
                    chosen = [span for span in proposed[0] if _key(span) in shared]
                case "priority":
                    chosen = _by_priority(proposed)
                case "boost":
                    chosen = _by_priority([*self._boosted(cas, proposed), proposed[0]])
            replace_mentions(cas, _credited(chosen, proposed))

    def _by_product(self, cas: Cas) -> list[Span]:
        """A sentence that a gate kept from some sources is decided by the others."""
        sources, own = self.params.sources, sentences(cas)
        scored = {source: scores for source in sources if (scores := token_scores(cas, source, own)).matrices}
        if not scored:
            return []
        tags = next(iter(scored.values())).tags
        for source, scores in scored.items():
            if scores.tags != tags or tags != tag_set((split_tag(tag)[1] for tag in tags[1:]), BIOES):
                raise DocumentError(f"product needs the same BIOES tags from every source, and '{source}' has others.")
        given = [
            [s.matrices[sentence.begin] for s in scored.values() if sentence.begin in s.matrices] for sentence in own
        ]
        # Most sentences are plainly empty to all, and need no decoding.
        in_doubt = [i for i, each in enumerate(given) if any(m[:, 0].min() < 1 - _LEAST_CONFIDENCE / 2 for m in each)]
        if not in_doubt:
            return []
        mixed = np.concatenate([np.log(np.maximum(given[i], _ROUNDED_AWAY)).mean(axis=0) for i in in_doubt])
        lengths = [len(own[i].words) for i in in_doubt]
        lattice = Lattice(mixed, lengths, rule_out_ill_formed(mixed, lengths, tags))
        placed, least = with_rows([own[i] for i in in_doubt]), max(self.params.threshold, _LEAST_CONFIDENCE)
        return [replace(span, source="+".join(sources)) for span in likely_spans(lattice, tags, placed, least)]

    def _boosted(self, cas: Cas, proposed: Sequence[list[Span]]) -> list[list[Span]]:
        """The matches that lift a token, which the tagger left out, past the threshold."""
        tokens, tagged = offsets_of(cas, TOKEN), SpanIndex(proposed[0])
        outside = outside_probabilities(cas, self.params.sources[0])

        def score(match: Span) -> float | None:
            inside = (tokens[index] for index in touched(tokens, match.begin, match.end))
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
    """Each chosen span once, with every source that proposed it and the first score and code among them."""
    alike = {_key(span): [span] for span in reversed(chosen)}
    for spans in proposed:
        for span in spans:
            alike.get(_key(span), []).append(span)
    return [
        replace(
            same[0],
            score=next((span.score for span in same if span.score is not None), None),
            code=next((span.code for span in same if span.code), None),
            source="+".join(dict.fromkeys(span.source or "" for span in same)),
        )
        for same in alike.values()
    ]
