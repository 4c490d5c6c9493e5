"""One case's resources: its primary condition, and one for each value that has a place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid5

from cantemist_uima.fields import Concept, Field, ListOf, Mcode, Schema
from cantemist_uima.fields.base import places
from cantemist_uima.fields.base.places import loinc, snomed
from cantemist_uima.formats.standards.mcode.fhir import (
    Json,
    coded,
    definition,
    extension,
    hl7,
    present,
    quantity,
    reference,
    resource,
)
from cantemist_uima.formats.standards.records import Value, is_case
from cantemist_uima.oncology.groups import is_haematological
from cantemist_uima.oncology.tnm import parse_tnm
from cantemist_uima.records.record import Record

_SIDES = {"right": snomed("24028007"), "left": snomed("7771000"), "bilateral": snomed("51440002")}
#: mCODE's list of diseases has no code of WHO's ICD-10, but it has this one for any malignant tumour.
_MALIGNANT = snomed("363346000")
_UICC = Concept("NCIt", "C188404")
_LONGEST_DIMENSION = loinc("33728-7")
_AXES = {profile: axis for axis, profile in places.TNM_PROFILES.items()}
#: The kind of observation of each axis: of unknown basis, clinical and pathological.
_CATEGORIES = {
    "T": {"": "78873005", "c": "399504009", "p": "384625004"},
    "N": {"": "277206009", "c": "399534004", "p": "371494008"},
    "M": {"": "277208005", "c": "399387003", "p": "371497001"},
}
_STAGE_GROUPING = snomed("399390009")
_RELATED = "http://hl7.org/fhir/StructureDefinition/condition-related"
_TUMOR = "tumor"


@dataclass(frozen=True)
class CaseResources:
    record: Record
    values: Sequence[Value[Mcode]]
    #: The id of the primary condition. Those of the other resources are made from it.
    identity: UUID
    patient: UUID
    schema: Schema
    language: str

    def __iter__(self) -> Iterator[Json]:
        """Of a record that is no longer a case, only the condition is left, to withdraw it."""
        yield self._primary()
        if not is_case(self.record):
            return
        has_sites = any(one.place.place == places.SECONDARY_CONDITION and _is_list(one.field) for one in self.values)
        if any(one.place.place == places.TUMOR_SIZE for one in self.values):
            yield self._tumor()
        for value in self.values:
            if value.place.place != places.SECONDARY_CONDITION:
                yield self._observation(value)
            elif _is_list(value.field) or (value.value and not has_sites):
                yield self._secondary(value)

    def possible(self) -> Iterator[str]:
        """The type and id of every resource that an earlier export may have given this case."""
        for field, place in self.schema.placed(Mcode):
            kind = "Condition" if place.place == places.SECONDARY_CONDITION else "Observation"
            yield from (f"{kind}/{self._id(field, one)}" for one in (field.kind.values if _is_list(field) else [""]))
        yield f"BodyStructure/{uuid5(self.identity, _TUMOR)}"

    def _id(self, field: Field, item: Any) -> UUID:
        return uuid5(self.identity, f"{field.column}/{item if _is_list(field) else ''}")

    def _code(self, vocabulary: str, *columns: str) -> Concept | None:
        parts = [self.record.values.get(column, "") for column in columns]
        return Concept(vocabulary, "/".join(parts)) if all(parts) else None

    def _condition(self, identity: UUID, profile: str, course: str, **elements: Any) -> Json:
        verification = "confirmed" if self.record.status == "checked" else "unconfirmed"
        stands = is_case(self.record)
        return resource(
            "Condition",
            identity,
            profile,
            clinicalStatus=hl7("condition-clinical", course) if stands else None,
            verificationStatus=hl7("condition-ver-status", verification if stands else "entered-in-error"),
            category=[hl7("condition-category", "problem-list-item")],
            subject=reference("Patient", self.patient),
            **elements,
        )

    def _primary(self) -> Json:
        values = self.record.values
        morphology = coded(self._code("ICDO3", "histology", "behaviour"), text=values.get("term"))
        site, side = self._site(), _SIDES.get(values.get("laterality", ""))
        if site and side:
            site["extension"] = [extension(definition("laterality-qualifier"), valueCodeableConcept=coded(side))]
        name = ", ".join(filter(None, map(values.get, ("term", "site_name")))) or "Neoplasm"
        is_clear = values.get("recurrence") is False and not values.get("distant_metastasis")
        return self._condition(
            self.identity,
            "primary-cancer-condition",
            "recurrence" if values.get("recurrence") else "remission" if is_clear else "active",
            extension=[extension(definition("histology-morphology-behavior"), valueCodeableConcept=morphology)]
            if morphology
            else None,
            code=coded(self._code("ICD10", "icd10"), _MALIGNANT if values.get("behaviour") == "3" else None, text=name),
            bodySite=[site] if site else None,
            onsetDateTime=values.get("incidence_date"),
            recordedDate=self.record.date,
        )

    def _site(self) -> Json:
        return coded(self._code("ICDO3", "site"), text=self.record.values.get("site_name"))

    def _related(self) -> list[Json]:
        return [extension(definition("related-condition"), valueReference=reference("Condition", self.identity))]

    def _secondary(self, value: Value[Mcode]) -> Json:
        name = value.field.heading.text(self.language)
        return self._condition(
            self._id(value.field, value.value),
            places.SECONDARY_CONDITION,
            "active",
            extension=[extension(_RELATED, valueReference=reference("Condition", self.identity))],
            code=coded(
                value.place.values.get(value.text, value.place.concept),
                text=f"{name}: {self._shown(value)}" if _is_list(value.field) else name,
            ),
            recordedDate=value.date,
        )

    def _tumor(self) -> Json:
        """mCODE measures a body structure, not a condition. Its profile goes unnamed, for the bundle's reason."""
        identity = uuid5(self.identity, _TUMOR)
        kind = coded(Concept("http://hl7.org/fhir/resource-types", "BodyStructure"))
        return resource(
            "BodyStructure",
            identity,
            None,
            extension=self._related(),
            identifier=[{"use": "usual", "type": kind, "system": "urn:ietf:rfc:3986", "value": identity.urn}],
            location=self._site() or coded(text="Unknown"),
            patient=reference("Patient", self.patient),
        )

    def _observation(self, value: Value[Mcode]) -> Json:
        profile = value.place.place
        elements = {
            "status": "final" if self.record.status == "checked" else "preliminary",
            "category": [hl7("observation-category", "laboratory")],
            "code": coded(value.place.concept, text=value.field.heading.text(self.language)),
            "subject": reference("Patient", self.patient),
            "focus": [reference("Condition", self.identity)],
            "effectiveDateTime": value.date,
        }
        if profile in _AXES or profile == places.STAGE_GROUP_PROFILE:
            elements |= self._stage(value)
            profile = elements.pop("profile", profile)
        elif profile == places.TUMOR_SIZE:
            size = {"code": coded(_LONGEST_DIMENSION), "valueQuantity": quantity(value.value, value.unit)}
            elements |= {
                "category": None,
                "focus": [reference("BodyStructure", uuid5(self.identity, _TUMOR))],
                "component": [size],
            }
        elif profile == places.ECOG_STATUS:
            elements |= {"category": [hl7("observation-category", "survey")], "focus": None}
            elements["valueInteger"] = int(value.value)
        elif profile == places.OBSERVATION:
            elements |= {"category": None, **self._result(value)}
        else:
            elements |= {"extension": self._related(), **self._result(value)}
        identity = self._id(value.field, value.value)
        return resource("Observation", identity, None if profile == places.OBSERVATION else profile, **elements)

    def _shown(self, value: Value[Mcode]) -> str:
        return value.field.show([value.value] if _is_list(value.field) else value.value, self.language)

    def _result(self, value: Value[Mcode]) -> Json:
        if value.is_number:
            return {"valueQuantity": quantity(value.value, value.unit)}
        return {"valueCodeableConcept": coded(value.place.values.get(value.text), text=self._shown(value))}

    def _stage(self, value: Value[Mcode]) -> Json:
        """The derived and the stated stage are two groups, each with its own categories."""
        is_derived, values = value.field.is_derived, self.record.values
        method = (
            coded(_UICC, text=f"UICC TNM {values.get('tnm_edition', '')}") if is_derived else coded(text="As stated")
        )
        elements = {"category": [hl7("observation-category", "exam")], "method": method}
        name = value.field.heading.text(self.language)
        if axis := _AXES.get(value.place.place):
            written = (one.category(axis) for one in parse_tnm("" if is_derived else values.get("tnm", "")))
            text = str(next(filter(None, written), f"{axis}{value.text}"))
            kind = _CATEGORIES[axis].get(text.partition(axis)[0], _CATEGORIES[axis][""])
            return elements | {"code": coded(snomed(kind), text=name), "valueCodeableConcept": coded(text=text)}
        elements["valueCodeableConcept"] = coded(text=value.text)
        if is_haematological(values.get("histology", "")):
            # Its stage is Ann Arbor's or another system's, never TNM's.
            return elements | {"profile": "cancer-stage"}
        members = [one for one in self.values if one.place.place in _AXES and one.field.is_derived == is_derived]
        listed = [reference("Observation", self._id(one.field, one.value)) for one in members]
        return elements | present(code=coded(_STAGE_GROUPING, text=name), hasMember=listed)


def _is_list(field: Field) -> bool:
    return isinstance(field.kind, ListOf)
