"""What the workers make of each document for a registry file."""

from dataclasses import replace
from typing import Any

from cassis import Cas

from cantemist_uima.cases.store.documents import Annotated, denied_words
from cantemist_uima.core.cas import text_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.mentions import PATIENT, mentions
from cantemist_uima.execution.worker import Job
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.formats.tables.rows import FACT_COLUMNS, MENTION_COLUMNS, mention_rows
from cantemist_uima.formats.writers import Rendered
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.records.conclusions import Conclusions
from cantemist_uima.records.patients import Filing, filing_of

#: The others are the document's own, and are filled in when it is loaded.
_STORED_COLUMNS = [column for column in MENTION_COLUMNS if column not in ("document", *FACT_COLUMNS)]


def job_for(plan: Plan, read: ReadOptions) -> Job:
    job = replace(Job.of(plan, read, WriteOptions()), render=_render)
    if not job.links_tumours:
        raise CantemistError(f"{plan.spec.path} has no step that links tumours. Use registry, or one that extends it.")
    return job


def _render(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    text, annotations = text_of(cas), mentions(cas)
    rows = [
        {column: row[column] for column in _STORED_COLUMNS} | {"alternatives": annotation.get("alternatives")}
        for row, annotation in zip(mention_rows(cas, document.name, annotations), annotations, strict=True)
    ]
    denied = [(row["begin"], row["end"]) for row in rows if row["negated"] or row["subject"] not in (None, "", PATIENT)]
    filing = filing_of(cas, document.name).to_json()
    return Rendered(summary=[text, filing, found.summary, rows, denied_words(text, denied)])


def annotated(summary: Any) -> Annotated:
    """From a result's summary."""
    text, filing, *rest = summary
    return Annotated(text, Filing.from_json(filing), *rest)
