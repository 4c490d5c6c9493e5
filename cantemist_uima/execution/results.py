"""A finished run as its writer sees it: the documents' summaries, and the patients' records."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import IO, Any

from cantemist_uima.execution.engines import Engine
from cantemist_uima.execution.journal import Journal
from cantemist_uima.fields import RecordOptions, Schema, schema_of
from cantemist_uima.formats.summaries import Patient
from cantemist_uima.records.merging import own_records
from cantemist_uima.records.patients import Filing, patients_of
from cantemist_uima.records.patients import Patient as FiledPatient
from cantemist_uima.records.record import Record

#: A worker is given about this many characters of summaries at a time.
_CHARACTERS_A_TASK = 100_000


class Results:
    """The `Summaries` of a run. The engine merges records once, and they wait in the empty file `spool`."""

    def __init__(self, journal: Journal, engine: Engine, options: RecordOptions, spool: IO[bytes]) -> None:
        self._journal, self._spool, self._spooled = journal, spool, 0
        self._unspooled = engine.map(partial(_record_lines, options), _tasks(journal.by_patient()))

    @cached_property
    def schema(self) -> Schema:
        return schema_of(filter(None, (summary["tumours"] for summary in self)))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._journal)

    def failures(self) -> Iterator[tuple[str, str, str]]:
        return self._journal.failures()

    def patients(self) -> Iterator[Patient]:
        offset = 0
        for patient in _patients(self._journal.by_patient()):
            self._spool.seek(offset)
            if offset == self._spooled:
                self._spooled += self._spool.write(next(self._unspooled))
                self._spool.seek(offset)
            records = list(map(Record.from_json, json.loads(self._spool.readline())))
            offset = self._spool.tell()
            yield Patient(patient.id, records, patient.documents + patient.left_out)


def _tasks(groups: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    task, size = [], 0
    for group in groups:
        task.append(group)
        if (size := size + sum(map(len, group))) > _CHARACTERS_A_TASK:
            yield task
            task, size = [], 0
    if task:
        yield task


def _record_lines(options: RecordOptions, groups: list[list[str]]) -> bytes:
    """A line of JSON for each patient."""
    lines = []
    for patient in _patients(groups):
        summaries = [one["tumours"] for one in patient.documents if one["tumours"]]
        records = own_records(patient.id, summaries, patient.doubts, options) if summaries else []
        lines.append(json.dumps([record.to_json() for record in records]) + "\n")
    return "".join(lines).encode()


def _patients(groups: Iterable[list[str]]) -> Iterator[FiledPatient[Any]]:
    return (patient for alike in groups for patient in patients_of(map(json.loads, alike), _filing))


def _filing(summary: Any) -> Filing:
    return Filing.of_summary(summary["tumours"] or summary["whose"])
