import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import REPORT, cli, start, write, write_corpus

HEAVY = {"cassis", "fastapi", "nltk", "numpy", "pyarrow", "ray", "torch", "transformers"}


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cantemist_uima", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["run", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    assert imported(*arguments) & (HEAVY | {"typer"}) == {"typer"}


def test_the_default_pipeline_needs_no_torch():
    assert not imported("run", "default") & {"torch", "transformers", "ray", "fastapi"}


def test_a_few_documents_are_shown_and_standard_input_is_read():
    result = cli("run", "default", "-", input=REPORT)
    assert result.stdout.splitlines()[2].split()[:4] == ["stdin", "67-77", "metástasis", "8000/6"]
    assert result.stdout.splitlines()[2].endswith("negated")
    assert result.stderr.splitlines()[-1].startswith("1 document, 2 mentions, 0 failed")
    assert cli("run", "default", "-", "--quiet", input=REPORT).output == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["defualt"], "Did you mean 'default'?"),
        (["default", "none.txt"], "none.txt: no such file"),
        (["default", "a.png"], "its extension names no format"),
        (["default", "empty"], "No document found"),
        (["default", "--to", "bart"], "Did you mean 'brat'?"),
        (["default", "--encoding", "klingon"], "no such encoding"),
        (["default", "--typesystem", "a.png"], "a.png: the type system cannot be read"),
        (["default", "--per-document"], "goes with --to jsonl or csv or parquet"),
        (["default", "-o", "a.png"], "writes a folder"),
        (["default", "-o", "x.tsv"], "add --to coding"),
        (["default", "-o", "x.xls"], "the ending .xls names no table format"),
        (["default", "-o", "x.html"], "Add --to html"),
        (["default", "-o", "x.csv", "--per-tumour"], "Run registry"),
        (["default", "--language", "fr"], "choose en or es"),
        (["default", "--markup", "docx"], "choose rtf or html"),
        (["default", "--layer", "Tumor"], "go with --reviewed"),
        (["default", "--model", "none"], "there is no model in none"),
    ],
)
def test_nothing_starts_on_a_bad_command(arguments, message):
    write(Path("a.png"), "x")
    Path("empty").mkdir()
    assert message in cli("run", *arguments, status=2).stderr
    assert not Path("out").exists()


def test_the_outputs_suffix_gives_the_format():
    corpus = write_corpus(Path("corpus"), 1)
    cli("convert", corpus, "-o", "x.JSONL")
    cli("convert", corpus, "-o", "x.tsv", "--to", "coding")
    cli("run", "regex", corpus, "-o", "out.v2")
    assert Path("x.JSONL").read_text("utf-8").startswith('{"document": "doc0"') and Path("out.v2/doc0.xmi").exists()
    assert Path("x.tsv").read_text("utf-8").startswith("doc0\t")
    assert "name the format with --to" in cli("convert", corpus, "-o", "x", status=2).stderr
    assert "another format than .csv" in cli("convert", corpus, "-o", "x.csv", "--to", "jsonl").stderr


def test_registry_shows_the_tumours_of_a_few_documents():
    header, row = cli(
        "run", "registry", "-", input="Carcinoma ductal infiltrante de mama izquierda."
    ).stdout.splitlines()
    assert header.startswith("patient") and all(part in row for part in ("stdin", "yes", "C50.9", "8500/3"))


def test_the_record_names_a_stand_in_encoder():
    cli("run", "beto_regex", "-", input=REPORT)
    encoders = json.loads(Path("out/.run/record.json").read_bytes())["encoders"]["tagger"]
    assert "bert-base-spanish" in encoders["stand_in_for"] and "bert-base-spanish" not in encoders["encoder"]


def test_an_untrained_pipeline_gives_the_command_to_type():
    with start("run", "beto_flair", "-o", "my out", stdin=subprocess.DEVNULL) as process:
        _, error = process.communicate()
    assert process.returncode == 2
    assert "  cantemist-uima run beto_flair -o 'my out' --train\n" in error and " h on two CPU cores" in error


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"n\n", 2)])
def test_on_a_terminal_it_offers_to_train(answer, status):
    write_corpus(Path("corpus"), 2)
    keyboard, terminal = os.openpty()
    with start(
        "run", write(Path("a.yaml"), "corpus: corpus\ninput: corpus\nsteps: [regex]"), stdin=terminal
    ) as process:
        os.write(keyboard, answer)
        _, error = process.communicate()
    os.close(keyboard)
    os.close(terminal)
    assert "Shall I train it now? That takes" in error
    assert (process.returncode, Path("out/doc0.xmi").exists()) == (status, status == 0)
