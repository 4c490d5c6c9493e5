"""Suggestions for INCEpTION."""

import json
from collections.abc import Sequence

from cassis import Cas

from cantemist_uima.core.cas import Annotation, add, text_of
from cantemist_uima.core.mentions import FAMILY_MEMBER, OTHER, is_corrected
from cantemist_uima.core.spans import Offsets, overlapping_indices
from cantemist_uima.core.typesystem import SENTENCE, TOKEN
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.server.pipelines import Pipelines
from cantemist_uima.server.protocol import PREDICTED, Metadata, PredictRequest, read_document, units
from cantemist_uima.server.targets import Target, as_mention, target_of


def predict(pipelines: Pipelines, body: bytes) -> str:
    """The reply to /predict."""
    request = PredictRequest.model_validate_json(body)
    metadata, name = request.metadata, request.metadata.feature
    cas = read_document(request.type_system, request.document, metadata)
    text, layer = text_of(cas), cas.typesystem.get_type(metadata.layer)
    target = target_of(metadata, cas.typesystem, pipelines.has_findings)
    start, stop = (
        (_code_points(text, metadata.range.begin), _code_points(text, metadata.range.end))
        if metadata.range
        else (0, len(text))
    )
    tokens, sentences, present = units(cas, TOKEN), units(cas, SENTENCE), _open_to_correction(cas, metadata, target)
    offered = set()
    with pipelines.time_limit.on(len(text)):
        suggestions = pipelines.suggestions(text, metadata.key, target)
    for mention in suggestions:
        place = _anchored((mention.begin, mention.end), metadata, tokens, sentences)
        value = mention.get(target.feature)
        if place and place[0] < stop and start < place[1] and value is not None and (place, value) not in offered:
            offered.add((place, value))
            optional = {
                PREDICTED: True,
                f"{name}_score": _score(mention, target.feature),
                f"{name}_score_explanation": _explanation(mention),
            }
            # Without this flag, INCEpTION hides a suggestion that differs from the annotation in its place.
            if present.get(place, value) != value:
                optional[f"{name}_correction"] = True
                optional[f"{name}_correction_explanation"] = f"{value} in place of {present[place]}"
            features = {feature: content for feature, content in optional.items() if layer.get_feature(feature)}
            add(cas, metadata.layer, begin=place[0], end=place[1], **features, **{name: value})
    return json.dumps({"document": write_xmi(cas, "request")}, ensure_ascii=False)


def _open_to_correction(cas: Cas, metadata: Metadata, target: Target) -> dict[Offsets, object]:
    """The layer's values by place. A person who has corrected a mention of ours has seen our value already."""
    return {
        (item.begin, item.end): value
        for item in cas.select(metadata.layer)
        if not item.get(PREDICTED)
        and (value := item.get(metadata.feature)) is not None
        and not (target.is_exported and is_corrected(as_mention(item, target)))
    }


def _code_points(text: str, code_units: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * max(code_units, 0)].decode("utf-16-le", errors="ignore"))


def _anchored(
    place: Offsets, metadata: Metadata, tokens: Sequence[Offsets], sentences: Sequence[Offsets]
) -> Offsets | None:
    """INCEpTION would shrink a suggestion to whole tokens, or drop it, so it is widened here."""
    anchors = {"characters": [], "sentences": sentences}.get(metadata.anchoring_mode, tokens)
    if inside := overlapping_indices(anchors, *place):
        if metadata.anchoring_mode == "singleToken" and len(inside) > 1:
            return None
        place = (anchors[inside[0]][0], anchors[inside[-1]][1])
    return place if metadata.cross_sentence or len(overlapping_indices(sentences, *place)) < 2 else None


def _score(mention: Annotation, feature: str) -> float:
    return float((mention.confidence or 1) * ((mention.code_confidence or 1) if feature in ("code", "term") else 1))


def _explanation(mention: Annotation) -> str:
    flags = {
        "negated": mention.negated,
        "uncertain": mention.uncertain,
        "historical": mention.historical,
        "of a relative": mention.subject == FAMILY_MEMBER,
        "of another person": mention.subject == OTHER,
    }
    held = (name for name, holds in flags.items() if holds)
    return ", ".join(filter(None, [mention.code, mention.value, mention.term, *held, f"found by {mention.source}"]))
