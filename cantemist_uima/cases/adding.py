"""Reads new and amended documents into a registry, and reads the stored ones again."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from cantemist_uima.cases.annotating import annotated, job_for
from cantemist_uima.cases.errors import Refusal
from cantemist_uima.cases.intake import Intake, Outcome
from cantemist_uima.cases.registry import Registry
from cantemist_uima.cases.store.documents import Annotated, Arrival
from cantemist_uima.cases.upkeep.keeper import Keeper
from cantemist_uima.core.errors import fault_line
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.core.progress import log
from cantemist_uima.execution.engines import Engine, one_at_a_time
from cantemist_uima.execution.run import source_of
from cantemist_uima.execution.worker import Job, Result
from cantemist_uima.fields import RecordOptions
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import read_spec

DEFAULT_PIPELINE = "registry"
#: One transaction stores this much. Others wait for it, and a kill loses it.
_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 500, 10 * MEGABYTE
_FAILURES_KEPT, _NAMES_KEPT = 1000, 5
#: What tells apart the documents of one input that share a name.
_ENDING = re.compile(r"(~\d+)+$")

T = TypeVar("T")
StartEngine = Callable[[Job], Engine]
OnProgress = Callable[[int, int | None], None]


@dataclass
class Added:
    new: int = 0
    amended: int = 0
    #: Those that the registry had already.
    known: int = 0
    failed: int = 0
    #: The name, the origin and the cause of the first failures.
    failures: list[tuple[str, str, str]] = field(default_factory=list)
    #: Of the new ones, those whose id a stored document has too.
    renamed: int = 0
    #: The ids of the first few that were amended or renamed.
    examples: dict[Outcome, list[str]] = field(default_factory=dict)
    #: Those with annotations that were not taken as final.
    overruled: int = 0
    #: The documents in each language that the pipeline does not read.
    unread_languages: Counter[str] = field(default_factory=Counter)

    @property
    def done(self) -> int:
        return self.new + self.amended + self.known + self.failed

    def count(self, arrival: Arrival, outcome: Outcome) -> None:
        self.new += outcome in (Outcome.NEW, Outcome.RENAMED)
        self.renamed += outcome == Outcome.RENAMED
        self.amended += outcome == Outcome.AMENDED
        self.known += outcome == Outcome.KNOWN
        if len(examples := self.examples.setdefault(outcome, [])) < _NAMES_KEPT:
            examples.append(arrival.label)

    def fail(self, document: Document, cause: str) -> None:
        self.failed += 1
        if self.failed <= _FAILURES_KEPT:
            self.failures.append((document.name, document.origin, cause))
            log.error("%s", fault_line(document.origin, cause))


def add_documents(
    registry: Registry,
    paths: Sequence[Path] | Inputs,
    read: ReadOptions,
    start_engine: StartEngine = one_at_a_time,
    on_progress: OnProgress = lambda done, total: None,
    plan: Plan | None = None,
    options: RecordOptions | None = None,
) -> Added:
    """Annotates only what the registry does not have, and recomputes only those patients.

    Documents are stored some hundreds at a time, with their patients' cases. After a fault, the same call goes on.
    The first call settles the pipeline and the `options`. Only `reread` changes them.
    """
    inputs = paths if isinstance(paths, Inputs) else Inputs(paths, read, pair_named_texts=False)
    plan = plan or Plan(read_spec(DEFAULT_PIPELINE))
    _settle(registry, plan, options)
    added, intake = Added(), Intake(registry.tables)

    def unknown() -> Iterator[Document]:
        for document in inputs:
            if document.error or not intake.is_known(_digest(document, read), source_of(document.origin)):
                yield document
            else:
                added.known += 1
                on_progress(added.done + waiting, inputs.total)

    def arrivals(engine: Engine) -> Iterator[Arrival]:
        nonlocal waiting
        for document, result in _in_order(engine, unknown()):
            if result.error:
                added.fail(document, result.error)
            else:
                waiting, added.overruled = waiting + 1, added.overruled + result.overruled
                added.unread_languages.update(filter(None, [result.unread_language]))
                yield _arrival(document, annotated(result.rendered.summary), read)
            on_progress(added.done + waiting, inputs.total)

    waiting = 0
    with closing(start_engine(job_for(plan, read))) as engine:
        for chunk in _chunks(arrivals(engine), lambda arrival: arrival.annotated):
            with registry.transaction():
                outcomes = intake.file_all(chunk)
            for arrival, outcome in zip(chunk, outcomes, strict=True):
                added.count(arrival, outcome)
            waiting = 0
    return added


def reread(
    registry: Registry,
    start_engine: StartEngine = one_at_a_time,
    on_progress: OnProgress = lambda done, total: None,
    plan: Plan | None = None,
    options: RecordOptions | None = None,
    text_language: str | None = None,
) -> Added:
    """Annotates the stored texts again, as this release does. Those that a person annotated stay as they are."""
    tables, added = registry.tables, Added()
    if plan is None:
        _settle(registry, plan := Plan(read_spec(DEFAULT_PIPELINE)), None)
    job, total = job_for(plan, ReadOptions(text_language=text_language)), tables.documents.count()
    stored = (
        Document(filing.document, filing.document, "plain", text.encode(), stem=str(document), facts=filing.facts)
        for document, filing, text in tables.documents.unreviewed()
    )

    def results(engine: Engine) -> Iterator[tuple[int, Annotated]]:
        for done, (document, result) in enumerate(_in_order(engine, stored), 1):
            if result.error:
                added.fail(document, result.error)
            else:
                yield int(document.stem), annotated(result.rendered.summary)
            on_progress(done, total)

    with closing(start_engine(job)) as engine:
        with registry.transaction():
            tables.database.set("pipeline", _name_of(plan))
            tables.database.set("record options", asdict(options or tables.options()))
        for chunk in _chunks(results(engine), lambda item: item[1]):
            with registry.transaction():
                # Someone may have amended or erased one meanwhile.
                current = [(number, new) for number, new in chunk if tables.documents.has_text(number, new.text)]
                for number, new in current:
                    tables.documents.rewrite(number, new)
                tables.declare([new.summary for _, new in current])
                Keeper(tables).refresh_each({tables.documents.patient_of(number) for number, _ in current})
            added.amended += len(current)
    for patient in tables.documents.patients_with_reviewed():
        with registry.transaction():
            Keeper(tables).refresh([patient])
    added.known = total - added.done
    return added


def _settle(registry: Registry, plan: Plan, options: RecordOptions | None) -> None:
    """All of a registry's cases follow one pipeline and one edition of TNM."""
    tables, database = registry.tables, registry.tables.database
    with registry.transaction():
        if not tables.documents.count():
            database.set("pipeline", _name_of(plan))
            database.set("record options", asdict(options or RecordOptions()))
        if (pipeline := database.setting("pipeline")) != _name_of(plan):
            raise Refusal("other_pipeline", path=registry.path, pipeline=pipeline)
        if options and options != tables.options():
            raise Refusal("other_edition", path=registry.path, edition=tables.options().tnm_edition)


def _name_of(plan: Plan) -> str:
    return plan.spec.path.stem


def _digest(document: Document, read: ReadOptions) -> str:
    """The same bytes give another document if they are read in another way."""
    of_files = () if _is_row(document) else (read.encoding, read.view, read.patient_from, read.date_order)
    how = (read.markup, read.reviewed, read.text_language, *of_files)
    whole = replace(document, name=_ENDING.sub("", document.name)).digest() + repr(how)
    return hashlib.sha256(whole.encode()).hexdigest()[:32]


def _arrival(document: Document, result: Annotated, read: ReadOptions) -> Arrival:
    label, source = _ENDING.sub("", result.filing.document), source_of(document.origin)
    is_reviewed = read.reviewed or any(mention["set_by_person"] for mention in result.mentions)
    table, _, number = label.rpartition("-")
    is_numbered = (
        bool(table)
        and number.isdecimal()
        and Path(document.origin.rpartition(", ")[0]).name.rpartition(".")[0] == table
    )
    return Arrival(result, label, _digest(document, read), source, _is_row(document), is_reviewed, is_numbered)


def _is_row(document: Document) -> bool:
    return document.kind in ("cell", "plain")


def _in_order(engine: Engine, documents: Iterable[Document]) -> Iterator[tuple[Document, Result]]:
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


def _chunks(items: Iterable[T], annotated_of: Callable[[T], Annotated]) -> Iterator[list[T]]:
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
