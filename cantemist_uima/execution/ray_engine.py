"""Running batches on Ray Data's actor pool."""

import json
import logging
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from importlib import import_module
from typing import Any
from unittest.mock import patch

from cantemist_uima.core.errors import CantemistError, needs_extra
from cantemist_uima.core.facts import Facts
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.core.progress import log, log_to_stderr
from cantemist_uima.execution.engines import THREAD_VARIABLES, Batch, Engine
from cantemist_uima.execution.time_limit import end_process_when_stuck
from cantemist_uima.execution.worker import Job, Result, Worker, size_of
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.writers import Rendered

_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0"}
#: Ray's switch for laptops. Without it, a local Ray asks a public address for the route to it, and listens there.
_LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
#: At Ray's usual low priority, its workers all but stop on a busy machine.
_USUAL_PRIORITY = {"RAY_worker_niceness": "0"}
#: A Ray dataset is not a stream, so the input becomes a series of datasets of about this size.
_BYTES_A_DATASET_A_WORKER, _BATCHES_A_DATASET_A_WORKER = 20 * MEGABYTE, 300
_BATCHES_A_BLOCK, _RETRIES = 2, 1
_NO_USE_FOR_GPUS = (
    "--gpus: every step of this pipeline runs on the CPU, so the GPUs would stand idle. Leave it out. "
    "Only a transformer that you trained and did not export, or a step of your own, can use one."
)
_DIED = "the worker died on it, for lack of memory or stuck past the time limit."
_BYTES = ("content", "companion", "meta")


def _packed(documents: Batch) -> str:
    return json.dumps([asdict(document) for document in documents], default=lambda content: content.decode("latin-1"))


def _unpacked(packed: str) -> list[Document]:
    documents = []
    for fields in json.loads(packed):
        fields |= {name: fields[name].encode("latin-1") for name in _BYTES if fields[name] is not None}
        documents.append(Document(**fields | {"facts": Facts.from_json(fields["facts"])}))
    return documents


class _Actor:
    def __init__(self, job: Job) -> None:
        log_to_stderr(logging.WARNING)
        end_process_when_stuck()
        self._worker = Worker(job)

    def __call__(self, row: dict[str, str]) -> dict[str, str]:
        return {"results": json.dumps([asdict(result) for result in self._worker.process(_unpacked(row["documents"]))])}


def _load_fault(job: Job) -> str | None:
    try:
        Worker(job)
    except CantemistError as error:
        return str(error)
    return None


class RayEngine(Engine):
    def __init__(self, job: Job, workers: int, address: str | None, gpus: float) -> None:
        if gpus and not job.may_use_gpu:
            raise CantemistError(_NO_USE_FOR_GPUS)
        # Ray reads these as it is imported.
        os.environ.update(_QUIET if address else _QUIET | _LOOPBACK_ONLY | _USUAL_PRIORITY)
        # Otherwise Ray reports its own handling of every actor pool as an error.
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
        with needs_extra("ray"):
            self._ray: Any = import_module("ray")
            import_module("ray.data")
        self._job, self._workers = job, workers
        self._resources: dict[str, Any] = {
            "num_cpus": 1,
            "num_gpus": gpus,
            "runtime_env": {"env_vars": dict.fromkeys(THREAD_VARIABLES, "1")},
        }
        if address:
            self._join(address)
        else:
            self._start_local()
        try:
            self._check()
        except BaseException:
            self.close()
            raise

    def _join(self, address: str) -> None:
        try:
            self._ray.init(address=address, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise CantemistError(f"No Ray cluster answers at {address}: {str(error).splitlines()[0]}") from None

    def _start_local(self) -> None:
        if import_module("ray._private.ray_constants").ENABLE_RAY_CLUSTER:
            raise CantemistError("Ray was imported too early to be kept on 127.0.0.1.")
        # With the dashboard and usage reports off, Ray's API server would still start, and ask the cloud
        # providers' metadata addresses where it runs. There is no setting for that.
        with patch("ray._private.node.Node.start_api_server"):
            self._ray.init(
                address="local",
                num_cpus=self._workers,
                include_dashboard=False,
                _node_ip_address="127.0.0.1",
                logging_level=logging.ERROR,
            )

    def _check(self) -> None:
        """Ray would wait for ever for resources that it lacks, and restart for ever an actor that cannot load."""
        present = self._ray.cluster_resources()
        for name, each in (("CPU", self._resources["num_cpus"]), ("GPU", self._resources["num_gpus"])):
            if (needed := self._workers * each) > present.get(name, 0):
                raise CantemistError(
                    f"{self._workers} workers need {needed:g} {name}s, and Ray has {present.get(name, 0):g}."
                )
        try:
            fault = self._ray.get(
                self._ray.remote(_load_fault).options(max_retries=0, **self._resources).remote(self._job)
            )
        except self._ray.exceptions.RayError as error:
            fault = f"A Ray worker could not start ({type(error).__name__}). Install this version on every node."
        if fault:
            raise CantemistError(fault)
        context = self._ray.data.DataContext.get_current()
        context.max_errored_blocks, context.enable_progress_bars, context.print_on_execution_start = (
            -1,
            False,
            False,
        )
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        # The pinned Ray has no other way to limit retries.
        warnings.filterwarnings("ignore", message="`ray_remote_args` is deprecated")

    def results(self, batches: Iterable[Batch]) -> Iterator[Result]:
        for dataset in self._datasets(batches):
            unanswered = {document.stem: document for batch in dataset for document in batch}
            yield from self._map(dataset, unanswered, _BATCHES_A_BLOCK)
            if unanswered:
                # Ray has retried and given up their blocks. Alone, each shows whether it was the cause.
                log.warning("A worker died. %d documents are tried again, one at a time", len(unanswered))
                yield from self._map([[document] for document in unanswered.values()], unanswered, 1, one_in_hand=True)
                yield from (Result(stem, error=_DIED) for stem in unanswered)

    def _datasets(self, batches: Iterable[Batch]) -> Iterator[list[Batch]]:
        dataset: list[Batch] = []
        size = 0
        for batch in batches:
            dataset.append(batch)
            size += sum(map(size_of, batch))
            if (
                size > self._workers * _BYTES_A_DATASET_A_WORKER
                or len(dataset) >= self._workers * _BATCHES_A_DATASET_A_WORKER
            ):
                yield dataset
                dataset, size = [], 0
        if dataset:
            yield dataset

    def _map(
        self, batches: Sequence[Batch], unanswered: dict[str, Document], block: int, one_in_hand: bool = False
    ) -> Iterator[Result]:
        data = self._ray.data
        rows = [{"documents": _packed(batch)} for batch in batches]
        # An actor still takes one task at a time, but in its main thread, where the time limit can interrupt it.
        pool = data.ActorPoolStrategy(
            size=self._workers, max_tasks_in_flight_per_actor=1 if one_in_hand else 2, enable_true_multi_threading=True
        )
        mapped = data.from_items(rows, override_num_blocks=-(-len(rows) // block)).map(
            _Actor,
            fn_constructor_args=(self._job,),
            compute=pool,
            max_restarts=-1,
            max_task_retries=_RETRIES,
            **self._resources,
        )
        for row in mapped.iter_rows():
            for fields in json.loads(row["results"]):
                if unanswered.pop(fields["stem"], None):
                    yield Result(**fields | {"rendered": Rendered(**fields["rendered"])})

    def close(self) -> None:
        self._ray.shutdown()
