"""Reads new and amended documents into a registry."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from cantemist_uima.cases.annotating import annotated, chunks, in_order, job_for
from cantemist_uima.cases.errors import Refusal
from cantemist_uima.cases.intake import Intake, Outcome
from cantemist_uima.cases.registry import Registry
from cantemist_uima.cases.store.arrivals import Annotated, Arrival
from cantemist_uima.core.errors import fault_line
from cantemist_uima.core.progress import log
from cantemist_uima.execution.engines import Engine, one_at_a_time
from cantemist_uima.execution.run import source_of
from cantemist_uima.execution.worker import Job
from cantemist_uima.fields import RecordOptions
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import read_spec

DEFAULT_PIPELINE = "registry"
_FAILURES_KEPT, _NAMES_KEPT = 1000, 5
#: What tells apart the documents of one input that share a name.
_ENDING = re.compile(r"(~\d+)+$")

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
    The first call fixes the pipeline and the `options`. Only `reread` changes them.
    """
    inputs = paths if isinstance(paths, Inputs) else Inputs(paths, read, pair_named_texts=False)
    plan = plan or Plan(read_spec(DEFAULT_PIPELINE))
    check_settings(registry, plan, options)
    added, intake = Added(), Intake(registry.tables)
    waiting = 0  # annotated, and not yet stored

    def unknown() -> Iterator[Document]:
        for document in inputs:
            if document.error or not intake.is_known(_digest(document, read), source_of(document.origin)):
                yield document
            else:
                added.known += 1
                on_progress(added.done + waiting, inputs.total)

    def arrivals(engine: Engine) -> Iterator[Arrival]:
        nonlocal waiting
        for document, result in in_order(engine, unknown()):
            if result.error:
                added.fail(document, result.error)
            else:
                waiting, added.overruled = waiting + 1, added.overruled + result.overruled
                added.unread_languages.update(filter(None, [result.unread_language]))
                yield _arrival(document, annotated(result.rendered.summary), read)
            on_progress(added.done + waiting, inputs.total)

    with closing(start_engine(job_for(plan, read))) as engine:
        for chunk in chunks(arrivals(engine), lambda arrival: arrival.annotated):
            with registry.transaction():
                outcomes = intake.file_all(chunk)
            for arrival, outcome in zip(chunk, outcomes, strict=True):
                added.count(arrival, outcome)
            waiting = 0
    return added


def check_settings(registry: Registry, plan: Plan, options: RecordOptions | None) -> None:
    """All of a registry's cases follow one pipeline and one edition of TNM. An empty registry takes these."""
    tables, database = registry.tables, registry.tables.database
    with registry.transaction():
        if not tables.documents.count():
            database.set("pipeline", pipeline_name(plan))
            database.set("record options", asdict(options or RecordOptions()))
        if (pipeline := database.setting("pipeline")) != pipeline_name(plan):
            raise Refusal("other_pipeline", path=registry.path, pipeline=pipeline)
        if options and options != tables.options():
            raise Refusal("other_edition", path=registry.path, edition=tables.options().tnm_edition)


def pipeline_name(plan: Plan) -> str:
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
