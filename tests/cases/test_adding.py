from dataclasses import replace

import pytest
from registries import (
    BENIGN,
    BREAST,
    BREAST_SURGERY,
    COLON,
    LIVER,
    LUNG,
    MELANOMA,
    NOTHING,
    READ,
    RIGHT_BREAST,
    SUSPICION,
    Remembering,
    add,
    case_of,
    cases_of,
    document,
    plan,
    rows_of,
    table,
)
from support import write

from cantemist_uima.cases import Refusal, Registry, Status
from cantemist_uima.cases.adding import add_documents
from cantemist_uima.cases.rereading import reread
from cantemist_uima.fields import RecordOptions
from cantemist_uima.formats.options import ReadOptions

JANUARY = [
    ("B24-0001", "007", "2024-01-10", BREAST),
    ("B24-0002", "8", "2024-01-11", LIVER),
    ("B24-0003", "9", "2024-01-12", NOTHING),
    ("B24-0004", "10", "2024-01-12", SUSPICION),
]
FEBRUARY = [
    ("B24-0005", "7", "2024-02-10", BREAST_SURGERY),
    ("B24-0006", "8", "2024-02-11", COLON),
    ("B24-0007", "9", "2024-02-12", LUNG),
    ("B24-0008", "10", "2024-02-12", BENIGN),
    ("B24-0009", "7", "2023-05-01", MELANOMA),
]
NO_PATIENT = replace(READ, patient_column=None)


def texts(registry, patient):
    return [one.text for one in registry.patient(registry.find_patient(patient)).documents]


def test_adding_twice_annotates_nothing_and_changes_no_byte(registry):
    notes = table(*JANUARY)
    assert add_documents(registry, [notes], READ, Remembering, plan=plan()).new == 4
    before = registry.path.read_bytes()

    class Unwilling(Remembering):
        def results(self, batches):
            assert not list(batches)
            return iter(())

    again = add_documents(registry, [notes.rename("renamed.csv")], READ, Unwilling, plan=plan())
    assert (again.new, again.known) == (0, 4)
    assert registry.path.read_bytes() == before


@pytest.mark.parametrize("months", [(JANUARY, FEBRUARY), (FEBRUARY, JANUARY), [[row] for row in JANUARY + FEBRUARY]])
def test_month_by_month_gives_what_all_at_once_gives(registry, months):
    for month in months:
        add(registry, *month)
    with Registry("once.db", create=True) as once:
        add(once, *JANUARY, *FEBRUARY)
        assert rows_of(registry, without=["case"]) == rows_of(once, without=["case"])
    found = [(row["patient"], row["site"]) for row in rows_of(registry)]
    assert found == [("007", "C44.5"), ("007", "C50.9"), ("8", "C18.7"), ("9", "C34.9"), ("10", None)]


def test_an_id_stays_with_its_tumour_and_is_never_given_again(registry):
    add(registry, *JANUARY)
    breast, unknown, suspicion = (case_of(registry, patient).id for patient in ("7", "8", "10"))
    add(registry, *FEBRUARY)
    assert [(case.record.number, case.id == breast) for case in cases_of(registry, "7")] == [(1, False), (2, True)]
    assert (case_of(registry, "8").id, case_of(registry, "8").record.values["site"]) == (unknown, "C18.7")
    assert cases_of(registry, "10") == []
    add(registry, ("B24-0008", "10", "2024-02-12", NOTHING))
    assert case_of(registry, "10").id > suspicion


def test_only_the_patients_of_new_documents_are_recomputed(registry, monkeypatch):
    from cantemist_uima.cases.upkeep.updater import CaseUpdater

    add(registry, *JANUARY)
    recomputed, refresh = [], CaseUpdater.refresh
    monkeypatch.setattr(
        CaseUpdater, "refresh", lambda self, patients: (recomputed.extend(patients), refresh(self, patients))
    )
    add(registry, *JANUARY, FEBRUARY[1])
    assert recomputed == [registry.find_patient("8")]


def test_an_amended_report_replaces_the_first_which_does_not_come_back(registry):
    add(registry, JANUARY[0])
    case = case_of(registry, "7").id
    assert add(registry, (*JANUARY[0][:3], BREAST.replace("grado 2", "grado 1"))).amended == 1
    assert add(registry, JANUARY[0]).known == 1
    assert add(registry, JANUARY[0], read=replace(READ, keep_columns=("nhc",))).known == 1
    assert (case_of(registry, "7").id, case_of(registry, "7").record.values["grade"]) == (case, "1")
    assert registry.tables.documents.earlier_texts(document(registry, "B24-0001")) == [BREAST]


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([("1", "7", "2024-01-10", BENIGN)], [BENIGN]),
        ([("1", "7", "2024-01-20", f"{BREAST} Corregido.")], [f"{BREAST} Corregido."]),
        # An addendum shares the report's number.
        ([("1", "7", "2024-01-20", "HER2 no amplificado.")], [BREAST, "HER2 no amplificado."]),
        ([("1", "99", "2024-01-10", RIGHT_BREAST)], [BREAST]),
        # The second row shows that this table numbers its rows from 1 again.
        ([("1", "7", "2024-02-10", RIGHT_BREAST), ("2", "99", "2024-02-10", LUNG)], [BREAST, RIGHT_BREAST]),
        ([("1", "7", "2024-01-10", BREAST), ("1", "7", "2024-01-10", COLON)], [BREAST, COLON]),
    ],
)
def test_a_repeated_id_is_an_amendment_only_if_that_is_sure(registry, later, expected):
    add(registry, ("1", "7", "2024-01-10", BREAST), ("2", "8", "2024-01-11", LIVER))
    add(registry, *later)
    assert texts(registry, "7") == expected
    assert texts(registry, "8") == [LIVER]


@pytest.mark.parametrize(("name", "cases"), [("1", 2), ("B24-0001", 1)])
def test_with_no_patient_a_row_number_never_replaces_a_document(registry, name, cases):
    add(registry, (name, "", "", BREAST), read=NO_PATIENT)
    add(registry, (name, "", "", RIGHT_BREAST), read=NO_PATIENT)
    assert registry.worklist().total == cases


def test_files_of_one_name_in_two_folders_are_two_documents_and_one_edited_in_place_is_one(registry):
    def add_file(path, text):
        return add_documents(
            registry, [write(registry.path.parent / path, text)], ReadOptions(), Remembering, plan=plan()
        )

    add_file("january/informe.txt", BREAST)
    assert add_file("february/informe.txt", RIGHT_BREAST).renamed == 1
    assert add_file("january/informe.txt", BREAST.replace("grado 2", "grado 3")).amended == 1
    assert [(row["patient"], row["grade"]) for row in rows_of(registry)] == [("informe", "3"), ("informe~2", "1")]


def test_rows_with_no_ids_and_files_with_a_usual_name_replace_nothing(registry):
    def add_file(path, text, read):
        add_documents(registry, [write(registry.path.parent / path, text)], read, Remembering, plan=plan())

    for text in (BREAST, RIGHT_BREAST):
        add_file("export2024.csv", f'nhc,texto\n7,"{text}"\n', replace(READ, date_column=None))
        add_file("sin2024.csv", f'tipo,texto\nAP,"{text}"\n', ReadOptions())
        add_file(f"{len(text)}/informe.txt", f"NHC: 123456\n{text}", ReadOptions())
        add_file("654321.txt", f"NHC: 654321\n{text}", ReadOptions())
    assert registry.tables.documents.count() == 8


def test_adding_again_with_the_forgotten_patient_column_files_the_documents(registry):
    rows = [JANUARY[0], FEBRUARY[0]]
    add(registry, *rows, read=NO_PATIENT)
    add(registry, *rows)
    add(registry, *rows, read=replace(NO_PATIENT, keep_columns=("nhc",)))
    assert [(row["patient"], row["documents"]) for row in rows_of(registry)] == [("007", "B24-0001; B24-0005")]


def test_a_bad_row_fails_alone_and_progress_counts_it(registry):
    notes, steps = table(*JANUARY), []
    notes.write_bytes(notes.read_bytes() + b"B24-9,7\r\n")
    added = add_documents(registry, [notes], READ, Remembering, lambda done, total: steps.append(done), plan())
    assert (added.new, added.failed, steps) == (4, 1, [1, 2, 3, 4, 5])


def test_reading_again_keeps_ids_and_decisions_and_marks_what_differs(registry, ana):
    add(registry, JANUARY[0], FEBRUARY[1])
    number = document(registry, "B24-0006")
    for case in registry.worklist().items:
        ana.set_status(case.id, Status.CHECKED)
    ana.set_values(1, {"grade": "1"})
    # As if an older release had read the text otherwise.
    registry.tables.database.run("DELETE FROM texts WHERE document = ?", number)
    registry.tables.database.run("INSERT INTO texts VALUES (?, ?, '')", number, COLON.replace("sigmoide", "ascendente"))
    assert reread(registry, Remembering, plan=plan()).amended == 2
    found = [(row["case"], row["status"], row["site"], row["grade"]) for row in rows_of(registry)]
    assert found == [(1, "checked", "C50.9", "1"), (2, "changed", "C18.2", "2")]


def test_one_file_has_one_edition_of_tnm(registry):
    add(registry, JANUARY[0])
    with pytest.raises(Refusal, match="edition 8"):
        add_documents(registry, [table(*FEBRUARY)], READ, Remembering, plan=plan(), options=RecordOptions(7))
    reread(registry, Remembering, plan=plan(), options=RecordOptions(7))
    add(registry, *FEBRUARY)
    assert registry.tables.options().tnm_edition == 7


@pytest.mark.parametrize("order", ["PFC", "CFP", "FPC", "CP"])
def test_the_versions_of_an_hl7_report_count_once_in_any_order(registry, order):
    versions = {"P": SUSPICION, "F": BREAST, "C": BREAST.replace("grado 2", "grado 3")}
    for status in order:
        segments = [
            f"MSH|^~\\&|AP|H|||20240115||ORU^R01|{status}|P|2.5.1||||||UNICODE UTF-8",
            "PID|1||7",
            "OBR|1||B24-1|AP|||20240110" + "|" * 18 + status,
            f"OBX|1|TX|DX||{versions[status]}||||||{status}",
        ]
        message = write(registry.path.with_name(f"{status}.hl7"), "\r".join(segments))
        add_documents(registry, [message], ReadOptions(), Remembering, plan=plan())
    assert [(row["case"], row["grade"], row["documents"]) for row in rows_of(registry)] == [(1, "3", "B24-1")]
