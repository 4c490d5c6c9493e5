import csv
import datetime
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from registries import (
    BREAST,
    BREAST_SURGERY,
    COLON,
    LUNG,
    NOTHING,
    READ,
    Remembering,
    add,
    case_of,
    edited,
    exported,
    plan,
    rows_of,
)

from cantemist_uima.cases import ImportRefused, Refusal, Registry, Status
from cantemist_uima.cases.adding import add_documents
from cantemist_uima.cases.excel.cells import CellReader, is_month_first, is_patient
from cantemist_uima.cases.export import export
from cantemist_uima.cases.importing import import_table
from cantemist_uima.fields import Date, Field, Label
from cantemist_uima.formats.options import WriteOptions

EDITS = {1: {"laterality": "derecha", "ki67": 7.5, "status": "Revisado"}, 3: {"egfr": None, "notes": "Año"}}


@pytest.fixture
def registry(registry):
    add(
        registry,
        ("a", "007", "2024-01-10", BREAST),
        ("b", "=1+1", "2024-01-11", COLON),
        ("c", "Ñ-9", "2024-01-12", LUNG),
        ("d", "10", "2024-01-13", NOTHING),
    )
    return registry


def decided(registry):
    cases = registry.worklist().items
    return {case.id: (case.status, case.corrections, [note.text for note in case.notes]) for case in cases}


def check_edits(registry):
    assert decided(registry) == {
        1: ("checked", {"laterality": "right", "ki67": 7.5}, []),
        2: ("new", {}, []),
        3: ("new", {"egfr": None}, ["Año"]),
    }


def grid_of(path):
    return [list(row) for row in openpyxl.load_workbook(path).worksheets[0].iter_rows(values_only=True)]


def saved(grid, columns=None, name="saved.csv", encoding="cp1252", separator=";"):
    """As a Spanish Excel saves a sheet after it has opened it from a CSV file."""

    def shown(cell):
        if isinstance(cell, bool):
            return "VERDADERO" if cell else "FALSO"
        if isinstance(cell, datetime.datetime):
            return f"{cell.day}/{cell.month}/{cell:%y}"
        return str(cell).replace(".", ",") if isinstance(cell, float) else "7" if cell == "007" else cell

    kept = [at for at, column in enumerate(grid[0]) if columns is None or column in columns]
    with Path(name).open("w", encoding=encoding, errors="replace", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([shown(row[at]) for at in kept] for row in grid)
    return Path(name)


def problems(registry, path):
    before = registry.history()
    with pytest.raises(ImportRefused) as refusal:
        import_table(registry, path, "ana")
    assert registry.history() == before
    return [problem.text("en") for problem in refusal.value.problems]


def test_the_workbook_has_dates_lists_words_charts_and_no_formula(registry):
    workbook = openpyxl.load_workbook(exported(registry, language="es"))
    assert workbook.sheetnames == ["Casos", "Resumen", "Listas", "Columnas"]
    header, *rows = workbook["Casos"].iter_rows()
    columns = [cell.value for cell in header]
    by_case = {row[0].value: dict(zip(columns, row, strict=True)) for row in rows}
    breast = by_case[1]
    assert (breast["date"].value, breast["patient"].value) == (datetime.datetime(2024, 1, 10), "007")
    assert (breast["status"].value, breast["laterality"].value, breast["ki67"].value) == ("nuevo", "izquierda", 22.5)
    assert "carcinoma ductal infiltrante" in breast["histology"].comment.text
    assert (by_case[2]["patient"].value, by_case[2]["patient"].data_type) == ("=1+1", "s")
    (rule,) = (
        one for one in workbook["Casos"].data_validations.dataValidation if breast["laterality"].coordinate in one
    )
    offered = workbook["Listas"][rule.formula1.partition("!")[2].replace("$", "")]
    assert [cell.value for (cell,) in offered] == ["derecha", "izquierda", "bilateral"]
    assert len(workbook["Resumen"]._charts) == 6


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("name", ["cases.xlsx", "cases.csv"])
def test_an_unedited_table_changes_nothing(registry, ana, name, language):
    ana.set_values(1, {"ki67": 1.23456, "tnm": "ypT1c pN0"})
    ana.note(1, "-dos\nlíneas → ✓")
    imported = import_table(registry, exported(registry, name, language), "ana")
    assert (imported.rows, imported.cases, imported.warnings) == (4, 0, [])


@pytest.mark.parametrize("language", ["en", "es"])
def test_edits_come_back_once(registry, language):
    path = edited(exported(registry, language=language), EDITS)
    imported = import_table(registry, path, "ana")
    assert (imported.cases, imported.values, imported.statuses, imported.notes) == (2, 3, 1, 1)
    check_edits(registry)
    assert import_table(registry, path, "ana").cases == 0


@pytest.mark.parametrize(
    "columns", [None, ("case", "status", "laterality", "ki67", "egfr", "notes", "patient", "date", "reportable")]
)
@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-8-sig", ","), ("utf-16", "\t")])
def test_edits_come_back_after_sorting_trimming_and_saving_as_csv(registry, columns, encoding, separator):
    header, *rows = grid_of(edited(exported(registry, language="es"), EDITS))
    rows = [row for row in rows[::-1] if row[0] != 2]
    imported = import_table(registry, saved([header, *rows], columns, encoding=encoding, separator=separator), "ana")
    assert imported.warnings == []
    check_edits(registry)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("kind", ["xlsx", "csv:Text - txt - csv (StarCalc):59,34,1,,0,3082,false,true,true"])
def test_edits_come_back_from_libreoffice(registry, tmp_path, kind):
    path = edited(exported(registry, language="es"), EDITS)
    profile = f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "office", path], check=True)
    assert import_table(registry, next(Path("office").iterdir()), "ana").warnings == []
    check_edits(registry)


@pytest.mark.parametrize("has_key", [True, False])
def test_an_old_workbook_undoes_no_newer_work(registry, ana, has_key):
    grid = grid_of(edited(exported(registry), {1: {"er": "positive"}, 2: {"status": "checked"}}))
    old = saved(grid, [column for column in grid[0] if has_key or column != "row_key"])
    import_table(registry, old, "luis")
    ana.set_values(1, {"er": "negative", "ki67": 40})
    ana.set_status(3, Status.REJECTED)
    add(registry, ("e", "7", "2024-02-10", BREAST_SURGERY))
    exported(registry)
    before = rows_of(registry)
    assert import_table(registry, old, "luis").cases == 0
    assert rows_of(registry) == before


def test_a_check_in_an_old_workbook_does_not_cover_later_documents(registry):
    path = edited(exported(registry), {1: {"status": "checked", "ki67": 30}})
    add(registry, ("e", "7", "2024-02-10", BREAST_SURGERY))
    import_table(registry, path, "ana")
    case = registry.case(1)
    assert (case.status, case.record.values["ki67"], case.record.values["t"]) == (Status.CHANGED, 30, "2")
    import_table(registry, edited(exported(registry), {1: {"status": "checked"}}), "ana")
    assert registry.case(1).status == Status.CHECKED


def test_each_fault_is_told_by_its_cell_and_nothing_is_imported(registry, ana):
    path = exported(registry)
    ana.set_values(1, {"grade": "3"})
    ana.set_status(3, Status.REJECTED)
    edits = {
        1: {"grade": "1", "er": "positive"},
        2: {"site": "C99.9", "histology": "85", "ki67": 101, "kras": "??", "status": "changed"},
        3: {"status": "checked"},
    }
    found = problems(registry, edited(path, edits))
    sheet = openpyxl.load_workbook("edited.xlsx").worksheets[0]
    cells = [sheet[problem.partition(" ")[0]].value for problem in found]
    assert sorted(map(str, cells)) == ["1", "101", "85", "??", "C99.9", "changed", "checked"]
    assert sum("by ana" in problem for problem in found) == 2


def test_two_rows_of_one_case_must_agree(registry):
    header, *rows = grid_of(edited(exported(registry), {1: {"grade": "1"}}))
    other = next(list(row) for row in rows if row[0] == 1)
    other[header.index("grade")] = "3"
    assert "another value" in problems(registry, saved([header, *rows, other]))[0]


def test_rows_of_another_registry_or_sorted_in_part_are_refused(registry):
    header, *rows = grid_of(edited(exported(registry), EDITS))
    with Registry("other.db", create=True) as other:
        add(other, *((name, name, "2024-01-10", BREAST) for name in "xyz"))
        assert len(problems(other, saved([header, *rows]))) == 3
        assert len(problems(other, saved([header, *rows], ["case", "patient", "status"]))) == 3
    rows = [[{1: 3, 3: 1}.get(row[0], row[0]), *row[1:]] for row in rows]
    assert len(problems(registry, saved([header, *rows]))) == 2


def test_only_an_edit_to_a_case_that_is_gone_is_a_fault(registry, ana):
    path = exported(registry)
    ana.join(registry.find_patient("Ñ-9"), registry.find_patient("7"))
    ana.merge(3, 1)
    registry.erase(registry.case(2).patient, "ana")
    assert [one.key for one in import_table(registry, path, "ana").warnings] == ["erased"]
    assert "merged into case 1" in problems(registry, edited(path, {3: {"grade": "1"}}))[0]


def test_a_missed_case_is_added_in_the_row_of_its_patient_once(registry):
    path = edited(exported(registry), {"10": {"site": "C61.9 Próstata", "histology": "8140/2", "status": "checked"}})
    assert (import_table(registry, path, "ana").added, import_table(registry, path, "ana").added) == (1, 0)
    case = case_of(registry, "10")
    assert (case.status, case.record.reportable, case.record.values["behaviour"]) == (Status.CHECKED, True, "2")
    assert "has this tumour already" in problems(registry, edited(path, {1: {"case": None}}))[0]


def test_an_edit_to_a_computed_cell_is_not_passed_over_in_silence(registry):
    edits = {1: {"site_name": "Pulmón", "date": "2020-01-01"}, "10": {"status": "checked"}}
    imported = import_table(registry, edited(exported(registry), edits), "ana")
    assert sorted(one.key for one in imported.warnings) == ["computed", "computed", "row_has_no_case"]


def test_a_percentage_typed_with_its_sign_is_not_a_hundredth(registry):
    workbook = openpyxl.load_workbook(edited(exported(registry), {1: {"ki67": 0.3}}))
    for row in workbook.worksheets[0].iter_rows():
        for cell in (cell for cell in row if cell.value == 0.3):
            cell.number_format = "0%"
    workbook.save("percent.xlsx")
    import_table(registry, Path("percent.xlsx"), "ana")
    assert registry.case(1).corrections == {"ki67": 30}


def test_a_kept_column_may_have_a_fields_heading(registry):
    notes = Path("kept.csv")
    notes.write_text(f'id,nhc,fecha,texto,Estado,notes\ne,11,2024-01-10,"{BREAST}",firmado,x\n', "utf-8")
    add_documents(registry, [notes], replace(READ, keep_columns=("Estado", "notes")), Remembering, plan=plan())
    imported = import_table(registry, edited(exported(registry), EDITS), "ana")
    assert (imported.cases, imported.warnings) == (2, [])
    assert {"Estado": "firmado", "input_notes": "x", "notes": None}.items() <= rows_of(registry)[2].items()


def test_an_export_sets_an_edited_workbook_aside(registry):
    path = edited(exported(registry), EDITS, "cases.xlsx")
    export(registry, path, WriteOptions("xlsx"))
    import_table(registry, Path("cases.kept-1.xlsx"), "ana")
    check_edits(registry)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "no column 'case'"),
        ("a.csv", b"patient;site\n7;C50.9\n", "no column 'case'"),
        ("a.csv", b'case;grade\n1;"2\n', "quotes"),
        ("a.csv", b"case;grade;Grado\n1;2;3\n", "Two columns"),
        ("a.csv", b"case;grade\n1;2;3\n", "more cells"),
        ("a.csv", b"case;grade\nuno;2\n", "A2"),
        ("a.csv", b"case;grade\n99;2\n", "no case 99"),
        ("a.xlsx", b"PK", "a.xlsx"),
        ("a.ods", b"PK", "Save it as"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_its_cause(registry, name, content, cause):
    Path(name).write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        import_table(registry, Path(name), "ana")


@pytest.mark.parametrize(
    ("cell", "exported_as", "is_same"),
    [
        ("14/09/45", "1945-09-14", True),
        ("45301", "2024-01-10", True),
        ("01/03/2024", "2024-03", True),
        ("mar-24", "2024-03", True),
        ("2009", "2009", True),
        ("02/03/2024", "2024-03", False),
        ("01/10/2024", "2024-01-10", False),
        ("", "2024", False),
    ],
)
def test_a_date_that_a_spreadsheet_reformatted_is_no_edit(cell, exported_as, is_same):
    assert CellReader(False, False).is_same(Field("day", Date(), Label("Day")), cell, exported_as) == is_same


def test_dates_as_other_spreadsheets_and_people_write_them():
    day = Field("day", Date(), Label("Day"))
    assert is_month_first([("1/10/2024", "2024-01-10"), ("3/25/2024", "2024-03-25"), ("5/5/2024", "2024-05-05")])
    assert CellReader(False, True).value(day, "2/3/2024") == "2024-02-03"
    assert CellReader(True, False).value(day, datetime.datetime(1905, 7, 1)) == "2009"


def test_a_patients_id_as_a_spreadsheet_shows_it():
    assert is_patient("1,23457E+11", "123456789012") and is_patient(7.0, "007")
    assert not is_patient("123456789013", "123456789012")


def test_headings_statuses_and_notes_as_people_type_them(registry, ana):
    ana.note(2, "Visto → ✓")
    Path("typed.csv").write_text("Lista\n\nCASO;Ki 67;Estado;Notas\n1;7;Revisado.;已核对\n2;;;Visto ? ?\n", "utf-8")
    import_table(registry, Path("typed.csv"), "ana")
    assert [decided(registry)[case] for case in (1, 2)] == [
        ("checked", {"ki67": 7}, ["已核对"]),
        ("new", {}, ["Visto → ✓"]),
    ]


def test_words_added_to_a_note_are_a_new_note_without_the_old_one(registry, ana):
    ana.note(1, "Revisio\u0301n")
    import_table(registry, edited(exported(registry), {1: {"notes": "Revisio\u0301n | hecha"}}), "ana")
    assert decided(registry)[1][2] == ["Revisio\u0301n", "hecha"]


def test_a_month_that_a_spreadsheet_may_have_made_a_day_gets_a_warning(registry):
    days = {1: {"incidence_date": datetime.datetime(2023, 3, 1)}, 2: {"incidence_date": "2023-03"}}
    (warning,) = import_table(registry, edited(exported(registry), days), "ana").warnings
    assert "'2023-03" in str(warning)
    assert [registry.case(case).corrections["incidence_date"] for case in days] == ["2023-03-01", "2023-03"]


@pytest.mark.parametrize("cell", ["13/07/1905", "1905-07-13", datetime.datetime(1905, 7, 13), 2021, "'2021"])
def test_a_year_typed_in_a_cell_for_dates_stays_a_year_when_saved_as_csv(cell):
    assert CellReader(is_workbook=False, month_first=False).value(Field("on", Date(), Label("On")), cell) == "2021"


def test_a_value_in_the_row_of_a_patient_with_no_case_is_not_passed_over_in_silence(registry):
    imported = import_table(registry, edited(exported(registry), {"10": {"sex": "male", "reportable": True}}), "ana")
    assert [one.key for one in imported.warnings] == ["row_has_no_case"] * 2
