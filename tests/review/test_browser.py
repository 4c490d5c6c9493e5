"""The application in a real browser."""

import re
import signal
from contextlib import contextmanager
from datetime import date
from urllib.parse import urlsplit

import openpyxl
import pytest
from browsing import chromium, overflows
from support import start

from cantemist_uima.cases import Registry

JANUARY = [
    ("B-1", "0417", date(2025, 1, 8), "Mama derecha, biopsia: carcinoma ductal infiltrante, grado 2."),
    (
        "B-2",
        "0952",
        date(2025, 1, 9),
        "🙂 Biopsia bronquial.\nAdenocarcinoma de pulmón derecho, estadio IV. EGFR mutado.",
    ),
    ("B-3", "1388", date(2025, 1, 20), "Biopsia de piel de la espalda. Diagnóstico: carcinoma basocelular."),
    ("B-4", "2071", date(2025, 1, 21), "Gastritis crónica. Sin evidencia de malignidad."),
]
FEBRUARY = [
    ("B-5", "0417", date(2025, 2, 3), "Mastectomía derecha: carcinoma ductal infiltrante. pT2 pN0."),
    ("B-6", "3000", date(2025, 2, 5), "Diagnóstico: adenocarcinoma de colon sigmoide."),
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@contextmanager
def window(browser, address, locale="en"):
    """It must load nothing from elsewhere, and no script may fail or be blocked."""
    with browser.new_context(locale=locale) as context:
        page, requested, faults = context.new_page(), [], []
        page.set_default_timeout(90_000)
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.goto(address)
        yield page
        assert not faults and page.title() != "run"
        assert all(urlsplit(url).netloc == urlsplit(address).netloc for url in requested)


@contextmanager
def reviewing(*arguments):
    with start("cases", "review", *arguments, "--port", 0) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)
        printed = "".join(process.communicate(timeout=60))
    assert not re.search("carcinoma|0417|Traceback|failed|GET", printed), printed


def monthly_workbook(path, rows):
    workbook = openpyxl.Workbook()
    for row in [("Informe", "NHC", "Fecha", "Texto"), *rows]:
        workbook.active.append(row)
    workbook.save(path)
    return path


def add(page, path, count):
    page.click("nav >> text=Añadir e importar")
    page.set_input_files("#documents", path)
    page.click("text=Continuar")
    if path.stem == "enero":
        page.select_option("[name=id]", "Informe")
    assert [page.input_value(f"[name={role}]") for role in ("id", "patient")] == ["Informe", "NHC"]
    page.click("button:text('Añadir documentos')")
    page.wait_for_selector(f"#reading:has-text('{path.name}') >> text=Documentos nuevos: {count}.")
    page.click("text=Ver los casos por revisar")
    page.wait_for_selector("#results")


def press(page, key, heading):
    page.wait_for_load_state()
    page.keyboard.press(key)
    page.wait_for_selector(f"h1:has-text('{heading}')")
    page.wait_for_load_state()


def exported(page, path):
    page.click("nav >> text=Casos")
    page.click("#export")
    with page.expect_download() as download:
        page.click("text=Descargar")
    download.value.save_as(path)
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook.worksheets[0].rows
    cases = [{heading.value: cell for heading, cell in zip(header, row, strict=True)} for row in rows]
    return workbook, {case["patient"].value: case for case in cases}


def import_workbook(page, workbook, path):
    workbook.save(path)
    page.click("nav >> text=Añadir e importar")
    page.set_input_files("#edited", path)
    page.click("button:text-is('Importar')")


def test_from_two_monthly_workbooks_through_review_and_excel_to_the_final_export(browser, tmp_path):

    Registry("registro.db", create=True).close()
    with reviewing("registro.db") as address, window(browser, address, "es") as page:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", address) and "token" not in page.url
        add(page, monthly_workbook(tmp_path / "enero.xlsx", JANUARY), 4)

        # January, by keyboard: the first case is corrected and checked, the second checked, the third rejected.
        press(page, "r", "Caso 1")
        page.focus("[data-field=histology] a.value")
        assert "ductal infiltrante" in page.inner_text(".lit")
        page.keyboard.press("e")
        page.wait_for_selector("#value-histology:focus")
        page.keyboard.type("carcinoma lobulillar inf")
        page.keyboard.press("Enter")
        page.wait_for_selector("[data-field=histology]:has(.by-person) >> text=8520/3")
        press(page, "c", "Caso 2")
        page.click("[data-field=egfr] a.value")
        assert page.inner_text(".lit") == "EGFR mutado"
        press(page, "c", "Caso 3")
        press(page, "x", "Casos")
        assert page.is_visible("text=Era el último caso")

        # February tells more of the first case, which keeps the correction.
        add(page, monthly_workbook(tmp_path / "febrero.xlsx", FEBRUARY), 2)
        assert page.locator("tbody .badge").all_inner_texts() == ["Cambiado", "Nuevo"]
        press(page, "r", "Caso 1")
        assert "pT2 pN0" in page.inner_text(".changes") and "8520/3" in page.inner_text("[data-field=histology]")
        press(page, "c", "Caso 4")

        # The workbook is edited in Excel while the work goes on here.
        workbook, cases = exported(page, tmp_path / "casos.xlsx")
        page.goto(page.url + "cases/2")
        page.click("#edit-grade")
        page.check("[name=value][value='3'] >> visible=true")
        page.keyboard.press("Enter")
        page.wait_for_selector("[data-field=grade] .by-person")
        cases["3000"]["site"].value, cases["3000"]["status"].value = "C99.9", "revisado"
        import_workbook(page, workbook, tmp_path / "casos.xlsx")
        assert cases["3000"]["site"].coordinate in page.inner_text(".fault .problems")
        cases["3000"]["site"].value = "C20.9"
        import_workbook(page, workbook, tmp_path / "casos.xlsx")
        page.wait_for_selector("text=Importado. Casos cambiados: 1.")

        _, cases = exported(page, tmp_path / "final.xlsx")
    final = {
        patient: tuple(case[column].value for column in ("status", "site", "histology", "t"))
        for patient, case in cases.items()
    }
    assert final == {
        "0417": ("revisado", "C50.9", "8520", "2"),
        "0952": ("revisado", "C34.9", "8140", None),
        "1388": ("descartado", "C44.5", "8090", None),
        "2071": (None, None, None, None),
        "3000": ("revisado", "C20.9", "8140", None),
    }
    assert cases["0952"]["grade"].value.startswith("3")


def test_with_no_file_the_examples_open_and_fit_a_narrow_window(browser):
    with reviewing() as address, window(browser, address, "es") as page:
        assert page.locator("tbody tr").count() >= 3
        page.set_viewport_size({"width": 320, "height": 600})
        for path in ("", "cases/1", "patients", "summary", "history", "files"):
            page.goto(address.replace("?", f"{path}?"))
            page.evaluate("document.querySelectorAll('.sidebar, .menu, .editor').forEach(one => one.open = true)")
            assert not overflows(page), path


def test_filters_follow_the_ticks_and_can_be_bookmarked(browser, address):
    with window(browser, address) as page:
        for column, value in (("site_group", "C34"), ("any_stage", "IV"), ("egfr", "mutated")):
            page.click(f"[data-column={column}] summary")
            page.check(f"[name={column}][value={value}]")
            page.wait_for_url(f"**{column}={value}*")
        page.goto(page.url)
        assert page.locator(".open").all_inner_texts() == ["2"] and page.locator("#filters :checked").count() == 3
        page.keyboard.press("/")
        page.keyboard.type("melanoma")
        page.wait_for_selector("text=No case matches")


def test_what_is_typed_outlasts_a_conflict_and_a_check_waits_for_it(browser, address, registry):
    with window(browser, address.replace("?", "cases/6?")) as page:
        page.fill("#note", "Ask the surgeon")
        page.click("#edit-ki67")
        page.fill("#value-ki67", "35")
        registry.editor("berta").set_values(6, {"ki67": 10})
        page.keyboard.press("Enter")
        assert "berta" in page.inner_text("#notices .fault") and page.input_value("#value-ki67") == "35"
        page.click("text=Save mine")
        page.wait_for_selector("[data-field=ki67] >> text=35 %")
        page.keyboard.press("c")
        page.wait_for_selector("#note:focus")
        assert page.input_value("#note") == "Ask the surgeon" and registry.case(6).status == "new"
        page.click(".jot button")
        page.wait_for_selector(".written")
        page.emulate_media(media="print")
        assert page.is_visible(".text") and not page.locator("button:visible, summary:visible").count()
