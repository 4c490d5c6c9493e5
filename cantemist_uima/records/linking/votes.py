"""How much each mention of a tumour's organ counts for its subsite and its side."""

from typing import NamedTuple

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.clusters import Cluster
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.places import STATING, Link, Place
from cantemist_uima.records.linking.ranking import NODES

#: The weight of a person's correction, which no number of other mentions reaches.
CORRECTION = 1000.0
_HILUM = "C34.0"


class Vote(NamedTuple):
    place: Place
    weight: float


def votes_for(cluster: Cluster, clusters: list[Cluster], places: list[Place]) -> list[Vote]:
    """The mentions of the tumour's organ, apart from those of another tumour in it."""
    rivals = {name for other in clusters if other is not cluster and other.site == cluster.site for name in other.names}
    histology, names = cluster.best.histology, set(cluster.names)
    in_organ = [one for one in places if one.site_for(histology).startswith(cluster.site) and one.name not in rivals]
    votes = [Vote(place, _weight(place, names, bool(rivals))) for place in in_organ]
    return on_side([vote for vote in votes if vote.weight], cluster.side)


def on_side(votes: list[Vote], side: str | None) -> list[Vote]:
    """Without the mentions of the other side."""
    return [vote for vote in votes if not side or vote.place.side_value in (None, side)]


def _weight(place: Place, names: set[Name], has_rivals: bool) -> float:
    if place.finding.is_correction and place.link not in (Link.SPREAD, Link.CLEAR):
        return CORRECTION
    weight = _link_weight(place.link) * (tuning.HILUM_FACTOR if place.code == _HILUM else 1)
    if place.finding.is_procedure:
        # An operation takes more than the tumour's own subsite.
        weight = min(weight, tuning.MASS_VOTE)
    if place.code.startswith(NODES) and place.link is not Link.CLEAR:
        return max(weight, tuning.LISTED_VOTE)
    return weight if place.name in names else weight * _untied_factor(place, has_rivals)


def _link_weight(link: Link) -> float:
    """Other links say nothing of where in the organ the tumour is."""
    if link in STATING or link is Link.LOCATED:
        return tuning.STATED_VOTE
    return {
        Link.MASS: tuning.MASS_VOTE,
        Link.RESECTION: tuning.RESECTION_VOTE,
        Link.SAMPLE: tuning.SAMPLE_VOTE,
        Link.LISTED: tuning.LISTED_VOTE,
        Link.PLAIN: tuning.PLAIN_VOTE,
        Link.EXAMINATION: tuning.EXAMINATION_VOTE,
        Link.MASSES: tuning.MASSES_VOTE,
        Link.INVASION: tuning.INVASION_VOTE,
    }.get(link, 0.0)


def _untied_factor(place: Place, has_rivals: bool) -> float:
    """For a mention that the words do not tie to this tumour."""
    if place.name and place.name.kind in (Kind.CANCER, Kind.BENIGN):
        return 0.0 if place.name.kind is Kind.BENIGN or place.name.finding.negated else tuning.OTHER_CANCER_FACTOR
    # What is found years later is more often a recurrence.
    is_another_time = place.finding.role in (Role.HISTORY, Role.COURSE)
    return tuning.UNTIED_FACTOR ** (is_another_time + has_rivals)
