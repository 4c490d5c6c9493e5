"""The tables of documents: their texts, their annotations, and whose they are."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from cantemist_uima.cases.errors import NotFound
from cantemist_uima.cases.model import StoredDocument
from cantemist_uima.cases.store.arrivals import Annotated, Arrival
from cantemist_uima.cases.store.database import Database, among, packed
from cantemist_uima.cases.store.history import now
from cantemist_uima.records.patients import Filing, patients_of


class Filed(NamedTuple):
    """What a patient's records are made from."""

    id: int
    revision: int
    filed_under: int
    filing: Filing
    summary: dict[str, Any]


class Namesake(NamedTuple):
    """A stored document whose label a new one has too."""

    id: int
    source: str
    filing: Filing
    text: str


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM documents"))

    def has_text(self, document: int, text: str) -> bool:
        return bool(self._database.value("SELECT text = ? FROM texts WHERE document = ?", text, document))

    def patients_with_reviewed(self) -> list[int]:
        return self._database.column("SELECT DISTINCT patient FROM documents WHERE is_reviewed")

    def with_digest(self, digest: str) -> int | None:
        found: int | None = self._database.value("SELECT document FROM digests WHERE digest = ?", digest)
        return found

    def remember(self, digest: str, document: int) -> None:
        self._database.run("INSERT INTO digests VALUES (?, ?)", digest, document)

    def patient_of(self, document: int) -> int:
        if (found := self._database.value("SELECT patient FROM documents WHERE id = ?", document)) is None:
            raise NotFound("no_such_document", document=document)
        return int(found)

    def namesakes(self, label: str) -> list[Namesake]:
        rows = self._database.rows(
            """SELECT id, source, filing, text FROM documents JOIN annotations ON annotations.document = id
            JOIN texts ON texts.document = id WHERE label = ? ORDER BY id""",
            label,
        )
        return [Namesake._make((*first, Filing.from_json(filing), text)) for *first, filing, text in rows]

    def free_name(self, label: str) -> str:
        names = (f"{label}~{number}" if number > 1 else label for number in count(1))
        return next(name for name in names if not self._database.value("SELECT 1 FROM documents WHERE name = ?", name))

    def add(self, arrival: Arrival, name: str, filed_under: int, patient: int) -> int:
        document = self._database.run(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)",
            *(name, arrival.label, filed_under, patient, arrival.source, arrival.is_reviewed),
        )
        self._write(document, name, arrival.annotated)
        return document

    def amend(self, document: int, arrival: Arrival) -> None:
        self._database.run(
            "INSERT INTO earlier_texts SELECT document, ?, text FROM texts WHERE document = ? AND text != ?",
            *(now(), document, arrival.annotated.text),
        )
        self._database.run(
            "UPDATE documents SET source = ?, is_reviewed = ? WHERE id = ?",
            *(arrival.source, arrival.is_reviewed, document),
        )
        self.rewrite(document, arrival.annotated)

    def rewrite(self, document: int, annotated: Annotated) -> None:
        name, summary = self._database.rows(
            "SELECT name, summary FROM documents JOIN annotations ON document = id WHERE id = ?", document
        )[0]
        self._database.run("DELETE FROM texts WHERE document = ?", document)
        if packed(self._write(document, name, annotated)) != packed(summary):
            self._database.run("UPDATE documents SET revision = revision + 1 WHERE id = ?", document)

    def _write(self, document: int, name: str, annotated: Annotated) -> dict[str, Any]:
        summary = annotated.summary | {"document": name}
        self._database.run("INSERT INTO texts VALUES (?, ?, ?)", document, annotated.text, annotated.denied_words)
        self._database.run(
            "INSERT OR REPLACE INTO annotations VALUES (?, ?, ?, ?)",
            document,
            *map(packed, (replace(annotated.filing, document=name).to_json(), summary, annotated.mentions)),
        )
        return summary

    def refile(self, document: int, patient: int) -> None:
        self._database.run("UPDATE documents SET filed_under = ? WHERE id = ?", patient, document)

    def filed(self, patient: int) -> list[Filed]:
        rows = self._database.rows(
            """SELECT id, revision, filed_under, filing, summary FROM documents JOIN annotations ON document = id
            WHERE patient = ?""",
            patient,
        )
        return [Filed._make((*first, Filing.from_json(filing), summary)) for *first, filing, summary in rows]

    def ids(self, patient: int) -> dict[str, int]:
        """By name."""
        return dict(self._database.rows("SELECT name, id FROM documents WHERE patient = ?", patient))

    def of_patient(self, patient: int, name: str) -> list[StoredDocument]:
        """Those that count, oldest first: no second copy of a text."""
        found = patients_of(self.filed(patient), lambda one: with_patient(one.filing, name))
        return [self._loaded(one, patient, name) for each in found for one in each.documents]

    def get(self, document: int, name: str) -> StoredDocument:
        patient = self.patient_of(document)
        return self._loaded(next(one for one in self.filed(patient) if one.id == document), patient, name)

    def _loaded(self, filed: Filed, patient: int, patient_name: str) -> StoredDocument:
        text, mentions = self._database.rows(
            "SELECT text, mentions FROM texts JOIN annotations USING (document) WHERE document = ?", filed.id
        )[0]
        name, facts = filed.filing.document, filed.filing.facts
        shared = {"document": name, "patient": patient_name, "date": facts.date}
        rows = [mention | shared for mention in mentions]
        return StoredDocument(filed.id, name, patient, facts.date, text, rows, filed.summary | shared)

    def earlier_texts(self, document: int) -> list[str]:
        """Those that amendments replaced."""
        return self._database.column("SELECT text FROM earlier_texts WHERE document = ? ORDER BY replaced", document)

    def annotated(self) -> list[Annotated]:
        """All of them at once, so this is for a small file."""
        rows = self._database.rows(
            "SELECT text, filing, summary, mentions, denied_words FROM texts JOIN annotations USING (document)"
        )
        return [Annotated(text, Filing.from_json(filing), *rest) for text, filing, *rest in rows]

    def unreviewed(self) -> Iterator[tuple[int, Filing, str]]:
        """The id, filing and text of each document that no person has annotated, patient by patient."""
        place = (0, 0)
        while rows := self._database.rows(
            """SELECT patient, id, filing, text FROM documents JOIN annotations ON annotations.document = id
            JOIN texts ON texts.document = id WHERE (patient, id) > (?, ?) AND NOT is_reviewed
            ORDER BY 1, 2 LIMIT 20""",
            *place,
        ):
            place = rows[-1][:2]
            yield from ((document, Filing.from_json(filing), text) for _, document, filing, text in rows)

    def place(self, patients: Collection[int], moves: dict[int, int]) -> set[int]:
        """Gives each document of `patients` to whom moves and joins send it. Returns all who lose or gain one."""
        rows = self._database.rows(
            "SELECT id, filed_under, patient FROM documents WHERE patient IN (SELECT value FROM json_each(?))",
            among(patients),
        )
        touched = set()
        for document, filed_under, patient in rows:
            wanted = self._database.value(
                "SELECT coalesce(joined_to, id) FROM patients WHERE id = ?", moves.get(document, filed_under)
            )
            if wanted and wanted != patient:
                self._database.run("UPDATE documents SET patient = ? WHERE id = ?", wanted, document)
                touched |= {patient, wanted}
        return touched

    def not_of(self, patients: Collection[int], documents: Iterable[int]) -> dict[int, int]:
        """Those of `documents` that belong to other patients, each with the patient that it was filed under."""
        return dict(
            self._database.rows(
                """SELECT id, filed_under FROM documents WHERE id IN (SELECT value FROM json_each(?))
                AND patient NOT IN (SELECT value FROM json_each(?))""",
                *(among(documents), among(patients)),
            )
        )

    def forget_filing(self, document: int, patient: int, name: str) -> None:
        """Makes it as if the document had come with this patient's id."""
        filing, summary = self._database.rows("SELECT filing, summary FROM annotations WHERE document = ?", document)[0]
        filing = with_patient(Filing.from_json(filing), name).to_json()
        self._database.run(
            "UPDATE annotations SET filing = ?, summary = ? WHERE document = ?",
            *(packed(filing), packed(summary | {"patient": name}), document),
        )
        self.refile(document, patient)

    def erase(self, patient: int) -> None:
        for table in ("texts", "earlier_texts", "annotations", "digests"):
            self._database.run(
                f"DELETE FROM {table} WHERE document IN (SELECT id FROM documents WHERE patient = ?)", patient
            )
        self._database.run("DELETE FROM documents WHERE patient = ?", patient)
        # The index keeps a deleted text's words until its parts are merged.
        self._database.run("INSERT INTO search (search) VALUES ('optimize')")


def with_patient(filing: Filing, patient: str) -> Filing:
    return replace(filing, facts=replace(filing.facts, patient=patient))
