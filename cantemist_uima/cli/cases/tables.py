"""`cases export`, `cases import` and `cases summary`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cantemist_uima.cli.cases.opening import Language, Pipeline, RegistryFile, Who, name_of, opened
from cantemist_uima.cli.groups import with_option_groups
from cantemist_uima.cli.writing import OUTPUT, Writing
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log

if TYPE_CHECKING:
    from cantemist_uima.cases import Filter

Statuses = Annotated[
    list[str] | None,
    Option("--status", metavar="STATUS", help="Only new, checked, rejected or changed cases. Repeatable."),
]
Where = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=VALUE", help="Only such cases, as site=C34, year=2024 or age=40..60. Repeatable."),
]


@with_option_groups
def export(
    *,
    registry: RegistryFile,
    output: Annotated[Path, OUTPUT],
    statuses: Statuses = None,
    where: Where = None,
    writing: Writing,
) -> None:
    """Write the cases: as a workbook or CSV file to edit and import, as jsonl or parquet, or in a standard."""
    with opened(registry, writing.language, output) as file:
        from cantemist_uima.cases.export import export

        count = export(file, output, writing.options(output), _filter(statuses, where), writing.overwrite)
        log.info("Cases: %s. Output: %s", f"{count:,}", output)


def import_table(
    registry: RegistryFile,
    table: Annotated[Path, Argument(metavar="TABLE", help="An exported workbook or CSV file, edited.")],
    who: Who = None,
    language: Language = "en",
    pipeline: Pipeline = None,
) -> None:
    """Take the edited cells and statuses of an exported table. If one is wrong, nothing is taken."""
    with opened(registry, language, pipeline=pipeline) as file:
        from cantemist_uima.cases import importing
        from cantemist_uima.cases.phrases import phrase

        imported = importing.import_table(file, table, name_of(who))
        for warning in imported.warnings:
            log.warning("%s, %s", table, warning.text(language.lower()))
        log.info("%s", phrase(language.lower(), "workbook", "imported", **vars(imported)))


def summary(
    registry: RegistryFile,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="An .xlsx file with charts, or .csv, .json or .txt.")
    ] = None,
    statuses: Statuses = None,
    where: Where = None,
    language: Language = "en",
) -> None:
    """Count the cases, and show how often people changed each field."""
    with opened(registry, language, output) as file:
        from cantemist_uima.cases.summary_files import summary_text, write_summary

        counted, language = file.summary(_filter(statuses, where)), language.lower()
        if output:
            write_summary(output, counted, file.schema, language)
            log.info("Output: %s", output)
        else:
            encoding = sys.stdout.encoding or "utf-8"
            text = summary_text(counted, file.schema, language, "█" if "█".encode(encoding, "ignore") else "#")
            print(text.encode(encoding, "replace").decode(encoding))


def _filter(statuses: list[str] | None, where: list[str] | None) -> "Filter":
    from cantemist_uima.cases import Filter

    if wrong := [item for item in where or () if "=" not in item]:
        raise CantemistError(f"--where {wrong[0]}: write it as COLUMN=VALUE, such as site=C34.")
    pairs = [(column.strip(), value.strip()) for column, _, value in (item.partition("=") for item in where or ())]
    return Filter.parse([*(("status", status) for status in statuses or ()), *pairs])
