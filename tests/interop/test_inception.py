import json
from itertools import pairwise
from pathlib import Path

import pytest
from lxml import etree
from support import DEV, REPORT, SHARED, annotated, cli, covered, needs_shared, read_all, read_one, span_of, write
from xmi_comparison import structures

from cantemist_uima import Span, mentions
from cantemist_uima.core.cas import add, add_offsets
from cantemist_uima.core.facts import Facts, facts_of, set_facts
from cantemist_uima.core.mentions import is_own, mention_spans
from cantemist_uima.core.new_mentions import add_mentions
from cantemist_uima.core.typesystem import MENTION, SENTENCE, TOKEN, own_typesystem
from cantemist_uima.formats.options import Layer
from cantemist_uima.formats.uima.structures import unindexed
from cantemist_uima.formats.uima.xmi_writer import write_xmi

INTEROP = SHARED / "interop"


def assert_passes_cas_doctor(cas):
    for name in (TOKEN, SENTENCE):
        offsets = sorted((item.begin, item.end) for item in cas.select(name))
        assert (
            offsets and all(begin < end for begin, end in offsets) and all(a[1] <= b[0] for a, b in pairwise(offsets))
        )
    for mention in mentions(cas):
        assert mention.begin <= mention.end and mention.get_covered_text() == mention.get_covered_text().strip()
        assert all(any(s.begin <= edge <= s.end for s in cas.select(SENTENCE)) for edge in (mention.begin, mention.end))
    assert not unindexed(cas) and len(cas.select("uima.tcas.DocumentAnnotation")) == len(cas.views) == 1
    assert {item.type.name for item in cas.select_all_fs() if item.type.name.startswith("cantemist")} <= {MENTION}


def test_output_passes_the_cas_doctor_and_the_layer_holds_every_feature():
    write(Path("in/a.txt"), REPORT)
    write(Path("in/a.ann"), "T1\tORO 3 10\tbiopsia\n")
    cli("run", "default", "in", "--to", "inception")
    assert_passes_cas_doctor(read_one(Path("out")))
    (layer,) = json.loads(Path("out/inception-layer.json").read_text("utf-8"))
    assert [feature["name"] for feature in layer["features"]] == [
        f.name for f in own_typesystem().get_type(MENTION).features
    ]
    assert [tag["tag_name"] for tag in layer["features"][0]["tag_set"]["tags"]] == ["MORFOLOGIA_NEOPLASIA"]


def findings():
    text = "Tumor de mama izquierda pT2 N0 M0, HER2 negativo."
    spans = [
        span_of(text, "Tumor", code="8000/1"),
        span_of(text, "mama", "SITE", code="C50.9"),
        span_of(text, "pT2 N0 M0", code="8000/3"),
        span_of(text, "pT2 N0 M0", "TNM", value="pT2 N0 M0"),
        span_of(text, "HER2 negativo", "MARKER", code="her2", value="negative"),
    ]
    cas = annotated(text, [])
    add_mentions(cas, spans)
    set_facts(cas, Facts("007", "2024-03-25", (("servicio", "AP"), ("nota", None))))
    return cas


def exported(cas):
    cli("convert", write(Path("a.xmi"), write_xmi(cas, "a")), "-o", "out", "--to", "inception")
    return {layer["uiName"]: layer for layer in json.loads(Path("out/inception-layer.json").read_bytes())}


def test_each_kind_of_finding_has_a_layer_without_stacking_and_comes_back_whole():
    layers = exported(findings())
    assert {"EntityMention", "Site", "TNM", "Marker", "Stage", "Document"} <= layers.keys()
    assert {layer["overlap_mode"] for layer in layers.values()} == {"OVERLAP_ONLY"}
    # As INCEpTION would, keep only what its layers declare.
    tree = etree.parse("out/a.xmi")
    for element in tree.getroot():
        if "cantemist" in (name := etree.QName(element)).namespace:
            declared = {feature["name"] for feature in layers[name.localname]["features"]}
            assert {key for key in element.attrib if "}" not in key} <= declared | {"sofa", "begin", "end"}
    back = read_one(Path("out"))
    assert mention_spans(back) == mention_spans(findings()) and all(map(is_own, mentions(back)))
    assert facts_of(back) == facts_of(findings())


def test_corrections_on_those_layers_come_back():
    exported(findings())
    tree = etree.parse("out/a.xmi")
    tree.find("{*}Site").set("code", "C50.4")
    tree.find("{*}Document").set("date", "1/2/2024")
    tree.write("out/a.xmi")
    back = read_one(Path("out"))
    assert [(m.label, m.code) for m in mentions(back) if not is_own(m)] == [("SITE", "C50.4")]
    assert facts_of(back).date == "2024-02-01"
    tree.find("{*}Document").set("date", "ayer")
    tree.write("out/a.xmi")
    assert "date on its layer Document" in cli("convert", "out", "-o", "t.csv", status=1).stderr


def test_a_layer_allows_stacking_only_if_its_mentions_need_it():
    layers = exported(annotated("Un tumor", [Span(3, 8, "A"), Span(3, 8, "B")]))
    assert layers["EntityMention"]["overlap_mode"] == "ANY_OVERLAP" and len(mentions(read_one(Path("out")))) == 2


def test_what_the_cas_doctor_would_refuse_is_mended_and_told():
    cas = annotated("Un\xa0tumor raro", [Span(2, 9, "X")])
    add_offsets(cas, TOKEN, [(0, 2), (0, 1), (3, 3), (3, 8)])
    add(cas, "uima.tcas.DocumentAnnotation", begin=0, end=1)
    result = cli("convert", write(Path("a.xmi"), write_xmi(cas, "a")), "-o", "out", "--to", "inception")
    assert_passes_cas_doctor(read_one(Path("out")))
    assert covered(read_one(Path("out"))) == ["tumor"] and result.stderr.count("for INCEpTION") == 3


def test_a_trip_through_java_is_not_taken_for_a_correction():
    cli("run", "crf", write(Path("a.txt"), REPORT), "--to", "inception")
    tree = etree.parse("out/a.xmi")
    for element in tree.iterfind("{*}EntityMention"):
        element.attrib.update(
            {"negated": "false", "uncertain": "false", "code_confidence": "0.0", "confidence": "0.98999"}
        )
    tree.write("out/a.xmi")
    assert [is_own(mention) for mention in mentions(read_one(Path("out")))] == [True, True]


@needs_shared
def test_the_layer_has_the_fields_of_a_real_one():
    cli("run", "default", "--to", "inception")
    ours, real = (
        json.loads(f.read_text("utf-8"))[0]
        for f in (Path("out/inception-layer.json"), *INTEROP.glob("inception/layer_json/*"))
    )
    assert ours.keys() <= real.keys() and ours["features"][0].keys() <= real["features"][0].keys()
    assert ours["features"][0]["tag_set"].keys() == real["features"][0]["tag_set"].keys()


@needs_shared
def test_a_corpus_keeps_every_span_and_code_through_inception_xmi():
    cli("convert", DEV, "-o", "xmi", "--to", "inception")
    cli("convert", "xmi", "-o", "brat", "--to", "brat")
    before, after = (
        {n: (cas.sofa_string, mention_spans(cas)) for n, cas in read_all(p).items()} for p in (DEV, Path("brat"))
    )
    assert before == after and len(after) == 250
    for file in sorted(Path("xmi").glob("*.xmi"))[:25]:
        assert_passes_cas_doctor(read_one(file))


@needs_shared
@pytest.mark.parametrize("file", sorted(INTEROP.rglob("*.xmi")), ids=lambda file: f"{file.parent.name}/{file.name}")
def test_each_real_xmi_file_stays_intact_or_is_refused(file):
    if file.name in ("medications_001.txt.xmi", "test_no_preferred_text.xmi", "stackedrel1.xmi"):
        assert "--typesystem" in cli("run", "default", file, status=1).stderr
        assert "dropped as undeclared" in cli("run", "default", file, "--drop-undeclared").stderr
    else:
        cli("run", "default", file)
        before, after = structures(file), structures(Path("out", file.name))
        for key, (_, features, *_) in before.items():
            # The one value that a run sets in another tool's structure.
            if after[key][0].endswith(("}DocumentAnnotation", "}DocumentMetaData")) and "language" in after[key][1]:
                features["language"] = after[key][1]["language"]
                assert len(features["language"]) == 2
        assert before.items() <= after.items()
    assert read_one(Path("out")).select(TOKEN)


@needs_shared
def test_a_real_json_cas_stays_intact():
    file = INTEROP / "inception/json_curation/CURATION_USER.json"
    cli("run", "default", file, "--to", "json-cas")
    before, after = (
        {i["%ID"]: i for i in json.loads(f.read_text("utf-8"))["%FEATURE_STRUCTURES"]}
        for f in (file, Path("out", file.name))
    )
    (document,) = (key for key, item in before.items() if "language" in item)
    assert len(after[document]["language"]) == 2
    before[document]["language"] = after[document]["language"]
    # An empty array may be written with or without its list of elements.
    assert all({"%ELEMENTS": []} | after[key] == {"%ELEMENTS": []} | item for key, item in before.items())


@needs_shared
def test_real_project_exports():
    project = INTEROP / "inception/project_zip_json/project.zip"
    assert "15 documents" in cli("run", "default", project).stderr
    labels = {
        mention.label for cas in read_all(project, layer=Layer("PHI", "kind")).values() for mention in mentions(cas)
    }
    assert {"DATE", "NAME_PATIENT"} <= labels
    old = INTEROP / "inception/project_zip_webanno/project.zip"
    assert "export the project again with UIMA CAS XMI" in cli("run", "default", old, "-o", "old", status=1).stderr
