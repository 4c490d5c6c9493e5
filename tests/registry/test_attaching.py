"""Findings that no name of a tumour stands beside reach the right record, or none."""

import json
import random

import pytest
from case_tables import read_patients

from cantemist_uima import Pipeline, mentions
from cantemist_uima.pipeline.tables import tumour_rows
from cantemist_uima.records.conclusions import document_summary

BREAST = "Mama izquierda, BAG: carcinoma ductal infiltrante."
COLON = "Colon sigmoide, biopsia: adenocarcinoma."


@pytest.fixture(scope="module")
def summarise():
    registry = Pipeline.load("registry")

    def summaries(texts, patient="p"):
        notes = [{"patient": patient, "date": f"2024-{n + 1:02}-15", "text": text} for n, text in enumerate(texts)]
        found = [document_summary(cas, f"{patient}-{n}") for n, cas in enumerate(registry.pipe(notes))]
        return json.loads(json.dumps(found))

    return summaries


def test_a_finding_that_two_tumours_could_own_goes_to_the_last_named_and_is_flagged(summarise):
    summaries = summarise([BREAST, COLON, "Comité de tumores: estadio IIIB."])
    breast, colon = tumour_rows(summaries)
    assert (breast["stage"], colon["stage"], colon["documents"]) == (None, "IIIB", "p-1; p-2")
    assert "a value may be another tumour's: Stage" in colon["review"] and "stage" in colon["review_fields"]
    assert "un dato puede ser de otro tumor: Estadio" in tumour_rows(summaries, "es")[1]["review"]


def test_a_conflict_names_its_column_and_the_rival_values(summarise):
    summaries = summarise([BREAST + " HER2 positivo (3+).", "Revisión del bloque. HER2 negativo."])
    (english,), (spanish,) = tumour_rows(summaries), tumour_rows(summaries, "es")
    assert "the documents conflict: HER2 positive / negative" in english["review"]
    assert "los documentos no coinciden: HER2 positivo / negativo" in spanish["review"]
    assert "her2" in english["review_fields"] and "er" not in english["review_fields"]


def test_a_value_that_is_derived_from_a_doubted_one_is_in_doubt(summarise):
    (row,) = tumour_rows(summarise([COLON, "Sigmoidectomía: pT3 pN0.", "Revisión de la sigmoidectomía: pT2 pN0."]))
    assert row["review"] == "the documents conflict: T 3 / 2"
    assert row["review_fields"] == ["t", "derived_t", "derived_n", "derived_stage"]


@pytest.mark.parametrize(
    ("later", "expected"),
    [("Control.", None), ("Comité: cT2 cN0 M0.", False), ("Comité: estadio IV.", True), ("Comité: cT2 cN1 M1.", True)],
)
def test_distant_metastasis_is_unknown_until_a_document_says(summarise, later, expected):
    assert [row["distant_metastasis"] for row in tumour_rows(summarise([BREAST, later]))] == [expected]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["TC: masa de 33 mm en el lóbulo superior derecho.", "Biopsia bronquial: adenocarcinoma de pulmón."],
            {"site": "C34.1", "laterality": "right", "review": None},
        ),
        (
            ["Melanoma nodular de espalda.", "Biopsia de ganglio axilar: metástasis de melanoma."],
            {"histology": "8721", "review": None},
        ),
        (
            [COLON, "Antecedente de adenocarcinoma de próstata.", "TC: metástasis hepáticas."],
            {"site": "C18.7", "distant_metastasis": True, "metastasis_sites": ["liver"]},
        ),
        (
            [
                "1. Mama izquierda, tumorectomía: carcinoma ductal infiltrante de 14 mm. Bordes libres.\n"
                "2. Mama derecha, tumorectomía: fibroadenoma de 24 mm. Margen afecto."
            ],
            {"size_mm": 14, "margins": "negative"},
        ),
        (
            ["Biopsia de cérvix: adenocarcinoma.", "Histerectomía radical. Tumor de 16 mm. Bordes quirúrgicos libres."],
            {"site": "C53.9", "margins": "negative", "review": None},
        ),
        (
            [
                "Legrado: carcinoma seroso de endometrio.",
                "Histerectomía + SOB.\nCarcinoma seroso que infiltra el miometrio. Anexos libres. Bordes libres.",
            ],
            {"site": "C54.1", "margins": "negative", "review": None},
        ),
        ([BREAST + " cT2 cN0 M0.", "Presenta una recidiva."], {"recurrence": True, "distant_metastasis": None}),
    ],
)
def test_what_other_documents_add_to_a_diagnosis(summarise, texts, expected):
    first, *_ = tumour_rows(summarise(texts))
    assert {column: first[column] for column in expected} == expected


def test_a_correction_in_a_document_that_names_no_tumour_wins():
    registry = Pipeline.load("registry")
    texts = [BREAST + " pT1c pN0, estadio IA. HER2 negativo.", "Nefrectomía: cT2 cN1, estadio IIB. HER2 equívoco."]
    first, second = registry.pipe({"patient": "p", "text": text} for text in texts)
    for label, value in (("TNM", "cT3 cN1"), ("STAGE", "3a"), ("MARKER", "Positivo")):
        mentions(second, label)[0].value = value
    (row,) = tumour_rows([document_summary(first, "a"), document_summary(registry(second, reviewed=True), "b")])
    assert [row[column] for column in ("tnm", "stage", "her2")] == ["cT3 cN1", "IIIA", "positive"]
    assert row["set_by_person"] == "t n stage her2"


@pytest.mark.parametrize("is_deleted", [True, False], ids=["deleted", "denied"])
def test_a_metastasis_that_a_person_withdraws_takes_its_place_with_it(is_deleted):
    registry = Pipeline.load("registry")
    cas = registry("Carcinoma de mama izquierda. En la TC se ven metástasis hepáticas.")
    name = next(one for one in mentions(cas) if one.code == "8000/6")
    name.negated = True
    if is_deleted:
        cas.remove(name)
    (row,) = tumour_rows([document_summary(registry(cas, reviewed=True), "a")])
    assert not row["distant_metastasis"] and not row["metastasis_sites"]


def test_the_order_of_the_documents_does_not_matter(summarise):
    documents = (
        one for patient in read_patients() if patient.name.startswith("attaching") for one in patient.documents
    )
    rng = random.Random(7)
    texts = rng.sample(sorted({text for _, text in documents}), 24)
    pool = summarise(texts[:12]) + summarise(texts[12:], "q")
    for _ in range(150):
        chosen = [
            one | {"patient": rng.choice("ab"), "date": rng.choice([None, "2024-01-15", "2024-03-15", "2025-01-15"])}
            for one in rng.sample(pool, rng.randint(2, 7))
        ]
        assert tumour_rows(rng.sample(chosen, len(chosen))) == tumour_rows(chosen)
