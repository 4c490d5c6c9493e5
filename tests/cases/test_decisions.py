import pytest
from registries import (
    BENIGN,
    BREAST,
    BREAST_SURGERY,
    BREAST_VISIT,
    COLON,
    LIVER,
    LUNG,
    MELANOMA,
    NOTHING,
    RIGHT_BREAST,
    RIGHT_BREAST_SURGERY,
    SUSPICION,
    add,
    case_of,
    cases_of,
    document,
    exported,
    rows_of,
)

from cantemist_uima.cases import Change, Conflict, Kind, NotFound, Refusal, Status, WrongValue
from cantemist_uima.cases.wording import describe
from cantemist_uima.fields import Field, Label, Text
from cantemist_uima.fields.base.declarations import declaration
from cantemist_uima.lang.language import get_language


def note(name, text, patient="7", month=1):
    return name, patient, f"2024-{month:02}-10", text


def last(registry):
    return registry.history(limit=1)[0].id


def test_a_correction_is_kept_apart_and_what_follows_from_it_follows(registry, ana):
    add(registry, note("a", BREAST))
    ana.set_values(1, {"site": "c187", "histology": "8140/2 Adenocarcinoma in situ", "ki67": 0, "laterality": ""})
    case = registry.case(1)
    assert case.corrections == {"site": "C18.7", "histology": "8140", "ki67": 0, "laterality": None, "behaviour": "2"}
    assert (case.record.values["ki67"], case.machine.values["ki67"]) == (0, 22.5)
    assert "laterality" not in case.record.values
    assert "sigm" in case.record.values["site_name"].lower()
    ana.restore(1, ["site", "histology", "behaviour"])
    assert (registry.case(1).record.values["site"], registry.case(1).record.review) == ("C50.9", ["no_side"])


def test_the_latest_of_a_whole_tnm_and_one_category_holds(registry, ana):
    add(registry, note("a", BREAST_SURGERY))
    ana.set_values(1, {"t": "3"})
    ana.set_values(1, {"tnm": "pT4 pN1"})
    assert [registry.case(1).record.values[column] for column in "tn"] == ["4", "1"]


@pytest.mark.parametrize(
    "values", [{"site": "C50.7"}, {"site": "C50"}, {"histology": "8999"}, {"grade": "7"}, {"term": "x"}, {"nope": "1"}]
)
def test_a_value_that_cannot_be_is_refused(registry, ana, values):
    add(registry, note("a", BREAST))
    with pytest.raises(WrongValue) as refusal:
        ana.set_values(1, {"ki67": 5} | values)
    assert [refusal.value.column] == list(values)
    assert registry.history() == []


def test_later_documents_mark_a_checked_case_only_if_they_change_it(registry, ana):
    add(registry, note("a", BREAST))
    ana.set_values(1, {"ki67": 30})
    ana.set_status(1, Status.CHECKED)
    add(registry, note("b", BREAST_VISIT, month=2), note("c", NOTHING, month=2))
    ana.set_values(1, {"er": "positivo"})
    assert registry.case(1).status == Status.CHECKED
    add(registry, note("d", BREAST_SURGERY, month=3))
    case = registry.case(1)
    assert (case.status, case.record.values["ki67"], case.record.values["er"]) == (Status.CHANGED, 30, "positive")
    assert {Change("grade", "2", "3"), Change("t", None, "2")} <= {
        one for one in case.changes if one.column in "grade t"
    }
    ana.set_status(1, Status.CHECKED)
    assert (registry.case(1).status, registry.case(1).changes) == (Status.CHECKED, [])


@pytest.mark.parametrize(("grade", "status"), [("3", Status.CHECKED), ("1", Status.CHANGED)])
def test_documents_that_come_round_to_a_correction_change_nothing(registry, ana, grade, status):
    add(registry, note("a", BREAST))
    ana.set_values(1, {"grade": grade})
    ana.set_status(1, Status.CHECKED)
    add(registry, note("a", BREAST.replace("grado 2", "grado 3")))
    assert (registry.case(1).status, registry.case(1).record.values["grade"]) == (status, grade)


def test_a_new_conflict_marks_a_checked_case_though_the_value_stays(registry, ana):
    add(registry, note("a", COLON))
    ana.set_status(1, Status.CHECKED)
    add(registry, note("b", COLON.replace("KRAS mutado", "KRAS no mutado"), month=2))
    assert (registry.case(1).status, registry.case(1).changes) == ("changed", [Change("review_fields", None, ["kras"])])


def test_a_rejection_holds_unless_a_suspicion_is_confirmed(registry, ana):
    add(registry, note("a", BREAST), note("b", SUSPICION, "8"))
    ana.set_status(1, Status.REJECTED)
    ana.set_status(2, Status.REJECTED)
    add(registry, note("c", BREAST_SURGERY, month=2), note("d", BREAST, "8", 2))
    assert [case.status for case in registry.worklist().items] == [Status.REJECTED, Status.CHANGED]


@pytest.mark.parametrize("is_checked", [True, False])
def test_a_case_that_a_person_worked_on_outlasts_its_tumour(registry, ana, is_checked):
    add(registry, note("a", BREAST))
    ana.set_status(1, Status.CHECKED) if is_checked else ana.set_values(1, {"grade": "1"})
    add(registry, note("a", BENIGN))
    case = case_of(registry, "7")
    assert (case.id, case.status, case.is_orphan, case.record.review) == (1, Status.CHANGED, True, ["no_document"])
    assert (case.record.values["site"], case.record.evidence) == ("C50.9", [])
    add(registry, note("b", BREAST_SURGERY, month=2))
    assert (case_of(registry, "7").id, case_of(registry, "7").is_orphan) == (1, False)


@pytest.mark.parametrize(
    ("status", "shown"), [(Status.CHECKED, [(2, "changed")]), (Status.REJECTED, [(1, "new"), (2, "rejected")])]
)
def test_when_two_tumours_become_one_a_checked_case_stays_and_a_rejected_one_hides_nothing(
    registry, ana, status, shown
):
    add(registry, note("a", COLON), note("b", LIVER, "8", 2))
    ana.set_status(2, status)
    ana.join(registry.find_patient("8"), registry.find_patient("7"))
    assert [(case.id, case.status) for case in cases_of(registry, "7")] == shown
    assert cases_of(registry, "7")[0].record.values["site"] == "C18.7"


def test_a_missed_case_is_not_doubled_when_the_machine_finds_it(registry, ana):
    add(registry, note("a", NOTHING))
    assert registry.patients_without_case().total == 1
    case = ana.add_case(registry.find_patient("7"), {"site": "C34.1", "histology": "8140"}, [document(registry, "a")])
    record = registry.case(case).record
    assert (record.reportable, record.documents, record.number, registry.patients_without_case().total) == (
        True,
        ["a"],
        1,
        0,
    )
    add(registry, note("b", LUNG, month=2))
    values = case_of(registry, "7").record.values
    assert (case_of(registry, "7").id, values["site"], values["egfr"]) == (case, "C34.1", "mutated")


def test_a_merge_holds_as_documents_arrive_and_can_be_undone(registry, ana):
    add(registry, note("a", COLON), note("b", LUNG, month=2))
    before = rows_of(registry)
    ana.set_values(2, {"ki67": 9})
    ana.merge(2, into=1)
    merge = last(registry)
    assert registry.case(2).merged_into == 1
    with pytest.raises(Refusal, match="merged into case 1"):
        ana.note(2, "x")
    ana.undo(merge)
    ana.undo(merge - 1)
    assert rows_of(registry) == before
    ana.undo(merge + 1)
    ana.undo(merge + 2)
    add(registry, note("c", LUNG + " Sigue igual.", month=3))
    case = case_of(registry, "7")
    assert (case.id, case.record.documents, case.record.values["ki67"]) == (1, ["a", "b", "c"], 9)


def test_after_a_split_a_new_document_goes_to_the_side_that_it_resembles(registry, ana):
    add(registry, note("a", BREAST), note("b", RIGHT_BREAST, month=2))
    with pytest.raises(Refusal, match="not all"):
        ana.split(1, [document(registry, "a"), document(registry, "b")])
    right = ana.split(1, [document(registry, "b")])
    split = last(registry)
    add(registry, note("c", RIGHT_BREAST_SURGERY, month=3), note("d", BREAST_SURGERY, month=4))
    found = {case.id: (case.record.values["laterality"], case.record.documents) for case in cases_of(registry, "7")}
    assert found == {1: ("left", ["a", "d"]), right: ("right", ["b", "c"])}
    ana.undo(split)
    assert (case_of(registry, "7").id, case_of(registry, "7").record.values["laterality"]) == (1, "bilateral")


def test_joined_ids_share_later_documents_and_part_again(registry, ana):
    add(registry, note("a", LIVER, "X1"), note("b", COLON, "7", 2))
    ana.set_status(2, Status.CHECKED)
    ana.join(registry.find_patient("x1"), registry.find_patient("7"))
    join = last(registry)
    add(registry, note("c", MELANOMA, "X1", 3))
    assert [(row["patient"], row["case"], row["documents"]) for row in rows_of(registry)] == [
        ("7", 2, "a; b"),
        ("7", 3, "c"),
    ]
    ana.undo(join)
    found = [(row["patient"], row["case"], row["status"]) for row in rows_of(registry)]
    assert found == [("7", 2, "checked"), ("X1", 1, "new"), ("X1", 3, "new")]


def test_a_moved_document_takes_its_case_and_its_amendments_along(registry, ana):
    add(registry, note("a", BREAST), note("b", COLON, month=2))
    ana.note(2, "De otra paciente")
    ana.move_document(document(registry, "b"), "0099")
    add(registry, note("b", COLON.replace("sigmoide", "ascendente"), month=2))
    case = case_of(registry, "99")
    assert (case.id, case.record.patient, case.record.values["site"], len(case.notes)) == (2, "0099", "C18.2", 1)
    ana.undo(last(registry))
    assert [(row["patient"], row["case"]) for row in rows_of(registry)] == [("7", 1), ("7", 2)]


def test_the_second_of_two_people_sees_the_conflict(registry, ana):
    add(registry, note("a", BREAST))
    seen = registry.case(1).version
    ana.set_values(1, {"grade": "1"}, seen)
    with pytest.raises(Conflict, match="by ana") as conflict:
        registry.editor("luis").set_values(1, {"grade": "3"}, seen)
    add(registry, note("b", BREAST_SURGERY, month=2))
    with pytest.raises(Conflict, match="by its documents"):
        registry.editor("luis").set_status(1, Status.CHECKED, conflict.value.case.version)
    assert registry.case(1).corrections == {"grade": "1"}


def test_every_kind_of_decision_is_told_in_both_languages_and_undone(registry, ana):
    add(registry, note("a", BREAST), note("b", RIGHT_BREAST, month=2), note("c", COLON, "8"), note("d", LUNG, "9"))
    before, patient = rows_of(registry), registry.find_patient("7")
    ana.set_values(1, {"ki67": "7"})
    ana.restore(1, ["ki67"])
    ana.set_status(1, Status.CHECKED)
    ana.note(1, "Visto")
    ana.split(1, [document(registry, "b")])
    ana.join(registry.find_patient("8"), patient)
    ana.merge(2, 1)
    ana.move_document(document(registry, "d"), "7")
    ana.add_case(patient, {"site": "C61.9", "histology": "8140"})
    for decision in registry.history():
        ana.undo(decision.id)
    assert rows_of(registry) == before
    history = registry.history(patient=patient)
    assert {one.kind for one in history} == set(Kind) - {Kind.ERASE}
    assert all(describe(one, "en") != describe(one, "es") for one in history)
    assert (describe(history[-1], "es"), history[-1].who, history[-1].undone) == (
        "Cambió Ki-67: 22,5 % → 7 %",
        "ana",
        True,
    )
    with pytest.raises(Refusal, match="already"):
        ana.undo(history[-1].id)


def test_both_languages_have_the_same_phrases():
    english, spanish = (get_language(code).phrases("cases") for code in ("en", "es"))
    assert {group: set(keys) for group, keys in english.items()} == {g: set(k) for g, k in spanish.items()}


def test_an_erased_patient_leaves_no_trace_and_no_id_to_reuse(registry, ana):
    secrets = ["zuvizarreta", "qx4471", "qx9902", "etxeberria", "informe-zq"]
    add(registry, note("informe-zq", f"Zuvizarreta. {BREAST}", "QX4471"), note("b", COLON, "QX4471"))
    add(
        registry, note("informe-zq", f"Zuvizarreta. {BENIGN}", "QX4471"), note("c", LUNG, "QX9902"), note("d", MELANOMA)
    )
    add(registry, note("e", BREAST, "QX4471", 5))
    ana.join(registry.find_patient("QX9902"), registry.find_patient("QX4471"))
    ana.note(case_of(registry, "7").id, "Se queda")
    ana.note(cases_of(registry, "QX4471")[-1].id, "Avisar a Etxeberria")
    ana.move_document(document(registry, "b"), "8")
    exported(registry)
    highest = max(case.id for case in registry.worklist().items)
    registry.erase(registry.find_patient("QX9902"), "ana")
    database = registry.tables.database
    tables = database.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'search%'")
    unpacked = repr([database.rows(f"SELECT * FROM {table}") for table in tables])
    stored = b"".join(file.read_bytes() for file in registry.path.parent.glob("registry.db*")).decode("latin-1")
    # The index stores a word without the letters that it shares with the one before.
    assert [secret for secret in secrets if secret[2:] in (unpacked + stored).lower()] == []
    assert [(row["patient"], row["documents"]) for row in rows_of(registry)] == [("7", "d"), ("8", "b")]
    assert [one.kind for one in registry.history()] == [Kind.ERASE, Kind.NOTE]
    with pytest.raises(NotFound):
        registry.case(highest)
    add(registry, note("f", LUNG, "9"))
    assert case_of(registry, "9").id > highest


def test_a_document_with_no_patient_is_flagged_until_a_person_gives_it_one(registry, ana):
    add(registry, note("a", BREAST, ""))
    assert "no_patient_id" in registry.case(1).record.review
    ana.move_document(document(registry, "a"), "7")
    assert (case_of(registry, "7").id, registry.case(1).record.review) == (1, [])


def test_ids_that_look_alike_are_flagged_until_they_are_joined(registry, ana):
    add(registry, note("a", BREAST, "AB-12"))
    add(registry, note("b", BREAST_SURGERY, "AB12", 2))
    assert all("similar_patient_id" in case.record.review for case in registry.worklist().items)
    ana.join(registry.find_patient("AB12"), registry.find_patient("AB-12"))
    assert "similar_patient_id" not in case_of(registry, "AB12").record.review


def test_the_derived_stage_icd_10_and_the_checks_follow_a_correction(registry, ana):
    add(registry, note("a", BREAST_SURGERY))
    ana.set_values(1, {"site": "C50.4", "m": "1", "nodes_positive": 3, "nodes_examined": 2})
    record = registry.case(1).record
    assert (record.values["derived_stage"], record.values["icd10"]) == ("IV", "C50.4")
    assert "nodes_positive" in record.review_fields


def test_a_correction_to_a_patients_own_field_holds_for_all_their_cases(registry, ana):
    town = Field("town", Text(), Label("Town"), of_patient=True)
    registry.tables.declare([{"fields": [declaration(town)], "kept": {}}])
    add(registry, note("a", BREAST), note("b", COLON), note("c", COLON, "8"))
    ana.set_values(2, {"town": "Lugo"})
    assert [row["town"] for row in rows_of(registry)] == ["Lugo", "Lugo", None]
