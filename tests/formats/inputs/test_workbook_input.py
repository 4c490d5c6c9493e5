import datetime
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support import write

from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables import sheets
from cantemist_uima.formats.inputs.tables.reading import table_documents
from cantemist_uima.formats.options import ReadOptions

NOTES = [["id", "texto"], [1, "Nevus."]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def read(book=None, **options):
    if book:
        book.save("a.xlsx")
    return list(table_documents(InputFile.at(Path("a.xlsx")), ReadOptions(**options)))


def texts(book, **options):
    return {document.name: document.error or document.content.decode() for document in read(book, **options)}


def test_a_sheet_as_a_registrar_keeps_it():
    header = [None, "Nº", " Informe ", "NHC", "Fecha"]
    row = [None, 7.0, "Nevus._x000D_\nFin.", 42, datetime.datetime(2024, 3, 5, 9, 30)]
    book = workbook(Notas=[["Registro de tumores, 2024"], [], header, row, [" "], header, [None, 123456789012, 5]])
    book.active["D4"].number_format = "000000"
    first, second = read(book, id_column="nº", text_columns=("informe",), patient_column="nhc", date_column="fecha")
    assert (first.name, first.content, first.origin) == ("7", b"Nevus.\r\nFin.", "a.xlsx, row 4")
    assert (first.facts.patient, first.facts.date) == ("000042", "2024-03-05")
    assert (second.name, second.content) == ("123456789012", b"5")


def test_every_sheet_with_the_columns_is_read_or_the_one_named(caplog):
    book = workbook(Leeme=[["Instrucciones"], ["Una fila por informe"]], Enero=NOTES, Último=[NOTES[0], [2, "Lipoma."]])
    assert texts(book) == {"1": "Nevus.", "2": "Lipoma."} and "are not read: Leeme" in caplog.text
    assert read(book)[1].origin == "a.xlsx, sheet Último, row 2"
    assert texts(book, sheet="ultimo") == texts(book, sheet="3") == {"2": "Lipoma."}
    assert "Its sheets are: Leeme, Enero, Último" in texts(book, sheet="Marzo")["a"]
    assert "Its columns are: Instrucciones" in texts(book, sheet="1")["a"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [([None, "x"], "it has no id"), ([2, "#REF!"], "a formula's error"), ([1234567890123450000, "x"], "was rounded")],
)
def test_a_bad_row_fails_alone(row, cause):
    bad, good = read(workbook(Notas=[NOTES[0], row, NOTES[1]]))
    assert cause in bad.error and bad.origin.endswith("row 2") and good.content == b"Nevus."


def test_a_text_at_excels_limit_is_pointed_out(caplog):
    read(workbook(Notas=[NOTES[0], [1, "a" * 32_767]]))
    assert "row 2: its text has 32,767 characters" in caplog.text


def rewritten(old, new):
    workbook(Notas=NOTES).save("b.xlsx")
    with zipfile.ZipFile("b.xlsx") as source, zipfile.ZipFile("a.xlsx", "w") as target:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))


def test_strict_ooxml():
    workbook(Notas=NOTES).save("b.xlsx")
    usual, strict = (
        rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/",
        rb"http://purl.oclc.org/ooxml/\1/",
    )
    with zipfile.ZipFile("b.xlsx") as source, zipfile.ZipFile("a.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(usual, strict, source.read(name)))
    assert texts(None) == {"1": "Nevus."}


def test_a_merged_cell_holds_for_all_its_rows():
    rows = [
        ["id", "nhc", "fecha", "texto"],
        [1, 7, 45356, "Sin datos de"],
        [None, None, None, "tumor."],
        [2, None, None, "Nevus."],
    ]
    book = workbook(Notas=[*rows, [3, "#REF!", None, "Lipoma."]])
    for cells in ("A2:A3", "B2:B4", "C2:C4"):
        book.active.merge_cells(cells)
    assert [(d.name, d.facts.patient, d.facts.date, d.content) for d in read(book)] == [
        ("1", "7", "2024-03-05", b"Sin datos de\ntumor."),
        ("2", "7", "2024-03-05", b"Nevus."),
        ("3", None, None, b"Lipoma."),
    ]


def test_a_wrong_stated_size_loses_no_row():
    rewritten(b'ref="A1:B2"', b'ref="A1:A1"')
    assert texts(None) == {"1": "Nevus."}


def test_damaged_and_oversized_workbooks_are_refused(monkeypatch):
    rewritten(b"</sheetData>", b"")
    assert "not a readable workbook" in read()[0].error
    write(Path("a.xlsx"), "id,texto\n")
    assert "not a readable zip" in read()[0].error
    monkeypatch.setattr(sheets, "FILE_BYTES", 100)
    (refusal,) = read(workbook(Notas=NOTES))
    assert refusal.whole_file and "past the limit of 100 bytes" in refusal.error
