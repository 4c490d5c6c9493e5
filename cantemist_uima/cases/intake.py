"""Files an arriving document: as new, as the amendment of a stored one, or as one that is there already.

Hospitals reuse ids, and a text that is replaced no longer counts. So in doubt, both documents are kept.
"""

import re
from collections.abc import Sequence
from enum import StrEnum

from cantemist_uima.cases.store.arrivals import Arrival
from cantemist_uima.cases.store.documents import Namesake
from cantemist_uima.cases.store.tables import Tables
from cantemist_uima.cases.upkeep.updater import CaseUpdater
from cantemist_uima.core.text import folded
from cantemist_uima.records.patients import patient_key, replaces

#: An amended text keeps at least this share of the shorter version's words.
_ALIKE, _NEARLY_THE_SAME = 0.6, 0.9
#: An id with fewer digits may be a row's number, which next month is another patient's.
_DIGITS_OF_A_REAL_ID = 4


class Outcome(StrEnum):
    NEW = "new"
    #: New, but a stored document has its id.
    RENAMED = "renamed"
    AMENDED = "amended"
    KNOWN = "known"


class Intake:
    """Make one for each call of `add_documents`."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._documents = tables, tables.documents
        # Two rows of one file are two documents, whatever their ids. The list is on disk, so that memory stays flat.
        tables.database.run("DROP TABLE IF EXISTS temp.seen")
        tables.database.run("CREATE TEMP TABLE seen (document, source, PRIMARY KEY (document, source)) WITHOUT ROWID")
        #: The inputs that use ids of other patients' documents.
        self._reusing_ids: set[str] = set()
        self._patients: set[int] = set()
        self._refiled: set[int] = set()

    def is_known(self, digest: str, source: str) -> bool:
        if document := self._documents.with_digest(digest):
            self._mark_seen(document, source)
        return bool(document)

    def file_all(self, arrivals: Sequence[Arrival]) -> list[Outcome]:
        """Stores them, and recomputes the cases of their patients."""
        self._reusing_ids |= {arrival.source for arrival in arrivals if self._has_another_patients_id(arrival)}
        self._patients, self._refiled = set(), set()
        outcomes = [Outcome.KNOWN if self.is_known(one.digest, one.source) else self._file(one) for one in arrivals]
        self._tables.declare([arrival.annotated.summary for arrival in arrivals])
        updater = CaseUpdater(self._tables)
        for patient in sorted(self._refiled):
            updater.refile([patient])
        updater.refresh_each(self._patients)
        return outcomes

    def _mark_seen(self, document: int, source: str) -> None:
        self._tables.database.run("INSERT OR IGNORE INTO seen VALUES (?, ?)", document, source)

    def _was_seen(self, document: int, source: str) -> bool:
        return bool(
            self._tables.database.value("SELECT 1 FROM seen WHERE (document, source) = (?, ?)", document, source)
        )

    def _has_another_patients_id(self, arrival: Arrival) -> bool:
        if arrival.source in self._reusing_ids or not arrival.annotated.filing.facts.patient:
            return False
        namesakes = self._documents.namesakes(arrival.label)
        return any(old.filing.facts.patient and not _same_patient(arrival, old) for old in namesakes)

    def _file(self, arrival: Arrival) -> Outcome:
        new, namesakes = arrival.annotated.filing, self._documents.namesakes(arrival.label)
        versions = [old for old in namesakes if self._is_version(arrival, old)]
        old = max(versions, key=lambda old: (_shared_words(arrival.annotated.text, old.text), old.id), default=None)
        if old is None:
            document, outcome = self._add(arrival), Outcome.RENAMED if namesakes else Outcome.NEW
        elif self._is_outdated(arrival, old):
            document, outcome = old.id, Outcome.KNOWN
        else:
            self._amend(old, arrival)
            is_same = old.text == arrival.annotated.text and old.filing.facts == new.facts
            document, outcome = old.id, Outcome.KNOWN if is_same else Outcome.AMENDED
        self._documents.remember(arrival.digest, document)
        self._mark_seen(document, arrival.source)
        self._patients.add(self._documents.patient_of(document))
        return outcome

    def _is_version(self, arrival: Arrival, old: Namesake) -> bool:
        new = arrival.annotated.filing
        if new.facts.report and old.filing.facts.report:
            return replaces(new, old.filing) or replaces(old.filing, new)
        if self._was_seen(old.id, arrival.source):
            return False
        dates = new.facts.date, old.filing.facts.date
        is_same_text, dates_agree = new.digest == old.filing.digest, dates[0] == dates[1] or None in dates
        if bool(new.facts.patient) != bool(old.filing.facts.patient):
            # One of the two was added without its patient.
            return is_same_text and dates_agree
        if not _same_patient(arrival, old):
            return False
        shared, has_real_id = _shared_words(arrival.annotated.text, old.text), _has_real_id(arrival)
        is_same_file = not arrival.is_row and arrival.source == old.source
        if not new.facts.patient:
            return dates_agree and (is_same_text or (shared >= _ALIKE and (has_real_id or is_same_file)))
        if arrival.source in self._reusing_ids or not _is_own_id(arrival):
            return (is_same_text and dates_agree) or (bool(dates[0]) and dates[0] == dates[1] and shared >= _ALIKE)
        if dates_agree:
            return is_same_text or arrival.is_row or has_real_id or (is_same_file and shared >= _ALIKE)
        # A later text that differs throughout is an addendum, which shares the report's number.
        return is_same_text or (arrival.is_row and shared >= (_ALIKE if has_real_id else _NEARLY_THE_SAME))

    def _is_outdated(self, arrival: Arrival, old: Namesake) -> bool:
        new, text = arrival.annotated.filing, arrival.annotated.text
        if new.facts.report and old.filing.facts.report:
            return replaces(old.filing, new)
        lacks_patient = bool(old.filing.facts.patient) and not new.facts.patient
        return lacks_patient or text in self._documents.earlier_texts(old.id)

    def _add(self, arrival: Arrival) -> int:
        name, written = self._documents.free_name(arrival.label), arrival.annotated.filing.facts.patient
        patient = self._patient(written) if written else self._tables.patients.add(name, stands_alone=True)
        return self._documents.add(arrival, name, patient, self._tables.patients.resolve(patient))

    def _amend(self, old: Namesake, arrival: Arrival) -> None:
        self._documents.amend(old.id, arrival)
        if (written := arrival.annotated.filing.facts.patient) and not old.filing.facts.patient:
            self._documents.refile(old.id, self._patient(written))
            self._refiled.add(self._documents.patient_of(old.id))

    def _patient(self, written: str) -> int:
        return self._tables.patients.with_id(written) or self._tables.patients.add(written)


def _is_own_id(arrival: Arrival) -> bool:
    """Not one that we made up for a row, and not the patient's id."""
    patient = arrival.annotated.filing.facts.patient or ""
    return not arrival.is_numbered and patient_key(arrival.label) != patient_key(patient)


def _has_real_id(arrival: Arrival) -> bool:
    return _is_own_id(arrival) and sum(map(str.isdigit, arrival.label)) >= _DIGITS_OF_A_REAL_ID


def _same_patient(arrival: Arrival, old: Namesake) -> bool:
    return patient_key(arrival.annotated.filing.facts.patient or "") == patient_key(old.filing.facts.patient or "")


def _shared_words(one: str, other: str) -> float:
    first, second = ({folded(word) for word in re.findall(r"\w+", text)} for text in (one, other))
    return len(first & second) / (min(len(first), len(second)) or 1)
