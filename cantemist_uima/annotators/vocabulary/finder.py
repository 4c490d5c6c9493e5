"""The tumours that a document names, in full or by an abbreviation."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cantemist_uima.core.cas import Sentence
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.morphology import Reading, tumour_vocabulary
from cantemist_uima.lang.morphology.abbreviations import NOUN_REACH
from cantemist_uima.lang.morphology.modifiers import name_scanner
from cantemist_uima.lang.morphology.parts import JOINING_ROLES
from cantemist_uima.lang.morphology.scan import Match
from cantemist_uima.lang.words import split_words

#: A name that is alone in its sentence may have this many numbers and marks around it.
_MARKS_AROUND = 4
_NO_YEAR = r"(?!(?:19|20)\d\d\b)"
#: A number before a unit, as in "12 MM", and one after a laboratory's test, as in "LH: 4,2" and "CA 125".
_NUMBER_BEFORE = re.compile(rf"\b{_NO_YEAR}\d+[ \xa0]?$")
_NUMBER_AFTER = re.compile(rf"[ \xa0]*[-:=<>]?[ \xa0]*{_NO_YEAR}\d+(?![\d/])(?:[.,]\d|(?<=\d\d)|\s*[a-zµ%]+/)")
#: An abbreviation this short may be a unit or a test.
_UNIT_LENGTH = 2


class Name(NamedTuple):
    begin: int
    end: int
    #: Its end with the words on behaviour and grade that follow it.
    qualified_end: int
    reading: Reading
    is_abbreviation: bool
    #: It follows the heading of a diagnosis, or is all that its sentence says.
    is_diagnosis: bool


class NameFinder:
    def __init__(self, language: Language) -> None:
        self._vocabulary, self._scanner = tumour_vocabulary(language), name_scanner(language)
        self._table = self._vocabulary.abbreviations
        self._plain = {split_words(short)[0] for short in self._table.plain}
        self._checklist_words = self._table.last_words_of("histology")
        self._diagnosis_words = self._table.last_words_of("diagnosis")
        self._open = {*self._table.ambiguous, *self._table.before_a_part}

    def names(self, text: str, sentence: Sentence) -> Iterator[Name]:
        """The names in a sentence that are sure to be tumours, in no order."""
        for match in self._scanner.names(sentence.folded_words):
            name = self._name(text, sentence, match, sentence.folded_words[match.first] in self._plain)
            # "200 mts" are metres.
            if name.reading.code == "8000/6" and name.end - name.begin <= 3 and _follows_a_number(text, name.begin):
                continue
            if name.is_diagnosis or not (match.reading.term.is_ambiguous or self._is_in_a_title(sentence, match)):
                yield name
        if not self._open.isdisjoint(sentence.words):
            for place, word in enumerate(sentence.words):
                if word in self._open and (found := self._abbreviation_at(text, sentence, place)):
                    yield self._name(text, sentence, found, True)
        if not self._checklist_words.isdisjoint(sentence.folded_words):
            yield from self._checklist_answers(text, sentence)

    def _is_in_a_title(self, sentence: Sentence, match: Match) -> bool:
        """Whether a bare noun is part of a capitalised title, such as "Comité de Sarcomas"."""
        words, first = sentence.words, match.first
        is_capitalised = first > 1 and match.stop == first + 1 and words[first].istitle() and words[first - 2].istitle()
        return is_capitalised and self._vocabulary.parts.keys.get(sentence.folded_words[first - 1]) == ""

    def _checklist_answers(self, text: str, sentence: Sentence) -> Iterator[Name]:
        words = sentence.folded_words
        for place in range(2, len(words)):
            begin = sentence.tokens[place][0]
            is_answer = words[place - 1] in ":." and words[place].isalpha()
            if is_answer and self._table.follows_heading("histology", text, begin):
                earlier = split_words(text[max(begin - NOUN_REACH, 0) : begin])
                if match := self._scanner.without_noun(words, place, earlier):
                    yield self._name(text, sentence, match, False)._replace(is_diagnosis=True)

    def _abbreviation_at(self, text: str, sentence: Sentence, place: int) -> Match | None:
        words, (begin, end) = sentence.folded_words, sentence.tokens[place]
        if end - begin <= _UNIT_LENGTH and (_follows_a_number(text, begin) or _NUMBER_AFTER.match(text, end)):
            return None
        if self._table.is_ruled_out(words[place], text, begin):
            return None
        if long := self._table.before_a_part.get(sentence.words[place]):
            return self._before_a_part(words, place, long)
        if sense := self._table.supported_sense(words[place], text, begin):
            return self._scanner.name_at(words, place, sense.words)
        match = self._scanner.name_at(words, place, self._table.senses(words[place])[0].words)
        return match if match and self._table.follows_heading("diagnosis", text, begin) else None

    def _before_a_part(self, words: Sequence[str], place: int, long: Sequence[str]) -> Match | None:
        dot = words[place + 1 : place + 2] == (".",)
        following = self._vocabulary.parts.read(words[place + 1 + dot : place + 5 + dot])
        part = next((part for part in following if part.role not in JOINING_ROLES), None)
        if not part or not all(word.isalpha() for word in words[place + 1 + dot : place + 1 + dot + part.stop]):
            return None
        match = self._scanner.name_at(words, place + dot, long)
        if not match or not (part.role == "site" or match.stop > place + dot + 1 or match.qualified_stop > match.stop):
            return None
        stop, qualified_stop = (stop if stop > place + dot + 1 else place + 1 for stop in match[1:3])
        return Match(place, stop, qualified_stop, match.reading)

    def _name(self, text: str, sentence: Sentence, match: Match, is_abbreviation: bool) -> Name:
        begin, end = sentence.tokens[match.first][0], sentence.tokens[match.stop - 1][1]
        is_alone = match.first + len(sentence.words) - match.qualified_stop <= _MARKS_AROUND and not any(
            map(str.isalpha, sentence.words[: match.first] + sentence.words[match.qualified_stop :])
        )
        previous = sentence.folded_words[match.first - 1] if match.first else ""
        may_follow_heading = not previous.isalpha() or previous in self._diagnosis_words
        is_diagnosis = is_alone or (may_follow_heading and self._table.follows_heading("diagnosis", text, begin))
        qualified_end = sentence.tokens[match.qualified_stop - 1][1]
        return Name(begin, end, qualified_end, match.reading, is_abbreviation, is_diagnosis)


def _follows_a_number(text: str, begin: int) -> bool:
    return bool(_NUMBER_BEFORE.search(text, max(begin - 6, 0), begin))
