"""Reads the ages that date a past event, as in "diagnosed at the age of 45"."""

from collections.abc import Iterator
from datetime import date

from cantemist_uima.annotators.course.patient import stated_age
from cantemist_uima.annotators.course.terms import Relatives, Sentence
from cantemist_uima.core.labels import DATE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.anchored import AnchoredPattern
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText

#: In an adult's note, "at 5 years" may be the time since something. It tells of the past, but gives no year.
_ADULT = 18


def _pattern(language: Language) -> AnchoredPattern:
    words = language.lists("course")["past age"]
    return AnchoredPattern(
        words.words("other event", "lead", "lead of years"),
        rf"\b(?P<other>{words.pattern('other event')}\W{{1,3}})?"
        rf"(?:(?P<sure>{words.pattern('lead')})|{words.pattern('lead of years')})\s+(?P<age>\d\d?)\b"
        rf"(?:[ -](?P<old>{words.pattern('old')})\b|\s+{words.pattern('years')}\b|(?(sure)|(?!)))"
        rf"(?![.,/]\d|\s*{words.pattern('no age')}\b)",
    )


def past_ages(document: PlainText, today: date | None) -> Iterator[Span]:
    """Each with its likeliest year, if the document has a date and gives the present age."""
    matches = [match for match in document.language.get(_pattern).finditer(document) if not match["other"]]
    stated = document.get(stated_age) if matches else None
    for match in matches:
        if stated and stated.begin < match.end() and match.start() < stated.end and not match["sure"]:
            continue
        now = int(stated.value or 0) if stated and not match.start() <= stated.begin < match.end() else None
        then = int(match["age"])
        is_age = match["sure"] or match["old"] or then >= _ADULT or (now is not None and now < _ADULT)
        is_relatives = document.language.get(Relatives).open(
            Sentence(document.text, *document.sentence_at(match.start()))
        )
        if not is_relatives and (now is None or then < now):
            year = str(today.year - (now - then)) if is_age and today and now else None
            yield Span(match.start(), match.end(), DATE, code="age", value=year)
