"""One run over many documents: what is skipped, what is written and what failed."""

import csv
import hashlib
import json
import re
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from cantemist_uima.core.errors import CantemistError, DocumentError, fault_line
from cantemist_uima.core.files import write_text
from cantemist_uima.core.privacy import as_private_as
from cantemist_uima.core.progress import log, progress
from cantemist_uima.execution import record
from cantemist_uima.execution.destination import FAILURES_FILE, JOURNAL_FILE, RECORD_FILE, Destination
from cantemist_uima.execution.engines import Engine, batches, one_at_a_time
from cantemist_uima.execution.journal import Journal
from cantemist_uima.execution.publisher import Coverage, Publisher
from cantemist_uima.execution.results import Results
from cantemist_uima.execution.worker import DOCUMENTS_PREVIEWED, Job, Result
from cantemist_uima.formats.inputs.discovery import Inputs
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.tables.writing import csv_cell
from cantemist_uima.formats.writers import writer_for
from cantemist_uima.records.patients import likeness_key

FEW_DOCUMENTS = 10
#: What follows the file's path in the origin of a row or of a zip's member.
_PLACE_IN_FILE = re.compile(r"(!|, (line|row|sheet|message)s? ).*", re.DOTALL)
_FAILURES_LOGGED = 50


@dataclass
class Outcome:
    records: Path
    done: int = 0
    skipped: int = 0
    failed: int = 0
    mentions: int = 0
    kept: int = 0
    seconds: float = 0
    #: Why the run ended early, if it did.
    stopped: str | None = None
    interrupted: bool = False
    #: The mentions of the first few documents, by position and name.
    preview: dict[tuple[int, str], Sequence[Sequence[Any]]] = field(default_factory=dict)
    #: The `document_summary` of the first few documents, if the pipeline links tumours.
    tumours: list[Any] = field(default_factory=list)
    #: Why the table or the index was not written, if it was not.
    withheld: str | None = None
    #: How many documents had annotations that the pipeline did not take as final.
    overruled: int = 0
    #: How many documents had text in each language that the pipeline did not read.
    unread_languages: Counter[str] = field(default_factory=Counter)


def run_job(
    job: Job,
    paths: Sequence[Path],
    out: Path,
    start_engine: Callable[[Job], Engine] = one_at_a_time,
    resume: bool = False,
    overwrite: bool = False,
) -> Outcome:
    started = time.monotonic()
    destination = Destination(out, writer_for(job.write))
    reserved = ["index"] if job.write.format == "html" else []
    inputs = Inputs(
        paths, job.read, pair_named_texts=job.spec is None, excluded=destination.is_output, reserved=reserved
    )
    destination.refuse_to_overwrite(inputs)
    holds_corrections = record.holds_corrections(destination)
    loses_corrections = holds_corrections and job.finds_mentions and not job.read.reviewed
    if loses_corrections and not overwrite:
        raise CantemistError(
            f"{out} was made with --reviewed, so it holds people's corrections, and this run would drop them. "
            "Add --reviewed, or choose another output. To replace it all the same, add --overwrite."
        )
    with as_private_as(input_files(inputs), out), ExitStack() as stack:
        engine = stack.enter_context(closing(start_engine(job)))
        identity = record.identity(job)
        try:
            destination.make_records()
            # The journal is closed last, since its lock keeps other runs out.
            journal = Journal(destination.records / JOURNAL_FILE, identity, resume)
            stack.callback(_close_quietly, journal)
            publisher = Publisher(destination, job.write, resume, overwrite, loses_corrections)
        except (OSError, sqlite3.Error) as error:
            raise CantemistError(f"Cannot write to {out}: {_cause(error)}.") from None
        run = _Run(job, destination, journal, publisher, identity, holds_corrections)
        try:
            with closing(publisher.files):
                run.complete(inputs, engine)
        except KeyboardInterrupt:
            run.outcome.stopped, run.outcome.interrupted = "Interrupted", True
        except (OSError, sqlite3.Error) as error:
            run.outcome.stopped = f"Cannot write to {out}: {_cause(error)}"
        except CantemistError as error:
            run.outcome.stopped = str(error).rstrip(".")
        run.outcome.seconds = time.monotonic() - started
        # On a full disk, the record from the start of the run stays and says that it did not finish.
        with suppress(OSError):
            run.write_record("stopped" if run.outcome.stopped else "finished")
    return run.outcome


def input_files(inputs: Inputs) -> Iterator[Path]:
    """The files that hold the documents. That of a BRAT or CoNLL document is the text beside it."""
    for parent, name, _ in inputs.files(Counter()):
        yield parent / name
        if (text := (parent / name).with_suffix(".txt")).name != name and text.exists():
            yield text


def _close_quietly(journal: Journal) -> None:
    """A finished run has committed already, and one that was stopped has its cause."""
    with suppress(sqlite3.Error):
        journal.close()


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def source_of(origin: str) -> str:
    """Tells a document's input file from others, without its name."""
    path = Path(_PLACE_IN_FILE.sub("", origin)).absolute()
    return hashlib.sha256(str(path).encode(errors="replace")).hexdigest()[:16]


class _InHand(NamedTuple):
    position: int
    digest: str
    name: str
    origin: str

    @property
    def source(self) -> str:
        return source_of(self.origin)


class _Run:
    def __init__(
        self,
        job: Job,
        destination: Destination,
        journal: Journal,
        publisher: Publisher,
        identity: dict[str, Any],
        holds_corrections: bool,
    ) -> None:
        self._job, self._destination, self._identity = job, destination, identity
        self._journal, self._publisher = journal, publisher
        self._holds_corrections = holds_corrections
        self.outcome = Outcome(destination.records)
        self._started = datetime.now(UTC).isoformat(timespec="seconds")
        self._in_hand: dict[str, _InHand] = {}
        #: The first table or zip that could not be read to its end.
        self._unread: str | None = None

    def complete(self, inputs: Inputs, engine: Engine) -> None:
        (self._destination.records / FAILURES_FILE).unlink(missing_ok=True)
        self.write_record("running")
        with progress("Documents", inputs.total) as advance:
            for result in engine.results(batches(self._unfinished(inputs, advance))):
                self._take(result)
                advance(1)
        self._journal.commit()
        self._finish(engine)

    def _finish(self, engine: Engine) -> None:
        outcome, destination = self.outcome, self._destination
        # An earlier table is worth more than one made of nothing but failures.
        if outcome.failed and not (outcome.done or outcome.skipped):
            outcome.withheld = "No document succeeded"
        elif self._unread and self._publisher.would_lose_documents():
            outcome.withheld = f"{self._unread} was not read whole, and --overwrite was not given"
        else:
            # Records hold patients' text, so they wait beside the output.
            with TemporaryFile(dir=destination.records) as spool:
                results = Results(self._journal, engine, self._job.record_options, spool)
                self._publisher.finish(results, Coverage(outcome.failed, bool(self._unread)))
            self._holds_corrections &= self._job.read.reviewed or not self._job.finds_mentions
        if destination.is_table:
            if not outcome.withheld and (absent := self._journal.absent()):
                log.warning(
                    "Left out of %s, as they are no longer in the input: %d documents", destination.path, absent
                )
        elif earlier := sum(1 for _ in self._publisher.files.ledger.unmet()):
            (log.warning if outcome.failed else log.info)(
                "Files in %s that are from earlier runs, not from this one: %d", destination.path, earlier
            )

    def _unfinished(self, inputs: Inputs, advance: Callable[[int], None]) -> Iterator[Document]:
        for position, document in enumerate(inputs):
            digest = document.digest()
            if document.whole_file:
                self._unread = self._unread or document.origin
            if earlier := self._journal.earlier(document.stem):
                if earlier.digest == digest and not document.error and self._publisher.may_skip(document.stem):
                    self._journal.keep(document.stem, position)
                    self.outcome.skipped += 1
                    self.outcome.mentions += earlier.mentions
                    advance(1)
                    continue
                # After a kill, files that are half replaced must not pass for finished.
                self._journal.forget(document.stem)
                self._journal.commit()
            self._in_hand[document.stem] = _InHand(position, digest, document.name, document.origin)
            yield document

    def _take(self, result: Result) -> None:
        document = self._in_hand.pop(result.stem)
        position, digest, name, _ = document
        cause = result.error
        if cause:
            if staying := self._publisher.retract(result.stem, document.source):
                cause += f" {staying}, so it stays, though it is no result of this run."
        else:
            try:
                self._publisher.write(result.stem, result.rendered, document.source)
            except DocumentError as error:
                cause = str(error)
        if cause:
            self._fail(document, cause)
            return
        rendered = result.rendered
        self._journal.add(
            result.stem,
            position,
            digest,
            result.mentions,
            rendered.summary,
            likeness_key(rendered.patient or name),
        )
        self._holds_corrections |= self._job.read.reviewed
        self.outcome.done += 1
        self.outcome.mentions += result.mentions
        self.outcome.kept += result.kept
        self.outcome.overruled += result.overruled
        self.outcome.unread_languages.update(filter(None, [result.unread_language]))
        if position < FEW_DOCUMENTS:
            self.outcome.preview[position, name] = result.preview
        if result.tumours and position < DOCUMENTS_PREVIEWED:
            self.outcome.tumours.append(result.tumours)

    def _fail(self, document: _InHand, cause: str) -> None:
        position, _, name, origin = document
        self._journal.add_failure(position, name, origin, cause)
        self.outcome.failed += 1
        if self.outcome.failed <= _FAILURES_LOGGED:
            log.error("%s", fault_line(origin, cause))
        with (self._destination.records / FAILURES_FILE).open(
            "a", encoding="utf-8", errors="replace", newline=""
        ) as stream:
            rows = [("document", "input", "cause")] * (self.outcome.failed == 1) + [(name, origin, cause)]
            csv.writer(stream, "excel-tab").writerows([csv_cell(cell, False) for cell in row] for row in rows)

    def write_record(self, status: str) -> None:
        counts = {name: getattr(self.outcome, name) for name in ("done", "skipped", "failed", "mentions")}
        content = {
            "format_version": record.FORMAT_VERSION,
            "status": status,
            "started": self._started,
            "seconds": round(self.outcome.seconds, 1),
            "counts": counts,
            "pipeline file": str(self._job.spec.path) if self._job.spec else None,
            "encoders": record.encoders(self._job),
            "withheld": self.outcome.withheld,
            record.CORRECTED: self._holds_corrections,
            **self._identity,
            "versions": record.versions(),
        }
        write_text(self._destination.records / RECORD_FILE, json.dumps(content, indent=2) + "\n")
