"""The rows of one sheet of an Excel workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import FILE_BYTES, check_size
from cantemist_uima.core.progress import log
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.formats.inputs.archives import open_zip
from cantemist_uima.formats.inputs.cells import EXACT_BELOW, cell_text
from cantemist_uima.formats.inputs.tables.columns import HEADER_LINES, Columns, Row
from cantemist_uima.formats.options import ReadOptions

Sheet = Any
#: A workbook stores a CR as _x000D_, and openpyxl leaves it so.
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_MOST_ROWS = 1_048_576
#: The number format that shows 123 as 000123.
_LEADING_ZEROS = re.compile(r"0{2,20}")


def workbook_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    columns = Columns(options)
    with _opened(path) as sheets:
        sheet = _first_fitting(sheets, columns, path) if options.sheet is None else _named(sheets, options.sheet)
        yield from _sheet_rows(sheet, columns)


def sheet_cells(path: Path, wanted: str | None) -> list[tuple[str, list[tuple[int, list[object]]]]]:
    """The title and the numbered rows of the sheet `wanted`, or else of every visible sheet."""
    with _opened(path) as sheets:
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        return [
            (sheet.title, [(number, list(map(_value, cells))) for number, cells in _numbered_rows(sheet)])
            for sheet in (visible if wanted is None else [_named(sheets, wanted)])
        ]


@contextmanager
def _opened(path: Path) -> Iterator[list[Sheet]]:
    import openpyxl

    with open_zip(path) as archive:
        for member in archive.infolist():
            check_size(member.file_size, FILE_BYTES, "unpacked, one of its parts")
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(path, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            yield workbook.worksheets
    except CantemistError:
        raise
    except Exception as error:  # openpyxl lets out whatever a damaged part makes it raise
        raise CantemistError(f"not a readable workbook ({type(error).__name__}).") from None


def _named(sheets: list[Sheet], wanted: str) -> Sheet:
    by_name = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name |= {folded(one_line(sheet.title)): sheet for sheet in sheets}
    if (name := folded(one_line(wanted))) not in by_name:
        titles = ", ".join(sheet.title for sheet in sheets)
        raise CantemistError(f"--sheet: it has no sheet '{wanted}'. Its sheets are: {titles}.")
    return by_name[name]


def _first_fitting(sheets: list[Sheet], columns: Columns, path: Path) -> Sheet:
    """The first sheet that has the columns, or else the nearest. Hidden sheets come last."""
    sheets = sorted(sheets, key=lambda sheet: sheet.sheet_state != "visible")
    headers = {sheet: _header(sheet, columns)[1] for sheet in sheets}
    fitting = [sheet for sheet in sheets if columns.are_all_in(headers[sheet])]
    if others := ", ".join(sheet.title for sheet in fitting[1:]):
        log.warning("%s: only the sheet %s is read. Choose another with --sheet: %s", path, fitting[0].title, others)
    return fitting[0] if fitting else max(sheets, key=lambda sheet: columns.header_rank(headers[sheet]))


def _numbered_rows(sheet: Sheet) -> Iterator[tuple[int, tuple[Any, ...]]]:
    # Some programs state a size that leaves rows out.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        # openpyxl's warnings quote cells.
        with warnings.catch_warnings(action="ignore"):
            row = next((row for row in rows if row[1] or row[0] > _MOST_ROWS), None)
        if row is None:
            return
        if row[0] > _MOST_ROWS:
            raise CantemistError(f"the sheet {sheet.title} is past Excel's limit of {_MOST_ROWS:,} rows.")
        if any(_texts(row[1])):
            yield row


def _texts(cells: tuple[Any, ...]) -> list[str]:
    return [(cell_text(cell.value) or "").strip() for cell in cells]


def _header(sheet: Sheet, columns: Columns) -> tuple[int, list[str]]:
    top = [(number, _texts(cells)) for number, cells in islice(_numbered_rows(sheet), HEADER_LINES)]
    return max(top, key=lambda row: columns.header_rank(row[1]), default=(0, []))


def _sheet_rows(sheet: Sheet, columns: Columns) -> Iterator[Row]:
    header_number, headings = _header(sheet, columns)
    try:
        positions = columns.require(headings, may_be_data=True)
    except CantemistError as error:
        titles = ", ".join(other.title for other in sheet.parent.worksheets if other is not sheet)
        others = f" Choose another sheet with --sheet: {titles}." if titles else ""
        raise CantemistError(f"sheet {sheet.title}: {error}{others}") from None
    for number, cells in _numbered_rows(sheet):
        if number <= header_number or _texts(cells) == headings:
            continue
        row = Row.of(f"row {number}", [_value(cell) for cell in cells], positions)
        errors = [at for at in positions[:3] if at is not None and at < len(cells) and cells[at].data_type == "e"]
        if errors:
            cause = f"its cell in the column '{headings[errors[0]]}' holds a formula's error."
            yield Row(row.place, None if positions[0] in errors else row.id, error=cause)
        else:
            yield Row(row.place, row.id, cell_text(row.text), row.patient, row.date, row.kept)


def _value(cell: Any) -> object:
    if isinstance(cell.value, str):
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), cell.value)
    if type(cell.value) not in (int, float):
        return cell.value
    if abs(cell.value) >= EXACT_BELOW:
        return float(cell.value)
    if cell.value == int(cell.value) and _LEADING_ZEROS.fullmatch(cell.number_format):
        return str(int(cell.value)).zfill(len(cell.number_format))
    return cell.value
