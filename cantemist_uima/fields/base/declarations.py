"""A user's field as JSON. It travels with each document, so that a table made later has the column too."""

import dataclasses
import json
from collections.abc import Sequence
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import add, remove_all
from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.typesystem import FIELD_DECLARATION
from cantemist_uima.fields.base.field import Field, Layer
from cantemist_uima.fields.base.kinds import Choice, Code, Data, Date, Flag, Kind, ListOf, Number, Text
from cantemist_uima.fields.base.label import Label
from cantemist_uima.fields.base.places import CanReg5, Concept, Mcode, Omop

_KINDS = (Text, Choice, Code, Number, Flag, Date, ListOf, Data)
_CLASSES = {one.__name__: one for one in (Field, Layer, Label, *_KINDS, CanReg5, Omop, Mcode, Concept)}
#: The fields of this process's pipelines. Their functions are never taken from a file.
_LOADED: dict[str, Field] = {}


def declaration(field: Field) -> str:
    text = json.dumps(_encoded(field), ensure_ascii=False)
    _LOADED[text] = field
    return text


def declared_field(text: str) -> Field:
    """If its pipeline is not loaded, a field that has functions of its own can be shown but not computed."""
    if text not in _LOADED:
        try:
            field = json.loads(text, object_hook=_decoded)
        except (ValueError, TypeError, KeyError, RecursionError):
            field = None
        if not isinstance(field, Field):
            raise DocumentError("the declaration of one of its columns is damaged. Run its pipeline again.")
        _LOADED[text] = field
    return _LOADED[text]


def stored_declarations(cas: Cas) -> list[str]:
    stored = sorted(cas.select(FIELD_DECLARATION), key=lambda item: item.position or 0)
    return [item.declaration or "" for item in stored]


def store_declarations(cas: Cas, declarations: Sequence[str]) -> None:
    """They replace the document's declarations of the same columns. Those of another pipeline stay."""
    by_column = {declared_field(text).column: text for text in (*stored_declarations(cas), *declarations)}
    remove_all(cas, cas.select(FIELD_DECLARATION))
    for position, text in enumerate(by_column.values()):
        add(cas, FIELD_DECLARATION, declaration=text, position=position)


def _encoded(item: Any) -> Any:
    if isinstance(item, Label):
        return {"@": "Label", **item._asdict()}
    if isinstance(item, Field | Layer | Kind | CanReg5 | Omop | Mcode | Concept):
        # A user's own kind is stored as the built-in one that it extends.
        known: Any = next((base for base in type(item).__mro__ if base in _CLASSES.values()), Text)
        return {"@": known.__name__} | {
            one.name: _encoded(getattr(item, one.name)) for one in dataclasses.fields(known)
        }
    if isinstance(item, dict):
        return {key: _encoded(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return list(map(_encoded, item))
    return {"@": "function", "name": getattr(item, "__name__", "")} if callable(item) else item


def _decoded(data: dict[str, Any]) -> Any:
    if (name := data.pop("@", None)) != "function":
        return _CLASSES[name](**data) if name else data

    def missing(case: object) -> None:
        raise CantemistError(f"A column needs the function '{data['name']}' of a plug-in. Run its own pipeline.")

    return missing
