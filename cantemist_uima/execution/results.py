"""A finished run as its writer sees it: the documents' summaries, and the patients' records."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Any

from cantemist_uima.execution.journal import Journal
from cantemist_uima.fields import RecordOptions, Schema, schema_of
from cantemist_uima.formats.summaries import Patient
from cantemist_uima.records.merging import own_records
from cantemist_uima.records.patients import Filing, patients_of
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
        for patient in (one for _, alike in self._journal.by_patient() for one in patients_of(alike, _filing)):
            self._spool.seek(offset)
            if offset < self._spooled:
                records = list(map(Record.from_json, json.loads(self._spool.readline())))
            else:
                summaries = [one["tumours"] for one in patient.documents if one["tumours"]]
                records = own_records(patient.id, summaries, patient.doubts, self._options) if summaries else []
                self._spooled += self._spool.write(json.dumps([one.to_json() for one in records]).encode() + b"\n")
            offset = self._spool.tell()
            yield Patient(patient.id, records, patient.documents + patient.left_out)


def _filing(summary: Any) -> Filing:
    return Filing.of_summary(summary["tumours"] or summary["whose"])
