"""What a run keeps of each document, for the outputs that are written when it ends."""

from collections.abc import Iterator
from typing import Any, Protocol

from cassis import Cas

from cantemist_uima.core.labels import SITE
from cantemist_uima.formats.options import WriteOptions
from cantemist_uima.formats.tables.diagnosis import document_row
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.formats.tables.tumours import document_tumours
from cantemist_uima.records.linking.structures import has_been_linked


class Summaries(Protocol):
    """It lies on disk, and may be read more than once."""

    def __iter__(self) -> Iterator[Any]:
        """Each document's summary, in input order."""

    def by_patient(self) -> Iterator[tuple[str, list[Any]]]:
        """Each patient, in order of id, with the summaries of their documents."""

    def failures(self) -> Iterator[tuple[str, str, str]]:
        """The name, the origin and the cause of each document that failed."""


def conclusions(cas: Cas, name: str, mentions: list[Row], options: WriteOptions) -> dict[str, Any]:
    """The document's `diagnosis` row and its `tumours`, each as far as its mentions allow.

    `wants_tumours` is false after a pipeline that finds no sites, where every tumour would be an unknown primary.
    """
    is_judged = all(row["negated"] is not None for row in mentions)
    has_sites = is_judged and any(row["label"] == SITE for row in mentions)
    wants_tumours = options.per_tumour or has_sites or has_been_linked(cas)
    return {
        "diagnosis": document_row(cas, name) if is_judged or options.per_document else None,
        "tumours": document_tumours(cas, name) if is_judged or wants_tumours else None,
        "wants_tumours": wants_tumours,
    }
