from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from marked import unmarked, with_mentions
from support import covered

from cantemist_uima import Pipeline, mentions
from cantemist_uima.core.cas import offsets_of
from cantemist_uima.core.typesystem import SECTION, SPECIMEN
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.sections import section_role

structure = Pipeline.load("fast", only=["sections"])


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Anamnesis\n", "anamnesis"),
        ("ANTECEDENTES FAMILIARES:\r\n", "antecedentes_familiares"),
        ("2. Exploracion fisica\n", "exploracion"),
        ("» pruebas complementarias: ", "pruebas_complementarias"),
        ("\ufeffAnatomi\u0301a patolo\u0301gica.\n", "anatomia_patologica"),
        ("A. Patológica: ", "anatomia_patologica"),
        ("Sin fiebre. Juicio clínico: ", "diagnostico"),
        ("sin fiebre DIAGNÓSTICO: ", "diagnostico"),
        ("Diagnóstico(s) ........ ", "diagnostico"),
        ("**Tratamiento**\n", "tratamiento"),
        ("EVOLUCIÓN - ", "evolucion"),
        ("Motivo del estudio: ", "datos_clinicos"),
        ("Hipótesis diagnóstica\t", "diagnostico_clinico"),
        ("Examen macroscópico_x000D_\n", "macroscopia"),
        ("ADENDA DEL 3/4/2024\n", "adenda"),
        ("El tratamiento fue bien\n", None),
        ("Fecha de diagnóstico: ", None),
        ("Se informa del\ndiagnóstico. ", None),
    ],
)
def test_headings(heading, name):
    assert mentions(structure(with_mentions(f"{heading}Un {{tumor}}.")))[0].section == name


@pytest.mark.parametrize(
    "marked",
    [
        "Evolución\nAnalítica: {a|pruebas_complementarias}.\nLuego {b|evolucion}.",
        "Motivo: masa de\n{a|datos_clinicos}.\nHay {b|}.\nDiagnóstico: {c|diagnostico}.\nY {d|diagnostico}.",
        "Diagnóstico clínico: {a|diagnostico_clinico}\nMacro: {b|macroscopia}\nMicro: {c|microscopia}",
        "Diagnóstico clínico: {a|diagnostico}\nPlan: {b|tratamiento}",
        "DIAGNÓSTICO\nA) Biopsia: {a|diagnostico}\nIHQ: {b|inmunohistoquimica}\nB) {c|diagnostico}",
        "DIAGNÓSTICO\nA) {a|diagnostico}\nNota: {b|comentario}\nB) {c|diagnostico}\nNota: bien.\nY {d|comentario}",
        "Diagnóstico: {a|diagnostico}\nINFORME COMPLEMENTARIO\nIHQ: {b|adenda}\nDiagnóstico: {c|adenda}",
        "ANTECEDENTES FAMILIARES\n{a|antecedentes_familiares}\n\n{b|}",
        "ANTECEDENTES FAMILIARES\n\n{a|antecedentes_familiares}\n\n{b|antecedentes_familiares}",
        "AP: {a|antecedentes_personales}. Se hace gastrectomía. AP: {b|anatomia_patologica}.",
    ],
)
def test_how_far_a_section_reaches(marked):
    found = mentions(structure(with_mentions(marked)))
    assert [mention.section or "" for mention in found] == [name for _, name in unmarked(marked)[1]]


@pytest.mark.parametrize(
    ("text", "specimens"),
    [
        (
            "Macroscopía:\nA.- Piel.\nB.- Ganglio.\nDx:\nA.- Nevus.\n1. Bordes.\n2. Grosor.\nB.- Normal.\nNota: x",
            [
                ("A", "A.- Piel."),
                ("B", "B.- Ganglio."),
                ("A", "A.- Nevus.\n1. Bordes.\n2. Grosor."),
                ("B", "B.- Normal."),
            ],
        ),
        (
            "Frasco 1: piel.\nDiagnóstico: nevus.\nFrasco 2: labio.\nDiagnóstico: quiste.\nComentario: no",
            [("1", "Frasco 1: piel.\nDiagnóstico: nevus."), ("2", "Frasco 2: labio.\nDiagnóstico: quiste.")],
        ),
        ("Biopsias. Diagnóstico: a-c) Normal. d) Adenoma.", [("A-C", "a-c) Normal."), ("D", "d) Adenoma.")]),
        ("Biopsia\nI. Colon\nII. Recto", [("I", "I. Colon"), ("II", "II. Recto")]),
        ("Diagnósticos:\n1. Anemia\n2. Asma", []),
        ("Diagnósticos:\n1. Colectomía\n2. Asma\nTratamiento: ninguno", []),
        ("1. MACROSCOPÍA\nPiel.\n2. MICROSCOPÍA\nNevus.", []),
    ],
)
def test_specimens(text, specimens):
    cas = structure(text)
    assert list(zip((item.name for item in cas.select(SPECIMEN)), covered(cas, SPECIMEN), strict=True)) == specimens


PIECES = [
    "Diagnóstico",
    "AF",
    "Macro",
    "Adenda",
    "Muestra ",
    "Nota",
    ":",
    "\n",
    "\n",
    "A) ",
    "B) ",
    "1. ",
    "2. ",
    "x",
    ". ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_sections_and_specimens_never_overlap_and_a_second_run_changes_nothing(text):
    cas = structure(text)
    first = [offsets_of(cas, type_name) for type_name in (SECTION, SPECIMEN)]
    assert all(a[1] <= b[0] for parts in first for a, b in pairwise(parts))
    assert [offsets_of(structure(cas), type_name) for type_name in (SECTION, SPECIMEN)] == first


def test_every_bundled_section_has_a_role():
    assert {name for name in get_language().lists("sections") if section_role(name) is None} == set()
