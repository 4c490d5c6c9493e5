"""Whose each stage, grade and marker is, and which of several a tumour keeps."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from cantemist_uima.core.labels import GRADE, MARKER, STAGE, TNM
from cantemist_uima.core.mentions import values_set_by_person
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import can_spread
from cantemist_uima.oncology.staging import choose_categories, tnm_values
from cantemist_uima.oncology.tumour import MARKERS
from cantemist_uima.records.linking.clusters import Cluster
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.report import Finding, Report

#: The organs in which a marker is usually tested. It decides where the text does not.
_TESTED_IN = {
    "er": "C50 C54 C56",
    "pr": "C50 C54 C56",
    "her2": "C50 C16 C15",
    "egfr": "C34",
    "alk": "C34",
    "pdl1": "C34",
    "kras": "C18 C19 C20 C34",
    "nras": "C18 C19 C20 C44",
    "braf": "C18 C19 C20 C34 C44 C73",
}
#: A value belongs to a tumour named this many characters before it, unless a nearer one claims it.
_FOLLOWS_WITHIN = 600
_GRADES = ("1", "2", "3", "4")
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

    def values(self) -> dict[Cluster, list[Value]]:
        owned: dict[Cluster, dict[str, list[Finding]]] = defaultdict(lambda: defaultdict(list))
        for label in (TNM, STAGE, GRADE, MARKER):
            for finding in self._report.layers[label]:
                if self._counts(label, finding):
                    organs = _TESTED_IN.get(finding.code.partition(" ")[0], "") if label == MARKER else ""
                    owned[self.owner(finding, organs)][label].append(finding)
        return {cluster: list(_chosen(owned[cluster], cluster)) for cluster in self._clusters}

    def _counts(self, label: str, finding: Finding) -> bool:
        if label == GRADE:
            # It may be the grade of a benign tumour that is no case.
            name = self._in_sentence(finding, *self._around(finding))
            if name and name not in self._cluster_of:
                return False
        # An M0 is marked as a denial, of metastasis.
        is_denied = finding.negated and (label != TNM or "negated" in values_set_by_person(finding.mention))
        return bool(finding.value) and not is_denied

    def _around(self, finding: Finding) -> tuple[list[Name], list[Name]]:
        """The names shortly before it, the nearest first, and the one after it."""
        stop = bisect_right(self._begins, finding.begin)
        first = bisect_left(self._begins, finding.begin - _FOLLOWS_WITHIN)
        return self._names[first:stop][::-1], self._names[stop : stop + 1]

    @staticmethod
    def _in_sentence(finding: Finding, before: list[Name], after: list[Name]) -> Name | None:
        near = (name for name in (*before[:1], *after) if abs(name.finding.begin - finding.begin) < tuning.CUE_REACH)
        return next((name for name in near if name.finding.sentence == finding.sentence), None)


def _first(findings: list[Finding]) -> Finding:
    """A person's value, or else an addendum's, or else the first that is not in doubt."""
    return min(
        findings,
        key=lambda one: (not one.is_correction, one.role is not Role.ADDENDUM, one.value == "equivocal", one.uncertain),
    )


def _chosen(findings: dict[str, list[Finding]], cluster: Cluster) -> Iterator[Value]:
    # A bare "M1" is mostly shorthand for a metastasis, often of years later.
    staged = [one for one in findings[TNM] if one.value != "M1" or one.is_correction]
    staged.sort(key=lambda one: (not one.is_correction, one.role is not Role.ADDENDUM))
    categories = choose_categories((finding.value, finding) for finding in staged)
    for column, value in tnm_values(categories).items():
        yield column, value, categories[column][1] if column in categories else None
    if findings[STAGE]:
        stage = _first(findings[STAGE])
        yield "stage", stage.value.upper(), stage
    name = cluster.best
    is_graded = name.finding.is_correction and name.code.grade in _GRADES
    if is_graded and not any(finding.is_correction for finding in findings[GRADE]):
        yield "grade", name.code.grade, name.finding
    elif grades := [finding for finding in findings[GRADE] if finding.value in _GRADES]:
        # The grade that goes with the chosen diagnosis beats that of an earlier biopsy or of a metastasis.
        sentences = {
            n.finding.sentence for n in cluster.names if n.histology == cluster.best.histology and not n.is_secondary
        }
        grade = _first(sorted(grades, key=lambda one: one.sentence not in sentences))
        yield "grade", grade.value, grade
    for marker in MARKERS:
        if results := [finding for finding in findings[MARKER] if marker in finding.code.lower().split()]:
            result = _first(results)
            yield marker, result.value.lower(), result
