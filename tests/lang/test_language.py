import subprocess
import sys

import pytest
from support import write

from cantemist_uima import CantemistError, Pipeline, mentions
from cantemist_uima.core.cas import new_cas, set_language
from cantemist_uima.lang import language as languages
from cantemist_uima.lang.dates import parse_date
from cantemist_uima.lang.language import Language, add_language, get_language, language_of
from cantemist_uima.lang.lists import read_lists

#: A few words of Italian.
TINY = {
    "language.txt": "[word order]\nmodifiers: after\n",
    "stems.txt": "[word]\n[aeio]$ >\n[site]\n[aeio]$ >\n[tumour name]\n[aeio]$ >\n",
    "context.txt": "[negation before]\nsenza\n",
    "dates.txt": "[months]\n1: gennaio\n",
    "stage.txt": "[stage]\nwords: stadio\n",
    "sites/all.txt": "[C64.9] Rene\norgan: rene\n",
    "site_grammar.txt": "[words]\nfillers: del\n[sides]\nleft: sinistro\n",
    "morphology/names/all.txt": "[names]\n8310/3 carcinoma a cellule chiare\n8720/3 melanoma\n",
}
STEPS = "format_version: 1\nsteps: [tokenizer, vocabulary, site, laterality, stage, grade, markers, sections, context]"


@pytest.fixture
def tiny(tmp_path):
    for name, content in TINY.items():
        write(tmp_path / "it" / name, content)
    yield add_language(tmp_path / "it")
    del languages._languages()["it"]
    for results in languages._shared:
        results.cache_clear()


def document(text, code):
    cas = new_cas(text)
    set_language(cas, code)
    return cas


def test_an_added_language_gives_its_months_to_dates_in_tables(request):
    assert parse_date("3 gennaio 2024") is None
    request.getfixturevalue("tiny")
    assert str(parse_date("3 gennaio 2024")) == "2024-01-03"


def test_two_languages_are_read_in_one_batch(tiny, tmp_path):
    italian = "Carcinoma a cellule chiare del rene sinistro, stadio II. Senza melanoma."
    spanish = "Melanoma de riñón derecho. Senza melanoma."
    pipeline = Pipeline.load(write(tmp_path / "rules.yaml", STEPS))
    batch = pipeline.pipe([document(italian, "it-CH"), document(spanish, "es"), document(spanish, "it")])
    found = [[(m.get_covered_text(), m.value, m.negated) for m in mentions(cas)] for cas in batch]
    assert found[0] == [
        ("Carcinoma a cellule chiare", None, False),
        ("rene sinistro", "left", False),
        ("rene", "organ", False),
        ("stadio II", "II", False),
        ("melanoma", None, True),
    ]
    assert found[1][1:] == [("riñón derecho", "right", False), ("riñón", "organ", False), ("melanoma", None, False)]
    assert found[2] == [("Melanoma", None, False), ("melanoma", None, True)]


def test_each_language_keeps_what_is_built_from_it(tiny):
    def build(language):
        return [language.code]

    assert (tiny.get(build), get_language().get(build)) == (["it"], ["es"])
    assert tiny.get(build) is tiny.get(build)
    assert (tiny.stem("Reni"), get_language().stem("Lesiones")) == ("ren", "lesion")


@pytest.mark.parametrize("code", ["x-unspecified", "ca", ""])
def test_a_document_in_no_supported_language_is_read_in_the_default_one(code):
    assert language_of(document("", code)) is get_language()


def test_a_missing_list_matches_nothing(tmp_path):
    group = Language(tmp_path).lists("size")["units"]
    assert (group.words("metric"), group.pattern("metric"), list(group.phrases())) == (frozenset(), "(?!)", [])


def test_one_file_may_hold_phrases_and_fields(tmp_path):
    content = "[Cues]\r\nnegativ(o|a) para # a comment\r\n\r\n[size] Tamaño\r\nunits: mm, (centí|milí)metros\r\n"
    lists = read_lists(write(tmp_path / "own.txt", content))
    assert list(lists["cues"].phrases()) == [("negativo", "para"), ("negativa", "para")]
    assert (lists["size"].title, lists["size"].words("units")) == ("Tamaño", {"mm", "centimetros", "milimetros"})


def test_nested_choices_are_refused_with_their_line(tmp_path):
    with pytest.raises(CantemistError, match="line 3: write choices"):
        list(read_lists(write(tmp_path / "own.txt", "[a]\nb\n(c|(d|e))\n")).phrases())


def test_importing_the_steps_reads_no_word_list():
    code = (
        "import importlib, sys\n"
        "sys.addaudithook(lambda event, args: event == 'open' and str(args[0]).endswith('.txt')"
        " and '/lang/' in str(args[0]) and print(args[0]))\n"
        "for name in 'tokenizer vocabulary.annotator coder.annotator context.annotator sections site.annotator"
        " stage grade tnm markers.annotator tumours.annotator'.split():\n"
        "    importlib.import_module('cantemist_uima.annotators.' + name)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == ""
