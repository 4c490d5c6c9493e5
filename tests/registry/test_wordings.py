"""The values of records, from many wordings of the same facts. The tables in wordings/ are model-labelled.

A line is `expected | documents`, oldest first and parted by `||`. `column=a,b` allows either value, and `column=` wants
none. A number is how many cases the patient has, 1 unless given; one of them must have all the values. `unaccepted` is
no case, or a flagged one. A line `@ text` opens the first document of the lines below it. As in any table's cell, `\\n`
is a line break.
"""

from collections import defaultdict
from pathlib import Path

import pytest

from cantemist_uima import Pipeline

TABLES = sorted((Path(__file__).parent / "wordings").glob("*.txt"))


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


def read_table(path):
    opening = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("@"):
            opening = line[2:] + " " * line.endswith("||")
        elif line and not line.startswith("#"):
            expected, _, documents = line.partition(" | ")
            yield expected.split(), (opening + documents).split(" || ")


def written(value):
    return f"{value:g}" if isinstance(value, float) else str("" if value is None else value).lower()


def fits(expected, cases):
    if expected == ["unaccepted"]:
        return all(case["review"] for case in cases)
    count = next((int(item) for item in expected if item.isdigit()), 1)
    wanted = dict(item.lower().split("=") for item in expected if "=" in item)
    right = (all(written(case[name]) in values.split(",") for name, values in wanted.items()) for case in cases)
    return len(cases) == count and (not cases or any(right))


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.stem)
def test_every_wording_gives_its_record(registry, path):
    patients = {f"P{number}": patient for number, patient in enumerate(read_table(path))}
    notes = [
        {"id": f"{patient}-{month}", "patient": patient, "date": f"2025-{month:02}-15", "text": text}
        for patient, (_, documents) in patients.items()
        for month, text in enumerate(documents, 1)
    ]
    cases = defaultdict(list)
    for row in registry.rows(notes, per="tumour"):
        cases[row["patient"]] += [row] * row["reportable"]
    assert patients
    assert [one for patient, one in patients.items() if not fits(one[0], cases[patient])] == []
