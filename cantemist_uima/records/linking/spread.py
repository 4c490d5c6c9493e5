"""Finds the statements that a tumour has spread beyond its regional nodes.

Each rests on a mention, never on bare words, so that a mention which a person has deleted says nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from cantemist_uima.core.labels import STAGE, TNM
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.groups import is_haematological
from cantemist_uima.oncology.spread import (
    as_nodes,
    can_grow_into,
    is_distant_node,
    is_distant_site,
    is_far_organ,
    stage_means_spread,
)
from cantemist_uima.oncology.tnm import distant_metastasis
from cantemist_uima.records.linking.denials import is_denied_after_stage, is_denied_at, is_denied_outright
from cantemist_uima.records.linking.reading.cues import NODES, Cue, sites_in
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Link, Place
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.tumours.clusters import Cluster
from cantemist_uima.records.linking.values import Owners

_LUNG, _BREAST, _NERVOUS_SYSTEM = "C34", "C50", ("C70", "C71", "C72")
#: Soft tissue, regions of the body and lymph nodes.
_SURROUNDINGS = ("C49", "C76", "C77")
_SPREADING = (Link.SPREAD, Link.RELAPSE)
#: The links by which a tumour may be at a site other than its own.
_GROWING = (*_SPREADING, Link.INVASION, Link.MASSES, Link.HEADING, Link.SAMPLE)
_TAKING = (Link.SAMPLE, Link.RESECTION, Link.HEADING, Link.EN_BLOC)
#: In characters. It reaches the start of an adjective that follows a finding.
_WORD_AFTER = 2
#: "In 3 of 12", or "3/12", which counts nodes.
_COUNT = re.compile(r"\W{0,3}(?:[^\W\d]{1,3} )?\(?\d{1,2} ?(?:/|[^\W\d]{2,3}) ?\d{1,2}\b(?![/.-]\d)")


class Metastasis(NamedTuple):
    #: The words that affirm it.
    finding: Finding
    #: None where they do not say, as for an M1 or "metastatic disease".
    place: Place | None = None


_Statements = Iterator[tuple[Cluster, Metastasis]]


class SpreadFinder:
    def __init__(self, report: Report, names: list[Name], places: list[Place], owners: Owners) -> None:
        self._report, self._names, self._places, self._owners = report, names, places, owners

    def find(self, specimen: Place | None) -> dict[Cluster, list[Metastasis]]:
        """For each solid tumour that has spread, every statement of it, in text order."""
        statements = [*self._by_stage(), *self._by_place(), *self._by_specimen(specimen), *self._by_wording()]
        found = defaultdict(list)
        for cluster, metastasis in sorted(dict.fromkeys(statements), key=lambda pair: pair[1].finding.begin):
            if not is_haematological(cluster.best.histology):
                found[cluster].append(metastasis)
        return dict(found)

    def _by_stage(self) -> _Statements:
        categories = [(finding, distant_metastasis(finding.value)) for finding in self._report.layers[TNM]]
        for finding, category in categories:
            if finding.affirmed and category == "1":
                yield self._owners.spreading(finding), Metastasis(finding)
        without_spread = [finding for finding, category in categories if category == "0"]
        for stage in self._report.layers[STAGE]:
            cluster = self._owners.owner(stage)
            if stage.affirmed and stage_means_spread(cluster.site, stage.value):
                # Stage IV beside an M0 is locally advanced, whatever the site.
                is_local = any(_are_adjacent(stage, finding) for finding in without_spread)
                if not is_local and not is_denied_after_stage(self._report, stage, self._names):
                    yield cluster, Metastasis(stage)

    def _by_place(self) -> _Statements:
        # In "margins, and metastasis in two nodes", the site after the name is its place.
        followed = {one.name for one in self._places if one.name and one.finding.begin >= one.name.finding.begin}
        for place in (one for one in self._places if one.link in _GROWING):
            # The corpus codes "lung nodules" as metastases, with the site inside the name.
            name = place.within if place.link is Link.MASSES else place.name
            words = name.finding if name else place.finding
            is_before = name and name.kind is Kind.SPREAD and name in followed and place.finding.begin < words.begin
            is_affirmed = (name or place.is_spread_itself) and words.affirmed and place.finding.affirmed
            if is_affirmed and not is_before:
                yield from self._at(place, name, words)

    def _at(self, place: Place, name: Name | None, words: Finding) -> _Statements:
        # Under a report's title, before its conclusion, a cancer is the request's and not the specimen's.
        is_requested = place.link is Link.HEADING and words.role is None and self._report.has_conclusion
        cluster = self._owners.spreading(words)
        if (
            not is_requested
            and (_is_distant(place, name, cluster) or self._is_beyond_breast(place, cluster))
            and not is_denied_at(self._report, place, name)
            and not self._is_resected_with(place, words, cluster)
            and not any(map(self._is_direct, (place.finding, words)))
        ):
            yield cluster, Metastasis(words if name and name.kind is Kind.SPREAD else place.finding, place)

    def _is_beyond_breast(self, place: Place, cluster: Cluster) -> bool:
        """The mediastinal nodes share a code with the internal mammary ones, and the other axilla with the tumour's."""
        if cluster.site != _BREAST or not as_nodes(place.code) or place.link not in _SPREADING:
            return False
        return Cue.BEYOND_BREAST in self._report.cues(place.finding, after=_WORD_AFTER)

    def _is_resected_with(self, place: Place, words: Finding, cluster: Cluster) -> bool:
        """The primary's own operation takes its nodes, the tissue around it, and organs that it has grown into."""
        if not (specimens := self._specimens_of(cluster)):
            return False
        if place.code.startswith((*_SURROUNDINGS, cluster.site)):
            reach = tuning.TNM_REACH
            return any(Cue.BIOPSY not in self._report.cues(specimen, reach, reach) for specimen in specimens)
        in_line = [self._report.cues(one, tuning.SPREAD_REACH, tuning.SPREAD_REACH) for one in (place.finding, words)]
        is_neighbour = place.link is not Link.SPREAD and can_grow_into(cluster.site, place.code)
        return is_neighbour or any(Cue.REGIONAL in cues for cues in in_line)

    def _specimens_of(self, cluster: Cluster) -> list[Finding]:
        """Where a pathology report says that it has tissue of the primary's organ."""
        return [place.finding for place in self._taken if place.site_for(cluster.histology).startswith(cluster.site)]

    @cached_property
    def _taken(self) -> list[Place]:
        return [place for place in self._places if place.link in _TAKING and self._report.is_of_pathology]

    def _is_direct(self, finding: Finding) -> bool:
        return Cue.DIRECT in self._report.cues(finding, after=tuning.QUALIFIER_REACH)

    def _by_specimen(self, specimen: Place | None) -> _Statements:
        """A report whose only specimen is of the liver, say, and whose diagnosis is a tumour from elsewhere."""
        if not specimen or len(self._report.specimens) > 1:
            return
        for name in self._names:
            is_result = name.authority >= Authority.FINAL and name.finding.affirmed and not name.finding.historical
            cluster = self._owners.spreading(name.finding)
            is_own = is_result and name in cluster.names and not self._specimens_of(cluster)
            if is_own and is_far_organ(cluster.site, specimen.code):
                yield cluster, Metastasis(specimen.finding, specimen)

    def _by_wording(self) -> _Statements:
        """Metastases with no site."""
        placed = {place.name for place in self._places if place.link in _SPREADING}
        for name in self._names:
            if name.finding.affirmed and name.code.behaviour in "69" and name not in placed:
                cluster = self._owners.spreading(name.finding)
                if self._sounds_distant(name, cluster) and not is_denied_outright(self._report, name):
                    yield cluster, Metastasis(name.finding)

    def _sounds_distant(self, name: Name, cluster: Cluster) -> bool:
        report, finding, primary = self._report, name.finding, cluster.site
        own = report.cues(finding, after=tuning.QUALIFIER_REACH)
        # Beside a tumour of the brain, the bare word is the other possibility.
        if not name.says_spread or primary in _NERVOUS_SYSTEM:
            return Cue.DISTANT in own
        around = report.cues(finding, tuning.SPREAD_REACH, tuning.SPREAD_REACH)
        if Cue.DISTANT in around or any(is_distant_node(primary, nodes) for nodes in sites_in(own, NODES)):
            return True
        is_in_nodes = Cue.REGIONAL in around or sites_in(own, NODES) or _COUNT.match(report.text, finding.end)
        return not (is_in_nodes or finding.specimen or self._specimens_of(cluster))


def _are_adjacent(one: Finding, other: Finding) -> bool:
    return max(one.begin, other.begin) - min(one.end, other.end) < tuning.TNM_REACH


def _is_distant(place: Place, name: Name | None, cluster: Cluster) -> bool:
    if place.site_for(cluster.histology)[:3] == cluster.site != place.code[:3]:
        # It is another name for the primary's site, as "brain" is for a meningioma's.
        return False
    is_both_lungs = place.code[:3] == cluster.site == _LUNG and place.side_value == "bilateral"
    if is_both_lungs and not as_nodes(place.code):
        return place.link in (*_SPREADING, Link.MASSES)
    if name is None or _affirms_metastasis(place, name):
        return is_distant_site(cluster.site, place.code)
    return is_far_organ(cluster.site, place.code) and _affirms_growth(place, name, cluster)


def _affirms_metastasis(place: Place, name: Name) -> bool:
    """Whether the words call what is there a metastasis. A relapse in nodes is one too."""
    if as_nodes(place.code):
        return place.link in _SPREADING
    return place.link is Link.SPREAD and (name.kind is Kind.CANCER or name.says_spread or place.is_spread_itself)


def _affirms_growth(place: Place, name: Name, cluster: Cluster) -> bool:
    """Whether the tumour grows at the place, and does not just reach it."""
    if place.link in _SPREADING:
        return Cue.MASS not in name.cues
    if place.link is Link.INVASION:
        return name.is_secondary or name.code.behaviour == "6"
    return place.link is Link.MASSES or name in cluster.names
