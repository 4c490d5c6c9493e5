"""A document in lower case and without accents, with the way back to the offsets of the text as given."""

import re
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import Any, TypeVar

from cassis import Cas

from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.cas import decoded_once, offsets_of, replace_candidates, text_of
from cantemist_uima.core.deferred import stored_offsets
from cantemist_uima.core.spans import Offsets, Span
from cantemist_uima.core.text import COMBINING, LINE_HYPHEN
from cantemist_uima.core.typesystem import CANDIDATE, SENTENCE
from cantemist_uima.lang.language import Language, get_language, language_of
from cantemist_uima.lang.letters import plain as plain
from cantemist_uima.lang.scans import restored_text

T = TypeVar("T")
_WITHOUT_WIDTH = re.compile(f"[{COMBINING}\xad\u200b-\u200f\u2060\ufeff]")
_LINE_HYPHEN = re.compile(LINE_HYPHEN)
#: A row of dots or underscores that leads from a label to its value. Three dots before a space are an ellipsis.
_LEADER = re.compile(r"[._·…](?:(?: ?[._·…]){3,}+|[._·…]{2}(?! [^\W\d])|(?<=…)…{1,2}+) ?:?")
_VALUE_NEXT = re.compile(r"[ \t]*[\w(<>+-]")
_ITEM_MARK = re.compile(r"[.)-]+[ \t]*\w")
#: What may stand between a label and its value: not a comma or a full stop.
LABEL_GAP = r"[\s:=()/|-]{0,80}+"
#: Tabs, bars, semicolons and runs of spaces part the cells of a table.
_CELL = re.compile(r"[^\s|;]+(?: [^\s|;]+)*")
_NEXT_ROW = re.compile(r"(?:\n[-\s|:=+_]*(?=\n))?\n(.*)")
_LONGEST_CELL, _LONGEST_ROW = 40, 400


def _as_colon(leader: re.Match[str]) -> str:
    """Dots that end their line lead to no value."""
    has_value = _VALUE_NEXT.match(leader.string, leader.end())
    return ":".ljust(len(leader[0])) if has_value else leader[0]


def _dropped(original: str) -> list[int]:
    """The offsets of the characters that have no width, and of the line breaks inside words."""
    offsets = {match.start() for match in _WITHOUT_WIDTH.finditer(original)}
    if "-\n" in original or "-\r" in original:
        offsets.update(at for match in _LINE_HYPHEN.finditer(original) for at in range(*match.span()))
    return sorted(offsets)


class PlainText:
    """`text` is the plain form. `sentences` and `written`, which keeps capitals, have its offsets.

    In both, a word that is broken over two lines is whole, and a leader after a label is a colon and spaces.
    """

    def __init__(self, original: str, sentences: Iterable[Offsets], language: Language | None = None) -> None:
        self.language = language or get_language()
        dropped = _dropped(original)
        self._gaps = [offset - count for count, offset in enumerate(dropped)]
        kept = "".join(original[begin + 1 : end] for begin, end in pairwise([-1, *dropped, len(original)]))
        self.written = _LEADER.sub(_as_colon, kept)
        self.text = plain(self.written)
        if dropped:
            sentences = [(a - bisect_left(dropped, a), b - bisect_left(dropped, b)) for a, b in sentences]
        self.sentences = list(sentences) if self.written == kept else self._joined_at_leaders(sentences, kept)
        self._built: dict[Callable[[PlainText], Any], Any] = {}

    def _joined_at_leaders(self, sentences: Iterable[Offsets], with_leaders: str) -> list[Offsets]:
        joined: list[Offsets] = []
        for begin, end in sentences:
            last = joined[-1][1] - 1 if joined else 0
            ends_in_leader = joined and with_leaders[last] != self.written[last] and "\n" not in self.text[last:begin]
            joined.append((joined.pop()[0] if ends_in_leader else begin, end))
        return joined

    def get(self, build: Callable[["PlainText"], T]) -> T:
        """`build(document)`, called once for all the steps that ask. None of them may change the result."""
        if build not in self._built:
            self._built[build] = build(self)
        built: T = self._built[build]
        return built

    def to_original(self, begin: int, end: int) -> Offsets:
        """An accent that follows the last letter is part of the stretch."""
        return begin + bisect_right(self._gaps, begin), end + bisect_right(self._gaps, end)

    def in_original(self, spans: Iterable[Span]) -> Iterable[Span]:
        if not self._gaps:
            return spans
        return [Span(*self.to_original(one.begin, one.end), one.label, code=one.code, value=one.value) for one in spans]

    def sentence_at(self, offset: int) -> Offsets:
        index = bisect_right(self.sentences, offset, key=itemgetter(0)) - 1
        return self.sentences[index] if index >= 0 and offset < self.sentences[index][1] else (offset, len(self.text))

    def line_at(self, offset: int) -> Offsets:
        """No more than a table's row can hold, on either side."""
        start = max(offset - _LONGEST_ROW, 0)
        end = self.text.find("\n", offset, offset + _LONGEST_ROW)
        return max(self.text.rfind("\n", start, offset) + 1, start), end if end >= 0 else offset

    def columns(self, line: Offsets) -> list[tuple[Offsets, Offsets]]:
        """Each cell of a line with the cell below it, if the two lines make a table."""
        if not (row := _NEXT_ROW.match(self.text, line[1])):
            return []
        headings, cells = ([cell.span() for cell in _CELL.finditer(self.text, *one)] for one in (line, row.span(1)))
        are_short = all(end - begin < _LONGEST_CELL for begin, end in headings + cells)
        # The row may start with a label of its own, under an empty corner.
        fits = headings and len(cells) - len(headings) in (0, 1)
        return list(zip(headings, cells[-len(headings) :], strict=True)) if are_short and fits else []

    def numbers_a_list(self, begin: int, end: int) -> bool:
        """Whether a numeral opens an item of a list, as in "2. Margen libre"."""
        before = self.text[max(begin - 20, 0) : begin].rstrip(" \t")
        return before.endswith("\n") and bool(_ITEM_MARK.match(self.text, end))


def _plain_text(cas: Cas) -> PlainText:
    return PlainText(restored_text(cas), offsets_of(cas, SENTENCE), language_of(cas))


class PlainTextAnnotator(Annotator[Params]):
    """A recogniser whose rules read the plain form of a document."""

    reads = (SENTENCE,)
    writes = (CANDIDATE,)

    @abstractmethod
    def find(self, document: PlainText) -> Iterable[Span]:
        """Findings, in the offsets of `document.text`."""

    def find_in(self, cas: Cas, document: PlainText) -> Iterable[Span]:
        """For an annotator that needs more of the document than its text."""
        return self.find(document)

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            content = text_of(cas), stored_offsets(cas, SENTENCE), language_of(cas)
            document = decoded_once(cas, PlainText, content, partial(_plain_text, cas))
            replace_candidates(cas, self.name, document.in_original(self.find_in(cas, document)))
