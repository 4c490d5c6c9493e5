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
_TITLE = 300


class _Marker(NamedTuple):
    begin: int
    end: int
    #: The same, except in a range such as "A-C)".
    first: str
    last: str
    is_labelled: bool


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
    names: set[str] = set()
    for run in sorted(
        (run for series in _SERIES for run in _runs(markers, series)), key=lambda run: (run[0].begin, -len(run))
    ):
        is_list = run[0].first in names or (len(run) > 1 and any(run[0].first == series[0] for series in _SERIES))
        ends = [*(marker.begin for marker in run[1:]), _end_of_run(text, run, sections, begins)]
        is_inside_another = found and run[0].begin < found[-1].end
        is_of_tissue = (
            is_pathology or run[0].is_labelled or layout.names_tissue(text[run[0].begin : run[0].end + _TITLE])
        )
        if is_list and is_of_tissue and not is_inside_another:
            for marker, end in zip(run, ends, strict=True):
                name = marker.first if marker.first == marker.last else f"{marker.first}-{marker.last}"
                found.append(Part(marker.begin, marker.begin + len(text[marker.begin : end].rstrip()), name))
                names.add(name)
    return found


def _markers(language: Language, text: str, sections: Sequence[Part], begins: Sequence[int]) -> Iterator[_Marker]:
    for match in language.get(_marker_pattern).finditer(text):
        begin, end = match.span("marker")
        index = bisect_right(begins, begin) - 1
        around = sections[index].name if index >= 0 and begin < sections[index].end else None
        following = sections[index + 1] if index + 1 < len(sections) else None
        numbers_a_heading = following and following.begin <= end + 2 and not match["label"]
        if section_role(around) in _DESCRIBING and not numbers_a_heading:
            first = match["first"].upper()
            yield _Marker(begin, end, first, (match["last"] or first).upper(), bool(match["label"]))


def _runs(markers: Sequence[_Marker], series: Sequence[str]) -> list[list[_Marker]]:
    """Markers that follow each other in one series, such as A, B, C."""
    runs: list[list[_Marker]] = []
    for marker in markers:
        if marker.first in series and marker.last in series:
            previous = runs[-1][-1] if runs else None
            if previous and series.index(marker.first) == series.index(previous.last) + 1:
                runs[-1].append(marker)
            elif not previous or series.index(marker.first) <= series.index(previous.last):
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
