"""Training a pipeline's steps in order."""

import hashlib
import json
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cassis import Cas

from cantemist_uima.core.annotator import Annotator, Trainable, Training
from cantemist_uima.core.cas import text_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.mentions import gold_spans, move_to_gold
from cantemist_uima.core.progress import duration, log, tracked
from cantemist_uima.core.typesystem import MENTION, declare_types
from cantemist_uima.pipeline import store
from cantemist_uima.pipeline.assembly import added_types, assemble, is_trained, providers
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.steps import StepSpec

_FOLDS = 5


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def corpus_digest(documents: Sequence[Cas]) -> str:
    return _digest(
        [_digest([text_of(cas), [(s.begin, s.end, s.label, s.code) for s in gold_spans(cas)]]) for cas in documents]
    )


def check_trainable(spec: PipelineSpec, folder: Path, earlier: Path | None = None) -> None:
    store.check_replaceable(folder)
    steps = assemble(spec)
    if not any(map(is_trained, steps)):
        raise CantemistError(f"{spec.path} has no step to train. It runs as it is.")
    if earlier:
        model = store.find_model(spec, earlier)
        if not any(_earlier_folder(model, entry, step) for entry, step in zip(spec.enabled_steps, steps, strict=True)):
            raise CantemistError(
                f"Training cannot go on from {earlier}: no step of {spec.path} can start from what it holds, so "
                "all that it has learnt would be lost. To add a few corrected notes to a model, use `adapt`."
            )


def _earlier_folder(model: store.Model, entry: StepSpec, step: Annotator[Any]) -> Path | None:
    """The files that the step can go on from, if the model has any."""
    if not (isinstance(step, Trainable) and step.supports_warm_start and model.has_trained(entry)):
        return None
    folder = model.step_folder(entry)
    return folder if step.can_start_from(folder) else None


def train_pipeline(
    spec: PipelineSpec,
    documents: Sequence[Cas],
    dev: Sequence[Cas],
    folder: Path,
    keep_current: bool = False,
    earlier: Path | None = None,
) -> store.Model:
    """With `keep_current`, a step in `folder` that this corpus and these settings made is not trained again.

    Steps that can do so go on from the model in `earlier`, whose settings they keep.
    """
    folder = folder.resolve()
    check_trainable(spec, folder, earlier)
    if not any(gold_spans(cas) for cas in documents):
        raise CantemistError(
            "The corpus has no mentions to learn from. Give annotated files; those of another tool may need --layer."
        )
    for cas in (*documents, *dev):
        move_to_gold(cas)
    donors = [path for path in (folder if keep_current else None, spec.reuse) if path and store.is_model(path)]
    start = store.find_model(spec, earlier) if earlier else None
    spec = start.adopted(spec) if start else spec
    return _Run(spec, documents, dev, folder, [store.Model.open(path) for path in donors], start).train()


class _Run:
    def __init__(
        self,
        spec: PipelineSpec,
        documents: Sequence[Cas],
        dev: Sequence[Cas],
        folder: Path,
        donors: list[store.Model],
        earlier: store.Model | None,
    ) -> None:
        self.earlier = earlier
        self.spec, self.documents, self.dev, self.folder, self.donors = spec, documents, dev, folder, donors
        self.steps = assemble(spec)
        self.entries = {entry.name: entry for entry in spec.steps}
        self.corpus = corpus_digest(documents)
        self.work = folder.with_name(f"{folder.name}.partial")
        self.draft = self.work / "draft"
        self.applied: set[str] = set()
        self.labels = Training(documents, [], self.work).labels()
        if (types := added_types(self.steps)) is not None:
            for cas in (*documents, *dev):
                declare_types(cas, types)

    def train(self) -> store.Model:
        shutil.rmtree(self.draft, ignore_errors=True)
        stored = {}
        try:
            for step, entry in zip(self.steps, self.spec.enabled_steps, strict=True):
                stored[step.name] = store.StoredStep(annotator=entry.annotator, settings=entry.trained_settings())
                if isinstance(step, Trainable) and step.needs_training:
                    stored[step.name] = self._reuse(entry, self._recipe(step)) or self._fit(step, entry)
        except CantemistError:
            if not any(path.is_file() for path in self.work.rglob("*")):
                shutil.rmtree(self.work, ignore_errors=True)
            raise
        manifest = store.Manifest(
            corpus_digest=self.corpus, documents=len(self.documents), labels=self.labels, steps=stored
        )
        model = store.publish(self.draft, self.folder, self.spec, manifest)
        shutil.rmtree(self.work)
        return model

    def _providers(self, step: Trainable[Any]) -> list[Annotator[Any]]:
        # A step that reads final mentions learns from the gold ones.
        return providers(self.steps, step, apart_from=[MENTION, *step.ignored_in_training])

    def _recipe(self, step: Trainable[Any]) -> str:
        ingredients: list[object] = [self.corpus]
        for used in (*self._providers(step), step):
            entry = self.entries[used.name]
            files = [store.file_digest(v) for _, v in entry.params if isinstance(v, Path) and v.is_file()]
            files += filter(None, [entry.code_digest()])
            ingredients.append([entry.annotator, entry.trained_settings(), files])
        if earlier := self._earlier(step):
            ingredients += [store.folder_digests(earlier), step.params.model_dump(mode="json")]
        return _digest(ingredients)

    def _earlier(self, step: Trainable[Any]) -> Path | None:
        return _earlier_folder(self.earlier, self.entries[step.name], step) if self.earlier else None

    def _reuse(self, entry: StepSpec, recipe: str) -> store.StoredStep | None:
        for donor in self.donors:
            stored = donor.manifest.steps.get(entry.name)
            if stored and stored.recipe == recipe:
                log.info("Reusing '%s' from %s: same corpus and settings", entry.name, donor.folder)
                shutil.copytree(donor.step_folder(entry), self.draft / entry.name)
                return stored
        return None

    def _fit(self, step: Trainable[Any], entry: StepSpec) -> store.StoredStep:
        for earlier in self._providers(step):
            if earlier.name not in self.applied:
                self._apply(earlier)
        if self.earlier and not self._earlier(step):
            log.warning(
                "'%s' cannot go on from %s, and learns from these documents alone", step.name, self.earlier.folder
            )
        log.info("Training '%s' on %d documents", step.name, len(self.documents))
        started, recipe, folder = time.monotonic(), self._recipe(step), self.draft / step.name
        self._fit_into(step, self.documents, self.dev, folder, recipe[:16])
        seconds = time.monotonic() - started
        log.info("Trained '%s' in %s", step.name, duration(seconds))
        return store.StoredStep(
            annotator=entry.annotator,
            settings=entry.trained_settings(),
            recipe=recipe,
            training_seconds=round(seconds),
            files=store.folder_digests(folder),
        )

    def _fit_into(
        self, step: Trainable[Any], documents: Sequence[Cas], dev: Sequence[Cas], folder: Path, attempt: str
    ) -> None:
        checkpoints = self.work / "checkpoints" / attempt
        checkpoints.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        step.fit(Training(documents, dev, checkpoints, self._earlier(step)), folder)

    def _apply(self, step: Annotator[Any]) -> None:
        """Give the corpus a step's output. A trained step never annotates a document that it learnt from."""
        self.applied.add(step.name)
        if not (isinstance(step, Trainable) and step.needs_training):
            step.load(None)
            _annotate(step, [*self.documents, *self.dev])
            return
        step.learnt_labels = self.labels
        folds = min(_FOLDS, len(self.documents))
        if folds < 2:
            raise CantemistError(f"A later step learns from the output of '{step.name}', which needs two documents.")
        for fold in range(folds):
            log.info("Out-of-fold output of '%s': fold %d of %d", step.name, fold + 1, folds)
            others = [cas for index, cas in enumerate(self.documents) if index % folds != fold]
            self._fit_into(step, others, [], self.work / "fold", f"{self._recipe(step)[:16]}-{fold}")
            step.load(self.work / "fold")
            _annotate(step, self.documents[fold::folds])
        step.load(self.draft / step.name)
        _annotate(step, self.dev)


def _annotate(step: Annotator[Any], documents: Sequence[Cas]) -> None:
    for cas in tracked(documents, f"Running '{step.name}'", len(documents)):
        step.process([cas])
