"""Invented reports, and quick ways to put them in a registry file and to edit its exports."""

import csv
import json
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import openpyxl

from cantemist_uima.cases.adding import add_documents
from cantemist_uima.cases.annotating import job_for
from cantemist_uima.cases.export import export
from cantemist_uima.execution.engines import Engine
from cantemist_uima.execution.worker import Worker
from cantemist_uima.formats.options import ReadOptions, WriteOptions
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import read_spec

BREAST = "DIAGNÓSTICO: Mama izquierda, biopsia: carcinoma ductal infiltrante, grado 2. Ki-67: 22,5 %."
BREAST_SURGERY = "DIAGNÓSTICO: Mama izquierda, tumorectomía: carcinoma ductal infiltrante, grado 3. pT2 pN0."
BREAST_VISIT = "Revisión de carcinoma ductal infiltrante de mama izquierda. Buen estado general."
RIGHT_BREAST = "DIAGNÓSTICO: Mama derecha, biopsia: carcinoma ductal infiltrante, grado 1."
RIGHT_BREAST_SURGERY = "DIAGNÓSTICO: Mama derecha, mastectomía: carcinoma ductal infiltrante, grado 1. pT1c pN0."
BENIGN = "DIAGNÓSTICO: Mama izquierda, biopsia: fibroadenoma. No se observa carcinoma."
SUSPICION = "Nódulo en mama izquierda, sospechoso de carcinoma."
COLON = "DIAGNÓSTICO: Colon sigmoide, biopsia: adenocarcinoma moderadamente diferenciado. KRAS mutado."
LIVER = "DIAGNÓSTICO: Hígado, biopsia: metástasis de adenocarcinoma de origen desconocido."
LUNG = "Adenocarcinoma de pulmón derecho, estadio IVA. EGFR mutado."
MELANOMA = "DIAGNÓSTICO: Piel de la espalda, escisión: melanoma nodular."
NOTHING = "Acude por dolor lumbar. La analítica es normal."
READ = ReadOptions(patient_column="nhc", date_column="fecha")
_numbers = count()


@cache
def plan():
    return Plan(read_spec("registry"))


@cache
def _worker():
    return Worker(job_for(plan(), READ))


class Remembering(Engine):
    """The real pipeline, loaded once. It annotates each distinct document once, and answers a batch backwards."""

    _results = {}  # noqa: RUF012

    def __init__(self, job):
        pass

    def results(self, batches):
        for batch in batches:
            for document in batch[::-1]:
                key = document.digest(), document.error
                if key not in self._results:
                    (self._results[key],) = _worker().process([document])
                yield replace(self._results[key], stem=document.stem)


def table(*rows, path=None):
    """Each row is an id, a patient, a date and a text."""
    path = Path(path or f"notes{next(_numbers)}.csv")
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("id", "nhc", "fecha", "texto"), *rows])
    return path


def add(registry, *rows, read=READ):
    return add_documents(registry, [table(*rows)], read, Remembering, plan=plan())


def cases_of(registry, patient):
    return registry.patient(registry.find_patient(patient)).cases


def case_of(registry, patient):
    (case,) = cases_of(registry, patient)
    return case


def document(registry, name):
    return registry.tables.database.value("SELECT id FROM documents WHERE name = ?", name)


def exported(registry, name="cases.xlsx", language="en", **more):
    path = Path(name)
    export(registry, path, WriteOptions(path.suffix[1:], language=language), overwrite=True, **more)
    return path


def rows_of(registry, without=(), **more):
    lines = exported(registry, "rows.jsonl", **more).read_text("utf-8").splitlines()
    return [{column: cell for column, cell in json.loads(line).items() if column not in without} for line in lines]


def edited(path, edits, name="edited.xlsx"):
    """`edits` has the new cells of each row, by its case or, for a row with none, by its patient."""
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook.worksheets[0].iter_rows()
    columns = [cell.value for cell in header]
    for row in (dict(zip(columns, row, strict=True)) for row in rows):
        for column, value in edits.get(row["case"].value or row["patient"].value, {}).items():
            row[column].value = value
    workbook.save(name)
    return Path(name)
