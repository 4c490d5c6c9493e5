"""Adds, edits, imports, merges and kills in a seeded order, against a plain list of what was decided."""

import csv
import os
import random
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
import registries as reports
from registries import READ, Remembering, exported, plan, rows_of, table

from cantemist_uima.cases import ImportRefused, Kind, Refusal, Registry, Status
from cantemist_uima.cases.adding import add_documents
from cantemist_uima.cases.importing import import_table

TEXTS = [text for name, text in vars(reports).items() if name.isupper() and isinstance(text, str)]
PATIENTS = ["1", "2", "A-3"]
SEEDS = range(int(os.environ.get("CANTEMIST_UIMA_SEEDS", "3")))


def stored(registry):
    database = registry.tables.database
    tables = database.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'search%'")
    return [database.rows(f"SELECT * FROM {name}") for name in tables]


def kill_during(path, step, statements):
    """Does `step` in a process that dies after so many statements, or else just before it commits."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == signal.SIGKILL
    try:
        registry, counter = Registry(path), count()
        connection = registry.tables.database._connection
        # With a small cache, changed pages reach the file before the commit.
        connection.execute("PRAGMA cache_size = 1")

        def die(sql):
            if connection.total_changes and (next(counter) == statements or sql == "COMMIT"):
                os.kill(os.getpid(), signal.SIGKILL)

        connection.set_trace_callback(die)
        step(registry)
    finally:
        os._exit(0)


class Story:
    def __init__(self, registry, seed):
        self.registry, self.chance, self.numbers = registry, random.Random(seed), count(1)
        self.months, self.tables = [], []
        #: What each decision said: its case, and its Ki-67, verdict or note.
        self.decided = {}
        self.kills = 0

    def run(self, step):
        """Returns the ids of the decisions that it made. Now and then it is killed first."""
        if self.chance.random() < 0.3:
            before = stored(self.registry)
            self.kills += kill_during(self.registry.path, step, self.chance.randrange(60))
            self.registry.tables.database.verify()
            assert stored(self.registry) == before
        known = len(self.registry.history())
        step(self.registry)
        history = self.registry.history()
        return [one.id for one in history[: len(history) - known]]

    def decide(self, act, *said):
        with suppress(Refusal):
            for decision in self.run(lambda registry: act(registry.editor("ana"))):
                self.decided[decision] = said

    def case(self):
        return self.chance.choice(self.registry.worklist(limit=-1).items)

    def add(self):
        rows = {}
        for _ in range(self.chance.randint(1, 3)):
            number = self.chance.randrange(14)
            rows[number] = f"B-{number}", PATIENTS[number % 3], f"2024-01-{number + 1:02}", self.chance.choice(TEXTS)
        path = table(*rows.values())
        self.months.append(path)
        with Registry("warm.db", create=True) as warm:  # so that a forked process has nothing left to annotate
            add_documents(warm, [path], READ, Remembering, plan=plan())
        self.run(lambda registry: add_documents(registry, [path], READ, Remembering, plan=plan()))

    def edit(self):
        case, value = self.case().id, next(self.numbers) + 0.25
        self.decide(lambda editor: editor.set_values(case, {"ki67": value}), case, "ki67", value)

    def judge(self):
        case, status = self.case().id, self.chance.choice([Status.CHECKED, Status.REJECTED])
        self.decide(lambda editor: editor.set_status(case, status), case, "verdict", status)

    def note(self):
        case, text = self.case().id, f"nota {next(self.numbers)}"
        self.decide(lambda editor: editor.note(case, text), case, "note", text)

    def export(self):
        path, case, value = exported(self.registry, f"t{next(self.numbers)}.csv"), self.case().id, next(self.numbers)
        with path.open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream, delimiter=";"))
        self.chance.shuffle(rows)
        with path.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, rows[0])
            writer.writeheader()
            writer.writerows(row | {"ki67": f"{value},75"} if row["case"] == str(case) else row for row in rows)
        self.tables.append((path, case, value + 0.75))

    def import_table(self):
        if self.tables:
            path, case, value = self.chance.choice(self.tables)
            with suppress(ImportRefused):
                decisions = self.run(lambda registry: import_table(registry, path, "luis"))
                assert len(decisions) <= 1
                assert decisions or (case, "ki67", value) in self.in_force()
                self.decided |= dict.fromkeys(decisions, (case, "ki67", value))

    def merge(self):
        case = self.case()
        into = self.chance.choice(self.registry.patient(case.patient).cases).id
        self.decide(lambda editor: editor.merge(case.id, into))

    def split(self):
        case = self.case()
        documents = [one.id for one in self.registry.patient(case.patient).documents if self.chance.random() < 0.5]
        self.decide(lambda editor: editor.split(case.id, documents))

    def join(self):
        one, other = self.case().patient, self.case().patient
        self.decide(lambda editor: editor.join(one, other))

    def move(self):
        if documents := self.registry.patient(self.case().patient).documents:
            document, to = self.chance.choice(documents).id, self.chance.choice([*PATIENTS, "4"])
            self.decide(lambda editor: editor.move_document(document, to))

    def undo(self):
        # Undoing a split takes its case away, with all that was done to it.
        history = {one.id: one for one in self.registry.history()}
        if open_ones := [one.id for one in history.values() if not one.undone and one.kind != Kind.SPLIT]:
            decision = self.chance.choice(open_ones)
            self.decide(lambda editor: editor.undo(decision))

    def in_force(self):
        undone = {one.id for one in self.registry.history() if one.undone}
        return [said for decision, said in sorted(self.decided.items()) if said and decision not in undone]

    def check(self):
        said = self.in_force()
        found = {case: self.registry.case(case) for case, _, _ in said}
        survivors = {number: self.registry.case(case.merged_into or number) for number, case in found.items()}
        for number, case in survivors.items():
            own = {what: value for one, what, value in said if one == case.id}
            family = [(what, value) for one, what, value in said if survivors[one].id == case.id]
            values = [value for what, value in family if what == "ki67"]
            assert not values or case.record.values["ki67"] in values
            if "ki67" in own and all(one == case.id for one, _, _ in said if survivors[one].id == case.id):
                assert case.record.values["ki67"] == own["ki67"], number
            assert {note.text for note in case.notes} == {value for what, value in family if what == "note"}
            assert case.verdict == own.get("verdict", Status.NEW)
            assert case.status in (case.verdict, Status.CHANGED)
        rows = rows_of(self.registry)
        assert {case.id for case in survivors.values()} <= {row["case"] for row in rows}
        sources = [one for case in self.registry.worklist(limit=-1).items for one in case.record.sources if one[1]]
        assert len(sources) == len(set(sources))
        return {row["case"] for row in rows} - {None}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_every_decision_is_kept(registry, seed):
    story, shown, gone = Story(registry, seed), set(), set()
    steps = "add add add edit edit judge judge note export import_table import_table merge split join move undo undo"
    for _ in range(50):
        step = story.chance.choice(steps.split()) if shown else "add"
        getattr(story, step)()
        before, shown = shown, story.check()
        assert step in ("undo", "join", "move") or not shown & gone
        gone = (gone | before) - shown
    assert story.kills and story.in_force()
    for decision in registry.history():
        if not decision.undone and decision.kind != Kind.UNDO:
            registry.editor("ana").undo(decision.id)
    with Registry(Path("fresh.db"), create=True) as fresh:
        add_documents(fresh, story.months, READ, Remembering, plan=plan())
        assert rows_of(registry, without=["case"]) == rows_of(fresh, without=["case"])
