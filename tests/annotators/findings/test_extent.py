"""The annotators of extent, each run alone."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantemist_uima.annotators.extent.terms import KINDS
from cantemist_uima.lang.language import get_language

STEPS = ("size", "nodes", "margins", "vessels", "invasion", "settings", "work_up")


def shown(spans, label=None):
    """Each distinct finding as "code=value", or as "label=value" if it has no code."""
    found = (span for span in spans if label in (None, span.label))
    return " ".join(dict.fromkeys(f"{span.code or span.label.lower()}={span.value}" for span in found))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Pieza de 6,5 x 5 cm con una lesión estrellada de 2,3 × 1,7 cm.", "lesion=23"),
        ("es", "Tamaño tumoral: 18 x 26 mm; componente invasor de 2,2 cm.", "labelled=26 invasive=22"),
        ("es", "Carcinoma de 4 cm, a 2 cm del borde distal. Leiomioma de 5 cm.", "tumour=40"),
        ("es", "Masa desde 7 hasta 12 cm del margen anal. TA 120/70 mm Hg.", ""),
        ("es", "Ganglio con metástasis de carcinoma de 9 mm.", "node_size=9"),
        ("es", "Melanoma con índice de Breslow de 1,2 mm y 3 mitosis/mm2.", "breslow=1.2 mitoses=3"),
        ("es", "Invade 14 mm de un miometrio de 20 mm.", "myometrium_percent=70"),
        ("en", "Carcinoma forming a 3.5 x. 3.2 x 2.8 cm. nodule, 1 cm from the margin.", "tumour=35"),
        ("en", "The specimen measures 12 x 8 cm. TUMOR SIZE: 2.5 X 2 CM.", "labelled=25"),
        ("en", "Lower lobe: 15.0 x 10.0 x 7.0 cm. tumor: 4.0 x 3.5 cm.", "tumour=40"),
        ("en", "Melanoma, Breslow thickness 2.1mm.", "breslow=2.1"),
        ("es", "Dos focos de carcinoma, de 8 y 5 mm. Otro carcinoma de grado 3 y 2 cm.", "tumour=8 tumour=20"),
        ("en", "Papillary carcinoma. Location: Right lobe. Multifocal: No. Size = 3.6 cm.", "labelled=36"),
        ("en", "Two tumours, which measure 1.5 cm and 2.5 cm.", "tumour=25 tumour=15"),
        ("en", "Depth of invasion: 8 mm. Myometrial thickness: 1.5 cm.", "depth=8 myometrium_thickness=15"),
    ],
)
def test_lengths(find, language, text, expected):
    assert shown(find(text, "size", language=language)) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Metástasis en dos de treinta y un ganglios (2/31).", "2/31"),
        ("es", "Se aíslan 15 ganglios. En tres de ellos hay metástasis.", "3/15"),
        ("es", "Ganglios examinados: 19\nGanglios afectos: 0", "0/19"),
        ("es", "Ganglios 17/17: sin afectación neoplásica.", "0/17"),
        ("es", "Linfonodos: grupo 1, 0/6; grupo 3, 0/4; grupo 4, 0/2; grupo 6, 0/4.", "0/6 0/4 0/2 0/4"),
        ("es", "Ganglios pélvicos: 1/12.\nGanglios paraaórticos: 0/6.\nEn total, 1 de 18 ganglios.", "1/12 0/6"),
        ("es", "Metástasis en 5 de 22 ganglios (pélvicos 2/10, paraaórticos 3/12).", "2/10 3/12"),
        ("es", "Centinela pélvico derecho 0/2; centinela pélvico izquierdo 0/2.", "0/2 0/2"),
        ("es", "Ganglios linfáticos: positivos 6, negativos 14.", "6/20"),
        ("es", "Adenocarcinoma pT3 pN2 (4/19).", "4/19"),
        ("es", "Uno de dos ganglios con células tumorales aisladas.", "0/2"),
        ("es", "Adenocarcinoma en 3/6 cilindros. CK 5/6 positiva. Fuerza 4/5 a nivel distal. Biopsia el 3/12.", ""),
        ("es", "Ecografía: dos ganglios axilares de aspecto reactivo.", ""),
        (
            "en",
            "A. Sentinel node #1, biopsy: One lymph. node, negative (0/1). B. Sentinel node #2, biopsy: Metastatic "
            "carcinoma (1/1). SYNOPTIC REPORT: Number of nodes examined: 2. Number of nodes involved: 1.",
            "0/1 1/1",
        ),
        (
            "en",
            "FROZEN SECTION DIAGNOSIS: A. Lymph node, level 7, biopsy: Benign (0/1). FINAL DIAGNOSIS: A. Lymph node, "
            "level 7, biopsy: Metastatic carcinoma in ONE (1) OF TWO (2) LYMPH NODES.",
            "1/2",
        ),
        ("en", "Pelvic nodes: three lymph nodes involved by sarcoidosis.", "0/3"),
        ("es", "Ganglios pélvicos: endosalpingiosis que afecta a dos ganglios.", "0/2"),
        ("en", "pN1: Metastasis in 1 to 3 regional lymph nodes. Nottingham score 8/9.", ""),
        ("en", "Left pelvic lymph nodes (O/12).", "0/12"),
        ("es", "Múltiples nódulos pulmonares derechos (3) sin alteraciones.", ""),
        ("en", "Multiple biopsies, left (6), negative for carcinoma and for perineural invasion.", ""),
        ("en", "Lymph nodes, left (6), negative for carcinoma.", "0/6"),
        ("es", "Adenocarcinoma sin extensión extracapsular en 2 de 12.", ""),
        ("en", "No adenopathy. Adenocarcinoma without extracapsular extension in 3 of 12 cores.", ""),
        ("en", "Metastatic carcinoma without extracapsular extension in 3 of 12 nodes.", "3/12"),
    ],
)
def test_each_node_is_counted_once(find, language, text, expected):
    counts = [span.value for span in find(text, "nodes", language=language) if span.label == "NODE_COUNT"]
    assert " ".join(counts) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Adenopatías subcarinales patológicas.", "nodes mediastinal_nodes=present"),
        ("es", "No hay adenopatías hiliares ni mediastínicas.", "nodes hilar_nodes mediastinal_nodes=absent"),
        ("es", "No se palpaban adenopatías axilares, cervicales ni otras.", "nodes axillary_nodes=absent"),
        ("es", "Metástasis en 1 de 5 ganglios ilíacos y ganglios aórticos libres.", "nodes pelvic_nodes=present"),
        ("es", "No se identifican ganglios en el hilio.", ""),
        ("es", "Estación 7: metástasis en 1 de 4 ganglios.", "nodes level_7=present"),
        ("en", "Micrometastasis in one sentinel node.", "micrometastases sentinel_nodes=present"),
    ],
)
def test_which_nodes_are_involved(find, language, text, expected):
    assert shown(find(text, "nodes", language=language), "NODE_STATE") == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Márgenes proximal, distal y radial: no afectos.", "negative"),
        ("es", "Márgenes: [ ] Comprometidos  [X] Libres", "negative"),
        ("es", "Márgenes: Comprometidos [X]  Libres [ ]", "positive"),
        ("es", "El carcinoma contacta con el borde profundo.", "positive"),
        ("es", "La lesión no contacta con los bordes de resección.", "negative"),
        ("es", "Márgenes quirúrgicos a más de 10 mm.", "negative"),
        ("es", "Tumor presente en el margen entintado.", "positive"),
        ("es", "Masa de bordes irregulares que infiltra la piel, a 4 cm del margen anal.", ""),
        ("en", "All surgical margins are. negative for tumor.", "negative"),
        ("en", "Carcinoma is present at the inked margin.", "positive"),
        ("en", "The tumor extends to 0.5 cm from the anterior margin. Margins: Not specified.", ""),
    ],
)
def test_margins(find, language, text, expected):
    assert " ".join(span.value for span in find(text, "margins", language=language)) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Sin permeaciones linfáticas, venosas ni perineurales.", "lvi=absent pni=absent"),
        ("es", "INVASIÓN VASCULAR PRESENTE; PERINEURAL NO.", "lvi=present pni=absent"),
        ("es", "Márgenes ureteral y vascular libres. PD-L1 positivo.", ""),
        ("es", "Invasión linfovascular: no valorable.", ""),
        ("en", "No lymphovascular invasion. Perineural invasion is identified.", "lvi=absent pni=present"),
        ("en", "pT3 pN0 L1 Pn0", "lvi=present pni=absent"),
    ],
)
def test_vessels_and_nerves(find, language, text, expected):
    assert shown(find(text, "vessels", language=language)) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Infiltra la submucosa, sin alcanzar la muscular propia.", "submucosa=present muscularis=absent"),
        ("es", "Invade la muscular propia sin sobrepasarla.", "muscularis=present"),
        ("es", "Infiltra la grasa, serosa y márgenes libres.", "fat=present serosa=absent"),
        ("es", "No infiltra la grasa perirrenal ni la vena renal.", "fat=absent renal_vein=absent"),
        ("es", "Vesículas seminales ....... Invasión de la derecha", "seminal_vesicle=present"),
        ("es", "Masa que desplaza el hígado, con posible invasión del diafragma.", ""),
        ("en", "Invades through the muscularis propria.", "muscularis through_muscularis=present"),
        ("en", "Renal vein margin: negative. Extrathyroidal extension: Comments: none.", ""),
        ("en", "The tumor bulges into the renal sinus. Metastasis in one node extends into the fat.", ""),
        ("en", "The tumor puckers but does not involve the pleura.", "visceral_pleura=absent"),
    ],
)
def test_invaded_structures(find, language, text, expected):
    assert shown(find(text, "invasion", language=language)) == expected


@pytest.mark.parametrize(
    ("text", "is_negative"),
    [
        ("El estudio de extensión con TC resultó negativo.", True),
        ("PET-TC sin enfermedad a distancia.", True),
        ("Gammagrafía ósea y tomografía negativas.", True),
        ("Se solicita PET-TC para descartar enfermedad a distancia.", False),
        ("TC anual sin recidiva ni metástasis.", False),
        ("Doce ganglios sin metástasis.", False),
    ],
)
def test_a_negative_work_up(find, text, is_negative):
    assert bool(find(text, "work_up")) == is_negative


def test_settings_are_marked_where_they_change(find):
    text = "TC y RM: masa. Biopsia. Quimioterapia neoadyuvante y gastrectomía. Sin recidiva. En 2020, recaída."
    assert [span.value for span in find(text, "settings")] == "imaging biopsy neoadjuvant resection relapse".split()


REPORT = (
    "Sigmoidectomía 😀\nDIAGNÓSTICO:\nA) Adenocarcinoma de 4,5 × 3 cm que infiltra la subserosa.\n"
    "Invasión linfática: sí\nMárgenes: libres\nB) Ganglios pélvicos: metástasis en dos de dieciséis.\n"
    "TC: sin enfermedad a distancia.\n"
)
VARIANTS = {
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "capitals": str.upper,
    "small letters": str.lower,
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "decimal point": lambda text: text.replace("4,5", "4.5"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_text_saved_another_way_gives_the_same_findings(find, variant):
    clean = shown(find(REPORT, *STEPS))
    assert clean.startswith(
        "tumour=45 node_count=2/16 nodes pelvic_nodes=present margins=negative lvi=present subserosa"
    )
    assert shown(find(VARIANTS[variant](REPORT), *STEPS)) == clean


def known_phrases(language):
    lists = get_language(language).lists("extent")
    return [
        (kind, value, phrase) for kind in KINDS for value in lists[kind].fields for phrase in lists[kind].words(value)
    ]


@pytest.mark.parametrize("language", ["es", "en"])
def test_a_phrase_has_one_meaning(language):
    meanings = {}
    for kind, value, phrase in known_phrases(language):
        meanings.setdefault(phrase, set()).add((kind, value))
    assert {phrase: several for phrase, several in meanings.items() if len(several) > 1} == {}


@pytest.mark.parametrize("language", ["es", "en"])
def test_any_order_of_known_words_gives_spans_within_the_text(find, language):
    one_of_each = {(kind, value[:2]): phrase for kind, value, phrase in sorted(known_phrases(language))}
    marks = [",", ":", ";", ".", "\n", "2/15", "3", "(4)", "12 mm", "50 %", "A)", "[X]", "[ ]", "pN1"]

    @given(st.lists(st.sampled_from(list(one_of_each.values())) | st.sampled_from(marks), min_size=20, max_size=80))
    def check(words):
        text = " ".join(words)
        assert all(text[span.begin : span.end].strip() for span in find(text, *STEPS, language=language))

    check()
