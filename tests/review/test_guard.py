import logging
import re

import pytest
from support import cli

from cantemist_uima.review.guard import MAX_UPLOAD_MB
from cantemist_uima.server.listening import bind

NOTE = {"text": "seen", "back": "/cases/1"}


def test_the_token_is_needed_once(person, address):
    client = person.client
    assert client.get("/cases/1").status_code == 200
    client.cookies.clear()
    for path in ("/", "/cases/1", "/export", "/codes/site?q=mama", "/?token=wrong", "/?token=ñ"):
        refused = client.get(path)
        assert refused.status_code == 403 and "token" in refused.text and "registro.db" not in refused.text
    cookie = client.get(address).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org", "Origin": "http://example.org"},
        {"Host": "127.0.0.1.example.org", "Origin": "http://127.0.0.1.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_site_is_refused_even_with_the_token(person, address, registry, headers):
    assert person.client.get(address, headers=headers).status_code == 403
    assert person.client.post("/cases/1/note", data=NOTE, headers=headers).status_code == 403
    assert not registry.history()


def test_a_change_must_name_its_origin(person, registry):
    del person.client.headers["Origin"]
    assert person.client.post("/cases/1/note", data=NOTE).status_code == 403 and not registry.history()


def test_an_upload_past_the_limit_is_refused(person, monkeypatch):
    monkeypatch.setattr("cantemist_uima.review.guard.MEGABYTE", 1)
    refused = person.client.post("/uploads", files={"files": ("a.txt", "x" * MAX_UPLOAD_MB)})
    assert refused.status_code == 413 and "cases add" in refused.text


@pytest.mark.parametrize("back", ["//example.org", "/\\example.org", "http://example.org/", "/\t/example.org", ""])
def test_a_form_leads_only_to_a_page_of_the_application(person, back):
    sent = person.client.post("/cases/1/note", data=NOTE | {"back": back}, follow_redirects=False)
    assert re.fullmatch(r"/\?done=\d+", sent.headers["Location"])


def test_a_fault_of_the_program_logs_no_text(person, monkeypatch, caplog):
    def fail(*arguments):
        raise ValueError("carcinoma lobulillar")

    monkeypatch.setattr("cantemist_uima.review.pages.case.record_card", fail)
    with caplog.at_level(logging.WARNING):
        page = person.page("/cases/1", status=500)
    assert "ValueError" in caplog.text and "carcinoma" not in caplog.text + page.text_content()


def test_the_command_names_a_missing_file_and_a_busy_port(registry):
    assert "nothing.db" in cli("cases", "review", "nothing.db", status=2).stderr
    with bind("127.0.0.1", 0) as busy:
        refused = cli("cases", "review", registry.path, "--port", busy.getsockname()[1], status=2)
    assert "Try another --port" in refused.stderr
