import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SHARED, needs_shared

from cantemist_uima.core.text import folded
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.lists import forms
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.morphology.modifiers import name_scanner
from cantemist_uima.lang.words import words_of

ENGLISH = get_language("en")
LINES = [line.partition(" ")[::2] for line in ENGLISH.lists("morphology/names")["names"].lines]


def codes_in(text):
    return [match.reading.code for match in name_scanner(ENGLISH).names([folded(word) for word in words_of(text)])]


def test_every_wording_is_found_whole_with_the_code_of_its_line():
    wordings = [(code, form) for code, line in LINES for one in line.split("; ") for form in forms(one.lstrip("?"))]
    assert len(wordings) > 1200
    assert [(code, wording) for code, wording in wordings if codes_in(wording) != [code]] == []


def test_every_abbreviation_stands_for_a_whole_name():
    vocabulary = tumour_vocabulary(ENGLISH)
    table = vocabulary.abbreviations
    senses = [sense.words for short in table.ambiguous for sense in table.senses(short.lower())]
    assert [words for words in [*senses, *table.plain.values()] if vocabulary.read(words).unexplained] == []


@needs_shared
def test_the_codes_are_those_of_icd_o():
    listed = set(re.findall(r"^'(\d{4}/\d)'", (SHARED / "icdo/morphology-3.2.csv").read_text("utf-8"), re.MULTILINE))
    # ICD-O lets a histology take any behaviour that a report states.
    assert {code for code, _ in LINES} - listed == {"8004/1", "8743/2", "8744/2"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Carcinoma, ductal, invasive.", "Carcinoma, ductal, invasive 8500/3"),
        ("Carcinoma, in situ and invasive.", "Carcinoma, in situ and invasive 8010/3"),
        ("Invasive and in situ ductal carcinoma.", "Invasive and in situ ductal carcinoma 8500/3"),
        ("Invasive ductal carcinoma and DCIS.", "Invasive ductal carcinoma 8500/3; DCIS 8500/2"),
        ("Ductal carcinoma with focal lobular features.", "Ductal carcinoma 8500/3"),
        ("Carcinoma with ductal and lobular features.", "Carcinoma with ductal and lobular 8522/3"),
        ("Adenocarcinoma with mucinous features.", "Adenocarcinoma 8140/3"),
        ("Carcinoma, papillary hyperplasia.", "Carcinoma 8010/3"),
        ("Kidney, clear cell carcinoma.", "clear cell carcinoma 8310/3"),
        ("RCC (4.5 cm in size), chromophobe type.", "RCC (4.5 cm in size), chromophobe type 8317/3"),
        ("Adenocarcinoma arising in a villous adenoma.", "Adenocarcinoma arising in a villous adenoma 8261/3"),
        ("Lentigo maligna melanoma.", "Lentigo maligna melanoma 8742/3"),
        ("Metastasis of renal cell carcinoma.", "Metastasis of renal cell carcinoma 8312/6"),
        ("Serous carcinoma, metastatic.", "Serous carcinoma, metastatic 8441/6"),
        ("Histologic type: Lobular", "Lobular 8520/3"),
        (
            "Acute myeloid leukaemia; non-keratinising SCCA",
            "Acute myeloid leukaemia 9861/3; non-keratinising SCCA 8072/3",
        ),
        ("Anglomyolipoma and adenocarcinorna.", "Anglomyolipoma 8860/0; adenocarcinorna 8140/3"),
        ("Tumor size: 2 cm. American Joint Committee on Cancer. ALL MARGINS ARE CLEAR.", ""),
    ],
)
def test_names(found, text, expected):
    assert "; ".join(f"{mention.get_covered_text()} {mention.code}" for mention in found(text)) == expected


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Negative for dysplasia and carcinoma.", "negated"),
        ("Invasive carcinoma is not identified.", "negated"),
        ("Ductal carcinoma in situ: Not identified", "negated"),
        ("Invasive carcinoma and high-grade dysplasia are not seen.", "negated"),
        ("Carcinoma (invasive or in situ type) is not seen.", "negated"),
        ("Seminoma, which may arise here, is not present.", "negated"),
        ("Carcinoma is present and granulomas are absent.", ""),
        ("The biopsy shows carcinoma and granulomas are absent.", ""),
        ("Invasive ductal carcinoma, margins and nodes are negative.", ""),
        ("Carcinoma and margins are negative.", ""),
        ("Carcinoma is not represented in this material.", "negated"),
        ("Papillary carcinoma is not encapsulated.", ""),
        ("His lymphoma is not helped by steroids.", ""),
        ("Lymphoma is not excluded.", "uncertain"),
        ("Lymphoma cannot be excluded.", "uncertain"),
        ("Suspicious for adenocarcinoma.", "uncertain"),
        ("Frozen section diagnosis: carcinoma.", "uncertain"),
        ("Her sister was diagnosed with melanoma.", "family_member"),
        ("Her husband is being treated for lymphoma.", "other"),
        ("Her sister, with lymphoma, lives nearby.", "family_member"),
        ("Family history: father, stroke. CT of the chest is clear. Seminoma.", ""),
        ("History of seminoma.", "historical"),
        ("Biopsy: consistent with seminoma.", ""),
        ("Adenocarcinoma, margins negative.", ""),
        ("No weight loss, but the biopsy shows lymphoma.", ""),
        ("Carcinoma with no lymphovascular invasion.", ""),
    ],
)
def test_status(found, text, status):
    (mention,) = found(text)
    flags = [name for name in ("negated", "uncertain", "historical") if getattr(mention, name)]
    assert " ".join([*flags, mention.subject.replace("patient", "")]).strip() == status


def test_a_denial_after_a_list_or_an_abbreviation_denies_each_name(found):
    text = "Carcinoma, lymphoma and melanoma are not identified. Ductal carcinoma in situ (DCIS) is not identified."
    assert [mention.negated for mention in found(text)] == [True] * 5


_WORDS = [
    *sorted(tumour_vocabulary(ENGLISH).parts.keys)[::5],
    *"(),-/:;" * 12,
    *["carcinoma", "with", "and", "in"] * 15,
]


@given(st.lists(st.sampled_from(_WORDS), max_size=40))
def test_names_lie_in_order_inside_any_sentence(words):
    edges = [edge for match in name_scanner(ENGLISH).names(words) for edge in (match.first, match.stop)]
    assert edges == sorted(edges) and all(0 <= edge <= len(words) for edge in edges)
    assert all(first < stop for first, stop in zip(edges[::2], edges[1::2], strict=True))
