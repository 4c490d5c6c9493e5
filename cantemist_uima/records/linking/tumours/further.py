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
    """The first cluster is the main one. It takes in each other that has no site or history of its own."""
    kept = clusters[:1]
    for cluster in clusters[1:]:
        main = clusters[0]
        if ranker.report.is_of_pathology and _is_general_remark(cluster) and not _describes(cluster, main):
            continue
        if _is_further_tumour(cluster, main, ranker):
            kept.append(cluster)
        elif main.site == UNKNOWN or _describes(cluster, main):
            main.names += cluster.names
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


def _describes(cluster: Cluster, main: Cluster) -> bool:
    """It is another name for the main tumour, with no site of its own."""
    return main.is_akin(cluster.best) and not cluster.is_stated


def _is_further_tumour(cluster: Cluster, main: Cluster, ranker: SiteRanker) -> bool:
    best = cluster.best
    if best.kind is Kind.BENIGN or best.authority is Authority.PERSON:
        return True
    if cluster.is_stated:
        return not _is_named_in_passing(cluster)
    if not best.is_typed or max(name.confidence for name in cluster.names) < tuning.FURTHER_TUMOUR_CODE:
        return False
    if cluster.is_only_beside(main) and not any(name.finding.historical for name in cluster.names):
        return cluster.site != main.site and any(name.is_sited for name in cluster.names)
    return _has_own_account(cluster, main, ranker)


def _is_past(cluster: Cluster) -> bool:
    return any(name.finding.historical or name.finding.role in _PAST_ROLES for name in cluster.names)


def _is_named_in_passing(cluster: Cluster) -> bool:
    """A note's narrative names it once, with neither a pathologist's type nor a stage."""
    best = cluster.best
    is_proven = best.is_staged or (best.is_typed and best.by_pathology)
    return len(cluster.names) == 1 and best.finding.role in _NARRATIVE_ROLES and not (is_proven or _is_past(cluster))


def _has_own_account(cluster: Cluster, main: Cluster, ranker: SiteRanker) -> bool:
    """For a typed tumour whose site no words state: it is in the history or the diagnosis, or its site is sure."""
    best = cluster.best
    # The clinician's request may tell of an earlier tumour elsewhere.
    is_requested = best.authority is Authority.QUESTION and cluster.site != main.site
    if _is_past(cluster) or (is_requested and ranker.is_named(best.histology, cluster.site)):
        return cluster.site != UNKNOWN or not best.is_secondary
    if any(name.finding.specimen or name.authority >= Authority.FINAL for name in cluster.names):
        return cluster.site != UNKNOWN
    return _has_sure_site(cluster, main, ranker)


def _has_sure_site(cluster: Cluster, main: Cluster, ranker: SiteRanker) -> bool:
    best, is_repeated = cluster.best, len(cluster.names) > 1
    if is_carcinoma(best.histology):
        if all(name.is_secondary for name in cluster.names):
            return False
        is_proven = best.by_pathology or (best.is_sited and main.site == _BLOOD)
        is_supported = is_repeated or (is_proven and ranker.is_named(best.histology, cluster.site))
    elif (best.is_sited or (cluster.site == _BLOOD and is_carcinoma(main.histology))) and cluster.site != main.site:
        return True
    else:
        is_supported = is_repeated or best.by_pathology
    is_sure = ranker.probabilities(best.histology).get(cluster.site, 0) > tuning.FURTHER_TUMOUR_SITE
    return bool(fixed_site(best.histology)) or (is_supported and is_sure)
