"""The manual's page on reviewing, from a workbook of notes to a pipeline that has learnt from the corrections."""

import re
import shlex
from datetime import date
from pathlib import Path

import pytest
from cassis import load_cas_from_xmi, load_typesystem
from support import LABEL, ROOT, cli, write

from cantemist_uima.core.typesystem import MENTION

openpyxl = pytest.importorskip("openpyxl")

NOTES = [
    ("n1", "007", date(2024, 3, 25), "Carcinoma ductal infiltrante de mama izquierda."),
    (
        "n2",
        "007",
        date(2024, 4, 2),
        "Revisión de su carcinoma de mama izquierda. En la TC se ven metástasis hepáticas.",
    ),
    ("n3", "012", date(2024, 5, 6), "La biopsia del muslo derecho confirma un zentrino."),
]
UNSEEN = [("n4", "020", date(2024, 7, 1), "Hace un mes se le extirpó un ZENTRINO del brazo izquierdo.")]
DELETED, RECODED, ADDED = ("n2", "metástasis"), ("n1", "8500/3", "8520/3"), ("n3", "zentrino", "8711/3")


def write_workbook(name, notes):
    book = openpyxl.Workbook()
    for row in [("id", "nhc", "fecha", "texto"), *notes]:
        book.active.append(row)
    book.save(name)


def sheet(name, number):
    header, *rows = openpyxl.load_workbook(name).worksheets[number].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def follow(heading):
    """Run the commands of one section of the page."""
    section = (ROOT / "docs/review.md").read_text("utf-8").partition(f"\n## {heading}")[2].partition("\n## ")[0]
    commands = re.findall(r"^cantemist-uima (.*)", section.partition("\n### ")[0], re.MULTILINE)
    assert len(commands) == 2
    for command in commands:
        cli(*shlex.split(command))


def correct_brat():
    def edit(name, change):
        file = Path("brat", f"{name}.ann")
        write(file, change(file.read_text("utf-8")))

    def without_mention(standoff):
        target = re.search(rf"^(T\d+)\t{LABEL} .*\t{DELETED[1]}$", standoff, re.MULTILINE)[1]
        return re.sub(rf"^.*\b{target}\b.*\n", "", standoff, flags=re.MULTILINE)

    edit(DELETED[0], without_mention)
    edit(RECODED[0], lambda standoff: standoff.replace(*RECODED[1:]))
    name, term, code = ADDED
    begin = NOTES[2][3].index(term)
    added = f"T99\t{LABEL} {begin} {begin + len(term)}\t{term}\n#99\tAnnotatorNotes T99\t{code}\n"
    edit(name, lambda standoff: standoff + added)


def correct_xmi():
    types = load_typesystem(Path("xmi/TypeSystem.xml"))
    notes = {name: load_cas_from_xmi(Path("xmi", f"{name}.xmi"), types) for name, *_ in NOTES}
    cas = notes[DELETED[0]]
    cas.remove(next(mention for mention in cas.select(MENTION) if mention.get_covered_text() == DELETED[1]))
    next(mention for mention in notes[RECODED[0]].select(MENTION) if mention.code == RECODED[1]).code = RECODED[2]
    name, term, code = ADDED
    begin = NOTES[2][3].index(term)
    notes[name].add(types.get_type(MENTION)(begin=begin, end=begin + len(term), label=LABEL, code=code))
    for name, cas in notes.items():
        cas.to_xmi(Path("xmi", f"{name}.xmi"))


def records(name):
    columns = ("patient", "reportable", "histology", "laterality", "distant_metastasis")
    return [tuple(row[column] for column in columns) for row in sheet(name, 0)]


def test_the_loop():
    write_workbook("notas.xlsx", NOTES)
    follow("1.")
    assert records("tumores.xlsx") == [("007", True, "8500", "left", True), ("012", False, None, None, None)]
    assert "8500" in Path("informe/n1.html").read_text("utf-8") and Path("informe/index.html").exists()

    follow("2.")
    correct_brat()
    correct_xmi()

    follow("3.")
    assert records("final-brat.xlsx") == [("007", True, "8520", "left", None), ("012", True, "8711", "right", None)]
    final = sheet("final-brat.xlsx", 0)
    assert all("histology" in row["set_by_person"] for row in final) and "2024-03-25" in str(final[0]["date"])
    found = sheet("final-brat.xlsx", 2)
    assert [(row["document"], row["code"], row["set_by_person"]) for row in found if row["set_by_person"]] == [
        ("n1", "8520/3", "code"),
        ("n3", "8711/3", "span label code"),
    ]
    assert (sheet("final-xmi.xlsx", 0), sheet("final-xmi.xlsx", 2)) == (final, found)

    write_workbook("nuevas.xlsx", UNSEEN)
    follow("4.")
    assert [(row["text"], row["code"]) for row in sheet("nuevos.xlsx", 2) if row["label"] == LABEL] == [
        ("ZENTRINO", "8711/3")
    ]
    assert records("nuevos.xlsx") == [("020", True, "8711", "left", None)]
