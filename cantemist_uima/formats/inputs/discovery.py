"""From the paths that a user gives to a stream of documents, each with a name of its own."""

import os
import sqlite3
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import FILE_BYTES
from cantemist_uima.core.progress import log
from cantemist_uima.formats.inputs.archives import zip_documents
from cantemist_uima.formats.inputs.contents import CONTAINERS, documents_in
from cantemist_uima.formats.inputs.documents import Document, stem_of
from cantemist_uima.formats.inputs.facts.places import Places
from cantemist_uima.formats.inputs.files import InputFile, split_name
from cantemist_uima.formats.inputs.folders import KINDS, Folder, is_accessory
from cantemist_uima.formats.inputs.messages.versions import latest_versions
from cantemist_uima.formats.options import ReadOptions

STANDARD_INPUT = Path("-")
_CONTAINERS = (".zip", *CONTAINERS)
# The corpus holds each report three times; this copy has spans and codes.
_CORPUS_SUBFOLDER, _CORPUS_COPIES = "cantemist-norm", ("cantemist-ner", "cantemist-coding")
_JOURNAL = "journal.sqlite"
_SAVE_AS = {".xls": ".xlsx", ".xlsb": ".xlsx", ".ods": ".xlsx", ".odt": ".docx"}
_NAMES_REPORTED = 5
_NAME_IT = "To read it, name it as an input"
_JOIN_HINT = ". If rows of one id are parts of one note, give --join-rows"


def _listing(path: Path) -> tuple[list[str], list[str]]:
    """The names of a folder's files, without hidden ones and Excel's lock files, and of its subfolders."""
    files: list[str] = []
    folders: list[str] = []
    try:
        with os.scandir(path) as entries:
            for entry in entries:
                if entry.is_dir():
                    folders.append(entry.name)
                elif not entry.name.startswith((".", "~$")):
                    files.append(entry.name)
    except OSError as error:
        raise CantemistError(f"{path}: {error.strerror}.") from None
    files.sort()
    return files, sorted(folders)


def _folder(path: Path, files: list[str]) -> Folder:
    return Folder(files, lambda name: InputFile.at(path / name))


def check_paths(paths: Sequence[Path]) -> None:
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise CantemistError(f"{path}: no such file or folder.")
        extension, known = split_name(path.name)[1], (*KINDS, *_CONTAINERS)
        if path.is_file() and not is_accessory(path.name) and extension not in known:
            remedy = f"Save it as {_SAVE_AS[extension]}." if extension in _SAVE_AS else f"Known: {' '.join(known)}"
            raise CantemistError(f"{path}: its extension names no format that can be read. {remedy}")


class Inputs:
    """With `pair_named_texts`, a .txt file that is named by itself brings the BRAT or CoNLL file beside it.

    Subfolders, their files, tables and zips that are `excluded` are passed over, with a warning.
    No document gets a `reserved` stem.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        options: ReadOptions,
        pair_named_texts: bool = True,
        excluded: Callable[[Path], bool] = lambda path: False,
        reserved: Sequence[str] = (),
    ) -> None:
        self._paths = list({path.resolve(): path for path in paths if not is_accessory(path.name)}.values())
        self._options, self._excluded, self._reserved = options, excluded, reserved
        self._pair_named_texts = pair_named_texts or options.reviewed
        check_paths(paths)
        self._places = Places(options, self._paths)
        passed_over: Counter[str] = Counter()
        #: Why each place gives no documents, or fewer than it holds.
        self._skipped: dict[Path, str] = {}
        self._corpus_copies: set[str] = set()
        counts = Counter(folder is None for _, _, folder in self.files(passed_over))
        for path, reason in self._skipped.items():
            log.warning("%s: %s", path, reason)
        if copies := " and ".join(sorted(self._corpus_copies)):
            log.info("Reading %s, and not %s, with the same reports", _CORPUS_SUBFOLDER, copies)
        if not counts:
            _report(passed_over)
            raise CantemistError(f"No document found in {', '.join(map(str, paths))}.")
        #: The number of documents, unless a table or a zip hides it.
        self.total = None if counts[True] else counts[False]

    def files(self, passed_over: Counter[str]) -> Iterator[tuple[Path, str, Folder | None]]:
        """Parent and name of each document's leading file. A table, a zip or an HL7 file has no `Folder`."""
        named = {path.resolve() for path in self._paths}
        # The index may lie among the files that it lists.
        named |= {Path(self._options.index).resolve()} if self._options.index else set()
        opened = cache(lambda parent: _folder(parent, _listing(parent)[0]))
        for path in self._paths:
            if path.is_dir():
                yield from self._walk(path, named, passed_over, set())
            elif split_name(path.name)[1] not in KINDS:
                yield path.parent, path.name, None
            else:
                folder = opened(path.parent)
                annotations = folder.annotations_of(path.name)
                if not annotations or (path.parent / annotations).resolve() not in named:
                    yield path.parent, annotations if annotations and self._pair_named_texts else path.name, folder

    def _walk(
        self, path: Path, named: set[Path], passed_over: Counter[str], above: set[Path]
    ) -> Iterator[tuple[Path, str, Folder | None]]:
        files, subfolders = _listing(path)
        folder, real = _folder(path, files), path.resolve()
        named_here = {other.name for other in named if other.parent == real}
        files = [name for name in files if name not in named_here]
        containers = [name for name in files if split_name(name)[1] in _CONTAINERS]
        loose = (name for name in files if split_name(name)[1] not in _CONTAINERS)
        results = 0
        for name in folder.leading_files(loose, passed_over):
            # A folder of results that is named by itself is meant to be read.
            if above and self._excluded(path / name):
                results += 1
            else:
                yield path, name, folder
        if results:
            self._skipped[path] = f"{results} of its documents are not read, as results of a run. {_NAME_IT}"
        for name in containers:
            if self._excluded(path / name):
                self._skipped[path / name] = f"not read, as the result of a run. {_NAME_IT}"
            else:
                yield path, name, None
        for inner in (path / name for name in subfolders):
            if inner.resolve() not in named | above | {real} and not self._skips(inner, subfolders):
                yield from self._walk(inner, named, passed_over, above | {real})

    def _skips(self, folder: Path, siblings: list[str]) -> bool:
        if self._excluded(folder):
            reason = "it is where a run writes"
        elif folder.name in _CORPUS_COPIES and _CORPUS_SUBFOLDER in siblings:
            self._corpus_copies.add(folder.name)
            return True
        elif folder.name.startswith("."):
            reason = "it is hidden"
        else:
            return False
        if not (folder / _JOURNAL).exists():
            self._skipped[folder] = f"not read, since {reason}. {_NAME_IT}"
        return True

    def __iter__(self) -> Iterator[Document]:
        passed_over: Counter[str] = Counter()
        renamed, has_rows = 0, False
        # The names taken so far lie on disk, so that memory stays flat.
        with closing(sqlite3.connect("", check_same_thread=False)) as taken:
            taken.execute("CREATE TABLE stems (stem TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID")
            for stem in self._reserved:
                _free_suffix(taken, stem)
            for document in latest_versions(map(self._places.filed, self._documents(passed_over))):
                has_rows |= document.kind in ("cell", "plain") or document.whole_file
                stem = stem_of(document.name)
                suffix = _free_suffix(taken, stem)
                renamed += bool(suffix)
                if suffix and renamed <= _NAMES_REPORTED:
                    hint = _JOIN_HINT if document.kind == "cell" and not self._options.join_rows else ""
                    log.warning(
                        "%s: an earlier document has its name, so it gets the ending %s%s",
                        document.origin,
                        suffix,
                        hint,
                    )
                yield replace(document, name=document.name + suffix, stem=stem + suffix)
        if renamed > _NAMES_REPORTED:
            log.warning("In all, %d documents share a name with an earlier one", renamed)
        options = self._options
        if not (has_rows or options.index) and (options.patient_column or options.date_column or options.keep_columns):
            log.warning("No input is a table, so the options that name columns do nothing")
        _report(passed_over)

    def _documents(self, passed_over: Counter[str]) -> Iterator[Document]:
        for parent, name, folder in self.files(passed_over):
            if parent / name == STANDARD_INPUT:
                yield from documents_in(_standard_input(), "", self._options)
            elif name.lower().endswith(".zip"):
                yield from zip_documents(InputFile.at(parent / name), self._options, passed_over)
            else:
                yield from documents_in(folder or _folder(parent, []), name, self._options)


def _standard_input() -> Folder:
    file = InputFile.holding(sys.stdin.buffer.read(FILE_BYTES + 1), "stdin.txt", "standard input")
    return Folder([], lambda _: file)


def _report(passed_over: Counter[str]) -> None:
    if passed_over:
        kinds = ", ".join(f"{count} {extension}" for extension, count in sorted(passed_over.items()))
        log.warning("Passed over, as no input: %s", kinds)


def _free_suffix(taken: sqlite3.Connection, stem: str) -> str:
    """Nothing for a stem's first use, then ~2, ~3 and so on. Some file systems ignore letter case."""
    key = stem.casefold()
    uses = 1 + taken.execute("SELECT coalesce(max(uses), 0) FROM stems WHERE stem = ?", (key,)).fetchone()[0]
    taken.execute("INSERT OR REPLACE INTO stems VALUES (?, ?)", (key, uses))
    return "" if uses == 1 else f"~{uses}" + _free_suffix(taken, f"{stem}~{uses}")
