"""A page's words as rows, and each row's as pieces: the stretches between wide gaps. Heights grow upwards."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

#: Gaps, in heights of the font: a space is about 0.25, and even justified text stays below the wide one.
_SMALL_GAP, _WIDE_GAP = 0.6, 3.0
#: The `overlap` from which two pieces are side by side.
LEVEL = 0.1


class Word(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    top: float


class Piece(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    top: float
    #: Of its first word, which did not fit on the line above if that was wrapped.
    first_width: float
    #: The places of its first word and its last in the order of drawing.
    drawn: tuple[int, int]

    @property
    def height(self) -> float:
        return self.top - self.bottom


Row = list[Piece]


class Page(NamedTuple):
    #: From the top.
    rows: list[Row]
    paper: Word
    #: The words that are not upright.
    aside: str
    words: int


def overlap(one: Word | Piece, other: Word | Piece) -> float:
    """The share of the lower one's height that is level with the other."""
    lower = min(one.top - one.bottom, other.top - other.bottom)
    return (min(one.top, other.top) - max(one.bottom, other.bottom)) / max(lower, 1)


def row_text(row: Row) -> str:
    return "\t".join(piece.text for piece in row)


def page_of(words: Sequence[Word], paper: Word, aside: str) -> Page:
    rows: list[Row] = []
    for piece in sorted(_pieces(words), key=lambda piece: -piece.top):
        # An answer that is centred beside two lines is level with half of the first.
        if rows and overlap(rows[-1][0], piece) > LEVEL and all(_are_apart(other, piece) for other in rows[-1]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    rows = [_mended(sorted(row, key=lambda piece: piece.left)) for row in rows]
    return Page(_with_whole_cells(rows), paper, aside, len(words))


def _with_whole_cells(rows: Sequence[Row]) -> list[Row]:
    """In a table of three columns or more, a cell's further lines join its first, which they were drawn after."""
    whole: list[Row] = []
    for row in rows:
        above = whole[-1] if whole and len(whole[-1]) > 2 else []
        cells = {cell.drawn[1] + 1: at for at, cell in enumerate(above[:-1])}
        for piece in row:
            if (at := cells.get(piece.drawn[0])) is not None:
                cell = above[at]
                above[at] = cell._replace(text=f"{cell.text} {piece.text}", drawn=(cell.drawn[0], piece.drawn[1]))
        if rest := [piece for piece in row if piece.drawn[0] not in cells]:
            whole.append(rest)
        else:
            above[0] = above[0]._replace(bottom=row[0].bottom)
    return whole


def _are_apart(one: Piece, other: Piece) -> bool:
    return min(one.right, other.right) - max(one.left, other.left) < one.height / 2


def _pieces(words: Sequence[Word]) -> Iterator[Piece]:
    runs: list[list[tuple[int, Word]]] = []
    for at, word in enumerate(words):
        if not at or overlap(words[at - 1], word) < 0.6 or word.left < words[at - 1].left:
            runs.append([])
        runs[-1].append((at, word))
    for run in runs:
        gaps = [after.left - before.right for (_, before), (_, after) in pairwise(run)]
        # In justified text all the gaps of a line are wide alike.
        usual, height = median(gaps) if len(gaps) > 2 else 0, run[0][1].top - run[0][1].bottom
        limit = min(max(_SMALL_GAP * height, 1.6 * usual), _WIDE_GAP * height)
        starts = [0, *(at + 1 for at, gap in enumerate(gaps) if gap > limit), len(run)]
        yield from (_piece(run[start:end]) for start, end in pairwise(starts))


def _piece(run: Sequence[tuple[int, Word]]) -> Piece:
    words = [word for _, word in run]
    bottom, top = median(word.bottom for word in words), median(word.top for word in words)
    text, first = " ".join(word.text for word in words), words[0]
    return Piece(text, first.left, words[-1].right, bottom, top, first.right - first.left, (run[0][0], run[-1][0]))


def _mended(row: Row) -> Row:
    """Joins neighbours that were drawn apart, such as a word in bold, and an item with its bullet or box."""
    mended = [row[0]]
    for piece in row[1:]:
        last = mended[-1]
        gap, is_mark = piece.left - last.right, len(last.text) <= 3 and not last.text[-1].isalnum()
        if gap < _SMALL_GAP * last.height / 2 or (is_mark and gap < _WIDE_GAP * last.height):
            text = last.text + " " * (gap > last.height / 10) + piece.text
            mended[-1] = last._replace(text=text, right=piece.right, drawn=(last.drawn[0], piece.drawn[1]))
        else:
            mended.append(piece)
    return mended
