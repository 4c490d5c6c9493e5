"""The parts of a document that each have a subject of their own: specimens, and the items of a numbered list."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from cantemist_uima.core.labels import LATERALITY, SITE
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import is_ill_defined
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


class Parts:
    def __init__(self, report: Report) -> None:
        self._report = report

    @cached_property
    def items(self) -> list[Item]:
        """Those of the lists that count up from 1."""
        text, starts, run = self._report.text, list[tuple[int, int, int]](), 0
        for match in _NUMBER.finditer(text):
            number = int(match[1] or match[2])
            if number == 1 or (starts and number == starts[-1][1] + 1):
                starts.append((match.start(), number, run := run + (number == 1)))
        items, lengths = [], Counter(run for _, _, run in starts)
        for (begin, number, run), following in zip(starts, [*starts[1:], (len(text), 0, 0)], strict=False):
            ending = None if following[2] == run else _END_OF_ITEM.search(text, begin, following[0])
            items += [Item(begin, ending.start() if ending else following[0], number, run)] * (lengths[run] > 1)
        return items

    def item_of(self, finding: Finding) -> Item | None:
        at = bisect_right(self.items, finding.begin, key=_begin) - 1
        return self.items[at] if at >= 0 and finding.begin < self.items[at].end else None

    def twin(self, item: Item) -> Item | None:
        """The problem that an item of the plan answers: its namesake in the last list before that is as long."""
        return self._twins.get(item)

    @cached_property
    def _twins(self) -> dict[Item, Item | None]:
        lengths = {item.run: item.number for item in self.items}
        last: dict[tuple[int, int], Item] = {}
        twins = {}
        for item in self.items:
            key = lengths[item.run], item.number
            twins[item], last[key] = last.get(key), item
        return twins

    def site_beside(self, finding: Finding) -> Finding | None:
        """The nearest in its sentence."""
        sites = self._report.layers[SITE]
        at = bisect_left(sites, finding.begin, key=_begin)
        near = [one for one in sites[max(at - 1, 0) : at + 1] if one.sentence == finding.sentence]
        return min(near, key=lambda one: max(one.begin - finding.end, finding.begin - one.end), default=None)

    def subject(self, finding: Finding) -> Finding | None:
        """The site that opens its specimen or its item, or else the document's own specimen or operation."""
        if finding.specimen:
            begins = (begin for begin, _, name in self._report.specimens if name == finding.specimen)
            return self._opening(next(begins), finding.end + tuning.REPORT_HEAD)
        if item := self.item_of(finding):
            return self._opening(item.begin, item.end)
        return self._specimen

    def side_of(self, site: Finding | None) -> str | None:
        sides = self._report.layers[LATERALITY]
        at = bisect_left(sides, site.end, key=_begin) if site else 0
        return next((one.value for one in sides[max(at - 1, 0) : at] if site and one.end > site.begin), None)

    def accessions(self) -> list[str]:
        return sorted({re.sub(r"\W", "", number) for number in _ACCESSION.findall(self._report.text)})

    def _opening(self, begin: int, end: int) -> Finding | None:
        sites = self._report.layers[SITE]
        at = bisect_left(sites, begin, key=_begin)
        return next((one for one in sites[at : at + 1] if one.begin < min(end, begin + tuning.PART_HEAD)), None)

    @cached_property
    def _specimen(self) -> Finding | None:
        sites = [one for one in self._report.layers[SITE] if one.role not in _NOT_THE_SPECIMEN and not one.historical]
        if self._report.is_of_pathology:
            return next((one for one in sites if not is_ill_defined(one.code)), None)
        opening = (one for one in sites[:1] if one.sentence[0] == 0 and one.begin < tuning.PART_HEAD)
        return next((one for one in opening if one.is_procedure), None)
