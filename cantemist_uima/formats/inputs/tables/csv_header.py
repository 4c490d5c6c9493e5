"""Finding the header and the separator of a table that is saved as text."""

import csv
from contextlib import suppress
from itertools import islice

from cantemist_uima.core.delimited import SEPARATORS, cells
from cantemist_uima.formats.inputs.decoding import numbered_lines
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import HEADER_LINES, Columns, look_like_headings
from cantemist_uima.formats.inputs.tables.csv_records import Line
from cantemist_uima.formats.options import ReadOptions

#: For a table of one column, whose texts hold separators without quotes.
_NO_SEPARATOR = "\x1f"


def is_table(file: InputFile, options: ReadOptions) -> bool:
    """Whether a .txt file is a table, as Excel saves one, and not a report that has a few labels and tabs."""
    top, columns = list(islice(numbered_lines(file, options.encoding), 2 * HEADER_LINES)), Columns(options)
    number, separator, headings = find_header(top, columns) if top else (0, "", [])
    if len(headings) < 2 or not columns.known(headings) or not look_like_headings(headings):
        return False
    rows = [row for row in sample_rows(top[number:], separator) if any(row)]
    if any(columns.known(row[:1]) for row in rows if row != headings and row[0] != headings[0]):
        return False
    if columns.are_all_in(headings) and columns.known(headings) > 1:
        return True
    # The last row of the sample may have been cut.
    return separator == "\t" and len(rows) > 1 and all(len(row) == len(headings) for row in rows[:-1] + rows[1:2])


def find_header(top: list[Line], columns: Columns) -> tuple[int, str, list[str]]:
    """Its line, the separator and the headings."""
    candidates = [
        (number, mark, cells(line, mark))
        for number, line in top[:HEADER_LINES]
        for mark in (_NO_SEPARATOR, *(mark for mark in SEPARATORS if mark in line))
    ]
    return max(candidates, key=lambda candidate: columns.header_rank(candidate[2]))


def sample_rows(lines: list[Line], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader((line for _, line in lines), delimiter=separator))
    return rows
