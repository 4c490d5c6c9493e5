"""Files that a browser has sent, and the reading of their documents while people go on working."""

import logging
import os
import secrets
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import BinaryIO

from cantemist_uima.cases import Registry
from cantemist_uima.cases.adding import Added, add_documents
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.execution.automatic import Automatic
from cantemist_uima.execution.worker import describe
from cantemist_uima.formats.options import ReadOptions
from cantemist_uima.pipeline.plan import Plan
from cantemist_uima.pipeline.spec import read_spec

_MOST_WARNINGS = 50


class Upload:
    """Some files in a private folder, under the names that they had: a document may be named by its file."""

    def __init__(self, files: Sequence[tuple[str, BinaryIO]]) -> None:
        self._folder = TemporaryDirectory(prefix="cantemist-upload-")
        self.paths: list[Path] = []
        for name, content in files:
            path = Path(self._folder.name, PureWindowsPath(name.replace("\0", "")).name.lstrip(".") or "file")
            with path.open("xb") as copy:
                shutil.copyfileobj(content, copy)
            self.paths.append(path)

    def plain(self, message: str) -> str:
        """Without the folder, which means nothing to the person."""
        return message.replace(self._folder.name + os.sep, "")

    def close(self) -> None:
        self._folder.cleanup()


@dataclass
class Reading:
    """The progress, and then the outcome, of adding one upload."""

    upload: Upload
    done: int = 0
    total: int | None = None
    warnings: list[str] = field(default_factory=list)
    added: Added | None = None
    fault: CantemistError | None = None

    @property
    def is_running(self) -> bool:
        return not (self.added or self.fault)


class _Warnings(logging.Handler):
    """Keeps what the thread that makes it logs."""

    def __init__(self, kept: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._kept, self._thread = kept, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        # Errors are the failed documents, which have their own list.
        if record.thread == self._thread and record.levelno == logging.WARNING and len(self._kept) < _MOST_WARNINGS:
            self._kept.append(record.getMessage())


class Uploads:
    """One upload is read at a time. The others wait for a person to name their columns."""

    def __init__(self, registry: Path, pipeline: str | None = None) -> None:
        self._registry, self._pipeline = registry, pipeline
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        self.waiting: dict[str, Upload] = {}
        self.reading: Reading | None = None

    def keep(self, upload: Upload) -> str:
        key = secrets.token_hex(8)
        self.waiting[key] = upload
        return key

    def drop(self, key: str) -> None:
        if upload := self.waiting.pop(key, None):
            upload.close()

    def start(self, upload: Upload, options: ReadOptions) -> bool:
        """False if another is being read."""
        with self._lock:
            if self.reading and self.reading.is_running:
                return False
            self.waiting = {key: other for key, other in self.waiting.items() if other is not upload}
            self.reading = Reading(upload)
            self._thread = threading.Thread(target=self._read, args=(self.reading, options))
            self._thread.start()
        return True

    def close(self) -> None:
        """Stops the reading. What it has stored stays, and the same files may be added again for the rest."""
        self._closing.set()
        if self._thread:
            self._thread.join()
        for key in list(self.waiting):
            self.drop(key)

    def _read(self, reading: Reading, options: ReadOptions) -> None:
        def on_progress(done: int, total: int | None) -> None:
            if self._closing.is_set():
                raise CantemistError("Interrupted.")
            reading.done, reading.total = done, total

        log.addHandler(warnings := _Warnings(reading.warnings))
        try:
            plan = Plan(read_spec(self._pipeline)) if self._pipeline else None
            with Registry(self._registry) as registry:
                reading.added = add_documents(registry, reading.upload.paths, options, Automatic, on_progress, plan)
        except Exception as error:
            reading.fault = error if isinstance(error, CantemistError) else CantemistError(describe(error))
        finally:
            log.removeHandler(warnings)
            reading.upload.close()
