"""One tumour of one patient, as a field's functions see it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

from cantemist_uima.core.errors import CantemistError
from cantemist_uima.core.progress import log
from cantemist_uima.fields.base.field import Field
from cantemist_uima.fields.base.kinds import Flag, InvalidValue, ListOf
from cantemist_uima.fields.base.reasons import conflict, doubt
from cantemist_uima.fields.base.result import Result
from cantemist_uima.fields.base.rules import RULES, with_rivals
from cantemist_uima.fields.base.schema import Schema
from cantemist_uima.fields.base.summary import Observation, Summary
from cantemist_uima.oncology.tumour import Account, Evidence, Reason

T = TypeVar("T")
_UNKNOWN = Result(None)
_place = attrgetter("order", "begin")


@dataclass(frozen=True)
class RecordOptions:
    tnm_edition: int = 8

    def __post_init__(self) -> None:
        if self.tnm_edition not in (7, 8):
            raise CantemistError(f"tnm_edition cannot be {self.tnm_edition!r}: choose 7 or 8.")


class Case:
    """`case[column]` is any field's value, or None. Each is computed when it is first asked for.

    Attributes:
        all_accounts: What each document says of the tumour, oldest first.
        accounts: Those that affirm it, or all of them if none does.
        documents: All the patient's documents, oldest first.
        set_by_person: The columns whose values a person gave.
    """

    def __init__(
        self,
        schema: Schema,
        options: RecordOptions = RecordOptions(),
        accounts: Sequence[Account] = (),
        observations: Iterable[Observation] = (),
        documents: Sequence[Summary] = (),
        settled: Mapping[str, Result] | None = None,
        set_by_person: Iterable[str] = (),
    ) -> None:
        self.schema, self.options, self.documents = schema, options, documents
        self.all_accounts, self.set_by_person = accounts, frozenset(set_by_person)
        self.accounts = [account for account in accounts if not account.tumour.suspected] or accounts
        self._layers = _by_label(observations)
        self._results = dict(settled or {})
        self._shared: dict[Callable[[Case], Any], Any] = {}

    def __getitem__(self, column: str) -> Any:
        return (self._results.get(column) or self.result(column)).value

    def result(self, column: str) -> Result:
        """A column that no field declares has no value, so that a field can read one that a pipeline may lack."""
        if column not in self._results:
            self._results[column] = self._attempted(self.schema[column]) if column in self.schema else _UNKNOWN
        return self._results[column]

    def evidence(self, column: str) -> list[Evidence]:
        return self.result(column).evidence(column)

    def is_doubted(self, column: str) -> bool:
        return bool(self.result(column).doubts)

    def shared(self, compute: Callable[["Case"], T]) -> T:
        """`compute(case)`, made once for the fields that share it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        result: T = self._shared[compute]
        return result

    def observations(self, label: str, code: str | None = None) -> list[Observation]:
        """The tumour's findings in one layer, oldest first and then in text order. Denied ones are among them."""
        return _with_code(self._layers.get(label, ()), code)

    def patient_observations(self, label: str, code: str | None = None) -> list[Observation]:
        """As `observations`, whichever of the patient's tumours they are about."""
        return _with_code(self._patient_layers.get(label, ()), code)

    @cached_property
    def _patient_layers(self) -> dict[str, list[Observation]]:
        return _by_label(one for document in self.documents for one in document.observations)

    def stated(self, column: str) -> list[Result]:
        """A value for each finding that gives the field one. A denied finding gives a `Flag` False."""
        field = self.schema[column]
        find = self.patient_observations if field.of_patient else self.observations
        found = sorted((one for label in field.labels for one in find(label, field.code)), key=_place)
        return [Result(value, [one]) for one in found if (value := _value_of(field, one)) is not None]

    def _attempted(self, field: Field) -> Result:
        """Records are made when a run ends, so a fault in one field of one patient must not cost the whole table."""
        try:
            result = self._computed(field) or _UNKNOWN
        except CantemistError:
            raise
        except Exception as error:
            log.error("The column %s of a record is left empty, and flagged: %s", field.column, type(error).__name__)
            return Result(None, doubts=[doubt(Reason.FAILED, field.column)])
        is_whole = isinstance(result.value, float) and result.value.is_integer()
        return result._replace(value=int(result.value)) if is_whole else result

    def _computed(self, field: Field) -> Result | None:
        if field.derive:
            return field.derive(self)
        result = field.merge(self) if callable(field.merge) else self._by_rule(field, field.merge)
        if not result:
            return None
        if field.stable and result.rivals and not any(one.is_correction for one in result.observations):
            rivals = conflict(field.column, [result.value, *(rival.value for rival in result.rivals)])
            result = result._replace(doubts=[*result.doubts, rivals])
        if result.value is not None and any(one.is_ambiguous for one in result.observations):
            result = result._replace(doubts=[*result.doubts, doubt(Reason.UNCLEAR_OWNER, field.column)])
        return result

    def _by_rule(self, field: Field, rule: str) -> Result | None:
        if not (stated := self.stated(field.column)):
            return None
        if isinstance(field.kind, ListOf):
            merged = RULES[rule](stated, field.kind)
            return merged._replace(value=[value for value in field.kind.values if value in merged.value])
        corrections = [one for one in stated if one.observations[0].is_correction]
        return with_rivals(corrections[-1] if corrections else RULES[rule](stated, field.kind), stated)


def _by_label(observations: Iterable[Observation]) -> dict[str, list[Observation]]:
    layers = defaultdict(list)
    for observation in sorted(observations, key=_place):
        layers[observation.label].append(observation)
    return layers


def _with_code(observations: Iterable[Observation], code: str | None) -> list[Observation]:
    """A mention may have several codes, as "triple negative" has three markers."""
    if code is None:
        return list(observations)
    return [one for one in observations if code.lower() in one.code.lower().split()]


def _value_of(field: Field, observation: Observation) -> Any:
    is_flag = isinstance(field.kind, Flag)
    if observation.hypothetical or (observation.uncertain and not observation.negated):
        return None
    if observation.negated:
        return False if is_flag else None
    with suppress(InvalidValue):
        return field.parse(observation.value or is_flag or None)
    return None
