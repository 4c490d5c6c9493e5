"""Reads a text into clauses of terms."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, compress, count
from operator import itemgetter
from typing import NamedTuple

from cantemist_uima.annotators.extent.terms import KINDS, Clause, Kind, Term, is_spelt_out, term_at
from cantemist_uima.core.memo import per_word
from cantemist_uima.lang.boxes import without_unticked
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import PhraseTable, any_of
from cantemist_uima.lang.plain import PlainText

_WORD = re.compile(r"[a-z]+")
_NUMBER = r"(?:\d{1,4}(?:[.,'~]\d{1,3})?|(?<= )\.\d)"
_NUMBERS = re.compile(_NUMBER)
#: "HER-2" and "A1" are codes, whose digits count nothing.
_WORD_OR_CODE = r"[a-z][a-z]*+(?:\d[a-z\d]*|-(?<![a-z]{5}-)\d[a-z\d]*+(?![/.,]\d| ?[a-z]m| ?x)|)"
#: What has no group is passed over: a date, a code such as 8140/3, a score such as 3+, and a block such as 2B.
_FIGURES = (
    r"\d+(?:[/.-]\d+){2,}|\d{4,}/\d+|(?P<fraction>\d{1,3}\+? ?/ ?\d{1,3}(?![\d%/+]|[.,]\d))"
    rf"|(?P<percent>{_NUMBER} ?%)|(?P<station>\d{{1,2}}[rl]\b)|\d\+|\d+[a-z]\b|(?P<number>{_NUMBER}\d*|\(\d{{1,2}}\))"
)
_DECIMAL_POINTS = str.maketrans(",'~", "...")
_STOPS = frozenset(".\n")
#: As in "(O/12)".
_SCANNED_ZERO = re.compile(r"\(o(?= ?/ ?\d)")
_ASIDE = re.compile(r"\([a-z ,/]{25,120}\)(?= ?:)")
_MARKS = {",": (Kind.COMMA, "-"), ";": (Kind.SEMICOLON, "-")} | dict.fromkeys(":=|\t", (Kind.COLON, "-"))
_MARKS |= {"<": (Kind.COMPARISON, "less"), ">": (Kind.COMPARISON, "more")}
_MARKS |= {"(+)": (Kind.INVOLVED, "-"), "(-)": (Kind.CLEAR, "-"), "#": (Kind.NUMBERED, "part")}
#: In tokens. Several rules take time by the square of a clause's length.
_LONGEST_CLAUSE = 200
_JOINING = (Kind.OF, Kind.AND, Kind.WITH)


def clauses_of(document: PlainText) -> list[Clause]:
    """Those that have a term. They are read once for all the annotators."""
    return document.get(_clauses)


def _clauses(document: PlainText) -> list[Clause]:
    return list(document.language.get(Lexicon).clauses(document))


def find_terms(document: PlainText, *kinds: str) -> list[tuple[Clause, int]]:
    """Each term of these kinds, as its clause and its place there."""
    wanted = frozenset(kinds)
    clauses = [clause for clause in clauses_of(document) if not clause.kinds.isdisjoint(wanted)]
    return [(clause, place) for clause in clauses for place, term in enumerate(clause.terms) if term.kind in wanted]


class _Tokens(NamedTuple):
    words: list[str]
    begins: list[int]
    ends: list[int]


class Lexicon:
    def __init__(self, language: Language) -> None:
        lists = language.lists("extent")
        phrases = {
            tuple(_WORD.findall(phrase)): (kind, value)
            for kind in KINDS
            for value in lists[kind].fields
            for phrase in lists[kind].words(value)
        }
        self._phrases = PhraseTable(phrases | {(mark,): meaning for mark, meaning in _MARKS.items()})
        joining = [words[0] for words, (kind, _) in phrases.items() if len(words) == 1 and kind in _JOINING]
        self._unfinished = {",", *joining, *lists["unfinished"].words("-")}
        self._operations = tuple(lists["operation"].words("ending"))
        self._meaning = per_word(self._figure_or_operation)
        self._not_operations = lists["operation"].words("exception")
        self._units = {word: int(value) for value in lists["unit"].fields for word in lists["unit"].words(value)}
        part = lists["item"].pattern("-")
        self._item = re.compile(rf"[\s*~>-]*+(?:{part} ?)?\(?([a-z]|\d{{1,2}})(?:\)\.?|\.-|[.:](?!\d)| ?-(?= ))")
        unit, times = any_of(self._units), lists["times"].pattern("-")
        self._unit = re.compile(unit)
        joins = lists[Kind.AND].pattern("-")
        further = rf"\.?\s*(?:{unit}\.?\s*)?(?:[x~*]|{times})\.?\s*{_NUMBER}"
        length = rf"(?:{_NUMBER} +{joins} +)?{_NUMBER}(?:{further}){{0,3}}\.?[\s-]{{0,3}}{unit}(?![a-z\d/]| hg)"
        self._figure = re.compile(rf"(?P<length>{length})|{_FIGURES}")
        # `split` must give nothing but the tokens and what lies between, so a figure's groups are matched afterwards.
        figure = re.sub(r"\?P<\w+>", "?:", self._figure.pattern)
        self._token = re.compile(rf"(?! )({_WORD_OR_CODE}|[,:=|\t;<>#\n]|{figure}|\.|\([+-]\))", re.ASCII)

    def clauses(self, document: PlainText) -> Iterator[Clause]:
        text = _SCANNED_ZERO.sub("(0", _without_asides(without_unticked(document)))
        pieces = self._token.split(text)
        offsets = list(accumulate(map(len, pieces)))
        tokens = _Tokens(pieces[1::2], offsets[:-1:2], offsets[1::2])
        for clause, item in self._split(document, text, tokens):
            if terms := self._terms(clause):
                yield Clause(terms, frozenset([term.kind for term in terms]), item)

    def _split(self, document: PlainText, text: str, tokens: _Tokens) -> Iterator[tuple[_Tokens, str]]:
        """The tokens of each clause, without its stops, and the letter or number that opens it as an item."""
        words, begins, ends = tokens
        stops = [*compress(count(), map(_STOPS.__contains__, words)), len(words)]
        sentence_ends = {end for _, end in document.sentences}
        clause, (item, resume) = _Tokens([], [], []), self._item_at(text, 0)
        while (first := bisect_left(begins, resume)) < len(words):
            full = first + _LONGEST_CLAUSE - len(clause.words)
            stop = min(stops[bisect_left(stops, first)], full)
            clause.words.extend(words[first:stop])
            clause.begins.extend(begins[first:stop])
            clause.ends.extend(ends[first:stop])
            if stop == len(words):
                break
            resume = ends[stop - (stop == full)]
            if not clause.words:
                following, resume = self._item_at(text, resume)
                item = following or item
            elif stop == full or self._ends_clause(document, clause, words[stop], resume, sentence_ends):
                yield clause, item
                clause, (item, resume) = _Tokens([], [], []), self._item_at(text, resume)
        yield clause, item

    def _item_at(self, text: str, offset: int) -> tuple[str, int]:
        item = self._item.match(text, offset, offset + 40)
        return (item[1], item.end()) if item else ("", offset)

    def _ends_clause(self, document: PlainText, clause: _Tokens, stop: str, end: int, sentence_ends: set[int]) -> bool:
        """A full stop in mid-sentence is a scan's line break or an abbreviation's. `end` is the stop's."""
        last, after = clause.words[-1], document.written[end : end + 12].lstrip()
        if last == ":":
            return stop == "\n" and after[:1].isalnum() and bool(self._item.match(document.text, end))
        if stop == "\n":
            return not sentence_ends.isdisjoint(range(clause.ends[-1], end))
        return last not in self._unfinished and not (after[:1].islower() and not after[1:3].lstrip("p")[:1].isupper())

    def _terms(self, clause: _Tokens) -> list[Term]:
        words, begins, ends = clause
        found = list(self._phrases.longest(words))
        if any(meanings := list(map(self._meaning, words))):
            found += [(place, place + 1, meaning) for place, meaning in enumerate(meanings) if meaning]
            found.sort(key=itemgetter(0))
        terms: list[Term] = []
        reached = 0
        for first, stop, (kind, value) in found:
            if first < reached:  # An operation that is part of a phrase.
                continue
            term = Term(kind, value, begins[first], ends[stop - 1], first - reached)
            if kind == Kind.LENGTH and terms and _is_graded(terms[-1], term):
                term.value = self._length(words[first], skipped=1)
            if kind != Kind.NUMBER or term.gap or not _extend_number(terms, term):
                terms.append(term)
            reached = stop
        return terms

    def _figure_or_operation(self, token: str) -> tuple[str, str] | None:
        if token.isalpha():
            is_operation = token.endswith(self._operations) and token not in self._not_operations
            return (Kind.SETTING, "resection") if is_operation else None
        figure = self._figure.fullmatch(" " + token, 1)
        group = figure.lastgroup if figure else None
        if group == "length":
            return Kind.LENGTH, self._length(token)
        if group == "station":
            return Kind.STATION, f"level_{token[:-1]}"
        if group == "fraction":
            return Kind.FRACTION, re.sub("[ +]", "", token)
        return (group, f"{_number(token.strip('% ()')):g}") if group else None

    def _length(self, token: str, skipped: int = 0) -> str:
        """Its largest dimension in millimetres, but for its first numbers if it has more."""
        numbers, scale = _NUMBERS.findall(" " + token), self._units[self._unit.findall(token)[-1]]
        return f"{max(map(_number, numbers[skipped:] or numbers)) * scale:g}"


def _is_graded(before: Term, length: Term) -> bool:
    """ "De 8 y 5 mm" gives the sizes of two tumours, but "grado 3 y 2 cm" gives one."""
    return before.kind in (Kind.SCORE, Kind.NUMBERED) and before.end + 1 == length.begin


def _without_asides(text: str) -> str:
    """Blanks what a checklist explains in brackets between a question and its colon, unless it holds a number."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def _number(written: str) -> float:
    return float(written.translate(_DECIMAL_POINTS))


def _extend_number(terms: list[Term], number: Term) -> bool:
    """Joins "twenty two" and "treinta y dos", and drops the echo in "two (2)". False if it is a number of its own."""
    start = len(terms) - 1 - term_at(terms, len(terms) - 1).adjoins(Kind.AND)
    first = term_at(terms, start)
    if first.kind != Kind.NUMBER or not is_spelt_out(first):
        return False
    if is_spelt_out(number) and re.fullmatch("[2-9]0 [1-9]", f"{first.value} {number.value}"):
        terms[start:] = [replace(first, value=first.value[0] + number.value, end=number.end)]
    elif first is terms[-1] and first.value == number.value:
        first.end = number.end
    else:
        return False
    return True
