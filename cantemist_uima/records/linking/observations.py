"""A finding as the fields see it, with what the rest of its document tells of it."""

from typing import Any

from cantemist_uima.core.labels import METHOD, MORPHOLOGY, TNM, TREATMENT
from cantemist_uima.core.mentions import values_set_by_person
from cantemist_uima.core.text import folded
from cantemist_uima.fields import Observation
from cantemist_uima.lang.sections import Role
from cantemist_uima.lang.words import words_of
from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.reading.parts import Parts, gap
from cantemist_uima.records.linking.reading.report import Finding, Report

_PATHOLOGY_ROLES = (Role.PATHOLOGY, Role.GROSS, Role.MICROSCOPIC, Role.ADDENDUM)


def observation_of(report: Report, parts: Parts, label: str, finding: Finding, **more: Any) -> Observation:
    """`more` are the attributes that tie it to a tumour."""
    organ, site = parts.subject(finding), parts.site_beside(finding)
    if not site or (label in (METHOD, TREATMENT) and gap(site, finding) > tuning.OBJECT_REACH):
        site = organ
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
        side=parts.sides.get(site),
        organ=organ.code if organ else None,
        organ_side=parts.sides.get(organ),
        by_pathology=finding.role in _PATHOLOGY_ROLES or report.is_of_pathology,
        by_person=finding.by_person,
        is_correction=finding.is_correction,
        **more,
    )


def was_withdrawn(report: Report, place: Finding) -> bool:
    """A person who deletes or denies the mention "metastases" has withdrawn their place too."""
    if values_set_by_person(place.mention):
        return False
    if names := [one for one in report.layers[MORPHOLOGY] if one.sentence == place.sentence and "/6" in one.code]:
        return any(not one.affirmed and values_set_by_person(one.mention) for one in names)
    if not (report.is_reviewed or any(one.is_correction for one in report.layers[MORPHOLOGY])):
        return False
    words = (folded(report.text[one.begin : one.end]) for one in report.words(place, *place.sentence))
    return any(name.code.endswith("/6") for name in filter(None, map(report.vocabulary.read, map(words_of, words))))
