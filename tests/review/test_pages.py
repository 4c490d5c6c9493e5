import csv
import io
import re
import time

import pytest
from support import ROOT

from cantemist_uima.cases.export import FORMATS
from cantemist_uima.cases.rereading import reread
from cantemist_uima.fields import schema_of
from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import read_spec
from cantemist_uima.review.assets import assets_path
from cantemist_uima.review.codes import find_codes

PAGES = ("/", "/cases/1", "/cases/6", "/patients", "/patients/5", "/summary", "/history", "/files")


def text(element):
    return " ".join(element.text_content().split())


def listed(person, query):
    return [int(link.text) for link in person.page(f"/?{query}").find_class("open")]


@pytest.mark.parametrize(("language", "word"), [("es-ES,es", "Historial"), ("fr,en", "History")])
def test_every_page_is_in_the_browsers_language_and_keeps_text_as_text(person, language, word):
    person.decide("/cases/6", "note", text="<script>alert(1)</script>")
    person.client.headers["Accept-Language"] = language
    for path in PAGES:
        page = person.page(path)
        assert word in text(page) and not re.search("built-in|None|{", text(page)), path
        assert not page.xpath("//script[text()] | //style | //*[@style or @onerror]"), path
        assert all(re.match("#|/(?!/)", link) for _, _, link, _ in page.iterlinks()), path
        ids = page.xpath("//@id")
        assert len(ids) == len(set(ids)), path
    headers = person.client.get("/").headers
    assert "default-src 'none'" in headers["Content-Security-Policy"] and headers["Cache-Control"] == "no-store"
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_a_person_gives_their_name_and_language(person, registry):
    assert person.decide("/summary", "settings", who="Iñaki Muñoz", language="es").get("lang") == "es"
    assert person.path == "/summary"
    person.decide("/cases/1", "note", text="visto")
    assert registry.history()[0].who == "Iñaki Muñoz"


def test_each_value_leads_to_its_words_after_emoji_crlf_and_combining_accents(person, registry):
    page = person.page("/cases/2")
    assert page.find_class("text")[0].text_content() == registry.document(3).text
    words = {
        field.get("data-field"): page.get_element_by_id(link[1:]).text_content()
        for field in page.find_class("field")
        for link in field.xpath(".//a[@class='value']/@href")
    }
    assert (words["site"], words["stage"], words["egfr"]) == ("pulmo\u0301n", "estadio IVA", "EGFR mutado")


def test_doubted_fields_come_first_and_zero_is_a_value(person):
    first = person.page("/cases/6").get_element_by_id("card").find("section")
    assert "no side" in text(first) and "laterality" in first.xpath(".//@data-field")
    assert text(person.page("/cases/4").xpath("//*[@data-field='ki67']//*[@class='value']")[0]) == "0 %"


@pytest.mark.parametrize(
    ("query", "cases"),
    [
        ("site_group=C34&any_stage=IV&egfr=mutated", [2]),
        ("site_group=C34&site_group=C50&sort=-case", [3, 2, 1]),
        ("year=2023", [3]),
        ("ki67.from=0&ki67.to=5&q=", [4]),
        ("site_group=C34&egfr=", []),
        ("reason=no_side", [6]),
        ("q=MASTECTOMIA", [1]),
        ("status=checked", []),
    ],
)
def test_an_address_is_a_filter(person, query, cases):
    assert listed(person, query) == cases


def test_a_filter_counts_its_values_under_the_others(person):
    page = person.page("/filters/egfr?site_group=C34&egfr=mutated")
    assert [text(label) for label in page.iter("label")] == ["mutated 1", "wild type 1", "no value"]
    assert page.xpath("//input[@checked]/@value") == ["mutated"]
    for facet in person.page("/").xpath("//@data-column"):
        assert person.page(f"/filters/{facet}").xpath("//input")


def test_the_list_is_sorted_by_each_of_its_columns(person):
    for link in person.page("/?egfr=*").xpath("//th/a/@href"):
        assert sorted(listed(person, link[2:])) == [2, 3], link


def test_a_users_own_field_is_shown_edited_and_filtered(person, registry):
    reread(registry, plan=Plan(read_spec(ROOT / "tests" / "fields" / "msi.yaml")))
    person.client.headers["Accept-Language"] = "es"
    assert "+ Microsatélites" in text(person.page("/cases/4").find_class("other")[0])
    person.send(person.page("/cases/4").xpath("//form[input[@value='msi']]")[0], value="high")
    assert listed(person, "msi=high") == [4] and "msi" in person.page("/").xpath("//@data-column")


def test_a_long_list_has_pages(person, monkeypatch):
    for module in ("listing", "pages.worklist"):
        monkeypatch.setattr(f"cantemist_uima.review.{module}.PAGE_SIZE", 4)
    (following,) = person.page("/?sort=-case").xpath("//a[@rel='next']/@href")
    assert listed(person, following[2:]) == [2, 1] and not person.page(following).xpath("//a[@rel='next']")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/cases/99", 404),
        ("/cases/x", 400),
        ("/patients/99", 404),
        ("/nowhere", 404),
        (f"{assets_path()}/app.py", 404),
        ("/uploads/abc", 404),
        ("/?page=-1", 400),
        ("/?colour=red", 422),
        ("/?sort=colour", 422),
        ("/?ki67=much", 422),
        ("/export?to=exe", 400),
    ],
)
def test_a_wrong_address_gets_a_message(person, path, status):
    assert text(person.page(path, status).find_class("fault")[0])


@pytest.mark.parametrize(
    ("column", "typed", "first"),
    [
        ("site", "sigmoide", "C18.7"),
        ("site", "PULMON lob sup", "C34.1"),
        ("site", "c50", "C50.9"),
        ("site", "504", "C50.4"),
        ("histology", "carc lobul", "8520/3"),
        ("histology", "in situ ductal", "8500/2"),
        ("histology", "carcinoma microcítico", "8041/3"),
        ("histology", "M-8140", "8140/3"),
        ("histology", "8500/2 Carcinoma", "8500/2"),
        ("histology", "xyzzy", None),
        ("histology", "", None),
    ],
)
def test_a_code_is_found_by_its_name(column, typed, first):
    assert next((found.code for found in find_codes(column, typed, Labels(schema_of(), "es"))), None) == first


def test_patients_with_no_case_are_looked_through_in_turn(person):
    first, _ = person.page("/patients").find_class("open")
    (following,) = person.page(first.get("href")).xpath("//a[@data-key='j']/@href")
    assert "Gastritis" in text(person.page(following)) and not person.page(following).xpath("//a[@data-key='j']")
    assert [link.text for link in person.page("/patients?q=melanoma").find_class("open")] == ["106"]


def test_the_summary_draws_the_counts_of_a_filter(person):
    person.decide("/cases/2", "values", column="grade", value="3")
    page = person.page("/summary?year=2024")
    rows = page.get_element_by_id("chart-site").findall(".//tr")
    assert len(rows) == 5 and {row.find(".//rect").get("width") for row in rows} == {"100.0%"}
    assert re.search(r"Grade .*100 % 1 of 1", text(page.get_element_by_id("corrections")))


def test_a_filter_is_exported_in_every_format(person):
    assert person.page("/?site_group=C34").xpath("//select[@name='to']/option/@value") == list(FORMATS)
    for name in FORMATS:
        sent = person.client.get(f"/export?site_group=C34&to={name}")
        assert sent.status_code == 200 and sent.content and "attachment" in sent.headers["Content-Disposition"], name
    table = person.client.get("/export?site_group=C34&to=csv").content.decode("utf-8-sig")
    assert [row["patient"] for row in csv.DictReader(io.StringIO(table), delimiter=";")] == ["102", "103"]


def test_a_tables_columns_are_chosen_and_its_failures_shown(person, registry):
    table = "clave;quien;parte uno;parte dos\nX1;108;Próstata, biopsia.;Adenocarcinoma acinar.\n;109;Sin id.;Nada.\n"
    chosen = person.client.post("/uploads", files={"files": ("../../marzo.csv", table.encode("cp1252"))})
    assert "Tick the column" in text(person.decide(chosen.url.path, "uploads", 422, patient="quien"))
    person.decide(chosen.url.path, "uploads", text=["parte uno", "parte dos"], id="clave", patient="quien")
    while (page := person.page("/files")).xpath("//progress"):
        time.sleep(0.05)
    assert "New documents: 1." in text(page) and "marzo.csv, line 3: it has no id." in map(text, page.iter("li"))
    assert registry.patient(registry.find_patient("108")).cases[0].record.values["site"] == "C61.9"
