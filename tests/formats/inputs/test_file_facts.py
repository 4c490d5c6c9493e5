"""A file's patient and date, from its header, its path or an index."""

import zipfile
from pathlib import Path

import pytest
from report_files import column, message, pdf, saved, word
from support import read_all, read_one, write

from cantemist_uima import CantemistError
from cantemist_uima.core.facts import Facts, facts_of


def header(text, **options):
    return facts_of(read_one(write(Path("a.txt"), f"{text}\n\nNevus."), **options))


def whose(path, **options):
    found = {name: facts_of(cas) for name, cas in read_all(Path(path), **options).items()}
    return {name: "?" if facts.unidentified else (facts.patient, facts.date) for name, facts in found.items()}


@pytest.mark.parametrize(
    "text",
    [
        "NHC: 00417\nFecha: 25/03/2024\nSexo: Mujer\nFecha de nacimiento: 06/07/1957",
        "paciente: ana gil n.h.c.: 00417 sexo: f f. nac.: 6-7-57 fecha: 25-3-24",
        "HISTORIA CLÍNICA: 00417 | SEXO: FEMENINO | NACIDA EL 6 DE JULIO DE 1957 | FECHA DE TOMA: 25.03.2024 10:30",
        "Nº de historia 00417.\r\nFecha informe: 2/4/24   Fecha biopsia: 25/03/2024\r\nGénero:F, FN:06/07/1957",
        "NHC ...... 00417\nFecha ...... 25/3/24\nSexo ...... F\nNacimiento ...... 6/7/57",
        "Expediente\t00417\tFecha\t2024-03-25\nSexo\tFemenino\tNacimiento\t1957-07-06",
        "NHC\tFecha\tSexo\tFecha de nacimiento\n00417\t25/03/2024\tF\t06/07/1957\nBiopsia",
        "Historia clínica:\n00417\nFecha:\n25 de marzo de 2024\nSexo: F - F. nacimiento: 06/07/1957 (66 años)",
        "MRN #00417  DOB: 07/06/1957  Sex: F\nPrint date: 04/01/2024\nCollected: 03/25/2024",
        "Medical Record Number: 00417; Date of Birth: July 6, 1957; Gender: female; Date: 25 March 2024",
    ],
)
def test_a_labelled_header(text):
    assert header(text) == Facts("00417", "2024-03-25", (), "female", "1957-07-06")


@pytest.mark.parametrize("identifier", ["AB-12/7", "P001", "7", "12 345 678", "12.345.678-K", "HGU_17"])
def test_an_id_is_taken_whole(identifier):
    assert header(f"NHC: {identifier} Edad: 45 años").patient == identifier


@pytest.mark.parametrize(
    "text",
    [
        "Historia clínica: 45 años, no fumadora.",
        "Historia clínica\n2015: colecistectomía",
        "Historia clínica: no consta alergia",
        "Paciente: 45a",
        "Paciente 1",
        "Paciente nº 3",
        "IDH 1: mutado",
        "Mutación de R132 en IDH1",
        "Gynecology. MRN : 6. Diagnosis follows.",
        "Fecha\t23/07/2014\t30/07/2014\nHb\t12\t11",
        "Patient: 47-year-old",
        "Antecedentes de su madre (NHC 555): melanoma.",
        "Próxima fecha: 25/03/2024. Fecha de cirugía: 01/02/2020",
        "Con fecha 25/03/2024 acude a urgencias.",
        "Solicitado por el CIP\n3 fragmentos",
    ],
)
def test_prose_is_no_header(text):
    assert header(text) == Facts()


@pytest.mark.parametrize(
    "text", ["NHC: no consta", "NHC: 0000", "NHC: ---", "NHC: 1\n" + "Lipoma.\n" * 400 + "NHC: 2" + "\n." * 400]
)
def test_a_placeholder_or_several_patients_give_none(text):
    assert header(text) == Facts(unidentified=True)


def test_what_a_header_leaves_open_is_not_guessed(caplog):
    assert header("Date: 04/02/2024\nSexo: M") == Facts() and "--date-order" in caplog.text
    assert header("Date: 04/02/2024\nSex: M", date_order="mdy") == Facts(date="2024-04-02", sex="male")
    assert header("NHC: 7", patient_from="none") == Facts()


def test_from_the_folder():
    for name in ("417/a", "417/b", "SIN NHC/c", "d"):
        write(Path(f"in/{name}.txt"), "Fecha: 1/2/2024")
    known = ("417", "2024-02-01")
    assert whose("in", patient_from="folder") == {"a": known, "b": known, "c": "?", "d": "?"}


def test_from_the_name():
    for name in ("417_2024-03-05_biopsia", "informe_2"):
        write(Path(f"in/{name}.txt"), "Nevus.")
    assert list(whose("in", patient_from="name").values()) == [("417", "2024-03-05"), "?"]
    assert list(whose("in", name_pattern="INFORME_{patient}.txt").values()) == ["?", ("2", None)]
    assert whose("in", name_pattern="{patient}/*_{date}_*")["417_2024-03-05_biopsia"] == ("in", "2024-03-05")
    with pytest.raises(CantemistError, match="--name-pattern"):
        whose("in", name_pattern="{nhc}")


def test_from_an_index_that_lies_among_the_files():
    for name in ("x/a", "y/a", "b.1", "c", "d"):
        write(Path(f"in/{name}.txt"), "NHC: 9" if name == "d" else "Nevus.")
    rows = "Archivo;NHC;Fecha;sala\nx\\A.txt;1;5/3/24;B\nC:\\datos\\y\\a.txt;2;;\nb.1;3;;\n"
    index = str(write(Path("in/índice.csv"), rows))
    expected = {"a": ("1", "2024-03-05"), "a~2": ("2", None), "b.1": ("3", None), "c": "?", "d": ("9", None)}
    assert whose("in", index=index) == expected
    assert facts_of(read_one(Path("in/x"), index=index, keep_columns=("sala",))).columns == (("sala", "B"),)


def test_a_folder_or_a_zip_of_mixed_formats_is_one_input():
    files = {
        "a.pdf": pdf(column(["NHC: 7", "Nevus."])),
        "b.DOCX": saved(word("Nevus.", header="NHC: 7")),
        "c.hl7": message("Nevus.", report="c", day="", sent=""),
        "d.txt": "id\tnhc\ttexto\nd\t7\tNevus.\n",
        "e.rtf": r"{\rtf1 NHC: 7\par Nevus.}",
        "f.csv": "id;nhc;texto\nf;7;Nevus.\n",
    }
    with zipfile.ZipFile("in.zip", "w") as archive:
        for name, content in files.items():
            archive.write(write(Path("in", name), content))
    assert whose("in") == whose("in.zip") == dict.fromkeys("abcdef", ("7", None))
