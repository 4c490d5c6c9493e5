"""The machine's records of one patient, from the stored summaries of their documents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cantemist_uima.cases.store.case_rows import Anchor
from cantemist_uima.cases.store.documents import Filed, with_patient
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.core.facts import Facts
from cantemist_uima.fields import RecordOptions
from cantemist_uima.records.merging import own_records
from cantemist_uima.records.patients import Filing, Patient, patients_of
from cantemist_uima.records.record import Record, Source


def tumour_sources(record: Record) -> list[Source]:
    """Without the findings that name no tumour. Those are attached anew to whatever groups there are."""
    return [(name, number) for name, number in record.sources if number]


class MachineRecords:
    def __init__(self, tables: Tables, patient: int, options: RecordOptions) -> None:
        self._options = options
        filed = self._filed(tables, patient)
        self.name = filed.id if filed else tables.patients.name(patient)
        self._doubts = filed.doubts if filed else ()
        self._documents = {one.filing.document: one for one in (filed.documents if filed else ()) if one.id}
        #: Of the documents that count, by id.
        self.names = {one.id: name for name, one in self._documents.items()}

    @staticmethod
    def _filed(tables: Tables, patient: int) -> Patient[Filed] | None:
        name, documents = tables.patients.name(patient), tables.documents.filed(patient)
        if not documents:
            return None
        # Only the patient's own documents have a say in how the id is spelt.
        own = [one.filing for one in documents if one.filed_under == patient]
        if own and not tables.patients.stands_alone(patient):
            name = patients_of(own, lambda filing: filing)[0].id
        alike = tables.patients.look_alikes(patient).values()
        documents += [Filed(0, 0, 0, Filing("", Facts(other), ""), {}) for other in alike]

        def filing(one: Filed) -> Filing:
            filed = with_patient(one.filing, name) if one.id else one.filing
            # A person who moved or joined a document has identified its patient.
            return (
                filed if one.filed_under == patient else replace(filed, facts=replace(filed.facts, unidentified=False))
            )

        found = patients_of(documents, filing)
        return next(one for one in found if one.id == name)

    def records(self, groups: Sequence[Sequence[Source]] = ()) -> list[Record]:
        summaries = [document.summary for document in self._documents.values()]
        return own_records(self.name, summaries, self._doubts, self._options, groups) if summaries else []

    def grouped(self, groups: Mapping[int, Sequence[Source]]) -> dict[int, Record]:
        """The record of each case that has sources."""
        case_of = {source: case for case, group in groups.items() for source in group}
        records = self.records([group for group in groups.values() if group])
        return {case_of[tumour_sources(record)[0]]: record for record in records}

    def values_of(self, sources: Sequence[Source]) -> dict[str, Any]:
        """What these sources say by themselves."""
        documents = {name for name, _ in sources}
        summaries = [self._documents[name].summary for name in documents]
        records = own_records(self.name, summaries, (), self._options, [sources]) if sources else []
        return next((record.values for record in records if sources[0] in tumour_sources(record)), {})

    def anchors(self, record: Record) -> set[Anchor]:
        documents = self._documents
        return {Anchor(documents[name].id, number, documents[name].revision) for name, number in tumour_sources(record)}
