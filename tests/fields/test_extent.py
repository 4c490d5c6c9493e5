"""Extent and the derived stage of invented patients, and how they follow a correction. Model-labelled.

In extent/, a line "= size_mm=23 T=2 S=IIA" starts a patient and lists every value that they have. A line "--" parts
their documents, which are a month apart.
"""

import re
from pathlib import Path

import pytest

from cantemist_uima import Pipeline
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.records.conclusions import document_summary
from cantemist_uima.records.merging import corrected, patient_records

COLUMNS = {name: name for name in "size_mm breslow_mm nodes_positive nodes_examined margins lvi pni gleason".split()}
COLUMNS |= {"T": "derived_t", "N": "derived_n", "M": "derived_m", "S": "derived_stage"}
PATIENTS = {
    f"{path.stem}:{number}": patient.partition("\n")[::2]
    for path in sorted((Path(__file__).parent / "extent").glob("*.txt"))
    for number, patient in enumerate(re.split(r"(?m)^= ", path.read_text("utf-8"))[1:], 1)
}
BREAST = "Tumorectomía de mama izquierda: carcinoma ductal infiltrante de 23 mm. Ganglios axilares: 0/12."
LUNG = "Lobectomía superior derecha: adenocarcinoma de pulmón de 62 mm. Ganglios hiliares: 0/9."


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


@pytest.fixture(scope="module")
def rows(registry):
    documents = [
        {"patient": name, "date": f"2024-{month:02}-10", "text": text}
        for name, (_, texts) in PATIENTS.items()
        for month, text in enumerate(texts.split("\n--\n"), 1)
    ]
    found = registry.rows(documents, per="tumour", patient_column="patient", date_column="date")
    return {row["patient"]: row for row in found if row["main"]}


@pytest.fixture(scope="module")
def record_of(registry):
    return lambda text: patient_records([document_summary(registry(text), "report")])[0]


def staged(values):
    return " ".join(values.get(f"derived_{name}") or "-" for name in ("t", "n", "m", "stage"))


@pytest.mark.parametrize("name", PATIENTS)
def test_a_patient_has_these_values_and_no_others(rows, name):
    values = {key: rows[name][column] for key, column in COLUMNS.items() if rows[name][column] is not None}
    shown = {f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}" for key, value in values.items()}
    assert {one.lower() for one in shown} == set(PATIENTS[name][0].lower().split())


def test_the_evidence_has_the_facts_and_the_rule(record_of):
    cited = [item.words for item in record_of(BREAST).evidence if item.column == "derived_t"]
    assert cited == ["carcinoma ductal infiltrante de 23 mm", "UICC 8, breast: T2 if 20<size<=50"]


def test_the_edition_can_be_chosen(registry):
    seventh, eighth = (registry.rows(LUNG, per="tumour", tnm_edition=edition)[0] for edition in (7, 8))
    assert (staged(seventh), seventh["tnm_edition"]) == ("2b 0 - IIA", 7)
    assert (staged(eighth), eighth["tnm_edition"]) == ("3 0 - IIB", 8)
    with pytest.raises(CantemistError, match="choose 7 or 8"):
        registry.rows(LUNG, per="tumour", tnm_edition=6)


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ({}, "2 0 - IIA"),
        ({"size_mm": 12}, "1c 0 - IA"),
        ({"size_mm": None}, "- 0 - -"),
        ({"nodes_positive": 5}, "2 2a - IIIA"),
        ({"t": "4b"}, "4b 0 - IIIB"),
        ({"m": "1"}, "2 0 1 IV"),
        ({"derived_n": "1a"}, "2 1a - IIB"),
        ({"distant_metastasis": True}, "2 0 1 IV"),
        ({"metastasis_sites": ["bone"]}, "2 0 1 IV"),
        ({"distant_metastasis": True, "recurrence": True}, "2 0 - IIA"),
        ({"stage": "IIIB"}, "2 0 - IIIB"),
        ({"stage": "II"}, "2 0 - IIA"),
        ({"stage": "I"}, "2 0 - I"),
        ({"behaviour": "2"}, "is 0 - 0"),
        ({"histology": "9680"}, "- - - -"),
    ],
)
def test_derived_values_follow_a_correction(record_of, correction, expected):
    assert staged(corrected(record_of(BREAST), correction).values) == expected


def test_the_m_category_follows_corrected_sites(record_of):
    record = record_of("Adenocarcinoma de pulmón con metástasis óseas y hepáticas al diagnóstico.")
    assert record.values["derived_m"] == "1c"
    assert corrected(record, {"metastasis_sites": ["pleura"]}).values["derived_stage"] == "IVA"


@pytest.mark.parametrize(
    ("correction", "reasons"),
    [
        ({"stage": "IIIB"}, ["contradicted_stage"]),
        ({"stage": "II"}, []),
        ({"metastasis_sites": ["bone"]}, ["sites_without_spread"]),
        ({"metastasis_sites": ["bone"], "distant_metastasis": True}, []),
    ],
)
def test_a_correction_that_other_values_contradict_is_flagged(record_of, correction, reasons):
    assert corrected(record_of(BREAST), correction).review == reasons


def test_the_icd10_code_follows_a_correction(record_of):
    record = record_of(BREAST)
    assert (record.values["icd10"], corrected(record, {"behaviour": "2"}).values["icd10"]) == ("C50.9", "D05.1")


def test_a_stated_category_that_the_facts_contradict_is_flagged(record_of):
    record = record_of(f"{BREAST} pT1c pN0.")
    assert (record.values["t"], record.values["derived_t"]) == ("1c", "2")
    assert [(doubt.reason, doubt.values) for doubt in record.doubts] == [("contradicted_category", ("2", "1c"))]
    assert {"t", "derived_t", "derived_stage"} <= set(record.review_fields)
    assert not corrected(record, {"size_mm": 18}).doubts


def test_a_failed_check_names_its_columns_until_it_is_mended(record_of):
    record = corrected(record_of(BREAST), {"nodes_positive": 14})
    assert (record.review, record.review_fields) == (["nodes_above_examined"], ["nodes_positive", "nodes_examined"])
    assert not corrected(record, {"nodes_examined": 20}).review
