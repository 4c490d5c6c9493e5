"""From headings to sections: what an ambiguous heading means, and how far each one reaches."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cantemist_uima.annotators.sections.headings import Heading
from cantemist_uima.lang.layout import (
    BLANK_LINE,
    LINE,
    LIST_ITEM,
    Layout,
    is_field,
    is_full,
    line_around,
    text_width,
)
from cantemist_uima.lang.sections import CLINICAL_NOTE, Role, section_role

#: Short sections. Reports go on to other matters after them with no new heading.
_SHORT = {Role.FAMILY, Role.HISTORY, Role.QUESTION, Role.PROVISIONAL, Role.DIFFERENTIAL, Role.PROCEDURE}
#: Sections that quote other reports, headings included. None stands for a user's own.
_QUOTING = {Role.PRESENTATION, Role.FINDINGS, Role.COURSE, Role.TREATMENT, None}
_RESULTS = {Role.GROSS, Role.PATHOLOGY, Role.DIAGNOSIS}
_PARTS_OF_ADDENDUM = {Role.DIAGNOSIS, Role.MICROSCOPIC, Role.GROSS, Role.COMMENT, Role.PROCEDURE, Role.FINDINGS}
#: These also label one line of a checklist.
_LABELS = {Role.PROCEDURE, Role.PATHOLOGY, Role.FINDINGS, Role.TREATMENT, Role.HISTORY, Role.COMMENT}
#: A scan has no blank line to end a short section, so it ends after this many characters.
_LONGEST_BLOCK = 700
_LOOK_BACK = 100


class Part(NamedTuple):
    begin: int
    end: int
    name: str


def outline(layout: Layout, text: str, headings: Sequence[Heading], is_scan: bool) -> list[Part]:
    """The sections, in text order and without overlaps."""
    if is_scan:
        headings = [heading._replace(ends_line=_ends_line_in_scan(text, heading)) for heading in headings]
    sections: list[Part] = []
    for (begin, name), (end, _) in pairwise([*_starts(layout, text, headings, is_scan), (len(text), None)]):
        if name and sections and (sections[-1].name, sections[-1].end) == (name, begin):
            sections[-1] = Part(sections[-1].begin, end, name)
        elif name and begin < end:
            sections.append(Part(begin, end, name))
    return sections


def _ends_line_in_scan(text: str, heading: Heading) -> bool:
    """A scan does not show whether a line ended after a colon. It did after a main heading."""
    role, written = section_role(heading.names[-1]), text[heading.begin : heading.end]
    return heading.ends_line or role not in _LABELS or (written.isupper() and role is not Role.PROCEDURE)


def _starts(layout: Layout, text: str, headings: Sequence[Heading], is_scan: bool) -> Iterator[tuple[int, str | None]]:
    """Where the section changes. After an aside, the section around it resumes."""
    outer, is_quoting, width = None, False, text_width(text)
    limits = [*(heading.begin for heading in headings[1:]), len(text)]
    for heading, name, limit in zip(headings, _names(layout, text, headings), limits, strict=False):
        role, outer_role = section_role(name), section_role(outer)
        if outer and _is_part_of(outer_role, role, heading):
            name, role = outer, outer_role
        yield heading.begin, name
        end = limit if heading.ends_line else _end_of_entry(layout, text, heading.end, limit, width)
        is_before_item = role is Role.COMMENT and LIST_ITEM.match(text[end : end + 20].lstrip())
        is_aside = role in _SHORT or (outer_role is Role.DIAGNOSIS and (role is Role.MICROSCOPIC or is_before_item))
        if not heading.ends_line and name != outer and (is_aside or (is_quoting and role is not Role.ADDENDUM)):
            if outer_role in _SHORT - {Role.HISTORY}:
                outer = None
            yield end, outer
        elif role in _SHORT - {Role.HISTORY}:
            outer, is_quoting = None, False
            if is_scan and role in (Role.QUESTION, Role.PROCEDURE) and heading.end + _LONGEST_BLOCK < limit:
                limit = min(line_around(text, *[heading.end + _LONGEST_BLOCK] * 2)[1], limit)
            yield _end_of_block(text, heading.end, limit), None
        elif name != outer or heading.ends_line:
            outer, is_quoting = name, heading.ends_line and role in _QUOTING


def _is_part_of(outer: Role | None, role: Role | None, heading: Heading) -> bool:
    """An addendum has a diagnosis of its own, and a diagnosis names its specimens."""
    if outer is Role.ADDENDUM and role in _PARTS_OF_ADDENDUM:
        return True
    return (
        outer in (Role.DIAGNOSIS, Role.ADDENDUM) and role in (Role.PATHOLOGY, Role.PROCEDURE) and not heading.ends_line
    )


def _names(layout: Layout, text: str, headings: Sequence[Heading]) -> Iterator[str]:
    roles = [section_role(heading.names[0]) if len(heading.names) == 1 else None for heading in headings]
    last_result = max((index for index, role in enumerate(roles) if role in _RESULTS), default=-1)
    is_clinical_note, is_past_history = not CLINICAL_NOTE.isdisjoint(roles), False
    role: Role | None
    for index, heading in enumerate(headings):
        by_role = {section_role(name): name for name in heading.names}
        if by_role.keys() == {Role.PROVISIONAL, Role.DIAGNOSIS}:
            role = Role.PROVISIONAL if index < last_result and not is_clinical_note else Role.DIAGNOSIS
        elif by_role.keys() == {Role.HISTORY, Role.PATHOLOGY}:
            follows_biopsy = layout.names_tissue(text[max(heading.begin - _LOOK_BACK, 0) : heading.begin])
            role = Role.PATHOLOGY if follows_biopsy or is_past_history else Role.HISTORY
        else:
            role = section_role(heading.names[-1])
        is_past_history |= role not in (Role.PRESENTATION, Role.FAMILY, Role.QUESTION)
        yield by_role[role]


def _end_of_entry(layout: Layout, text: str, start: int, limit: int, width: int) -> int:
    """The end of a heading's line, with the lines that continue it and a list below it."""
    line_start = line_around(text, start, start)[0]
    is_item, end, previous = bool(LIST_ITEM.match(text, line_start)), start, ""
    is_listed = False
    for match in LINE.finditer(text, start, limit):
        line = match[0].strip()
        if previous:
            # "pT2" starts a line of its own.
            is_wrapped = (line[:1].islower() and line[:3].islower()) or layout.is_unfinished(previous)
            if line and not previous.endswith(".") and not is_field(line):
                is_wrapped |= is_full(previous, line.split()[0], width) and not line.split()[0].istitle()
            # "B)" goes on with a list that began above the heading.
            is_new_list = not line[:1].isalnum() or line[0] in "1aA"
            is_listed = not is_item and bool(LIST_ITEM.match(line)) and (is_listed or is_new_list)
            if BLANK_LINE.search(text, end, match.end()) or not (is_wrapped or is_listed):
                return end
        end, previous = match.end(), line if previous else text[line_start : match.end()].strip()
    return limit


def _end_of_block(text: str, start: int, limit: int) -> int:
    """The first blank line, unless one follows the heading too."""
    blank = BLANK_LINE.search(text, start, limit)
    return blank.start() if blank and any(map(str.isalnum, text[start : blank.start()])) else limit
