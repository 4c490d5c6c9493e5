"""The output formats: what each makes of one document, and what it writes when a run ends.

A format's own modules are imported where they are used, so that a short run does not wait for the others'.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cassis import Cas

from cantemist_uima.core.cas import text_of
from cantemist_uima.core.errors import CantemistError, DocumentError, suggest
from cantemist_uima.core.facts import facts_of
from cantemist_uima.core.files import write_text
from cantemist_uima.core.mentions import mentions
from cantemist_uima.fields.base.places import STANDARDS
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.folders import LAYER_FILE
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.summaries import Conclusions, Summaries
from cantemist_uima.formats.tables.coding import ranked_codes
from cantemist_uima.formats.tables.diagnosis import document_row
from cantemist_uima.formats.tables.outputs import finish_table, finish_workbook
from cantemist_uima.formats.tables.rows import mention_rows
from cantemist_uima.formats.uima.xml import typesystem_xml
from cantemist_uima.lang.wording import check_language


@dataclass(frozen=True)
class Rendered:
    #: Contents by extension.
    files: dict[str, str] = field(default_factory=dict)
    #: JSON data that `finish` needs of this document.
    summary: Any = None
    typesystem: str | None = None
    #: Whose document it is, where `finish` needs each patient's summaries together.
    patient: str | None = None


class Writer(NamedTuple):
    render: Callable[[Cas, Document, WriteOptions, Conclusions], Rendered]
    #: Of the files for each document. A table has none.
    extensions: tuple[str, ...] = ()
    #: Takes the output path and every document's summary.
    finish: Callable[[Path, Summaries, WriteOptions], None] = lambda out, summaries, options: None
    needs_tokens: bool = False
    #: `finish` needs only each patient's records, texts and mentions, so a registry file can be exported with it.
    of_records: bool = False
    #: The extensions of the files that `finish` writes, if they are a folder's only ones.
    folder_of: tuple[str, ...] = ()
    #: Those files refer to each other's rows, so none is replaced unless all can be.
    is_one_set: bool = False

    @property
    def is_table(self) -> bool:
        """Whether the output is one file, not a folder."""
        return not (self.extensions or self.folder_of)


def _xmi(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    from cantemist_uima.formats.uima.xmi_writer import write_xmi

    return Rendered({".xmi": write_xmi(cas, document.origin)}, typesystem=typesystem_xml(cas.typesystem))


def _json_cas(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    from cantemist_uima.formats.uima.json_cas import write_json_cas

    return Rendered({".json": write_json_cas(cas)})


def _conll(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    from cantemist_uima.formats.conll import write_conll

    return Rendered({".conll": write_conll(cas, document.origin, options.conll_scores)})


def _ctakes(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    from cantemist_uima.formats.uima import ctakes

    xmi = ctakes.write_ctakes(cas, document.name, document.origin)
    return Rendered({".xmi": xmi}, typesystem=typesystem_xml(ctakes.output_typesystem(cas.typesystem)))


def _inception(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    from cantemist_uima.formats.uima import inception
    from cantemist_uima.formats.uima.inception_schema import layer_needs

    xmi = inception.write_inception(cas, document.origin)
    return Rendered({".xmi": xmi}, layer_needs(cas), typesystem_xml(inception.output_typesystem(cas.typesystem)))


def _finish_inception(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    from cantemist_uima.formats.uima.inception_schema import layers_json

    write_text(out / LAYER_FILE, layers_json(summaries))


def _brat(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    from cantemist_uima.formats.brat.configuration import declarations
    from cantemist_uima.formats.brat.writing import brat_files

    files = brat_files(cas, document.origin)
    return Rendered(files, declarations(files[".ann"]))


def _finish_brat(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    from cantemist_uima.formats.brat.configuration import CONFIGURATION_FILE, annotation_conf

    write_text(out / CONFIGURATION_FILE, annotation_conf(summaries))


def _html(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    from cantemist_uima.formats.report.results import document_report

    page, summary = document_report(cas, document.name, document.stem, options, found)
    return Rendered({".html": page}, summary, patient=_patient(cas, document))


def _finish_html(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    from cantemist_uima.formats.report.results import finish_report

    finish_report(out, summaries, options)


def _rows(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    if options.per_tumour:
        return Rendered(summary=found.for_patient, patient=_patient(cas, document))
    if options.per_document:
        return Rendered(summary=[document_row(cas, document.name, found.diagnosis)])
    return Rendered(summary=mention_rows(cas, document.name))


def _workbook(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    diagnosis = document_row(cas, document.name, found.diagnosis) if found.is_judged or options.per_document else None
    summary = found.for_patient | {"diagnosis": diagnosis, "mentions": mention_rows(cas, document.name)}
    return Rendered(summary=summary, patient=_patient(cas, document))


def _codes(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    return Rendered(summary=[{"document": document.name, "code": code} for code in ranked_codes(mentions(cas))])


def _tumours(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    if not found.has_tumours:
        raise DocumentError(f"its tumours have not been linked, which --to {options.format} needs. Run registry on it.")
    return Rendered(summary=found.for_patient, patient=_patient(cas, document))


def _omop(cas: Cas, document: Document, options: WriteOptions, found: Conclusions) -> Rendered:
    rendered = _tumours(cas, document, options, found)
    note = {"text": text_of(cas), "mentions": mention_rows(cas, document.name)}
    return replace(rendered, summary=rendered.summary | note)


def _finish_canreg5(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    from cantemist_uima.formats.standards.canreg5 import write_canreg5

    write_canreg5(out, summaries, options)


def _finish_omop(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    from cantemist_uima.formats.standards.omop.writing import write_omop

    write_omop(out, summaries, options)


def _finish_mcode(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    from cantemist_uima.formats.standards.mcode.bundles import write_mcode

    write_mcode(out, summaries, options)


def _patient(cas: Cas, document: Document) -> str:
    return facts_of(cas).patient or document.name


ROW_FORMATS = ("jsonl", "csv", "parquet")
WRITERS = {
    "xmi": Writer(_xmi, (".xmi",)),
    "json-cas": Writer(_json_cas, (".json",)),
    "text": Writer(lambda cas, document, options, found: Rendered({".txt": text_of(cas)}), (".txt",)),
    "brat": Writer(_brat, (".txt", ".ann"), _finish_brat),
    "conll": Writer(_conll, (".conll",), needs_tokens=True),
    "ctakes": Writer(_ctakes, (".xmi",), needs_tokens=True),
    "inception": Writer(_inception, (".xmi",), _finish_inception, needs_tokens=True),
    "html": Writer(_html, (".html",), _finish_html),
    "coding": Writer(_codes, finish=finish_table),
    **dict.fromkeys(ROW_FORMATS, Writer(_rows, finish=finish_table, needs_tokens=True)),
    "xlsx": Writer(_workbook, finish=finish_workbook, needs_tokens=True),
    "canreg5": Writer(_tumours, finish=_finish_canreg5, needs_tokens=True, of_records=True),
    "omop": Writer(
        _omop, finish=_finish_omop, needs_tokens=True, of_records=True, folder_of=(".csv",), is_one_set=True
    ),
    "mcode": Writer(_tumours, finish=_finish_mcode, needs_tokens=True, of_records=True, folder_of=(".json",)),
}


def writer_for(options: WriteOptions) -> Writer:
    if options.format not in WRITERS:
        raise CantemistError(f"--to {options.format}: there is no such format. {suggest(options.format, WRITERS)}")
    for flag, given, formats in (
        ("--per-document", options.per_document, [*ROW_FORMATS, "xlsx"]),
        ("--per-tumour", options.per_tumour, [*ROW_FORMATS, "xlsx", "html", *STANDARDS]),
        ("--plain-csv", options.plain_csv, ["csv"]),
        ("--conll-scores", options.conll_scores, ["conll"]),
    ):
        if given and options.format not in formats:
            raise CantemistError(f"{flag} goes with --to {' or '.join(formats)}.")
    if options.per_document and options.per_tumour:
        raise CantemistError(
            "Give --per-document or --per-tumour, not both. A workbook (-o NAME.xlsx) has both tables."
        )
    check_language(options.language)
    return WRITERS[options.format]
