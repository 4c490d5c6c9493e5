import pytest

from cantemist_uima.oncology.derivation.categories import Assessment
from cantemist_uima.oncology.derivation.engine import derive

BREAST, COLON, LUNG, KIDNEY = "C50.4 8500 3", "C18.7 8140 3", "C34.1 8140 3", "C64.9 8310 3"
SKIN, THYROID, PROSTATE = "C44.5 8720 3", "C73.9 8260 3", "C61.9 8140 3"


def assessment(written):
    """From words such as "size=23 !nodes serosa T2"."""
    facts, stated = {}, {}
    for word in written.split():
        name, _, number = word.partition("=")
        if word[0].isupper():
            stated[word[0].lower()] = word[1:]
        else:
            facts[name.lstrip("!")] = float(number) if number else word[0] != "!"
    return Assessment(facts, stated)


def derived(tumour, pathological, clinical="", edition=8):
    return derive(*tumour.split(), assessment(clinical), assessment(pathological), edition)


def shown(found):
    return " ".join(found[name].value if name in found else "-" for name in ("t", "n", "m", "stage"))


@pytest.mark.parametrize(
    ("tumour", "pathological", "clinical", "expected"),
    [
        (BREAST, "size=20 !nodes", "", "1c 0 - IA"),
        (BREAST, "size=20.5 positive=1 nodes", "size=15", "2 1a - IIB"),
        (BREAST, "size=16 positive=1 nodes micrometastases", "!distant", "1c 1mi 0 IB"),
        (BREAST, "size=16", "", "1c - - -"),
        (BREAST, "", "T2 N1 M0", "2 1 0 IIB"),
        ("C50.4 8500 2", "size=30", "", "is - - 0"),
        ("C67.2 8130 2", "", "", "a - - 0a"),
        (COLON, "muscularis fat positive=4 nodes", "", "3 2a - IIIB"),
        (COLON, "subserosa !nodes positive=0 tumour_deposits", "", "3 1c - IIIB"),
        (COLON, "T3 N1 positive=1 nodes", "", "3 1a - IIIB"),
        (COLON, "", "T3 N2 M0", "3 2 0 III"),
        (COLON, "", "T3 N+", "3 - - III"),
        (COLON, "", "distant to_liver to_lung", "- - 1b IVB"),
        (LUNG, "size=26 visceral_pleura !nodes", "", "2a 0 - IB"),
        (LUNG, "", "distant to_bone", "- - 1 IV"),
        (LUNG, "T2 N0", "", "2 0 - -"),
        (KIDNEY, "size=54 Nx", "!nodes !distant", "1b 0 0 I"),
        (KIDNEY, "size=54 Nx", "", "1b - - -"),
        (KIDNEY, "size=54 renal_vein Nx", "", "3a - - III"),
        (SKIN, "breslow=2.4 ulceration positive=1 nodes sentinel_nodes", "", "3b 1a - IIIC"),
        (SKIN, "breslow=2.4 !nodes", "", "3 0 - II"),
        (SKIN, "breslow=1.04 !ulceration", "!nodes", "1b 0 - IB"),
        (THYROID, "size=45 nodes central_neck_nodes", "age=54", "3a 1a - I"),
        (THYROID, "size=45 nodes central_neck_nodes", "age=55", "3a 1a - II"),
        (THYROID, "size=45 nodes central_neck_nodes", "", "3a 1a - -"),
        (THYROID, "size=15 !nodes", "", "1b 0 - I"),
        (PROSTATE, "resection !extraprostatic both_lobes !nodes", "", "2 0 - II"),
        (PROSTATE, "!extraprostatic", "", "- - - -"),
        ("C53.9 8070 3", "size=50 nodes pelvic_nodes", "", "1b3 1 - IIIC1"),
        ("C54.1 8380 3", "myometrium_percent=70 !nodes", "", "1b 0 - IB"),
        ("C16.2 9680 3", "muscularis !nodes T2", "", "- - - -"),
        ("C18.7 8240 3", "muscularis !nodes", "", "- - - -"),
        ("C64.9 8120 3", "size=30 !nodes", "", "- - - -"),
    ],
)
def test_the_eighth_edition(tumour, pathological, clinical, expected):
    assert shown(derived(tumour, pathological, clinical)) == expected


@pytest.mark.parametrize(
    ("tumour", "facts", "seventh", "eighth"),
    [
        (LUNG, "size=62 nodes hilar_nodes", "2b 1 - IIB", "3 1 - IIIA"),
        (LUNG, "T3 size=88 !nodes", "3 0 - IIB", "4 0 - IIIA"),
        (LUNG, "T1c N0", "1 0 - IA", "1c 0 - IA3"),
        (THYROID, "T3 size=15 extrathyroidal !nodes age=60", "3 0 - III", "1b 0 - I"),
    ],
)
def test_the_editions_differ_without_contradicting_a_report(tumour, facts, seventh, eighth):
    for edition, expected in ((7, seventh), (8, eighth)):
        found = derived(tumour, facts, edition=edition)
        assert shown(found) == expected
        assert not found["t"].contradicts


@pytest.mark.parametrize(
    ("tumour", "facts", "axis", "value", "contradicts"),
    [
        (BREAST, "T1c size=35", "t", "2", "1c"),
        (BREAST, "T2 size=9", "t", "1b", "2"),
        (BREAST, "T4b size=9", "t", "4b", None),
        (COLON, "N0 positive=2 nodes", "n", "1b", "0"),
        (COLON, "T2 muscularis fat", "t", "2", "3"),
        (BREAST, "N1mi positive=1 nodes", "n", "1mi", None),
        ("C02.1 8070 3", "T4a size=30 depth=4 !bone", "t", "4a", "2"),
        ("C50.4 8500 2", "T2", "t", "is", "2"),
        (COLON, "T3 muscularis", "t", "3", None),
    ],
)
def test_facts_contradict_a_stated_category_only_where_they_rule_it_out(tumour, facts, axis, value, contradicts):
    found = derived(tumour, facts)[axis]
    assert (found.value, found.contradicts) == (value, (value, contradicts) if contradicts else ())


def test_a_result_names_its_rule_and_facts():
    found = derived(LUNG, "size=26 visceral_pleura !nodes lvi")
    assert found["t"].rule == "UICC 8, lung: T2a if visceral_pleura|main_bronchus size<=40"
    assert found["t"].facts == ("visceral_pleura", "size")
    assert (found["stage"].rule, found["stage"].facts) == ("UICC 8, lung: stage IB if T2a N0", ("t", "n"))


@pytest.mark.parametrize(("stated", "expected"), [("IB", "IB"), ("IIA", "IIA"), ("IIIA", "-")])
def test_a_stated_stage_only_picks_among_those_that_the_categories_allow(stated, expected):
    found = derive(*LUNG.split(), Assessment(stated={"stage": stated}), assessment("T2 N0"))
    assert shown(found) == f"2 0 - {expected}"
