"""Reads the phrases of a language's `course` lists, in the sentences that hold a trigger word and no others."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cantemist_uima.lang.boxes import without_unticked
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import PhraseTable
from cantemist_uima.lang.plain import PlainText

#: A minus sign in brackets is a word, for "negative".
_TOKEN = re.compile(r"[a-z]+|\d+|\(-\)|[,:;()?]")
#: The group of the marks that part a sentence. The value is the mark.
MARK = "mark"
RELATIVE = "relative"
#: In words: the subject of a sentence stands among its first.
_OPENING = 3
#: In characters. Several rules take time by the square of a sentence's length.
_LONGEST_SENTENCE = 3000
#: In letters: no word that is known by its ending is so short.
_SHORT = 7


class Term(NamedTuple):
    #: The list's group, and the name of its line.
    group: str
    value: str
    #: The place of its first word in the sentence, and the place after its last.
    first: int
    stop: int


class Sentence:
    def __init__(self, text: str, begin: int, end: int) -> None:
        self.text, self.begin, self.end = text, begin, end
        self.words: list[str] = _TOKEN.findall(text, begin, end)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [token.span() for token in _TOKEN.finditer(self.text, self.begin, self.end)]

    def offsets(self, first: Term, last: Term | None = None) -> tuple[int, int]:
        return self.spans[first.first][0], self.spans[(last or first).stop - 1][1]

    def word(self, place: int) -> str:
        """Empty outside the sentence."""
        return self.words[place] if 0 <= place < len(self.words) else ""

    def breaks_line(self, before: Term, after: Term) -> bool:
        return "\n" in self.text[self.spans[before.stop - 1][1] : self.spans[after.first][0]]


_sentences: WeakKeyDictionary[PlainText, list[Sentence]] = WeakKeyDictionary()


def sentences_of(document: PlainText) -> list[Sentence]:
    """They are split into words once for all the annotators."""
    if document not in _sentences:
        text = without_unticked(document)
        _sentences[document] = [
            Sentence(text, *piece) for offsets in document.sentences for piece in _pieces(text, *offsets)
        ]
    return _sentences[document]


def _pieces(text: str, begin: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence that is too long is cut between words."""
    while end - begin > _LONGEST_SENTENCE:
        most = begin + _LONGEST_SENTENCE
        cut = text.rfind(" ", begin, most) + 1 or most
        yield begin, cut
        begin = cut
    yield begin, end


class Lexicon:
    """The `triggers` are groups that make a sentence worth reading, and the `cues` are read beside them.

    Of two groups with one phrase, a trigger wins, and otherwise the later. A group `NAME ending` gives the endings of
    further words of the trigger NAME.
    """

    def __init__(self, language: Language, triggers: Sequence[str], cues: Sequence[str] = ()) -> None:
        lists = language.lists("course")
        self._triggers = frozenset(triggers)
        meanings: dict[tuple[str, ...], tuple[str, str]] = {(mark,): (MARK, mark) for mark in ",:;()?"}
        for group in (*cues, *triggers):
            meanings |= language.get(_Phrases)[group]
        self._table = PhraseTable(meanings)
        phrases = language.get(_Phrases)
        self._people = PhraseTable(phrases[RELATIVE] | phrases["not of a relative"])
        self._relatives = {word for phrase in phrases[RELATIVE] for word in phrase}
        triggering = {phrase: meaning for phrase, meaning in meanings.items() if meaning[0] in triggers}
        self._trigger_table = PhraseTable(triggering)
        # The longest word of a phrase is its rarest, as a rule.
        self._keys = {max(phrase, key=len) for phrase in triggering}
        self._endings = {
            ending: (group, value)
            for group in triggers
            for value in lists[f"{group} ending"].fields
            for ending in lists[f"{group} ending"].words(value)
        }
        self._suffixes = tuple(sorted(self._endings, key=len, reverse=True))

    def read(self, document: PlainText) -> Iterator[tuple[Sentence, list[Term]]]:
        """Each sentence that has a trigger, with all its terms."""
        sentences, keys, endings = sentences_of(document), self._keys, set[str]()
        if self._suffixes:
            words = set[str]().union(*(sentence.words for sentence in sentences))
            endings = {word for word in words if len(word) > _SHORT and word.endswith(self._suffixes)}
            keys = (keys & words) | endings
        for sentence in sentences:
            if not keys.isdisjoint(sentence.words) and self._has_trigger(sentence.words, endings):
                terms = self.terms(sentence)
                if any(term.group in self._triggers for term in terms) and not self.is_of_relative(sentence):
                    yield sentence, terms

    def _has_trigger(self, words: list[str], endings: set[str]) -> bool:
        return not endings.isdisjoint(words) or any(self._trigger_table.every(words))

    def is_of_relative(self, sentence: Sentence) -> bool:
        """A relative opens it, does not just speak for the patient, and the patient is not named."""
        if self._relatives.isdisjoint(sentence.words[:_OPENING]):
            return False
        people = [(group, first) for first, _, (group, _) in self._people.longest(sentence.words)]
        opens = bool(people) and people[0][0] == RELATIVE and people[0][1] < _OPENING
        return opens and all(group == RELATIVE for group, _ in people)

    def terms(self, sentence: Sentence) -> list[Term]:
        terms = [Term(*meaning, first, stop) for first, stop, meaning in self._table.longest(sentence.words)]
        for place, word in enumerate(sentence.words) if self._suffixes else ():
            if (
                len(word) > _SHORT
                and word.endswith(self._suffixes)
                and not any(one.first <= place < one.stop for one in terms)
            ):
                ending = next(ending for ending in self._suffixes if word.endswith(ending))
                terms.append(Term(*self._endings[ending], place, place + 1))
        return sorted(terms, key=lambda term: term.first) if self._suffixes else terms


class _Phrases(dict[str, dict[tuple[str, ...], tuple[str, str]]]):
    """Each group's phrases with their meanings. Several lexicons share a group."""

    def __init__(self, language: Language) -> None:
        self._lists = language.lists("course")

    def __missing__(self, name: str) -> dict[tuple[str, ...], tuple[str, str]]:
        group = self._lists[name]
        phrases = {tuple(_TOKEN.findall(one)): (name, value) for value in group.fields for one in group.words(value)}
        return self.setdefault(name, phrases)


def term_at(terms: Sequence[Term], place: int) -> Term:
    """Beyond either end of the sentence, a term of no group that is far from any other."""
    if 0 <= place < len(terms):
        return terms[place]
    far = -1000 if place < 0 else 10**9
    return Term("", "", far, far)


def gap(before: Term, after: Term) -> int:
    """How many words lie between two terms."""
    return after.first - before.stop
