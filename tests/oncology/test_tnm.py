import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.tnm import find_tnm, tnm_cues
from cantemist_uima.oncology.tnm import distant_metastasis, is_stage, parse_tnm


def read(text):
    return [str(tnm) for tnm in find_tnm(text, get_language().get(tnm_cues))]


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("pT2N1miM0", "pT2 pN1mi M0"),
        ("ypT0 N0", "ypT0 ypN0"),
        ("pT1c pN0(sn)(i+)", "pT1c pN0(sn)(i+)"),
        ("pT2(m)", "pT2(m)"),
        ("T4b, N2, Mx", "T4b N2 Mx"),
        ("rpT3", "rpT3"),
        ("pTa", "pTa"),
        ("pTis (DCIS)", "pTis(dcis)"),
        ("pT1b1 N0", "pT1b1 pN0"),
        ("pT1cpN0sn", "pT1c pN0(sn)"),
        ("pT2 pN1 (mic) cM0", "pT2 pN1mi cM0"),
        ("cT3cN1cM0", "cT3 cN1 cM0"),
        ("cT2cN0M0", "cT2c cN0 M0"),
        ("pT2pN1cM0", "pT2 pN1 cM0"),
        ("pT3N1cM0", "pT3 pN1c M0"),
        ("p T3 p N 1 (2/16) p Mx", "pT3 pN1 pMx"),
        ("PT1A PN0 M0", "pT1a pN0 M0"),
        ("pt2n0m0", "pT2 pN0 M0"),
        ("pT2NoMo", "pT2 pN0 M0"),
        ("T3-4N1-2M0", "T3-4 N1-2 M0"),
        ("mrT3 N+", "mrT3 mrN+"),
        ("pT2 G2 pN0 L0 V0 Pn1 R0 M0", "pT2 pN0 M0"),
        ("pT3N2/15M0", "pT3 pN2 M0"),
        ("T: 2 N: 0 M: 0", "T2 N0 M0"),
        ("pT2\r\npN0", "pT2 pN0"),
        ("pT2\xa0pN0", "pT2 pN0"),
        ("cT4 (invade la tráquea) N2 (dudosa M1 en pleura) M0", "cT4 cN2 M0"),
    ],
)
def test_forms(written, normal):
    text = f"Resultado: {written}."
    [tnm] = find_tnm(text, get_language().get(tnm_cues))
    assert (str(tnm), text[tnm.begin : tnm.end]) == (normal, written)


def test_each_category_has_its_parts_and_offsets():
    text = "G2ypT1c(m) N0(sn) cM0"
    [tnm] = parse_tnm(text)
    assert [(one.prefix, one.value, one.suffixes, text[one.begin : one.end]) for one in (tnm.t, tnm.n, tnm.m)] == [
        ("yp", "1c", ("m",), "ypT1c(m)"),
        ("yp", "0", ("sn",), "N0(sn)"),
        ("c", "0", (), "cM0"),
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Adenocarcinoma de recto T3 con margen libre.", ["T3"]),
        ("Tumor vesical pTaG2.", ["pTa"]),
        ("CARCINOMA UROTELIAL NO INVASIVO (PTA).", ["pTa"]),
        ("Estenosis tratada con PTA.", []),
        ("Estadio ecográfico T2.", ["T2"]),
        ("Cáncer de pulmón M1 por implantes pleurales.", ["M1"]),
        ("cT3N1M0, ypT1N0", ["cT3 cN1 M0", "ypT1 ypN0"]),
        ("pT2, no se ven émbolos", ["pT2"]),
    ],
)
def test_running_text(text, found):
    assert read(text) == found


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "text",
    [
        "Leucemia mieloide aguda M1 de la FAB.",
        "Subtipo M0 (FAB).",
        "Oclusión del segmento M1 de la arteria cerebral media.",
        "El glioma es hiperintenso en T2 y FLAIR.",
        "Meningioma con realce en secuencias pT1.",
        "Metástasis de carcinoma en T4.",
        "Mieloma que aplasta la vértebra T3.",
        "Schwannoma T2-T3.",
        "Carcinoma con LINFADENI'TIS.",
        "Carcinoma escamoso. Tistory.",
        "Carcinoma papilar con T4 libre normal y rT3 alta.",
        "Mutación T790M del adenocarcinoma.",
        "Carcinoma de 3 cm x 2 cm, TA 120/80, T 37,2.",
        "Linfoma tratado con CTX (n = 3).",
        "Carcinoma visto en Mx de cribado; inicia Tx.",
    ],
)
def test_look_alikes(text, form):
    assert read(unicodedata.normalize(form, text)) == []


@pytest.mark.parametrize(
    ("text", "alone", "category"),
    [
        ("pT2N1miM0", True, "0"),
        ("estadio T2 N0 (0/12) Mx", True, "x"),
        ("pT1 G2", True, None),
        ("M1 hepáticas", False, "1"),
        ("carcinoma pT3N0M0", False, "0"),
    ],
)
def test_mentions(text, alone, category):
    assert (is_stage(text), distant_metastasis(text)) == (alone, category)


PIECES = [*"pcyTNM014xab ,(/-+", "is", "mi", "(sn)", "pT2", "N1", "M0"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_categories_are_in_order_and_the_normal_form_is_stable(text):
    reached = 0
    for tnm in parse_tnm(text):
        assert reached <= tnm.begin < tnm.end <= len(text)
        reached = tnm.end
        if len(tnm.categories) > 1:
            assert [str(again) for again in parse_tnm(str(tnm))] == [str(tnm)]
