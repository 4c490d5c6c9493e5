"""What every declared field promises, and how a person's corrections and groups reach a record."""

import json

import pytest

from cantemist_uima.fields import (
    Case,
    Choice,
    Date,
    Doubt,
    Field,
    Flag,
    InvalidValue,
    Label,
    ListOf,
    Number,
    Observation,
    Summary,
    schema_of,
)
from cantemist_uima.fields.base.declarations import declaration
from cantemist_uima.formats.tables.tumours import tumour_row
from cantemist_uima.oncology.tumour import Tumour
from cantemist_uima.records.merging import corrected, merge
from cantemist_uima.records.record import Record

SCHEMA = schema_of()
COLOURS = ListOf(Choice({"red": Label("red", "rojo"), "light_blue": Label("light blue", "azul claro")}))


@pytest.mark.parametrize("field", SCHEMA.columns, ids=lambda field: field.column)
def test_a_column_has_words_in_both_languages_and_reads_its_own_labels(field):
    assert field.heading.en and field.meaning.en and field.meaning.es
    for value in field.kind.values:
        value = [value] if field.kind.python_type is list else value
        typed = [field.kind.text(value), *(field.show(value, language).upper() for language in ("en", "es"))]
        assert [field.parse(text) for text in typed] == [value] * 3


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        (Number(0, 4, whole=True), "0", 0),
        (Number(0, 4, whole=True), 2.0, 2),
        (Number(0, 99, unit="mm"), "2,5 MM", 2.5),
        (Flag(), "No", False),
        (Flag(), False, False),
        (Flag(), "sí", True),
        (Flag(), "no consta", None),
        (Date(), "3/2024", "2024-03"),
        (Date(), 2009, "2009"),
        (Date(), "25/03/2024", "2024-03-25"),
        (COLOURS, "Azul claro; roja", ["red", "light_blue"]),
        (COLOURS, "light_blue red", ["red", "light_blue"]),
        (Date(), "marzo de 2023", "2023-03"),
        (Date(), "Sep 2023", "2023-09"),
        (Date(), "March 4, 2023", "2023-03-04"),
        (Date(), "99/03/2023", "2023-03"),
        (Date(), "99/99/2023", "2023"),
        (Date(), "20230399", "2023-03"),
        (Date(), 20239999, "2023"),
        (COLOURS, "azul claro y rojo", ["red", "light_blue"]),
        (COLOURS, "red, and light blue", ["red", "light_blue"]),
        (SCHEMA["metastasis_sites"].kind, "óseas y hepáticas", ["bone", "liver"]),
        (COLOURS, " ", None),
        (SCHEMA["site"].kind, "c504", "C50.4"),
        (SCHEMA["histology"].kind, "M-8500/3", "8500"),
        (SCHEMA["stage"].kind, "Estadio 3b", "IIIB"),
        (SCHEMA["ki67"].kind, "20-30 %", 30),
        (SCHEMA["her2"].kind, "-", "negative"),
    ],
)
def test_values_as_people_type_them(kind, typed, value):
    assert kind.parse(typed) == value and type(kind.parse(typed)) is type(value)


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        (Number(0, 4, whole=True), "5"),
        (Number(0, 4, whole=True), "1,5"),
        (Number(0, 99, unit="mm"), "2 cm"),
        (Flag(), "quizá"),
        (Date(), "31/02/2024"),
        (Date(), "antes de 2020"),
        (COLOURS, "rojo, verde"),
        (SCHEMA["site"].kind, "mama"),
        (SCHEMA["histology"].kind, "850"),
        (SCHEMA["t"].kind, "7"),
    ],
)
def test_a_wrong_value_is_refused_in_both_languages(kind, typed):
    with pytest.raises(InvalidValue) as refusal:
        kind.parse(typed)
    assert all(refusal.value.expected) and typed not in str(refusal.value).split()


@pytest.mark.parametrize(
    ("kind", "rule", "stated", "expected"),
    [
        (Number(0, 9), "first", ["0", "3"], 0),
        (Number(0, 9), "last", ["3", "0", "?4"], 0),
        (Number(0, 9), "highest", ["1", "3", "2"], 3),
        (Number(0, 9), "lowest", ["1", "-0", "2"], 1),
        (Number(0, 9), "highest", ["5", "!1", "2"], 1),
        (COLOURS.item, "highest", ["red", "light_blue"], "light_blue"),
        (COLOURS.item, "lowest", ["light_blue", "red"], "red"),
        (Flag(), "any", ["-"], False),
        (Flag(), "any", ["-", ""], True),
        (COLOURS, "all", ["light_blue", "red", "red"], ["red", "light_blue"]),
    ],
)
def test_the_ready_made_merges(kind, rule, stated, expected):
    """A value after - is denied, one after ? is doubted, and one after ! is a person's."""
    schema = schema_of([{"fields": [declaration(Field("own", kind, Label("Own"), layers=["OWN"], merge=rule))]}])
    found = [
        Observation("OWN", at, at + 1, value=one.lstrip("-?!"), negated="-" in one, uncertain="?" in one)._replace(
            is_correction="!" in one
        )
        for at, one in enumerate(stated)
    ]
    assert Case(schema, observations=found)["own"] == expected


def document(name, site, histology="8140", tnm=None):
    tumour = Tumour({"site": site, "histology": histology, "behaviour": "3"}, main=True, by_pathology=True)
    found = [Observation("DIAGNOSIS", 0, 7, code=histology, value="primary", by_pathology=True, tumour=1)]
    found += [Observation("TNM", 8, 15, tnm, value=tnm, tumour=1)] if tnm else []
    return Summary(name, None, [tumour], found, is_pathology=True)


def test_derived_values_and_checks_follow_a_correction():
    (record,) = merge("p", [document("a", "C80.9", tnm="ypT2 N0")], SCHEMA)
    record = Record.from_json(json.loads(json.dumps(record.to_json())))
    assert "unknown_primary" in record.review
    row = tumour_row(changed := corrected(record, {"site": "C34.1", "t": "3", "n": None}))
    assert (row["site_name"] is None, row["tnm"], row["set_by_person"]) == (False, "ypT3", "site t n")
    assert "no_side" in changed.review and "unknown_primary" not in changed.review
    assert corrected(changed, {"tnm": "cT1 cN2 M0"}).values.items() >= {"t": "1", "n": "2", "m": "0"}.items()
    assert corrected(record, {}) == record


def test_a_case_that_a_person_adds():
    record = corrected(Record("p"), {"site": "C18.7", "histology": "8140", "behaviour": "3"})
    assert record.reportable and record.values["term"]
    assert not corrected(record, {"behaviour": "0"}).reportable


def test_a_persons_groups_overrule_the_rules_and_a_later_document_follows():
    documents = [document("a", "C18.7"), document("b", "C18.2"), document("c", "C61.9"), document("d", "C61.9")]

    def names(*groups):
        return ["".join(record.documents) for record in merge("p", documents, SCHEMA, pinned=groups)]

    assert names() == ["ab", "cd"]
    assert names([("a", 1)], [("b", 1)]) == ["a", "b", "cd"]
    assert names([("a", 1), ("c", 1)]) == ["abcd"]
    assert names([("gone", 1)]) == ["ab", "cd"]


def test_a_fault_in_one_field_flags_the_record_and_spares_the_others():
    faulty = Field("own", Number(0, 9), Label("Own"), derive=lambda case: {}[case["site"]])
    schema = schema_of([{"fields": [declaration(faulty)]}])
    (record,) = merge("p", [document("a", "C18.7")], schema)
    row = tumour_row(record, schema=schema)
    assert (row["site"], row["own"], row["review"]) == ("C18.7", None, "a value could not be worked out: Own")
    assert row["review_fields"] == ["own"]


def test_a_minor_doubt_counts_only_beside_another():
    minor = Doubt("slight", Label("slight"), ("own",), minor=True)
    schema = schema_of([{"fields": [declaration(Field("own", Flag(), Label("Own"), check=lambda case: [minor]))]}])
    assert merge("p", [document("a", "C18.7")], schema)[0].review == []
    assert merge("p", [document("a", "C34.1")], schema)[0].review == ["no_side", "slight"]
