"""The rows of a JSON Lines file."""

import json
from collections.abc import Iterator
from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.formats.inputs.decoding import BAD_BYTE, encoding_fault, numbered_lines
from cantemist_uima.formats.inputs.tables.columns import Columns, Row
from cantemist_uima.formats.options import ReadOptions

_MOST_KEYS = 1000


class _Object(dict[str, object]):
    """Keeps a repeated key, which shows that two records have run together."""

    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        self.headings, self.cells = [key for key, _ in pairs], [value for _, value in pairs]


def jsonl_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    columns = Columns(options)
    _check_keys(path, options.encoding, columns)
    for number, line, record in _records(path, options.encoding):
        place = f"line {number}"
        if record is None:
            yield Row(place, error="it is not a JSON object.")
            continue
        positions = columns.find(record.headings)
        row = Row.of(place, record.cells, positions)
        if BAD_BYTE in line:
            yield Row(place, None if BAD_BYTE in str(row.id) else row.id, error=encoding_fault(options.encoding))
        elif positions[1] is None:
            yield Row(place, row.id, error="it has no key for the text.")
        elif repeated := columns.repeated(record.headings):
            yield Row(place, row.id, error=repeated)
        else:
            yield row


def _check_keys(path: Path, encoding: str, columns: Columns) -> None:
    """Writers leave out keys that have no value, so a column is missing only if no line has it."""
    seen: dict[str, None] = {}
    has_lines = False
    for _, _, record in _records(path, encoding):
        has_lines = True
        if record and len(seen) < _MOST_KEYS and not record.keys() <= seen.keys():
            seen |= dict.fromkeys(record)
            if columns.are_all_in(list(seen)):
                return
    if seen:
        columns.require(list(seen))
    elif has_lines:
        raise CantemistError("no line holds a JSON object. JSON Lines has one whole object on each line.")


def _records(path: Path, encoding: str) -> Iterator[tuple[int, str, _Object | None]]:
    for number, line in numbered_lines(path, encoding):
        if line := line.lstrip("\ufeff").strip():
            try:
                record = json.loads(line, strict=False, object_pairs_hook=_Object)
            except (ValueError, RecursionError):
                record = None
            yield number, line, record if isinstance(record, _Object) else None
