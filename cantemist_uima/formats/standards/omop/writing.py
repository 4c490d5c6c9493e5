"""The folder of tables, and the list of what they could not take."""

import csv
from collections import Counter
from pathlib import Path

from cantemist_uima.core.progress import log
from cantemist_uima.fields import Omop, Schema
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.standards.omop.athena import Vocabulary, read_vocabulary
from cantemist_uima.formats.standards.omop.rows import NO_BIRTH_YEAR, NO_NOTE_DATE, NO_TUMOUR_DATE, Rows
from cantemist_uima.formats.standards.omop.tables import Tables
from cantemist_uima.formats.summaries import Summaries
from cantemist_uima.formats.tables.writing import csv_cell

LEFT_OUT_FILE = "left_out.tsv"


def write_omop(out: Path, summaries: Summaries, options: WriteOptions) -> None:
    settings = options.standards
    vocabulary = _vocabulary(settings.omop_vocabulary, summaries.schema)
    causes: Counter[str] = Counter()
    with Tables(out) as tables, (out / LEFT_OUT_FILE).open("w", encoding="utf-8", errors="replace", newline="") as file:
        listing = csv.writer(file, "excel-tab")
        listing.writerow(("patient", "item", "cause"))

        def leave_out(patient: str, item: str, cause: str) -> None:
            causes[cause] += 1
            listing.writerow(csv_cell(cell, for_excel=False) for cell in (patient, item, cause))

        rows = Rows(tables, vocabulary, summaries.schema, settings.omop_placeholder_year, leave_out)
        for patient in summaries.patients():
            rows.add(patient)
    if not causes:
        (out / LEFT_OUT_FILE).unlink()
    if causes[NO_BIRTH_YEAR]:
        log.warning(
            "Patients left out, since OMOP requires a year of birth and they have none: %d. They are listed in "
            "left_out.tsv. Give their dates with --birth-date-column, or keep them with --omop-placeholder-year",
            causes[NO_BIRTH_YEAR],
        )
    if undated := causes[NO_NOTE_DATE] + causes[NO_TUMOUR_DATE]:
        log.warning(
            "Documents and tumours left out, since OMOP requires a date and they have none: %d. They are listed in "
            "left_out.tsv. Give their dates with --date-column, or keep them with --omop-placeholder-year",
            undated,
        )


def _vocabulary(path: str | None, schema: Schema) -> Vocabulary:
    if not path:
        log.info("Every concept id is 0. To fill them in, name your Athena download with --omop-vocabulary")
        return Vocabulary()
    declared = (one for _, place in schema.placed(Omop) for one in (place.concept, *place.values.values()) if one)
    return read_vocabulary(Path(path), declared)
