"""Which case each of the machine's tumours belongs to, so that an id stays with its tumour as documents arrive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from cantemist_uima.cases.model import Status
from cantemist_uima.cases.store.case_rows import Anchor, Tumour
from cantemist_uima.cases.upkeep.replay import Curation
from cantemist_uima.oncology.groups import groups_agree, histology_group, site_group
from cantemist_uima.records.record import Record

Values = Mapping[str, Any]


class Tie(IntEnum):
    """What ties a case to a tumour. The higher, the surer."""

    NONE = 0
    #: Its document was amended or read again, and gives another site or histology.
    DOCUMENT = 1
    #: A case that a person added, or whose documents are gone.
    PRIMARY = 2
    DOCUMENT_AND_PRIMARY = 3
    #: The same tumour of the same, unchanged document.
    ANCHOR = 4


@dataclass(frozen=True)
class Found:
    """A tumour as the machine sees it now."""

    patient: int
    record: Record
    anchors: set[Anchor]


def match(
    tumours: Sequence[Tumour], curations: Mapping[int, Curation], found: Sequence[Found], retired: set[int]
) -> dict[int, Tumour]:
    """The case of each position in `found` that has one. A `retired` case needs the surest tie."""
    pairs = []
    for tumour in tumours:
        curation = curations[tumour.id]
        views = (tumour.record.values, tumour.record.values | curation.corrections)
        for position, one in enumerate(found):
            if (tie := _tie(tumour, views, one)) >= (Tie.ANCHOR if tumour.id in retired else Tie.DOCUMENT):
                claim = (tumour.patient == one.patient, tumour.is_matched, _priority(curation))
                fit = (likeness(views[1], one.record.values), len(tumour.anchors & one.anchors))
                pairs.append(((tie, *claim, *fit, -tumour.id, -position), position, tumour))
    matched: dict[int, Tumour] = {}
    for _, position, tumour in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if position not in matched and all(tumour is not other for other in matched.values()):
            matched[position] = tumour
    return matched


def _priority(curation: Curation) -> int:
    """When two tumours become one, a case that a person worked on stays. A rejected one must not hide the other."""
    if curation.merged_into or curation.verdict == Status.REJECTED:
        return 0
    return 3 if curation.verdict == Status.CHECKED else 2 if curation.is_touched else 1


def _tie(tumour: Tumour, views: Sequence[Values], found: Found) -> Tie:
    if tumour.anchors & found.anchors:
        return Tie.ANCHOR
    # If the two share an unchanged document but no anchor, they are two of its tumours.
    revised = [
        (old, new)
        for old in tumour.anchors
        for new in found.anchors
        if old.document == new.document and old.revision != new.revision
    ]
    values = found.record.values
    if any(_same_organ(view, values) and _histologies_agree(view, values) for view in views):
        if revised:
            return Tie.DOCUMENT_AND_PRIMARY
        if tumour.patient == found.patient:
            return Tie.PRIMARY
    is_alike = _same_organ(views[0], values) or views[0].get("histology") == values.get("histology")
    return Tie.DOCUMENT if any(is_alike or old.number == new.number for old, new in revised) else Tie.NONE


def likeness(one: Values, other: Values) -> tuple[int, ...]:
    """Greater where two sets of values are more likely of one tumour."""

    def agreement(column: str) -> int:
        return 0 if not (one.get(column) and other.get(column)) else 1 if one[column] == other[column] else -1

    exact = map(agreement, ("laterality", "histology", "site", "behaviour"))
    return _same_organ(one, other), _histologies_agree(one, other), *exact


def _same_organ(one: Values, other: Values) -> bool:
    return bool(one.get("site") and other.get("site")) and site_group(one["site"]) == site_group(other["site"])


def _histologies_agree(one: Values, other: Values) -> bool:
    return groups_agree(*(histology_group(values.get("histology") or "8000") for values in (one, other)))
