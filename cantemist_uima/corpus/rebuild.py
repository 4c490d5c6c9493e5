"""Rebuilding the models that ship inside the package."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import sentences
from cantemist_uima.core.files import write_text
from cantemist_uima.core.locations import BUNDLED_MODELS, corpus_folder
from cantemist_uima.core.progress import log
from cantemist_uima.corpus.reading import read_corpus, read_texts, read_words
from cantemist_uima.corpus.teaching import model_labelled
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.lang.punkt import PUNKT_FILE, train_punkt
from cantemist_uima.pipeline import store
from cantemist_uima.pipeline.export import export_pipeline
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.runtime import Pipeline
from cantemist_uima.pipeline.spec import PipelineSpec, read_spec
from cantemist_uima.pipeline.training import train_pipeline
from cantemist_uima.tagging import vectors

_READ = ReadOptions()
#: The teacher's CRF is only a gate and a second opinion, so it stops early.
_TEACHER = {
    "crf.iterations": 40,
    "fusion.sources": "crf, bilstm",
    "fusion.weights": "0.35, 0.65",
    "fusion.min_presence": None,
}


class Rebuild:
    """First without dev-set2, for a model that can be scored on it, and then with it.

    What `work` already holds is not trained again, so an interrupted rebuild resumes. The transformer takes hours,
    so without `with_transformer` the bundled one is kept. It has seen dev-set2, and the held-out model then has none.
    """

    def __init__(self, work: Path, settings: Mapping[str, Any], with_transformer: bool = False) -> None:
        self._work, self._settings, self._with_transformer = work, settings, with_transformer
        self._default = read_spec("default", settings)
        self._first, self._later = self._default.corpus, self._default.dev
        self._background = [corpus_folder() / "background-set"]

    def run(self, target: Path = BUNDLED_MODELS) -> None:
        self.learn_from_plain_text(target)
        held_out = [self.teacher(), self.pupil("pupil", self._first)]
        held_out += [self.tagger()] if self._with_transformer else []
        log.info("The model in %s has not seen dev-set2", self.combine(held_out, self._work / "held-out").folder)
        final = [self.final_bilstm(), self.pupil("final-pupil", self._first + self._later)]
        final.append(self.final_tagger() if self._with_transformer else _bundled_step("tagger"))
        self.combine(final, target / "default")
        self.regex(target)

    def learn_from_plain_text(self, target: Path) -> None:
        """Punkt comes first, since everything else learns from its sentences."""
        target.mkdir(exist_ok=True)
        write_text(target / PUNKT_FILE, train_punkt(read_texts(self._first, _READ)))
        vectors.WordVectors.learn(self._sentences(self._first + self._background)).save(target / vectors.FOLDER.name)

    def teacher(self) -> store.Model:
        """A first CRF, and the held-out model's BiLSTM. Together they label the background texts."""
        return self._train("teacher", self._teacher_steps(), read_corpus(self._first, _READ))

    def pupil(self, name: str, corpus: Sequence[Path]) -> store.Model:
        """The CRF, which also learns from the teacher's labels, and the coder."""
        return self._train(name, self._steps("crf", "coder"), [*read_corpus(corpus, _READ), *self._model_labelled])

    def tagger(self) -> store.Model:
        model = self._train("tagger", self._steps("tagger"), read_corpus(self._first, _READ))
        return self._exported(model, "tagger", self._first + self._background)

    def final_bilstm(self) -> store.Model:
        """It goes on from the held-out one."""
        documents, earlier = read_corpus(self._first + self._later, _READ), self._work / "teacher"
        return self._exported(self._train("final-bilstm", self._steps("bilstm"), documents, earlier), "bilstm")

    def final_tagger(self) -> store.Model:
        """It goes on from the held-out one, over dev-set2 alone."""
        documents, earlier = read_corpus(self._later, _READ), self._work / "tagger"
        model = self._train("final-tagger", self._steps("tagger"), documents, earlier)
        return self._exported(model, "tagger", self._first + self._background + self._later)

    def regex(self, target: Path) -> None:
        documents = read_corpus(self._first + self._later, _READ)
        train_pipeline(read_spec("regex")._replace(reuse=None), documents, [], target / "regex")

    def combine(self, models: Sequence[store.Model], folder: Path) -> store.Model:
        return store.combined(models, self._default, folder)

    def _steps(self, *names: str, changes: Mapping[str, Any] | None = None) -> PipelineSpec:
        """The tokenizer and these steps of `default`."""
        no_gates = {f"{name}.gate": None for name in names if name in ("bilstm", "tagger") and "crf" not in names}
        spec = read_spec("default", {**self._settings, **no_gates, **(changes or {})})
        return spec._replace(reuse=None, steps=tuple(step for step in spec.steps if step.name in ("tokenizer", *names)))

    def _teacher_steps(self) -> PipelineSpec:
        return self._steps("crf", "bilstm", "fusion", changes=_TEACHER)

    @cached_property
    def _model_labelled(self) -> list[Cas]:
        teacher = Pipeline(Plan(self._teacher_steps(), self._work / "teacher"))
        known = set(map(tuple, self._sentences(self._first + self._later)))
        return list(model_labelled(teacher, "crf", read_texts(self._background, _READ), known))

    def _sentences(self, paths: Sequence[Path]) -> Iterator[list[str]]:
        tokenized = Pipeline(Plan(self._steps())).pipe(read_texts(paths, _READ))
        return (sentence.words for cas in tokenized for sentence in sentences(cas))

    def _train(
        self, name: str, spec: PipelineSpec, documents: Sequence[Cas], earlier: Path | None = None
    ) -> store.Model:
        return train_pipeline(spec, documents, [], self._work / name, keep_current=True, earlier=earlier)

    def _exported(self, model: store.Model, step: str, texts: Iterable[Path] = ()) -> store.Model:
        """A transformer keeps the subwords of these texts."""
        folder = model.folder.with_name(f"{model.folder.name}-onnx")
        return export_pipeline(Plan(self._steps(step), model.folder), read_words(list(texts), _READ), folder)


def _bundled_step(name: str) -> store.Model:
    """The bundled model, as if it had no other step."""
    model = store.Model.open(BUNDLED_MODELS / "default")
    return model._replace(manifest=model.manifest.model_copy(update={"steps": {name: model.manifest.steps[name]}}))
