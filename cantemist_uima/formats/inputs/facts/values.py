"""A document's facts from what is written for each: in a row, a request, a header or a message."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from cantemist_uima.core.facts import Facts
from cantemist_uima.formats.inputs.cells import cell_id, cell_text
from cantemist_uima.formats.inputs.facts.conventions import Conventions, Survey, sex_key
from cantemist_uima.formats.tables import excel
from cantemist_uima.lang.dates import DAY_FIRST, MONTH_FIRST, parse_date
from cantemist_uima.lang.tables import letter_runs, table_words

#: The facts that a column or a label may state.
ROLES = ("patient", "date", "sex", "birth_date")
NO_PATIENT = "it has no patient, so it is joined to no other document."
#: A formula's error in any language of Excel's, or a database's mark for NULL.
_NO_VALUE = re.compile(r"#\D+|#.*[!?]|Err:\d+|\\N|[\W_]*")
#: What people type into a field that must be filled.
_DUMMY_ID = re.compile(r"(?i)[\W0x]+|0+[\W_]?[a-z]|-\d+(?:[.,]0+)?|(?:9[ ./-]?){4,}0?|(\d)\1{6,}")
_SERIAL_DATE = re.compile(r"(\d{5})(?:[.,]\d+)?")
_UNKNOWN_SEXES = ("0", "9", "u", "x")


def stated_facts(
    cells: Mapping[str, object], conventions: Conventions | None = None, kept: Iterable[tuple[str, object]] = ()
) -> tuple[Facts, list[str]]:
    """The facts, and warnings to show after the document's place.

    `cells` are by role, and lack a role that has no column. Without a table's `conventions`, they are judged alone.
    """
    conventions = conventions or Survey([cells]).conventions()
    warnings: list[str] = []
    patient = patient_id(cells.get("patient"))
    if unidentified := "patient" in cells and not patient:
        warnings.append(NO_PATIENT)
    day = _date(cells.get("date"), conventions.date_order, date.today(), "date", warnings)
    born = _date(cells.get("birth_date"), conventions.date_order, day or date.today(), "date of birth", warnings)
    facts = Facts(
        patient,
        day.isoformat() if day else None,
        tuple((heading, cell_text(cell)) for heading, cell in kept),
        _sex(cells.get("sex"), conventions, warnings),
        born.isoformat() if born else None,
        unidentified,
    )
    return facts, warnings


def patient_id(cell: object) -> str | None:
    """None for a placeholder such as "SIN NHC", "0" or "#¡REF!", which strangers share."""
    written = _stated(cell_id(cell, "patient"))
    if not written or _DUMMY_ID.fullmatch(written):
        return None
    words = letter_runs(written)
    return (
        written
        if re.search(r"[1-9]", written) or {*words, "".join(words)}.isdisjoint(table_words("placeholder"))
        else None
    )


def _stated(text: str | None) -> str | None:
    text = (text or "").strip()
    return None if _NO_VALUE.fullmatch(text) or "".join(letter_runs(text)) in table_words("missing") else text


def _date(cell: object, order: str | None, latest: date, name: str, warnings: list[str]) -> date | None:
    if not (written := _stated(cell_text(cell))):
        return None
    if (serial := _SERIAL_DATE.fullmatch(written)) and (day := excel.DAY_ZERO + timedelta(int(serial[1]))) <= latest:
        return day
    readings = {one: read for one in (DAY_FIRST, MONTH_FIRST) if (read := parse_date(written, one, latest))}
    if order in readings:
        return readings[order]
    if not order and len(days := set(readings.values())) == 1:
        return days.pop()
    if not readings:
        warnings.append(f"its {name} cannot be read, and is left empty. Write it as 2024-03-25 or 25/03/2024.")
    elif order:
        warnings.append(f"its {name} has day and month in another order than the other dates, and is left empty.")
    else:
        warnings.append(f"its {name} may have the day or the month first, and is left empty. Give --date-order.")
    return None


def _sex(cell: object, conventions: Conventions, warnings: list[str]) -> str | None:
    if not _stated(cell_text(cell)) or (key := sex_key(cell)) in _UNKNOWN_SEXES:
        return None
    if not (sex := conventions.sexes.get(key)):
        cause = "may mean female or male" if key in conventions.sexes else "cannot be read"
        warnings.append(f"its sex {cause}, and is left empty. Write it as female or male.")
    return sex
