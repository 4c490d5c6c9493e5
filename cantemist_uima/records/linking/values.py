"""Assigns each stage, grade, marker and other finding to a tumour."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from cantemist_uima.core.labels import GRADE
from cantemist_uima.fields import Case, Observation
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import can_spread
from cantemist_uima.records.linking.clusters import Cluster
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.observations import observation_of
from cantemist_uima.records.linking.report import Finding, Report

#: A value belongs to a tumour named this many characters before it, unless a nearer one claims it.
_FOLLOWS_WITHIN = 600
#: The parts of a record that tell the linker that a document describes a tumour, and does not just name it.
_DESCRIBING = ("stage", "markers")
#: A column, its value, and the words that give it.
Value = tuple[str, str, Finding | None]


class Owners:
    """Tells which of a report's tumours a finding is about."""

    def __init__(self, report: Report, names: list[Name], clusters: list[Cluster]) -> None:
        self._report, self._clusters = report, clusters
        self._cluster_of: dict[Name | None, Cluster] = {
            name: one for one in clusters for name in (*one.absorbed, *one.names)
        }
        self._names = [n for n in names if n in self._cluster_of or (n.kind is Kind.BENIGN and n.finding.affirmed)]
        self._begins = [name.finding.begin for name in self._names]

    def owner(self, finding: Finding, organs: str = "") -> Cluster:
        """The tumour of its sentence, or else of its specimen, or else the last one named, or else the main one."""
        before, after = self._around(finding)
        if cluster := self._cluster_of.get(self._in_sentence(finding, before, after)):
            return cluster
        for name in (*before, *after):
            if finding.specimen and name.finding.specimen == finding.specimen and name in self._cluster_of:
                return self._cluster_of[name]
        likely = [cluster for cluster in self._clusters if cluster.site in organs] or self._clusters
        for name in before:
            is_in_same_history = finding.historical and name.finding.role is finding.role
            if self._cluster_of.get(name) in likely and (is_in_same_history or not name.finding.historical):
                return self._cluster_of[name]
        return likely[0]

    def spreading(self, finding: Finding) -> Cluster:
        """The tumour that a metastasis comes from: not one in situ, or a basal cell carcinoma, if there is another."""
        able = [one for one in self._clusters if can_spread(one.best.histology, one.choice.behaviour)]
        cluster = self.owner(finding)
        return cluster if cluster in able or not able else able[0]

    @cached_property
    def owned(self) -> dict[Cluster | None, dict[Observation, Finding]]:
        """The findings that fields read, by tumour. Under None are those of none of the document's tumours."""
        owned: dict[Cluster | None, dict[Observation, Finding]] = defaultdict(dict)
        schema = self._report.schema
        for label in sorted(schema.read_labels & self._report.layers.keys()):
            for finding in self._report.layers[label]:
                is_of_other = not self._clusters or (label == GRADE and self._is_of_benign_tumour(finding))
                cluster = None if is_of_other else self.owner(finding, schema.organs(label, finding.code))
                with_diagnosis = cluster is not None and finding.sentence in self._diagnoses[cluster]
                owned[cluster][observation_of(self._report, label, finding, with_diagnosis)] = finding
        for cluster in self._clusters:
            name, own = cluster.best, owned[cluster]
            is_graded = name.finding.is_correction and name.code.grade in tuple("1234")
            if is_graded and not any(one.label == GRADE and one.is_correction for one in own):
                # The last digit of a person's code is their word on the grade.
                own[observation_of(self._report, GRADE, name.finding, True)._replace(value=name.code.grade)] = (
                    name.finding
                )
        return owned

    def values(self) -> dict[Cluster, list[Value]]:
        """Each tumour's stated grade, stage and markers."""
        return {cluster: list(self._values(self.owned[cluster])) for cluster in self._clusters}

    def _values(self, own: dict[Observation, Finding]) -> Iterator[Value]:
        schema, labels = self._report.schema, {one.label for one in own}
        case = Case(schema, observations=own)
        for field in schema.columns if own else ():
            is_describing = field.column == "grade" or schema.topic(field.column) in _DESCRIBING
            is_read = field.column == "tnm" or not labels.isdisjoint(field.labels)
            if is_describing and is_read and (result := case.result(field.column)).value is not None:
                yield field.column, result.value, next((own[one] for one in result.observations), None)

    @cached_property
    def _diagnoses(self) -> dict[Cluster, set[tuple[int, int]]]:
        """The sentences that name each tumour's chosen histology, other than in a metastasis."""
        return {
            one: {n.finding.sentence for n in one.names if n.histology == one.best.histology and not n.is_secondary}
            for one in self._clusters
        }

    def _is_of_benign_tumour(self, finding: Finding) -> bool:
        name = self._in_sentence(finding, *self._around(finding))
        return name is not None and name not in self._cluster_of

    def _around(self, finding: Finding) -> tuple[list[Name], list[Name]]:
        """The names shortly before it, the nearest first, and the one after it."""
        stop = bisect_right(self._begins, finding.begin)
        first = bisect_left(self._begins, finding.begin - _FOLLOWS_WITHIN)
        return self._names[first:stop][::-1], self._names[stop : stop + 1]

    @staticmethod
    def _in_sentence(finding: Finding, before: list[Name], after: list[Name]) -> Name | None:
        near = (name for name in (*before[:1], *after) if abs(name.finding.begin - finding.begin) < tuning.CUE_REACH)
        return next((name for name in near if name.finding.sentence == finding.sentence), None)
