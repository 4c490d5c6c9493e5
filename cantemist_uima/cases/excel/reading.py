"""The cells of an edited workbook or CSV file, by column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlsxwriter.utility import xl_col_to_name

from cantemist_uima.cases.errors import Problem, Refusal
from cantemist_uima.cases.excel.rows import own_fields
from cantemist_uima.core import delimited
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import FILE_BYTES, check_size
from cantemist_uima.core.text import folded
from cantemist_uima.fields import Schema
from cantemist_uima.formats.inputs.decoding import numbered_lines
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import HEADER_LINES
from cantemist_uima.formats.inputs.tables.workbooks import sheet_cells

Grid = list[tuple[int, list[object]]]


@dataclass(frozen=True)
class EditedRow:
    #: As a spreadsheet numbers it.
    number: int
    #: Only of the columns that the table has.
    cells: dict[str, object]
    positions: dict[str, int]
    sheet: str = ""

    def place(self, column: str) -> str:
        cell = f"{xl_col_to_name(self.positions.get(column, self.positions['case']))}{self.number}"
        return f"{self.sheet}!{cell} ({column})" if self.sheet else f"{cell} ({column})"


class EditedTable:
    """All the sheets that have the column `case`, so rows may be moved to a sheet of their own."""

    def __init__(self, path: Path, schema: Schema, kept: Sequence[str]) -> None:
        self.is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
        self.rows: list[EditedRow] = []
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []
        fields = [*schema.columns, *own_fields()]
        self._columns = {_plain(name): field.column for field in fields for name in field.heading if name}
        self._columns |= {_plain(field.column): field.column for field in fields}
        self._kept = set(map(_plain, kept))
        try:
            check_size(path.stat().st_size, FILE_BYTES)
            grids = sheet_cells(path, None) if self.is_workbook else [("", self._csv_grid(path))]
        except CantemistError as error:
            raise Refusal("unreadable_table", path=path, cause=str(error).removeprefix(f"{path}, ")) from None
        except OSError as error:
            raise Refusal("unreadable_table", path=path, cause=f"{error.strerror}.") from None
        headers = [(title, grid, at) for title, grid in grids if (at := self._header(grid)) is not None]
        if not headers:
            raise Refusal("no_case_column", path=path)
        for title, grid, at in headers:
            self.rows += self._rows(title if len(headers) > 1 else "", grid[at], grid[at + 1 :])

    def _named(self, cells: Sequence[object]) -> set[str]:
        return {self._columns[name] for name in map(_plain, cells) if name in self._columns}

    def _header(self, grid: Grid) -> int | None:
        """The sheet that explains the columns has a row that starts with `case`, and names no other."""
        named = [self._named(cells) for _, cells in grid[:HEADER_LINES]]
        return next((at for at, columns in enumerate(named) if "case" in columns and len(columns) > 1), None)

    def _csv_grid(self, path: Path) -> Grid:
        if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
            raise CantemistError("its extension is not .xlsx or .csv. Save it as one of those.")
        lines = [line for _, line in numbered_lines(InputFile.at(path), None)]
        top = lines[:HEADER_LINES]
        separator = max(
            delimited.SEPARATORS,
            key=lambda mark: max((len(self._named(delimited.cells(line, mark))) for line in top), default=0),
        )
        grid: Grid = []
        breaks = 0
        for line, cells in delimited.rows(lines, separator, path):
            grid.append((line - breaks, list(cells)))
            breaks += sum(cell.count("\n") for cell in cells)
        return grid

    def _rows(self, sheet: str, header: tuple[int, list[object]], body: Grid) -> Iterator[EditedRow]:
        positions: dict[str, int] = {}
        names = list(map(_plain, header[1]))
        for position, name in enumerate(names):
            place, column = f"{xl_col_to_name(position)}{header[0]}", self._columns.get(name)
            # A column kept from the input, such as "sexo", may have a field's heading. It is the last of that name.
            if (
                name in self._kept
                and name not in names[position + 1 :]
                and (name != _plain(column) or column in positions)
            ):
                continue
            if column in positions:
                self.problems.append(Problem(place, Refusal("repeated_column", column=column)))
            elif column:
                positions[column] = position
            elif name:
                self.warnings.append(Problem(place, Refusal("unknown_column")))
        for number, cells in body:
            if cells == header[1]:
                continue
            # A workbook leaves out a row's last cells if they are empty. In a CSV file, they may have been cut off.
            padded = [*cells, *[None] * len(header[1])] if self.is_workbook else cells
            row = EditedRow(
                number, {c: padded[at] for c, at in positions.items() if at < len(padded)}, positions, sheet
            )
            if not self.is_workbook and any(cells[len(header[1]) :]):
                self.problems.append(Problem(row.place("case"), Refusal("too_many_cells")))
            else:
                yield row


def _plain(heading: object) -> str:
    return re.sub(r"[\W_]", "", folded(heading)) if isinstance(heading, str) and len(heading) < 200 else ""
