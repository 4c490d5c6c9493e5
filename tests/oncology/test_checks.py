import pytest

from cantemist_uima.oncology.checks import failed_checks

USUAL = {"sex": "female", "age": 60, "site": "C50.4", "histology": "8500", "behaviour": "3"}


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ({"sex": "male", "site": "C53.9"}, "sex_and_site"),
        ({"site": "C61.9"}, "sex_and_site"),
        ({"site": "C38.1", "histology": "9061"}, "sex_and_histology"),
        ({"age": 12}, "age_and_tumour"),
        ({"sex": "male", "age": 31, "site": "C61.9", "histology": "8140"}, "age_and_tumour"),
        ({"site": "C64.9", "histology": "8960"}, "age_and_tumour"),
        ({"site": "C71.1", "behaviour": "2"}, "behaviour_and_site"),
        ({"behaviour": "2", "distant_metastasis": True}, "behaviour_and_spread"),
        ({"basis": "investigation"}, "basis_and_histology"),
        ({"site": "C70.0", "histology": "9530", "behaviour": "0", "grade": "3"}, "grade_and_behaviour"),
        ({"site": "C73.9", "histology": "8021", "grade": "1"}, "grade_and_histology"),
        ({"birth_date": "2020-03-01", "incidence_date": "2019"}, "incidence_before_birth"),
        ({"incidence_date": "2999-01"}, "incidence_in_future"),
        ({"birth_date": "1960-06-02", "incidence_date": "2020-06-01"}, "age_and_dates"),
        ({"nodes_positive": 3, "nodes_examined": 0}, "nodes_above_examined"),
    ],
)
def test_a_check_fails(values, name):
    assert [check.name for check in failed_checks(USUAL | values)] == [name]


@pytest.mark.parametrize(
    "values",
    [
        {"sex": "male"},
        {"behaviour": "2", "grade": "3"},
        {"site": "C70.0", "histology": "9530", "behaviour": "0", "grade": "1"},
        {"site": "C71.1", "histology": "9401", "grade": "3"},
        {"site": "C77.8", "histology": "9687"},
        {"site": "C22.0", "histology": "8170", "basis": "investigation"},
        {"age": 14, "site": "C18.1", "histology": "8240"},
        {"birth_date": "1960-06-02", "incidence_date": "2021"},
        {"age": 0, "site": "C74.9", "histology": "9500", "birth_date": "2020-03-01", "incidence_date": "2020"},
        {"nodes_positive": 3, "nodes_examined": 3},
    ],
)
def test_an_ordinary_record_passes(values):
    assert not list(failed_checks(USUAL | values))
