"""Gold and predicted mentions, paired by document and on one text's offsets."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from cantemist_uima.core.cas import text_of
from cantemist_uima.core.errors import CantemistError, DocumentError, fault_line
from cantemist_uima.core.mentions import UNLABELLED, gold_spans, is_morphology, mention_spans, morphology_mentions
from cantemist_uima.core.progress import log, tracked
from cantemist_uima.core.spans import Span
from cantemist_uima.core.text import visible
from cantemist_uima.corpus.reading import annotated_documents
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import UNANNOTATED, Document, read_annotated
from cantemist_uima.formats.options import Layer, ReadOptions
from cantemist_uima.formats.tables.coding import ranked_codes


@dataclass
class Pair:
    name: str
    stem: str
    text: str
    gold: list[Span]
    predicted: list[Span] = field(default_factory=list)
    ranked_codes: list[str] = field(default_factory=list)


def _key(name: str) -> str:
    # cTAKES writes note.txt.xmi for note.txt.
    return name.removesuffix(".txt")


def read_gold(path: Path, options: ReadOptions) -> dict[str, Pair]:
    pairs = {
        _key(document.name): Pair(_key(document.name), document.stem, text_of(cas), gold_spans(cas))
        for document, cas in annotated_documents([path], options)
    }
    if not any(pair.gold for pair in pairs.values()):
        raise CantemistError(f"{path}: it has no gold mentions. Those of another tool may need --layer.")
    return pairs


def read_pairs(gold: Path, predicted: Path, options: ReadOptions) -> list[Pair]:
    """The layer options apply to the gold files only. Of the layers that the gold lacks, only morphology is scored."""
    pairs, options = read_gold(gold, options), replace(options, layer=Layer())
    labels = {span.label for pair in pairs.values() for span in pair.gold}
    matched = set()
    for document, pair in _matches(Inputs([predicted], options), pairs):
        try:
            cas = read_annotated(document, options, pair.text)
            scored = [span for span in mention_spans(cas) if span.label in labels or is_morphology(span)]
            spans = _on_text(scored, text_of(cas), pair.text)
        except DocumentError as error:
            raise CantemistError(fault_line(document.origin, str(error))) from None
        # cTAKES's mentions have no label.
        pair.predicted = [
            replace(s, label=min(labels)) if s.label == UNLABELLED and len(labels) == 1 else s for s in spans
        ]
        pair.ranked_codes = ranked_codes(morphology_mentions(cas))
        matched.add(pair.name)
    if not matched:
        raise CantemistError(f"{predicted}: no annotated document in it has the name of one in {gold}.")
    if len(matched) < len(pairs):
        log.warning("%d gold documents have no prediction; their mentions count as missed", len(pairs) - len(matched))
    return list(pairs.values())


def _matches(inputs: Inputs, pairs: dict[str, Pair]) -> Iterator[tuple[Document, Pair]]:
    strangers = 0
    for document in tracked(inputs, "Scoring", inputs.total):
        pair = next(iter(pairs.values())) if inputs.total == len(pairs) == 1 else pairs.get(_key(document.name))
        if document.error and not pair:
            raise CantemistError(fault_line(document.origin, document.error))
        if pair is None:
            strangers += 1
        elif document.error or document.kind not in UNANNOTATED:
            yield document, pair
    if strangers:
        log.warning("%d predicted documents have no gold, and are left out", strangers)


def _on_text(spans: list[Span], own: str, gold: str) -> list[Span]:
    """Texts may differ in white space alone, as one rebuilt from CoNLL tokens does."""
    own, gold = visible(own), visible(gold)
    if own == gold:
        return spans
    if "".join(own.split()) != "".join(gold.split()):
        raise DocumentError("its text is not the gold document's, so their offsets cannot be compared.")
    printed = ([index for index, character in enumerate(text) if not character.isspace()] for text in (own, gold))
    moved = dict(zip(*printed, strict=True))
    places = ([moved[index] for index in range(span.begin, span.end) if index in moved] for span in spans)
    return [replace(span, begin=own[0], end=own[-1] + 1) for span, own in zip(spans, places, strict=True) if own]
