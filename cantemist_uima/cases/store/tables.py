"""All the tables of one open file, and the settings that its records follow."""

from collections.abc import Mapping, Sequence
from typing import Any

from cantemist_uima.cases.store.case_rows import CaseRows
from cantemist_uima.cases.store.database import Database
from cantemist_uima.cases.store.documents import Documents
from cantemist_uima.cases.store.history import History
from cantemist_uima.cases.store.patients import Patients
from cantemist_uima.fields import RecordOptions, Schema, schema_of


class Tables:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.patients, self.documents = Patients(database), Documents(database)
        self.cases, self.history = CaseRows(database), History(database)

    def schema(self, summaries: Sequence[Mapping[str, Any]] = ()) -> Schema:
        return schema_of([{"fields": self.database.setting("fields", ())}, *summaries])

    def patient_columns(self) -> set[str]:
        """A correction to one of these holds for all of a patient's cases."""
        return {field.column for field in self.schema().columns if field.of_patient and not field.is_derived}

    def kept_columns(self) -> list[str]:
        return list(self.database.setting("kept columns", ()))

    def declare(self, summaries: Sequence[Mapping[str, Any]]) -> None:
        """Notes the user's own fields, and the columns kept from the input, that these documents bring."""
        kept = (heading for summary in summaries for heading in summary["kept"])
        self.database.set("fields", self.schema(summaries).declarations)
        self.database.set("kept columns", list(dict.fromkeys([*self.kept_columns(), *kept])))

    def options(self) -> RecordOptions:
        return RecordOptions(**self.database.setting("record options", {}))
