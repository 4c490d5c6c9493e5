from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import annotated, cli, covered, read_one, span_of, write

from cantemist_uima import Pipeline, Span, mentions
from cantemist_uima.core.cas import new_cas
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.mentions import mention_spans
from cantemist_uima.core.spans import in_text_order, keep_longest
from cantemist_uima.formats.brat.reading import read_brat
from cantemist_uima.formats.brat.writing import write_brat
from cantemist_uima.formats.conll import read_conll, write_conll

TEXT = "Un carcinoma de mama ductal. Sin tumor."
tokenize = Pipeline.load("crf", only=["tokenizer"])


def brat(standoff, text=TEXT):
    write(Path("in/a.txt"), text)
    return read_one(write(Path("in/a.ann"), standoff))


def test_brat_as_its_tools_write_it():
    lines = [
        "\ufeff#1\tAnnotatorNotes T1\t8500/3 ",
        "T1\tTUMOR 3 12;21 27\tcarcinoma ductal",
        "",
        "T2\tTUMOR 33 38\ttumor",
        "R1\tSame Arg1:T1 Arg2:T2\t",
        "A1\tNegated T2",
    ]
    cas = brat("\r\n".join(lines))
    assert [(m.begin, m.end, m.code) for m in mentions(cas)] == [(3, 27, "8500/3"), (33, 38, None)]
    assert sorted(write_brat(cas).splitlines()) == sorted(line.lstrip("\ufeff") for line in lines if line)


def test_brat_counts_a_byte_order_mark():
    assert covered(brat("T1\tX 4 13\tcarcinoma\n", "\ufeff" + TEXT)) == ["carcinoma"]
    with pytest.raises(DocumentError, match="a byte order mark, which offsets must count"):
        brat("T1\tX 3 12\tcarcinoma\n", "\ufeff" + TEXT)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T2\tX 4 13\tcarcinoma", "the span's text is not what stands at 4 13"),
        ("T2\tX 30 99\ttumor", "no span in a text of 39"),
        ("T1\tX 33 38\ttumor", "the same id"),
        ("T2\tX tres 12\tcarcinoma", "not a BRAT line"),
        ("#1\tAnnotatorNotes T9\t8000/3", "a span that the file does not have"),
    ],
)
def test_a_bad_brat_line_is_named(line, cause):
    write(Path("in/a.txt"), TEXT)
    write(Path("in/a.ann"), f"T1\tX 3 12\tcarcinoma\n{line}\n")
    error = cli("convert", "in", "-o", "out", "--to", "xmi", status=1).stderr
    assert "a.ann, line 2: " in error and cause in error and "carcinoma" not in error


def test_conll_keeps_the_longest_span_and_its_score(caplog):
    cas = tokenize(annotated("carcinoma ductal. Bien", [Span(0, 9, "X"), Span(0, 16, "X", 0.5)]))
    assert write_conll(cas, "a") == "carcinoma\tB-X\nductal\tI-X\n.\tO\n\nBien\tO\n\n"
    assert "1 mentions are left out" in caplog.text
    assert mention_spans(read_conll(write_conll(cas, "a", with_scores=True), None, "a")) == [Span(0, 16, "X", 0.5)]


def test_conll_cuts_a_token_rather_than_move_a_boundary():
    assert (
        write_conll(tokenize(annotated("untumor", [span_of("untumor", "tumor", "X")])), "a") == "un\tO\ntumor\tB-X\n\n"
    )


@pytest.mark.parametrize(
    "content",
    [
        "Un\tO\ntumor\tB-X\nraro\tI-X\n",
        "\ufeff-DOCSTART- -X- O O\r\n\r\nUn DET O\r\ntumor N I-X\r\nraro A I-X",
        "# sentence 1\nUn  o  0,9\ntumor  b-X  0,8\nraro  e-X  1\n\n\n",
    ],
)
def test_conll_dialects(content):
    assert [(s.begin, s.end, s.label) for s in mention_spans(read_conll(content, None, "a"))] == [(3, 13, "X")]


@pytest.mark.parametrize(("content", "text"), [("Un\tO\ntumor\n", None), ("Un\tO\ntumor\tO\n", "Un bulto")])
def test_a_bad_conll_line_is_named(content, text):
    with pytest.raises(DocumentError, match="line 2"):
        read_conll(content, text, "a")


@st.composite
def documents(draw):
    text = draw(st.text("ab1#O-. \t\r\n\x0c\xa0\u2028\u0301😀", min_size=1, max_size=30))
    edges = st.integers(0, len(text))
    pairs = draw(st.lists(st.tuples(edges, edges), max_size=4))
    return text, [
        Span(begin, end, "X") for begin, end in pairs if begin < end and text[begin:end] == text[begin:end].strip()
    ]


@given(documents())
def test_writing_and_reading_moves_no_offset(document):
    text, spans = document
    cas, again = tokenize(annotated(text, spans)), new_cas(text)
    read_brat(again, write_brat(cas), "a")
    assert mention_spans(again) == in_text_order(spans)
    assert mention_spans(read_conll(write_conll(cas, "a"), text, "a")) == keep_longest(spans)


def test_another_layer_takes_no_tumour_out_of_conll():
    text = "carcinoma de mama derecha"
    spans = [span_of(text, "carcinoma"), span_of(text, text, "PHRASE"), span_of(text, "mama", "SITE")]
    assert covered(read_conll(write_conll(tokenize(annotated(text, spans)), "a"), text, "a")) == ["carcinoma", "mama"]
