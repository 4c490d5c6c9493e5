"""`run` and `convert`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.engines import Engines, Resume, Workers
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.reading import Reading
from cantemist_uima.cli.suffixes import TABLE_SUFFIXES
from cantemist_uima.cli.writing import OUTPUT, DocumentWriting
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.execution.start_up import loading, use_one_blas_thread


@with_option_groups
def run(
    *,
    pipeline: opt.PipelineName,
    inputs: Annotated[list[Path] | None, Argument(metavar="[INPUT]...", help=opt.INPUT_HELP)] = None,
    output: Annotated[Path | None, OUTPUT] = None,
    model: opt.Model = None,
    settings: opt.Settings = None,
    only: Annotated[list[str] | None, Option(metavar="STEP", help="Run only this step. Repeatable.")] = None,
    train: Annotated[
        bool, Option("--train", help="If the pipeline is untrained, fetch the corpus and train it.")
    ] = False,
    quiet: opt.Quiet = False,
    reading: Reading,
    writing: DocumentWriting,
    engines: Engines,
    resume: Resume = False,
) -> None:
    """Annotate documents with a pipeline. The default output is a folder of XMI."""
    if not train:
        use_one_blas_thread()
    with opt.reported(quiet, writing.language):
        with loading():
            from cantemist_uima.cli.outcome import report
            from cantemist_uima.cli.untrained import plan_or_train
            from cantemist_uima.execution.run import run_job
            from cantemist_uima.execution.worker import Job
            from cantemist_uima.formats.inputs.discovery import check_paths
            from cantemist_uima.formats.writers import writer_for
            from cantemist_uima.pipeline.spec import parse_settings, read_spec

        spec = read_spec(pipeline, parse_settings(settings or ()))
        if not inputs:
            reading = replace(
                reading,
                patient_column=reading.patient_column or spec.patient_column,
                date_column=reading.date_column or spec.date_column,
            )
        read = reading.for_annotating()
        out = output or spec.output or Path("out")
        write = writing.options(out, "xmi")
        if writer_for(write).is_table and not output and not out.suffix:
            out = out.with_suffix(TABLE_SUFFIXES[write.format])
        if not (paths := inputs or spec.input):
            raise CantemistError(f"Name the files or folders to annotate: {spec.path} has no default input.")
        check_paths(paths)
        start_engine = engines.starter()
        plan = plan_or_train(spec, model, only or (), train)
        if not inputs:
            log.info("No input is named, so the pipeline's own is read: %s", ", ".join(map(str, paths)))
        job = Job.of(plan, read, write)
        if (write.per_tumour or job.writer.of_records) and not job.links_tumours:
            asked = "--per-tumour" if write.per_tumour else f"--to {write.format}"
            raise CantemistError(f"{asked} needs a step that links tumours. Run registry in place of {pipeline}.")
        outcome = run_job(job, paths, out, start_engine, resume, writing.overwrite)
        report(outcome, out, write, show_mentions=not quiet)


@with_option_groups
def convert(
    *,
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help=opt.INPUT_HELP)],
    output: Annotated[Path, OUTPUT],
    reading: Reading,
    writing: DocumentWriting,
    workers: Workers,
    resume: Resume = False,
) -> None:
    """Write documents and their mentions in another format."""
    use_one_blas_thread()
    with opt.reported(language=writing.language):
        from cantemist_uima.cli.outcome import report
        from cantemist_uima.execution.run import run_job
        from cantemist_uima.execution.worker import Job

        job = Job(reading.options(), writing.options(output))
        outcome = run_job(job, inputs, output, workers.starter(), resume, writing.overwrite)
        report(outcome, output, job.write, show_mentions=False)
