import csv
import json
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from support import LABEL, REPORT, annotated, cli, span_of, write

from cantemist_uima.core.mentions import add_mention
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.reading import table_documents
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.formats.tables.writing import csv_cell
from cantemist_uima.pipeline.tables import diagnosis_row

NOTES = {"007": 'Un "tumor"; raro,\r\nen mama', "b": ""}
CSV = 'id,text\n007,"Un ""tumor""; raro,\r\nen mama"\nb,\n'
CONTRACT = [
    "document",
    "begin",
    "end",
    "text",
    "label",
    "code",
    "confidence",
    "negated",
    "uncertain",
    "subject",
    "section",
]


def read(name, content=None, **options):
    path = write(Path(name), content) if content is not None else Path(name)
    return {d.name: d.error or d.content.decode() for d in table_documents(InputFile.at(path), ReadOptions(**options))}


def rows(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.csv", CSV.replace("id,", "id, ").replace("7,", "7, ").replace("b,", "b, ")),
        ("a.CSV", "\ufeff" + CSV.replace("id,text", " ID ;Texto").replace("7,", "7;").replace("b,", "b;")),
        ("a.csv", "Informes de 2026, oncología\n,\n" + CSV + ",\n\n"),
        ("a.tsv", CSV.replace("id,", "id\t").replace("7,", "7\t").replace("b,", "b\t")),
        (
            "a.jsonl",
            "\ufeff" + "\r\n\r\n".join(json.dumps({"Text": text or None, "id": key}) for key, text in NOTES.items()),
        ),
    ],
)
def test_notes_read_the_same_however_they_were_saved(name, content):
    assert read(name, content) == NOTES


@pytest.mark.parametrize(
    "content",
    [
        "texto\nUn nevus, raro; sí\nLipoma.\n",
        'texto\n"Un nevus, raro; sí"\nLipoma.\n',
        'nhc;texto\n12;"Un nevus, raro; sí"\nSIN NHC;Lipoma.\n',
        'texto,servicio\n"Un nevus, raro; sí",Piel\nLipoma.,Cirugía general\n',
    ],
)
def test_rows_without_ids_are_numbered(content):
    assert read("a.csv", content) == {"a-1": "Un nevus, raro; sí", "a-2": "Lipoma."}


def test_several_columns_of_text_are_joined_under_their_headings(caplog):
    content = "id;dx_final;micro;macro;notas\n1;Nevus.;;<b>Piel</b> de 2 cm.;Se avisa al servicio.\n"
    write(Path("a.csv"), content)
    assert read("a.csv", text_columns=("dx_final",)) == {"1": "Nevus."}
    assert "the long text in 'notas' is not read" in caplog.text
    cli(
        "convert",
        "a.csv",
        "-o",
        "out",
        "--to",
        "text",
        *(f"--text-column={name}" for name in ("macro", "micro", "dx_final")),
    )
    assert Path("out/1.txt").read_text() == "macro:\nPiel de 2 cm.\n\ndx final:\nNevus."


def test_parquet_with_named_columns():
    pyarrow.parquet.write_table(pyarrow.table({"nhc": [1, 2], "informe": ["Un tumor", None]}), "a.parquet")
    assert read("a.parquet", id_column="NHC", text_columns=("informe",)) == {"1": "Un tumor", "2": ""}
    assert "Name the text with --text-column. Its columns are: nhc, informe" in read("a.parquet")["a"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\n1,bien\n2,tumor, y más\n", "3 cells, and the header 2"),
        ("a.csv", "id,text\n1,bien\n,tumor\n", "it has no id"),
        ("a.csv", "id;text\n1;bien\n1,23457E+11;tumor\n", "scientific notation"),
        ("a.csv", 'id,text\n1,bien\n2,"tumor\n', "a quote in it is not closed"),
        ("a.jsonl", '{"id": 1, "text": "bien"}\n{"id": 2, tumor\n', "not a JSON object"),
        ("a.jsonl", '{"id": 1, "text": "bien"}\n{"id": 2, "text": 5}\n', "not a string"),
    ],
)
def test_a_bad_row_fails_alone(name, content, cause):
    good, bad = read(name, content).values()
    assert good == "bien" and cause in bad and "tumor" not in bad


@pytest.mark.parametrize(("name", "content"), [("a.csv", "id,text\n"), ("a.jsonl", "")])
def test_a_table_without_rows_fails(name, content):
    assert read(name, content) == {"a": "it has no row of data."}


def test_a_table_without_a_header_is_not_quoted():
    assert read("a.csv", "1,Un tumor raro\n")["a"].endswith("The table needs a header row.")


def test_ids_cannot_leave_the_output_folder():
    write(Path("notes.csv"), "id,text\n../x,melanoma\nA,a\na,b\n")
    cli("run", "default", "notes.csv")
    assert sorted(file.name for file in Path("out").glob("*.xmi")) == ["A.xmi", "_._x.xmi", "a~2.xmi"]


def test_rows_have_the_contracts_columns_and_the_sentence():
    cli("run", "default", write(Path("a.txt"), "Diagnóstico\n" + REPORT), "--to", "jsonl")
    row = rows("out.jsonl")[1]
    assert list(row)[: len(CONTRACT)] == CONTRACT
    expected = {
        "text": "metástasis",
        "code": "8000/6",
        "negated": True,
        "subject": "patient",
        "section": "diagnostico",
    }
    assert row.items() >= (expected | {"sentence": "No se observan metástasis."}).items()


def test_the_csv_suits_a_spanish_excel():
    cli("run", "default", write(Path("=cmd.txt"), "- Presenta metástasis."), "-o", "a.csv")
    content = Path("a.csv").read_bytes().decode()
    (row,) = csv.DictReader(content.splitlines(), delimiter=";")
    assert (row["\ufeffdocument"], row["code"], row["sentence"]) == (
        "'=cmd",
        " 8000/6",
        "'- Presenta metástasis.",
    )
    assert row["confidence"][1] == ","
    cli("run", "default", "=cmd.txt", "-o", "a.csv", "--plain-csv")
    (row,) = csv.DictReader(Path("a.csv").read_text("utf-8").splitlines())
    assert (row["document"], row["code"], row["confidence"][1]) == ("'=cmd", "8000/6", ".")


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2", "@SUM(A1)", "\t=1", " =1", "\ufeff=1", "\r\n=1"])
def test_text_never_becomes_a_formula(text):
    assert csv_cell(text, True).startswith("'")


def summary(*found):
    text = ". ".join(part for part, _, _ in found)
    cas = annotated(text, [])
    for part, code, flags in found:
        add_mention(cas, span_of(text, part, LABEL, code=code), **{"negated": False} | flags)
    return diagnosis_row(cas, "a")


def test_a_documents_row_takes_the_most_specific_affirmed_morphology():
    row = summary(
        ("neoplasia", "8000/1", {}),
        ("lipoma", "8850/0", {}),
        ("leucemia", "9861/3", {"subject": "family_member"}),
        ("linfoma", "9680/3", {"uncertain": True}),
        ("carcinoma", "8010/3", {}),
        ("ductal G2", "8500/32", {}),
        ("metástasis", "8000/6", {"negated": True}),
    )
    expected = {
        "code": "8500/32",
        "behaviour": "3",
        "grade": "2",
        "metastasis": False,
        "evidence": "[49, 58)",
    }
    assert row.items() >= (expected | {"other_codes": "8850/0", "uncertain_codes": "9680/3"}).items()


@pytest.mark.parametrize(
    ("text", "code", "metastasis"),
    [
        ("adenocarcinoma pT3N0M0", "8140/3", False),
        ("adenocarcinoma T3NxMx", "8140/3", False),
        ("adenocarcinoma T4N2M1", "8140/3", True),
    ],
)
def test_a_stage_inside_a_mention_decides_on_metastasis(text, code, metastasis):
    assert summary((text, "8140/6", {})).items() >= {"code": code, "metastasis": metastasis}.items()


def test_a_document_without_findings_gets_a_row_and_unjudged_mentions_get_none():
    write(Path("in/a.txt"), "Todo bien.")
    write(Path("in/b.txt"), REPORT)
    cli("run", "default", "in", "-o", "a.jsonl", "--per-document")
    assert [(row["document"], row["code"], row["metastasis"]) for row in rows("a.jsonl")] == [
        ("a", None, False),
        ("b", "8500/3", False),
    ]
    assert "a context step has judged" in cli("run", "crf", "in", "-o", "b.csv", "--per-document", status=1).stderr
