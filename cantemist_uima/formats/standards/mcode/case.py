"""What all the resources of one case share: its values, and the ids by which they point to each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid5

from cantemist_uima.fields import Concept, Field, ListOf, Mcode
from cantemist_uima.formats.standards.mcode.fhir import Json, coded, definition, extension, reference
from cantemist_uima.formats.standards.records import Value
from cantemist_uima.records.record import Record


@dataclass(frozen=True)
class Case:
    record: Record
    values: Sequence[Value[Mcode]]
    #: The id of the primary condition. Those of the other resources are made from it.
    identity: UUID
    patient: UUID
    language: str

    @property
    def is_checked(self) -> bool:
        return self.record.status == "checked"

    @property
    def tumor_id(self) -> UUID:
        return uuid5(self.identity, "tumor")

    def id_of(self, field: Field, value: Any) -> UUID:
        """A new value updates the field's resource. Each item of a list has its own."""
        return uuid5(self.identity, f"{field.column}/{value if is_list(field) else ''}")

    def subject(self) -> Json:
        return reference("Patient", self.patient)

    def condition(self) -> Json:
        return reference("Condition", self.identity)

    def related_condition(self) -> Json:
        return extension(definition("related-condition"), valueReference=self.condition())

    def concept(self, vocabulary: str, *columns: str) -> Concept | None:
        parts = [self.record.values.get(column, "") for column in columns]
        return Concept(vocabulary, "/".join(parts)) if all(parts) else None

    def site(self) -> Json:
        return coded(self.concept("ICDO3", "site"), text=self.record.values.get("site_name"))

    def heading(self, value: Value[Mcode]) -> str:
        return value.field.heading.text(self.language)

    def shown(self, value: Value[Mcode]) -> str:
        return value.field.show([value.value] if is_list(value.field) else value.value, self.language)


def is_list(field: Field) -> bool:
    return isinstance(field.kind, ListOf)
