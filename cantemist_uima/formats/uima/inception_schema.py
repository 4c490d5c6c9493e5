"""The file of layers that an INCEpTION project imports before its documents."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import DEFAULT_LANGUAGE
from cantemist_uima.core.facts import FEATURES
from cantemist_uima.core.mentions import FAMILY_MEMBER, OTHER, PATIENT, STATUS, mentions
from cantemist_uima.core.typesystem import MENTION, own_typesystem
from cantemist_uima.fields import Kind, schema_of
from cantemist_uima.formats.uima.inception_layers import DOCUMENT_LAYER, finding_layers, layer_types, on_layer

#: The features that stand above an annotation in the text. For a finding, they are those that a person fills in.
_SHOWN = {MENTION: ("label", "code"), DOCUMENT_LAYER: ("patient", "date")}
_CURATED = ("label", "code", "value", *STATUS, "section", *FEATURES, "columns")


def _kinds(layer: str) -> dict[str, Kind]:
    """The kind of each feature that a person fills in."""
    declared = [schema_of().layers[label] for label, name in finding_layers().items() if name == layer]
    return {feature: kind for one in declared for feature in ("code", "value") if (kind := getattr(one, feature))}


def _tags(layer: str) -> dict[str, Sequence[str]]:
    return {feature: list(map(kind.text, kind.values)) for feature, kind in _kinds(layer).items() if kind.values}


def layer_needs(cas: Cas) -> dict[str, list[str]]:
    """What a document that has been written for INCEpTION asks of the layers, as JSON data."""
    used = {name: items for name in (MENTION, *finding_layers().values()) if (items := on_layer(cas, name))}
    return {
        "labels": sorted({mention.label for mention in mentions(cas) if mention.label}),
        "layers": [*used, *[DOCUMENT_LAYER] * bool(on_layer(cas, DOCUMENT_LAYER))],
        "stacked": [name for name, items in used.items() if len({(i.begin, i.end) for i in items}) < len(items)],
    }


def layers_json(documents: Iterable[Mapping[str, Sequence[str]]]) -> str:
    """The layers for documents with these `layer_needs`. One finding brings every kind, for a person to add."""
    needs: dict[str, set[str]] = {"labels": set(), "layers": set(), "stacked": set()}
    for document in documents:
        for key, names in needs.items():
            names.update(document.get(key, ()))
    types = [own_typesystem().get_type(MENTION)]
    if not needs["layers"].isdisjoint(finding_layers().values()):
        types += map(layer_types().get_type, finding_layers().values())
    if DOCUMENT_LAYER in needs["layers"]:
        types.append(layer_types().get_type(DOCUMENT_LAYER))
    tags: dict[str, Sequence[str]] = {"label": sorted(needs["labels"]), "subject": [PATIENT, FAMILY_MEMBER, OTHER]}
    layers = [_layer(item, tags | _tags(item.name), item.name in needs["stacked"]) for item in types]
    return json.dumps(layers, indent=2, ensure_ascii=False) + "\n"


def _layer(declared: Any, tags: Mapping[str, Sequence[str]], is_stacked: bool) -> dict[str, Any]:
    """INCEpTION drops the features that a project lacks, so the layer has every one."""
    return {
        "name": declared.name,
        "uiName": declared.short_name,
        "type": "document-metadata" if declared.name == DOCUMENT_LAYER else "span",
        "description": declared.description,
        "features": [
            _feature(declared, feature, tags.get(feature.name)) | {"rank": rank}
            for rank, feature in enumerate(declared.features)
        ],
        "enabled": True,
        "built_in": False,
        "readonly": False,
        "attach_type": None,
        "attach_feature": None,
        "cross_sentence": True,
        "show_hover": True,
        "anchoring_mode": "CHARACTERS",
        "overlap_mode": "ANY_OVERLAP" if is_stacked else "OVERLAP_ONLY",
        "validation_mode": "ALWAYS",
        "linked_list_behavior": False,
        "on_click_javascript_action": None,
        "traits": None,
    }


def _feature(layer: Any, feature: Any, tags: Sequence[str] | None) -> dict[str, Any]:
    tag_set = {
        "name": f"{layer.short_name} {feature.name}",
        "description": feature.description,
        "language": DEFAULT_LANGUAGE,
        "create_tag": feature.name != "subject",
        "tags": [{"tag_name": tag, "tag_description": None} for tag in tags or ()],
    }
    return {
        "name": feature.name,
        "uiName": feature.name,
        "type": feature.rangeType.name,
        "description": feature.description,
        "tag_set": None if tags is None else tag_set,
        "enabled": True,
        "visible": feature.name in (_SHOWN.get(layer.name) or _kinds(layer.name) or ("value",)),
        "include_in_hover": feature.name != "stamp",
        "required": False,
        "remember": False,
        "hideUnconstraintFeature": False,
        "multi_value_mode": "NONE",
        "link_mode": "NONE",
        "link_type_name": None,
        "link_type_role_feature_name": None,
        "link_type_target_feature_name": None,
        "traits": None,
        "curatable": feature.name in _CURATED,
    }
