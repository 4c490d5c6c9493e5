"""Groups a report's names of tumours into one cluster for each tumour."""

from collections import defaultdict

from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.groups import histology_group, is_carcinoma
from cantemist_uima.oncology.identity import Likeness, same_tumour
from cantemist_uima.oncology.spread import can_grow_into, is_likely_metastasis
from cantemist_uima.records.linking.corrections import apply_corrected_sites
from cantemist_uima.records.linking.ranking.sites import UNKNOWN, SiteRanker
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.places import NAMING, Place
from cantemist_uima.records.linking.tumours.clusters import Cluster
from cantemist_uima.records.linking.tumours.further import without_unsupported
from cantemist_uima.records.linking.tumours.later import is_new_primary, later_biopsies
from cantemist_uima.records.linking.tumours.main_tumour import settle_main_tumour
from cantemist_uima.records.linking.tumours.origins import likeliest_site, stated_place

#: Organs in which a tumour on each side keeps its own values, until the patient's primaries are counted.
_TWO_SIDED = ("C34", "C50", "C62", "C64")
#: These arise in so many organs that one with no site may be a further tumour.
_COMMON = ("8000", "8010", "8070", "8140")
#: Two specimens from here are two tumours. Elsewhere, one tumour has mostly grown into the second specimen.
_LARGE_BOWEL = {"C18", "C19", "C20"}
_SARCOMAS, _SKIN = 6, "C44"


def cluster_names(names: list[Name], places: list[Place], ranker: SiteRanker) -> list[Cluster]:
    """The tumours that `names` speak of, the most prominent first."""
    parts = _parts(names, places, ranker)
    # Each cluster starts from a specific histology and a stated site, so that a vague name cannot bridge two of them.
    parts.sort(key=_vagueness)
    first_type = parts[0].histology
    clusters: list[Cluster] = []
    for part in parts:
        if matching := [cluster for cluster in clusters if _belongs(part, cluster)]:
            cluster = max(matching, key=lambda cluster: _closeness(part, cluster))
            cluster.names += part.names
            cluster.is_stated |= part.is_stated and part.site == cluster.site
        else:
            clusters.append(part)
    clusters = without_unsupported(sorted(clusters, key=lambda cluster: -cluster.prominence), ranker)
    settle_main_tumour(clusters, first_type, ranker)
    apply_corrected_sites(clusters, places)
    return clusters


def _vagueness(part: Cluster) -> tuple[float, ...]:
    is_metastasis = is_likely_metastasis(part.site, part.histology)
    return (
        not part.names[0].is_typed,
        is_metastasis,
        not part.is_stated,
        not part.side,
        part.is_headed,
        -part.prominence,
    )


def _parts(names: list[Name], places: list[Place], ranker: SiteRanker) -> list[Cluster]:
    """A cluster for the names that agree in stated site, side, histology and time."""
    tied: dict[Name | None, list[Place]] = defaultdict(list)
    for place in places:
        tied[place.name].append(place)
    groups: dict[tuple[str, str | None, str, bool], list[Name]] = defaultdict(list)
    biopsies = later_biopsies(ranker.report, names, places)
    for name in names:
        stated = stated_place(name, tied[name])
        if not stated and name in biopsies and is_new_primary(name, biopsies[name], places):
            stated = biopsies[name]
        groups[*_site_and_side(name, stated), name.histology, name.finding.historical].append(name)
    parts = []
    for (site, side, histology, _), own in groups.items():
        own_places = (place for name in own if not name.is_secondary for place in tied[name])
        is_headed = bool(site) and not any(place.link in NAMING for name in own for place in tied[name])
        parts.append(Cluster(site or likeliest_site(histology, own_places, ranker), own, side, bool(site), is_headed))
    return parts


def _site_and_side(name: Name, place: Place | None) -> tuple[str, str | None]:
    if not place:
        return "", None
    site = place.site_for(name.histology)[:3]
    return site, place.side_value if site in _TWO_SIDED and place.side_value != "bilateral" else None


def _closeness(part: Cluster, cluster: Cluster) -> tuple[bool, ...]:
    has_type = any(name.histology == part.histology for name in cluster.names)
    return cluster.site == part.site, has_type, cluster.side == part.side


def _belongs(part: Cluster, cluster: Cluster) -> bool:
    """IARC's rules, and then what the report itself says: it may tell two tumours apart, or name one loosely."""
    likeness, name = same_tumour(cluster, part), part.names[0]
    agrees = likeness.same_type or cluster.is_akin(name)
    if likeness.systemic or not (name.is_typed or part.is_stated):
        return agrees
    if likeness.same_site:
        are_opposite = cluster.side and part.side and cluster.side != part.side
        return not are_opposite and (agrees or not _are_told_apart(part, cluster))
    if _is_its_invasive_focus(part, cluster) or _may_be_its_spread(part, cluster):
        return True
    return agrees and (is_likely_metastasis(part.site, part.histology) or _is_next_door(part, cluster, likeness))


def _is_next_door(part: Cluster, cluster: Cluster, likeness: Likeness) -> bool:
    has_grown_into = _may_have_grown_into(part, cluster) or _may_have_grown_into(cluster, part)
    return (likeness.neighbours or has_grown_into) and not _are_listed_apart(part, cluster)


def _is_its_invasive_focus(part: Cluster, cluster: Cluster) -> bool:
    return not part.is_stated and cluster.names[0].code.behaviour == "2" and part.is_only_beside(cluster)


def _may_have_grown_into(specimen: Cluster, primary: Cluster) -> bool:
    return specimen.is_headed and can_grow_into(primary.site, specimen.site)


def _may_be_its_spread(part: Cluster, cluster: Cluster) -> bool:
    """A rare type at a second site is the same tumour, since a patient seldom has two of them."""
    is_akin, is_same_time = cluster.is_akin(part.names[0]), cluster.historical == part.historical
    if histology_group(cluster.histology) == histology_group(part.histology) == _SARCOMAS:
        return is_same_time or is_akin
    if not is_akin:
        return False
    if not part.is_stated and not is_carcinoma(part.histology):
        return True
    return part.site == UNKNOWN and part.histology not in _COMMON and is_same_time


def _are_in_two_specimens(part: Cluster, cluster: Cluster) -> bool:
    return len({cluster.names[0].finding.specimen, part.names[0].finding.specimen} - {None}) == 2


def _are_listed_apart(part: Cluster, cluster: Cluster) -> bool:
    """As in "adenocarcinoma of the sigmoid and adenocarcinoma of the rectum"."""
    if _are_in_two_specimens(part, cluster):
        return not (part.is_headed or cluster.is_headed) or {part.site, cluster.site} <= _LARGE_BOWEL
    return cluster.is_stated and part.is_stated and part.names[0].is_typed and part.is_only_beside(cluster)


def _are_told_apart(part: Cluster, cluster: Cluster) -> bool:
    """Two histologies at one site are mostly one tumour, with a revised diagnosis or mixed components."""
    if _are_in_two_specimens(part, cluster) or cluster.historical != part.historical:
        return True
    authorities = {cluster.names[0].authority, part.names[0].authority}
    if authorities & {Authority.QUESTION, Authority.ADDENDUM} or part.is_only_beside(cluster):
        return False
    is_other_kind = is_carcinoma(cluster.histology) != is_carcinoma(part.histology)
    return cluster.site == _SKIN or (is_other_kind and min(len(cluster.names), len(part.names)) > 1)
