"""Rebuilding Tables 6 and 7 of Osborne et al. (2020)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.progress import log
from cantemist_uima.corpus.reading import read_corpus
from cantemist_uima.evaluation.documents import read_pairs
from cantemist_uima.evaluation.metrics import score_pairs
from cantemist_uima.execution.run import run_job
from cantemist_uima.execution.worker import Job
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.pipeline.assembly import assemble, is_trained
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import PipelineSpec, read_spec
from cantemist_uima.pipeline.training import train_pipeline

_SMALL = {
    "tagger.encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "tagger.epochs": 2,
    "tagger.empty_share": 0.1,
    "tagger.pack": False,
    "tagger.batch_size": 10,
    "tagger.accumulation": 1,
}
_SMALL_TUNED = _SMALL | {"tagger.learning_rate": 2e-4}
_MBERT = {
    "tagger.epochs": 1,
    "tagger.empty_share": 0.1,
    "tagger.max_subwords": 256,
    "tagger.batch_size": 2,
    "tagger.accumulation": 1,
    "tagger.learning_rate": 8e-5,
}


@dataclass(frozen=True)
class System:
    name: str
    #: Precision / recall / F1 in the paper's Table 7 (dev-set2) and Table 6 (test set).
    published: tuple[str, str] = ("", "")
    #: Settings for two CPU cores.
    reduced: Mapping[str, Any] = field(default_factory=dict)
    #: A system whose tagger, and whose output, serve this one too if their settings agree.
    base: str | None = None
    pipeline: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)


SYSTEMS = (
    System("regex", ("0.67 / 0.74 / 0.70", "0.70 / 0.77 / 0.73")),
    System("dictionary"),
    System("beto_flair", ("0.68 / 0.61 / 0.64", "0.74 / 0.61 / 0.67"), _SMALL),
    System("beto_flair_regex", ("0.68 / 0.61 / 0.64", "0.67 / 0.64 / 0.66"), _SMALL, "beto_flair"),
    System("beto_pytorch", ("0.76 / 0.76 / 0.76", "0.71 / 0.68 / 0.70"), _SMALL_TUNED),
    System("beto_regex", reduced=_SMALL_TUNED, base="beto_pytorch"),
    System("beto_dict", ("0.67 / 0.58 / 0.62", "0.61 / 0.71 / 0.66"), _SMALL_TUNED),
    System("beto_dict_words", reduced=_SMALL_TUNED, pipeline="beto_dict", settings={"dictionary.window": "words"}),
    System("mbert_pytorch", ("0.69 / 0.73 / 0.71", "0.69 / 0.30 / 0.42"), _MBERT),
    System("mbert_regex", ("0.69 / 0.73 / 0.71", "0.63 / 0.68 / 0.66"), _MBERT, "mbert_pytorch"),
    System("mbert_dict", ("0.67 / 0.74 / 0.70", "0.64 / 0.67 / 0.65"), _SMALL_TUNED, "beto_dict"),
)


class Reproduction:
    """Trains and scores systems in `folder`. What is already there for the same settings is not done again."""

    def __init__(
        self,
        corpus: Path,
        folder: Path,
        reduced: bool,
        on_test_set: bool = False,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self._folder, self._reduced, self._on_test_set = folder, reduced, on_test_set
        self._settings = settings or {}
        self._scored_on = corpus / ("test-set" if on_test_set else "dev-set2")
        self._training = [corpus / "train-set", corpus / "dev-set1"]
        if missing := [path for path in (self._scored_on, *self._training) if not path.is_dir()]:
            raise CantemistError(f"The corpus is not at {missing[0]}. Run: cantemist-uima data fetch")
        self._finished: dict[str, PipelineSpec] = {}

    def table(self, only: Sequence[str] = ()) -> Iterator[str]:
        """The lines of a Markdown table, each as soon as it is known."""
        names = [system.name for system in SYSTEMS]
        for name in set(only) - set(names):
            raise CantemistError(f"--only {name}: there is no such system. {suggest(name, names)}")
        table = 6 if self._on_test_set else 7
        yield f"| System | Encoder used | Budget used | P / R / F1 on {self._scored_on.name} | Paper's Table {table} |"
        yield "|---|---|---|---|---|"
        for system in SYSTEMS:
            if system.name in only or not only:
                log.info("System %s", system.name)
                yield self._row(system)

    def _row(self, system: System) -> str:
        name = system.pipeline or system.name
        steps = [step.name for step in read_spec(name).steps]
        settings = {key: value for key, value in self._settings.items() if key.partition(".")[0] in steps}
        spec = read_spec(name, {**(system.reduced if self._reduced else {}), **system.settings, **settings})
        models, outputs = self._folder / "models", self._folder / self._scored_on.name
        spec = spec._replace(reuse=models / system.base if system.base else None)
        if any(map(is_trained, assemble(spec))):
            train_pipeline(
                spec, read_corpus(self._training, ReadOptions()), [], models / system.name, keep_current=True
            )

        source, todo = self._scored_on, steps
        if (base := self._finished.get(system.base or "")) and _recipe(spec)[: len(base.steps)] == _recipe(base):
            source, todo = outputs / str(system.base), steps[len(base.steps) :]
        if todo:
            job = Job.of(Plan(spec, models / system.name, todo), ReadOptions(), WriteOptions())
            outcome = run_job(job, [source], outputs / system.name, resume=True)
            if outcome.failed or outcome.stopped:
                raise CantemistError(f"{system.name}: {outcome.stopped or 'some documents failed'}.")
        self._finished[system.name] = spec
        predicted = outputs / system.name if todo else source
        score = score_pairs(read_pairs(self._scored_on, predicted, ReadOptions()))["ner"]
        measured = " / ".join(f"{score[rate]:.3f}" for rate in ("precision", "recall", "f1"))
        return f"| `{system.name}` | {_encoder_and_budget(spec)} | {measured} | {system.published[self._on_test_set]} |"


def _recipe(spec: PipelineSpec) -> list[object]:
    return [(step.name, step.annotator, step.params) for step in spec.steps]


def _encoder_and_budget(spec: PipelineSpec) -> str:
    tagger = next((step.params.model_dump() for step in spec.steps if step.name == "tagger"), None)
    if tagger is None:
        return "none | none"
    epochs = f"{tagger['epochs']} epoch{'s' * (tagger['epochs'] > 1)}"
    return f"{tagger['encoder'].rpartition('/')[2]} | {epochs}, {tagger['empty_share']:.0%} of empty sentences"
