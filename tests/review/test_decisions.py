"""Each decision, through the forms of the pages."""

import pytest

from cantemist_uima.cases import Status


def edit(person, page, column, status=200, /, **typed):
    form = page.xpath(f"//form[input[@name='column'][@value='{column}']][not(contains(@class, 'rivals'))]")[0]
    return person.send(form, status, **typed)


def values(registry, case, *columns):
    return [registry.case(case).record.values.get(column) for column in columns]


def test_a_value_is_set_cleared_and_restored(person, registry):
    page = edit(person, person.page("/cases/1"), "histology", value="8500/2 Carcinoma ductal in situ")
    page = edit(person, page, "grade", action="clear", value="2")
    page = edit(person, page, "ki67", value="0")
    assert values(registry, 1, "histology", "behaviour", "grade", "ki67") == ["8500", "2", None, 0]
    assert "set by a person" in page.xpath("//*[@data-field='grade']")[0].text_content()
    edit(person, page, "grade", action="restore")
    assert values(registry, 1, "grade") == ["2"]


def test_every_editable_field_takes_what_its_own_form_offers(person, registry):
    for field in (field for field in registry.schema.columns if field.editable):
        page = person.page("/cases/1")
        controls = page.xpath(f"//form[input[@value='{field.column}']]//input[@name='value']")
        # An empty box clears the value, and a filled one must be read back as it is shown.
        before, typed = registry.case(1).record.values.get(field.column), controls[-1].get("value")
        edit(person, page, field.column, value=typed)
        if controls[-1].type == "text":
            assert registry.case(1).record.values.get(field.column) == before, field.column
        else:
            assert registry.case(1).corrections[field.column] == field.parse(typed), field.column


@pytest.mark.parametrize(("column", "typed"), [("site", "C99.9"), ("histology", "mucho"), ("ki67", "140")])
def test_a_wrong_value_is_refused_with_its_heading(person, registry, column, typed):
    page = edit(person, person.page("/cases/1"), column, 422, value=typed)
    assert registry.schema[column].heading.en in page.find_class("fault")[0].text_content()
    assert not registry.history()


def test_checking_goes_to_the_next_case_of_the_list_and_can_be_undone(person, registry):
    page = person.decide("/cases/3?status=new&site_group=C34&sort=-case", "status", status="checked")
    assert person.path == "/cases/2" and registry.case(3).status == Status.CHECKED
    page = person.send(page.xpath("//*[@id='notices']//form")[0])
    assert person.path == "/cases/3" and registry.case(3).status == Status.NEW
    page = person.decide("/cases/2?status=new&site_group=C34&sort=-case", "status", status="rejected")
    assert person.path == "/" and "last case" in page.text_content() and registry.case(2).status == Status.REJECTED


def test_the_second_of_two_people_sees_the_conflict_and_loses_nothing(person, registry):
    seen = person.page("/cases/1")
    registry.editor("berta").set_values(1, {"laterality": "left", "grade": "1"})
    refused = person.send(seen.xpath("//form[contains(@action, '/status')]")[0], 409, status="checked")
    assert "berta" in refused.text_content() and not refused.xpath("//*[@id='notices']//form")
    conflict = edit(person, seen, "laterality", 409, value="bilateral")
    assert "Side: it is now left; yours is bilateral" in conflict.text_content()
    assert values(registry, 1, "laterality") == ["left"] and registry.case(1).status == Status.NEW
    person.send(conflict.xpath("//*[@id='notices']//form")[0])
    assert values(registry, 1, "laterality", "grade") == ["bilateral", "1"]


def test_cases_are_merged_and_split(person, registry):
    person.decide("/cases/5", "merge", into="4")
    assert person.path == "/cases/4" and registry.case(4).record.documents == ["C-1", "C-2"]
    person.page("/cases/5")
    assert person.path == "/cases/4"
    page = person.decide("/cases/1", "split", document="2", into="")
    assert person.path == "/cases/7" and registry.case(7).record.documents == ["B-2"]
    person.send(page.xpath("//*[@id='notices']//form")[0])
    assert person.path == "/cases/1" and registry.case(1).record.documents == ["B-1", "B-2"]


def test_a_missed_case_is_added_and_taken_back(person, registry):
    patient = registry.find_patient("106")
    typed = {"site": "C44.6 Piel del brazo", "histology": "8720/2 Melanoma in situ", "document": "8"}
    page = person.send(person.page(f"/patients/{patient}").xpath("//form[.//*[@name='site']]")[0], **typed)
    assert values(registry, 7, "site", "histology", "behaviour") == ["C44.6", "8720", "2"]
    person.send(page.xpath("//*[@id='notices']//form")[0])
    assert person.path == f"/patients/{patient}" and not registry.patient(patient).cases


def test_ids_are_joined_and_a_document_is_moved(person, registry):
    assert "no patient" in person.decide("/cases/3", "join", 422, other="999").text_content()
    page = person.decide("/cases/3", "join", other="0102")
    assert [heading.text for heading in page.xpath("//article//h2")] == ["L-2", "L-1"]
    person.decide("/cases/1", "move", patient="555")
    assert [document.name for document in registry.patient(registry.find_patient("555")).documents] == ["B-1"]
    person.decide("/history", "undo")
    assert registry.case(1).record.documents == ["B-1", "B-2"]


def test_a_patient_is_erased_only_once_their_id_is_typed(person, registry):
    person.decide("/cases/1", "erase", 422, name="102")
    assert registry.find_patient("101")
    assert "erased" in person.decide("/cases/1", "erase", name="101").text_content()
    person.page("/cases/1", 404)
    assert not registry.find_patient("101")
