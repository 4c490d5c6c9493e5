"""Finds the statements that a tumour has spread beyond its regional nodes.

Each rests on a mention, never on bare words, so that a mention which a person has deleted says nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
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
from cantemist_uima.records.linking.observations import was_withdrawn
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
_TAKING = (Link.SAMPLE, Link.RESECTION, Link.HEADING, Link.EN_BLOC)
_SPREAD_CUES = frozenset((Cue.SPREAD, Cue.RELAPSE, Cue.SECONDARY))
_CLAUSE_ENDS = frozenset((Cue.STOP, Cue.CONJUNCTION))
#: After a denial of metastases, these do not narrow it to one place.
_UNQUALIFIED = frozenset((Cue.DISTANT, Cue.CONJUNCTION))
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
            # Stage IV beside an M0 is locally advanced, whatever the site.
            is_local = any(_are_adjacent(stage, finding) for finding in without_spread) or self._is_denied_after(stage)
            if stage.affirmed and not is_local and stage_means_spread(cluster.site, stage.value):
                yield cluster, Metastasis(stage)

    def _is_denied_after(self, stage: Finding) -> bool:
        """As in "stage IV, with no metastases". "With no brain metastases" leaves the other places open."""
        end = stage.sentence[1]
        name = next((one for one in self._names if stage.end <= one.finding.begin < end), None)
        if not name or not name.says_spread or not name.finding.negated:
            return False
        # "No new metastases" and "now with no metastases" take earlier ones for granted.
        before = self._report.words(stage, stage.end, name.finding.begin)[-2:]
        after = self._report.words(stage, name.finding.end, end)[:1]
        return all(word.groups for word in before) and all(word.groups & _UNQUALIFIED for word in after)

    def _by_place(self) -> _Statements:
        # In "margins, and metastasis in two nodes", the site after the name is its place.
        followed = {one.name for one in self._places if one.name and one.finding.begin >= one.name.finding.begin}
        for place in self._places:
            name = _name_at(place)
            words = name.finding if name else place.finding
            is_before = name and name.kind is Kind.SPREAD and name in followed and place.finding.begin < words.begin
            is_affirmed = (name or place.is_spread_itself) and words.affirmed and place.finding.affirmed
            if is_affirmed and not is_before and not self._is_denied(place, name):
                yield from self._at(place, name, words)

    def _is_denied(self, place: Place, name: Name | None) -> bool:
        """Whether the words around them take back a metastasis whose mentions are both affirmed."""
        is_after_denial = self._report.is_after_denial(place.finding)
        if not name:
            return is_after_denial
        # As in "the cancer has not spread to the liver". A name that is itself after the denial has its own status.
        if is_after_denial and not self._report.is_after_denial(name.finding):
            return True
        if name.kind is Kind.SPREAD:
            return self._is_unproven(name)
        # The word "metastases" still ties its site to a tumour after a person has deleted its mention.
        return self._holds_denial(name) or was_withdrawn(self._report, place.finding)

    def _is_unproven(self, name: Name) -> bool:
        """As in "nonspecific lung nodules" or "liver lesions are not metastatic". The corpus codes both as /6."""
        finding, reach = name.finding, tuning.SPREAD_REACH
        cues = self._report.cues(finding, after=reach)
        if cues.isdisjoint(_SPREAD_CUES):
            return Cue.UNPROVEN in cues
        words = (word.groups for word in self._report.words(finding, finding.begin, finding.end + reach))
        before = takewhile(_SPREAD_CUES.isdisjoint, words)
        return Cue.DENIAL in frozenset().union(*takewhile(_CLAUSE_ENDS.isdisjoint, before))

    def _holds_denial(self, name: Name) -> bool:
        """The taggers may take the whole of "carcinoma without metastases" for the name of a metastatic tumour."""
        words = self._report.words(name.finding, name.finding.begin, name.finding.end)
        pairs = pairwise(word.groups for word in words if Cue.FILLER not in word.groups)
        return any(first & {Cue.DENIAL, Cue.CLEAR} and Cue.SPREAD in second for first, second in pairs)

    def _at(self, place: Place, name: Name | None, words: Finding) -> _Statements:
        # Under a report's title, before its conclusion, a cancer is the request's and not the specimen's.
        is_requested = place.link is Link.HEADING and words.role is None and self._report.has_conclusion
        cluster = self._owners.spreading(words)
        if (
            not is_requested
            and (_is_distant(place, name, cluster) or self._is_beyond_breast(place, cluster))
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
            return not all(
                Cue.BIOPSY in self._report.cues(one, tuning.TNM_REACH, tuning.TNM_REACH) for one in specimens
            )
        in_line = [self._report.cues(one, tuning.SPREAD_REACH, tuning.SPREAD_REACH) for one in (place.finding, words)]
        is_neighbour = place.link is not Link.SPREAD and can_grow_into(cluster.site, place.code)
        return is_neighbour or any(Cue.REGIONAL in cues for cues in in_line)

    def _specimens_of(self, cluster: Cluster) -> list[Finding]:
        """Where a pathology report says that it has tissue of the primary's organ."""
        taken = (place for place in self._places if place.link in _TAKING and self._report.is_of_pathology)
        return [place.finding for place in taken if place.site_for(cluster.histology).startswith(cluster.site)]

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
            if name.finding.affirmed and name.code.behaviour in "69" and name not in placed and self._is_assessed(name):
                cluster = self._owners.spreading(name.finding)
                if not self._holds_denial(name) and self._sounds_distant(name, cluster):
                    yield cluster, Metastasis(name.finding)

    def _is_assessed(self, name: Name) -> bool:
        """False for a form's line such as "Distant metastasis: cannot be assessed"."""
        answer = self._report.read(name.finding.end, name.finding.end + tuning.QUALIFIER_REACH)
        return not any(Cue.UNASSESSED in word.groups for word in answer)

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


def _name_at(place: Place) -> Name | None:
    """The corpus codes "lung nodules" as metastases, with the site inside the name."""
    return place.within if place.link is Link.MASSES else place.name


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
    if place.link in (Link.HEADING, Link.SAMPLE):
        return name in cluster.names
    return place.link is Link.MASSES
