"""Texts that have broken similar tools keep their mention, at true offsets, in every format."""

import csv
import json
import unicodedata
from pathlib import Path

import pyarrow.parquet
import pytest
from lxml import html
from support import cli, read_all, write

from cantemist_uima import mentions
from cantemist_uima.core.text import xml_safe

MENTION = "carcinoma ductal infiltrante"
CASES = {
    "crlf": ("Anamnesis\r\n\r\nLa biopsia muestra un ", MENTION),
    "bom": ("\ufeffLa biopsia muestra un ", MENTION),
    "bom first": ("\ufeff", MENTION.capitalize()),
    "emoji": ("😀👩‍⚕️ La biopsia muestra un ", MENTION),
    "nfd": (
        unicodedata.normalize("NFD", "La exploración halló "),
        unicodedata.normalize("NFD", "metástasis"),
    ),
    "quotes": ("Dice ''bulto'' y \"masa\", y la biopsia muestra un ", MENTION),
    "nbsp": ("La biopsia muestra un ", MENTION.replace(" ", "\xa0")),
    "wrap": ("La biopsia muestra un ", "carcinoma ductal\ninfiltrante"),
    "wrap crlf": ("La biopsia muestra un ", "carcinoma\r\nductal infiltrante"),
    "long line": ("paciente estable en casa " * 750 + "la biopsia muestra un ", MENTION),
    "informe.v2 ñandú": ("La biopsia muestra un ", MENTION),
    "controls": ("Página 1\x0c\x00\x1bLa biopsia muestra un ", MENTION),
    "markup": ("<b>&amp; ]]> La biopsia muestra un ", MENTION),
}
TEXTS = {name: f"{before}{mention}.\n" for name, (before, mention) in CASES.items()} | {"empty": ""}
EXPECTED = {name: [(len(before), len(before + mention))] for name, (before, mention) in CASES.items()}


@pytest.fixture(autouse=True)
def inputs(isolated):
    for name, text in TEXTS.items():
        write(Path("in", f"{name}.txt"), text)


@pytest.mark.parametrize("to", ["xmi", "json-cas", "brat", "conll", "ctakes", "inception"])
def test_formats_that_are_read_back(to):
    result = cli("run", "default", "in", "--to", to)
    for name, text in TEXTS.items() if to == "conll" else ():
        write(Path("out", f"{name}.txt"), text)
    read, is_xml = read_all(Path("out")), to in ("xmi", "ctakes", "inception")
    assert {name: [(m.begin, m.end) for m in mentions(cas)] for name, cas in read.items()} == EXPECTED | {"empty": []}
    assert {name: cas.sofa_string for name, cas in read.items()} == {
        n: xml_safe(t) if is_xml else t for n, t in TEXTS.items()
    }
    assert ("controls.txt: XML cannot hold its control characters" in result.stderr) == is_xml
    assert "carcinoma" not in result.stderr


@pytest.mark.parametrize("to", ["jsonl", "csv", "parquet"])
def test_tables(to):
    cli("run", "default", "in", "-o", f"table.{to}")
    if to == "parquet":
        rows = pyarrow.parquet.read_table("table.parquet").to_pylist()
    else:
        with Path(f"table.{to}").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream, delimiter=";") if to == "csv" else map(json.loads, stream))
    assert {row["document"]: [(int(row["begin"]), int(row["end"]))] for row in rows} == EXPECTED
    assert [row["text"] for row in rows] == [CASES[row["document"]][1] for row in rows]


def test_html():
    cli("run", "default", "in", "--to", "html")
    for name, (_, mention) in CASES.items():
        (text,) = html.parse(Path("out", f"{name}.html")).xpath("//div[@class='text']")
        assert text.text_content() == xml_safe(TEXTS[name])
        assert [mark.text_content() for mark in text.iter("mark")] == [mention]


def test_a_file_that_is_not_in_the_named_encoding_fails_and_the_rest_go_on():
    write(Path("in/latin.txt"), "Presenta metástasis.".encode("cp1252"))
    assert "latin.txt: not valid UTF-8." in cli("run", "default", "in", "--encoding", "utf-8", status=1).stderr
    assert len(list(Path("out").glob("*.xmi"))) == len(TEXTS)
    assert "metástasis" in cli("run", "default", "in/latin.txt").stdout
