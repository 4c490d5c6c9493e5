"""A row's patient, date and kept columns, from every kind of table and through every format that holds them."""

import datetime
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, read_all, write

from cantemist_uima.core.facts import Facts, facts_of
from cantemist_uima.formats.inputs.cells import cell_text, row_facts
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import read_cas, with_original_name
from cantemist_uima.formats.inputs.tables.reading import table_documents
from cantemist_uima.formats.options import ReadOptions

COLUMNS = {"patient_column": "nhc", "date_column": "fecha", "keep_columns": ("servicio", "cama")}
FLAGS = ["--patient-column", "nhc", "--date-column", "fecha", "--keep-column", "servicio", "--keep-column", "cama"]
CSV = "id;NHC;Fecha;texto;Servicio;cama\n1;0042;05/03/2024;Nevus.;Piel & <pelo>;7\n2;;;Lipoma.;;\n"
EXPECTED = {
    "1": Facts("0042", "2024-03-05", (("servicio", "Piel & <pelo>"), ("cama", "7"))),
    "2": Facts(None, None, (("servicio", None), ("cama", None))),
}


def facts(path, **options):
    return {name: facts_of(cas) for name, cas in read_all(Path(path), **options).items()}


def documents(content, **options):
    return list(table_documents(write(Path("a.csv"), content), ReadOptions(**options)))


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx"])
def test_every_kind_of_table_gives_the_same_facts(name):
    when = datetime.datetime(2024, 3, 5, 23, 30)
    first = {"id": 1, "nhc": "0042", "fecha": when, "texto": "Nevus.", "servicio": "Piel & <pelo>", "cama": 7.0}
    rows = [first, {"id": 2, "texto": "Lipoma."}]
    write(Path("a.csv"), CSV)
    write(Path("a.jsonl"), "\n".join(json.dumps(row, default=str) for row in reversed(rows)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), "a.parquet")
    workbook = openpyxl.Workbook()
    for row in [list(first), *([row.get(key) for key in first] for row in rows)]:
        workbook.active.append(row)
    workbook.save("a.xlsx")
    assert facts(name, **COLUMNS) == EXPECTED


def test_facts_survive_xmi_json_and_brat():
    source = write(Path("a.csv"), CSV)
    for to in ("xmi", "json-cas", "brat"):
        cli("convert", source, "-o", to, "--to", to, *FLAGS * (to == "xmi"))
        assert facts(to) == EXPECTED
        source = to


@pytest.mark.parametrize("to", ["xmi", "brat"])
def test_an_id_that_is_no_file_name_comes_back(to):
    cli("convert", write(Path("a.csv"), CSV.replace("\n1;", "\nB24/17;")), "-o", "out", "--to", to, *FLAGS)
    found = [with_original_name(d, read_cas(d, ReadOptions())).name for d in Inputs([Path("out")], ReadOptions())]
    assert found == ["2", "B24/17"]


def test_a_changed_fact_changes_the_digest():
    document = documents(CSV, **COLUMNS)[0]
    changes = [{}, {"patient": "42"}, {"date": None}, {"columns": ()}]
    assert len({replace(document, facts=replace(document.facts, **change)).digest() for change in changes}) == 4


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05", "2024/3/5", "2024-03-05T23:30:00-06:00", "2024-03-05 08:15:00.000", "20240305", "202403051230"),
        *("5/3/2024", "05-03-24", "05.03.2024 8:15", "5/3/24, 8:15 p. m.", "05032024", " 5 / 3 / 2024 "),
        *("5 de marzo de 2024", "Martes, 5 de Marzo del 2024", "05-mar-24", "05MAR2024:08:15:00", "5/III/2024"),
        *("marzo 5 de 2024", "5 mar. 2024 a las 8:15 h", datetime.date(2024, 3, 5), 20240305),
    ],
)
def test_a_date_as_people_write_it(written):
    assert row_facts(date=written) == (Facts(date="2024-03-05"), None)


@given(st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)))
def test_no_date_is_read_month_first(day):
    forms = ["%Y-%m-%d", "%d/%m/%Y", "%d-%m-%y", "%Y%m%d", "%d%m%Y", "%d.%m.%Y %H:%M"]
    assert {row_facts(date=day.strftime(form))[0].date for form in forms} == {day.isoformat()}


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("03/25/2024", "month first"),
        *((bad, "cannot be read") for bad in ("31/02/2024", "2024", "45356", "1900-01-01")),
    ],
)
def test_an_unreadable_date_is_reported_and_loses_no_document(written, cause, caplog):
    (document,) = documents(f"id,text,fecha\n1,Nevus.,{written}\n", date_column="fecha")
    assert (document.error, document.content, document.facts.date) == (None, b"Nevus.", None)
    assert "a.csv, line 2: its date" in caplog.text and cause in caplog.text


def test_in_a_month_first_table_no_date_is_guessed():
    content = "id,text,fecha\n1,a,4/2/2024\n2,a,3/25/2024\n3,a,11/13/2024\n4,a,2024-04-02\n"
    assert [d.facts.date for d in documents(content, date_column="fecha")] == [None, None, None, "2024-04-02"]


@pytest.mark.parametrize("cell", ["NULL", "N/A", "-", " ", float("nan")])
def test_a_mark_for_no_value_is_no_patient(cell):
    assert row_facts(cell)[0].patient is None


def test_a_patient_rounded_by_excel_fails_the_row():
    (document,) = documents("id;text;nhc\n1;Nevus.;2,80123E+11\n", patient_column="nhc")
    assert "its patient was rounded" in document.error


def test_a_frames_cells():
    pandas = pytest.importorskip("pandas")
    cells = [pandas.NA, pandas.NaT, pandas.Series([7.0])[0], pandas.Series([7])[0], pandas.Timestamp("2024-03-05")]
    assert list(map(cell_text, cells)) == [None, None, "7", "7", "2024-03-05"]


def test_rows_of_one_id_are_joined_wherever_they_lie():
    content = "id,nhc,text\nn1,,Sin datos de\nn2,B,Nevus.\nn1,A,tumor\nn1,C,Lipoma.\nn1,A,residual.\nn2,,Fin.\n"
    found = documents(content, join_rows=True, patient_column="nhc")
    assert [(d.name, d.facts.patient, d.content.decode()) for d in found] == [
        ("n1", "A", "Sin datos de\ntumor\nresidual."),
        ("n2", "B", "Nevus.\nFin."),
        ("n1", "C", "Lipoma."),
    ]


def test_a_note_with_a_bad_row_fails_whole():
    bad, good = documents('id,text\nn1,"Sin" datos de\nn2,Nevus.\nn1,tumor.\n', join_rows=True)
    assert bad.origin.endswith("line 2") and "left out: line 4" in bad.error and good.content == b"Nevus."
