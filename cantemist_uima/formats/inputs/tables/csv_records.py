"""Strict CSV parsing that can start again at any line."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import DOCUMENT_CHARACTERS

#: Its number, and its text with the line end.
Line = tuple[int, str]
ROW_CHARACTERS = 2 * DOCUMENT_CHARACTERS
#: Each unclosed quote makes lines be read again. This bounds the time that they can cost.
_MOST_READINGS = 50


class Record(NamedTuple):
    lines: list[Line]
    #: None if its quotes are wrong.
    cells: list[str] | None

    @property
    def first_line(self) -> str:
        return self.lines[0][1]

    @property
    def is_blank(self) -> bool:
        return self.cells is not None and not any(cell.strip() for cell in self.cells)


class Records:
    def __init__(self, lines: Iterator[Line], separator: str, padded: bool) -> None:
        self._lines, self._separator, self._padded = lines, separator, padded
        csv.field_size_limit(ROW_CHARACTERS)
        self._returned: deque[Line] = deque()
        self._readings = self._furthest = 0

    def next(self) -> Record | None:
        taken: list[Line] = []
        reader = csv.reader(self._feed(taken), delimiter=self._separator, strict=True, skipinitialspace=self._padded)
        try:
            found = next(reader, None)
        except csv.Error:
            found = None
        if not taken:
            return None
        self._readings, self._furthest = self._readings + len(taken), max(self._furthest, taken[-1][0])
        if self._readings > _MOST_READINGS * self._furthest:
            raise CantemistError(f"from line {taken[0][0]} on, its rows cannot be told apart. Check its quotes.")
        return Record(taken, found)

    def put_back(self, lines: list[Line]) -> None:
        self._returned.extendleft(reversed(lines))

    def lines_until(self, is_next_row: Callable[[Record], bool]) -> list[Line]:
        """Take lines, without the blank ones, up to one that starts such a record."""
        passed = []
        while record := self.next():
            if not record.is_blank and is_next_row(record):
                self.put_back(record.lines)
                break
            self.put_back(record.lines[1:])
            passed += record.lines[:1] * (not record.is_blank)
        return passed

    def _feed(self, taken: list[Line]) -> Iterator[str]:
        size = 0
        while size <= ROW_CHARACTERS and (
            line := self._returned.popleft() if self._returned else next(self._lines, None)
        ):
            taken.append(line)
            size += len(line[1])
            yield line[1]
