"""A tumour's subsite and side, once its organ is known."""

from collections import defaultdict
from typing import NamedTuple

from cantemist_uima.core.labels import LATERALITY
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import is_paired
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.topography import unspecified_subsite
from cantemist_uima.oncology.tumour import UNKNOWN_SITE
from cantemist_uima.records.linking.clusters import Cluster
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.places import LOCATING, Link, Place
from cantemist_uima.records.linking.ranking import NODES, UNKNOWN
from cantemist_uima.records.linking.report import Finding, Report

#: What a mention of the organ counts for, by its link. Other links say nothing of where in it the tumour is.
_VOTES = {
    **dict.fromkeys((Link.NAMED, Link.ORIGIN, Link.LOCATED, Link.HEADING), 4.0),
    Link.MASS: 2.0,
    Link.RESECTION: 1.5,
    Link.SAMPLE: 1.0,
    Link.LISTED: 0.5,
    Link.PLAIN: 0.4,
    Link.EXAMINATION: 0.3,
    Link.MASSES: 0.2,
    Link.INVASION: 0.1,
}
_CORRECTION, _LEAST_FOR_SUBSITE = 1000.0, 0.35
#: Tumours of a lobe and their nodes reach the hilum and the main bronchus more often than they arise there.
_HILUM = "C34.0"
_PLEURA, _ADNEXA = "C38.4", "C57.4"
#: In the liver, the blood, the retina and the adrenal gland, the histology gives the subsite.
_SUBSITE_BY_HISTOLOGY = ("C22", "C42", "C69.2", "C74")
#: Where else a growth gives the side of the ovary, the testis, the lung and the upper urinary tract.
_SAME_SIDE = {
    "C56": ("C57",),
    "C62": ("C63",),
    "C34": ("C76.1",),
    **dict.fromkeys(("C65", "C66"), ("C64", "C65", "C66", "C68")),
}
#: Parts of a site that ICD-O codes apart: tonsil, base of the tongue, pyriform sinus, a limb, the ovary, the brain.
_PARTS = {"C10": ("C09", "C01"), "C02": ("C01",), "C13": ("C12",), "C41": ("C40",), "C57": ("C56",), "C72": ("C71",)}
_Votes = list[tuple[Place, float]]


class Location(NamedTuple):
    site: str
    #: The words that give the site. None if only the histology does.
    source: Finding | None
    side: Finding | None


def locate(report: Report, cluster: Cluster, clusters: list[Cluster], places: list[Place]) -> Location:
    if cluster.site == UNKNOWN:
        return _unknown_primary(places)
    votes = _votes(cluster, clusters, places)
    is_alone = all(other is cluster or other.best.kind is Kind.BENIGN for other in clusters)
    side = _stated_side(report, votes, is_alone) or _voted_side(votes) or _side_nearby(cluster, places)
    if side and side.value != "bilateral" and not side.is_correction:
        votes = [(place, vote) for place, vote in votes if _may_be_on(place, side.value)]
    site, source = _subsite(cluster.site, cluster.best.histology, votes)
    if (site.endswith("9") or site == _ADNEXA) and is_alone and not (source and source.by_person):
        parts = (one for one in places if one.link in LOCATING and one.code.startswith(_PARTS.get(cluster.site, ())))
        if part := next(parts, None):
            site, source, side = part.code, part.finding, part.side or side
    return Location(site, source, side if side and (is_paired(site) or side.by_person) else None)


def _unknown_primary(places: list[Place]) -> Location:
    """A tumour that is only known to be of digestive origin has a code of its own."""
    for place in places:
        is_tract = place.code.startswith(("C26", "C39")) and place.link in (Link.NAMED, Link.ORIGIN)
        if (is_tract or place.code.startswith(UNKNOWN)) and not place.finding.negated:
            return Location(place.code, place.finding, None)
    return Location(UNKNOWN_SITE, None, None)


def _may_be_on(place: Place, side: str | None) -> bool:
    return not side or not place.side or place.side.value == side


def _votes(cluster: Cluster, clusters: list[Cluster], places: list[Place]) -> _Votes:
    """The mentions of the tumour's organ, apart from those of another tumour in it."""
    rivals = {name for other in clusters if other is not cluster and other.site == cluster.site for name in other.names}
    histology, names = cluster.best.histology, set(cluster.names)
    votes = (
        (place, _vote(place, names, bool(rivals)))
        for place in places
        if place.site_for(histology).startswith(cluster.site) and place.name not in rivals
    )
    return [(place, vote) for place, vote in votes if vote and _may_be_on(place, cluster.side)]


def _vote(place: Place, names: set[Name], has_rivals: bool) -> float:
    if place.finding.is_correction and place.link not in (Link.SPREAD, Link.CLEAR):
        return _CORRECTION
    vote = _VOTES.get(place.link, 0.0) / (3 if place.code == _HILUM else 1)
    if place.finding.value == "procedure":
        # An operation takes more than the tumour's own subsite.
        vote = min(vote, _VOTES[Link.MASS])
    if place.code.startswith(NODES) and place.link is not Link.CLEAR:
        return max(vote, 0.5)
    if place.name in names:
        return vote
    if place.name and place.name.kind in (Kind.CANCER, Kind.BENIGN):
        return 0.0 if place.name.kind is Kind.BENIGN or place.name.finding.negated else vote / 2
    # What is found years later is more often a recurrence.
    is_another_time = place.finding.role in (Role.HISTORY, Role.COURSE)
    return vote / (4 if is_another_time else 1) / (4 if has_rivals else 1)


def _stated_side(report: Report, votes: _Votes, is_alone: bool) -> Finding | None:
    """A person's side, or else "Side: left" in a form, which belongs to no mention of a site."""
    sides = [side for side in report.layers[LATERALITY] if side.value and not side.negated]
    of_organ = {place.side for place, _ in votes}
    loose = [side for side in sides if is_alone and not side.code]
    corrected = (side for side in sides if side.is_correction and (side in of_organ or (is_alone and not side.code)))
    return next(corrected, next(iter(loose), None))


def _voted_side(votes: _Votes) -> Finding | None:
    # "Both breasts" is mostly said of a test.
    sided = [
        (place.side, vote)
        for place, vote in votes
        if place.side and place.side.value and (place.side.value != "bilateral" or vote >= _VOTES[Link.MASS])
    ]
    tally: dict[str, float] = defaultdict(float)
    for side, vote in sided:
        tally[side.value] += vote
    return max(sided, key=lambda pair: (tally[pair[0].value], pair[1]))[0] if sided else None


def _side_nearby(cluster: Cluster, places: list[Place]) -> Finding | None:
    nearby = (place for place in places if place.code.startswith(_SAME_SIDE.get(cluster.site, ())))
    growths = (
        place for place in nearby if place.link in (Link.MASS, Link.MASSES, Link.LOCATED, Link.HEADING, Link.RESECTION)
    )
    # An effusion gives the side of the pleura.
    effusions = (place for place in places if cluster.site == _PLEURA[:3] and place.code == _PLEURA)
    sides = (place.side for place in (*growths, *effusions) if not place.finding.negated)
    return next((side for side in sides if side and side.value), None)


def _subsite(organ: str, histology: str, votes: _Votes) -> tuple[str, Finding | None]:
    implied, unspecified = implied_site(histology) or "", unspecified_subsite(organ)
    default = implied if implied.startswith(organ) else unspecified
    tally: dict[str, float] = defaultdict(float)
    for place, vote in votes:
        if (site := place.site_for(histology)) != unspecified or vote == _CORRECTION:
            tally[site] += vote
    site = max(tally, key=lambda site: tally[site], default=default)
    if tally.get(site, 0) < _CORRECTION:
        if tally.get(site, 0) < _LEAST_FOR_SUBSITE or (
            default == implied and implied.startswith(_SUBSITE_BY_HISTOLOGY)
        ):
            site = default
        elif organ == NODES and len(tally) > 1:
            site = "C77.8"
    cited = [pair for pair in votes if pair[0].site_for(histology) == site] or votes
    return site, max(cited, key=lambda pair: pair[1])[0].finding if cited else None
