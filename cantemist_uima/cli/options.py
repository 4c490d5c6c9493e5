"""Arguments and options that several commands share, and how every command ends."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log, log_to_stderr

SOME_FAILED, COULD_NOT_START, INTERRUPTED = 1, 2, 130
OR_OVERWRITE = "Choose another folder, or add --overwrite to replace it."
INPUT_HELP = "Files or folders, or - for standard input. The extension gives the format."

PipelineName = Annotated[str, Argument(metavar="PIPELINE", help="A YAML file, or a shipped pipeline such as default.")]
Model = Annotated[Path | None, Option(metavar="DIR", help="Folder of the trained model.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="STEP.PARAM=VALUE", help="Set a parameter. Repeatable.")]
ReplaceModel = Annotated[bool, Option("--overwrite", help="Replace the model that the folder holds.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only warnings and errors.")]


@contextmanager
def reported(quiet: bool = False, language: str = "en") -> Iterator[None]:
    """Log to standard error, and end with a message, not a traceback, on a fault that the user can mend."""
    from cantemist_uima.lang.messages import translated

    log_to_stderr(logging.WARNING if quiet else logging.INFO, partial(translated, language=language.lower()))
    try:
        yield
    except CantemistError as error:
        log.error("%s", error)
        raise Exit(COULD_NOT_START) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        log.error("%s%s.", f"{error.filename}: " if error.filename else "", error.strerror or error)
        raise Exit(COULD_NOT_START) from None
    except KeyboardInterrupt:
        log.error("Interrupted.")
        raise Exit(INTERRUPTED) from None


def one_of(flag: str, value: str, choices: Sequence[str]) -> str:
    if value.lower() not in choices:
        raise CantemistError(f"{flag} {value}: choose {' or '.join(choices)}.")
    return value.lower()
