"""Which columns of a table hold the id, the text and the document's facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.text import folded, one_line
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.tables import table_words

#: A header may lie below a title, within this many lines.
HEADER_LINES = 20
_HEADING = re.compile(r"(?!\d)(?!.*\w{6}\.$)(?:\S{1,40}(?: \S{1,20}){0,4})?")
#: A header that has lost its line end runs on into a note.
_SENTENCE = re.compile(r".{80}| \w{6,}\.| .* .*[.;]$")
_MOST_LISTED = 60

Positions = Sequence[int | None]


@dataclass(frozen=True)
class Row:
    """The cells that were asked for, or why the row cannot be read. A failed row has its id if that is plain."""

    #: Such as "line 3".
    place: str
    id: object = None
    text: object = None
    patient: object = None
    date: object = None
    kept: tuple[object, ...] = ()
    error: str | None = None

    @classmethod
    def of(cls, place: str, cells: Sequence[object], positions: Positions) -> "Row":
        chosen = [cells[at] if at is not None and at < len(cells) else None for at in positions]
        return cls(place, chosen[0], chosen[1], chosen[2], chosen[3], tuple(chosen[4:]))


class _Column(NamedTuple):
    role: str
    #: Its possible headings, the preferred one first. Empty if nobody asked for it.
    names: Sequence[str]


class Columns:
    """Positions come in the order of `Row`: id, text, patient, date, then the kept columns."""

    def __init__(self, options: ReadOptions) -> None:
        given = [("id", options.id_column), ("text", options.text_column)]
        given += [("patient", options.patient_column), ("date", options.date_column)]
        given += [("keep", name) for name in options.keep_columns]
        usual = table_words().headings
        self._columns = [_Column(role, [name] if name else usual.get(role, [])) for role, name in given]

    def find(self, headings: Sequence[str]) -> list[int | None]:
        plain = [_plain(heading) for heading in headings]
        return [
            next((plain.index(name) for name in map(_plain, column.names) if name in plain), None)
            for column in self._columns
        ]

    def are_all_in(self, headings: Sequence[str]) -> bool:
        return not self._missing(headings)

    def header_rank(self, cells: Sequence[str]) -> tuple[int, int]:
        """The header has most of the columns or, failing that, the most cells that look like headings."""
        found = sum(at is not None for at in self.find(cells))
        return found, sum(map(bool, cells)) if found or _look_like_headings(cells) else 0

    def require(self, headings: Sequence[str], may_be_data: bool = False) -> list[int | None]:
        """The positions of all columns. A row that `may_be_data` is quoted only if it looks like a header."""
        if missing := self._missing(headings):
            role, name = missing[0].role, missing[0].names[0]
            remedy = "Check --keep-column." if role == "keep" else f"Name the {role} with --{role}-column."
            if may_be_data and not self.header_rank(headings)[1]:
                found = "The table needs a header row."
            else:
                found = _listed(name, [heading for heading in map(one_line, headings) if heading])
            raise CantemistError(f"it has no column '{name}'. {remedy} {found}")
        if repeated := self.repeated(headings):
            raise CantemistError(repeated)
        return self.find(headings)

    def repeated(self, headings: Sequence[str]) -> str | None:
        """The complaint, if two columns have a heading that is needed."""
        plain = [_plain(heading) for heading in headings]
        for at in self.find(headings):
            if at is not None and plain.count(plain[at]) > 1:
                return f"{plain.count(plain[at])} columns are called '{one_line(headings[at])}'."
        return None

    def _missing(self, headings: Sequence[str]) -> list[_Column]:
        found = zip(self._columns, self.find(headings), strict=True)
        missing = [column for column, at in found if column.names and at is None]
        return sorted(missing, key=lambda column: column.role != "text")


@lru_cache(maxsize=4096)
def _plain(heading: str) -> str:
    return folded(one_line(heading))


def _look_like_headings(cells: Sequence[str]) -> bool:
    """A table with no header has a patient's text in its first row, which no message may show."""
    filled = [cell for cell in map(one_line, cells) if cell]
    return bool(filled) and not re.search(r"\d", filled[0]) and all(map(_HEADING.fullmatch, filled))


def _listed(wanted: str, headings: Sequence[str]) -> str:
    shown = ["(a text)" if _SENTENCE.search(heading) else heading for heading in headings[:_MOST_LISTED]]
    shown += ["..."] * (len(headings) > _MOST_LISTED)
    near = get_close_matches(wanted, shown, n=1)
    return f"Its columns are: {', '.join(shown) or 'none'}." + (f" Did you mean '{near[0]}'?" if near else "")
