import json
import os
import stat
from pathlib import Path

import pytest
from registries import BREAST, BREAST_SURGERY, COLON, NOTHING, add, edited, table
from support import ROOT, cli

from cantemist_uima.fields.base import declarations

COLUMNS = ("--patient-column", "nhc", "--date-column", "fecha", "--keep-column", "nhc", "--workers", "1")


def lines(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_two_months_an_edit_and_the_final_export():
    january = table(("a", "007", "2024-01-10", BREAST), ("b", "8", "2024-01-11", COLON), ("c", "9", "", NOTHING))
    february = table(("d", "007", "2024-02-10", BREAST_SURGERY))
    assert "3 new" in cli("cases", "add", "r.db", january, *COLUMNS).output
    cli("cases", "export", "r.db", "-o", "casos.xlsx", "--language", "es")
    edited("casos.xlsx", {1: {"status": "revisado", "er": "positivo"}, 2: {"status": "descartado"}})
    assert "Cases changed: 2" in cli("cases", "import", "r.db", "edited.xlsx", "--who", "Ana").output
    assert "1 rejected, 1 changed" in cli("cases", "add", "r.db", january, february, *COLUMNS).output
    cli("cases", "export", "r.db", "-o", "some.jsonl", "--status", "changed", "--status", "checked")
    assert [(row["case"], row["er"], row["t"]) for row in lines("some.jsonl")] == [(1, "positive", "2")]
    assert "Casos por localización" in cli("cases", "summary", "r.db", "--language", "es").output

    assert cli("cases", "history", "r.db", "--patient", "7").output.count("Ana") == 2
    cli("cases", "undo", "r.db", 1, 2, 3)
    cli("cases", "export", "r.db", "-o", "all.jsonl")
    cli("run", "registry", january, february, *COLUMNS, "--per-tumour", "-o", "run.jsonl")
    own = ("case", "status", "changes", "notes")
    assert [{c: cell for c, cell in row.items() if c not in own} for row in lines("all.jsonl")] == lines("run.jsonl")
    assert list(lines("all.jsonl")[0])[-5:] == [*own, "nhc"]


def test_adding_names_a_fault_in_spanish():
    Path("notas.csv").write_text("id,informe final\n1,Melanoma.\n", "utf-8")
    added = cli("cases", "add", "r.db", "notas.csv", "--language", "es", "--workers", "1", status=1)
    assert "no tiene la columna" in added.output


def test_erasing_asks_first(registry):
    add(registry, ("a", "7", "2024-01-10", BREAST))
    cli("cases", "erase", registry.path, "7", input="n\n", status=1)
    cli("cases", "erase", registry.path, "7", "8", "--yes", status=2)
    assert registry.worklist().total == 1
    cli("cases", "erase", registry.path, "007", input="y\n")
    assert registry.worklist().total == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("export", "-o", "registry.db", "--to", "csv"), "registry itself"),
        (("export", "-o", "out", "--to", "xmi"), "not written in that format"),
        (("export", "-o", "a.csv", "--status", "done"), "status is not"),
        (("export", "-o", "a.csv", "--where", "site"), "COLUMN=VALUE"),
        (("summary", "-o", "a.pdf"), ".xlsx"),
        (("undo", "5"), "no decision 5"),
        (("undo", "9" * 30), "too large"),
    ],
)
def test_a_wrong_argument_is_explained(registry, arguments, cause):
    assert cause in cli("cases", arguments[0], registry.path, *arguments[1:], status=2).output


@pytest.mark.skipif(os.name != "posix", reason="about POSIX modes")
def test_nothing_is_more_readable_than_its_input(registry):
    notes = table(("a", "7", "2024-01-10", BREAST))
    notes.chmod(0o600)
    registry.path.chmod(0o644)
    cli("cases", "add", registry.path, notes, *COLUMNS)
    cli("cases", "export", registry.path, "-o", "out/cases.xlsx")
    cli("cases", "summary", registry.path, "-o", "out/summary.xlsx")
    assert [path for path in (registry.path, *Path("out").rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o77] == []


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="reads a process's peak memory")
def test_the_benchmark_prints_each_figure():
    notes = table(("a", "7", "2024-01-10", BREAST), ("b", "8", "2024-01-11", COLON))
    shown = cli("benchmark", "cases", notes, *COLUMNS[:4], "--documents", 20, "--added", 4).output
    assert "times run's" in shown and "worklist of 22 cases" in shown and "search for" in shown


def test_a_users_own_field_is_stored_edited_and_filtered(monkeypatch):
    own = ("--pipeline", ROOT / "tests/fields/msi.yaml")
    cli("cases", "add", "r.db", table(("a", "7", "2024-01-10", f"{COLON} MSS.")), *COLUMNS, *own)
    # Another process has no plug-in, only what the file declares.
    monkeypatch.setattr(declarations, "_LOADED", {})
    cli("cases", "export", "r.db", "-o", "casos.xlsx", "--where", "msi=stable")
    cli("cases", "import", "r.db", edited("casos.xlsx", {1: {"msi": "inestable"}}))
    cli("cases", "export", "r.db", "-o", "a.jsonl", "--where", "msi=high")
    assert [(row["msi"], row["set_by_person"]) for row in lines("a.jsonl")] == [("high", "msi")]
    assert "pipeline msi" in cli("cases", "add", "r.db", table(("b", "8", "", COLON)), *COLUMNS, status=2).output
