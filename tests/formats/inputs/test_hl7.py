import base64
import re
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest
from report_files import column, message, pdf
from support import SHARED, needs_shared, read_all, read_one, write

from cantemist_uima.core.facts import Facts, facts_of
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.options import ReadOptions

REPORT = message(
    ("22636-5^Clinical history", "Descartar carcinoma."),
    r"Lesión \H\benigna\N\ de la piel\.br\H\T\E: 2 \XC2B5\m, ri\XF1\ón & 10^3 a\b~No hay tumor",
    "en los bordes.",
    patient="123456789^^^^SS~00417^^^^MR",
    born="195707060000",
    sex="M",
)
TEXT = (
    "Datos clínicos:\nDescartar carcinoma.\n\nDiagnóstico anatomopatológico:\n"
    "Lesión benigna de la piel\nH&E: 2 µm, riñón & 10^3 a\\b\nNo hay tumor\nen los bordes."
)


def documents(content, name="a.hl7"):
    return list(Inputs([write(Path(name), content)], ReadOptions()))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.hl7", REPORT),
        ("a.HL7", REPORT.replace("\r", "\n").encode("cp1252")),
        ("a.txt", REPORT.replace("\r", "\r\n\r\n").encode("utf-16")),
        ("a.txt", f"\ufeff{REPORT}"),
        ("a.hl7", f"\x0b{REPORT}\x1c\r"),
        ("a.hl7", re.sub(r"MSH|PID|OB[RX]|ORU|MR|\|[FM]T?\b", lambda code: code[0].lower(), REPORT)),
        ("a.hl7", f"FHS|^~\\&\rBHS|^~\\&\r{REPORT}BTS|1\rFTS|1\r"),
        ("a.hl7", REPORT.replace("|", "#").replace("~No hay", "\nNo hay")),
    ],
    ids=range(8),
)
def test_a_report_however_it_was_saved(name, content):
    cas = read_one(write(Path(name), content))
    facts = Facts("00417", "2024-03-05", (), "male", "1957-07-06", report="B1", status="final")
    assert (cas.sofa_string, replace(facts_of(cas), issued=None)) == (TEXT, facts)


def test_each_order_of_each_patient_is_a_report():
    second, third = message("Dos.", report="B2"), message("Tres.", patient="8", report="B3")
    content = message("Uno.") + second[second.index("OBR") :] + third[third.index("PID") :]
    found = [(d.name, d.facts.patient, d.content.split()[-1]) for d in documents(content)]
    assert found == [("B1", "7", b"Uno."), ("B2", "7", b"Dos."), ("B3", "8", b"Tres.")]


def test_coded_answers_are_read_and_withdrawn_ones_are_not():
    more = "OBX|2|CWE|1^Margen||N^libre\rOBX|3|NM|2^Tamaño||12|mm\rOBX|4|TX|22637-3||Melanoma.||||||W\r"
    assert documents(message("Nevus.") + more)[0].content.decode().endswith("Nevus.\n\nMargen: libre\nTamaño: 12 mm")


def test_a_report_that_is_an_attached_pdf():
    data = base64.b64encode(pdf(column(["Nevus."]))).decode()
    cas = read_one(write(Path("a.hl7"), f"{message()}OBX|1|ED|PDF||^AP^PDF^Base64^{data}\r"))
    assert (cas.sofa_string, facts_of(cas).patient) == ("Nevus.", "7")


@pytest.mark.parametrize(
    ("statuses", "standing"),
    [("PF", "1"), ("FP", "0"), ("PFC", "2"), ("CFP", "0"), ("FCC", "2"), ("PP", "1"), ("FF", "0 1"), ("FX", "")],
)
def test_the_latest_version_stands_in_any_order_and_across_files(statuses, standing):
    versions = [message(f"v{at}", status=status, sent=f"2024031{at}") for at, status in enumerate(statuses)]
    files = [write(Path(f"{at}.hl7"), version) for at, version in enumerate([*versions, versions[0]])]
    for order in permutations(files):
        assert re.findall(r"v(\d)", str([d.content for d in Inputs(order, ReadOptions())])) == standing.split()


def test_another_patients_report_of_the_same_number_stays():
    assert len(documents(message("Uno.") + message("Dos.", patient="8", status="C"))) == 2


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (message("x", report="B2").replace("ORU^R01", "ADT^A01"), "of the type ADT"),
        (message(report="B2"), "no text in an OBX"),
        (message("x").replace("OBR", "ZZZ"), "no OBR segment"),
        ("BTS|3\r", "should have 3 messages, and has 1"),
        ("BHS|^~\\&\r" + message("No hay", report="B2"), "cut short"),
    ],
)
def test_a_bad_message_fails_alone(bad, cause):
    failed, good = documents(message("Nevus.") + bad)
    assert cause in failed.error and good.content.endswith(b"Nevus.")


def test_a_placeholder_for_the_patient():
    assert documents(message("Nevus.", patient="000000^^^^MR"))[0].facts.unidentified


@needs_shared
def test_the_public_samples_are_read_whole():
    folder = SHARED / "standards" / "hl7"
    assert len(read_all(folder)) == 3 + 1  # and the licence
    for file in folder.glob("*.hl7"):
        cas = read_one(file)
        values = [row.split("|")[5] for row in file.read_text().splitlines() if row.startswith("OBX")]
        assert all(part.strip() in cas.sofa_string for value in values for part in re.split(r"\\[^\\]+\\", value))
        assert (facts_of(cas).sex, facts_of(cas).birth_date) == ("female", "1957-07-06")
        assert cas.sofa_string.count("Final diagnosis:") == file.read_text().count("22637-3")
