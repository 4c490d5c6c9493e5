"""Which state of its case a row was exported in, and which of its cells a person has edited since."""

from collections.abc import Sequence

from cantemist_uima.cases.errors import Refusal
from cantemist_uima.cases.excel.cells import is_patient, same_text, text_of
from cantemist_uima.cases.excel.checking import Checker
from cantemist_uima.cases.excel.reading import EditedRow
from cantemist_uima.cases.excel.rows import ROW_KEY, State
from cantemist_uima.cases.filters import status_named


def edited_columns(
    row: EditedRow, case: int, states: dict[str, State], checker: Checker
) -> tuple[State, list[str]] | None:
    """`states` are all that the case has been exported in, by key and oldest first. None if the row is not its."""
    key = text_of(row.cells.get(ROW_KEY)).lower()
    if key and key not in states:
        checker.refuse(row, ROW_KEY, "unknown_key", case=case)
        return None
    possible, patient = [states[key]] if key else list(states.values()), row.cells.get("patient")
    if text_of(patient) and not any(is_patient(patient, state.patient) for state in possible):
        checker.refuse(row, "patient", "other_patient", case=case)
        return None
    differing = [_differing(row, state, checker) for state in possible]
    # With no key, a cell that has ever been exported may be an old one.
    edited = [column for column in differing[0] if all(column in columns for columns in differing)]
    for column in differing[-1]:
        if column not in edited:
            checker.warn(row, column, "maybe_old")
    _warn_of_computed(row, possible, checker)
    return min(zip(possible, differing, strict=True), key=lambda pair: len(pair[1]))[0], edited


def _differing(row: EditedRow, state: State, checker: Checker) -> list[str]:
    """An emptied note or status is no edit."""
    given = (field for field in checker.editable if field.column in row.cells)
    columns = [
        field.column
        for field in given
        if not checker.reader.is_same(field, row.cells[field.column], state.values.get(field.column))
    ]
    if text_of(notes := row.cells.get("notes")) and not same_text(notes, state.notes):
        columns.append("notes")
    if (status := text_of(row.cells.get("status"))) and not _is_status(status, state.status):
        columns.append("status")
    return columns


def _is_status(word: str, status: str) -> bool:
    try:
        return status_named(word) == status
    except Refusal:
        return False


def _warn_of_computed(row: EditedRow, possible: Sequence[State], checker: Checker) -> None:
    for field in checker.schema.columns:
        cell = row.cells.get(field.column)
        if not field.editable and (field.is_derived or field.column == "date") and text_of(cell):
            exported = (state.values.get(field.column) for state in possible)
            if not any(checker.reader.is_same(field, cell, one) or same_text(cell, str(one)) for one in exported):
                checker.warn(row, field.column, "computed", column=field.heading)
