import csv
import re

import pytest
from support import SHARED, needs_shared

from cantemist_uima.lang.plain import PlainText
from cantemist_uima.lang.sites import naming, site_entries, site_in_tissue, site_name
from cantemist_uima.lang.sites.reader import read_sites


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Carcinoma en CSE de mama derecha", "C50.4"),
        ("MAMA DERECHA, CUADRANTE SÚPERO-EXTERNO", "C50.9 C50.4"),
        ("Nódulo en LSD", "C34.1"),
        ("Hemicolectomía derecha", "C18.2"),
        ("Masa en tercio distal del esófago", "C15.5"),
        ("Esófago distal", "C15.5"),
        ("Espécimen: esofagectomía\nLocalización del tumor: tercio medio", "C15.9 C15.4"),
        ("Cabeza pancreática", "C25.0"),
        ("Páncreas con una masa en la cabeza", "C25.9 C25.0"),
        ("Estómago, cuerpo de páncreas", "C16.9 C25.1"),
        ("Gastroscopia: úlcera en el cuerpo que sangra", "C16.9 C16.2"),
        ("Útero: tumor en el cuello", "C55.9 C53.9"),
        ("Cuello vesical", "C67.5"),
        ("Cuello femoral", "C40.2"),
        ("Tumor en base de lengua", "C01.9"),
        ("Tumor en seno maxilar", "C31.0"),
        ("Cara lateral izquierda de la vejiga", "C67.2"),
        ("Piel de la cara lateral del muslo", "C44.7"),
        ("Piel, antebrazo izquierdo", "C44.9 C44.6"),
        ("Piel del dorso de la mano", "C44.6"),
        ("Partes blandas del brazo", "C49.1"),
        ("Adenopatías mediastínicas, hiliares y retroperitoneales", "C77.1 C77.1 C77.2"),
        ("Metástasis ganglionares, hepáticas y pulmonares", "C77.9 C22.0 C34.9"),
        ("Glioblastoma temporal", "C71.2"),
        ("Lobectomía por carcinoma de tiroides", "C73.9 C73.9"),
        ("Lobectomía por carcinoma de pulmón", "C34.9 C34.9"),
        ("Masa cervical que llega a la vagina", "C53.9 C52.9"),
        ("Masa cervical dolorosa", "C76.0"),
        ("Mamografía: nódulo en MD", "C50.9 C50.9"),
        ("Diagnóstico C50.4, antes (C250); muestra C504, C99.9", "C50.4 C25.0"),
        ("Metástasis de primario desconocido", "C80.9"),
        ("Masa en colon tranverso", "C18.4"),
        ("Carcinoma de prostta y masa retroperitonal", "C61.9 C48.0"),
        ("Tumor de páncreas en la unión de cabeza y cuerpo", "C25.9 C25.8"),
        ("Tumor de esó-\nfago distal", "C15.5"),
        ("Mama derecha.\nNódulo a las 10 h.", "C50.9 C50.4"),
        ("Mama derecha.\nIngresa a las 10 h.", "C50.9"),
        ("Carcinoma de laringe con adenopatía en nivel IIa", "C32.9 C77.9 C77.0"),
    ],
)
def test_codes(find, text, codes):
    assert [span.code for span in find(text, "site")] == codes.split()


@pytest.mark.parametrize(
    "text",
    [
        "Función renal y hepática normales. Trombo en la vena renal.",
        "Su mamá, y un hombre con un test de hace un año.",
        "TC de tórax, abdomen y pelvis.",
        "Remitido por el MD de la UCI, tras una baja temporal.",
        "Fondo de saco libre; tercio distal de la aguja.",
        "Positivo frente a CK7, en el seno del estroma.",
        "LESION DE 1 ANO CON PERLAS CORNEAS.",
        "Fiebre de origen desconocido.",
    ],
)
def test_what_is_no_site(find, text):
    assert find(text, "site") == []


def test_the_value_says_how_a_site_is_named(find):
    text = "Estómago. Cáncer gástrico. Gastrectomía. Gastroscopia. RM cerebral. Ganglio axilar. Muslo."
    values = [span.value for span in find(text, "site")]
    assert values == ["organ", "adjective", "procedure", "examination", "examination", "node", "region leg"]
    assert (naming(values[-1]), naming(None)) == ("region", "organ")
    assert [site_in_tissue(values[-1], tissue) for tissue in ("skin", "soft tissue", "bone")] == [
        "C44.7",
        "C49.2",
        "C40.2",
    ]
    assert site_in_tissue("organ", "skin") is None


@pytest.mark.parametrize(
    ("side", "position", "code"),
    [
        ("derecha", "a las 10 h", "C50.4"),
        ("izquierda", "a las 10 h", "C50.2"),
        ("derecha", "en el radio de las 5", "C50.3"),
        ("izquierda", "en H5", "C50.5"),
        ("izquierda", "a las 12:00", "C50.8"),
        ("derecha", "a las 10 de la mañana", "C50.9"),
        ("derecha", "a las 4 semanas", "C50.9"),
    ],
)
def test_clock_positions(find, side, position, code):
    assert find(f"Mama {side}: nódulo {position}.", "site")[-1].code == code


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("Ca. de mama dcha.", [("mama dcha", "right")]),
        ("Nefrectomía radical abierta izquierda", [("Nefrectomía radical abierta izquierda", "left")]),
        ("Fémur distal derecho", [("Fémur distal derecho", "right")]),
        ("Orquiectomía inguinal izquierda", [("Orquiectomía inguinal izquierda", "left")]),
        ("Carcinoma seroso bilateral de ovario", [("bilateral de ovario", "bilateral")]),
        ("Masa a la derecha de la tráquea", []),
        ("Masa en LII", [("LII", "left")]),
        ("Masa en el lóbulo medio", [("lóbulo medio", "right")]),
        ("Tumor en ambos ovarios", [("ambos ovarios", "bilateral")]),
        ("Ovario derecho e izquierdo", [("Ovario derecho e izquierdo", "bilateral")]),
        ("Ovario y trompa izquierdos", [("Ovario y trompa izquierdos", "left"), ("trompa izquierdos", "left")]),
        ("Mama derecha y axila izquierda", [("Mama derecha", "right"), ("axila izquierda", "left")]),
        ("Lateralidad:\nIzquierda", [("Lateralidad:\nIzquierda", "left")]),
        ("Lateralidad\tDerecha", [("Lateralidad\tDerecha", "right")]),
        ("Lateralidad ........ Derecha", [("Lateralidad ........ Derecha", "right")]),
        ("Carcinoma de mama D", [("mama D", "right")]),
        ("Carcinoma de ovario I C", []),
        ("Colon derecho y lóbulo hepático izquierdo", []),
        ("Riñón con desviación a la izquierda", []),
    ],
)
def test_laterality(find, text, sides):
    assert [(text[span.begin : span.end], span.value) for span in find(text, "laterality")] == sides


def test_no_name_is_hidden_by_another():
    for name, entry in site_entries().items():
        code = name if site_name(name) else entry.title
        for kind in ("organ", "adjective", "procedure", "examination", "node", "region"):
            for phrase in entry.fields.get(kind, ()):
                sites = read_sites(PlainText(phrase, [(0, len(phrase))]))
                assert [site.reading.code for site in sites] == [code], phrase


def test_names():
    assert (site_name("C61.9"), site_name("C61.0"), site_name("leg"), site_name(None)) == ("Próstata", None, None, None)


@needs_shared
def test_the_codes_are_those_of_icd_o():
    with (SHARED / "icdo" / "topography.csv").open(encoding="utf-8-sig") as file:
        codes = {row[0] for row in csv.reader(file, delimiter=";") if re.fullmatch(r"C\d\d\.\d", row[0])}
    assert {name for name in site_entries() if site_name(name)} == codes
