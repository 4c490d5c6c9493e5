"""Writing, removing and keeping copies of an output's files, in step with its ledger."""

import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.core.files import remove_leftovers, write_bytes
from cantemist_uima.core.privacy import keep_mode, narrow
from cantemist_uima.core.progress import log
from cantemist_uima.execution.destination import KEPT, LEDGER_FILE, RECORD_FILE, Destination
from cantemist_uima.execution.ledger import Ledger, State

_NAMES_REPORTED = 10
_DESCRIPTIONS = {
    State.UNTOUCHED: "was made from another input",
    State.EDITED: "has been changed since it was written",
    State.FOREIGN: "was not written by a run to this output",
    State.UNKNOWN: "is from an older cantemist-uima and may have been edited",
}


class File(NamedTuple):
    """A name in the output, and what lies there now."""

    name: str
    path: Path
    state: State
    digest: str | None

    @property
    def is_someones(self) -> bool:
        return self.state in (State.EDITED, State.FOREIGN)

    def __str__(self) -> str:
        return f"{self.path} {_DESCRIPTIONS[self.state]}"


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class OutputFiles:
    """Make it only once the journal's lock shows that no other run writes here."""

    def __init__(self, destination: Destination) -> None:
        self._destination, self._folder = destination, destination.folder
        remove_leftovers(self._folder, destination.path.name if destination.is_table else "")
        remove_leftovers(destination.records)
        self.ledger = Ledger(destination.records / LEDGER_FILE, self._folder, self._older_files())
        self._reported: Counter[str] = Counter()

    def _older_files(self) -> Iterable[str]:
        """A record with no ledger beside it is from a release that kept no digests."""
        if (self._destination.records / RECORD_FILE).exists():
            is_table = self._destination.is_table
            yield from [self._destination.path.name] if is_table else (path.name for path in self._folder.iterdir())

    def inspect(self, name: str) -> File:
        return File(name, self._folder / name, *self.ledger.inspect(name))

    def write(self, file: File, content: bytes | Path, digest: str, owner: str, note: str = "") -> None:
        """`content` may be a finished file to move into place."""
        if file.digest == digest and file.state is State.FOREIGN:
            # It stays its owner's, so that no later run replaces it.
            return
        self.ledger.announce(file.name, digest, owner, note)
        if file.digest == digest:
            narrow(file.path)
        elif isinstance(content, Path):
            file.path.parent.mkdir(parents=True, exist_ok=True)
            keep_mode(file.path, content)
            content.replace(file.path)
        else:
            write_bytes(file.path, content)
        self.ledger.settle(file.name, digest)

    def remove(self, file: File) -> None:
        file.path.unlink(missing_ok=True)
        self.ledger.settle(file.name, None)

    @cached_property
    def _copies(self) -> Path:
        return next(path for n in count(1) if not (path := self._destination.records / f"{KEPT}{n}").exists())

    def keep_copy(self, file: File, companions: Iterable[File] = (), reason: str = "") -> None:
        """`companions` are the document's other files, without which this one may be of no use."""
        for kept in {file, *companions}:
            if kept.state is not State.ABSENT:
                (self._copies / kept.name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(kept.path, self._copies / kept.name, follow_symlinks=False)
        told = f"{file.path} {reason}" if reason else file
        self.warn(f"are kept as copies in {self._copies}", f"{told}. A copy is kept as {self._copies / file.name}")

    def set_aside(self, table: File, reason: str) -> None:
        """A table's copy lies beside it, where its owner will look."""
        names = (table.path.with_name(f"{table.path.stem}.{KEPT}{n}{table.path.suffix}") for n in count(1))
        copy = next(path for path in names if not os.path.lexists(path))
        narrow(table.path)
        table.path.rename(copy)
        log.warning("%s. It is kept as %s", reason, copy)

    def warn(self, kind: str, message: str) -> None:
        """The first few messages of a kind are shown. The rest are counted, and `kind` ends that sentence."""
        self._reported[kind] += 1
        if self._reported[kind] <= _NAMES_REPORTED:
            log.warning("%s", message)

    def close(self) -> None:
        for kind, number in self._reported.items():
            if number > _NAMES_REPORTED:
                log.warning("In all, %d results %s", number, kind)
        self.ledger.close()
