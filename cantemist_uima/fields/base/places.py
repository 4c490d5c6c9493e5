"""A field's place in CanReg5, OMOP and mCODE. A standard in which it has none does not hold it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar

from cantemist_uima.core.errors import CantemistError, suggest

STANDARDS = ("canreg5", "omop", "mcode")
#: The code systems that FHIR is given, by their names in OMOP. Any other vocabulary is named by its URL.
SYSTEMS = {
    "LOINC": "http://loinc.org",
    "SNOMED": "http://snomed.info/sct",
    "NCIt": "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl",
    "ICDO3": "http://terminology.hl7.org/CodeSystem/icd-o-3",
    "ICD10": "http://hl7.org/fhir/sid/icd-10",
    "ICD10CM": "http://hl7.org/fhir/sid/icd-10-cm",
}
MARKER_TEST, GRADE_PROFILE, TUMOR_SIZE = "tumor-marker-test", "histologic-grade", "tumor-size"
ECOG_STATUS, SECONDARY_CONDITION, OBSERVATION = "ecog-performance-status", "secondary-cancer-condition", "observation"
TNM_PROFILES = {
    "T": "tnm-primary-tumor-category",
    "N": "tnm-regional-nodes-category",
    "M": "tnm-distant-metastases-category",
}
STAGE_GROUP_PROFILE = "tnm-stage-group"
_PROFILES = (MARKER_TEST, GRADE_PROFILE, TUMOR_SIZE, ECOG_STATUS, SECONDARY_CONDITION, OBSERVATION)
_TABLES = ("measurement", "observation")


@dataclass(frozen=True)
class Concept:
    """A code of a terminology, such as `Concept("LOINC", "16112-5")`."""

    vocabulary: str
    code: str


@dataclass(frozen=True)
class CanReg5:
    """A variable of the import file.

    Attributes:
        place: Its short name. If that is empty, it is written only where the user gives it one.
        codes: CanReg5's code for each value. A `Flag` has the values "true" and "false".
        unknown: What stands for no value. For a `Date` it is always 99999999.
        digits: A number is filled with zeros to this width.
        without: The characters to leave out, such as the dot of a code.
        value_of: A hidden field whose value is written in place of the column's own.
    """

    standard: ClassVar[str] = "canreg5"
    place: str
    _: KW_ONLY
    codes: Mapping[str, str] = field(default_factory=dict)
    unknown: str = ""
    digits: int = 0
    without: str = ""
    value_of: str = ""


@dataclass(frozen=True)
class _Coded:
    place: str
    concept: Concept | None = None
    values: Mapping[str, Concept] = field(default_factory=dict)

    def _check(self, places: tuple[str, ...]) -> None:
        if self.place not in places:
            raise CantemistError(f"{type(self).__name__} has no place '{self.place}'. {suggest(self.place, places)}")


@dataclass(frozen=True)
class Omop(_Coded):
    """A row that points to the tumour's condition. A list gives a row for each item.

    Attributes:
        place: The table: "measurement" or "observation".
        concept: What was measured. Its id is looked up in the user's vocabulary.
        values: The concept of each value, likewise.
    """

    standard: ClassVar[str] = "omop"

    def __post_init__(self) -> None:
        self._check(_TABLES)


@dataclass(frozen=True)
class Mcode(_Coded):
    """A resource that points to the tumour's condition. A list gives a resource for each item.

    Attributes:
        place: The name of a profile without "mcode-", such as "tumor-marker-test", or "observation" for none.
        concept: What was observed. Without it, the field's heading alone says so.
        values: The concept of each value. Any other value is written as text.
    """

    standard: ClassVar[str] = "mcode"

    def __post_init__(self) -> None:
        self._check((*_PROFILES, *TNM_PROFILES.values(), STAGE_GROUP_PROFILE))
        for concept in filter(None, (self.concept, *self.values.values())):
            if concept.vocabulary not in SYSTEMS and ":" not in concept.vocabulary:
                raise CantemistError(f"Mcode needs the URL of '{concept.vocabulary}', or one of {', '.join(SYSTEMS)}.")


@dataclass(frozen=True)
class Element:
    """The part of the patient or of the tumour's own row that a standard's writer makes from a built-in field."""

    standard: str
    place: str


Place = CanReg5 | Omop | Mcode | Element


def elements(omop: str = "", mcode: str = "") -> list[Place]:
    return [Element(standard, place) for standard, place in (("omop", omop), ("mcode", mcode)) if place]


def measured(profile: str, concept: Concept | None, values: Mapping[str, Concept] | None = None) -> list[Place]:
    """A measurement in OMOP, and a resource of this profile in mCODE."""
    return [Omop("measurement", concept, values or {}), Mcode(profile, concept, values or {})]


def loinc(code: str) -> Concept:
    return Concept("LOINC", code)


def snomed(code: str) -> Concept:
    return Concept("SNOMED", code)
