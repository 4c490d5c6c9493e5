"""Notes that an export has spread over several rows of one id."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from cantemist_uima.core.facts import filled_in
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.spool import Spool
from cantemist_uima.records.patients import patient_key

_NOTES = """
CREATE TABLE notes (note INTEGER PRIMARY KEY, name TEXT, patient TEXT);
CREATE INDEX by_patient ON notes (name, patient);
"""


def joined(rows: Iterable[Document]) -> Iterator[Document]:
    """One document for each id and patient, its rows in the table's order with a line break between them."""
    # A note's rows may lie anywhere in the table.
    with closing(Spool()) as spool:
        spool.database.executescript(_NOTES)
        for row in rows:
            spool.add(str(_note_of(spool.database, row)), row)
        yield from map(_whole, spool.groups())


def _note_of(store: sqlite3.Connection, row: Document) -> int:
    """Two patients' rows are never joined. A row without a patient goes with the last row of its id."""
    if patient := row.facts.patient and patient_key(row.facts.patient):
        query = "SELECT note FROM notes WHERE name = ? AND patient IS ?"
        found = store.execute(f"{query} UNION ALL {query}", (row.name, patient, row.name, None)).fetchone()
    elif found := store.execute("SELECT key FROM parts WHERE name = ? ORDER BY position DESC", (row.name,)).fetchone():
        return int(found[0])
    note = (found and found[0], row.name, patient)
    return store.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", note).lastrowid or 0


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
    texts = [part.content if part.content.endswith((b"\n", b"\r")) else part.content + b"\n" for part in parts[:-1]]
    content = b"".join([*texts, parts[-1].content])
    return replace(parts[0], content=content, facts=replace(filled_in(*facts), columns=columns))
