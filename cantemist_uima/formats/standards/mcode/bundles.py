"""A bundle for each patient. Every id is computed from whose it is and what it is, so a second export repeats it."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from uuid import NAMESPACE_URL, UUID, uuid5

from cantemist_uima.core.text import one_line
from cantemist_uima.fields import Mcode, Schema
from cantemist_uima.fields.base.places import SECONDARY_CONDITION
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.standards.mcode.case import Case, is_list
from cantemist_uima.formats.standards.mcode.conditions import primary_condition, secondary_conditions
from cantemist_uima.formats.standards.mcode.fhir import Json, extension, resource
from cantemist_uima.formats.standards.mcode.observations import observations
from cantemist_uima.formats.standards.records import filings, is_case, of_patient, placed_values
from cantemist_uima.formats.summaries import Patient, Summaries
from cantemist_uima.oncology.groups import site_group
from cantemist_uima.records.patients import patient_key
from cantemist_uima.records.record import Record

_NO_NAME = {"extension": [extension("http://hl7.org/fhir/StructureDefinition/data-absent-reason", valueCode="unknown")]}
_ID_IN_FILE_NAME = 40
#: Relative references need a base. This domain is reserved, and is no server.
_BASE = "https://cantemist-uima.invalid/fhir"


def write_mcode(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    for patient in summaries.patients():
        identity = _patient_id(patient, options.standards.mcode_system)
        # The end of the name tells apart the ids that a file system would confuse.
        name = f"{re.sub(r'[^A-Za-z0-9]', '_', patient.id[:_ID_IN_FILE_NAME])}-{identity.hex[-12:]}.json"
        text = json.dumps(_bundle(patient, identity, summaries.schema, options), ensure_ascii=False, indent=2)
        (out / name).write_bytes(f"{text}\n".encode(errors="replace"))


def _bundle(patient: Patient, identity: UUID, schema: Schema, options: WriteOptions) -> Json:
    cases = [
        Case(
            record,
            list(placed_values(record, patient, schema, Mcode)),
            uuid5(identity, key),
            identity,
            options.language,
        )
        for key, record in _keyed(patient.records)
    ]
    person = resource(
        "Patient",
        identity,
        # The profile says that the person has a cancer.
        "cancer-patient" if cases else None,
        identifier=[{"system": options.standards.mcode_system, "value": one_line(patient.id) or str(identity)}],
        name=[_NO_NAME],
        gender=of_patient(patient, "sex") or "unknown",
        birthDate=of_patient(patient, "birth_date"),
    )
    resources = {f"{one['resourceType']}/{one['id']}": one for one in chain([person], *map(_resources, cases))}
    entries: list[Json] = [{"fullUrl": f"{_BASE}/{url}", "resource": one} for url, one in resources.items()]
    own = uuid5(identity, "bundle")
    if not options.standards.mcode_transaction:
        # It fits mCODE's profile, but Medplum refuses every bundle that names that one, even mCODE's own example.
        return resource("Bundle", own, None, type="collection", entry=entries)
    entries = [entry | _request("PUT", url) for url, entry in zip(resources, entries, strict=True)]
    gone = [_request("DELETE", url) for case in cases for url in _possible(case, schema) if url not in resources]
    return resource("Bundle", own, None, type="transaction", entry=entries + gone)


def _resources(case: Case) -> Iterator[Json]:
    """Of a record that is no longer a case, only the condition is left, to withdraw it."""
    yield primary_condition(case)
    if is_case(case.record):
        yield from secondary_conditions(case)
        yield from observations(case)


def _possible(case: Case, schema: Schema) -> Iterator[str]:
    """The type and id of every resource that an earlier export may have given the case."""
    for field, place in schema.placed(Mcode):
        kind = "Condition" if place.place == SECONDARY_CONDITION else "Observation"
        yield from (f"{kind}/{case.id_of(field, one)}" for one in (field.kind.values if is_list(field) else [""]))
    yield f"BodyStructure/{case.tumor_id}"


def _request(method: str, url: str) -> Json:
    return {"request": {"method": method, "url": url}}


def _patient_id(patient: Patient, system: str) -> UUID:
    """A document that names no patient is known by its text too, since a stranger's may have the same file name."""
    filed = filings(patient)
    own = next((one.digest for one in filed if one.document == patient.id), None)
    is_alone = own and not any(one.facts.patient for one in filed)
    key = ["document", patient.id, own] if is_alone else ["patient", patient_key(patient.id)]
    return uuid5(NAMESPACE_URL, json.dumps([system, *key]))


def _keyed(records: list[Record]) -> Iterator[tuple[str, Record]]:
    """The cases, and the records that a person has withdrawn, each with a key that outlasts its number.

    A run has no case ids, so there the key is the organ, which further documents seldom change.
    """
    in_organ: Counter[str] = Counter()
    for record in records:
        if record.case and (record.reportable or record.status == "rejected" or record.set_by_person):
            yield f"case {record.case}", record
        elif is_case(record):
            in_organ[organ := site_group(record.values.get("site", ""))] += 1
            yield f"{organ} {in_organ[organ]}", record
