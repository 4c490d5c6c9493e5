"""The tables of wordings/, each as one table of notes."""

from collections import defaultdict

import pytest
from wording_tables import WORDINGS, read_wordings

from cantemist_uima import Pipeline


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


@pytest.mark.parametrize("path", WORDINGS, ids=lambda path: path.stem)
def test_every_wording_gives_its_record(registry, path):
    patients = {f"P{number}": patient for number, patient in enumerate(read_wordings(path))}
    notes = [
        {"id": f"{name}-{date}", "patient": name, "date": date, "text": text}
        for name, patient in patients.items()
        for date, text in patient.documents
    ]
    cases = defaultdict(list)
    for row in registry.rows(notes, per="tumour"):
        cases[row["patient"]] += [row] * row["reportable"]
    assert patients
    assert [patient for name, patient in patients.items() if not patient.fits_rows(cases[name])] == []
