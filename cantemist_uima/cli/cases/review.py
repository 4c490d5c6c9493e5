"""`cases review`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.cli.cases.opening import Pipeline, Who, name_of, opened
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.standards import Standards
from cantemist_uima.core.progress import log
from cantemist_uima.execution.start_up import use_one_blas_thread
from cantemist_uima.lang import LANGUAGES

#: Tried first, so that bookmarks outlast a restart.
_USUAL_PORT = 8573


@with_option_groups
def review(
    *,
    registry: Annotated[
        Path | None,
        Argument(metavar="[REGISTRY.db]", help="Without it, a throwaway registry of the bundled examples opens."),
    ] = None,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, help=f"Port to listen on. By default {_USUAL_PORT}, or a free one if that is taken."),
    ] = None,
    language: Annotated[
        str | None, Option(metavar="en|es", help="Language of the pages. By default, the browser's.")
    ] = None,
    who: Who = None,
    pipeline: Pipeline = None,
    standards: Standards,
) -> None:
    """Review the cases in a browser. Prints the address to open."""
    use_one_blas_thread()
    with opt.reported():
        from cantemist_uima.review.serving import example_registry, serve_review

        language = language and opt.one_of("--language", language, LANGUAGES)
        with (
            nullcontext(registry) if registry else example_registry() as path,
            opened(path, language or "en", pipeline=pipeline),
        ):
            if not registry:
                log.info("This registry holds invented examples, and is thrown away when you stop.")
            ports = [_USUAL_PORT, 0] if port is None else [port]
            serve_review(path, ports, name_of(who), language, pipeline, standards.standard_options())
