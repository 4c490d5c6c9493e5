"""`evaluate` against a registry's own table."""

import json
from pathlib import Path

import pytest
from support import cli, write

from cantemist_uima.core.locations import PIPELINES
from cantemist_uima.evaluation.record_columns import Columns
from cantemist_uima.fields import schema_of

RECORDS = [
    {
        "patient": "007",
        "reportable": True,
        "site": "C50.4",
        "histology": "8500",
        "behaviour": "3",
        "laterality": "left",
        "t": "2",
    },
    {
        "patient": "008",
        "reportable": True,
        "site": "C34.1",
        "histology": "8140",
        "behaviour": "3",
        "review": "unknown primary",
    },
    {"patient": "008", "reportable": True, "site": "C61.9", "histology": "8140", "behaviour": "3"},
    {"patient": "009", "reportable": False, "site": "C64.9", "histology": "8000", "behaviour": "3"},
]
TABLE = [
    ["NHC", "Topografía", "Morfología", "Lateralidad", "T"],
    [7, "C504", "M-85003", "Izquierda", "pT2"],
    [8, "C61", "8140/6", 0, None],
    [8, "34.3", "8070/3", "no consta", 99],
]


def report(gold, *flags):
    write(Path("records.jsonl"), "".join(json.dumps(record) + "\n" for record in RECORDS))
    return json.loads(cli("evaluate", gold, "records.jsonl", "--json", "--errors", *flags).stdout)


def as_text(rows, separator=";", end="\n"):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + end for row in rows)


def test_scores_and_errors():
    scores = report(write(Path("a.csv"), as_text(TABLE)))
    assert {name: (one["right"], one["of"]) for name, one in scores["records"].items()} == {
        **dict.fromkeys(("cases_found", "tumour_count"), (2, 2)),
        **dict.fromkeys(("site", "behaviour"), (3, 3)),
        **dict.fromkeys(("histology", "core"), (2, 3)),
        "subsite": (1, 2),
        "non_cases_left": (1, 1),
    }
    assert {name: one["f1"] for name, one in scores["stated"].items()} == {"laterality": 1, "tnm": 1}
    assert {name: one["share"] for name, one in scores["review"].items()} == {
        "all": 2 / 3,
        "unflagged": 1,
        "unknown primary": 0,
    }
    assert [list(error.values()) for error in scores["errors"]] == [
        ["008", "site", "C34.3", "C34.1", "unknown primary"],
        ["008", "histology", "8070", "8140", "unknown primary"],
    ]


@pytest.mark.parametrize(
    ("first", "status", "cases"),
    [("case", "rejected", 1), ("case", "Descartado", 1), ("case", "checked", 2), ("row", "rejected", 2)],
)
def test_a_rejected_case_in_an_export_is_no_tumour(first, status, cases):
    rows = [[first, "patient", "site", "status"], [1, "007", "C50.4", "new"], [2, "009", "C64.9", status]]
    assert report(write(Path("a.csv"), as_text(rows)))["records"]["cases_found"]["of"] == cases


def test_an_error_in_a_list_shows_all_its_items():
    gold = write(Path("gold.csv"), "patient;site;treatments\n1;C50.4;surgery, hormone\n")
    ours = write(Path("ours.csv"), "patient;site;treatments\n1;C50.4;surgery\n")
    (error,) = json.loads(cli("evaluate", gold, ours, "--json", "--errors").stdout)["errors"]
    assert (error["gold"], error["predicted"]) == ("surgery, hormone", "surgery")


def test_every_way_of_saving_the_table_gives_the_same_scores():
    openpyxl = pytest.importorskip("openpyxl")
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notas"])
    sheet = workbook.create_sheet("Casos")
    for row in (["Registro de tumores"], [], *TABLE):
        sheet.append(row)
    workbook.save("a.xlsx")
    lines = "".join(json.dumps(dict(zip(TABLE[0], row, strict=True))) + "\n" for row in TABLE[1:])
    files = [
        "a.xlsx",
        write(Path("a.jsonl"), lines),
        write(Path("a.tsv"), as_text(TABLE, "\t")),
        write(Path("b.csv"), "\ufeffRegistro\r\n\r\n" + as_text(TABLE, ", ", "\r\n").upper()),
    ]
    expected = report(write(Path("a.csv"), as_text(TABLE)))
    assert [report(file) for file in files] == [expected] * len(files)
    renamed = write(Path("c.csv"), as_text([["Cód", "Dónde", *TABLE[0][2:]], *TABLE[1:]]).encode("cp1252"))
    assert report(renamed, "--patient-column", "cod", "--column", "site=Dónde", "--encoding", "cp1252") == expected


def test_further_columns_are_scored_and_a_cell_in_the_registrys_own_codes_is_left_out():
    further = {"sex": "male", "ecog": 0, "treatments": ["surgery", "hormone"], "review_fields": ["treatments"]}
    write(Path("records.jsonl"), "".join(json.dumps(record | further) + "\n" for record in RECORDS[:2]))
    gold = write(Path("a.csv"), "NHC;Topo;Sexo;ECOG;Tratamientos\n7;C50;Varón;0;Cirugía, QT\n8;C34;M;1;\n")
    result = cli("evaluate", gold, "records.jsonl", "--json")
    scores = json.loads(result.stdout)
    assert {name: (one["gold"], one["predicted"], round(one["f1"], 2)) for name, one in scores["stated"].items()} == {
        "sex_and_age": (1, 1, 1),
        "recurrence_and_ecog": (2, 2, 0.5),
        "treatments": (2, 4, 0.33),
    }
    assert {name: (one["right"], one["of"]) for name, one in scores["values"].items()} == {
        "unflagged": (2, 3),
        "flagged": (1, 4),
    }
    assert "line 3: its sex is not female or male. Such cells are not scored: 1" in result.stderr


def test_the_bundled_example_agrees_with_its_registry():
    cli("run", "registry", "--per-tumour", "-o", "a.jsonl")
    scores = json.loads(cli("evaluate", PIPELINES / "examples/registro.csv", "a.jsonl", "--json", "--errors").stdout)
    assert scores["errors"] == [] and {"incidence_date", "derived_stage"} <= scores["stated"].keys()


def test_a_table_that_lists_non_cases_leaves_other_patients_out():
    lines = [{"patient": "007", "tumours": [{"site": ["C50.9", "C50.4"]}]}, {"patient": "008", "tumours": []}]
    scores = report(write(Path("a.jsonl"), "".join(json.dumps(line) + "\n" for line in lines)))
    assert (scores["patients"], scores["records"]["subsite"]["share"]) == (2, 1)
    assert (scores["records"]["non_cases_left"]["share"], scores["review"]["unflagged"]["share"]) == (0, 0.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("nombre;topo\nAna;C50", "no column 'patient'"),
        ("nhc;sexo\n7;M", "no sites or morphologies"),
        ("nhc;morfología\n7;mar-00", "line 2: its histology is not of the form 8500"),
        ("nhc;topo\n;C50", "line 2: it has no patient"),
        ("nhc,topo\n7,C50,4", "line 2: it has more cells"),
        ("nhc;topo\n", "no row of data"),
        ("nhc;topo\n1;C50", "no patient in common"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(content, message):
    write(Path("records.jsonl"), json.dumps(RECORDS[0]))
    assert message in cli("evaluate", write(Path("a.csv"), content), "records.jsonl", status=2).stderr


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("site", "C50.4 Mama, CSE", "c50.4"),
        ("histology", " 8500/32", "8500"),
        ("stage", "Estadio 3B", "iiib"),
        ("grade", "G2", "2"),
        ("grade", "III", "3"),
        ("grade", "9", ""),
        ("n", "pN1mi(sn)", "1mi"),
        ("t", "is", "is"),
        ("m", "X", "x"),
        ("her2", "(-)", "negative"),
        ("kras", "No mutado", "wild_type"),
        ("ki67", "12,5 %", "12.5"),
        ("distant_metastasis", "Sí", "true"),
    ],
)
def test_values_as_registrars_write_them(column, cell, value):
    assert "".join(Columns(schema_of(), {}).values(column, cell)) == value


def test_the_main_tumour_is_scored_on_the_labels_that_are_known():
    def table(name, *rows):
        return write(Path(name), "".join(json.dumps(row) + "\n" for row in rows))

    lung, breast = {"site": "C34.9", "histology": "8140"}, {"site": "C50.4", "histology": "8500"}
    labels = table(
        "labels.jsonl",
        {"patient": "1", **lung, "t": "2b", "stage": "IIA", "grade": None},
        {"patient": "2", **breast, "laterality": "left"},
        {"patient": "3", **breast, "t": "1c"},
    )
    records = table(
        "records.jsonl",
        {"patient": "1", "main": True, **lung, "site": "C34.1", "derived_t": "2a", "stage": "IIIA", "grade": "2"},
        {"patient": "2", "main": False, **breast, "laterality": "left"},
        {"patient": "2", "main": True, **lung, "review": "a possible second primary"},
        {"patient": "3", "reportable": False},
    )
    scores = json.loads(cli("evaluate", labels, records, "--main-tumour", "--json").stdout)
    assert {name: (one["right"], one["of"]) for name, one in (scores["records"] | scores["review"]).items()} == {
        "cases_found": (2, 3),
        "site": (1, 3),
        "subsite": (0, 2),
        "histology": (1, 3),
        "core": (1, 3),
        "laterality": (0, 1),
        "main_t": (1, 2),
        "main_stage": (0, 1),
        "all": (1, 3),
        "unflagged": (1, 1),
    }
