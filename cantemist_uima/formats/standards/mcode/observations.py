"""A case's stage, markers, size and performance status."""

from collections.abc import Iterator

from cantemist_uima.fields import Concept, Mcode
from cantemist_uima.fields.base import places
from cantemist_uima.fields.base.places import loinc, snomed
from cantemist_uima.formats.standards.mcode.case import Case
from cantemist_uima.formats.standards.mcode.fhir import Json, coded, hl7, quantity, reference, resource
from cantemist_uima.formats.standards.records import Value
from cantemist_uima.oncology.groups import is_haematological
from cantemist_uima.oncology.tnm import parse_tnm

_UICC = Concept("NCIt", "C188404")
_LONGEST_DIMENSION = loinc("33728-7")
_STAGE_GROUPING = snomed("399390009")
_AXES = {profile: axis for axis, profile in places.TNM_PROFILES.items()}
#: SNOMED's code for each axis, by the category's prefix.
_CATEGORIES = {
    "T": {"": "78873005", "c": "399504009", "p": "384625004"},
    "N": {"": "277206009", "c": "399534004", "p": "371494008"},
    "M": {"": "277208005", "c": "399387003", "p": "371497001"},
}


def observations(case: Case) -> Iterator[Json]:
    if any(value.place.place == places.TUMOR_SIZE for value in case.values):
        yield _tumor(case)
    for value in case.values:
        if value.place.place == places.SECONDARY_CONDITION:
            continue
        elements: Json = {
            "profile": value.place.place,
            "status": "final" if case.is_checked else "preliminary",
            "code": coded(value.place.concept, text=case.heading(value)),
            "subject": case.subject(),
            "focus": [case.condition()],
            "effectiveDateTime": value.date,
        } | _of_profile(case, value)
        yield resource("Observation", case.id_of(value.field, value.value), **elements)


def _tumor(case: Case) -> Json:
    """mCODE measures a body structure. It fits the profile, which goes unnamed since Medplum cannot match it."""
    kind = coded(Concept("http://hl7.org/fhir/resource-types", "BodyStructure"))
    return resource(
        "BodyStructure",
        case.tumor_id,
        None,
        extension=[case.related_condition()],
        identifier=[{"use": "usual", "type": kind, "system": "urn:ietf:rfc:3986", "value": case.tumor_id.urn}],
        location=case.site() or coded(text="Unknown"),
        patient=case.subject(),
    )


def _of_profile(case: Case, value: Value[Mcode]) -> Json:
    match value.place.place:
        case places.TUMOR_SIZE:
            size = {"code": coded(_LONGEST_DIMENSION), "valueQuantity": quantity(value.value, value.unit)}
            return {"focus": [reference("BodyStructure", case.tumor_id)], "component": [size]}
        case places.ECOG_STATUS:
            return _category("survey") | {"focus": None, "valueInteger": int(value.value)}
        case places.MARKER_TEST | places.GRADE_PROFILE:
            return _category("laboratory") | {"extension": [case.related_condition()]} | _result(case, value)
        case places.OBSERVATION:
            return {"profile": None} | _result(case, value)
        case places.STAGE_GROUP_PROFILE:
            return _staging(case, value) | _stage_group(case, value)
        case profile:
            return _staging(case, value) | _tnm_category(case, value, _AXES[profile])


def _category(code: str) -> Json:
    return {"category": [hl7("observation-category", code)]}


def _result(case: Case, value: Value[Mcode]) -> Json:
    if value.is_number:
        return {"valueQuantity": quantity(value.value, value.unit)}
    return {"valueCodeableConcept": coded(value.place.values.get(value.text), text=case.shown(value))}


def _staging(case: Case, value: Value[Mcode]) -> Json:
    """The documents seldom say whose classification they follow."""
    derived = coded(_UICC, text=f"UICC TNM {case.record.values.get('tnm_edition', '')}")
    return _category("exam") | {"method": derived if value.field.is_derived else coded(text="As stated")}


def _tnm_category(case: Case, value: Value[Mcode], axis: str) -> Json:
    stated = parse_tnm("" if value.field.is_derived else case.record.values.get("tnm", ""))
    text = str(next(filter(None, (one.category(axis) for one in stated)), f"{axis}{value.text}"))
    kind = _CATEGORIES[axis].get(text.partition(axis)[0], _CATEGORIES[axis][""])
    return {"code": coded(snomed(kind), text=case.heading(value)), "valueCodeableConcept": coded(text=text)}


def _stage_group(case: Case, value: Value[Mcode]) -> Json:
    """The derived and the stated stage are two groups, each with its own categories."""
    result = {"valueCodeableConcept": coded(text=value.text)}
    if is_haematological(case.record.values.get("histology", "")):
        # Its stage is Ann Arbor's or another system's, never TNM's.
        return result | {"profile": "cancer-stage"}
    members = [
        reference("Observation", case.id_of(one.field, one.value))
        for one in case.values
        if one.place.place in _AXES and one.field.is_derived == value.field.is_derived
    ]
    return result | {"code": coded(_STAGE_GROUPING, text=case.heading(value)), "hasMember": members}
