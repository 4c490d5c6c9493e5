from pathlib import Path

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from report_files import saved, word
from support import read_one, write

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.formats.inputs.texts import word as reader
from cantemist_uima.formats.inputs.zips import OLE_SIGNATURE


def text(content, name="a.docx"):
    return read_one(write(Path(name), content)).sofa_string


def run(words, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def test_headers_paragraphs_and_tables_in_reading_order():
    rows = [("Necrosis", "No"), ("Diagnóstico", ""), ("Grado\nMárgenes", "2\nLibres")]
    document = word("Antes.", rows, "Después.", header="NHC: 7", footer="Pie")
    document.tables[0].cell(1, 0).merge(document.tables[0].cell(1, 1))
    lines = [
        "NHC: 7",
        "",
        "Antes.",
        "Necrosis\tNo",
        "Diagnóstico",
        "Grado\t2",
        "Márgenes\tLibres",
        "Después.",
        "",
        "Pie",
    ]
    assert text(saved(document)).splitlines() == lines


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (f"<w:del><w:r><w:delText>Carcinoma</w:delText></w:r></w:del><w:ins>{run('Nevus')}</w:ins>", "Nevus"),
        (f"<w:moveFrom>{run('No ')}</w:moveFrom><w:moveTo>{run('Nevus')}</w:moveTo>", "Nevus"),
        (run("Carcinoma", "<w:strike/>") + run("Guía", "<w:vanish/>") + run("Nevus", '<w:strike w:val="0"/>'), "Nevus"),
        (f"<w:sdt><w:sdtContent>{run('No ')}</w:sdtContent></w:sdt><w:hyperlink>{run('hay')}</w:hyperlink>", "No hay"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Elija')}</w:sdtContent></w:sdt>", ""),
        (f'<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>{run(" Sarcoma")}', "☐ Sarcoma"),
        ("<w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>", "☒"),
        (
            f"<w:r><w:instrText>PAGE</w:instrText><w:pict><w:txbxContent><w:p>{run('Caja')}</w:p></w:txbxContent></w:pict></w:r>",
            "Caja",
        ),
        (f'<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="5"/></w:numPr></w:pPr>{run("Piel")}', "1. Piel"),
    ],
    ids=range(9),
)
def test_a_paragraph_reads_as_word_shows_it_with_its_changes_accepted(inside, expected):
    document = word("Fin.")
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{inside}</w:p>"))
    assert text(saved(document)).removesuffix("Fin.").strip() == expected


def test_a_deleted_row_is_left_out():
    document = word([("Carcinoma", "Sí"), ("Nevus", "Sí")])
    document.tables[0].rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:del {nsdecls('w')}/>"))
    assert text(saved(document)) == "Nevus\tSí"


def test_a_doc_file_is_read_if_it_is_really_rtf():
    assert text(r"{\rtf1 Nevus}", "a.doc") == "Nevus"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", OLE_SIGNATURE + bytes(600), "old .doc file.*save it as .docx"),
        ("a.docx", saved(word("", header="Hospital")), "it has no text"),
        ("a.docx", saved(word("Nevus."))[:900], "not a readable zip"),
        ("a.docx", b"Nevus.", "not a readable Word file"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_read_says_why(name, content, cause):
    with pytest.raises(DocumentError, match=cause):
        text(content, name)


def test_its_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(reader, "WORD_XML_BYTES", 1000)
    with pytest.raises(DocumentError, match=r"its XML holds .* past the limit"):
        text(saved(word("Nevus.")))
