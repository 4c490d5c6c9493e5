import pytest

from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.plain import PlainText
from cantemist_uima.lang.sections import section_role
from cantemist_uima.lang.sites import site_entries, site_name, tissue_codes
from cantemist_uima.lang.sites.reader import read_sites

ENGLISH = get_language("en")


def test_both_languages_have_the_same_sites_and_regions():
    def outline(language):
        return {name: tissue_codes(entry) for name, entry in site_entries(language).items()}

    assert outline(ENGLISH) == outline(get_language("es"))


def test_no_name_of_a_site_is_hidden_by_another():
    wrong = []
    for name, entry in site_entries(ENGLISH).items():
        for kind in ("organ", "adjective", "procedure", "examination", "node", "region"):
            for phrase in entry.fields.get(kind, ()):
                sites = read_sites(PlainText(phrase, [(0, len(phrase))], ENGLISH))
                if [site.reading.code for site in sites] != [name if site_name(name) else entry.title]:
                    wrong.append(phrase)
    assert wrong == []


def test_every_section_has_a_role():
    assert [name for name in ENGLISH.lists("sections") if section_role(name) is None] == []


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Distal oesophagus", "C15.5"),
        ("Pancreatic head; tail of the pancreas", "C25.0 C25.2"),
        ("Left axillary sentinel lymph node", "C77.3"),
        ("Cervical lymph node", "C77.0"),
        ("Skin, left upper arm", "C44.9 C44.6"),
        ("Left breast mass at 10 o'clock", "C50.9 C50.2"),
        ("Renal vein, liver function and back pain", ""),
        ("Inguinal orchiectomy", "C62.9"),
    ],
)
def test_sites(found, text, codes):
    assert " ".join(mention.code for mention in found(text, "SITE")) == codes


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("Kidney, left, radical nephrectomy", "C64.9 left"),
        ("Right radical laparoscopic nephrectomy", "C64.9 right"),
        ("Ovary and fallopian tube, left", "C56.9 left; C57.0 left"),
        ("Right ovary and left kidney", "C56.9 right; C64.9 left"),
        ("Both kidneys; R breast", "C64.9 bilateral; C50.9 right"),
        ("Laterality: Right", "None right"),
        ("Right colon. She left the breast clinic.", ""),
    ],
)
def test_sides(found, text, sides):
    assert (
        "; ".join(sorted({f"{mention.code} {mention.value}" for mention in found(text, "LATERALITY")}, key=sides.find))
        == sides
    )


@pytest.mark.parametrize(
    ("label", "text", "values"),
    [
        ("TNM", "Pathologic stage: pT2 NO MO", "pT2 pN0 M0"),
        ("TNM", "pTlc pNla", "pT1c pN1a"),
        ("TNM", "G II, pT2N3aLOVORO.", "pT2 pN3a"),
        ("TNM", "Stage pT3, NO. pT2 NO EVIDENCE OF INVASION", "pT3 pN0; pT2"),
        ("TNM", "T2-weighted images. Submitted in cassettes T1 and N2.", ""),
        ("STAGE", "Serous carcinoma, FIGO stage IIIC. Stage 3 chronic kidney disease.", "IIIC"),
        ("GRADE", "Grade 3 (of 4) renal cell carcinoma. Grade 2 neuropathy.", "3"),
        ("GRADE", "Fuhrman nuclear grade: III/IV. FIGO grade I. WHO grade IV.", "3; 1; 4"),
        ("GRADE", "Carcinoma, Nottingham grade 2 (tubules 3, nuclear grade 3, mitoses 1)", "2"),
        ("GRADE", "Moderately to poorly differentiated adenocarcinoma", "3"),
        ("GLEASON", "Primary Gleason pattern: 4\nSecondary Gleason pattern: 3", "4+3=7"),
        (
            "MARKER",
            "ER: positive (95%), PR negative, HER2 equivocal (2+), Ki-67 25%.",
            "positive; negative; equivocal; 25",
        ),
        ("MARKER", "No KRAS or NRAS mutation was detected. No HER2 overexpression.", "wild_type; wild_type; negative"),
        ("MARKER", "No mutations were identified in BRAF. No evidence of ALK rearrangement.", "wild_type; negative"),
        ("MARKER", "EGFR exon 19 deletion detected. BRAF V600E: not detected.", "mutated; wild_type"),
    ],
)
def test_values(found, label, text, values):
    assert "; ".join(mention.value for mention in found(text, label)) == values
