"""A tumour's subsite and side, once its organ is known."""

from collections import defaultdict
from typing import NamedTuple

from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import is_paired, needs_side
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.topography import parts_of, unspecified_subsite
from cantemist_uima.oncology.tumour import UNKNOWN_SITE
from cantemist_uima.records.linking.location.sides import only_side, side_of
from cantemist_uima.records.linking.location.votes import CORRECTION, Vote, gives_subsite, on_side, votes_for
from cantemist_uima.records.linking.ranking.sites import NODES, UNKNOWN
from cantemist_uima.records.linking.reading.names import Kind
from cantemist_uima.records.linking.reading.places import NAMING, STATING, Link, Place
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

_COLON, _SEVERAL_NODE_REGIONS = "C18.9", "C77.8"
#: In the liver, the blood, the retina and the adrenal gland, the histology gives the subsite.
_SUBSITE_BY_HISTOLOGY = ("C22", "C42", "C69.2", "C74")
#: ICD-O keeps the curvatures of the stomach for a tumour that no part of it is named for.
_LAST_RESORTS = ("C16.5", "C16.6")
#: The digestive and the respiratory tract.
_TRACTS = ("C26", "C39")
_GROWTH_LINKS = (*STATING, Link.LOCATED, Link.MASS)


class Location(NamedTuple):
    site: str
    #: The words that give the site. None if only the histology does.
    source: Finding | None
    side: Finding | None


def locate(report: Report, cluster: Cluster, others: list[Cluster], places: list[Place]) -> Location:
    if cluster.site == UNKNOWN:
        return _unknown_primary(places)
    votes = votes_for(report, cluster, others, places)
    is_alone = all(other.best.kind is Kind.BENIGN for other in others)
    side = side_of(report, cluster, votes, places, is_alone)
    if side and side.value != "bilateral":
        votes = on_side(votes, side.value)
    location = Location(*_subsite(report, cluster, votes), side)
    if is_alone:
        location = _in_separately_coded_part(location, cluster, places)
        if not location.side and needs_side(location.site):
            location = location._replace(side=only_side(report, cluster, places))
    has_side = location.side and (is_paired(location.site) or location.side.by_person)
    return location if has_side else location._replace(side=None)


def _unknown_primary(places: list[Place]) -> Location:
    """A tumour that is only known to be of digestive or respiratory origin has a code of its own."""
    for place in places:
        is_tract = place.code.startswith(_TRACTS) and place.link in NAMING
        if (is_tract or place.code.startswith(UNKNOWN)) and not place.finding.negated:
            return Location(place.code, place.finding, None)
    return Location(UNKNOWN_SITE, None, None)


def _in_separately_coded_part(location: Location, cluster: Cluster, places: list[Place]) -> Location:
    """A carcinoma "of the oropharynx" with a growth in the tonsil is of the tonsil."""
    site, source, side = location
    if source and source.by_person:
        return location
    # The rectum is often named as the colon's neighbour, so its words must be the tumour's own.
    growths = [one for one in places if one.link in _GROWTH_LINKS and (site != _COLON or one.name in cluster.names)]
    parts = (place for place in growths if place.code.startswith(parts_of(site)))
    return next((Location(part.code, part.finding, part.side or side) for part in parts), location)


def _subsite(report: Report, cluster: Cluster, votes: list[Vote]) -> tuple[str, Finding | None]:
    """The site, and the mention with the heaviest vote for it or else for the organ."""
    histology = cluster.best.histology
    if corrected := next((vote.place for vote in votes if vote.weight == CORRECTION), None):
        return corrected.site_for(histology), corrected.finding
    site = _elected(report, cluster, votes)
    cited = max(votes, key=lambda vote: (vote.place.site_for(histology) == site, vote.weight), default=None)
    return site, cited.place.finding if cited else None


def _elected(report: Report, cluster: Cluster, votes: list[Vote]) -> str:
    organ, histology, names = cluster.site, cluster.best.histology, set(cluster.names)
    default = unspecified = unspecified_subsite(organ)
    if (implied := implied_site(histology)).startswith(organ):
        if implied.startswith(_SUBSITE_BY_HISTOLOGY):
            return implied
        default = implied
    tally: dict[str, float] = defaultdict(float)
    for place, weight in votes:
        if (site := place.site_for(histology)) != unspecified and gives_subsite(report, place, names):
            tally[site] += weight
    site, weight = max(tally.items(), key=_rank, default=(default, 0.0))
    if weight < tuning.SUBSITE_VOTES:
        return default
    return _SEVERAL_NODE_REGIONS if organ == NODES and len(tally) > 1 else site


def _rank(tallied: tuple[str, float]) -> tuple[bool, float]:
    site, weight = tallied
    return weight >= tuning.MASS_VOTE and site not in _LAST_RESORTS, weight
