"""What a patient's records need of one document. It is kept as JSON in a run's journal and in a registry file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from operator import ne
from typing import Any, NamedTuple

from cantemist_uima.core.spans import Offsets
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.tumour import Evidence, Reason, Tumour

#: The `tumour` of a finding that belongs to none that its document names.
UNNAMED = 0


class Observation(NamedTuple):
    """A mention that is about the patient, with its context in the document."""

    label: str
    begin: int
    end: int
    words: str = ""
    code: str = ""
    value: str = ""
    negated: bool = False
    uncertain: bool = False
    historical: bool = False
    #: A plan, a risk or a general statement.
    hypothetical: bool = False
    role: Role | None = None
    specimen: str | None = None
    sentence: Offsets = (0, 0)
    #: The site that its sentence names nearest to it, or else `organ`.
    site: str | None = None
    side: str | None = None
    #: The site that its specimen or its numbered item is about.
    organ: str | None = None
    organ_side: str | None = None
    #: It stands in a pathology report, or in a result that a note quotes.
    by_pathology: bool = False
    #: Its sentence names the tumour's chosen histology.
    with_diagnosis: bool = False
    #: A person gave its code or its value.
    by_person: bool = False
    #: That was a correction of a pipeline's work, so it overrules the other mentions.
    is_correction: bool = False
    #: Its tumour, by place among the document's tumours from 1, or `UNNAMED`. None if its tumour is no case.
    tumour: int | None = UNNAMED
    #: No name of that tumour stands in its sentence, its specimen or its item.
    is_guess: bool = False
    #: Another of the patient's tumours could own it.
    is_ambiguous: bool = False
    document: str = ""
    #: The document's date, and its place among the patient's documents.
    date: str | None = None
    order: int = 0

    @property
    def affirmed(self) -> bool:
        return not (self.negated or self.uncertain or self.hypothetical)

    def in_document(self, document: str, date: str | None, order: int) -> "Observation":
        return Observation._make((*self[:-3], document, date, order))

    def evidence(self, column: str) -> Evidence:
        return Evidence(column, self.document, self.begin, self.end, self.words)

    def to_json(self) -> dict[str, Any]:
        """Without the attributes that have their default."""
        return dict(compress(zip(self._fields, self, strict=True), map(ne, self, _DEFAULTS.values())))

    @classmethod
    def from_json(cls, data: Mapping[str, Any], **more: Any) -> "Observation":
        given = {**_DEFAULTS, **data, "label": data["label"], **more}
        given["role"], given["sentence"] = _ROLES[given["role"]], tuple(given["sentence"])
        # Keyword arguments take three times as long. An unknown key makes too many values, which is a TypeError.
        return cls._make(given.values())


_DEFAULTS = dict.fromkeys(Observation._fields) | Observation._field_defaults
_ROLES = {role: role for role in (*Role, None)}


@dataclass
class Summary:
    document: str
    #: As YYYY-MM-DD.
    date: str | None = None
    tumours: list[Tumour] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    #: The sites of the specimens in which a pathologist found no cancer.
    cleared: list[str] = field(default_factory=list)
    is_pathology: bool = False
    #: Every organ that it names, and the laboratory's numbers of the specimens that it names.
    sites: list[str] = field(default_factory=list)
    accessions: list[str] = field(default_factory=list)
    #: The document's own name, unless it `has_patient`.
    patient: str = ""
    has_patient: bool = False
    #: From the table's columns or the file's header, not from the prose.
    sex: str | None = None
    birth_date: str | None = None
    #: Why a person should look at every record that rests on this document.
    review: list[Reason] = field(default_factory=list)
    #: The cells of the columns that were kept from the input, by heading.
    kept: dict[str, str | None] = field(default_factory=dict)
    #: The declarations of the user's own fields.
    fields: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            name: [one.to_json() for one in getattr(self, name)] for name in ("tumours", "observations")
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Summary":
        """Keys that it does not know are left to whoever added them."""
        summary = cls(**{name: value for name, value in data.items() if name in cls.__dataclass_fields__})
        summary.tumours = [Tumour.from_json(one) for one in data.get("tumours", ())]
        summary.observations = [Observation.from_json(one) for one in data.get("observations", ())]
        summary.review = list(map(Reason, summary.review))
        return summary
