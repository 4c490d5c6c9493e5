"""The time that work on a document may take.

The limit counts processor time, so a busy machine does not fail a document. A wider limit by the clock ends a step
that only waits. A signal enforces both, since Python and its regular expressions heed signals. Where no signal gets
through (on Windows, or in other native code), a worker process ends itself, and whoever started it goes on.
"""

import faulthandler
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import DOCUMENT_CHARACTERS, DOCUMENT_SECONDS

#: The limit holds for each piece of this size that the input begins.
_BYTES_A_LIMIT = 100_000
_MOST_LIMITS = DOCUMENT_CHARACTERS // _BYTES_A_LIMIT
_CLOCK_FACTOR, _CHECKS_A_LIMIT = 4, 10
#: For an encoder such as BETO on a CPU.
_LARGE_MODEL_FACTOR = 20

_may_end_process = False


class _Expired(BaseException):
    """No `Exception`, so that a step which catches those cannot swallow it."""


def can_interrupt() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def end_process_when_stuck() -> None:
    """For a worker, whose death its parent survives."""
    global _may_end_process
    _may_end_process = True


class TimeLimit(NamedTuple):
    #: 0 is no limit.
    seconds: float

    @classmethod
    def chosen(cls, seconds: float | None, has_large_model: bool) -> "TimeLimit":
        return cls(DOCUMENT_SECONDS * (_LARGE_MODEL_FACTOR if has_large_model else 1) if seconds is None else seconds)

    def _allowed(self, size: int) -> float:
        return self.seconds * min(1 + size // _BYTES_A_LIMIT, _MOST_LIMITS)

    def cause(self, size: int) -> str:
        return f"it passed the time limit of {self._allowed(size):g} s. Split it, or raise --time-limit."

    def is_past(self, size: int, elapsed: float) -> bool:
        """Whether a worker that died after so many seconds was stuck."""
        return 0 < self._allowed(size) * _CLOCK_FACTOR < elapsed

    @contextmanager
    def on(self, size: int) -> Iterator[None]:
        """Raise `DocumentError` if the block, which works on so many bytes, takes too long."""
        allowed = self._allowed(size)
        try:
            with ExitStack() as stack:
                if allowed and _may_end_process:
                    stack.enter_context(_ending_process(allowed * (_CLOCK_FACTOR + 1)))
                if allowed and can_interrupt():
                    stack.enter_context(_interrupting(allowed))
                yield
        except _Expired:
            raise DocumentError(self.cause(size)) from None


@contextmanager
def _interrupting(seconds: float) -> Iterator[None]:
    processor, clock = time.thread_time() + seconds, time.monotonic() + seconds * _CLOCK_FACTOR

    def check(*_: object) -> None:
        if time.thread_time() > processor or time.monotonic() > clock:
            raise _Expired

    handler = signal.signal(signal.SIGALRM, check)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds, seconds / _CHECKS_A_LIMIT)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


@contextmanager
def _ending_process(seconds: float) -> Iterator[None]:
    """faulthandler's watchdog is a native thread, which needs no turn from the interpreter."""
    with Path(os.devnull).open("wb") as nowhere:
        faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
