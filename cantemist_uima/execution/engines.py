"""What runs batches of documents, and the engine that does so in this process."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.execution.time_limit import can_interrupt
from cantemist_uima.execution.worker import Job, Result, Worker, size_of
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.pipeline.runtime import BATCH_SIZE

T = TypeVar("T")
R = TypeVar("R")
Batch = Sequence[Document]
THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")


def batches(documents: Iterable[Document]) -> Iterator[Batch]:
    batch: list[Document] = []
    for document in documents:
        batch.append(document)
        if len(batch) == BATCH_SIZE or sum(map(size_of, batch)) > MEGABYTE:
            yield batch
            batch = []
    if batch:
        yield batch


def usable_cores() -> int:
    """Within the process's affinity and its container's quota."""
    # Importing it takes 40 ms, which a run over a few reports is spared.
    from loky import cpu_count

    return int(cpu_count())


def _native_threads() -> int:
    """On Linux, with those that libraries have started outside Python. Elsewhere it is 0."""
    return len(list(Path("/proc/self/task").glob("*")))


def is_safe_to_fork(job: Job) -> bool:
    """A plug-in may hold an open file or a connection, which forked workers would share."""
    steps = job.spec.enabled_steps if job.spec else ()
    built_in = all(step.annotator_class.__module__.startswith("cantemist_uima.") for step in steps)
    return sys.platform == "linux" and built_in and not job.has_large_model


class ThreadLimit:
    """Sets the variables that NumPy, torch and our ONNX sessions read as they load, unless they are set already."""

    def __init__(self, threads: int) -> None:
        self._names = [name for name in THREAD_VARIABLES if name not in os.environ]
        os.environ.update(dict.fromkeys(self._names, str(threads)))

    def lift(self) -> None:
        while self._names:
            os.environ.pop(self._names.pop(), None)


class Engine(ABC):
    """Construction loads the pipeline, so that a fault in it shows before any output is touched."""

    @abstractmethod
    def results(self, batches: Iterable[Batch]) -> Iterator[Result]:
        """One for each document, in any order. Only a few batches are read ahead."""

    def process(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Result]]:
        """Each document with its result, in any order. No two documents may share a stem."""
        in_hand: dict[str, Document] = {}
        for result in self.results(batches(in_hand.setdefault(document.stem, document) for document in documents)):
            yield in_hand.pop(result.stem), result

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Like the built-in `map`, for work that needs no pipeline. `function` reaches other processes by name."""
        return map(function, items)

    def close(self) -> None:  # noqa: B027
        """Stop the workers."""


class InProcess(Engine):
    def __init__(self, job: Job, threads: int | None = None) -> None:
        self._limit = ThreadLimit(threads or usable_cores())
        before = _native_threads()
        try:
            self.worker = Worker(job)
        except BaseException:
            self.close()
            raise
        #: A forked copy would lack any thread that loading started, and torch's threads and GPU do not survive.
        self.can_be_forked = is_safe_to_fork(job) and "torch" not in sys.modules and 0 < _native_threads() <= before

    def results(self, batches: Iterable[Batch]) -> Iterator[Result]:
        for batch in batches:
            yield from self.worker.process(batch)

    def close(self) -> None:
        self._limit.lift()


def one_at_a_time(job: Job, threads: int | None = None) -> Engine:
    """This process, unless the time limit could not interrupt it: on Windows, or outside the main thread."""
    return InProcess(job, threads) if can_interrupt() or not job.time_limit.seconds else pool(job, 1)


def pool(job: Job, workers: int, loaded: InProcess | None = None) -> Engine:
    """Worker processes. A short run is spared their imports."""
    from cantemist_uima.execution.pool import Pool

    return Pool(job, workers, loaded)
