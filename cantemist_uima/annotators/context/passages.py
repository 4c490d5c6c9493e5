"""What a sentence inherits from the text above it: its section, the line that heads its list, the examination."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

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
from cantemist_uima.core.spans import Offsets, overlapping_indices
from cantemist_uima.core.text import visible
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
    next_line,
    previous_line,
)
from cantemist_uima.lang.related import glossed_sentences
from cantemist_uima.lang.scans import restored_text
from cantemist_uima.lang.sections import Role, section_role

_LONGEST_LIST, _LONGEST_ITEM, _TITLE, _LONGEST_LOOK_BACK = 30, 140, 200, 300
_LONGEST_HEADING = 5
_MARKER_ONLY = re.compile(r"\s*(?:\w{1,2}[.)-]+\s*)?")
_MARKER = re.compile(rf"\s*(?:(?:{LIST_ITEM.pattern})[\s-]*)?")


class Passages:
    """One document's sentences and sections."""

    def __init__(self, cas: Cas, cues: Cues, forms: Forms, family_section: str) -> None:
        self.text, self.sentences = visible(restored_text(cas)), glossed_sentences(cas)
        self.offsets = [(sentence.begin, sentence.end) for sentence in self.sentences]
        self._cues, self.forms, self._family_section = cues, forms, family_section
        self._sections = sorted(cas.select(SECTION), key=lambda section: section.begin)
        self._section_begins = [section.begin for section in self._sections]
        self.has_boxes = has_boxes(self.text)
        self._turns: dict[int, int] = {}
        self._headers: dict[int, tuple[Offsets, Offsets] | None] = {}

    def reading(self, index: int) -> Reading:
        first, stop = (bisect_right(self._section_begins, edge) for edge in self.offsets[index])
        return Reading(self.text, self.sentences[index], self._cues, self._section_begins[first:stop])

    def role(self, position: int) -> Role | None:
        """The role of the section. A history ends where the text turns to the patient's illness, heading or not."""
        section = self._section(position)
        if section is None:
            return None
        role = Role.FAMILY if section.name == self._family_section else section_role(section.name)
        if role not in (Role.FAMILY, Role.HISTORY):
            return role
        if section.begin not in self._turns:
            self._turns[section.begin] = self._turn(section, role)
        return role if position < self._turns[section.begin] else None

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

    def inherited(self, reading: Reading) -> list[tuple[Scope, Offsets]]:
        """The scopes that a line such as "Sin evidencia de:" gives an item below it, each with its cue."""
        begin = reading.tokens[0][0]
        if begin not in self._headers:
            line = line_around(self.text, begin, begin)
            found = self._header(line) if _MARKER_ONLY.fullmatch(self.text, line[0], begin) else None
            self._headers[begin] = found and (line, found)
        if not (lines := self._headers[begin]):
            return []
        line, header = lines
        marker = _MARKER.match(self.text, *line)
        first = overlapping_indices(reading.tokens, marker.end() if marker else begin, line[1]).start
        above = overlapping_indices(self.offsets, *header)
        if not above or self.offsets[above[-1]][1] > begin:
            return []
        heading = self.reading(above[-1])
        return [
            (Scope(rule, range(0), words), heading.offsets(range(hit.first, hit.stop)))
            for hit in _open_cues(heading)
            for rule in {rule.category: rule for rule in hit.rules if rule.direction in (BEFORE, ALONE)}.values()
            if (words := _governed(reading, first, hit, rule))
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


def _governed(item: Reading, first: int, cue: Hit, rule: Rule) -> range:
    if rule.category in PEOPLE:
        return range(first, len(item.words))
    return scope_from(item, Hit(first, first, cue.rules, cue.groups | {ALTERNATIVES}), rule)
