"""The engine of a run that names no number of workers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TypeVar

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.core.progress import log
from cantemist_uima.execution.engines import Batch, Engine, InProcess, ThreadLimit, one_at_a_time, pool, usable_cores
from cantemist_uima.execution.worker import Job, Result, size_of
from cantemist_uima.tagging.onnx_session import threads

T = TypeVar("T")
R = TypeVar("R")
#: Work is counted in bytes of input. A worker repays its start with this much: about 25 reports, or 250.
_WORK_A_DOCUMENT, _WORK_TO_FORK, _WORK_TO_SPAWN = 1000, 150_000, 1_500_000
#: What the largest batch takes beside the models.
_BYTES_FOR_A_BATCH = 200 * MEGABYTE
#: A container's limit, in cgroup versions 2 and 1. psutil gives the host's memory.
_MEMORY_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def _workers_that_fit() -> int:
    import psutil

    # The pipeline is loaded in this process, or in its one worker.
    own = max(process.memory_info().rss for process in (psutil.Process(), *psutil.Process().children()))
    free = psutil.virtual_memory().available
    for limit in _MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            free = min(free, int(limit.read_text()) - own)
    return int(free // (own + _BYTES_FOR_A_BATCH))


class Automatic(Engine):
    """Reads ahead to see how much work there is, and starts as many workers as that and the machine allow."""

    def __init__(self, job: Job) -> None:
        share = usable_cores() if job.has_large_model else 1
        self._job, self._limit = job, ThreadLimit(share)
        self._pool: Engine | None = None
        try:
            self._here = one_at_a_time(job, share)
        except BaseException:
            self._limit.lift()
            raise

    @cached_property
    def _most_workers(self) -> int:
        return min(usable_cores() // threads(), _workers_that_fit())

    def results(self, batches: Iterable[Batch]) -> Iterator[Result]:
        loaded = self._here if isinstance(self._here, InProcess) else None
        worthwhile = _WORK_TO_FORK if loaded and loaded.can_be_forked else _WORK_TO_SPAWN
        stream, ahead, work = iter(batches), deque[Batch](), 0
        workers = 1
        for batch in stream:
            ahead.append(batch)
            work += sum(_WORK_A_DOCUMENT + size_of(document) for document in batch)
            if (workers := min(work // worthwhile, len(ahead))) > 1 and workers >= self._most_workers:
                workers = self._most_workers
                break
        if workers > 1:
            try:
                self._pool = pool(self._job, workers, loaded)
                if not loaded:
                    self._here.close()
            except (OSError, NotImplementedError, CantemistError):
                log.warning("No workers could be started, so the run goes on in one process")
        yield from (self._pool or self._here).results(chain((ahead.popleft() for _ in range(len(ahead))), stream))

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        return (self._pool or self._here).map(function, items)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._here.close()
        self._limit.lift()
