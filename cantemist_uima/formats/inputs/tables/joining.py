"""Notes that an export has spread over several rows of one id."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, replace
from itertools import groupby

from cantemist_uima.core.facts import Facts
from cantemist_uima.formats.inputs.documents import Document

_SCHEMA = """
CREATE TABLE notes (note INTEGER PRIMARY KEY, name TEXT, patient TEXT);
CREATE INDEX by_name ON notes (name, patient);
CREATE TABLE parts (note INTEGER, name TEXT, origin TEXT, content BLOB, facts TEXT, error TEXT);
CREATE INDEX by_row_name ON parts (name);
"""


def joined(rows: Iterable[Document]) -> Iterator[Document]:
    """One document for each id and patient, its rows in the table's order with a line break between them."""
    # A note's rows may lie anywhere in the table, so all wait on disk, and memory stays flat.
    with closing(sqlite3.connect("", check_same_thread=False)) as store:
        store.executescript(_SCHEMA)
        for row in rows:
            part = (_note_of(store, row), row.name, row.origin, row.content, json.dumps(asdict(row.facts)), row.error)
            store.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)", part)
        for _, parts in groupby(store.execute("SELECT * FROM parts ORDER BY note, rowid"), lambda part: part[0]):
            yield _whole([_document(*part[1:]) for part in parts])


def _note_of(store: sqlite3.Connection, row: Document) -> int:
    """Two patients' rows are never joined. A row without a patient goes with the last row of its id."""
    if patient := row.facts.patient:
        query = "SELECT note FROM notes WHERE name = ? AND patient IS ?"
        found = store.execute(f"{query} UNION ALL {query}", (row.name, patient, row.name, None)).fetchone()
    elif found := store.execute("SELECT note FROM parts WHERE name = ? ORDER BY rowid DESC", (row.name,)).fetchone():
        return int(found[0])
    note = (found and found[0], row.name, patient)
    return store.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", note).lastrowid or 0


def _document(name: str, origin: str, content: bytes, facts: str, error: str | None) -> Document:
    return Document(name, origin, "cell", content, error=error, facts=Facts.from_json(json.loads(facts)))


def _whole(parts: list[Document]) -> Document:
    """A note with a part missing could lose a negation, so it fails as a whole."""
    if failed := [part for part in parts if part.error]:
        places = ", ".join(part.origin.rpartition(", ")[2] for part in parts if part is not failed[0])
        rest = f" The rest of the note is left out: {places}." if places else ""
        return replace(failed[0], error=f"{failed[0].error}{rest}")
    facts = [part.facts for part in parts]
    columns = tuple(
        next((cell for cell in cells if cell[1] is not None), cells[0])
        for cells in zip(*(fact.columns for fact in facts), strict=True)
    )
    patient = next((fact.patient for fact in facts if fact.patient), None)
    date = next((fact.date for fact in facts if fact.date), None)
    texts = [part.content if part.content.endswith((b"\n", b"\r")) else part.content + b"\n" for part in parts[:-1]]
    return replace(parts[0], content=b"".join([*texts, parts[-1].content]), facts=Facts(patient, date, columns))
