"""What a run has finished, kept beside its output so that it can be resumed."""

import json
import time
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.execution.database import opening
from cantemist_uima.execution.record import differences

FORMAT_VERSION = 3
_SECONDS_BETWEEN_COMMITS = 1
#: The script at index N takes a journal from version N to the next.
_UPGRADES = (
    """
    CREATE TABLE IF NOT EXISTS run (identity TEXT);
    CREATE TABLE IF NOT EXISTS documents (
        stem TEXT PRIMARY KEY, position INTEGER, digest TEXT, mentions INTEGER, summary TEXT
    );
    CREATE INDEX IF NOT EXISTS in_order ON documents (position);
    """,
    # Version 1's summaries lack today's columns, so their documents are done again.
    """
    DELETE FROM documents WHERE summary != 'null';
    ALTER TABLE documents ADD COLUMN patient TEXT;
    CREATE INDEX by_patient ON documents (patient, stem);
    CREATE TABLE failures (position INTEGER PRIMARY KEY, name TEXT, origin TEXT, cause TEXT);
    """,
    # Version 2's summaries of tumours lack the findings that records are now made from.
    """
    DELETE FROM documents WHERE summary LIKE '%"tumours": %';
    """,
)


class Finished(NamedTuple):
    #: Of the input that the document was made from.
    digest: str
    mentions: int


class Journal:
    """The summaries of this run's documents. Grouping and sorting happen on disk."""

    def __init__(self, path: Path, identity: dict[str, Any], resume: bool) -> None:
        self._committed = time.monotonic()
        with opening(path, FORMAT_VERSION) as (self._database, version):
            self._database.executescript(f"BEGIN; {''.join(_UPGRADES[version:])} PRAGMA user_version={FORMAT_VERSION};")
            if resume and self._continues(identity, version):
                # A document gets its position back when this run meets it, so one that has gone stays out.
                self._database.execute("UPDATE documents SET position = NULL")
            else:
                self._database.execute("DELETE FROM documents")
            self._database.execute("DELETE FROM failures")
            self._database.execute("DELETE FROM run")
            self._database.execute("INSERT INTO run VALUES (?)", (json.dumps(identity),))
            self.commit()

    def _continues(self, identity: dict[str, Any], version: int) -> bool:
        earlier = self._database.execute("SELECT identity FROM run").fetchone()
        changed = differences(json.loads(earlier[0]), identity) if earlier else []
        if changed and version == FORMAT_VERSION:
            raise CantemistError(
                f"--resume would mix results: the earlier run differs in its {' and '.join(changed)}. "
                "Choose another output, or leave out --resume to start afresh."
            )
        if changed:
            log.warning("The earlier run was made by an older cantemist-uima, so every document is done again")
        return not changed

    def earlier(self, stem: str) -> Finished | None:
        row = self._database.execute("SELECT digest, mentions FROM documents WHERE stem = ?", (stem,)).fetchone()
        return Finished(*row) if row else None

    def keep(self, stem: str, position: int) -> None:
        self._database.execute("UPDATE documents SET position = ? WHERE stem = ?", (position, stem))

    def forget(self, stem: str) -> None:
        self._database.execute("DELETE FROM documents WHERE stem = ?", (stem,))

    def add(self, stem: str, position: int, digest: str, mentions: int, summary: Any, patient: str = "") -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO documents (stem, position, digest, mentions, summary, patient) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (stem, position, digest, mentions, json.dumps(summary, ensure_ascii=False), patient),
        )
        if time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self.commit()

    def add_failure(self, position: int, name: str, origin: str, cause: str) -> None:
        # A path that is not UTF-8 holds surrogates, which SQLite refuses.
        cells = [cell.encode(errors="replace").decode() for cell in (name, origin, cause)]
        self._database.execute("INSERT INTO failures VALUES (?, ?, ?, ?)", (position, *cells))

    def commit(self) -> None:
        self._database.commit()
        self._committed = time.monotonic()

    def __iter__(self) -> Iterator[Any]:
        rows = self._database.execute("SELECT summary FROM documents WHERE position IS NOT NULL ORDER BY position")
        return (json.loads(summary) for (summary,) in rows)

    def by_patient(self) -> Iterator[list[str]]:
        """Each patient's summaries as JSON. They come in order of name, so the order of the input does not show."""
        rows = self._database.execute(
            "SELECT patient, summary FROM documents INDEXED BY by_patient "
            "WHERE position IS NOT NULL ORDER BY patient, stem"
        )
        for _, group in groupby(rows, itemgetter(0)):
            yield [summary for _, summary in group]

    def failures(self) -> Iterator[tuple[str, str, str]]:
        return self._database.execute("SELECT name, origin, cause FROM failures ORDER BY position")

    def absent(self) -> int:
        """How many documents of the earlier run this one has not met."""
        return int(self._database.execute("SELECT count(*) FROM documents WHERE position IS NULL").fetchone()[0])

    def close(self) -> None:
        try:
            self.commit()
        finally:
            self._database.close()
