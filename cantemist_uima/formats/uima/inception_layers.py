"""The layers that INCEpTION gets beside `EntityMention`: one for each kind of finding, and one for the document.

INCEpTION stacks a twin on accepting a suggestion, unless the layer forbids equal offsets. Findings of different
kinds may have equal offsets, so they cannot share such a layer.
"""

import json
from functools import cache
from typing import Any

from cassis import Cas, TypeSystem

from cantemist_uima.core.cas import Annotation, add
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import FEATURES, Facts, facts_of, set_facts
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.mentions import mentions
from cantemist_uima.core.typesystem import DOCUMENT_FACTS, MENTION, STRING, declare_types, own_typesystem
from cantemist_uima.fields import schema_of
from cantemist_uima.lang.dates import parse_date

_PACKAGE = "cantemist.inception."
DOCUMENT_LAYER = f"{_PACKAGE}Document"


@cache
def finding_layers() -> dict[str, str]:
    """By label: the layers that the built-in fields declare."""
    layers = (layer for layer in schema_of().layers.values() if layer.label != MORPHOLOGY)
    return {layer.label: _PACKAGE + (layer.name or layer.label.title().replace("_", "")) for layer in layers}


@cache
def layer_types() -> TypeSystem:
    """A finding has every feature of a mention but its label, which the layer tells."""
    system = TypeSystem()
    for label, name in finding_layers().items():
        layer = system.create_type(name, description=f"The mentions that have the label {label}.")
        for feature in own_typesystem().get_type(MENTION).features:
            if feature.name != "label":
                system.create_feature(layer, feature.name, feature.rangeType.name, description=feature.description)
    # INCEpTION gives this supertype to a layer of document metadata.
    layer = system.create_type(DOCUMENT_LAYER, "uima.cas.AnnotationBase", "Whose document it is, and of when.")
    for feature in own_typesystem().get_type(DOCUMENT_FACTS).features:
        system.create_feature(layer, feature.name, feature.rangeType.name, description=feature.description)
    system.create_feature(layer, "columns", STRING, description="The columns kept from the document's table, as JSON.")
    return system


def mention_features(item: Annotation) -> dict[str, object]:
    """The offsets and those features of a mention that an annotation has set."""
    names = ["begin", "end", *(feature.name for feature in own_typesystem().get_type(MENTION).features)]
    return {name: value for name in names if (value := getattr(item, name, None)) is not None}


def spread_over_layers(cas: Cas) -> None:
    findings, facts = [mention for mention in mentions(cas) if mention.label in finding_layers()], facts_of(cas)
    if findings or facts != Facts():
        declare_types(cas, layer_types())
    for mention in findings:
        features = mention_features(mention)
        del features["label"]
        cas.remove(mention)
        add(cas, finding_layers()[mention.label], **features)
    if facts != Facts():
        columns = json.dumps(facts.columns, ensure_ascii=False) if facts.columns else None
        add(cas, DOCUMENT_LAYER, columns=columns, **{name: getattr(facts, name) or None for name in FEATURES})


def on_layer(cas: Cas, name: str) -> list[Annotation]:
    return list(cas.select(name)) if cas.typesystem.contains_type(name, True) else []


def restore_layers(cas: Cas) -> None:
    """Undo `spread_over_layers`, with whatever a person has done since."""
    for label, name in finding_layers().items():
        for item in on_layer(cas, name):
            cas.remove(item)
            add(cas, MENTION, **mention_features(item) | {"label": label})
    if documents := on_layer(cas, DOCUMENT_LAYER):
        stated: dict[str, Any] = {name: _single_value(documents, name) for name in FEATURES}
        stated |= {name: _checked_date(stated[name]) for name in ("date", "birth_date")}
        stated["unidentified"] = bool(stated["unidentified"]) and not stated["patient"]
        set_facts(cas, Facts(columns=_kept_columns(_single_value(documents, "columns")), **stated))
        for item in documents:
            cas.remove(item)


def _single_value(documents: list[Annotation], name: str) -> str | None:
    values = {value for item in documents if (value := str(getattr(item, name, None) or "").strip())}
    if len(values) > 1:
        raise DocumentError(f"its layer Document has {len(values)} values for '{name}'. Keep one in INCEpTION.")
    return next(iter(values), None)


def _checked_date(written: str | None) -> str | None:
    if not written:
        return None
    if not (day := parse_date(written)):
        raise DocumentError("the date on its layer Document cannot be read. Write it as 2024-03-25 or 25/03/2024.")
    return day.isoformat()


def _kept_columns(written: str | None) -> tuple[tuple[str, str | None], ...]:
    try:
        return tuple((str(name), None if cell is None else str(cell)) for name, cell in json.loads(written or "[]"))
    except (ValueError, TypeError, RecursionError):
        raise DocumentError("the feature 'columns' of its layer Document has been damaged. Empty it.") from None
