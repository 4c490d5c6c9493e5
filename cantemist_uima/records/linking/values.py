"""Assigns each stage, grade, marker and other finding to one of its document's tumours."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from cantemist_uima.core.labels import GRADE, MARGINS, MARKER, METASTASIS, RECURRENCE, SIZE, STAGE, TNM
from cantemist_uima.fields import Case, Observation
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import can_spread, site_group
from cantemist_uima.oncology.tumour import LINKED_COLUMNS, MARKER_COLUMNS
from cantemist_uima.records.linking.observations import observation_of, was_withdrawn
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.parts import Item, Parts
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: The columns that the findings of each layer give a document's tumour.
_COLUMNS = {GRADE: ("grade",), TNM: ("t", "n", "m", "tnm"), STAGE: ("stage",), MARKER: MARKER_COLUMNS}
#: What is said of a benign lesion as well as of a cancer.
_OF_ANY_LESION = (GRADE, SIZE, MARGINS, RECURRENCE)
_STAGING = (TNM, STAGE)
#: Of a stage or a classification: it has a metastasis; or at least a positive node or a group beyond II.
_METASTATIC, _ADVANCED = re.compile("^IV|M1"), re.compile("^III|^IV|[NM][1-3+]")
_NODES = "C77"
#: A column, its value, and the words that give it.
Value = tuple[str, str, Finding | None]


class Owners:
    """Tells which of a report's tumours a finding is about."""

    def __init__(self, report: Report, names: list[Name], clusters: list[Cluster]) -> None:
        self._report, self.parts = report, Parts(report)
        self.numbers = {cluster: number for number, cluster in enumerate(clusters, 1)}
        # A benign tumour owns no stage or marker, unless the report is about it.
        self._clusters = [one for one in clusters if one.best.kind is not Kind.BENIGN or one is clusters[0]]
        self._cluster_of: dict[Name | None, Cluster] = {
            name: one for one in self._clusters for name in (*one.absorbed, *one.names)
        }
        self._names = [n for n in names if n in self._cluster_of or (n.kind is Kind.BENIGN and n.finding.affirmed)]
        self._begins = [name.finding.begin for name in self._names]

    def owner(self, finding: Finding) -> Cluster:
        return self._named(finding) or self._likeliest(finding)

    def spreading(self, finding: Finding) -> Cluster:
        """The tumour that a metastasis comes from."""
        return self._able_to_spread(self.owner(finding))

    @cached_property
    def owned(self) -> dict[Cluster | None, dict[Observation, Finding]]:
        """The findings that fields read, by tumour. Under None are those of none of the document's tumours."""
        report = self._report
        owned: dict[Cluster | None, dict[Observation, Finding]] = defaultdict(dict)
        for label in sorted(report.schema.read_labels & report.layers.keys()):
            for finding in report.layers[label]:
                cluster, how = self._assigned(label, finding)
                owned[cluster][observation_of(report, self.parts, label, finding, **how)] = finding
        for cluster in self._clusters:
            name, own = cluster.best, owned[cluster]
            if name.finding.is_correction and not any(one.label == GRADE and one.is_correction for one in own):
                # The last digit of a person's code is their word on the grade.
                grade = observation_of(report, self.parts, GRADE, name.finding, tumour=self.numbers[cluster])
                own[grade._replace(value=name.code.grade, with_diagnosis=True)] = name.finding
        return owned

    def values(self) -> dict[Cluster, list[Value]]:
        """Each tumour's stated grade, stage and markers."""
        return {cluster: list(self._values(self.owned[cluster])) for cluster in self._clusters}

    def _values(self, own: dict[Observation, Finding]) -> Iterator[Value]:
        case = Case(self._report.schema, observations=own)
        for column in sorted({name for one in own for name in _COLUMNS.get(one.label, ())}, key=LINKED_COLUMNS.index):
            if (result := case.result(column)).value is not None:
                yield column, result.value, next((own[one] for one in result.observations), None)

    def _assigned(self, label: str, finding: Finding) -> tuple[Cluster | None, dict[str, Any]]:
        """Its tumour, and the attributes of its `Observation` that say how it is tied to it."""
        if (
            self._report.schema.layers[label].of_patient
            or (label in _OF_ANY_LESION and self._is_of_benign_lesion(label, finding))
            or (label == METASTASIS and was_withdrawn(self._report, finding))
        ):
            return None, {"tumour": None}
        if not self._clusters or (label in _STAGING and self._is_of_other_problem(finding)):
            return None, {}
        if cluster := self._named(finding):
            return cluster, {
                "tumour": self.numbers[cluster],
                "with_diagnosis": finding.sentence in self._diagnoses[cluster],
            }
        cluster = self._likeliest(finding, self._report.schema.organs(label, finding.code))
        cluster = self._able_to_spread(cluster) if _ADVANCED.search(finding.value) else cluster
        return cluster, {"tumour": self.numbers[cluster], "is_guess": True}

    def _is_of_benign_lesion(self, label: str, finding: Finding) -> bool:
        """Its sentence or its specimen names a lesion that is no case, and no cancer. Each lesion has its own grade."""
        if label == GRADE and (name := self._in_sentence(finding)):
            return name not in self._cluster_of
        near = [name for name in self._around(finding) if name.finding.sentence == finding.sentence]
        near = near or self._in_specimen(finding)
        return bool(near) and self._cluster_of.keys().isdisjoint(near)

    def _is_of_other_problem(self, finding: Finding) -> bool:
        """It stages a numbered problem in another organ, such as a nodule of the lung, that has no diagnosis here."""
        if not (item := self.parts.item_of(finding)) or not (organ := self.parts.subject(finding)):
            return False
        # The items of a pathologist's diagnosis are specimens, and the classification after them sums them all up.
        is_summary = self._report.is_of_pathology and finding.role
        is_in_own_organ = site_group(organ.code) in {_NODES, *(site_group(one.site) for one in self._clusters)}
        return not (is_summary or is_in_own_organ or _METASTATIC.search(finding.value) or self._in_item(item, finding))

    def _named(self, finding: Finding) -> Cluster | None:
        """The tumour of its sentence, its specimen or its numbered item, by name or else by organ."""
        cluster = self._cluster_of.get(self._in_sentence(finding)) or self._first_of(self._in_specimen(finding))
        if cluster or len(self._clusters) < 2:
            return cluster
        item = self.parts.item_of(finding)
        return (
            self._in_item(item, finding)
            or self._at(self.parts.site_beside(finding))
            or self._at(self.parts.heading(finding))
            or self._in_item(self.parts.twins.get(item), finding)
        )

    def _likeliest(self, finding: Finding, organs: str = "") -> Cluster:
        """The last one named, or else the main one. One in an organ that such findings are about goes first."""
        likely = [cluster for cluster in self._clusters if cluster.site in organs] or self._clusters
        item = self.parts.item_of(finding)
        for name in self._before(finding):
            is_current = finding.historical or not name.finding.historical
            # What follows a list of problems is no more about its last item than about its first.
            is_listed_apart = not name.finding.specimen and self.parts.item_of(name.finding) not in (None, item)
            if self._cluster_of.get(name) in likely and is_current and not is_listed_apart:
                return self._cluster_of[name]
        return likely[0]

    def _able_to_spread(self, cluster: Cluster) -> Cluster:
        """Another tumour in place of one in situ or a basal cell carcinoma, if there is one."""
        able = (one for one in (cluster, *self._clusters) if can_spread(one.best.histology, one.choice.behaviour))
        return next(able, cluster)

    def _in_item(self, item: Item | None, finding: Finding) -> Cluster | None:
        """The last one that the item names before the finding, or else its first."""
        if item is None:
            return None
        names = self._names[bisect_left(self._begins, item.begin) : bisect_left(self._begins, item.end)]
        return self._first_of([*(name for name in reversed(names) if name.finding.begin < finding.begin), *names])

    def _at(self, site: Finding | None) -> Cluster | None:
        """The one tumour in that organ, or on that side of it. Any tumour has nodes, so they tell nothing."""
        if site is None or site.code.startswith(_NODES):
            return None
        here = [one for one in self._clusters if site_group(one.site) == site_group(site.code)]
        here = [one for one in here if one.side == self.parts.sides.get(site)] if len(here) > 1 else here
        return here[0] if len(here) == 1 else None

    @cached_property
    def _diagnoses(self) -> dict[Cluster, set[tuple[int, int]]]:
        """The sentences that name each tumour's chosen histology, other than in a metastasis."""
        return {one: {n.finding.sentence for n in one.diagnoses if not n.is_secondary} for one in self._clusters}

    def _first_of(self, names: list[Name]) -> Cluster | None:
        """The tumour of the first of these that names one."""
        return next(filter(None, map(self._cluster_of.get, names)), None)

    def _before(self, finding: Finding) -> list[Name]:
        """The names shortly before it, the nearest first."""
        first = bisect_left(self._begins, finding.begin - tuning.FOLLOWS_WITHIN)
        return self._names[first : bisect_right(self._begins, finding.begin)][::-1]

    def _around(self, finding: Finding) -> list[Name]:
        """Those before it, and then the next one."""
        stop = bisect_right(self._begins, finding.begin)
        return self._before(finding) + self._names[stop : stop + 1]

    def _in_specimen(self, finding: Finding) -> list[Name]:
        if not finding.specimen:
            return []
        return [name for name in self._around(finding) if name.finding.specimen == finding.specimen]

    def _in_sentence(self, finding: Finding) -> Name | None:
        """The last name before it, or else the first after it."""
        stop = bisect_right(self._begins, finding.begin)
        for name in self._names[max(stop - 1, 0) : stop + 1]:
            if name.finding.sentence == finding.sentence:
                return name
        return None
