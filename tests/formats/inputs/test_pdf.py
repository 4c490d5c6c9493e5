import textwrap
from pathlib import Path

import pytest
from report_files import LOCK, SCAN, by_libreoffice, column, needs_libreoffice, pdf, saved, word
from support import cli, read_one, write

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.formats.inputs.texts import pdf as reader

START = (
    "Los cortes muestran una mucosa de arquitectura conservada, en cuya lámina propia no se observa infiltración por"
)
PROSE = (
    "La pieza tiene una superficie lisa y brillante, y al corte muestra un parénquima homogéneo de color pardo. " * 3
)
CHECKLIST = [
    ("Tipo histológico", "Carcinoma ductal infiltrante"),
    ("Invasión linfovascular en el tejido peritumoral y en la dermis de la piel", "No identificada"),
    ("Márgenes", "Libres de tumor, a más de cinco milímetros del borde profundo y del superficial de la pieza"),
    ("Necrosis", "Ausente"),
]


def text(*pages, **options):
    return reader.pdf_text(pdf(*pages, **options))


def test_running_headers_and_footers_do_not_break_a_sentence():
    def page(number, *body):
        return [(60, 40, "Hospital del Valle"), (400, 40, "NHC: 417"), (280, 800, f"Página {number} de 2"), *body]

    found = text(page(1, (60, 760, START)), page(2, (60, 90, "carcinoma.")))
    assert found == f"Hospital del Valle\tNHC: 417\n\n{START} carcinoma."


def test_nor_do_those_that_only_one_page_has():
    first, second = [(60, 740, START), (60, 800, "Sigue al dorso")], [(60, 40, "Informe B1"), (60, 90, "carcinoma.")]
    assert text(first, second) == f"Informe B1\n\n{START} carcinoma.\n\nSigue al dorso"


@pytest.mark.parametrize("by_column", [False, True])
def test_a_checklist_keeps_each_answer_with_its_question(by_column):
    drawn, top = [], 130
    for question, answer in CHECKLIST:
        cells = textwrap.wrap(question, 45), textwrap.wrap(answer, 50)
        drawn += [*column(cells[0], 60, top), *column(cells[1], 290, top)]
        top += 13 * max(map(len, cells))
    assert text(sorted(drawn) if by_column else drawn) == "\n".join(map("\t".join, CHECKLIST))


def test_cells_that_are_wrapped_or_centred():
    centred = [(60, 130, "Invasión de los vasos del tejido"), (60, 146, "que rodea al tumor"), (290, 138, "No")]
    assert text(centred) == "Invasión de los vasos del tejido que rodea al tumor\tNo"
    wide = [(60, 130, "Sexo:"), (160, 130, "Mujer"), *column(["Fecha de", "nacimiento:"], 260), (360, 130, "6/7/57")]
    assert text(wide) == "Sexo:\tMujer\tFecha de nacimiento:\t6/7/57"


def test_two_columns_of_prose_or_of_fields_are_read_in_turn():
    lines = textwrap.wrap(PROSE, 48)
    assert text(column(lines[:4]) + column(lines[4:], 310)) == PROSE.strip()
    fields = ["Necrosis: no", "Márgenes: libres", "Grado: 2", "Ganglios: 0/3"]
    assert text(column(fields[:2]) + column(fields[2:], 310)) == "\n".join(fields)


def test_short_lines_stay_apart_and_a_watermark_stays_out():
    watermark = "BT /F 60 Tf 0.7 0.7 -0.7 0.7 60 690 Tm (COPIA) Tj ET"
    page = [*column(["Sin atipia"]), watermark, *column(["Adenocarcinoma de colon", "", "Fin"], top=143)]
    assert text(page) == "Sin atipia\nAdenocarcinoma de colon\n\nFin\n\nCOPIA"


def test_space_between_paragraphs_is_no_blank_line_and_parts_no_negation():
    page = [(60, 130, "COLON"), (60, 143, "BIOPSIA"), (60, 165, "MUCOSA SIN"), (60, 200, "TUMOR."), (60, 226, "FIN")]
    assert text(page) == "COLON\nBIOPSIA\nMUCOSA SIN\nTUMOR.\n\nFIN"


@pytest.mark.parametrize("turn", ["0 1 -1 0 842 0", "0 -1 1 0 -247 842", "-1 0 0 -1 595 842"])
def test_a_page_that_is_turned(turn):
    assert text([f"{turn} cm", *column(["Uno", "Dos"], top=400), (200, 400, "Sí")]) == "Uno\tSí\nDos"


def test_the_answer_in_a_forms_field():
    field = "<< /Type /Annot /Subtype /FreeText /F 4 /Rect [200 708 400 724] /AP << /N 6 0 R >> >>"
    answer = "/Subtype /Form /BBox [0 0 200 16] /Length"
    content = pdf(column(["Resultado"]), [(2, 838, "Melanoma")], page_keys=f"/Annots [{field}]")
    content = content.replace(b"6 0 obj\n<< /Length", f"6 0 obj\n<< {answer}".encode())
    assert "Resultado\tMelanoma" in reader.pdf_text(content)


def test_a_letterhead_is_no_scan():
    assert text([SCAN, *column(textwrap.wrap(PROSE, 100))], [SCAN, (60, 130, "Firmado.")]).endswith("Firmado.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([SCAN]), "it is a scan"),
        (pdf([SCAN, (60, 800, "Copia firmada digitalmente")]), "it is a scan"),
        (pdf(column(["Biopsia."]), [SCAN]), "its page 2 is a scan"),
        (pdf([]), "no text layer"),
        (pdf(column(["Nevus."]), trailer=LOCK), "locked with a password"),
        (pdf(column(["Nevus."]))[:100], "not a readable PDF"),
        (b"", "not a readable PDF"),
        (pdf(*[[]] * 1001), "1,001 pages pass the limit of 1,000"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_whole_fails_by_name(content, cause):
    write(Path("in/a.pdf"), content)
    write(Path("in/b.txt"), "Nevus.")
    errors = cli("convert", "in", "-o", "out", "--to", "text", status=1).stderr
    assert "a.pdf: " in errors and cause in errors and [file.name for file in Path("out").glob("*.txt")] == ["b.txt"]


def test_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "DOCUMENT_CHARACTERS", 100)
    with pytest.raises(DocumentError, match="passes the limit of 100 characters"):
        text(column([START]))


@needs_libreoffice
def test_what_libreoffice_lays_out_reads_as_it_was_written():
    long = (PROSE * 25).strip()
    document = word(long, CHECKLIST, "Fin.", header="Hospital del Valle\nNHC: 417", footer="Confidencial")
    document.paragraphs[0].alignment = 3  # justified
    found = read_one(by_libreoffice([write(Path("a.docx"), saved(document))], "pdf", "pdf")).sofa_string
    lines = ["Hospital del Valle", "NHC: 417", long, *map("\t".join, CHECKLIST), "Fin.", "Confidencial"]
    assert list(filter(None, found.splitlines())) == lines
