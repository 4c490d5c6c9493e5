"""Reads the phrases of a language's `course` lists, in the sentences that hold a trigger word and no others."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from cantemist_uima.lang.boxes import without_unticked
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import Phrase, PhraseFilter, PhraseTable
from cantemist_uima.lang.plain import PlainText

#: A minus sign in brackets is a word, for "negative". Taking the space along halves the time.
_TOKEN = re.compile(r" ?+([a-z]++|[0-9]++|\(-\)|[,:;()?])")
_SHORT_ANSWER = re.compile(r"[ \t]+[a-z]{2,3}(?= *(?:[.\r\n]|$))")
#: The group of the marks that part a sentence. The value is the mark.
MARK = "mark"
RELATIVE = "relative"
#: In words: the subject of a sentence stands among its first.
_OPENING = 3
#: In characters. Several rules take time by the square of a sentence's length.
_LONGEST_SENTENCE = 3000
#: In letters: no word that is known by its ending is so short.
_SHORT = 7


@dataclass(slots=True, eq=False)
class Term:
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
        #: Where the sentence begins, and where each word ends, as far as anyone has asked.
        self._reached = [begin]

    def span(self, place: int) -> tuple[int, int]:
        """The offsets of a word."""
        reached = self._reached
        for word in self.words[len(reached) - 1 : place + 1]:
            reached.append(self.text.index(word, reached[-1]) + len(word))
        return reached[place + 1] - len(self.words[place]), reached[place + 1]

    def offsets(self, first: Term, last: Term | None = None) -> tuple[int, int]:
        return self.span(first.first)[0], self.span((last or first).stop - 1)[1]

    def word(self, place: int) -> str:
        """Empty outside the sentence."""
        return self.words[place] if 0 <= place < len(self.words) else ""

    def ends_line(self, term: Term) -> bool:
        """Whether the next word is on another line."""
        return "\n" in self.text[self.span(term.stop - 1)[1] : self.span(term.stop)[0]]


def sentences_of(document: PlainText) -> list[Sentence]:
    """They are split into words once for all the annotators."""
    return document.get(_sentences)


def _sentences(document: PlainText) -> list[Sentence]:
    text = without_unticked(document)
    return [Sentence(text, *piece) for piece in _pieces(text, document.sentences)]


def _pieces(text: str, sentences: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """A sentence that is too long is cut between words. A form's question takes in its yes or no."""
    for start, end in sentences:
        begin = start
        while end - begin > _LONGEST_SENTENCE:
            most = begin + _LONGEST_SENTENCE
            cut = text.rfind(" ", begin, most) + 1 or most
            yield begin, cut
            begin = cut
        answer = text[end - 1] == "?" and _SHORT_ANSWER.match(text, end)
        yield begin, answer.end() if answer else end


class Lexicon:
    """The `triggers` are groups that make a sentence worth reading, and the `cues` are read beside them.

    Of two groups with one phrase, a trigger wins, and otherwise the later. A group `NAME ending` gives the endings of
    further words of the trigger NAME. If `needs` names groups, a sentence that has none of them may be passed over.
    """

    def __init__(
        self, language: Language, triggers: Sequence[str], cues: Sequence[str] = (), needs: Sequence[str] = ()
    ) -> None:
        lists, phrases = language.lists("course"), language.get(_Phrases)
        self._triggers = frozenset(triggers)
        meanings: dict[Phrase, tuple[str, str]] = {(mark,): (MARK, mark) for mark in ",:;()?"}
        for group in (*cues, *triggers):
            meanings |= phrases[group]
        self._table, self._relatives = PhraseTable(meanings), language.get(Relatives)
        triggering = [phrase for phrase, (group, _) in meanings.items() if group in self._triggers]
        self._keys, self._filter = _keys(triggering), PhraseFilter(triggering)
        self._needed = _keys(phrase for group in needs for phrase in phrases[group])
        self._endings = {
            ending: (group, value)
            for group in triggers
            for value in lists[f"{group} ending"].fields
            for ending in lists[f"{group} ending"].words(value)
        }
        self._suffixes = tuple(sorted(self._endings, key=len, reverse=True))

    def read(self, document: PlainText) -> Iterator[tuple[Sentence, list[Term]]]:
        """Each sentence that has a trigger, with all its terms."""
        sentences, keys, endings = sentences_of(document), self._keys, {}
        if self._suffixes:
            endings = self._by_ending(set[str]().union(*[sentence.words for sentence in sentences]))
            keys = keys.union(endings)
        for sentence in sentences:
            words = sentence.words
            if keys.isdisjoint(words) or (self._needed and self._needed.isdisjoint(words)):
                continue
            has_ending = endings and not endings.keys().isdisjoint(words)
            if has_ending or self._filter.may_match(words):
                terms = self._terms(words, endings if has_ending else {})
                if any(term.group in self._triggers for term in terms) and not self._relatives.open(sentence):
                    yield sentence, terms

    def terms(self, sentence: Sentence) -> list[Term]:
        return self._terms(sentence.words, self._by_ending(sentence.words))

    def _by_ending(self, words: Iterable[str]) -> dict[str, tuple[str, str]]:
        """The meanings of those that have a trigger's ending."""
        suffixes = self._suffixes
        known = [word for word in words if len(word) > _SHORT and word.endswith(suffixes)] if suffixes else ()
        return {word: self._endings[next(filter(word.endswith, suffixes))] for word in known}

    def _terms(self, words: list[str], by_ending: dict[str, tuple[str, str]]) -> list[Term]:
        terms = [Term(group, value, first, stop) for first, stop, (group, value) in self._table.longest(words)]
        if by_ending:
            for place, word in enumerate(words):
                if word in by_ending and not any(one.first <= place < one.stop for one in terms):
                    terms.append(Term(*by_ending[word], place, place + 1))
            terms.sort(key=attrgetter("first"))
        return terms


def _keys(phrases: Iterable[Phrase]) -> set[str]:
    """The longest word of each, which is its rarest as a rule."""
    return {max(phrase, key=len) for phrase in phrases}


class Relatives:
    def __init__(self, language: Language) -> None:
        phrases = language.get(_Phrases)
        self._people = PhraseTable(phrases[RELATIVE] | phrases["not of a relative"])
        self._words = {word for phrase in phrases[RELATIVE] for word in phrase}

    def open(self, sentence: Sentence) -> bool:
        """A relative opens it, does not just speak for the patient, and the patient is not named."""
        if self._words.isdisjoint(sentence.words[:_OPENING]):
            return False
        people = [(group, first) for first, _, (group, _) in self._people.longest(sentence.words)]
        return bool(people) and people[0][1] < _OPENING and all(group == RELATIVE for group, _ in people)


class _Phrases(dict[str, dict[Phrase, tuple[str, str]]]):
    """Each group's phrases with their meanings. Several lexicons share a group."""

    def __init__(self, language: Language) -> None:
        self._lists = language.lists("course")

    def __missing__(self, name: str) -> dict[Phrase, tuple[str, str]]:
        group = self._lists[name]
        phrases = {tuple(_TOKEN.findall(one)): (name, value) for value in group.fields for one in group.words(value)}
        return self.setdefault(name, phrases)


_BEFORE_ALL, _AFTER_ALL = (Term("", "", far, far) for far in (-1000, 10**9))


def term_at(terms: Sequence[Term], place: int) -> Term:
    """Beyond either end of the sentence, a term of no group that is far from any other."""
    return _BEFORE_ALL if place < 0 else terms[place] if place < len(terms) else _AFTER_ALL


def gap(before: Term, after: Term) -> int:
    """How many words lie between two terms."""
    return after.first - before.stop
