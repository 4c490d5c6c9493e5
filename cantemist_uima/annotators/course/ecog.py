"""The annotator of performance status."""

import re
from collections.abc import Iterator

from cantemist_uima.core.labels import ECOG
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.boxes import without_unticked
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.layout import EMPTY_BOX
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_GRADES = {"o": "0", "i": "1", "ii": "2", "iii": "3", "iv": "4"}


def _names(language: Language) -> list[re.Pattern[str]]:
    """A pattern for each first word, since a search for a literal is many times quicker than one for several."""
    words = {re.escape(name.split()[0]) for name in language.lists("course")["performance"].words("name")}
    return [re.compile(f"{word}(?<![a-z]{word})") for word in words]


class _Rules:
    def __init__(self, language: Language) -> None:
        words = language.lists("course")["performance"]
        self.grades = _GRADES | {word: grade for grade in "01234" for word in words.words(grade)}
        grade = rf"(?:[0-4]|{'|'.join(sorted(self.grades, key=len, reverse=True))})"
        filler = rf"(?:\s++|[:=(),./|_-]|\[x\]|{words.pattern('name', 'filler')}(?![a-z]))"
        stated = rf"({grade})(?:(?: ?[-/] ?| {words.pattern('range')} )({grade}))?"
        # The plain form of a box's sign is "~".
        blank_scale = rf"(?: *(?:~|{EMPTY_BOX}) *\d?){{2}}"
        end = rf"(?![a-z\d%]|[.,/]\d|{blank_scale}| ?{words.pattern('unit')}\b)"
        # "ECOGII" is a score, but "PSI" is a word of its own.
        name = rf"(?<![a-z]){words.pattern('name')}(?:(?![a-z])|(?<=[a-z]{{3}}))"
        self.score = re.compile(rf"{name}{filler}{{0,40}}?{stated}{end}")
        self.update = re.compile(rf"[^.\n\d]{{0,40}}?\b{words.pattern('now')}{filler}{{0,12}}?{stated}{end}")


class EcogAnnotator(PlainTextAnnotator):
    """Finds ECOG and WHO performance status. `value` is 0 to 4, the higher end of a range. Karnofsky gives none."""

    def find(self, document: PlainText) -> Iterator[Span]:
        text = without_unticked(document)
        starts = [found.start() for name in document.language.get(_names) if (found := name.search(text))]
        if not starts:
            return
        rules = document.language.get(_Rules)
        for score in rules.score.finditer(text, min(starts)):
            # "ECOG 1 at diagnosis, now 3".
            last = rules.update.match(text, score.end()) or score
            is_out_of_four = last[2] == "4" and "/" in text[last.end(1) : last.start(2)] and last[1] != "3"
            grades = [rules.grades.get(one, one) for one in last.groups()[: 2 - is_out_of_four] if one]
            yield Span(score.start(), last.end(), ECOG, value=max(grades))
