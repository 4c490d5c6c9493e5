"""Which documents are one patient's, and which of them count. No result depends on the order of the documents."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Generic, TypeVar

from cassis import Cas

from cantemist_uima.core.cas import text_of
from cantemist_uima.core.facts import STATUSES, Facts, facts_of
from cantemist_uima.core.text import folded, one_line, visible
from cantemist_uima.oncology.tumour import Reason

#: A spreadsheet drops a number's leading zeros, and a data frame adds ".0".
_NUMBER = re.compile(r"0*(\d+)(?:[.,]00?)?")
#: With zeros in front up to this width, keys sort as numbers do.
_DIGITS = 20

T = TypeVar("T")


@dataclass(frozen=True)
class Filing:
    """What files a document under its patient."""

    document: str
    facts: Facts
    #: Of the text, whatever its letter case, spacing and line ends.
    digest: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Filing":
        return cls(data["document"], Facts.from_json(data["facts"]), data["digest"])

    def for_summary(self) -> dict[str, Any]:
        """The keys of a document's summary that `of_summary` reads."""
        facts = self.facts
        whose = {
            "document": self.document,
            "patient": facts.patient or self.document,
            "has_patient": bool(facts.patient),
        }
        version = {name: getattr(facts, name) for name in ("unidentified", "report", "status", "issued")}
        return whose | {"date": facts.date, "digest": self.digest, "version": version}

    @classmethod
    def of_summary(cls, summary: Mapping[str, Any]) -> "Filing":
        name, patient = summary["document"], summary["patient"] if summary["has_patient"] else None
        return cls(name, Facts(patient, summary["date"], **summary.get("version", {})), summary.get("digest", name))


@dataclass(frozen=True)
class Patient(Generic[T]):
    #: The spelling to show. A document that stands alone gives its name.
    id: str
    #: The `patient_key`, or None for a document that stands alone.
    key: str | None
    #: Those that count, oldest first.
    documents: list[T]
    #: Further copies of a text, and versions of a report that a later one replaces.
    left_out: list[T]
    #: Reasons to review each of the patient's records.
    doubts: tuple[Reason, ...]


def filing_of(cas: Cas, name: str) -> Filing:
    letters = "".join(unicodedata.normalize("NFC", visible(text_of(cas))).casefold().split())
    return Filing(name, facts_of(cas), hashlib.sha256(letters.encode(errors="replace")).hexdigest()[:32])


def patient_key(identifier: str) -> str:
    """Equal for ids that are surely one: 00417, 417 and 417.0, or ab12 and AB12."""
    plain = unicodedata.normalize("NFKC", one_line(identifier)).casefold()
    return number[1] if (number := _NUMBER.fullmatch(plain)) else plain


def likeness_key(identifier: str) -> str:
    """Equal for ids that may be one, such as AB-12, AB12 and AB012, and so for all that share a `patient_key`."""
    plain = re.sub(r"[\W_]", "", folded(patient_key(identifier)))
    return re.sub(r"\d+", lambda digits: digits[0].lstrip("0").zfill(_DIGITS), plain)


def version_order(facts: Facts) -> tuple[int, str]:
    """Of two versions of one report, the greater replaces the other."""
    status = facts.status if facts.status in STATUSES else "final"
    # A second final report may only add to the first, so both stand.
    return STATUSES.index(status), "" if status == "final" else facts.issued or ""


def report_key(facts: Facts) -> tuple[str, str] | None:
    """Equal for the versions of one report. Laboratories reuse numbers, so the patient is part of it."""
    return (patient_key(facts.patient), facts.report.casefold()) if facts.patient and facts.report else None


def replaces(new: Filing, old: Filing) -> bool:
    is_same_report = report_key(new.facts) is not None and report_key(new.facts) == report_key(old.facts)
    return is_same_report and version_order(new.facts) > version_order(old.facts)


def patients_of(items: Iterable[T], filing: Callable[[T], Filing]) -> list[Patient[T]]:
    """The patients whose documents these are, in order of id. All ids of one `likeness_key` must come together."""
    groups: dict[tuple[str, bool, str], list[tuple[Filing, T]]] = defaultdict(list)
    for item in items:
        filed = filing(item)
        if patient := filed.facts.patient:
            groups[likeness_key(patient), False, patient_key(patient)].append((filed, item))
        else:
            # Its name may be a patient's id, or that of a stranger's document in another batch.
            groups[likeness_key(filed.document), True, f"{filed.document} {filed.digest}"].append((filed, item))
    alike = defaultdict(list)
    for likeness, is_alone, key in groups:
        alike[likeness, is_alone].append(key)
    return [
        _patient(group, not is_alone and any(_may_be_one(key, other) for other in alike[likeness, False]))
        for (likeness, is_alone, key), group in sorted(groups.items(), key=lambda entry: entry[0])
    ]


def _may_be_one(key: str, other: str) -> bool:
    """For two keys of one likeness. 1-23 may be 123, but it is not 12-3."""
    numbers, other_numbers = ([part.lstrip("0") for part in re.findall(r"\d+", one)] for one in (key, other))
    return key != other and (numbers == other_numbers or len(numbers) != len(other_numbers))


def _patient(group: Sequence[tuple[Filing, T]], has_look_alike: bool) -> Patient[T]:
    group = sorted(group, key=lambda entry: _document_order(entry[0]))
    filings = [filed for filed, _ in group]
    counted = _counted(filings)
    ids = [filed.facts.patient for filed in filings if filed.facts.patient]
    doubts = {
        Reason.NO_PATIENT_ID: any(filed.facts.unidentified for filed in filings),
        Reason.SIMILAR_PATIENT_ID: has_look_alike,
        Reason.PRELIMINARY_REPORT: any(filings[at].facts.status == "preliminary" for at in counted),
    }
    return Patient(
        min(ids, key=_spelling_order, default=filings[0].document),
        patient_key(ids[0]) if ids else None,
        [item for at, (_, item) in enumerate(group) if at in counted],
        [item for at, (_, item) in enumerate(group) if at not in counted],
        tuple(doubt for doubt, holds in doubts.items() if holds),
    )


def _document_order(filed: Filing) -> tuple[object, ...]:
    facts = filed.facts
    return facts.date is None, facts.date or "", facts.status == "preliminary", filed.document, filed.digest


def _counted(filings: Sequence[Filing]) -> set[int]:
    """The positions of the first copy of each text, among the reports that no later version replaces."""
    versions = [filed for filed in filings if filed.facts.report]
    first_copies: dict[str, int] = {}
    for at, filed in enumerate(filings):
        if not (filed.facts.report and any(replaces(other, filed) for other in versions)):
            first_copies.setdefault(filed.digest, at)
    return set(first_copies.values())


def _spelling_order(identifier: str) -> tuple[object, ...]:
    """The id as the hospital wrote it comes first: with no decimals, with its zeros, and in capitals."""
    return bool(re.search(r"[.,]00?$", identifier)), -len(identifier), identifier
