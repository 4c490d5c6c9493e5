"""A biopsy of another organ, in a patient who has had a tumour before."""

import re

from cantemist_uima.oncology.groups import is_carcinoma, is_ill_defined
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place
from cantemist_uima.records.linking.reading.report import Report

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
#: Lung, skin and ovary have both metastases and tumours of their own.
_EITHER = ("C34", "C44", "C56")
#: With the mediastinum, the retroperitoneum, soft tissue and nodes.
_USUAL_SPREAD = (*DISTANT_ORGANS, "C38", "C48", "C49", "C77")
_SPREAD_CUES = frozenset((Cue.SPREAD, Cue.SECONDARY, Cue.RELAPSE, Cue.ORIGIN))


def later_biopsies(report: Report, names: list[Name], places: list[Place]) -> dict[Name, Place]:
    """The diagnoses that follow a past tumour, each with its biopsy. No words call them spread of that tumour."""
    own, follows_past, found = set(names), False, {}
    for place in places:
        if (name := place.name) not in own:
            continue
        if place.link in NAMING:
            follows_past |= _is_past(report, name)
        elif follows_past and place.link in (Link.HEADING, Link.SAMPLE) and not _is_called_spread(report, name):
            found[name] = place
    return found


def new_primaries(report: Report, names: list[Name], places: list[Place]) -> dict[Name, Place]:
    """The later biopsies that are of a new tumour beyond doubt."""
    biopsies = later_biopsies(report, names, places)
    return {name: biopsy for name, biopsy in biopsies.items() if _is_new_primary(name, biopsy)}


def may_be_new_primary(biopsy: Place) -> bool:
    return biopsy.code.startswith(_EITHER) or not (biopsy.code.startswith(_USUAL_SPREAD) or is_ill_defined(biopsy.code))


def _is_new_primary(name: Name, biopsy: Place) -> bool:
    """The organ is no usual site of metastases, and has carcinomas of this type."""
    if not may_be_new_primary(biopsy) or biopsy.code.startswith(_EITHER) or not is_carcinoma(name.histology):
        return False
    return site_prior().is_plausible(name.histology, biopsy.site_for(name.histology))


def _is_past(report: Report, name: Name) -> bool:
    return name.finding.historical or bool(_YEAR.search(report.text, *name.finding.sentence))


def _is_called_spread(report: Report, name: Name) -> bool:
    words = report.words(name.finding, *name.finding.sentence)
    return name.code.behaviour == "6" or any(word.groups & _SPREAD_CUES for word in words)
