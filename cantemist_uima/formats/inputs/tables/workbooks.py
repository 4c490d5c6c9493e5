"""The rows of an Excel workbook's sheets of notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.formats.inputs.cells import cell_text
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import HEADER_LINES, SAMPLE_ROWS, Columns
from cantemist_uima.formats.inputs.tables.rows import Layout, Row
from cantemist_uima.formats.inputs.tables.sheets import Sheet, SheetRow, merged_rows, opened_sheets, sheet_rows
from cantemist_uima.formats.options import ReadOptions


def workbook_rows(file: InputFile, columns: Columns, options: ReadOptions) -> Iterator[Row]:
    with opened_sheets(file) as sheets:
        chosen = _fitting(sheets, columns) if options.sheet is None else [_named(sheets, options.sheet)]
        for sheet in chosen:
            prefix = f"sheet {sheet.title}, " if len(chosen) > 1 else ""
            yield from (replace(row, place=prefix + row.place) for row in _notes(sheet, columns))


def unread_sheets(file: InputFile, columns: Columns) -> list[str]:
    """The visible sheets that hold rows, but not the columns."""
    with opened_sheets(file) as sheets:
        read = _fitting(sheets, columns)
        others = (sheet for sheet in _visible(sheets) if sheet not in read)
        return [sheet.title for sheet in others if len(list(islice(sheet_rows(sheet), 2))) > 1]


def sheet_cells(path: Path, wanted: str | None) -> list[tuple[str, list[tuple[int, list[object]]]]]:
    """The title and the numbered rows of the sheet `wanted`, or else of every visible sheet."""
    with opened_sheets(InputFile.at(path)) as sheets:
        return [
            (sheet.title, [(row.number, row.cells) for row in sheet_rows(sheet)])
            for sheet in (_visible(sheets) if wanted is None else [_named(sheets, wanted)])
        ]


def _visible(sheets: list[Sheet]) -> list[Sheet]:
    return [sheet for sheet in sheets if sheet.sheet_state == "visible"]


def _named(sheets: list[Sheet], wanted: str) -> Sheet:
    by_name = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name |= {folded(one_line(sheet.title)): sheet for sheet in sheets}
    if (name := folded(one_line(wanted))) not in by_name:
        titles = ", ".join(sheet.title for sheet in sheets)
        raise CantemistError(f"--sheet: it has no sheet '{wanted}'. Its sheets are: {titles}.")
    return by_name[name]


def _fitting(sheets: list[Sheet], columns: Columns) -> list[Sheet]:
    """Every visible sheet that has the columns, or else the nearest sheet."""
    ranks = {sheet: columns.header_rank(_header(sheet_rows(sheet), columns)[1]) for sheet in sheets}
    nearest = max(sheets, key=lambda sheet: (ranks[sheet][0], sheet in _visible(sheets), ranks[sheet]))
    # A sheet of instructions may have the word "texto" too, but no second heading beside it.
    enough = (True, min(2, ranks[nearest][1]))
    return [sheet for sheet in _visible(sheets) if ranks[sheet][:2] >= enough] or [nearest]


def _header(rows: Iterator[SheetRow], columns: Columns) -> tuple[int, list[str]]:
    top = [(row.number, row.texts) for row in islice(rows, HEADER_LINES)]
    return max(top, key=lambda row: columns.header_rank(row[1]), default=(0, []))


def _notes(sheet: Sheet, columns: Columns) -> Iterator[Row]:
    header_number, headings = _header(merged_rows(sheet), columns)
    rows = (row for row in merged_rows(sheet) if row.number > header_number and row.texts != headings)
    first = list(islice(rows, SAMPLE_ROWS))
    try:
        layout = columns.layout(headings, [row.cells for row in first], may_be_data=True)
    except CantemistError as error:
        titles = ", ".join(other.title for other in sheet.parent.worksheets if other is not sheet)
        others = f" Choose another sheet with --sheet: {titles}." if titles else ""
        raise CantemistError(f"sheet {sheet.title}: {error}{others}") from None
    note: list[SheetRow] = []
    for row in chain(first, rows):
        if note and not _continues(row, layout):
            yield _note(note, layout)
            note = []
        note.append(row)
    if note:
        yield _note(note, layout)


def _continues(row: SheetRow, layout: Layout) -> bool:
    """Rows whose id is one merged cell are one note. Without ids, so are those whose text is."""
    if "id" in layout.positions:
        return layout.positions["id"] in row.merged
    return bool(layout.texts) and row.merged.issuperset(layout.texts)


def _note(rows: Sequence[SheetRow], layout: Layout) -> Row:
    place, cells = f"row {rows[0].number}", list[object]([None] * len(layout.headings))
    for at in layout.used:
        own = [row.cells[at] for row in rows if at < len(row.cells) and (row is rows[0] or at not in row.merged)]
        filled = [cell for cell in own if cell is not None]
        cells[at] = "\n".join(filter(None, map(cell_text, filled))) if at in layout.texts else next(iter(filled), None)
    note, id_at = layout.row(place, cells), layout.positions.get("id")
    errors = [at for at in (id_at, *layout.texts) if at is not None and any(at in row.errors for row in rows)]
    if not errors:
        return note
    cause = f"its cell in the column '{layout.headings[errors[0]]}' holds a formula's error."
    return Row.failed(place, None if id_at in errors else note.cells.get("id"), cause)
