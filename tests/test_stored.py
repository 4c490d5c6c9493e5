"""Files that a release wrote keep opening. Those under stored/ are never regenerated."""

from pathlib import Path

import pytest
from support import ROOT, cli, covered, read_one

from cantemist_uima import Pipeline, mentions
from cantemist_uima.core.cas import candidates, text_of
from cantemist_uima.core.facts import Facts, facts_of
from cantemist_uima.core.mentions import is_own, values_set_by_person
from cantemist_uima.core.typesystem import STEP, TOKEN_SCORES, TUMOUR

VERSION_1 = ROOT / "tests/stored/1"
RELEASE = ROOT / "tests/stored/0402feb"
TYPES_2 = ROOT / "tests/stored/types-2"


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


def judged(cas):
    return [(m.get_covered_text(), m.code, m.negated, m.subject, m.section) for m in mentions(cas)]


RELEASE_MENTIONS = [
    ("Carcinoma ductal infiltrante", "8500/3", False, "patient", "diagnostico"),
    ("melanoma", "8720/3", False, "family_member", "diagnostico"),
    ("metástasis", "8000/6", True, "patient", "diagnostico"),
]


@pytest.mark.parametrize("file", ["xmi/note.xmi", "json/note.json"])
def test_the_releases_documents_open_whole_and_can_be_run_over(file, default):
    cas = read_one(RELEASE / file)
    assert judged(cas) == RELEASE_MENTIONS and all(map(is_own, mentions(cas)))
    assert len(candidates(cas, "crf")) == 3 and len(cas.select(STEP)) == 8 and cas.select(TOKEN_SCORES)
    assert judged(default(cas)) == RELEASE_MENTIONS


def test_a_copy_of_the_releases_default_yaml_still_runs_its_transformer():
    cas = Pipeline.load(RELEASE / "default.yaml")(text_of(read_one(RELEASE / "xmi")))
    assert judged(cas) == RELEASE_MENTIONS and {m.source for m in mentions(cas)} == {"crf+bilstm+tagger"}


@pytest.mark.parametrize("pipeline", ["fast", RELEASE / "model/pipeline.yaml"], ids=["fast", "its own"])
def test_a_model_that_the_release_trained_on_another_label_still_codes(pipeline):
    (row,) = Pipeline.load(pipeline, model=RELEASE / "model").rows("Se confirma sarcoma sinovial.", "document")
    assert (row["text"], row["code"]) == ("sarcoma sinovial", "9040/3")


@pytest.mark.parametrize("file", ["xmi/note.xmi", "json/note.json"])
def test_type_system_2_with_facts_layers_a_correction_and_a_tumour(file):
    cas = read_one(TYPES_2 / file)
    assert facts_of(cas) == Facts("007", "2024-03-25", (("planta", "3B"),))
    assert [(m.code, values_set_by_person(m)) for m in mentions(cas) if not is_own(m)] == [("8520/3", ["code"])]
    assert [(m.code, m.value) for m in mentions(cas, "MARKER")] == [("ki67", "20")]
    assert [m.get_covered_text() for m in mentions(cas) if m.historical] == ["melanoma"]
    assert [(t.histology, t.site, t.laterality) for t in cas.select(TUMOUR) if t.main] == [("8520", "C50.9", "left")]


def test_an_adapted_model():
    (mention,) = mentions(Pipeline.load("fast", model=TYPES_2 / "adapted")("Otro zentrino."))
    assert mention.code == "8711/3"
