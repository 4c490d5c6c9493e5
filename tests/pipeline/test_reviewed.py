"""A reviewed document's annotations are final, and only what is empty is filled in."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import LABEL, ROOT, SHARED, annotated, cli, covered, needs_shared, span_of, write

from cantemist_uima import CantemistError, Pipeline, mentions
from cantemist_uima.core.cas import add
from cantemist_uima.core.labels import SITE, STAGE
from cantemist_uima.core.mentions import add_mention, is_own
from cantemist_uima.core.typesystem import MENTION
from cantemist_uima.formats.tables.rows import mention_rows

TEXT = "Carcinoma ductal infiltrante de mama izquierda, estadio IIB. No hay metástasis. Se descarta un bultoma.\n"
STATE = ("begin", "end", "label", "code", "value", "negated", "uncertain", "subject")


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


def state(cas):
    return [[mention.get(name) for name in STATE] for mention in mentions(cas)]


def rows(*arguments):
    result = cli("run", *arguments, "-o", "out.jsonl")
    return [json.loads(line) for line in Path("out.jsonl").read_text("utf-8").splitlines()], result.stderr


def test_what_a_person_did_is_kept_and_told_from_the_rest(default):
    cas = default(TEXT)
    carcinoma, metastasis = mentions(cas)[:2]
    for other in mentions(cas)[2:]:
        cas.remove(other)
    carcinoma.code, metastasis.negated = "8520/3", False
    add_mention(cas, span_of(TEXT, "bultoma"))
    for _ in range(2):
        found = mention_rows(default(cas, reviewed=True), "a")
        assert [(row["text"], row["negated"], row["set_by_person"]) for row in found] == [
            ("Carcinoma ductal infiltrante", False, "code"),
            ("metástasis", False, "negated"),
            ("bultoma", True, "span label"),
        ]
        assert (found[0]["code"], found[0]["code_confidence"]) == ("8520/3", None) and "lobul" in found[0][
            "term"
        ].lower()
        assert found[1]["confidence"] and found[2]["code"]


def test_brat_gives_the_same_record_without_its_meta_file():
    report = "Carcinoma ductal de mama izquierda.\nDIAGNÓSTICO: carcinoma ductal del cuadrante superoexterno de mama.\n"
    cli("run", "registry", write(Path("a.txt"), report), "-o", "with", "--to", "brat")
    write(Path("with/a.ann"), Path("with/a.ann").read_text("utf-8").replace("8500/3", "8520/3", 1))
    for suffix in ("txt", "ann"):
        write(Path(f"without/b.{suffix}"), Path(f"with/a.{suffix}").read_bytes())
    found, _ = rows("registry", "with", "without", "--reviewed", "--per-tumour")
    assert [(row["histology"], row["site"], row["set_by_person"]) for row in found] == [
        ("8520", "C50.4", "histology behaviour")
    ] * 2


def test_an_emptied_code_is_filled_in_and_is_not_the_persons(default):
    cas = default(TEXT)
    mentions(cas)[0].code = None
    row = mention_rows(default(cas, reviewed=True), "a")[0]
    assert (row["code"], row["set_by_person"]) == ("8500/3", None)


def test_an_untouched_mention_keeps_its_code_under_another_coder(default):
    cas = default(TEXT)
    terms = write(Path("terms.tsv"), "8521/3\tcarcinoma ductal infiltrante\n")
    other = Pipeline.load("fast", settings={"coder.terms": terms})
    assert mentions(other(TEXT))[0].code == "8521/3"
    assert mentions(other(cas, reviewed=True))[0].code == "8500/3" and is_own(mentions(cas)[0])


@settings(max_examples=25)
@given(st.data())
def test_no_deleted_mention_comes_back_and_no_other_changes(registry, data):
    cas = registry(TEXT)
    for mention in data.draw(st.lists(st.sampled_from(range(len(mentions(cas)))), unique=True).map(sorted))[::-1]:
        cas.remove(mentions(cas)[mention])
    for mention in mentions(cas):
        mention.negated = data.draw(st.booleans())
    expected = state(cas)
    assert state(registry(cas, reviewed=True)) == expected


def test_a_correction_in_any_layer_changes_the_tumour(registry):
    cas = registry(TEXT)
    mentions(cas, SITE)[0].code, mentions(cas, STAGE)[0].value = "C50.4", "IIIA"
    (tumour,) = registry.rows(cas, "tumour", reviewed=True)
    assert (tumour["site"], tumour["stage"], tumour["histology"]) == ("C50.4", "IIIA", "8500")
    assert {"site", "stage"} == set(tumour["set_by_person"].split())


@pytest.mark.parametrize(
    ("label", "feature", "standard", "spellings"),
    [
        (LABEL, "code", "8520/3", ["M-8520/3", " 8520 / 3 ", "85203", "m8520-3", "8520/3 (lobulillar)"]),
        (LABEL, "code", "8520/32/H", ["8520/32/h"]),
        (LABEL, "subject", "family_member", ["Familiar", "family member"]),
        (SITE, "code", "C50.4", ["c50.4", "C504", "C50,4", "C50.4 mama"]),
        ("LATERALITY", "value", "right", ["Right", "derecho", "DERECHA"]),
        (STAGE, "value", "IIIA", ["iiia", "3a", "III-A", "estadio III A"]),
        ("TNM", "value", "pT3 pN1 M0", ["pt3 n1 m0", "pT3N1M0"]),
        ("GRADE", "value", "3", ["G3", "III", "grado 3"]),
        ("MARKER", "code", "her2", ["HER-2"]),
        ("MARKER", "value", "wild_type", ["no mutado", "Wild-type"]),
        ("MARKER", "value", "12.5", ["12,5 %"]),
    ],
)
def test_what_a_person_types_takes_its_standard_form(default, label, feature, standard, spellings):
    for typed in spellings:
        cas = annotated(TEXT, [span_of(TEXT, "bultoma", label)])
        setattr(mentions(cas)[0], feature, typed)
        assert mentions(default(cas, reviewed=True))[0].get(feature) == standard


@pytest.mark.parametrize("typed", ["8520", "8520/5", "8520/333", "revisar"])
def test_a_code_that_cannot_be_read_does_not_lose_the_tumour_in_silence(default, typed):
    with pytest.raises(CantemistError, match="mention at 0-9: its code is not of the form 8500/3"):
        default(annotated(TEXT, [span_of(TEXT, "Carcinoma", code=typed)]), reviewed=True)


def test_layers_that_were_never_looked_for_are_added(default, registry):
    cas = default(TEXT)
    cas.remove(mentions(cas)[1])
    expected = [mention.get_covered_text() for mention in mentions(cas)]
    registry(cas, reviewed=True)
    assert [mention.get_covered_text() for mention in mentions(cas, LABEL)] == expected
    assert [mention.value for mention in mentions(cas, STAGE)] == ["IIB"]


def test_without_a_record_of_steps_nothing_is_added_but_values_are_filled_in(registry):
    cas = annotated(TEXT, [span_of(TEXT, "Carcinoma ductal"), span_of(TEXT, "estadio IIB", STAGE)])
    for _ in range(2):
        assert [(m.code, m.value) for m in mentions(registry(cas, reviewed=True))] == [("8500/3", None), (None, "IIB")]


def test_a_run_says_that_a_file_with_tumours_only_gets_no_sites(caplog):
    cas = Pipeline.load("registry")(annotated(TEXT, [span_of(TEXT, "Carcinoma ductal")]), reviewed=True)
    assert covered(cas) == ["Carcinoma ductal"] and "No site, stage or other finding is added" in caplog.text


@pytest.mark.parametrize("reviewed", [False, True])
@pytest.mark.parametrize(("subject", "negated"), [(None, True), ("patient", False)])
def test_javas_false_is_a_status_only_beside_a_subject(default, subject, negated, reviewed):
    cas, span = default(TEXT), span_of(TEXT, "bultoma")
    java = {"confidence": 0.0, "code_confidence": 0.0, "negated": False, "uncertain": False, "historical": False}
    added = add(cas, MENTION, begin=span.begin, end=span.end, label=LABEL, code="8000/1", subject=subject, **java)
    default(cas, reviewed=reviewed)
    assert (added.negated, added.confidence, added.code) == (negated, None, "8000/1")


def test_a_correction_to_xmi_of_type_system_1():
    stored = (ROOT / "tests/stored/1/xmi/note.xmi").read_text("utf-8")
    (row,), _ = rows("fast", write(Path("a.xmi"), stored.replace('code="8000/6"', 'code="8010/6"')), "--reviewed")
    assert row["code"] == "8010/6" and "code" in row["set_by_person"].split()


def test_brat_is_final_with_the_flag_and_said_to_be_ignored_without_it():
    write(Path("in/a.txt"), TEXT)
    write(Path("in/a.ann"), "T1\tMORFOLOGIA_NEOPLASIA 0 9\tCarcinoma\n")
    found, said = rows("fast", "in", "--reviewed")
    assert [(row["text"], row["code"]) for row in found] == [("Carcinoma", "8010/3")] and "--reviewed" not in said
    found, said = rows("fast", "in", "--quiet", "--overwrite")
    assert len(found) > 1 and "--reviewed" in said


@needs_shared
@pytest.mark.parametrize("flags", [[], ["--reviewed"]], ids=str)
def test_files_that_inception_wrote(flags):
    found, _ = rows("fast", SHARED / "cases/files/added-in-inception.xmi", *flags)
    assert [(row["negated"], row["confidence"]) for row in found if row["begin"] == 70] == [(True, None)]
    found, _ = rows("fast", SHARED / "cases/files/stacked-suggestion.xmi", *flags)
    assert [(row["label"], row["code"]) for row in found if row["begin"] == 28] == [(LABEL, "8520/3")]


def test_a_stacked_suggestion_goes_to_the_layer_that_its_code_is_of(default):
    cas = annotated("Melanoma", [span_of("Melanoma", "Melanoma", label) for label in (LABEL, SITE)])
    for code in ("C44.9", "8721/3"):
        add(cas, MENTION, begin=0, end=8, code=code)
    assert [(m.label, m.code) for m in mentions(default(cas, reviewed=True))] == [(LABEL, "8721/3"), (SITE, "C44.9")]
    assert covered(cas) == ["Melanoma"] * 2
