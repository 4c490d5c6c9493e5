"""Reads a text into clauses of terms."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count
from weakref import WeakKeyDictionary

from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, is_spelt_out, term_at
from cantemist_uima.lang.boxes import without_unticked
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import PhraseTable, any_of
from cantemist_uima.lang.plain import PlainText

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
_ASIDE = re.compile(r"\([a-z ,/]{25,120}\)(?= ?:)")
_MARKS = {",": Kind.COMMA, ":": Kind.COLON, "=": Kind.COLON, "|": Kind.COLON, "\t": Kind.COLON, ";": Kind.SEMICOLON}
_SIGNS = {"<": (Kind.COMPARISON, "less"), ">": (Kind.COMPARISON, "more")}
_SIGNS |= {"(+)": (Kind.INVOLVED, "-"), "(-)": (Kind.CLEAR, "-"), "#": (Kind.NUMBERED, "part")}
#: In tokens. Several rules take time by the square of a clause's length.
_LONGEST_CLAUSE = 200
_CONTINUED = (Kind.COMMA, Kind.COLON, Kind.OF, Kind.AND, Kind.WITH)
_clauses: WeakKeyDictionary[PlainText, list[Clause]] = WeakKeyDictionary()


def clauses_of(document: PlainText) -> list[Clause]:
    """Those that have a term. They are read once for all the annotators."""
    if document not in _clauses:
        _clauses[document] = list(document.language.get(Lexicon).clauses(document))
    return _clauses[document]


def find_terms(document: PlainText, *kinds: Kind) -> Iterator[tuple[Clause, int]]:
    """Each term of these kinds, as its clause and its place there."""
    for clause in clauses_of(document):
        if not clause.kinds.isdisjoint(kinds):
            yield from ((clause, place) for place, term in enumerate(clause.terms) if term.kind in kinds)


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
        self._operations = tuple(lists["operation"].words("ending"))
        self._may_mean = lru_cache(maxsize=50_000)(self._is_figure_or_operation)
        self._not_operations = lists["operation"].words("exception")
        self._units = {word: int(value) for value in lists["unit"].fields for word in lists["unit"].words(value)}
        part = lists["item"].pattern("-")
        self._item = re.compile(rf"[\s*~>-]*(?:{part} ?)?\(?([a-z]|\d{{1,2}})(?:\)\.?|\.-|[.:](?!\d)| ?-(?= ))")
        unit, times = any_of(self._units), lists["times"].pattern("-")
        self._unit = re.compile(unit)
        joins = lists[Kind.AND].pattern("-")
        further = rf"\.?\s*(?:{unit}\.?\s*)?(?:[x~*]|{times})\.?\s*{_NUMBER}"
        length = rf"(?:{_NUMBER} +{joins} +)?{_NUMBER}(?:{further}){{0,3}}\.?[\s-]{{0,3}}{unit}(?![a-z\d/]| hg)"
        # Without the first check, each space would be tried against every branch.
        self._token = re.compile(rf"(?! )(?:{_WORD_OR_CODE}|(?P<length>{length})|{_FIGURES}|(?P<stop>[.\n])|{_MARK})")

    def clauses(self, document: PlainText) -> Iterator[Clause]:
        text = _without_asides(without_unticked(document))
        sentence_ends = {end for _, end in document.sentences}
        tokens: list[re.Match[str]] = []
        item, resume = self._item_at(text, 0)
        for token in self._token.finditer(text):
            if token.start() < resume:
                continue
            is_stop = token.lastgroup == "stop"
            if not is_stop:
                tokens.append(token)
            if len(tokens) >= _LONGEST_CLAUSE or (
                is_stop and (not tokens or self._ends_clause(document, tokens[-1], token, sentence_ends))
            ):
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
        phrases = {first: (stop, meaning) for first, stop, meaning in self._phrases.longest(words)}
        terms: list[Term] = []
        reached = 0
        # Most words are no term, and are passed over quickly.
        for index in sorted({*phrases, *compress(count(), map(self._may_mean, words))}):
            if index < reached:
                continue
            stop, meaning = phrases.get(index) or (index + 1, self._meaning(tokens[index], terms))
            if meaning:
                _append(terms, Term(*meaning, tokens[index].start(), tokens[stop - 1].end(), index - reached))
                reached = stop
        return terms

    def _is_figure_or_operation(self, word: str) -> bool:
        return not word.isalpha() or word.endswith(self._operations)

    def _meaning(self, token: re.Match[str], before: list[Term]) -> tuple[Kind, str] | None:
        written, group = token[0], token.lastgroup
        if group == "word":
            return None if written in self._not_operations else (Kind.SETTING, "resection")
        if group == "length":
            scale = self._units[self._unit.findall(written)[-1]]
            numbers = re.findall(_NUMBER, " " + written)
            # "De 8 y 5 mm" gives the sizes of two tumours, but "grado 3 y 2 cm" gives one.
            last = term_at(before, len(before) - 1)
            is_graded = len(numbers) > 1 and last.kind in (Kind.SCORE, Kind.NUMBERED) and last.end + 1 == token.start()
            return Kind.LENGTH, f"{max(map(_number, numbers[is_graded:])) * scale:g}"
        if group == "station":
            return Kind.STATION, f"level_{written[:-1]}"
        if group == "fraction":
            return Kind.FRACTION, re.sub("[ +]", "", written).replace("o", "0")
        if group in ("percent", "number"):
            return Kind(group), f"{_number(written.strip('% ()')):g}"
        return (_MARKS[written], "-") if written in _MARKS else _SIGNS.get(written)


def _without_asides(text: str) -> str:
    """Blanks what a checklist explains in brackets between a question and its colon, unless it holds a number."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def _number(written: str) -> float:
    return float(re.sub("[,'~]", ".", written))


def _append(terms: list[Term], term: Term) -> None:
    """Joins "twenty two" and "treinta y dos", and drops the echo in "two (2)"."""
    if term.adjoins(Kind.NUMBER):
        start = len(terms) - 1 - term_at(terms, len(terms) - 1).adjoins(Kind.AND)
        first = term_at(terms, start)
        if first.kind is Kind.NUMBER and is_spelt_out(first):
            if is_spelt_out(term) and re.fullmatch("[2-9]0 [1-9]", f"{first.value} {term.value}"):
                terms[start:] = [first._replace(value=first.value[0] + term.value, end=term.end)]
                return
            if first is terms[-1] and first.value == term.value:
                terms[-1] = first._replace(end=term.end)
                return
    terms.append(term)
