"""What a sentence inherits from the text above it: its section, the line that heads its list, the examination."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from cassis import Cas

from cantemist_uima.annotators.context.clauses import is_empty
from cantemist_uima.annotators.context.cues import (
    ALONE,
    ALTERNATIVES,
    BEFORE,
    END_OF_RELATIVE,
    LINK,
    NEGATION,
    PATIENT_AGAIN,
    PEOPLE,
    PRESENT_ILLNESS,
    Cues,
    Hit,
    Rule,
)
from cantemist_uima.annotators.context.forms import Forms
from cantemist_uima.annotators.context.reading import Reading
from cantemist_uima.annotators.context.scopes import Scope, scope_from
from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.patterns import compile_late
from cantemist_uima.core.spans import Offsets, overlapping_indices
from cantemist_uima.core.typesystem import SECTION
from cantemist_uima.lang.layout import (
    BLANK_LINE,
    IMAGING,
    LINE_BREAK,
    LIST_ITEM,
    TISSUE,
    has_boxes,
    is_field,
    line_around,
    line_start,
    next_line,
    previous_line,
)
from cantemist_uima.lang.related import glossed_sentences
from cantemist_uima.lang.scans import visible_text
from cantemist_uima.lang.sections import Role, section_role

_LONGEST_LIST, _LONGEST_ITEM, _TITLE, _LONGEST_LOOK_BACK = 30, 140, 200, 300
_LONGEST_HEADING = 5
_HISTORIES = (Role.FAMILY, Role.HISTORY)
_MARKER_ONLY = re.compile(r"\s*(?:\w{1,2}[.)-]+\s*)?")
_MARKER = compile_late(rf"\s*(?:(?:{LIST_ITEM.pattern})[\s-]*)?")


class OpenCue(NamedTuple):
    """A cue in the line that heads a list, as in "Sin evidencia de:", for one item below it."""

    hit: Hit
    rule: Rule
    offsets: Offsets
    #: The item's line, without its bullet.
    item: Offsets

    def scope_in(self, reading: Reading) -> Scope | None:
        first = overlapping_indices(reading.tokens, *self.item).start
        if self.rule.category in PEOPLE:
            words = range(first, len(reading.words))
        else:
            words = scope_from(reading, Hit(first, first, self.hit.rules, self.hit.groups | {ALTERNATIVES}), self.rule)
        return Scope(self.rule, range(0), words) if words else None


class Passages:
    """One document's sentences and sections."""

    def __init__(self, cas: Cas, cues: Cues, forms: Forms, family_section: str) -> None:
        self.text, self.sentences = visible_text(cas), glossed_sentences(cas)
        self.offsets = [(sentence.begin, sentence.end) for sentence in self.sentences]
        self._ends = [sentence.end for sentence in self.sentences]
        self._cues, self.forms = cues, forms
        self._sections = sorted(cas.select(SECTION), key=lambda section: section.begin)
        self._section_begins = [section.begin for section in self._sections]
        self._roles = [Role.FAMILY if one.name == family_section else section_role(one.name) for one in self._sections]
        self.has_boxes = has_boxes(self.text)
        self._turns: dict[int, int] = {}

    def sentence_of(self, mention: Annotation) -> int | None:
        """The index of the first sentence that it overlaps."""
        index = bisect_right(self._ends, mention.begin)
        return index if index < len(self._ends) and self.offsets[index][0] < mention.end else None

    def may_have_cues(self, index: int) -> bool:
        return self._cues.may_be_among(self.sentences[index].folded_words)

    def reading(self, index: int) -> Reading:
        (begin, end), begins = self.offsets[index], self._section_begins
        headings = begins[bisect_right(begins, begin) : bisect_right(begins, end)]
        return Reading(self.text, self.sentences[index], self._cues, headings)

    def role(self, position: int) -> Role | None:
        """The role of the section. A history ends where the text turns to the patient's illness, heading or not."""
        index = bisect_right(self._section_begins, position) - 1
        if index < 0 or position >= self._sections[index].end:
            return None
        role = self._roles[index]
        if role not in _HISTORIES:
            return role
        if index not in self._turns:
            self._turns[index] = self._turn(self._sections[index], role)
        return role if position < self._turns[index] else None

    def _section(self, position: int) -> Annotation | None:
        index = bisect_right(self._section_begins, position) - 1
        return self._sections[index] if index >= 0 and position < self._sections[index].end else None

    def _turn(self, section: Annotation, role: Role) -> int:
        groups = (PRESENT_ILLNESS, PATIENT_AGAIN) if role is Role.FAMILY else (PRESENT_ILLNESS,)
        line_end = line_around(self.text, section.begin, section.begin)[1]
        colon = self.text.find(":", section.begin, line_end)
        heading_end = colon if colon > 0 else line_end
        # "Antecedentes familiares: sin interés." has said all that it has to say.
        entry = (
            (heading_end + 1, line_end)
            if self.text[heading_end + 1 : line_end].strip()
            else next_line(self.text, line_end)
        )
        answer = self.forms.read(self.text, *entry) if entry else None
        if answer and answer.kind == NEGATION and self.text[answer.offsets[1] : answer.offsets[1] + 1] != ",":
            return answer.offsets[1]
        for index in overlapping_indices(self.offsets, section.begin, section.end):
            reading = self.reading(index)
            is_after_an_entry = index > 0 and self.offsets[index - 1][1] > heading_end + 1
            is_new_heading = is_after_an_entry and role is Role.FAMILY and self._is_unknown_heading(index, reading)
            is_new_test = is_after_an_entry and role is Role.FAMILY and self._opens_with_test(reading, heading_end)
            if is_new_heading or is_new_test or (is_after_an_entry and _opens_with_verb(reading)):
                return reading.tokens[0][0]
            for first in reading.hits:
                if reading.has(first, *groups) and reading.tokens[first][0] > section.begin:
                    return reading.tokens[first][0]
        return int(section.end)

    def _opens_with_test(self, reading: Reading, heading_end: int) -> bool:
        """In a note that is one line, a sentence that opens with a scan and names no relative is the patient's."""
        if any(rule.category in PEOPLE for hit in reading.hits.values() for rule in hit.rules):
            return False
        is_scan = IMAGING in self._cues.layout.examinations(" ".join(reading.written[:2]))
        return is_scan and not LINE_BREAK.search(self.text, heading_end, reading.tokens[0][0])

    def _is_unknown_heading(self, index: int, reading: Reading) -> bool:
        """A short line that ends in a colon or stands out in capitals, and names no person."""
        written, previous = (self.text[slice(*self.offsets[i])] for i in (index, index - 1))
        stands_out = written.isupper() and written[-1].isalpha() and len(reading.words) > 1 and not previous.isupper()
        if len(reading.words) > _LONGEST_HEADING or not (written.endswith(":") or stands_out):
            return False
        return not any(hit.rules for hit in reading.hits.values()) and not is_field(written[:-1])

    def is_tissue_result(self, sentence_begin: int, position: int) -> bool:
        """Whether what stands here was found under the microscope, and not on an image."""
        start = max(sentence_begin, position - _LONGEST_LOOK_BACK)
        if named := self._cues.layout.examinations(self.text[start:position]):
            return named[-1] == TISSUE
        role = self.role(position)
        if role in (Role.MICROSCOPIC, Role.PATHOLOGY):
            return True
        return role in (Role.DIAGNOSIS, Role.ADDENDUM, None) and self._is_pathology_report

    @cached_property
    def _is_pathology_report(self) -> bool:
        roles = {section_role(section.name) for section in self._sections}
        return Role.GROSS in roles or self._cues.layout.examinations(self.text[:_TITLE])[:1] == [TISSUE]

    def cues_above(self, index: int) -> list[OpenCue]:
        """The cues that reach a sentence from the line that heads its list."""
        begin = self.sentences[index].tokens[0][0]
        # A plain line below a finished one is no item.
        if self.text.endswith((".\n", ".\r\n"), 0, begin) and self.text[begin : begin + 3].isalpha():
            return []
        if not _MARKER_ONLY.fullmatch(self.text, line_start(self.text, begin), begin):
            return []
        header = self._header(line := line_around(self.text, begin, begin))
        above = overlapping_indices(self.offsets, *header) if header else None
        if not above or self.offsets[above[-1]][1] > begin or not self.may_have_cues(above[-1]):
            return []
        heading, marker = self.reading(above[-1]), _MARKER.match(self.text, *line)
        item = marker.end() if marker else begin, line[1]
        return [
            OpenCue(hit, rule, heading.offsets(range(hit.first, hit.stop)), item)
            for hit in _open_cues(heading)
            for rule in {rule.category: rule for rule in hit.rules if rule.direction in (BEFORE, ALONE)}.values()
        ]

    def _header(self, line: Offsets) -> Offsets | None:
        """The line that heads the list in which this one is an item."""
        item = self.text[slice(*line)].strip()
        bullet = LIST_ITEM.match(item)
        if len(item) > _LONGEST_ITEM or is_field(item[bullet.end() :].lstrip() if bullet else item):
            return None
        lines_above = islice(self._lines_above(line), _LONGEST_LIST)
        return self._above_bullets(line, lines_above) if bullet else self._above_plain_lines(line, lines_above)

    def _lines_above(self, line: Offsets) -> Iterator[Offsets]:
        """Nearest first, as far as the section's heading."""
        section = self._section(line[0])
        above = previous_line(self.text, line[0])
        while above and self._section(above[1] - 1) is section:
            yield above
            above = previous_line(self.text, above[0])

    def _above_bullets(self, line: Offsets, lines_above: Iterable[Offsets]) -> Offsets | None:
        for start, stop in lines_above:
            written = self.text[start:stop].strip()
            is_item = LIST_ITEM.match(written)
            if written.endswith(":"):
                is_sibling = is_item and self.text[start] == self.text[line[0]]
                return None if is_sibling else (start, stop)
            is_rest_of_item = written[:1].islower() or self.text[start].isspace()
            if not is_item and not is_rest_of_item:
                return (start, stop) if written[-1:].isalpha() and not is_field(written) else None
        return None

    def _above_plain_lines(self, line: Offsets, lines_above: Iterable[Offsets]) -> Offsets | None:
        below = line[0]
        for start, stop in lines_above:
            written = self.text[start:stop].strip()
            if written.endswith(":"):
                return start, stop
            is_apart = BLANK_LINE.search(self.text, stop, below)
            if is_apart or written.endswith(".") or LIST_ITEM.match(written) or is_field(written):
                break
            below = start
        return None


def _opens_with_verb(reading: Reading) -> bool:
    """As "Se explica…" does. "Falleció de…" is still the relative's."""
    is_verb = reading.words[0] in reading.grammar.finding_verb or reading.has(0, END_OF_RELATIVE)
    return is_verb and not reading.has(0, LINK)


def _open_cues(header: Reading) -> list[Hit]:
    """The cues that still wait for their findings at the end of the line."""
    stop = next((i for i, word in enumerate(header.words) if word in header.grammar.announcing_word), len(header.words))
    last_content = next((i for i in reversed(range(stop)) if not is_empty(header, i)), -1)
    has_colon = header.words[-1] == ":"
    return [
        hit
        for hit in header.hits.values()
        if hit.rules and hit.stop > last_content
        if has_colon or (hit.first == 0 or header.cues.layout.is_unfinished(header.written[-1]))
    ]
