"""A case's primary cancer, and a secondary one for each site of spread."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from cantemist_uima.fields.base.places import SECONDARY_CONDITION, snomed
from cantemist_uima.formats.standards.mcode.case import Case, is_list
from cantemist_uima.formats.standards.mcode.fhir import Json, coded, definition, extension, hl7, resource
from cantemist_uima.formats.standards.records import is_case

_SIDES = {"right": snomed("24028007"), "left": snomed("7771000"), "bilateral": snomed("51440002")}
#: mCODE's list of diseases has no code of WHO's ICD-10, but it has this one for any malignant tumour.
_MALIGNANT = snomed("363346000")
_RELATED = "http://hl7.org/fhir/StructureDefinition/condition-related"


def primary_condition(case: Case) -> Json:
    values = case.record.values
    morphology = coded(case.concept("ICDO3", "histology", "behaviour"), text=values.get("term"))
    typed = extension(definition("histology-morphology-behavior"), valueCodeableConcept=morphology)
    site, side = case.site(), _SIDES.get(values.get("laterality", ""))
    if site and side:
        site["extension"] = [extension(definition("laterality-qualifier"), valueCodeableConcept=coded(side))]
    name = ", ".join(filter(None, map(values.get, ("term", "site_name")))) or "Neoplasm"
    is_clear = values.get("recurrence") is False and not values.get("distant_metastasis")
    return _condition(
        case,
        case.identity,
        "primary-cancer-condition",
        "recurrence" if values.get("recurrence") else "remission" if is_clear else "active",
        extension=[typed] if morphology else None,
        code=coded(case.concept("ICD10", "icd10"), _MALIGNANT if values.get("behaviour") == "3" else None, text=name),
        bodySite=[site] if site else None,
        onsetDateTime=values.get("incidence_date"),
        recordedDate=case.record.date,
    )


def secondary_conditions(case: Case) -> Iterator[Json]:
    """The bare fact of spread is written only where no site of it is known. A denial overrules the documents' sites."""
    affirmed = [one for one in case.values if one.place.place == SECONDARY_CONDITION and one.value]
    if case.record.values.get("distant_metastasis") is False and "metastasis_sites" not in case.record.set_by_person:
        return
    for value in [one for one in affirmed if is_list(one.field)] or affirmed:
        name = f"{case.heading(value)}: {case.shown(value)}" if is_list(value.field) else case.heading(value)
        yield _condition(
            case,
            case.id_of(value.field, value.value),
            SECONDARY_CONDITION,
            "active",
            extension=[extension(_RELATED, valueReference=case.condition())],
            code=coded(value.place.values.get(value.text, value.place.concept), text=name),
            recordedDate=value.date,
        )


def _condition(case: Case, identity: UUID, profile: str, course: str, **elements: Any) -> Json:
    stands, verification = is_case(case.record), "confirmed" if case.is_checked else "unconfirmed"
    return resource(
        "Condition",
        identity,
        profile,
        clinicalStatus=hl7("condition-clinical", course) if stands else None,
        verificationStatus=hl7("condition-ver-status", verification if stands else "entered-in-error"),
        category=[hl7("condition-category", "problem-list-item")],
        subject=case.subject(),
        **elements,
    )
