"""What a line is: an item of a list, a field of a form, or prose that was wrapped."""

import re

from cantemist_uima.core.patterns import compile_late
from cantemist_uima.core.spans import Offsets
from cantemist_uima.core.text import COMBINING, folded, lines
from cantemist_uima.lang.language import Language

#: The kinds of examination.
TISSUE, IMAGING = "tissue", "imaging"

LINE = re.compile(r"[^\r\n\u2028\u2029]+")
BLANK_LINE = re.compile(r"(?>\r\n|\r|\n)[^\S\r\n]*+[\r\n]")
LINE_BREAK = re.compile(r"[\r\n\u2028\u2029]\s*")
_EMPTY_SIGNS, _TICKED_SIGNS = "☐□◻❑○◯", "☑☒⊠✓✔✅"
EMPTY_BOX = rf"\[[\s_]{{0,3}}\]|\([\s_]{{0,3}}\)|[{_EMPTY_SIGNS}]|_{{2,4}}(?=\s)"
TICKED_BOX = rf"\[\s?[xX✓✔√*]\s?\]|\(\s?[xX✓✔√]\s?\)|[{_TICKED_SIGNS}]|_{{1,2}}[xX]_{{1,2}}"
#: A search for a pattern that starts with a set of characters is many times quicker than for one with branches.
_ANY_BOX = re.compile(rf"[\[(_{_EMPTY_SIGNS}{_TICKED_SIGNS}](?<=(?=(?:{TICKED_BOX}|{EMPTY_BOX})).)")
LIST_ITEM = re.compile(rf"[-–—•·»*▪●■◦►>]|\w{{1,2}}[.)]\s|\d{{1,2}}(?:\.-|[.)-](?=[^\W\d]))|{EMPTY_BOX}|{TICKED_BOX}")
#: What stands between a form's label and its answer, other than a colon.
LEADER = r"\.{3}|(?:\. ){3}|…|\t|_{3}|-{3}|\|| {3}"
_FIELD = re.compile(rf"[^\W\d](?:[^\r\n:.;]|\.(?=\w)){{0,60}}?(?::(?!\d\d)|(?:{LEADER})[ .]*+[^\s])")
_LAST_WORD = re.compile(r"(\w+)$")
_LAST_WORD_IS_ANSWER = compile_late(rf"(?:[:?]|{LEADER}|{EMPTY_BOX}|{TICKED_BOX})[\s.]*+\w+$")
_WORD = re.compile(rf"[\w{COMBINING}]+")
_WRAP_WIDTHS, _LONGEST_LINE = range(30, 133), 200


class Layout:
    """The words of layout.txt, folded."""

    def __init__(self, language: Language) -> None:
        lists = language.lists("layout")
        self.inner_abbreviations = lists["abbreviation inside a sentence"].words()
        self.abbreviations = lists["abbreviation"].words()
        self.unfinished_line, self.continued_line = lists["unfinished line"].words(), lists["continued line"].words()
        self.tumour_noun_endings = tuple(lists["tumour noun ending"].words())
        self.specimen_labels = lists["specimen label"].words()
        self._tissue, self._imaging = lists[TISSUE].words(), lists[IMAGING].words()
        self._procedures = lists["procedure"].words()
        self._tissue_endings = tuple(word[1:] for word in self._tissue if word.startswith("_"))

    def examinations(self, text: str) -> list[str]:
        """`TISSUE` for each word that names a biopsy or the like, and `IMAGING` for each that names a scan."""
        return [
            IMAGING if word in self._imaging else TISSUE
            for word in map(folded, _WORD.findall(text))
            if word in self._imaging or word in self._tissue or word.endswith(self._tissue_endings)
        ]

    def names_procedure(self, text: str) -> bool:
        """Whether it says how a sample was taken."""
        words = map(folded, _WORD.findall(text))
        return any(word in self._procedures or word.endswith(self._tissue_endings) for word in words)

    def names_tissue(self, text: str) -> bool:
        return TISSUE in self.examinations(text)

    def is_unfinished(self, line: str) -> bool:
        """Whether the line ends in a comma, a hyphenated word, or a word such as a preposition."""
        end = line[-20:]
        if end.endswith(",") or (end.endswith(("-", "\xad", "\u2010")) and end[-3:-1].isalpha()):
            return True
        last = _LAST_WORD.search(end)
        if not last or folded(last[1]) not in self.unfinished_line or _LAST_WORD_IS_ANSWER.search(end):
            return False
        # A capital in mid-sentence makes it a name or an answer, as in "luminal A" and "Necrosis No".
        before = end[: last.start()].rstrip()
        return last[1].islower() or end.isupper() or not before or before.endswith(".")


def has_boxes(text: str) -> bool:
    return bool(_ANY_BOX.search(text))


def line_around(text: str, begin: int, end: int) -> Offsets:
    """The line or lines of a stretch. A very long line is cut short, so that the time does not grow with it."""
    rest = LINE.match(text, end, end + _LONGEST_LINE)
    return line_start(text, begin), rest.end() if rest else end


def line_start(text: str, offset: int) -> int:
    start = offset - _LONGEST_LINE if offset > _LONGEST_LINE else 0
    return max(start, text.rfind("\n", start, offset) + 1, text.rfind("\r", start, offset) + 1)


def next_line(text: str, line_end: int) -> Offsets | None:
    """The next line that is not blank."""
    gap = LINE_BREAK.match(text, line_end, line_end + _LONGEST_LINE)
    return line_around(text, gap.end(), gap.end()) if gap and gap.end() < len(text) else None


def previous_line(text: str, below: int) -> Offsets | None:
    """The last line that is not blank before the one that starts here."""
    start = max(below - _LONGEST_LINE, 0)
    end = start + len(text[start:below].rstrip())
    return line_around(text, end, end) if end > start and LINE_BREAK.search(text, end, below) else None


def text_width(text: str) -> int:
    return max(map(len, map(str.rstrip, lines(text))))


def is_field(line: str) -> bool:
    """Whether the line starts with a form's label, such as "Necrosis:" or "Necrosis ....."."""
    return bool(_FIELD.match(line))


def is_full(line: str, next_word: str, width: int) -> bool:
    """Whether the next word would not have fitted in a text whose longest line has this width."""
    return width in _WRAP_WIDTHS and len(line) + 1 + len(next_word) > width
