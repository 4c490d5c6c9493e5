"""A case's record, or a patient's list of cases, beside the patient's documents."""

from itertools import chain
from typing import Any, NamedTuple

from starlette.responses import JSONResponse, Response

from cantemist_uima.cases import Case, Patient
from cantemist_uima.cases.wording import describe_change
from cantemist_uima.formats.report.cards import record_card, record_title, shown_fields
from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.formats.report.mentions import legend, mention_marks
from cantemist_uima.formats.report.sheets import Sheet, cite
from cantemist_uima.review.codes import CODED_COLUMNS, find_codes
from cantemist_uima.review.editors import editor
from cantemist_uima.review.listing import Listing
from cantemist_uima.review.routing import Routes
from cantemist_uima.review.visit import Refused, Visit

routes = Routes()
#: A change of these is told in a sentence.
_NO_VALUES = ("documents", "review_fields")


class ShownChange(NamedTuple):
    heading: str
    before: str
    after: str
    #: A person has set this value, and theirs holds.
    is_overruled: bool


@routes.page("/cases/{case_id}")
def case_page(visit: Visit, case_id: int) -> Response:
    registry, labels, listing = visit.registry, visit.labels, Listing.of(visit)
    case = registry.case(case_id)
    if case.merged_into:
        return visit.go(listing.address(f"/cases/{case.merged_into}"))
    patient, record = registry.patient(case.patient), case.record
    shared = patient_values(visit, patient, case)
    sheets = shared["sheets"]
    neighbours = registry.neighbours(case.id, listing.filter, listing.sort, listing.descending)
    previous, following = (other and listing.address(f"/cases/{other}") for other in neighbours)
    editable = (field for field in shown_fields(labels) if field.editable)
    return visit.page(
        "case_page.html",
        case=case,
        card=record_card(record, labels, sheets),
        editors={field.column: editor(field, case, patient.documents, labels, sheets) for field in editable},
        changes=_changes(case, labels),
        remarks=[
            describe_change(one, visit.language, visit.schema) for one in case.changes if one.column in _NO_VALUES
        ],
        own_documents=[document for document in patient.documents if document.name in record.documents],
        steps_to={"list": listing.address(), "previous": previous, "next": following},
        query=listing.address(""),
        **shared,
    )


@routes.page("/codes/{column}")
def codes(visit: Visit, column: str) -> Response:
    if column not in CODED_COLUMNS:
        raise Refused("not_found", 404)
    return JSONResponse(find_codes(column, visit.query.get("q", "")[:200], visit.labels))


def patient_values(visit: Visit, patient: Patient, case: Case | None = None) -> dict[str, Any]:
    """What patient.html shows, with or without a case."""
    labels = visit.labels
    sheets = [
        Sheet(
            document.name,
            document.text,
            mention_marks(document.mentions, labels),
            f"d{document.id}",
            document.date,
            document.summary.get("language") or "",
            [cell for cell in document.summary["kept"].values() if cell],
            is_aside=bool(case and document.name not in case.record.documents),
        )
        for document in patient.documents
    ]
    records = [one.record for one in ([case] if case else patient.cases)]
    rivals = [rival for record in records for some in record.rivals.values() for rival in some]
    by_name = cite(sheets, chain(*(one.evidence for one in records), *(one.evidence for one in rivals)))
    others = (other for other in patient.cases if not case or other.id != case.id)
    return {
        "patient": patient,
        "others": [(other, record_title(other.record, labels)) for other in others],
        "documents": sheets,
        "sheets": by_name,
        "legend": legend([mark for sheet in sheets for mark in sheet.marks], labels),
        "history": visit.registry.history(patient=patient.id),
    }


def _changes(case: Case, labels: Labels) -> list[ShownChange]:
    return [
        ShownChange(
            labels.heading(column), labels.text(column, before), labels.text(column, after), column in case.corrections
        )
        for column, before, after in case.changes
        if column in labels.schema and column not in _NO_VALUES
    ]
