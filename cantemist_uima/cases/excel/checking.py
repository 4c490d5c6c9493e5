"""Reads the values in a table's cells, and collects what is wrong with them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from cantemist_uima.cases.errors import Problem, Refusal
from cantemist_uima.cases.excel.cells import CellReader, text_of
from cantemist_uima.cases.excel.reading import EditedRow, EditedTable
from cantemist_uima.cases.filters import status_named
from cantemist_uima.cases.model import Status
from cantemist_uima.cases.values import implied
from cantemist_uima.fields import Schema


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


class Checker:
    def __init__(self, table: EditedTable, schema: Schema, reader: CellReader) -> None:
        self.schema, self.reader = schema, reader
        self.editable = [one for one in schema.columns if one.editable]
        self.problems, self.warnings = list(table.problems), list(table.warnings)
        self._given: dict[object, tuple[Any, str]] = {}

    def refuse(self, row: EditedRow, column: str, key: str, /, **facts: object) -> None:
        self.problems.append(Problem(row.place(column), Refusal(key, **facts)))

    def warn(self, row: EditedRow, column: str, key: str, /, **facts: object) -> None:
        self.warnings.append(Problem(row.place(column), Refusal(key, **facts)))

    def values(self, row: EditedRow, columns: Collection[str]) -> dict[str, Any]:
        """Of those `columns` that are fields and hold a valid value."""
        values = {}
        for one in (one for one in self.editable if one.column in columns):
            try:
                values[one.column] = self.reader.value(one, row.cells[one.column])
            except Refusal as error:
                self.problems.append(Problem(row.place(one.column), error))
            # A spreadsheet makes a month that is typed alone into its first day.
            if isinstance(day := row.cells[one.column], date) and values.get(one.column) == f"{day:%Y-%m}-01":
                self.warn(row, one.column, "first_of_month", month=f"{day:%Y-%m}")
        return values | implied({column: text_of(row.cells[column]) for column in values})

    def status(self, row: EditedRow) -> Status | None:
        try:
            if (status := status_named(text_of(row.cells["status"]))) == Status.CHANGED:
                raise Refusal("changed_is_automatic")
        except Refusal as error:
            self.problems.append(Problem(row.place("status"), error))
            return None
        return status

    def is_first(self, row: EditedRow, column: str, owner: object, value: object) -> bool:
        """Whether no earlier row has given this column of `owner` a value. If one has, the two must agree."""
        first, place = self._given.setdefault((owner, column), (value, row.place(column)))
        if first != value:
            self.refuse(row, column, "edited_twice", other=place)
        return place == row.place(column)
