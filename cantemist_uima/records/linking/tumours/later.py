"""A biopsy of another organ, in a patient who has had a tumour before."""

import re
from collections.abc import Iterable
from math import inf

from cantemist_uima.oncology.groups import is_carcinoma, is_ill_defined
from cantemist_uima.oncology.spread import can_grow_into
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place
from cantemist_uima.records.linking.reading.report import Report

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
#: Lung, skin and ovary have both metastases and tumours of their own.
_EITHER = ("C34", "C44", "C56")
#: With the mediastinum, the retroperitoneum, soft tissue and nodes.
_USUAL_SPREAD = (*DISTANT_ORGANS, "C38", "C48", "C49", "C77", "C80")


def later_biopsies(report: Report, names: list[Name], places: list[Place]) -> dict[Name, Place]:
    """The diagnoses that follow a past tumour, each with its biopsy. No words call them spread of that tumour."""
    cancers = {name for name in names if name.kind is Kind.CANCER}
    past: dict[str, int] = {}
    found: dict[Name, Place] = {}
    for place in places:
        if (name := place.name) is None or name not in cancers:
            continue
        organ = place.site_for(name.histology)[:3]
        if place.link in NAMING and _is_past(report, name):
            past.setdefault(organ, name.finding.end)
        elif organ not in past and place.finding.begin > min(past.values(), default=inf):
            found |= {name: place} if _is_biopsy(report, place, name) else {}
    return found


def is_new_primary(name: Name, biopsy: Place, places: Iterable[Place]) -> bool:
    """The organ is no usual site of metastases, nor next to one that an earlier tumour is named after."""
    site = biopsy.site_for(name.histology)
    if site.startswith((*_USUAL_SPREAD, *_EITHER)) or is_ill_defined(biopsy.code) or not is_carcinoma(name.histology):
        return False
    earlier = {place.code[:3] for place in places if place.link in NAMING and place.finding.end < biopsy.finding.begin}
    return site_prior().is_plausible(name.histology, site) and not any(can_grow_into(one, site) for one in earlier)


def may_be_new_primary(biopsy: Place) -> bool:
    return biopsy.code.startswith(_EITHER) or not (biopsy.code.startswith(_USUAL_SPREAD) or is_ill_defined(biopsy.code))


def _is_past(report: Report, name: Name) -> bool:
    return name.finding.historical or bool(_YEAR.search(report.text, *name.finding.sentence))


def _is_biopsy(report: Report, place: Place, name: Name) -> bool:
    if place.link not in (Link.HEADING, Link.SAMPLE) or name.is_secondary or name.code.behaviour == "6":
        return False
    words = report.words(name.finding, *name.finding.sentence)
    return not any(word.groups & {Cue.SPREAD, Cue.SECONDARY, Cue.RELAPSE, Cue.ORIGIN} for word in words)
