"""A person's correction of a mention reaches the record, or the record says that it did not."""

import json
from pathlib import Path

import pytest
from support import cli, write

from cantemist_uima import Pipeline
from cantemist_uima.core.cas import add
from cantemist_uima.core.labels import SITE
from cantemist_uima.core.mentions import mentions
from cantemist_uima.core.typesystem import MENTION
from cantemist_uima.formats.uima.xmi_writer import write_xmi

UNUSED = "a corrected mention did not reach the record"
#: The text, the words that a person marks as a site, their code, the site of the record, and whether it is reported.
CORRECTIONS = [
    ("Adenocarcinoma en el FGDO, de 3 cm.", "FGDO", "C23.9", "C23.9", False),
    ("Órgano remitido, VB. Mide 8 cm. Se observa un adenocarcinoma.", "VB", "C23.9", "C23.9", False),
    ("Se observa un adenocarcinoma. El estudio corresponde a VB.", "VB", "C23.9", "C23.9", False),
    ("Estudio de mama. Se observa un carcinoma mucinoso.", "mama", "C18.7", "C18.7", False),
    ("Colonoscopia con biopsias. Se observa un adenocarcinoma.", "Colonoscopia", "C20.9", "C20.9", False),
    ("Carcinoma ductal de mama derecha. Marcaje con arpón en la zona 2.", "zona 2", "C50.4", "C50.4", False),
    ("Adenocarcinoma de colon. Se tatúa el borde del AE.", "AE", "C18.5", "C18.5", False),
    ("Adenocarcinoma de colon. Biopsia de colon sin incidencias.", "colon", "C20.9", "C20.9", False),
    ("Adenocarcinoma de colon con metástasis en SSRR.", "SSRR", "C74.9", "C18.9", False),
    ("Adenocarcinoma de colon. Se revisa también la VB.", "VB", "C23.9", "C18.9", True),
    ("Adenocarcinoma de colon que infiltra la vejiga.", "vejiga", "C61.9", "C18.9", True),
    ("Adenocarcinoma en el FGDO, de 3 cm.", "FGDO", None, "C80.9", True),
]


def correct(cas, words, code):
    begin = cas.sofa_string.index(words)
    present = [one for one in mentions(cas, SITE) if (one.begin, one.get_covered_text()) == (begin, words)]
    mention = present[0] if present else add(cas, MENTION, begin=begin, end=begin + len(words), label=SITE)
    mention.code = code


def test_a_site_that_a_person_adds_or_recodes():
    for number, cas in enumerate(Pipeline.load("registry").pipe(text for text, *_ in CORRECTIONS)):
        correct(cas, *CORRECTIONS[number][1:3])
        write(Path(f"in/{number:02}.xmi"), write_xmi(cas, f"{number:02}"))
    cli("run", "registry", "in", "--reviewed", "--per-tumour", "--workers", "1", "-o", "a.jsonl")
    rows = [json.loads(line) for line in Path("a.jsonl").read_text("utf-8").splitlines()]
    assert [(row["site"], UNUSED in (row["review"] or "")) for row in rows] == [one[3:] for one in CORRECTIONS]


@pytest.mark.parametrize(("label", "feature", "value"), [("LATERALITY", "value", "left"), (SITE, "code", "C50.2")])
def test_the_loser_of_two_corrections_is_reported(label, feature, value):
    registry = Pipeline.load("registry")
    cas = registry("Carcinoma ductal de mama derecha. Se biopsió el nódulo de la mama derecha.")
    first, second = mentions(cas, label)
    setattr(first, feature, value)
    setattr(second, feature, "bilateral" if feature == "value" else "C50.4")
    (row,) = registry.rows([cas], per="tumour")
    assert UNUSED in row["review"]
