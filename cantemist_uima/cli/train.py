"""`train`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.reading import CorpusReading
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.privacy import as_private_as, with_contents
from cantemist_uima.core.progress import log

_FEW_DOCUMENTS = 100


@with_option_groups
def train(
    *,
    pipeline: opt.PipelineName,
    corpus: Annotated[list[Path] | None, Argument(metavar="[CORPUS]...", help="Annotated files or folders.")] = None,
    dev: Annotated[list[Path] | None, Option(metavar="CORPUS", help="Documents to score, never to learn from.")] = None,
    model: opt.Model = None,
    earlier: Annotated[
        Path | None, Option("--from", metavar="DIR", help="Go on from this model's networks. Other steps start afresh.")
    ] = None,
    settings: opt.Settings = None,
    overwrite: opt.ReplaceModel = False,
    reading: CorpusReading,
) -> None:
    """Train a pipeline. If interrupted, the same command resumes it."""
    with opt.reported():
        from cantemist_uima.core.mentions import gold_spans, mention_spans
        from cantemist_uima.core.progress import tracked
        from cantemist_uima.corpus.reading import read_corpus
        from cantemist_uima.pipeline.plan import Plan
        from cantemist_uima.pipeline.runtime import Pipeline
        from cantemist_uima.pipeline.spec import parse_settings, read_spec
        from cantemist_uima.pipeline.store import check_unused
        from cantemist_uima.pipeline.training import check_trainable, train_pipeline
        from cantemist_uima.tagging.scores import score_spans

        spec = read_spec(pipeline, parse_settings(settings or ()))
        folder = model or spec.model
        check_trainable(spec, folder, earlier)
        if not (corpus or spec.corpus):
            raise CantemistError(f"Name the corpus to train on: {spec.path} has none.")
        if not overwrite:
            check_unused(folder, opt.OR_OVERWRITE)
        read = reading.options()
        documents = read_corpus(corpus or spec.corpus, read)
        if 0 < len(documents) < _FEW_DOCUMENTS:
            _warn_of_few(len(documents), pipeline, corpus or spec.corpus, spec.bundled is not None and not model)
        held_out = read_corpus(dev or ([] if corpus else spec.dev), read)
        # A model keeps words and whole mentions of its corpus.
        with as_private_as(with_contents(corpus or spec.corpus), folder):
            folder = train_pipeline(spec, documents, held_out, folder, earlier=earlier).folder
        log.info("Saved the model in %s", folder)
        if held_out:
            annotated = tracked(Pipeline(Plan(spec, folder)).pipe(held_out), "Scoring dev", len(held_out))
            log.info(
                "Dev precision / recall / F1: %s",
                score_spans((gold_spans(cas), mention_spans(cas)) for cas in annotated),
            )


def _warn_of_few(count: int, pipeline: str, corpus: list[Path], hides_bundled: bool) -> None:
    log.warning(
        "A model that learns from %d documents alone will be far worse than a bundled one.%s "
        "To add what they teach to a bundled model instead, type:\n  %s",
        count,
        f" From now on, `run {pipeline}` in this folder will use it." if hides_bundled else "",
        shlex.join(["cantemist-uima", "adapt", pipeline, *map(str, corpus), "--model", "DIR"]),
    )
