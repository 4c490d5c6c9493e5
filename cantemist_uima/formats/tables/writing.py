"""Rows as JSON Lines, CSV or Parquet, and ranked codes as the shared task's table."""

import csv
import json
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

from cantemist_uima.core.progress import log
from cantemist_uima.core.text import visible, xml_safe
from cantemist_uima.formats.tables import excel
from cantemist_uima.formats.tables.rows import Row

Columns = Mapping[str, type]
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_DATE_LIKE = re.compile(r"\d+(?:[/-]\d+){1,2}")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LINE_SEPARATOR = re.compile("[\x85\u2028\u2029]")
_ROWS_A_GROUP = 5000


def write_jsonl(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for row in rows:
            line = json.dumps(row, ensure_ascii=False)
            stream.write(_LINE_SEPARATOR.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


def csv_cell(value: object, for_excel: bool) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        value = ", ".join(value)
    if isinstance(value, float) and for_excel:
        return f"{value:.4f}".replace(".", ",")
    if not isinstance(value, str):
        return value
    text = xml_safe(value)
    if _FORMULA.match(text) or _FORMULA.match(visible(text)):
        return f"'{text}"
    # Excel would turn 8500/3 into March of the year 8500. It leaves a value alone after a space.
    return f" {text}" if for_excel and _DATE_LIKE.fullmatch(text) else text


def write_csv(path: Path, rows: Iterable[Row], columns: Columns, for_excel: bool) -> None:
    """A Spanish Excel wants a byte order mark, semicolons and decimal commas."""
    number, too_long = 1, []
    with path.open("w", encoding="utf-8-sig" if for_excel else "utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter=";" if for_excel else ",")
        writer.writerow(csv_cell(name, for_excel) for name in columns)
        for number, row in enumerate(rows, 2):
            cells = [csv_cell(row.get(name), for_excel and not _is_day(name, row)) for name in columns]
            if not all(excel.fits_a_cell(cell) for cell in cells if isinstance(cell, str)):
                too_long.append(number)
            writer.writerow(cells)
    advice = "The file has it all, but Excel will not show it. A workbook (-o NAME.xlsx) does"
    if for_excel and too_long:
        log.warning("A cell is too long for Excel in %d rows, first in row %d. %s", len(too_long), too_long[0], advice)
    if for_excel and number > excel.ROWS:
        log.warning("The table has %d rows, and Excel opens only %d. %s", number, excel.ROWS, advice)


def _is_day(column: str, row: Row) -> bool:
    """These are the cells that Excel should take for dates. It would add a day to a month alone."""
    return (column == "date" or column.endswith("_date")) and bool(_DAY.fullmatch(str(row.get(column))))


def write_parquet(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    import pyarrow
    import pyarrow.parquet

    kinds = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    kinds[list] = pyarrow.list_(pyarrow.string())
    schema, stream = pyarrow.schema([(name, kinds[kind]) for name, kind in columns.items()]), iter(rows)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(stream, _ROWS_A_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def write_coding(path: Path, rows: Iterable[Row]) -> None:
    """With no header, as the shared task takes it."""
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(f"{row['document']}\t{row['code']}\n" for row in rows)
