"""Checks what a person typed into a column."""

import re
from collections.abc import Mapping
from typing import Any

from cantemist_uima.cases.errors import WrongValue
from cantemist_uima.cases.phrases import label
from cantemist_uima.fields import Field, InvalidValue, Schema
from cantemist_uima.fields.morphology import HISTOLOGY
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.sites import site_entries, site_name

_LONGEST_VALUE = 1000


def parsed(values: Mapping[str, object], schema: Schema) -> dict[str, Any]:
    for column in values:
        if column not in schema or not schema[column].editable:
            raise WrongValue("not_editable", column=column)
    return schema.expanded({c: parsed_value(schema[c], typed) for c, typed in values.items()} | implied(values))


def implied(values: Mapping[str, object]) -> dict[str, Any]:
    """A histology that is typed as 8500/2 gives the behaviour too."""
    behaviour = HISTOLOGY.behaviour(str(values.get("histology") or ""))
    return {"behaviour": behaviour} if behaviour and "behaviour" not in values else {}


def named_codes(column: str, language: str) -> dict[str, str]:
    """The codes that a person may pick for this column, with their names."""
    if column == "site":
        names = {code: site_name(code, get_language(language)) or site_name(code) for code in site_entries()}
    else:
        names = _morphologies(language) if column == "histology" else {}
    return {code: name for code, name in sorted(names.items()) if name}


def parsed_value(field: Field, typed: object) -> Any:
    try:
        if len(str(typed)) > _LONGEST_VALUE:
            raise InvalidValue(label("expected", "short").format(_LONGEST_VALUE))
        value = field.parse(typed)
        if value is None and re.fullmatch(r"[^a-zA-Z-]+", str("" if typed is None else typed).strip()):
            # A slip such as grade 7, or a "??", must not pass for an emptied cell.
            raise InvalidValue(field.kind.expected)
        if value and field.column in _EXISTS and not _EXISTS[field.column](value):
            raise InvalidValue(label("expected", field.column))
    except InvalidValue as error:
        raise WrongValue("wrong_value", column=field.column, heading=field.heading, expected=error.expected) from None
    return value


def _morphologies(language: str) -> dict[str, str | None]:
    """A primary is never metastatic."""
    names = tumour_vocabulary().names() | tumour_vocabulary(get_language(language)).names()
    return {code: name for code, name in names.items() if code[-1] in "0123"}


def _is_site(code: str) -> bool:
    return "." in code and bool(site_name(code))


def _is_histology(code: str) -> bool:
    return bool(tumour_vocabulary().nearest_name(f"{code}/3"))


#: A field checks a code's form. A registry must also refuse one that ICD-O lacks.
_EXISTS = {"site": _is_site, "histology": _is_histology}
