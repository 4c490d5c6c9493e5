"""Files that a release wrote keep opening. Those under stored/ are never regenerated."""

from pathlib import Path

import pytest
from support import ROOT, cli, covered, read_one

from cantemist_uima import Pipeline, mentions
from cantemist_uima.core.cas import candidates
from cantemist_uima.core.mentions import is_own

VERSION_1 = ROOT / "tests/stored/1"


@pytest.mark.parametrize("file", ["xmi/note.xmi", "json/note.json"])
def test_annotated_documents(file):
    found = mentions(read_one(VERSION_1 / file))
    assert [(m.get_covered_text(), m.code, m.negated, is_own(m)) for m in found] == [
        ("metástasis", "8000/6", True, True)
    ]
    cli("run", "default", VERSION_1 / file, "--only", "context")
    assert covered(read_one(Path("out"))) == ["metástasis"]


def test_a_pipeline_and_its_model():
    cas = Pipeline.load(VERSION_1 / "pipeline.yaml")("Se confirma sarcoma sinovial.")
    assert [(m.get_covered_text(), m.code, m.source) for m in mentions(cas)] == [
        ("sarcoma sinovial", "9040/3", "crf+regex")
    ]


def test_a_model_with_word_classes_a_bilstm_and_an_exported_tagger():
    cas = Pipeline.load(VERSION_1 / "neural/pipeline.yaml")("No tiene fiebre. Se confirma sarcoma sinovial.")
    assert covered(cas) == ["sarcoma sinovial"]
    for step in ("crf", "bilstm", "tagger"):
        assert [(span.begin, span.end) for span in candidates(cas, step)] == [(29, 45)]


def test_a_model_with_averaged_bilstms_that_read_surroundings_and_a_coder_with_precedents():
    cas = Pipeline.load(ROOT / "tests/stored/2/pipeline.yaml")("No tiene fiebre. Se confirma melanoma metastásico.")
    assert [(m.get_covered_text(), m.code) for m in mentions(cas)] == [("melanoma metastásico", "8720/6")]
