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
        if is_corrected_primary(place) and (cluster := _corrected_cluster(place, clusters)):
            cluster.site = place.site_for(cluster.best.histology)[:3]


def is_corrected_primary(place: Place) -> bool:
    if not place.finding.is_correction or place.link in _SECONDARY_LINKS:
        return False
    return not (place.finding.negated or (place.name and place.name.finding.negated))


def _corrected_cluster(place: Place, clusters: list[Cluster]) -> Cluster | None:
    """The tumour that the words tie it to, or else the nearest, unless a tumour is in that organ already."""
    if tied := next((cluster for cluster in clusters if place.name in cluster.names), None):
        return tied
    if place.name and place.name.kind is Kind.BENIGN:
        return None
    if any(place.site_for(cluster.best.histology).startswith(cluster.site) for cluster in clusters):
        return None
    nearest = min(clusters, key=lambda cluster: cluster.distance(place.finding))
    if place.code.startswith(NODES) and not is_haematological(nearest.best.histology):
        return None
    # A site in passing does not overrule the tumour's own words. It is reported instead.
    return nearest if place.link in LOCATING or not nearest.is_stated else None


def unused_corrections(report: Report, tumours: list[Tumour], metastases: set[Finding]) -> Iterator[Finding]:
    """The affirmed sites, sides and diagnoses of a person that no tumour of the document has."""
    for label, column in _COLUMNS.items():
        for finding in report.layers[label]:
            if finding.is_edited and finding.affirmed and finding not in metastases:
                value = finding.value if label == LATERALITY else finding.code.upper().partition("/")[0]
                if not any(tumour.values.get(column) == value or _cites(tumour, finding) for tumour in tumours):
                    yield finding


def _cites(tumour: Tumour, finding: Finding) -> bool:
    return (finding.begin, finding.end) in {(item.begin, item.end) for item in tumour.evidence}
