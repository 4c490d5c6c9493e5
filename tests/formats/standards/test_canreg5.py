from dataclasses import replace

import pytest
from registries import COLON, MELANOMA, READ, add
from submissions import csv_rows, written

from cantemist_uima import CantemistError
from cantemist_uima.cases import Status


def rows(registry, **settings):
    return csv_rows(written(registry, "canreg5", **settings), "cp1252", "\t")


def test_codes_dates_and_unknowns(registry):
    breast, tongue, colon, _ = rows(registry)
    assert breast == {
        **{"RegNo": "001", "Top": "503", "Mor": "8520", "Beh": "3", "Sex": "2", "BirthD": "19650914"},
        **{"Age": "058", "InciD": "20240129", "Bas": "7", "I10": "C503"},
    }
    assert (tongue["Top"], tongue["Sex"], tongue["BirthD"], tongue["Age"]) == ("019", "1", "99999999", "070")
    assert (colon["Sex"], colon["Age"]) == ("9", "999")


@pytest.mark.parametrize(
    ("values", "name", "cell"),
    [
        ({"incidence_date": "2019"}, "InciD", "20199999"),
        ({"incidence_date": "2019-03"}, "InciD", "20190399"),
        ({"incidence_date": None}, "InciD", "99999999"),
        ({"basis": "death_certificate"}, "Bas", "0"),
        ({"basis": "marker"}, "Bas", "4"),
        ({"basis": "histology_metastasis"}, "Bas", "6"),
        ({"basis": None}, "Bas", "9"),
        ({"age": 0}, "Age", "000"),
    ],
)
def test_a_correction_is_written(registry, ana, values, name, cell):
    ana.set_values(1, values)
    assert rows(registry)[0][name] == cell


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("Mujer de 72 años. Antecedentes: carcinoma ductal de mama izquierda en 2004, tratado con mastectomía.", "052"),
        ("Varón de 80 años diagnosticado hace 12 años de adenocarcinoma de próstata.", "068"),
        ("Varón de 80 años con antecedente de melanoma de espalda extirpado.", "999"),
        ("Varón de 80 años. Biopsia de próstata de noviembre de 2023: adenocarcinoma.", "080"),
    ],
)
def test_without_a_date_of_birth_the_age_is_still_that_at_incidence(registry, text, age):
    add(registry, ("X", "007", "2024-04-05", text))
    assert rows(registry)[-1]["Age"] == age


def test_the_age_and_its_group_follow_a_corrected_incidence_date(registry, ana):
    ana.set_values(2, {"incidence_date": "2014-01-10"})
    assert rows(registry)[1]["Age"] == "060"
    groups = registry.summary().breakdowns["age_group"]
    assert groups["60-64"] == 1 and "70-74" not in groups


def test_rejected_cases_and_non_cases_stay_out(registry, ana):
    ana.set_status(2, Status.REJECTED)
    ana.set_values(3, {"behaviour": "0"})
    assert [row["RegNo"] for row in rows(registry)] == ["001", "004"]


def test_a_registry_names_drops_and_adds_variables(registry):
    add(registry, ("X", "007", "2024-01-01", MELANOMA), read=replace(READ, keep_columns=("id",)))
    names = (("site", "TOPO"), ("mor", "MORF"), ("I10", ""), ("grade", "Grado"), ("id", "Informe"), ("case", "Caso"))
    first, *_, last = rows(registry, canreg5_names=names)
    assert (first["TOPO"], first["MORF"], first["Grado"], first["Caso"]) == ("503", "8520", "2", "1")
    assert (last["Grado"], last["Informe"]) == ("9", "X") and not {"Top", "Mor", "I10"} & set(first)


@pytest.mark.parametrize(("name", "cause"), [(("sit", "T"), "Did you mean 'site'"), (("site", "mor"), "Two columns")])
def test_a_wrong_name_is_refused(registry, name, cause):
    with pytest.raises(CantemistError, match=cause):
        rows(registry, canreg5_names=(name,))


def test_ids_are_never_cut_or_confused(registry, caplog):
    add(
        registry,
        *((f"X{n}", one, "2024-01-01", COLON) for n, one in enumerate(["N\u0303-1", "Ж1", "=1+1", "123450789"])),
    )
    assert {"Ñ-1", "&#1046;1", "'=1+1", "123450789"} < {row["RegNo"] for row in rows(registry)}
    assert "RegNo: 1." in caplog.text and "as its number: 1." in caplog.text
    assert "Ж1" in {row["RegNo"] for row in csv_rows(written(registry, "canreg5", "a.csv", canreg5_encoding="utf-8"))}
