"""One tumour as the UIMA type `Tumour`, and what a person has changed in it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import Annotation, add, rounded, text_of
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.typesystem import TUMOUR
from cantemist_uima.fields import InvalidValue, Schema
from cantemist_uima.oncology.tumour import LINKED_COLUMNS, Evidence, Reason, Tumour

EVIDENCE = "cantemist.type.TumourEvidence"
VALUE = "cantemist.type.TumourValue"
#: The columns that are features of the type. Any other column's value is a `TumourValue`.
FEATURES = LINKED_COLUMNS
_FLAGS = ("main", "suspected", "historical", "by_pathology", "resected")
#: What the linker gave one tumour: its values as the CAS holds them, its flags, and the offsets of its diagnosis.
Snapshot = dict[str, Any]
_NO_VALUES = ("offsets", "rivals")


def diagnosis_offsets(tumour: Tumour) -> tuple[int, int]:
    return next(((item.begin, item.end) for item in tumour.evidence if item.column == "histology"), (0, 0))


def snapshot(schema: Schema, tumour: Tumour) -> Snapshot:
    flags = {name: True for name in _FLAGS if getattr(tumour, name)}
    rivals = {"rivals": tumour.rivals} if tumour.rivals else {}
    return _as_stored(schema, tumour) | flags | rivals | {"offsets": diagnosis_offsets(tumour)}


def changes(item: Annotation, linked: Snapshot | None) -> dict[str, Any]:
    """What a person set, as the CAS holds it. A tumour that the linker did not write is all theirs."""
    before = {name: value for name, value in (linked or {}).items() if name not in _NO_VALUES}
    now = _stored_values(item) | {name: True for name in _FLAGS if getattr(item, name)}
    return {name: now.get(name) for name in before | now if now.get(name) != before.get(name)}


def with_changes(schema: Schema, tumour: Tumour, changed: dict[str, Any]) -> Tumour:
    if not changed:
        return tumour
    edited = {name: _typed(schema, name, value) for name, value in changed.items() if name not in _FLAGS}
    flags: dict[str, Any] = {name: bool(changed[name]) for name in _FLAGS if name in changed}
    settled = {Reason.DOUBTFUL_SITE: "site", Reason.DOUBTFUL_CODE: "histology"}
    return replace(
        tumour,
        values={name: value for name, value in (tumour.values | edited).items() if value is not None},
        # The diagnosis stays, since the structure covers it.
        evidence=[item for item in tumour.evidence if item.column == "histology" or item.column not in edited],
        site_confidence=1.0 if "site" in edited else tumour.site_confidence,
        review=[reason for reason in tumour.review if settled.get(reason) not in edited],
        set_by_person=[field.column for field in schema if field.column in {*edited, *tumour.set_by_person}],
        **flags,
    )


def read_tumour(cas: Cas, schema: Schema, item: Annotation, linked: Snapshot | None) -> Tumour:
    text, values = text_of(cas), {}
    for column, stored in _stored_values(item).items():
        # A person's value is read by `with_changes`, which reports a fault.
        with suppress(InvalidValue):
            is_text = column not in schema or schema[column].kind.python_type is str
            values[column] = stored if is_text else schema[column].parse(stored)
    cited = [(one.column or "", one.begin, one.end) for one in _elements(item.evidence)]
    return Tumour(
        {column: value for column, value in values.items() if value is not None},
        [
            Evidence(column, "", begin, end, text[begin:end])
            for column, begin, end in cited or [("histology", item.begin, item.end)]
        ],
        site_confidence=rounded(item.site_confidence) or 0.0,
        review=[reason for reason in Reason if reason in (item.review or "").split()],
        set_by_person=(item.set_by_person or "").split(),
        rivals=(linked or {}).get("rivals", {}),
        **{name: bool(getattr(item, name)) for name in _FLAGS},
    )


def write_tumour(cas: Cas, schema: Schema, number: int, tumour: Tumour) -> None:
    array, stored = cas.typesystem.get_type("uima.cas.FSArray"), _as_stored(schema, tumour)
    evidence = [add(cas, EVIDENCE, begin=item.begin, end=item.end, column=item.column) for item in tumour.evidence]
    others = [add(cas, VALUE, column=column, value=value) for column, value in stored.items() if column not in FEATURES]
    begin, end = diagnosis_offsets(tumour)
    add(
        cas,
        TUMOUR,
        begin=begin,
        end=end,
        number=number,
        site_confidence=tumour.site_confidence,
        review=" ".join(tumour.review) or None,
        set_by_person=" ".join(tumour.set_by_person) or None,
        evidence=array(elements=evidence),
        values=array(elements=others) if others else None,
        **{name: getattr(tumour, name) for name in _FLAGS},
        **{column: value for column, value in stored.items() if column in FEATURES},
    )


def _elements(array: Any) -> list[Annotation]:
    return [one for one in (array.elements if array else None) or () if one is not None]


def _as_stored(schema: Schema, tumour: Tumour) -> dict[str, Any]:
    """All as text, but for the one boolean feature. Java cannot leave that unset, so false stands for unknown."""
    return {
        column: value if column == "distant_metastasis" or column not in schema else schema[column].kind.text(value)
        for column, value in tumour.values.items()
        if value or column != "distant_metastasis"
    }


def _stored_values(item: Annotation) -> dict[str, Any]:
    others = {one.column: one.value for one in _elements(item.values)}
    return {name: value for name, value in (others | {name: getattr(item, name) for name in FEATURES}).items() if value}


def _typed(schema: Schema, column: str, stored: Any) -> Any:
    if column not in schema or not schema[column].editable:
        raise DocumentError("a TumourValue names no column that a person can set.")
    try:
        return schema[column].parse(stored)
    except InvalidValue as error:
        if column in FEATURES and schema[column].kind.python_type is str:
            return stored
        raise DocumentError(f"the {column} of one of its tumours is not {error.expected.en}.") from None
