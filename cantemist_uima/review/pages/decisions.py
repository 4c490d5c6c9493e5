"""The forms of all decisions, and their history. The registry judges each one; these only say where to go next."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from starlette.datastructures import URL
from starlette.responses import Response

from cantemist_uima.cases import Decision, NotFound, Status
from cantemist_uima.review.listing import PAGE_SIZE, Listing, Pages, offset, paged
from cantemist_uima.review.routing import Routes
from cantemist_uima.review.visit import Refused, Visit

routes = Routes()


@contextmanager
def _deciding(visit: Visit) -> Iterator[dict[str, object]]:
    """Gives the next page's notice, which names the decision that the block has made, if it made one."""
    notice: dict[str, object] = {}
    with visit.registry.transaction():
        before = visit.registry.history(limit=1)
        yield notice
        if (after := visit.registry.history(limit=1)) != before:
            notice["done"] = after[0].id


def _case_address(visit: Visit, case_id: int) -> str:
    return Listing.of(visit).address(f"/cases/{case_id}")


@routes.action("/cases/{case_id}/values")
def set_value(visit: Visit, case_id: int) -> Response:
    column, action, version = visit.text("column"), visit.text("action"), visit.number("version")
    with _deciding(visit) as notice:
        if action == "restore":
            visit.editor.restore(case_id, [column], version)
        else:
            typed = None if action == "clear" else ", ".join(visit.texts("value"))
            visit.editor.set_values(case_id, {column: typed}, version)
    return visit.go(visit.here, notice)


@routes.action("/cases/{case_id}/status")
def set_status(visit: Visit, case_id: int) -> Response:
    if (status := visit.text("status")) not in tuple(Status):
        raise Refused("bad_request")
    with _deciding(visit) as notice:
        visit.editor.set_status(case_id, Status(status), visit.number("version"))
    if status == Status.NEW:
        return visit.go(visit.here, notice)
    listing = Listing.of(visit)
    _, following = visit.registry.neighbours(case_id, listing.filter, listing.sort, listing.descending)
    if following:
        return visit.go(_case_address(visit, following), notice)
    return visit.go(listing.address(), notice | {"said": "end"})


@routes.action("/cases/{case_id}/note")
def add_note(visit: Visit, case_id: int) -> Response:
    with _deciding(visit) as notice:
        visit.editor.note(case_id, visit.text("text"))
    return visit.go(visit.here, notice)


@routes.action("/cases/{case_id}/merge")
def merge(visit: Visit, case_id: int) -> Response:
    with _deciding(visit) as notice:
        visit.editor.merge(case_id, visit.number("into"), visit.number("version"))
    return visit.go(_case_address(visit, visit.number("into")), notice)


@routes.action("/cases/{case_id}/split")
def split(visit: Visit, case_id: int) -> Response:
    into = next(iter(visit.numbers("into")), None)
    with _deciding(visit) as notice:
        target = visit.editor.split(case_id, visit.numbers("document"), into, visit.number("version"))
    return visit.go(_case_address(visit, target), notice)


@routes.action("/patients/{patient_id}/cases")
def add_case(visit: Visit, patient_id: int) -> Response:
    values = {column: visit.text(column) for column in ("site", "histology")}
    with _deciding(visit) as notice:
        case_id = visit.editor.add_case(patient_id, values, visit.numbers("document"))
    return visit.go(_case_address(visit, case_id), notice)


@routes.action("/patients/{patient_id}/join")
def join(visit: Visit, patient_id: int) -> Response:
    if not (into := visit.registry.find_patient(visit.text("other"))):
        raise Refused("unknown_patient", 422)
    with _deciding(visit) as notice:
        visit.editor.join(patient_id, into)
    return visit.go(f"/patients/{into}", notice)


@routes.action("/patients/{patient_id}/erase")
def erase(visit: Visit, patient_id: int) -> Response:
    if visit.text("name") != visit.registry.patient(patient_id).name:
        raise Refused("not_confirmed", 422)
    visit.registry.erase(patient_id, visit.who)
    return visit.go("/", {"said": "erased"})


@routes.action("/documents/{document_id}/move")
def move(visit: Visit, document_id: int) -> Response:
    with _deciding(visit) as notice:
        visit.editor.move_document(document_id, visit.text("patient"))
    # The case that was on the page may have gone with its only document.
    return visit.go(f"/patients/{visit.registry.document(document_id).patient}", notice)


@routes.action("/decisions/{decision_id}/undo")
def undo(visit: Visit, decision_id: int) -> Response:
    with _deciding(visit) as notice:
        visit.editor.undo(decision_id)
    return visit.go(_place_of(visit.registry.history(limit=1)[0], visit), notice)


def _place_of(undo: Decision, visit: Visit) -> str:
    """The page that offered the undo may be the next case's, or that of a case which is now gone."""
    here = URL(visit.here)
    if here.path == "/history":
        return visit.here
    with suppress(NotFound):
        if undo.case and not here.path.startswith("/patients"):
            return str(here.replace(path=f"/cases/{visit.registry.case(undo.case).id}"))
    with suppress(NotFound):
        for patient in filter(None, [undo.patient, *visit.numbers("patient")]):
            return f"/patients/{visit.registry.patient(patient).id}"
    return "/"


@routes.page("/history")
def history(visit: Visit) -> Response:
    first = offset(visit)
    found = visit.registry.history(limit=first + PAGE_SIZE + 1)
    shown = found[first : first + PAGE_SIZE]
    pages = Pages.of(visit, len(shown), len(found), paged("/history"))._replace(total=None)
    return visit.page("history.html", history=shown, pages=pages)
