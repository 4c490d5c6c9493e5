"""Damaged input gives a sound result or an error of ours. For a long run: pytest --hypothesis-profile fuzz"""

import io
import json
import zipfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import openpyxl
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree
from report_files import column, message, pdf
from support import REPORT, annotated, span_of, write

from cantemist_uima import CantemistError, Pipeline, mentions
from cantemist_uima.annotators.adapted.rules import format_rules
from cantemist_uima.annotators.adapted.rules import read_rules as read_adapted_rules
from cantemist_uima.annotators.regex.user_patterns import UserPatterns
from cantemist_uima.core.cas import add
from cantemist_uima.core.facts import Facts, facts_of, set_facts
from cantemist_uima.core.locations import PIPELINES
from cantemist_uima.core.mentions import mark_as_own
from cantemist_uima.core.text import one_line
from cantemist_uima.core.typesystem import CONTEXT_CUE, CONTEXT_SCOPE, TOKEN_SCORES
from cantemist_uima.evaluation.coding import read_coding
from cantemist_uima.formats.brat.configuration import annotation_conf, declarations
from cantemist_uima.formats.brat.writing import brat_files
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import Document, read_annotated
from cantemist_uima.formats.inputs.facts.values import stated_facts
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.formats.uima.json_cas import write_json_cas
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.lang.lists import read_lists
from cantemist_uima.lang.terms import read_terms
from cantemist_uima.oncology.tnm import parse_tnm
from cantemist_uima.pipeline.assembly import assemble
from cantemist_uima.pipeline.spec import read_spec

TEXT = "😀 Un carcinoma ductal."
NOISE = [
    *"\t\n\r ;,:\"'#-019[](){}&*!|?<>=/\\\x00\ufeff\u0301²İ",
    "",
    "${x}",
    "null",
    "~",
    "9" * 30,
    "!!set ",
    "!!int ",
    "- ",
]
JSON_VALUES = [None, True, -1, 0, 1, 2, 10**30, 1.5, "", "x", "x.Gone", "x.Gone[]", "uima.cas.Sofa", [], [1, 99], {}]
COLUMNS = ReadOptions(patient_column="nhc", date_column="fecha", keep_columns=("id",))


@contextmanager
def only_our_errors():
    """Any other exception fails the test. So does a message that quotes the patient's text."""
    try:
        yield
    except CantemistError as error:
        message = str(error)
    else:
        return
    assert message and "carcinoma ductal" not in message


@st.composite
def damaged(draw, original):
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(original)))
        original = original[:at] + draw(st.sampled_from(NOISE)) + original[at + draw(st.integers(0, 6)) :]
    return original.encode()


@st.composite
def damaged_json(draw, original):
    """Still JSON, so that the damage gets past its parser: a value is replaced, or a key removed."""
    data = parent = json.loads(original)
    while True:
        key = draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if not (parent[key] and isinstance(parent[key], dict | list) and draw(st.integers(0, 9)) < 9):
            break
        parent = parent[key]
    if draw(st.integers(0, 4)):
        parent[key] = draw(st.sampled_from(JSON_VALUES))
    else:
        del parent[key]
    return json.dumps(data).encode()


@st.composite
def damaged_xml(draw, original):
    """Still XML: an attribute or a text is replaced, or an element removed."""
    root = etree.fromstring(original.encode())
    element, value = draw(st.sampled_from(list(root.iter())[1:])), str(draw(st.sampled_from(JSON_VALUES)))
    if not draw(st.integers(0, 4)):
        element.getparent().remove(element)
    elif not element.attrib:
        element.text = value
    elif draw(st.integers(0, 4)):
        element.set(draw(st.sampled_from(element.keys())), value)
    else:
        del element.attrib[draw(st.sampled_from(element.keys()))]
    return etree.tostring(root)


def sample():
    cas = annotated(REPORT, [span_of(REPORT, "metástasis", score=0.5, code="8000/6")])
    mark_as_own(mentions(cas)[0])
    set_facts(cas, Facts("007", "2024-03-05", (("cama", "1"),)))
    add(cas, CONTEXT_SCOPE, begin=3, end=9, cue=add(cas, CONTEXT_CUE, begin=0, end=2))
    add(cas, TOKEN_SCORES, begin=0, end=2, values=cas.typesystem.get_type("uima.cas.FloatArray")(elements=[0.5]))
    return cas


def read_and_write(document):
    """What was read must be sound enough to write again."""
    with only_our_errors():
        cas = read_annotated(document, ReadOptions())
        assert all(0 <= mention.begin <= mention.end <= len(cas.sofa_string) for mention in mentions(cas))
        assert isinstance(facts_of(cas).patient, str | None) and write_xmi(cas, "a")
        assert annotation_conf([declarations(brat_files(cas, "a")[".ann"])])


def read_file(name, content, options=COLUMNS):
    documents = list(Inputs([write(Path(name), content)], options))
    assert documents and all(d.name and "carcinoma ductal" not in (d.error or "") for d in documents)
    for document in documents:
        with only_our_errors():
            read_annotated(document, options)


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook_parts():
    book = openpyxl.Workbook()
    for row in (["id", "text", "nhc", "fecha"], [1, TEXT, 7.5, 45356]):
        book.active.append(row)
    book.active["D2"].number_format = "dd/mm/yyyy"
    book.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


XMI, BRAT, WORKBOOK = write_xmi(sample(), "a"), brat_files(sample(), "a"), workbook_parts()
OWN_TYPE = {"x.Mark": {"%SUPER_TYPE": "uima.tcas.Annotation", "kind": {"%RANGE": "uima.cas.String"}}}
JSON_CAS = json.dumps(
    json.loads(write_json_cas(sample())) | {"%TYPES": OWN_TYPE, "%HEADER": {"offset-encoding": "UTF-32"}}
)
TYPESYSTEM = """<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types><typeDescription>
<name>x.Mark</name><supertypeName>uima.tcas.Annotation</supertypeName><features><featureDescription><name>kind</name>
<rangeTypeName>uima.cas.String</rangeTypeName></featureDescription></features></typeDescription></types>
</typeSystemDescription>"""
STANDOFF = (
    "T1\tSITE 5 14\tcarcinoma\n#1\tAnnotatorNotes T1\tC50.4 = x\nT2\tX 5 14;15 21\tcarcinoma ductal\n"
    "A1\tSubject T1 other\nR1\tSame Arg1:T1 Arg2:T2\nE1\tX:T2 Theme:T1\n*\tSame T1 T2\n"
)


@given(damaged(STANDOFF))
def test_brat(content):
    read_and_write(document := Document("a", "a", "brat", content, TEXT.encode()))
    with only_our_errors():
        for mention in mentions(read_annotated(document, ReadOptions())):
            assert str(mention.end) in content.decode()


@given(damaged_json(BRAT[".meta"]))
def test_brat_meta(content):
    read_and_write(Document("a", "a", "brat", BRAT[".ann"].encode(), REPORT.encode(), meta=content))


@given(damaged("😀\tO\nUn\tO\ncarcinoma\tB-X\t0.5\nductal\tI-X\n\n.\tO\n"), st.sampled_from([None, TEXT.encode()]))
def test_conll(content, text):
    with only_our_errors():
        for mention in mentions(read_annotated(Document("a", "a", "conll", content, text), ReadOptions())):
            assert all(word in content.decode() for word in mention.get_covered_text().split())


@given(damaged(XMI) | damaged_xml(XMI))
def test_xmi(content):
    read_and_write(Document("a", "a", "xmi", content))


@given(damaged(JSON_CAS) | damaged_json(JSON_CAS))
def test_json_cas(content):
    read_and_write(Document("a", "a", "json-cas", content))


@given(damaged_xml(TYPESYSTEM))
@example(TYPESYSTEM.replace("uima.cas.String", "").encode())
def test_type_system(content):
    read_and_write(Document("a", "a", "xmi", XMI.encode(), content))


@given(damaged_json('{"source_documents": [{"name": "a.txt", "state": "CURATION_FINISHED"}]}'))
def test_project(content):
    read_file("a.zip", zipped({"exportedproject.json": content, "curation/a.txt/CURATION_USER.xmi": XMI}))


@given(damaged("id;text;nhc;fecha"), damaged(f'1;"{TEXT};\nFin";07;5/3/24\n2;Nada;;\n'), st.booleans())
def test_csv(header, rows, join_rows):
    read_file(
        "a.csv", header + b"\n" + rows, ReadOptions(join_rows=True, patient_column="nhc") if join_rows else COLUMNS
    )


@given(damaged(message(r"Lesi\XF3\n\.br\x", born="19570706", sex="F") + "NTE|1||y\rOBX|2|SN|a||<^5\rBTS|1"))
def test_hl7(content):
    read_file("a.hl7", content)


@given(
    damaged(pdf(column(["NHC: 7", "Uno de", "dos"]) + column(["Sí", "No"], 300), column(["Página 2"], top=40)).decode())
)
def test_pdf(content):
    read_file("a.pdf", content)


@given(damaged("NHC: 00 417 | Fecha: 5/3/24\nSexo\tFN\nM\t6 de julio de 1957"))
def test_header(content):
    read_file("a.txt", content)


ROW = json.dumps({"id": 1, "text": TEXT, "nhc": "07", "fecha": "2024-03-05"})


@given(damaged(f"{ROW}\n{ROW}\n") | damaged_json(ROW))
def test_json_lines(content):
    read_file("a.jsonl", content)


@given(damaged_xml(WORKBOOK["xl/worksheets/sheet1.xml"].decode()))
def test_workbook(sheet):
    read_file("a.xlsx", zipped(WORKBOOK | {"xl/worksheets/sheet1.xml": sheet}))


@given(
    st.tuples(st.just("rtf"), damaged(r"{\rtf1\ansicpg1252\uc1 Lesi\'f3n \u-10179?\u-8704?\par{\b x}\cell}"))
    | st.tuples(st.just("html"), damaged("<html><p>Lesi&#243;n<br><table><tr><td> x</td></table><pre>y</pre>"))
)
def test_markup(case):
    with only_our_errors():
        cas = read_annotated(Document("a", "a", "text", case[1]), ReadOptions(markup=case[0]))
        assert cas.sofa_string.encode().decode() == cas.sofa_string


@given(st.sampled_from(["2024-03-05T10:00:00Z", "5 de marzo de 2024", "05/03/24 8:15", "20240305"]).flatmap(damaged))
def test_dates(content):
    facts, warning = stated_facts({"date": content.decode()})
    assert not facts.date or (not warning and stated_facts({"date": facts.date})[0] == facts)


@given(damaged('código;término\n8000/6;Metástasis\n8500/3;"Carcinoma; ductal"\n'))
def test_dictionary(content):
    with only_our_errors():
        assert all(code and "" not in terms for code, terms in read_terms(write(Path("terms.csv"), content)).items())


@given(damaged("file\tcode\na\t8500/3\n"))
def test_coding(content):
    with only_our_errors():
        assert all(read_coding(write(Path("a.tsv"), content)).values())


@given(damaged("[a]\nnegativ(o|a)(s|) para # note\n"))
def test_rules(content):
    with only_our_errors():
        assert all(group and phrase for group, phrase in read_lists(write(Path("rules.txt"), content)).phrases())


@given(damaged("add | CDI | 8500/3 | | | seen twice\ndrop | bulto\ncode | Ki-67 | | 20 | KI\n"))
def test_adapted_rules(content):
    with only_our_errors():
        rules = read_adapted_rules(write(Path("rules.txt"), content))
        assert set(read_adapted_rules(write(Path("again.txt"), format_rules(rules, [])))) == set(rules)


@given(damaged("KI\tKi-?67 (?P<value>\\d{1,3})\ncarcinoma( ductal)?\n"))
def test_patterns(content):
    with only_our_errors():
        assert all(span.label for span in UserPatterns(write(Path("patterns.txt"), content), "X", 5).matches(TEXT))


@given(damaged("ypT1c(m) pN0(sn)(i+), Mx; cT3-4N2M1b"))
def test_tnm(content):
    text = content.decode()
    for tnm in parse_tnm(text):
        assert 0 <= tnm.begin < tnm.end <= len(text)
        assert len(tnm.categories) == 1 or [str(again) for again in parse_tnm(str(tnm))] == [str(tnm)]


@cache
def findings():
    return Pipeline.load(
        write(Path("findings.yaml"), "steps: [tokenizer, site, laterality, tnm, stage, grade, markers]")
    )


@given(damaged("Mama izda., CSE: pT2N0, estadio IIA, G2. Gleason 7 (3+4). RE 90%, HER2 (2+), Ki-67 <5%"))
def test_findings(content):
    cas = findings()(content.decode())
    assert all(one_line(mention.get_covered_text()) and (mention.code or mention.value) for mention in mentions(cas))


@given(
    st.sampled_from(["beto_regex", "registry"]).flatmap(
        lambda name: damaged((PIPELINES / f"{name}.yaml").read_text("utf-8"))
    )
)
def test_pipeline_yaml(content):
    with only_our_errors():
        assert assemble(read_spec(write(Path("pipeline.yaml"), content)))
