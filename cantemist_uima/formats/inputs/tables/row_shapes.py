"""Whether a line of a damaged table is a row or part of a note, judged by the ids of the rows before it."""

import re

_LONGEST_ID = 200
#: From this length on, an id with digits is known by its length alone, as a UUID or a health card number is.
_LONG_ID = 5
#: With fewer ids than this, too little is known to rule out one of another shape.
_ENOUGH_IDS = 5
_MOST_SHAPES = 1000
_LETTER, _DIGITS = re.compile(r"[^\W\d_]"), re.compile(r"\d+")
_PLAIN_ID = re.compile(r"\S*\w")
_WHOLE_PART, _DECIMALS = re.compile(r"(?<![\w.-])\d{1,3}$"), re.compile(r"\d{1,3}(?![\d/-])")


def _shapes(identifier: str) -> set[str | int]:
    """AP-2024-17 has the shape aa-9-9."""
    shape = re.sub("a{3,}", "aaa", _DIGITS.sub("9", _LETTER.sub("a", identifier)))
    return {shape, len(identifier)} if len(identifier) >= _LONG_ID and "9" in shape and " " not in shape else {shape}


class RowShapes:
    def __init__(self, separator: str, width: int, id_at: int, text_at: int, padded: bool, has_ids: bool) -> None:
        """Unless the table `has_ids`, the column `id_at` may also hold words, such as a patient's "SIN NHC"."""
        self._separator, self._width, self._id_at, self._text_at = separator, width, id_at, text_at
        self._padded, self._has_ids = padded, has_ids
        self._known: set[str | int] = set()
        self._count, self._shortest, self._all_have_digits = 0, _LONGEST_ID, True

    def learn(self, identifier: str) -> None:
        if 0 < len(identifier := identifier.strip(' "')) <= _LONGEST_ID and len(self._known) < _MOST_SHAPES:
            self._known |= _shapes(identifier)
            self._count += 1
            self._shortest = min(self._shortest, len(identifier))
            self._all_have_digits &= bool(_DIGITS.search(identifier))

    def is_id(self, cell: str) -> bool:
        cell = cell.strip(' "')
        return self._shortest // 2 <= len(cell) <= _LONGEST_ID and not self._known.isdisjoint(_shapes(cell))

    def split(self, line: str) -> list[str]:
        """The line's cells with quotes taken as plain characters. Spare separators count as part of the text."""
        cells = line.rstrip("\r\n").split(self._separator)
        if len(cells) > self._width:
            text = slice(self._text_at, self._text_at + 1 + len(cells) - self._width)
            cells[text] = [self._separator.join(cells[text])]
        return cells

    def id_in(self, line: str) -> str:
        cells = self.split(line)
        return cells[self._id_at].strip(' "') if self._id_at < len(cells) else ""

    def text_in(self, line: str) -> str:
        cells = self.split(line)
        return cells[self._text_at].strip() if self._text_at < len(cells) else ""

    def has_every_column(self, line: str) -> bool:
        """With three columns or more, the exact number of cells tells a row, whatever its id."""
        cells = line.split(self._separator)
        return (
            len(cells) == self._width > 2 and " " not in cells[self._id_at].strip() and not self._is_punctuation(cells)
        )

    def is_id_and_note(self, line: str) -> bool:
        """With two columns, a single word beside a sentence tells a row, whatever the shape of its id."""
        cells = self.split(line)
        if not len(cells) == self._width == 2 or not _PLAIN_ID.fullmatch(identifier := self.id_in(line)):
            return False
        text = self.text_in(line).strip('"')
        is_sentence = text[:1].isupper() and (text.endswith(".") or " " in text) and not text.endswith(":")
        # Where the ids are known to be alike, "CK7<tab>Positivo difuso" is a line of the note.
        is_foreign = self._count >= _ENOUGH_IDS and len(self._known) <= 2 and not self.is_id(identifier)
        return is_sentence and not is_foreign and not self._is_punctuation(cells)

    def is_whole_row(self, line: str) -> bool:
        return len(self.split(line)) == self._width and self.begins_row(line)

    def begins_row(self, line: str) -> bool:
        cells = self.split(line)
        return len(cells) > max(self._id_at, 1) and self.is_id(cells[self._id_at]) and not self._is_punctuation(cells)

    def may_be_row(self, cells: list[str]) -> bool:
        """For cells of the right number that follow a damaged row."""
        identifier = cells[self._id_at].strip()
        is_new_shape = (
            self._count < _ENOUGH_IDS and bool(_PLAIN_ID.fullmatch(identifier)) and not self._is_word(identifier)
        )
        return (self.is_id(identifier) or is_new_shape) and not self._is_punctuation(cells)

    def is_prose(self, cells: list[str], after_damage: bool) -> bool:
        """For cells of the right number: words that a separator happens to divide."""
        identifier = cells[self._id_at].strip()
        if not self._count or not identifier or self.is_id(identifier):
            return False
        return self._is_punctuation(cells) or (self._is_word(identifier) and (after_damage or " " in identifier))

    def _is_word(self, identifier: str) -> bool:
        return self._has_ids and bool(self._count) and self._all_have_digits and not _DIGITS.search(identifier)

    def _is_punctuation(self, cells: list[str]) -> bool:
        """Whether the separator beside the id belongs to a sentence, as in "dolor, fiebre" or "2,5 cm"."""
        at = self._id_at - (self._id_at > self._text_at)
        if self._separator not in ",;" or at + 1 >= len(cells):
            return False
        left, right = cells[at], cells[at + 1]
        if right[:1] == " " and right.strip() and not self._padded:
            return True
        is_number = self._separator == "," and _WHOLE_PART.search(left[-5:]) and _DECIMALS.match(right)
        return bool(is_number) and (self._text_at in (at, at + 1) or not right.isdigit())
