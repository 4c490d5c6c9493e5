import csv
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from support import REPORT, cli, write

from cantemist_uima.fields import schema_of
from cantemist_uima.formats.tables import excel
from cantemist_uima.formats.tables.diagnosis import DOCUMENT_COLUMNS
from cantemist_uima.formats.tables.rows import MENTION_COLUMNS
from cantemist_uima.formats.tables.tumours import tumour_columns
from cantemist_uima.formats.tables.workbook import Sheet, write_workbook
from cantemist_uima.formats.tables.writing import write_csv
from cantemist_uima.lang.wording import wording

NOTES = [
    {"id": "1-2", "nhc": "0042", "servicio": "=1+1", "text": "Diagnóstico: Carcinoma ductal infiltrante de mama."},
    {"id": "3", "nhc": "0043", "servicio": "AP", "text": "Diagnóstico: Adenocarcinoma de colon sigmoide."},
    {"id": "4", "nhc": "0044", "servicio": "AP", "text": 7},
]


def records(sheet):
    headings, *rows = sheet.iter_rows(values_only=True)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def registry(output, *options):
    write(Path("notes.jsonl"), "".join(json.dumps(note) + "\n" for note in NOTES))
    columns = ("--patient-column", "nhc", "--keep-column", "servicio")
    cli("run", "registry", "notes.jsonl", *columns, "-o", output, *options, status=1)


def test_a_workbook_has_every_table_as_text():
    registry("t.xlsx")
    registry("t.jsonl", "--per-tumour")
    book = openpyxl.load_workbook("t.xlsx")
    assert book.sheetnames == ["Tumours", "Documents", "Mentions", "Failures", "Columns"]
    rows = map(json.loads, Path("t.jsonl").read_text("utf-8").splitlines())
    assert records(book["Tumours"]) == [
        {column: (", ".join(cell) or None) if isinstance(cell, list) else cell for column, cell in row.items()}
        for row in rows
    ]
    first = records(book["Documents"])[0]
    assert [first[name] for name in ("document", "patient", "code", "servicio")] == ["1-2", "0042", "8500/3", "=1+1"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n", "b"}
    assert [row["document"] for row in records(book["Failures"])] == ["4"]
    assert all(sheet.freeze_panes == "B2" and sheet.auto_filter.ref == sheet.dimensions for sheet in book)
    flagged = [(bool(row[4].value), row[0].fill.patternType == "solid") for row in book["Tumours"].iter_rows(min_row=2)]
    assert flagged == [(True, True), (False, False)]


def test_spanish_changes_what_people_read_and_not_what_programs_do():
    registry("t.xlsx", "--language", "es")
    tumours = openpyxl.load_workbook("t.xlsx")["Tumores"]
    assert [cell.value for cell in tumours[1]] == [*tumour_columns(schema_of()), "servicio"]
    assert tumours["A1"].number_format.endswith('"Paciente"')
    assert "paired" not in records(tumours)[0]["review"]


def test_spanish_shows_a_label_for_each_choice_and_each_list():
    write(Path("a.txt"), "Mujer con carcinoma de mama. Se realiza mastectomía y recibe tamoxifeno.")
    cli("run", "registry", "a.txt", "-o", "t.xlsx", "--language", "es")
    tumours = openpyxl.load_workbook("t.xlsx")["Tumores"]
    rules = (rule for cells in tumours.conditional_formatting for rule in cells.rules)
    shown = {rule.formula[0].strip('"'): rule.dxf.numFmt.formatCode.split('"')[1] for rule in rules}
    row = records(tumours)[0]
    assert (shown[row["sex"]], shown[row["treatments"]]) == ("mujer", "cirugía, hormonoterapia")


def test_a_pipeline_that_builds_no_tumours_says_so():
    write(Path("a.txt"), REPORT)
    cli("run", "fast", "a.txt", "-o", "t.xlsx")
    book = openpyxl.load_workbook("t.xlsx")
    assert book.sheetnames[:2] == ["Documents", "Mentions"]
    assert "registry" in records(book["Columns"])[-1]["meaning"]


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_column_is_explained(language):
    words = schema_of().wording(language)
    columns = (*tumour_columns(schema_of()), *DOCUMENT_COLUMNS, *MENTION_COLUMNS)
    assert [column for column in columns if words.meaning(column) == words.phrases["kept_column"]] == []


@settings(max_examples=15)
@given(
    st.lists(
        st.text(min_size=1) | st.sampled_from(["=A1", "<r>a</r>", "_x000D_", "http://a", "1/2", "007"]), max_size=8
    )
)
def test_any_text_comes_back(texts):
    write_workbook(Path("t.xlsx"), [Sheet("mentions", ["text"], [{"text": text} for text in texts])], [], wording(), "")
    assert [unescape(row["text"]) for row in records(openpyxl.load_workbook("t.xlsx")["Mentions"])] == texts


def test_what_is_past_excels_limits_goes_on_in_other_sheets(monkeypatch, caplog):
    monkeypatch.setattr(excel, "ROWS", 4)
    texts = ["😀" * 20_000 + "end", *map(str, range(6))]
    write_workbook(Path("t.xlsx"), [Sheet("mentions", ["text"], [{"text": text} for text in texts])], [], wording(), "")
    book = openpyxl.load_workbook("t.xlsx")
    first, *others = (row["text"] for name in ("Mentions", "Mentions 2", "Mentions 3") for row in records(book[name]))
    (rest,) = records(book["Long texts"])
    assert [first.removesuffix("[continues in the sheet Long texts]") + rest["continuation"], *others] == texts
    assert (rest["sheet"], rest["cell"]) == ("Mentions", "A2")
    assert "Long texts" in caplog.text and "Mentions 3" in caplog.text


def test_a_csv_past_excels_limits_is_whole_and_says_so(monkeypatch, caplog):
    monkeypatch.setattr(excel, "ROWS", 2)
    texts = ["short", "a" * 40_000]
    write_csv(Path("t.csv"), [{"text": text} for text in texts], {"text": str}, for_excel=True)
    with Path("t.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert [row["text"] for row in csv.DictReader(stream)] == texts
    assert "first in row 3" in caplog.text and "has 3 rows" in caplog.text
