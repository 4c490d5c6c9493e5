"""The stretches of a note that list what is to be done, where a treatment's bare name is a plan."""

import re
from bisect import bisect_right

from cantemist_uima.annotators.course.status import PLANNED
from cantemist_uima.annotators.course.terms import Sentence
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText

#: An empty line, or another heading.
_END = re.compile(r"\S[ \t\r]*\n[ \t\r]*\n|\n[a-z][a-z ]{2,30}:")
_LONGEST = 400


def _heading(language: Language) -> re.Pattern[str]:
    return re.compile(rf"[\n.][ \t#*]*+{language.lists('course')['plan heading'].pattern('-')}[ \t\r]*[:\n]\s*")


def _plans(document: PlainText) -> list[tuple[int, int]]:
    text, plans = "\n" + document.text, []
    for heading in document.language.get(_heading).finditer(text):
        end = _END.search(text, heading.end(), heading.end() + _LONGEST)
        plans.append((heading.start(), end.start() if end else heading.end() + _LONGEST))
    return plans


def usual_status(document: PlainText, sentence: Sentence) -> str | None:
    plans = document.get(_plans)
    at = bisect_right(plans, (sentence.begin + 2,)) - 1
    return PLANNED if at >= 0 and sentence.begin < plans[at][1] else None
