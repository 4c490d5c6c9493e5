"""Tumours that a release stored give the same records, with the corrections that a person made in them."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, cli

STORED = ROOT / "tests/stored"
#: What the rules have changed since: silence is no denial, and a whole TNM sets its three categories.
SINCE = ("distant_metastasis", "set_by_person", "review", "evidence")


def table(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("command", [["convert"], ["run", "registry", "--reviewed"]], ids=["stored", "linked again"])
@pytest.mark.parametrize("folder", ["bce1fc8/xmi", "bce1fc8/json"])
def test_values_that_were_set_or_emptied_and_a_tumour_that_was_deleted(folder, command):
    cli(*command, STORED / folder, "--per-tumour", "-o", "a.jsonl")
    (row,), (expected,) = table(Path("a.jsonl")), table((STORED / folder).with_name("tumours.jsonl"))
    assert {column: row[column] for column in expected if column not in SINCE}.items() <= expected.items()
    assert (row["histology"], row["grade"], row["ki67"], row["n"], row["stage"]) == ("8520", None, 25, "1", "IIB")
    assert row["set_by_person"] == "histology grade t n m stage ki67"


def test_the_sheets_and_the_reports_index_agree_on_a_corrected_tumour():
    openpyxl = pytest.importorskip("openpyxl")
    cli("convert", STORED / "bce1fc8/xmi/biopsy.xmi", "-o", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    for sheet in ("Tumours", "Documents"):
        row = dict(zip(*book[sheet].values, strict=True))
        assert (row["histology"], row["grade"]) == ("8520", None)
    cli("convert", STORED / "bce1fc8/xmi", "-o", "report", "--to", "html")
    assert "8520/3" in Path("report/index.html").read_text("utf-8")


@pytest.mark.parametrize("folder", ["xmi", "json"])
def test_type_system_3_with_a_users_column_a_corrected_value_and_a_document_that_names_no_tumour(folder):
    cli("convert", STORED / "types-3" / folder, "--per-tumour", "-o", "a.jsonl")
    (row,) = table(Path("a.jsonl"))
    expected = {"sex": "female", "birth_date": "1960-09-21", "site": "C18.7", "size_mm": 45, "kras": "mutated"}
    assert row.items() >= (expected | {"msi": "high", "set_by_person": "size_mm", "documents": "piece; genes"}).items()


@pytest.mark.parametrize(
    ("folder", "site"), [("bce1fc8", "C50.9"), ("types-3", "C18.7")], ids=["journal 2", "journal 3"]
)
def test_a_run_that_made_records_is_resumed(folder, site):
    shutil.copytree(STORED / folder, Path(), dirs_exist_ok=True)
    cli("convert", "xmi", "--per-tumour", "-o", "run/table.jsonl", "--resume")
    (row,) = table(Path("run/table.jsonl"))
    assert (row["site"], row["documents"].count(";")) == (site, 1) and "review_fields" in row
