"""A case as a row of a table, and the state in which it was exported."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cantemist_uima.cases.model import Case, Status
from cantemist_uima.cases.phrases import label
from cantemist_uima.cases.store.database import Database, packed
from cantemist_uima.cases.upkeep.views import snapshot
from cantemist_uima.cases.wording import describe_change
from cantemist_uima.core.facts import free_heading
from cantemist_uima.fields import Choice, Field, Number, Schema, Text
from cantemist_uima.fields.base.schema import REGISTRY_COLUMNS
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.formats.tables.tumours import tumour_row
from cantemist_uima.records.record import Record

ROW_KEY = "row_key"
#: Excel's limit for a cell, if each character were an emoji.
_LONGEST_NOTES = 16_000


def own_fields() -> list[Field]:
    """The columns that a registry adds to a record's."""
    statuses = Choice({status.value: label("statuses", status) for status in Status})
    kinds = {"case": Number(1, 2**53, whole=True), "status": statuses}
    return [
        Field(
            *(column, kinds.get(column, Text()), label("columns", column), label("meanings", column)),
            read_only=column not in ("status", "notes"),
        )
        for column in REGISTRY_COLUMNS
    ]


def kept_heading(heading: str) -> str:
    return free_heading(heading, REGISTRY_COLUMNS)


@dataclass(frozen=True)
class State:
    """A case as one row showed it. An edit is a cell that differs from this."""

    patient: str
    #: By column, without the empty ones.
    values: dict[str, Any]
    corrections: dict[str, Any]
    status: str
    verdict: str
    notes: str
    #: What a verdict on this row is given on.
    seen: dict[str, Any]

    @classmethod
    def of(cls, case: Case, schema: Schema) -> "State":
        values = {field.column: case.record.value(field.column) for field in schema.columns}
        values["date"] = case.record.date
        filled = {column: value for column, value in values.items() if value is not None}
        notes = " | ".join(note.text for note in case.notes)[-_LONGEST_NOTES:]
        return cls(
            case.record.patient, filled, case.corrections, case.status, case.verdict, notes, snapshot(case.machine)
        )

    @property
    def key(self) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        return "k" + hashlib.sha256(json.dumps(vars(self), sort_keys=True).encode()).hexdigest()[:11]


def remember(database: Database, states: Iterable[tuple[int, State]]) -> None:
    with database.writing():
        database.run_each(
            "INSERT OR IGNORE INTO exported SELECT id, ?, ? FROM cases WHERE id = ?",
            ((state.key, packed(vars(state)), case) for case, state in states),
        )


def exported_states(database: Database, case: int) -> dict[str, State]:
    """By key, oldest first."""
    rows = database.rows("SELECT token, state FROM exported WHERE case_id = ? ORDER BY rowid", case)
    return {key: State(**state) for key, state in rows}


def case_row(record: Record, case: Case | None, language: str, schema: Schema) -> Row:
    """A patient with no tumour has a record, but no case."""
    row = {c: cell for c, cell in tumour_row(record, language, schema).items() if c not in record.kept}
    row |= dict.fromkeys(REGISTRY_COLUMNS)
    if case:
        state = State.of(case, schema)
        changes = "; ".join(describe_change(change, language, schema) for change in case.changes) or None
        row |= dict(
            zip(REGISTRY_COLUMNS, (case.id, case.status.value, changes, state.notes or None, state.key), strict=True)
        )
    return row | {kept_heading(heading): cell for heading, cell in record.kept.items()}
