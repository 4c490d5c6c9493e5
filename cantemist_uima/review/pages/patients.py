"""The patients with no case, to be looked through, and the page of any one patient."""

from starlette.responses import Response

from cantemist_uima.formats.report.mentions import chips, status_tag
from cantemist_uima.review.listing import PAGE_SIZE, Pages, offset, paged
from cantemist_uima.review.pages.case import patient_values
from cantemist_uima.review.routing import Routes
from cantemist_uima.review.visit import Visit, address, whole_number

routes = Routes()


def _search(visit: Visit) -> list[tuple[str, str]]:
    return [("q", visit.query["q"])] if visit.query.get("q") else []


def _place(visit: Visit, patient_id: int, at: int) -> str:
    """The patient's page, which knows its place in the list."""
    return address(f"/patients/{patient_id}", [*_search(visit), ("at", at)])


@routes.page("/patients")
def without_case(visit: Visit) -> Response:
    search, first = visit.query.get("q", ""), offset(visit)
    found = visit.registry.patients_without_case(search, first, PAGE_SIZE)
    rows = [
        (
            patient,
            _place(visit, patient.id, at),
            max(filter(None, (document.date for document in patient.documents)), default=None),
            chips([row for document in patient.documents for row in document.mentions], visit.labels),
        )
        for at, patient in enumerate(found.items, first)
    ]
    pages = Pages.of(visit, len(rows), found.total, paged("/patients", _search(visit)))
    return visit.page("patients.html", search=search, rows=rows, pages=pages, tag=status_tag)


@routes.page("/patients/{patient_id}")
def patient_page(visit: Visit, patient_id: int) -> Response:
    patient = visit.registry.patient(patient_id)
    steps: dict[str, str | None] = {"list": "/", "previous": None, "next": None}
    if "at" in visit.query:
        at = whole_number(visit.query["at"])
        first = max(at - 1, 0)
        around = visit.registry.patients_without_case(visit.query.get("q", ""), first, 3).items
        # Once this patient has a case, the next one has taken their place.
        others = [(place, other) for place, other in enumerate(around, first) if other.id != patient.id]
        steps = {
            "list": paged("/patients", _search(visit))(at // PAGE_SIZE + 1),
            "previous": next((_place(visit, other.id, place) for place, other in others if place < at), None),
            "next": next((_place(visit, other.id, place) for place, other in others if place >= at), None),
        }
    return visit.page("patient.html", steps_to=steps, query="", **patient_values(visit, patient))
