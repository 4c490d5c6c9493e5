import json
import re
from pathlib import Path

import pytest
from browsing import chromium, overflows
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from support import REPORT, cli, write

from cantemist_uima.fields import schema_of
from cantemist_uima.formats.report.index import Chip, ChipKind, Entry, Listed, write_list
from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.formats.report.marks import Mark, highlighted
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.wording import wording

HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=\"document.title='run'\"></div> "
NOTES = [
    ("b #1 <i>", "007", "2024-03-09", "Diagnóstico: Adenocarcinoma de colon sigmoide, pT3bN1aM0.\nNo hay linfoma."),
    ("c", "007", "2024-02-01", "Sospecha de adenocarcinoma de colon. Madre con leucemia."),
    ("index", "008", "2024-01-05", "Diagnóstico: Linfoma de Hodgkin en ganglio cervical."),
    ("e", HOSTILE.strip(), "2024-01-07", HOSTILE + "\nDiagnóstico: Carcinoma de células renales de riñón."),
    ("f", "009", "2024-04-02", "Diagnóstico: Carcinoma no microcítico de pulmón derecho, estadio IIIA."),
    ("g", "010", "2024-05-03", "Diagnóstico: Carcinoma microcítico de pulmón izquierdo, estadio II."),
    ("h", "010", "2024-06-04", "Biopsia de piel de la espalda. Diagnóstico: Melanoma nodular."),
]


@given(
    st.text('ab<&"', min_size=10, max_size=10),
    st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10)), max_size=5),
)
def test_nested_and_crossing_marks_cover_exactly_their_text(text, pairs):
    marks = [
        Mark(begin, end, [f"k{number}"], {"note": '"><'}) for number, (begin, end) in enumerate(pairs) if begin < end
    ]
    page = html.fromstring(f"<div>{highlighted(text, marks)}</div>")
    assert page.text_content() == text
    for mark in marks:
        assert "".join(part.text_content() for part in page.find_class(mark.kinds[0])) == text[mark.begin : mark.end]
    assert sorted(page.xpath("//@id")) == sorted({f"at-{mark.begin}-{mark.end}" for mark in marks})


def test_a_notebook_shows_highlights(default):
    marks = html.fromstring(default(HOSTILE + REPORT)._repr_html_()).xpath("//div[@class='text']/*")
    assert [(mark.tag, mark.get("class")) for mark in marks] == [("mark", "affirmed"), ("mark", "negated")]
    assert "Code: 8500/3" in marks[0].get("title")


def test_every_language_has_the_same_wording_keys():
    def keys(words):
        return [sorted(table) for table in vars(words).values() if isinstance(table, dict)]

    def blanks(language, name):
        return {key: sorted(re.findall("{.*?}", text)) for key, text in get_language(language).phrases(name).items()}

    assert keys(wording("es")) == keys(wording("en"))
    assert all(blanks("es", name) == blanks("en", name) for name in ("report", "review"))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    lines = (json.dumps(dict(zip(("id", "nhc", "fecha", "text"), note, strict=True))) + "\n" for note in NOTES)
    write(folder / "notes.jsonl", "".join(lines) + "not a record\n")
    columns = ("--patient-column", "nhc", "--date-column", "fecha", "--markup", "none")
    cli("run", "registry", folder / "notes.jsonl", *columns, "--to", "html", "-o", folder / "out", status=1)
    return folder / "out"


def parsed(file):
    return html.fromstring(file.read_text("utf-8"))


def test_each_value_links_to_its_words(report):
    followed = 0
    for page in map(parsed, report.rglob("*.html")):
        for link in page.find_class("quote"):
            assert f"«{page.get_element_by_id(link.get('href')[1:]).text_content()}»" == link.text_content()
            followed += 1
    assert followed >= 30


def test_only_the_denied_part_of_a_classification_is_struck_through(report):
    struck = [
        mark.text_content()
        for mark in parsed(report / "b #1 _i_.html").xpath("//div[@class='text']//*[@data-tag='NEG']")
    ]
    assert struck == ["M0", "linfoma"]


def test_a_pipeline_without_tumours_shows_every_diagnosis_in_spanish():
    text = "Diagnóstico: Adenocarcinoma moderadamente diferenciado de colon, pT3N1M0. No hay linfoma.\n"
    write(Path("a.txt"), text + "También tiene un melanoma nodular en la espalda.")
    cli("run", "fast", "a.txt", "--to", "html", "--language", "es")
    page = parsed(Path("out/a.html"))
    shown = page.find(".//main").text_content()
    assert page.get("lang") == "es" and "Una persona debe revisarlo" in shown and "negado" in shown
    assert not re.search(r"MORFOLOGIA_NEOPLASIA|crf|code_confidence|negated|Confidence", shown)
    fields = {field.get("data-field"): field for field in page.find_class("field")}
    assert "8140/3" in fields["histology"].text_content() and "8721/3" in fields["other_codes"].text_content()
    assert [link.text_content() for link in fields["metastasis"].find_class("quote")] == ["«N1»"]


@pytest.mark.parametrize(
    ("code", "meaning"),
    [
        ("8140/32/H", "/3 malignant, 2 moderately differentiated, /H the words are more specific than the code"),
        ("8000/6", "/6 metastatic"),
        ("9680/36", "/3 malignant, 6 B cell"),
        ("C50.9", None),
    ],
)
def test_the_parts_of_a_code_are_explained(code, meaning):
    assert Labels(schema_of(), "en").code_meaning(code) == meaning


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, report):
    opened, requested, errors = browser.new_page(offline=True), [], []
    opened.on("request", lambda request: requested.append(request.url))
    opened.on("pageerror", lambda error: errors.append(error))
    opened.goto((report / "index.html").as_uri())
    yield opened
    assert opened.title() != "run" and not errors
    assert all(re.match(r"file:.*\.html(\?|$)", url) for url in requested)
    opened.close()


def listed(page, field="documents"):
    page.wait_for_selector("#filter")
    return [text.strip() for text in page.locator(f"td[data-field={field}]").all_text_contents()]


def follow(page, selector, title):
    page.click(selector)
    page.wait_for_selector(f"h1:text-is({json.dumps(title)})")


def test_the_index_lists_records_and_searches_them(page):
    assert sorted(listed(page)) == ["c b #1 <i>", "e", "f", "g", "h", "index~2"]
    assert f"line {len(NOTES) + 1}" in page.text_content("#failures")
    searches = {
        "renal": ["e"],
        "008": ["index~2"],
        "SIGMOIDE 8140/3": ["c b #1 <i>"],
        "C34": ["f", "g"],
        "pulmon stage III": ["f"],
        "II": ["g"],
        "microcítico": ["g"],
        "no microcitico": ["f"],
    }
    for words, found in searches.items():
        page.fill("#filter", words)
        assert listed(page) == found, words
    page.fill("#filter", "linfoma")
    for status, found in {"": ["index~2"], "affirmed": ["index~2"], "negated": ["c b #1 <i>"]}.items():
        page.select_option("#status", status)
        assert listed(page) == found
    page.select_option("#status", "")
    page.fill("#filter", "")
    page.check("#review")
    assert "e" in listed(page) and "c b #1 <i>" not in listed(page)
    assert "no side" in page.inner_text("tbody")


def test_next_and_previous_follow_the_filter_which_outlasts_a_return(page):
    page.fill("#filter", "C34")
    follow(page, "tbody a:text-is('009')", "Patient 009")
    follow(page, "[rel=next]", "Patient 010")
    follow(page, "[rel=prev]", "Patient 009")
    page.click("nav a")
    assert listed(page) == ["f", "g"] and page.input_value("#filter") == "C34"
    page.fill("#filter", "colon")
    follow(page, "tbody a:text-is('c')", "c")
    follow(page, "[rel=next]", "b #1 <i>")
    page.click("[rel=next]")
    assert listed(page) == ["c b #1 <i>"] and page.is_visible("#end")
    page.fill("#filter", "renal")
    follow(page, "tbody a:text-is('e')", "e")
    assert page.inner_text(".text").startswith(HOSTILE)
    page.go_back()
    assert listed(page) == ["e"] and page.input_value("#filter") == "renal"


def test_a_patient_has_each_record_beside_their_documents_in_order(page):
    follow(page, "tbody a:text-is('007')", "Patient 007")
    assert page.locator("time").all_inner_texts() == ["2024-02-01", "2024-03-09"]
    page.click(".field a:has-text('C18.7')")
    assert "sigmoide" in page.inner_text(".lit")
    page.click("nav a")
    follow(page, "tbody a:text-is('010')", "Patient 010")
    assert page.locator(".card").count() == 2


def test_a_narrow_window_overflows_nowhere_and_keeps_its_place(page):
    page.set_viewport_size({"width": 320, "height": 400})
    assert not overflows(page)
    follow(page, "tbody a:text-is('007')", "Patient 007")
    page.focus(".text .family")
    assert "of a relative" in page.inner_text("#details") and not overflows(page)
    page.keyboard.press("Escape")
    assert page.text_content("#details") == ""
    page.locator(".document a").last.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    follow(page, ".document a >> nth=-1", "b #1 <i>")
    assert place > 0 and not overflows(page)
    page.go_back()
    page.wait_for_function("place => Math.abs(scrollY - place) < 2", arg=place)


def test_statuses_differ_without_colour(page):
    page.emulate_media(forced_colors="active", color_scheme="dark")
    follow(page, "tbody a:text-is('007')", "Patient 007")
    look = "e => [getComputedStyle(e).borderStyle, getComputedStyle(e, '::after').content].join()"
    looks = {page.eval_on_selector(f".legend .{kind}", look) for kind in ("affirmed", "negated", "uncertain", "family")}
    assert len(looks) == 4
    colours = page.eval_on_selector(
        ".text .family", "e => [getComputedStyle(e).color, getComputedStyle(e).backgroundColor]"
    )
    assert colours == ["rgb(255, 255, 255)", "rgb(0, 0, 0)"]


def test_a_long_list_draws_a_page_of_rows_and_prints_them_all(page):
    def entries():
        return (Entry([(f"n{number}", f"n{number}")], [Chip("affirmed", "8500/3", 1)]) for number in range(450))

    listing = Listed("Long", entries, {"affirmed": ChipKind("affirmed")}, ())
    write_list(Path("long"), listing, Labels(schema_of(), "en"))
    page.goto(Path("long/index.html").absolute().as_uri())
    assert len(listed(page)) == 100 and page.inner_text("#shown") == "450"
    page.click("#more")
    assert len(listed(page)) == 200
    page.evaluate("addEventListener('beforeprint', () => window.printed = document.querySelector('tbody').rows.length)")
    page.pdf()
    assert page.evaluate("printed") == 450 and len(listed(page)) == 200
    page.fill("#filter", "n449")
    assert listed(page) == ["n449"]
