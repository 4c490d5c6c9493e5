"""A tumour's subsite and side, once its organ is known."""

from collections import defaultdict
from typing import NamedTuple

from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import is_paired
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.topography import unspecified_subsite
from cantemist_uima.oncology.tumour import UNKNOWN_SITE
from cantemist_uima.records.linking.clusters import Cluster
from cantemist_uima.records.linking.names import Kind
from cantemist_uima.records.linking.places import LOCATING, NAMING, Place
from cantemist_uima.records.linking.ranking import NODES, UNKNOWN
from cantemist_uima.records.linking.report import Finding, Report
from cantemist_uima.records.linking.sides import side_of
from cantemist_uima.records.linking.votes import CORRECTION, Vote, on_side, votes_for

_ADNEXA, _SEVERAL_NODE_REGIONS = "C57.4", "C77.8"
#: In the liver, the blood, the retina and the adrenal gland, the histology gives the subsite.
_SUBSITE_BY_HISTOLOGY = ("C22", "C42", "C69.2", "C74")
#: Parts of a site that ICD-O codes apart: tonsil, base of the tongue, pyriform sinus, a limb, the ovary, the brain.
_PARTS = {"C10": ("C09", "C01"), "C02": ("C01",), "C13": ("C12",), "C41": ("C40",), "C57": ("C56",), "C72": ("C71",)}


class Location(NamedTuple):
    site: str
    #: The words that give the site. None if only the histology does.
    source: Finding | None
    side: Finding | None


def locate(report: Report, cluster: Cluster, clusters: list[Cluster], places: list[Place]) -> Location:
    if cluster.site == UNKNOWN:
        return _unknown_primary(places)
    votes = votes_for(report, cluster, clusters, places)
    is_alone = all(other is cluster or other.best.kind is Kind.BENIGN for other in clusters)
    side = side_of(report, cluster, votes, places, is_alone)
    if side and side.value != "bilateral" and not side.is_correction:
        votes = on_side(votes, side.value)
    location = Location(*_subsite(cluster.site, cluster.best.histology, votes), side)
    if is_alone:
        location = _in_separately_coded_part(location, places)
    has_side = location.side and (is_paired(location.site) or location.side.by_person)
    return location if has_side else location._replace(side=None)


def _unknown_primary(places: list[Place]) -> Location:
    """A tumour that is only known to be of digestive or respiratory origin has a code of its own."""
    for place in places:
        is_tract = place.code.startswith(("C26", "C39")) and place.link in NAMING
        if (is_tract or place.code.startswith(UNKNOWN)) and not place.finding.negated:
            return Location(place.code, place.finding, None)
    return Location(UNKNOWN_SITE, None, None)


def _in_separately_coded_part(location: Location, places: list[Place]) -> Location:
    """A carcinoma "of the oropharynx" with a growth in the tonsil is of the tonsil."""
    site, source, side = location
    if not (site.endswith("9") or site == _ADNEXA) or (source and source.by_person):
        return location
    parts = (place for place in places if place.link in LOCATING and place.code.startswith(_PARTS.get(site[:3], ())))
    return next((Location(part.code, part.finding, part.side or side) for part in parts), location)


def _subsite(organ: str, histology: str, votes: list[Vote]) -> tuple[str, Finding | None]:
    tally: dict[str, float] = defaultdict(float)
    for place, weight, gives_subsite in votes:
        site = place.site_for(histology)
        if (gives_subsite and site != unspecified_subsite(organ)) or weight == CORRECTION:
            tally[site] += weight
    site = _elected(organ, histology, tally)
    cited = [vote for vote in votes if vote.place.site_for(histology) == site] or votes
    return site, max(cited, key=lambda vote: vote.weight).place.finding if cited else None


def _elected(organ: str, histology: str, tally: dict[str, float]) -> str:
    implied = implied_site(histology) or ""
    default = implied if implied.startswith(organ) else unspecified_subsite(organ)
    site, weight = max(tally.items(), key=lambda item: item[1], default=(default, 0.0))
    if weight >= CORRECTION:
        return site
    if weight < tuning.SUBSITE_VOTES or (default == implied and implied.startswith(_SUBSITE_BY_HISTOLOGY)):
        return default
    return _SEVERAL_NODE_REGIONS if organ == NODES and len(tally) > 1 else site
