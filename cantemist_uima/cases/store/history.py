"""The table of decisions. One is never changed: a later one undoes it."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

from cantemist_uima.cases.errors import NotFound
from cantemist_uima.cases.model import Decision, Kind
from cantemist_uima.cases.store.database import Database, among

_ABOUT_CASES = "case_id IN (SELECT value FROM json_each(?1)) OR other_case IN (SELECT value FROM json_each(?1))"
_ABOUT_PATIENTS = """patient IN (SELECT value FROM json_each(?2)) OR other_patient IN (SELECT value FROM json_each(?2))
    OR document IN (SELECT id FROM documents WHERE patient IN (SELECT value FROM json_each(?2)))"""


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, who: str, kind: Kind, details: dict[str, Any], case: int | None = None, patient: int | None = None
    ) -> int:
        other_case = details["into"] if kind in (Kind.MERGE, Kind.SPLIT) else None
        other_patient = details["into"] if kind in (Kind.JOIN, Kind.MOVE) else None
        return self._database.run(
            "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            *(who, now(), kind, case, other_case, patient, other_patient, details.get("document"), json.dumps(details)),
        )

    def undo(self, who: str, decision: Decision) -> Decision:
        """Returns the decision that this cancels or, where an undo is undone, brings back."""
        self._database.run(
            """INSERT INTO decisions SELECT NULL, ?, ?, ?, case_id, other_case, patient, other_patient, document, ?, 0
            FROM decisions WHERE id = ?""",
            *(who, now(), Kind.UNDO, json.dumps({"decision": decision.id}), decision.id),
        )
        undone = True
        while True:
            self._database.run("UPDATE decisions SET undone = ? WHERE id = ?", undone, decision.id)
            if decision.kind != Kind.UNDO:
                return decision
            decision, undone = self.get(decision.details["decision"]), not undone

    def get(self, decision: int) -> Decision:
        if not (found := self._select("id = ?", decision)):
            raise NotFound("no_such_decision", decision=decision)
        return found[0]

    def latest(self, limit: int | None) -> list[Decision]:
        return self._select("1", limit=limit)

    def about(self, cases: Collection[int], patients: Collection[int] = (), limit: int | None = None) -> list[Decision]:
        """Newest first."""
        return self._select(f"{_ABOUT_CASES} OR {_ABOUT_PATIENTS}", among(cases), among(patients), limit=limit)

    def in_force(self, cases: Collection[int]) -> list[Decision]:
        """Oldest first."""
        return self._select(f"({_ABOUT_CASES}) AND NOT undone AND kind != '{Kind.UNDO}'", among(cases))[::-1]

    def destinations(self, kind: Kind) -> dict[int, int]:
        """Where the joins in force send each patient, or the moves each document. Oldest first."""
        decisions = self._select("patient IS NOT NULL AND kind = ? AND NOT undone", kind)[::-1]
        return {one.details.get("document", one.patient or 0): one.details["into"] for one in decisions}

    def erase(self, cases: Collection[int], patients: Collection[int]) -> None:
        self._database.run(
            f"DELETE FROM decisions WHERE {_ABOUT_CASES} OR {_ABOUT_PATIENTS}", among(cases), among(patients)
        )

    def erase_moves(self, document: int) -> None:
        self._database.run("DELETE FROM decisions WHERE document = ?", document)

    def _select(self, condition: str, *parameters: object, limit: int | None = None) -> list[Decision]:
        rows = self._database.rows(
            f"""SELECT id, who, made, kind, case_id, patient, details, undone FROM decisions
            WHERE {condition} ORDER BY id DESC LIMIT {-1 if limit is None else int(limit)}""",
            *parameters,
        )
        return [
            Decision(number, who, when, Kind(kind), case, patient, json.loads(details), bool(undone))
            for number, who, when, kind, case, patient, details, undone in rows
        ]
