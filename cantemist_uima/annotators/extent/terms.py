"""Turns a text into clauses of terms: numbers, marks, and the phrases that a language's `extent` lists know."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cantemist_uima.lang.language import Language
from cantemist_uima.lang.layout import EMPTY_BOX, TICKED_BOX
from cantemist_uima.lang.phrases import PhraseTable, any_of
from cantemist_uima.lang.plain import PlainText


class Kind(StrEnum):
    """The first six are read from digits and marks. The others are the groups of the lists."""

    LENGTH, FRACTION, PERCENT, COMMA, COLON, SEMICOLON = "length", "fraction", "percent", ",", ":", ";"
    NUMBER, COMPARISON, DISTANCE = "number", "comparison", "distance"
    DENIAL, YES, INVOLVED, CLEAR, HEDGE = "denial", "yes", "involved", "clear", "hedge"
    INVADES, NEAR, BUT, WITH, AND, OF, OF_THEM = "invades", "near", "but", "with", "and", "of", "of them"
    TUMOUR, SIZE, OTHER, MEASUREMENT = "tumour", "size", "other", "measurement"
    MARGIN, STRUCTURE, FEATURE, HALF, SEEN = "margin", "structure", "feature", "half", "seen"
    NODE, METASTASIS, SUSPICIOUS, EXAMINED, COUNT = "node", "metastasis", "suspicious", "examined", "count"
    ABSENT, STATION, NUMBERED, SIDE, SCORE = "absent", "station", "numbered", "side", "score"
    SETTING, PHASE, ZONE, DISTANT = "setting", "phase", "zone", "distant"


class Term(NamedTuple):
    kind: Kind
    #: The list's value, a number, a fraction such as "2/15", or a length's largest dimension in millimetres.
    value: str
    begin: int
    end: int
    #: How many words that are no term lie between the previous term and this one.
    gap: int


class Clause(NamedTuple):
    terms: list[Term]
    kinds: frozenset[Kind]
    #: The letter or number that opens it as an item of a list, in lower case.
    item: str

    def values(self, kind: Kind) -> list[str]:
        return [term.value for term in self.terms if term.kind is kind] if kind in self.kinds else []


_WORD = re.compile(r"[a-z]+")
_NUMBER = r"(?:\d{1,4}(?:[.,'~]\d{1,3})?|(?<= )\.\d)"
#: "HER-2" and "A1" are codes, whose digits count nothing.
_WORD_OR_CODE = r"(?P<word>[a-z]+)(?P<code>\d[a-z\d]*|(?<![a-z]{5})-\d[a-z\d]*+(?![/.,]\d| ?[a-z]m| ?x))?"
#: What has no group is passed over: a date, a code such as 8140/3, a score such as 3+, and a block such as 2B.
_FIGURES = (
    r"\d+(?:[/.-]\d+){2,}|\d{4,}/\d+|(?P<fraction>(?:\d{1,3}\+?|(?<=\()o) ?/ ?\d{1,3}(?![\d%/+]|[.,]\d))"
    rf"|(?P<percent>{_NUMBER} ?%)|(?P<station>\d{{1,2}}[rl]\b)|\d\+|\d+[a-z]\b|(?P<number>{_NUMBER}\d*|\(\d{{1,2}}\))"
)
_MARK = r"\([+-]\)|[,:=|\t;<>#]"
_BOX = re.compile(rf"(?P<empty>{EMPTY_BOX})|{TICKED_BOX}")
_OPTION_END = re.compile(r"[\n;:]|\. |$")
_MARKS = {",": Kind.COMMA, ":": Kind.COLON, "=": Kind.COLON, "|": Kind.COLON, "\t": Kind.COLON, ";": Kind.SEMICOLON}
_SIGNS = {"<": (Kind.COMPARISON, "less"), ">": (Kind.COMPARISON, "more")}
_SIGNS |= {"(+)": (Kind.INVOLVED, "-"), "(-)": (Kind.CLEAR, "-"), "#": (Kind.NUMBERED, "part")}
_CONTINUED = (Kind.COMMA, Kind.COLON, Kind.OF, Kind.AND, Kind.WITH)
_clauses: WeakKeyDictionary[PlainText, list[Clause]] = WeakKeyDictionary()


def clauses_of(document: PlainText) -> list[Clause]:
    """Those that have a term. They are read once for all the annotators."""
    if document not in _clauses:
        _clauses[document] = list(document.language.get(Lexicon).clauses(document))
    return _clauses[document]


class Lexicon:
    def __init__(self, language: Language) -> None:
        lists = language.lists("extent")
        self._phrases = PhraseTable(
            {
                tuple(_WORD.findall(phrase)): (kind, value)
                for kind in Kind
                for value in lists[kind].fields
                for phrase in lists[kind].words(value)
            }
        )
        self._unfinished = lists["unfinished"].words("-")
        self._operations, self._not_operations = (
            tuple(lists["operation"].words("ending")),
            lists["operation"].words("exception"),
        )
        self._units = {word: int(value) for value in lists["unit"].fields for word in lists["unit"].words(value)}
        part = lists["item"].pattern("-")
        self._item = re.compile(rf"[\s*~>-]*(?:{part} ?)?\(?([a-z]|\d{{1,2}})(?:\)\.?|\.-|[.:](?!\d)| ?-(?= ))")
        unit, times = any_of(self._units), lists["times"].pattern("-")
        self._unit = re.compile(unit)
        further = rf"\.?\s*(?:{unit}\.?\s*)?(?:[x~*]|{times})\.?\s*{_NUMBER}"
        length = rf"{_NUMBER}(?:{further}){{0,3}}\.?[\s-]?{unit}(?![a-z\d/]| hg)"
        self._token = re.compile(rf"{_WORD_OR_CODE}|(?P<length>{length})|{_FIGURES}|(?P<stop>[.\n])|{_MARK}")

    def clauses(self, document: PlainText) -> Iterator[Clause]:
        text = _without_unticked(document)
        sentence_ends = {end for _, end in document.sentences}
        tokens: list[re.Match[str]] = []
        item, resume = self._item_at(text, 0)
        for token in self._token.finditer(text):
            if token.start() < resume:
                continue
            if token.lastgroup != "stop":
                tokens.append(token)
            elif not tokens or self._ends_clause(document, tokens[-1], token, sentence_ends):
                if terms := self._terms(tokens):
                    yield Clause(terms, frozenset(term.kind for term in terms), item)
                following, resume = self._item_at(text, token.end())
                item, tokens = following or ("" if tokens else item), []
        if terms := self._terms(tokens):
            yield Clause(terms, frozenset(term.kind for term in terms), item)

    def _item_at(self, text: str, offset: int) -> tuple[str, int]:
        item = self._item.match(text, offset, offset + 40)
        return (item[1], item.end()) if item else ("", offset)

    def _ends_clause(self, document: PlainText, last: re.Match[str], stop: re.Match[str], ends: set[int]) -> bool:
        """A full stop in mid-sentence is a scan's line break or an abbreviation's."""
        after = document.written[stop.end() : stop.end() + 12].lstrip()
        if last[0] == ":":
            return bool(self._item.match(document.text, stop.end())) and stop[0] == "\n" and after[:1].isalnum()
        if stop[0] == "\n":
            return any(end in ends for end in range(last.end(), stop.end()))
        if after[:1].islower() and not after[1:3].lstrip("p")[:1].isupper():
            return False
        joins = self._phrases.at([last[0]], 0)
        return last[0] not in self._unfinished and last[0] != "," and not (joins and joins[1][0] in _CONTINUED)

    def _terms(self, tokens: list[re.Match[str]]) -> list[Term]:
        words = [token[0] for token in tokens]
        terms: list[Term] = []
        index = gap = 0
        while index < len(tokens):
            stop, meaning = self._phrases.at(words, index) or (index + 1, self._meaning(tokens[index]))
            if meaning:
                _append(terms, Term(*meaning, tokens[index].start(), tokens[stop - 1].end(), gap))
            index, gap = stop, 0 if meaning else gap + 1
        return terms

    def _meaning(self, token: re.Match[str]) -> tuple[Kind, str] | None:
        written, group = token[0], token.lastgroup
        if group == "word":
            is_operation = written.endswith(self._operations) and written not in self._not_operations
            return (Kind.SETTING, "resection") if is_operation else None
        if group == "length":
            scale = self._units[self._unit.findall(written)[-1]]
            return Kind.LENGTH, f"{max(map(_number, re.findall(_NUMBER, ' ' + written))) * scale:g}"
        if group == "station":
            return Kind.STATION, f"level_{written[:-1]}"
        if group == "fraction":
            return Kind.FRACTION, re.sub("[ +]", "", written).replace("o", "0")
        if group in ("percent", "number"):
            return Kind(group), f"{_number(written.strip('% ()')):g}"
        return (_MARKS[written], "-") if written in _MARKS else _SIGNS.get(written)


def _number(written: str) -> float:
    return float(re.sub("[,'~]", ".", written))


def _append(terms: list[Term], term: Term) -> None:
    """Joins "twenty two" and "treinta y dos", and drops the echo in "two (2)"."""
    if term.kind is Kind.NUMBER and not term.gap and terms:
        start = -2 if terms[-1].kind is Kind.AND and len(terms) > 1 and not terms[-1].gap else -1
        first = terms[start]
        if first.kind is Kind.NUMBER and first.end - first.begin > len(first.value):
            is_compound = (
                first.value[1:] == "0" and first.value != "10" and len(term.value) == 1 < term.end - term.begin
            )
            if is_compound or (start == -1 and first.value == term.value):
                terms[start:] = [first._replace(value=first.value[0] * is_compound + term.value, end=term.end)]
                return
    terms.append(term)


def _without_unticked(document: PlainText) -> str:
    """The plain text, with spaces for each option whose box is empty. A box stands before its option or after it."""
    text = document.text
    boxes = list(_BOX.finditer(document.written))
    if all(box["empty"] for box in boxes):
        return text
    letters, follows = list(text), False
    for index, box in enumerate(boxes):
        line = max(text.rfind(mark, max(box.start() - 200, 0), box.start()) for mark in "\n:") + 1
        start = max(line, boxes[index - 1].end() if index else 0)
        if start == line:
            follows = bool(_WORD.search(text, line, box.start()))
        limit = boxes[index + 1].start() if index + 1 < len(boxes) else len(text)
        end = _OPTION_END.search(text, box.end(), limit)
        begin, stop = box.span()
        if box["empty"]:
            begin, stop = (start, stop) if follows else (begin, end.start() if end else limit)
        letters[begin:stop] = " " * (stop - begin)
    return "".join(letters)
