"""From a document's findings to its tumours."""

from functools import cached_property
from typing import Any

from cantemist_uima.oncology.codes import Code
from cantemist_uima.oncology.tumour import Reason, Tumour
from cantemist_uima.records.linking.coding import RecordCode, document_code, record_code
from cantemist_uima.records.linking.corrections import unused_corrections
from cantemist_uima.records.linking.doubts import Doubts
from cantemist_uima.records.linking.location.subsites import Location, locate
from cantemist_uima.records.linking.ranking.sites import UNKNOWN
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.links import read_places
from cantemist_uima.records.linking.reading.names import Kind, Name, read_names
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.spread import Metastasis, SpreadFinder
from cantemist_uima.records.linking.tumours.cases import CaseFinder
from cantemist_uima.records.linking.tumours.clusters import Cluster
from cantemist_uima.records.linking.values import Owners, Value


class Linker:
    """One document's names of tumours, what its sites have to do with them, and the tumours that they make."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.names = read_names(self.report)
        self.places = read_places(self.report, self.names) if self.names else []
        self._cases = CaseFinder(self.report, self.names, self.places)
        self.ranker, self.clusters = self._cases.ranker, self._cases.find()

    @cached_property
    def owners(self) -> Owners:
        return Owners(self.report, self.names, self.clusters)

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
        growths = [name for name in self.names if name.finding.affirmed and name.kind is Kind.GROWTH]
        cluster = cluster or (Cluster(UNKNOWN, growths) if growths else None)
        return (cluster.best, document_code(self.report, cluster)) if cluster else None

    def cleared_sites(self) -> list[str]:
        """For a document with no tumour: the specimen, if it is a biopsy in which a cancer is denied."""
        is_denied = any(name.finding.negated and name.kind is not Kind.SPREAD for name in self.names)
        biopsy = self._cases.biopsy() if is_denied else None
        return [biopsy.code] if biopsy else []

    def _tumour(self, cluster: Cluster, stated: list[Value]) -> Tumour:
        others, is_main = [other for other in self.clusters if other is not cluster], cluster is self.clusters[0]
        location = locate(self.report, cluster, others, self.places)
        code = record_code(self.report, cluster, location)
        doubts = Doubts(cluster, location, others, self.ranker)
        found = self._values(cluster, location, code, stated)
        sources = {column: source for column, _, source in found if source}
        set_by_person = [column for column in sources if sources[column].by_person]
        if cluster.site != UNKNOWN:
            # Where no words give the site, the name implies it.
            sources.setdefault("site", cluster.best.finding)
        return Tumour(
            {column: value for column, value, _ in found},
            [self.report.evidence(column, source) for column, source in sources.items()],
            main=is_main,
            suspected=cluster.suspected,
            historical=cluster.historical,
            by_pathology=any(name.by_pathology for name in cluster.diagnoses),
            resected=any(name.in_resection for name in cluster.diagnoses),
            site_confidence=round(doubts.site_confidence, 4),
            review=doubts.reasons(is_main, bool(stated), code.is_disputed),
            set_by_person=set_by_person,
            rivals=doubts.rivals(),
        )

    def _values(
        self, cluster: Cluster, location: Location, code: RecordCode, stated: list[Value]
    ) -> list[tuple[str, Any, Finding | None]]:
        """Each column with its value and the words that give it."""
        spread, diagnosis = self.spread.get(cluster, []), cluster.best.finding
        is_in_situ = code.behaviour == "3" and not spread and _is_staged_in_situ(cluster, stated)
        return [
            ("site", location.site, location.source),
            ("histology", code.histology, diagnosis),
            ("behaviour", "2" if is_in_situ else code.behaviour, diagnosis),
            *stated,
            *([("laterality", location.side.value, location.side)] if location.side else []),
            *(("distant_metastasis", True, first.finding) for first in spread[:1]),
        ]


def _is_staged_in_situ(cluster: Cluster, stated: list[Value]) -> bool:
    is_invasive = any(Cue.INVASIVE in name.cues or name.finding.is_correction for name in cluster.names)
    return not is_invasive and {column: value for column, value, _ in stated}.get("t") in ("a", "is")
