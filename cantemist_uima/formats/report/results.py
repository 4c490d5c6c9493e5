"""The report of a run: a page for each document and for each patient, and their index."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import language_code, text_of
from cantemist_uima.core.errors import fault_line
from cantemist_uima.core.facts import facts_of
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.report.cards import Card, record_card, shown_value
from cantemist_uima.formats.report.diagnosis import diagnosis_card, diagnosis_review, other_tumours
from cantemist_uima.formats.report.html import marked_page
from cantemist_uima.formats.report.index import Chip, ChipKind, Entry, Listed, write_list
from cantemist_uima.formats.report.labels import Labels, Shown
from cantemist_uima.formats.report.marks import Mark
from cantemist_uima.formats.report.mentions import STATUSES, chips, legend, mention_marks, status_tag
from cantemist_uima.formats.report.sheets import Sheet, cite
from cantemist_uima.formats.report.templating import write_page
from cantemist_uima.formats.summaries import Conclusions, Patient, Summaries
from cantemist_uima.formats.tables.diagnosis import document_row
from cantemist_uima.formats.tables.rows import mention_rows
from cantemist_uima.lang.messages import translated
from cantemist_uima.records.patients import patient_key
from cantemist_uima.records.record import Record

Summary = dict[str, Any]


def patient_page(patient: str) -> str:
    """Named by a digest, since an id may hold any character and file systems may ignore its case."""
    return f"patients/{hashlib.sha256(patient_key(patient).encode(errors='replace')).hexdigest()[:20]}.html"


def document_report(cas: Cas, name: str, stem: str, options: WriteOptions, found: Conclusions) -> tuple[str, Summary]:
    """The document's page, and what the index and its patient's page need of it."""
    labels, facts, rows = Labels(found.schema, options.language), facts_of(cas), mention_rows(cas, name)
    kept = [f"{heading}: {cell}" for heading, cell in facts.columns if cell]
    sheet = Sheet(name, text_of(cas), mention_marks(rows, labels), "at", facts.date, language_code(cas), kept)
    link = facts.patient and patient_page(facts.patient)
    entry, for_patient = Entry([(name, stem)], chips(rows, labels), facts.patient, link, facts.date), asdict(sheet)
    cards = None
    if found.has_tumours:
        cards = _cards(found.records, [sheet], labels)
    elif found.is_judged:
        row = document_row(cas, name, found.diagnosis)
        cards = list(filter(None, [diagnosis_card(row, rows, sheet, labels)]))
        tumours = [Shown(row["code"], row["term"] or ""), *other_tumours(row, rows)] if row["code"] else []
        entry = entry._replace(histology="\n".join(map(str, tumours)), review=diagnosis_review(row, labels))
    page = marked_page(
        sheet, legend(sheet.marks, labels), labels, cards=cards, patient=facts.patient, patient_page=link
    )
    return page, found.for_patient | {"entry": entry, "sheet": for_patient if link else None}


def finish_report(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    labels, are_records = Labels(summaries.schema, options.language), False
    for patient in summaries.patients():
        are_records |= bool(patient.records)
        _write_patient(out, patient, labels)
    listed = Listed(
        labels.say["records_title" if are_records else "documents_title"],
        lambda: (entry for patient in summaries.patients() for entry in _entries(patient, labels)),
        {status: ChipKind(labels.words.statuses[status], status_tag(status)) for status in (*STATUSES, "unjudged")},
        (chip for summary in summaries for chip in _entry(summary).chips),
        are_records,
        [translated(fault_line(origin, cause), options.language) for _, origin, cause in summaries.failures()],
    )
    write_list(out, listed, labels)


def _cards(records: Sequence[Record], sheets: Sequence[Sheet], labels: Labels) -> list[Card]:
    by_name = cite(sheets, (item for record in records for item in record.evidence))
    return [record_card(record, labels, by_name) for record in records if record.number]


def _entry(summary: Summary) -> Entry:
    documents, listed, *rest = summary["entry"]
    return Entry(documents, [Chip(*chip) for chip in listed], *rest)


def _entries(patient: Patient, labels: Labels) -> Iterator[Entry]:
    """One for each record or, if the pipeline builds none, for each document."""
    by_name = {entry.documents[0][0]: entry for entry in map(_entry, patient.documents)}
    if not patient.records:
        yield from by_name.values()
    # Documents that mention no tumour are listed with the first record, so that a search finds them.
    spare = by_name.keys() - {name for record in patient.records for name in record.documents}
    for record in patient.records:
        own = [entry for name, entry in by_name.items() if name in record.documents or name in spare]
        yield _record_entry(record, own or list(by_name.values()), labels)
        spare = set()


def _record_entry(record: Record, documents: Sequence[Entry], labels: Labels) -> Entry:
    def text(column: str) -> str:
        return str(shown_value(record, column, labels) or "") if column in labels.schema else ""

    side, stage, first = text("laterality"), text("derived_stage") or text("stage"), documents[0]
    return Entry(
        [document for entry in documents for document in entry.documents],
        [chip for entry in documents for chip in entry.chips],
        first.patient and record.patient,
        first.patient_page,
        record.date or first.date,
        text("site") + (f", {side}" if side else ""),
        text("histology"),
        " · ".join(filter(None, (stage, text("tnm")))),
        "; ".join(dict.fromkeys(labels.schema.doubt_text(doubt, labels.language) for doubt in record.doubts)),
        None if record.reportable else labels.say["not_reportable" if record.number else "no_tumour"],
        "; ".join([*(item.words for item in record.evidence if item.document), stage and labels.heading("stage")]),
    )


def _write_patient(out: Path, patient: Patient, labels: Labels) -> None:
    entries = list(map(_entry, patient.documents))
    if not (page := entries[0].patient_page):
        return
    sheets = [
        Sheet(**stored | {"marks": [Mark(**mark) for mark in stored["marks"]], "anchor": f"d{place}"})
        for place, stored in enumerate((summary["sheet"] for summary in patient.documents), 1)
    ]
    write_page(
        out / page,
        "records.html",
        labels,
        title=f"{labels.heading('patient')} {patient.id}",
        cards=_cards(patient.records, sheets, labels) if patient.records else None,
        documents=sheets,
        legend=legend([mark for sheet in sheets for mark in sheet.marks], labels),
        stems=[entry.documents[0][1] for entry in entries],
    )
