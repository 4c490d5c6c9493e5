"""Reads the dates in a text: in figures, with a month's name, a bare year, or so long ago."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from cantemist_uima.annotators.course.terms import Sentence
from cantemist_uima.lang.dates import DAY_FIRST, MONTH_FIRST, only_order, parse_date, usual_order
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import any_of

_YEAR = r"(?:19|20)\d\d"
_HAS_FIGURES = re.compile(r"\d(?:\d{3}|/\d|[ /.-]{1,3}(?:\d\d?|[ivx]+)[ /.-]{1,3}\d\d)", re.ASCII)
_DAYS = {"days": 1, "weeks": 7, "months": 30.44, "years": 365.25}
#: A specimen is reported within this many days, which tells 04/02 from 02/04.
_RECENT = 45


class Stated(NamedTuple):
    begin: int
    end: int
    #: YYYY-MM-DD, YYYY-MM or YYYY.
    value: str
    #: Its day and month may be the other way round.
    is_unsure: bool = False


class Calendar:
    def __init__(self, language: Language) -> None:
        names, words = language.lists("dates")["months"], language.lists("course")["calendar"]
        whole = {name: number for number in range(1, 13) for name in names.words(str(number))}
        self._months = {name[:size]: number for name, number in whole.items() for size in (3, 4)} | whole
        self._whole, self._order = whole.keys() - words.words("common word"), usual_order(language)
        numbers = language.lists("course")["number"]
        self._numbers = {word: int(value) for value in numbers.fields for word in numbers.words(value)}
        self._numbers |= dict.fromkeys(words.words("one"), 1)
        self._units = {word: unit for unit in _DAYS for word in words.words(unit)}
        month, of, ordinal = any_of(self._months), words.pattern("of"), rf"(?:\.?~|{words.pattern('ordinal')})?"
        joint = rf"(?:\s{{1,3}}{of}\s{{1,3}}|,?\s{{1,3}}|[/.-]|)"
        amount = rf"(?P<count>\d\d?|{any_of(self._numbers)})\s+(?P<unit>{any_of(self._units)})\b"
        # A look at the first letters passes over most words at once.
        openings = {*self._months, *self._numbers, *words.words("ago before", "about", "last year")}
        self._date = re.compile(
            rf"(?<![a-z\d])(?=\d|{any_of(word[:3] for word in openings)})(?<!\d[/.,])(?:"
            rf"(?P<figures>{_YEAR}(?P<a>[/.-])\d\d?(?P=a)\d\d?"
            rf"|\d\d?(?P<b> ?[/.-] ?)(?:\d\d?|[ivx]{{1,4}})(?P=b)(?:{_YEAR}|\d\d))"
            rf"|(?:(?P<day>\d\d?){ordinal}{joint})?(?P<month>{month})(?![a-z])\.?"
            rf"(?:\s(?P<later_day>\d\d?){ordinal}(?=,?\s{_YEAR}))?"
            rf"(?:{joint}(?P<year>{_YEAR})|(?P<mark>[/'-]| '| )(?P<short>\d\d)(?![:.,]\d))?"
            rf"|(?P<number>\d\d?)[/.-](?P<its_year>{_YEAR})|(?P<pair>\d\d?/\d\d?)"
            rf"|(?P<alone>{_YEAR})(?:-(?P<iso_month>0[1-9]|1[0-2]))?"
            rf"|(?P<ago>{words.pattern('ago before')}\s+)?(?:{words.pattern('about')}\s+)?{amount}"
            rf"(?(ago)|\s+{words.pattern('ago after')})|(?P<last_year>{words.pattern('last year')})"
            r")(?:(?=t\d\d:)|(?![a-z\d]|[/.,]\d))",
            re.ASCII,
        )
        self._month_words, self._unit_words = set(self._months), set(self._units)
        self._has_preposition = re.compile(rf"\b{words.pattern('lead')}\s+$")
        self._leads_day = re.compile(rf"\b{words.pattern('day lead')}\s+$")
        self._quantity = re.compile(rf"\s?(?:%|{words.pattern('quantity')}\b)")
        self._edition = re.compile(rf"\b{words.pattern('edition')}\W{{0,3}}(?:\w{{1,4}}\W{{1,2}})?$")
        self._same_year = re.compile(rf"\s+{words.pattern('same year')}")
        self._styles = {order: re.compile(words.pattern(order)) for order in (DAY_FIRST, MONTH_FIRST)}

    def may_have_date(self, sentence: Sentence, today: date | None) -> bool:
        """A quick look at a sentence."""
        words = sentence.words
        if not self._month_words.isdisjoint(words) or (today and not self._unit_words.isdisjoint(words)):
            return True
        return bool(_HAS_FIGURES.search(sentence.text, sentence.begin, sentence.end))

    def dates(self, text: str, stretches: list[tuple[int, int]], today: date | None) -> Iterator[Stated]:
        """`today` is the document's date, from which "three years ago" and "in May" are counted."""
        matches = [match for stretch in stretches for match in self._date.finditer(text, *stretch)]
        order = self._order or _shown_order([match[0] for match in matches if match["b"]], today)
        last = ""
        for match in matches:
            if match["figures"]:
                value, is_unsure = self._in_figures(match, order, today)
            else:
                value, is_unsure = self._in_words(match, today, last), False
            if value:
                last = value
                yield Stated(match.start(), match.end() - match[0].endswith("."), value, is_unsure)

    def _in_figures(self, match: re.Match[str], order: str | None, today: date | None) -> tuple[str | None, bool]:
        latest = today and today + timedelta(days=365)
        readings = {one: day for one in (MONTH_FIRST, DAY_FIRST) if (day := parse_date(match[0], one, latest))}
        # "1.2.10" is as likely a list of doses or the number of a paragraph, unless it is recent or follows "on".
        is_code = match["b"] and "/" not in match["b"] and len(match[0]) < len("04.02.24")
        is_recent = today and any(0 <= (today - day).days <= _RECENT for day in readings.values())
        is_day = is_recent or self._leads_day.search(match.string, max(match.start() - 8, 0), match.start())
        if not readings or (is_code and not is_day) or self._quantity.match(match.string, match.end()):
            return None, False
        if order in readings or len(set(readings.values())) == 1:
            return readings.get(order or "", min(readings.values())).isoformat(), False
        if len(past := [day for day in readings.values() if today and day <= today]) == 1:
            return past[0].isoformat(), False
        styles = [one for one, words in self._styles.items() if words.search(match.string)]
        return readings[styles[0] if len(styles) == 1 else MONTH_FIRST].isoformat(), True

    def _in_words(self, match: re.Match[str], today: date | None, last: str) -> str | None:
        text, (begin, end) = match.string, match.span()
        if match["count"] or match["last_year"]:
            return self._ago(match, today) if today else None
        if not match["month"] and self._quantity.match(text, end):
            return None
        before = max(begin - 24, 0), begin
        has_preposition = bool(self._has_preposition.search(text, *before))
        if match["alone"]:
            is_year = (begin == 0 or text[begin - 1].isspace() or text[begin - 1] == "(") and (
                int(match["alone"]) <= (today or date.today()).year + 1 and not self._edition.search(text, *before)
            )
            return _iso(int(match["alone"]), int(match["iso_month"] or 0)) if is_year else None
        if match["number"]:
            return _iso(int(match["its_year"]), int(match["number"])) if int(match["number"]) else None
        if match["pair"]:
            return self._pair(match, today, has_preposition)
        month, day = self._months[match["month"]], int(match["day"] or match["later_day"] or 0)
        if match["year"] or (match["short"] and (day or match["mark"] != " ")):
            return _iso(int(match["year"] or _in_full(match["short"], today)), month, day)
        if match["month"] not in self._whole or not (has_preposition or day):
            return None
        if last and (not today or self._same_year.match(text, end)):
            return _iso(
                int(last[:4]) + (month < int(last[5:7] or 0) and not self._same_year.match(text, end)), month, day
            )
        return _iso(today.year - (month > today.month), month, day) if today else None

    def _pair(self, match: re.Match[str], today: date | None, has_preposition: bool) -> str | None:
        """ "On 12/11" is a day of the last months, and "in 06/22" a month. "1/3" and "2/15" are more often shares."""
        first, second = match["pair"].split("/")
        if self._leads_day.search(match.string, max(match.start() - 8, 0), match.start()):
            if not (today and self._order and len(match["pair"]) > len("1/3")):
                return None
            day, month = map(int, (first, second) if self._order == DAY_FIRST else (second, first))
            return _iso(today.year - (month > today.month), month, day) if day and month else None
        is_month = has_preposition and first[0] == "0" and int(first) and len(second) == 2
        return _iso(_in_full(second, today), int(first)) if is_month else None

    def _ago(self, match: re.Match[str], today: date) -> str:
        if match["last_year"]:
            return str(today.year - 1)
        unit, count = self._units[match["unit"]], self._numbers.get(match["count"]) or int(match["count"])
        then = today - timedelta(days=round(count * _DAYS[unit]))
        return then.isoformat()[: {"years": 4, "days": 10}.get(unit, 7)]


def _shown_order(written: list[str], today: date | None) -> str | None:
    """The order that the dates prove, or else the one by which the most are of the days before the document."""
    if proofs := set(map(only_order, written)) - {None}:
        return proofs.pop() if len(proofs) == 1 else None
    day_first, month_first = (
        sum(0 <= (today - day).days <= _RECENT for one in written if today and (day := parse_date(one, order)))
        for order in (DAY_FIRST, MONTH_FIRST)
    )
    return None if day_first == month_first else DAY_FIRST if day_first > month_first else MONTH_FIRST


def _in_full(year: str, today: date | None) -> int:
    return 2000 + int(year) - 100 * (2000 + int(year) > (today or date.today()).year + 1)


def _iso(year: int, month: int = 0, day: int = 0) -> str | None:
    """None for a day that the calendar lacks."""
    try:
        return date(year, month or 1, day or 1).isoformat()[: 10 if day else 7 if month else 4]
    except ValueError:
        return None
