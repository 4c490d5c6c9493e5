"""Decisions and changes as sentences."""

from collections.abc import Mapping
from typing import Any

from cantemist_uima.cases.model import Change, Decision, Kind
from cantemist_uima.cases.phrases import phrase
from cantemist_uima.fields import Schema, schema_of


def describe(decision: Decision, language: str = "en", schema: Schema | None = None) -> str:
    schema, details = schema or schema_of(), decision.details
    facts: dict[str, Any] = {**details, "case": decision.case}
    if decision.kind in (Kind.SET, Kind.ADD):
        before: Mapping[str, Any] = details.get("before", {})
        changes = (
            Change(column, before.get(column), value)
            for column, value in details["values"].items()
            if schema.shows(column)
        )
        facts["changes"] = "; ".join(describe_change(change, language, schema) for change in changes)
    if decision.kind == Kind.RESTORE:
        facts["columns"] = ", ".join(
            _heading(column, language, schema) for column in filter(schema.shows, details["columns"])
        )
    if decision.kind == Kind.SPLIT:
        facts["count"] = len(details["moved"])
    return phrase(language, "decisions", details["status"] if decision.kind == Kind.STATUS else decision.kind, **facts)


def describe_change(change: Change, language: str = "en", schema: Schema | None = None) -> str:
    schema = schema or schema_of()
    if change.column == "documents":
        return phrase(language, "doubts", "no_document")
    if change.column == "review_fields":
        columns = ", ".join(_heading(column, language, schema) for column in change.after)
        return phrase(language, "doubts", "new_conflict", columns=columns)
    before, after = (
        "–" if value is None else schema[change.column].show(value, language) if change.column in schema else value
        for value in (change.before, change.after)
    )
    return f"{_heading(change.column, language, schema)}: {before} → {after}"


def _heading(column: str, language: str, schema: Schema) -> str:
    return schema[column].heading.text(language) if column in schema else column
