"""A finished run as its writer sees it: the documents' summaries, and the patients' records."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Any

from cantemist_uima.execution.journal import Journal
from cantemist_uima.fields import RecordOptions, Schema, schema_of
from cantemist_uima.formats.summaries import Patient
from cantemist_uima.records.merging import patient_records
from cantemist_uima.records.record import Record


class Results:
    """The `Summaries` of a run. Records are computed once, and wait in the empty file `spool` for further passes."""

    def __init__(self, journal: Journal, options: RecordOptions, spool: IO[bytes]) -> None:
        self._journal, self._options, self._spool = journal, options, spool
        self._spooled = 0

    @cached_property
    def schema(self) -> Schema:
        return schema_of(filter(None, (summary["tumours"] for summary in self)))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._journal)

    def failures(self) -> Iterator[tuple[str, str, str]]:
        return self._journal.failures()

    def patients(self) -> Iterator[Patient]:
        offset = 0
        for patient, documents in self._journal.by_patient():
            self._spool.seek(offset)
            if offset < self._spooled:
                records = list(map(Record.from_json, json.loads(self._spool.readline())))
            else:
                records = patient_records(filter(None, (one["tumours"] for one in documents)), self._options)
                self._spooled += self._spool.write(json.dumps([one.to_json() for one in records]).encode() + b"\n")
            offset = self._spool.tell()
            yield from _told_apart(patient, records, documents)


def _told_apart(patient: str, records: list[Record], documents: list[Any]) -> Iterator[Patient]:
    """A document with no patient is not of the patient whose id happens to be its name."""
    documents.sort(key=lambda one: (_whose(one)["date"] is None, _whose(one)["date"] or "", _whose(one)["document"]))
    known = [one for one in documents if _whose(one)["has_patient"]]
    for own in filter(None, (known, *([one] for one in documents if not _whose(one)["has_patient"]))):
        names = {_whose(one)["document"] for one in own}
        yield Patient(patient, [record for record in records if names.issuperset(record.documents)], own)


def _whose(summary: Any) -> Any:
    """Both have the document's name and date, and whether it has a patient."""
    return summary["tumours"] or summary["whose"]
