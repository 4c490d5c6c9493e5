import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from registries import BENIGN, BREAST, COLON, LIVER, LUNG, NOTHING, SUSPICION, add, rows_of

from cantemist_uima.cases import Filter, Refusal, Status
from cantemist_uima.cases.summary import Share
from cantemist_uima.cases.summary_files import summary_text, write_summary


@pytest.fixture
def registry(registry):
    texts = [
        BREAST,
        f"{COLON} Estadio IIIB. No se observa melanoma.",
        LUNG,
        f"{LUNG} Madre con linfoma.".replace("IVA", "IB"),
    ]
    texts += [LIVER, SUSPICION, BENIGN, NOTHING]
    add(registry, *((f"d{n}", f"P{n}", f"{2020 + n}-01-10", text) for n, text in enumerate(texts, 1)))
    registry.editor("ana").set_values(3, {"ki67": 0})
    registry.editor("ana").set_status(3, Status.CHECKED)
    return registry


@pytest.mark.parametrize(
    ("query", "cases"),
    [
        ("", [1, 2, 3, 4, 5, 6]),
        ("site=C34&egfr=mutated&any_stage=IV", [3]),
        ("stage=I", [4]),
        ("stage=iii&stage=IV", [2, 3]),
        ("site=c18&site=C50.9&reportable=true", [1, 2]),
        ("histology=85", [1]),
        ("ki67=0", [3]),
        ("ki67=*", [1, 3]),
        ("ki67=10..", [1]),
        ("ki67=&site=C34", [4]),
        ("year=2022..2023", [2, 3]),
        ("year=..2021&year=2024..2025", [1, 4, 5]),
        ("any_stage=I..II", [4]),
        ("stage=ii..iii", [2]),
        ("egfr=Mutado&reportable=yes", [3, 4]),
        ("date=..2022", [1, 2]),
        ("reason=unknown_primary", [5]),
        ("status=checked&status=rejected", [3]),
        ("q=PULMON mut", [3, 4]),
        ('q="estadio iva"', [3]),
        ('q=pulmón -"estadio iva"', [4]),
        ("q=melanoma", []),
        ("q=linfoma", []),
        ('q="no se observa melanoma"', [2]),
        ("q=p5", [5]),
        ("q=d2", [2]),
        ("q=6", [6]),
        ('q=" ( NEAR( * OR %25 text:', []),
    ],
)
def test_filters(registry, query, cases):
    wanted = Filter.parse(parse_qsl(query, keep_blank_values=True))
    page = registry.worklist(wanted)
    assert ([case.id for case in page.items], page.total) == (cases, len(cases))
    assert Filter.parse(wanted.pairs()) == wanted
    assert [row["case"] for row in rows_of(registry, wanted=wanted) if row["case"]] == cases


@pytest.mark.parametrize("query", ["nope=1", "ki67=much", "status=done", pytest.param("&patient=1" * 201, id="many")])
def test_a_filter_that_cannot_be_applied_is_refused(registry, query):
    with pytest.raises(Refusal):
        registry.worklist(Filter.parse(parse_qsl(query)))


@pytest.mark.parametrize(("descending", "order"), [(False, [3, 1, 2, 4, 5, 6]), (True, [1, 3, 6, 5, 4, 2])])
def test_sorting_puts_empty_values_last_and_neighbours_follow_it(registry, descending, order):
    assert [
        case.id for case in registry.worklist(sort="ki67", descending=descending, offset=1, limit=3).items
    ] == order[1:4]
    around = [registry.neighbours(case, sort="ki67", descending=descending) for case in order]
    assert around == list(zip([None, *order[:-1]], [*order[1:], None], strict=True))


def test_counts_facets_and_the_neighbours_of_a_case_that_left_the_list(registry):
    new = Filter([Status.NEW])
    assert registry.worklist(new).counts == {"new": 5, "checked": 1, "rejected": 0, "changed": 0}
    assert registry.facet("site_group", new) == {"C18": 1, "C34": 1, "C50": 2, "C80": 1}
    assert registry.neighbours(3, new) == (2, 4)


def test_patients_with_no_case_are_searched_for_denied_words_too(registry):
    assert [one.name for one in registry.patients_without_case().items] == ["P7", "P8"]
    (patient,) = registry.patients_without_case("carcinoma").items
    assert ("carcinoma", True) in [(one["text"], one["negated"]) for one in patient.documents[0].mentions]


def test_the_summary_counts_reportable_cases_and_what_people_changed(registry, ana):
    ana.set_values(5, {"site": "C25.9"})
    ana.set_values(2, {"grade": "2"})
    ana.set_status(1, Status.REJECTED)
    summary = registry.summary()
    assert (summary.cases, summary.patients, summary.documents) == (4, 4, 8)
    assert summary.breakdowns["site"] == {"C18": 1, "C25": 1, "C34": 2}
    assert summary.breakdowns["stage"] == {"I": 1, "III": 1, "IV": 2}
    assert summary.breakdowns["age_group"] == {None: 4}
    assert (summary.shares["unchecked"], summary.shares["unknown_primary"]) == (Share(3, 4), Share(0, 4))
    assert summary.corrections["site"][0].part == 1
    changed = {column: sum(share.part for share in shares) for column, shares in summary.corrections.items()}
    assert {column: count for column, count in changed.items() if count} == {"reportable": 1, "site": 1, "ki67": 1}
    assert sum(share.whole for share in summary.corrections["site"]) == 3
    assert "C34 Pulmón    2  50,0 %  ████" in summary_text(summary, registry.schema, "es")
    for name in ("s.xlsx", "s.csv", "s.txt", "s.json"):
        write_summary(Path(name), summary, registry.schema, "en")
    assert json.loads(Path("s.json").read_text("utf-8"))["year"]["rows"][0] == ["2022", 1, 0.25]
    assert "Still unchecked;3;;0,7500" in Path("s.csv").read_text("utf-8")


def test_cases_are_found_and_counted_by_their_course(registry):
    past = "Varón de 71 años con adenocarcinoma de próstata diagnosticado en 2009. Recibió radioterapia. ECOG 2."
    add(registry, ("d20", "P20", "2025-01-10", past))
    for query in ("treatments=radiotherapy&ecog=1..2", "sex=male&age=70..74&year=2009"):
        assert [case.id for case in registry.worklist(Filter.parse(parse_qsl(query))).items] == [7]
    assert not registry.worklist(Filter.parse([("treatments", "radiotherapy"), ("ecog", "0")])).total
