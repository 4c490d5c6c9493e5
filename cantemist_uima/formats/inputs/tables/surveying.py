"""Judging a table as a whole, and telling the user what is assumed of it."""

from collections import Counter
from collections.abc import Iterable

from cantemist_uima.core.progress import log
from cantemist_uima.formats.inputs.facts.conventions import Conventions, Survey
from cantemist_uima.formats.inputs.tables.columns import shown_heading
from cantemist_uima.formats.inputs.tables.rows import Layout, Row
from cantemist_uima.lang.dates import MONTH_FIRST
from cantemist_uima.lang.tables import language_of_heading

_ROWS_REPORTED = 20


def surveyed(rows: Iterable[Row], table: str, date_order: str | None) -> Conventions:
    """Judges the whole table, and says what is assumed of it."""
    survey, layout, language = Survey(), None, None
    said: set[str] = set()
    for row in rows:
        survey.add(row.cells)
        if row.layout and row.layout is not layout:
            layout, language = row.layout, language_of_heading(row.layout.heading("sex"), "sex")
            _describe(layout, table, said)
    conventions = survey.conventions(date_order, language)
    if conventions.date_order == MONTH_FIRST and not date_order:
        log.warning("%s: its dates have the month first, as in 03/25/2024, and all are read so", table)
    return conventions


def _describe(layout: Layout, table: str, said: set[str]) -> None:
    obvious = ", ".join(f"'{layout.heading(role)}' as the {role.replace('_', ' ')}" for role in layout.obvious)
    unread = ", ".join(f"'{shown_heading(layout.headings[at])}'" for at in layout.unread)
    if obvious and obvious not in said:
        log.info("%s: reading the column %s", table, obvious)
    if unread and unread not in said and layout.texts:
        log.warning(
            "%s: the long text in %s is not read. To read it, give --text-column for each column", table, unread
        )
    said |= {obvious, unread}


class RowWarnings:
    """The first rows with each warning are named, and the rest counted."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add(self, origin: str, warning: str) -> None:
        self._counts[warning] += 1
        if self._counts[warning] <= _ROWS_REPORTED:
            log.warning("%s: %s", origin, warning)

    def sum_up(self, table: str) -> None:
        for warning, count in self._counts.items():
            if count > _ROWS_REPORTED:
                log.warning("%s, each of %d more rows: %s", table, count - _ROWS_REPORTED, warning)
