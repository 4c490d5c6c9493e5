import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from marked import marked_lines, status, unmarked, with_mentions
from support import LABEL, ROOT, SHARED, annotated, needs_shared, write

from cantemist_uima import CantemistError, Pipeline, Span, mentions
from cantemist_uima.core.typesystem import CONTEXT_SCOPE
from cantemist_uima.evaluation.scopes import score_scopes
from cantemist_uima.lang.language import get_language

STEPS = ["tokenizer", "sections", "context"]
CASES = marked_lines("rules.txt")
bundled = Pipeline.load("fast", only=STEPS)


def statuses(marked, pipeline=bundled):
    return [status(mention) for mention in mentions(pipeline(with_mentions(marked)))]


def expected(marked):
    return [wanted for _, wanted in unmarked(marked)[1]]


def with_cues(content):
    return Pipeline.load("fast", settings={"context.cues": write(Path("cues.txt"), content)}, only=STEPS)


def recorded(marked):
    found = bundled(with_mentions(marked)).select(CONTEXT_SCOPE)
    return [(scope.kind, scope.cue.get_covered_text(), scope.get_covered_text()) for scope in found]


@pytest.mark.parametrize("marked", CASES)
def test_status(marked):
    assert statuses(marked) == expected(marked)


@pytest.mark.parametrize(
    "vary",
    [
        str.upper,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "_x000D_\n"),
        lambda text: text.replace(" ", "\xa0"),
    ],
)
def test_status_ignores_how_the_text_was_saved(vary):
    # Where an export has lost the line breaks, only capitals show that another field begins.
    cases = [marked for marked in CASES if vary is not str.upper or not ("} IDX:" in marked or "Satelitosis" in marked)]
    assert [marked for marked in cases if statuses(vary(marked)) != expected(marked)] == []


@pytest.mark.parametrize(
    ("marked", "scopes"),
    [
        ("No se descarta {tumor} renal, pero está bien.", [("uncertainty", "No se descarta", "tumor renal")]),
        ("Estadio {pT3bN1aM0}.", [("negation", "M0", "M0")]),
        ("{Metástasis}: 0/12", [("negation", "0", "Metástasis")]),
        ("Negativo para:\n- {linfoma}", [("negation", "Negativo para", "linfoma")]),
        ("Riesgo de {cáncer}.", [("hypothetical", "Riesgo de", "cáncer")]),
    ],
)
def test_the_cue_and_its_scope_are_recorded(marked, scopes):
    assert recorded(marked) == scopes


@pytest.mark.parametrize(
    ("text", "words", "label", "value", "wanted"),
    [
        ("HER2 negativo.", "HER2", "MARKER", "negative", "A"),
        ("RP: (-)", "RP", "MARKER", "negative", "A"),
        ("Sin mutación de EGFR.", "EGFR", "MARKER", "wild_type", "A"),
        ("Negativo para ALK.", "Negativo para ALK", "MARKER", "negative", "A"),
        ("Sin evidencia de BRAF mutado.", "BRAF mutado", "MARKER", "mutated", "N"),
        ("Sin necrosis RE positivo", "RE positivo", "MARKER", "positive", "A"),
        ("Hermana con tumor HER2 positivo.", "HER2 positivo", "MARKER", "positive", "F"),
        ("[ ] Grado 1\n[x] Grado 2", "Grado 1", "GRADE", "1", "N"),
        ("Estadio pT2N0M0.", "pT2N0M0", "TNM", "pT2 pN0 M0", "A"),
        ("Sin lesiones en el lóbulo ni en hígado.", "hígado", "SITE", None, "N"),
        ("Ovario derecho: libre", "derecho", "LATERALITY", "right", "N"),
        ("Dx de envío: nódulo de tiroides\nDiagnóstico: bocio", "tiroides", "SITE", None, "A"),
    ],
)
def test_other_layers(text, words, label, value, wanted):
    span = Span(text.index(words), text.index(words) + len(words), label, value=value)
    assert [status(mention) for mention in mentions(bundled(annotated(text, [span])))] == [wanted]


@given(st.sampled_from(CASES), st.integers(0, 60), st.integers(1, 25))
def test_another_layer_never_changes_a_tumours_status(marked, begin, length):
    text, found = unmarked(marked)
    begin %= len(text)
    other = Span(begin, min(begin + length, len(text)), "SITE")
    cas = bundled(annotated(text, [other, *(span for span, _ in found)]))
    assert [status(mention) for mention in mentions(cas, LABEL)] == expected(marked)


WORDS = [
    *"no sin ni , . : ( ) ? - [x] [ ] 0/3 madre con su el en negativo vs probable y se descarta si sí suele".split(),
    *("{tumor}", "{M0}", "\n", "\t", "\n-", "AF:", "antecedente de"),
]


@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_any_order_of_cues_leaves_every_mention_judged(words):
    found = mentions(bundled(with_mentions(" ".join(words))))
    assert [mention.negated in (True, False) for mention in found] == [True] * sum("{" in word for word in words)


def test_a_clinician_can_edit_the_cues():
    edited = (get_language().folder / "context.txt").read_text(
        "utf-8"
    ) + "[Negation before]\nLimpi(o|a) DE  # local usage\n"
    assert statuses("Limpia de {tumor}.") == ["A"]
    assert statuses("Limpia de {tumor}.", with_cues("\ufeff" + edited.replace("\n", "\r\n"))) == ["N"]


def test_a_cues_category_direction_and_reach_are_data():
    pipeline = with_cues("[hypothetical after, reach 1]\nojalá\n[other before, reach 2]\nel cartero con\n")
    assert statuses("{Lipoma} grande ojalá. {Lipoma} muy grande ojalá.", pipeline) == ["U", "A"]
    assert statuses("El cartero con un {lipoma} y un {nevus}.", pipeline) == ["O", "A"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# none\n", "it holds no phrase"),
        ("[negation befor]\nsin\n", "line 1: there is no group 'negation befor'. Did you mean 'negation before'"),
        ("[negation before, far]\nsin\n", "only cues have a reach"),
    ],
)
def test_a_bad_cue_file_is_refused(content, message):
    with pytest.raises(CantemistError, match=message):
        with_cues(content)


def test_a_users_own_answers():
    own = write(Path("answers.txt"), "[no]\nnanay\n")
    assert statuses("{Tumor}: nanay", Pipeline.load("fast", settings={"context.answers": own}, only=STEPS)) == ["N"]


def test_rule_files_copied_from_the_first_release_keep_working():
    stored = ROOT / "tests/stored/rules-0402feb"
    settings = {"context.cues": stored / "context.txt", "sections.headings": stored / "sections.txt"}
    marked = (
        "Antecedentes familiares\n{Melanoma|F}.\nAcude con su madre por {nevus|A}. Esposo con {linfoma|F}.\n"
        "Descripción microscópica\nSin {necrosis|N} ni {tumor|N}. {Sarcoma|U} vs {lipoma|U}. {Metástasis|N}: no.\n"
        "No se pudo resecar el {tumor|A}. {Linfoma|N} descartado. {Cáncer|F} en su hermana. Riesgo de {cáncer|U}."
    )
    found = mentions(Pipeline.load("fast", settings=settings, only=STEPS)(with_mentions(marked)))
    assert [status(mention) for mention in found] == expected(marked)
    assert found[-1].section == "anatomia_patologica"


@needs_shared
def test_scopes_on_nubes():
    scores = score_scopes([SHARED / "nubes" / "SAMPLE-006"])
    assert scores["negation"].f1 >= 0.819
    assert scores["uncertainty"].f1 >= 0.706
