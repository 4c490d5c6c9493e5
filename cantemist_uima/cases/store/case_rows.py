"""The tables of cases: the machine's tumours, and each case as people see it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cantemist_uima.cases.errors import NotFound
from cantemist_uima.cases.model import Case, Change, Note, Status
from cantemist_uima.cases.store.database import Database, among, packed
from cantemist_uima.records.record import Record

#: The names and values by which a case is filtered, sorted and counted.
Index = list[tuple[str, str | float]]


class Anchor(NamedTuple):
    """One tumour of one document. Its number holds only for that revision."""

    document: int
    number: int
    revision: int


@dataclass
class Tumour:
    """The machine's side of a case."""

    id: int
    patient: int
    #: Its patient when no join is in force.
    home: int
    #: The latest record that the documents gave.
    record: Record
    anchors: set[Anchor] = field(default_factory=set)
    #: It stands for one of the tumours that the machine now sees, before any merge or split by a person.
    is_matched: bool = False
    #: Documents mention it now, after those merges and splits.
    has_sources: bool = False
    #: A person added it or split it off, and the machine has never seen it as a tumour of its own.
    by_hand: bool = False


class CaseRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def new(self, patient: int, record: Record, by_hand: bool = False) -> Tumour:
        number = self._database.run("INSERT INTO cases (patient) VALUES (?)", patient)
        return Tumour(number, patient, patient, record, by_hand=by_hand)

    def ids(self, patients: Collection[int]) -> list[int]:
        """Of hidden cases too."""
        return self._database.column(
            "SELECT id FROM cases WHERE patient IN (SELECT value FROM json_each(?)) ORDER BY id", among(patients)
        )

    def patient_of(self, case: int) -> int:
        """0 if there is no such case."""
        return int(self._database.value("SELECT patient FROM cases WHERE id = ?", case) or 0)

    def version(self, case: int) -> int:
        return int(self._database.value("SELECT version FROM cases WHERE id = ?", case))

    def was_erased(self, case: int) -> bool:
        highest = self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'cases'") or 0
        return 0 < case <= highest and not self.patient_of(case)

    def tumours(self, patient: int) -> list[Tumour]:
        rows = self._database.rows(
            "SELECT id, tumour FROM cases JOIN tumours ON case_id = id WHERE patient = ? ORDER BY id", patient
        )
        return [
            Tumour(
                number, patient, **data | {"record": _record(data), "anchors": {Anchor(*a) for a in data["anchors"]}}
            )
            for number, data in rows
        ]

    def save_tumour(self, tumour: Tumour) -> None:
        data = {name: getattr(tumour, name) for name in ("home", "is_matched", "has_sources", "by_hand")}
        data |= {"record": tumour.record.to_json(), "anchors": sorted(tumour.anchors)}
        self._database.run("INSERT OR REPLACE INTO tumours VALUES (?, ?)", tumour.id, packed(data))
        self._database.run("UPDATE cases SET patient = ?1 WHERE id = ?2 AND patient != ?1", tumour.patient, tumour.id)

    def save_view(self, case: Case, index: Index, is_shown: bool) -> None:
        """Gives the case a new version if anything differs."""
        view = {
            "status": case.status,
            "record": case.record.to_json(),
            **{name: getattr(case, name) for name in ("corrections", "verdict", "changes", "notes")},
            **{name: getattr(case, name) for name in ("is_orphan", "merged_into", "patient")},
            "is_shown": is_shown,
            "machine": case.machine.to_json() if case.corrections else None,
            "index": index if is_shown else [],
        }
        stored = self._database.value("SELECT view FROM views WHERE case_id = ?", case.id)
        if stored and packed(stored) == packed(view):
            return
        self._unindex(case.id, stored)
        self._database.run_each(
            "INSERT OR IGNORE INTO case_values VALUES (?, ?, ?)",
            ((name, case.id, value) for name, value in view["index"]),
        )
        self._database.run("INSERT OR REPLACE INTO views VALUES (?, ?)", case.id, packed(view))
        self._database.run(
            "UPDATE cases SET status = ?, version = version + 1 WHERE id = ?",
            *(case.status if is_shown else None, case.id),
        )

    def _unindex(self, case: int, view: dict[str, Any] | None) -> None:
        names = {name for name, _ in view["index"]} if view else ()
        self._database.run_each("DELETE FROM case_values WHERE name = ? AND case_id = ?", ((n, case) for n in names))

    def get(self, case: int) -> Case:
        """One that was merged into another is found too, and says so."""
        rows = self._database.rows("SELECT id, version, view FROM cases JOIN views ON case_id = id WHERE id = ?", case)
        if not rows or not (rows[0][2]["is_shown"] or rows[0][2]["merged_into"]):
            raise NotFound("case_is_gone" if rows else "no_such_case", case=case)
        return _case(*rows[0])

    def shown(self, patient: int) -> list[Case]:
        rows = self._database.rows(
            "SELECT id, version, view FROM cases JOIN views ON case_id = id WHERE patient = ? AND status IS NOT NULL",
            patient,
        )
        return sorted((_case(*row) for row in rows), key=lambda case: case.record.number or 0)

    def erase(self, cases: Iterable[int]) -> None:
        for case in cases:
            self._unindex(case, self._database.value("SELECT view FROM views WHERE case_id = ?", case))
            for table in ("tumours", "views", "exported"):
                self._database.run(f"DELETE FROM {table} WHERE case_id = ?", case)
            self._database.run("DELETE FROM cases WHERE id = ?", case)


def _record(data: dict[str, Any]) -> Record:
    return Record.from_json(data["record"])


def _case(number: int, version: int, view: dict[str, Any]) -> Case:
    return Case(
        number,
        version,
        Status(view["status"]),
        view["patient"],
        _record(view),
        Record.from_json(view["machine"] or view["record"]),
        view["corrections"],
        Status(view["verdict"]),
        [Change(*change) for change in view["changes"]],
        [Note(*note) for note in view["notes"]],
        view["is_orphan"],
        view["merged_into"],
    )
