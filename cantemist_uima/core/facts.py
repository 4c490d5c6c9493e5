"""What is known of a document apart from its text: its patient, its date and the columns kept from its table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import add, remove_all
from cantemist_uima.core.typesystem import DOCUMENT_FACTS, KEPT_COLUMN

#: Of a report's versions. Each replaces those before it.
STATUSES = ("preliminary", "final", "corrected", "cancelled")


@dataclass(frozen=True)
class Facts:
    #: The id as it was written.
    patient: str | None = None
    #: As YYYY-MM-DD.
    date: str | None = None
    #: The heading and the cell of each kept column.
    columns: tuple[tuple[str, str | None], ...] = ()
    #: "female" or "male".
    sex: str | None = None
    #: As YYYY-MM-DD.
    birth_date: str | None = None
    #: The place for the patient's id was empty, or held a placeholder.
    unidentified: bool = False
    #: The laboratory's number for the report, which its versions share.
    report: str | None = None
    #: One of `STATUSES`.
    status: str | None = None
    #: When this version was issued, as YYYYMMDDhhmmss.
    issued: str | None = None

    def kept(self, taken: Collection[str]) -> dict[str, str | None]:
        """The kept cells by heading. A heading that a table has `taken` gets the prefix `input_`."""
        cells: dict[str, str | None] = {}
        for heading, value in self.columns:
            cells[free_heading(heading, {*taken, *cells})] = value
        return cells

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Facts":
        """Undoes `dataclasses.asdict`, after a trip through JSON."""
        return cls(**{**data, "columns": tuple(map(tuple, data.get("columns", ())))})


#: Those that are features of `DocumentFacts`.
FEATURES = tuple(field.name for field in fields(Facts) if field.name != "columns")


def free_heading(heading: str, taken: Collection[str]) -> str:
    while heading in taken:
        heading = f"input_{heading}"
    return heading


def facts_of(cas: Cas) -> Facts:
    if not cas.typesystem.contains_type(DOCUMENT_FACTS, True):
        return Facts()
    kept = sorted(cas.select(KEPT_COLUMN), key=lambda column: column.position or 0)
    stated = next(map(_stated, cas.select(DOCUMENT_FACTS)), {})
    return Facts(columns=tuple((column.name, column.value) for column in kept), **stated)


def set_facts(cas: Cas, facts: Facts) -> None:
    remove_all(cas, [*cas.select(DOCUMENT_FACTS), *cas.select(KEPT_COLUMN)])
    if stated := _stated(facts):
        add(cas, DOCUMENT_FACTS, **stated)
    for position, (name, value) in enumerate(facts.columns):
        add(cas, KEPT_COLUMN, name=name, value=value, position=position)


def _stated(holder: object) -> dict[str, Any]:
    return {name: value for name in FEATURES if (value := getattr(holder, name, None))}


def filled_in(*sources: Facts) -> Facts:
    """Each fact from the first of `sources` that states it."""
    stated = {name: value for source in reversed(sources) for name, value in vars(source).items() if value}
    return replace(Facts(**stated), unidentified="unidentified" in stated and "patient" not in stated)
