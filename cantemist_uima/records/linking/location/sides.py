"""The side of a tumour."""

from collections import defaultdict
from dataclasses import replace

from cantemist_uima.core.labels import LATERALITY
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.spread import is_far_organ
from cantemist_uima.records.linking.location.votes import Vote
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.places import LOCATING, STATING, Link, Place
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: Where else a growth gives the side of the ovary, the testis, the lung and the upper urinary tract.
_SAME_SIDE = {
    "C56": ("C57",),
    "C62": ("C63",),
    "C34": ("C76.1",),
    **dict.fromkeys(("C65", "C66"), ("C64", "C65", "C66", "C68")),
}
_GROWTH_LINKS = (Link.MASS, Link.MASSES, Link.LOCATED, Link.HEADING, Link.EN_BLOC, Link.RESECTION)
_OVARY_LINKS = (*LOCATING, Link.LISTED, Link.INVASION, Link.SPREAD, Link.PLAIN)
_SIDES = frozenset((Cue.RIGHT, Cue.LEFT))
_PLEURA, _OVARY = "C38.4", "C56"
#: Each organ whose tumour may be bilateral, with the codes that name it. In a lung the other side is a metastasis.
_BILATERAL = {_OVARY: (_OVARY, "C57"), **{organ: (organ,) for organ in ("C50", "C57", "C62", "C64", "C69", "C74")}}


def side_of(report: Report, cluster: Cluster, votes: list[Vote], places: list[Place], is_alone: bool) -> Finding | None:
    """A person's side, a form's "Side: left", the side that most mentions give, or else that of an organ nearby.

    `is_alone` says that the report has no other cancer, which a form's side might be of.
    """
    sides = [side for side in report.layers[LATERALITY] if side.value and not side.negated]
    in_forms = [side for side in sides if is_alone and not side.code]
    own = {*in_forms, *(vote.place.side for vote in votes)}
    corrected = [side for side in sides if side.is_correction and side in own]
    stated = next(iter(corrected + in_forms), None)
    return (
        stated
        or _both_sides(report, cluster, places)
        or _voted_side(votes)
        or _side_nearby(report, cluster.site, places, is_alone)
    )


def only_side(report: Report, cluster: Cluster, places: list[Place]) -> Finding | None:
    """A pathology report that speaks of one side throughout is of that side, unless it is a metastasis's."""
    if not report.is_of_pathology or report.is_reviewed or all(name.is_secondary for name in cluster.names):
        return None
    if any(place.side and is_far_organ(cluster.site, place.code) for place in places):
        return None
    named = {side: word for word in reversed(report.read(0, len(report.text))) for side in word.groups & _SIDES}
    if len(named) != 1:
        return None
    ((side, word),) = named.items()
    return report.bare_finding(word, side)


def _both_sides(report: Report, cluster: Cluster, places: list[Place]) -> Finding | None:
    """The tumour is diagnosed on each side of an organ in which that makes it bilateral."""
    if cluster.site not in _BILATERAL:
        return None
    sides = {place.side.value: place.side for place in places if place.side and _is_involved(report, cluster, place)}
    if {"right", "left"} <= sides.keys():
        return replace(max(sides.values(), key=lambda side: side.begin), value="bilateral")
    return sides.get("bilateral")


def _is_involved(report: Report, cluster: Cluster, place: Place) -> bool:
    """Whether the words affirm the tumour at this place in its own organ."""
    site, links = place.finding, _OVARY_LINKS if cluster.site == _OVARY else (*STATING, Link.LOCATED)
    # An operation or a specimen of both sides does not say that the tumour is on both.
    if not site.affirmed or (place.side_value == "bilateral" and (site.is_procedure or place.link is Link.EN_BLOC)):
        return False
    if report.is_after_doubt(site):
        return False
    is_linked = place.link in links or (place.link is Link.RESECTION and site.historical)
    is_in_organ = is_linked and place.code.startswith(_BILATERAL[cluster.site])
    return is_in_organ and (place.name in cluster.names or _has_same_tumour(report, place))


def _has_same_tumour(report: Report, place: Place) -> bool:
    """As in "Left ovary: the same tumour"."""
    cues = report.cues(place.finding, after=tuning.SPREAD_REACH)
    is_stated = Cue.SAME_TUMOUR in cues and cues.isdisjoint((Cue.DENIAL, Cue.OTHER_DISEASE))
    return is_stated and not report.is_after_denial(place.finding)


def _voted_side(votes: list[Vote]) -> Finding | None:
    # "Both breasts" is mostly said of a test.
    sided = [
        (place.side, weight)
        for place, weight in votes
        if place.side and place.side.value and (place.side.value != "bilateral" or weight >= tuning.MASS_VOTE)
    ]
    tally: dict[str, float] = defaultdict(float)
    for side, weight in sided:
        tally[side.value] += weight
    return max(sided, key=lambda pair: (tally[pair[0].value], pair[1]))[0] if sided else None


def _side_nearby(report: Report, organ: str, places: list[Place], is_alone: bool) -> Finding | None:
    nearby = [one for one in places if one.code.startswith(_SAME_SIDE.get(organ, ())) and one.link in _GROWTH_LINKS]
    # What a scan called a metastasis may have proved to be this tumour.
    nearby += [place for place in places if place.code.startswith(organ) and place.link is Link.SPREAD and not is_alone]
    if _PLEURA.startswith(organ):
        # An effusion gives the side of the pleura.
        nearby += [place for place in places if place.code == _PLEURA]
    return next((place.side for place in nearby if place.side and not report.is_after_denial(place.finding)), None)
