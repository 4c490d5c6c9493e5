"""Where a server's work is done: small requests, large ones and training each have a process.

A document that is stuck can then be stopped, and the server goes on answering.
"""

import asyncio
import multiprocessing
import shutil
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.core.typesystem import own_typesystem
from cantemist_uima.execution.pool import become_worker
from cantemist_uima.execution.start_up import loading
from cantemist_uima.execution.time_limit import TimeLimit
from cantemist_uima.execution.worker import describe
from cantemist_uima.pipeline.assembly import added_types
from cantemist_uima.pipeline.spec import PipelineSpec
from cantemist_uima.pipeline.stand_in import plan_or_stand_in
from cantemist_uima.pipeline.store import has_large_model
from cantemist_uima.server.learning import learn
from cantemist_uima.server.pipelines import Pipelines, Served

Work = Callable[[Pipelines], str]
_MOST_WAITING = 16


class MalformedRequest(CantemistError):
    """A body that is not of the route's shape."""


class UnexpectedFault(Exception):
    """Says where another process failed. The error itself might quote a document."""


def shape_faults(errors: list[Any]) -> str:
    """pydantic's own message would echo the whole document."""
    return "; ".join(f"{'.'.join(map(str, item['loc'])) or 'body'}: {item['msg']}" for item in errors[:5])


def _reported(work: Callable[..., str], *arguments: object) -> str:
    try:
        return work(*arguments)
    except ValidationError as error:
        raise MalformedRequest(shape_faults(error.errors(include_input=False))) from None
    except CantemistError:
        raise
    except Exception as error:
        raise UnexpectedFault(describe(error)) from None


class _SideProcess:
    """Does one task at a time. It starts when it is first needed, and again if it dies."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, work: Callable[..., str], *arguments: object) -> Future[str]:
        if self._pool:
            try:
                return self._pool.submit(_reported, work, *arguments)
            except BrokenProcessPool:
                self.release()
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), become_worker)
        return self._pool.submit(_reported, work, *arguments)

    def release(self) -> None:
        """Let it end once its tasks are done."""
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = None


_pipelines: Pipelines | None = None


def _in_side_process(served: Served, work: Work) -> str:
    global _pipelines
    if _pipelines is None:
        with loading():
            _pipelines = Pipelines(served)
    return work(_pipelines)


def _loaded(pipelines: Pipelines) -> str:
    return "loaded"


class Models:
    def __init__(
        self,
        spec: PipelineSpec,
        model: Path | None,
        folder: Path | None,
        seconds: float | None = None,
        text_language: str | None = None,
    ) -> None:
        plan = plan_or_stand_in(spec, model)
        #: Holds the bodies that wait for training, and only the server's user can read it.
        self.scratch = Path(tempfile.mkdtemp(prefix="cantemist-uima-"))
        has_stand_in = any(step.stand_in for step in plan.spec.steps)
        limit = TimeLimit.chosen(seconds, bool(plan.model and has_large_model(plan.model.folder, plan.chosen)))
        folder = (folder or self.scratch).absolute()
        self._served = Served(plan.spec if has_stand_in else spec, model, folder, limit, text_language)
        self._small, self._large, self._trainer = _SideProcess(), _SideProcess(), _SideProcess()
        try:
            # What /train learns is words from patients' notes.
            self._served.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._small.submit(_in_side_process, self._served, _loaded).result()
        except (UnexpectedFault, BrokenProcessPool) as error:
            self.__exit__()
            raise CantemistError(f"The pipeline could not be loaded: {error}") from None
        except BaseException:
            self.__exit__()
            raise
        self.typesystem = added_types(plan.steps) or own_typesystem()
        # A process is given one request at a time, so that its death fails no other.
        self._turns = {self._small: asyncio.Lock(), self._large: asyncio.Lock()}
        self._queueing = threading.RLock()
        self._waiting: set[str] = set()
        self.last_training: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for process in multiprocessing.active_children():
            process.kill()
        shutil.rmtree(self.scratch, ignore_errors=True)

    async def answer(self, work: Work, is_large: bool) -> str:
        process = self._large if is_large else self._small
        try:
            async with self._turns[process]:
                return await asyncio.wrap_future(process.submit(_in_side_process, self._served, work))
        except BrokenProcessPool:
            raise UnexpectedFault("its process died, for lack of memory or stuck past the time limit.") from None

    @property
    def is_training(self) -> bool:
        return bool(self._waiting)

    def retrain(self, key: str, body: Path) -> bool:
        """Queue the request in the file, which is deleted afterwards, unless this recommender has one queued.

        INCEpTION trains its recommenders one after another, so without a queue only the first would ever learn.
        """
        with self._queueing:
            if key in self._waiting or len(self._waiting) >= _MOST_WAITING:
                return False
            self._waiting.add(key)
            self._trainer.submit(learn, self._served, body).add_done_callback(partial(self._trained, key, body))
        return True

    def _trained(self, key: str, body: Path, future: Future[str]) -> None:
        body.unlink(missing_ok=True)
        error = future.exception()
        cause = "its process died" if isinstance(error, BrokenProcessPool) else error
        self.last_training = f"failed: {cause}" if error else future.result()
        log.info("Retraining %s", self.last_training)
        with self._queueing:
            self._waiting.remove(key)
            if not self._waiting:
                self._trainer.release()
