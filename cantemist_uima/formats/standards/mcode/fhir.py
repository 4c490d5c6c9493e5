"""The small parts of FHIR that every resource uses."""

from typing import Any
from uuid import UUID

from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Concept
from cantemist_uima.fields.base.places import SYSTEMS

Json = dict[str, Any]
_HL7 = "http://terminology.hl7.org/CodeSystem/"


def definition(name: str) -> str:
    """The URL of one of mCODE's profiles or extensions."""
    return f"http://hl7.org/fhir/us/mcode/StructureDefinition/mcode-{name}"


def present(**elements: Any) -> Json:
    """FHIR allows no null, and nothing empty."""
    return {name: value for name, value in elements.items() if value not in (None, "", [], {})}


def resource(kind: str, identity: UUID, profile: str | None, **elements: Any) -> Json:
    meta = {"profile": [definition(profile)]} if profile else None
    return present(resourceType=kind, id=str(identity), meta=meta, **elements)


def reference(kind: str, identity: UUID) -> Json:
    """It holds within the bundle, and on a server that keeps the ids."""
    return {"reference": f"{kind}/{identity}"}


def coded(*concepts: Concept | None, text: str | None = None) -> Json:
    codings = [{"system": SYSTEMS.get(one.vocabulary, one.vocabulary), "code": one.code} for one in concepts if one]
    return present(coding=codings, text=text and one_line(text))


def hl7(system: str, code: str) -> Json:
    return coded(Concept(_HL7 + system, code))


def extension(url: str, **value: Any) -> Json:
    return {"url": url, **value}


def quantity(value: float, unit: str) -> Json:
    """A unit that may not be UCUM's is given as text alone."""
    ucum = {"system": "http://unitsofmeasure.org", "code": unit} if unit in ("mm", "cm", "%") else {}
    return present(value=value, unit=unit, **ucum)
