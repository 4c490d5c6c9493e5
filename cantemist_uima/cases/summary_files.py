"""The summary as text with bars, and as a file."""

import json
from pathlib import Path
from typing import Any

from cantemist_uima.cases.errors import Refusal
from cantemist_uima.cases.phrases import phrase
from cantemist_uima.cases.summary import Summary
from cantemist_uima.cases.summary_tables import Table, tables
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.files import replacing
from cantemist_uima.fields import Schema
from cantemist_uima.formats.tables.writing import write_csv

_SUFFIXES = (".xlsx", ".csv", ".json", ".txt")
_LONGEST_BAR, _LONGEST_LABEL = 24, 40
_CSV_COLUMNS: dict[str, type] = {"table": str, "row": str, "cases": int, "of": int, "share": float}


def write_summary(path: Path, summary: Summary, schema: Schema, language: str) -> None:
    if (suffix := path.suffix.lower()) not in _SUFFIXES:
        raise CantemistError(f"-o {path}: end the name with one of: {' '.join(_SUFFIXES)}")
    try:
        _write(path, suffix, summary, schema, language)
    except OSError as error:
        raise Refusal("cannot_write", path=path, cause=error.strerror) from None


def _write(path: Path, suffix: str, summary: Summary, schema: Schema, language: str) -> None:
    worded = tables(summary, language, schema)
    with replacing(path) as temporary:
        if suffix == ".xlsx":
            from cantemist_uima.cases.excel.summary_sheet import write_summary_workbook

            write_summary_workbook(temporary, summary, schema, language)
        elif suffix == ".csv":
            write_csv(temporary, (row for table in worded for row in _csv_rows(table)), _CSV_COLUMNS, for_excel=True)
        elif suffix == ".json":
            content = {
                table.key: {"title": table.title, "headings": table.headings, "rows": table.rows} for table in worded
            }
            temporary.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
        else:
            temporary.write_text(summary_text(summary, schema, language) + "\n", encoding="utf-8")


def _csv_rows(table: Table) -> list[dict[str, Any]]:
    if table.key == "corrections":
        rows = [
            [f"{table.title}: {table.headings[at]}", row[0], *row[at : at + 3]] for at in (1, 4) for row in table.rows
        ]
    else:
        rows = [[table.title, *row[:2], None, *row[2:]] for row in table.rows]
    return [dict(zip(_CSV_COLUMNS, row, strict=False)) for row in rows]


def summary_text(summary: Summary, schema: Schema, language: str, block: str = "█") -> str:
    return "\n\n".join("\n".join(_lines(table, language, block)) for table in tables(summary, language, schema))


def _lines(table: Table, language: str, block: str) -> list[str]:
    rows, footer = table.rows, []
    if not rows:
        return [table.title, f"  {phrase(language, 'summary', 'nothing')}"]
    cells = [[row[0][:_LONGEST_LABEL], *(_shown(cell, language) for cell in row[1:])] for row in rows]
    if table.key == "corrections":
        # Most fields are never changed, so only the first row and the changed ones are worth a line.
        cells = [
            table.headings,
            *(shown for shown, row in zip(cells, rows, strict=True) if row is rows[0] or row[1] or row[4]),
        ]
        footer = [f"  {phrase(language, 'summary', 'unchanged_fields')}"]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(["", name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])]) for name, *numbers in cells]
    if table.is_chart:
        most = max(row[1] for row in rows) or 1
        lines = [
            f"{line}  {block * -(-row[1] * _LONGEST_BAR // most)}".rstrip()
            for line, row in zip(lines, rows, strict=True)
        ]
    return [table.title, *lines, *footer]


def _shown(cell: float | None, language: str) -> str:
    if isinstance(cell, float):
        return f"{100 * cell:.1f} %".replace(".", phrase(language, "summary", "decimal_mark"))
    return "-" if cell is None else str(cell)
