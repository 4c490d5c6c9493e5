"""Tells an edited cell from one that a spreadsheet has only reformatted."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from cantemist_uima.cases.values import implied, parsed_value
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.fields import Date, Field, InvalidValue, Number
from cantemist_uima.formats.tables import excel
from cantemist_uima.lang.dates import DAY_FIRST, MONTH_FIRST, parse_date
from cantemist_uima.records.patients import patient_key

#: A CSV file has four decimals.
_TOLERANCE = 0.00006
_SHORT_YEAR = re.compile(r"\d\d?\W\w+\W\d\d")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?\d+", re.IGNORECASE)


def text_of(cell: object) -> str:
    """Without the apostrophe that keeps a text from being a formula."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else unicodedata.normalize("NFC", one_line(str(cell))).removeprefix("'")


def is_patient(cell: object, patient: str) -> bool:
    """A spreadsheet drops an id's zeros, rounds a long one, and may make a date of one such as 12-3."""
    text = text_of(cell)
    if patient.isdecimal() and (_SCIENTIFIC.fullmatch(text) or (len(patient) > 15 and text.isdecimal())):
        return abs(float(text.replace(",", ".")) - float(patient)) <= float(patient) / 100
    is_made_a_date = bool(re.fullmatch(r"\d+([/-]\d+){1,2}", patient)) and not text.isdecimal()
    return is_made_a_date or patient_key(text) == patient_key(patient.removeprefix("'")) or same_text(cell, patient)


def same_text(cell: object, text: str) -> bool:
    """An older code page turns the characters that it lacks into question marks."""
    typed, text = text_of(cell), text_of(text)
    if typed == text or "?" not in typed:
        return typed == text
    # Excel writes two for an emoji.
    parts = (re.escape(one) if one.isascii() else f"[{one}?]" + r"\??+" * (ord(one) > 0xFFFF) for one in text)
    return bool(re.fullmatch("".join(parts), typed))


def is_month_first(dates: Iterable[tuple[object, Any]]) -> bool:
    """Judged by the cells of the table's dates, each with the value that was exported."""
    texts = [(cell, exported) for cell, exported in dates if isinstance(cell, str) and exported]
    day_first, month_first = (
        sum(str(parse_date(cell, order))[2:] == exported[2:] for cell, exported in texts)
        for order in (DAY_FIRST, MONTH_FIRST)
    )
    return month_first > day_first


class CellReader:
    def __init__(self, is_workbook: bool, month_first: bool) -> None:
        self._is_workbook, self._month_first = is_workbook, month_first

    def value(self, field: Field, cell: object) -> Any:
        """Raises `WrongValue`."""
        return parsed_value(field, self._dated(field, cell))

    def is_same(self, field: Field, cell: object, exported: Any) -> bool:
        text = text_of(cell)
        if exported in (None, []) or not text:
            return exported in (None, []) and not text
        if same_text(cell, field.kind.text(exported)):
            return True
        if implied({field.column: text}):
            return False
        try:
            value = field.parse(self._dated(field, cell))
        except InvalidValue:
            value = None
        if isinstance(field.kind, Number):
            return value is not None and abs(value - exported) < _TOLERANCE
        if isinstance(field.kind, Date):
            return value == exported or self._is_reformatted(text, value, exported)
        return bool(value == exported)

    def _dated(self, field: Field, cell: object) -> object:
        if not isinstance(field.kind, Date):
            return cell
        day = parse_date(cell, MONTH_FIRST if self._month_first else DAY_FIRST) if isinstance(cell, str) else cell
        if not isinstance(day, date):
            return cell
        # In a cell for dates, a year typed alone becomes that many days after 1900, and is saved as such.
        days = day.toordinal() - excel.DAY_ZERO.toordinal()
        return str(days) if 1900 <= days <= date.today().year else day.isoformat()[:10]

    def _is_reformatted(self, text: str, value: str | None, exported: str) -> bool:
        if re.fullmatch(r"\d{5}", text):
            return str(excel.DAY_ZERO + timedelta(int(text))) == exported
        if value and _SHORT_YEAR.fullmatch(text):
            value = exported[:2] + value[2:]
        # Opening a CSV file, a spreadsheet makes the month 2024-03 into 01/03/2024 or mar-24.
        first_day = value or str(parse_date(f"1 {folded(text)}"))
        return value == exported or (not self._is_workbook and first_day[2:] == f"{exported}-01"[2:])
