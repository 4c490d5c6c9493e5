"""How many workers a run starts unasked, and that no way of running changes the result."""

import errno
import multiprocessing
import shutil
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from support import REPORT, cli, contents, write, write_corpus

from cantemist_uima.execution import automatic, pool, results
from cantemist_uima.execution.engines import THREAD_VARIABLES

GIGABYTE = 10**9


@pytest.fixture
def pools(monkeypatch):
    """The number of workers in each pool that a run starts unasked."""
    started = []

    class Watched(pool.Pool):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            started.append(len(multiprocessing.active_children()))

    monkeypatch.setattr(pool, "Pool", Watched)
    monkeypatch.setattr(automatic, "_WORK_TO_FORK", 20_000)
    monkeypatch.setattr(automatic, "_WORK_TO_SPAWN", 20_000)
    monkeypatch.setattr(automatic, "usable_cores", lambda: 3)
    monkeypatch.setattr(automatic, "_MEMORY_LIMITS", [Path("memory.max")])
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=100 * GIGABYTE))
    for name in THREAD_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    return started


@pytest.mark.parametrize("kind", ["folder", "table", "zip"])
def test_a_large_input_gets_workers_and_a_small_one_none(pools, kind):
    for count in (3, 100):
        source = folder = write_corpus(Path(f"in{count}"), count)
        if kind == "table":
            source = write(Path(f"{count}.csv"), "id,text\n" + "".join(f"{n},{REPORT}" for n in range(count)))
        elif kind == "zip":
            source = shutil.make_archive(folder.name, "zip", folder)
        cli("convert", source, "-o", f"out{count}", "--to", "brat")
    assert pools == [3]
    cli("convert", source, "-o", "alone", "--to", "brat", "--workers", 1)
    cli("convert", source, "-o", "out100", "--to", "brat", "--resume")
    assert contents(Path("alone")) == contents(Path("out100")) and pools == [3]


def test_little_memory_or_a_users_threads_mean_fewer_workers(pools, monkeypatch):
    command = ("convert", write_corpus(Path("in"), 100), "-o", "out", "--to", "text")
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=GIGABYTE))
    for container_limit in (2 * GIGABYTE, 4 * GIGABYTE):
        write(Path("memory.max"), f"{container_limit}\n")
        cli(*command)
    write(Path("memory.max"), "max\n")
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    cli(*command)
    assert pools == [2]


def test_a_system_that_cannot_start_workers_still_runs(pools, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOSYS, "no semaphores")

    monkeypatch.setattr(pool, "ProcessPoolExecutor", refuse)
    assert "100 documents" in cli("convert", write_corpus(Path("in"), 100), "-o", "out", "--to", "text").stderr


def test_records_are_merged_here_if_the_workers_have_died(registry_table, monkeypatch):
    cli(*registry_table("a.csv", 1), "-o", "a.jsonl", "--workers", 1)
    merge = pool.Pool.map

    def after_a_kill(*arguments):
        multiprocessing.active_children()[0].kill()
        return merge(*arguments)

    monkeypatch.setattr(pool.Pool, "map", after_a_kill)
    monkeypatch.setattr(results, "_CHARACTERS_A_TASK", 1)
    cli(*registry_table("a.csv", 1), "-o", "b.jsonl", "--workers", 2)
    assert Path("b.jsonl").read_bytes() == Path("a.jsonl").read_bytes()


def test_tumour_records_do_not_depend_on_row_order_workers_or_resuming(registry_table):
    cli(*registry_table("a.csv", 1), "-o", "a.jsonl", "--workers", 1)
    cli(*registry_table("b.csv", 2), "-o", "b.jsonl", "--workers", 2)
    command = (*registry_table("c.csv", 3), "-o", "c.jsonl")
    whole = Path("c.csv").read_bytes()
    write(Path("c.csv"), b"".join(whole.splitlines(keepends=True)[:18]))
    cli(*command)
    registry_table("c.csv", 4)
    assert "17 from the earlier run" in cli(*command, "--resume").stderr
    expected = Path("a.jsonl").read_bytes()
    assert Path("b.jsonl").read_bytes() == Path("c.jsonl").read_bytes() == expected and expected.count(b"\n") >= 9
