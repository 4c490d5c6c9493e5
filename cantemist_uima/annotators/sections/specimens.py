"""The numbered or lettered specimens of a pathology report."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cantemist_uima.annotators.sections.outline import Part
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.layout import Layout
from cantemist_uima.lang.sections import CLINICAL_NOTE, Role, section_role

_SERIES = ([*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"], [*map(str, range(1, 100))], "I II III IV V VI VII VIII IX X XI XII".split())
_DESCRIBING = {None, Role.PROCEDURE, Role.PATHOLOGY, Role.GROSS, Role.MICROSCOPIC, Role.DIAGNOSIS, Role.ADDENDUM}
_NAME = r"(?:[IVX]{2,4}|[A-Za-z]|\d{1,2})"
_TITLE, _OPEN_RUNS = 300, 8
_FIRST_LINE = re.compile(r"[.\s]*([^\r\n:]{0,160}?)(:| - ?[\r\n]| - |[\r\n]|\Z)")


class _Marker(NamedTuple):
    begin: int
    end: int
    #: The same, except in a range such as "A-C)".
    first: str
    last: str
    is_labelled: bool
    #: The index of the last section that starts before it.
    section: int
    #: It stands among the diagnoses, and its line names no sample: "B. Margins are free" is a finding.
    is_finding: bool
    #: Its line names what was done and leads to a result, as "Liver, biopsy:" does.
    is_heading: bool
    #: A procedure is named just above it in its section, so that a list of findings may start here.
    follows_procedure: bool

    @property
    def name(self) -> str:
        return self.first if self.first == self.last else f"{self.first}-{self.last}"


def _marker_pattern(language: Language) -> re.Pattern[str]:
    labels = "|".join(sorted(language.get(Layout).specimen_labels)).replace("e", "(?:[eé]\u0301?)") or "(?!)"
    return re.compile(
        rf"(?:^|(?<=[\r\n])|(?<=[.:;] ))[ \t*•-]{{0,8}}+(?P<marker>(?P<label>(?i:{labels}) (?i:n[.º°o]{{1,3}} ?|#)?)?"
        rf"\(?(?P<first>{_NAME})(?:(?:-| ?[a-z,] )(?P<last>{_NAME}))?"
        r"(?(label)(?![\w/-]|[.,]\d)|(?:\)|\.-|[.:](?=\s|[^\W\d]{2})| ?[-–](?= ))))"
    )


def specimens(language: Language, text: str, sections: Sequence[Part]) -> list[Part]:
    """What the report says of each specimen, in text order and without overlaps."""
    roles = {section_role(section.name) for section in sections}
    if Role.GROSS not in roles and not CLINICAL_NOTE.isdisjoint(roles):
        return []
    layout, begins = language.get(Layout), [section.begin for section in sections]
    markers = list(_markers(language, text, sections, begins))
    is_pathology = Role.GROSS in roles or layout.names_tissue(text[:_TITLE])
    found: list[Part] = []
    runs = [run for series in _SERIES for run in _runs(markers, series)]
    for run in sorted(runs, key=lambda run: (run[0].begin, -len(run))):
        first = run[0]
        is_named = any(part.name == first.first for part in found)
        is_of_tissue = is_pathology or first.is_labelled or layout.names_tissue(text[first.begin : first.end + _TITLE])
        if is_of_tissue and (is_named or _lists_specimens(run, len(markers))) and not _is_nested(run, found):
            ends = [*(marker.begin for marker in run[1:]), _end_of_run(text, run, sections, begins)]
            found += [Part(marker.begin, end, marker.name) for marker, end in zip(run, ends, strict=True)]
    return _without_overlaps(text, found)


def _lists_specimens(run: Sequence[_Marker], all_markers: int) -> bool:
    starts_series = any(run[0].first == series[0] for series in _SERIES)
    if all(marker.is_heading for marker in run) and (all_markers > 1 or not starts_series):
        return True
    are_findings = run[0].follows_procedure and 2 * sum(marker.is_finding for marker in run) > len(run)
    return len(run) > 1 and starts_series and not are_findings


def _is_nested(run: Sequence[_Marker], found: Sequence[Part]) -> bool:
    """A list inside a specimen is its own, unless it has specimens that are out of order or after a misread letter."""
    outer = next((part for part in reversed(found) if part.begin <= run[0].begin < part.end), None)
    if outer is None:
        return False
    is_alike = outer.begin < run[0].begin and outer.name[0].isdigit() == run[0].first.isdigit()
    return not (is_alike and all(marker.is_heading for marker in run))


def _without_overlaps(text: str, found: Sequence[Part]) -> list[Part]:
    """Each ends where the next begins, and without white space."""
    parts = sorted({part.begin: part for part in reversed(found)}.values())
    limits = [*(part.begin for part in parts[1:]), len(text)]
    return [
        part._replace(end=part.begin + len(text[part.begin : min(part.end, limit)].rstrip()))
        for part, limit in zip(parts, limits, strict=False)
    ]


def _markers(language: Language, text: str, sections: Sequence[Part], begins: Sequence[int]) -> Iterator[_Marker]:
    layout = language.get(Layout)
    for match in language.get(_marker_pattern).finditer(text):
        begin, end = match.span("marker")
        index = bisect_right(begins, begin) - 1
        around = sections[index].name if index >= 0 and begin < sections[index].end else None
        following = sections[index + 1] if index + 1 < len(sections) else None
        numbers_a_heading = following and following.begin <= end + 2 and not match["label"]
        if section_role(around) in _DESCRIBING and not numbers_a_heading:
            first = match["first"].upper()
            line, is_labelled = _FIRST_LINE.match(text, end), bool(match["label"])
            leads_on = bool(line and line[2].strip())
            names_sample = is_labelled or bool(line and layout.names_procedure(line[1]))
            is_finding = section_role(around) in (Role.DIAGNOSIS, Role.ADDENDUM) and not (leads_on or names_sample)
            last = (match["last"] or first).upper()
            follows = is_finding and layout.names_procedure(text[max(begin - _TITLE // 2, begins[index]) : begin])
            yield _Marker(begin, end, first, last, is_labelled, index, is_finding, names_sample and leads_on, follows)


def _runs(markers: Sequence[_Marker], series: Sequence[str]) -> list[list[_Marker]]:
    """Markers that follow each other in one series, such as A, B, C."""
    runs: list[list[_Marker]] = []
    for marker in markers:
        if marker.first in series and marker.last in series:
            place = series.index(marker.first)
            # A run goes on after a list of its own findings, or a stray number, in the same section.
            open_runs = [run for run in runs[-_OPEN_RUNS:] if run is runs[-1] or run[-1].section == marker.section]
            fitting = [run for run in open_runs if series.index(run[-1].last) + 1 == place]
            alike = [run for run in fitting if run[-1].is_labelled == marker.is_labelled]
            if fitting and (alike or not marker.is_labelled or len(open_runs) == 1):
                (alike or fitting)[-1].append(marker)
            elif not runs or place <= series.index(runs[-1][-1].last) or marker.is_heading:
                runs.append([marker])
    return runs


def _end_of_run(text: str, run: Sequence[_Marker], sections: Sequence[Part], begins: Sequence[int]) -> int:
    """The last specimen takes in the sections that the others have, as when each has its own diagnosis."""
    first, last = bisect_left(begins, run[0].begin), bisect_left(begins, run[-1].end)
    shared = {section.name for section in sections[first:last]}
    for section in sections[last : last + len(shared) + 1]:
        if section.name not in shared:
            return section.begin
        shared.remove(section.name)
    return len(text)
