"""The rules of oncology, on tumours that are made by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantemist_uima.fields import Observation, Summary, schema_of
from cantemist_uima.lang.sites import site_name
from cantemist_uima.oncology.diagnosis import Authority, Diagnosis, choose_diagnosis
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.spread import stage_means_spread
from cantemist_uima.oncology.staging import ranked_categories
from cantemist_uima.oncology.topography import unspecified_subsite
from cantemist_uima.oncology.tumour import Evidence, Reason, Tumour
from cantemist_uima.records import primaries
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.merging import merge

QUESTION, CLINICAL, PATHOLOGY, FINAL, ADDENDUM, PERSON = Authority


def tumour(site, code, *, by_pathology=True, suspected=False, historical=False, **values):
    histology, behaviour = code.split("/")
    values |= {"site": site, "histology": histology, "behaviour": behaviour}
    return Tumour(values, main=True, suspected=suspected, historical=historical, by_pathology=by_pathology)


def document(name, date, tumours):
    """With a finding for each name and each stated value."""
    layers = {"tnm": "TNM", "stage": "STAGE", "her2": "MARKER", "ki67": "MARKER"}
    found = [
        Observation(layers[column], 0, 1, code=column, value=value, tumour=number)
        for number, one in enumerate(tumours, 1)
        for column, value in one.values.items()
        if column in layers
    ]
    found += [
        Observation(
            "DIAGNOSIS", 0, 1, code=one.histology, value="primary", by_pathology=one.by_pathology, tumour=number
        )
        for number, one in enumerate(tumours, 1)
    ]
    return Summary(name, date, tumours, found, is_pathology=any(one.by_pathology for one in tumours))


def merged(*tumours):
    """Each tumour is in a document of its own, a year after the last."""
    documents = [document(f"d{n}", f"{2000 + n}-01-01", [one]) for n, one in enumerate(tumours)]
    return merge("p", documents, schema_of())


def codes(records):
    return [f"{r.values['site']} {r.values['histology']}/{r.values['behaviour']}" for r in records if r.reportable]


@pytest.mark.parametrize(
    ("statements", "chosen"),
    [
        ([("8500", "2", FINAL), ("8500", "3", FINAL)], "8500/3"),
        ([("8500", "2", FINAL), ("8500", "2", FINAL), ("8010", "3", FINAL, 1.0, True)], "8010/3"),
        ([("8000", "3", FINAL), ("8500", "2", PATHOLOGY)], "8500/2"),
        ([("8140", "6", FINAL)], "8140/3"),
        ([("8140", "3", FINAL), ("8140", "3", FINAL), ("8480", "3", CLINICAL)], "8480/3"),
        ([("8720", "3", QUESTION), ("8760", "0", FINAL)], "8760/0"),
        ([("8140", "3", FINAL), ("8140", "3", FINAL), ("8070", "3", ADDENDUM)], "8070/3"),
        ([("8743", "3", FINAL), ("8720", "3", ADDENDUM)], "8743/3"),
        ([("8500", "3", ADDENDUM), ("8520", "3", PERSON)], "8520/3"),
    ],
)
def test_the_choice_of_a_diagnosis(statements, chosen):
    choice = choose_diagnosis([Diagnosis(*one) for one in statements])
    assert f"{statements[choice.position][0]}/{choice.behaviour}" == chosen


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (("C18.2", "8140/3"), ("C18.7", "8480/3"), ["C18.2 8480/3"]),
        (("C18.7", "8140/3"), ("C20.9", "8140/3"), ["C18.7 8140/3", "C20.9 8140/3"]),
        (("C19.9", "8140/3"), ("C20.9", "8140/3"), ["C19.9 8140/3"]),
        (("C67.9", "8130/2"), ("C67.2", "8120/3"), ["C67.2 8120/3"]),
        (("C65.9", "8120/3"), ("C67.9", "8120/3"), ["C65.9 8120/3"]),
        (("C34.1", "8140/3"), ("C34.1", "8070/3"), ["C34.1 8140/3", "C34.1 8070/3"]),
        (("C34.9", "8010/3"), ("C34.1", "8070/3"), ["C34.1 8070/3"]),
        (("C77.0", "9591/3"), ("C16.9", "9680/3"), ["C77.0 9680/3"]),
        (("C77.0", "9663/3"), ("C77.0", "9680/3"), ["C77.0 9663/3", "C77.0 9680/3"]),
        (("C80.9", "8140/3"), ("C25.0", "8500/3"), ["C25.0 8500/3"]),
        (("C50.9", "8500/3"), ("C80.9", "8720/3"), ["C50.9 8500/3", "C80.9 8720/3"]),
        (("C70.0", "9530/0"), ("C54.2", "8890/0"), ["C70.0 9530/0"]),
    ],
)
def test_multiple_primaries(first, second, expected):
    assert codes(merged(tumour(*first), tumour(*second))) == expected


def test_a_vague_account_does_not_bridge_two_primaries():
    records = merged(tumour("C34.9", "8010/3"), tumour("C34.1", "8140/3"), tumour("C34.3", "8070/3"))
    assert codes(records) == ["C34.1 8140/3", "C34.3 8070/3"]


def test_both_breasts_are_one_primary_and_are_flagged():
    (record,) = merged(tumour("C50.9", "8500/3", laterality="left"), tumour("C50.9", "8500/3", laterality="right"))
    assert (record.values["laterality"], record.review) == ("bilateral", [Reason.SECOND_PRIMARY])


def test_pathology_overrules_any_number_of_notes_and_the_conflict_is_flagged():
    note = tumour("C34.9", "8070/3", by_pathology=False)
    (record,) = merged(note, note, tumour("C34.1", "8140/3", laterality="right"), note)
    assert (codes([record]), record.values["laterality"]) == (["C34.1 8140/3"], "right")
    assert record.review == [Reason.CONFLICT]


def test_sides_that_differ_between_a_note_and_a_report_are_a_conflict():
    note = tumour("C64.9", "8010/3", by_pathology=False, laterality="left")
    (record,) = merged(note, tumour("C64.9", "8310/3", laterality="right"))
    assert (record.values["laterality"], record.review) == ("right", [Reason.CONFLICT])


@pytest.mark.parametrize(
    ("main", "past", "is_flagged"),
    [("C18.7", "C61.9", False), ("C18.7", "C20.9", True), ("C22.0", "C18.7", True)],
)
def test_a_past_tumour_flags_the_main_one_only_if_they_may_be_one(main, past, is_flagged):
    both = [tumour(main, "8140/3"), tumour(past, "8140/3", by_pathology=False, historical=True)]
    both[1].main = False
    first, second = merge("p", [document("a", None, both)], schema_of())
    assert (Reason.SECOND_PRIMARY in first.review, Reason.SECOND_PRIMARY in second.review) == (is_flagged, True)


def test_a_suspicion_is_confirmed_cleared_or_left_for_review():
    suspicion = tumour("C50.4", "8000/3", by_pathology=False, suspected=True, laterality="left")
    (confirmed,) = merged(suspicion, tumour("C50.9", "8500/3"))
    assert (codes([confirmed]), confirmed.date, confirmed.review) == (["C50.4 8500/3"], "2001-01-01", [])
    (cleared,) = merged(suspicion, tumour("C50.9", "9010/0"))
    assert (cleared.reportable, cleared.values, cleared.review) == (False, {}, [])
    (open_one,) = merged(tumour("C50.9", "9010/0"), suspicion)
    assert (open_one.reportable, open_one.date, open_one.review) == (False, None, [Reason.ONLY_SUSPECTED])


@pytest.mark.parametrize(
    ("site", "code", "reason"),
    [
        ("C80.9", "8140/3", Reason.UNKNOWN_PRIMARY),
        ("C61.9", "8170/3", Reason.IMPLAUSIBLE),
        ("C64.9", "8310/3", Reason.NO_SIDE),
        ("C18.7", "8000/3", Reason.UNSPECIFIC_HISTOLOGY),
    ],
)
def test_reasons_to_review(site, code, reason):
    (record,) = merged(tumour(site, code))
    assert [one.reason for one in record.doubts if not one.minor and one.columns != ("incidence_date",)] == [reason]


def test_values_are_those_of_first_diagnosis():
    (record,) = merged(
        tumour("C20.9", "8140/3", tnm="cT3 cN1 M0", stage="IIIB", her2="equivocal", ki67="10"),
        tumour("C20.9", "8140/3", tnm="ypT1 ypN0", stage="I", her2="negative", ki67="40"),
        tumour("C20.9", "8140/3", tnm="pN2a", distant_metastasis=True),
    )
    expected = {"tnm": "cT3 pN2a M0", "n": "2a", "stage": "IIIB", "her2": "negative", "ki67": 10}
    assert record.values.items() >= (expected | {"distant_metastasis": True}).items()


def test_a_recurrence_is_not_staged_and_stage_four_may_be_local():
    assert [str(category) for _, category, _ in ranked_categories([("rpT4", 0), ("TX", 1), ("T1", 2)])["t"]] == [
        "T1",
        "Tx",
    ]
    assert [stage_means_spread(site, "IVA") for site in ("C34", "C32", "C53")] == [True, False, False]


def test_implied_sites_are_real_codes():
    implied = {site for histology in range(8000, 10000) if (site := implied_site(str(histology)))}
    organs = {f"C{number:02}" for number in range(81) if any(site_name(f"C{number:02}.{digit}") for digit in range(10))}
    assert len(implied) > 25
    assert [site for site in {*implied, *map(unspecified_subsite, organs)} if not site_name(site)] == []


TUMOURS = st.builds(
    tumour,
    st.sampled_from(["C50.9", "C50.4", "C18.7", "C20.9", "C34.1", "C77.0", "C80.9"]),
    st.sampled_from(["8000/3", "8010/3", "8140/3", "8500/3", "8500/2", "8070/3", "9591/3", "9680/3", "8140/0"]),
    by_pathology=st.booleans(),
    suspected=st.booleans(),
    historical=st.booleans(),
    laterality=st.sampled_from(["left", "right"]),
    tnm=st.sampled_from(["pT1", "cT2 cN0", "ypT3"]),
)
DOCUMENTS = st.lists(
    st.tuples(st.sampled_from([None, "2020-01-01", "2021-01-01"]), st.lists(TUMOURS, max_size=2)), max_size=6
).map(lambda items: [document(f"d{number}", *item) for number, item in enumerate(items)])


@given(DOCUMENTS, st.data())
def test_the_order_of_documents_does_not_matter(documents, data):
    shuffled = data.draw(st.permutations(documents))
    assert merge("p", shuffled, schema_of()) == merge("p", documents, schema_of())


@given(DOCUMENTS)
def test_no_proven_cancer_is_lost_and_one_record_is_the_main(documents):
    records = merge("p", documents, schema_of())
    for name, tumours in ((one.document, one.tumours) for one in documents):
        if any(one.by_pathology and not one.suspected and one.behaviour in "23" for one in tumours):
            assert any(record.reportable and name in record.documents for record in records)
    assert sum(record.main for record in records) == (records[0].number is not None)


def test_each_of_many_documents_is_compared_with_the_primaries_alone(monkeypatch):
    comparisons, same_tumour = [], primaries.same_tumour
    monkeypatch.setattr(primaries, "same_tumour", lambda *pair: comparisons.append(1) or same_tumour(*pair))
    kinds = [tumour("C18.7", "8140/3"), tumour("C61.9", "8140/3")]
    for kind in kinds:
        kind.evidence.append(Evidence("site", "d", 0, 5, "words"))
    records = merge("p", [document(f"d{n}", None, [kinds[n % 2]]) for n in range(2000)], schema_of())
    assert [(len(one.documents), [item.column for item in one.evidence].count("site")) for one in records] == [
        (1000, 1)
    ] * 2
    assert len(comparisons) < 3 * 2000


@pytest.mark.parametrize(("staging", "expected"), [({"t": "2", "tnm": "cT2"}, "C50.9 8500/3"), ({}, "C50.9 8500/2")])
def test_a_later_note_of_invasion_overrules_a_biopsy_in_situ_only_if_it_is_staged(staging, expected):
    records = merged(tumour("C50.9", "8500/2"), tumour("C50.9", "8500/3", by_pathology=False, **staging))
    assert codes(records) == [expected] and Reason.CONFLICT in records[0].review


def test_the_prior_fills_in_what_registries_do_not_count():
    shares = [site_prior().share("8090", site) for site in ("C44", "C60", "C25")]
    assert shares[0] >= 0.5 > shares[1] >= 0.05 > shares[2] > 0
