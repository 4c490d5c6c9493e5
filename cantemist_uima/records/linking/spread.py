"""Whether a report affirms spread beyond a tumour's regional nodes.

Only mentions count, never bare words, so that one which a person has deleted says nothing.
"""

from collections.abc import Iterator

from cantemist_uima.core.labels import STAGE, TNM
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import are_neighbours, is_haematological, site_group
from cantemist_uima.oncology.staging import is_distant_node, stage_means_spread
from cantemist_uima.oncology.tnm import distant_metastasis
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.clusters import Cluster
from cantemist_uima.records.linking.cues import Cue
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.places import Link, Place
from cantemist_uima.records.linking.ranking import NODES, UNKNOWN
from cantemist_uima.records.linking.report import Finding, Report
from cantemist_uima.records.linking.values import Owners

#: A metastasis within these is distant, though it has the primary's code: the other lung, another bone.
_SPREAD_WITHIN = ("C34", "C40", "C41", "C44", "C48", "C49")
#: A metastasis in the mediastinum or the retroperitoneum is in their nodes. One in a region is at least that far.
_AS_NODES = {
    **dict.fromkeys(("C38.1", "C38.2", "C38.3", "C76.1"), "C77.1"),
    **dict.fromkeys(("C48.0", "C76.2"), "C77.2"),
    "C76.0": "C77.0",
    "C76.3": "C77.5",
}
_TELLING = (Link.SPREAD, Link.RELAPSE, Link.INVASION, Link.HEADING, Link.SAMPLE, Link.MASSES)
_NERVOUS_SYSTEM, _LUNG = ("C70", "C71", "C72"), "C34"


def distant_spread(report: Report, names: list[Name], places: list[Place], owners: Owners) -> dict[Cluster, Finding]:
    """For each tumour that has spread, the first words that say so."""
    statements = [
        *_by_stage(report, owners),
        *_by_place(report, places, owners),
        *_by_wording(report, names, places, owners),
    ]
    statements.sort(key=lambda statement: -statement[0].begin)
    return {cluster: finding for finding, cluster in statements if not is_haematological(cluster.best.histology)}


def _by_stage(report: Report, owners: Owners) -> Iterator[tuple[Finding, Cluster]]:
    without_spread: set[int] = set()
    for finding in report.layers[TNM]:
        category = distant_metastasis(finding.value)
        if finding.affirmed and category == "1":
            yield finding, owners.spreading(finding)
        elif category == "0":
            without_spread |= {finding.begin, finding.end}
    for finding in report.layers[STAGE]:
        # Stage IV beside an M0 is locally advanced, whatever the site.
        if not without_spread.isdisjoint(range(finding.begin - tuning.TNM_REACH, finding.end + tuning.TNM_REACH)):
            continue
        if finding.affirmed and stage_means_spread((cluster := owners.owner(finding)).site, finding.value):
            yield finding, cluster


def _by_place(report: Report, places: list[Place], owners: Owners) -> Iterator[tuple[Finding, Cluster]]:
    with_origin = {place.name for place in places if place.link is Link.ORIGIN}
    for place, name in _tied_places(places):
        cluster = owners.spreading(name.finding)
        is_distant = _is_distant(place, name, cluster, name in with_origin)
        if is_distant and Cue.DIRECT not in report.cues(place.finding, after=2 * tuning.TNM_REACH):
            yield name.finding if name.kind is Kind.SPREAD else place.finding, cluster


def _tied_places(places: list[Place]) -> Iterator[tuple[Place, Name]]:
    """The affirmed places that may hold a metastasis, each with the name of what is there."""
    # In "margins, and metastasis in two nodes", the site after the name is its place.
    followed = {place.name for place in places if place.name and place.finding.begin >= place.name.finding.begin}
    for place in places:
        name = _name_at(place)
        if name and name.finding.affirmed and place.finding.affirmed and place.link in _TELLING:
            is_before = name.kind is Kind.SPREAD and name in followed and place.finding.begin < name.finding.begin
            if not is_before:
                yield place, name


def _name_at(place: Place) -> Name | None:
    """The corpus codes "lung nodules" as metastases, with the site inside the name."""
    is_implicit = place.link is Link.MASSES and place.within and place.within.kind is Kind.SPREAD
    return place.within if is_implicit else place.name


def _is_distant(place: Place, name: Name, cluster: Cluster, has_origin: bool) -> bool:
    is_own_organ = site_group(place.code) == site_group(cluster.site)
    is_far = place.code.startswith(DISTANT_ORGANS) and not is_own_organ and cluster.site not in _NERVOUS_SYSTEM
    if is_own_organ and cluster.site == _LUNG and place.side_value == "bilateral":
        return place.link in (Link.SPREAD, Link.RELAPSE, Link.MASSES)
    if place.link is Link.INVASION:
        return is_far and (name.is_secondary or name.code.behaviour == "6")
    if place.link in (Link.HEADING, Link.SAMPLE):
        return is_far and (has_origin or cluster.site == UNKNOWN)
    return is_far if place.link is Link.MASSES else _is_distant_spread(place, name, cluster, is_far)


def _is_distant_spread(place: Place, name: Name, cluster: Cluster, is_far: bool) -> bool:
    """For a place that the words call one of spread or relapse."""
    site, is_own_organ = _AS_NODES.get(place.code, place.code), site_group(place.code) == site_group(cluster.site)
    if site.startswith(NODES) and not is_own_organ:
        return (name.says_spread or name.code.behaviour == "6") and is_distant_node(cluster.site, site)
    if place.link is Link.RELAPSE or not (name.kind is Kind.CANCER or name.says_spread):
        return is_far and Cue.MASS not in name.cues
    if is_own_organ:
        return cluster.site in _SPREAD_WITHIN
    return is_far or not (site.startswith("C76") or are_neighbours(site, cluster.site))


def _by_wording(
    report: Report, names: list[Name], places: list[Place], owners: Owners
) -> Iterator[tuple[Finding, Cluster]]:
    """Metastases with no site."""
    placed = {place.name for place in places if place.link in (Link.SPREAD, Link.RELAPSE)}
    for name in names:
        if (
            name.finding.affirmed
            and name.code.behaviour in "69"
            and name not in placed
            and _sounds_distant(report, name)
        ):
            cluster = owners.spreading(name.finding)
            # Beside a tumour of the brain, the bare word is the other possibility.
            if cluster.site not in _NERVOUS_SYSTEM or Cue.DISTANT in name.cues:
                yield name.finding, cluster


def _sounds_distant(report: Report, name: Name) -> bool:
    if not name.says_spread:
        return Cue.DISTANT in report.cues(name.finding, 0, 20)
    around = report.cues(name.finding, tuning.SPREAD_REACH, tuning.SPREAD_REACH)
    return Cue.DISTANT in around or (Cue.REGIONAL not in around and not (name.finding.specimen and name.by_pathology))
