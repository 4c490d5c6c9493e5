import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LABEL, annotated, span_of

from cantemist_uima import Pipeline, Span, mentions
from cantemist_uima.core.cas import new_cas
from cantemist_uima.core.new_mentions import add_mentions
from cantemist_uima.lang.morphology import tumour_vocabulary

STEPS = ["tokenizer", "vocabulary", "coder"]
pipeline = Pipeline.load("fast", only=STEPS)


def after_a_tagger(marked, steps=pipeline):
    """The words in square brackets are what a tagger found."""
    text = re.sub(r"[][]", "", marked)
    found = [
        (one.start() - 2 * n, one.end() - 2 * n - 2) for n, one in enumerate(re.finditer(r"\[.*?\]", marked, re.S))
    ]
    cas = new_cas(text)
    add_mentions(cas, [Span(*offsets, LABEL, 0.95, source="crf") for offsets in found])
    return steps(cas)


def found(marked, steps=pipeline):
    return [(mention.get_covered_text(), mention.code[:6]) for mention in mentions(after_a_tagger(marked, steps))]


@pytest.mark.parametrize(
    ("text", "name", "code"),
    [
        ("Seguida por policitemia vera desde joven.", "policitemia vera", "9950/3"),
        ("Tiene una TRICOLEUCEMIA.", "TRICOLEUCEMIA", "9940/3"),
        ("Hay un leiomio-\nsarcoma uterino.", "leiomio-\nsarcoma", "8890/3"),
        ("Es un hepatoblatsoma fetal.", "hepatoblatsoma", "8970/3"),
        ("Se ve un carcinoma sebáceo infiltrante, que se extirpa.", "carcinoma sebáceo infiltrante", "8410/3"),
        ("Es un adenocarcinoma de fundus de tipo difuso.", "adenocarcinoma de fundus de tipo difuso", "8145/3"),
        ("Con leucemia mieloide aguda con t(8;21) en recaída.", "leucemia mieloide aguda con t(8;21)", "9896/3"),
        ("Diagnóstico: anemia refractaria.", "anemia refractaria", "9980/3"),
        ("Conización por NIC III.", "NIC III", "8077/2"),
        ("LLA-T en inducción, con blastos.", "LLA-T", "9837/3"),
        ("MM IgA lambda en recaída.", "MM", "9732/3"),
        ("MM del dorso, Breslow 2 mm.", "MM", "8720/3"),
        ("Nefrectomía por CCR.", "CCR", "8312/3"),
        ("Hemicolectomía por CCR.", "CCR", "8000/3"),
        ("Mama izquierda con CDI 15 mm.", "CDI", "8500/3"),
        ("En 2019 MM IgG.", "MM", "9732/3"),
        ("Con MM 05/2019, IgG.", "MM", "9732/3"),
        ("Es un síndrome mielodisplásico con 5q-.", "síndrome mielodisplásico con 5q", "9986/3"),
        ("Dx: LMC.", "LMC", "9863/3"),
        ("Paciente con CaCu IIB.", "CaCu", "8000/3"),
        ("NM de mama derecha.", "NM", "8000/3"),
        ("Operada de ca. lobulillar hace años.", "ca. lobulillar", "8520/3"),
        ("Subtipo histológico: lobulillar\nTamaño: 2 cm", "lobulillar", "8520/3"),
    ],
)
def test_a_missed_name_is_found_and_coded(text, name, code):
    assert found(text) == [(name, code)]
    assert [code for _, code in found(unicodedata.normalize("NFD", text))] == [code]


@pytest.mark.parametrize(
    "marked",
    [
        "Se implanta un [CDI] por arritmias.",
        "Portadora de [CDI]. Mamografía normal.",
        "Mide 15 MM, con IgG normal.",
        "Ca 9,1 mg/dl y CA 125 normal.",
        "[LH]: 5,2 y FSH normal.",
        "Camina 200 mts.",
        "Analítica con [MTs] normales.",
        "Láser de 532 nm de piel.",
        "Anemia refractaria al hierro.",
        "Positiva para el virus del [papiloma] humano.",
        "Lo ve la Unidad de Sarcomas.",
        "[MC]: dolor.",
        "Un hematoma, una silla y meningismo.",
        "Pide marcadores del tumor.",
    ],
)
def test_what_only_looks_like_a_tumour_is_no_mention(marked):
    assert found(marked) == []


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("Un [neuroblastoma] olfatorio nasal.", ["neuroblastoma olfatorio"]),
        ("Un [linfoma] de células del manto en el cuello.", ["linfoma de células del manto"]),
        ("Un [adenocarcinoma] sobre [adenoma velloso].", ["adenocarcinoma sobre adenoma velloso"]),
        ("Diagnóstico: [carcinoma] tímico.", ["carcinoma tímico"]),
        ("Tuvo un [carcinoma] renal hace años.", ["carcinoma"]),
        ("Un [adenocarcinoma] que infiltra la serosa.", ["adenocarcinoma"]),
        ("Hay [coriocarcinoma], [teratoma] y necrosis.", ["coriocarcinoma", "teratoma"]),
        (
            "[Carcinoma ductal] derecho y [carcinoma lobulillar] izquierdo.",
            ["Carcinoma ductal", "carcinoma lobulillar"],
        ),
        ("Un [cordoma sacro (CS) de grado 2]. Recae el CS.", ["cordoma sacro (CS) de grado 2", "CS", "CS"]),
        ("Un [carcinoma ductal] (CSE). Nada en CSE.", ["carcinoma ductal"]),
    ],
)
def test_a_taggers_span_grows_only_where_it_cuts_a_name_short(marked, wanted):
    assert [text for text, _ in found(marked)] == wanted


def test_a_checklists_answer_takes_the_noun_before_it():
    assert found("[Melanoma].\nTipo histológico: nodular")[1] == ("nodular", "8721/3")


@pytest.mark.parametrize("sign", ["(-)", " (-)", "-"])
def test_a_minus_sign_denies_a_marker(sign):
    assert found(f"Es una [leucemia linfoblástica aguda B Ph]{sign}.")[0][1] == "9836/3"


def test_a_longer_span_credits_both_steps_and_a_second_run_changes_nothing():
    cas = after_a_tagger("Un [neuroblastoma] olfatorio y una tricoleucemia.")
    for _ in range(2):
        assert [(m.get_covered_text(), m.source) for m in mentions(cas)] == [
            ("neuroblastoma olfatorio", "crf+vocabulary"),
            ("tricoleucemia", "vocabulary"),
        ]
        pipeline(cas)


def test_a_persons_mentions_stay_as_they_are():
    text = "Un neuroblastoma olfatorio. Lleva un CDI."
    cas = pipeline(annotated(text, [span_of(text, "neuroblastoma"), span_of(text, "CDI")]))
    assert [mention.get_covered_text() for mention in mentions(cas)] == ["neuroblastoma", "CDI"]


@pytest.mark.parametrize("setting", ["vocabulary.min_confidence", "crf.min_confidence"])
def test_a_raised_threshold_keeps_less_sure_additions_out(setting):
    strict = Pipeline.load("fast", only=STEPS, settings={setting: 0.7})
    assert found("Un [neuroblastoma] olfatorio y una tricoleucemia.", strict) == [("neuroblastoma olfatorio", "9522/3")]


_PIECES = [*sorted(tumour_vocabulary().parts.keys)[::9], *"(),-/:.;\n", "de", "con", "no", "MM", "Ca", "CDI"] + [
    "carcinoma",
    "linfoma",
    "Tipo histológico:",
    "(-)",
] * 20


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map(" ".join))
def test_any_text_gives_trimmed_mentions_with_valid_named_codes(text):
    for mention in mentions(pipeline(text)):
        assert mention.get_covered_text() == mention.get_covered_text().strip()
        assert mention.term


def test_what_a_users_own_terms_find_stays_as_it_is():
    cas = new_cas("Lleva un CDI. Un neuroblastoma olfatorio.")
    add_mentions(cas, [Span(9, 12, LABEL, source="terms"), Span(17, 30, LABEL, source="terms")])
    assert [mention.get_covered_text() for mention in mentions(pipeline(cas))] == ["CDI", "neuroblastoma"]


def test_each_plain_abbreviation_is_coded_as_its_meaning():
    def codes(name):
        return [code for _, code in found(f"Diagnóstico: [{name}].")]

    meanings = tumour_vocabulary().abbreviations.plain
    assert {short: codes(short) for short in meanings} == {
        short: codes(" ".join(meanings[short])) for short in meanings
    }
