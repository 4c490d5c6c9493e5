"""Assigns each stage, grade, marker and other finding to one of its document's tumours."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from cantemist_uima.core.labels import GRADE, MARGINS, METASTASIS, MORPHOLOGY, RECURRENCE, SIZE, STAGE, TNM
from cantemist_uima.core.mentions import values_set_by_person
from cantemist_uima.core.text import folded
from cantemist_uima.fields import Case, Observation
from cantemist_uima.lang.words import words_of
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import are_neighbours, can_spread, is_ill_defined, site_group
from cantemist_uima.oncology.tnm import distant_metastasis
from cantemist_uima.records.linking.observations import observation_of
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.parts import Item, Parts
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: The parts of a record that tell the linker that a document describes a tumour, and does not just name it.
_DESCRIBING = ("stage", "markers")
#: What is said of a benign lesion as well as of a cancer.
_OF_ANY_LESION = (GRADE, SIZE, MARGINS, RECURRENCE)
#: A column, its value, and the words that give it.
Value = tuple[str, str, Finding | None]


class Owners:
    """Tells which of a report's tumours a finding is about."""

    def __init__(self, report: Report, names: list[Name], clusters: list[Cluster]) -> None:
        self._report, self._clusters, self.parts = report, clusters, Parts(report)
        self._cluster_of: dict[Name | None, Cluster] = {
            name: one for one in clusters for name in (*one.absorbed, *one.names)
        }
        self._names = [n for n in names if n in self._cluster_of or (n.kind is Kind.BENIGN and n.finding.affirmed)]
        self._begins = [name.finding.begin for name in self._names]

    def owner(self, finding: Finding, organs: str = "") -> Cluster:
        return self._named(finding) or self._likeliest(finding, organs)

    def spreading(self, finding: Finding) -> Cluster:
        """The tumour that a metastasis comes from: not one in situ, or a basal cell carcinoma, if there is another."""
        cluster = self.owner(finding)
        return cluster if cluster in self._able or not self._able else self._able[0]

    @cached_property
    def owned(self) -> dict[Cluster | None, dict[Observation, Finding]]:
        """The findings that fields read, by tumour. Under None are those of none of the document's tumours."""
        owned: dict[Cluster | None, dict[Observation, Finding]] = defaultdict(dict)
        for label in sorted(self._report.schema.read_labels & self._report.layers.keys()):
            for finding in self._report.layers[label]:
                cluster, observation = self._assigned(label, finding)
                owned[cluster][observation] = finding
        for cluster in self._clusters:
            name, own = cluster.best, owned[cluster]
            is_graded = name.finding.is_correction and name.code.grade in tuple("1234")
            if is_graded and not any(one.label == GRADE and one.is_correction for one in own):
                # The last digit of a person's code is their word on the grade.
                grade = observation_of(self._report, self.parts, GRADE, name.finding)
                own[grade._replace(value=name.code.grade, with_diagnosis=True)] = name.finding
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
            if is_describing and is_read and field.column != "distant_metastasis" and case[field.column] is not None:
                result = case.result(field.column)
                yield field.column, result.value, next((own[one] for one in result.observations), None)

    def _assigned(self, label: str, finding: Finding) -> tuple[Cluster | None, Observation]:
        observation = observation_of(self._report, self.parts, label, finding)
        if self._report.schema.layers[label].of_patient or self._is_of_benign_lesion(label, finding):
            return None, observation._replace(tumour=None)
        if label == METASTASIS and self._was_withdrawn(finding):
            return None, observation._replace(tumour=None)
        if not self._clusters or (label in (TNM, STAGE) and self._is_of_other_problem(finding)):
            return None, observation
        if cluster := self._named(finding):
            return cluster, observation._replace(with_diagnosis=finding.sentence in self._diagnoses[cluster])
        cluster = self._likeliest(finding, self._report.schema.organs(label, finding.code))
        if label in (TNM, STAGE) and self._able and cluster not in self._able and _means_invasion(label, finding):
            cluster = self._able[0]
        return cluster, observation._replace(is_guess=True)

    def _was_withdrawn(self, place: Finding) -> bool:
        """A person who deletes or denies the mention "metastases" has withdrawn their place too."""
        report = self._report
        if values_set_by_person(place.mention):
            return False
        if names := [one for one in report.layers[MORPHOLOGY] if one.sentence == place.sentence and "/6" in one.code]:
            return any(not one.affirmed and values_set_by_person(one.mention) for one in names)
        if not (report.is_reviewed or any(one.is_correction for one in report.layers[MORPHOLOGY])):
            return False
        words = (folded(report.text[one.begin : one.end]) for one in report.words(place, *place.sentence))
        return any((name := report.vocabulary.read(words_of(word))) and name.code.endswith("/6") for word in words)

    def _is_of_benign_lesion(self, label: str, finding: Finding) -> bool:
        """Its sentence or its specimen names a lesion that is no case, and no cancer."""
        if label not in _OF_ANY_LESION:
            return False
        if label == GRADE and (name := self._in_sentence(finding)):
            return name not in self._cluster_of
        before, after = self._around(finding)
        near = [name for name in (*before, *after) if name.finding.sentence == finding.sentence]
        near = near or [
            one for one in (*before, *after) if finding.specimen and one.finding.specimen == finding.specimen
        ]
        return bool(near) and not any(name in self._cluster_of for name in near)

    def _named(self, finding: Finding) -> Cluster | None:
        """The tumour of its sentence, its specimen or its numbered item, by name or else by organ."""
        if cluster := self._cluster_of.get(self._in_sentence(finding)):
            return cluster
        before, after = self._around(finding)
        for name in (*before, *after):
            if finding.specimen and name.finding.specimen == finding.specimen and name in self._cluster_of:
                return self._cluster_of[name]
        if len(self._clusters) < 2:
            return None
        item = self.parts.item_of(finding)
        return (
            self._in_item(item, finding)
            or self._at(self.parts.site_beside(finding))
            or (self._at(self.parts.subject(finding)) if item or finding.specimen else None)
            or self._in_item(self.parts.twin(item) if item else None, finding)
        )

    def _likeliest(self, finding: Finding, organs: str) -> Cluster:
        """The last one named, or else the main one. One in an organ that such findings are about goes first."""
        likely = [cluster for cluster in self._clusters if cluster.site in organs] or self._clusters
        item = self.parts.item_of(finding)
        for name in self._around(finding)[0]:
            is_in_same_history = finding.historical and name.finding.role is finding.role
            # What follows a list is no more about its last item than about its first.
            is_listed_apart = not name.finding.specimen and self.parts.item_of(name.finding) not in (None, item)
            is_current = is_in_same_history or not name.finding.historical
            if self._cluster_of.get(name) in likely and is_current and not is_listed_apart:
                return self._cluster_of[name]
        return likely[0]

    def _in_item(self, item: Item | None, finding: Finding) -> Cluster | None:
        """The last one that the item names before the finding, or else its first."""
        if item is None:
            return None
        names = self._names[bisect_left(self._begins, item.begin) : bisect_left(self._begins, item.end)]
        ordered = [*(name for name in reversed(names) if name.finding.begin < finding.begin), *names]
        return next((self._cluster_of[name] for name in ordered if name in self._cluster_of), None)

    def _at(self, site: Finding | None) -> Cluster | None:
        """The one tumour in that organ, or on that side of it."""
        if site is None or site.code.startswith("C77"):
            return None
        here = [one for one in self._clusters if site_group(one.site) == site_group(site.code)]
        here = [one for one in here if one.side == self.parts.side_of(site)] if len(here) > 1 else here
        return here[0] if len(here) == 1 else None

    def _is_of_other_problem(self, finding: Finding) -> bool:
        """It stages a numbered problem in another organ, such as a nodule of the lung, that has no diagnosis here."""
        item, organ = self.parts.item_of(finding), self.parts.subject(finding)
        if not item or not organ or organ.code.startswith("C77") or is_ill_defined(organ.code):
            return False
        is_own = any(
            is_ill_defined(one.site)
            or site_group(one.site) == site_group(organ.code)
            or are_neighbours(one.site, organ.code)
            for one in self._clusters
        )
        is_metastatic = distant_metastasis(finding.value) == "1" or finding.value.startswith("IV")
        return not (
            is_own or is_metastatic or (self._report.is_of_pathology and finding.role) or self._in_item(item, finding)
        )

    @cached_property
    def _able(self) -> list[Cluster]:
        """The tumours that can spread."""
        return [one for one in self._clusters if can_spread(one.best.histology, one.choice.behaviour)]

    @cached_property
    def _diagnoses(self) -> dict[Cluster, set[tuple[int, int]]]:
        """The sentences that name each tumour's chosen histology, other than in a metastasis."""
        return {
            one: {n.finding.sentence for n in one.names if n.histology == one.best.histology and not n.is_secondary}
            for one in self._clusters
        }

    def _around(self, finding: Finding) -> tuple[list[Name], list[Name]]:
        """The names shortly before it, the nearest first, and the one after it."""
        stop = bisect_right(self._begins, finding.begin)
        first = bisect_left(self._begins, finding.begin - tuning.FOLLOWS_WITHIN)
        return self._names[first:stop][::-1], self._names[stop : stop + 1]

    def _in_sentence(self, finding: Finding) -> Name | None:
        stop = bisect_right(self._begins, finding.begin)
        near = (one for one in self._names[max(stop - 1, 0) : stop + 1] if one.finding.sentence == finding.sentence)
        return next((name for name in near if abs(name.finding.begin - finding.begin) < tuning.CUE_REACH), None)


def _means_invasion(label: str, finding: Finding) -> bool:
    """Of a stage or a classification: it has a positive node, a metastasis, or a group beyond II."""
    if label == STAGE:
        return finding.value.startswith(("III", "IV"))
    return bool(re.search("[NM][1-3+]", finding.value))
