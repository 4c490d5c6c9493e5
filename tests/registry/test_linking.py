"""From invented documents to records, with the bundled model."""

import json
from pathlib import Path

import pytest
from support import cli, write

from cantemist_uima import Pipeline
from cantemist_uima.core.cas import add, new_cas
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.facts import Facts, set_facts
from cantemist_uima.core.mentions import mentions
from cantemist_uima.core.typesystem import TUMOUR
from cantemist_uima.fields import doubt
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.oncology.tumour import Reason
from cantemist_uima.pipeline.tables import diagnosis_row, tumour_rows
from cantemist_uima.records.conclusions import document_summary
from cantemist_uima.records.linking.structures import LINKING

HERE = Path(__file__).parent
BREAST = "Diagnóstico: carcinoma ductal infiltrante de mama izquierda, grado 2. Presenta metástasis hepáticas."


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


def rows(*cases):
    return tumour_rows([json.loads(json.dumps(document_summary(cas, f"d{n}"))) for n, cas in enumerate(cases)])


def shown(row, columns):
    return " ".join(str(row[column]) for column in columns.split())


def mention(cas, words):
    return next(one for one in mentions(cas) if one.get_covered_text() == words and one.label != "LATERALITY")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Biopsia hepática: metástasis de adenocarcinoma de origen pancreático.", "C25.9 8140 True"),
        ("Adenocarcinoma de sigma que infiltra la vejiga. Hígado y pulmones sin lesiones.", "C18.7 8140 None"),
        ("Melanoma nodular en el muslo derecho, con metástasis en ganglios inguinales.", "C44.7 8721 None"),
        ("Biopsia de una masa del muslo derecho: liposarcoma mixoide.", "C49.2 8852 None"),
        ("Recaída pulmonar de un carcinoma renal de células claras.", "C64.9 8310 True"),
        ("Diagnóstico: carcinoma hepatocelular.", "C22.0 8170 None"),
        ("Mieloma múltiple con lesiones líticas en el fémur.", "C42.1 9732 None"),
        ("Biopsia de hueso ilíaco.\nDiagnóstico: metástasis de adenocarcinoma.", "C80.9 8140 True"),
        ("Piel de espalda, exéresis.\nDiagnóstico: MELANOMA\nSubtipo: nodular", "C44.5 8721 None"),
        ("Ileocolectomía derecha: adenocarcinoma mucinoso de ciego.", "C18.0 8480 None"),
        ("A. Anexo derecho: carcinoma seroso de alto grado en el ovario.", "C56.9 8461 None"),
        (
            "Adenocarcinoma de recto. Biopsia de piel: metástasis de adenocarcinoma mucinoso de origen intestinal.",
            "C20.9 8480 True",
        ),
        ("Biopsia hepática: adenocarcinoma de origen pancreático.", "C25.9 8140 True"),
        ("Biopsia hepática: metástasis de adenocarcinoma de origen biliopancreático.", "C26.9 8140 True"),
        ("Carcinoma renal de células claras. Presenta metástasis a nivel torácico.", "C64.9 8310 True"),
        ("Carcinoma epidermoide de laringe, con metástasis en el cuello.", "C32.9 8070 None"),
        (
            "Adenocarcinoma de recto. El esquema utilizado para el tratamiento de las metástasis hepáticas fue FOLFOX.",
            "C20.9 8140 True",
        ),
        ("Adenocarcinoma acinar Gleason 3+4.", "C61.9 8140 None"),
        ("Carcinoma epidermoide de laringe T4a N2 M0, estadio IV.", "C32.9 8070 False"),
    ],
)
def test_the_primary_site_is_told_from_other_sites(registry, text, expected):
    assert [shown(row, "site histology distant_metastasis") for row in rows(registry(text))] == [expected]


def test_two_tumours_in_one_report_keep_their_own_values(registry):
    text = (
        "DIAGNÓSTICO:\nA) Riñón derecho: carcinoma renal de células claras, grado 3. pT1b.\n"
        "B) Colon ascendente: adenocarcinoma bien diferenciado. pT3 pN1a. KRAS mutado."
    )
    found = [shown(row, "site laterality grade tnm kras") for row in rows(registry(text))]
    assert found == ["C64.9 right 3 pT1b None", "C18.2 None 1 pT3 pN1a mutated"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Su madre tuvo un carcinoma de ovario.", "False None"),
        ("Biopsia de colon: no se observa adenocarcinoma.", "False None"),
        ("Se explica el riesgo de cáncer de mama.", "False None"),
        ("Diagnóstico: síndrome de Gorlin.", "False None"),
        ("Recibe un esquema habitual en el tratamiento de los linfomas.", "False None"),
        ("Cabe la posibilidad de estar ante un paciente con cáncer de páncreas.", "False only a suspicion"),
        ("Hay que pensar en otros posibles orígenes, como el colangiocarcinoma.", "False only a suspicion"),
        ("Masa pancreática sospechosa de adenocarcinoma.", "False only a suspicion"),
        ("Antecedentes: adenocarcinoma de próstata en 2011.", "True named only in passing"),
        ("Antecedentes: adenocarcinoma de próstata operado en 2011.", "True None"),
    ],
)
def test_what_is_a_case(registry, text, expected):
    assert [shown(row, "reportable review").partition(";")[0] for row in rows(registry(text))] == [expected]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Diagnóstico: metástasis de adenocarcinoma.", "8140/3"),
        ("Diagnóstico: carcinoma ductal in situ extenso, con un foco de carcinoma ductal infiltrante.", "8500/3"),
        ("Próstata. Diagnóstico: adenocarcinoma acinar, Gleason 4+5, grupo 5.", "8140/3"),
        ("Datos clínicos: melanoma.\nDiagnóstico: nevus intradérmico.", "8750/0"),
        ("Diagnóstico: adenocarcinoma.\n\nAddendum: se corrige el diagnóstico a carcinoma escamoso.", "8070/3"),
    ],
)
def test_a_documents_row_has_a_registrys_code(default, text, code):
    assert diagnosis_row(default(text), "a")["code"] == code


@pytest.mark.parametrize(
    ("result", "is_case"),
    [
        ("Biopsia de próstata.\nDiagnóstico: hiperplasia nodular. No se identifica carcinoma.", False),
        ("Biopsia de colon.\nDiagnóstico: mucosa normal. No se identifica carcinoma.", True),
        ("Prostatectomía radical.\nDiagnóstico: no se identifica carcinoma residual.", True),
    ],
)
def test_only_a_negative_biopsy_of_the_same_site_clears_an_impression(registry, result, is_case):
    notes = [("2024-01-10", "Tacto rectal pétreo, PSA 9: cáncer de próstata."), ("2024-02-01", result)]
    found = registry.rows([{"patient": "p", "date": date, "text": text} for date, text in notes], per="tumour")
    assert [row["reportable"] for row in found] == [is_case]


@pytest.mark.parametrize(
    ("text", "is_case"),
    [
        ("PAAF de tiroides\nNódulo de 2 cm. Carcinoma papilar.\nInterpretación: Bethesda II, benigno.", False),
        ("BACAF de tiroides\nNódulo de 2 cm. Carcinoma medular.\nDiagnóstico: extendido benigno.", False),
        ("Biopsia gástrica\nÚlcera. Adenocarcinoma gástrico.\nDiagnóstico: gastritis. No se observa neoplasia.", False),
        ("Biopsia de piel\nLesión en nariz, carcinoma basocelular.\nDiagnóstico: nevus intradérmico.", False),
        ("Biopsia de ganglio axilar\nCarcinoma ductal de mama derecha.\nDiagnóstico: hiperplasia benigna.", True),
        ("Ampliación de piel\nMelanoma de espalda.\nDiagnóstico: cicatriz, sin evidencia de neoplasia.", True),
        ("Prostatectomía\nAdenocarcinoma de próstata.\nDiagnóstico: tejido benigno.", True),
        ("Biopsia de colon\nAntecedente de adenocarcinoma de sigma.\nDiagnóstico: cambios benignos.", True),
        ("Biopsia de próstata\nSe observa un adenocarcinoma acinar.\nDiagnóstico: ver descripción.", True),
    ],
)
def test_a_benign_biopsy_answers_a_request_that_has_no_heading(registry, text, is_case):
    assert [row["reportable"] for row in rows(registry(text))] == [is_case]


def test_each_value_has_its_words(registry):
    (tumour,) = registry(BREAST).select(TUMOUR)
    words = {item.column: item.get_covered_text() for item in tumour.evidence.elements}
    assert (tumour.site, tumour.histology) == ("C50.9", "8500")
    assert words.items() >= {"site": "mama", "laterality": "mama izquierda", "distant_metastasis": "metástasis"}.items()


def test_corrected_mentions_give_the_corrected_record_even_with_convert(registry):
    cas = registry(BREAST)
    mentions(cas)[0].code, mention(cas, "mama").code = "8520/3", "C50.2"
    cas.remove(mention(cas, "metástasis"))
    write(Path("in/a.xmi"), write_xmi(cas, "a"))
    cli("convert", "in", "-o", "a.jsonl", "--per-tumour")
    row = json.loads(Path("a.jsonl").read_text("utf-8"))
    assert shown(row, "site histology distant_metastasis set_by_person") == "C50.2 8520 None site histology behaviour"


def test_a_corrected_site_beats_what_the_histology_implies(registry):
    cas = registry(BREAST)
    mention(cas, "mama").code = "C07.9"
    assert [row["site"] for row in rows(cas)] == ["C07.9"]


@pytest.mark.parametrize(("code", "expected"), [("8010/3", "8010 2"), ("8500/33", "8500 3"), ("9010/0", "None None")])
def test_a_persons_code_holds_where_the_wording_is_repeated(registry, code, expected):
    cas = registry("Microscopía: carcinoma ductal.\nDiagnóstico: Mama derecha: carcinoma ductal.\nGrado histológico: 2")
    mention(cas, "carcinoma ductal").code = code
    assert [shown(row, "histology grade") for row in rows(cas)] == [expected]


def test_a_site_follows_the_status_that_a_person_gave_its_tumour(registry):
    cas = registry("Adenocarcinoma de próstata. Posible metástasis ósea. Madre con cáncer de colon.")
    mention(cas, "metástasis").uncertain, mention(cas, "cáncer").subject = False, "patient"
    assert [shown(row, "site distant_metastasis") for row in rows(cas)] == ["C61.9 True", "C18.9 None"]


def test_a_corrected_tumour_survives_linking_again(registry):
    cas = registry(BREAST)
    (tumour,) = cas.select(TUMOUR)
    tumour.site, tumour.grade = "C50.5", None
    mention(cas, "metástasis").negated = True
    for corrected in (cas, registry(cas), registry(cas)):
        assert [shown(row, "site grade distant_metastasis set_by_person") for row in rows(corrected)] == [
            "C50.5 None None site grade"
        ]


def test_a_deleted_tumour_stays_deleted_and_an_added_one_stays(registry):
    cas = registry(BREAST)
    cas.remove(*cas.select(TUMOUR))
    assert [row["site"] for row in rows(cas) + rows(registry(cas))] == [None, None]
    add(cas, TUMOUR, begin=0, end=11, site="C73.9", histology="8260", behaviour="3")
    assert [row["site"] for row in rows(cas) + rows(registry(cas)) + rows(registry(cas))] == ["C73.9"] * 3


def test_a_damaged_record_of_linking_is_an_error(registry):
    cas = registry(BREAST)
    cas.select(LINKING)[0].linked = "[1"
    with pytest.raises(DocumentError, match="TumourLinking is damaged"):
        rows(cas)


def test_a_document_with_no_patient_is_not_the_patient_of_that_name(registry):
    known, unknown = new_cas(BREAST), new_cas("Todo bien.")
    set_facts(known, Facts("d1", "2024-01-01", (("site", "Norte"), ("servicio", "Patología"))))
    found = rows(*registry.pipe([known, unknown]))
    assert [shown(row, "patient reportable documents") for row in found] == ["d1 True d0", "d1 False d1"]
    assert shown(found[0], "site input_site servicio") == "C50.9 Norte Patología"


def test_every_reason_has_words_in_both_languages():
    assert len({words for reason in Reason for words in doubt(reason).wording}) == 2 * len(Reason)


def test_the_invented_patients():
    flags = ["--patient-column", "patient", "--date-column", "date", "--per-tumour"]
    cli("run", "registry", HERE / "notes.jsonl", *flags, "-o", "a.jsonl")
    report = json.loads(cli("evaluate", HERE / "labels.jsonl", "a.jsonl", "--json").stdout)
    assert min(score["share"] for score in report["records"].values()) > 0.9
    assert min(score["f1"] for score in report["stated"].values()) > 0.9
    unflagged = report["review"]["unflagged"]
    assert unflagged["share"] > 0.97 and unflagged["of"] > 0.6 * report["review"]["all"]["of"]


def test_a_table_is_the_same_whether_or_not_its_tumours_were_stored_in_the_cas():
    write(Path("notes.jsonl"), "\n".join((HERE / "notes.jsonl").read_text("utf-8").splitlines()[:30]))
    columns = ("notes.jsonl", "--patient-column", "patient", "--date-column", "date", "--workers", "1")
    cli("run", "registry", *columns, "-o", "xmi")
    cli("convert", "xmi", "--per-tumour", "-o", "stored.jsonl")
    cli("run", "registry", *columns, "--per-tumour", "-o", "direct.jsonl")
    assert Path("direct.jsonl").read_text("utf-8") == Path("stored.jsonl").read_text("utf-8") != ""
