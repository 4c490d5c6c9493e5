"""The annotator of performance status, run alone."""

import pytest


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Estado funcional: [ ] ECOG 0  [x] ECOG 1  [ ] ECOG 2", ["1"]),
        ("es", "ECOG: [ ] 0  [x] 1  [ ] 2", ["1"]),
        ("en", "Performance status: 0 ☐ 1 ☐ 2 ☒ 3 ☐", ["2"]),
        ("en", "1 [ ] ECOG 0\n2 [x] ECOG 1", ["1"]),
        ("es", "Biopsia 2. ECOGII al ingreso. PS1 al alta.", ["2", "1"]),
        ("es", "Neumonía con PSI de clase IV.", []),
        ("en", "Injected at 300 psi. PS I.", ["1"]),
    ],
)
def test_scores(find, language, text, expected):
    assert [span.value for span in find(text, "ecog", language=language)] == expected
