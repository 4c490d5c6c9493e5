"""Nothing that a run writes is more readable than its input, and a mode that was set stays."""

import os
import stat
import sys
from pathlib import Path

import pytest
from support import REPORT, cli, write, write_corpus

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    assert os.umask(before) == 0o022


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def shared_bits(folder):
    return {mode(path) & (0o044 if path.is_file() else 0o055) for path in Path(folder).rglob("*")}


@pytest.mark.parametrize("out", [["t.csv"], ["t.xlsx"], ["xmi"], ["pages", "--to", "html"], ["brat", "--to", "brat"]])
def test_one_private_input_makes_all_private(out):
    write(Path("in/a.txt"), REPORT)
    write(Path("in/b.txt"), REPORT).chmod(0o600)
    write(Path("in/bad.xmi"), "<")
    cli("run", "regex", "in", "-o", f"results/{out[0]}", *out[1:], status=1)
    assert shared_bits("results") == {0} and mode("results") == 0o700


@pytest.mark.parametrize(
    ("folder", "file", "expected"), [(0o755, 0o644, 0o644), (0o755, 0o640, 0o640), (0o700, 0o644, 0o600)]
)
def test_the_output_follows_who_can_read_the_input(folder, file, expected):
    write(Path("in/a.txt"), REPORT).chmod(file)
    Path("in").chmod(folder)
    cli("convert", "in/a.txt", "-o", "t.csv")
    assert mode("t.csv") == expected


def test_the_text_beside_a_brat_file_and_standard_input_count():
    next(write_corpus(Path("in"), 1).glob("*.txt")).chmod(0o600)
    cli("convert", "in", "-o", "a.csv")
    cli("convert", "-", "-o", "b.csv", input=REPORT)
    assert mode("a.csv") == mode("b.csv") == 0o600


@pytest.mark.parametrize("chosen", [0o600, 0o640, 0o664, 0o444])
@pytest.mark.parametrize(("out", "file"), [("t.csv", "t.csv"), ("out", "out/a.xmi")])
def test_a_rerun_keeps_a_mode_that_was_set(out, file, chosen):
    cli("run", "regex", write(Path("a.txt"), REPORT), "-o", out)
    Path(file).chmod(chosen)
    cli("run", "regex", write(Path("a.txt"), "Un melanoma."), "-o", out)
    assert mode(file) == chosen and "melanoma" in Path(file).read_text("utf-8")
    if (out, chosen) == ("t.csv", 0o600):
        assert mode("t.csv.run") == 0o700


@pytest.mark.parametrize("flags", [[], ["--resume"]], ids=str)
@pytest.mark.parametrize("out", ["results/t.csv", "results"])
def test_earlier_results_close_when_their_input_does(out, flags):
    cli("run", "regex", write(Path("a.txt"), REPORT), "-o", out)
    Path("a.txt").chmod(0o600)
    cli("run", "regex", "a.txt", "-o", out, *flags)
    Path("results/TypeSystem.xml").unlink(missing_ok=True)
    assert shared_bits("results") == {0}


def test_a_model_is_as_private_as_its_corpus():
    write_corpus(Path("corpus"), 2).chmod(0o700)
    cli("train", "regex", "corpus", "--model", "models/trained")
    cli("adapt", "regex", "corpus", "--model", "models/adapted")
    assert shared_bits("models") == {0}
