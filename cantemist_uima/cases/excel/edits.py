"""What a person changed in each row of a table, and whether that conflicts with later work."""

import re
from typing import Any

from cantemist_uima.cases.errors import NotFound
from cantemist_uima.cases.excel.additions import addition
from cantemist_uima.cases.excel.cells import CellReader, is_month_first, text_of
from cantemist_uima.cases.excel.checking import Checker, Edit
from cantemist_uima.cases.excel.differences import edited_columns
from cantemist_uima.cases.excel.reading import EditedRow, EditedTable
from cantemist_uima.cases.excel.rows import State, exported_states
from cantemist_uima.cases.model import Case, Kind, Status
from cantemist_uima.cases.phrases import label
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.fields import Date

_NOT_SET = object()
_ROWS_TO_JUDGE_DATES = 2000


def edits_of(table: EditedTable, tables: Tables) -> tuple[list[Edit], Checker]:
    """The edits hold only if the checker has no problems."""
    schema = tables.schema()
    dates = [field.column for field in schema.columns if isinstance(field.kind, Date)]
    month_first = is_month_first(
        (row.cells.get(column), state.values.get(column))
        for row in table.rows[:_ROWS_TO_JUDGE_DATES]
        for state in list(exported_states(tables.database, _case_id(row)).values())[-1:]
        for column in dates
    )
    checker = Checker(table, schema, CellReader(table.is_workbook, month_first))
    edits = ((_edit if text_of(row.cells.get("case")) else addition)(row, tables, checker) for row in table.rows)
    return list(filter(None, edits)), checker


def _case_id(row: EditedRow) -> int:
    """0 if it has none. A spreadsheet may write 1234 as 1234,0 or as 1.234."""
    match = re.fullmatch(r"([0-9]{1,15}|[0-9]{1,3}(?:[., ][0-9]{3}){1,3})(?:[.,]00?)?", text_of(row.cells.get("case")))
    return int(re.sub(r"\D", "", match[1])) if match else 0


def _edit(row: EditedRow, tables: Tables, checker: Checker) -> Edit | None:
    if not (number := _case_id(row)):
        checker.refuse(row, "case", "not_a_case_id")
        return None
    if tables.cases.was_erased(number):
        checker.warn(row, "case", "erased", case=number)
        return None
    states = exported_states(tables.database, number)
    try:
        case = tables.cases.get(number)
    except NotFound as error:
        # An old table may well have the row of a case that is gone. Only an edit to it is a fault.
        if not states or ((found := edited_columns(row, number, states, checker)) and found[1]):
            checker.refuse(row, "case", error.key, **error.facts)
        return None
    now = State.of(case, checker.schema)
    states[now.key] = states.pop(now.key, now)
    if not (found := edited_columns(row, number, states, checker)) or not found[1]:
        return None
    if case.merged_into:
        checker.refuse(row, "case", "case_was_merged", case=number, into=case.merged_into)
        return None
    return _ThreeWay(row, case, found[0], now, tables, checker).edit(found[1])


class _ThreeWay:
    """Compares a row's edited cells with its case as it was exported, and as it is now."""

    def __init__(self, row: EditedRow, case: Case, then: State, now: State, tables: Tables, checker: Checker) -> None:
        self._row, self._case, self._then, self._now = row, case, then, now
        self._tables, self._checker = tables, checker
        earlier = (one.details for one in tables.history.in_force([case.id]))
        self._imported = [details for details in earlier if details.get("token") == then.key]

    def edit(self, columns: list[str]) -> Edit | None:
        given = self._checker.values(self._row, columns)
        values = {column: value for column, value in given.items() if self._should_import(column, value)}
        status = self._status() if "status" in columns else None
        note = self._note() if "notes" in columns else ""
        edit = Edit(self._case.id, self._case.patient, self._then.key, values, status, self._then.seen, note)
        return edit if values or status or note else None

    def _should_import(self, column: str, value: Any) -> bool:
        then, now, field = self._then, self._now, self._checker.schema[column]
        parts = self._checker.schema.expanded({column: value})
        imported = {name: one for details in self._imported for name, one in details.get("values", {}).items()}
        changed = {name: part for name, part in parts.items() if then.values.get(name) != part}
        if now.values.get(column) == value or (changed and changed.items() <= imported.items()):
            return False
        # A patient's own value is in the row of each of their cases.
        owner = ("patient", self._case.patient) if column in self._tables.patient_columns() else self._case.id
        if not self._checker.is_first(self._row, column, owner, value):
            return False
        if any(now.corrections.get(name, _NOT_SET) != then.corrections.get(name, _NOT_SET) for name in parts):
            self._conflict(column, field.heading, field.show(now.values.get(column)))
        elif now.values.get(column) != then.values.get(column) and not field.is_derived:
            self._checker.warn(self._row, column, "overrules")
        return True

    def _status(self) -> Status | None:
        status = self._checker.status(self._row)
        if not status or status == self._case.status or any(one.get("status") == status for one in self._imported):
            return None
        if self._now.verdict not in (self._then.verdict, status):
            self._conflict("status", label("columns", "status"), label("statuses", self._case.status))
        is_first = self._checker.is_first(self._row, "status", self._case.id, status)
        return status if is_first and self._now.verdict == self._then.verdict else None

    def _note(self) -> str:
        """What was written after the notes that the cell had, or in their place."""
        note = text_of(self._row.cells["notes"]).removeprefix(text_of(self._then.notes)).strip(" |")
        return "" if any(one.text == note for one in self._case.notes) else note

    def _conflict(self, column: str, heading: object, value: object) -> None:
        history = self._tables.history.about(self._tables.cases.ids([self._case.patient]))
        named = (one for one in history if column in one.details.get("values", one.details) or one.kind == Kind.UNDO)
        last = next((one for one in named if one.case == self._case.id), history[0] if history else None)
        whose = {"who": last.who, "when": last.when} if last else {"who": "?", "when": "?"}
        self._checker.refuse(
            self._row, column, "edited_since", heading=heading, case=self._case.id, value=value, **whose
        )
