import errno
import json
import os
import signal
import time
from importlib.metadata import version
from pathlib import Path

import pytest
from support import REPORT, cli, contents, covered, read_all, start, write, write_corpus

from cantemist_uima.core.limits import DOCUMENT_CHARACTERS


def wait_for(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("waited in vain")


def test_two_inputs_with_one_stem_get_two_outputs():
    write(Path("a/nota.txt"), "Presenta metástasis.")
    write(Path("b/Nota.TXT"), "Presenta un melanoma.")
    assert "gets the ending ~2" in cli("run", "default", "a/nota.txt", "a", "b").stderr
    assert {name: covered(cas) for name, cas in read_all(Path("out")).items()} == {
        "nota": ["metástasis"],
        "Nota~2": ["melanoma"],
    }


@pytest.mark.parametrize(
    "arguments",
    [
        ("in/a.txt", "-o", "in", "--to", "brat"),
        ("in", "-o", "in/../in", "--to", "text"),
        ("link.txt", "-o", "in", "--to", "brat"),
        ("in/b.csv", "-o", "in/b.csv"),
        ("in", "-o", "in/b.csv"),
    ],
)
def test_output_never_overwrites_input(arguments):
    Path("link.txt").symlink_to(write(Path("in/a.txt"), REPORT))
    write(Path("in/b.csv"), "id,text\n1,melanoma\n")
    before = contents(Path("in"))
    assert "overwrite the input" in cli("run", "default", *arguments, status=2).stderr
    assert contents(Path("in")) == before


def test_output_inside_the_input_folder_is_not_read_again():
    write(Path("in/a.txt"), REPORT)
    for out in ("in/out", "in/a.csv", "in/out", "in/a.csv"):
        assert "1 document, 2 mentions, 0 failed" in cli("run", "default", "in", "-o", out).stderr


def test_failures_are_filed_without_the_text_and_the_run_is_recorded(notes, troubled):
    write(notes / "20.txt", "RAISE secreto")
    write(notes / "big.txt", "a" * (DOCUMENT_CHARACTERS + 1))
    result = cli("run", troubled, notes, status=1)
    failures = Path("out/.run/failures.tsv").read_text("utf-8")
    assert "20.txt\tunexpected ValueError in troubled_plugin.py" in failures and "the limit of 2,000,000" in failures
    assert "secreto" not in failures + result.output
    record = json.loads(Path("out/.run/record.json").read_text("utf-8"))
    assert (record["status"], record["counts"]) == (
        "finished",
        {"done": 69, "skipped": 0, "failed": 2, "mentions": 138},
    )
    assert len(record["models"]["regex"]["mentions.json"]) == 64
    assert all(record["versions"][name] == version(name) for name in ("dkpro-cassis", "numpy"))


def test_workers_give_the_output_of_one(notes):
    for workers in ("1", "2"):
        cli("run", "default", notes, "-o", workers, "--workers", workers)
    assert contents(Path("1")) == contents(Path("2")) and len(contents(Path("2"))) == 71


def test_a_worker_that_dies_costs_one_document(notes, troubled):
    write(notes / "20.txt", "KILL")
    assert "20.txt: the worker died on it" in cli("run", troubled, notes, "--workers", 2, status=1).stderr
    assert len(list(Path("out").glob("*.xmi"))) == 69


def test_a_pipeline_that_cannot_load_starts_nothing(notes):
    assert "none.txt" in cli("run", "regex", notes, "--workers", 2, "--set", "regex.patterns=none.txt", status=2).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("out", ["out", "out.csv"])
def test_resume_redoes_only_what_changed(notes, out):
    cli("run", "regex", notes, "-o", out)
    write(notes / "05.txt", "Un melanoma.")
    write(notes / "new.txt", "Un sarcoma.")
    (notes / "06.txt").unlink()
    (Path("out") / "06.xmi").unlink(missing_ok=True)
    assert "70 documents (68 from the earlier run)" in cli("run", "regex", notes, "-o", out, "--resume").stderr
    cli("run", "regex", notes, "-o", f"fresh-{out}")
    read = Path.read_bytes if "." in out else contents
    assert read(Path(out)) == read(Path(f"fresh-{out}"))


def test_resume_refuses_to_mix(notes):
    cli("run", "regex", notes)
    assert (
        "differs in its pipeline"
        in cli("run", "regex", notes, "--resume", "--set", "regex.stop_list=x", status=2).stderr
    )
    assert "differs in its output options" in cli("run", "regex", notes, "--resume", "--to", "brat", status=2).stderr
    cli("train", "regex", write_corpus(Path("corpus"), 2))
    assert "differs in its models" in cli("run", "regex", notes, "--resume", status=2).stderr


def test_a_changed_plug_in_is_a_changed_pipeline(notes):
    source = "from cantemist_uima import Annotator\nclass Idle(Annotator):\n    def process(self, batch): pass\n"
    write(Path("idle.py"), source)
    command = ("run", write(Path("p.yaml"), 'steps: [tokenizer, "idle.py:Idle"]'), notes / "00.txt", "--resume")
    cli(*command)
    assert "from the earlier run" in cli(*command).stderr
    write(Path("idle.py"), source.replace("pass", "return"))
    assert "differs in its pipeline" in cli(*command, status=2).stderr


@pytest.mark.parametrize(
    ("stop", "out", "workers"),
    [(signal.SIGKILL, "out.jsonl", 1), (signal.SIGKILL, "out", 2), (signal.SIGINT, "out", 2)],
)
def test_a_stopped_run_resumes_to_the_same_output(notes, troubled, stop, out, workers):
    write(notes / "00.txt", "SLOW")
    write(notes / "50.txt", "WAIT melanoma.")
    Path("hold").touch()
    with start("run", troubled, notes, "-o", out, "--workers", workers, start_new_session=True) as process:
        wait_for(lambda: Path("waiting").exists() and (workers == 1 or Path("out/47.xmi").exists()))
        assert "Another run is writing" in cli("run", troubled, notes, "-o", out, status=2).stderr
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        # The pipes close only once the workers have gone too.
        _, error = process.communicate(timeout=120)
    assert stop == signal.SIGKILL or (process.returncode == 130 and "--resume" in error and "Traceback" not in error)
    assert not Path("out.jsonl").exists()
    Path("hold").unlink()
    assert "from the earlier run" in cli("run", troubled, notes, "-o", out, "--resume").stderr
    cli("run", troubled, notes, "-o", f"fresh-{out}")
    read = Path.read_bytes if "." in out else contents
    assert read(Path(out)) == read(Path(f"fresh-{out}"))


def test_a_full_disk_stops_cleanly(notes, monkeypatch):
    write_bytes = Path.write_bytes

    def fill_up(path, content):
        if path.name.startswith(".30.xmi"):
            write_bytes(path, content[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, content)

    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", fill_up)
        assert "No space left on device. To go on" in cli("run", "regex", notes, status=1).stderr
    assert sorted(contents(Path("out"))) == [*(f"{number:02}.xmi" for number in range(30)), "TypeSystem.xml"]
    assert "(30 from the earlier run)" in cli("run", "regex", notes, "--resume").stderr
