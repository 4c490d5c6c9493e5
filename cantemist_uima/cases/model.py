"""What a registry hands out: cases, patients, documents and decisions."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from cantemist_uima.records.record import Record

T = TypeVar("T")


class Status(StrEnum):
    NEW = "new"
    CHECKED = "checked"
    REJECTED = "rejected"
    #: Documents have changed it since a person looked.
    CHANGED = "changed"


class Kind(StrEnum):
    """What a decision does. The comments name the keys of its details."""

    SET = "set"  # values, before, machine, flagged
    RESTORE = "restore"  # columns
    STATUS = "status"  # status, seen, flagged
    NOTE = "note"  # text
    ADD = "add"  # values, documents
    MERGE = "merge"  # into
    SPLIT = "split"  # into, moved, stayed, is_new
    JOIN = "join"  # into, name, into_name
    MOVE = "move"  # document, document_name, into, name, into_name
    UNDO = "undo"  # decision
    ERASE = "erase"


@dataclass(frozen=True)
class Decision:
    id: int
    who: str
    #: Local time with its offset, as in 2025-03-01T09:30:00+01:00.
    when: str
    kind: Kind
    case: int | None
    patient: int | None
    #: One on a case has the `version` that it was made on, and one from an edited table has its row's `token`.
    details: dict[str, Any]
    undone: bool = False


class Change(NamedTuple):
    """What the documents gave when a person checked or rejected the case, and what they give now."""

    column: str
    before: Any
    after: Any


class Note(NamedTuple):
    who: str
    when: str
    text: str


@dataclass
class Case:
    id: int
    #: Grows with each change, by a person or by documents.
    version: int
    status: Status
    patient: int
    #: With the corrections, and all that follows from them.
    record: Record
    #: Without them.
    machine: Record
    #: None is a value that a person cleared.
    corrections: dict[str, Any] = field(default_factory=dict)
    #: The status that a person last gave it.
    verdict: Status = Status.NEW
    changes: list[Change] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    #: No document mentions it any more. It stays because a person worked on it.
    is_orphan: bool = False
    merged_into: int | None = None


@dataclass(frozen=True)
class StoredDocument:
    id: int
    #: Unique in the registry. Evidence cites it.
    name: str
    patient: int
    date: str | None
    text: str
    #: As `mention_rows` gives them.
    mentions: list[dict[str, Any]]
    #: As `document_summary` gives it.
    summary: dict[str, Any]


@dataclass(frozen=True)
class Patient:
    id: int
    name: str
    cases: list[Case]
    #: Oldest first.
    documents: list[StoredDocument]


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    total: int
    #: Of the cases that match, whatever statuses the filter asks for.
    counts: dict[Status, int] = field(default_factory=dict)
