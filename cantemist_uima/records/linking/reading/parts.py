"""The parts of a document that each have a subject of their own: specimens, and the items of a numbered list."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from itertools import filterfalse
from operator import attrgetter
from typing import NamedTuple

from cantemist_uima.core.labels import LATERALITY, SITE
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.reading.report import Finding, Report

#: "2.", "2)", "2.-", "#2" or "# Problem 2:", at the start of a line.
_NUMBER = re.compile(
    r"^[ \t*•-]{0,8}(?:#[^\W\d]{0,12} ?[^\W\d]{0,12} ?(\d\d?)\b|\(?(\d\d?)(?:\)|\.-|[.:](?= )))", re.MULTILINE
)
#: An empty line or a line with a label of its own, which is not indented.
_END_OF_ITEM = re.compile(r"\n[ \t\r]*\n|\n[^\W\d][^\n:.]{0,40}:[ \t\r]*\n")
#: A laboratory's number for a specimen, such as B24-118 or 24B01234.
_ACCESSION = re.compile(r"\b(?:[A-Z]{1,3}-?\d{2}(?:\d\d)?[-/]\d{3,7}|\d{2}[A-Z]{1,2}-?\d{4,7})\b")
#: The clinician's words before a pathology report name other organs than the specimen.
_NOT_THE_SPECIMEN = (Role.QUESTION, Role.HISTORY, Role.PROVISIONAL)
_begin = attrgetter("begin")


class Item(NamedTuple):
    begin: int
    end: int
    number: int
    #: Which of the document's lists it is in.
    run: int


def gap(one: Finding, other: Finding) -> int:
    """In characters. It is negative if they overlap."""
    return max(one.begin - other.end, other.begin - one.end)


class Parts:
    def __init__(self, report: Report) -> None:
        self._report, self._sites = report, report.layers[SITE]
        self._site_begins = list(map(_begin, self._sites))

    @cached_property
    def items(self) -> list[Item]:
        """Those of the lists that count up from 1."""
        text, starts, run, last = self._report.text, list[tuple[int, int, int]](), 0, 0
        for match in _NUMBER.finditer(text):
            if (number := int(match[1] or match[2])) in (1, last + 1):
                run, last = run + (number == 1), number
                starts.append((match.start(), number, run))
        items, lengths = [], Counter(run for _, _, run in starts)
        for (begin, number, run), following in zip(starts, [*starts[1:], (len(text), 0, 0)], strict=False):
            ending = None if following[2] == run else _END_OF_ITEM.search(text, begin, following[0])
            items += [Item(begin, ending.start() if ending else following[0], number, run)] * (lengths[run] > 1)
        return items

    def item_of(self, finding: Finding) -> Item | None:
        at = bisect_right(self.items, finding.begin, key=_begin) - 1
        return self.items[at] if at >= 0 and finding.begin < self.items[at].end else None

    @cached_property
    def twins(self) -> dict[Item | None, Item | None]:
        """The problem that each item of a plan answers: its namesake in the last list before that is as long."""
        lengths = {item.run: item.number for item in self.items}
        last: dict[tuple[int, int], Item] = {}
        twins: dict[Item | None, Item | None] = {}
        for item in self.items:
            key = lengths[item.run], item.number
            twins[item], last[key] = last.get(key), item
        return twins

    def site_beside(self, finding: Finding) -> Finding | None:
        """The nearest in its sentence."""
        at = bisect_left(self._site_begins, finding.begin)
        near = [one for one in self._sites[max(at - 1, 0) : at + 1] if one.sentence == finding.sentence]
        return min(near, key=lambda one: gap(one, finding)) if near else None

    def heading(self, finding: Finding) -> Finding | None:
        """The site that opens its specimen or its item."""
        if finding.specimen:
            return self._opening(self._specimen_begins[finding.specimen], finding.end + tuning.REPORT_HEAD)
        item = self.item_of(finding)
        return item and self._opening(item.begin, item.end)

    def subject(self, finding: Finding) -> Finding | None:
        """Its `heading`, or outside any specimen or item, the document's own specimen or operation."""
        return self.heading(finding) if finding.specimen or self.item_of(finding) else self._specimen

    @cached_property
    def sides(self) -> dict[Finding | None, str]:
        """The side of each site that has one. The mention of a side covers its site."""
        return {
            site: side.value
            for side in self._report.layers[LATERALITY]
            for site in self._sites[
                max(bisect_left(self._site_begins, side.begin) - 1, 0) : bisect_left(self._site_begins, side.end)
            ]
            if site.end > side.begin
        }

    def accessions(self) -> list[str]:
        rest = " ".join(filterfalse(str.isalpha, self._report.text.split()))
        return sorted({re.sub(r"\W", "", number) for number in _ACCESSION.findall(rest)})

    def _opening(self, begin: int, end: int) -> Finding | None:
        at = bisect_left(self._site_begins, begin)
        return next((one for one in self._sites[at : at + 1] if one.begin < min(end, begin + tuning.PART_HEAD)), None)

    @cached_property
    def _specimen_begins(self) -> dict[str, int]:
        """Where each is first described."""
        return {name: begin for begin, _, name in reversed(self._report.specimens)}

    @cached_property
    def _specimen(self) -> Finding | None:
        """The first site of a pathology report, or the operation that a note opens with."""
        first = next((one for one in self._sites if one.role not in _NOT_THE_SPECIMEN and not one.historical), None)
        is_title = first and first.is_procedure and first.begin < tuning.PART_HEAD
        return first if is_title or self._report.is_of_pathology else None
