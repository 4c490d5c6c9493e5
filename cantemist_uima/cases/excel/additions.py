"""A row with no case's id, in which a person has filled in a missed case."""

from typing import Any

from cantemist_uima.cases.excel.cells import text_of
from cantemist_uima.cases.excel.checking import Checker, Edit
from cantemist_uima.cases.excel.reading import EditedRow
from cantemist_uima.cases.store.tables import Tables

#: Two rows that agree in these are taken for one tumour.
_IDENTITY = ("site", "histology", "laterality")


def addition(row: EditedRow, tables: Tables, checker: Checker) -> Edit | None:
    filled = [column for column, cell in row.cells.items() if text_of(cell)]
    if "site" not in filled and "histology" not in filled:
        exported = {"reportable": False}
        fields = (one for one in checker.editable if one.column in filled)
        edited = [
            f.column for f in fields if not checker.reader.is_same(f, row.cells[f.column], exported.get(f.column))
        ]
        for column in (*edited, *(column for column in ("status", "notes") if column in filled)):
            checker.warn(row, column, "row_has_no_case")
        return None
    faults = len(checker.problems)
    # The row of a patient with no case says that it is not reportable.
    values = {c: value for c, value in checker.values(row, filled).items() if value is not None and c != "reportable"}
    status = checker.status(row) if "status" in filled else None
    if not (patient := tables.patients.find(text_of(row.cells.get("patient")))):
        checker.refuse(row, "patient", "no_such_patient")
    elif len(checker.problems) == faults and not (values.get("site") and values.get("histology")):
        checker.refuse(row, "histology" if values.get("site") else "site", "needs_site_and_histology")
    if not patient or len(checker.problems) > faults:
        return None
    key = " ".join(str(values.get(column)) for column in _IDENTITY)
    if _was_imported(tables, patient, key, values) or not checker.is_first(row, "case", (patient, key), values):
        return None
    for case in tables.cases.shown(patient):
        if all(case.record.values.get(column) == values.get(column) for column in _IDENTITY):
            checker.refuse(row, "case", "has_such_a_case", case=case.id)
    return Edit(None, patient, key, values, status, note=text_of(row.cells.get("notes")))


def _was_imported(tables: Tables, patient: int, key: str, values: dict[str, Any]) -> bool:
    earlier = (one.details for one in tables.history.in_force(tables.cases.ids([patient])))
    given = tables.schema().expanded(values).items()
    return any(one.get("token") == key and given <= one.get("values", {}).items() for one in earlier)
