"""The options that say where documents are processed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cantemist_uima.core.errors import CantemistError, suggest

if TYPE_CHECKING:
    from cantemist_uima.execution.engines import Engine
    from cantemist_uima.execution.worker import Job

_option = partial(Option, rich_help_panel="Large runs")

Resume = Annotated[bool, _option("--resume", help="Skip what an earlier run finished.")]


@dataclass(frozen=True)
class Workers:
    """For work on this machine."""

    workers: Annotated[
        int | None, _option(min=1, metavar="N", help="Worker processes. By default, as input and machine allow.")
    ] = None

    def starter(self) -> Callable[["Job"], "Engine"]:
        """What starts the chosen engine for a job."""
        from cantemist_uima.execution.automatic import Automatic
        from cantemist_uima.execution.engines import InProcess, Pool

        if self.workers is None:
            return Automatic
        return InProcess if self.workers == 1 else partial(Pool, workers=self.workers)


@dataclass(frozen=True)
class Engines(Workers):
    """For a pipeline's run, on this machine or on Ray."""

    engine: Annotated[str, _option("--engine", help="local or ray.")] = "local"
    ray_address: Annotated[str | None, _option(help="A Ray cluster to use, in place of a local Ray.")] = None
    gpus: Annotated[float, _option("--gpus", min=0, help="GPUs for each Ray worker.")] = 0

    def starter(self) -> Callable[["Job"], "Engine"]:
        if self.engine == "ray":
            from cantemist_uima.execution.ray_engine import RayEngine

            return partial(RayEngine, workers=self.workers or 1, address=self.ray_address, gpus=self.gpus)
        if self.engine != "local":
            hint = suggest(self.engine, ["local", "ray"])
            raise CantemistError(f"--engine {self.engine}: there is no such engine. {hint}")
        if self.ray_address or self.gpus:
            raise CantemistError("--ray-address and --gpus go with --engine ray.")
        return super().starter()
