"""The rows that a table would hold, for a Python program."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cassis import Cas

from cantemist_uima.core.cas import offsets_of
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.typesystem import MENTION, TOKEN
from cantemist_uima.fields import RecordOptions, schema_of
from cantemist_uima.fields.base.schema import schema_with
from cantemist_uima.formats.tables.diagnosis import DOCUMENT_COLUMNS, document_row
from cantemist_uima.formats.tables.rows import FACT_COLUMNS, MENTION_COLUMNS, Row, fact_cells, mention_rows
from cantemist_uima.formats.tables.tumours import tumour_columns, tumour_row
from cantemist_uima.lang.wording import wording
from cantemist_uima.pipeline.registry import annotator_class
from cantemist_uima.pipeline.sources import Source
from cantemist_uima.records.conclusions import Conclusions, document_summary
from cantemist_uima.records.merging import patient_records
from cantemist_uima.records.patients import patient_key

_COLUMNS = {"mention": MENTION_COLUMNS, "document": DOCUMENT_COLUMNS | FACT_COLUMNS}


class Table(NamedTuple):
    #: Each with its type. A column of the input has `object`.
    columns: dict[str, type]
    rows: list[Row]


def table_of(
    sources: Iterable[Source], per: str, language: str, declarations: Sequence[str], tnm_edition: int
) -> Table:
    """`declarations` are the pipeline's own columns, which a table has even with no rows."""
    if per not in (known := [*_COLUMNS, "tumour"]):
        raise CantemistError(f"`per` cannot be '{per}'. {suggest(str(per), known)}")
    wording(language)
    options = RecordOptions(tnm_edition)
    columns = dict(_COLUMNS.get(per) or tumour_columns(schema_with(*declarations)))
    rows = tumour_rows(_summaries(sources), language, options) if per == "tumour" else []
    for source in sources if per != "tumour" else ():
        if not offsets_of(source.cas, TOKEN) and source.cas.select(MENTION):
            _split_sentences(source)
        kept = dict(zip(list(fact_cells(source.cas, _COLUMNS[per]))[len(FACT_COLUMNS) :], source.kept, strict=False))
        found = mention_rows(source.cas, source.name) if per == "mention" else [diagnosis_row(source.cas, source.name)]
        rows += [row | kept for row in found]
        columns |= dict.fromkeys(kept, object)
    columns |= {name: object for row in rows for name in row if name not in columns}
    return Table(columns, [dict.fromkeys(columns) | row for row in rows])


def diagnosis_row(cas: Cas, name: str) -> Row:
    return document_row(cas, name, Conclusions(cas, name).diagnosis)


def tumour_rows(
    summaries: Sequence[Mapping[str, Any]], language: str = "en", options: RecordOptions | None = None
) -> list[Row]:
    """The table of the patients whose documents these are."""
    schema = schema_of(summaries)
    return [tumour_row(record, language, schema) for record in patient_records(summaries, options or RecordOptions())]


def _summaries(sources: Iterable[Source]) -> list[dict[str, Any]]:
    summaries = [document_summary(source.cas, source.name) for source in sources]
    # A row that is repeated is one document, sent twice.
    distinct = {(patient_key(summary["patient"]), summary["document"], summary["digest"]) for summary in summaries}
    names = Counter((patient, name) for patient, name, _ in distinct)
    if repeated := [name for (_, name), count in names.items() if count > 1]:
        raise CantemistError(f"Two documents are called '{repeated[0]}'. Give id_column, or reset the frame's index.")
    return summaries


def _split_sentences(source: Source) -> None:
    """A row quotes its sentence, even where the pipeline has no tokenizer."""
    kind = annotator_class("tokenizer")
    tokenizer = kind("tokenizer", kind.params_class())
    tokenizer.load(None)
    tokenizer.process([source.cas])
