from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantemist_uima import mentions
from cantemist_uima.core.typesystem import CANDIDATE, SECTION, SPECIMEN
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.scans import ScanReader

restored = get_language("en").get(ScanReader).restored
SCAN = (
    "CLINICAL HISTORY: Rule out. lymphoma. FROZEN SECTION DIAGNOSIS. Lymphoma. Reported to: FINAL DIAGNUSIS. "
    "PART 1: LYMPH NODE, BIOPSY -. NO EVIDENCE OF. Page 1 of 2. CARCINOMA. "
    "PART 2: LUNG, LEFT LOWER. LOBE, LOBECTOMY -. "
    "A. INVASIVE SQUAMOUS CELL. CARCINOMA, pT2 NO MO. B. MARGINS ARE FREE. GROSS DESCRIPTION. Received is a. lobe."
)


def listed(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if not line.startswith("#")]


def cases(registry, texts):
    """The site and the code of each text's reportable tumours."""
    found = [[] for _ in texts]
    for row in registry.rows([{"text": text, "patient": f"p{at}"} for at, text in enumerate(texts)], "tumour"):
        if row["reportable"]:
            found[int(row["patient"][1:])].append(f"{row['site'][:3]} {row['histology']}/{row['behaviour']}")
    return found


def test_non_cases_are_left(registry):
    texts = listed("non_cases.txt")
    assert [text for text, found in zip(texts, cases(registry, texts), strict=True) if found] == []


def test_rare_tumours_keep_their_codes(registry):
    lines = listed("rare_tumours.txt")
    found = cases(registry, [line[11:] for line in lines])
    assert [(line, got) for line, got in zip(lines, found, strict=True) if got != [line[:10]]] == []


def test_a_scan_is_read_by_its_lines(registry):
    cas = registry(SCAN)
    names = [section.name for section in cas.select(SECTION)]
    assert names == ["clinical_information", "frozen_section", "diagnosis", "gross_description"]
    assert [specimen.name for specimen in cas.select(SPECIMEN)] == ["1", "2"]
    tumours = [(m.get_covered_text(), m.negated, m.uncertain) for m in mentions(cas, "MORFOLOGIA_NEOPLASIA")]
    assert tumours == [
        ("lymphoma", False, True),
        ("Lymphoma", False, True),
        ("CARCINOMA", True, False),
        ("INVASIVE SQUAMOUS CELL. CARCINOMA", False, False),
    ]
    (row,) = [row for row in registry.rows(SCAN, "tumour") if row["reportable"]]
    assert [row[name] for name in ("site", "laterality", "histology", "t", "n")] == [
        "C34.3",
        "left",
        "8070",
        "2",
        "0",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "No evidence of lymphoma. adenocarcinoma of the colon.",
        "no lymphoma. biopsy done. adenocarcinoma of colon. will see. again",
        "No evidence of. carcinoma\nin two lines.",
    ],
)
def test_typed_text_keeps_its_full_stops(text):
    assert restored(text) == text


@given(st.lists(st.sampled_from([*SCAN.split(), ".", ",", "(", "-", "", "é", "😀", "\xa0", "type."]), max_size=40))
def test_restoring_lines_keeps_every_offset(words):
    text = " ".join(words)
    assert len(restored(text)) == len(text)
    assert all(new == old or new.isspace() for old, new in zip(text, restored(text), strict=True))


def test_one_patient_may_have_documents_in_both_languages(registry):
    texts = [
        "Biopsia de mama izquierda: carcinoma lobulillar infiltrante.",
        "Left mastectomy: invasive lobular carcinoma, pT2.",
    ]
    (row,) = registry.rows([{"text": text, "patient": "7"} for text in texts], "tumour")
    assert (row["site"], row["laterality"], row["histology"], row["t"]) == ("C50.9", "left", "8520", "2")
    taggers = [
        {candidate.source for candidate in cas.select(CANDIDATE)} & {"crf", "bilstm"} for cas in registry.pipe(texts)
    ]
    assert list(map(bool, taggers)) == [True, False]
