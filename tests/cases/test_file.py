"""A file that is full, damaged, foreign, newer or shared."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from registries import BREAST, COLON, READ, Remembering, add, plan, rows_of, table
from support import cli

from cantemist_uima.cases import FileFault, Registry
from cantemist_uima.cases.adding import add_documents

COMMANDS = [("summary",), ("export", "-o", "x.csv"), ("add", "note.txt"), ("import", "note.txt")]


def refused(path, cause):
    Path("note.txt").write_text(BREAST, "utf-8")
    before = path.read_bytes()
    for command, *arguments in COMMANDS:
        assert cause in cli("cases", command, path, *arguments, status=2).output
    assert path.read_bytes() == before


def test_a_file_that_is_not_ours_is_left_alone():
    Path("text.db").write_text("id,texto\n" * 100)
    refused(Path("text.db"), "text.db is not a registry file")
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE cases (id)")
    refused(Path("other.db"), "other.db is not a registry file")


def test_a_newer_format_is_refused(registry):
    registry.tables.database.run("PRAGMA user_version = 99")
    refused(registry.path, "has format 99")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:20_000], lambda data: data[:9000] + b"\xff" * 40_000 + data[49_000:]]
)
def test_a_damaged_file_is_told_as_such(registry, damage):
    add(registry, ("a", "7", "2024-01-10", BREAST))
    Path("copy.db").write_bytes(damage(registry.path.read_bytes()))
    refused(Path("copy.db"), "copy.db is damaged")


def test_a_damaged_value_is_told_as_such(registry):
    add(registry, ("a", "7", "2024-01-10", BREAST))
    registry.tables.database.run("UPDATE views SET view = x'789c0102'")
    with pytest.raises(FileFault, match="damaged"):
        registry.case(1)


def test_a_missing_file_is_not_created_by_reading_or_by_a_failed_add():
    assert "no such registry" in cli("cases", "summary", "none.db", status=2).output
    Path("notes.csv").write_text("a,b\n1,2\n")
    cli("cases", "add", "none.db", "notes.csv", "--workers", "1", status=1)
    assert not Path("none.db").exists()


def test_a_full_disk_stores_nothing_and_loses_nothing(registry, ana):
    add(registry, ("a", "7", "2024-01-10", BREAST))
    ana.note(1, "Visto")
    before, database = rows_of(registry), registry.tables.database
    month = [(f"b{number}", str(number), "2024-02-10", COLON + " Sin más." * 300) for number in range(5, 9)]
    database.run(f"PRAGMA max_page_count = {database.value('PRAGMA page_count') + 2}")
    with pytest.raises(FileFault, match="disk is full"):
        add(registry, *month)
    assert rows_of(registry) == before
    database.run("PRAGMA max_page_count = 100000")
    assert add(registry, *month).new == 4


def test_several_connections_add_and_edit_at_once(registry):
    add(registry, ("a", "7", "2024-01-10", BREAST))
    month = table(*((f"b{number}", str(number), "2024-02-10", COLON) for number in range(10, 16)))
    with Registry("warm.db", create=True) as warm:
        add_documents(warm, [month], READ, Remembering, plan=plan())

    def work(who):
        with Registry(registry.path) as own:
            for number in range(5):
                own.editor(who).note(1, f"{who} {number}")
            return add_documents(own, [month], READ, Remembering, plan=plan()).new

    with ThreadPoolExecutor(3) as threads:
        assert sum(threads.map(work, "abc")) == 6
    assert (len(registry.case(1).notes), registry.worklist().total) == (15, 7)
