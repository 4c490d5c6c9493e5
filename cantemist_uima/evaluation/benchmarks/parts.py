"""Speed and memory as ratios, each between two measurements of one run."""

import re
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cassis import Cas

from cantemist_uima.annotators.regex.annotator import RegexAnnotator
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.files import read_text
from cantemist_uima.evaluation.benchmarks.comparison import Comparison
from cantemist_uima.evaluation.benchmarks.processes import OUR_COMMAND, Usage, folder_of, measured
from cantemist_uima.execution.start_up import reduce_garbage_collection
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.runtime import BATCH_SIZE, Pipeline
from cantemist_uima.pipeline.spec import read_spec

_SAMPLE = 250


def _run(source: Path, scratch: Path, *arguments: object, pipeline: str = "fast") -> Usage:
    usage = measured([*OUR_COMMAND, "run", pipeline, source, "-o", scratch / "out", "--quiet", *arguments])
    shutil.rmtree(scratch / "out")
    return usage


def _faster(seconds: float, other: float) -> str:
    return f"{other / seconds:.2f} times as fast ({seconds:.2f} s, {other:.2f} s)"


def _sample(reports: Path) -> list[str]:
    return [read_text(file) for file in sorted(reports.glob("*.txt"))[:_SAMPLE]]


def _regex(reports: Path, scratch: Path) -> Iterator[str]:
    plan, texts = Plan(read_spec("regex")), _sample(reports)
    step = next(step for step in plan.steps if isinstance(step, RegexAnnotator))
    step.load(plan.folders[step.name])
    started = time.process_time()
    single = step.lexicon.single_alternation()
    slow = [[match.span() for match in single.finditer(text)] for text in texts]
    between = time.process_time()
    quick = [[(span.begin, span.end) for span in step.lexicon.matches(text)] for text in texts]
    first, second = between - started, time.process_time() - between
    same = "the same" if slow == quick else "DIFFERENT"
    yield f"regex: {_faster(second, first)} as one alternation, with {same} matches"


def _steps(reports: Path, scratch: Path) -> Iterator[str]:
    for pipeline in ("fast", "default", "registry"):
        yield from _steps_of(pipeline, _sample(reports))


def _steps_of(pipeline: str, texts: Sequence[str]) -> Iterator[str]:
    plan, nanoseconds = Plan(read_spec(pipeline)), Counter[str]()

    def timed(name: str, work: Callable[[Sequence[Cas]], object]) -> Callable[[Sequence[Cas]], None]:
        def run(batch: Sequence[Cas]) -> None:
            started = time.process_time_ns()
            work(batch)
            nanoseconds[name] += time.process_time_ns() - started

        return run

    for step in plan.steps:
        step.process = timed(step.name, step.process)  # type: ignore[method-assign,assignment]
    loaded, write = Pipeline(plan), timed("XMI", lambda batch: [write_xmi(cas, "benchmark") for cas in batch])
    reduce_garbage_collection()
    started = time.process_time_ns()
    for cas in loaded.pipe(texts):
        write([cas])
    total = time.process_time_ns() - started
    nanoseconds["the rest"] = total - nanoseconds.total()
    shares = ", ".join(f"{name} {spent / total:.1%}" for name, spent in nanoseconds.items())
    yield f"steps of {pipeline}, {total / len(texts) / 1e6:.1f} ms a report: {shares}"
    sample = list(loaded.pipe(texts[:BATCH_SIZE]))
    timed("ours", write)(sample)
    timed("cassis", lambda batch: [cas.to_xmi() for cas in batch])(sample)
    yield f"XMI of {pipeline}: written {_faster(nanoseconds['ours'] / 1e9, nanoseconds['cassis'] / 1e9)} as by cassis"


def _length(reports: Path, scratch: Path) -> Iterator[str]:
    """Each size is the same text cut differently, so linear time shows as a ratio of 1."""
    texts = _sample(reports)
    texts = [texts[index % len(texts)] for index in range(100)]
    idle = _run(folder_of([""], scratch / "idle"), scratch)
    for name, variant in (("with", texts), ("without", [re.sub(r"[.?!\s]+", " ", text) for text in texts])):
        sized = {size: [" ".join(variant[at : at + size]) for at in range(0, 100, size)] for size in (1, 10, 100)}
        usages = {
            size: _run(folder_of(documents, scratch / f"{name}{size}"), scratch) for size, documents in sized.items()
        }
        times = ", ".join(
            f"{(u.seconds - idle.seconds) / (usages[1].seconds - idle.seconds):.2f}" for u in usages.values()
        )
        memory = ", ".join(f"{usage.megabytes - idle.megabytes:.0f}" for usage in usages.values())
        yield f"1, 10 and 100 reports in one, {name} sentence breaks: time {times}; MB above idle {memory}"


def _workers(reports: Path, scratch: Path) -> Iterator[str]:
    one, two = (_run(reports, scratch, "--workers", count) for count in (1, 2))
    yield f"workers: two are {_faster(two.seconds, one.seconds)} as one"


def _bert(reports: Path, scratch: Path) -> Iterator[str]:
    comparison = Comparison(_sample(reports), [], scratch, scratch, rounds=1)
    ours, (mbert,) = list(comparison.ours(("default", "fast"), None)), comparison.mbert()
    for entrant in ours:
        speed = _faster(entrant.all_cores.seconds, mbert.all_cores.seconds)
        yield f"{entrant.name}: {speed} as mBERT; largest process {entrant.all_cores.megabytes:.0f} MB"
    yield f"default on one report: {comparison.one_report().seconds:.2f} s"


def _memory(reports: Path, scratch: Path) -> Iterator[str]:
    (many := scratch / "many").mkdir()
    for file in reports.glob("*.txt"):
        for copy in range(10):
            shutil.copyfile(file, many / f"{copy}-{file.name}")
    few, tenfold = (_run(source, scratch, "--workers", 2) for source in (reports, many))
    peaks = f"{tenfold.megabytes:.0f} MB, {few.megabytes:.0f} MB"
    yield f"memory: ten times the documents take {tenfold.megabytes / few.megabytes:.2f} times as much ({peaks})"


# A child's peak memory starts at its parent's, so the parts that load models in this process come last.
PARTS: dict[str, Callable[[Path, Path], Iterator[str]]] = {
    "length": _length,
    "workers": _workers,
    "memory": _memory,
    "bert": _bert,
    "regex": _regex,
    "steps": _steps,
}


def measure(reports: Path, only: Sequence[str]) -> Iterator[str]:
    for name in set(only) - PARTS.keys():
        raise CantemistError(f"--only {name}: there is no such part. {suggest(name, PARTS)}")
    if not any(reports.glob("*.txt")):
        raise CantemistError(f"{reports}: it holds no .txt file.")
    for name in (name for name in PARTS if name in only or not only):
        with tempfile.TemporaryDirectory() as scratch:
            yield from PARTS[name](reports, Path(scratch))
