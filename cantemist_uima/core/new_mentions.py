"""Adding a pipeline's mentions to the layers of a document, around those that are there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakSet

from cassis import Cas

from cantemist_uima.core.cas import Annotation, candidates, remove_all
from cantemist_uima.core.deferred import deferred_rows
from cantemist_uima.core.mentions import (
    TO_STAMP,
    create_mentions,
    is_corrected,
    labels_in_layer,
    layer_of,
    mark_as_own,
    sources_of,
    span_of,
    steps_in,
)
from cantemist_uima.core.spans import Span, SpanIndex, in_text_order
from cantemist_uima.core.typesystem import CANDIDATE, MENTION

_stamping_later: WeakSet[Cas] = WeakSet()


@contextmanager
def stamping_later(batch: Sequence[Cas]) -> Iterator[None]:
    """Stamp the new mentions once, at the end, and not after each change.

    Until then no change is noticed, so this is only for steps that change mentions with `update_mention`.
    """
    _stamping_later.update(batch)
    try:
        yield
    finally:
        _stamping_later.difference_update(batch)
        for cas in batch:
            for mention in cas.select(MENTION):
                if mention.stamp is TO_STAMP:
                    mark_as_own(mention)


def add_mentions(cas: Cas, spans: Iterable[Span]) -> None:
    """Put each span in its label's layer, unless it overlaps a mention that the layer already has."""
    _add(cas, in_text_order(spans), None, lambda mention: False)


def accept_candidates(cas: Cas, source: str, is_replaced: Callable[[Annotation], bool]) -> None:
    """Like `add_mentions`, for a step's candidates. The mentions that it replaces first leave their layers."""
    rows = deferred_rows(cas, CANDIDATE, source)
    _add(cas, candidates(cas, source) if rows is None else rows, source, is_replaced)


def _add(cas: Cas, spans: Sequence[Span], source: str | None, is_replaced: Callable[[Annotation], bool]) -> None:
    """A `source` stands for each span's own."""
    if not spans:
        return
    labels = frozenset[str | None]().union(*map(labels_in_layer, {layer_of(span) for span in spans}))
    # In a new document there are none of these: each step has layers of its own, and nothing is stamped yet.
    if present := [m for m in cas.select(MENTION) if m.label in labels or m.stamp is not TO_STAMP]:
        remove_all(cas, [mention for mention in present if mention.label in labels and is_replaced(mention)])
        in_layers = [mention for mention in present if mention.label in labels and not is_replaced(mention)]
        sources = set[str]().union(*map(steps_in, {source or span.source for span in spans}))
        # A mention that a person has moved to another layer must not come back in its old one.
        corrected = [mention for mention in present if sources & sources_of(mention) and is_corrected(mention)]
        taken, moved = (SpanIndex(span_of(m) for m in some if m.begin < m.end) for some in (in_layers, corrected))
        spans = [span for span in spans if _is_free(span, steps_in(source or span.source), taken, moved)]
    added = create_mentions(cas, spans, source, TO_STAMP)
    if cas not in _stamping_later:
        for mention in added:
            mark_as_own(mention)


def _is_free(span: Span, steps: frozenset[str], taken: SpanIndex, moved: SpanIndex) -> bool:
    is_taken = layer_of(span) in map(layer_of, taken.overlapping(span.begin, span.end))
    return not is_taken and not any(steps & sources_of(other) for other in moved.overlapping(span.begin, span.end))
