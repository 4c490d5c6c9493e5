"""The decisions that a person can make. Each is stored with its effect in one transaction."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cantemist_uima.cases.errors import Conflict, Refusal
from cantemist_uima.cases.model import Case, Kind, Status
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.upkeep.machine import tumour_sources
from cantemist_uima.cases.upkeep.updater import CaseUpdater
from cantemist_uima.cases.upkeep.views import snapshot
from cantemist_uima.cases.values import parsed
from cantemist_uima.core.text import one_line
from cantemist_uima.records.record import Record

_LONGEST_NOTE = 10_000


class Editor:
    """`version` is that of the case as the person saw it. If the case has changed since, `Conflict` is raised."""

    def __init__(self, tables: Tables, who: str, token: str | None = None) -> None:
        """`token` is that of the row of an edited table which the decisions come from."""
        self._tables, self._who, self._token = tables, who, token

    def set_values(self, case: int, values: Mapping[str, object], version: int | None = None) -> None:
        """Text is read in either language. None, or no text, clears a value."""
        with self._deciding(case, version) as current:
            typed = parsed(values, self._tables.schema())
            # What a value only implies is no correction unless it differs.
            typed = {c: v for c, v in typed.items() if c in values or v != current.record.value(c)}
            if typed := {c: v for c, v in typed.items() if c not in current.corrections or current.corrections[c] != v}:
                before, machine = ({c: one.value(c) for c in typed} for one in (current.record, current.machine))
                flagged = bool(current.machine.review)
                self._record(Kind.SET, case, values=typed, before=before, machine=machine, flagged=flagged)

    def restore(self, case: int, columns: Collection[str], version: int | None = None) -> None:
        """Goes back to the machine's values."""
        with self._deciding(case, version) as current:
            if corrected := [
                c for c in self._tables.schema().expanded(dict.fromkeys(columns)) if c in current.corrections
            ]:
                self._record(Kind.RESTORE, case, columns=corrected)

    def set_status(
        self, case: int, status: Status, version: int | None = None, seen: dict[str, Any] | None = None
    ) -> None:
        """`seen` is the `snapshot` that the person judged, if that may be an earlier one."""
        if status == Status.CHANGED:
            raise Refusal("changed_is_automatic")
        with self._deciding(case, version) as current:
            if status != current.status or current.changes:
                seen = seen or snapshot(current.machine)
                self._record(Kind.STATUS, case, status=status, seen=seen, flagged=bool(current.machine.review))

    def note(self, case: int, text: str) -> None:
        if not 0 < len(text.strip()) <= _LONGEST_NOTE:
            raise Refusal("note_length", most=_LONGEST_NOTE)
        with self._deciding(case):
            self._record(Kind.NOTE, case, text=text.strip())

    def add_case(self, patient: int, values: Mapping[str, object], documents: Collection[int] = ()) -> int:
        """A case that the machine missed. It needs a site and a histology; its behaviour is 3 unless given."""
        tables = self._tables
        with tables.database.writing():
            patient = tables.patients.resolve(patient)
            record = Record(tables.patients.name(patient))
            typed = parsed({c: v for c, v in values.items() if v not in (None, "")}, tables.schema())
            if not (typed.get("site") and typed.get("histology")):
                raise Refusal("needs_site_and_histology")
            record.documents = [name for name, one in tables.documents.ids(patient).items() if one in documents]
            tumour = tables.cases.new(patient, record, by_hand=True)
            tables.cases.save_tumour(tumour)
            self._record(Kind.ADD, tumour.id, values={"behaviour": "3"} | typed, documents=list(documents))
            CaseUpdater(tables).refresh_views(patient)
        return tumour.id

    def merge(self, case: int, into: int, version: int | None = None) -> None:
        """`into` keeps its id, its status and its corrections, and takes the other's documents and notes."""
        with self._deciding(case, version, regroups=True) as current:
            self._sibling(current, into)
            self._record(Kind.MERGE, case, into=into)

    def split(self, case: int, documents: Collection[int], into: int | None = None, version: int | None = None) -> int:
        """Gives what `documents` say of this case to a new case or to `into`. Returns that case's id."""
        with self._deciding(case, version, regroups=True) as current:
            ids = self._tables.documents.ids(current.patient)
            naming = {ids[name] for name, _ in tumour_sources(current.machine)}
            if not naming.intersection(documents) or not naming.difference(documents):
                raise Refusal("split_needs_both_sides", case=case)
            if into is None:
                tumour = self._tables.cases.new(current.patient, Record(current.record.patient), by_hand=True)
                self._tables.cases.save_tumour(tumour)
            target = tumour.id if into is None else self._sibling(current, into).id
            own = {ids[name] for name in current.machine.documents}
            moved, stayed = sorted(own.intersection(documents)), sorted(own.difference(documents))
            self._record(Kind.SPLIT, case, into=target, moved=moved, stayed=stayed, is_new=into is None)
        return target

    def join(self, patient: int, into: int) -> None:
        """Two ids are one person's. Later documents with either id go to `into`."""
        patients = self._tables.patients
        with self._tables.database.writing():
            patient, into = patients.resolve(patient), patients.resolve(into)
            if patient == into:
                raise Refusal("same_patient")
            self._tables.history.add(self._who, Kind.JOIN, {"into": into} | self._names(patient, into), patient=patient)
            CaseUpdater(self._tables).refile([patient, into])

    def move_document(self, document: int, to: str) -> None:
        """Gives a document to the patient with the id `to`, who may be new."""
        if not (to := one_line(to)):
            raise Refusal("needs_patient")
        tables = self._tables
        with tables.database.writing():
            patient = tables.documents.patient_of(document)
            if (into := tables.patients.find(to) or tables.patients.add(to)) == patient:
                raise Refusal("same_patient")
            name = next(name for name, one in tables.documents.ids(patient).items() if one == document)
            details = {"document": document, "document_name": name, "into": into} | self._names(patient, into)
            tables.history.add(self._who, Kind.MOVE, details, patient=patient)
            CaseUpdater(tables).refile([patient, into])

    def undo(self, decision: int) -> None:
        """Later decisions stay. Undoing an undo brings the decision back."""
        tables = self._tables
        with tables.database.writing():
            if (named := tables.history.get(decision)).undone or named.kind == Kind.ERASE:
                raise Refusal("already_undone" if named.undone else "erasure_is_final", decision=decision)
            undone, updater = tables.history.undo(self._who, named), CaseUpdater(tables)
            if undone.kind == Kind.MOVE:
                updater.refile([tables.documents.patient_of(undone.details["document"])], revive=True)
            elif undone.kind == Kind.JOIN:
                updater.refile([], revive=True)
            else:
                cases = filter(None, (undone.case, undone.details.get("into")))
                updater.refresh({tables.cases.patient_of(case) for case in cases} - {0})

    @contextmanager
    def _deciding(self, case: int, version: int | None = None, regroups: bool = False) -> Iterator[Case]:
        with self._tables.database.writing():
            current = self._tables.cases.get(case)
            if version is not None and version != current.version:
                raise self._conflict(current, version)
            if current.merged_into:
                raise Refusal("case_was_merged", case=case, into=current.merged_into)
            yield current
            updater = CaseUpdater(self._tables)
            if regroups:
                updater.refresh([current.patient])
            else:
                updater.refresh_views(current.patient)

    def _conflict(self, case: Case, version: int) -> Conflict:
        last = self._tables.history.about([case.id], limit=1)
        return Conflict(case, last[0] if last and last[0].details.get("version", version) >= version else None)

    def _sibling(self, case: Case, other: int) -> Case:
        found = self._tables.cases.get(other)
        if found.merged_into:
            raise Refusal("case_was_merged", case=other, into=found.merged_into)
        if found.id == case.id or found.patient != case.patient:
            raise Refusal("needs_two_cases_of_a_patient", case=case.id, other=other)
        return found

    def _names(self, patient: int, into: int) -> dict[str, Any]:
        return {"name": self._tables.patients.name(patient), "into_name": self._tables.patients.name(into)}

    def _record(self, kind: Kind, case: int, **details: Any) -> None:
        details |= {"version": self._tables.cases.version(case)} | ({"token": self._token} if self._token else {})
        self._tables.history.add(self._who, kind, details, case)
