"""Which of a report's names of tumours are names of one tumour."""

from collections import defaultdict
from dataclasses import dataclass, field

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.diagnosis import Authority, Choice, choose_diagnosis
from cantemist_uima.oncology.groups import (
    SYSTEMIC_GROUPS,
    are_neighbours,
    groups_agree,
    histology_group,
    is_carcinoma,
    is_haematological,
    is_ill_defined,
    site_group,
)
from cantemist_uima.oncology.histology import are_compatible
from cantemist_uima.oncology.prior import fixed_site, implied_site
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.frequencies import site_prior
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.places import LOCATING, STATING, Link, Place
from cantemist_uima.records.linking.ranking import UNKNOWN, SiteRanker

#: Organs in which a tumour on each side is two tumours, and not one that has spread.
_TWO_SIDED = ("C34", "C50", "C62", "C64")
#: Nodes, bones, marrow, serous membranes, soft tissue and the nervous system: a carcinoma there has spread.
_NO_CARCINOMAS = ("C77", "C40", "C41", "C42", "C38", "C48.2", "C49", "C70", "C71", "C72")
#: A further tumour needs a name whose code is at least this sure, and a site that is, if no words give it.
_LEAST_CONFIDENCE, _SURE_SITE = 0.45, 0.7
#: These arise in so many organs that one with no site may be a further tumour.
_COMMON = ("8000", "8010", "8070", "8140")
_SARCOMAS, _SKIN = 6, "C44"


@dataclass(eq=False)
class Cluster:
    #: Three characters.
    site: str
    names: list[Name]
    #: The side that its names give it, where that tells it from another.
    side: str | None = None
    #: Its names give the site in so many words.
    is_stated: bool = False
    #: The names of a tumour that may be another one, but had too little support to stand alone.
    absorbed: list[Name] = field(default_factory=list)
    suspected: bool = False
    _choice: tuple[int, Choice] | None = None

    @property
    def choice(self) -> Choice:
        """It is made again only when names have been added."""
        if self._choice is None or self._choice[0] != len(self.names):
            self.names.sort(key=lambda name: name.finding.begin)
            self._choice = len(self.names), choose_diagnosis([name.diagnosis for name in self.names])
        return self._choice[1]

    @property
    def best(self) -> Name:
        """The name that gives the histology."""
        position = self.choice.position
        return self.names[position]

    @property
    def historical(self) -> bool:
        return all(name.finding.historical for name in self.names)

    @property
    def prominence(self) -> float:
        """How much the report is about it."""
        return sum(_prominence(name) for name in self.names)


def _prominence(name: Name) -> float:
    if name.finding.role in (Role.HISTORY, Role.QUESTION):
        return 0.3
    weight = (3 if name.authority >= Authority.FINAL else 1) * (2 if name.is_typed else 1)
    return weight / 2 if name.finding.historical else weight


def cluster_names(names: list[Name], places: list[Place], ranker: SiteRanker) -> list[Cluster]:
    """The tumours that `names` speak of, the most prominent first."""
    tied: dict[Name, list[Place]] = defaultdict(list)
    for place in places:
        if place.name:
            tied[place.name].append(place)
    groups: dict[tuple[str, str, str | None, bool], list[Name]] = defaultdict(list)
    for name in names:
        stated = _stated_place(name, tied[name])
        site = stated.site_for(name.histology)[:3] if stated else ""
        side = stated.side.value if stated and stated.side and site in _TWO_SIDED else None
        groups[site, name.histology, side if side != "bilateral" else None, name.finding.historical].append(name)
    parts = [Cluster(site, own, side, bool(site)) for (site, _, side, _), own in groups.items()]
    for part in parts:
        part.site = part.site or _likeliest_site(part.names, tied, ranker)
    clusters: list[Cluster] = []
    # Exact parts found the clusters, so that a vague one cannot bridge two of them.
    parts.sort(key=lambda part: (not part.names[0].is_typed, not part.is_stated, not part.side, -part.prominence))
    for part in parts:
        if cluster := _home_of(part, clusters):
            cluster.names += part.names
            cluster.is_stated |= part.is_stated and part.site == cluster.site
        else:
            clusters.append(part)
    clusters = _without_weak(sorted(clusters, key=lambda cluster: -cluster.prominence), ranker)
    _apply_corrected_sites(clusters, places)
    return clusters


def _apply_corrected_sites(clusters: list[Cluster], places: list[Place]) -> None:
    """A person's code for the place of a growth beats what the other mentions and the histology say."""
    cluster_of = {name: cluster for cluster in clusters for name in cluster.names}
    for place in places:
        if clusters and place.finding.is_correction and place.link in LOCATING:
            is_taken = any(cluster.site == place.code[:3] for cluster in clusters)
            cluster = cluster_of.get(place.name) if place.name and place.name.kind is not Kind.GROWTH else None
            if cluster or not is_taken:
                cluster = cluster or clusters[0]
                cluster.site = place.site_for(cluster.best.histology)[:3]


def _stated_place(name: Name, places: list[Place]) -> Place | None:
    """A carcinoma's own words tell it from another. For other tumours, the whole report decides."""
    if not (is_carcinoma(name.histology) or not name.is_typed) or fixed_site(name.histology):
        return None
    if any(place.link in STATING and place.code.startswith((UNKNOWN, "C26")) for place in places):
        return None
    stating = [place for place in places if place.link in STATING and _can_arise(name, place)]
    return min(stating, key=lambda place: (STATING.index(place.link), not place.side), default=None)


def _can_arise(name: Name, place: Place) -> bool:
    site, histology = place.site_for(name.histology), name.histology
    if is_ill_defined(place.code) and not (name.finding.specimen and not is_ill_defined(site)):
        return False
    if place.link is Link.HEADING:
        is_unsectioned = name.finding.role is None and not site.startswith(DISTANT_ORGANS)
        is_result = name.finding.specimen or name.authority >= Authority.FINAL or is_unsectioned
        # An adenocarcinoma in the liver is far more often a metastasis.
        if not is_result or (site.startswith("C22") and histology in ("8140", "8144", "8010")):
            return False
    if place.link is Link.HEADING or implied_site(histology):
        return site_prior().is_plausible(histology, site)
    return not site.startswith(_NO_CARCINOMAS) or (histology == "8000" and site.startswith("C71"))


def _likeliest_site(names: list[Name], tied: dict[Name, list[Place]], ranker: SiteRanker) -> str:
    """A site that the words give, however odd, beats one that only the histology implies. Review then flags it."""
    histology = names[0].histology
    likeliest = (fixed_site(histology) or next(iter(ranker.probabilities(histology))))[:3]
    if is_haematological(histology) or likeliest == UNKNOWN or ranker.is_named(histology, likeliest):
        return likeliest
    named = (
        place.site_for(histology)
        for name in names
        if not name.is_secondary
        for place in tied[name]
        if place.link in STATING
    )
    odd = (
        site
        for site in named
        if not site.startswith((*DISTANT_ORGANS, *_NO_CARCINOMAS, _SKIN)) and not is_ill_defined(site)
    )
    return next(odd, likeliest)[:3]


def _home_of(part: Cluster, clusters: list[Cluster]) -> Cluster | None:
    homes = [cluster for cluster in clusters if _is_same_tumour(cluster, part)]
    histology = part.names[0].histology
    return max(
        homes,
        key=lambda one: (
            one.site == part.site,
            any(name.histology == histology for name in one.names),
            one.side == part.side,
        ),
        default=None,
    )


def _is_same_tumour(cluster: Cluster, part: Cluster) -> bool:
    one, other = cluster.names[0], part.names[0]
    groups = histology_group(one.histology), histology_group(other.histology)
    is_akin = _is_akin(cluster, other)
    agree = is_akin or groups_agree(*groups)
    if all(group in SYSTEMIC_GROUPS for group in groups):
        return agree
    if not other.is_typed and not part.is_stated:
        return agree
    if site_group(cluster.site) == site_group(part.site):
        if cluster.side and part.side and cluster.side != part.side:
            return False
        return agree or not _are_told_apart(cluster, part)
    if is_akin and part.site == UNKNOWN and other.histology not in _COMMON and cluster.historical == part.historical:
        return True
    if groups == (_SARCOMAS, _SARCOMAS) or (is_akin and not part.is_stated and not is_carcinoma(other.histology)):
        return cluster.historical == part.historical or is_akin
    is_listed_apart = _in_two_specimens(one, other) or (
        cluster.is_stated and part.is_stated and other.is_typed and _share_a_sentence(cluster, part)
    )
    return agree and are_neighbours(cluster.site, part.site) and not is_listed_apart


def _in_two_specimens(one: Name, other: Name) -> bool:
    return len({one.finding.specimen, other.finding.specimen} - {None}) == 2


def _is_akin(cluster: Cluster, name: Name) -> bool:
    typed = [one for one in cluster.names if one.is_typed] or cluster.names
    return any(are_compatible(one.histology, name.histology) for one in typed)


def _are_told_apart(cluster: Cluster, part: Cluster) -> bool:
    """Two histologies at one site are mostly one tumour, with a revised diagnosis or mixed parts."""
    one, other = cluster.names[0], part.names[0]
    if _in_two_specimens(one, other) or cluster.historical != part.historical:
        return True
    if not {Authority.QUESTION, Authority.ADDENDUM}.isdisjoint((one.authority, other.authority)):
        return False
    if _share_a_sentence(cluster, part):
        return False
    is_other_kind = is_carcinoma(one.histology) != is_carcinoma(other.histology)
    return cluster.site == _SKIN or (is_other_kind and min(len(cluster.names), len(part.names)) > 1)


def _share_a_sentence(cluster: Cluster, other: Cluster) -> bool:
    """Whether `other` is only ever named beside `cluster`, as one of its parts is."""
    sentences = {name.finding.sentence for name in cluster.names}
    return all(name.finding.sentence in sentences for name in other.names)


def _without_weak(clusters: list[Cluster], ranker: SiteRanker) -> list[Cluster]:
    """A further tumour needs a site or a history of its own, or it is an earlier guess or part of the main one."""
    if not clusters:
        return []
    main, *others = clusters
    kept = [main]
    for cluster in others:
        if _stands_alone(cluster, main, ranker):
            kept.append(cluster)
        elif main.site == UNKNOWN or (_is_akin(main, cluster.best) and not cluster.is_stated):
            main.names += cluster.names
        else:
            main.absorbed += cluster.names
    return kept


def _stands_alone(cluster: Cluster, main: Cluster, ranker: SiteRanker) -> bool:
    best, findings = cluster.best, [name.finding for name in cluster.names]
    if best.kind is Kind.BENIGN or best.authority is Authority.PERSON:
        return True
    is_past = any(finding.historical or finding.role in (Role.HISTORY, Role.PRESENTATION) for finding in findings)
    is_listed = any(name.finding.specimen or name.authority >= Authority.FINAL for name in cluster.names)
    if cluster.is_stated:
        is_aside = len(findings) == 1 and findings[0].role in (Role.COURSE, Role.TREATMENT, Role.FINDINGS)
        return is_past or not is_aside or (best.is_typed and (best.by_pathology or best.is_staged))
    if not best.is_typed or max(name.confidence for name in cluster.names) < _LEAST_CONFIDENCE:
        return False
    if _share_a_sentence(main, cluster) and not any(finding.historical for finding in findings):
        return any(name.is_sited for name in cluster.names) and cluster.site != main.site
    # The clinician's note to the pathologist may tell of an earlier tumour elsewhere.
    is_past |= (
        best.authority is Authority.QUESTION
        and ranker.is_named(best.histology, cluster.site)
        and cluster.site != main.site
    )
    if is_past or is_listed:
        return cluster.site != UNKNOWN or (is_past and not best.is_secondary)
    if all(name.is_secondary for name in cluster.names) and is_carcinoma(best.histology):
        return False
    if fixed_site(best.histology) or (best.is_sited and not is_carcinoma(best.histology) and cluster.site != main.site):
        return True
    is_placed = ranker.probabilities(best.histology).get(cluster.site, 0) > _SURE_SITE
    is_placed &= not is_carcinoma(best.histology) or len(findings) > 1 or ranker.is_named(best.histology, cluster.site)
    return is_placed and (len(findings) > 1 or best.by_pathology)
