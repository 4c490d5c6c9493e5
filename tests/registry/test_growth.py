"""Work grows in step with the text, and a run loads only what it needs. Calls are counted, so no test has a clock."""

import cProfile
import pstats
import subprocess
import sys
from pathlib import Path

import pytest
from support import write

from cantemist_uima import Pipeline

SPANISH = (
    "Mujer de 60 años. El 12/03/2019 biopsia: carcinoma ductal infiltrante de mama izquierda, RE positivo. "
    "En mayo de 2019 mastectomía: carcinoma de 2 cm, márgenes libres, 1/3 ganglios, pT2 pN1. "
    "Recibe tamoxifeno y radioterapia. Recidiva en 2021 con metástasis óseas. ECOG 1.\n"
)
ENGLISH = (
    "FINAL DIAGNOSIS: A. Colon, sigmoid, colectomy: adenocarcinoma invading the subserosa. Tumor size:. 2.5 cm. "
    "Margins:. negative. B. Lymph nodes: metastatic carcinoma in 2 of 12. pT3 N1. Received FOLFOX in March 2019. "
)
#: Below this many, a function's calls cost nothing, however they grow.
FEW_CALLS = 5000


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


def calls(work):
    profile = cProfile.Profile()
    profile.runcall(work)
    return {place: counts[1] for place, counts in pstats.Stats(profile).stats.items()}


def outgrowing(work, times):
    """The functions that are called over eight times as often for four times the input."""
    work(1)
    small, large = (calls(lambda count=count: work(count)) for count in (times, 4 * times))
    return [place for place, count in large.items() if count > max(FEW_CALLS, 8 * small.get(place, 0))]


@pytest.mark.parametrize(
    ("text", "times"),
    [(SPANISH, 15), (ENGLISH, 15), ("cisplatino y ", 250), ("en marzo de 2019 biopsia de ", 120)],
    ids=["Spanish", "English", "one sentence of drugs", "one sentence of dates"],
)
def test_a_long_document(registry, text, times):
    assert not outgrowing(
        lambda count: list(registry.rows([SPANISH * (text != ENGLISH) + text * count], per="tumour")), times
    )


def test_a_spanish_run_loads_no_english_rules_and_no_other_formats():
    write(Path("a.txt"), SPANISH * 3)
    program = (
        "import atexit, sys; opened = []\n"
        "sys.addaudithook(lambda event, arguments: event == 'open' and opened.append(arguments[0]))\n"
        "atexit.register(lambda: print(*opened, *sys.modules, sep='\\n'))\n"
        "from cantemist_uima.cli.app import app; app()"
    )
    command = [sys.executable, "-c", program, "run", "registry", "a.txt", "--per-tumour", "-o", "a.jsonl", "--quiet"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.replace("\\", "/").splitlines()
    english = {line.partition("/lang/en/")[2] for line in loaded if "/lang/en/" in line}
    # A header, a table or a section's name may be in either language, and the output's labels are in English.
    shared = {"tables.txt", "dates.txt", "registry_table.txt", "section_roles.txt"}
    assert "tables.txt" in english <= {"wording.toml", "staging.toml", *shared}
    assert {"py3langid", "rich", "jinja2", "openpyxl", "cantemist_uima.formats.standards"}.isdisjoint(loaded)
