"""Rows that a gutter divides: a checklist's questions and answers, or two columns that are read in turn."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from cantemist_uima.formats.inputs.texts.pages.lines import LEVEL, Piece, Row, overlap, row_text
from cantemist_uima.lang.layout import LIST_ITEM

#: In points: how far a column's lines may start from its edge, and the padding of a table's cell.
_SLACK, _PADDING = 6, 14
_PROSE_WORDS = 4


class Line(NamedTuple):
    piece: Piece
    #: Where the lines of its column wrap. None for a row of a table, which is complete.
    margin: float | None


def lines_of(rows: Sequence[Row], margin: float) -> Iterator[Line]:
    """In reading order. `margin` is the right one of the page's text."""
    done = at = 0
    while at < len(rows):
        if len(rows[at]) == 1:
            at += 1
            continue
        start, end, gutter = _block(rows, at, done)
        yield from (Line(row[0], margin) for row in rows[done:start])
        yield from _block_lines(rows[start:end], gutter, margin)
        done = at = end
    yield from (Line(row[0], margin) for row in rows[done:])


def _block(rows: Sequence[Row], first: int, earliest: int) -> tuple[int, int, float]:
    """The rows around `first` that leave its gutter free, and where their right column starts."""
    start, end, edge, gutter = first, first + 1, rows[first][0].right, rows[first][1].left
    while end < len(rows):
        row = rows[end]
        left = [piece for piece in row if piece.left < edge]
        right = [piece.left for piece in row if piece.left >= edge]
        new_edge, new_gutter = max([edge, *(piece.right for piece in left)]), min([gutter, *right])
        if new_edge >= new_gutter or len(left) > 1:
            break
        edge, gutter, end = new_edge, new_gutter, end + 1
    while start > earliest and abs(rows[start - 1][0].left - gutter) < _SLACK:
        start -= 1
    # Short lines below the last that has both columns belong to the block only while they follow closely.
    last = max(at for at in range(first, end) if rows[at][-1].left >= gutter)
    end = next((at for at in range(last + 1, end) if not _is_below(rows[at - 1][0], rows[at][0])), end)
    return start, end, gutter


def _is_below(upper: Piece, lower: Piece) -> bool:
    return upper.bottom - lower.top < 0.6 * lower.height


def _whole(row: Row) -> Piece:
    return row[0]._replace(text=row_text(row), right=row[-1].right, drawn=(row[0].drawn[0], row[-1].drawn[1]))


def _block_lines(rows: Sequence[Row], gutter: float, margin: float) -> Iterator[Line]:
    left = [row[0] for row in rows if row[0].left < gutter]
    right_rows = [pieces for row in rows if (pieces := [piece for piece in row if piece.left >= gutter])]
    right = list(map(_whole, right_rows))
    if len(right) == 1 and left and (": " in left[0].text or LIST_ITEM.match(left[0].text)):
        # One line of fields with wide spaces between them makes no columns.
        yield from (Line(_whole(row), margin) for row in rows)
    elif _are_independent(left, right):
        yield from (Line(piece, gutter - _PADDING) for piece in left)
        yield from lines_of(right_rows, margin)
    else:
        yield from _checklist(left, right, gutter, margin)


def _are_independent(left: Sequence[Piece], right: Sequence[Piece]) -> bool:
    """Whether each column is prose, or has fields or boxes of its own."""

    def mostly(column: Sequence[Piece], test: Callable[[str], object]) -> bool:
        return sum(bool(test(piece.text)) for piece in column) >= len(column) / 2

    def is_prose(column: Sequence[Piece]) -> bool:
        words, width = (len(piece.text.split()) for piece in column), max(p.right - p.left for p in column)
        full = sum(piece.right - piece.left > 0.75 * width for piece in column)
        is_wrapped = any(
            not upper.text.endswith((":", "?")) and _runs_on(upper, lower) for upper, lower in pairwise(column)
        )
        return len(column) > 1 and median(words) >= _PROSE_WORDS and full >= len(column) / 2 and is_wrapped

    if all(mostly(column, lambda text: ": " in text) or mostly(column, LIST_ITEM.match) for column in (left, right)):
        return True
    is_drawn_in_turn = left[-1].drawn < right[0].drawn
    return is_prose(left) and (is_prose(right) or len(left) > 4 * len(right)) and (is_drawn_in_turn or len(left) > 7)


def _runs_on(upper: Piece, lower: Piece) -> bool:
    return lower.text[0].islower() or (upper.text.isupper() and not upper.text.endswith("."))


def _checklist(left: Sequence[Piece], right: Sequence[Piece], gutter: float, margin: float) -> Iterator[Line]:
    """A line for each question, with a tab before its answer. Either may have been wrapped in its cell."""
    # Most programs draw a table a cell at a time, which tells where an answer that is not level belongs.
    is_drawn_by_cell = right[0].drawn < left[-1].drawn or len(left) == 1
    questions: list[list[Piece]] = []
    for piece in left:
        is_answered = any(overlap(piece, answer) > 0.8 for answer in right)
        if questions and _continues(questions[-1][-1], piece, gutter, is_answered, is_drawn_by_cell):
            questions[-1].append(piece)
        else:
            questions.append([piece])
    answers: list[list[Piece]] = [[] for _ in questions]
    for piece in right:
        level = [at for at, lines in enumerate(questions) if any(overlap(line, piece) > LEVEL for line in lines)]
        drawn = [at for at, lines in enumerate(questions) if is_drawn_by_cell and lines[-1].drawn < piece.drawn]
        above = [at for at, lines in enumerate(questions) if lines[0].top > piece.bottom]
        answers[(level[:1] or drawn[-1:] or above[-1:] or [0])[0]].append(piece)
    for question, answer in zip(questions, answers, strict=True):
        asked = question[0]._replace(text=" ".join(piece.text for piece in question), bottom=question[-1].bottom)
        if not answer:
            yield Line(asked, margin if len(question) == 1 else None)
            continue
        lines = [answer[0].text]
        for upper, lower in pairwise(answer):
            is_wrapped = upper.right + lower.first_width > margin - _PADDING or lower.text[0].islower()
            lines.append((" " if is_wrapped and _is_below(upper, lower) else "\n") + lower.text)
        top, bottom = max(asked.top, answer[0].top), min(asked.bottom, answer[-1].bottom)
        yield Line(asked._replace(text=f"{asked.text}\t{''.join(lines)}", top=top, bottom=bottom), None)


def _continues(upper: Piece, lower: Piece, gutter: float, is_answered: bool, is_drawn_by_cell: bool) -> bool:
    if not _is_below(upper, lower) or upper.text.endswith((":", "?")) or LIST_ITEM.match(lower.text):
        return False
    is_full = upper.right + lower.first_width > gutter - _PADDING
    if lower.text[0].islower() or lower.text[0] == "(":
        return is_full or not is_answered
    return is_full and (not is_answered or (is_drawn_by_cell and lower.drawn[0] == upper.drawn[1] + 1))
