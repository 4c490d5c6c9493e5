"""A finding as the fields see it, with what the rest of its document tells of it."""

from cantemist_uima.core.labels import METHOD, TNM, TREATMENT
from cantemist_uima.core.mentions import values_set_by_person
from cantemist_uima.fields import Observation
from cantemist_uima.lang.sections import Role
from cantemist_uima.records.linking.reading.parts import Parts
from cantemist_uima.records.linking.reading.report import Finding, Report

_PATHOLOGY_ROLES = (Role.PATHOLOGY, Role.GROSS, Role.MICROSCOPIC, Role.ADDENDUM)
#: In characters: a site that is further from a biopsy or an operation is not its object.
_OBJECT = 40


def observation_of(report: Report, parts: Parts, label: str, finding: Finding) -> Observation:
    organ = parts.subject(finding)
    beside = parts.site_beside(finding)
    if (
        beside
        and label in (METHOD, TREATMENT)
        and max(beside.begin - finding.end, finding.begin - beside.end) > _OBJECT
    ):
        beside = None
    site = beside or organ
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
        side=parts.side_of(site),
        organ=organ.code if organ else None,
        organ_side=parts.side_of(organ),
        by_pathology=finding.role in _PATHOLOGY_ROLES or (report.is_of_pathology and finding.role is not Role.QUESTION),
        by_person=finding.by_person,
        is_correction=finding.is_correction,
    )
