"""A case as people see it: the machine's record, the corrections, its status and what changed since the verdict."""

from dataclasses import replace
from typing import Any

from cantemist_uima.cases.model import Case, Change, Status
from cantemist_uima.cases.phrases import label
from cantemist_uima.cases.store.case_rows import Tumour
from cantemist_uima.cases.upkeep.replay import Curation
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


def is_shown(tumour: Tumour, curation: Curation) -> bool:
    if curation.merged_into:
        return False
    return tumour.has_sources or (curation.is_created if tumour.by_hand else curation.is_touched)


class Viewer:
    def __init__(self, schema: Schema, options: RecordOptions) -> None:
        self._schema, self._options = schema, options

    def case(self, tumour: Tumour, curation: Curation) -> Case:
        """Its version is left to the store."""
        machine = tumour.record
        record = self._corrected(machine, curation)
        is_orphan = bool(machine.values) and not tumour.has_sources
        if is_orphan:
            record = replace(record, doubts=[Doubt(NO_DOCUMENT, label("doubts", NO_DOCUMENT)), *record.doubts])
        changes = self._changes(machine, record, curation)
        return Case(
            *(tumour.id, 0, _status(curation, changes, is_orphan, record), tumour.patient, record, machine),
            *(curation.corrections, curation.verdict, changes, curation.notes, is_orphan, curation.merged_into),
        )

    def _corrected(self, machine: Record, curation: Curation) -> Record:
        # A user's own field may have been dropped since.
        known = {column: value for column, value in curation.corrections.items() if column in self._schema}
        return corrected(machine, known, self._options, self._schema) if known else machine

    def _changes(self, machine: Record, record: Record, curation: Curation) -> list[Change]:
        seen, now = curation.seen, snapshot(machine)
        if curation.verdict == Status.NEW or seen is None or seen == now:
            return []
        earlier = self._corrected(replace(machine, values=seen["values"], reportable=seen["reportable"]), curation)
        changes = [Change("documents", True, False)] if seen["has_documents"] and not now["has_documents"] else []
        if earlier.reportable != record.reportable:
            changes.append(Change("reportable", earlier.reportable, record.reportable))
        for column in (field.column for field in self._schema.columns if field.column != "reportable"):
            before, after = earlier.values.get(column), record.values.get(column)
            # Documents that come round to the person's value change nothing.
            if column in curation.corrections and machine.values.get(column) != after:
                before, after = seen["values"].get(column), machine.values.get(column)
            if before != after:
                changes.append(Change(column, before, after))
        told = {*seen["conflicts"], *curation.corrections, *(change.column for change in changes)}
        if disputed := [column for column in now["conflicts"] if column not in told]:
            changes.append(Change("review_fields", None, disputed))
        return changes


def _status(curation: Curation, changes: list[Change], is_orphan: bool, record: Record) -> Status:
    if curation.verdict == Status.REJECTED:
        # A rejected suspicion that a biopsy then confirms would be a lost case.
        is_confirmed = record.reportable and any(change.column == "reportable" for change in changes)
        return Status.CHANGED if is_confirmed else Status.REJECTED
    if curation.verdict == Status.CHECKED:
        return Status.CHANGED if changes else Status.CHECKED
    return Status.CHANGED if is_orphan else Status.NEW
