"""The rows of a JSON Lines file."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.formats.inputs.decoding import BAD_BYTE, encoding_fault, numbered_lines
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import SAMPLE_ROWS, Columns, plain_heading
from cantemist_uima.formats.inputs.tables.rows import Layout, Row
from cantemist_uima.formats.options import ReadOptions

_MOST_KEYS = 1000


class _Object(dict[str, object]):
    """Keeps a repeated key, which shows that two records have run together."""

    def __init__(self, pairs: list[tuple[str, object]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def jsonl_rows(file: InputFile, columns: Columns, options: ReadOptions) -> Iterator[Row]:
    if not (layout := _layout(file, columns, options.encoding)):
        return
    keys = list(map(plain_heading, layout.headings))
    for number, line, record in _records(file, options.encoding):
        place = f"line {number}"
        if record is None:
            yield Row(place, error="it is not a JSON object.")
            continue
        row = layout.row(place, _cells(record, keys))
        identifier, counts = row.cells.get("id"), Counter(plain_heading(key) for key, _ in record.pairs)
        if BAD_BYTE in line:
            yield Row.failed(
                place, None if BAD_BYTE in str(identifier) else identifier, encoding_fault(options.encoding)
            )
        elif layout.texts and not any(counts[keys[at]] for at in layout.texts):
            yield Row.failed(place, identifier, "it has no key for the text.")
        elif repeated := [at for at in layout.used if counts[keys[at]] > 1]:
            yield Row.failed(place, identifier, f"it has the key '{layout.headings[repeated[0]]}' more than once.")
        else:
            yield row


def _cells(record: _Object, keys: list[str]) -> list[object]:
    by_key = {plain_heading(key): cell for key, cell in reversed(record.pairs)}
    return [by_key.get(key) for key in keys]


def _layout(file: InputFile, columns: Columns, encoding: str | None) -> Layout | None:
    """Writers leave out keys that have no value, so a column is missing only if no line has it."""
    seen: dict[str, str] = {}
    has_lines = False
    for _, _, record in _records(file, encoding):
        has_lines = True
        for key in record if record and len(seen) < _MOST_KEYS else ():
            seen.setdefault(plain_heading(key), key)
    if has_lines and not seen:
        raise CantemistError("no line holds a JSON object. JSON Lines has one whole object on each line.")
    first = islice(_records(file, encoding), SAMPLE_ROWS)
    sample = [_cells(record, list(seen)) for _, _, record in first if record]
    return columns.layout(list(seen.values()), sample) if seen else None


def _records(file: InputFile, encoding: str | None) -> Iterator[tuple[int, str, _Object | None]]:
    for number, line in numbered_lines(file, encoding):
        if line := line.lstrip("\ufeff").strip():
            try:
                record = json.loads(line, strict=False, object_pairs_hook=_Object)
            except (ValueError, RecursionError):
                record = None
            yield number, line, record if isinstance(record, _Object) else None
