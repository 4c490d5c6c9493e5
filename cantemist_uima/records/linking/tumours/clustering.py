"""Groups a report's names of tumours into one cluster for each tumour."""

from collections import defaultdict

from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.groups import histology_group, is_carcinoma
from cantemist_uima.oncology.identity import Description, same_tumour
from cantemist_uima.oncology.spread import can_grow_into, is_likely_metastasis
from cantemist_uima.records.linking.corrections import apply_corrected_sites
from cantemist_uima.records.linking.ranking.sites import UNKNOWN, SiteRanker
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.places import NAMING, STATING, Place
from cantemist_uima.records.linking.tumours.clusters import Cluster
from cantemist_uima.records.linking.tumours.further import without_unsupported
from cantemist_uima.records.linking.tumours.later import new_primaries
from cantemist_uima.records.linking.tumours.main_site import settle_main_site
from cantemist_uima.records.linking.tumours.origins import likeliest_site, stated_place

#: Organs in which a tumour on each side keeps its own values, until the patient's primaries are counted.
_TWO_SIDED = ("C34", "C50", "C62", "C64")
#: Two specimens from here are two tumours. Elsewhere, one tumour has mostly grown into the second specimen.
_LARGE_BOWEL = {"C18", "C19", "C20"}
_SARCOMAS, _SKIN = 6, "C44"


def cluster_names(names: list[Name], ranker: SiteRanker) -> list[Cluster]:
    """The tumours that `names` speak of, the most prominent first."""
    stated = new_primaries(ranker.report, names, ranker.places)
    stated |= {name: place for name in names if (place := stated_place(name, ranker.tied[name]))}
    loose = {name for name in names if not name.is_typed} - stated.keys()
    clusters: list[Cluster] = []
    # Each cluster starts from a specific histology and a stated site, so that a vague name cannot bridge two of them.
    for part in sorted(_parts([name for name in names if name not in loose], stated, ranker), key=_vagueness):
        if matching := [cluster for cluster in clusters if _belongs(part, cluster)]:
            cluster = max(matching, key=lambda cluster: _closeness(part, cluster))
            cluster.add(part.names)
            cluster.is_stated |= part.is_stated
        else:
            clusters.append(part)
    for name in sorted(loose, key=lambda name: (name.histology < "8010", name.finding.begin)):
        _place_loose_name(name, clusters, ranker)
    clusters = without_unsupported(sorted(clusters, key=lambda cluster: -cluster.prominence), ranker)
    settle_main_site(clusters, ranker)
    apply_corrected_sites(clusters, ranker.places)
    return clusters


def _place_loose_name(name: Name, clusters: list[Cluster], ranker: SiteRanker) -> None:
    """A "carcinoma" or a "cancer" with no site is the nearest tumour that it can stand for."""
    site = likeliest_site(name.histology, [name], ranker)
    if fitting := [one for one in clusters if same_tumour(one, Description(one.site, name.histology))]:
        min(fitting, key=lambda cluster: _remoteness(name, site, cluster)).add([name])
    else:
        clusters.append(Cluster(site, [name]))


def _remoteness(name: Name, likeliest: str, cluster: Cluster) -> tuple[int, ...]:
    """A current name goes to a current tumour first, and a pathologist's to one that a pathologist has named.

    An invasive one goes to a tumour in situ last. A deposit or a bare "malignant" is of the likeliest organ's tumour,
    whatever was named just before.
    """
    first = cluster.first
    is_other_time = name.finding.historical != first.finding.historical
    is_too_early = first.code.behaviour == "2" != name.code.behaviour
    is_vague = name.is_secondary or not (Cue.NOUN in name.cues or name.is_staged)
    is_unlikely = is_vague and cluster.site != likeliest
    is_other_source = name.by_pathology and not first.by_pathology
    return is_other_time, is_too_early, is_unlikely, is_other_source, cluster.distance(name.finding)


def _parts(names: list[Name], stated: dict[Name, Place], ranker: SiteRanker) -> list[Cluster]:
    """A cluster for the names that agree in stated site, side, histology and time."""
    groups: dict[tuple[str, str | None, str, bool], list[Name]] = defaultdict(list)
    for name in names:
        place = stated.get(name)
        site = place.site_for(name.histology)[:3] if place else ""
        groups[site, _side(ranker.tied[name]), name.histology, name.finding.historical].append(name)
    headed = {name for name, place in stated.items() if place.link not in NAMING}
    return [
        Cluster(site or likeliest_site(histology, own, ranker), own, side, bool(site), headed.issuperset(own))
        for (site, side, histology, _), own in groups.items()
    ]


def _side(places: list[Place]) -> str | None:
    sides = (place.side_value for place in places if place.code.startswith(_TWO_SIDED) and place.link in STATING)
    return next((side for side in sides if side in ("right", "left")), None)


def _vagueness(part: Cluster) -> tuple[float, ...]:
    is_metastasis = is_likely_metastasis(part.site, part.histology)
    return not part.first.is_typed, is_metastasis, not part.is_stated, not part.side, part.is_headed, -part.prominence


def _closeness(part: Cluster, cluster: Cluster) -> tuple[bool, ...]:
    has_type = any(name.histology == part.histology for name in cluster.names)
    return cluster.site == part.site, has_type, cluster.side == part.side


def _belongs(part: Cluster, cluster: Cluster) -> bool:
    """IARC's rules, and then what the report itself says: it may tell two tumours apart, or place one loosely."""
    likeness = same_tumour(cluster, part)
    if likeness.systemic:
        return likeness.same_type
    if likeness.same_site:
        are_opposite = {cluster.side, part.side} == {"right", "left"}
        return not are_opposite and (likeness.same_type or not _are_told_apart(part, cluster))
    if _is_its_invasive_focus(part, cluster) or _may_be_its_spread(part, cluster):
        return True
    is_next_door = likeness.neighbours or _may_have_grown_into(part, cluster) or _may_have_grown_into(cluster, part)
    is_one_growth = is_next_door and not _are_listed_apart(part, cluster)
    return likeness.same_type and (is_one_growth or is_likely_metastasis(part.site, part.histology))


def _is_its_invasive_focus(part: Cluster, cluster: Cluster) -> bool:
    return not part.is_stated and cluster.first.code.behaviour == "2" and part.is_only_beside(cluster)


def _may_have_grown_into(specimen: Cluster, primary: Cluster) -> bool:
    return specimen.is_headed and can_grow_into(primary.site, specimen.site)


def _may_be_its_spread(part: Cluster, cluster: Cluster) -> bool:
    """A patient seldom has two sarcomas, or two tumours of a rare type. One with no site is no second tumour either."""
    are_sarcomas = histology_group(cluster.histology) == histology_group(part.histology) == _SARCOMAS
    if are_sarcomas and part.first.is_typed_cancer and cluster.historical == part.historical:
        return True
    if part.is_stated or (is_carcinoma(part.histology) and UNKNOWN not in (part.site, cluster.site)):
        return False
    return cluster.is_akin(part.histology)


def _are_in_two_specimens(part: Cluster, cluster: Cluster) -> bool:
    return len({cluster.first.finding.specimen, part.first.finding.specimen} - {None}) == 2


def _are_listed_apart(part: Cluster, cluster: Cluster) -> bool:
    """As in "adenocarcinoma of the sigmoid and adenocarcinoma of the rectum"."""
    if _are_in_two_specimens(part, cluster):
        are_both_named = part.first.is_typed and not (part.is_headed or cluster.is_headed)
        return are_both_named or {part.site, cluster.site} <= _LARGE_BOWEL
    return part.first.is_typed and part.is_only_beside(cluster)


def _are_told_apart(part: Cluster, cluster: Cluster) -> bool:
    """Two histologies at one site are mostly one tumour, with a revised diagnosis or mixed components."""
    if _are_in_two_specimens(part, cluster) or cluster.historical != part.historical:
        return True
    authorities = {cluster.first.authority, part.first.authority}
    if authorities & {Authority.QUESTION, Authority.ADDENDUM} or part.is_only_beside(cluster):
        return False
    is_other_kind = is_carcinoma(cluster.histology) != is_carcinoma(part.histology)
    return cluster.site == _SKIN or (is_other_kind and min(len(cluster.names), len(part.names)) > 1)
