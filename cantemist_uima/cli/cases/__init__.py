"""`cases`: the commands of a registry file."""

from typer import Typer

from cantemist_uima.cli.cases import decisions, documents, review, tables

app = Typer(help="Keep a registry in one file: add each month, review, correct and export.", no_args_is_help=True)
app.command()(documents.add)
app.command()(review.review)
app.command()(tables.export)
app.command("import")(tables.import_table)
app.command()(tables.summary)
for command in (decisions.history, decisions.undo, documents.reread, decisions.erase):
    app.command()(command)
