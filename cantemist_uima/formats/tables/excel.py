"""Excel's limits, which hold for a workbook and for a CSV file that it opens."""

from datetime import date

ROWS = 1_048_576
CELL_CHARACTERS = 32_767
#: Some versions show a longer cell in the text format as ####.
FORMATTED_CHARACTERS = 255
#: A date is stored as the number of days since this one.
DAY_ZERO = date(1899, 12, 30)


def fits_a_cell(text: str) -> bool:
    """Excel counts UTF-16 units."""
    return len(text) <= CELL_CHARACTERS // 2 or len(text.encode("utf-16-le", "replace")) // 2 <= CELL_CHARACTERS
