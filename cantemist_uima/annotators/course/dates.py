"""The annotator of dates."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from operator import attrgetter

from cassis import Cas

from cantemist_uima.annotators.course.calendar import Calendar, Stated
from cantemist_uima.annotators.course.past_ages import past_ages
from cantemist_uima.annotators.course.terms import MARK, Lexicon, Relatives, Sentence, Term, sentences_of
from cantemist_uima.core.facts import facts_of
from cantemist_uima.core.labels import DATE
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_EVENT = "dated event"
#: In words: how far a date may stand after the words that say what it is the date of.
_REACH = 9
#: In characters.
_LONGEST_HISTORY = 600
#: More letters than stand before a date in a table's row.
_PROSE = re.compile(r"(?:[^a-z]*+[a-z]){21}")


def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language, [_EVENT])


class DateAnnotator(PlainTextAnnotator):
    """Finds dates. `value` is YYYY-MM-DD, YYYY-MM or YYYY, as exact as the text is.

    "Three years ago" and "in May" are counted from the document's date. `code` is what the words beside it date: birth,
    specimen, operation, receipt, report, diagnosis, presentation, death, earlier (in the past history) or other (such
    as a request). It ends in "unsure" if nothing tells whether the day or the month comes first. An age at a past event
    has the code "age", and a year only if the document's date and the present age give one.
    """

    def find_in(self, cas: Cas, document: PlainText) -> Iterable[Span]:
        day = facts_of(cas).date
        return self.find(document, date.fromisoformat(day) if day else None)

    def find(self, document: PlainText, today: date | None = None) -> Iterator[Span]:
        calendar, lexicon = document.language.get(Calendar), document.language.get(_lexicon)
        sentences = sentences_of(document)
        stretches = _joined(one for one in sentences if calendar.may_have_date(one, today))
        found = list(calendar.dates(document.text, stretches, today))
        for place, stated in enumerate(found):
            # A label such as "F. nac." is easily cut into sentences, so the words are taken from the line.
            begin = min(document.line_at(stated.begin)[0], document.sentence_at(stated.begin)[0])
            begin = max(begin, found[place - 1].end if place else 0, stated.begin - 15 * _REACH)
            before = Sentence(document.text, begin, stated.begin)
            event = _event(document, before, lexicon.terms(before)) or _column(document, lexicon, found, stated)
            sentence = sentences[max(bisect_right(sentences, stated.begin, key=attrgetter("begin")) - 1, 0)]
            if document.language.get(Relatives).open(sentence):
                continue
            if event in (None, "operation", "specimen"):
                phase = _phase(document, sentence, stated.begin)
                event = phase if phase == "earlier" else event or phase
            code = " ".join(filter(None, [event, "unsure" * stated.is_unsure]))
            yield Span(stated.begin, stated.end, DATE, code=code or None, value=stated.value)
        yield from past_ages(document, today)


def _history(language: Language) -> re.Pattern[str]:
    words = language.lists("course")["history"]
    return re.compile(rf"\b(?:{words.pattern('present')}|(?P<past>{words.pattern('past')}))\b", re.ASCII)


def _phase(document: PlainText, sentence: Sentence, offset: int) -> str | None:
    """Whether the sentence is listing the patient's past at this offset, or tells how an illness began."""
    stretch = max(sentence.begin, offset - _LONGEST_HISTORY), min(sentence.end, offset + _LONGEST_HISTORY // 4)
    cues = list(document.language.get(_history).finditer(document.text, *stretch))
    before = [cue for cue in cues if cue.start() < offset]
    if before and before[-1]["past"]:
        return "earlier"
    return "presentation" if any(not cue["past"] for cue in cues) else None


def _joined(sentences: Iterable[Sentence]) -> list[tuple[int, int]]:
    """Neighbours are read together, since "14 Feb. 2023" may be cut in two."""
    stretches: list[tuple[int, int]] = []
    for sentence in sentences:
        is_next = stretches and sentence.begin - stretches[-1][1] < 3
        stretches.append((stretches.pop()[0] if is_next else sentence.begin, sentence.end))
    return stretches


def _event(document: PlainText, before: Sentence, terms: Sequence[Term]) -> str | None:
    """What the last words before a date name. "Earlier" and "other" hold for the specimen that follows them."""
    events = [term for term in terms if term.group != MARK and len(before.words) - term.stop <= _REACH]
    if not events:
        return None
    last, start = events[-1], document.sentence_at(before.end)[0]
    words_after = sum(word.isalpha() for word in before.words[last.stop :])
    is_cut_off = before.offsets(last)[0] < start and words_after > 1
    if (
        is_cut_off
        or last.value == "nothing"
        or (last.value not in ("specimen", "operation", "earlier", "diagnosis") and words_after > 2)
    ):
        return None
    is_earlier = len(events) > 1 and events[-2].value == "earlier" and last.first - events[-2].stop < 3
    return "earlier" if is_earlier else last.value


def _column(document: PlainText, lexicon: Lexicon, found: Sequence[Stated], stated: Stated) -> str | None:
    """In a row of dates under a row of labels, the label in the same place."""
    begin, end = document.line_at(stated.begin)
    if not begin or _PROSE.match(document.text, begin, stated.begin):
        return None
    end = max(end, document.sentence_at(stated.begin)[1]) if end == stated.begin else end
    row = found[bisect_left(found, (begin,)) : bisect_right(found, (end,))]
    above = Sentence(document.text, document.line_at(begin - 1)[0], begin)
    labels = [term.value for term in lexicon.terms(above) if term.group != MARK]
    is_heading = len(labels) == len(row) and not any(map(str.isdigit, above.words)) and len(above.words) < 6 * len(row)
    return labels[row.index(stated)] if is_heading and stated in row else None
