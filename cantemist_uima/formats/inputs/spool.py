"""Documents that wait on disk for the others of their group, so that memory stays flat."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby

from cantemist_uima.core.facts import Facts
from cantemist_uima.formats.inputs.documents import Document


class Spool:
    def __init__(self) -> None:
        self.database = sqlite3.connect("", check_same_thread=False)
        self.database.executescript(
            "CREATE TABLE parts (position INTEGER PRIMARY KEY, key TEXT, name, origin, kind, content, error, facts);"
            "CREATE INDEX by_key ON parts (key); CREATE INDEX by_name ON parts (name);"
        )

    def add(self, key: str, document: Document) -> None:
        cells = document.name, document.origin, document.kind, document.content, document.error
        self.database.execute(
            "INSERT INTO parts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (key, *cells, json.dumps(asdict(document.facts)))
        )

    def groups(self) -> Iterator[list[Document]]:
        """The documents of each key. The groups, and the documents in each, are in the order in which they came."""
        rows = self.database.execute(
            "SELECT key, name, origin, kind, content, error, facts FROM parts "
            "JOIN (SELECT key, min(position) AS first FROM parts GROUP BY key) USING (key) ORDER BY first, position"
        )
        for _, group in groupby(rows, lambda row: row[0]):
            yield [
                Document(name, origin, kind, content, error=error, facts=Facts.from_json(json.loads(facts)))
                for _, name, origin, kind, content, error, facts in group
            ]

    def close(self) -> None:
        self.database.close()
