"""Annotators in a file beside the YAML."""

import json
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cassis import load_cas_from_xmi, load_typesystem
from support import cli, read_all, write, write_corpus

from cantemist_uima import CantemistError, Pipeline, mentions
from cantemist_uima.pipeline.spec import read_spec

SIZE = "org.example.TumourSize"


@pytest.fixture(autouse=True)
def plugins():
    shutil.copytree(Path(__file__).with_name("plugins"), "conf")
    for number in range(20):
        write(Path(f"notes/{number}.txt"), f"Melanoma de {number} mm, con Ki-67 del {number + 40}%.\n")


def test_a_plugins_values_reach_a_table_xmi_and_the_report_with_two_workers():
    assert len(Path("conf/ki67.yaml").read_text("utf-8").splitlines()) == 3
    cli("run", "conf/ki67.yaml", "notes", "-o", "out.jsonl", "--workers", "2")
    rows = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    expected = {str(number): str(number + 40) for number in range(20)}
    assert {row["document"]: row["value"] for row in rows if row["label"] == "KI67"} == expected
    cli("run", "conf/ki67.yaml", "notes", "-o", "xmi", "--workers", "2")
    assert {name: mentions(cas, "KI67")[0].value for name, cas in read_all(Path("xmi")).items()} == expected
    cli("run", "conf/ki67.yaml", "notes/7.txt", "-o", "report", "--to", "html")
    assert re.search(
        r"\b47\b(?!%)",
        re.sub("<(style|script).*?</\\1>", "", Path("report/7.html").read_text("utf-8"), flags=re.DOTALL),
    )


def test_a_plugins_types_are_written_and_can_be_run_over_again():
    cli("run", "conf/sizes.yaml", "notes", "-o", "first", "--workers", "2")
    cli("run", "conf/sizes.yaml", "first", "-o", "second")
    for folder in (Path("first"), Path("second")):
        cas = load_cas_from_xmi(folder / "7.xmi", load_typesystem(folder / "TypeSystem.xml"))
        assert [size.millimetres for size in cas.select(SIZE)] == [7]
    assert not Pipeline.load("regex")("").typesystem.contains_type(SIZE)


def test_a_changed_plugin_is_a_changed_pipeline():
    command = "run", "conf/sizes.yaml", "notes/1.txt", "--resume"
    cli(*command)
    assert "1 from the earlier run" in cli(*command).stderr
    write(Path("conf/sizes.py"), Path("conf/sizes.py").read_text("utf-8").replace(" mm", " ?mm"))
    assert "pipeline" in cli(*command, status=2).stderr


def test_a_worker_on_another_machine_needs_no_file():
    sent = pickle.dumps(read_spec("conf/ki67.yaml", {"ki67.label": "INDEX"}).steps[-1])
    Path("conf/ki67.py").unlink()
    program = "import pickle, sys; step = pickle.load(sys.stdin.buffer).create(); print(step.params.label)"
    assert subprocess.run([sys.executable, "-c", program], input=sent, capture_output=True).stdout.strip() == b"INDEX"


def test_a_class_in_a_module(monkeypatch):
    monkeypatch.syspath_prepend(write(Path("lib/hospital_markers.py"), Path("conf/ki67.py").read_bytes()).parent)
    file = write(Path("a.yaml"), "steps: ['hospital_markers:Ki67']")
    assert [mention.value for mention in mentions(Pipeline.load(file)("Ki67: 5%"))] == ["5"]
    assert read_spec(file).steps[0].identity()["code"] == read_spec("conf/ki67.yaml").steps[-1].identity()["code"]


@pytest.mark.parametrize(
    ("annotator", "source", "message"),
    [
        ("none.py:A", "", "there is no file"),
        ("a.py", "", "name the class too, as 'a.py:ClassName'"),
        ("conf/ki67.py:Ki76", "", "has no class 'Ki76'. Did you mean 'Ki67'?"),
        ("a.py:A", "\nimport no_such_module", "a.py, line 2: ModuleNotFoundError"),
        ("a.py:A", "class A(", "SyntaxError"),
        ("a.py:A", "\ufeffA = 1\r\n", "is not a subclass of Annotator"),
        ("a.py:A", "from cantemist_uima import *\nclass A(Annotator): pass", "lacks the method 'process'"),
        ("a:A", "", "For a file beside the YAML, write file.py:Class"),
    ],
)
def test_a_fault_in_a_plugin_is_named(annotator, source, message):
    write(Path("a.py"), source)
    assert message in cli("check", write(Path("a.yaml"), f"steps: ['{annotator}']"), status=2).stderr


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("cas, self.name,", "cas, 'Index',", "under another name"),
        ("value=match[1]", "match[1]", "Name the others: code=, value="),
        ('"cantemist.type.Candidate"', '"Candidate"', "Did you mean 'cantemist.type.Candidate'?"),
        ('writes = ("cantemist.type.Candidate",)', "", "wrote candidates. Declare that"),
    ],
)
def test_a_slip_that_would_lose_the_findings_is_named(right, wrong, message):
    write(Path("a.py"), Path("conf/ki67.py").read_text("utf-8").replace(right, wrong))
    with pytest.raises(CantemistError) as error:
        Pipeline.load(write(Path("a.yaml"), "steps: ['a.py:Ki67']"))("Ki67: 5%")
    assert message in str(error.value)


@pytest.mark.parametrize("inherited", [False, True])
def test_code_that_a_model_names_is_never_run(inherited):
    cli("train", "regex", write_corpus(Path("corpus"), 2), "--model", "model")
    write(Path("model/a.py"), "open('ran', 'w').close()")
    write(Path("model/other.yaml"), "steps: [regex, 'a.py:A']")
    write(Path("model/pipeline.yaml"), "extends: other.yaml" if inherited else "steps: [regex, 'a.py:A']")
    for file in ("model/pipeline.yaml", write(Path("mine.yaml"), "extends: model/pipeline.yaml")):
        with pytest.raises(CantemistError, match="never run"):
            Pipeline.load(file)
    assert mentions(Pipeline.load("regex", model="model")("melanoma")) and not Path("ran").exists()
