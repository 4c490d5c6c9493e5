"""Against a real server process on loopback."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from cassis import load_cas_from_xmi
from serving import TOKEN, serving
from support import REPORT, ROOT, SHARED, covered, needs_shared, write

from cantemist_uima import Pipeline
from cantemist_uima.core.cas import add, new_cas
from cantemist_uima.core.typesystem import merged, own_typesystem
from cantemist_uima.formats.uima.xmi_reader import read_xmi
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.formats.uima.xml import parse_typesystem
from cantemist_uima.server.protocol import Metadata

LAYER = "webanno.custom.Tumor"
TYPES = merged(own_typesystem())
TYPES.create_type(LAYER)
for feature, kind in {
    "value": "String",
    "code": "String",
    "value_score": "Double",
    "inception_internal_predicted": "Boolean",
}.items():
    TYPES.create_feature(LAYER, feature, f"uima.cas.{kind}")


@pytest.fixture(scope="module")
def ask():
    with serving("default") as client:
        yield client


def document(text, *words, value="FARMACO"):
    cas = read_xmi(write_xmi(Pipeline.load("crf", only=["tokenizer"])(new_cas(text)), "a").encode(), TYPES, "a")
    for word in words:
        add(cas, LAYER, begin=text.index(word), end=text.index(word) + len(word), value=value)
    return {"xmi": write_xmi(cas, "a"), "documentId": 1, "userId": "user1"}


def request(text=REPORT, **metadata):
    usual = {
        "layer": LAYER,
        "feature": "value",
        "projectId": 1,
        "anchoringMode": "tokens",
        "crossSentence": False,
    }
    return {"typeSystem": TYPES.to_xml(), "document": document(text), "metadata": usual | metadata}


def suggestions(ask, body):
    status, reply = ask("/predict", body)
    assert status == 200, reply
    return load_cas_from_xmi(reply["document"], TYPES)


def test_suggestions_carry_a_label_a_score_and_the_flag(ask):
    found = suggestions(ask, request()).select(LAYER)
    assert [(item.value, item.inception_internal_predicted) for item in found] == [("MORFOLOGIA_NEOPLASIA", True)] * 2
    assert all(0.4 < item.value_score <= 1 for item in found)
    assert [item.code for item in suggestions(ask, request(feature="code")).select(LAYER)] == [
        "8500/3",
        "8000/6",
    ]


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({"range": {"begin": 0, "end": 61 + 67}}, ["carcinoma ductal infiltrante"]),
        ({"range": {"begin": 61 + 60, "end": 999}}, ["metástasis"]),
        ({"anchoringMode": "singleToken"}, ["metástasis"]),
        (
            {"anchoringMode": "sentences", "range": {"begin": 61 + 60, "end": 999}},
            ["No se observan metástasis."],
        ),
    ],
)
def test_the_range_in_utf16_units_and_the_anchoring(ask, metadata, expected):
    assert covered(suggestions(ask, request("😀" * 30 + " " + REPORT, **metadata)), LAYER) == expected


@needs_shared
@pytest.mark.parametrize(
    "file", sorted(SHARED.glob("interop/inception/recommender_request*/*.json")), ids=lambda file: file.stem
)
def test_the_recorded_requests(ask, file):
    body = json.loads(file.read_text("utf-8"))
    status, reply = ask("/predict", body)
    system = parse_typesystem(body["typeSystem"].encode())
    before, after = (load_cas_from_xmi(xmi, system) for xmi in (body["document"]["xmi"], reply["document"]))
    assert status == 200 and after.sofa_string == before.sofa_string
    assert {item.xmiID for item in before.select_all_fs()} <= {item.xmiID for item in after.select_all_fs()}


def test_annotate(ask):
    for body in (REPORT.encode(), {"text": REPORT}):
        assert [(row["code"], row["negated"]) for row in ask("/annotate", body)[1]["mentions"]] == [
            ("8500/3", False),
            ("8000/6", True),
        ]
    cas = load_cas_from_xmi(
        ask("/annotate?format=xmi", REPORT.encode())[1], parse_typesystem(ask("/typesystem")[1].encode())
    )
    assert covered(cas) == ["carcinoma ductal infiltrante", "metástasis"]


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/x-www-form-urlencoded"}], ids=str)
def test_json_is_known_without_its_content_type(ask, headers):
    for body in ({"text": "Biopsia:\nno se observa melanoma"}, [{"text": REPORT}]):
        assert ask("/annotate", b"\xef\xbb\xbf " + json.dumps(body).encode(), headers) == ask("/annotate", body)
    assert ask("/annotate", b'{"text": "sin melanoma', headers)[0] == 422
    assert ask("/annotate", b"[Informe] Melanoma.", headers)[1]["mentions"][0]["begin"] == 10


def test_a_stuck_document_fails_alone_and_the_server_goes_on(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    with serving(write(Path("stuck.yaml"), "steps: [troubled_plugin:Troubled]"), "--time-limit", 0.5) as ask:
        status, reply = ask("/annotate", b"BACKTRACK")
        assert status == 400 and "time limit" in reply["detail"]
        (failure,) = ask("/annotate", [{"text": "Nada."}, {"text": "LOOP"}])[1]["failures"]
        assert failure["document"] == "2" and "time limit" in failure["cause"]


def test_a_stated_language_replaces_the_identified_one():
    text = b"There is no evidence of melanoma in the skin of the back."
    with serving("registry", "--text-language", "es") as ask:
        found = ask("/annotate", text)[1]["mentions"]
    # Read as Spanish, the English names no site.
    assert [mention["text"] for mention in found] == ["melanoma"]


def test_the_token(ask):
    wrong = {"Authorization": "Bearer nope"}
    paths = ("/annotate", "/nope/annotate", f"/{TOKEN}/annotate")
    assert [ask(path, b"x", wrong)[0] for path in paths] == [401, 401, 200]
    assert ask("/health", None, wrong)[1]["status"] == "ok"


def test_bad_requests_name_their_cause(ask, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("contents")
    entity = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]><x>&e;</x>'
    for path, body, headers, status, cause in [
        ("/predict", {"typeSystem": ""}, None, 422, "document: Field required"),
        ("/predict", b"{", {"Content-Type": "application/json"}, 422, "JSON"),
        ("/predict", request(layer="webanno.custom.Tumour"), None, 400, f"Did you mean '{LAYER}'"),
        ("/predict", request(feature="valu"), None, 400, "Did you mean 'value'"),
        ("/predict", request() | {"document": {"xmi": entity}}, None, 400, "DOCTYPE"),
        ("/predict", request() | {"typeSystem": entity}, None, 400, "DOCTYPE"),
        ("/train", request(), None, 422, "documents: Field required"),
        ("/train", request(feature="valu") | {"documents": [document(REPORT)]}, None, 400, "Did you mean 'value'"),
        ("/annotate?per=tumour", REPORT.encode(), None, 400, "Serve the pipeline registry"),
        ("/annotate?per=patient", REPORT.encode(), None, 422, "query.per"),
        ("/annotate?format=xmi", [{"text": REPORT}], None, 400, "cannot answer a batch"),
        ("/annotate", b"\xff", None, 400, "UTF-8"),
        ("/annotate", {"texto": REPORT}, None, 422, "text: Field required"),
        ("/annotate", b"", {"Content-Length": "3000000"}, 413, "limit of 2 MB"),
        ("/annotate", iter([b"a" * 1_000_000, b"a" * 1_000_001]), None, 413, "limit of 2 MB"),
    ]:
        code, reply = ask(path, body, headers)
        assert code == status and cause in reply["detail"] and "carcinoma" not in reply["detail"], reply


def test_javas_offer_of_http2_is_declined(ask):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEAAEAA"}
    assert ask("/predict", request(), offer)[0] == 200


def test_a_small_request_does_not_wait_for_a_large_one():
    """The plug-in holds the large request for as long as the file `hold` exists."""
    write(Path("p.yaml"), f"steps: ['{ROOT / 'tests/troubled_plugin.py'}:Troubled', tokenizer]")
    Path("hold").touch()
    with serving("p.yaml") as ask, ask.connect() as large, ask.connect() as stalled:
        large.request("POST", f"/{TOKEN}/annotate", b"WAIT " * 20_000)
        for route in ("annotate", "predict", "train"):
            with ask.connect() as gone:
                gone.request("POST", f"/{TOKEN}/{route}", b"half", {"Content-Length": "99"})
        stalled.request("POST", f"/{TOKEN}/annotate", b"half", {"Content-Length": "99"})
        while not Path("waiting").exists():
            assert ask("/annotate", b"Breve.")[0] == 200
            time.sleep(0.1)
        assert ask("/annotate", b"Breve.") == (200, {"mentions": []})
        # Neither the held request nor the stalled client keeps the server from stopping.
        ask.process.terminate()
        assert ask.process.wait(60) == 0


def test_training_adapts_the_pipeline_for_that_project_alone(ask):
    text = "Toma cisplatino por un melanoma."
    drugs = request(projectId=7) | {"documents": [document(text, "cisplatino")] * 3}
    renamed = request(projectId=9) | {"documents": [document(text, "melanoma", value="TUMOR")]}
    assert [ask("/train", body)[0] for body in (drugs, drugs, renamed)] == [204, 429, 204]
    assert ask.trained() == "succeeded"
    for project, expected in (
        (7, [("cisplatino", "FARMACO")]),
        (8, [("linfoma folicular", "MORFOLOGIA_NEOPLASIA")]),
        (9, [("linfoma folicular", "TUMOR")]),
    ):
        found = suggestions(ask, request("Su linfoma folicular se trata con cisplatino.", projectId=project))
        assert [(item.get_covered_text(), item.value) for item in found.select(LAYER)] == expected


def test_a_model_that_an_older_server_retrained_still_serves(terms):
    key = Metadata.model_validate(request()["metadata"]).key
    shutil.copytree(ROOT / "tests/stored/1/model", Path("kept", key))
    with serving("dictionary", "--set", f"dictionary.path={terms}", "--retrained", "kept") as ask:
        (found,) = suggestions(ask, request("Se confirma sarcoma sinovial.")).select(LAYER)
        assert found.value == "TUMOR"
