"""A table of tumours, ours or a registry's own, as each patient's tumours."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cantemist_uima.cases.model import Status
from cantemist_uima.cases.phrases import phrase_list
from cantemist_uima.core import delimited
from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.progress import log
from cantemist_uima.core.text import folded
from cantemist_uima.evaluation.record_columns import Columns
from cantemist_uima.fields import InvalidValue, schema_of
from cantemist_uima.fields.morphology import HISTOLOGY
from cantemist_uima.formats.inputs.cells import cell_id, cell_text
from cantemist_uima.formats.inputs.decoding import BAD_BYTE, encoding_fault, numbered_lines
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import HEADER_LINES
from cantemist_uima.formats.inputs.tables.reading import TABLE_EXTENSIONS
from cantemist_uima.formats.inputs.tables.workbooks import sheet_cells
from cantemist_uima.formats.options import ReadOptions

#: Each row with its place, such as "line 3". The header is among the first.
Grid = list[tuple[str, Sequence[object]]]
#: The cell of a key that a line of JSON lacks. A null says that nothing is stated.
_UNLABELLED = object()
_ESSENTIAL = ("reportable", "site", "histology", "behaviour")


@dataclass
class Entry:
    """One row. Each column has the values that count as right, as text: none if it is unknown, and mostly one.

    A column of lists has the items of its one list. A column that the row does not label is left out.
    """

    values: dict[str, list[str]]
    review: list[str]
    #: The columns that the reasons to review are about.
    doubted: list[str]


@dataclass
class Table:
    columns: set[str]
    #: A patient who is listed as having no tumour has an empty list.
    patients: dict[str, list[Entry]] = field(default_factory=dict)
    #: By column, what is wrong with each cell that is left unscored.
    unreadable: dict[str, list[str]] = field(default_factory=dict)


def is_record_table(path: Path) -> bool:
    """A TSV file may also hold the shared task's ranked codes, which have two columns."""
    if path.suffix.lower() not in TABLE_EXTENSIONS or not path.is_file():
        return False
    with path.open("rb") as stream:
        return (
            path.suffix.lower() not in (".tsv", ".csv") or stream.read(4000).strip().split(b"\n")[0].count(b"\t") != 1
        )


def read_table(path: Path, options: ReadOptions, columns: Columns) -> Table:
    headings = columns.given
    try:
        grid, header, positions = max(
            (
                (grid, at, columns.positions(row))
                for grid in _grids(path, options, columns)
                for at, (_, row) in enumerate(grid[:HEADER_LINES])
            ),
            key=lambda found: ("patient" in found[2], len(found[2])),
            default=([], 0, {}),
        )
        if missing := [column for column in ("patient", *headings) if column not in positions]:
            raise CantemistError(
                f"it has no column '{headings.get(missing[0], missing[0])}'. Give --column {missing[0]}=HEADING."
            )
        positions = columns.with_others(grid[header][1]) | positions
        if not positions.keys() & {"site", "histology"}:
            raise CantemistError(
                "it has no sites or morphologies. Give --column site=HEADING, or write it with --per-tumour."
            )
        table = Table(set(positions))
        positions |= columns.status_position(grid[header][1])
        for place, row in grid[header + 1 :]:
            if row != grid[header][1]:
                _add_row(table, place, columns, {column: row[at] for column, at in positions.items() if at < len(row)})
    except CantemistError as error:
        raise CantemistError(str(error) if str(error).startswith(str(path)) else f"{path}: {error}") from None
    for faults in table.unreadable.values():
        log.warning("%s: %s. Such cells are not scored: %d", path, faults[0], len(faults))
    if not table.patients:
        raise CantemistError(f"{path}: it has no row of data.")
    return table


def _add_row(table: Table, place: str, columns: Columns, cells: dict[str, object]) -> None:
    cells = {column: cell for column, cell in cells.items() if cell is not _UNLABELLED}
    try:
        patient = cell_id(cells.pop("patient", None), "patient")
    except DocumentError as error:
        raise CantemistError(f"{place}: {error}") from None
    if not patient:
        raise CantemistError(f"{place}: it has no patient.")
    review, doubted = (cells.pop(name, None) or "" for name in ("review", "review_fields"))
    is_rejected = folded(str(cells.pop("status", "")).strip()) in phrase_list("status_spellings", Status.REJECTED)
    values = {}
    for column, cell in cells.items():
        try:
            values[column] = [value for text in _texts(cell) for value in columns.values(column, text)]
        except InvalidValue as error:
            _unreadable(table, columns, column, f"{place}: its {column} is not {error.expected.en}")
    for column, value in columns.schema.expanded({"tnm": cell_text(cells.get("tnm"))}).items():
        if "tnm" in cells and columns.schema.shows(column):
            values[column] = values.get(column) or ([value] if value else [])
    if behaviours := list(filter(None, map(HISTOLOGY.behaviour, _texts(cells.get("histology"))))):
        values["behaviour"] = values.get("behaviour") or behaviours
    if "incidence_date" in values:
        # Registries count cases by year, and a narrative often dates the biopsy loosely.
        values["incidence_year"] = [date[:4] for date in values["incidence_date"]]
    table.columns |= values.keys()
    tumours = table.patients.setdefault(patient.removeprefix("'"), [])
    is_case = values.pop("reportable", None) != ["false"] and not is_rejected
    if is_case and (values.get("site") or values.get("histology")):
        # A reason may go on after a colon, with the rival values.
        reasons = dict.fromkeys(reason.partition(":")[0].strip() for reason in str(review).split(";"))
        tumours.append(Entry(values, list(filter(None, reasons)), re.findall(r"\w+", str(doubted))))


def _texts(cell: object) -> list[str]:
    return [cell_text(item) or "" for item in (cell if isinstance(cell, list) else [cell])]


def _unreadable(table: Table, columns: Columns, column: str, fault: str) -> None:
    """A registry may keep a further column in codes of its own, which is no reason to score nothing."""
    if column in _ESSENTIAL or column in columns.given:
        hint = " A spreadsheet may have made a date of it." if column == "histology" else ""
        raise CantemistError(f"{fault}.{hint}") from None
    table.unreadable.setdefault(column, []).append(fault)


def _grids(path: Path, options: ReadOptions, columns: Columns) -> Iterator[Grid]:
    """The table, or each sheet of a workbook."""
    match path.suffix.lower():
        case ".xlsx" | ".xlsm":
            yield from _sheets(path, options.sheet)
        case ".parquet":
            yield _keyed_grid(_parquet_rows(path))
        case ".jsonl" | ".ndjson":
            yield _keyed_grid(_json_rows(_lines(path, options.encoding)))
        case _:
            lines = _lines(path, options.encoding)
            separator = max(
                delimited.SEPARATORS,
                key=lambda mark: max(
                    (len(columns.positions(delimited.cells(line, mark))) for line in lines[:HEADER_LINES]), default=0
                ),
            )
            yield _of_one_width(
                [(f"line {number}", row) for number, row in delimited.rows(lines, separator, path, padded=True)],
                columns,
            )


def _of_one_width(grid: Grid, columns: Columns) -> Grid:
    width = max((len(row) for _, row in grid[:HEADER_LINES] if columns.positions(row)), default=0)
    for place, row in grid:
        if width and any(cell_text(cell) for cell in row[width:]):
            raise CantemistError(f"{place}: it has more cells than the header. A cell with the separator needs quotes.")
    return grid


def _lines(path: Path, encoding: str | None) -> list[str]:
    lines = [line for _, line in numbered_lines(InputFile.at(path), encoding)]
    if any(BAD_BYTE in line for line in lines):
        raise CantemistError(encoding_fault(encoding))
    return lines


def _keyed_grid(rows: list[tuple[str, dict[str, object]]]) -> Grid:
    keys = list(dict.fromkeys(key for _, row in rows for key in row))
    return [("", keys), *((place, [row.get(key, _UNLABELLED) for key in keys]) for place, row in rows)]


def _json_rows(lines: list[str]) -> list[tuple[str, dict[str, object]]]:
    """A line is one tumour, or one patient with a list of `tumours`."""
    rows = []
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                row = json.loads(line)
                tumours = row.pop("tumours", None) or [{}]
                rows += [(f"line {number}", row | _flat(tumour)) for tumour in tumours]
            except (ValueError, AttributeError, TypeError, RecursionError):
                raise CantemistError(f"line {number}: it is not a JSON object of a tumour or a patient.") from None
    return rows


def _flat(tumour: dict[str, Any]) -> dict[str, object]:
    """Labels may nest the `markers`, of which they list only the stated ones, and the `derived` values."""
    markers, derived = tumour.pop("markers", None), tumour.pop("derived", None) or {}
    unstated = [field.column for field in schema_of() if field.score == "markers"] if markers is not None else []
    flat = {**dict.fromkeys(unstated), **(markers or {}), **{f"derived_{name}": one for name, one in derived.items()}}
    return tumour | flat


def _parquet_rows(path: Path) -> list[tuple[str, dict[str, object]]]:
    import pyarrow
    import pyarrow.parquet

    try:
        return [(f"row {number}", row) for number, row in enumerate(pyarrow.parquet.read_table(path).to_pylist(), 1)]
    except (pyarrow.ArrowException, UnicodeError) as error:
        raise CantemistError(f"not a readable Parquet file ({type(error).__name__}).") from None


def _sheets(path: Path, wanted: str | None) -> list[Grid]:
    return [
        [(f"sheet {title}, row {number}", row) for number, row in rows] for title, rows in sheet_cells(path, wanted)
    ]
