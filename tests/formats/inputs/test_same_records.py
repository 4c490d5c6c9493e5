"""The same patients give the same records, in whichever form they come."""

import csv
import json
import random
import textwrap
from datetime import date, timedelta
from html import escape
from pathlib import Path

import pytest
from report_files import by_libreoffice, column, message, needs_libreoffice, pdf, saved, word
from support import cli, write

from cantemist_uima import Pipeline

#: A specimen, its diagnosis, the patient's sex, and the histology of the record.
CASES = [
    ("mama izquierda", "Carcinoma ductal infiltrante de mama izquierda, grado 2. HER2 negativo.", "F", "8500"),
    ("próstata", "Adenocarcinoma acinar de próstata, Gleason 7 (3+4), en dos de los seis cilindros.", "M", "8140"),
    ("colon sigmoide", "Adenocarcinoma de colon sigmoide, moderadamente diferenciado, pT3 pN1.", "M", "8140"),
    ("pulmón derecho", "Carcinoma escamoso del lóbulo superior del pulmón derecho.", "F", "8070"),
    ("piel de la espalda", "Melanoma nodular de la piel de la espalda, con márgenes libres.", "F", "8721"),
    (
        "estómago",
        "Mucosa gástrica con inflamación crónica leve, en la que no se observa ningún indicio de carcinoma.",
        "M",
        None,
    ),
]
GROSS = (
    "Se reciben varios fragmentos de tejido blanquecino y de consistencia elástica, que se incluyen en su totalidad."
)
HEADINGS = {"22634-0": "Descripción macroscópica", "22637-3": "Diagnóstico anatomopatológico"}


def invented_reports():
    chance = random.Random(1)
    for patient in range(30):
        specimen, diagnosis, sex, _ = CASES[patient % len(CASES)]
        born = date(1940, 1, 1) + timedelta(chance.randrange(12_000))
        for number in range(1 + patient % 2):
            day = date(2024, 1 + 2 * number, 1) + timedelta(chance.randrange(40))
            texts = [f"Muestra {number + 1} de {specimen}. {GROSS}", diagnosis]
            yield f"B{patient}-{number}", f"{patient + 400:05}", day, born, sex, dict(zip(HEADINGS, texts, strict=True))


def write_forms():
    rows = [["id", "NHC", "Fecha", "Fecha de nacimiento", "Sexo", "texto"]]
    for name, patient, day, born, sex, sections in invented_reports():
        facts = [patient, f"{day:%d/%m/%Y}", f"{born:%d/%m/%Y}", {"F": "Mujer", "M": "Hombre"}[sex]]
        header = [f"{label}: {fact}" for label, fact in zip(rows[0][1:], facts, strict=False)]
        body = [line for code, text in sections.items() for line in (f"{HEADINGS[code]}:", text)]
        rows.append([name, *facts, "\n".join(body)])
        write(Path(f"word/{name}.docx"), saved(word(*body, header="\n".join(header))))
        write(
            Path(f"html/{name}.html"),
            '<meta charset="utf-8">' + "".join(f"<p>{escape(line)}" for line in header + body),
        )
        wrapped = [part for line in body for part in textwrap.wrap(line, 90)]
        top = column(header, top=40)
        write(Path(f"pdf/{name}.pdf"), pdf(top + column(wrapped[:-1], top=680), top + column(wrapped[-1:])))
        stated = {"patient": patient, "report": name, "day": f"{day:%Y%m%d}", "born": f"{born:%Y%m%d}", "sex": sex}
        write(Path(f"hl7/{name}.hl7"), message(*sections.items(), **stated) + message("Sarcoma.", status="P", **stated))
    with Path("notes.csv").open("w", encoding="cp1252", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(rows)


def records(source):
    """Without their evidence, whose offsets differ."""
    cli("run", "registry", source, "-o", "out.jsonl", "--per-tumour", "--workers", "1", "--overwrite")
    return [json.loads(line) | {"evidence": None} for line in Path("out.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def expected(isolated):
    write_forms()
    found = records("notes.csv")
    assert [row["histology"] for row in found] == [case[-1] for case in CASES] * 5
    return found


def test_csv_pdf_word_and_hl7(expected):
    for form in ("pdf", "word", "hl7"):
        assert records(form) == expected


@needs_libreoffice
def test_pdf_and_word_that_libreoffice_makes(expected):
    assert records(by_libreoffice(Path("word").iterdir(), "pdf", "office-pdf")) == expected
    assert records(by_libreoffice(Path("html").iterdir(), "docx:MS Word 2007 XML", "office-word")) == expected


def test_markup_reverses_no_negation_in_a_cell_or_in_a_bare_text():
    texts = [
        "Biopsia de colon: sin&nbsp;evidencia&nbsp;de adenocarcinoma.",
        "Biopsia de colon: <b>negativa</b> para <i>adenocarcinoma</i>.",
        r"Biopsia de colon:\nNo se identifica adenocarcinoma.",
        r"Biopsia de colon: ausencia de\.br\adenocarcinoma.",
        r"Bordes sin lesiones\nDiagnóstico: adenocarcinoma de colon",
    ]
    pipeline = Pipeline.load("fast")
    for documents in (texts, [{"text": text} for text in texts]):
        assert [row["negated"] for row in pipeline.rows(documents)] == [True, True, True, True, False]
