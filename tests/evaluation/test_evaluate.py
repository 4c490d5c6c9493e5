import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import DEV, SHARED, cli, needs_shared, write, write_corpus

TEXT = "carcinoma  ductal y melanoma; bulto; linfoma\r\ny BRCA"
GOLD = [
    ("X", "carcinoma  ductal", "8500/3"),
    ("X", "melanoma", "8720/3"),
    ("X", "linfoma", "9590/3"),
    ("GEN", "BRCA", "1"),
]
PREDICTED = [
    ("X", "carcinoma", "8010/3"),
    ("X", "melanoma", "8720/6"),
    ("X", "bulto", "8000/1"),
    ("GEN", "BRCA", "1"),
]


def write_brat(folder, spans):
    write(Path(folder, "a.txt"), TEXT)
    rows = (
        f"T{n}\t{label} {TEXT.index(part)} {TEXT.index(part) + len(part)}\t{part}\n#{n}\tAnnotatorNotes T{n}\t{code}\n"
        for n, (label, part, code) in enumerate(spans)
    )
    write(Path(folder, "a.ann"), "".join(rows))


def scores(*arguments):
    return json.loads(cli("evaluate", *arguments, "--json").stdout)


@pytest.fixture
def pair():
    write_brat("gold", GOLD)
    write_brat("predicted", PREDICTED)
    return "gold", "predicted"


def test_scores_and_errors(pair):
    report = scores(*pair, "--errors")
    assert [report[name]["f1"] for name in ("ner", "overlap", "norm")] == [0.5, 0.75, 0.25]
    assert {label: own["ner"]["recall"] for label, own in report["labels"].items()} == {"GEN": 1, "X": 0.3333}
    assert [error["kind"] for error in report["errors"]] == [
        "wrong boundary",
        "wrong code",
        "spurious",
        "missed",
    ]
    assert "melanoma; [bulto]; linfoma y" in cli("evaluate", *pair, "--errors").stdout


@pytest.mark.parametrize("to", ["xmi", "json-cas", "conll", "inception"])
def test_any_readable_format_scores_the_same(pair, to):
    for name in pair:
        cli("convert", name, "-o", f"{name}2", "--to", to)
    assert scores("gold", "predicted2")["ner"] == scores("gold2", "predicted")["ner"] == scores(*pair)["ner"]


def test_predictions_need_no_text_and_a_missing_one_counts_as_missed(pair):
    Path("predicted/a.txt").unlink()
    write_corpus(Path("gold"), 1)
    assert scores(*pair)["ner"].items() >= {"precision": 0.5, "recall": 0.25}.items()


def test_another_text_is_refused(pair):
    write(Path("predicted/a.txt"), TEXT + " más")
    assert "not the gold document's" in cli("evaluate", *pair, status=2).stderr


def test_map_follows_the_ranking():
    write(Path("gold.tsv"), "file\tcode\na\t8000/6\na\t8500/3\nb\t8000/1\n")
    write(Path("predicted.tsv"), "a\t8500/3\na\t8010/3\na\t8000/6\n")
    assert scores("gold.tsv", "predicted.tsv") == {"map": round((1 + 2 / 3) / 2 / 2, 4)}


def test_pages_of_gold_against_predicted(pair):
    cli("evaluate", *pair, "--html", "pages")
    page = Path("pages/a.html").read_text("utf-8")
    kinds = ("correct", "miscoded", "missed", "spurious")
    assert [page.count(f'<mark class="{kind}" data-at') for kind in kinds] == [1, 1, 2, 2]
    assert "wrong boundary" in Path("pages/index.html").read_text("utf-8")


def independent(*arguments):
    return json.loads(subprocess.check_output([sys.executable, SHARED / "tools/score.py", *arguments]))


@needs_shared
def test_the_regex_scores_what_the_paper_reports():
    cli("train", "regex", DEV.with_name("train-set"), DEV.with_name("dev-set1"))
    cli("run", "regex", DEV / "cantemist-coding/txt", "-o", "regex", "--to", "brat")
    assert [scores(DEV, "regex")["ner"][rate] for rate in ("precision", "recall", "f1")] == pytest.approx(
        [0.67, 0.74, 0.70], abs=0.01
    )


@needs_shared
def test_scores_on_dev_set2_agree_with_the_independent_scorer():
    texts, codes = DEV / "cantemist-coding/txt", SHARED / "icdo/valid-codes.tsv"
    cli("run", "fast", texts)
    assert len(list(Path("out").glob("*.xmi"))) == 250
    cli("convert", "out", "-o", "brat", "--to", "brat")
    cli("convert", "out", "-o", "codes.tsv", "--to", "coding")
    report = scores(DEV, "out", "--code-list", codes)
    for name, expected in independent("spans", DEV / "cantemist-norm", "brat").items():
        assert report[name].items() >= expected.items()
    table = DEV / "cantemist-coding/dev2-coding.tsv"
    assert scores(table, "codes.tsv", "--code-list", codes) == independent("coding", table, "codes.tsv", codes)
    # The bundled model has seen these reports. This shows that it is read rightly, not how good it is.
    assert 0.9 < report["ner"]["f1"] < 1
