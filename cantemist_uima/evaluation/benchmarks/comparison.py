"""Our pipelines beside their peers: whole processes on the same reports, in one run."""

import json
import shlex
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.core.spans import Span
from cantemist_uima.evaluation.benchmarks import peers
from cantemist_uima.evaluation.benchmarks.processes import CAN_PIN, OUR_COMMAND, Usage, folder_of, measured
from cantemist_uima.execution.engines import usable_cores
from cantemist_uima.tagging.scores import score_spans

SPACY, MBERT = "spaCy NER", "mBERT"
PEERS = ("spacy", "mbert")
HEADINGS = ("system", "F1", "one core", "all cores", "x spaCy", "x mBERT", "x other release", "largest process")
_OTHER_RELEASE = ", other release"
_SPACY_EPOCHS = 5
#: mBERT needs minutes for the whole set, so its time is extrapolated from so many reports.
_MBERT_REPORTS = 10


@dataclass(frozen=True)
class Entrant:
    """One system's results. A time is the median of the rounds."""

    name: str
    #: None where the system cannot pin a process to a core.
    one_core: Usage | None
    all_cores: Usage
    #: Exact spans. None for a system that has seen the reports, or is not trained.
    f1: float | None = None


class Comparison:
    """`work` keeps the peers' models between runs; `scratch` is an empty folder."""

    def __init__(
        self, texts: Sequence[str], gold: Sequence[Sequence[Span]], work: Path, scratch: Path, rounds: int
    ) -> None:
        self._texts, self._gold, self._work, self._scratch, self._rounds = texts, gold, work, scratch, rounds
        self._reports = folder_of(texts, scratch / "reports")
        self._outputs = 0

    def ours(self, pipelines: Sequence[str], held_out: Path | None) -> Iterator[Entrant]:
        """Timed with no flags. The bundled models may have seen the reports, so `held_out` is the one scored."""
        for pipeline in pipelines:
            f1 = None
            if held_out and pipeline != "registry":
                measured(self._run(OUR_COMMAND, pipeline, self._reports, "--model", held_out))
                f1 = self._f1()
            flags = ["--per-tumour"] * (pipeline == "registry")
            yield Entrant(pipeline, *self._timed_run(OUR_COMMAND, pipeline, *flags), f1)

    def other_release(self, command: str, pipelines: Sequence[str]) -> Iterator[Entrant]:
        for pipeline in pipelines:
            yield Entrant(pipeline + _OTHER_RELEASE, *self._timed_run(shlex.split(command), pipeline))

    def one_report(self) -> Usage:
        report = folder_of(self._texts[:1], self._scratch / "one")
        return self._median(lambda: self._run(OUR_COMMAND, "default", report), one_core=False)

    def spacy(self, corpus: Sequence[Path]) -> Iterator[Entrant]:
        _require("spacy", "benchmark")
        folder = self._work / "spacy"
        if not (folder / "model").is_dir():
            log.info("Training spaCy's NER into %s", folder)
            measured([*peers.COMMAND, "train_spacy", folder, _SPACY_EPOCHS, *corpus])

        def command(processes: int) -> list[object]:
            return [*peers.COMMAND, "run_spacy", folder / "model", self._reports, self._new_output(), processes]

        yield Entrant(SPACY, *self._timed(lambda: command(1)), self._f1())
        if usable_cores() > 1:
            usage = self._median(lambda: command(usable_cores()), one_core=False)
            yield Entrant(f"{SPACY}, n_process={usable_cores()}", None, usage, self._f1())

    def mbert(self, encoder: str = peers.MBERT) -> Iterator[Entrant]:
        _require("torch", "transformers")
        folder = self._scratch / "mbert"
        measured([*peers.COMMAND, "save_mbert", folder, encoder])
        flags = [f"--set=tagger.{setting}" for setting in ("fine_tuned=true", "device=cpu", f"encoder={folder}")]
        sample = self._texts[:_MBERT_REPORTS]
        idle, few = folder_of([""], self._scratch / "idle"), folder_of(sample, self._scratch / "few")
        scale = sum(map(len, self._texts)) / sum(map(len, sample))

        def extrapolated(one_core: bool) -> Usage:
            start_up, usage = (
                measured(self._run(OUR_COMMAND, "mbert_pytorch", reports, "--workers=1", *flags), one_core)
                for reports in (idle, few)
            )
            return Usage(start_up.seconds + scale * (usage.seconds - start_up.seconds), usage.megabytes)

        yield Entrant(MBERT, extrapolated(True) if CAN_PIN else None, extrapolated(False))

    def _new_output(self) -> Path:
        self._outputs += 1
        return self._scratch / f"{self._outputs}.jsonl"

    def _run(self, program: Sequence[str], pipeline: str, reports: Path, *flags: object) -> list[object]:
        return [*program, "run", pipeline, reports, "-o", self._new_output(), "--quiet", *flags]

    def _timed_run(self, program: Sequence[str], pipeline: str, *flags: str) -> tuple[Usage | None, Usage]:
        return self._timed(lambda: self._run(program, pipeline, self._reports, *flags))

    def _timed(self, command: Callable[[], Sequence[object]]) -> tuple[Usage | None, Usage]:
        return self._median(command, one_core=True) if CAN_PIN else None, self._median(command, one_core=False)

    def _median(self, command: Callable[[], Sequence[object]], one_core: bool) -> Usage:
        usages = [measured(command(), one_core) for _ in range(self._rounds)]
        return Usage(statistics.median(usage.seconds for usage in usages), max(usage.megabytes for usage in usages))

    def _f1(self) -> float:
        """Of the table that was written last."""
        found = defaultdict(list)
        with (self._scratch / f"{self._outputs}.jsonl").open(encoding="utf-8") as stream:
            for row in map(json.loads, stream):
                found[int(row["document"])].append(Span(row["begin"], row["end"], row["label"]))
        return score_spans((gold, found[number]) for number, gold in enumerate(self._gold)).f1


def table_rows(entrants: Sequence[Entrant]) -> Iterator[list[str | None]]:
    """The cells under `HEADINGS`. A ratio is of the times on all cores."""
    seconds = {entrant.name: entrant.all_cores.seconds for entrant in entrants}
    for entrant in entrants:
        others = (seconds.get(name) for name in (SPACY, MBERT, entrant.name + _OTHER_RELEASE))
        yield [
            entrant.name,
            None if entrant.f1 is None else f"{entrant.f1:.3f}",
            *(usage and f"{usage.seconds:.1f} s" for usage in (entrant.one_core, entrant.all_cores)),
            *(f"{other / entrant.all_cores.seconds:.2f}" if other else None for other in others),
            f"{max(usage.megabytes for usage in (entrant.one_core, entrant.all_cores) if usage):.0f} MB",
        ]


def _require(package: str, extra: str) -> None:
    if not find_spec(package):
        raise CantemistError(
            f"This peer needs '{package}'. Leave it out with --without, or run: pip install \".[{extra}]\""
        )
