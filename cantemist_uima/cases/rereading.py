"""Annotates a registry's stored documents again."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict

from cantemist_uima.cases.adding import DEFAULT_PIPELINE, Added, OnProgress, StartEngine, check_settings, pipeline_name
from cantemist_uima.cases.annotating import annotated, chunks, in_order, job_for
from cantemist_uima.cases.registry import Registry
from cantemist_uima.cases.store.arrivals import Annotated
from cantemist_uima.cases.upkeep.updater import CaseUpdater
from cantemist_uima.execution.engines import Engine, one_at_a_time
from cantemist_uima.fields import RecordOptions
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import read_spec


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
        check_settings(registry, plan := Plan(read_spec(DEFAULT_PIPELINE)), None)
    job, total = job_for(plan, ReadOptions(text_language=text_language)), tables.documents.count()
    stored = (
        Document(filing.document, filing.document, "plain", text.encode(), stem=str(document), facts=filing.facts)
        for document, filing, text in tables.documents.unreviewed()
    )

    def results(engine: Engine) -> Iterator[tuple[int, Annotated]]:
        for done, (document, result) in enumerate(in_order(engine, stored), 1):
            if result.error:
                added.fail(document, result.error)
            else:
                yield int(document.stem), annotated(result.rendered.summary)
            on_progress(done, total)

    with closing(start_engine(job)) as engine:
        with registry.transaction():
            tables.database.set("pipeline", pipeline_name(plan))
            tables.database.set("record options", asdict(options or tables.options()))
        for chunk in chunks(results(engine), lambda item: item[1]):
            with registry.transaction():
                # Someone may have amended or erased one meanwhile.
                current = [(number, new) for number, new in chunk if tables.documents.has_text(number, new.text)]
                for number, new in current:
                    tables.documents.rewrite(number, new)
                tables.declare([new.summary for _, new in current])
                CaseUpdater(tables).refresh_each({tables.documents.patient_of(number) for number, _ in current})
            added.amended += len(current)
    for patient in tables.documents.patients_with_reviewed():
        with registry.transaction():
            CaseUpdater(tables).refresh([patient])
    added.known = total - added.done
    return added
