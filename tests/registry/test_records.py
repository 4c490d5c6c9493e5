"""The linker's rules, each on the invented patients of records/."""

from itertools import takewhile

import pytest
from case_tables import annotate, facts, fits, linked_records, read_patients

from cantemist_uima import Pipeline
from cantemist_uima.oncology import tuning

PATIENTS = list(read_patients())
#: Those from ACCESSION_FIT on assign other findings to tumours, which these tables do not list.
CONSTANTS = list(takewhile("ACCESSION_FIT".__ne__, filter(str.isupper, vars(tuning))))


@pytest.fixture(scope="module")
def annotated():
    return annotate(Pipeline.load("registry"), PATIENTS)


@pytest.mark.parametrize("patient", PATIENTS, ids=lambda patient: patient.name)
def test_a_patient_has_the_expected_records(annotated, patient):
    records = linked_records(annotated[patient.name])
    assert fits(patient, records), [sorted(facts(record)) for record in records]


@pytest.mark.parametrize("name", CONSTANTS)
def test_each_weight_and_threshold_decides_some_record(annotated, monkeypatch, name):
    value, witnesses = getattr(tuning, name), [one for one in PATIENTS if one.name.startswith("tuning")]

    def breaks_a_record(factor):
        monkeypatch.setattr(tuning, name, type(value)(value * factor))
        return not all(fits(patient, linked_records(annotated[patient.name])) for patient in witnesses)

    assert breaks_a_record(1 / 4) or breaks_a_record(4)
