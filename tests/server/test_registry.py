"""Batches, and a project with the layers that we export, against a server of `registry`."""

from pathlib import Path

import pytest
from cassis import load_cas_from_xmi
from lxml import etree
from serving import serving
from support import cli, write

from cantemist_uima.formats.uima.xml import parse_typesystem

BIOPSY = "Biopsia de mama izquierda: carcinoma ductal infiltrante pT2 pN0 M0. HER2 negativo."
MENTION, SITE = "cantemist.type.EntityMention", "cantemist.inception.Site"


@pytest.fixture(scope="module")
def ask():
    with serving("registry") as client:
        yield client


def test_a_batch_gives_rows_for_each_mention_document_or_tumour(ask):
    documents = [
        {"id": 1, "patient": 77, "date": "25/03/2024", "text": BIOPSY},
        {
            "id": "2",
            "patient": "77",
            "date": "2024-05-02",
            "text": "Carcinoma ductal de mama izquierda, en tratamiento.",
        },
        {"id": 2, "text": "Repetida."},
        {"patient": "88", "date": "pronto", "text": "Sin hallazgos."},
    ]
    reply = ask("/annotate", {"documents": documents, "per": "tumour"})[1]
    assert [(r["patient"], r["reportable"], r["date"], r["histology"]) for r in reply["tumours"]] == [
        ("77", True, "2024-03-25", "8500"),
        ("88", False, None, None),
    ]
    assert [[item["document"] for item in reply[key]] for key in ("failures", "warnings")] == [["2"], ["4"]]
    assert [row["document"] for row in ask("/annotate?per=document", documents)[1]["documents"]] == ["1", "2", "4"]
    assert {row["patient"] for row in ask("/annotate", documents)[1]["mentions"]} == {"77"}
    assert ask("/annotate", documents[0])[1]["mentions"][0]["document"] == "1"


def test_a_large_batch_gives_what_its_parts_give(ask):
    documents = [{"id": n, "text": BIOPSY + " " * 3000} for n in range(20)]
    whole, *parts = (ask("/annotate", some)[1]["mentions"] for some in (documents, documents[:9], documents[9:]))
    assert whole == parts[0] + parts[1] != []


def project(text, layer, feature, change=lambda tree: None):
    """A request for a document that was annotated by us, uploaded, and then changed."""
    cli("run", "registry", write(Path("a.txt"), text), "--to", "inception", "--overwrite")
    system = parse_typesystem(Path("out/TypeSystem.xml").read_bytes())
    for name in ("inception_internal_predicted", f"{feature}_correction"):
        system.create_feature(layer, name, "uima.cas.Boolean")
    change(tree := etree.parse("out/a.xmi"))
    document = {"xmi": etree.tostring(tree, encoding="unicode")}
    metadata = {"layer": layer, "feature": feature}
    return {"typeSystem": system.to_xml(), "document": document, "documents": [document], "metadata": metadata}


def suggested(ask, body):
    status, reply = ask("/predict", body)
    assert status == 200, reply
    layer, feature = body["metadata"]["layer"], body["metadata"]["feature"]
    found = load_cas_from_xmi(reply["document"], parse_typesystem(body["typeSystem"].encode())).select(layer)
    return {(i.get(feature), bool(i.get(f"{feature}_correction"))) for i in found if i.inception_internal_predicted}


@pytest.mark.parametrize(
    ("layer", "feature", "value"),
    [
        (SITE, "code", "C50.9"),
        ("cantemist.inception.TNM", "value", "pT2 pN0 M0"),
        ("cantemist.inception.Marker", "code", "her2"),
        ("cantemist.inception.Marker", "value", "negative"),
        (MENTION, "label", "MORFOLOGIA_NEOPLASIA"),
    ],
)
def test_each_layer_gets_its_own_findings(ask, layer, feature, value):
    assert suggested(ask, project(BIOPSY, layer, feature)) == {(value, False)}


def test_a_differing_suggestion_is_a_correction_unless_a_person_overruled_us(ask):
    def recode(tree):
        tree.find("{*}Site").set("code", "C50.4")

    def by_hand(tree):
        recode(tree)
        del tree.find("{*}Site").attrib["stamp"]

    assert suggested(ask, project(BIOPSY, SITE, "code", by_hand)) == {("C50.9", True)}
    assert suggested(ask, project(BIOPSY, SITE, "code", recode)) == {("C50.9", False)}


def test_only_peoples_work_is_learnt(ask):
    text = "Se confirma un melanoma de mama."
    untouched = project(text, MENTION, "code")
    assert ask("/train", untouched)[0] == 204 and ask.trained().startswith("skipped")
    corrected = project(text, MENTION, "code", lambda tree: tree.find("{*}EntityMention").set("code", "8721/3"))
    corrected["documents"] += untouched["documents"] * 5
    assert ask("/train", corrected)[0] == 204 and ask.trained() == "succeeded"
    assert suggested(ask, project("Tiene un melanoma de mama.", MENTION, "code")) == {("8721/3", True)}
