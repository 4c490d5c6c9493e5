import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cantemist_uima import Pipeline
from cantemist_uima.core.text import folded
from cantemist_uima.lang.phrases import any_of

STEPS = ("site", "laterality", "tnm", "stage", "grade", "markers")
REPORT = (
    "Riñón izquierdo 😀, nefrectomía: carcinoma de células claras, grado histológico 2.\n"
    "Estadío III (pT3a pN0 M0). Próstata: Gleason 3+4, ISUP 2.\n"
    "Mama derecha, cuadrante súpero-externo.\n"
    "Receptores de estrógeno: 90 %\nHER2: equívoco\nKi-67: 10-15 %\nBRAF sin mutación\n"
)
VARIANTS = {
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "capitals": str.upper,
    "no accents": lambda text: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "dashes": lambda text: text.replace("-", "\u2013"),
    "soft hyphens": lambda text: "\ufeff" + text.replace("ct", "c\xadt"),
}


def described(text, spans):
    return [
        (span.label, span.code, span.value, re.sub(r"\W", "", folded(text[span.begin : span.end]))) for span in spans
    ]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_text_saved_another_way_gives_the_same_findings(find, variant):
    text, clean = VARIANTS[variant](REPORT), described(REPORT, find(REPORT, *STEPS))
    assert len(clean) == 16
    assert described(text, find(text, *STEPS)) == clean


PIECES = re.findall(
    r"\w+|\S", REPORT
) + "FISH no ni y para de RP adenopatías piel ambas a las + - / | \t \n \u0301".split(" ")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])), max_size=25))
def test_spans_lie_in_the_text_and_have_a_value(find, pieces):
    text = "".join(piece + gap for piece, gap in pieces)
    for span in find(text, *STEPS):
        assert span.value
        assert 0 <= span.begin < span.end <= len(text)
        assert not text[span.begin].isspace()


@settings(max_examples=100, derandomize=True)
@given(st.sets(st.text("ab.", min_size=1, max_size=4), min_size=1), st.text("ab.", max_size=5))
def test_a_pattern_matches_the_longest_of_its_phrases(phrases, text):
    match = re.match(any_of(phrases), text)
    assert (match and match[0]) == max(filter(text.startswith, phrases), key=len, default=None)


@pytest.mark.parametrize("step", STEPS)
def test_each_step_is_a_pipeline_with_the_tokenizer(step, tmp_path):
    path = tmp_path / "alone.yaml"
    path.write_text(f"steps:\n- {{name: tokenizer, annotator: tokenizer}}\n- {{name: it, annotator: {step}}}\n")
    rows = list(Pipeline.load(path).rows(REPORT))
    assert rows
    assert all(row["value"] and row["text"] == REPORT[row["begin"] : row["end"]] for row in rows)
