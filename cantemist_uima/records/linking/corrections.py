"""Makes a person's site reach its tumour, and finds the corrections that reach none."""

from collections.abc import Iterator

from cantemist_uima.core.labels import LATERALITY, MORPHOLOGY, SITE
from cantemist_uima.oncology.groups import is_haematological
from cantemist_uima.oncology.tumour import Tumour
from cantemist_uima.records.linking.ranking.sites import NODES
from cantemist_uima.records.linking.reading.names import Kind
from cantemist_uima.records.linking.reading.places import LOCATING, Link, Place
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: The links by which the words make a site something other than the primary.
_SECONDARY_LINKS = (Link.SPREAD, Link.RELAPSE, Link.INVASION)
_COLUMNS = {SITE: "site", LATERALITY: "laterality", MORPHOLOGY: "histology"}


def apply_corrected_sites(clusters: list[Cluster], places: list[Place]) -> None:
    """A site that a person added or recoded beats what the other mentions and the histology say."""
    for place in places:
        if clusters and is_corrected_primary(place) and (cluster := _corrected_cluster(place, clusters)):
            cluster.site = place.site_for(cluster.best.histology)[:3]


def is_corrected_primary(place: Place) -> bool:
    is_denied = place.finding.negated or bool(place.name and place.name.finding.negated)
    return place.finding.is_correction and not is_denied and place.link not in _SECONDARY_LINKS


def _corrected_cluster(place: Place, clusters: list[Cluster]) -> Cluster | None:
    """The tumour that the words tie it to, or else the nearest, unless a tumour is in that organ already."""
    if place.name and place.name.kind is not Kind.GROWTH:
        tied = next((cluster for cluster in clusters if place.name in cluster.names), None)
        if tied or place.name.kind is Kind.BENIGN:
            return tied
    if any(place.site_for(cluster.best.histology).startswith(cluster.site) for cluster in clusters):
        return None
    nearest = min(clusters, key=lambda one: min(abs(name.finding.begin - place.finding.begin) for name in one.names))
    if place.code.startswith(NODES) and not is_haematological(nearest.best.histology):
        return None
    # A site in passing does not overrule the tumour's own words. It is reported instead.
    return nearest if place.link in LOCATING or not nearest.is_stated else None


def unused_corrections(report: Report, tumours: list[Tumour], metastases: set[Finding]) -> Iterator[Finding]:
    """The affirmed sites, sides and diagnoses of a person that no tumour of the document has."""
    cited = {(item.begin, item.end) for tumour in tumours for item in tumour.evidence}
    for label, column in _COLUMNS.items():
        values = {tumour.values.get(column) for tumour in tumours}
        for finding in report.layers[label]:
            value = finding.value if label == LATERALITY else finding.code.upper().partition("/")[0]
            is_used = value in values or finding in metastases or (finding.begin, finding.end) in cited
            if finding.is_edited and finding.affirmed and not is_used:
                yield finding
