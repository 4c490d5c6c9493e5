"""A document's tumours in its CAS. They are never used stale, and a person's corrections to them are kept."""

import json
import zlib
from itertools import chain
from typing import Any, NamedTuple

from cassis import Cas

from cantemist_uima.core.cas import Annotation, add, remove_all, text_of
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import facts_of
from cantemist_uima.core.labels import SITE
from cantemist_uima.core.mentions import mentions
from cantemist_uima.core.typesystem import TUMOUR
from cantemist_uima.fields import Case, Observation, Schema, Summary, schema_in
from cantemist_uima.oncology.identity import Description, same_tumour
from cantemist_uima.oncology.tumour import Account, Tumour
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.linking.reading.statements import statements
from cantemist_uima.records.tumour_type import (
    EVIDENCE,
    FEATURES,
    VALUE,
    Snapshot,
    changes,
    diagnosis_offsets,
    read_tumour,
    snapshot,
    with_changes,
    write_tumour,
)

LINKING = "cantemist.type.TumourLinking"
_ABOUT: dict[str, type] = {"cleared": list, "is_pathology": bool, "sites": list, "accessions": list}


class Linked(NamedTuple):
    """What the linker makes of a document."""

    #: By number. A person may have deleted one or added one.
    tumours: dict[int, Tumour]
    #: Each has the number of its tumour.
    observations: list[Observation]
    #: The other attributes of the document's `Summary` that the linker gives.
    about: dict[str, Any]


def has_been_linked(cas: Cas) -> bool:
    return bool(cas.select(LINKING) or cas.select(TUMOUR))


def linked_tumours(cas: Cas) -> Linked:
    """The stored tumours, or those of the mentions as they are now if these have changed. The CAS is left alone."""
    linking = next((item for item in cas.select(LINKING) if item.stamp == _mentions_stamp(cas)), None)
    if linking is None:
        return relinked_tumours(cas)
    schema, snapshots, tumours = schema_in(cas), _snapshots(cas), dict[int, Tumour]()
    for item in _stored(cas):
        number = item.number if item.number in snapshots.keys() - tumours.keys() else max([0, *snapshots, *tumours]) + 1
        tumours[number] = _as_corrected(cas, schema, item, snapshots.get(number))
    if linking.findings is None:
        return _with_older_findings(cas, tumours)
    try:
        stored, text = json.loads(linking.findings), text_of(cas)
        found = [Observation.from_json(one, words=text[one["begin"] : one["end"]]) for one in stored["observations"]]
        return Linked(tumours, found, {name: kind(stored.get(name) or kind()) for name, kind in _ABOUT.items()})
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise _damaged() from error


def relinked_tumours(cas: Cas) -> Linked:
    """Those of the mentions as they are now, with a person's corrections. The CAS is left alone."""
    fresh = _link(cas)
    return fresh._replace(tumours=_with_corrections(cas, fresh.tumours))


def store_tumours(cas: Cas) -> None:
    """Link the mentions, in place of any earlier tumours."""
    schema, fresh = schema_in(cas), _link(cas)
    _add_other_values(cas, fresh)
    corrected = _with_corrections(cas, fresh.tumours)
    remove_all(cas, [item for name in (TUMOUR, VALUE, EVIDENCE, LINKING) for item in cas.select(name)])
    for number, tumour in corrected.items():
        write_tumour(cas, schema, number, tumour)
    observations = [one.to_json() for one in fresh.observations]
    for one in observations:
        one.pop("words", None)
    findings = {"observations": observations, **fresh.about}
    linked = [snapshot(schema, tumour) for tumour in fresh.tumours.values()]
    add(cas, LINKING, stamp=_mentions_stamp(cas), linked=json.dumps(linked), findings=json.dumps(findings))


def _link(cas: Cas) -> Linked:
    linker = Linker(Report(cas))
    tumours = dict(enumerate(linker.tumours(), 1))
    observations = [*chain.from_iterable(linker.owners.owned.values()), *statements(linker)]
    observations.sort(key=lambda one: (one.begin, -one.end, one.label))
    about = {
        "cleared": [] if tumours else linker.cleared_sites(),
        "is_pathology": bool(tumours or observations) and linker.report.is_of_pathology,
        "sites": sorted({site.code[:3] for site in linker.report.layers[SITE]}),
        "accessions": linker.owners.parts.accessions(),
    }
    return Linked(tumours, observations, about)


def _add_other_values(cas: Cas, linked: Linked) -> None:
    """Gives each tumour this document's values in the other columns, such as a size, for a person to correct.

    Records do not read them, but work them out again from all the patient's documents.
    """
    schema, date = schema_in(cas), facts_of(cas).date
    found = [one.in_document("", date, 0) for one in linked.observations]
    document = Summary("", date, list(linked.tumours.values()), found, **linked.about)
    for number, tumour in linked.tumours.items():
        own = [one for one in found if one.tumour == number]
        labels = {one.label for one in found if one.tumour in (number, None)}
        case = Case(schema, accounts=[Account(0, "", date, tumour)], observations=own, documents=[document])
        for field in schema.columns:
            is_read = field.column not in FEATURES and not field.of_patient and not labels.isdisjoint(field.labels)
            if is_read and case[field.column] is not None:
                tumour.values[field.column] = case[field.column]
                tumour.evidence += [item for item in case.evidence(field.column) if item.begin < item.end]


def _with_older_findings(cas: Cas, tumours: dict[int, Tumour]) -> Linked:
    """Type system 2 kept only the findings that gave a value. The linker says whose the others are."""
    fresh = _link(cas)
    earlier = _snapshots(cas)
    numbers = {number: _number_of(tumour, earlier) for number, tumour in fresh.tumours.items()}
    cited = {(item.begin, item.end): number for number, tumour in tumours.items() for item in tumour.evidence}
    observations = [
        one._replace(tumour=cited.get((one.begin, one.end)) or (one.tumour and numbers[one.tumour]))
        for one in fresh.observations
    ]
    return fresh._replace(tumours=tumours, observations=observations)


def _mentions_stamp(cas: Cas) -> str:
    # Java writes an unset boolean as false, which must not change the stamp.
    parts = [
        f"{m.begin} {m.end} {m.label} {m.code or ''} {m.value or ''} {m.subject or ''} {m.section or ''} "
        f"{not m.negated} {not m.uncertain} {not m.historical}"
        for m in mentions(cas)
    ]
    return f"{zlib.crc32('|'.join(parts).encode(errors='replace')):08x}"


def _stored(cas: Cas) -> list[Annotation]:
    return sorted(cas.select(TUMOUR), key=lambda item: (not item.number, item.number or 0, item.begin, item.end))


def _damaged() -> DocumentError:
    return DocumentError("its TumourLinking is damaged. Delete it and the tumours to link them again.")


def _snapshots(cas: Cas) -> dict[int, Snapshot]:
    try:
        listed: list[Any] = [dict(one) for item in cas.select(LINKING) for one in json.loads(item.linked or "[]")]
    except (ValueError, TypeError) as error:
        raise _damaged() from error
    return dict(enumerate(listed, 1))


def _as_corrected(cas: Cas, schema: Schema, item: Annotation, linked: Snapshot | None) -> Tumour:
    return with_changes(schema, read_tumour(cas, schema, item, linked), changes(item, linked))


def _number_of(tumour: Tumour, earlier: dict[int, Snapshot]) -> int | None:
    """That of the same tumour in an earlier linking."""
    for number, linked in earlier.items():
        is_alike = same_tumour(Description(str(linked.get("site")), str(linked.get("histology"))), tumour)
        if is_alike or tuple(linked.get("offsets", ())) == diagnosis_offsets(tumour):
            return number
    return None


def _with_corrections(cas: Cas, fresh: dict[int, Tumour]) -> dict[int, Tumour]:
    """Freshly linked tumours, after what a person did to the stored ones."""
    schema, earlier, stored = schema_in(cas), _snapshots(cas), _stored(cas)
    result = {}
    for number, tumour in fresh.items():
        if (match := _number_of(tumour, earlier)) is None:
            result[number] = tumour
            continue
        linked = earlier.pop(match)
        if item := next((item for item in stored if item.number == match), None):
            stored = [other for other in stored if other is not item]
            result[number] = with_changes(schema, tumour, changes(item, linked))
    added = [item for item in stored if changes(item, earlier.get(item.number))]
    for number, item in enumerate(added, len(fresh) + 1):
        result[number] = _as_corrected(cas, schema, item, earlier.get(item.number))
    return result
