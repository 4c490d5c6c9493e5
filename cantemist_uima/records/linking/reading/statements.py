"""What the linker has concluded, as observations for the fields: each tumour's names and its places of spread."""

from collections.abc import Iterator

from cantemist_uima.core.labels import DIAGNOSIS, METASTASIS
from cantemist_uima.fields import Observation
from cantemist_uima.oncology.groups import is_ill_defined
from cantemist_uima.oncology.spread import place_of_spread
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.linking.observations import observation_of
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.tumours.clusters import Cluster


def statements(linker: Linker) -> Iterator[Observation]:
    for cluster, number in linker.owners.numbers.items():
        yield from _diagnoses(linker, cluster, number)
        yield from _metastases(linker, cluster, number)


def _diagnoses(linker: Linker, cluster: Cluster, number: int) -> Iterator[Observation]:
    """The most telling name of each sentence."""
    best: dict[tuple[int, int], Name] = {}
    for name in sorted(cluster.names, key=lambda one: (one.is_typed, -one.finding.begin)):
        if not name.finding.negated:
            best[name.finding.sentence] = name
    for name in best.values():
        is_spread = name.is_secondary or _is_called_metastatic(linker, name)
        value = "metastasis" if is_spread else "primary"
        found = observation_of(linker.report, linker.owners.parts, DIAGNOSIS, name.finding, tumour=number)
        # A person's word on the histology is none on the date or the basis.
        yield found._replace(
            code=name.histology, value=value, by_pathology=name.by_pathology, by_person=False, is_correction=False
        )


def _is_called_metastatic(linker: Linker, name: Name) -> bool:
    """As in "metastatic carcinoma", and not "carcinoma with metastases in the liver"."""
    words = linker.report.words(name.finding, name.finding.begin, name.finding.end) if name.says_spread else []
    return any(not word.groups.isdisjoint((Cue.SPREAD, Cue.SECONDARY)) for word in words[:2])


def _metastases(linker: Linker, cluster: Cluster, number: int) -> Iterator[Observation]:
    """The first statement of each place. A region, such as the thorax, is none."""
    places = [one.place for one in linker.spread.get(cluster, ()) if one.place and not is_ill_defined(one.place.code)]
    for value, place in {place_of_spread(one.code): one for one in reversed(places)}.items():
        found = observation_of(linker.report, linker.owners.parts, METASTASIS, place.finding, tumour=number)
        yield found._replace(code="", value=value, by_person=False, is_correction=False)
