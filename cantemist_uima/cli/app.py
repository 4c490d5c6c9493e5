"""The `cantemist-uima` command."""

from typing import Annotated

import typer

from cantemist_uima import __version__
from cantemist_uima.cli import adapt, benchmark, cases, check, data, evaluate, export, reproduce, run, serve, train
from cantemist_uima.execution.start_up import reduce_garbage_collection

# A traceback's local variables would show patient text.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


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
    reduce_garbage_collection()


for command in (
    run.run,
    adapt.adapt,
    train.train,
    export.export,
    evaluate.evaluate,
    run.convert,
    check.check,
    serve.serve,
    reproduce.reproduce,
):
    app.command()(command)
app.add_typer(cases.app, name="cases")
app.add_typer(data.app, name="data")
app.add_typer(benchmark.app, name="benchmark")
