"""Forms and checklists: the answer or the tick box that goes with a mention."""

import re
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.annotators.context.cues import NEGATION, UNCERTAINTY
from cantemist_uima.annotators.context.grammar import Grammar, grammar_of
from cantemist_uima.core.patterns import compile_late
from cantemist_uima.core.spans import Offsets
from cantemist_uima.core.text import folded
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.layout import EMPTY_BOX, LEADER, TICKED_BOX, line_around, next_line
from cantemist_uima.lang.lists import read_lists
from cantemist_uima.lang.phrases import Phrase
from cantemist_uima.lang.words import WORD, words_of

AFFIRMATION = "affirmation"
_KINDS = {"no": NEGATION, "yes": AFFIRMATION, "unknown": UNCERTAINTY}
_LONGEST_LABEL, _LONGEST_ANSWER, _LONGEST_PLACE, _MOST_OPTIONS = 7, 6, 4, 8

_BOX = compile_late(rf"(?P<ticked>{TICKED_BOX})|{EMPTY_BOX}")
# This only saves time: most mentions have no label's end after them.
_PROSE = re.compile(r"(?:[^\W_0]|(?<=\w)0| (?! )|[/-](?=\w)){0,90}+(?:[,;]|\.(?! ?\.)|[^\W\d_])")
# Its first part only saves time, by passing over words.
_SEPARATOR = re.compile(rf"(?! ?[^\W_])(?:[:?=→]|->|{LEADER}| [-–—] (?=\S)|  )(?:[\s.:_…|>]|-(?=-)|(?<=-)-)*")
_BEFORE_OPTIONS = re.compile(rf"{_SEPARATOR.pattern}|(?<=[^\W\d]{{4}})\. ")
_BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_UNSEPARATED = re.compile(r"0(?<![\w.,/]0) ?/ ?\d|-(?<!\w-)\s*$")
_ZERO = re.compile(r"0(?![.,]?\d)")
_ANSWER_START = re.compile(r"[\s(\[*]*(?:[-•] ?(?=[^\W\d]))?")
_ENDS_ANSWER = frozenset(".,;()[]|*")


class Answer(NamedTuple):
    kind: str
    offsets: Offsets
    #: Whether it answers a question mark, or is a bare "no". Either overrules the cues of its label.
    is_direct: bool = False
    is_box: bool = False


class Forms:
    def __init__(self, language: Language, path: Path | None = None) -> None:
        """`path` is a user's own file of answers, to use in place of the language's."""
        lists, self._grammar = read_lists(path, _KINDS) if path else language.lists("answers"), language.get(grammar_of)
        self._answers = {phrase: _KINDS[group] for group, phrase in lists.phrases()}
        self._first_words = {phrase[0] for phrase in self._answers}

    def answer(self, text: str, begin: int, end: int, may_have_boxes: bool) -> Answer | None:
        """What the form says of the mention at these offsets, if it stands in one."""
        line = line_around(text, begin, end)
        boxes = list(_BOX.finditer(text, *line)) if may_have_boxes else []
        # Underscores alone are a leader, unless they open the line.
        if any("_" not in box[0] or box["ticked"] or not text[line[0] : box.start()].strip() for box in boxes):
            return self._by_boxes(text, (begin, end), line, boxes)
        if _PROSE.match(text, end, line[1]):
            return None
        return self._in_field(text, (begin, end), line) or self._beside(text, (begin, end), line)

    def read(self, text: str, start: int, stop: int) -> Answer | None:
        """The answer that the stretch holds, with at most a remark after it."""
        opening = _ANSWER_START.match(text, start, stop)
        following = WORD.finditer(text, opening.end() if opening else start, min(stop, start + 120))
        if not (first := next(following, None)) or folded(first[0]) not in self._first_words:
            return None
        found = [first, *following]
        words = tuple(folded(word[0]) for word in found)
        for length in range(min(len(words), _LONGEST_ANSWER), 0, -1):
            if kind := self._answers.get(words[:length]):
                is_cut_off = length < len(found) and _SEPARATOR.match(
                    text, found[length - 1].end(), found[length].start()
                )
                if is_cut_off or _is_remark(self._grammar, words[length:], words[:length]):
                    is_bare_no = length == 1 and words[0] in self._grammar.not_
                    return Answer(kind, (found[0].start(), found[length - 1].end()), is_bare_no)
        return None

    def _in_field(self, text: str, mention: Offsets, line: Offsets) -> Answer | None:
        """The answer after a colon or a leader, or on the next line."""
        separator = _SEPARATOR.search(text, mention[1], line[1])
        label_end, start = separator.span() if separator else (line[1], line[1])
        stop = line[1]
        if not text[start:stop].strip():
            is_itself_an_answer = ":" in text[line[0] : mention[0]] and not (separator and separator[0].strip())
            if is_itself_an_answer or not (below := next_line(text, line[1])):
                return None
            start, stop = below
            if _BOX.search(text, start, stop) and _is_label(self._grammar, text, mention, line, label_end):
                return self._ticked_below(text, below)
            # Without a colon, only a line that is nothing but an answer is one.
            if not separator and len(words_of(_BRACKET.sub("", text[start:stop]))) > _LONGEST_PLACE:
                return None
        answer = self.read(text, start, stop) or _zero(self._grammar, text, start, stop, mention, line)
        if not answer or not _is_label(self._grammar, text, mention, line, label_end):
            return None
        return answer._replace(is_direct=True) if separator and "?" in separator[0] else answer

    def _beside(self, text: str, mention: Offsets, line: Offsets) -> Answer | None:
        """An answer in brackets or with no separator: "metástasis (-)", "linfoma (sospecha)", "metástasis 0/12"."""
        found = [*filter(None, (pattern.search(text, mention[1], line[1]) for pattern in (_BRACKET, _UNSEPARATED)))]
        if not found:
            return None
        start, stop = min(match.span() for match in found)
        answer = self.read(text, start, stop) or _zero(
            self._grammar, text, start, line[1], mention, line, needs_total=True
        )
        if not answer or not _is_label(self._grammar, text, mention, line, start):
            return None
        between = _folded_words(text[mention[1] : start])
        # After any other tumour, the word between is likely a stain: "adenocarcinoma napsina (-)".
        is_near = (
            not between
            or answer.kind == UNCERTAINTY
            or (len(between) <= 3 and _is_spread(self._grammar, text, mention, line))
        )
        return answer._replace(is_direct=False) if is_near and self._grammar.and_.isdisjoint(between) else None

    def _by_boxes(self, text: str, mention: Offsets, line: Offsets, boxes: list[re.Match[str]]) -> Answer | None:
        options = _options(text, line, boxes)
        for box, (start, stop) in zip(boxes, options, strict=True):
            if start <= mention[0] < stop:
                return (
                    self._in_field(text, mention, (start, stop))
                    if box["ticked"]
                    else Answer(NEGATION, box.span(), is_box=True)
                )
        is_label = mention[0] < options[0][0] and _is_label(
            self._grammar, text, mention, line, _label_end(text, mention, options[0])
        )
        return self._ticked(text, boxes, options) if is_label else None

    def _ticked_below(self, text: str, first: Offsets) -> Answer | None:
        boxes: list[re.Match[str]] = []
        options: list[Offsets] = []
        line: Offsets | None = first
        while line and len(boxes) < _MOST_OPTIONS and (in_line := list(_BOX.finditer(text, *line))):
            boxes += in_line
            options += _options(text, line, in_line)
            line = next_line(text, line[1])
        return self._ticked(text, boxes, options)

    def _ticked(self, text: str, boxes: list[re.Match[str]], options: list[Offsets]) -> Answer | None:
        """The ticked one of options such as yes and no. With none ticked, the question is open."""
        answers = [self.read(text, *option) for option in options]
        if ticked := [answer for box, answer in zip(boxes, answers, strict=True) if box["ticked"]]:
            return ticked[0]
        return Answer(UNCERTAINTY, boxes[0].span()) if any(answers) else None


def _options(text: str, line: Offsets, boxes: list[re.Match[str]]) -> list[Offsets]:
    """Each box's words. They follow it, unless the line ends in a box and does not start with one."""
    opens, closes = (
        not any(map(str.isalnum, text[a:b])) for a, b in ((line[0], boxes[0].start()), (boxes[-1].end(), line[1]))
    )
    if opens or not closes:
        return list(zip((box.end() for box in boxes), [*(box.start() for box in boxes[1:]), line[1]], strict=True))
    separators = _BEFORE_OPTIONS.finditer(text, line[0], boxes[0].start())
    first = max((match.end() for match in separators if match.end() < boxes[0].start()), default=line[0])
    return list(zip([first, *(box.end() for box in boxes[:-1])], (box.start() for box in boxes), strict=True))


def _label_end(text: str, mention: Offsets, first_option: Offsets) -> int:
    ends = (pattern.search(text, mention[1], first_option[0]) for pattern in (_SEPARATOR, _BOX))
    return min((match.start() for match in ends if match), default=first_option[0])


def _folded_words(text: str) -> list[str]:
    return [folded(word) for word in words_of(text)]


def _is_remark(grammar: Grammar, rest: Phrase, answer: Phrase) -> bool:
    """Whether the words after an answer leave it whole: nothing, punctuation, a count, or "en la muestra"."""
    if not rest or rest[0] in _ENDS_ANSWER or rest[0] in "/-" or rest[0] == "0":
        return answer[-1].isalpha() or not rest or rest[0] in ".,;)]"
    is_count = rest[0] in grammar.of and any(word.isdigit() for word in rest[1:3])
    is_place = rest[0] in grammar.in_ and answer[-1] not in grammar.not_ and len(rest) <= _LONGEST_PLACE + 2
    return answer[-1].isalpha() and (is_count or is_place)


def _zero(
    grammar: Grammar, text: str, start: int, stop: int, mention: Offsets, line: Offsets, needs_total: bool = False
) -> Answer | None:
    """A bare "0" denies any label, and "0/12" only one about nodes or spread."""
    opening = _ANSWER_START.match(text, start, stop)
    if not (zero := _ZERO.match(text, opening.end() if opening else start, stop)):
        return None
    rest = _folded_words(text[zero.end() : min(stop, zero.end() + 12)])[:1]
    has_total = rest == ["/"] or not grammar.of.isdisjoint(rest)
    is_alone = not needs_total and (not rest or rest[0] in _ENDS_ANSWER or rest[0] == "%")
    is_count = (has_total or not needs_total) and _is_spread(grammar, text, mention, line)
    return Answer(NEGATION, zero.span()) if is_alone or is_count else None


def _is_spread(grammar: Grammar, text: str, mention: Offsets, line: Offsets) -> bool:
    before = re.split(r"[.,;:]", text[line[0] : mention[0]])[-1]
    return not grammar.spread.isdisjoint(_folded_words(before)[-4:] + _folded_words(text[slice(*mention)]))


def _is_label(grammar: Grammar, text: str, mention: Offsets, line: Offsets, label_end: int) -> bool:
    """Whether the label that ends here asks about the mention, and not about its margins or a marker."""
    written = words_of(_BRACKET.sub("", text[mention[1] : label_end]))
    after, before = [folded(word) for word in written], _folded_words(text[max(line[0], mention[0] - 40) : mention[0]])
    if len(after) > _LONGEST_LABEL or any(word in ".,;:" or word in grammar.with_ for word in after):
        return False
    starts_another = text[slice(*mention)][-1:].islower() and any(
        not word.islower() and word.isalpha() for word in written[-1:]
    )
    is_owner = len(before) > 1 and before[-2] in grammar.attribute and before[-1] in grammar.of
    is_in_answer = ":" in before
    return not ((starts_another and is_in_answer) or is_owner or grammar.changes_topic(after))
