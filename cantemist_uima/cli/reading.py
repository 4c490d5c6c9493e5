"""The options that say how to read the input. Each sets the field of `ReadOptions` that has its name."""

import codecs
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cantemist_uima.cli.options import one_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.formats.options import Layer, ReadOptions

_option = partial(Option, rich_help_panel="Reading")
_column = partial(_option, metavar="NAME")

Encoding = Annotated[str | None, _option(help="Encoding of text, CSV and HL7 files. By default, each file's own.")]
PatientColumn = Annotated[str | None, _column(help="A table's column of patients' ids.")]
TextLanguage = Annotated[
    str | None, _option(metavar="es|en", help="The texts' language. By default, each one's is identified.")
]
Sheet = Annotated[str | None, _option(help="A workbook's sheet, by name or number.")]


@dataclass(frozen=True)
class CorpusReading:
    """For every command that reads annotated documents."""

    encoding: Encoding = None
    typesystems: Annotated[
        list[Path] | None, _option("--typesystem", metavar="FILE", help="Type system of XMI input. Repeatable.")
    ] = None
    drop_undeclared: Annotated[
        bool, _option("--drop-undeclared", help="Drop and list what no type system declares.")
    ] = False
    view: Annotated[str | None, _option(help="The CAS view that holds the text.")] = None
    user: Annotated[
        str | None, _option(help="Read this annotator's work in an INCEpTION project, not the curated.")
    ] = None
    layer: Annotated[str | None, _option("--layer", help="Layer that holds the mentions.")] = None
    label_feature: Annotated[str | None, _option(help="Its feature with the label.")] = None
    code_feature: Annotated[str | None, _option(help="Its feature with the code.")] = None

    def options(self) -> ReadOptions:
        given = {f.name: getattr(self, f.name, None) for f in fields(ReadOptions)}
        checked: dict[str, Any] = {
            "encoding": self.encoding and _codec_name(self.encoding),
            "typesystems": tuple(map(_typesystem, self.typesystems or ())),
            "layer": Layer(self.layer, self.label_feature, self.code_feature),
        }
        return ReadOptions(**{name: _frozen(value) for name, value in given.items() if value is not None} | checked)


@dataclass(frozen=True)
class Reading(CorpusReading):
    """For the commands that also read a hospital's exports."""

    text_columns: Annotated[
        list[str] | None, _column("--text-column", help="A table's column of texts. Several are joined in order.")
    ] = None
    id_column: Annotated[str | None, _column(help="A table's column of ids.")] = None
    patient_column: PatientColumn = None
    date_column: Annotated[str | None, _column(help="A table's column of documents' dates.")] = None
    sex_column: Annotated[str | None, _column(help="A table's column of patients' sexes.")] = None
    birth_date_column: Annotated[str | None, _column(help="A table's column of dates of birth.")] = None
    date_order: Annotated[
        str | None, _option(metavar="dmy|mdy", help="Day or month first. By default, as the file's dates show.")
    ] = None
    patient_from: Annotated[
        str, _option(metavar="header|folder|name|none", help="Where a text, PDF or Word file names its patient.")
    ] = "header"
    name_pattern: Annotated[
        str | None, _option(metavar="PATTERN", help="What files' names hold, such as '{patient}_{date}_*'.")
    ] = None
    index: Annotated[str | None, _option(metavar="TABLE", help="A table with each file's name, patient and date.")] = (
        None
    )
    keep_columns: Annotated[
        list[str] | None, _column("--keep-column", help="Copy a column to the output. Repeatable.")
    ] = None
    sheet: Sheet = None
    join_rows: Annotated[bool, _option("--join-rows", help="Rows that share an id are parts of one note.")] = False
    markup: Annotated[
        str | None, _option(metavar="html|none", help="html: take tags out of .txt files too. none: keep all markup.")
    ] = None
    reviewed: Annotated[bool, _option("--reviewed", help="The input's annotations are final: add none.")] = False
    text_language: TextLanguage = None

    def options(self) -> ReadOptions:
        markup = self.markup and one_of("--markup", self.markup, ("rtf", "html", "none"))
        order = self.date_order and one_of("--date-order", self.date_order, ("dmy", "mdy"))
        source = one_of("--patient-from", self.patient_from, ("header", "folder", "name", "none"))
        language = self.text_language and self.text_language.lower()
        return replace(super().options(), date_order=order, patient_from=source, markup=markup, text_language=language)

    def for_annotating(self) -> ReadOptions:
        """The options for a pipeline's run, which reads another tool's layer only if that is reviewed."""
        if (self.layer or self.label_feature or self.code_feature) and not self.reviewed:
            raise CantemistError("--layer, --label-feature and --code-feature go with --reviewed.")
        return self.options()


def _frozen(value: Any) -> Any:
    """The values of a repeatable option become a tuple, without repeats."""
    return tuple(dict.fromkeys(value)) if isinstance(value, list) else value


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise CantemistError(f"--encoding {encoding}: no such encoding. Try utf-8, cp1252 or utf-16.") from None
    return codecs.lookup(encoding).name


def _typesystem(path: Path) -> bytes:
    from cantemist_uima.formats.uima.xml import parse_typesystem

    description = path.read_bytes()
    try:
        parse_typesystem(description)
    except CantemistError as error:
        raise CantemistError(f"{path}: {error}") from None
    return description
