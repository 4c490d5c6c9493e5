"""`export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.reading import CorpusReading, Encoding
from cantemist_uima.core.privacy import as_private_as, with_contents
from cantemist_uima.core.progress import log

_TEXTS_HELP = "Documents like yours. The copy keeps only their subwords and single characters, and is far smaller."


def export(
    pipeline: opt.PipelineName,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the copy.")],
    texts: Annotated[list[Path] | None, Argument(metavar="[TEXT]...", help=_TEXTS_HELP)] = None,
    model: opt.Model = None,
    settings: opt.Settings = None,
    overwrite: opt.ReplaceModel = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Copy a trained pipeline with its tagger as int8 ONNX, which is faster and runs without torch."""
    with opt.reported():
        from cantemist_uima.corpus.reading import read_words
        from cantemist_uima.pipeline.export import export_pipeline
        from cantemist_uima.pipeline.plan import Plan
        from cantemist_uima.pipeline.spec import parse_settings, read_spec
        from cantemist_uima.pipeline.store import check_unused

        plan = Plan(read_spec(pipeline, parse_settings(settings or ())), model, adapted=False)
        if not overwrite and plan.model and output.resolve() != plan.model.folder.resolve():
            check_unused(output, opt.OR_OVERWRITE)
        words = read_words(texts or (), CorpusReading(encoding).options())
        with as_private_as(with_contents([*(texts or ()), *([plan.model.folder] if plan.model else ())]), output):
            log.info("Saved the copy in %s. Run it with --model", export_pipeline(plan, words, output).folder)
