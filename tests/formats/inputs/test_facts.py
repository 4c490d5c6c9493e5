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
from cantemist_uima.formats.inputs.cells import cell_text
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import read_cas, with_original_name
from cantemist_uima.formats.inputs.facts.values import stated_facts
from cantemist_uima.formats.inputs.files import InputFile
from cantemist_uima.formats.inputs.tables.reading import table_documents
from cantemist_uima.formats.options import ReadOptions

COLUMNS = {"patient_column": "nhc", "date_column": "fecha", "keep_columns": ("servicio", "cama")}
FLAGS = ["--patient-column", "nhc", "--date-column", "fecha", "--keep-column", "servicio", "--keep-column", "cama"]
CSV = "id;NHC;Fecha;texto;Servicio;cama\n1;0042;05/03/2024;Nevus.;Piel & <pelo>;7\n2;;;Lipoma.;;\n"
EXPECTED = {
    "1": Facts("0042", "2024-03-05", (("servicio", "Piel & <pelo>"), ("cama", "7"))),
    "2": Facts(None, None, (("servicio", None), ("cama", None)), unidentified=True),
}


def facts(path, **options):
    return {name: facts_of(cas) for name, cas in read_all(Path(path), **options).items()}


def documents(content, **options):
    return list(table_documents(InputFile.at(write(Path("a.csv"), content)), ReadOptions(**options)))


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
        *(45356, "45356,75", "March 5th, 2024", "Tuesday, 5 March 2024"),
    ],
)
def test_a_date_as_people_write_it(written):
    assert stated_facts({"date": written}) == (Facts(date="2024-03-05"), [])


@given(st.dates(datetime.date.today() - datetime.timedelta(36_500), datetime.date.today()))
def test_a_date_is_day_first_and_not_in_the_future(day):
    forms = ["%Y-%m-%d", "%d/%m/%Y", "%d-%m-%y", "%Y%m%d", "%d%m%Y", "%d.%m.%Y %H:%M"]
    assert {stated_facts({"date": day.strftime(form)})[0].date for form in forms} == {day.isoformat()}


@pytest.mark.parametrize("written", ["31/02/2024", "2024", "99999", "1900-01-01"])
def test_an_unreadable_date_is_reported_and_loses_no_document(written, caplog):
    (document,) = documents(f"id,text,fecha\n1,Nevus.,{written}\n", date_column="fecha")
    assert (document.error, document.content, document.facts.date) == (None, b"Nevus.", None)
    assert "a.csv, line 2: its date cannot be read" in caplog.text


def column(heading, cells, fact, **options):
    rows = "".join(f"{number};Nevus.;{cell}\n" for number, cell in enumerate(cells))
    return [getattr(document.facts, fact) for document in documents(f"id;text;{heading}\n{rows}", **options)]


def test_the_order_of_day_and_month_is_judged_on_the_whole_table(caplog):
    dates = column("fecha", ["4/2/2024"] * 300 + ["3/25/2024", "2024-04-03"], "date")
    assert dates == ["2024-04-02"] * 300 + ["2024-03-25", "2024-04-03"] and "the month first" in caplog.text
    assert column("fecha", ["4/2/2024"], "date") == ["2024-02-04"]
    assert column("fecha", ["4/2/2024"], "date", date_order="mdy") == ["2024-04-02"]


def test_a_table_that_mixes_both_orders_gets_no_guess(caplog):
    dates = column("fecha", ["4/2/2024", "3/25/2024", "25/3/2024", "4/4/2024"], "date")
    assert dates == [None, "2024-03-25", "2024-03-25", "2024-04-04"] and "--date-order" in caplog.text
    assert column("fecha", ["25/3/2024"] * 20 + ["4/2/2024", "3/25/2024"], "date")[-2:] == ["2024-02-04", None]


def test_nobody_is_born_after_their_report():
    (document,) = documents("id;text;Fecha;F. Nac.\n1;Nevus.;05/03/19;05/03/21\n")
    assert (document.facts.date, document.facts.birth_date) == ("2019-03-05", "1921-03-05")


@pytest.mark.parametrize(
    ("heading", "cells", "sexes"),
    [
        ("sexo", "M H m", "female male female"),
        ("sexo", "M V", "female male"),
        ("sexo", "M F", "male female"),
        ("sexo", "V H", "male female"),
        ("Género", "Mujer VARÓN Femenino masc. H", "female male female male male"),
        ("sexo", "1 2.0 9", "male female -"),
        ("sex", "M M", "male male"),
        ("sexo", "M M", "- -"),
        ("sexo", "M H F", "- male female"),
        ("sex", "0 1", "- -"),
    ],
)
def test_a_sex_is_judged_by_its_whole_column(heading, cells, sexes, caplog):
    assert " ".join(sex or "-" for sex in column(heading, cells.split(), "sex")) == sexes
    assert ("may mean female or male" in caplog.text) == ("-" in sexes and "9" not in cells)


@pytest.mark.parametrize(
    "cell",
    [
        *("NULL", "N/A", "-", " ", "", "?", "0", "0.0", "000000", "-1", "99999999", "XXXX", "00000000T", "\\N"),
        *("SIN NHC", "no consta", "Pendiente", "s/n", "N.N.", "sin historia clínica", "Unknown", "not available"),
        *("#¡REF!", "#N/A", "#¡DIV/0!", "#¿NOMBRE?", "#VALUE!"),
    ],
)
def test_a_placeholder_is_no_patient(cell):
    (document,) = documents(f"id;nhc;text\n1;{cell};Nevus.\n")
    assert document.facts == Facts(unidentified=True)


@pytest.mark.parametrize("cell", ["00417", "9", "999", "10", "X1", "A", "No. 12", "Ana Gil", "12345678Z", "#12"])
def test_other_ids_are_patients(cell):
    assert stated_facts({"patient": cell}) == (Facts(cell), [])


@pytest.mark.parametrize(
    "headings",
    [
        "NHC;Fecha;Sexo;Fecha de nacimiento",
        "Nº Historia Clínica;FECHA_BIOPSIA;género;fechaNacimiento",
        "paciente;Fecha del informe (dd/mm/aaaa);SEXO;FN",
        "MRN;Collection date;Gender;DOB",
    ],
)
def test_obvious_columns_are_used_and_named(headings, caplog):
    (document,) = documents(f"texto;{headings}\nNevus.;07;25/03/2024;F;1950-01-02\n")
    assert document.facts == Facts("07", "2024-03-25", (), "female", "1950-01-02")
    assert all(f"'{heading}' as the" in caplog.text for heading in headings.split(";"))


def test_a_number_is_preferred_to_a_name_and_a_note_is_no_patient():
    assert documents("text;patient;mrn\nNevus.;Ana Gil;7\n")[0].facts.patient == "7"
    assert documents("text;historia\nNevus.;Mujer de 45 años con un bulto.\n")[0].facts == Facts()
    assert documents("text;nhc\nNevus.;7\n", patient_column="none")[0].facts == Facts()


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
