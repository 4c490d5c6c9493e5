import json
import shutil
import threading
from contextlib import closing, contextmanager

import pytest
import uvicorn
from lxml import html
from support import write

from cantemist_uima.cases import Registry
from cantemist_uima.cases.adding import add_documents
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.review.app import create_app
from cantemist_uima.review.state import AppState
from cantemist_uima.review.uploads import Uploads
from cantemist_uima.server.listening import bind

TOKEN = "s3cret"
HOSTILE = "</textarea><script>document.title='run'</script><img src=x onerror=alert(1)>"
#: The document, the patient, the date and the text. Cases are numbered in this order.
NOTES = [
    ("B-1", "101", "2024-02-12", "Mama derecha, biopsia: carcinoma lobulillar infiltrante, grado 2. HER2 negativo."),
    ("B-2", "101", "2024-03-19", "Mastectomía derecha. Diagnóstico: carcinoma lobulillar infiltrante. pT2 pN0."),
    ("L-1", "102", "2024-04-02", "🙂🙂 Adenocarcinoma de pulmo\u0301n derecho,\r\nestadio IVA.\r\n🫁 EGFR mutado."),
    ("L-2", "103", "2023-05-06", "Adenocarcinoma de pulmón izquierdo, estadio IIIA. EGFR no mutado."),
    ("C-1", "104", "2024-06-01", "Diagnóstico: adenocarcinoma de colon sigmoide. Ki-67 0%."),
    ("C-2", "104", "2024-07-01", "Biopsia de piel de la espalda. Diagnóstico: melanoma nodular."),
    ("<b>R</b>", HOSTILE, "2024-08-01", f"{HOSTILE}\nDiagnóstico: carcinoma de células claras de riñón."),
    ("N-1", "106", "2024-09-01", "Piel de hombro: nevus melanocítico intradérmico. No hay melanoma."),
    ("N-2", "107", "2024-09-02", "Gastritis crónica. Su madre tuvo un cáncer de estómago."),
]


@pytest.fixture(scope="session")
def filled_registry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    rows = (json.dumps(dict(zip(("id", "nhc", "fecha", "texto"), note, strict=True))) for note in NOTES)
    with Registry(folder / "registro.db", create=True) as registry:
        add_documents(registry, [write(folder / "notes.jsonl", "\n".join(rows))], ReadOptions(markup="none"))
    return registry.path


@pytest.fixture
def registry(filled_registry, tmp_path):
    with Registry(shutil.copy(filled_registry, tmp_path)) as copy:
        yield copy


@pytest.fixture
def address(registry):
    """Of the application, which runs in a thread. It has the token, as the printed one does."""
    with closing(Uploads(registry.path)) as uploads, bind("127.0.0.1", 0) as listener:
        app = create_app(AppState(registry.path, "ana", None, uploads), TOKEN)
        with _running(uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none")), listener):
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token={TOKEN}"


@contextmanager
def _running(server, listener):
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


class Person:
    """Opens pages and sends their forms, as a browser with no JavaScript does."""

    def __init__(self, client):
        self.client = client

    def page(self, path, status=200):
        return self._parsed(self.client.get(path), status)

    def send(self, form, status=200, /, **typed):
        given = {field.name: field.value for field in form.xpath(".//input[@type='hidden']")}
        return self._parsed(self.client.post(form.action, data=given | typed), status)

    def decide(self, path, action, status=200, /, **typed):
        """Sends the page's first form whose address has `action`."""
        return self.send(self.page(path).xpath(f"//form[contains(@action, '/{action}')]")[0], status, **typed)

    def _parsed(self, response, status):
        assert response.status_code == status, response.text
        self.path = response.url.path
        return html.fromstring(response.text)


@pytest.fixture
def person(address):
    httpx = pytest.importorskip("httpx", reason="needs the test extra")
    origin = address.partition("/?")[0]
    with httpx.Client(
        base_url=origin, headers={"Origin": origin}, follow_redirects=True, timeout=60, trust_env=False
    ) as client:
        client.get(address)
        yield Person(client)
