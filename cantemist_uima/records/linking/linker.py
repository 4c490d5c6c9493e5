"""From a document's findings to its tumours."""

from functools import cached_property

from cassis import Cas

from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.codes import Code
from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.histology import histology_at
from cantemist_uima.oncology.prior import fixed_site
from cantemist_uima.oncology.spread import is_likely_metastasis
from cantemist_uima.oncology.topography import unspecified_subsite
from cantemist_uima.oncology.tumour import Reason, Tumour
from cantemist_uima.records.linking.coding import document_code, record_code
from cantemist_uima.records.linking.corrections import unused_corrections
from cantemist_uima.records.linking.location.subsites import locate
from cantemist_uima.records.linking.ranking.sites import UNKNOWN, SiteRanker
from cantemist_uima.records.linking.ranking.weights import Rankers
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.links import read_places
from cantemist_uima.records.linking.reading.names import Kind, Name, read_names
from cantemist_uima.records.linking.reading.places import NAMING
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.spread import Metastasis, SpreadFinder
from cantemist_uima.records.linking.tumours.cases import CaseFinder
from cantemist_uima.records.linking.tumours.clusters import Cluster
from cantemist_uima.records.linking.values import Owners, Value

#: A runner-up with less probability is not worth showing.
_RIVAL = 0.05


class Linker:
    """One document's names of tumours, what its sites have to do with them, and the tumours that they make."""

    def __init__(self, cas: Cas, rankers: Rankers | None = None) -> None:
        """`rankers` replace the language's own weights, while new ones are being learnt."""
        self.report = Report(cas)
        if rankers:
            self.report.rankers = rankers
        self.names = read_names(self.report)
        self.places = read_places(self.report, self.names) if self.names else []
        self.ranker = SiteRanker(self.report, self.names, self.places)
        self._cases = CaseFinder(self.report, self.names, self.places, self.ranker)
        self.clusters = self._cases.find()

    @cached_property
    def owners(self) -> Owners:
        """A benign tumour owns no stage or marker, unless the report is about it."""
        staged = [one for one in self.clusters if one.best.kind is not Kind.BENIGN or one is self.clusters[0]]
        return Owners(self.report, self.names, staged)

    @cached_property
    def spread(self) -> dict[Cluster, list[Metastasis]]:
        """Each tumour's distant metastases."""
        finder = SpreadFinder(self.report, self.names, self.places, self.owners)
        return finder.find(self.ranker.specimen) if self.clusters else {}

    def tumours(self) -> list[Tumour]:
        """The main one comes first."""
        if not self.clusters:
            return []
        values = self.owners.values()
        tumours = [self._tumour(cluster, values.get(cluster, [])) for cluster in self.clusters]
        metastases = [one for found in self.spread.values() for one in found]
        used = {one.finding for one in metastases} | {one.place.finding for one in metastases if one.place}
        if any(unused_corrections(self.report, tumours, used)):
            tumours[0].review.append(Reason.UNUSED_CORRECTION)
        return tumours

    def main_diagnosis(self) -> tuple[Name, Code] | None:
        """The affirmed name that the document is chiefly about, benign or not, with a registry's code for it."""
        cluster = next((one for one in self.clusters if one.best.finding.affirmed or not one.suspected), None)
        if not cluster and (
            loose := [name for name in self.names if name.finding.affirmed and name.kind is Kind.GROWTH]
        ):
            cluster = Cluster(UNKNOWN, loose)
        return (cluster.best, document_code(self.report, cluster)) if cluster else None

    def cleared_sites(self) -> list[str]:
        """The specimen of a pathology report that denies a cancer and finds none."""
        is_denied = any(name.finding.negated and name.kind is not Kind.SPREAD for name in self.names)
        biopsy = self._cases.biopsy() if is_denied and not self.clusters else None
        return [biopsy.code] if biopsy else []

    def _tumour(self, cluster: Cluster, stated: list[Value]) -> Tumour:
        spread = self.spread[cluster][0].finding if cluster in self.spread else None
        name, location = cluster.best, locate(self.report, cluster, self.clusters, self.places)
        histology, behaviour, is_disputed = record_code(self.report, cluster, location)
        if behaviour == "3" and not spread and _is_staged_in_situ(cluster, stated):
            behaviour = "2"
        found = [("site", location.site, location.source), ("histology", histology, name.finding)]
        found += [("behaviour", behaviour, name.finding), *stated]
        found += [("laterality", location.side.value, location.side)] if location.side else []
        sources = {column: source for column, _, source in [*found, ("distant_metastasis", "", spread)] if source}
        set_by_person = [column for column in sources if sources[column].by_person]
        if cluster.site != UNKNOWN:
            # Where no words give the site, the name implies it.
            sources.setdefault("site", name.finding)
        confidence = self._site_confidence(cluster, location.source)
        return Tumour(
            {column: value for column, value, _ in found} | ({"distant_metastasis": True} if spread else {}),
            [self.report.evidence(column, source) for column, source in sources.items()],
            main=cluster is self.clusters[0],
            suspected=cluster.suspected,
            historical=cluster.historical,
            by_pathology=any(other.by_pathology for other in cluster.names if other.histology == name.histology),
            resected=any(other.in_resection for other in cluster.names if other.histology == name.histology),
            site_confidence=round(confidence, 4),
            review=self._doubts(cluster, confidence, bool(stated), is_disputed),
            set_by_person=set_by_person,
            rivals=self._rivals(cluster, location.site),
        )

    def _rivals(self, cluster: Cluster, site: str) -> dict[str, list[str]]:
        """The runners-up that a reviewer is offered."""
        histology = cluster.best.histology
        organs = {} if fixed_site(histology) else self.ranker.probabilities(histology)
        types = cluster.ranked or {name.histology: 1.0 for name in (*cluster.names, *cluster.absorbed) if name.is_typed}
        sites = [unspecified_subsite(organ) for organ, share in organs.items() if share > _RIVAL and organ != site[:3]]
        histologies = [histology_at(site, one) for one, share in types.items() if share > _RIVAL and one != histology]
        return {column: codes[:3] for column, codes in (("site", sites), ("histology", histologies)) if codes}

    def _site_confidence(self, cluster: Cluster, source: Finding | None) -> float:
        """The ranker's probability, among the sites that the report's other tumours leave."""
        histology = cluster.best.histology
        if (fixed_site(histology) or "").startswith(cluster.site) or (source and source.is_correction):
            return 1.0
        taken = {other.site for other in self.clusters if other.is_stated} - {cluster.site}
        left = {site: share for site, share in self.ranker.probabilities(histology).items() if site not in taken}
        share = left.get(cluster.site, 0.0) / (sum(left.values()) or 1)
        named = {
            place.site_for(histology)[:3]
            for place in self.places
            if place.link in NAMING and place.name in cluster.names
        }
        is_named = (
            not self.ranker.is_learnt and named == {cluster.site} and not is_likely_metastasis(cluster.site, histology)
        )
        return max(share, tuning.SURE_SITE) if is_named and share >= tuning.NAMED_SITE else share

    def _doubts(self, cluster: Cluster, site_confidence: float, has_values: bool, is_disputed: bool) -> list[Reason]:
        is_doubtful_code = is_disputed or self._has_doubtful_code(cluster)
        doubts = {
            Reason.PASSING_MENTION: not has_values and _is_passing_mention(cluster),
            Reason.DOUBTFUL_SITE: site_confidence < tuning.SURE_SITE and cluster.site != UNKNOWN,
            Reason.DOUBTFUL_CODE: is_doubtful_code and not cluster.best.finding.is_correction,
            Reason.SECOND_PRIMARY: any(other.is_sited for other in cluster.absorbed),
        }
        return [reason for reason, holds in doubts.items() if holds]

    def _has_doubtful_code(self, cluster: Cluster) -> bool:
        if cluster.ranked:
            return cluster.ranked[cluster.best.histology] < tuning.SURE_RANKED_CODE
        same = [name for name in cluster.names if name.histology == cluster.best.histology]
        if max(name.diagnosis.confidence for name in same) < tuning.SURE_CODE:
            return True
        # A person called one mention benign, and others still call the tumour malignant.
        benign = [one for one in self.clusters if one.best.kind is Kind.BENIGN and one.best.finding.is_correction]
        has_rival = cluster.choice.is_contested or any(name.is_typed for name in cluster.absorbed)
        return has_rival or any(one.site == cluster.site for one in benign)


def _is_passing_mention(cluster: Cluster) -> bool:
    name = cluster.best
    is_vague = name.finding.historical or not (name.is_sited or fixed_site(name.histology))
    return len(cluster.names) == 1 and name.authority <= Authority.CLINICAL and is_vague


def _is_staged_in_situ(cluster: Cluster, stated: list[Value]) -> bool:
    is_invasive = any(Cue.INVASIVE in name.cues or name.finding.is_correction for name in cluster.names)
    return not is_invasive and any(column == "t" and value in ("a", "is") for column, value, _ in stated)
