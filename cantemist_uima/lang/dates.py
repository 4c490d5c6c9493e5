"""A date in a cell or a header: ISO, in figures, or with the month's name in any of our languages."""

import re
from datetime import date

from cantemist_uima.core.text import folded, one_line
from cantemist_uima.lang.language import Language, all_languages, from_all_languages

DAY_FIRST, MONTH_FIRST = "dmy", "mdy"
_LONGEST = 80
_TIME = re.compile(
    r"(?<=\d)(?:[t:_-]|\D{0,8} )\d\d?:\d\d(?::\d\d(?:[.,:]\d+)?)?"
    r"(?: ?[ap]\.? ?m\.?)?(?: ?(?:z|utc|gmt))?(?: ?[+-][\d:]+)?"
)
_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)(0\d|1[0-2])(\d\d)(?:t?\d{4}(?:\d\d(?:\.\d+)?)?(?:z|[+-]\d{4})?)?")
_YEAR_LAST = re.compile(r"(\d\d?)(\d\d)((?:19|20)\d\d)")
_ROMAN_MONTHS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
#: Databases write 1900-01-01 or 9999-12-31 for "unknown".
_YEARS = range(1901, 2100)


@from_all_languages
def _months() -> dict[str, int]:
    groups = [language.lists("dates")["months"] for language in all_languages()]
    named = [(name, number) for group in groups for number in range(1, 13) for name in group.words(str(number))]
    numbers = {name[:size]: number for name, number in named for size in range(3, len(name) + 1)}
    return numbers | {numeral: number for number, numeral in enumerate(_ROMAN_MONTHS, 1)}


@from_all_languages
def _fillers() -> frozenset[str]:
    return frozenset(word for language in all_languages() for word in language.lists("dates")["filler"].words())


def usual_order(language: Language) -> str | None:
    """`DAY_FIRST` or `MONTH_FIRST`, if all who write the language agree."""
    return next(iter(language.lists("dates")["order"].words()), None)


def parse_date(written: str, order: str = DAY_FIRST, latest: date | None = None) -> date | None:
    """None if it is no date. A time of day is ignored, and so is its zone.

    `order` tells how to read 04/02/24. A year of two digits is never past `latest`, which by default is today.
    """
    parts = _parts(written)
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdecimal():
        year, month, day = parts
    elif parts[0] in _months() or (order == MONTH_FIRST and parts[1] not in _months()):
        month, day, year = parts
    else:
        day, month, year = parts
    try:
        found = date(int(year) + 2000 * (len(year) == 2), _months().get(month) or int(month), int(day))
        if len(year) == 2 and found > (latest or date.today()):
            found = found.replace(year=found.year - 100)
    except (ValueError, OverflowError):
        return None
    return found if found.year in _YEARS else None


def _parts(written: str) -> list[str]:
    if len(written) > _LONGEST:
        return []
    text = _TIME.sub(" ", folded(one_line(written))).strip()
    if compact := _YEAR_FIRST.fullmatch(text) or _YEAR_LAST.fullmatch(text):
        return list(compact.groups())
    return [part for part in re.findall(r"[0-9]+|[^\W0-9_]+", text) if part not in _fillers()]


def only_order(written: str) -> str | None:
    """The order that a date such as 25/03/2024 or 03/25/2024 proves."""
    possible = [order for order in (DAY_FIRST, MONTH_FIRST) if parse_date(written, order)]
    return possible[0] if len(possible) == 1 else None
