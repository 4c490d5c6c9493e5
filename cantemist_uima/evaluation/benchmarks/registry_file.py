"""How a registry file answers, and what adding to it costs, once it holds many documents."""

import csv
import statistics
import timeit
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.evaluation.benchmarks.processes import OUR_COMMAND, measured, processor
from cantemist_uima.formats.options import ReadOptions

if TYPE_CHECKING:
    from cantemist_uima.cases.store.arrivals import Arrival

_DOCUMENTS_AT_ONCE, _ROUNDS = 1000, 3
#: The id, the patient, the date and the text.
Note = tuple[str, str, str, str]


def measure(inputs: Sequence[Path], read: ReadOptions, documents: int, added: int, scratch: Path) -> Iterator[str]:
    """The file is filled with copies of `inputs`, which are annotated once. Each copy has patients of its own."""
    large, month = scratch / "large.db", scratch / "month.csv"
    # In another process, since a child's peak memory starts at its parent's.
    with get_context("spawn").Pool(1) as pool:
        pool.apply(_prepare, (inputs, read, documents, added, scratch))
    yield f"{processor()}; {documents:,} documents, {large.stat().st_size / MEGABYTE:,.0f} MB"
    columns = [month, "--patient-column", "patient", "--date-column", "date", "--workers", 1, "--quiet"]
    run = measured([*OUR_COMMAND, "run", "registry", *columns, "--per-tumour", "-o", scratch / "run.csv"])
    first, later = (measured([*OUR_COMMAND, "cases", "add", file, *columns]) for file in (scratch / "empty.db", large))
    yield f"adding {added:,}: {later.seconds:.1f} s, {later.seconds / run.seconds:.2f} times run's {run.seconds:.1f} s"
    yield (
        f"its memory: {later.megabytes:.0f} MB, {later.megabytes / first.megabytes:.2f} times that of adding to an "
        f"empty file; run takes {run.megabytes:.0f} MB"
    )
    yield from _answers(large)


def _prepare(inputs: Sequence[Path], read: ReadOptions, documents: int, added: int, scratch: Path) -> None:
    from cantemist_uima.cases import Registry
    from cantemist_uima.cases.adding import add_documents
    from cantemist_uima.cases.intake import Intake
    from cantemist_uima.cases.store.arrivals import Arrival

    with Registry(scratch / "sample.db", create=True) as sample, Registry(scratch / "large.db", create=True) as large:
        add_documents(sample, inputs, read)
        originals = list(sample.tables.documents.annotated())
        if not originals:
            raise CantemistError("No document could be read.")

        def copies(first: int, count: int) -> Iterator[Arrival]:
            for number, original in islice(enumerate(cycle(originals)), first, first + count):
                filing, copy = original.filing, number // len(originals)
                facts = replace(filing.facts, patient=f"{filing.facts.patient or filing.document}/c{copy}")
                annotated = replace(original, filing=replace(filing, facts=facts))
                yield Arrival(annotated, f"{filing.document}/c{copy}", str(number), "")

        intake = Intake(large.tables)
        for name in ("pipeline", "record options"):
            large.tables.database.set(name, sample.tables.database.setting(name))
        for first in range(0, documents, _DOCUMENTS_AT_ONCE):
            with large.transaction():
                intake.file_all(list(copies(first, min(_DOCUMENTS_AT_ONCE, documents - first))))
        with (scratch / "month.csv").open("w", encoding="utf-8", newline="") as stream:
            # Half are further documents of patients that the file has.
            month = [*copies(0, added // 2), *copies(documents, added - added // 2)]
            csv.writer(stream).writerows([("id", "patient", "date", "text"), *map(_note, month, range(added))])


def _note(arrival: "Arrival", number: int) -> Note:
    facts = arrival.annotated.filing.facts
    return f"new {number}", facts.patient or "", facts.date or "", f"{arrival.annotated.text}\n({number})"


def _answers(path: Path) -> Iterator[str]:
    from cantemist_uima.cases import Condition, Filter, Registry, Status

    with Registry(path) as registry:
        cases = registry.worklist(limit=0).total
        middle = registry.worklist(offset=cases // 2, limit=1).items[0]
        # The worst word to look for is the commonest.
        registry.tables.database.run("CREATE VIRTUAL TABLE temp.words USING fts5vocab (main, search, row)")
        word = registry.tables.database.value("SELECT term FROM words WHERE length(term) > 5 ORDER BY doc DESC LIMIT 1")
    trial = [Condition("site", ["C34"]), Condition("any_stage", ["IV"]), Condition("egfr", ["mutated"])]
    unchecked = Filter([Status.NEW, Status.CHANGED])
    questions: dict[str, Callable[[Registry], object]] = {
        f"worklist of {cases:,} cases": lambda file: file.worklist(unchecked),
        "sorted by site, half way down": lambda file: file.worklist(unchecked, "site", offset=cases // 2),
        "EGFR-mutated stage IV lung": lambda file: file.worklist(Filter(conditions=trial)),
        f"search for '{word}'": lambda file: file.worklist(Filter(search=word)),
        "a case, its documents and its neighbours": lambda file: (
            file.patient(file.case(middle.id).patient),
            file.neighbours(middle.id, unchecked, "site"),
        ),
        "a note on it": lambda file: file.editor("benchmark").note(middle.id, "note"),
        "summary": lambda file: file.summary(),
    }

    def opened(ask: Callable[[Registry], object]) -> None:
        with Registry(path) as registry:
            ask(registry)

    yield from (_timed(name, partial(opened, ask)) for name, ask in questions.items())
    pending = "status=new&status=changed"
    pages = {
        "worklist": f"/?{pending}",
        "search": f"/?q={quote(word)}",
        "case": f"/cases/{middle.id}?{pending}&sort=site",
    }
    yield from _pages(path, pages)


def _pages(path: Path, pages: Mapping[str, str]) -> Iterator[str]:
    """Whole pages, from `cases review` in its own process."""
    command = [*OUR_COMMAND, "cases", "review", path, "--port", "0"]
    with Popen(list(map(str, command)), stdout=PIPE, stderr=DEVNULL, text=True) as server:
        try:
            address = urlsplit(next(iter(server.stdout or ()), "").strip())

            def fetch(page: str) -> None:
                with closing(HTTPConnection(address.netloc)) as link:
                    link.request("GET", f"{page}&{address.query}")
                    if (reply := link.getresponse()).status != HTTPStatus.OK or not reply.read():
                        raise CantemistError(f"The review application answered {reply.status}.")

            yield from (_timed(f"the {name} page", partial(fetch, page)) for name, page in pages.items())
        finally:
            server.terminate()


def _timed(name: str, work: Callable[[], None]) -> str:
    return f"{name}: {statistics.median(timeit.repeat(work, number=1, repeat=_ROUNDS)):.3f} s"
