"""Any combination of the vocabularies' own terms is read and linked, and gives well-formed records."""

import random
import re
from collections import defaultdict

import pytest

from cantemist_uima import Pipeline
from cantemist_uima.lang.sites import site_entries

JOINTS = (" de ", " de ", " de la ", " ", " ", ", ", " y ", "-", " en ", ": ", " (", " unión de ", " derecha ")
TUMOURS = ("Carcinoma epidermoide", "Metástasis de adenocarcinoma", "Linfoma MALT", "Melanoma", "Sarcoma", "Tumor")


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


def terms_by_organ():
    terms = defaultdict(list)
    for name, entry in site_entries().items():
        terms[name[:3]] += [term for field, listed in entry.fields.items() if field != "tissues" for term in listed]
    return [listed for listed in terms.values() if listed]


def sentence(chance, own_terms, all_terms):
    """Most terms are of one organ, since those are the ones that refine each other."""
    terms = [chance.choice(own_terms if chance.random() < 0.85 else all_terms) for _ in range(chance.randint(2, 5))]
    return chance.choice(TUMOURS) + "".join(chance.choice(JOINTS) + term for term in terms) + "."


def test_sites_that_are_each_a_part_of_the_other(registry):
    (row,) = registry.rows(["Carcinoma epidermoide de comisura anterior de cuerda vocal."], per="tumour")
    assert (row["site"], row["histology"]) == ("C32.0", "8070")


def test_combinations_of_the_names_of_sites(registry):
    chance, organs = random.Random(0), terms_by_organ()
    all_terms = [term for terms in organs for term in terms]
    texts = ["\n".join(sentence(chance, terms, all_terms) for _ in range(12)) for terms in organs]
    rows = [row for row in registry.rows(texts, per="tumour") if row["reportable"]]
    assert len(rows) >= len(texts)
    assert all(
        re.fullmatch(r"C\d\d\.\d [89]\d{3}/[0-3]", "{site} {histology}/{behaviour}".format(**row)) for row in rows
    )
