"""Each `benchmark` command runs on a little invented text. No test looks at a time."""

import os
import re
from pathlib import Path

import pytest
from support import LABEL, REPORT, cli, invented_documents, write, write_corpus

from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.evaluation.benchmarks.comparison import MBERT, SPACY, Comparison, Entrant, table_rows
from cantemist_uima.evaluation.benchmarks.processes import Usage

needs_wait4 = pytest.mark.skipif(not hasattr(os, "wait4"), reason="needs Linux or macOS")
ENTRANTS = [
    Entrant(SPACY, Usage(12, 500), Usage(10, 400), 0.8),
    Entrant(MBERT, None, Usage(400, 1500)),
    Entrant("default, other release", Usage(40, 350), Usage(20, 350)),
    Entrant("default", Usage(8, 200), Usage(5, 210), 0.87),
]


@pytest.fixture
def gold():
    write(Path("gold/a.txt"), REPORT)
    return write(Path("gold/a.ann"), f"T1\t{LABEL} 22 50\tcarcinoma ductal infiltrante\n").parent


def test_ratios_are_of_the_times_on_all_cores():
    assert list(table_rows(ENTRANTS))[-1] == ["default", "0.870", "8.0 s", "5.0 s", "2.00", "80.00", "4.00", "210 MB"]


def test_the_chart_names_each_scored_system():
    matplotlib = pytest.importorskip("matplotlib", reason="needs the benchmark extra")
    from cantemist_uima.evaluation.benchmarks.chart import draw

    with matplotlib.rc_context({"svg.fonttype": "none"}):
        draw(ENTRANTS, 250, "A processor", Path("chart.svg"))
    shown = Path("chart.svg").read_text("utf-8")
    assert all(words in shown for words in (SPACY, "0.870", MBERT, "A processor")) and "other release" not in shown


@needs_wait4
def test_compare(gold):

    options = ("--without", "spacy", "--without", "mbert", "--rounds", 1, "--model", BUNDLED_MODELS / "default")
    shown = cli("benchmark", "compare", gold, *options).stdout
    # The pipelines also find "metástasis", which this gold lacks.
    assert re.search(r"^default +0\.667 .* MB$", shown, re.MULTILINE), shown
    assert re.search(r"1 reports, 79 characters; \d+ cores of \w", shown)


@needs_wait4
def test_spacy_is_trained_and_scored():
    pytest.importorskip("spacy", reason="needs the benchmark extra")

    texts, spans = zip(*invented_documents(3, seed=1), strict=True)
    comparison = Comparison(texts, spans, Path("work"), Path("scratch"), rounds=1)
    assert next(comparison.spacy([write_corpus(Path("corpus"), 40)])).f1 > 0.5


def test_speed(gold):
    shown = cli("benchmark", "speed", gold, "--only", "steps", "--only", "regex").stdout
    assert re.search(r"steps of registry, .* site \d", shown) and "with the same matches" in shown
    assert "Did you mean 'steps'" in cli("benchmark", "speed", gold, "--only", "step", status=2).output


@needs_wait4
def test_ratios(gold, monkeypatch):
    """Each kind of run is given a known cost, so that every ratio has one right value."""
    write(Path("gold/b.txt"), REPORT)
    for name in "abc":
        write(Path(f"english/{name}.txt"), "x" * len(REPORT))

    def cost(command):
        words = " ".join(map(str, command))
        reports = len(list(next(part for part in command if isinstance(part, Path) and part.is_dir()).iterdir()))
        each = 4 if command[0] == "old" else 2 if "core.yaml" in words else 10 if "english" in words else 5
        return Usage(1 + each * reports, 100, 2 * each * reports)

    monkeypatch.setattr("cantemist_uima.evaluation.benchmarks.ratios.measured", cost)
    shown = cli("benchmark", "ratios", gold, "--release", "old", "--english", "english").stdout
    assert "registry: 11.00 s, 20.00 s of processor, 100 MB; 1.22 times (processor: 1.25) the other release's" in shown
    assert re.search(r"core steps: .* 0\.56 times", shown) and re.search(r"default on one report: .* 1\.20 t", shown)
    assert re.search(r"English, 2 reports: .* for each character, 2\.00 times \(processor: 2\.00\)", shown)
    assert "Did you mean 'start-up'" in cli("benchmark", "ratios", gold, "--only", "startup", status=2).output


@needs_wait4
def test_ratios_runs_the_core_steps(gold):
    shown = cli("benchmark", "ratios", gold, "--only", "registry", "--rounds", 1).stdout
    assert re.search(r"core steps: [\d.]+ s, [\d.]+ s of processor, \d+ MB$", shown, re.MULTILINE)


def test_spelling(gold):
    assert cli("benchmark", "spelling", "fast", gold).stdout.count("F1 0.500 / 1.000 / 0.667") == 3


def test_scopes():
    write(Path("sample/a.txt"), "No presenta fiebre.\n")
    write(
        Path("sample/a.ann"),
        "T1\tNegSynMarker 0 2\tNo\nT2\tDisorder 3 18\tpresenta fiebre\nR1\tScope Arg1:T1 Arg2:T2\n",
    )
    assert re.search(
        r"negation: precision / recall / F1 [\d. /]+, of [12] words", cli("benchmark", "scopes", "sample").stdout
    )
