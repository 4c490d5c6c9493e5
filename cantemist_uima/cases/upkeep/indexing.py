"""The values by which a case is filtered, sorted and counted: its fields, and a few groupings of them."""

import re
from collections.abc import Iterator
from typing import Any

from cantemist_uima.cases.model import Case, Status
from cantemist_uima.cases.store.case_rows import Index
from cantemist_uima.cases.upkeep.replay import Curation
from cantemist_uima.fields import Schema

#: Names beside the fields' own, and whether their values are numbers.
GROUPINGS = {"year": True, **dict.fromkeys(("reason", "flagged", "any_stage", "site_group", "age_group"), False)}
#: For the summary: `flagged` or `unflagged` if a person has looked at the case, and the columns that they changed.
LOOKED_AT, OVERRULED = "~looked_at", "~overruled"
_STAGE_GROUP = re.compile(r"0|IV|I{1,3}")
_YEARS_A_GROUP, _OLDEST_GROUP = 5, 85


def index_of(case: Case, curation: Curation, schema: Schema) -> Index:
    record, values = case.record, case.record.values
    stage = _STAGE_GROUP.match(values.get("derived_stage") or values.get("stage") or "")
    date = values.get("incidence_date")
    named: dict[str, Any] = {field.column: values.get(field.column) for field in schema.columns}
    named |= {
        **{name: getattr(record, name) for name in ("patient", "main", "reportable", "date", "review_fields")},
        "tumour": record.number,
        "set_by_person": record.set_by_person,
        "reason": record.review,
        "flagged": bool(record.review),
        "any_stage": stage and stage[0],
        "site_group": (values.get("site") or "")[:3],
        "age_group": _age_group(values.get("incidence_age")),
        "year": date and int(date[:4]),
    }
    overruled = [
        column for column, value in curation.overruled.items() if curation.corrections.get(column, value) != value
    ]
    if case.machine.values and (overruled or curation.verdict != Status.NEW):
        is_rejected = curation.verdict == Status.REJECTED and case.machine.reportable
        named[LOOKED_AT] = "flagged" if curation.was_flagged else "unflagged"
        named[OVERRULED] = [*overruled, *["reportable"] * is_rejected]
    return [(name, item) for name, value in named.items() for item in _items(value)]


def _items(value: object) -> Iterator[str | float]:
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, bool):
            yield str(item).lower()
        elif isinstance(item, int | float):
            yield item
        elif item:
            yield str(item)


def _age_group(age: float | None) -> str | None:
    """With two digits, so that the groups sort as text."""
    if age is None:
        return None
    first = int(age) // _YEARS_A_GROUP * _YEARS_A_GROUP
    return f"{_OLDEST_GROUP}+" if first >= _OLDEST_GROUP else f"{first:02}-{first + _YEARS_A_GROUP - 1:02}"
