"""Recomputes the cases of the patients whose documents or decisions changed."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from cantemist_uima.cases.model import Kind
from cantemist_uima.cases.store.case_rows import Tumour
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.upkeep.indexing import index_of
from cantemist_uima.cases.upkeep.machine import MachineRecords, tumour_sources
from cantemist_uima.cases.upkeep.matching import Found, match
from cantemist_uima.cases.upkeep.regrouping import regrouped
from cantemist_uima.cases.upkeep.replay import Curation, replay
from cantemist_uima.cases.upkeep.views import Viewer, is_shown
from cantemist_uima.records.record import Record


class CaseUpdater:
    """Make one for each transaction that writes."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._schema, self._options = tables, tables.schema(), tables.options()
        self._viewer = Viewer(self._schema, self._options)
        self._of_patient = tables.patient_columns()

    def refile(self, patients: Collection[int], revive: bool = False) -> None:
        """After a join or a move that concerns `patients`, or the undoing of one."""
        tables = self._tables
        touched = {*patients, *tables.patients.set_joins(tables.history.destinations(Kind.JOIN))}
        touched |= tables.documents.place(touched, tables.history.destinations(Kind.MOVE))
        self.refresh(touched, revive)
        self._refresh_look_alikes(touched)

    def refresh_each(self, patients: Collection[int]) -> None:
        """After their documents changed."""
        for patient in sorted(patients):
            self.refresh([patient])
        self._refresh_look_alikes(patients)

    def _refresh_look_alikes(self, patients: Collection[int]) -> None:
        """Patients whose ids differ little flag each other."""
        alike = {other for patient in patients for other in self._tables.patients.look_alikes(patient)}
        for patient in sorted(alike.difference(patients)):
            self.refresh([patient])

    def refresh(self, patients: Collection[int], revive: bool = False) -> None:
        """A case may follow its documents from one of `patients` to another. With `revive`, a retired id may return."""
        tables = self._tables
        machines = {patient: MachineRecords(tables, patient, self._options) for patient in sorted(patients)}
        found = [
            Found(patient, record, machine.anchors(record))
            for patient, machine in machines.items()
            for record in machine.records()
            if record.number
        ]
        tumours = [tumour for patient in machines for tumour in tables.cases.tumours(patient)]
        curations = self._curations(tumours)
        retired = {one.id for one in tumours if not (is_shown(one, curations[one.id]) or curations[one.id].merged_into)}
        for tumour in tumours:
            if (home := tables.patients.current(tumour.home)) in machines:
                tumour.patient = home
        matched = match([one for one in tumours if revive or one.id not in retired], curations, found, retired)
        for tumour in tumours:
            tumour.is_matched = False
        for position, one in enumerate(found):
            if position not in matched:
                tumours.append(tables.cases.new(one.patient, one.record))
            tumour = matched.get(position, tumours[-1])
            if tumour.patient != one.patient:
                tumour.home = tumour.patient = one.patient
            tumour.record, tumour.anchors, tumour.is_matched, tumour.by_hand = one.record, one.anchors, True, False
        for patient, machine in machines.items():
            tables.patients.rename(patient, machine.name)
            own = [tumour for tumour in tumours if tumour.patient == patient]
            self._apply_merges_and_splits(own, machine)
            for tumour in own:
                tables.cases.save_tumour(tumour)
            self._save_views(patient, own)

    def refresh_views(self, patient: int) -> None:
        """After a decision that leaves the machine's records as they are."""
        self._save_views(patient, self._tables.cases.tumours(patient))

    def _curations(self, tumours: Sequence[Tumour]) -> dict[int, Curation]:
        cases = [tumour.id for tumour in tumours]
        return replay(cases, self._tables.history.in_force(cases), self._of_patient)

    def _apply_merges_and_splits(self, tumours: Sequence[Tumour], machine: MachineRecords) -> None:
        given = {one.id: tumour_sources(one.record) if one.is_matched else [] for one in tumours}
        decisions = self._tables.history.in_force(given)
        groups = regrouped(given, decisions, machine)
        records = machine.grouped(groups) if groups != given else {}
        for tumour in tumours:
            tumour.has_sources = bool(groups[tumour.id])
            tumour.record = records.get(tumour.id, tumour.record)
            if not tumour.has_sources:
                tumour.record = _without_evidence(tumour.record, machine)
            elif not tumour.is_matched:
                tumour.anchors = machine.anchors(tumour.record)

    def _save_views(self, patient: int, tumours: Sequence[Tumour]) -> None:
        curations = self._curations(tumours)
        shown = [tumour for tumour in tumours if is_shown(tumour, curations[tumour.id])]
        shown.sort(key=lambda one: (not one.has_sources, (one.has_sources and one.record.number) or 0, one.id))
        numbers = dict(zip((tumour.id for tumour in shown), count(1)))
        main = next((one for one in shown if one.has_sources and one.record.main), shown[0] if shown else None)
        for tumour in tumours:
            tumour.record = replace(tumour.record, number=numbers.get(tumour.id), main=tumour is main)
            case = self._viewer.case(tumour, curations[tumour.id])
            self._tables.cases.save_view(case, index_of(case, curations[tumour.id], self._schema), tumour.id in numbers)
        self._tables.patients.set_has_no_case(patient, not shown and bool(self._tables.documents.ids(patient)))


def _without_evidence(record: Record, machine: MachineRecords) -> Record:
    """The last values, without the words behind them, which may since have been amended or given to another patient."""
    named = [] if record.values else [name for name in record.documents if name in machine.names.values()]
    return replace(record, patient=machine.name, evidence=[], rivals={}, documents=named, sources=[], kept={})
