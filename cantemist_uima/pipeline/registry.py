"""Annotators by name: the built-in ones and those of installed plug-ins."""

from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from cantemist_uima.core.annotator import Annotator
from cantemist_uima.core.errors import CantemistError, suggest

ENTRY_POINT_GROUP = "cantemist_uima.annotators"
BUILT_IN = {
    "tokenizer": "cantemist_uima.annotators.tokenizer:Tokenizer",
    "regex": "cantemist_uima.annotators.regex.annotator:RegexAnnotator",
    "dictionary": "cantemist_uima.annotators.dictionary.annotator:DictionaryAnnotator",
    "crf": "cantemist_uima.annotators.crf.annotator:CrfAnnotator",
    "bilstm": "cantemist_uima.annotators.bilstm.annotator:BiLstmTagger",
    "transformer": "cantemist_uima.annotators.transformer.tagger:TransformerTagger",
    "ctakes": "cantemist_uima.annotators.ctakes:CtakesAnnotator",
    "coder": "cantemist_uima.annotators.coder.annotator:Coder",
    "sections": "cantemist_uima.annotators.sections:SectionAnnotator",
    "context": "cantemist_uima.annotators.context.annotator:ContextAnnotator",
    "fusion": "cantemist_uima.annotators.fusion.annotator:Fusion",
}


def annotator_class(name: str) -> type[Annotator[Any]]:
    known = BUILT_IN
    if name not in known:
        known = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)} | BUILT_IN
    if name not in known:
        raise CantemistError(f"there is no annotator '{name}'. {suggest(name, known)}")
    try:
        found = resolve_name(known[name])
    except (ImportError, AttributeError) as error:
        raise CantemistError(f"the annotator '{name}' could not be imported: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Annotator)):
        raise CantemistError(f"the annotator '{name}' ({known[name]}) is not a subclass of Annotator.")
    return found
