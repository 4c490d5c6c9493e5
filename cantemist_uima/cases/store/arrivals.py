"""A document on its way into the file."""

from dataclasses import dataclass
from typing import Any

from cantemist_uima.records.patients import Filing


@dataclass(frozen=True)
class Annotated:
    """What a worker makes of one document."""

    text: str
    filing: Filing
    summary: dict[str, Any]
    mentions: list[dict[str, Any]]
    #: The words that occur only in mentions which are negated, or are about someone else.
    denied_words: str


@dataclass(frozen=True)
class Arrival:
    """An annotated document, and where it came from."""

    annotated: Annotated
    #: Its id in the input.
    label: str
    #: Of the input's bytes and facts.
    digest: str
    #: A digest of the input's path.
    source: str
    is_row: bool = True
    is_reviewed: bool = False
    #: Its table has no ids, so it is named by its place there.
    is_numbered: bool = False
