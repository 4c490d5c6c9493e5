"""A case as people see it: the machine's record, the corrections, its status and what changed since the verdict."""

from dataclasses import replace
from typing import Any

from cantemist_uima.cases.model import Case, Change, Status
from cantemist_uima.cases.phrases import label
from cantemist_uima.cases.store.case_rows import Tumour
from cantemist_uima.cases.upkeep.replay import Work
from cantemist_uima.fields import Doubt, RecordOptions, Schema
from cantemist_uima.oncology.tumour import Reason
from cantemist_uima.records.merging import corrected
from cantemist_uima.records.record import Record

NO_DOCUMENT = "no_document"


def snapshot(machine: Record) -> dict[str, Any]:
    """What a verdict is given on."""
    conflicts = {column for doubt in machine.doubts if doubt.reason == Reason.CONFLICT for column in doubt.columns}
    return {
        "values": machine.values,
        "reportable": machine.reportable,
        "conflicts": sorted(conflicts),
        "has_documents": bool(machine.sources),
    }


def is_shown(tumour: Tumour, work: Work) -> bool:
    if work.merged_into:
        return False
    return tumour.has_sources or (work.is_created if tumour.by_hand else work.is_touched)


class Viewer:
    def __init__(self, schema: Schema, options: RecordOptions) -> None:
        self._schema, self._options = schema, options

    def case(self, tumour: Tumour, work: Work) -> Case:
        """Its version is left to the store."""
        machine = tumour.record
        record = self._corrected(machine, work)
        is_orphan = bool(machine.values) and not tumour.has_sources
        if is_orphan:
            record = replace(record, doubts=[Doubt(NO_DOCUMENT, label("doubts", NO_DOCUMENT)), *record.doubts])
        changes = self._changes(machine, record, work)
        return Case(
            *(tumour.id, 0, _status(work, changes, is_orphan, record), tumour.patient, record, machine),
            *(work.corrections, work.verdict, changes, work.notes, is_orphan, work.merged_into),
        )

    def _corrected(self, machine: Record, work: Work) -> Record:
        # A user's own field may have been dropped since.
        known = {column: value for column, value in work.corrections.items() if column in self._schema}
        return corrected(machine, known, self._options, self._schema) if known else machine

    def _changes(self, machine: Record, record: Record, work: Work) -> list[Change]:
        seen, now = work.seen, snapshot(machine)
        if work.verdict == Status.NEW or seen is None or seen == now:
            return []
        earlier = self._corrected(replace(machine, values=seen["values"], reportable=seen["reportable"]), work)
        changes = [Change("documents", True, False)] if seen["has_documents"] and not now["has_documents"] else []
        if earlier.reportable != record.reportable:
            changes.append(Change("reportable", earlier.reportable, record.reportable))
        for column in (field.column for field in self._schema.columns if field.column != "reportable"):
            before, after = earlier.values.get(column), record.values.get(column)
            # Documents that come round to the person's value change nothing.
            if column in work.corrections and machine.values.get(column) != after:
                before, after = seen["values"].get(column), machine.values.get(column)
            if before != after:
                changes.append(Change(column, before, after))
        told = {*seen["conflicts"], *work.corrections, *(change.column for change in changes)}
        if disputed := [column for column in now["conflicts"] if column not in told]:
            changes.append(Change("review_fields", None, disputed))
        return changes


def _status(work: Work, changes: list[Change], is_orphan: bool, record: Record) -> Status:
    if work.verdict == Status.REJECTED:
        # A rejected suspicion that a biopsy then confirms would be a lost case.
        is_confirmed = record.reportable and any(change.column == "reportable" for change in changes)
        return Status.CHANGED if is_confirmed else Status.REJECTED
    if work.verdict == Status.CHECKED:
        return Status.CHANGED if changes else Status.CHECKED
    return Status.CHANGED if is_orphan else Status.NEW
