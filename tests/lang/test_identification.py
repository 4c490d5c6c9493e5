"""Another language is never an accepted case, and Spanish shorthand is never another language."""

from pathlib import Path

import pytest
from support import cli, write

from cantemist_uima import Pipeline, mentions
from cantemist_uima.core.cas import language_code, new_cas, set_language
from cantemist_uima.lang.identification import identify

SPANISH = [
    "",
    "Adenocarcinoma.",
    "Pte c/ ADK colon sigma pT3 pN1b, IQ + QT ady. ECOG 0. Ctrl 3m.",
    "Melanoma nodular, Breslow 2 mm, Clark IV.",
    "CDI MI G2 RE+ RP+ HER2- Ki67 20%. BSGC neg. RT 3 sem.",
    "Ca. próstata Gleason 7 (3+4), PSA 12, D'Amico intermedio. HAS, DM2.",
    "Linfoma non Hodgkin MALT, PAS +, Est. I. MTX IM.",
    "GIST wild type, high risk, performance status 1, follow up anual, PET-TC body scan, watch and wait.",
    "CPNM EGFR mut ex19del, osimertinib, PD-L1 TPS, ALK, ROS1, NGS, SBRT, PET, RECIST, ECOG.",
]
FOREIGN = {
    "Biòpsia de pròstata: no s’observa adenocarcinoma.": "ca",
    "SENSE EVIDENCIA DE CARCINOMA": "ca",
    "Biopsia de mama esquerda: non se observa carcinoma nas mostras remitidas.": "gl",
    "Sem evidência de carcinoma.": "pt",
    "Negative for adenocarcinoma.": "en",
    "No evidence of melanoma.": "en",
    "LEFT BREAST: INVASIVE DUCTAL CARCINOMA": "en",
    "Pas de carcinome.": "fr",
    "Assenza di carcinoma.": "it",
    "Ez da kartzinomarik ikusten.": "eu",
    "In het onderzochte weefsel van de prostaat zijn geen aanwijzingen voor een adenocarcinoma gevonden.": "nl",
    "Biopsia de prostată: nu se observă adenocarcinoma în fragmentele examinate, doar inflamație cronică.": "ro",
}
DENIED = [
    "Biòpsia de pròstata: no s'observa adenocarcinoma.",
    "No s'hi identifiquen signes d'adenocarcinoma.",
    "Biòpsia gàstrica. Sense evidència de carcinoma.",
    "Mostra negativa per a melanoma.",
    "Negatiu per carcinoma.",
    "Absència de carcinoma a la mostra.",
    "No hi ha cap focus de carcinoma.",
    "Cap evidència de melanoma.",
    "Ganglis lliures de carcinoma.",
    "Es descarta melanoma amb l'estudi.",
    "S'ha descartat un sarcoma.",
    "Es va descartar un sarcoma.",
    "No es veu carcinoma a les mostres.",
    "Non se observa carcinoma nas mostras remitidas.",
    "Sen evidencia de melanoma.",
    "Non hai displasia nin carcinoma.",
    "Descártase sarcoma.",
    "Non se atopan sinais de adenocarcinoma.",
    "Não se observa adenocarcinoma nos fragmentos examinados.",
]
DOUBTED = [
    "Sospita de melanoma.",
    "Lesió suggestiva d'adenocarcinoma.",
    "No es pot descartar un sarcoma.",
    "Cal descartar melanoma amb una biòpsia.",
    "Possible carcinoma de pulmó dret.",
    "Imatge sospitosa de carcinoma.",
    "Sospeita de melanoma.",
    "Non se pode descartar un sarcoma.",
    "Lesión suxestiva de adenocarcinoma.",
]
AFFIRMED = [
    "Mostra sense necrosi, amb adenocarcinoma.",
    "No s'observa necrosi, però hi ha carcinoma.",
    "Obsérvase no colon dereito un adenocarcinoma.",
]
NOTE = "Paciente de 60 años que acude a la consulta para conocer el resultado de las pruebas, que se copia abajo.\n"


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


@pytest.mark.parametrize(("text", "code"), [*((text, "es") for text in SPANISH), *FOREIGN.items()])
def test_identification(text, code):
    set_language(cas := new_cas(text), "en")
    assert identify(cas) == code


@pytest.mark.parametrize("before", ["", NOTE], ids=["alone", "in a Spanish note"])
@pytest.mark.parametrize("sentence", [*DENIED, *DOUBTED, *AFFIRMED])
def test_catalan_and_galician_denials_and_doubts(registry, before, sentence):
    tumour = mentions(registry(before + sentence), "MORFOLOGIA_NEOPLASIA")[-1]
    assert (tumour.negated, tumour.uncertain) == (sentence in DENIED, sentence in DOUBTED)


@pytest.mark.parametrize("text", [*FOREIGN, *AFFIRMED, NOTE + "Prostate biopsy: negative for adenocarcinoma."])
def test_no_foreign_case_is_accepted(registry, text):
    cases = [row for row in registry.rows(text, "tumour") if row["reportable"]]
    assert language_code(registry(text)) == "en" or all("language" in row["review"] for row in cases)
    assert cases or text not in AFFIRMED


def test_spanish_shorthand_is_not_flagged(registry):
    rows = registry.rows(SPANISH, "tumour")
    assert len(rows) > 5 and not any("language" in (row["review"] or "") for row in rows)


def test_every_pipeline_says_what_it_could_not_read():
    for name, text in {"a": "Negative for adenocarcinoma.", "b": DENIED[0], "c": SPANISH[2]}.items():
        write(Path(f"in/{name}.txt"), text)
    said = cli("run", "regex", "in", "--quiet").stderr
    assert "In 2 documents" in said and "English: 1" in said and "Catalan: 1" in said
    assert "language" not in cli("run", "regex", "in/c.txt", "-o", "spanish").stderr
    assert "cannot be read in 'fr'" in cli("run", "regex", "in", "--text-language", "fr", status=2).stderr
    cli("run", "regex", "in/a.txt", "-o", "told", "--text-language", "ES")
    assert 'language="es"' in Path("told/a.xmi").read_text("utf-8")
