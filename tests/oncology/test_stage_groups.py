"""The tables of stage groups, against an oracle from other people's software."""

import csv

from support import SHARED, needs_shared

from cantemist_uima.oncology.derivation.groups import stage_group
from cantemist_uima.oncology.derivation.schemes import scheme_for

TUMOURS = {
    "bladder": ("C67.9", "8120"),
    "breast": ("C50.9", "8500"),
    "cervix": ("C53.9", "8070"),
    "colorectal": ("C18.7", "8140"),
    "endometrium": ("C54.1", "8380"),
    "kidney": ("C64.9", "8310"),
    "lung": ("C34.1", "8140"),
    "melanoma": ("C44.5", "8720"),
    "prostate": ("C61.9", "8140"),
    "stomach": ("C16.9", "8140"),
    "differentiated": ("C73.9", "8260"),
    "medullary": ("C73.9", "8345"),
    "anaplastic": ("C73.9", "8021"),
}


def stage_of(row):
    scheme = scheme_for(*TUMOURS[row["histology"] or row["site"]], 7 if row["edition"] == "7" else 8)
    facts = {"pathological": row["basis"] != "clinical"}
    if row["age"]:
        facts["age"] = int(row["age"][-2:]) - row["age"].startswith("<")
    grouped = stage_group(scheme, {axis: row[axis] for axis in "tnm"}, facts)
    return grouped and grouped[0]


@needs_shared
def test_every_group_of_the_oracle():
    with (SHARED / "standards" / "stage-groups.tsv").open(encoding="utf-8") as file:
        # Our eighth edition's cervix is the oracle's "figo2018".
        rows = [row for row in csv.DictReader(file, delimiter="\t") if (row["site"], row["edition"]) != ("cervix", "8")]
    # An occult carcinoma of the lung, TX N0 M0, has no stage group in Roman numerals, so it gets none.
    assert [row for row in rows if stage_of(row) != (None if row["stage"] == "occult" else row["stage"])] == []
    assert len(rows) > 6000 and {"IB3", "IIIC2", "occult"} <= {row["stage"] for row in rows}
