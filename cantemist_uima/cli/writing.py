"""The options that say how to write the output. Each sets the field of `WriteOptions` that has its name."""

from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cantemist_uima.cli.options import one_of
from cantemist_uima.cli.standards import Standards
from cantemist_uima.cli.suffixes import format_of
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.lang import LANGUAGES

_FORMATS = (
    "xmi, json-cas, brat, conll, text, ctakes, inception, html; a standard: canreg5, omop, mcode; "
    "or a table: csv, xlsx, parquet, jsonl, coding."
)
_option = partial(Option, rich_help_panel="Writing")

OUTPUT = Option("--output", "-o", metavar="OUT", help="A folder, or a table's file.")


@dataclass(frozen=True)
class Writing(Standards):
    """For every command that writes tumour records."""

    to: Annotated[str | None, _option(metavar="FORMAT", help=f"{_FORMATS} A table's ending implies it.")] = None
    plain_csv: Annotated[bool, _option("--plain-csv", help="Commas and decimal points, for programs, not Excel.")] = (
        False
    )
    language: Annotated[str, _option(metavar="en|es", help="Language of labels, headings and review reasons.")] = "en"
    overwrite: Annotated[bool, _option("--overwrite", help="Replace files that were edited or are not ours.")] = False

    def options(self, out: Path, default_format: str | None = None) -> WriteOptions:
        given = {f.name: getattr(self, f.name) for f in fields(WriteOptions) if hasattr(self, f.name)}
        checked: dict[str, Any] = {
            "language": one_of("--language", self.language, LANGUAGES),
            "format": format_of(out, self.to, default_format),
            "standards": self.standard_options(),
        }
        return WriteOptions(**given | checked)


@dataclass(frozen=True)
class DocumentWriting(Writing):
    """For the commands that can also write documents and mentions."""

    per_document: Annotated[bool, _option("--per-document", help="One row for each document.")] = False
    per_tumour: Annotated[bool, _option("--per-tumour", help="One row for each tumour of each patient.")] = False
    tnm_edition: Annotated[int, _option(min=7, max=8, metavar="7|8", help="Of the derived T, N, M and stage.")] = 8
    conll_scores: Annotated[bool, _option("--conll-scores", help="Add a third column of scores.")] = False
