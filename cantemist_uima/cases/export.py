"""Writes a registry's cases as a table, as a workbook to edit, or in a standard's format."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from cantemist_uima.cases.errors import FileFault, NotFound, Refusal
from cantemist_uima.cases.excel.rows import ROW_KEY, State, case_row, kept_heading, own_fields, remember
from cantemist_uima.cases.filters import EVERY, Filter
from cantemist_uima.cases.model import Case
from cantemist_uima.cases.registry import Registry
from cantemist_uima.cases.store.queries import Queries
from cantemist_uima.cases.upkeep.machine import MachineRecords
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.files import write_text
from cantemist_uima.core.progress import log
from cantemist_uima.execution.destination import RECORD_FILE, Destination
from cantemist_uima.execution.publisher import Coverage, Publisher
from cantemist_uima.execution.record import CORRECTED
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.standards.records import is_case
from cantemist_uima.formats.summaries import Patient, Summaries
from cantemist_uima.formats.tables import writing
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.formats.tables.tumours import tumour_columns
from cantemist_uima.formats.writers import WRITERS, writer_for
from cantemist_uima.records.record import Record

TABLES = ("xlsx", "csv", "jsonl", "parquet")
FORMATS = (*TABLES, *(name for name, writer in WRITERS.items() if writer.of_records))
_STATES_AT_ONCE = 1000


def export(registry: Registry, out: Path, write: WriteOptions, wanted: Filter = EVERY, overwrite: bool = False) -> int:
    """Returns the number of cases. With no filter, each patient with no case has an empty row, as after `run`.

    A file at `out` that someone has edited is set aside, unless `overwrite` is given.
    """
    if write.format not in FORMATS:
        raise CantemistError(
            f"--to {write.format}: cases are not written in that format. {suggest(write.format, FORMATS)}"
        )
    if out.exists() and out.samefile(registry.path):
        raise CantemistError(f"{out} is the registry itself. Choose another place with -o.")
    cases, writer = _Cases(registry, wanted), writer_for(write)
    destination = Destination(out, writer._replace(finish=cases.write) if write.format in TABLES else writer)
    try:
        destination.make_records()
        publisher = Publisher(destination, write, resume=False, overwrite=overwrite, loses_corrections=False)
        with closing(publisher.files):
            # With a record beside it, an export is not taken for input, and a run does not drop its corrections.
            write_text(destination.records / RECORD_FILE, json.dumps({CORRECTED: True, "input options": {}}) + "\n")
            publisher.finish(cases, Coverage())
    except (OSError, sqlite3.Error) as error:
        raise Refusal("cannot_write", path=out, cause=getattr(error, "strerror", None) or error) from None
    return cases.count if write.format in TABLES else len(cases.submitted)


class _Cases:
    """The cases that a filter takes, as the `Summaries` that writers expect. They are read a patient at a time."""

    def __init__(self, registry: Registry, wanted: Filter) -> None:
        self._registry, self._wanted, self.schema = registry, wanted, registry.schema
        self._listed = Queries(registry.tables).by_patient(wanted, with_no_case=not wanted.pairs())
        self.count = sum(case is not None for _, case in self._listed)
        #: The cases read so far that a standard's format takes: those that are reportable and not rejected.
        self.submitted: set[int] = set()

    def __iter__(self) -> Iterator[Any]:
        return (document for patient in self.patients() for document in patient.documents)

    def patients(self) -> Iterator[Patient]:
        for patient, entries in self._by_patient():
            with suppress(NotFound):
                stored = self._registry.patient(patient)
                documents = [
                    {"tumours": one.summary, "text": one.text, "mentions": one.mentions} for one in stored.documents
                ]
                records = [
                    replace(record, case=case.id, status=case.status) if case else record for record, case in entries
                ]
                self.submitted |= {one.case for one in records if one.case and is_case(one)}
                yield Patient(stored.name, records, documents)

    def failures(self) -> Iterator[tuple[str, str, str]]:
        return iter(())

    def _by_patient(self) -> Iterator[tuple[int, list[tuple[Record, Case | None]]]]:
        tables, options = self._registry.tables, self._registry.tables.options()
        for patient, listed in groupby(self._listed, lambda item: item[0]):
            entries: list[tuple[Record, Case | None]] = []
            for _, number in listed:
                # Others go on working meanwhile, and may erase one.
                with suppress(NotFound), tables.database.reading():
                    case = tables.cases.get(number) if number else None
                    records = [case.record] if case else MachineRecords(tables, patient, options).records()
                    entries += [(record, case) for record in records if case or not record.number]
            yield patient, sorted(entries, key=lambda entry: entry[0].number or 0)

    def _entries(self) -> Iterator[tuple[Record, Case | None]]:
        return (entry for _, entries in self._by_patient() for entry in entries)

    def _remembered(self) -> Iterator[tuple[Record, Case | None]]:
        """The import compares each row with the state that is stored here."""
        states: list[tuple[int, State]] = []
        for record, case in self._entries():
            states += [(case.id, State.of(case, self.schema))] if case else []
            if len(states) == _STATES_AT_ONCE:
                self._remember(states)
                states = []
            yield record, case
        self._remember(states)

    def _remember(self, states: list[tuple[int, State]]) -> None:
        try:
            remember(self._registry.tables.database, states)
        except FileFault as error:
            if error.key != "read_only":
                raise
            log.warning("%s is read-only, so a row can be imported only until its case changes", self._registry.path)

    def write(self, path: Path, summaries: Summaries, options: WriteOptions) -> None:
        kept = list(map(kept_heading, self._registry.tables.kept_columns()))
        own = {field.column: field.kind.python_type for field in own_fields()}
        columns = tumour_columns(self.schema) | own | dict.fromkeys(kept, str)
        for_programs = {column: kind for column, kind in columns.items() if column != ROW_KEY}

        def rows(entries: Iterable[tuple[Record, Case | None]], names: Iterable[str]) -> Iterator[Row]:
            for record, case in entries:
                row = case_row(record, case, options.language, self.schema)
                yield {name: row.get(name) for name in names}

        match options.format:
            case "csv":
                writing.write_csv(path, rows(self._remembered(), columns), columns, for_excel=not options.plain_csv)
            case "jsonl":
                writing.write_jsonl(path, rows(self._entries(), for_programs))
            case "parquet":
                writing.write_parquet(path, rows(self._entries(), for_programs), for_programs)
            case "xlsx":
                from cantemist_uima.cases.excel.workbook import write_cases

                summary = self._registry.summary(self._wanted)
                write_cases(path, self._remembered(), kept, summary, self.schema, options.language)
