"""Adapting the pipeline to what people have annotated in INCEpTION."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from cassis import Cas

from cantemist_uima.core.cas import Annotation, new_cas, text_of
from cantemist_uima.core.files import write_text
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.mentions import is_own, layer_of, mention_spans, mentions
from cantemist_uima.core.spans import SpanIndex
from cantemist_uima.core.typesystem import MENTION, SENTENCE, own_typesystem
from cantemist_uima.formats.uima.xml import typesystem_from
from cantemist_uima.pipeline.adaptation import adapt
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.runtime import Pipeline
from cantemist_uima.server.pipelines import Served
from cantemist_uima.server.protocol import PREDICTED, TrainRequest, read_document, units
from cantemist_uima.server.targets import Target, as_mention, target_of

_DOCUMENTS_TO_MATCH_LABELS = 50


def learn(served: Served, body: Path) -> str:
    """Adapt the pipeline to the /train request in the file, and say how that ended."""
    request = TrainRequest.model_validate_json(body.read_bytes())
    system = typesystem_from(request.type_system.encode(errors="replace"), with_own=False)
    key, target = request.metadata.key, target_of(request.metadata, system, served.has_findings)
    documents = list(reviewed_parts(request, target))
    del request
    if not documents:
        return "skipped: no person has annotated these documents"
    names = {layer_of(mention): layer_of(mention) for cas in documents for mention in mentions(cas)}
    if target.feature == "label" and not target.is_exported:
        pipeline = Pipeline(Plan(served.spec, served.model), served.text_language)
        for theirs, ours in _our_labels(pipeline, documents).items():
            if ours not in names:
                names[ours] = names.pop(theirs)
        ours_by_theirs = {theirs: ours for ours, theirs in names.items()}
        for mention in (mention for cas in documents for mention in mentions(cas)):
            mention.label = ours_by_theirs[layer_of(mention)]
    adapt(served.spec, documents, served.adapted(key), served.model, labels=names, corrections_only=True)
    write_text(served.labels_file(key), json.dumps(names, ensure_ascii=False))
    return "succeeded"


def reviewed_parts(request: TrainRequest, target: Target) -> Iterator[Cas]:
    """Each document as far as the last sentence in which a person made or changed an annotation.

    People work from the top, and may not be done. Suggestions that nobody accepted are left out.
    """
    metadata = request.metadata
    if not target.is_exported and target.feature not in ("label", "code", "value"):
        return
    for document in request.documents:
        # Parsing is most of the work, and many documents have nothing on the layer.
        if f":{metadata.layer.rpartition('.')[2]}" not in document.xmi:
            continue
        cas = read_document(request.type_system, document, metadata)
        items = [item for item in cas.select(metadata.layer) if item.begin < item.end and not item.get(PREDICTED)]
        found = [mention for item in items if (mention := _mention(item, metadata.feature, target)) is not None]
        if last := max((mention.end for mention in found if not is_own(mention)), default=0):
            reached = next((end for _, end in units(cas, SENTENCE) if end >= last), len(text_of(cas)))
            part = new_cas(text_of(cas)[:reached])
            part.add_all(mention for mention in found if mention.end <= reached)
            yield part


def _mention(item: Annotation, feature: str, target: Target) -> Annotation | None:
    if target.is_exported:
        mention = as_mention(item, target)
        return mention if target.holds(layer_of(mention)) else None
    values = {"label": target.label or MORPHOLOGY} | {target.feature: item.get(feature)}
    return own_typesystem().get_type(MENTION)(begin=item.begin, end=item.end, **values) if values["label"] else None


def _our_labels(pipeline: Pipeline, documents: Sequence[Cas]) -> dict[str, str]:
    """A project may have its own label for what we find, such as TUMOR: most of its annotations then overlap ours."""
    sample = documents[:_DOCUMENTS_TO_MATCH_LABELS]
    totals, overlaps = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for theirs, ours in zip(sample, pipeline.pipe(map(text_of, sample)), strict=True):
        index = SpanIndex(mention_spans(ours))
        for span in mention_spans(theirs):
            totals[span.label] += 1
            overlaps[span.label].update(sorted({other.label for other in index.overlapping(span.begin, span.end)}))
    return {
        label: match
        for label, total in totals.most_common()
        for match, number in overlaps[label].most_common(1)
        if 2 * number > total
    }
