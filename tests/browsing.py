"""A real browser."""

import shutil
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program) as launched:
        yield launched


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
