"""Tables as the sheets of an Excel workbook. Text stays text, and Excel's limits lose nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from cantemist_uima.core.progress import log
from cantemist_uima.formats.tables import excel
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.lang.wording import Wording

_WIDE = {
    **dict.fromkeys(("review", "term", "text", "input", "heading"), 38),
    **dict.fromkeys(("site_name", "documents", "section", "column"), 26),
    **dict.fromkeys(("document", "patient", "tnm", "label", "date"), 15),
    **dict.fromkeys(("evidence", "sentence", "cause", "meaning", "continuation"), 90),
}
_STYLES: dict[type, dict[str, str]] = {
    # A code stays text when a person edits it.
    str: {"num_format": "@"},
    # LibreOffice shows TRUE as 1 if it shares a style with the number beside it.
    bool: {"align": "center"},
}
_FILTER_BUTTON_WIDTH = 4
#: Excel holds only about 200 number formats, and each translated list takes one.
_MOST_LISTS = 50


@dataclass(frozen=True)
class Sheet:
    #: Its key in the wording.
    name: str
    columns: Sequence[str]
    rows: Iterable[Row]
    stands_out: Callable[[Row], bool] = lambda row: False


def write_workbook(path: Path, sheets: Sequence[Sheet], notes: Sequence[str], words: Wording, first: str) -> None:
    """The sheet `first` is shown on opening. A last sheet explains the columns, and ends with the `notes`."""
    with new_workbook(path) as workbook:
        writer = _SheetWriter(workbook, words)
        for sheet in sheets:
            writer.write(sheet, is_first=sheet.name == first)
        if writer.continuations:
            log.warning("Some cells are too long for Excel. They continue in the sheet '%s'", writer.long_texts)
            writer.write(Sheet("long_texts", ("sheet", "cell", "continuation"), writer.continuations))
        explained = chain(_explanations(sheets, words), ({"meaning": note} for note in notes))
        writer.write(Sheet("columns", ("sheet", "column", "heading", "meaning"), explained))


@contextmanager
def new_workbook(path: Path) -> Iterator[Workbook]:
    """Each sheet's rows must be written in order."""
    # Rows go to temporary files as they come. Those hold patient text, so they lie beside the output.
    try:
        with (
            TemporaryDirectory(prefix=".", dir=path.parent, ignore_cleanup_errors=True) as scratch,
            Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as workbook,
        ):
            yield workbook
    except FileCreateError as error:
        raise error.args[0] from None


def _explanations(sheets: Sequence[Sheet], words: Wording) -> Iterator[Row]:
    for sheet in sheets:
        for column in sheet.columns:
            heading, meaning = words.heading(column, sheet.name), words.meaning(column, sheet.name)
            yield {"sheet": words.phrases[sheet.name], "column": column, "heading": heading, "meaning": meaning}


def shown_as(text: str) -> dict[str, str]:
    """A number format that shows `text` in place of a cell's own text, which programs still read."""
    quoted = text.replace('"', r'"\""')
    return {"num_format": f'General;General;General;"{quoted}"'}


class _SheetWriter:
    def __init__(self, workbook: Workbook, words: Wording) -> None:
        self._workbook, self._words = workbook, words
        self._is_translated = words.language != "en"
        self.long_texts = words.phrases["long_texts"]
        self.continuations: list[Row] = []
        self._formats = {
            (kind, stands_out): workbook.add_format(style | ({"bg_color": "#FFF2B3"} if stands_out else {}))
            for kind, style in (*_STYLES.items(), (None, {}))
            for stands_out in (False, True)
        }

    def write(self, sheet: Sheet, is_first: bool = False) -> None:
        """Rows past Excel's limit go on in further sheets, numbered from 2."""
        rows, title, part = iter(sheet.rows), self._words.phrases[sheet.name], 1
        worksheet = self._fill(title, sheet, islice(rows, excel.ROWS - 1))
        if is_first:
            worksheet.activate()
        while (following := next(rows, None)) is not None:
            part += 1
            log.warning("'%s' has more rows than Excel allows. They continue in the sheet '%s %d'", title, title, part)
            self._fill(f"{title} {part}", sheet, chain([following], islice(rows, excel.ROWS - 2)))

    def _fill(self, title: str, sheet: Sheet, rows: Iterable[Row]) -> Any:
        worksheet, number = self._workbook.add_worksheet(title), 0
        self._write_header(worksheet, sheet)
        lists: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for number, row in enumerate(rows, 1):
            stands_out = sheet.stands_out(row)
            for position, column in enumerate(sheet.columns):
                self._write_cell(worksheet, (number, position), value := row.get(column), stands_out)
                if isinstance(value, list) and value:
                    lists[column][tuple(value)] += 1
        worksheet.freeze_panes(1, 1)
        worksheet.autofilter(0, 0, number, len(sheet.columns) - 1)
        worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for position, column in enumerate(sheet.columns if self._is_translated and number else ()):
            self._translate(worksheet, (1, position, number, position), self._labels(column, lists[column]))
        return worksheet

    def _labels(self, column: str, lists: Counter[tuple[str, ...]]) -> Mapping[str, str]:
        """A column of lists needs one for each list that it holds."""
        labels = self._words.values.get(column, {})
        common = [items for items, _ in lists.most_common(_MOST_LISTS) if labels]
        return labels | {", ".join(items): ", ".join(labels.get(one, one) for one in items) for items in common}

    def _write_header(self, worksheet: Any, sheet: Sheet) -> None:
        for position, column in enumerate(sheet.columns):
            heading = self._words.heading(column, sheet.name) if self._is_translated else column
            style = {"bold": True, "bg_color": "#DDE5EE", "bottom": 1} | (
                shown_as(heading) if heading != column else {}
            )
            worksheet.write_string(0, position, column, self._workbook.add_format(style))
            width = max(len(heading) + _FILTER_BUTTON_WIDTH, _WIDE.get(column, 10))
            worksheet.set_column(position, position, width)

    def _translate(self, worksheet: Any, cells: tuple[int, int, int, int], values: Mapping[str, str]) -> None:
        """By a condition, so that a cell which a person changes shows its new value."""
        for value, shown in values.items():
            style = self._workbook.add_format(shown_as(shown))
            worksheet.conditional_format(
                *cells, {"type": "cell", "criteria": "==", "value": f'"{value}"', "format": style}
            )

    def _write_cell(self, worksheet: Any, cell: tuple[int, int], value: object, stands_out: bool) -> None:
        value = (", ".join(value) or None) if isinstance(value, list) else value
        has_style = type(value) in _STYLES and len(str(value)) <= excel.FORMATTED_CHARACTERS
        style = self._formats[type(value) if has_style else None, stands_out]
        if isinstance(value, str):
            worksheet.write_string(*cell, self._fitted(value, worksheet.name, cell), style)
        elif value is not None or stands_out:
            worksheet.write(*cell, value, style)

    def _fitted(self, text: str, title: str, cell: tuple[int, int]) -> str:
        if excel.fits_a_cell(text):
            return text
        # Half the limit, since Excel counts an emoji as two characters.
        size = excel.CELL_CHARACTERS // 2 - 100
        place = {"sheet": title, "cell": xl_rowcol_to_cell(*cell)}
        self.continuations += [place | {"continuation": text[at : at + size]} for at in range(size, len(text), size)]
        return text[:size] + self._words.phrases["continues"].format(sheet=self.long_texts)
