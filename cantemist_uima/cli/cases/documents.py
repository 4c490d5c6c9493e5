"""`cases add` and `cases reread`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.cases.opening import Language, Pipeline, RegistryFile, opened, verify
from cantemist_uima.cli.engines import Engines
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.reading import Reading
from cantemist_uima.core.privacy import as_private_as, narrow
from cantemist_uima.core.progress import log, progress
from cantemist_uima.execution.start_up import loading, use_one_blas_thread
from cantemist_uima.lang import LANGUAGES

if TYPE_CHECKING:
    from cantemist_uima.cases import Registry
    from cantemist_uima.cases.adding import Added
    from cantemist_uima.fields import RecordOptions
    from cantemist_uima.pipeline.plan import Plan

TnmEdition = Annotated[int | None, Option(min=7, max=8, metavar="7|8", help="Of derived stages. A new file has 8.")]


@with_option_groups
def add(
    *,
    registry: RegistryFile,
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help=opt.INPUT_HELP)],
    pipeline: Pipeline = None,
    model: opt.Model = None,
    settings: opt.Settings = None,
    tnm_edition: TnmEdition = None,
    language: Language = "en",
    quiet: opt.Quiet = False,
    reading: Reading,
    engines: Engines,
) -> None:
    """Add new and amended documents, and bring their patients' cases up to date. Creates the file."""
    use_one_blas_thread()
    started = time.monotonic()
    with opt.reported(quiet, language):
        opt.one_of("--language", language, LANGUAGES)
        with loading():
            from cantemist_uima.cases.adding import add_documents
            from cantemist_uima.execution.destination import Destination
            from cantemist_uima.execution.run import input_files
            from cantemist_uima.formats.inputs.discovery import Inputs
            from cantemist_uima.formats.writers import WRITERS

        read, start_engine, plan = reading.for_annotating(), engines.starter(), _plan(pipeline, model, settings)
        found = Inputs(inputs, read, pair_named_texts=False, excluded=Destination(registry, WRITERS["csv"]).is_output)
        with as_private_as(input_files(found), registry), _created(registry) as file, _bar(found.total) as advance:
            added = add_documents(file, found, read, start_engine, advance, plan, _options(tnm_edition))
            _warn(added)
            counts = f"{added.new:,} new, {added.amended:,} amended, {added.known:,} there already"
            _conclude(file, f"Documents: {counts}, {added.failed:,} failed, in {time.monotonic() - started:.1f} s")
    if added.failed:
        raise Exit(opt.SOME_FAILED)


@with_option_groups
def reread(
    *,
    registry: RegistryFile,
    pipeline: Pipeline = None,
    model: opt.Model = None,
    settings: opt.Settings = None,
    tnm_edition: TnmEdition = None,
    text_language: Annotated[str | None, Option(metavar="es|en", help="By default, each text's is identified.")] = None,
    engines: Engines,
) -> None:
    """Read the stored documents again with this release. Decisions stay, and a checked case that differs is marked."""
    with opened(registry) as file, _bar(file.tables.documents.count()) as advance:
        from cantemist_uima.cases import rereading

        plan = _plan(pipeline, model, settings) if pipeline or model or settings else None
        language = text_language and opt.one_of("--text-language", text_language, ("es", "en"))
        added = rereading.reread(file, engines.starter(), advance, plan, _options(tnm_edition), language)
        counts = f"{added.amended:,} read again, {added.known:,} left as a person annotated them"
        _conclude(file, f"Documents: {counts}, {added.failed:,} failed")
    if added.failed:
        raise Exit(opt.SOME_FAILED)


def _plan(pipeline: str | None, model: Path | None, settings: list[str] | None) -> "Plan":
    from cantemist_uima.cases.adding import DEFAULT_PIPELINE
    from cantemist_uima.cli.untrained import plan_or_train
    from cantemist_uima.pipeline.spec import parse_settings, read_spec

    return plan_or_train(read_spec(pipeline or DEFAULT_PIPELINE, parse_settings(settings or ())), model, (), False)


def _options(tnm_edition: int | None) -> "RecordOptions | None":
    from cantemist_uima.fields import RecordOptions

    return RecordOptions(tnm_edition=tnm_edition) if tnm_edition else None


@contextmanager
def _created(path: Path) -> Iterator["Registry"]:
    """A first call that stores nothing leaves no file."""
    from cantemist_uima.cases import Registry

    is_empty = not path.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with Registry(path, create=True) as registry:
            verify(registry)
            narrow(path)
            try:
                yield registry
            finally:
                is_empty = is_empty and not registry.tables.documents.count()
    finally:
        if is_empty:
            path.unlink(missing_ok=True)


@contextmanager
def _bar(total: int | None) -> Iterator[Callable[[int, int | None], None]]:
    shown = 0

    def on_progress(done: int, _: int | None) -> None:
        nonlocal shown
        advance(done - shown)
        shown = done

    with progress("Documents", total) as advance:
        yield on_progress


def _warn(added: "Added") -> None:
    from cantemist_uima.cases.intake import Outcome
    from cantemist_uima.cli.outcome import warn_of_languages

    warn_of_languages(added.unread_languages)
    if added.amended:
        log.warning(
            "Documents that replaced an earlier version with the same id: %d, such as %s",
            *(added.amended, ", ".join(added.examples[Outcome.AMENDED])),
        )
    if added.renamed:
        log.warning(
            "Documents whose id another has too, with another patient, date or text: %d, such as %s. Both are kept",
            *(added.renamed, ", ".join(added.examples[Outcome.RENAMED])),
        )
    if added.overruled:
        log.warning(
            "Documents whose annotations were not taken as final: %d. If a person has reviewed them, add --reviewed",
            added.overruled,
        )


def _conclude(registry: "Registry", documents: str) -> None:
    counts = ", ".join(f"{count:,} {status}" for status, count in registry.worklist(limit=0).counts.items())
    log.info("%s. Cases in %s: %s", documents, registry.path, counts)
