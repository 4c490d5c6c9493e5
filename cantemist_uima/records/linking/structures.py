"""A document's tumours in its CAS. They are never used stale, and a person's corrections to them are kept."""

import json
import zlib
from dataclasses import replace
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import Annotation, add, remove_all, rounded, text_of
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.mentions import mentions
from cantemist_uima.core.typesystem import TUMOUR
from cantemist_uima.oncology.identity import Description, same_tumour
from cantemist_uima.oncology.tumour import VALUES, Evidence, Reason, Tumour
from cantemist_uima.records.linking.linker import link

EVIDENCE = "cantemist.type.TumourEvidence"
LINKING = "cantemist.type.TumourLinking"
_FLAGS = ("main", "suspected", "historical", "by_pathology")
#: What the linker gave one tumour: its values and flags, and the offsets of its diagnosis.
_Linked = dict[str, Any]


def has_been_linked(cas: Cas) -> bool:
    return bool(cas.select(LINKING) or cas.select(TUMOUR))


def tumours_of(cas: Cas) -> list[Tumour]:
    """The stored tumours, or those of the mentions as they are now if these have changed. The CAS is left alone."""
    is_fresh = any(item.stamp == _mentions_stamp(cas) for item in cas.select(LINKING))
    if is_fresh:
        linked = _as_linked(cas)
        return [_corrected(_read(cas, item), _changes(item, linked.get(item.number))) for item in _stored(cas)]
    return [tumour for _, tumour in _with_corrections(cas, link(cas))]


def store_tumours(cas: Cas) -> None:
    """Link the mentions, in place of any earlier tumours."""
    fresh = link(cas)
    numbered = _with_corrections(cas, fresh)
    remove_all(cas, [*cas.select(TUMOUR), *cas.select(EVIDENCE), *cas.select(LINKING)])
    for number, tumour in numbered:
        _write(cas, number, tumour)
    add(cas, LINKING, stamp=_mentions_stamp(cas), linked=json.dumps([_snapshot(tumour) for tumour in fresh]))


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


def _diagnosis_offsets(tumour: Tumour) -> tuple[int, int]:
    return next(((item.begin, item.end) for item in tumour.evidence if item.column == "histology"), (0, 0))


def _snapshot(tumour: Tumour) -> _Linked:
    flags = {name: True for name in _FLAGS if getattr(tumour, name)}
    return tumour.values | flags | {"offsets": _diagnosis_offsets(tumour)}


def _as_linked(cas: Cas) -> dict[int, _Linked]:
    try:
        listed = [dict(one) for item in cas.select(LINKING) for one in json.loads(item.linked or "[]")]
    except (ValueError, TypeError) as error:
        raise DocumentError("its TumourLinking is damaged. Delete it and the tumours to link them again.") from error
    return dict(enumerate(listed, 1))


def _changes(item: Annotation, linked: _Linked | None) -> dict[str, Any]:
    """What a person set. A tumour that the linker did not write is all theirs."""
    now = {name: getattr(item, name) or None for name in (*VALUES, *_FLAGS)}
    return {name: value for name, value in now.items() if value != (linked or {}).get(name)}


def _corrected(tumour: Tumour, changes: dict[str, Any]) -> Tumour:
    if not changes:
        return tumour
    edited = [name for name in VALUES if name in changes]
    values = {name: value for name in VALUES if (value := changes.get(name, tumour.values.get(name)))}
    settled = {Reason.DOUBTFUL_SITE: "site", Reason.DOUBTFUL_CODE: "histology"}
    return replace(
        tumour,
        values=values,
        # The diagnosis stays, since the structure covers it.
        evidence=[item for item in tumour.evidence if item.column == "histology" or item.column not in changes],
        site_confidence=1.0 if "site" in changes else tumour.site_confidence,
        review=[reason for reason in tumour.review if settled.get(reason) not in changes],
        set_by_person=[name for name in VALUES if name in edited or name in tumour.set_by_person],
        **{name: bool(changes[name]) for name in _FLAGS if name in changes},
    )


def _is_same(linked: _Linked, tumour: Tumour) -> bool:
    if tuple(linked.get("offsets", ())) == _diagnosis_offsets(tumour):
        return True
    return bool(same_tumour(Description(str(linked.get("site")), str(linked.get("histology"))), tumour))


def _with_corrections(cas: Cas, fresh: list[Tumour]) -> list[tuple[int, Tumour]]:
    """Freshly linked tumours with their numbers, after what a person did to the stored ones."""
    earlier, stored = _as_linked(cas), _stored(cas)
    result = []
    for number, tumour in enumerate(fresh, 1):
        match = next((key for key, linked in earlier.items() if _is_same(linked, tumour)), None)
        if match is None:
            result.append((number, tumour))
            continue
        linked = earlier.pop(match)
        if item := next((item for item in stored if item.number == match), None):
            stored = [other for other in stored if other is not item]
            result.append((number, _corrected(tumour, _changes(item, linked))))
    added = [
        _corrected(_read(cas, item), changes)
        for item in stored
        if (changes := _changes(item, earlier.get(item.number)))
    ]
    return result + list(enumerate(added, len(fresh) + 1))


def _read(cas: Cas, item: Annotation) -> Tumour:
    text = text_of(cas)
    cited = [one for one in (item.evidence.elements if item.evidence else None) or () if one is not None]
    spans = [(one.column or "", one.begin, one.end) for one in cited] or [("histology", item.begin, item.end)]
    return Tumour(
        {name: value for name in VALUES if (value := getattr(item, name))},
        [Evidence(column, "", begin, end, text[begin:end]) for column, begin, end in spans],
        site_confidence=rounded(item.site_confidence) or 0.0,
        review=[reason for reason in Reason if reason in (item.review or "").split()],
        set_by_person=(item.set_by_person or "").split(),
        **{name: bool(getattr(item, name)) for name in _FLAGS},
    )


def _write(cas: Cas, number: int, tumour: Tumour) -> None:
    begin, end = _diagnosis_offsets(tumour)
    evidence = [add(cas, EVIDENCE, begin=item.begin, end=item.end, column=item.column) for item in tumour.evidence]
    add(
        cas,
        TUMOUR,
        begin=begin,
        end=end,
        number=number,
        site_confidence=tumour.site_confidence,
        review=" ".join(tumour.review) or None,
        set_by_person=" ".join(tumour.set_by_person) or None,
        evidence=cas.typesystem.get_type("uima.cas.FSArray")(elements=evidence),
        **{name: getattr(tumour, name) for name in _FLAGS},
        **tumour.values,
    )
