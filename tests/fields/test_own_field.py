"""A user adds a column to the tumour record with one file beside a YAML."""

import json
from pathlib import Path

import pytest
from support import cli, write

from cantemist_uima import CantemistError, Pipeline, mentions
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.typesystem import FIELD_DECLARATION, TUMOUR
from cantemist_uima.fields import Field, Label, Number, Result, schema_of
from cantemist_uima.fields.base import declarations
from cantemist_uima.pipeline.tables import tumour_rows
from cantemist_uima.records.conclusions import document_summary

YAML = Path(__file__).with_name("msi.yaml")
COLON = "Colon ascendente, biopsia: adenocarcinoma. Inestabilidad de microsatélites alta."
NOTES = [
    ("a", "1", "2024-01-10", COLON),
    ("b", "2", "2024-01-11", "Adenocarcinoma de recto, MSS."),
    ("c", "2", "2024-06-11", "Adenocarcinoma de recto MSI-H."),
    ("d", "3", "2024-01-12", "Adenocarcinoma de próstata."),
]


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline.load(YAML)


def table(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_the_column_reaches_xmi_tables_workbooks_and_evaluate(monkeypatch):
    openpyxl = pytest.importorskip("openpyxl")
    lines = [json.dumps(dict(zip(("id", "nhc", "fecha", "text"), note, strict=True))) + "\n" for note in NOTES]
    notes = write(Path("notes.jsonl"), "".join(lines))
    cli("run", YAML, notes, "--patient-column", "nhc", "--date-column", "fecha", "-o", "xmi", "--workers", "2")
    # Another process has no plug-in, only what the files declare.
    monkeypatch.setattr(declarations, "_LOADED", {})
    cli("convert", "xmi", "--per-tumour", "-o", "a.jsonl")
    rows = table("a.jsonl")
    assert [row["msi"] for row in rows] == ["high", "stable", None]
    assert 'msi: a [43, 79) "Inestabilidad de microsatélites alta"' in rows[0]["evidence"]
    assert ["conflict" in (row["review"] or "") for row in rows] == [False, True, False]

    cli("convert", "xmi", "-o", "a.xlsx", "--language", "es")
    book = openpyxl.load_workbook("a.xlsx")
    assert [row[-1] for row in book["Tumores"].values] == ["msi", "high", "stable", None]
    assert ("Tumores", "msi", "Microsatélites") in [row[:3] for row in book["Columnas"].values]

    gold = write(Path("gold.csv"), "nhc;topo;IMS\n1;C18;high\n2;C20;high\n3;C61;\n")
    report = json.loads(cli("evaluate", gold, "a.jsonl", "--column", "msi=IMS", "--json").stdout)
    assert report["stated"]["msi"] == {"gold": 2, "predicted": 2, "f1": 0.5}


def test_a_person_corrects_it_in_the_mention_or_in_the_tumour(pipeline):
    def corrected(cas):
        (row,) = tumour_rows([document_summary(pipeline(cas, reviewed=True), "a")])
        return row["msi"], row["set_by_person"]

    cas = pipeline(COLON)
    mentions(cas, "MSI")[0].value = "Estable"
    assert corrected(cas) == ("stable", "msi")
    mentions(cas, "MSI")[0].value = "quizá"
    with pytest.raises(DocumentError, match="its value is not high or stable"):
        corrected(cas)
    cas = pipeline(COLON)
    (stored,) = [one for one in cas.select(TUMOUR)[0].values.elements if one.column == "msi"]
    stored.value = "estable"
    assert corrected(cas) == corrected(cas) == ("stable", "msi")


def test_a_damaged_declaration_fails_the_document(pipeline):
    cas = pipeline(COLON)
    cas.select(FIELD_DECLARATION)[0].declaration = '{"@": "Field"}'
    with pytest.raises(DocumentError, match="declaration of one of its columns is damaged"):
        document_summary(cas, "a")


def test_a_function_is_never_taken_from_a_file(monkeypatch):
    text = declarations.declaration(Field("twice", Number(0, 9), Label("Twice"), derive=lambda case: Result(2)))
    assert schema_of([{"fields": [text]}])["twice"].derive(None).value == 2
    monkeypatch.setattr(declarations, "_LOADED", {})
    with pytest.raises(CantemistError, match="Run its own pipeline"):
        declarations.declared_field(text).derive(None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"msi",', '"site",', "two columns called 'site'"),
        ('"msi",', '"MSI status",', "lower-case letters"),
        ('"msi",', '"notes",', "two columns called 'notes'"),
        ('"first"', '"all"', "must be a ListOf"),
        ('"first"', '"frist"', "Did you mean 'first'"),
        ('["MSI"]', '"MSI"', "Put brackets around them"),
    ],
)
def test_a_faulty_declaration_is_refused_with_its_cause(old, new, message):
    write(Path("msi.py"), YAML.with_suffix(".py").read_text("utf-8").replace(old, new))
    with pytest.raises(CantemistError, match=message):
        Pipeline.load(write(Path("msi.yaml"), YAML.read_text("utf-8")))
