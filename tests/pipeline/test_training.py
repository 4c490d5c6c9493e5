import json
from pathlib import Path

import pytest
from support import ROOT, cli, covered, invented_corpus, read_all, write, write_corpus

from cantemist_uima import Pipeline, Trainable
from cantemist_uima.core.cas import candidates
from cantemist_uima.core.typesystem import CANDIDATE, MENTION
from cantemist_uima.pipeline import registry
from cantemist_uima.pipeline.spec import read_spec
from cantemist_uima.pipeline.store import folder_digests
from cantemist_uima.pipeline.training import train_pipeline


@pytest.fixture
def model():
    cli("train", "crf", write_corpus(Path("corpus")), "--model", "model", "--set", "crf.iterations=30")
    return Path("model")


def test_a_model_is_plain_files_with_a_manifest(model):
    assert sorted(p.as_posix() for p in Path().rglob("*") if p.is_file() and p.parts[0] != "corpus") == [
        "model/crf/crf.json",
        "model/crf/weights.npz",
        "model/manifest.json",
        "model/pipeline.yaml",
    ]
    manifest = json.loads((model / "manifest.json").read_text("utf-8"))
    assert (
        manifest["format_version"],
        manifest["documents"],
        manifest["steps"]["crf"]["settings"]["seed"],
    ) == (3, 12, 13)
    assert covered(Pipeline.load(model / "pipeline.yaml")("Se confirma melanoma.")) == ["melanoma"]


def test_training_reports_on_dev():
    result = cli("train", "regex", write_corpus(Path("a")), "--dev", write_corpus(Path("b"), 3, seed=5))
    assert "Dev precision / recall / F1: 1.000 / 1.000 / 1.000" in result.stderr
    assert "Model: " + str(Path.cwd() / "models" / "regex") in cli("run", "regex").stderr


def test_a_model_keeps_its_settings_and_says_so(model):
    assert "keeps, crf.iterations=30" in cli("run", "crf", "--model", model).stderr
    assert (
        "was trained with crf.iterations=30 (not 5)"
        in cli("run", "crf", "--model", model, "--set", "crf.iterations=5", status=2).stderr
    )


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("crf/crf.json", "{}", "changed since training"),
        ("manifest.json", '{"format_version": 99}', "needs a newer"),
        ("manifest.json", "{", "not valid JSON"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(model, file, content, message):
    write(model / file, content)
    assert message in cli("run", "crf", "--model", model, status=2).stderr


def test_no_command_replaces_a_model_unasked(model):
    before = folder_digests(model)
    assert "add --overwrite" in cli("train", "regex", "corpus", "--model", model, status=2).stderr
    assert "add --overwrite" in cli("export", "fast", "-o", model, status=2).stderr
    for flags in ([], ["--train"], ["--train", "--overwrite"]):
        assert "--model NEW_FOLDER" in cli("run", "registry", "--model", model, *flags, status=2).stderr
    assert folder_digests(model) == before


def test_training_replaces_a_model_and_nothing_else(model):
    cli("train", "regex", "corpus", "--model", model, "--overwrite")
    write(model / "notes.txt", "mine")
    for folder in (model, "corpus"):
        assert "not a model's" in cli("train", "regex", "corpus", "--model", folder, status=2).stderr
    assert (model / "notes.txt").exists()


def test_a_corpus_with_a_bad_document_is_not_half_learnt():
    write(write_corpus(Path("corpus")) / "doc3.ann", "T1\tX 0 2\tzz\n")
    assert "doc3.ann, line 1" in cli("train", "regex", "corpus", status=2).stderr


def test_beto_regex_goes_from_untrained_to_xmi_in_one_command(tiny_budget):
    for seed, split in enumerate(("train-set", "dev-set1", "dev-set2")):
        write_corpus(Path("cache/cantemist", split, "cantemist-norm"), 6, seed)
    settings = [part for item in tiny_budget.items() for part in ("--set", "{}={}".format(*item))]
    cli("run", ROOT / "pipelines/beto_regex.yaml", "--train", *settings)
    assert "metástasis" in covered(read_all(Path("out"))["pulmon"])
    assert "Training" not in cli("run", ROOT / "pipelines/beto_regex.yaml", "--train").stderr
    assert "not BETO" not in cli("run", ROOT / "pipelines/beto_regex.yaml").stderr


def test_a_fused_pipeline_reuses_its_tagger_only_if_it_is_the_same(tiny_budget, caplog):
    def train(name, **more):
        caplog.clear()
        spec = read_spec(name, tiny_budget | {"tagger.epochs": 1} | more)
        train_pipeline(spec, invented_corpus(2), [], spec.model)
        return "Reusing 'tagger'" in caplog.text

    assert [train("beto_pytorch"), train("beto_regex"), train("beto_regex", **{"tagger.seed": 1})] == [
        False,
        True,
        False,
    ]


class Counting(Trainable):
    """Notes how many candidates it was shown in training."""

    reads, writes = (CANDIDATE,), (MENTION,)

    def fit(self, training, folder):
        write(folder / "seen.json", json.dumps([len(candidates(cas, "regex")) for cas in training.documents]))

    def process(self, batch):
        raise NotImplementedError


def test_a_step_learns_from_out_of_fold_output(monkeypatch):
    monkeypatch.setitem(registry.BUILT_IN, "counting", f"{__name__}:Counting")
    for name, word in {"a": "melanoma", "b": "melanoma", "c": "sarcoma"}.items():
        write(Path(f"corpus/{name}.txt"), word)
        write(Path(f"corpus/{name}.ann"), f"T1\tX 0 {len(word)}\t{word}\n")
    cli("train", write(Path("a.yaml"), "steps: [regex, counting]"), "corpus", "--model", "model")
    assert Path("model/counting/seen.json").read_text("utf-8") == "[1, 1, 0]"
