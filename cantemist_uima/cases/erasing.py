"""Erases a patient, leaving no trace of them in the file."""

from collections.abc import Iterable

from cantemist_uima.cases.errors import FileFault
from cantemist_uima.cases.model import Kind
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.upkeep.updater import CaseUpdater


def erase_patients(tables: Tables, patients: Iterable[int], who: str) -> None:
    """With every id that was joined to theirs. The history keeps only that somebody was erased, by whom and when."""
    with tables.database.writing():
        for patient in patients:
            _erase(tables, patient, who)
    try:
        # Deleted rows are zeroed, but a page that was once split may hold an old copy of one.
        tables.database.run("VACUUM")
    except FileFault as error:
        raise FileFault("not_compacted", path=tables.database.path) from error


def _erase(tables: Tables, patient: int, who: str) -> None:
    patient = tables.patients.resolve(patient)
    patients = tables.patients.joined(patient)
    others = {other for one in patients for other in tables.patients.look_alikes(one)}.difference(patients)
    cases, moves = tables.cases.ids(patients), tables.history.destinations(Kind.MOVE)
    tables.history.erase(cases, patients)
    # A document that was moved to someone else stays theirs, though the decision names the erased patient.
    left = tables.history.destinations(Kind.MOVE)
    for document, filed_under in tables.documents.not_of(patients, moves).items():
        if left.get(document) != moves[document] or filed_under in patients:
            owner = moves[document]
            tables.documents.forget_filing(document, owner, tables.patients.name(owner))
            tables.history.erase_moves(document)
    tables.cases.erase(cases)
    tables.documents.erase(patient)
    tables.patients.erase(patients)
    tables.history.add(who, Kind.ERASE, {})
    CaseUpdater(tables).refresh_each(others)
