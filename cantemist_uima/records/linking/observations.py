"""A finding as the fields see it, with what the rest of its document tells of it."""

from bisect import bisect_left
from operator import attrgetter

from cantemist_uima.core.labels import LATERALITY, SITE, TNM
from cantemist_uima.core.mentions import values_set_by_person
from cantemist_uima.fields import Observation
from cantemist_uima.lang.sections import Role
from cantemist_uima.records.linking.report import Finding, Report

_PATHOLOGY_ROLES = (Role.PATHOLOGY, Role.GROSS, Role.MICROSCOPIC, Role.ADDENDUM)


def observation_of(report: Report, label: str, finding: Finding, with_diagnosis: bool) -> Observation:
    site, side = (_nearest(report.layers[layer], finding) for layer in (SITE, LATERALITY))
    # An M0 is marked as a denial, of metastasis. The classification itself is not denied.
    is_denied = finding.negated and (label != TNM or "negated" in values_set_by_person(finding.mention))
    return Observation(
        label,
        finding.begin,
        finding.end,
        report.text[finding.begin : finding.end],
        finding.code,
        finding.value,
        negated=is_denied,
        uncertain=finding.uncertain,
        historical=finding.historical,
        hypothetical=finding.uncertain and report.is_hypothetical(finding),
        role=finding.role,
        specimen=finding.specimen,
        sentence=finding.sentence,
        site=site.code if site else None,
        side=side.value if side else None,
        by_pathology=finding.role in _PATHOLOGY_ROLES or (report.is_of_pathology and finding.role is not Role.QUESTION),
        with_diagnosis=with_diagnosis,
        by_person=finding.by_person,
        is_correction=finding.is_correction,
    )


def _nearest(layer: list[Finding], finding: Finding) -> Finding | None:
    """The nearest in its sentence, or else the last one before it in the same specimen."""
    at = bisect_left(layer, finding.begin, key=attrgetter("begin"))
    around = layer[max(at - 1, 0) : at + 1]
    if near := [one for one in around if one.sentence == finding.sentence]:
        return min(near, key=lambda one: max(one.begin - finding.end, finding.begin - one.end))
    return next((one for one in around if one.begin < finding.begin and one.specimen == finding.specimen), None)
