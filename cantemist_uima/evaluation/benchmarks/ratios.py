"""What `registry` costs beside another release and in English: whole processes, timed in turn."""

import shlex
import statistics
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, count
from pathlib import Path

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.evaluation.benchmarks.processes import OUR_COMMAND, Usage, folder_of, measured

PARTS = ("registry", "mentions", "start-up", "languages")
#: `registry` with no more than the steps that every release has, so that like is timed against like.
_CORE_PIPELINE = "format_version: 1\nextends: default\nsteps: [site, laterality, tnm, stage, grade, markers, tumours]\n"

Command = tuple[object, ...]


class Ratios:
    """`release` is another release's command, and `scratch` an empty folder."""

    def __init__(
        self, spanish: Sequence[str], english: Sequence[str], release: str | None, scratch: Path, rounds: int
    ) -> None:
        self._spanish, self._english, self._scratch, self._rounds = spanish, english, scratch, rounds
        self._release = shlex.split(release) if release else None
        self._reports, self._one = folder_of(spanish, scratch / "reports"), folder_of(spanish[:1], scratch / "one")
        self._outputs = (scratch / f"{number}.jsonl" for number in count())

    def measure(self, only: Collection[str]) -> Iterator[str]:
        for name in set(only).difference(PARTS):
            raise CantemistError(f"--only {name}: there is no such part. {suggest(name, PARTS)}")
        for name, part in zip(PARTS, (self._registry, self._mentions, self._start_up, self._languages), strict=True):
            if name in only or not only:
                yield from part()

    def _registry(self) -> Iterator[str]:
        (core := self._scratch / "core.yaml").write_text(_CORE_PIPELINE, "utf-8")
        ours = {"registry": "registry", "registry with only its core steps": core}
        yield from self._beside_release("registry", self._reports, ours, "--per-tumour")

    def _mentions(self) -> Iterator[str]:
        for name in ("default", "fast"):
            yield from self._beside_release(name, self._reports, {name: name})

    def _start_up(self) -> Iterator[str]:
        for name, *flags in (("default",), ("registry", "--per-tumour")):
            yield from self._beside_release(name, self._one, {f"{name} on one report": name}, *flags)

    def _languages(self) -> Iterator[str]:
        """The time of one report is taken off each language's, so that start-up does not count."""
        texts = _first(self._english, sum(map(len, self._spanish)))
        many, one = folder_of(texts, self._scratch / "english"), folder_of(texts[:1], self._scratch / "english-one")
        inputs = [(self._reports,), (self._reports, "--text-language=es")]
        if len(texts) > 1 and len(self._spanish) > 1:
            inputs += [(self._one,), (many,), (one,)]
        run = (*OUR_COMMAND, "run", "registry", "--per-tumour")
        spanish, stated, *others = self._in_turn([(*run, *arguments) for arguments in inputs])
        yield f"Spanish: {_ratios(lambda time: time(spanish) / time(stated))} that with --text-language es"
        if others:
            one_spanish, english, one_english = others
            scale = sum(map(len, self._spanish[1:])) / sum(map(len, texts[1:]))
            ratios = _ratios(
                lambda time: scale * (time(english) - time(one_english)) / (time(spanish) - time(one_spanish))
            )
            yield f"English, {len(texts)} reports: {_figures(english)}; for each character, {ratios} Spanish's"
            yield f"English, one report: {_figures(one_english)}"

    def _beside_release(self, pipeline: str, reports: Path, ours: dict[str, object], *flags: str) -> Iterator[str]:
        commands: list[Command] = [(*OUR_COMMAND, "run", name, reports, *flags) for name in ours.values()]
        if self._release:
            commands.append((*self._release, "run", pipeline, reports, *flags))
        usages = self._in_turn(commands)
        for title, usage in zip(ours, usages, strict=False):
            yield f"{title}: {_figures(usage)}" + (_beside(usage, usages[-1]) if self._release else "")

    def _in_turn(self, commands: Sequence[Command]) -> list[Usage]:
        """The median of each. They take turns, so that a slow minute of the machine falls on all alike."""
        rounds = [
            [measured([*command, "-o", next(self._outputs), "--quiet"]) for command in commands]
            for _ in range(self._rounds)
        ]
        return [Usage(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def _first(texts: Sequence[str], characters: int) -> Sequence[str]:
    """The fewest that have so many characters, and at least two."""
    return texts[: max(2, 1 + sum(total < characters for total in accumulate(map(len, texts))))]


def _figures(usage: Usage) -> str:
    return f"{usage.seconds:.2f} s, {usage.processor_seconds:.2f} s of processor, {usage.megabytes:.0f} MB"


def _beside(usage: Usage, other: Usage) -> str:
    return f"; {_ratios(lambda time: time(usage) / time(other))} the other release's {_figures(other)}"


def _ratios(ratio: Callable[[Callable[[Usage], float]], float]) -> str:
    """`ratio` is told which of the two times to use."""
    by_clock, by_processor = ratio(lambda usage: usage.seconds), ratio(lambda usage: usage.processor_seconds)
    return f"{by_clock:.2f} times (processor: {by_processor:.2f})"
