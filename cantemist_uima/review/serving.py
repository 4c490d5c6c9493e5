"""Runs the application on a registry file, or on a throwaway one of the bundled examples."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from socket import socket
from tempfile import TemporaryDirectory
from threading import Thread

from cantemist_uima.cases import Registry
from cantemist_uima.cases.adding import add_documents
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.locations import PIPELINES
from cantemist_uima.core.progress import log
from cantemist_uima.formats.options import ReadOptions, StandardOptions
from cantemist_uima.review.app import create_app
from cantemist_uima.review.codes import CODED_COLUMNS, code_names
from cantemist_uima.review.state import AppState
from cantemist_uima.review.uploads import Uploads
from cantemist_uima.server.listening import bind, serve

_LOOPBACK = "127.0.0.1"


@contextmanager
def example_registry() -> Iterator[Path]:
    with TemporaryDirectory(prefix="cantemist-") as folder:
        with Registry(Path(folder, "example.db"), create=True) as registry:
            add_documents(registry, [PIPELINES / "examples" / "notas.csv"], ReadOptions())
        yield registry.path


def serve_review(
    path: Path, ports: Sequence[int], who: str, language: str | None, pipeline: str | None, standards: StandardOptions
) -> None:
    """Listens on the first of `ports` that is free, prints the address, and answers until it is interrupted."""
    listener, token = _listener(*ports), secrets.token_urlsafe(24)

    def announce() -> None:
        print(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?token={token}", flush=True)
        log.info("Open that address in a browser. Ctrl-C stops the application.")

    with closing(Uploads(path, pipeline)) as uploads:
        # The names of the codes load while the browser opens.
        Thread(target=lambda: [code_names(column) for column in CODED_COLUMNS], daemon=True).start()
        serve(create_app(AppState(path, who, language, uploads, standards), token), listener, announce)


def _listener(port: int, *others: int) -> socket:
    try:
        return bind(_LOOPBACK, port)
    except CantemistError:
        if not others:
            raise
        return _listener(*others)
