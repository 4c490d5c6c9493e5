import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DEV, covered, needs_shared, read_all

from cantemist_uima import Pipeline, mentions
from cantemist_uima.core.cas import add_offsets, new_cas, offsets_of
from cantemist_uima.core.cas import sentences as sentences_of
from cantemist_uima.core.locations import BUNDLED_MODELS
from cantemist_uima.core.text import visible
from cantemist_uima.core.typesystem import SENTENCE, TOKEN
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.layout import Layout
from cantemist_uima.lang.punkt import PUNKT_FILE, Punkt
from cantemist_uima.lang.words import words_of

tokenize = Pipeline.load("crf", only=["tokenizer"])


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Tiene tos. No tiene fiebre.", ["Tiene tos.", "No tiene fiebre."]),
        ("Lo vio el Dr. Ruiz por un Ca. Epidermoide.", ["Lo vio el Dr. Ruiz por un Ca. Epidermoide."]),
        ("Anamnesis\r\nMujer de 60 años", ["Anamnesis", "Mujer de 60 años"]),
        ("Un carcinoma ductal\r\ninfiltrante", ["Un carcinoma ductal\r\ninfiltrante"]),
        ("Un linfoma de\nHodgkin", ["Un linfoma de\nHodgkin"]),
        ("La biopsia gástrica muestra un linfoma\nMALT", ["La biopsia gástrica muestra un linfoma\nMALT"]),
        ("ÚTERO: ADENOCARCINOMA\nENDOMETRIOIDE.\n" + "X" * 70, ["ÚTERO: ADENOCARCINOMA\nENDOMETRIOIDE.", "X" * 70]),
        ("SIN CARCINOMA\nADENOMA TUBULAR", ["SIN CARCINOMA", "ADENOMA TUBULAR"]),
        ("Sin carcinoma\nMárgenes libres", ["Sin carcinoma", "Márgenes libres"]),
        ("Resultados\na) sin tumor\n\nfin", ["Resultados", "a) sin tumor", "fin"]),
        ("Tumor de cel. claras en el T.A.C. de ayer. Alta.", ["Tumor de cel. claras en el T.A.C. de ayer.", "Alta."]),
        ("Vino hoy el pte. Se le explica.", ["Vino hoy el pte.", "Se le explica."]),
        ("Necrosis ....... No\nUlceración . . . . Sí", ["Necrosis ....... No", "Ulceración . . . . Sí"]),
        ("Necrosis: no\nUlceración presente", ["Necrosis: no", "Ulceración presente"]),
        ("necrosis: focal\nulceración: no", ["necrosis: focal", "ulceración: no"]),
        (
            "Tipo: melanoma de extensión superficial\nBreslow: 2",
            ["Tipo: melanoma de extensión superficial", "Breslow: 2"],
        ),
        (
            "Sin alergias ni hábitos tóxicos conocidos\nTumor renal",
            ["Sin alergias ni hábitos tóxicos conocidos", "Tumor renal"],
        ),
        ("Subtipo luminal A\nGanglios libres", ["Subtipo luminal A", "Ganglios libres"]),
        ("Tipos\n[ ] ductal\n[x] lobulillar", ["Tipos", "[ ] ductal", "[x] lobulillar"]),
        ("Sin tos_x000D_Melanoma_x000D_\nFin_x000D_", ["Sin tos", "Melanoma", "Fin"]),
        ("Un tumor_x000D_\r\nrenal", ["Un tumor_x000D_\r\nrenal"]),
        ("Tiene tos.\xa0Sin fiebre.", ["Tiene tos.", "Sin fiebre."]),
    ],
)
def test_sentences(text, sentences):
    assert covered(tokenize(text), SENTENCE) == sentences


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("un lipo-\nsarcoma", ["un", "liposarcoma"]),
        ("un lipo- \r\n  sarcoma", ["un", "liposarcoma"]),
        ("un lipo\xad\nsarcoma", ["un", "liposarcoma"]),
        ("un lipo-_x000D_\nsarcoma", ["un", "liposarcoma"]),
        ("con meta\u0301s-\ntasis", ["con", "metástasis"]),
        ("UN LIPO-\nSARCOMA", ["UN", "LIPOSARCOMA"]),
        ("de Sertoli-\nLeydig", ["de", "Sertoli", "-", "Leydig"]),
        ("desmina-\nactina+", ["desmina", "-", "actina", "+"]),
        ("ALK-\nROS1", ["ALK", "-", "ROS1"]),
        ("\u2066un\xa0lipoma\u2069\u2063,\u202fgrande", ["un", "lipoma", ",", "grande"]),
    ],
)
def test_what_exports_leave_in_words(text, words):
    assert [sentence.words for sentence in sentences_of(tokenize(text))] == [words]
    assert words_of(text) == words


@given(st.lists(st.sampled_from(["_x000D_", "_x000A_", "_x0009_", "_x00", "\r", "\n", "a", "\u2064"]), max_size=8))
def test_the_visible_text_keeps_every_offset(pieces):
    text = "".join(pieces)
    assert [index for index, c in enumerate(visible(text)) if c == "a"] == [i for i, c in enumerate(text) if c == "a"]
    assert len(visible(text)) == len(text)


def test_tokens():
    text = "\ufeffmeta\u0301stasis G2pT2N0M0,\x0c''x\" 😀"
    assert covered(tokenize(text), TOKEN) == [
        "meta\u0301stasis",
        "G2",
        "pT2N0M0",
        ",",
        "'",
        "'",
        "x",
        '"',
        "😀",
    ]


@given(st.text(st.sampled_from("aB1 .,\n\r\t\x0c\xa0\u0301\ufeff😀\"'()") | st.characters(), max_size=60))
def test_tokens_hold_every_printed_character_once_and_lie_in_sentences(text):
    cas = tokenize(text)
    tokens, sentences = offsets_of(cas, TOKEN), offsets_of(cas, SENTENCE)
    assert "".join("".join(text[begin:end] for begin, end in tokens).split()) == "".join(visible(text).split())
    assert all(a[1] <= b[0] for own in (tokens, sentences) for a, b in pairwise(own))
    assert all(any(first <= begin and end <= last for first, last in sentences) for begin, end in tokens)


def test_existing_segmentation_is_kept_and_only_its_gaps_are_filled():
    cas = new_cas("Uno. Dos. Tres, cuatro")
    add_offsets(cas, SENTENCE, [(0, 9)])
    add_offsets(cas, TOKEN, [(0, 4), (5, 9)])
    tokenize(cas)
    assert covered(cas, SENTENCE) == ["Uno. Dos.", "Tres, cuatro"]
    assert covered(cas, TOKEN) == ["Uno.", "Dos.", "Tres", ",", "cuatro"]


@needs_shared
def test_few_real_mentions_lie_off_token_boundaries():
    off = total = 0
    for cas in tokenize.pipe(read_all(DEV).values()):
        begins, ends = map(set, zip(*offsets_of(cas, TOKEN), strict=True))
        off += sum(mention.begin not in begins or mention.end not in ends for mention in mentions(cas))
        total += len(mentions(cas))
    assert (off, total) == (2, 2660)


@needs_shared
def test_sentences_end_where_nltk_ends_them():
    punkt = pytest.importorskip("nltk.tokenize.punkt")
    stored = (BUNDLED_MODELS / PUNKT_FILE).read_text("utf-8")
    learnt, parameters = json.loads(stored), punkt.PunktParameters()
    parameters.abbrev_types = {*learnt["abbreviations"], *get_language().get(Layout).inner_abbreviations}
    parameters.collocations = set(map(tuple, learnt["collocations"]))
    parameters.sent_starters = set(learnt["sentence_starters"])
    parameters.ortho_context.update(learnt["orthography"])
    reference, ours = punkt.PunktSentenceTokenizer(parameters), Punkt(get_language())
    differing = total = 0
    for file in sorted(DEV.rglob("*.txt"))[:60]:
        for line in file.read_text("utf-8").splitlines():
            expected = {end for _, end in list(reference.span_tokenize(line))[:-1]}
            differing += len(expected ^ set(ours.ends(line, 0, len(line))))
            total += len(expected)
    assert total > 500
    assert differing / total < 0.01
