"""Text and ids from the cells of any table: a file, a pandas frame or a request."""

import json
import re
from datetime import datetime, time
from numbers import Integral, Real

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.text import composed, one_line

_ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")
#: How a CSV export tells Excel to keep leading zeros.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
#: Excel keeps 15 digits of a number, and a float hardly more.
EXACT_BELOW = 1e15


def cell_text(cell: object) -> str | None:
    """The cell as a CSV file would hold it, or None if it is empty, NaN, NaT or NA."""
    if isinstance(cell, str):
        # JSON can hold half a surrogate pair; a question mark keeps the offsets.
        return cell.encode(errors="replace").decode() or None
    if cell is None or str(cell) in ("nan", "NaN", "NaT", "<NA>"):
        return None
    if isinstance(cell, bool | list | dict):
        return cell_text(json.dumps(cell, ensure_ascii=False, default=str))
    if isinstance(cell, Real) and not isinstance(cell, Integral) and abs(float(cell)) < EXACT_BELOW:
        return str(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)


def cell_id(cell: object, role: str = "id") -> str | None:
    """An id as text, with its leading zeros. One that has lost digits is refused: it may be another's too."""
    if isinstance(cell, list | dict):
        raise DocumentError(f"its {role} is neither text nor a number.")
    text = composed(one_line(cell_text(cell) or ""))
    if _ROUNDED_BY_EXCEL.fullmatch(text) or (isinstance(cell, float) and abs(cell) >= EXACT_BELOW):
        raise DocumentError(f"its {role} was rounded to scientific notation. Export the column as text.")
    return (formula[1].strip() if (formula := _TEXT_FORMULA.fullmatch(text)) else text) or None
