"""The pipelines that a server answers with, and their retraining."""

import logging
import multiprocessing
import shutil
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Self

from cassis import Cas

from cantemist_uima.core.annotator import Trainable
from cantemist_uima.core.cas import Annotation, new_cas
from cantemist_uima.core.mentions import add_mention, mention_spans, mentions
from cantemist_uima.core.progress import log, log_to_stderr
from cantemist_uima.core.spans import Span, SpanIndex
from cantemist_uima.execution.engines import exit_with_parent
from cantemist_uima.execution.worker import describe
from cantemist_uima.pipeline.assembly import assemble
from cantemist_uima.pipeline.runtime import Pipeline, Plan
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.store import RESOLVED_YAML, Model, is_model
from cantemist_uima.pipeline.training import train_pipeline

#: A text with its annotations.
Example = tuple[str, list[Span]]
_QUICK_TRAINING_SECONDS = 15 * 60


class Models:
    """The pipeline as it was started, and one retrained copy for each project, layer and feature.

    One project's annotations thus never change another's suggestions, nor those of /annotate.
    """

    def __init__(self, spec: PipelineSpec, model: Path | None, folder: Path | None) -> None:
        plan = Plan(spec, model)
        self._spec, self._base = plan.spec.for_retraining(), Pipeline(plan)
        seconds = [
            step.training_seconds()
            for step in assemble(self._spec)
            if isinstance(step, Trainable) and step.needs_training
        ]
        self.can_retrain = (
            bool(seconds) and None not in seconds and sum(filter(None, seconds)) < _QUICK_TRAINING_SECONDS
        )
        self._is_temporary = folder is None
        self._folder = folder or Path(tempfile.mkdtemp(prefix="cantemist-uima-"))
        stored = filter(is_model, self._folder.glob("*"))
        self._retrained = {own.name: _load(own) for own in stored}
        self._annotating, self._training = threading.Lock(), threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self.last_training: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            for process in multiprocessing.active_children():
                process.kill()
        if self._is_temporary:
            shutil.rmtree(self._folder, ignore_errors=True)

    @property
    def is_training(self) -> bool:
        return self._training.locked()

    def annotate(self, text: str) -> Cas:
        # Annotators need not be safe for threads.
        with self._annotating:
            return self._base(text)

    def suggestions(self, text: str, key: str, for_labels: bool) -> list[Annotation]:
        """A copy that learnt from a few annotations knows little, so the original fills its gaps."""
        found = mentions(self.annotate(text))
        if key not in self._retrained:
            return found
        pipeline, labels = self._retrained[key]
        with self._annotating:
            own = pipeline(text)
        taken = SpanIndex(mention_spans(own))
        usable = [mention for mention in found if mention.label in labels or not for_labels]
        return mentions(own) + [mention for mention in usable if not taken.overlapping(mention.begin, mention.end)]

    def retrain(self, key: str, examples: Sequence[Example]) -> bool:
        """Start training in another process, unless one is under way."""
        if not self._training.acquire(blocking=False):
            return False
        pool = self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), exit_with_parent)

        def swap(future: Future[None]) -> None:
            try:
                future.result()
                self._retrained[key] = _load(self._folder / key)
                self.last_training = "succeeded"
            except Exception as error:
                self.last_training = f"failed: {describe(error)}"
            log.info("Retraining %s", self.last_training)
            self._training.release()

        pool.submit(_train, self._spec, examples, self._folder / key).add_done_callback(swap)
        pool.shutdown(wait=False)
        return True


def _load(folder: Path) -> tuple[Pipeline, list[str]]:
    return Pipeline.load(folder / RESOLVED_YAML), Model.open(folder).manifest.labels


def _train(spec: PipelineSpec, examples: Sequence[Example], folder: Path) -> None:
    log_to_stderr(logging.WARNING)
    if not any(span.code for _, spans in examples for span in spans):
        spec = replace(spec, steps=tuple(step for step in spec.steps if step.annotator != "coder"))
    documents = []
    for text, spans in examples:
        documents.append(new_cas(text))
        for span in spans:
            add_mention(documents[-1], span)
    train_pipeline(replace(spec, reuse=None), documents, [], folder)
