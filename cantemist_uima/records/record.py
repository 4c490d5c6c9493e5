"""What writers are handed: a patient's record of one tumour, and a document's main diagnosis."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cantemist_uima.fields import Doubt
from cantemist_uima.oncology.codes import Code
from cantemist_uima.oncology.tumour import Evidence

#: A document's name, and a tumour's place in it from 1. At 0 are the document's findings that name no tumour.
Source = tuple[str, int]


class MainDiagnosis(NamedTuple):
    """What one document is chiefly about."""

    code: Code | None
    #: The mention that names it.
    mention: Any
    #: The other cells of the document's row.
    cells: dict[str, Any]


class Rival(NamedTuple):
    """A value that a person may prefer. A runner-up that no words state has no evidence."""

    value: Any
    evidence: list[Evidence]


@dataclass
class Record:
    """One tumour of a patient, from all their documents. A patient with no tumour has one record with no values."""

    patient: str
    #: From 1, in order of first mention. None if the patient has no tumour.
    number: int | None = None
    main: bool = False
    reportable: bool = False
    #: Of the first document that affirms the tumour.
    date: str | None = None
    #: By column, the hidden fields too. An unknown value is left out.
    values: dict[str, Any] = field(default_factory=dict)
    evidence: list[Evidence] = field(default_factory=list)
    #: Why a person should look.
    doubts: list[Doubt] = field(default_factory=list)
    #: The doubts that come from the documents. The others come from the values, and follow a correction.
    document_doubts: list[Doubt] = field(default_factory=list)
    #: By column, best first.
    rivals: dict[str, list[Rival]] = field(default_factory=dict)
    #: The names of the documents that tell of it, oldest first.
    documents: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    set_by_person: list[str] = field(default_factory=list)
    #: The cells of the columns that were kept from the input, by heading.
    kept: dict[str, str | None] = field(default_factory=dict)
    #: In the record of a patient with no tumour: the values that are the patient's own, such as the sex.
    patient_values: dict[str, Any] = field(default_factory=dict)
    #: Its id and its status, in an export of a registry file.
    case: int | None = None
    status: str | None = None

    @property
    def review(self) -> list[str]:
        """The keys of the reasons to review it."""
        return list(dict.fromkeys(doubt.reason for doubt in self.doubts))

    @property
    def review_fields(self) -> list[str]:
        """The columns in doubt."""
        return list(dict.fromkeys(column for doubt in self.doubts for column in doubt.columns))

    def value(self, column: str) -> Any:
        """Of any column that a person may set."""
        return self.reportable if column == "reportable" else self.values.get(column)

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Record":
        record = cls(**data)
        record.evidence = _evidence(record.evidence)
        record.doubts = list(map(Doubt.from_json, record.doubts))
        record.document_doubts = list(map(Doubt.from_json, record.document_doubts))
        record.rivals = {
            column: [Rival(value, _evidence(cited)) for value, cited in rivals]
            for column, rivals in record.rivals.items()
        }
        record.sources = [(document, number) for document, number in record.sources]
        return record


def _evidence(items: Any) -> list[Evidence]:
    return [Evidence(*item) for item in items]
