"""What a run may replace in its output: only files that a run wrote and nobody has changed."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.privacy import keep_mode, narrow
from cantemist_uima.core.typesystem import merged
from cantemist_uima.execution.destination import Destination
from cantemist_uima.execution.ledger import State, digest_of
from cantemist_uima.execution.output_files import File, OutputFiles, content_digest
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.summaries import Summaries
from cantemist_uima.formats.uima.xml import TYPESYSTEM_FILE, parse_typesystem
from cantemist_uima.formats.writers import Rendered

_STAGING = "staging"
_LEFT = "are left as someone changed them"


class Coverage(NamedTuple):
    """How much of its input a table or an index lacks. It is that file's note in the ledger."""

    failed: int = 0
    #: A table or a zip among the inputs was refused, or read only in part.
    is_partial: bool = False


class Publisher:
    def __init__(
        self, destination: Destination, options: WriteOptions, resume: bool, overwrite: bool, loses_corrections: bool
    ) -> None:
        self._destination, self._options, self._resume, self._overwrite = destination, options, resume, overwrite
        self._loses_corrections = loses_corrections
        self.files = OutputFiles(destination)
        self._typesystems: set[str] = set()
        self._staging = destination.records / _STAGING
        shutil.rmtree(self._staging, ignore_errors=True)

    def _owner(self, stem: str = "") -> str:
        """Files of the whole run, such as an index, have no stem."""
        return f"{self._options.format}/{stem}"

    def _files_of(self, stem: str, extensions: Sequence[str] = ()) -> list[File]:
        if self._destination.is_table:
            return []
        names = [stem + extension for extension in (*self._destination.writer.extensions, *extensions)]
        names += self.files.ledger.owned_by(self._owner(stem))
        return [self.files.inspect(name) for name in dict.fromkeys(names)]

    def may_skip(self, stem: str) -> bool:
        """Whether the files of a document that an earlier run finished can stand."""
        files = self._files_of(stem)
        edited = next((file for file in files if file.state is State.EDITED), None)
        if any(file.state is State.ABSENT for file in files) or (edited and self._overwrite):
            return False
        if edited:
            self.files.warn(_LEFT, f"{edited}, and is left as it is")
        for file in files:
            narrow(file.path)
        return True

    def write(self, stem: str, rendered: Rendered, source: str) -> None:
        """All of a document's files are replaced or none is, since an .ann file is no use beside another text."""
        contents = {stem + extension: text.encode() for extension, text in rendered.files.items()}
        digests = {name: content_digest(content) for name, content in contents.items()}
        files = self._files_of(stem, list(rendered.files))
        outdated = [f for f in files if f.state is not State.ABSENT and f.digest != digests.get(f.name, "")]
        if not self._overwrite:
            has_new_text = any(file.name == f"{stem}.txt" for file in outdated)
            annotations = [self.files.inspect(f"{stem}.ann")] if has_new_text else []
            if theirs := next((file for file in (*outdated, *annotations) if file.is_someones), None):
                raise DocumentError(f"{theirs}, and is left as it is. Choose another output, or add --overwrite.")
        if rendered.typesystem and rendered.typesystem not in self._typesystems:
            self._declare(rendered.typesystem)
        if not self._overwrite:
            self._copy_if_in_doubt(outdated, files, source if self._resume else None)
        for file in files:
            if file.name in contents:
                self.files.write(file, contents[file.name], digests[file.name], self._owner(stem), source)
            else:
                self.files.remove(file)

    def retract(self, stem: str, source: str) -> File | None:
        """Remove the earlier result of a document that has failed. If a person's file keeps it there, give that."""
        files = [file for file in self._files_of(stem) if file.state is not State.ABSENT]
        if theirs := next((file for file in files if file.is_someones), None):
            return theirs
        self._copy_if_in_doubt(files, files, source)
        for file in files:
            self.files.remove(file)
        return None

    def _copy_if_in_doubt(self, outdated: Sequence[File], files: Sequence[File], source: str | None) -> None:
        """With `source`, the result of a namesake from another input file is kept too."""
        for file in outdated:
            if file.state is State.UNKNOWN or (source and self.files.ledger.note(file.name, file.digest) != source):
                self.files.keep_copy(file, files)
                return

    def _declare(self, description: str) -> None:
        """One TypeSystem.xml serves every XMI file in the folder, those of earlier runs and other tools too."""
        file, content = self.files.inspect(TYPESYSTEM_FILE), description.encode()
        if file.path.is_file() and (present := file.path.read_bytes()) != content:
            try:
                known = parse_typesystem(present)
                union = merged(known, parse_typesystem(content)).to_xml()
                content = present if union == merged(known).to_xml() else union.encode()
            except CantemistError as error:
                if not self._overwrite:
                    raise DocumentError(f"its types cannot join those in {file.path}: {error}") from None
            if content == present:
                self._typesystems.add(description)
                return
            if file.state is not State.UNTOUCHED and not self._overwrite:
                self.files.keep_copy(file)
        self.files.write(file, content, content_digest(content), "")
        self._typesystems.add(description)

    def _coverage(self, file: File) -> Coverage:
        """A file that is not as a run wrote it counts as complete."""
        return Coverage(*json.loads(self.files.ledger.note(file.name, file.digest) or "[]"))

    def would_lose_documents(self) -> bool:
        """Whether there is a table or an index that a run which left input unread must not replace."""
        destination = self._destination
        names = [destination.path.name] if destination.is_table else self.files.ledger.owned_by(self._owner())
        return not self._overwrite and any(
            file.state is not State.ABSENT and not self._coverage(file).is_partial
            for file in map(self.files.inspect, names)
        )

    def finish(self, summaries: Summaries, coverage: Coverage) -> None:
        """The writer makes its table or index in a staging folder, from which each file is moved into place."""
        destination = self._destination
        self._staging.mkdir()
        try:
            if destination.is_table:
                destination.writer.finish(self._staging / destination.path.name, summaries, self._options)
                self._publish_table(coverage)
            else:
                destination.writer.finish(self._staging, summaries, self._options)
                self._publish_folder(coverage)
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def _publish_table(self, coverage: Coverage) -> None:
        staged = self._staging / self._destination.path.name
        digest = digest_of(staged) or ""
        table = self.files.inspect(staged.name)
        is_placeholder = table.state is State.FOREIGN and table.digest == content_digest(b"")
        keep_mode(table.path, staged)
        differs = table.state is not State.ABSENT and table.digest != digest
        if differs and self._loses_corrections:
            self.files.set_aside(table, f"{table.path} was made with --reviewed, and this run was not")
        elif differs and not (self._overwrite or is_placeholder):
            if table.state is not State.UNTOUCHED:
                self.files.set_aside(table, str(table))
            elif coverage.failed > self._coverage(table).failed:
                self.files.set_aside(table, f"{table.path} is from a run in which fewer documents failed")
        self.files.write(table, staged, digest, self._owner(), json.dumps(coverage))

    def _refuse_to_split(self, staged: Mapping[str, Path]) -> None:
        """Beside new tables, an old one would give its rows to other patients."""
        for file in map(self.files.inspect, sorted(staged)):
            if file.is_someones and file.digest != digest_of(staged[file.name]):
                raise CantemistError(f"{file}, so no table is replaced. Choose another output, or add --overwrite.")

    def _was_better(self, file: File, coverage: Coverage) -> bool:
        """A folder of records is kept for the same reasons as a table."""
        has_more = coverage.failed > self._coverage(file).failed and not self._overwrite
        return bool(self._destination.writer.folder_of) and (self._loses_corrections or has_more)

    def _publish_folder(self, coverage: Coverage) -> None:
        staged = {p.relative_to(self._staging).as_posix(): p for p in self._staging.rglob("*") if p.is_file()}
        if self._destination.writer.is_one_set and not self._overwrite:
            self._refuse_to_split(staged)
        for file in map(self.files.inspect, sorted({*staged, *self.files.ledger.owned_by(self._owner())})):
            digest = digest_of(staged[file.name]) if file.name in staged else None
            if file.state is State.UNTOUCHED and file.digest != digest and self._was_better(file, coverage):
                self.files.keep_copy(file, reason="is from a run with corrections, or with fewer failures")
            if file.is_someones and not (digest and (self._overwrite or file.digest == digest)):
                self.files.warn(_LEFT, f"{file}, and is left as it is. To replace it, add --overwrite")
            elif digest:
                if file.state is State.UNKNOWN and file.digest != digest and not self._overwrite:
                    self.files.keep_copy(file)
                self.files.write(file, staged[file.name], digest, self._owner(), json.dumps(coverage))
            else:
                self.files.remove(file)
