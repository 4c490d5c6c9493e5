"""A tumour as one document tells of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

UNKNOWN_SITE = "C80.9"
MARKER_COLUMNS = tuple("er pr her2 ki67 alk pdl1 egfr kras nras braf".split())
#: The columns whose values the linker gives. The others are worked out from a tumour's findings.
LINKED_COLUMNS = (
    *"site laterality histology behaviour grade t n m tnm stage distant_metastasis".split(),
    *MARKER_COLUMNS,
)


class Reason(StrEnum):
    """Why a person should look at a record."""

    ONLY_SUSPECTED = "only_suspected"
    PASSING_MENTION = "passing_mention"
    CONFLICT = "conflict"
    UNKNOWN_PRIMARY = "unknown_primary"
    DOUBTFUL_SITE = "doubtful_site"
    DOUBTFUL_CODE = "doubtful_code"
    UNSPECIFIC_HISTOLOGY = "unspecific_histology"
    IMPLAUSIBLE = "implausible"
    NO_SIDE = "no_side"
    SECOND_PRIMARY = "second_primary"
    NO_PATIENT_ID = "no_patient_id"
    SIMILAR_PATIENT_ID = "similar_patient_id"
    PRELIMINARY_REPORT = "preliminary_report"
    OTHER_LANGUAGE = "other_language"
    UNCLEAR_OWNER = "unclear_owner"
    FAILED = "failed"
    UNUSED_CORRECTION = "unused_correction"


class Evidence(NamedTuple):
    """The words that give the value of `column`, at code points `begin` to `end` of a document's text.

    In a record, one with no document names the rule that gave a derived value.
    """

    column: str
    document: str
    begin: int
    end: int
    words: str


@dataclass
class Tumour:
    #: By column. An unknown value is left out.
    values: dict[str, Any]
    #: The first for `histology` is the diagnosis itself.
    evidence: list[Evidence] = field(default_factory=list)
    main: bool = False
    suspected: bool = False
    historical: bool = False
    by_pathology: bool = False
    #: Its histology comes from the resected primary.
    resected: bool = False
    site_confidence: float = 1.0
    review: list[Reason] = field(default_factory=list)
    set_by_person: list[str] = field(default_factory=list)
    #: The runners-up for `site` and `histology`, best first.
    rivals: dict[str, list[str]] = field(default_factory=dict)

    @property
    def site(self) -> str:
        return str(self.values.get("site") or UNKNOWN_SITE)

    @property
    def histology(self) -> str:
        return str(self.values.get("histology") or "8000")

    @property
    def behaviour(self) -> str:
        return str(self.values.get("behaviour") or "3")

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Tumour":
        evidence, review = [Evidence(*item) for item in data["evidence"]], list(map(Reason, data["review"]))
        return cls(**{**data, "evidence": evidence, "review": review})


class Account(NamedTuple):
    """What one document says of one tumour."""

    #: The place of the document among the patient's, oldest first.
    order: int
    document: str
    date: str | None
    tumour: Tumour
