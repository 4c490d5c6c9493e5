"""What the commands of a registry file share."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cantemist_uima.cli import options as opt
from cantemist_uima.core.limits import MEGABYTE
from cantemist_uima.core.privacy import as_private_as
from cantemist_uima.execution.start_up import use_one_blas_thread
from cantemist_uima.lang import LANGUAGES

if TYPE_CHECKING:
    from cantemist_uima.cases import Registry

RegistryFile = Annotated[Path, Argument(metavar="REGISTRY.db", help="The registry file.")]
Who = Annotated[str | None, Option(metavar="NAME", help="Your name, for the history. By default, your login.")]
Language = Annotated[str, Option(metavar="en|es", help="Language of what is shown.")]
Pipeline = Annotated[
    str | None, Option(metavar="YAML", help="A pipeline of your own that extends registry, if the file uses one.")
]
#: Up to this size, looking for damage all through a file takes about a second.
_LARGEST_VERIFIED = 200 * MEGABYTE


@contextmanager
def opened(
    path: Path, language: str = "en", out: Path | None = None, pipeline: str | None = None
) -> Iterator["Registry"]:
    """Nothing written in the block is more readable than the registry. A refusal is told in `language`."""
    use_one_blas_thread()
    with opt.reported(language=language):
        from cantemist_uima.cases import Refusal, Registry
        from cantemist_uima.core.errors import CantemistError

        language = opt.one_of("--language", language, LANGUAGES)
        if pipeline:
            _load_fields(pipeline)
        try:
            with Registry(path) as registry, as_private_as([path], out or path):
                verify(registry)
                yield registry
        except Refusal as error:
            raise CantemistError(error.text(language)) from None


def verify(registry: "Registry") -> None:
    """In a larger file, damage shows when the damaged part is read."""
    if registry.path.stat().st_size <= _LARGEST_VERIFIED:
        registry.tables.database.verify()


def _load_fields(pipeline: str) -> None:
    """A registry file holds the declarations of a user's fields, but never their functions."""
    from cantemist_uima.fields.base.declarations import declaration
    from cantemist_uima.pipeline.spec import read_spec

    for step in read_spec(pipeline).enabled_steps:
        for field in getattr(step.annotator_class, "fields", ()):
            declaration(field)


def name_of(who: str | None) -> str:
    try:
        return (who or "").strip() or getpass.getuser()
    except (KeyError, OSError):  # a container may run under an id that has no name
        return "unknown"
