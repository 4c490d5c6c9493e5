"""A document that is stuck fails by name, and the run goes on."""

import signal
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from support import REPORT, cli, write

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.execution.automatic import Automatic
from cantemist_uima.execution.time_limit import TimeLimit
from cantemist_uima.execution.worker import Job
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import read_spec

needs_signals = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a system with timer signals")


@pytest.mark.parametrize(("trouble", "workers"), [("LOOP", 1), ("BACKTRACK", 1), ("SLEEP", 1), ("NATIVE", 2)])
def test_a_stuck_document_fails_alone(troubled, trouble, workers):
    write(Path("stuck.yaml"), "steps: [troubled]")
    for name, text in {"a": REPORT, "b": trouble, "c": REPORT}.items():
        write(Path(f"in/{name}.txt"), text)
    said = cli("run", "stuck.yaml", "in", "--time-limit", 0.5, "--workers", workers, status=1).stderr
    assert "b.txt: it passed the time limit of 0.5 s" in said and "1 failed" in said
    assert sorted(path.stem for path in Path("out").glob("*.xmi")) == ["a", "c"]


def test_the_limit_holds_outside_the_main_thread(troubled):
    plan = Plan(read_spec(write(Path("stuck.yaml"), "steps: [troubled]")))
    job = Job(ReadOptions(), WriteOptions(), plan.spec, seconds_allowed=0.5)
    errors = []

    def work():
        with closing(Automatic(job)) as engine:
            errors.extend(result.error for _, result in engine.process([Document("a", "a", content=b"BACKTRACK")]))

    (thread := threading.Thread(target=work)).start()
    thread.join()
    assert len(errors) == 1 and "time limit" in errors[0]


@needs_signals
def test_time_spent_waiting_for_a_core_does_not_count(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    with TimeLimit(0.02).on(100):
        time.sleep(0.1)
    with pytest.raises(DocumentError, match=r"0\.02 s"), TimeLimit(0.02).on(100):
        while True:
            pass
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0) and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


@pytest.mark.parametrize(("size", "seconds"), [(0, 30), (99_999, 30), (250_000, 90), (200_000_000, 600)])
def test_a_longer_document_gets_longer(size, seconds):
    assert f"of {seconds} s" in TimeLimit.chosen(None, has_large_model=False).cause(size)


def test_gpus_are_refused_where_no_step_can_use_one():
    assert "runs on the CPU" in cli("run", "registry", "--engine", "ray", "--gpus", 1, status=2).stderr
    assert not Path("out").exists()
