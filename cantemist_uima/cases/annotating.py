"""What the workers make of each document for a registry file, and the order in which it is stored."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from cassis import Cas

from cantemist_uima.cases.store.arrivals import Annotated
from cantemist_uima.core.cas import text_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.core.mentions import PATIENT, mentions
from cantemist_uima.execution.engines import Engine
from cantemist_uima.execution.worker import Job, Result
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.formats.summaries import Conclusions
from cantemist_uima.formats.tables.rows import FACT_COLUMNS, MENTION_COLUMNS, mention_rows
from cantemist_uima.formats.writers import Rendered
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.records.patients import Filing, filing_of

#: The others are the document's own, and are filled in when it is loaded.
_STORED_COLUMNS = [column for column in MENTION_COLUMNS if column not in ("document", *FACT_COLUMNS)]
#: One transaction stores this much. Others wait for it, and a kill loses it.
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 500, 10 * MEGABYTE

T = TypeVar("T")


def job_for(plan: Plan, read: ReadOptions) -> Job:
    job = Job.of(plan, read, WriteOptions())._replace(render=_render)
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
    return Rendered(summary=[text, filing, found.summary, rows, _denied_words(text, denied)])


def _denied_words(text: str, spans: Sequence[tuple[int, int]]) -> str:
    inside: set[str] = set()
    outside: set[str] = set()
    is_denied = bytearray(len(text))
    for begin, end in spans:
        is_denied[begin:end] = b"\1" * (end - begin)
    for word in re.finditer(r"\w+", text if spans else ""):
        (inside if is_denied[word.start()] else outside).add(word[0].lower())
    return " ".join(sorted(inside - outside))


def annotated(summary: Any) -> Annotated:
    """From a result's summary."""
    text, filing, *rest = summary
    return Annotated(text, Filing.from_json(filing), *rest)


def in_order(engine: Engine, documents: Iterable[Document]) -> Iterator[tuple[Document, Result]]:
    """Which document amends which, and the cases' ids, must not depend on which worker is quicker."""
    positions: dict[str, int] = {}
    early: dict[int, tuple[Document, Result]] = {}

    def numbered() -> Iterator[Document]:
        for position, document in enumerate(documents):
            positions[document.stem] = position
            yield document

    due = 0
    for document, result in engine.process(numbered()):
        early[positions.pop(document.stem)] = document, result
        while due in early:
            yield early.pop(due)
            due += 1


def chunks(items: Iterable[T], annotated_of: Callable[[T], Annotated]) -> Iterator[list[T]]:
    chunk: list[T] = []
    characters = 0
    for item in items:
        chunk.append(item)
        characters += len(annotated_of(item).text)
        if len(chunk) == _DOCUMENTS_AT_ONCE or characters > _CHARACTERS_AT_ONCE:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
