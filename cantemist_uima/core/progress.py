"""Progress of long work on standard error: a bar on a terminal, otherwise a log line now and then."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

log = logging.getLogger("cantemist_uima")
_SECONDS_BETWEEN_FRAMES, _SECONDS_BETWEEN_LINES = 0.1, 60
T = TypeVar("T")


class _StandardError(logging.Handler):
    def __init__(self, translate: Callable[[str], str]) -> None:
        super().__init__()
        self._translate = translate

    def emit(self, record: logging.LogRecord) -> None:
        line = record.getMessage()
        if record.levelno > logging.INFO:
            line = self._translate(f"{record.levelname.capitalize()}: {line}")
        # Looked up each time, since a progress bar redirects it.
        print(line, file=sys.stderr, flush=True)


def log_to_stderr(level: int, translate: Callable[[str], str] = str) -> None:
    """`translate` gets each warning and error."""
    log.handlers[:] = [_StandardError(translate)]
    log.setLevel(level)
    log.propagate = False


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Give a function to call with each amount of work done. Silent unless the log shows INFO."""
    if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        # Drawn by hand, since a process that has a second thread cannot be forked safely.
        with Progress(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as bar:
            task, drawn = bar.add_task(escape(description), total=total), 0.0

            def draw(amount: int) -> None:
                nonlocal drawn
                bar.advance(task, amount)
                if time.monotonic() - drawn > _SECONDS_BETWEEN_FRAMES:
                    bar.refresh()
                    drawn = time.monotonic()

            yield draw
        return

    started = last_line = time.monotonic()
    done = 0

    def advance(amount: int) -> None:
        nonlocal done, last_line
        done += amount
        now = time.monotonic()
        if now - last_line < _SECONDS_BETWEEN_LINES or not done:
            return
        last_line = now
        if total is None:
            log.info("%s: %d so far", description, done)
        else:
            left = duration((now - started) * (total - done) / done)
            log.info("%s: %.0f%%, about %s left", description, 100 * done / total, left)

    yield advance


def tracked(items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    with progress(description, total) as advance:
        for item in items:
            yield item
            advance(1)
