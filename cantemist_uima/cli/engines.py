"""The options that say where documents are processed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.limits import DOCUMENT_SECONDS

if TYPE_CHECKING:
    from cantemist_uima.execution.engines import Engine
    from cantemist_uima.execution.worker import Job

_option = partial(Option, rich_help_panel="Large runs")

Starter = Callable[["Job"], "Engine"]
TimeLimit = Annotated[
    float | None,
    _option(
        min=0,
        metavar="SECONDS",
        help=f"Processor time for a document, for each 100 kB. By default {DOCUMENT_SECONDS}; 0 is no limit.",
    ),
]
Resume = Annotated[bool, _option("--resume", help="Skip what an earlier run finished.")]


@dataclass(frozen=True)
class Workers:
    """For work on this machine."""

    workers: Annotated[
        int | None, _option(min=1, metavar="N", help="Worker processes. By default, as input and machine allow.")
    ] = None
    time_limit: TimeLimit = None

    def starter(self) -> Starter:
        """What starts the chosen engine for a job."""
        start = self._engine()
        return lambda job: start(job._replace(seconds_allowed=self.time_limit))

    def _engine(self) -> Starter:
        from cantemist_uima.execution.automatic import Automatic
        from cantemist_uima.execution.engines import one_at_a_time, pool

        if self.workers is None:
            return Automatic
        return one_at_a_time if self.workers == 1 else partial(pool, workers=self.workers)


@dataclass(frozen=True)
class Engines(Workers):
    """For a pipeline's run, on this machine or on Ray."""

    engine: Annotated[str, _option("--engine", help="local or ray.")] = "local"
    ray_address: Annotated[str | None, _option(help="A Ray cluster to use, in place of a local Ray.")] = None
    gpus: Annotated[float, _option("--gpus", min=0, help="GPUs for each Ray worker.")] = 0

    def _engine(self) -> Starter:
        if self.engine == "ray":
            from cantemist_uima.execution.ray_engine import RayEngine

            return partial(RayEngine, workers=self.workers or 1, address=self.ray_address, gpus=self.gpus)
        if self.engine != "local":
            hint = suggest(self.engine, ["local", "ray"])
            raise CantemistError(f"--engine {self.engine}: there is no such engine. {hint}")
        if self.ray_address or self.gpus:
            raise CantemistError("--ray-address and --gpus go with --engine ray.")
        return super()._engine()
