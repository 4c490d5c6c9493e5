"""The workbook that a registrar edits: real dates, lists of allowed values, and the words behind each value."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from cantemist_uima.cases.excel.lists import Lists, cell_value
from cantemist_uima.cases.excel.rows import case_row, own_fields
from cantemist_uima.cases.excel.summary_sheet import add_summary
from cantemist_uima.cases.model import Case
from cantemist_uima.cases.phrases import phrase
from cantemist_uima.cases.summary import Summary
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Date, Field, Schema
from cantemist_uima.formats.tables import excel
from cantemist_uima.formats.tables.workbook import new_workbook, shown_as
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.staging_words import StagingWords
from cantemist_uima.records.record import Record

_FIRST = ("case", "status", "patient", "changes", "notes")
_LAST = ("documents", "evidence", "set_by_person", "review_fields", "row_key")
_WIDE = {**dict.fromkeys(("review", "term", "changes", "notes", "site_name", "documents"), 30), "evidence": 60}
_IN_DOUBT, _BY_PERSON, _EDITABLE, _COMPUTED = "#FFF2B3", "#DCEBFA", "#CDE8CD", "#E2E2E2"
#: Notes stay in memory until the end, and Excel is slow with many. The column `evidence` has the words of every row.
_MOST_NOTES, _LONGEST_NOTE = 30_000, 600
#: Rows for the cases that a person adds.
_SPARE_ROWS = 200
#: An earlier day is written as text: Excel has none before 1900, and makes a typed year into a day of 1905.
_EXCELS_FIRST_DAY = "1906-01-01"


def write_cases(
    path: Path,
    entries: Iterable[tuple[Record, Case | None]],
    kept: Sequence[str],
    summary: Summary,
    schema: Schema,
    language: str,
) -> None:
    by_column = {field.column: field for field in (*schema.columns, *own_fields())}
    order = [*_FIRST, *(column for column in by_column if column not in (*_FIRST, *_LAST)), *_LAST]
    fields = [by_column[column] for column in order if column in by_column]
    with new_workbook(path) as workbook:
        sheet = _CaseSheet(workbook, fields, kept, schema, language)
        rows = sheet.fill(entries)
        add_summary(workbook, summary, schema, language)
        lists = Lists(workbook, language)
        for position, field in enumerate(fields):
            if field.editable and (rule := lists.rule(field)):
                sheet.worksheet.data_validation(1, position, min(rows + _SPARE_ROWS, excel.ROWS - 1), position, rule)
        lists.write()
        _explain(workbook, fields, schema, language)


class _CaseSheet:
    def __init__(
        self, workbook: Workbook, fields: Sequence[Field], kept: Sequence[str], schema: Schema, language: str
    ) -> None:
        self._workbook, self._fields, self._kept = workbook, fields, kept
        self._schema, self._language = schema, language
        self.worksheet = workbook.add_worksheet(phrase(language, "workbook", "cases"))
        self._styles: dict[tuple[str, str | None], Any] = {}
        self._date_format = phrase(language, "workbook", "date_format")
        self._notes_left = _MOST_NOTES

    def fill(self, entries: Iterable[tuple[Record, Case | None]]) -> int:
        self._write_header()
        number = 0
        for number, (record, case) in enumerate(entries, 1):
            if number == excel.ROWS:
                raise CantemistError("There are more cases than Excel has rows. Export some statuses, or a CSV file.")
            self._write_row(number, record, case)
        self.worksheet.freeze_panes(1, _FIRST.index("patient") + 1)
        self.worksheet.autofilter(0, 0, number, len(self._fields) + len(self._kept) - 1)
        self.worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        return number

    def _write_header(self) -> None:
        for position, field in enumerate(self._fields):
            heading = field.column if self._language == "en" else field.heading.text(self._language)
            style = {"bold": True, "bottom": 1, "bg_color": _EDITABLE if field.editable else _COMPUTED}
            style |= shown_as(heading) if heading != field.column else {}
            self.worksheet.write_string(0, position, field.column, self._workbook.add_format(style))
            width = max(len(heading) + 4, _WIDE.get(field.column, 12))
            self.worksheet.set_column(position, position, width, self._style(self._format(field), None))
        style = self._workbook.add_format({"bold": True, "bottom": 1, "bg_color": _COMPUTED})
        for position, heading in enumerate(self._kept, len(self._fields)):
            self.worksheet.write_string(0, position, heading, style)

    def _format(self, field: Field) -> str:
        """A code stays text when a person types it."""
        if isinstance(field.kind, Date):
            return self._date_format
        return (
            "@" if field.kind.python_type in (str, list) else "BOOLEAN" if field.kind.python_type is bool else "General"
        )

    def _write_row(self, number: int, record: Record, case: Case | None) -> None:
        row = case_row(record, case, self._language, self._schema)
        doubted = {*record.review_fields, *["review"] * bool(record.review)}
        doubted |= {"changes", *(change.column for change in case.changes)} if case and case.changes else set()
        for position, field in enumerate(self._fields):
            column = field.column
            colour = _BY_PERSON if column in record.set_by_person else _IN_DOUBT if column in doubted else None
            self._write_cell(
                number, position, cell_value(field, row[column], self._language), self._format(field), colour
            )
            if field.editable and self._notes_left and (note := self._words_behind(record, column)):
                self.worksheet.write_comment(number, position, note, {"x_scale": 2.5, "y_scale": 1.3})
                self._notes_left -= 1
        for position, heading in enumerate(self._kept, len(self._fields)):
            self._write_cell(number, position, row.get(heading), "@", None)

    def _write_cell(self, row: int, column: int, value: Any, form: str, colour: str | None) -> None:
        if form == self._date_format and value and len(value) == len(_EXCELS_FIRST_DAY) and value >= _EXCELS_FIRST_DAY:
            self.worksheet.write_datetime(row, column, date.fromisoformat(value), self._style(form, colour))
        elif isinstance(value, str):
            style = self._style("@" if len(value) <= excel.FORMATTED_CHARACTERS else "General", colour)
            text = value if excel.fits_a_cell(value) else value[: excel.CELL_CHARACTERS // 2 - 1] + "…"
            self.worksheet.write_string(row, column, text, style)
        elif value is not None or colour:
            self.worksheet.write(row, column, value, self._style(form, colour))

    def _style(self, form: str, colour: str | None) -> Any:
        if (form, colour) not in self._styles:
            # LibreOffice shows TRUE as 1 if it shares a style with the number beside it.
            style = {"align": "center"} if form == "BOOLEAN" else {"num_format": form}
            self._styles[form, colour] = self._workbook.add_format(style | ({"bg_color": colour} if colour else {}))
        return self._styles[form, colour]

    def _words_behind(self, record: Record, column: str) -> str:
        cited = (item for item in record.evidence if item.column == column)
        rule = get_language(self._language).get(StagingWords).rule
        lines = [f"«{one_line(one.words)}» ({one.document})" if one.document else rule(one.words) for one in cited]
        lines += [self._schema.doubt_text(one, self._language) for one in record.doubts if column in one.columns]
        return "\n".join(map(one_line, lines))[:_LONGEST_NOTE]


def _explain(workbook: Workbook, fields: Sequence[Field], schema: Schema, language: str) -> None:
    words = schema.wording(language)
    worksheet, bold = workbook.add_worksheet(words.phrases["columns"]), workbook.add_format({"bold": True})
    worksheet.set_column(0, 1, 28)
    notes = [phrase(language, "workbook", "how_to"), phrase(language, "workbook", "colours"), words.phrases["notice"]]
    for number, note in enumerate(notes):
        worksheet.write_string(number, 0, note, bold)
    for number, field in enumerate(fields, len(notes) + 1):
        for position, text in enumerate((field.column, field.heading.text(language), field.meaning.text(language))):
            worksheet.write_string(number, position, text)
