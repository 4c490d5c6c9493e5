"""All that is concluded from one annotated document. Writers are handed this, and conclude nothing themselves."""

from functools import cached_property
from typing import Any

from cassis import Cas

from cantemist_uima.core.facts import facts_of
from cantemist_uima.core.labels import SITE
from cantemist_uima.core.mentions import mentions
from cantemist_uima.fields import Observation, RecordOptions, Schema, Summary, schema_in
from cantemist_uima.lang.identification import unread_language
from cantemist_uima.oncology.tumour import Reason
from cantemist_uima.records.diagnosis import main_diagnosis
from cantemist_uima.records.linking.structures import Linked, has_been_linked, linked_tumours, relinked_tumours
from cantemist_uima.records.merging import patient_records
from cantemist_uima.records.patients import filing_of
from cantemist_uima.records.record import MainDiagnosis, Record


class Conclusions:
    """Each part is worked out when it is first asked for. With `relink`, stored tumours only give their corrections."""

    def __init__(
        self, cas: Cas, name: str, options: RecordOptions | None = None, per_tumour: bool = False, relink: bool = False
    ) -> None:
        self._cas, self._name, self._relink = cas, name, relink
        self._options, self._per_tumour = options or RecordOptions(), per_tumour

    @property
    def schema(self) -> Schema:
        return schema_in(self._cas)

    @cached_property
    def is_judged(self) -> bool:
        """Whether a context step has given each mention its status."""
        return all(mention.negated is not None for mention in mentions(self._cas))

    @cached_property
    def has_tumours(self) -> bool:
        """False after a pipeline that finds no sites, where every tumour would be an unknown primary."""
        is_asked_for = self._per_tumour or self._relink
        return is_asked_for or has_been_linked(self._cas) or (self.is_judged and bool(mentions(self._cas, SITE)))

    @property
    def for_patient(self) -> dict[str, Any]:
        """The part of a writer's summary from which its `Summaries.patients` are made, with or without tumours."""
        if self.has_tumours:
            return {"tumours": self.summary}
        return {"tumours": None, "whose": self._whose}

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `patient_records` needs of the document, as JSON data."""
        facts, linked = facts_of(self._cas), self._linked
        places = {number: place for place, number in enumerate(linked.tumours, 1)}
        summary = Summary(
            self._name,
            facts.date,
            list(linked.tumours.values()),
            [_owned_by(one, one.tumour and places.get(one.tumour)) for one in linked.observations],
            **linked.about,
            sex=facts.sex,
            birth_date=facts.birth_date,
            review=[Reason.OTHER_LANGUAGE] if unread_language(self._cas) else [],
            kept=facts.kept([field.column for field in self.schema.columns]),
            fields=self.schema.declarations,
        )
        return summary.to_json() | self._whose

    @cached_property
    def records(self) -> list[Record]:
        """As they would be if the patient had no other document."""
        return patient_records([self.summary], self._options)

    @cached_property
    def diagnosis(self) -> MainDiagnosis:
        return main_diagnosis(self._cas, list(self._linked.tumours.values()) if self.has_tumours else None)

    @property
    def _whose(self) -> dict[str, Any]:
        return filing_of(self._cas, self._name).for_summary()

    @cached_property
    def _linked(self) -> Linked:
        return relinked_tumours(self._cas) if self._relink else linked_tumours(self._cas)


def _owned_by(finding: Observation, tumour: int | None) -> Observation:
    return finding if finding.tumour == tumour else finding._replace(tumour=tumour)


def document_summary(cas: Cas, name: str) -> dict[str, Any]:
    """What `patient_records` needs of one document, as JSON data."""
    return Conclusions(cas, name).summary
