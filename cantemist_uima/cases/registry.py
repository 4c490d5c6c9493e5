"""An open registry file: its lists, its cases and their history."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self

from cantemist_uima.cases.editor import Editor
from cantemist_uima.cases.erasing import erase_patients
from cantemist_uima.cases.filters import EVERY, Filter
from cantemist_uima.cases.model import Case, Decision, Page, Patient, StoredDocument
from cantemist_uima.cases.store.database import Database
from cantemist_uima.cases.store.queries import Queries
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.summary import Summary, summarise
from cantemist_uima.fields import Schema


class Registry:
    """It opens quickly, so give each thread or request its own. Several processes may share the file.

    Raises:
        FileFault: The file is missing, damaged, not a registry, or from a newer release.
    """

    def __init__(self, path: Path | str, create: bool = False) -> None:
        self.path = Path(path)
        self._database = Database(self.path, create)
        self.tables = Tables(self._database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def schema(self) -> Schema:
        """The built-in fields, and those of the user's own that its documents brought."""
        return self.tables.schema()

    def transaction(self) -> AbstractContextManager[None]:
        """The decisions in the block are all stored, or none is."""
        return self._database.writing()

    def editor(self, who: str) -> Editor:
        return Editor(self.tables, who)

    def worklist(
        self, wanted: Filter = EVERY, sort: str = "case", descending: bool = False, offset: int = 0, limit: int = 50
    ) -> Page[Case]:
        with self._database.reading():
            queries = Queries(self.tables)
            counts = queries.counts(wanted)
            total = sum(count for status, count in counts.items() if status in (wanted.statuses or counts))
            return Page(list(map(self.case, queries.ids(wanted, sort, descending, offset, limit))), total, counts)

    def facet(self, column: str, wanted: Filter = EVERY) -> dict[Any, int]:
        """How many cases have each value. True and false are counted as words."""
        return Queries(self.tables).facet(column, wanted)

    def neighbours(
        self, case: int, wanted: Filter = EVERY, sort: str = "case", descending: bool = False
    ) -> tuple[int | None, int | None]:
        """The cases before and after this one in a worklist, even if it has just left that list."""
        return Queries(self.tables).neighbours(case, wanted, sort, descending)

    def case(self, case: int) -> Case:
        return self.tables.cases.get(case)

    def patient(self, patient: int) -> Patient:
        with self._database.reading():
            patient = self.tables.patients.resolve(patient)
            name = self.tables.patients.name(patient)
            documents = self.tables.documents.of_patient(patient, name)
            return Patient(patient, name, self.tables.cases.shown(patient), documents)

    def find_patient(self, written: str) -> int | None:
        return self.tables.patients.find(written)

    def document(self, document: int) -> StoredDocument:
        with self._database.reading():
            name = self.tables.patients.name(self.tables.documents.patient_of(document))
            return self.tables.documents.get(document, name)

    def patients_without_case(self, search: str = "", offset: int = 0, limit: int = 50) -> Page[Patient]:
        with self._database.reading():
            found = Queries(self.tables).patients_with_no_case(search)
            return Page(list(map(self.patient, found[offset : offset + limit])), len(found))

    def history(self, case: int | None = None, patient: int | None = None, limit: int | None = None) -> list[Decision]:
        """Of one case, of one patient, or of all. Newest first."""
        if case is not None:
            return self.tables.history.about([case], limit=limit)
        if patient is not None:
            patients = self.tables.patients.joined(self.tables.patients.resolve(patient))
            return self.tables.history.about(self.tables.cases.ids(patients), patients, limit)
        return self.tables.history.latest(limit)

    def summary(self, wanted: Filter = EVERY) -> Summary:
        with self._database.reading():
            return summarise(self.tables, wanted)

    def erase(self, patient: int, who: str) -> None:
        """Removes a patient's documents, cases and history for good. It rewrites the whole file."""
        erase_patients(self.tables, [patient], who)
