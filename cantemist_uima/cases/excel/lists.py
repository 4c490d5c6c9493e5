"""The allowed values of each column, on a sheet of their own, and the rules that offer them in a cell."""

from itertools import zip_longest
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range_abs

from cantemist_uima.cases.phrases import phrase
from cantemist_uima.cases.values import named_codes
from cantemist_uima.fields import Date, Field, Number


def cell_value(field: Field, value: Any, language: str) -> Any:
    """A word for programs is put in the workbook's language. A code in digits stays a code."""
    if isinstance(value, list):
        return ", ".join(str(cell_value(field, item, language)) for item in value) or None
    is_word = isinstance(value, str) and value in field.kind.values and not value.isdigit()
    return field.kind.values[value].text(language) if is_word and language != "en" else value


class Lists:
    def __init__(self, workbook: Workbook, language: str) -> None:
        self._workbook, self._language = workbook, language
        self._title = phrase(language, "workbook", "lists")
        self._columns: list[list[Any]] = []

    def rule(self, field: Field) -> dict[str, Any] | None:
        kind = field.kind
        if isinstance(kind, Date):
            return {"validate": "any", "input_message": phrase(self._language, "workbook", "month_alone")}
        if isinstance(kind, Number):
            bounds = {"criteria": "between", "minimum": kind.least, "maximum": kind.most}
            message = kind.expected.text(self._language).capitalize()
            return {"validate": "integer" if kind.whole else "decimal", **bounds, "error_message": message}
        values = [cell_value(field, value, self._language) for value in kind.values]
        # A code may be typed without its name, and a list may have several values.
        is_closed = bool(values) and kind.python_type is not list
        values = values or [f"{code} {name}" for code, name in named_codes(field.column, self._language).items()]
        if not values:
            return None
        place = xl_range_abs(1, len(self._columns), len(values), len(self._columns))
        self._columns.append([field.heading.text(self._language), *values])
        source, message = f"={quote_sheetname(self._title)}!{place}", phrase(self._language, "workbook", "choose")
        return {"validate": "list", "source": source, "show_error": is_closed, "error_message": message}

    def write(self) -> None:
        worksheet, bold = self._workbook.add_worksheet(self._title), self._workbook.add_format({"bold": True})
        for position, column in enumerate(self._columns):
            worksheet.set_column(position, position, min(max(len(str(cell)) for cell in column) + 2, 60))
        for number, row in enumerate(zip_longest(*self._columns)):
            for position, cell in enumerate(row):
                write = worksheet.write_string if isinstance(cell, str) else worksheet.write
                write(number, position, cell, None if number else bold)
