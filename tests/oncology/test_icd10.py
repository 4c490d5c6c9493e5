import csv

import pytest
from support import SHARED, needs_shared

from cantemist_uima.oncology.icd10 import icd10


@pytest.mark.parametrize(
    ("tumour", "code"),
    [
        ("C50.4 8500 3", "C50.4"),
        ("C50.4 8500 2", "D05.1"),
        ("C61.9 8140 3", "C61"),
        ("C44.7 8744 3", "C43.7"),
        ("C69.3 8720 3", "C69.3"),
        ("C16.2 9680 3", "C83.3"),
        ("C42.1 9962 3", "D47.3"),
        ("C22.0 8160 3", "C22.1"),
        ("C67.2 8130 2", "D09.0"),
        ("C70.0 9537 0", "D32.0"),
        ("C38.4 9052 3", "C45.0"),
        ("C80.9 8140 3", "C80"),
        ("C34.1 8140 0", None),
    ],
)
def test_codes(tumour, code):
    assert icd10(*tumour.split()) == code


def is_known_difference(row, ours):
    """We keep the subsite that the record has, and never infer an organ for an unknown primary."""
    pair = f"{row['morphology']}/{row['behaviour']}"
    keeps_site = ours in (row["topography"], row["topography"][:3])
    other_subcategory = "8201/2 8507/2 8523/2 8700/3 9394/1 9530/0 9530/1 9539/1".split()
    return (
        (keeps_site and pair in "8150/3 8501/3 8522/3 8541/3 8543/3 8774/3 9020/3 9231/3".split())
        or (ours == "C80" and pair in "8500/3 8620/3 8630/3 9100/3".split())
        or (ours[:3] == row["icd10"][:3] and pair in other_subcategory)
        or pair in ("8401/2", "9560/0")  # The oracle sends these to the skin and to soft tissue.
    )


@needs_shared
def test_against_the_oracle():
    with (SHARED / "standards" / "icd10.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    coded = [(row, icd10(row["topography"], row["morphology"], row["behaviour"])) for row in rows]
    different = [(row, ours) for row, ours in coded if ours != row["icd10"]]
    assert [(row, ours) for row, ours in different if not is_known_difference(row, ours)] == []
    assert len(different) < 0.05 * len(rows)
