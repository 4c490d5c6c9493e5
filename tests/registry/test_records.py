"""The linker's rules, each on the invented patients of records/."""

import pytest
from case_tables import Patient, annotate, facts, linked_records, linked_summaries, read_patients

from cantemist_uima import Pipeline
from cantemist_uima.core.mentions import morphology_mentions
from cantemist_uima.oncology import tuning

PATIENTS = list(read_patients())
CONSTANTS = list(filter(str.isupper, vars(tuning)))
CONSTANTS.remove("CLEAR_LEAD")  # It has a test of its own.
WITNESSES = [patient for patient in PATIENTS if patient.name.startswith("tuning")]


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


@pytest.fixture(scope="module")
def annotated(registry):
    return annotate(registry, PATIENTS)


@pytest.fixture(scope="module")
def before(annotated):
    return {patient.name: linked_summaries(annotated[patient.name]) for patient in WITNESSES}


@pytest.mark.parametrize("patient", PATIENTS, ids=lambda patient: patient.name)
def test_a_patient_has_the_expected_records(annotated, patient):
    found = patient.merge(patient.link(annotated[patient.name]))
    assert patient.fits(found), found if isinstance(found, str) else [sorted(facts(record)) for record in found]


@pytest.mark.parametrize("name", CONSTANTS)
def test_each_weight_and_threshold_decides_some_record(annotated, before, monkeypatch, name):
    value = getattr(tuning, name)

    def breaks_a_record(factor):
        monkeypatch.setattr(tuning, name, type(value)(value * factor))
        changed = (
            one
            for one in WITNESSES
            if len(one.documents) > 1 or linked_summaries(annotated[one.name]) != before[one.name]
        )
        return not all(patient.fits(linked_records(annotated[patient.name])) for patient in changed)

    assert breaks_a_record(1 / 4) or breaks_a_record(4)


@pytest.mark.parametrize(("rival", "is_doubtful"), [(0.1, False), (0.15, True)])
def test_a_code_with_a_clear_lead_is_sure(registry, rival, is_doubtful):
    (cas,) = annotate(registry, [Patient("p", "", [("2024-01-01", "Biopsia de colon: adenocarcinoma.")])])["p"]
    (mention,) = morphology_mentions(cas)
    mention.code_confidence, mention.alternatives = 0.5, f"8070/3={rival}"
    (record,) = linked_records([cas])
    assert ("doubtful_code" in record.review) == is_doubtful
