"""How much each mention of a tumour's organ counts for its subsite and its side."""

from collections import defaultdict
from itertools import dropwhile
from typing import NamedTuple

from cantemist_uima.core.labels import SITE
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.corrections import is_corrected_primary
from cantemist_uima.records.linking.ranking.sites import NODES
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import STATING, Link, Place
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: The weight of a person's correction, which no number of other mentions reaches.
CORRECTION = 1000.0
_HILUM = "C34.0"
#: The nipple, the appendix and the urachus, which most specimens of their organ describe.
_LANDMARKS = ("C50.0", "C18.1", "C67.7")


class Vote(NamedTuple):
    place: Place
    weight: float


def votes_for(report: Report, cluster: Cluster, others: list[Cluster], places: list[Place]) -> list[Vote]:
    """The mentions of the tumour's organ, apart from those of another tumour in it."""
    rivals = {name for other in others if other.site == cluster.site for name in other.names}
    has_rivals = any(name.kind is not Kind.BENIGN for name in rivals)
    histology, names = cluster.best.histology, set(cluster.names)
    in_organ = [one for one in places if one.site_for(histology).startswith(cluster.site) and one.name not in rivals]
    by_link = _link_weights()
    weights = [
        CORRECTION if is_corrected_primary(place) else _weight(report, place, by_link[place.link], names, has_rivals)
        for place in in_organ
    ]
    return on_side([vote for vote in map(Vote, in_organ, weights) if vote.weight], cluster.side)


def on_side(votes: list[Vote], side: str | None) -> list[Vote]:
    """Without the mentions of the other side."""
    return [vote for vote in votes if not side or vote.place.side_value in (None, side)]


def gives_subsite(report: Report, place: Place, names: set[Name]) -> bool:
    """False for a landmark, for a specimen without the tumour, and for the place of another disease."""
    if place.name in names and place.link not in (Link.INVASION, Link.EN_BLOC):
        return True
    specimens, site = {name.finding.specimen for name in names}, place.finding
    is_specimen = site.is_procedure or (place.link is Link.MASS and site is report.layers[SITE][0])
    is_landmark = place.code in _LANDMARKS and not is_specimen
    if is_landmark or (site.specimen and specimens != {None} and site.specimen not in specimens):
        return False
    if ends := [name.finding.end for name in names if name.finding.sentence == site.sentence]:
        # As in "carcinoma of the colon, and a benign polyp in the sigmoid".
        between = report.words(site, min(ends), site.begin)
        rest = dropwhile(lambda word: Cue.CONJUNCTION not in word.groups, between)
        return all(Cue.OTHER_DISEASE not in word.groups for word in rest)
    return Cue.OTHER_DISEASE not in report.cues(site, tuning.DISEASE_REACH, tuning.DISEASE_REACH)


def _weight(report: Report, place: Place, weight: float, names: set[Name], has_rivals: bool) -> float:
    """`weight` is that of the mention's link."""
    if place.code == _HILUM:
        weight *= tuning.HILUM_FACTOR
    if place.link is Link.LOCATED and report.follows_colon(place.finding):
        weight *= tuning.FORM_FACTOR
    if place.finding.is_procedure:
        # An operation takes more than the tumour's own subsite.
        weight = min(weight, tuning.RESECTION_VOTE)
    if place.code.startswith(NODES) and place.link is not Link.CLEAR:
        return max(weight, tuning.LISTED_VOTE)
    if place.finding.role is Role.QUESTION:
        # The pathologist knows the subsite better than the request does.
        weight = min(weight, tuning.RESECTION_VOTE)
    if place.name in names:
        return weight
    if Cue.POLYP in report.cues(place.finding, tuning.QUALIFIER_REACH, tuning.QUALIFIER_REACH):
        weight *= tuning.UNTIED_FACTOR
    return weight * _untied_factor(place, has_rivals)


def _link_weights() -> dict[Link, float]:
    """The other links say nothing of where in the organ the tumour is."""
    return defaultdict(float) | {
        **dict.fromkeys((*STATING, Link.LOCATED), tuning.STATED_VOTE),
        Link.EN_BLOC: tuning.MASS_VOTE,
        Link.MASS: tuning.MASS_VOTE,
        Link.RESECTION: tuning.RESECTION_VOTE,
        Link.SAMPLE: tuning.SAMPLE_VOTE,
        Link.LISTED: tuning.LISTED_VOTE,
        Link.PLAIN: tuning.PLAIN_VOTE,
        Link.EXAMINATION: tuning.EXAMINATION_VOTE,
        Link.MASSES: tuning.MASSES_VOTE,
        Link.INVASION: tuning.INVASION_VOTE,
    }


def _untied_factor(place: Place, has_rivals: bool) -> float:
    """For a mention that the words do not tie to this tumour."""
    if place.name and (place.name.kind is Kind.BENIGN or place.name.finding.negated):
        return 0.0
    if place.name and place.name.kind is Kind.CANCER:
        return tuning.OTHER_CANCER_FACTOR
    # What is found years later is more often a recurrence.
    is_another_time = place.finding.role in (Role.HISTORY, Role.COURSE)
    return tuning.UNTIED_FACTOR ** (is_another_time + has_rivals)
