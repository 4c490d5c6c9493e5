"""The `cantemist-uima` command."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cantemist_uima import __version__
from cantemist_uima.execution.start_up import reduce_garbage_collection, skip_pydantic_plugins

#: Each is a function, or an application with commands of its own.
_COMMANDS = {
    "run": "run:run",
    "adapt": "adapt:adapt",
    "train": "train:train",
    "export": "export:export",
    "evaluate": "evaluate:evaluate",
    "convert": "run:convert",
    "check": "check:check",
    "serve": "serve:serve",
    "reproduce": "reproduce:reproduce",
    "cases": "cases:app",
    "data": "data:app",
    "benchmark": "benchmark:app",
}


class _Commands(Mapping[str, Any]):
    """A command is imported when it is asked for, so that a short run does not pay for the others."""

    def __getitem__(self, name: str) -> Any:
        target, holder = resolve_name(f"cantemist_uima.cli.{_COMMANDS[name]}"), typer.Typer()
        if isinstance(target, typer.Typer):
            holder.add_typer(target, name=name)
        else:
            holder.command(name)(target)
        return typer.main.get_group(holder).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_COMMANDS)

    def __len__(self) -> int:
        return len(_COMMANDS)


class _Group(TyperGroup):
    def __init__(self, **options: Any) -> None:
        # Before a command is imported and its options are read, which the callback would be too late for.
        reduce_garbage_collection()
        skip_pydantic_plugins()
        options["commands"] = _Commands()
        super().__init__(**options)


# A traceback's local variables would show patient text.
app = typer.Typer(cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"cantemist-uima {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find tumours in Spanish and English clinical text, code them in ICD-O, and build a registry's records."""
