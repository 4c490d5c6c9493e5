"""Running the app."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.execution.worker import describe

_SECONDS_TO_FINISH = 3


def _filter_log(record: logging.LogRecord) -> bool:
    # Java's client offers HTTP/2 with each request, and requests that outlast a shutdown are cancelled.
    if str(record.msg).startswith(("Unsupported upgrade", "No supported WebSocket")) or (
        record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    ):
        return False
    if record.exc_info and isinstance(error := record.exc_info[1], Exception):
        record.msg, record.args, record.exc_info = f"A request failed: {describe(error)}", None, None
    return True


def listen(app: FastAPI, host: str, port: int) -> None:
    listener = bind(host, port)
    place = f"[{host}]" if ":" in host else host
    serve(app, listener, lambda: log.info("Listening on http://%s:%d", place, listener.getsockname()[1]))


def bind(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise CantemistError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from None


def serve(app: FastAPI, listener: socket.socket, announce: Callable[[], None]) -> None:
    """Answers until it is interrupted. `announce` is called once it is safe to stop."""
    # The access log would show a token that is given in the path, and a traceback might quote a document.
    # httptools drops the body of a request that offers an upgrade to HTTP/2, as INCEpTION's do.
    config = uvicorn.Config(
        app, http="h11", ws="none", log_level="warning", access_log=False, timeout_graceful_shutdown=_SECONDS_TO_FINISH
    )
    logging.getLogger("uvicorn.error").addFilter(_filter_log)
    # uvicorn raises the signal again once it has stopped; this lets the caller still tidy up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    announce()
    uvicorn.Server(config).run([listener])
