"""The side of a tumour."""

from collections import defaultdict

from cantemist_uima.core.labels import LATERALITY
from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.places import Link, Place
from cantemist_uima.records.linking.report import Finding, Report
from cantemist_uima.records.linking.votes import Vote

#: Where else a growth gives the side of the ovary, the testis, the lung and the upper urinary tract.
_SAME_SIDE = {
    "C56": ("C57",),
    "C62": ("C63",),
    "C34": ("C76.1",),
    **dict.fromkeys(("C65", "C66"), ("C64", "C65", "C66", "C68")),
}
_GROWTH_LINKS = (Link.MASS, Link.MASSES, Link.LOCATED, Link.HEADING, Link.RESECTION)
_PLEURA = "C38.4"


def side_of(report: Report, organ: str, votes: list[Vote], places: list[Place], is_alone: bool) -> Finding | None:
    """A person's side, a form's "Side: left", the side that most mentions give, or else that of an organ nearby.

    `is_alone` says that the report has no other cancer, which a form's side might be of.
    """
    sides = [side for side in report.layers[LATERALITY] if side.value and not side.negated]
    in_forms = [side for side in sides if is_alone and not side.code]
    own = {*in_forms, *(vote.place.side for vote in votes)}
    corrected = [side for side in sides if side.is_correction and side in own]
    return next(iter(corrected + in_forms), None) or _voted_side(votes) or _side_nearby(organ, places)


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


def _side_nearby(organ: str, places: list[Place]) -> Finding | None:
    nearby = [one for one in places if one.code.startswith(_SAME_SIDE.get(organ, ())) and one.link in _GROWTH_LINKS]
    if _PLEURA.startswith(organ):
        # An effusion gives the side of the pleura.
        nearby += [place for place in places if place.code == _PLEURA]
    return next((place.side for place in nearby if place.side_value and not place.finding.negated), None)
