import ast
import re
from pathlib import Path

import pytest
from support import ROOT, cli, write

from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.messages import Messages, translated


@pytest.mark.parametrize(
    ("english", "spanish"),
    [
        ("a.csv, line 3: it has no id.", "a.csv, línea 3: no tiene identificador."),
        (
            "a.txt: its 2,000,001 characters pass the limit of 2,000,000. Split it.",
            "a.txt: sus 2,000,001 caracteres superan el límite de 2,000,000. Divídalo.",
        ),
        ("Did you mean '{x}'?", "¿Quería decir '{x}'?"),
        ("Something else.", "Something else."),
    ],
)
def test_a_message_is_translated_piece_by_piece(english, spanish):
    assert translated(english, "es") == spanish and translated(english, "en") == english


def test_each_translated_sentence_is_still_in_the_source():
    trees = (ast.parse(file.read_text("utf-8")) for file in (ROOT / "cantemist_uima").rglob("*.py"))
    source = "\n".join(str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    pieces = {piece.strip(" ,.") for key in get_language("es").get(Messages).wordings for piece in key.split("{}")}
    assert [piece for piece in pieces if piece.count(" ") > 2 and piece not in source] == []


def test_a_spanish_report_and_its_warnings_have_no_english():
    write(Path("a.csv"), "id;nhc;fecha;texto\n1;;32/13/2024;Melanoma.\n;7;01/02/2024;Melanoma.\n")
    printed = cli("run", "regex", "a.csv", "--to", "html", "--language", "es", "--quiet", status=1).stderr
    assert "Aviso: a.csv, línea 2: no tiene paciente" in printed and not re.search(r"\b(it|its|line)\b", printed)
    assert "a.csv, línea 3: no tiene identificador." in Path("out/index.html").read_text("utf-8")
