"""Where a run writes: a folder of documents or one table, never over its input."""

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.privacy import as_private_as, narrow
from cantemist_uima.execution.ledger import recorded_names
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.files import split_name
from cantemist_uima.formats.inputs.folders import KINDS
from cantemist_uima.formats.writers import WRITERS, Writer

RECORDS = ".run"
FAILURES_FILE, JOURNAL_FILE, LEDGER_FILE, RECORD_FILE = "failures.tsv", "journal.sqlite", "files.sqlite", "record.json"
KEPT = "kept-"
_KEPT_TABLE = re.compile(rf"\.{KEPT}\d+(?=(\.[^.]*)?$)")


class Destination:
    def __init__(self, path: Path, writer: Writer) -> None:
        self.path, self.writer = path, writer
        self.is_table = writer.is_table
        if path.exists() and not (path.is_file() if self.is_table else path.is_dir()):
            raise CantemistError(
                f"{path}: this format writes a {'file' if self.is_table else 'folder'}, and that is not one."
            )
        #: Holds the results.
        self.folder = path.parent if self.is_table else path
        #: Holds the journal, the ledger, the record and the failures.
        self.records = path.with_name(path.name + RECORDS) if self.is_table else path / RECORDS
        self._results_in = lru_cache(maxsize=1)(_results_in)

    def make_records(self) -> None:
        """The journal holds all that a table does, so a mode that was set on the table closes it too."""
        self.records.mkdir(parents=True, exist_ok=True)
        for path in (self.records, *self.records.iterdir()):
            narrow(path)
        if self.path.is_file():
            with as_private_as([self.path], self.records):
                narrow(self.records)

    def is_output(self, path: Path) -> bool:
        """A folder of inputs may hold the results of this run and of earlier ones. They are not read."""
        if path.is_dir():
            return path.resolve() == self.path.resolve() or _is_records(path)
        return self._results_in(path.parent)(path.name)

    def refuse_to_overwrite(self, inputs: Inputs) -> None:
        if not self.path.exists():
            return
        for parent, name, _ in inputs.files(Counter()):
            file, extension = parent / name, split_name(name)[1]
            if not file.exists():
                continue
            if self.is_table:
                at_risk = file.samefile(self.path)
            else:
                # BRAT and CoNLL inputs have a text beside them.
                extensions = {extension, ".txt"} if KINDS.get(extension) in ("brat", "conll") else {extension}
                is_inside = parent.samefile(self.path) or file.resolve().parent.samefile(self.path)
                at_risk = is_inside and not extensions.isdisjoint(self.writer.extensions + self.writer.folder_of)
            if at_risk:
                raise CantemistError(f"The output could overwrite the input {file}. Choose another place with -o.")


def _is_records(folder: Path) -> bool:
    return folder.name.endswith(RECORDS) and any((folder / name).exists() for name in (JOURNAL_FILE, RECORD_FILE))


def _results_in(folder: Path) -> Callable[[str], bool]:
    """A test of whether a run wrote the folder's file of some name."""
    tables = {records.name.removesuffix(RECORDS) for records in folder.glob(f"?*{RECORDS}") if _is_records(records)}
    recorded = recorded_names(folder / RECORDS / LEDGER_FILE)
    try:
        record = json.loads((folder / RECORDS / RECORD_FILE).read_bytes())
        extensions = WRITERS[record["output options"]["format"]].extensions
    except (OSError, ValueError, LookupError, TypeError):
        extensions = ()

    def is_result(name: str) -> bool:
        if _KEPT_TABLE.sub("", name) in tables:
            return True
        # Where no digest was kept, the recorded format tells.
        if recorded is None:
            return name.endswith(extensions)
        return name in recorded and (recorded[name] or name.endswith(extensions))

    return is_result
