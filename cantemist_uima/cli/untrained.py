"""What `run` does with a pipeline that has no model yet."""

import shlex
import sys
from collections.abc import Collection
from pathlib import Path

import typer

from cantemist_uima.core.annotator import Trainable
from cantemist_uima.core.errors import CantemistError, NotTrainedError
from cantemist_uima.core.locations import BUNDLED_MODELS, code_list, corpus_folder
from cantemist_uima.core.privacy import as_private_as, with_contents
from cantemist_uima.core.progress import duration, log
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.pipeline.assembly import assemble
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.stand_in import plan_or_stand_in
from cantemist_uima.pipeline.store import is_model


def plan_or_train(spec: PipelineSpec, model: Path | None, only: Collection[str], may_train: bool) -> Plan:
    try:
        plan = Plan(spec, model, only) if may_train else plan_or_stand_in(spec, model, only, _train_command())
    except NotTrainedError as error:
        _train(spec, model or spec.model, str(error), may_train)
        plan = Plan(spec, model, only)
    if plan.adapted_model:
        log.info("Model: %s", plan.adapted_model)
    elif plan.model and plan.model.folder.parent != BUNDLED_MODELS:
        log.info("Model: %s", plan.model.folder)
    return plan


def _train_command() -> str:
    return shlex.join(["cantemist-uima", *sys.argv[1:], "--train"])


def _train(spec: PipelineSpec, folder: Path, cause: str, may_train: bool) -> None:
    from cantemist_uima.corpus.fetch import fetch_code_list, fetch_corpus
    from cantemist_uima.corpus.reading import read_corpus
    from cantemist_uima.pipeline.training import train_pipeline

    if is_model(folder):
        raise CantemistError(
            f"{cause} Training there would replace the model that {folder} holds. Run the pipeline that it was "
            f"trained with, or train this one into a new folder: --model NEW_FOLDER --train"
        )
    if not spec.corpus:
        command = shlex.join(["cantemist-uima", "train", str(spec.path), "CORPUS", "--model", str(folder)])
        raise CantemistError(f"{cause} It names no corpus, so train it on yours:\n  {command}")
    lacks_corpus = any(corpus_folder() in path.parents and not path.exists() for path in (*spec.corpus, *spec.dev))
    values = [value for step in spec.enabled_steps for _, value in step.params]
    lacks_codes = code_list() in values and not code_list().exists()
    seconds = sum(s.training_seconds() or 0 for s in assemble(spec) if isinstance(s, Trainable) and s.needs_training)
    work = "fetch the corpus and train it" if lacks_corpus else "train it"
    cost = f" That takes up to about {duration(seconds)} on two CPU cores." if seconds else ""
    if not may_train:
        if not (sys.stdin and sys.stdin.isatty()):
            raise CantemistError(f"{cause} To {work}, type:\n  {_train_command()}\n{cost.strip()}".strip())
        if not typer.confirm(f"{cause}\nShall I {work} now?{cost}", err=True):
            raise CantemistError("Nothing was trained.")
    if lacks_corpus:
        fetch_corpus()
    if lacks_codes:
        fetch_code_list()
    documents, dev = read_corpus(spec.corpus, ReadOptions()), read_corpus(spec.dev, ReadOptions())
    with as_private_as(with_contents(spec.corpus), folder):
        train_pipeline(spec, documents, dev, folder)
