"""Whether a cluster other than the main one is a further tumour, or an earlier guess or a part of the main one."""

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.groups import is_carcinoma
from cantemist_uima.oncology.prior import fixed_site
from cantemist_uima.records.linking.ranking.sites import UNKNOWN, SiteRanker
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: A leukaemia is never an earlier guess at a solid tumour, nor the other way round.
_BLOOD = "C42"
_PAST_ROLES = (Role.HISTORY, Role.PRESENTATION)
_NARRATIVE_ROLES = (Role.COURSE, Role.TREATMENT, Role.FINDINGS)


def without_unsupported(clusters: list[Cluster], ranker: SiteRanker) -> list[Cluster]:
    """The first cluster is the main one. It absorbs each other that has no site or history of its own."""
    main, *others = clusters
    kept = [main]
    for cluster in others:
        if ranker.report.is_of_pathology and _is_general_remark(cluster):
            continue
        if _is_further_tumour(cluster, main, ranker):
            kept.append(cluster)
        elif main.is_akin(cluster.histology) and not cluster.is_stated:
            main.add(cluster.names)
        else:
            main.absorbed += cluster.names
    return kept


def _is_general_remark(cluster: Cluster) -> bool:
    """A pathologist's comment names other tumours to compare, and the notes on a test speak of "cancer" at large."""

    def is_remark(name: Name) -> bool:
        role = name.finding.role
        is_general = role is Role.COMMENT or (not name.is_typed and role in (Role.ADDENDUM, Role.MICROSCOPIC))
        return is_general and not name.finding.historical and not name.finding.by_person

    return not cluster.is_headed and all(map(is_remark, cluster.names))


def _is_further_tumour(cluster: Cluster, main: Cluster, ranker: SiteRanker) -> bool:
    best = cluster.best
    if best.kind is Kind.BENIGN or best.authority is Authority.PERSON:
        return True
    if cluster.is_stated:
        return not _is_named_in_passing(cluster)
    typed = [name for name in cluster.names if name.is_typed]
    if all(name.confidence < tuning.FURTHER_TUMOUR_CODE for name in typed):
        return False
    if cluster.is_only_beside(main) and not any(name.finding.historical for name in typed):
        own = {place.site_for(name.histology)[:3] for name in typed for place in ranker.tied[name]}
        return cluster.site in own - {main.site}
    return _has_own_account(cluster, main, ranker)


def _has_own_account(cluster: Cluster, main: Cluster, ranker: SiteRanker) -> bool:
    """For a typed tumour whose site no words state: it is in the history or the diagnosis, or its site is sure."""
    if cluster.site == UNKNOWN:
        return _is_past(cluster) and not cluster.best.is_secondary
    is_diagnosed = any(name.finding.specimen or name.authority >= Authority.FINAL for name in cluster.names)
    return is_diagnosed or _is_past(cluster) or _has_sure_site(cluster, main, ranker)


def _is_past(cluster: Cluster) -> bool:
    return any(name.finding.historical or name.finding.role in _PAST_ROLES for name in cluster.names)


def _is_named_in_passing(cluster: Cluster) -> bool:
    """A note's narrative names it once, with neither a pathologist's type nor a stage."""
    best = cluster.best
    is_proven = best.is_staged or (best.is_typed and best.by_pathology)
    return len(cluster.names) == 1 and best.finding.role in _NARRATIVE_ROLES and not (is_proven or _is_past(cluster))


def _has_sure_site(cluster: Cluster, main: Cluster, ranker: SiteRanker) -> bool:
    """A carcinoma that is named in the narrative is more often a pattern of the main tumour than other types are."""
    best = cluster.best
    is_other_kind = main.site == _BLOOD or not is_carcinoma(best.histology)
    if is_carcinoma(best.histology) and all(name.is_secondary for name in cluster.names):
        return False
    if fixed_site(best.histology) or cluster.site == _BLOOD or (is_other_kind and best.is_sited):
        return True
    is_proven = best.by_pathology and (is_other_kind or ranker.is_named(best.histology, cluster.site))
    is_sure = ranker.probabilities(best.histology).get(cluster.site, 0) > tuning.FURTHER_TUMOUR_SITE
    return is_sure and (is_proven or len(cluster.names) > 1)
