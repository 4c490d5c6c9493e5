"""The rows of a CSV or TSV file. A damaged row fails alone, and reading goes on at the next."""

from collections.abc import Iterator
from itertools import chain, islice

from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.limits import DOCUMENT_CHARACTERS
from cantemist_uima.formats.inputs.decoding import BAD_BYTE, encoding_fault, numbered_lines
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.columns import HEADER_LINES, SAMPLE_ROWS, Columns
from cantemist_uima.formats.inputs.tables.csv_header import find_header, sample_rows
from cantemist_uima.formats.inputs.tables.csv_records import ROW_CHARACTERS, Line, Record, Records
from cantemist_uima.formats.inputs.tables.row_shapes import RowShapes
from cantemist_uima.formats.inputs.tables.rows import Layout, Row
from cantemist_uima.formats.options import ReadOptions

#: These rows are read before the first is handed on, so that a refused table gives none.
_TRIAL_ROWS = 100
_FEWEST_BROKEN_NOTES = 3
_UNCLOSED = "a quote in it is not closed. Write a quote inside a text as two, and put the whole text in quotes."
_STRAY = "it has text after a closing quote. Write a quote inside a text as two, and put the whole text in quotes."


def csv_rows(file: InputFile, columns: Columns, options: ReadOptions) -> Iterator[Row]:
    lines = numbered_lines(file, options.encoding)
    top = list(islice(lines, HEADER_LINES + SAMPLE_ROWS))
    if not any(line.strip() for _, line in top):
        raise CantemistError("it is empty.")
    _refuse_webanno(top[0][1])
    number, separator, headings = find_header(top, columns)
    if not columns.are_all_in(headings) and BAD_BYTE in "".join(headings):
        raise CantemistError(encoding_fault(options.encoding))
    layout = columns.layout(headings, sample_rows(top[number:], separator), may_be_data=True)
    reader = _Reader(chain(top[number:], lines), separator, headings, layout, options.encoding)
    rows = iter(reader)
    trial = list(islice(rows, _TRIAL_ROWS))
    if len(reader.broken_notes) >= max(_FEWEST_BROKEN_NOTES, reader.complete_rows / 2):
        raise CantemistError(
            f"its rows cannot be told apart: texts such as the one on line {reader.broken_notes[0]} seem to hold "
            "line breaks without quotes. Export it with quotes, or as a workbook."
        )
    yield from chain(trial, rows)


def _refuse_webanno(first_line: str) -> None:
    """Its files end in .tsv too."""
    if first_line.lstrip("\ufeff ").startswith(("#FORMAT=WebAnno", "# de.tudarmstadt.", "# webanno.custom.")):
        raise DocumentError("it is WebAnno TSV, which cannot be read. Export it as UIMA CAS XMI or UIMA CAS JSON.")


class _Reader:
    def __init__(
        self, lines: Iterator[Line], separator: str, headings: list[str], layout: Layout, encoding: str | None
    ) -> None:
        self._separator, self._headings, self._layout, self._encoding = separator, headings, layout, encoding
        self._width = max(at for at, heading in enumerate(headings, 1) if heading.strip())
        self._text_at, self._has_ids = max(layout.texts, default=self._width - 1), "id" in layout.positions
        # Rows are told apart by their ids or, failing that, by the most regular column that the table has.
        others = [at for at in range(self._width) if at not in layout.texts]
        roles = [layout.positions[role] for role in ("id", "patient", "date") if role in layout.positions]
        self._id_at = next(iter(roles + others), 0)
        padded = self._width > 1 and all(heading.startswith(" ") for heading in headings[1 : self._width])
        self._records = Records(lines, separator, padded)
        self._shapes = RowShapes(separator, self._width, self._id_at, self._text_at, padded, self._has_ids)
        self.complete_rows = 0
        #: The first lines of complete rows that were followed by loose text.
        self.broken_notes: list[int] = []

    def __iter__(self) -> Iterator[Row]:
        after_damage = False
        while record := self._records.next():
            if record.is_blank or self._is_header(record):
                continue
            if fault := self._fault(record, after_damage):
                yield self._damaged(record, fault)
            else:
                yield self._complete(record)
            after_damage = bool(fault)

    def _is_header(self, record: Record) -> bool:
        """Files that were joined repeat it."""
        return [cell.strip("\ufeff ") for cell in record.cells or ()] == [cell.strip() for cell in self._headings]

    def _fault(self, record: Record, after_damage: bool = False) -> str | None:
        found = record.cells
        if found is None:
            if len(record.first_line) > ROW_CHARACTERS:
                return f"it is past the limit of {DOCUMENT_CHARACTERS:,} characters. Split it."
            return _UNCLOSED if record.first_line.count('"') % 2 else _STRAY
        remedy = f"A text that holds {self._separator!r} or a line break needs quotes."
        spare = found[len(self._headings) :]
        # An empty last cell may have been pushed out by a separator in the text.
        is_shifted = spare and self._text_at + 1 < self._width and found[self._text_at + 1].startswith(" ")
        if len(found) < self._width or any(cell.strip() for cell in spare) or is_shifted:
            return f"it has {len(found)} cell{'s' * (len(found) > 1)}, and the header {self._width}. {remedy}"
        if self._text_at == 0 < self._id_at and "\n" in found[self._id_at] and record.lines[-1][1].strip() == '"':
            # The id's quote is closed by the one that opens the next row's text.
            return _UNCLOSED
        if after_damage and self._id_at > self._text_at and self._closes_earlier_quote(record):
            return "its text ends with a quote that an earlier line opens."
        if self._shapes.is_prose(found, after_damage) and self._shapes.text_in(record.first_line)[:1] != '"':
            return f"it has no id like the other rows', and seems to be part of a text. {remedy}"
        return None

    def _closes_earlier_quote(self, record: Record) -> bool:
        text = self._shapes.text_in(record.first_line)
        return text.endswith('"') and not text.startswith('"') and text.count('"') % 2 == 1

    def _complete(self, record: Record) -> Row:
        found, number = record.cells or [], record.lines[0][0]
        self._shapes.learn(found[self._id_at])
        if self._swallows_rows(record):
            return self._damaged(record, _UNCLOSED)
        self.complete_rows += 1
        row = self._layout.row(f"line {number}", found)
        identifier = found[self._id_at]
        if rest := self._rest_of_text(record):
            return self._failed(number, identifier, "its text seems to go on in the next line, and needs quotes.", rest)
        if any(BAD_BYTE in found[at] for at in self._layout.used):
            return self._failed(number, None if BAD_BYTE in identifier else identifier, encoding_fault(self._encoding))
        return row

    def _swallows_rows(self, record: Record) -> bool:
        """Two stray quotes make valid CSV of all the rows between them."""
        if len(record.lines) == 1:
            return False
        first, *others = (line for _, line in record.lines if line.strip())
        tests = self._shapes.has_every_column, self._shapes.is_id_and_note
        if others and any(all(map(is_row, [first, *others])) for is_row in tests):
            return True
        if not others or not self._shapes.begins_row(others[-1]):
            return False
        # The quote that closed this text may be the one that opens the next row's.
        opens_cell = any(cell and not cell.strip('"') for cell in self._shapes.split(others[-1])[self._id_at + 1 :])
        rows = sum(map(self._shapes.is_whole_row, others))
        return opens_cell or (self._shapes.is_whole_row(first) and rows >= len(others) / 2)

    def _rest_of_text(self, record: Record) -> list[Line]:
        """A line break without quotes in the last column leaves a row that looks complete, and loose lines."""
        if self._text_at != self._width - 1:
            return []
        loose = self._records.lines_until(lambda later: not self._fault(later) or self._starts_with_id(later))
        if not loose:
            return []
        text, following = (record.cells or [])[self._text_at].strip(), loose[0][1].lstrip()
        is_quoted = record.lines[-1][1].rstrip().endswith('"')
        if not is_quoted:
            self.broken_notes.append(record.lines[0][0])
        # A footer such as "Total: 12" says nothing about the row above it.
        runs_on = not text.endswith(".") and (following[:1].islower() or not any(map(str.isdigit, following)))
        closes_quote = loose[-1][1].rstrip().endswith('"') and sum(line.count('"') for _, line in loose) % 2
        if (closes_quote and following[0] != '"') or (not is_quoted and (runs_on or len(loose) > 1)):
            return loose
        self._records.put_back(loose)
        return []

    def _starts_with_id(self, record: Record) -> bool:
        words = self._shapes.id_in(record.first_line).split(maxsplit=1)
        return bool(words) and self._shapes.is_id(words[0])

    def _damaged(self, record: Record, fault: str) -> Row:
        (number, line), shapes = record.lines[0], self._shapes
        self._records.put_back(record.lines[1:])
        is_open = len(record.lines) > 1 or (record.cells is None and line.count('"') % 2 == 1)
        if self._id_at > self._text_at:
            rest = [] if shapes.is_whole_row(line) else self._lines_up_to_id()
            last = rest[-1][1] if rest else line
            return self._failed(number, shapes.id_in(last) if shapes.is_whole_row(last) else None, fault, rest)
        identifier = shapes.id_in(line)
        if self._separator in line and " " not in identifier and (is_open or not self.complete_rows):
            shapes.learn(identifier)
        rest = self._records.lines_until(self._is_next_row) if is_open else []
        return self._failed(number, identifier if shapes.is_id(identifier) else None, fault, rest)

    def _is_next_row(self, record: Record) -> bool:
        if self._shapes.begins_row(record.first_line):
            return True
        is_closed = sum(line.count('"') for _, line in record.lines) % 2 == 0
        return is_closed and not self._fault(record) and self._shapes.may_be_row(record.cells or [])

    def _lines_up_to_id(self) -> list[Line]:
        """Where the id follows the text, the end of a broken text looks like a row, and must not pass for one."""
        rest = self._records.lines_until(lambda later: not self._fault(later))
        if record := self._records.next():
            text = self._shapes.text_in(record.first_line)
            if text.startswith('"') and text != '""':
                self._records.put_back(record.lines)
            else:
                rest += record.lines
        return rest

    def _failed(self, number: int, identifier: object, cause: str, rest: list[Line] | None = None) -> Row:
        if rest:
            first, last = rest[0][0], rest[-1][0]
            cause += f" Left out with it: line {first}" + ("." if first == last else f" to line {last}.")
        return Row.failed(f"line {number}", identifier if self._has_ids else None, cause)
