"""The model's tables that are written: their columns in the model's order, and a CSV file for each."""

import csv
import hashlib
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

#: A number after a colon is the most characters that the column holds.
_COLUMNS = {
    "person": """person_id gender_concept_id year_of_birth month_of_birth day_of_birth birth_datetime race_concept_id
        ethnicity_concept_id location_id provider_id care_site_id person_source_value:50 gender_source_value:50
        gender_source_concept_id race_source_value race_source_concept_id ethnicity_source_value
        ethnicity_source_concept_id""",
    "observation_period": """observation_period_id person_id observation_period_start_date
        observation_period_end_date period_type_concept_id""",
    "note": """note_id person_id note_date note_datetime note_type_concept_id note_class_concept_id note_title:250
        note_text encoding_concept_id language_concept_id provider_id visit_occurrence_id visit_detail_id
        note_source_value:50 note_event_id note_event_field_concept_id""",
    "note_nlp": """note_nlp_id note_id section_concept_id snippet:250 offset lexical_variant:250 note_nlp_concept_id
        note_nlp_source_concept_id nlp_system nlp_date nlp_datetime term_exists term_temporal term_modifiers:2000""",
    "condition_occurrence": """condition_occurrence_id person_id condition_concept_id condition_start_date
        condition_start_datetime condition_end_date condition_end_datetime condition_type_concept_id
        condition_status_concept_id stop_reason provider_id visit_occurrence_id visit_detail_id
        condition_source_value:50 condition_source_concept_id condition_status_source_value:50""",
    "measurement": """measurement_id person_id measurement_concept_id measurement_date measurement_datetime
        measurement_time measurement_type_concept_id operator_concept_id value_as_number value_as_concept_id
        unit_concept_id range_low range_high provider_id visit_occurrence_id visit_detail_id
        measurement_source_value:50 measurement_source_concept_id unit_source_value:50 unit_source_concept_id
        value_source_value:50 measurement_event_id meas_event_field_concept_id""",
    "observation": """observation_id person_id observation_concept_id observation_date observation_datetime
        observation_type_concept_id value_as_number value_as_string:60 value_as_concept_id qualifier_concept_id
        unit_concept_id provider_id visit_occurrence_id visit_detail_id observation_source_value:50
        observation_source_concept_id unit_source_value:50 qualifier_source_value value_source_value:50
        observation_event_id obs_event_field_concept_id""",
}
_IDS = ("person_source_value", "note_source_value")
_DIGEST_LENGTH = 12


class Tables(ExitStack):
    """The open files. Rows are numbered from 1 as they are added."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._rows: Counter[str] = Counter()
        self._lengths: dict[str, int] = {}
        self._writers: dict[str, csv.DictWriter[str]] = {}
        for table, listed in _COLUMNS.items():
            columns = dict(column.partition(":")[::2] for column in listed.split())
            self._lengths |= {column: int(length) for column, length in columns.items() if length}
            stream = (folder / f"{table}.csv").open("w", encoding="utf-8", errors="replace", newline="")
            self._writers[table] = csv.DictWriter(self.enter_context(stream), list(columns))
            self._writers[table].writeheader()

    def add(self, table: str, **cells: object) -> int:
        """Returns the row's id."""
        self._rows[table] += 1
        row = {column: self._fitted(column, cell) if isinstance(cell, str) else cell for column, cell in cells.items()}
        self._writers[table].writerow({f"{table}_id": self._rows[table]} | row)
        return self._rows[table]

    def _fitted(self, column: str, text: str) -> str:
        """PostgreSQL refuses a NUL. An id that is cut ends in a digest, so that two ids stay different."""
        text, length = text.replace("\0", " "), self._lengths.get(column)
        if length and len(text) > length and column in _IDS:
            digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]
            return f"{text[: length - _DIGEST_LENGTH - 1]}~{digest}"
        return text[:length]
