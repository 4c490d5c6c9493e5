import json
from pathlib import Path

import pytest
from cassis import load_cas_from_xmi, load_typesystem
from support import LABEL, REPORT, SHARED, annotated, cli, covered, needs_shared, read_one, span_of, write

from cantemist_uima.core.ctakes import DISORDER, PREFIX
from cantemist_uima.core.locations import TYPESYSTEMS
from cantemist_uima.core.mentions import mentions
from cantemist_uima.formats.uima.ctakes import write_ctakes

TEXT = REPORT + "Madre con posible melanoma."


def to_ctakes(source=None, out="out"):
    cli("run", "default", source or write(Path("a.txt"), TEXT), "--to", "ctakes", "-o", out)
    return load_cas_from_xmi(Path(out, "a.xmi"), load_typesystem(TYPESYSTEMS / "ctakes.xml"))


def test_mentions_become_disorders():
    cas = to_ctakes()
    found = [
        (m.typeID, m.polarity, m.uncertainty, m.subject, m.ontologyConceptArr.elements[0].code)
        for m in cas.select(DISORDER)
    ]
    assert found == [
        (2, 1, 0, "patient", "8500/3"),
        (2, -1, 0, "patient", "8000/6"),
        (2, 1, 1, "family_member", "8720/3"),
    ]
    assert cas.select(f"{PREFIX}structured.DocumentID")[0].documentID == "a"
    assert [
        len(cas.select(PREFIX + name)) for name in ("textspan.Segment", "textspan.Sentence", "syntax.BaseToken")
    ] == [1, 3, 18]


def test_an_english_document_is_marked_as_english():
    cli(
        "run",
        "registry",
        write(Path("a.txt"), "The biopsy shows a melanoma of the back."),
        "--to",
        "ctakes",
        "-o",
        "out",
    )
    assert 'language="en"' in Path("out/a.xmi").read_text("utf-8")


def test_a_second_run_adds_no_second_set():
    first = to_ctakes()
    assert len(to_ctakes("out", "again").select_all_fs()) == len(first.select_all_fs())
    cli("convert", "again", "-o", "converted", "--to", "ctakes")
    assert Path("converted/a.xmi").read_text("utf-8").count("<refsem:OntologyConcept") == 3


def test_disorders_are_scored_and_fused():
    to_ctakes()
    cli("run", "default", "a.txt", "--to", "brat", "-o", "gold")
    assert json.loads(cli("evaluate", "gold", "out", "--json").stdout)["norm"]["f1"] == 1
    fusion = {"annotator": "fusion", "params": {"sources": ["ctakes", "regex"], "strategy": "intersection"}}
    steps = json.dumps([{"annotator": "ctakes", "params": {"label": LABEL}}, "regex", fusion])
    cli("run", write(Path("fused.yaml"), f"bundled: regex\nsteps: {steps}"), "out", "-o", "fused")
    assert covered(read_one(Path("fused"))) == ["carcinoma ductal infiltrante", "metástasis", "melanoma"]


@pytest.mark.parametrize("subject", ["other", "donor_other"])
def test_only_tumours_are_disorders_and_doubt_needs_no_polarity(subject, caplog):
    text = "Posible melanoma de piel, pT1."
    spans = [span_of(text, "melanoma"), span_of(text, "piel", "SITE"), span_of(text, "pT1", "TNM", value="pT1")]
    cas = annotated(text, spans)
    mentions(cas)[0].uncertain, mentions(cas)[0].subject = True, subject
    write(Path("in/a.xmi"), write_ctakes(cas, "a", "a"))
    write(Path("in/TypeSystem.xml"), (TYPESYSTEMS / "ctakes.xml").read_bytes())
    (found,) = mentions(read_one(Path("in")))
    assert (found.get_covered_text(), found.negated, found.uncertain, found.subject) == (
        "melanoma",
        None,
        True,
        "other",
    )
    assert "left out: SITE, TNM" in caplog.text


@needs_shared
def test_our_subset_agrees_with_the_real_type_system():
    real = load_typesystem(SHARED / "interop/ctakes/TypeSystem.xml")
    for own in load_typesystem(TYPESYSTEMS / "ctakes.xml").get_types():
        theirs = real.get_type(own.name)
        assert own.supertype.name == theirs.supertype.name
        for feature in own.features:
            other = theirs.get_feature(feature.name)
            assert (feature.rangeType.name, bool(feature.multipleReferencesAllowed)) == (
                other.rangeType.name,
                bool(other.multipleReferencesAllowed),
            )
