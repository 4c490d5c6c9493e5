"""The shared type system, and its union with other tools' type systems."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

from cassis import Cas, TypeSystem, load_typesystem

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.locations import TYPESYSTEMS

STRING = "uima.cas.String"
METADATA = "de.tudarmstadt.ukp.dkpro.core.api.metadata.type.DocumentMetaData"
SENTENCE = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence"
TOKEN = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token"
CANDIDATE = "cantemist.type.Candidate"
TOKEN_SCORES = "cantemist.type.TokenScores"
DICTIONARY_FEATURES = "cantemist.type.DictionaryFeatures"
SECTION = "cantemist.type.Section"
CONTEXT_CUE = "cantemist.type.ContextCue"
CONTEXT_SCOPE = "cantemist.type.ContextScope"
SPECIMEN = "cantemist.type.Specimen"
DOCUMENT_FACTS = "cantemist.type.DocumentFacts"
KEPT_COLUMN = "cantemist.type.KeptColumn"
FIELD_DECLARATION = "cantemist.type.FieldDeclaration"
TUMOUR = "cantemist.type.Tumour"
STEP = "cantemist.type.Step"
MENTION = "cantemist.type.EntityMention"
DICTIONARY_FEATURE_COUNT = 8
_DOCUMENT_ANNOTATION = "uima.tcas.DocumentAnnotation"


@contextmanager
def _quiet() -> Iterator[None]:
    """cassis warns of each feature that it renames."""
    with warnings.catch_warnings(action="ignore"):
        yield


@cache
def own_typesystem() -> TypeSystem:
    return load_typesystem(TYPESYSTEMS / "TypeSystem.xml")


@_quiet()
def merged(*systems: TypeSystem, keep: Callable[[str], bool] = lambda name: True) -> TypeSystem:
    """The union. Unlike `cassis.merge_typesystems`, it lets descriptions differ; the first one is kept."""
    result = TypeSystem()

    def declare(source: TypeSystem, name: str) -> None:
        declared = source.get_type(name)
        if not result.contains_type(name, True):
            declare(source, declared.supertype.name)
            result.create_type(name, declared.supertype.name, declared.description)
        elif declared.supertype and not result.subsumes(declared.supertype.name, name):
            raise CantemistError(f"The type systems give {name} different supertypes.")

    for system in systems:
        kept = [declared for declared in system.get_types() if keep(declared.name)]
        for declared in kept:
            declare(system, declared.name)
        for declared in kept:
            target = result.get_type(declared.name)
            for feature in declared.features:
                known = target.get_feature(feature.name)
                # cassis cannot read the values of a subtype of String, such as an enumeration.
                is_string = system.is_instance_of(feature.rangeType, STRING)
                range_name = STRING if is_string else feature.rangeType.name
                if not result.contains_type(range_name, True):
                    continue
                if known is None:
                    result.create_feature(
                        target,
                        declared_name(feature.name),
                        range_name,
                        description=feature.description,
                        elementType=feature.elementType.name if feature.elementType else None,
                        multipleReferencesAllowed=feature.multipleReferencesAllowed,
                    )
                elif known.rangeType.name != range_name:
                    raise CantemistError(
                        f"The type systems give {declared.name}:{feature.name} different ranges: "
                        f"{known.rangeType.name} and {feature.rangeType.name}."
                    )
    # cassis writes this type only if told that it was declared, and a hospital may have added features to it.
    if len(list(result.get_type(_DOCUMENT_ANNOTATION).features)) > 1:
        result._defines_predefined_type(_DOCUMENT_ANNOTATION)
    return result


def declare_types(cas: Cas, types: TypeSystem) -> None:
    """Give a CAS more types, in place."""
    # cassis has no call for this, and adding to the type system itself would change every CAS that shares it.
    cas._typesystem = _extended(cas.typesystem, types)


@lru_cache(maxsize=32)
def _extended(base: TypeSystem, types: TypeSystem) -> TypeSystem:
    def names(system: TypeSystem) -> set[tuple[str, ...]]:
        return {(item.name, *sorted(feature.name for feature in item.features)) for item in system.get_types()}

    union = merged(base, types)
    return base if names(union) == names(base) else union


def declared_name(feature: str) -> str:
    """cassis renames the two features whose names Python objects need for themselves."""
    return feature[:-1] if feature in ("self_", "type_") else feature
