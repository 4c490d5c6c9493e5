"""The report of a run: a page for each document and for each patient, and their index."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import text_of
from cantemist_uima.core.facts import facts_of
from cantemist_uima.fields import Schema
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.report.html import marked_page
from cantemist_uima.formats.report.index import Chip, ChipKind, Entry, write_list
from cantemist_uima.formats.report.marks import Mark
from cantemist_uima.formats.report.mentions import STATUSES, chips, legend, mention_marks, status_tag
from cantemist_uima.formats.report.records import Card, diagnosis_card, diagnosis_review, record_card, record_line
from cantemist_uima.formats.report.templating import page_address, write_page
from cantemist_uima.formats.summaries import Conclusions, Patient, Summaries
from cantemist_uima.formats.tables.diagnosis import document_row
from cantemist_uima.formats.tables.rows import mention_rows
from cantemist_uima.lang.wording import Wording

Summary = dict[str, Any]


def patient_page(patient: str) -> str:
    """Named by a digest, since an id may hold any character and file systems may ignore its case."""
    return f"patients/{hashlib.sha256(patient.encode(errors='replace')).hexdigest()[:20]}.html"


def document_report(cas: Cas, name: str, stem: str, options: WriteOptions, found: Conclusions) -> tuple[str, Summary]:
    """The document's page, and what the index and its patient's page need of it."""
    words = found.schema.wording(options.language)
    text, facts, rows = text_of(cas), facts_of(cas), mention_rows(cas, name)
    cards: list[Card | None] | None = None
    diagnoses: list[str] = []
    review = None
    if found.has_tumours:
        cards = [record_card(record, found.schema, words, lambda document: "") for record in found.records]
    elif found.is_judged:
        diagnosis = document_row(cas, name, found.diagnosis)
        cards = [diagnosis_card(diagnosis, text, words)]
        diagnoses, review = [card.fields[0].value for card in cards if card], diagnosis_review(diagnosis, words)
    marks = mention_marks(rows, words)
    cited = {span for card in cards or () if card for span in card.cited}
    targets = [Mark(*span, ["cited"], {}) for span in sorted(cited - {(mark.begin, mark.end) for mark in marks})]
    link = facts.patient and patient_page(facts.patient)
    more = {"facts": facts, "patient_page": link, "stem": stem, "cards": cards and list(filter(None, cards))}
    page = marked_page(name, text, marks + targets, legend(marks, words), words, **more)
    entry = Entry(name, stem, chips(rows, words), facts.patient, link, facts.date, diagnoses, review)
    return page, found.for_patient | {"entry": entry}


def finish_report(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    schema = summaries.schema
    words = schema.wording(options.language)

    def entries() -> Iterator[Entry]:
        return (entry for patient in summaries.patients() for entry in _entries(patient, schema, words))

    for patient in summaries.patients():
        _write_patient(out, patient, schema, words)
    kinds = {status: ChipKind(words.statuses[status], status_tag(status)) for status in (*STATUSES, "unjudged")}
    write_list(out, words.phrases["report"], entries, kinds, words, summaries.failures())


def _entries(patient: Patient, schema: Schema, words: Wording) -> Iterator[Entry]:
    """A document is listed with the records that it tells of, once all the patient's documents are merged."""
    for summary in patient.documents:
        name, stem, listed, *rest = summary["entry"]
        entry = Entry(name, stem, [Chip(*chip) for chip in listed], *rest)
        records = [record for record in patient.records if record.values and name in record.documents]
        reasons = dict.fromkeys(schema.doubt_text(one, words.language) for record in records for one in record.doubts)
        diagnoses = [record_line(record, words) for record in records]
        yield entry._replace(diagnoses=diagnoses or entry.diagnoses, review="; ".join(reasons) or entry.review)


def _write_patient(out: Path, patient: Patient, schema: Schema, words: Wording) -> None:
    entries = list(_entries(patient, schema, words))
    if page := entries[0].patient_page:
        addresses = {entry.name: f"../{page_address(entry.stem)}" for entry in entries}
        cards = [card for one in patient.records if (card := record_card(one, schema, words, addresses.__getitem__))]
        values = {"title": f"{words.heading('patient')} {entries[0].patient}", "entries": entries}
        write_page(
            out / page, "patient.html", words, cards=cards if patient.records else None, tag=status_tag, **values
        )
