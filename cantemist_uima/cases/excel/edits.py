"""What a person changed in each row of a table, and whether that conflicts with later work."""

import re
from dataclasses import dataclass, field
from typing import Any

from cantemist_uima.cases.errors import NotFound, Problem, Refusal
from cantemist_uima.cases.excel.cells import CellReader, is_month_first, is_patient, same_text, text_of
from cantemist_uima.cases.excel.reading import EditedRow, EditedTable
from cantemist_uima.cases.excel.rows import ROW_KEY, State, exported_states
from cantemist_uima.cases.filters import status_named
from cantemist_uima.cases.model import Case, Decision, Kind, Status
from cantemist_uima.cases.phrases import label
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.values import implied
from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Date, Field

_NOT_SET = object()


@dataclass
class Edit:
    """What is to be done to one case. One with no `case` adds a case to `patient`."""

    case: int | None
    patient: int
    #: Marks the decisions, so that importing the row again repeats none.
    key: str
    values: dict[str, Any] = field(default_factory=dict)
    status: Status | None = None
    seen: dict[str, Any] | None = None
    note: str = ""


class Comparison:
    """Compares each row with the state in which its case was exported."""

    def __init__(self, tables: Tables, table: EditedTable) -> None:
        self._tables, self._schema = tables, tables.schema()
        self._editable = [field for field in self._schema.columns if field.editable]
        self.problems, self.warnings = list(table.problems), list(table.warnings)
        #: The cell that gave each value, by case or patient, and column.
        self._given: dict[tuple[object, ...], tuple[Any, str]] = {}
        dates = [field.column for field in self._schema.columns if isinstance(field.kind, Date)]
        samples = ((row, state) for row in table.rows[:2000] for state in list(self._states(row).values())[-1:])
        month_first = is_month_first((row.cells.get(c), state.values.get(c)) for row, state in samples for c in dates)
        self._reader = CellReader(table.is_workbook, month_first)
        self.edits = [edit for row in table.rows if (edit := self._edit(row))]

    def _problem(self, row: EditedRow, column: str, key: str, /, **facts: object) -> None:
        self.problems.append(Problem(row.place(column), Refusal(key, **facts)))

    def _warn(self, row: EditedRow, column: str, key: str, /, **facts: object) -> None:
        self.warnings.append(Problem(row.place(column), Refusal(key, **facts)))

    def _states(self, row: EditedRow) -> dict[str, State]:
        return exported_states(self._tables.database, _case_id(row) or 0)

    def _edit(self, row: EditedRow) -> Edit | None:
        if not text_of(row.cells.get("case")):
            return self._addition(row)
        if not (number := _case_id(row)):
            self._problem(row, "case", "not_a_case_id")
            return None
        if self._tables.cases.was_erased(number):
            self._warn(row, "case", "erased", case=number)
            return None
        states, case, absence = self._states(row), None, None
        try:
            case = self._tables.cases.get(number)
            now = State.of(case, self._schema)
            states.setdefault(now.key, now)
            absence = Refusal("case_was_merged", case=number, into=case.merged_into) if case.merged_into else None
        except NotFound as error:
            absence = error
        edited = self._edited(row, number, states) if states else None
        if absence and (not states or (edited and edited[1])):
            self.problems.append(Problem(row.place("case"), absence))
        return self._changes(row, case, *edited) if case and edited and edited[1] and not absence else None

    def _edited(self, row: EditedRow, case: int, states: dict[str, State]) -> tuple[State, list[str]] | None:
        """The state that the row was exported in, and the columns that differ from it."""
        key = text_of(row.cells.get(ROW_KEY)).lower()
        if key and key not in states:
            self._problem(row, ROW_KEY, "unknown_key", case=case)
            return None
        differences = [(state, self._differing(row, state)) for state in ([states[key]] if key else states.values())]
        state, columns = min(differences, key=lambda item: len(item[1]))
        patient = row.cells.get("patient")
        if text_of(patient) and not any(is_patient(patient, one.patient) for one, _ in differences):
            self._problem(row, "patient", "other_patient", case=case)
            return None
        # With no key, a cell that has ever been exported may be an old one.
        sure = [column for column in columns if all(column in other for _, other in differences)]
        for column in {column for _, other in differences[-1:] for column in other}.difference(sure):
            self._warn(row, column, "maybe_old")
        for computed in (one for one in self._schema.columns if one.is_derived and not one.editable):
            cell, column = row.cells.get(computed.column), computed.column
            if text_of(cell) and not any(same_text(cell, str(one.values.get(column))) for one, _ in differences):
                self._warn(row, column, "computed", column=computed.heading)
        return state, sure

    def _differing(self, row: EditedRow, state: State) -> list[str]:
        cells = row.cells
        columns = [
            field.column
            for field in self._editable
            if field.column in cells
            and not self._reader.is_same(field, cells[field.column], state.values.get(field.column))
        ]
        columns += ["notes"] * bool(text_of(cells.get("notes")) and not same_text(cells["notes"], state.notes))
        try:
            is_same_status = not text_of(cells.get("status")) or status_named(text_of(cells["status"])) == state.status
        except Refusal:
            is_same_status = False
        return columns + ["status"] * (not is_same_status)

    def _changes(self, row: EditedRow, case: Case, state: State, columns: list[str]) -> Edit | None:
        edit = Edit(case.id, case.patient, state.key, seen=state.seen)
        now, history = State.of(case, self._schema), self._tables.history.about([case.id])
        imported = [one.details for one in history if one.details.get("token") == edit.key and not one.undone]
        for column, value in self._values(row, columns).items():
            parts = self._schema.expanded({column: value}).items()
            if any(one.get("values", {}).get(name, _NOT_SET) == part for one in imported for name, part in parts):
                continue
            if now.values.get(column) == value or not self._is_only_edit(row, edit, column, value):
                continue
            if any(now.corrections.get(name, _NOT_SET) != state.corrections.get(name, _NOT_SET) for name, _ in parts):
                self._conflict(row, case, self._schema[column], now.values.get(column), history)
            elif now.values.get(column) != state.values.get(column) and column not in now.corrections:
                self._warn(row, column, "overrules")
            edit.values[column] = value
        status = self._status(row) if "status" in columns else None
        is_done = status == case.status or any(one.get("status") == status for one in imported)
        if status and not is_done and self._is_only_edit(row, edit, "status", status):
            if now.verdict == state.verdict:
                edit.status = status
            elif now.verdict != status:
                self._conflict(row, case, None, label("statuses", case.status), history)
        if "notes" in columns:
            note = text_of(row.cells["notes"]).removeprefix(one_line(state.notes)).strip(" |")
            edit.note = "" if any(one.text == note for one in case.notes) else note
        return edit if edit.values or edit.status or edit.note else None

    def _values(self, row: EditedRow, columns: list[str]) -> dict[str, Any]:
        values = {}
        for column in (one.column for one in self._editable if one.column in columns):
            try:
                values[column] = self._reader.value(self._schema[column], row.cells[column])
            except Refusal as error:
                self.problems.append(Problem(row.place(column), error))
        return values | implied({column: text_of(row.cells[column]) for column in values})

    def _status(self, row: EditedRow) -> Status | None:
        try:
            if (status := status_named(text_of(row.cells["status"]))) == Status.CHANGED:
                raise Refusal("changed_is_automatic")
        except Refusal as error:
            self.problems.append(Problem(row.place("status"), error))
            return None
        return status

    def _is_only_edit(self, row: EditedRow, edit: Edit, column: str, value: object) -> bool:
        """A case may be in two rows, and a patient's own value is in the row of each of their cases."""
        owner = ("patient", edit.patient) if column in self._tables.patient_columns() else ("case", edit.case)
        first, place = self._given.setdefault((*owner, column), (value, row.place(column)))
        if first != value:
            self._problem(row, column, "edited_twice", other=place)
        return place == row.place(column)

    def _conflict(self, row: EditedRow, case: Case, field: Field | None, value: Any, history: list[Decision]) -> None:
        column = field.column if field else "status"
        about = (one for one in history if column in one.details.get("values", one.details) or one.kind == Kind.UNDO)
        patients = self._tables.history.about(self._tables.cases.ids([case.patient]), limit=1)
        last = next(about, patients[0])
        heading, shown = (field.heading, field.show(value)) if field else (label("columns", "status"), value)
        self._problem(
            row, column, "edited_since", heading=heading, case=case.id, who=last.who, when=last.when, value=shown
        )

    def _addition(self, row: EditedRow) -> Edit | None:
        """A row with no id is a missed case, if it has a site or a histology."""
        if not any(text_of(row.cells.get(column)) for column in ("site", "histology")):
            return None
        filled, faults = [column for column, cell in row.cells.items() if text_of(cell)], len(self.problems)
        values = {column: value for column, value in self._values(row, filled).items() if value is not None}
        # The row of a patient with no case says that it is not reportable.
        values.pop("reportable", None)
        status = self._status(row) if "status" in filled else None
        if not (patient := self._tables.patients.find(text_of(row.cells.get("patient")))):
            self._problem(row, "patient", "no_such_patient")
        elif len(self.problems) == faults and not (values.get("site") and values.get("histology")):
            self._problem(row, "histology" if values.get("site") else "site", "needs_site_and_histology")
        if not patient or len(self.problems) > faults:
            return None
        edit = Edit(
            None,
            patient,
            f"{values['site']} {values['histology']}",
            values,
            status,
            note=text_of(row.cells.get("notes")),
        )
        earlier = self._tables.history.in_force(self._tables.cases.ids([patient]))
        if any(
            one.kind == Kind.ADD
            and (one.details.get("token"), one.details["values"]) == (edit.key, {"behaviour": "3"} | values)
            for one in earlier
        ):
            return None
        for case in self._tables.cases.shown(patient):
            if all(
                case.record.values.get(column) == values.get(column) for column in ("site", "histology", "laterality")
            ):
                self._problem(row, "case", "has_such_a_case", case=case.id)
        return (
            edit if self._is_only_edit(row, edit, f"{patient} {edit.key} {values.get('laterality')}", values) else None
        )


def _case_id(row: EditedRow) -> int | None:
    """A spreadsheet may write 1234 as 1234,0 or as 1.234."""
    match = re.fullmatch(r"([0-9]{1,15}|[0-9]{1,3}(?:[., ][0-9]{3}){1,3})(?:[.,]00?)?", text_of(row.cells.get("case")))
    return int(re.sub(r"\D", "", match[1])) if match else None
