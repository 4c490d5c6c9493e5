"""Which of our findings, and which of their values, a recommender's layer and feature ask for."""

import re
from dataclasses import dataclass

from cassis import TypeSystem

from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import SITE
from cantemist_uima.core.mentions import STATUS
from cantemist_uima.core.text import folded
from cantemist_uima.core.typesystem import MENTION, own_typesystem
from cantemist_uima.formats.uima.inception_layers import finding_layers, mention_features
from cantemist_uima.lang.language import all_languages
from cantemist_uima.server.protocol import Metadata

#: The annotators that write the findings with layers of their own.
FINDING_ANNOTATORS = ("site", "laterality", "tnm", "stage", "grade", "markers")


@dataclass(frozen=True)
class Target:
    #: The feature of a mention that is suggested.
    feature: str
    #: The one kind of finding that the layer holds, if it is such a layer.
    label: str | None = None
    #: Otherwise, the labels that it does not hold.
    excluded: frozenset[str] = frozenset()
    #: The layer is one that we export, so its annotations have the features of a mention.
    is_exported: bool = False

    def holds(self, label: str) -> bool:
        return label == self.label if self.label else label not in self.excluded


def _names(group: str, *fields: str) -> set[str]:
    return {name for language in all_languages() for name in language.lists("recommender")[group].words(*fields)}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name.rpartition(".")[2]))


def target_of(metadata: Metadata, system: TypeSystem, has_findings: bool) -> Target:
    """A project's layer that is called Grade means our grades only if the pipeline `has_findings`."""
    name = _plain(metadata.feature)
    label = next((label for label, layer in finding_layers().items() if layer == metadata.layer), None)
    is_exported = metadata.layer == MENTION or label is not None
    feature = "code" if name in _names("code") else name if name in ("term", "section", *STATUS) else None
    if has_findings and not is_exported:
        called = {name, _plain(metadata.layer)}
        label = next((label for label in finding_layers() if called & _names("findings", label)), None)
    if label:
        return Target(feature or ("code" if label == SITE else "value"), label, is_exported=is_exported)
    if is_exported and name == "value":
        feature = name
    if feature:
        # A code alone would not tell a site from a tumour.
        return Target(feature, excluded=frozenset(finding_layers()), is_exported=is_exported)
    elsewhere = (
        label for label, layer in finding_layers().items() if is_exported and system.contains_type(layer, True)
    )
    return Target("label", excluded=frozenset(elsewhere), is_exported=is_exported)


def as_mention(item: Annotation, target: Target) -> Annotation:
    """An annotation of an exported layer as an `EntityMention`, in no CAS. An older project lacks some features."""
    features = mention_features(item) | ({"label": target.label} if target.label else {})
    return own_typesystem().get_type(MENTION)(**features)
