"""Labelled stretches of text, apart from any CAS."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter

from cantemist_uima.core.errors import CantemistError

Offsets = tuple[int, int]
_BEGIN, _END = itemgetter(0), itemgetter(1)


@dataclass(frozen=True, slots=True)
class Span:
    """A labelled stretch of a document's text.

    Attributes:
        begin: Offset of its first character, in code points, as Python's strings count them.
        end: Offset just past its last character, so that `text[begin:end]` is the stretch.
        label: The kind of finding, such as `KI67`. It names the layer that the mention goes to.
        score: Confidence from 0 to 1. It becomes the mention's `confidence`.
        code: The finding's code, such as `8500/3`.
        source: Names of the steps that found it, joined by `+`. The pipeline sets it.
        value: The finding's value, as text. A number is turned into text.
    """

    begin: int
    end: int
    label: str
    score: float | None = None
    code: str | None = None
    source: str | None = None
    value: str | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.begin < self.end:
            raise ValueError(f"a span cannot run from {self.begin} to {self.end}")
        if isinstance(self.score, str):
            raise CantemistError("a Span's fourth argument is its score, a number. Name the others: code=, value=.")
        if self.code is not None and not isinstance(self.code, str):
            object.__setattr__(self, "code", str(self.code))
        if self.value is not None:
            object.__setattr__(self, "value", str(self.value))


def in_text_order(spans: Iterable[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: (span.begin, -span.end, span.label, span.code or ""))


def without_overlaps(preferred_first: Iterable[Span]) -> list[Span]:
    """Keep each span that overlaps none kept before it."""
    taken: set[int] = set()
    kept = []
    for span in preferred_first:
        if taken.isdisjoint(positions := range(span.begin, span.end)):
            taken.update(positions)
            kept.append(span)
    return in_text_order(kept)


def keep_longest(spans: Iterable[Span]) -> list[Span]:
    return without_overlaps(sorted(spans, key=lambda span: (span.begin - span.end, span.begin)))


def overlapping_indices(tokens: Sequence[Offsets], begin: int, end: int) -> range:
    """Indices of the ordered tokens that share a character with the stretch."""
    return range(bisect_right(tokens, begin, key=_END), bisect_left(tokens, end, key=_BEGIN))


class SpanIndex:
    """Finds the spans that overlap a stretch without looking at them all."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = in_text_order(spans)
        furthest_ends = accumulate((span.end for span in self._spans), max)
        self._reach = [(span.begin, end) for span, end in zip(self._spans, furthest_ends, strict=True)]

    def overlapping(self, begin: int, end: int) -> list[Span]:
        return [self._spans[i] for i in overlapping_indices(self._reach, begin, end) if self._spans[i].end > begin]
