import pytest

from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.staging_words import StagingWords


@pytest.mark.parametrize(
    ("rule", "language", "worded"),
    [
        ("UICC 8, breast: T2 if 20<size<=50", "es", "T2: 20 < tamaño (mm) ≤ 50 (UICC 8, mama)"),
        ("UICC 8, breast: N1 if axillary_nodes !pathological", "en", "N1: axillary nodes, clinically (UICC 8, breast)"),
        ("UICC 7, lung: M0 if !distant", "es", "M0: sin metástasis a distancia (UICC 7, pulmón)"),
        ("UICC 8, kidney: T3a if fat|renal_vein", "es", "T3a: invasión de la grasa o vena renal (UICC 8, riñón)"),
        ("UICC 8, lung: stage IIIA if T3,4 N1 or T4 N0", "es", "Estadio IIIA: T3/4, N1; o T4, N0 (UICC 8, pulmón)"),
        ("from birth to incidence", "es", "del nacimiento a la incidencia"),
        ("the report's date", "es", "la fecha del informe"),
        ("M as stated", "es", "M tal como consta"),
        ("unstable if two loci differ", "es", "unstable if two loci differ"),
    ],
)
def test_a_rule_is_worded_for_people(rule, language, worded):
    assert get_language(language).get(StagingWords).rule(rule) == worded
