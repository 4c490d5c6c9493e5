"""The SQLite file: its format version, its transactions, and its faults in a user's words."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cantemist_uima.cases.errors import FileFault, NotFound

FORMAT_VERSION = 1
#: Marks the file as ours, in its header.
_APPLICATION_ID = int.from_bytes(b"CUIM")
_SECONDS_TO_WAIT = 120
_FAULTS = {
    sqlite3.SQLITE_FULL: "disk_full",
    sqlite3.SQLITE_IOERR: "disk_fault",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "not_a_registry",
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_READONLY: "read_only",
    sqlite3.SQLITE_CANTOPEN: "cannot_open",
}


def packed(data: Any) -> bytes:
    return zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 1)


def among(values: Iterable[object]) -> str:
    """The parameter of `IN (SELECT value FROM json_each(?))`, which takes a list of any length."""
    return json.dumps(list(values))


class Database:
    """It uses a rollback journal, not a write-ahead log, so one file holds all, also on a network share."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self.path = path
        if not create and not path.exists():
            raise FileFault("no_such_file", path=path)
        with self._faults_explained():
            address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
            self._connection = sqlite3.connect(
                address, _SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False, uri=True
            )
        try:
            self.run("PRAGMA secure_delete = ON")
            if create and self._is_empty():
                self._create()
            self._check_format()
        except BaseException:
            self.close()
            raise

    def _is_empty(self) -> bool:
        return not self.value("SELECT count(*) FROM sqlite_schema")

    def _create(self) -> None:
        with self.writing():
            if not self._is_empty():
                return  # another process was quicker
            statement = ""
            for line in Path(__file__).with_name("schema.sql").read_text(encoding="utf-8").splitlines(True):
                statement += line
                if sqlite3.complete_statement(statement):
                    self.run(statement)
                    statement = ""
            self.run(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _check_format(self) -> None:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise FileFault("not_a_registry", path=self.path)
        if (version := self.value("PRAGMA user_version")) > FORMAT_VERSION:
            raise FileFault("newer_format", path=self.path, version=version, known=FORMAT_VERSION)

    def verify(self) -> None:
        """Reads the whole file."""
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise FileFault("damaged", path=self.path)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except OverflowError:
            raise NotFound("number_too_large") from None
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except (sqlite3.DatabaseError, zlib.error, UnicodeError) as error:
            # SQLite's own message may quote a text.
            fault = _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "damaged")
            raise FileFault(fault, path=self.path) from error

    def run(self, sql: str, *parameters: object) -> int:
        """Returns the id of the last row inserted."""
        with self._faults_explained():
            return self._connection.execute(sql, parameters).lastrowid or 0

    def run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._faults_explained():
            self._connection.executemany(sql, rows)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """Each BLOB comes unpacked."""
        with self._faults_explained():
            return [
                tuple(json.loads(zlib.decompress(cell)) if type(cell) is bytes else cell for cell in row)
                for row in self._connection.execute(sql, parameters).fetchall()
            ]

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def setting(self, name: str, default: Any = None) -> Any:
        stored = self.value("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def set(self, name: str, value: object) -> None:
        if self.setting(name) != value:
            self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Several queries see one state. Writers wait meanwhile, so keep it short."""
        with self._transaction("DEFERRED"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block is stored, or none. Inside another such block, it is part of that one."""
        with self._transaction("IMMEDIATE"):
            yield

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.run(f"BEGIN {kind}")
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            with self._faults_explained():
                self._connection.rollback()
            raise
