"""What exports leave in a text: markup, escapes and wide encodings."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read_all, read_one, write

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.formats.inputs.decoding import decoded

RTF = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Tahoma;}}Sin fiebre\par Lesi\'f3n \b s\u243?lida\b0\cell 2 cm\row}"


def text(content, name="a.txt", **options):
    return read_one(write(Path(name), content), **options).sofa_string


def test_rtf_in_a_file_or_a_cell():
    expected = "Sin fiebre\nLesión sólida\t2 cm\n"
    assert text(RTF, markup="rtf") == text(RTF, "a.rtf", markup="rtf") == expected
    found = read_all(write(Path("a.csv"), f"id,text\n1,{RTF}\n2,Un {{nevus}}.\n"), markup="rtf")
    assert [cas.sofa_string for cas in found.values()] == [expected, "Un {nevus}."]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<html><title>x</title><style>p{}</style><p>Sin\n fiebre<p>Lesi&oacute;n <b>só</b>lida",
            "Sin fiebre\n\nLesión sólida",
        ),
        ("Sin fiebre<br/>\nKi-67 <5 %<!-- x -->", "Sin fiebre\nKi-67 <5 %"),
        ("<table><tr><td>Ganglios</td> <td>0/3</td></tr><tr><td>Fin</table>", "Ganglios\t0/3\nFin"),
        (
            '<div><input type="checkbox">Sarcoma</div><div><input type="checkbox" checked>Nevus',
            "[ ] Sarcoma\n[X] Nevus",
        ),
        ('<meta charset="windows-1252"><p>Lesión', "Lesión"),
        ("Sin <b>fiebre</b>\nNevus", "Sin fiebre\nNevus"),
        ("<p>" + "<font>" * 3000 + "Nevus", "Nevus"),
        ("", ""),
    ],
    ids=range(8),
)
def test_html_is_laid_out_as_a_browser_does(html, expected):
    assert text(html, markup="html") == expected


def cell(content, **options):
    return text(json.dumps({"id": 1, "text": content}), "a.jsonl", **options)


@pytest.mark.parametrize("markup", [None, "html"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("no&nbsp;se&#160;observa lesi&oacute;n", "no se observa lesión"),
        ("<B>Negativo</B> para <span style='color: red'>tumor</span>", "Negativo para tumor"),
        ("Sin fiebre<br>Nevus\nFin", "Sin fiebre\nNevus\nFin"),
        ("&lt;b&gt;Sin&lt;/b&gt; tumor", "Sin tumor"),
        ("<i>Margen</i> <a 1 mm, Ki-67 >20 %, <sin datos> &c", "Margen <a 1 mm, Ki-67 >20 %, <sin datos> &c"),
        ("Margen <a 1 mm; H&E; p <0,05", "Margen <a 1 mm; H&E; p <0,05"),
        (r"Muestra A:\nSin\ttumor\r\nFin\\nAlta", "Muestra A:\nSin\ttumor\nFin\nAlta"),
        (r"Biopsia.\.br\\H\No\N\ hay\X0D0A\tumor", "Biopsia.\nNo hay\ntumor"),
        (r"Foto en C:\notas\tumor.jpg y \\red\nuevo\fotos", r"Foto en C:\notas\tumor.jpg y \\red\nuevo\fotos"),
        (RTF, "Sin fiebre\nLesión sólida\t2 cm\n"),
    ],
    ids=range(10),
)
def test_markup_is_decided_cell_by_cell_and_loses_no_words(content, expected, markup):
    assert cell(content, markup=markup) == expected
    assert cell(content, markup="none") == content


def test_a_text_file_keeps_its_offsets_unless_it_is_all_markup():
    assert text("Sin fiebre<br>Nevus") == "Sin fiebre<br>Nevus"
    assert text("<p>Nevus</p>") == text("<b>Nevus</b>", "a.htm") == text(r"{\rtf1 Nevus}") == "Nevus"


SHORT_TEXTS = ["Lesión", "Sí", "Nº 5", "1ª Hª", "RIÑÓN", "¿Útero?", "“Cáncer” – 2 µm… ±½ €", "Nevus."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("note", SHORT_TEXTS)
def test_every_save_of_notepad_and_excel(note, encoding):
    def saved(content):
        return ("\ufeff" * (encoding == "utf-16-be") + content).encode(encoding)

    assert text(saved(note)).removeprefix("\ufeff") == note
    assert text(saved(f"id;texto\r\n1;{note}\r\n"), "a.csv") == text(saved(f"id\ttexto\r\n1\t{note}\r\n")) == note


@pytest.mark.parametrize("encoding", ["cp850", "mac_roman"])
def test_a_save_for_dos_or_an_old_mac_is_refused_until_its_encoding_is_named(encoding):
    note = "Biopsia de próstata: lesión pequeña, sin metástasis en la vía biliar. Según él, está bien."
    content = f"id;texto\r1;{note}\r".encode(encoding)
    with pytest.raises(DocumentError, match=encoding):
        text(content, "a.csv")
    assert text(content, "a.csv", encoding=encoding) == note


@given(st.text("aeinosT1 ~;.\náéíóúñÁÉÍÓÚÑ¿ºªµ", max_size=12), st.sampled_from(["utf-8", "utf-16"]))
def test_unicode_is_never_taken_for_another_encoding(note, encoding):
    assert decoded(note.encode(encoding), None) == note


@pytest.mark.parametrize(("saved", "named"), [("utf-16", "cp1252"), ("utf-16-be", None)])
def test_a_text_full_of_nuls_is_refused(saved, named):
    with pytest.raises(DocumentError, match="--encoding utf-16"):
        text("Un nevus.".encode(saved), encoding=named)


@pytest.mark.parametrize(
    "report",
    [
        "Paciente\tAna Gil\nNHC\t12\nTexto\tNevus.\n",
        "NHC\tFecha\n12\t1/2/24\nNevus.\nFin.\n",
        "Texto, nota\nNevus, raro.\n",
    ],
)
def test_a_report_with_tabs_is_no_table(report):
    assert text(report) == report


def test_a_table_in_a_text_file_is_never_one_patients_prose():
    with pytest.raises(DocumentError, match="--text-column"):
        text("nhc\tinforme\n1\tNevus.\n2\tMelanoma.\n")


def test_excels_escape_stays_in_an_export_so_that_offsets_fit_it():
    assert text('id,text\n1,"Sin fiebre_x000D_\nNevus"\n', "a.csv") == "Sin fiebre_x000D_\nNevus"


def test_a_table_in_utf_16():
    assert text("id\ttext\r\n1\tLesión.\r\n".encode("utf-16"), "a.tsv", encoding="utf-16") == "Lesión."
