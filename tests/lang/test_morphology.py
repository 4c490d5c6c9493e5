import csv
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SHARED, needs_shared

from cantemist_uima.lang.lists import forms
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.words import split_words

vocabulary = tumour_vocabulary()
TERMS = sorted(vocabulary.terms.values())


def code_of(text):
    reading = vocabulary.read(split_words(text))
    return reading and reading.code


def test_every_wording_reads_as_the_code_of_its_line():
    wrong = []
    for line in vocabulary.language.lists("morphology/names")["names"].lines:
        codes, _, wordings = line.partition(" ")
        assert re.fullmatch(r"\d{4}/[012369](>\d{4}/[0123])?", codes)
        for words in (split_words(form) for wording in wordings.split("; ") for form in forms(wording)):
            reading = vocabulary.read(words)
            if reading.current != codes[-6:] and reading.code != codes:
                wrong.append((codes, words))
    assert wrong == []


def test_every_abbreviation_stands_for_a_whole_name():
    table = vocabulary.abbreviations
    senses = [sense.words for short in table.ambiguous for sense in table.senses(short.lower())]
    assert [words for words in [*senses, *table.plain.values()] if vocabulary.read(words).unexplained] == []
    assert all(code_of(short) == vocabulary.read(words).code for short, words in table.plain.items())


@needs_shared
def test_every_code_of_the_classification_and_of_the_registries_has_a_name():
    listed = set(re.findall(r"^'(\d{4}/\d)'", (SHARED / "icdo/morphology-3.2.csv").read_text("utf-8"), re.MULTILINE))
    with (SHARED / "icdo/frequencies.tsv").open(encoding="utf-8") as file:
        met = {row["morphology"] for row in csv.DictReader(file, delimiter="\t")}
    assert len(listed) > 1100
    assert [code for code in listed | met if not vocabulary.name(code)] == []
    assert {term.current for term in TERMS if term.current != term.code} <= listed


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("leucemia crónica linfocítica", "9823/3"),
        ("Carcinomas espinocelulares queratinizados", "8071/3"),
        ("carcinoma baso-celular, variante nodular", "8097/3"),
        ("hepatocarsinoma", "8170/3"),
        ("leiomisarcoma epiteloide", "8891/3"),
        ("cáncer de células no pequeñas", "8046/3"),
        ("linfoma no Hodgkin B del manto", "9673/3"),
        ("LNH folicular G3a", "9698/3"),
        ("adenocarcinoma lobulillar", "8520/3"),
        ("leucemia aguda mieloblástica M2", "9874/3"),
        ("mesenquimoma maligno", "8990/3"),
        ("carcinoma ductal infiltrante con componente in situ cribiforme", "8500/3"),
        ("carcinoma ductal in situ sin componente infiltrante", "8500/2"),
        ("carcinoma sebáceo in situ", "8010/2"),
        ("adenocarcinoma sin diferenciación escamosa", "8140/3"),
        ("metástasis suprarrenal de carcinoma", "8010/6"),
        ("adenocarcinoma con afectación intestinal", "8140/3"),
        ("carcinoma de mucosa oral", "8010/3"),
        ("cáncer de riñón", "8000/3"),
        ("leucemia linfoblástica aguda B Ph negativa", "9836/3"),
        ("leucemia linfoblástica aguda B Ph positiva", "9812/3"),
        ("hematoma", None),
    ],
)
def test_names_are_composed_of_parts(text, code):
    assert code_of(text) == code


@given(st.sampled_from(TERMS), st.sampled_from([str.upper, str.title, lambda text: text.replace(" ", ",\xa0")]))
def test_case_and_punctuation_do_not_matter(term, spelt):
    assert code_of(spelt(" ".join(term.words))) == term.code


def test_decomposed_accents_do_not_matter():
    assert code_of(unicodedata.normalize("NFD", "síndrome de Sézary")) == "9701/3"


@given(st.lists(st.sampled_from(sorted(vocabulary.parts.keys)), max_size=8))
def test_any_words_read_as_a_listed_pair_or_as_nothing(words):
    assert all(vocabulary.is_valid(one.code) and vocabulary.is_valid(one.current) for one in vocabulary.readings(words))


@pytest.mark.parametrize(
    ("code", "wording", "current"),
    [
        ("9260/34", "", "9364/3"),
        ("8140/6", "metástasis de adenocarcinoma", "8140/3"),
        ("8550/3", "adenocarcinoma acinar próstata", "8140/3"),
        ("8550/3", "carcinoma acinar páncreas", "8550/3"),
        ("8050/3", "carcinoma papilar de tiroides", "8260/3"),
        ("8441/34", "carcinoma seroso de alto grado", "8461/3"),
        ("9064/3/H", "tumor germinal mixto", "9085/3"),
        ("8580/1", "timoma", "8580/3"),
        ("8140/3", "adenocarcinoma anal", "8140/3"),
        ("8520/3", "carcinoma ductal", "8520/3"),
        ("C50.4", "", "C50.4"),
    ],
)
def test_current_codes(code, wording, current):
    assert vocabulary.current(code, wording) == current


def test_names_of_codes():
    assert vocabulary.name("9650/3/H") == vocabulary.name("9650/6") == "Linfoma de Hodgkin"
    assert not vocabulary.is_valid("9650/0")
    assert vocabulary.nearest_name("9650/0") == "Linfoma de Hodgkin"
    assert vocabulary.name("1234/3") is vocabulary.name("x") is None
