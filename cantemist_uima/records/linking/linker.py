"""From a document's findings to its tumours."""

from cassis import Cas

from cantemist_uima.oncology.codes import Code
from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.prior import fixed_site
from cantemist_uima.oncology.tumour import VALUES, Reason, Tumour
from cantemist_uima.records.linking.cases import find_cases, is_biopsy
from cantemist_uima.records.linking.clusters import Cluster
from cantemist_uima.records.linking.coding import document_code, record_code
from cantemist_uima.records.linking.location import locate
from cantemist_uima.records.linking.names import Kind, Name, read_names
from cantemist_uima.records.linking.places import read_places
from cantemist_uima.records.linking.ranking import UNKNOWN, SiteRanker
from cantemist_uima.records.linking.report import Finding, Report
from cantemist_uima.records.linking.spread import distant_spread
from cantemist_uima.records.linking.values import Owners, Value
from cantemist_uima.records.linking.wording import Cue

#: Below these, a record is flagged for review.
SURE_SITE, SURE_CODE = 0.9, 0.7


class Linker:
    """One document's names of tumours, what its sites have to do with them, and the tumours that they make."""

    def __init__(self, cas: Cas) -> None:
        self.report = Report(cas)
        self.names = read_names(self.report)
        self.places = read_places(self.report, self.names) if self.names else []
        self.ranker = SiteRanker(self.report, self.names, self.places)
        self.clusters = find_cases(self.report, self.names, self.places, self.ranker)

    def tumours(self) -> list[Tumour]:
        """The main one comes first."""
        if not self.clusters:
            return []
        staged = [one for one in self.clusters if one.best.kind is not Kind.BENIGN or one is self.clusters[0]]
        owners = Owners(self.report, self.names, staged)
        values, spread = owners.values(), distant_spread(self.report, self.names, self.places, owners)
        return [self._tumour(cluster, values.get(cluster, []), spread.get(cluster)) for cluster in self.clusters]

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
        specimen = self.ranker.specimen
        if not specimen or not is_denied or self.clusters:
            return []
        return [specimen.code] if is_biopsy(self.report, specimen, self.places) else []

    def _tumour(self, cluster: Cluster, stated: list[Value], spread: Finding | None) -> Tumour:
        name, location = cluster.best, locate(self.report, cluster, self.clusters, self.places)
        histology, behaviour, is_disputed = record_code(self.report, cluster, location)
        if behaviour == "3" and not spread and _is_staged_in_situ(cluster, stated):
            behaviour = "2"
        found = [("site", location.site, location.source), ("histology", histology, name.finding)]
        found += [("behaviour", behaviour, name.finding), *stated]
        found += [("laterality", location.side.value, location.side)] if location.side else []
        sources = {column: source for column, _, source in found if source}
        sources |= {"distant_metastasis": spread} if spread else {}
        set_by_person = [column for column in VALUES if column in sources and sources[column].by_person]
        if cluster.site != UNKNOWN:
            # Where no words give the site, the name implies it.
            sources.setdefault("site", name.finding)
        confidence = self._site_confidence(cluster, location.source)
        return Tumour(
            {column: value for column, value, _ in found} | ({"distant_metastasis": True} if spread else {}),
            [self.report.evidence(column, sources[column]) for column in VALUES if column in sources],
            main=cluster is self.clusters[0],
            suspected=cluster.suspected,
            historical=cluster.historical,
            by_pathology=any(other.by_pathology for other in cluster.names if other.histology == name.histology),
            site_confidence=round(confidence, 4),
            review=self._doubts(cluster, confidence, bool(stated), is_disputed),
            set_by_person=set_by_person,
        )

    def _site_confidence(self, cluster: Cluster, source: Finding | None) -> float:
        """The ranker's probability, among the sites that the report's other tumours leave."""
        histology = cluster.best.histology
        if (fixed_site(histology) or "").startswith(cluster.site) or (source and source.is_correction):
            return 1.0
        taken = {other.site for other in self.clusters if other.is_stated} - {cluster.site}
        left = {site: share for site, share in self.ranker.probabilities(histology).items() if site not in taken}
        return left.get(cluster.site, 0.0) / (sum(left.values()) or 1)

    def _doubts(self, cluster: Cluster, site_confidence: float, has_values: bool, is_disputed: bool) -> list[Reason]:
        name = cluster.best
        sureness = max(other.diagnosis.confidence for other in cluster.names if other.histology == name.histology)
        has_rival = is_disputed or cluster.choice.is_contested or any(other.is_typed for other in cluster.absorbed)
        # A person called one mention benign, and others still call the tumour malignant.
        has_rival |= any(
            one.site == cluster.site and one.best.finding.is_correction
            for one in self.clusters
            if one.best.kind is Kind.BENIGN
        )
        is_alone = len(cluster.names) == 1 and name.authority <= Authority.CLINICAL and not has_values
        is_fixed = fixed_site(name.histology)
        doubts = {
            Reason.PASSING_MENTION: is_alone and (name.finding.historical or not (name.is_sited or is_fixed)),
            Reason.DOUBTFUL_SITE: site_confidence < SURE_SITE and cluster.site != UNKNOWN,
            Reason.DOUBTFUL_CODE: (sureness < SURE_CODE or has_rival) and not name.finding.is_correction,
            Reason.SECOND_PRIMARY: any(other.is_sited for other in cluster.absorbed),
        }
        return [reason for reason, holds in doubts.items() if holds]


def _is_staged_in_situ(cluster: Cluster, stated: list[Value]) -> bool:
    is_invasive = any(Cue.INVASIVE in name.cues or name.finding.is_correction for name in cluster.names)
    return not is_invasive and any(column == "t" and value in ("a", "is") for column, value, _ in stated)


def link(cas: Cas) -> list[Tumour]:
    return Linker(cas).tumours()
