"""One patient's rows: the person, their notes and mentions, and each case with its values."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from cantemist_uima import __version__
from cantemist_uima.core.labels import AGE, MORPHOLOGY, SITE
from cantemist_uima.fields import Concept, Omop, Schema
from cantemist_uima.formats.standards.omop import athena
from cantemist_uima.formats.standards.omop.tables import Tables
from cantemist_uima.formats.standards.records import Value, filings, is_case, of_patient, placed_values
from cantemist_uima.formats.summaries import Patient
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.records.patients import replaces
from cantemist_uima.records.record import Record

NO_BIRTH_YEAR, NO_NOTE_DATE, NO_TUMOUR_DATE = "no year of birth", "document with no date", "tumour with no date"
_REPLACED = "replaced by a later version"
_GENDERS = {"female": Concept(athena.GENDER, "F"), "male": Concept(athena.GENDER, "M")}
_EVENT_FIELDS = {"measurement": "meas_event_field_concept_id", "observation": "obs_event_field_concept_id"}
#: Characters of a snippet on each side of its mention.
_SNIPPET_REACH = 80
#: Of "8500/3". A mention's code may go on with a grade.
_CODE_LENGTH = 6


@dataclass
class Rows:
    tables: Tables
    vocabulary: athena.Vocabulary
    schema: Schema
    #: Stands for a year of birth or a date that is unknown. Without it, such rows are left out.
    placeholder_year: int | None
    #: Takes the patient, the document or tumour, and the cause.
    leave_out: Callable[[str, str, str], None]
    _today: date = field(default_factory=date.today)

    def add(self, patient: Patient) -> None:
        if not (person := self._person(patient)):
            self.leave_out(patient.id, "", NO_BIRTH_YEAR)
            return
        days = self._notes(person, patient)
        for record in filter(is_case, patient.records):
            days += self._case(person, patient, record)
        if days := [day for day in days if day != self._placeholder] or days:
            self.tables.add(
                "observation_period",
                person_id=person,
                observation_period_start_date=min(days),
                observation_period_end_date=max(days),
                period_type_concept_id=self.vocabulary.if_known(athena.EHR),
            )

    @property
    def _placeholder(self) -> str | None:
        return _day(str(self.placeholder_year)) if self.placeholder_year else None

    def _person(self, patient: Patient) -> int | None:
        born = of_patient(patient, "birth_date") or _year_by_age(patient) or self.placeholder_year
        if not born:
            return None
        sex = of_patient(patient, "sex")
        gender = self.vocabulary[_GENDERS.get(sex)]
        parts = zip(("year_of_birth", "month_of_birth", "day_of_birth"), map(int, str(born).split("-")), strict=False)
        return self.tables.add(
            "person",
            **dict(parts),
            person_source_value=patient.id,
            gender_concept_id=gender.standard,
            gender_source_value=sex,
            gender_source_concept_id=gender.source,
            race_concept_id=0,
            ethnicity_concept_id=0,
        )

    def _notes(self, person: int, patient: Patient) -> list[str]:
        """Returns their dates."""
        days, filed = [], filings(patient)
        for filing, document in zip(filed, patient.documents, strict=True):
            if filing.facts.report and any(replaces(other, filing) for other in filed):
                self.leave_out(patient.id, filing.document, _REPLACED)
            elif day := filing.facts.date or self._placeholder:
                days.append(day)
                note = self.tables.add(
                    "note",
                    person_id=person,
                    note_date=day,
                    note_type_concept_id=self.vocabulary.if_known(athena.EHR),
                    note_class_concept_id=0,
                    note_title=filing.document,
                    # A loader takes an empty cell for NULL.
                    note_text=document["text"] or " ",
                    encoding_concept_id=self.vocabulary.if_known(athena.UTF_8),
                    language_concept_id=0,
                    note_source_value=filing.document,
                )
                for mention in document["mentions"]:
                    self._mention(note, document["text"], mention)
            else:
                self.leave_out(patient.id, filing.document, NO_NOTE_DATE)
        return days

    def _mention(self, note: int, text: str, mention: Row) -> None:
        begin, end, code = mention["begin"], mention["end"], mention["code"]
        is_icdo = code and mention["label"] in (MORPHOLOGY, SITE)
        ids = self.vocabulary[Concept(athena.ICDO3, code[:_CODE_LENGTH]) if is_icdo else None]
        is_absent = mention["negated"] or mention["uncertain"] or mention["subject"] not in (None, "patient")
        modifiers = {
            "Negation": mention["negated"],
            "Subject": mention["subject"],
            "Uncertain": mention["uncertain"],
            "History": mention["historical"],
            **{name.title(): mention[name] or None for name in ("label", "code", "value", "section")},
        }
        self.tables.add(
            "note_nlp",
            note_id=note,
            snippet=text[max(0, begin - _SNIPPET_REACH) : end + _SNIPPET_REACH],
            offset=begin,
            lexical_variant=text[begin:end] or " ",
            note_nlp_concept_id=ids.standard,
            note_nlp_source_concept_id=ids.source,
            nlp_system=f"cantemist-uima {__version__}",
            nlp_date=self._today,
            term_exists="N" if is_absent else None if mention["negated"] is None else "Y",
            term_temporal="past" if mention["historical"] else None,
            term_modifiers=";".join(f"{name}={_word(one)}" for name, one in modifiers.items() if one is not None),
        )

    def _case(self, person: int, patient: Patient, record: Record) -> list[str]:
        """Returns the dates of its rows."""
        code = "{histology}/{behaviour}-{site}".format_map(_Parts(record.values))
        if not (start := _day(record.values.get("incidence_date") or record.date) or self._placeholder):
            self.leave_out(patient.id, code, NO_TUMOUR_DATE)
            return []
        ids = self.vocabulary[Concept(athena.ICDO3, code)]
        condition = self.tables.add(
            "condition_occurrence",
            person_id=person,
            condition_concept_id=ids.standard_in("Condition"),
            condition_start_date=start,
            condition_type_concept_id=self.vocabulary.if_known(athena.NLP),
            condition_source_value=code,
            condition_source_concept_id=ids.source,
            condition_status_source_value=record.status,
        )
        values = [one._replace(date=one.date or start) for one in placed_values(record, patient, self.schema, Omop)]
        for value in values:
            self._value(person, condition, value)
        return [start, *filter(None, (value.date for value in values))]

    def _value(self, person: int, condition: int, value: Value[Omop]) -> None:
        table, vocabulary = value.place.place, self.vocabulary
        ids = vocabulary[value.place.concept]
        cells = {
            "person_id": person,
            f"{table}_concept_id": ids.standard_in(table.title()),
            f"{table}_date": value.date,
            f"{table}_type_concept_id": vocabulary.if_known(athena.NLP),
            f"{table}_source_value": value.field.column,
            f"{table}_source_concept_id": ids.source,
            f"{table}_event_id": condition,
            _EVENT_FIELDS[table]: vocabulary.if_known(athena.CONDITION_ID_FIELD),
            "value_source_value": value.text,
        }
        if value.is_number:
            cells["value_as_number"] = value.text
        else:
            cells["value_as_concept_id"] = vocabulary[value.place.values.get(value.text)].standard
            cells |= {"value_as_string": value.text} if table == "observation" else {}
        if value.unit:
            unit = vocabulary[Concept(athena.UCUM, value.unit)]
            cells |= {"unit_concept_id": unit.standard, "unit_source_value": value.unit}
        self.tables.add(table, **cells)


class _Parts(dict[str, Any]):
    def __missing__(self, column: str) -> str:
        """As the vocabulary ICDO3 writes an unknown part of a code."""
        return "NULL"


def _year_by_age(patient: Patient) -> int | None:
    """It may be a year late. An age is of its document's date, or of the incidence date if a person gave it."""
    summaries = [document["tumours"] for document in patient.documents if document["tumours"]["date"]]
    stated = [
        (one["date"], age.get("value")) for one in summaries for age in one["observations"] if age["label"] == AGE
    ]
    for record in sorted(patient.records, key=lambda record: "age" not in record.set_by_person):
        if (age := record.values.get("age", record.patient_values.get("stated_age"))) is None:
            continue
        days = [] if "age" in record.set_by_person else [day for day, value in stated if value == str(age)]
        if day := min(days, default=None) or record.values.get("incidence_date") or record.date:
            return int(day[:4]) - int(age)
    return None


def _day(known: str | None) -> str | None:
    """A year or a month stands for its first day."""
    return known and f"{known}-01-01"[:10]


def _word(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
