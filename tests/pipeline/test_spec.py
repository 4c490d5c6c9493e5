from pathlib import Path

import pytest
from support import cli, write

from cantemist_uima.core.locations import PIPELINES
from cantemist_uima.pipeline.spec import read_spec


@pytest.mark.parametrize("file", sorted(PIPELINES.glob("*.yaml")), ids=lambda file: file.stem)
def test_every_shipped_pipeline_is_valid(file):
    assert "is valid" in cli("check", file.stem).stdout


def test_check_explains_each_parameter():
    printed = cli("check", "fast", "--parameters", "--set", "crf.c2=3").stdout
    assert "\n  crf.c2 = 3.0 (fixed by training)\n      L2 penalty.\n" in printed
    assert "crf.c2" not in cli("check", "fast").stdout


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("stpes: [tokenizer]", "unknown key 'stpes'. Did you mean 'steps'?"),
        (
            "steps: [tokeniser]",
            "step 'tokeniser': there is no annotator 'tokeniser'. Did you mean 'tokenizer'?",
        ),
        ("steps: [{annotator: crf, param: {}}]", "step 'crf': unknown key 'param'. Did you mean 'params'?"),
        (
            "steps: [{name: a, annotator: crf, params: {iteration: 3}}]",
            "step 'a': unknown parameter 'iteration'. Did you mean 'iterations'?",
        ),
        (
            "steps: [{annotator: crf, params: {c1: -1}}]",
            "step 'crf': parameter 'c1': Input should be greater",
        ),
        ("steps: [transformer]", "step 'transformer': the parameter 'encoder' is missing"),
        ("steps: [crf]", "step 'crf': it reads Sentence and Token, which no earlier step writes"),
        ("steps: [tokenizer, crf, {annotator: fusion, params: {sources: crff}}]", "Did you mean 'crf'?"),
        ("steps: [tokenizer, tokenizer]", "two steps are called 'tokenizer'"),
        ("steps: [regex]\nsteps: [crf]", "line 2: not valid YAML: 'steps' is given twice"),
        ("steps:\n\t- regex", "line 2: not valid YAML"),
        ("steps: [regex]\noutput: ${cdw}/x", "unknown placeholder '${cdw}'"),
        (
            "steps: [{annotator: regex, params: {patterns: none.txt}}]",
            "parameter 'patterns': there is no file",
        ),
        ("format_version: 2\nsteps: [regex]", "needs a newer cantemist-uima"),
        ("steps: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("", "expected 'key: value' lines"),
    ],
)
def test_a_mistake_in_yaml_is_named(yaml, message):
    error = cli("check", write(Path("mine.yaml"), yaml), status=2).stderr
    assert "mine.yaml" in error and message in error


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("tager.epochs=1", "no step 'tager'. Did you mean 'tagger'?"),
        ("tagger.epoch=1", "step 'tagger': unknown parameter 'epoch'. Did you mean 'epochs'?"),
        ("tagger.epochs=many", "step 'tagger': parameter 'epochs': Input should be a valid integer"),
        ("fusion.strategy=unoin", "Did you mean 'union'?"),
        ("tagger.epochs", "write it as STEP.PARAM=VALUE"),
    ],
)
def test_a_mistake_in_a_setting_is_named(setting, message):
    assert message in cli("run", "beto_regex", "--set", setting, status=2).stderr


def test_paths_start_from_the_yaml_or_for_a_setting_from_the_working_folder():
    file = write(
        Path("conf/a.yaml"),
        "\ufeffinput: notes\r\nsteps:\r\n- annotator: regex\r\n  params: {patterns: own.txt}\r\n",
    )
    assert read_spec(file).input == [Path.cwd() / "conf/notes"]
    assert read_spec(file).steps[0].params.patterns == Path.cwd() / "conf/own.txt"
    assert read_spec(file, {"regex.patterns": "own.txt"}).steps[0].params.patterns == Path.cwd() / "own.txt"


def test_the_dictionary_follows_the_taggers_encoder():
    assert read_spec("beto_dict", {"tagger.encoder": "other"}).steps[1].params.encoder == "other"
