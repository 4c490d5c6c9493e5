"""A registry file of format 1, and a workbook exported from it, keep opening."""

import gzip
from pathlib import Path

import pytest
from registries import BREAST_SURGERY, RIGHT_BREAST_SURGERY, Remembering, add, plan, rows_of
from support import ROOT

from cantemist_uima.cases import Filter, Kind, Registry
from cantemist_uima.cases.importing import import_table
from cantemist_uima.cases.rereading import reread
from cantemist_uima.cases.wording import describe

STORED = ROOT / "tests/stored/registry-1"
CASES = {
    1: ("007", "checked", "C50.9", "d1"),
    2: ("8", "new", "C18.7", "d3; d4"),
    4: ("10", "changed", "C50.9", ""),
    5: ("13", "rejected", "C44.5", "d8"),
    7: ("007", "new", "C50.9", "d2"),
    8: ("9", "new", "C61.9", ""),
}


@pytest.fixture
def registry():
    Path("stored.db").write_bytes(gzip.decompress((STORED / "registry.db.gz").read_bytes()))
    with Registry("stored.db") as opened:
        yield opened


def cases(registry):
    rows = (row for row in rows_of(registry) if row["case"])
    return {row["case"]: (row["patient"], row["status"], row["site"], row["documents"]) for row in rows}


def test_it_opens_whole(registry):
    assert cases(registry) == CASES
    assert registry.case(1).corrections == {"ki67": 0, "grade": None}
    assert [note.text for note in registry.case(2).notes] == ["Es una metástasis"]
    assert {one.kind for one in registry.history() if describe(one)} == set(Kind)
    assert [case.id for case in registry.worklist(Filter(search="sigmoide")).items] == [2]
    assert "melanoma nodular" in [
        one["text"] for one in registry.patient(registry.case(5).patient).documents[0].mentions
    ]
    assert registry.summary().cases == 5


def test_work_on_it_goes_on(registry):
    import_table(registry, STORED / "edited.xlsx", "luis")
    assert (registry.case(2).status, registry.case(2).corrections) == ("checked", {"kras": "wild_type"})
    add(registry, ("e", "7", "2024-03-01", BREAST_SURGERY), ("f", "7", "2024-03-02", RIGHT_BREAST_SURGERY))
    expected = {1: ("007", "changed", "C50.9", "d1; e"), 7: ("007", "new", "C50.9", "d2; f")}
    assert expected.items() <= cases(registry).items()
    reread(registry, Remembering, plan=plan())
    assert cases(registry).keys() == CASES.keys()
    assert (registry.case(1).record.values["ki67"], registry.case(5).status) == (0, "rejected")
