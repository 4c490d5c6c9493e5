"""What a writer is handed: for each document, and when a run ends."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from cantemist_uima.fields import Schema
from cantemist_uima.records.record import MainDiagnosis, Record


class Conclusions(Protocol):
    """What has been concluded from one document. `records.conclusions` explains each part."""

    @property
    def schema(self) -> Schema: ...
    @property
    def is_judged(self) -> bool: ...
    @property
    def has_tumours(self) -> bool: ...
    @property
    def for_patient(self) -> dict[str, Any]: ...
    @property
    def summary(self) -> dict[str, Any]: ...
    @property
    def records(self) -> list[Record]: ...
    @property
    def diagnosis(self) -> MainDiagnosis: ...


class Patient(NamedTuple):
    id: str
    #: There are none after a pipeline that finds no tumours.
    records: list[Record]
    #: The writer's own summary of each of the patient's documents, oldest first.
    documents: list[Any]


class Summaries(Protocol):
    """It lies on disk, and may be read more than once."""

    @property
    def schema(self) -> Schema:
        """The fields of the records."""

    def __iter__(self) -> Iterator[Any]:
        """Each document's summary, in input order."""

    def patients(self) -> Iterator[Patient]:
        """In order of id. Each document's summary must include its `Conclusions.for_patient`."""

    def failures(self) -> Iterator[tuple[str, str, str]]:
        """The name, the origin and the cause of each document that failed."""
