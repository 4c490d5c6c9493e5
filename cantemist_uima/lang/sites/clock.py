"""Positions in the breast by the clock, as in "a las 10 horas"."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText
from cantemist_uima.lang.sites import ORGAN
from cantemist_uima.lang.sites.lexicon import LEFT, RIGHT, Reading
from cantemist_uima.lang.sites.scan import Site

_BREAST = "C50"
#: The quadrants of the right breast, clockwise from the top. The left is its mirror image.
_QUADRANTS = ("C50.2", "C50.3", "C50.5", "C50.4")
_BETWEEN_QUADRANTS = "C50.8"
#: In characters: how far back a breast can be named, from a position in another sentence.
_NEAR = 300


def _patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The pattern of a clock position, and that of the words for a lesion."""
    entry = language.lists("site_grammar")["clock"]
    positions = entry.pattern("positions").replace("@", r"(?:1[0-2]|0?[1-9])")
    hours = rf"(?::[03]0)?+(?:\s?{entry.pattern('hours')}\b)?+"
    position = re.compile(rf"\b{positions}{hours}(?![\w/]|[.,:]\d|\s*{entry.pattern('units')})")
    return position, re.compile(rf"\b{entry.pattern('lesions')}")


def clock_positions(document: PlainText, sites: Sequence[Site]) -> Iterator[Site]:
    """A quadrant for each position whose breast has a side. `sites` are in text order."""
    breasts = [s for s in sites if s.side in (RIGHT, LEFT) and s.reading and s.reading.code.startswith(_BREAST)]
    for position in document.language.get(_patterns)[0].finditer(document.text) if breasts else ():
        if breast := _breast_of(document, position, breasts):
            hour = int(re.findall(r"\d+", position[0])[0])
            clockwise = (hour if breast.side == RIGHT else -hour) % 12
            code = _QUADRANTS[clockwise // 3] if clockwise % 3 else _BETWEEN_QUADRANTS
            yield Site(*position.span(), Reading(code, ORGAN))


def _breast_of(document: PlainText, position: re.Match[str], breasts: Sequence[Site]) -> Site | None:
    at, (begin, end) = position.start(), document.sentence_at(position.start())
    index = bisect_left(breasts, at, key=lambda site: site.begin)
    if in_sentence := [site for site in breasts[max(index - 1, 0) : index + 1] if begin <= site.begin < end]:
        return min(in_sentence, key=lambda site: abs(site.begin - at))
    is_of_lesion = document.language.get(_patterns)[1].search(document.text, max(begin, at - _NEAR), position.end())
    return breasts[index - 1] if index and is_of_lesion and at - breasts[index - 1].end < _NEAR else None
