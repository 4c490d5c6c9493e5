"""The list of cases, and its filters."""

from dataclasses import replace
from typing import NamedTuple

from starlette.responses import HTMLResponse, Response

from cantemist_uima.cases import Case, Status
from cantemist_uima.cases.export import FORMATS
from cantemist_uima.formats.report.cards import shown_value
from cantemist_uima.formats.report.labels import Labels, Shown
from cantemist_uima.review.facets import Facets
from cantemist_uima.review.listing import PAGE_SIZE, Listing, Pages, offset
from cantemist_uima.review.routing import Routes
from cantemist_uima.review.visit import Visit

routes = Routes()
_TABS = {
    "all": (),
    "pending": (Status.NEW, Status.CHANGED),
    **{status.value: (status,) for status in (Status.NEW, Status.CHANGED, Status.CHECKED, Status.REJECTED)},
}


class Tab(NamedTuple):
    name: str
    cases: int
    address: str
    is_current: bool


class Column(NamedTuple):
    name: str
    heading: str
    #: Of the list when it is sorted by this column, or the other way round if it already is.
    address: str
    order: str | None


class Row(NamedTuple):
    case: Case
    address: str
    #: Of the columns after the id and the status.
    cells: list[Shown | None]


@routes.page("/")
def worklist(visit: Visit) -> Response:
    listing, labels = Listing.of(visit), visit.labels
    if any(name.endswith((".from", ".to")) for name in visit.query):
        return visit.go(listing.address())
    found = visit.registry.worklist(listing.filter, listing.sort, listing.descending, offset(visit), PAGE_SIZE)
    filtered = [one.column for one in listing.filter.conditions if one.column in labels.schema]
    usual = ["case", "status", "patient", "incidence_date", "site", "histology", "any_stage"]
    names = list(dict.fromkeys([*usual, *(name for name in filtered if _has_cells(name, labels)), "reason"]))
    facets = Facets(visit, listing.filter)
    return visit.page(
        "worklist.html",
        listing=listing,
        tabs=[_tab(name, listing, found.counts) for name in _TABS],
        facets=facets.by_group(),
        chosen=[(text, replace(listing, filter=rest).address()) for text, rest in facets.described()],
        columns=[_column(name, facets.heading(name), listing) for name in names],
        rows=[
            Row(case, listing.address(f"/cases/{case.id}"), [_cell(case, name, labels) for name in names[2:]])
            for case in found.items
        ],
        pages=Pages.of(visit, len(found.items), found.total, lambda number: listing.address(page=number)),
        formats=FORMATS,
    )


@routes.page("/filters/{column}")
def counted_filter(visit: Visit, column: str) -> Response:
    return HTMLResponse(visit.render("facet.html", facet=Facets(visit, Listing.of(visit).filter).counted(column)))


def _tab(name: str, listing: Listing, counts: dict[Status, int]) -> Tab:
    statuses = _TABS[name]
    link = replace(listing, filter=replace(listing.filter, statuses=statuses)).address()
    total = sum(counts.get(status, 0) for status in statuses or Status)
    return Tab(name, total, link, {*statuses} == {*listing.filter.statuses})


def _has_cells(column: str, labels: Labels) -> bool:
    return labels.schema.topic(column) != "record"


def _column(name: str, heading: str, listing: Listing) -> Column:
    is_sorted = listing.sort == name
    link = replace(listing, sort=name, descending=is_sorted and not listing.descending).address()
    return Column(name, heading, link, ("descending" if listing.descending else "ascending") if is_sorted else None)


def _cell(case: Case, name: str, labels: Labels) -> Shown | None:
    record = case.record
    reasons = [] if record.reportable else [labels.say["not_reportable"].lower()]
    reasons += [doubt.wording.text(labels.language) for doubt in record.doubts]
    own = {
        "patient": record.patient,
        "date": record.date,
        "any_stage": record.values.get("derived_stage") or record.values.get("stage"),
        "reason": "; ".join(dict.fromkeys(reasons)),
    }
    if name in own:
        return Shown(name=own[name] or "")
    return shown_value(record, name, labels)
