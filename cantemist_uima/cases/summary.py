"""A registry's counts, its quality indicators, and how often people changed the machine's values."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cantemist_uima.cases.filters import Condition, Filter
from cantemist_uima.cases.model import Status
from cantemist_uima.cases.store.queries import Queries
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.upkeep.indexing import LOOKED_AT, OVERRULED
from cantemist_uima.oncology.groups import is_ill_defined

#: Each breakdown, and the value that it counts by.
BREAKDOWNS = {"site": "site_group", "sex": "sex", "age_group": "age_group", "stage": "any_stage", "year": "year"}
_MICROSCOPY = ("cytology", "histology_metastasis", "histology_primary")


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def fraction(self) -> float | None:
        return self.part / self.whole if self.whole else None


@dataclass(frozen=True)
class Summary:
    #: Those that count: reportable, and not rejected. `patients`, `breakdowns` and `shares` are about these.
    cases: int
    patients: int
    documents: int
    #: Of all cases, reportable or not.
    statuses: dict[Status, int]
    #: The cases with no value are under None, last.
    breakdowns: dict[str, dict[Any, int]]
    shares: dict[str, Share]
    #: For each column, among the cases that a person has looked at: those flagged, and those not.
    #: Under `reportable` are the rejections.
    corrections: dict[str, tuple[Share, Share]]


def summarise(tables: Tables, wanted: Filter) -> Summary:
    queries = Queries(tables)
    counting = [status for status in Status if status != Status.REJECTED]
    statuses = [status for status in counting if status in (wanted.statuses or counting)]
    # Asked for rejected cases alone, it counts those.
    counted = replace(_narrowed(wanted, "reportable", "true"), statuses=statuses or wanted.statuses)
    by_status = queries.counts(counted)
    total = sum(by_status[status] for status in counted.statuses)
    breakdowns = {name: _with_unknown(queries.facet(column, counted), total) for name, column in BREAKDOWNS.items()}
    unchecked = sum(by_status[status] for status in counted.statuses if status in (Status.NEW, Status.CHANGED))
    parts = {
        "verified": sum(count for basis, count in queries.facet("basis", counted).items() if basis in _MICROSCOPY),
        "unknown_primary": sum(count for site, count in breakdowns["site"].items() if site and is_ill_defined(site)),
        "unchecked": unchecked,
    }
    return Summary(
        total,
        queries.patients(counted),
        tables.documents.count(),
        queries.counts(wanted),
        breakdowns,
        {name: Share(part, total) for name, part in parts.items()},
        _corrections(tables, queries, wanted),
    )


def _narrowed(wanted: Filter, column: str, value: str) -> Filter:
    return replace(wanted, conditions=(*wanted.conditions, Condition(column, [value])))


def _with_unknown(counts: dict[Any, int], total: int) -> dict[Any, int]:
    unknown = total - sum(counts.values())
    return counts | ({None: unknown} if unknown else {})


def _corrections(tables: Tables, queries: Queries, wanted: Filter) -> dict[str, tuple[Share, Share]]:
    looked_at = queries.facet(LOOKED_AT, wanted)
    flagged, unflagged = (
        queries.facet(OVERRULED, _narrowed(wanted, LOOKED_AT, one)) for one in ("flagged", "unflagged")
    )
    columns = [
        "reportable",
        *(field.column for field in tables.schema().columns if field.editable and field.column != "reportable"),
    ]
    return {
        column: (
            Share(flagged.get(column, 0), looked_at.get("flagged", 0)),
            Share(unflagged.get(column, 0), looked_at.get("unflagged", 0)),
        )
        for column in (columns if looked_at else ())
    }
