"""Invented patients for the standards' tests, and ways to write and read them."""

import csv
import json
from pathlib import Path

from cantemist_uima.cases.export import export
from cantemist_uima.formats.options import StandardOptions, WriteOptions

BREAST = (
    "Sexo: mujer. Fecha de nacimiento: 14/09/1965. Fecha de toma: 29/01/2024.\r\n"
    "DIAGNÓSTICO: Mama derecha, cuadrante inferointerno, mastectomía: carcinoma lobulillar infiltrante de 23 mm, "
    "grado 2. pT2 pN0. Estadio IIA. Receptores de estrógenos positivos. HER2 negativo. Ki-67: 22,5 %."
)
SPREAD = (
    '🙂 Carcinoma lobulillar de mama derecha con metástasis óseas y hepáticas. ECOG 0. Dice "bien", sin dolor.\n'
    "No se observa melanoma. Su madre tuvo un linfoma."
)
#: The document, the patient, the date and the text. Cases are numbered in this order.
NOTES = [
    ("B-1", "001", "2024-02-06", BREAST),
    ("B-2", "001", "2025-06-01", SPREAD),
    ("T-1", "002", "2024-03-04", "Varón de 70 años. DIAGNÓSTICO: Base de lengua, biopsia: carcinoma epidermoide."),
    ("C-1", "003", "2024-04-05", "DIAGNÓSTICO: Colon sigmoide, biopsia: adenocarcinoma. KRAS mutado."),
    ("H-1", "004", "2024-05-06", "Mujer de 30 años. Biopsia de ganglio cervical: linfoma de Hodgkin, estadio IIB."),
    ("N-1", "005", "2024-06-07", "Mujer de 41 años. Mama izquierda, biopsia: fibroadenoma. No se observa carcinoma."),
    ("S-1", "006", "2024-07-08", "Mujer de 50 años. Nódulo en mama izquierda, sospechoso de carcinoma."),
]


def written(registry, to, out=None, language="en", **settings):
    path = Path(out or to)
    export(registry, path, WriteOptions(to, language=language, standards=StandardOptions(**settings)))
    return path


def csv_rows(path, encoding="utf-8", delimiter=","):
    with Path(path).open(encoding=encoding, newline="") as stream:
        return list(csv.DictReader(stream, delimiter=delimiter))


def bundles(folder):
    """By the patient's id."""
    read = (json.loads(file.read_bytes()) for file in sorted(Path(folder).glob("*.json")))
    return {bundle["entry"][0]["resource"]["identifier"][0]["value"]: bundle for bundle in read}


def resources(bundle, profile=""):
    found = (entry["resource"] for entry in bundle["entry"] if "resource" in entry)
    return [one for one in found if one.get("meta", {"profile": [""]})["profile"][0].endswith(profile)]
