"""BRAT holds all that a person reviews, and all that other tools wrote."""

from pathlib import Path

import pytest
from support import LABEL, ROOT, annotated, cli, read_one, span_of, write

from cantemist_uima.core.cas import add, new_cas
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import Facts, facts_of, set_facts
from cantemist_uima.core.mentions import add_mention, is_own, mark_as_own, mentions, values_set_by_person
from cantemist_uima.core.typesystem import MENTION, STEP
from cantemist_uima.formats.brat.configuration import annotation_conf, declarations
from cantemist_uima.formats.brat.meta import StoredMention
from cantemist_uima.formats.brat.writing import brat_files, write_brat

TEXT = "Sin sarcoma de mama. Madre con melanoma. HER2 negativo, Ki-67 del 20 %, Gleason 3+4."
FOUND = [
    ("sarcoma de mama", LABEL, {"code": "8800/3", "score": 0.9}, {"negated": True, "section": "diagnostico"}),
    ("mama", "SITE", {"code": "C50.9"}, {"uncertain": True}),
    ("melanoma", LABEL, {"code": "8720/3"}, {"subject": "family_member", "historical": True, "term": "Melanoma"}),
    ("HER2 negativo", "MARKER", {"code": "her2", "value": "negative"}, {}),
    ("Ki-67 del 20 %", "Ki 67", {"value": "20"}, {}),
    ("Gleason 3+4", "GLEASON", {"value": "3+4=7"}, {}),
]
OTHERS = f"""T7\t{LABEL} 4 11\tsarcoma
#1\tAnnotatorNotes T7\t8800/3, por confirmar
T3\t{LABEL} 31 39\tmelanoma
T4\tHallazgo 0 3\tSin
#2\tAnnotatorNotes T3\tver la biopsia
A1\tCerteza T7 Alta
R1\tCoincide Arg1:T7 Arg2:T3\t
E1\tHallazgo:T4 Tema:T7 Tema2:T3
A2\tRevisado E1
*\tIgual T7 T3
N1\tReference T3 SCT:372244006\tmelanoma
T9\tMarca 3 3\t
"""


def tagged():
    cas = new_cas(TEXT, "a")
    set_facts(cas, Facts("007", "2024-03-05"))
    add(cas, STEP, name="tagger", annotator="crf")
    for words, label, values, features in FOUND:
        status = {"negated": False, "uncertain": False, "historical": False, "subject": "patient"}
        mark_as_own(add_mention(cas, span_of(TEXT, words, label, source="tagger", **values), **status | features))
    return cas


def reviewed(*edits, without=None):
    for extension, content in brat_files(tagged(), "a").items():
        for old, new in edits if extension == ".ann" else ():
            assert old in content
            content = content.replace(old, new)
        if extension != without:
            write(Path(f"in/a{extension}"), content)
    return read_one(Path("in"), reviewed=True)


def features(cas, names=StoredMention.model_fields):
    return [{name: getattr(mention, name) for name in names} for mention in mentions(cas)]


def test_an_untouched_file_gives_back_every_feature():
    cas = reviewed()
    assert features(cas) == features(tagged()) and all(map(is_own, mentions(cas)))
    assert (facts_of(cas), [step.name for step in cas.select(STEP)]) == (Facts("007", "2024-03-05"), ["tagger"])
    declared = {feature.name for feature in cas.typesystem.get_type(MENTION).all_features}
    assert declared - StoredMention.model_fields.keys() == {"sofa", "fragments"}


def test_the_ann_file_alone_has_codes_values_and_status():
    names = ("begin", "end", "code", "value", "negated", "uncertain", "historical", "subject")
    assert features(reviewed(without=".meta"), names) == features(tagged(), names)


@pytest.mark.parametrize(
    ("old", "new", "position", "changed"),
    [
        ("A1\tNegated T1\n", "", 0, {"negated": False}),
        ("8800/3", "8890/3 según el patólogo", 0, {"code": "8890/3"}),
        ("4 19\tsarcoma de mama", "4 11\tsarcoma", 0, {"span": None}),
        ("T3 family_member", "T3 other", 2, {"subject": "other"}),
        ("her2 = negative", "her2=positive", 3, {"value": "positive"}),
        ("= 20", "25", 4, {"value": "25"}),
        ("3+4=7", "4 + 3 = 7", 5, {"value": "4 + 3 = 7"}),
    ],
)
def test_what_a_person_changes_can_be_told(old, new, position, changed):
    found = mentions(reviewed((old, new)))
    mention = found.pop(position)
    assert values_set_by_person(mention) == list(changed) and all(map(is_own, found))
    assert {name: mention.get(name) for name in changed} == changed


def test_a_span_made_anew_is_unjudged_and_a_deleted_one_may_leave_its_note(caplog):
    new, *rest = mentions(reviewed((f"T1\t{LABEL} 4 19\tsarcoma de mama", f"T9\t{LABEL} 4 11\tsarcoma")))
    assert (new.code, new.negated, new.subject, new.stamp, len(rest)) == (None, None, None, None, 5)
    assert "about a span that the file does not have" in caplog.text


@pytest.mark.parametrize(("name", "content"), [("a.txt", TEXT + " Fin."), ("a.meta", "{")])
def test_a_meta_file_that_does_not_fit_is_refused(name, content):
    reviewed()
    write(Path("in", name), content)
    with pytest.raises(DocumentError, match=r"the \.meta file beside it"):
        read_one(Path("in"))


def others():
    write(Path("in/a.txt"), TEXT)
    return write(Path("in/a.ann"), OTHERS)


def test_others_lines_survive_xmi_and_json(caplog):
    assert [mention.code for mention in mentions(read_one(others()))] == [None, "8800/3", None]
    assert "line 5: it gives no code" in caplog.text and "line 12: the span is empty" in caplog.text
    for source, to in (("in", "xmi"), ("xmi", "json-cas"), ("json-cas", "brat")):
        cli("convert", source, "-o", to, "--to", to)
    written = Path("brat/a.ann").read_text("utf-8").replace("#7", "#1")
    assert sorted(written.splitlines()) == sorted(OTHERS.splitlines())
    assert "Certeza\tArg:<ENTITY>, Value:Alta" in Path("brat/annotation.conf").read_text("utf-8")


def test_lines_about_a_removed_mention_go_with_it(caplog):
    cas = read_one(others())
    cas.remove(mentions(cas)[2])
    add_mention(cas, span_of(TEXT, "mama", "SITE"))
    assert [line.split("\t")[0] for line in write_brat(cas).splitlines()] == ["T4", "T7", "#7", "T1", "A1", "T9"]
    assert "6 lines are about spans that are gone" in caplog.text


def test_the_configuration_declares_all_that_the_files_use():
    assert annotation_conf([declarations(OTHERS), None]).split("\n\n") == [
        f"[entities]\n{LABEL}\nMarca",
        "[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\nCoincide\tArg1:<ANY>, Arg2:<ANY>\n"
        "Igual\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive",
        "[events]\nHallazgo\tTema*:<ANY>",
        "[attributes]\nNegated\tArg:<ENTITY>\nUncertain\tArg:<ENTITY>\nHistorical\tArg:<ENTITY>\n"
        "Subject\tArg:<ENTITY>, Value:patient|family_member|other\nCerteza\tArg:<ENTITY>, Value:Alta\n"
        "Revisado\tArg:<EVENT>\n",
    ]


@pytest.mark.parametrize(("end", "offsets"), [("\n", "3 10;11 17"), ("\r\n", "3 10;12 18")])
def test_a_span_across_a_line_break_is_written_in_fragments(end, offsets):
    text = f"Un linfoma{end}difuso."
    assert write_brat(annotated(text, [span_of(text, text[3:-1], "X")])) == f"T1\tX {offsets}\tlinfoma difuso\n"


def test_brat_leaves_a_cr_inside_a_fragment():
    write(Path("in/a.txt"), "Linfoma\r\ndifuso")
    (mention,) = mentions(read_one(write(Path("in/a.ann"), "T1\tX 0 8;9 15\tLinfoma\r difuso\n")))
    assert (mention.begin, mention.end, mention.fragments) == (0, 15, None)


def test_a_stored_meta_file_of_version_1_opens_whole():
    cas = read_one(ROOT / "tests/stored/brat-meta-1")
    assert facts_of(cas) == Facts("007", "2024-03-05") and all(map(is_own, mentions(cas)))
    assert features(cas, ("code", "confidence", "section", "negated"))[0] == {
        "code": "8800/3",
        "confidence": 0.9,
        "section": "diagnostico",
        "negated": True,
    }
    assert [mention.value for mention in mentions(cas)[3:]] == ["negative", "20", "3+4=7"]
