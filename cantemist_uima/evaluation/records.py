"""Tumour records against a registry's own."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.evaluation.record_columns import is_scored
from cantemist_uima.evaluation.record_tables import Entry, Table
from cantemist_uima.fields import ListOf, Schema

CORE = ("site", "histology", "behaviour")
#: These are scored as a share of the tumours. Many tumours lack the others, so those get an F1 over stated values.
_SHARES = (*CORE, "distant_metastasis")


@dataclass
class Tally:
    right: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)

    def add(self, name: str, is_right: bool) -> None:
        self.total[name] += 1
        self.right[name] += is_right

    def shares(self) -> dict[str, dict[str, float]]:
        return {
            name: {"right": self.right[name], "of": total, "share": self.right[name] / total}
            for name, total in self.total.items()
        }


def score_records(gold: Table, predicted: Table, schema: Schema) -> dict[str, Any]:
    """Each of the registry's tumours is compared with the patient's record that fits it best."""
    scorer = _Scorer(schema, gold.columns & predicted.columns)
    patients = scored_patients(gold, predicted)
    for patient, wanted in patients.items():
        scorer.add_patient(patient, wanted, predicted.patients[patient])
    stated = {
        name: {
            "gold": in_gold,
            "predicted": scorer.given[name],
            "f1": 2 * scorer.agreed[name] / (in_gold + scorer.given[name]),
        }
        for name in dict.fromkeys(scorer.figures.values())
        if (in_gold := scorer.wanted[name])
    }
    review = dict(
        sorted(scorer.review.shares().items(), key=lambda item: (item[0] not in ("all", "unflagged"), item[0]))
    )
    return {
        "patients": len(patients),
        "records": scorer.records.shares(),
        "stated": stated,
        "review": review,
        "values": scorer.values.shares(),
        "errors": scorer.errors,
    }


def scored_patients(gold: Table, predicted: Table) -> dict[str, list[Entry]]:
    """The registry's tumours for each patient who is scored."""
    bare = Counter(_as_number(patient) for patient in predicted.patients)
    names = {_as_number(patient): patient for patient in predicted.patients if bare[_as_number(patient)] == 1}
    listed: dict[str, list[Entry]] = {}
    for patient, tumours in gold.patients.items():
        if name := patient if patient in predicted.patients else names.get(_as_number(patient)):
            listed.setdefault(name, []).extend(tumours)
    if not listed:
        raise CantemistError("The two tables have no patient in common.")
    if absent := len(gold.patients) - len(listed):
        log.warning(
            "%d of the registry's patients have no record, so none of their documents was read. They are left out",
            absent,
        )
    others = [patient for patient in predicted.patients if patient not in listed]
    if others and not all(gold.patients.values()):
        log.warning("%d patients are not in the registry's table, and are left out", len(others))
        return listed
    if others:
        log.warning(
            "%d patients are not in the registry's table, which lists only cases. They count as non-cases", len(others)
        )
    return listed | {patient: [] for patient in others}


def _as_number(patient: str) -> str:
    """A spreadsheet drops the leading zeros of a numeric id, and a data frame may add a decimal."""
    return patient.lstrip("0").removesuffix(".0")


def core_fits(wanted: Entry, got: Entry | None) -> dict[str, bool]:
    """For each value that the registry gives, whether the record has it."""
    values = got.values if got else {}
    fits = {
        name: any(one in wanted.values[name] for one in values.get(name, ()))
        for name in CORE
        if wanted.values.get(name)
    }
    if sites := wanted.values.get("site"):
        is_organ = any(one[:3] == site[:3] for site in sites for one in values.get("site", ()))
        is_subsite = fits.pop("site")
        fits = {"site": is_organ} | ({"subsite": is_subsite} if len(sites[0]) > 3 else {}) | fits
    return fits


def _likeness(wanted: Entry, got: Entry) -> tuple[object, ...]:
    fits = core_fits(wanted, got)
    return fits.get("site", False), sum(fits.values()), wanted.values.get("laterality") == got.values.get("laterality")


def _paired(wanted: list[Entry], got: list[Entry]) -> list[tuple[Entry | None, Entry | None]]:
    """The most similar pairs first. What is left over is paired with None."""
    wanted, got, pairs = list(wanted), list(got), list[tuple[Entry | None, Entry | None]]()
    while wanted and got:
        at, other = max(
            ((i, j) for i in range(len(wanted)) for j in range(len(got))),
            key=lambda pair: _likeness(wanted[pair[0]], got[pair[1]]),
        )
        pairs.append((wanted.pop(at), got.pop(other)))
    return [*pairs, *((one, None) for one in wanted), *((None, one) for one in got)]


class _Scorer:
    def __init__(self, schema: Schema, columns: set[str]) -> None:
        self._columns = columns
        self._lists = {field.column for field in schema if isinstance(field.kind, ListOf)}
        scored = [field for field in schema.columns if is_scored(field) and field.column in columns - {*_SHARES}]
        #: The figure that each column of stated values counts in.
        self.figures = {field.column: field.score or field.column for field in scored}
        self.figures |= {
            column: column for column in sorted(columns) if column not in schema and column != "review_fields"
        }
        self.records, self.review, self.values = Tally(), Tally(), Tally()
        self.wanted, self.given, self.agreed = Counter[str](), Counter[str](), Counter[str]()
        self.errors: list[dict[str, str | None]] = []

    def add_patient(self, patient: str, wanted: list[Entry], got: list[Entry]) -> None:
        self.records.add("cases_found" if wanted else "non_cases_left", bool(wanted) == bool(got))
        if wanted:
            self.records.add("tumour_count", len(wanted) == len(got))
        for one, other in _paired(wanted, got):
            fits = core_fits(one, other) if one else {}
            is_right = bool(one and other) and all(fits.get(name, True) for name in CORE)
            for name, holds in (fits | {"core": is_right} if one else {}).items():
                self.records.add(name, holds)
            for reason in ("all", *(other.review or ["unflagged"])) if other else ():
                self.review.add(reason, is_right)
            if one and other:
                self._compare(patient, one, other, fits)
            else:
                self._error(patient, "tumour", _described(one), _described(other), other)
            self._count_stated(one, other)

    def _compare(self, patient: str, wanted: Entry, got: Entry, fits: dict[str, bool]) -> None:
        wrong = [
            name for name in CORE if not fits.get(name, True) or (name == "site" and not fits.get("subsite", True))
        ]
        for column in self._labelled(wanted):
            in_gold, given, agreed = self._counts(column, wanted, got)
            wrong += [] if in_gold == given == agreed else [column]
        if wanted.values.get("distant_metastasis") and "distant_metastasis" in self._columns:
            agrees = wanted.values["distant_metastasis"] == (got.values.get("distant_metastasis") or ["false"])
            self.records.add("distant_metastasis", agrees)
            wrong += [] if agrees else ["distant_metastasis"]
        for column in wrong:
            separator = ", " if column in self._lists else " or "
            self._error(patient, column, _shown(wanted, column, separator), _shown(got, column, separator), got)

    def _count_stated(self, wanted: Entry | None, got: Entry | None) -> None:
        for column in self._labelled(wanted):
            in_gold, given, agreed = self._counts(column, wanted, got)
            name = self.figures[column]
            self.wanted[name] += in_gold
            self.given[name] += given
            self.agreed[name] += agreed
            for at in range(given if wanted and got else 0):
                self.values.add("flagged" if got and column in got.doubted else "unflagged", at < agreed)

    def _labelled(self, wanted: Entry | None) -> list[str]:
        """A record's age is that at incidence, so a registry's age as first stated cannot judge it."""
        if wanted is None:
            return list(self.figures)
        known = wanted.values.keys() - (["age"] if wanted.values.get("birth_date") else [])
        return [column for column in self.figures if column in known]

    def _counts(self, column: str, wanted: Entry | None, got: Entry | None) -> tuple[int, int, int]:
        """How many values the registry gives, the record gives, and both give. Each item of a list is a value."""
        labelled, given = ({*entry.values.get(column, ())} if entry else set() for entry in (wanted, got))
        if column in self._lists:
            return len(labelled), len(given), len(labelled & given)
        return bool(labelled), bool(given), bool(labelled & given)

    def _error(self, patient: str, column: str, wanted: str | None, got: str | None, record: Entry | None) -> None:
        review = "; ".join(record.review) if record else ""
        self.errors.append(
            {"patient": patient, "column": column, "gold": wanted, "predicted": got, "review": review or None}
        )


def _shown(entry: Entry, column: str, separator: str = " or ") -> str | None:
    values = entry.values.get(column, ())
    return separator.join(value.upper() if column in ("site", "stage") else value for value in values) or None


def _described(entry: Entry | None) -> str | None:
    return " ".join(filter(None, (_shown(entry, "site"), _shown(entry, "histology")))) if entry else None
