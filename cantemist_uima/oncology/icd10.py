"""WHO's ICD-10 code of a tumour, from its ICD-O-3 site, histology and behaviour."""

from functools import cache

from cantemist_uima.oncology.ranges import in_ranges

# In a table a site is a code or its beginning, and the first that fits wins. "*" takes the site's fourth character.
#: Tumours of the blood and lymphoid tissue are classed by histology, wherever they are.
_HAEMATOLOGICAL = """
    9659 C81.0, 9663-9667 C81.1, 9652 C81.2, 9653-9655 C81.3, 9651 C81.4, 9661-9662 C81.7, 9650 C81.9,
    9695 C82.0, 9691 C82.1, 9698 C82.2, 9597 C82.6, 9690 C82.9,
    9670-9671 C83.0, 9689 C83.0, 9673 C83.1, 9678 C83.8, 9712 C83.8, 9766 C83.8, 9680-9684 C83.3, 9688 C83.3,
    9735-9738 C83.3, 9727-9729 C83.5, 9687 C83.7,
    9700 C84.0, 9701 C84.1, 9702 C84.4, 9724-9726 C84.5, 9714 C84.6, 9715 C84.7, 9709 C84.8,
    9679 C85.2, 9596 C85.1, 9590-9591 C85.9, 9675 C85.9,
    9719 C86.0, 9716 C86.1, 9717 C86.2, 9708 C86.3, 9705 C86.5, 9718 C86.6,
    9761 C88.0, 9762 C88.2, 9764 C88.3, 9699 C88.4, 9760 C88.9, 9732 C90.0, 9733 C90.1, 9734 C90.2, 9731 C90.3,
    9811-9819 C91.0, 9835-9837 C91.0, 9823 C91.1, 9832-9833 C91.3, 9940 C91.4, 9827 C91.5, 9834 C91.6, 9831 C91.7,
    9948 C91.7, 9826 C91.8, 9820 C91.9,
    9861 C92.0, 9865 C92.0, 9869 C92.0, 9872-9874 C92.0, 9877-9879 C92.0, 9896 C92.0, 9898 C92.0, 9912 C92.0,
    9984 C92.0, 9863 C92.1, 9875 C92.1, 9876 C92.2, 9930 C92.3, 9866 C92.4, 9867 C92.5, 9871 C92.5, 9897 C92.6,
    9895 C92.8, 9860 C92.9, 9965-9968 C92.7, 9891 C93.0, 9945 C93.1, 9946 C93.3,
    9840 C94.0, 9910-9911 C94.2, 9742 C94.3, 9931 C94.4, 9920 C94.6, 9870 C94.7, 9801-9809 C95.0, 9800 C95.9,
    9754 C96.0, 9740-9741 C96.2, 9756-9759 C96.4, 9751-9753 C96.6, 9749 C96.7, 9750 C96.8, 9755 C96.8,
    9950 D45, 9982 D46.1, 9993 D46.1, 9983 D46.2, 9980 D46.4, 9985 D46.5, 9986 D46.6, 9987 D46.7, 9991-9992 D46.7,
    9989 D46.9, 9960 D47.1, 9963 D47.1, 9975 D47.1, 9765 D47.2, 9962 D47.3, 9961 D47.4, 9964 D47.5, 9970-9971 D47.7
"""
_MELANOMA = "8720-8790"
_SARCOMAS = "8710-8714 8800-8831 8840-8921 8990-8991 9040-9045 9120-9139 9150-9170"
#: By behaviour: the histologies that decide the code, each with a table by site.
_BY_HISTOLOGY = {
    "3": (
        (_MELANOMA, "C44 C43.*, C00 C43.0, C76 C43.9, C80 C43.9"),
        ("9050-9055", "C38.4 C45.0, C34 C45.0, C48 C45.1, C38.0 C45.2, C80 C45.9, C C45.7"),
        ("9140", "C44 C46.0, C49 C46.1, C05 C46.2, C77 C46.3, C80 C46.9, C C46.7"),
        ("8170-8175", "C22 C22.0, C80 C22.0"),
        ("8140-8162 8480-8500", "C22 C22.1"),
        ("8970", "C22 C22.2"),
        ("9120-9133", "C22 C22.3"),
        (_SARCOMAS, "C22 C22.4, C44.0 C49.0, C44.1 C49.0, C44.2 C49.0, C44.3 C49.0, C44.4 C49.0, C44.5 C49.6"),
        (_SARCOMAS, "C44.6 C49.1, C44.7 C49.2, C44 C49.9, C80 C49.9"),
        ("8000-8005", "C22.0 C22.9"),
        ("8010-9589", "C22.0 C22.7"),
        ("8046 8250-8254", "C80 C34.9"),
        ("8370", "C74.9 C74.0"),
        ("8700", "C74.9 C74.1"),
        ("8930-8931", "C54.9 C54.1"),
        ("9061-9063", "C80 C62.9"),
    ),
    "2": (
        (_MELANOMA, "C44 D03.*, C00 D03.0, C80 D03.9, C D03.8"),
        ("8520", "C50 D05.0"),
        ("8500 8543", "C50 D05.1"),
        ("8000-8010", "C50 D05.9"),
    ),
    "0": (
        ("9120-9161", "C D18.0"),
        ("9170-9175", "C D18.1"),
        ("8850-8881", "C D17.9"),
        (_MELANOMA, "C44 D22.*"),
        ("8890-8898", "C54 D25.9, C55 D25.9"),
        ("9540-9571", "C47 D36.1, C49 D36.1"),
    ),
}
_BY_SITE = {
    "3": """
        C01 C01, C07 C07, C12 C12, C19 C19, C20 C20, C23 C23, C33 C33, C37 C37, C42.2 C26.1, C42 C96.9, C52 C52,
        C55 C55, C56 C56, C58 C58, C61 C61, C64 C64, C65 C65, C66 C66, C73 C73, C80 C80
    """,
    "2": """
        C0 D00.0, C15 D00.1, C16 D00.2, C17 D01.4, C18 D01.0, C19 D01.1, C1 D00.0, C20 D01.2, C21 D01.3, C22 D01.5,
        C23 D01.5, C24 D01.5, C25 D01.7, C26 D01.9, C32 D02.0, C33 D02.1, C34 D02.2, C30 D02.3, C31 D02.3, C39 D02.4,
        C44 D04.*, C50 D05.7, C53.8 D06.7, C53 D06.*, C54.1 D07.0, C51 D07.1, C52 D07.2, C5 D07.3, C60 D07.4, C61 D07.5,
        C62 D07.6, C63 D07.6, C67 D09.0, C69 D09.2, C6 D09.1, C73 D09.3, C74 D09.3, C75 D09.3, C80 D09.9, C D09.7
    """,
    "1": """
        C0 D37.0, C16 D37.1, C17 D37.2, C18.1 D37.3, C18 D37.4, C19 D37.5, C20 D37.5, C15 D37.7, C1 D37.0, C22 D37.6,
        C23 D37.6, C24 D37.6, C26 D37.9, C2 D37.7, C32 D38.0, C33 D38.1, C34 D38.1, C38.4 D38.2, C38.0 D48.7, C38 D38.3,
        C37 D38.4, C39 D38.6, C3 D38.5, C40 D48.0, C41 D48.0, C42 D47.9, C44 D48.5, C47 D48.2, C48.0 D48.3, C48 D48.4,
        C49 D48.1, C50 D48.6, C53 D39.0, C54 D39.0, C55 D39.0, C56 D39.1, C58 D39.2, C5 D39.7, C61 D40.0, C62 D40.1,
        C60 D40.7, C63 D40.7, C64 D41.0, C65 D41.1, C66 D41.2, C68.0 D41.3, C67 D41.4, C68 D41.9, C70 D42.*,
        C71.6 D43.1, C71.7 D43.1, C71.5 D43.2, C71.8 D43.2, C71.9 D43.2, C71 D43.0, C72.0 D43.4, C72.1 D43.4,
        C72.8 D43.7, C72.9 D43.9, C72 D43.3, C73 D44.0, C74 D44.1, C75.0 D44.2, C75.1 D44.3, C75.2 D44.4, C75.3 D44.5,
        C75.4 D44.6, C75.5 D44.7, C75 D44.9, C80 D48.9, C D48.7
    """,
    # A registry records benign tumours of the nervous system only, so few other sites are listed.
    "0": """
        C16 D13.1, C18.1 D12.1, C18.0 D12.0, C18.2 D12.2, C18.4 D12.3, C18.6 D12.4, C18.7 D12.5, C18 D12.6, C19 D12.7,
        C20 D12.8, C44 D23.*, C50 D24, C56 D27, C70 D32.*, C71.6 D33.1, C71.7 D33.1, C71.5 D33.2, C71.8 D33.2,
        C71.9 D33.2, C71 D33.0, C72.0 D33.4, C72.1 D33.4, C72.8 D33.7, C72.9 D33.9, C72 D33.3, C73 D34, C74 D35.0,
        C75.0 D35.1, C75.1 D35.2, C75.2 D35.3, C75.3 D35.4
    """,
}


def icd10(site: str, histology: str, behaviour: str) -> str | None:
    """None for a combination that these rules do not cover."""
    if histology >= "9590":
        code = next((code for codes, code in _pairs(_HAEMATOLOGICAL) if in_ranges(histology, codes)), None)
        return code if behaviour == "3" or (code or "").startswith("D") else None
    tables = [table for codes, table in _BY_HISTOLOGY.get(behaviour, ()) if in_ranges(histology, codes)]
    for table in (*tables, _BY_SITE.get(behaviour, "")):
        for beginning, code in _pairs(table):
            if site.startswith(beginning):
                return code.replace("*", site[-1])
    return site if behaviour == "3" else None


@cache
def _pairs(table: str) -> list[list[str]]:
    return [entry.split() for entry in table.split(",") if entry]
