"""Ids that are one patient's are joined, doubtful ones flagged, and each report counts once."""

import json
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, write

from cantemist_uima import Pipeline
from cantemist_uima.core.cas import new_cas
from cantemist_uima.core.facts import Facts, facts_of, set_facts
from cantemist_uima.records.patients import Filing, filing_of, likeness_key, patient_key, patients_of


def filed(name, patient=None, text=None, **facts):
    set_facts(cas := new_cas(text or name), Facts(patient, **facts))
    return filing_of(cas, name)


def grouped(*filings):
    """Each patient's id, documents and doubts, which must be the same in every order."""
    (result,) = {
        tuple(
            (one.id, " ".join(f.document for f in one.documents), *one.doubts)
            for one in patients_of(order, lambda f: f)
        )
        for order in permutations(filings)
    }
    return list(result)


@pytest.mark.parametrize("ids", [("00417", "417", "417.0"), ("AB12", "ab12", "Ab12"), ("417", "417,00")])
def test_ids_that_are_surely_one_are_joined(ids):
    names = "abc"[: len(ids)]
    assert grouped(*map(filed, names, ids)) == [(ids[0], " ".join(names))]


@pytest.mark.parametrize("ids", [("AB-12", "AB12"), ("AB012", "AB12"), ("12.345", "12345"), ("12 345", "012345")])
def test_ids_that_may_be_one_stay_apart_and_are_flagged(ids):
    assert sorted(grouped(*map(filed, "ab", ids))) == sorted(zip(ids, "ab", ["similar_patient_id"] * 2, strict=True))


@pytest.mark.parametrize("ids", [("417", "4170"), ("1-23", "12-3"), ("A1", "B1"), ("P2", "P10"), ("1", "1.000")])
def test_other_ids_are_strangers(ids):
    assert grouped(*map(filed, "ab", ids)) == list(zip(ids, "ab", strict=True))


@given(st.text("0017aA.,- ", min_size=1, max_size=5), st.text("0017aA.,- ", min_size=1, max_size=5))
def test_a_bucket_of_alike_ids_holds_the_whole_patient(one, other):
    assert patient_key(one) != patient_key(other) or likeness_key(one) == likeness_key(other)


def test_a_document_with_no_patient_stands_alone():
    found = grouped(
        filed("7", unidentified=True), filed("7", text="Otro", unidentified=True), filed("a", "7"), filed("b")
    )
    assert found == [("7", "a"), ("7", "7", "no_patient_id"), ("7", "7", "no_patient_id"), ("b", "b")]


def test_a_text_sent_twice_counts_once_for_its_patient():
    first, again = (
        filed("z", "1", "Lesión.\r\n", date="2024-01-01"),
        filed("a", "01", "LESIO\u0301N .", date="2024-02-01"),
    )
    assert grouped(first, again, filed("c", "2", "Lesión.")) == [("01", "z"), ("2", "c")]


def test_the_latest_version_of_a_report_stands():
    def version(name, status, issued, patient="1"):
        return filed(name, patient, report="B24-1", status=status, issued=issued)

    late, final = version("p", "preliminary", "20240309"), version("f", "final", "20240302")
    first, second = version("c1", "corrected", "20240303"), version("c2", "corrected", "20240304")
    assert grouped(late) == [("1", "p", "preliminary_report")]
    assert grouped(late, final, version("g", "final", "20240305")) == [("1", "f g")]
    assert grouped(late, final, first, second, version("x", "final", "", "2")) == [("1", "c2"), ("2", "x")]


def test_a_filing_survives_json():
    filing = filed("a", "1", columns=(("cama", None),), sex="male", birth_date="1950-01-02")
    assert Filing.from_json(json.loads(json.dumps(filing.to_json()))) == filing and filing.facts.sex == "male"


NOTES = [
    ("a", "00417", "Carcinoma ductal infiltrante de mama izquierda."),
    ("b", "417.0", "Revisión de su carcinoma ductal infiltrante de mama izquierda."),
    ("b", "417", "Revisión de su carcinoma ductal infiltrante de mama izquierda."),
    ("c", "SIN NHC", "Adenocarcinoma de colon sigmoide."),
    ("d", "SIN NHC", "Sin hallazgos."),
    ("e", "AB-12", "Adenocarcinoma de próstata."),
    ("f", "ab12", "Adenocarcinoma de próstata."),
]
ROWS = [
    ("00417", "a; b", None),
    ("AB-12", "e", "another patient has almost the same id"),
    ("ab12", "f", "another patient has almost the same id"),
    ("c", "c", "the patient is not identified"),
    ("d", "d", "the patient is not identified"),
]


def test_a_run_and_a_program_group_alike_in_any_order():
    pipeline = Pipeline.load("registry")
    for notes in (NOTES, NOTES[::-1]):
        write(Path("a.csv"), "\n".join(map(";".join, [("id", "nhc", "texto"), *notes])))
        cli("run", "registry", "a.csv", "-o", "a.jsonl", "--per-tumour", "--workers", "1")
        written = list(map(json.loads, Path("a.jsonl").read_text("utf-8").splitlines()))
        returned = pipeline.rows((dict(zip(("id", "nhc", "texto"), note, strict=True)) for note in notes), "tumour")
        for rows in (written, returned):
            assert [(row["patient"], row["documents"], row["review"]) for row in rows] == ROWS


def test_a_programs_rows_are_judged_as_one_table():
    cells = [("4/2/2024", "M"), ("3/25/2024", "H")]
    notes = [{"macro": "Piel.", "dx": "No&nbsp;hay melanoma.", "fecha": day, "sexo": sex} for day, sex in cells]
    first, _ = Pipeline.load("fast").pipe(notes, text_column=["macro", "dx"])
    assert first.sofa_string == "macro:\nPiel.\n\ndx:\nNo hay melanoma."
    assert (facts_of(first).date, facts_of(first).sex) == ("2024-04-02", "female")
