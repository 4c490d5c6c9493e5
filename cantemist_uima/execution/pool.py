"""Running batches on the standard library's process pool."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import TypeVar

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log, log_to_stderr
from cantemist_uima.execution.engines import Batch, Engine, InProcess, ThreadLimit, is_safe_to_fork, usable_cores
from cantemist_uima.execution.time_limit import end_process_when_stuck
from cantemist_uima.execution.worker import Job, Result, Worker, size_of
from cantemist_uima.formats.inputs.documents import Document

T = TypeVar("T")
R = TypeVar("R")
_DIED = "the worker died on it, perhaps for lack of memory."
_BATCHES_AHEAD_A_WORKER, _LAST_BATCH_SIZE = 3, 4


class Pool(Engine):
    """Where it is safe, the pipeline is loaded once and forked. Otherwise each worker starts afresh and loads it."""

    def __init__(self, job: Job, workers: int, loaded: InProcess | None = None) -> None:
        self._job, self._workers = job, workers
        if loaded is None and is_safe_to_fork(job) and threading.active_count() == 1:
            # One thread is all that these small models can use well.
            loaded = InProcess(job, threads=1)
            loaded.close()
        self._loaded = loaded.worker if loaded and loaded.can_be_forked else None
        self._limit = ThreadLimit(1 if self._loaded else max(usable_cores() // workers, 1))
        self._start()

    def _start(self) -> None:
        # Another thread might hold a lock at the moment of the fork.
        loaded = self._loaded if threading.active_count() == 1 else None
        context = multiprocessing.get_context("fork" if loaded else "spawn")
        self._pool = ProcessPoolExecutor(self._workers, context, _set_up, (self._job, loaded, log.getEffectiveLevel()))
        try:
            for loading in [self._pool.submit(_process, []) for _ in range(self._workers)]:
                loading.result()
        except BaseException as error:
            self.close()
            if isinstance(error, BrokenProcessPool):
                raise CantemistError("A worker died while it loaded the pipeline. Try fewer --workers.") from None
            raise

    def _submit(self, function: Callable[[T], R], item: T) -> Future[R]:
        try:
            return self._pool.submit(function, item)
        except BrokenProcessPool as error:
            failed: Future[R] = Future()
            failed.set_exception(error)
            return failed

    def results(self, batches: Iterable[Batch]) -> Iterator[Result]:
        running: deque[tuple[Batch, Future[list[Result]]]] = deque()
        for batch in _tapered(batches, self._workers):
            running.append((batch, self._submit(_process, batch)))
            if len(running) >= self._workers * _BATCHES_AHEAD_A_WORKER:
                yield from self._oldest(running)
        while running:
            yield from self._oldest(running)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        submitted = ((item, self._submit(function, item)) for item in items)
        running = deque(islice(submitted, self._workers * _BATCHES_AHEAD_A_WORKER))
        while running:
            item, future = running.popleft()
            running.extend(islice(submitted, 1))
            yield function(item) if isinstance(future.exception(), BrokenProcessPool) else future.result()

    def _oldest(self, running: deque[tuple[Batch, Future[list[Result]]]]) -> Iterator[Result]:
        if not isinstance(running[0][1].exception(), BrokenProcessPool):
            yield from running.popleft()[1].result()
            return
        # One death breaks the whole pool. Alone, each unfinished document shows whether it was the cause.
        log.warning("A worker died. The documents in hand are tried again, one at a time")
        self._restart()
        while running:
            batch, future = running.popleft()
            yield from map(self._alone, batch) if future.exception() else future.result()

    def _alone(self, document: Document) -> Result:
        started = time.monotonic()
        try:
            return self._submit(_process, [document]).result()[0]
        except BrokenProcessPool:
            limit, size = self._job.time_limit, size_of(document)
            cause = limit.cause(size) if limit.is_past(size, time.monotonic() - started) else _DIED
            self._restart()
            return Result(document.stem, error=cause)

    def _restart(self) -> None:
        self._pool.shutdown()
        self._start()

    def close(self) -> None:
        # A worker holds nothing of value, and its batch might take minutes.
        for process in list((self._pool._processes or {}).values()):
            process.kill()
        self._pool.shutdown(cancel_futures=True)
        self._limit.lift()


def _tapered(batches: Iterable[Batch], workers: int) -> Iterator[Batch]:
    """The last batches are cut up, so that no worker is left with a whole one when the others have finished."""
    last: deque[Batch] = deque()
    for batch in batches:
        last.append(batch)
        if len(last) > workers:
            yield last.popleft()
    yield from (batch[at : at + _LAST_BATCH_SIZE] for batch in last for at in range(0, len(batch), _LAST_BATCH_SIZE))


_job: Job
_worker: Worker | None


def _set_up(job: Job, loaded: Worker | None, level: int) -> None:
    global _job, _worker
    _job, _worker = job, loaded
    # The parent's progress bar may have redirected it.
    sys.stderr = sys.__stderr__
    become_worker(max(level, logging.WARNING))


def become_worker(log_level: int = logging.WARNING) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed or if a document is stuck past the time limit."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    log_to_stderr(log_level)
    end_process_when_stuck()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _process(batch: Batch) -> list[Result]:
    global _worker
    _worker = _worker or Worker(_job)
    return _worker.process(batch)
