"""The table of patients."""

from collections.abc import Collection

from cantemist_uima.cases.errors import NotFound
from cantemist_uima.cases.store.database import Database, among
from cantemist_uima.records.patients import likeness_key, patient_key


class Patients:
    def __init__(self, database: Database) -> None:
        self._database = database

    def with_id(self, written: str) -> int | None:
        """The patient filed under this id in any spelling, before joins."""
        found: int | None = self._database.value("SELECT id FROM patients WHERE key = ?", patient_key(written))
        return found

    def find(self, written: str) -> int | None:
        """The patient that a person means by this id, or by the name of a document that stands alone."""
        found = self.with_id(written) or self._database.value(
            "SELECT id FROM patients WHERE likeness = ? AND name = ?", likeness_key(written), written
        )
        return found and self.resolve(found)

    def add(self, name: str, stands_alone: bool = False) -> int:
        key = None if stands_alone else patient_key(name)
        return self._database.run(
            "INSERT INTO patients (name, key, likeness) VALUES (?, ?, ?)", name, key, likeness_key(name)
        )

    def name(self, patient: int) -> str:
        if (name := self._database.value("SELECT name FROM patients WHERE id = ?", patient)) is None:
            raise NotFound("no_such_patient", patient=patient)
        return str(name)

    def stands_alone(self, patient: int) -> bool:
        return bool(self._database.value("SELECT key IS NULL FROM patients WHERE id = ?", patient))

    def rename(self, patient: int, name: str) -> None:
        """To another spelling of the same id."""
        self._database.run("UPDATE patients SET name = ?1 WHERE id = ?2 AND name != ?1", name, patient)

    def set_has_no_case(self, patient: int, holds: bool) -> None:
        self._database.run("UPDATE patients SET has_no_case = ?1 WHERE id = ?2 AND has_no_case != ?1", holds, patient)

    def current(self, patient: int) -> int:
        """The patient that this one was joined to, or else itself. 0 if there is none."""
        return int(self._database.value("SELECT coalesce(joined_to, id) FROM patients WHERE id = ?", patient) or 0)

    def resolve(self, patient: int) -> int:
        if not (found := self.current(patient)):
            raise NotFound("no_such_patient", patient=patient)
        return found

    def joined(self, patient: int) -> list[int]:
        """The patient, and all that were joined to it."""
        return [patient, *self._database.column("SELECT id FROM patients WHERE joined_to = ?", patient)]

    def look_alikes(self, patient: int) -> dict[int, str]:
        """The other patients with documents whose ids may be this one's, with their names."""
        return dict(
            self._database.rows(
                """SELECT other.id, other.name FROM patients AS one JOIN patients AS other USING (likeness)
                WHERE one.id = ? AND other.id != one.id AND one.key IS NOT NULL AND other.key IS NOT NULL
                AND EXISTS (SELECT 1 FROM documents WHERE patient = other.id)""",
                patient,
            )
        )

    def set_joins(self, joins: dict[int, int]) -> set[int]:
        """Returns the patients that this takes an id from or gives one to."""
        wanted: dict[int, int] = {}
        for patient, into in joins.items():
            patient, into = wanted.get(patient, patient), wanted.get(into, into)
            # Undoing and redoing can leave joins that form a circle.
            if patient != into:
                wanted = {one: into if to == patient else to for one, to in wanted.items()} | {patient: into}
        stored = dict(self._database.rows("SELECT id, joined_to FROM patients WHERE joined_to IS NOT NULL"))
        changed = {patient for patient, _ in wanted.items() ^ stored.items()}
        self._database.run_each(
            "UPDATE patients SET joined_to = ? WHERE id = ?", ((wanted.get(one), one) for one in changed)
        )
        return {place.get(patient, patient) for patient in changed for place in (wanted, stored)}

    def erase(self, patients: Collection[int]) -> None:
        self._database.run("DELETE FROM patients WHERE id IN (SELECT value FROM json_each(?))", among(patients))
