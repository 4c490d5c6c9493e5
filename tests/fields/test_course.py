"""The patient, the incidence date, the basis and the course of invented patients. Model-labelled.

In course/, a line "= C50 sex=female given=surgery" starts a patient and lists every value of their tumour at that site.
A line "-- 2024-02-09" starts a document of that date.
"""

import random
import re
import unicodedata
from pathlib import Path

import pytest

from cantemist_uima import Pipeline, mentions
from cantemist_uima.core.labels import DATE, METASTASIS, RECURRENCE, TREATMENT
from cantemist_uima.records.conclusions import document_summary
from cantemist_uima.records.merging import corrected, patient_records

COLUMNS = {name: name for name in ("sex", "age", "basis", "recurrence", "ecog")}
COLUMNS |= {"born": "birth_date", "date": "incidence_date", "given": "treatments", "sites": "metastasis_sites"}
PATIENTS = {
    f"{path.stem}:{number}": patient.partition("\n")[::2]
    for path in sorted((Path(__file__).parent / "course").glob("*.txt"))
    for number, patient in enumerate(re.split(r"(?m)^= ", path.read_text("utf-8"))[1:], 1)
}
BREAST = "Mujer de 58 años. Biopsia de mama izquierda el 12/03/2021: carcinoma ductal infiltrante. "


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


def rows_of(registry, patients, change=str):
    documents = [
        {"patient": name, "date": day, "text": change(text.strip())}
        for name in patients
        for day, text in re.findall(r"(?ms)^-- ([\d-]*)\n(.*?)(?=^-- |\Z)", PATIENTS[name][1])
    ]
    found = registry.rows(documents, per="tumour", patient_column="patient", date_column="date")
    return {row["patient"]: row for row in found if (row["site"] or "").startswith(PATIENTS[row["patient"]][0][:3])}


@pytest.fixture(scope="module")
def rows(registry):
    return rows_of(registry, PATIENTS)


def record_of(cas):
    return patient_records([document_summary(cas, "report")])[0]


def as_set(value):
    return {str(one).lower() for one in (value if isinstance(value, list) else [value])}


@pytest.mark.parametrize("name", PATIENTS)
def test_a_patient_has_these_values_and_no_others(rows, name):
    expected = {key: set(value.split(",")) for key, value in re.findall(r"(\w+)=(\S+)", PATIENTS[name][0])}
    found = {key: as_set(rows[name][column]) for key, column in COLUMNS.items() if rows[name][column] is not None}
    if "born" in expected and "age" not in expected:
        del found["age"]
    assert found == expected


def test_line_ends_and_decomposed_accents_change_nothing(registry, rows):
    names = random.Random(5).sample(sorted(PATIENTS), 12)
    saved = rows_of(registry, names, lambda text: unicodedata.normalize("NFD", text).replace("\n", "\r\n"))
    for name in names:
        assert [saved[name][one] for one in COLUMNS.values()] == [rows[name][one] for one in COLUMNS.values()]


def test_age_is_at_incidence_and_follows_a_correction(registry):
    record = record_of(registry("Fecha de nacimiento: 20/06/1960. " + BREAST.replace("58", "63")))
    assert record.values["age"] == 60
    assert corrected(record, {"incidence_date": "2021-07-01"}).values["age"] == 61


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Varón de 50 años. Biopsia de cérvix uterino: carcinoma escamoso infiltrante.", "sex_and_site"),
        ("Niño de 9 años. Biopsia de próstata: adenocarcinoma acinar, Gleason 3+4.", "age_and_tumour"),
        ("Fecha de nacimiento: 20/06/2022. " + BREAST, "incidence_before_birth"),
        ("Sexo: M. Edad: 60. Biopsia de estómago: adenocarcinoma de tipo intestinal.", "either_sex"),
        (
            "Pathology report. Collected: 04/02/2024. Colon, biopsy: invasive adenocarcinoma of the colon.",
            "day_or_month",
        ),
    ],
)
def test_doubtful_values_are_flagged(registry, text, reason):
    assert reason in record_of(registry(text)).review


def test_columns_come_before_the_prose_and_a_conflict_names_both(registry):
    document = {"id": "a", "sex": "male", "birth_date": "1963-01-02", "text": BREAST}
    (row,) = registry.rows([document], per="tumour")
    assert (row["sex"], row["birth_date"], row["age"]) == ("male", "1963-01-02", 58)
    assert "sex" in row["review_fields"] and "male / female" in row["review"]


@pytest.mark.parametrize(
    ("label", "feature", "value", "column", "expected"),
    [
        (TREATMENT, "negated", True, "treatments", None),
        (TREATMENT, "value", "hormone", "treatments", ["hormone"]),
        (DATE, "value", "11/03/2021", "incidence_date", "2021-03-11"),
        (RECURRENCE, "value", "absent", "recurrence", False),
        (METASTASIS, "value", "bone", "metastasis_sites", ["bone"]),
        (METASTASIS, "negated", True, "metastasis_sites", None),
    ],
)
def test_a_corrected_mention_reaches_the_record(registry, label, feature, value, column, expected):
    cas = registry(BREAST + "Recibió radioterapia. Recaída con metástasis hepáticas.")
    assert record_of(cas).values[column] != expected
    setattr(mentions(cas, label)[0], feature, value)
    assert record_of(cas).values.get(column) == expected


def test_each_value_cites_its_words(registry):
    record = record_of(registry(BREAST + "Toma Femara. Recaída ósea. ECOG 1."))
    cited = {one.column: one.words for one in reversed(record.evidence)}
    assert [cited[column] for column in COLUMNS.values() if column != "birth_date"] == [
        *("Mujer", "58 años", "Biopsia", "Recaída", "ECOG 1", "12/03/2021", "Femara", "ósea"),
    ]


@pytest.mark.parametrize(
    ("text", "expected", "reason"),
    [
        ("Mujer de 60 años, diagnosticada a los 45 años de carcinoma papilar de tiroides.", "2009", "from an age"),
        ("Varón de 60 años, diagnosticado con 45 años de adenocarcinoma de colon.", "2009", "from an age"),
        ("Varón de 60 años. A los 45 años, biopsia de colon: adenocarcinoma.", "2009", "from an age"),
        ("A 60-year-old woman, diagnosed at age 45 with papillary thyroid carcinoma.", "2009", "from an age"),
        ("A 60-year-old man, diagnosed with colon cancer when he was 45. CT is normal.", "2009", "from an age"),
        ("Diagnosticada a los 45 años de carcinoma papilar de tiroides. Acude a revisión.", None, ""),
        ("Varón de 30 años con linfoma de Hodgkin a los 12 años.", None, ""),
        ("Varón de 60 años. Adenocarcinoma de colon. Acude a revisión, sin evidencia de recidiva.", None, ""),
        ("Varón de 60 años en seguimiento por adenocarcinoma de colon.", None, ""),
        ("A 60-year-old man in follow-up for adenocarcinoma of the colon.", None, ""),
        ("Mujer de 60 años, menopausia a los 50 años, con carcinoma ductal de mama.", "2024-04-05", "inferred"),
        ("Mujer de 60 años. Madre con cáncer a los 45 años. Biopsia de colon: adenocarcinoma.", "2024-04-05", ""),
    ],
)
def test_a_past_tumour_never_has_the_date_of_its_note_unflagged(registry, text, expected, reason):
    (row,) = registry.rows([{"id": "a", "patient": "P1", "date": "2024-04-05", "text": text}], per="tumour")
    assert row["incidence_date"] == expected
    assert reason in (row["review"] or "")
