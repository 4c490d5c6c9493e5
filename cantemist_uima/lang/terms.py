"""A table of codes and their terms: the ICD-O code list, or a user's own.

Its layout is read from the file, since a pipeline names such a table by its path alone, and registries save it from
spreadsheets with any separator and under a title. There are two layouts: a header that names a column of codes and
one of terms, or else rows that each start with a code.
"""

import io
import re
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.core.delimited import SEPARATORS, cells, rows
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.files import read_text
from cantemist_uima.core.locations import code_list
from cantemist_uima.core.progress import log
from cantemist_uima.core.text import composed, folded, one_line
from cantemist_uima.lang.tables import table_words

_CODE = re.compile(r"(?=.*\d)[\w./:-]{1,40}")
_LINES_BEFORE_DATA = 30
_COLUMNS_OF_CODE_LIST = 3


class _Layout(NamedTuple):
    separator: str
    #: Lines above the first row of data.
    skipped: int
    code_column: int
    headings: tuple[str, ...] = ()
    #: Preferred terms before synonyms. Without a header, every column but the code's holds terms.
    term_columns: tuple[int, ...] = ()


def read_terms(path: Path) -> dict[str, list[str]]:
    """Each code, in the file's order, with its terms. The first is the one to show. A code may have none."""
    if path == code_list() and not path.exists():
        raise CantemistError(f"The code list is not at {path}. Run: cantemist-uima data fetch")
    source = io.StringIO(read_text(path), newline="").readlines()
    layout, widest = _layout(source, path), 0
    table: dict[str, list[str]] = {}
    for number, raw in rows(["\n"] * layout.skipped + source[layout.skipped :], layout.separator, path):
        row = [composed(one_line(cell)) for cell in raw]
        if tuple(map(folded, row)) == layout.headings:
            continue
        code = row[layout.code_column] if layout.code_column < len(row) else ""
        if not _CODE.fullmatch(code):
            raise CantemistError(f"{path}, line {number}: column {layout.code_column + 1} holds no code.")
        if _is_split_term(raw, layout):
            raise CantemistError(
                f"{path}, line {number}: a term seems to hold the separator '{layout.separator}'. Put it in quotes."
            )
        terms = table.setdefault(code.upper() if "/" in code else code, [])
        columns = [at for at in layout.term_columns or range(len(row)) if at != layout.code_column and at < len(row)]
        terms += [term for term in dict.fromkeys(row[at] for at in columns) if term and term not in terms]
        widest = max(widest, sum(map(bool, row)))
    if not layout.headings and widest > _COLUMNS_OF_CODE_LIST:
        log.warning("%s: it has no header, so all %d columns beside the code are read as terms.", path, widest - 1)
    if not table:
        raise CantemistError(f"{path}: there is no row below the header.")
    return table


def _is_split_term(row: list[str], layout: _Layout) -> bool:
    if layout.headings:
        return any(cell.strip() for cell in row[len(layout.headings) :])
    return layout.separator == "," and any(cell[:1] == " " for cell in row[2:]) and row[1][:1] != " "


def _layout(source: list[str], path: Path) -> _Layout:
    """From the first line that is a header, or a code with a term. Codes without terms may come before it."""
    first_code = None
    for index, line in enumerate(source[:_LINES_BEFORE_DATA]):
        for separator in SEPARATORS:
            row = tuple(folded(one_line(cell)) for cell in cells(line, separator))
            if headed := _headed_layout(row, separator, index + 1):
                return headed
            filled = [at for at, cell in enumerate(row) if cell]
            if not filled or not _CODE.fullmatch(row[filled[0]]):
                continue
            first_code = first_code or _Layout(separator, index, filled[0])
            if len(filled) > 1:
                if any(title.strip(SEPARATORS + " \r\n") for title in source[: first_code.skipped]):
                    log.warning("%s: the lines above line %d are read as a title.", path, first_code.skipped + 1)
                return first_code._replace(separator=separator, code_column=filled[0])
    if first_code:
        return first_code
    raise CantemistError(
        f"{path}: no codes found. Put a code and then its terms in each row, or head the columns 'code' and 'term'."
    )


def _headed_layout(row: tuple[str, ...], separator: str, skipped: int) -> _Layout | None:
    def columns(role: str, pattern: str) -> list[int]:
        heading = re.compile(pattern.replace("WORD", f"(?:{'|'.join(table_words(role))})"))
        return [at for at, cell in enumerate(row) if heading.fullmatch(cell)]

    synonyms = columns("synonym", "(.*[ _])?WORD.{0,20}")
    preferred = {*columns("term", "(.*[ _])?WORD.{0,20}"), *columns("text", r"(.*[ _])?WORD\b.{0,20}")}
    terms = (*sorted(preferred.difference(synonyms)), *synonyms)
    codes = [at for at in columns("code", "WORD(?![a-z]).{0,20}") if at not in terms]
    return _Layout(separator, skipped, codes[0], row, terms) if codes and terms else None
