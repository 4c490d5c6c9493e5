"""One sentence as the context rules see it: words, cues, mentions and the places where a clause must end."""

from collections.abc import Sequence

from cantemist_uima.annotators.context.cues import SCOPE_END, Cues, Hit, with_numbers_alike
from cantemist_uima.core.cas import Annotation, Sentence
from cantemist_uima.core.spans import Offsets, overlapping_indices
from cantemist_uima.lang.layout import LINE_BREAK, line_around

OPENING, CLOSING = frozenset("(["), frozenset(")]")
_STOPS = frozenset(";:?¿!•»|—–→")
# Line lengths from which prose is taken for wrapped, by how much else speaks for it.
_WRAPPED_IF_CASE_CHANGES, _WRAPPED_IF_FULL_STOP, _WRAPPED_ANYWAY = 20, 30, 55


class Reading:
    """`headings` are the offsets at which sections start in the sentence. Scopes need `set_names` first."""

    def __init__(self, text: str, sentence: Sentence, cues: Cues, headings: Sequence[int]) -> None:
        self.text, self.tokens, self.written, self.cues = text, sentence.tokens, sentence.words, cues
        self.words, self.grammar = with_numbers_alike(sentence.folded_words), cues.grammar
        self.hits = cues.hits(self.words)
        if not cues.accent_matters.isdisjoint(self.words):
            self._read_accents()
        self.has_cues = any(hit.rules for hit in self.hits.values())
        self._headings = frozenset([overlapping_indices(self.tokens, begin, begin + 1).start for begin in headings])
        self._layout_breaks: frozenset[int] | None = None
        self.name_starts = self.name_stops = self.in_name = self.breaks = frozenset[int]()

    def set_names(self, names: Sequence[range]) -> None:
        """Read the sentence with the mentions that have these words."""
        self.name_starts = frozenset([name.start for name in names])
        self.name_stops = frozenset([name.stop for name in names])
        self.in_name = frozenset([index for name in names for index in name[1:]])
        if self._layout_breaks is None:
            self._layout_breaks = self._find_breaks()
        #: The words that start a new line of a list, a new column or a new section.
        self.breaks = self._headings | (self._layout_breaks - self.in_name)

    def words_of(self, mention: Annotation) -> range:
        return overlapping_indices(self.tokens, mention.begin, mention.end)

    def _read_accents(self) -> None:
        for first, hit in self.hits.items():
            if self.words[first] in self.grammar.affirmation_when_accented and self._affirms(hit):
                self.hits[first] = Hit(first, first + 1, (), frozenset({SCOPE_END}))
            elif self.words[hit.stop - 1] in self.grammar.cue_only_when_accented and not self.is_accented(hit.stop - 1):
                self.hits[first] = Hit(first, hit.stop, (), frozenset())

    def _affirms(self, hit: Hit) -> bool:
        """Whether a "si" is a "sí": it has the accent, or stands alone as an answer or after a denial."""
        before = self.word(hit.first - 1)
        is_answer = before and not before.isalpha() and before not in ",("
        follows_denial = not self.grammar.bare_negation.isdisjoint(self.words[max(hit.first - 20, 0) : hit.first])
        return self.is_accented(hit.first) or (hit.stop == hit.first + 1 and bool(is_answer or follows_denial))

    def word(self, index: int) -> str:
        """Empty outside the sentence."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def has(self, index: int, *groups: str) -> bool:
        return index in self.hits and not self.hits[index].groups.isdisjoint(groups)

    def offsets(self, words: range) -> Offsets:
        return self.tokens[words[0]][0], self.tokens[words[-1]][1]

    def gap(self, index: int) -> str:
        """The white space before a word."""
        return self.text[self.tokens[index - 1][1] : self.tokens[index][0]] if 0 < index < len(self.words) else ""

    def is_accented(self, index: int) -> bool:
        return self.written[index][-1].lower() != self.words[index][-1]

    def is_in_number(self, index: int) -> bool:
        """Whether this is the point, comma or colon of a number, a date or a time."""
        before, after = self.word(index - 1), self.word(index + 1)
        return self.words[index] in ".,:" and before[-1:].isdigit() and after[:1].isdigit()

    def is_stop(self, index: int) -> bool:
        """Whether the token is punctuation that ends a clause."""
        word = self.words[index]
        if word == "-" or (word == "/" and not (index in self.name_stops and index + 1 in self.name_starts)):
            return bool(self.gap(index) and self.gap(index + 1))
        if word == ".":
            return not self.is_in_number(index) and not self._is_abbreviation(index - 1)
        return word in _STOPS and not self.is_in_number(index)

    def _is_abbreviation(self, index: int) -> bool:
        word, following = self.word(index), index + 2
        if following >= len(self.words) or word in self.cues.layout.inner_abbreviations:
            return following < len(self.words)
        starts_entry = following in self.name_starts and self.written[following].istitle()
        return not starts_entry and word.isalpha() and (len(word) == 1 or word in self.cues.layout.abbreviations)

    def _find_breaks(self) -> frozenset[int]:
        written = self.text[self.tokens[0][0] : self.tokens[-1][1]]
        is_one_line = written.isprintable() and "   " not in written
        return frozenset(() if is_one_line else filter(self._is_break, range(1, len(self.words))))

    def _is_break(self, index: int) -> bool:
        gap = self.gap(index)
        if gap == " ":
            return False
        is_line_break, is_column = bool(LINE_BREAK.search(gap)), "\t" in gap or len(gap) > 2
        if not (is_line_break or is_column):
            return False
        if self.words[index - 2 : index - 1] == (":",) and self.words[index - 1] in self.grammar.not_:
            return not self.grammar.is_empty(self.words[index])
        return not self._is_wrapped(index) if is_line_break else self.written[index].istitle()

    def _is_wrapped(self, index: int) -> bool:
        end, following = self.tokens[index - 1][1], self.written[index]
        line = self.text[line_around(self.text, end, end)[0] : end]
        ends_in_cue = any(self.hits[i].stop >= index for i in range(index - 4, index) if self._is_cue(i))
        if self.cues.layout.is_unfinished(line) or ends_in_cue or self.grammar.is_empty(self.words[index - 1]):
            return True
        if following.istitle():
            return False
        if self.words[index] in self.cues.layout.continued_line:
            return True
        if following.islower() and not self.written[0].islower():
            return len(line) >= _WRAPPED_IF_CASE_CHANGES
        return len(line) >= (_WRAPPED_IF_FULL_STOP if self.words[-1] == "." else _WRAPPED_ANYWAY)

    def _is_cue(self, index: int) -> bool:
        return index in self.hits and bool(self.hits[index].rules)
