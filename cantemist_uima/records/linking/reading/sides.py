"""Gives each site its side."""

from bisect import bisect_right
from dataclasses import replace

from cantemist_uima.core.labels import LATERALITY
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.topography import OPPOSITE_SIDE
from cantemist_uima.records.linking.reading.cues import Cue, has_cue
from cantemist_uima.records.linking.reading.places import Place
from cantemist_uima.records.linking.reading.report import Report

#: Where a tumour on the other side is a tumour, and not a metastasis: breast, ovary, testis and kidney.
_TWO_PRIMARIES = ("C50", "C56", "C62", "C64")


def add_sides(report: Report, places: list[Place]) -> None:
    """A side's mention covers the sites that it is said of."""
    ends = [place.finding.end for place in places]
    for side in report.layers[LATERALITY]:
        first = bisect_right(ends, side.begin)
        for place in places[first : first + 3]:
            if place.finding.begin < side.end:
                place.side = side
    _add_opposite_sides(report, places)


def _add_opposite_sides(report: Report, places: list[Place]) -> None:
    """As in "the contralateral breast"."""
    last: dict[str, str] = {}
    for place in places:
        organ, site = place.code[:3], place.finding
        if place.side:
            last[organ] = place.side.value
        elif last.get(organ) in OPPOSITE_SIDE and organ in _TWO_PRIMARIES:
            beside = report.words(site, site.begin - tuning.TNM_REACH, site.end + 2)
            if has_cue(beside[-2:], Cue.OTHER_SIDE):
                place.side = replace(site, value=OPPOSITE_SIDE[last[organ]])
