"""A table of tumours, ours or a registry's own, as each patient's tumours."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cantemist_uima.core import delimited
from cantemist_uima.core.errors import CantemistError, DocumentError, suggest
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.evaluation.record_values import COLUMNS, column_of, normal_value
from cantemist_uima.formats.inputs.cells import cell_id, cell_text
from cantemist_uima.formats.inputs.decoding import BAD_BYTE, encoding_fault, numbered_lines
from cantemist_uima.formats.inputs.tables.columns import HEADER_LINES
from cantemist_uima.formats.inputs.tables.reading import TABLE_EXTENSIONS
from cantemist_uima.formats.inputs.tables.workbooks import sheet_cells
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.oncology.tnm import parse_tnm

#: Each row with its place, such as "line 3". The header is among the first.
Grid = list[tuple[str, Sequence[object]]]


@dataclass
class Entry:
    """One row. Each column has the values that count as right: none if it is unknown, and mostly one."""

    values: dict[str, list[str]]
    review: list[str]


@dataclass
class Table:
    columns: set[str]
    #: A patient who is listed as having no tumour has an empty list.
    patients: dict[str, list[Entry]] = field(default_factory=dict)


def is_record_table(path: Path) -> bool:
    """A TSV file may also hold the shared task's ranked codes, which have two columns."""
    if path.suffix.lower() not in TABLE_EXTENSIONS or not path.is_file():
        return False
    with path.open("rb") as stream:
        return (
            path.suffix.lower() not in (".tsv", ".csv") or stream.read(4000).strip().split(b"\n")[0].count(b"\t") != 1
        )


def read_table(path: Path, options: ReadOptions, headings: Mapping[str, str]) -> Table:
    """`headings` names the columns whose headings are not known ones."""
    if unknown := [column for column in headings if column not in COLUMNS]:
        raise CantemistError(f"--column {unknown[0]}: a tumour has no such column. {suggest(unknown[0], COLUMNS)}")
    try:
        grid, header, positions = max(
            (
                (grid, at, _positions(row, headings))
                for grid in _grids(path, options, headings)
                for at, (_, row) in enumerate(grid[:HEADER_LINES])
            ),
            key=lambda found: ("patient" in found[2], len(found[2])),
            default=([], 0, {}),
        )
        if missing := [column for column in ("patient", *headings) if column not in positions]:
            raise CantemistError(
                f"it has no column '{headings.get(missing[0], missing[0])}'. Give --column {missing[0]}=HEADING."
            )
        if not positions.keys() & {"site", "histology"}:
            raise CantemistError(
                "it has no sites or morphologies. Give --column site=HEADING, or write it with --per-tumour."
            )
        table = Table(set(positions))
        for place, row in grid[header + 1 :]:
            if row != grid[header][1]:
                _add_row(table, place, {column: row[at] for column, at in positions.items() if at < len(row)})
    except CantemistError as error:
        raise CantemistError(str(error) if str(error).startswith(str(path)) else f"{path}: {error}") from None
    if not table.patients:
        raise CantemistError(f"{path}: it has no row of data.")
    return table


def _positions(row: Sequence[object], given: Mapping[str, str]) -> dict[str, int]:
    """A heading that the user names beats a column's own name, and that beats another name for it."""
    named = {folded(one_line(heading)): column for column, heading in given.items()}
    ranked = []
    for at, heading in enumerate(one_line(cell_text(cell) or "") for cell in row):
        if folded(heading) in named:
            ranked.append((0, at, named[folded(heading)]))
        elif (known := column_of(heading)) and known[0] not in given:
            is_document_id = folded(heading)[:8] in ("id", "document")
            ranked.append((1 if known[1] else 2 + is_document_id, at, known[0]))
    return {column: at for _, at, column in sorted(ranked, reverse=True)}


def _add_row(table: Table, place: str, cells: dict[str, object]) -> None:
    try:
        patient = cell_id(cells.pop("patient", None), "patient")
    except DocumentError as error:
        raise CantemistError(f"{place}: {error}") from None
    if not patient:
        raise CantemistError(f"{place}: it has no patient.")
    review, stated = cell_text(cells.pop("review", None)) or "", cell_text(cells.pop("tnm", None)) or ""
    values = {column: _values(place, column, cell) for column, cell in cells.items()}
    for category in (category for tnm in parse_tnm(stated) for category in tnm.categories):
        values[category.axis.lower()] = values.get(category.axis.lower()) or [category.value]
    if behaviours := [code[5:] for code in values.get("histology", ()) if code[5:]]:
        values["behaviour"] = values.get("behaviour") or behaviours
        values["histology"] = [code[:4] for code in values["histology"]]
    table.columns |= values.keys()
    tumours = table.patients.setdefault(patient.removeprefix("'"), [])
    if values.pop("reportable", None) != ["false"] and (values.get("site") or values.get("histology")):
        tumours.append(Entry(values, [reason.strip() for reason in review.split(";") if reason.strip()]))


def _values(place: str, column: str, cell: object) -> list[str]:
    try:
        values = [normal_value(column, cell_text(item) or "") for item in (cell if isinstance(cell, list) else [cell])]
    except ValueError:
        # The cell is not shown, since a shifted row may hold a name there.
        hint = " A spreadsheet may have made a date of it." if column == "histology" else ""
        raise CantemistError(f"{place}: its {column} is not a value that docs/evaluation.md lists.{hint}") from None
    return [value for value in values if value]


def _grids(path: Path, options: ReadOptions, headings: Mapping[str, str]) -> Iterator[Grid]:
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
                    (len(_positions(delimited.cells(line, mark), headings)) for line in lines[:HEADER_LINES]), default=0
                ),
            )
            yield _of_one_width(
                [(f"line {number}", row) for number, row in delimited.rows(lines, separator, path, padded=True)]
            )


def _of_one_width(grid: Grid) -> Grid:
    width = max((len(row) for _, row in grid[:HEADER_LINES] if _positions(row, {})), default=0)
    for place, row in grid:
        if width and any(cell_text(cell) for cell in row[width:]):
            raise CantemistError(f"{place}: it has more cells than the header. A cell with the separator needs quotes.")
    return grid


def _lines(path: Path, encoding: str) -> list[str]:
    lines = [line for _, line in numbered_lines(path, encoding)]
    if any(BAD_BYTE in line for line in lines):
        raise CantemistError(encoding_fault(encoding))
    return lines


def _keyed_grid(rows: list[tuple[str, dict[str, object]]]) -> Grid:
    keys = list(dict.fromkeys(key for _, row in rows for key in row))
    return [("", keys), *((place, [row.get(key) for key in keys]) for place, row in rows)]


def _json_rows(lines: list[str]) -> list[tuple[str, dict[str, object]]]:
    """A line is one tumour, or one patient with a list of `tumours`."""
    rows = []
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                row = json.loads(line)
                tumours = row.pop("tumours", None) or [{}]
                rows += [(f"line {number}", row | tumour | (tumour.get("markers") or {})) for tumour in tumours]
            except (ValueError, AttributeError, TypeError, RecursionError):
                raise CantemistError(f"line {number}: it is not a JSON object of a tumour or a patient.") from None
    return rows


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
