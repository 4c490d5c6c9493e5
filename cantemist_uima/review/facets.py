"""The worklist's filters: one for each field, and a few that group or combine fields."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cantemist_uima.cases import Condition, Filter
from cantemist_uima.cases.filters import RANGE
from cantemist_uima.fields import Date, Flag, InvalidValue, Kind, Label, Number
from cantemist_uima.formats.report.cards import GROUPS, group_of, shown_fields
from cantemist_uima.formats.report.labels import Shown
from cantemist_uima.oncology.topography import unspecified_subsite
from cantemist_uima.review.visit import Visit

#: These come first, under no heading.
_MAIN = ("reason", "site_group", "histology", "any_stage", "year")
_ADDED = {"tumour": ("flagged",), "patient": ("age_group",)}
#: A cohort is most often chosen by these, so they come before the other groups.
_GROUPS = dict.fromkeys(("markers", "course", *GROUPS))
#: These lists are long, so they start with the commonest value.
_BY_COUNT = ("reason", "site_group", "site", "histology")
#: A whole number with no more values than this, such as ECOG, is ticked and not typed.
_FEW_VALUES = 10
_ANY, _NONE = "*", ""


class Option(NamedTuple):
    value: str
    shown: Shown
    is_chosen: bool
    cases: int | None


@dataclass(frozen=True)
class Facet:
    column: str
    heading: str
    options: Sequence[Option]
    is_range: bool
    low: str
    high: str

    @property
    def is_chosen(self) -> bool:
        return bool(self.low or self.high or any(option.is_chosen for option in self.options))


class Facets:
    def __init__(self, visit: Visit, chosen: Filter) -> None:
        self._visit, self._labels, self._schema, self._chosen = visit, visit.labels, visit.schema, chosen

    def by_group(self) -> dict[str, list[Facet]]:
        """With only the chosen values, which costs no query."""
        own = [field.column for field in shown_fields(self._labels) if field.column not in _MAIN]
        groups = {
            name: [*(column for column in own if group_of(column) == name), *_ADDED.get(name, ())] for name in _GROUPS
        }
        # A filter that only an address can give must be in the form too, to outlast a change of the others.
        offered = {*_MAIN, *(column for columns in groups.values() for column in columns)}
        groups = {"": [*_MAIN, *(one.column for one in self._chosen.conditions if one.column not in offered)]} | groups
        return {name: [self._facet(column, {}) for column in columns] for name, columns in groups.items() if columns}

    def counted(self, column: str) -> Facet:
        """Each value with the cases that would be listed if it alone were ticked."""
        found = {} if self._is_range(column) else self._visit.registry.facet(column, self._without(column))
        ordered = sorted(found.items(), key=lambda item: -item[1]) if column in _BY_COUNT else found.items()
        counts: dict[str, int | None] = {_as_text(value): count for value, count in ordered}
        return self._facet(column, counts | {_NONE: None})

    def described(self) -> list[tuple[str, Filter]]:
        """Each part of the filter in words, with the filter that lacks it."""
        chosen, either = self._chosen, f" {self._labels.say['either']} "
        parts = [(f"«{chosen.search}»", replace(chosen, search=""))] if chosen.search else []
        for one in (self._facet(condition.column, {}) for condition in chosen.conditions):
            bounds = " ".join(f"{sign} {bound}" for sign, bound in (("≥", one.low), ("≤", one.high)) if bound)
            values = filter(None, [*(str(option.shown) for option in one.options), bounds])
            parts.append((f"{one.heading}: {either.join(values)}", self._without(one.column)))
        return parts

    def heading(self, column: str) -> str:
        own = self._labels.say.get(f"filter_{column}")
        return own or (self._labels.heading(column) if column in self._schema else column)

    def _facet(self, column: str, counts: dict[str, int | None]) -> Facet:
        condition = next((one for one in self._chosen.conditions if one.column == column), Condition(column))
        # The form has boxes for one range. Any other is shown as a ticked value.
        bounds = next((value for value in condition.values if RANGE in value and self._is_range(column)), None)
        ticked = [value for value in condition.values if value != bounds]
        options = [
            Option(value, self._shown(column, value), value in ticked, counts.get(value))
            for value in dict.fromkeys([*counts, *ticked])
        ]
        low, _, high = (bounds or "").partition(RANGE)
        return Facet(column, self.heading(column), options, self._is_range(column), low, high)

    def _without(self, column: str) -> Filter:
        return replace(self._chosen, conditions=tuple(one for one in self._chosen.conditions if one.column != column))

    def _kind(self, column: str) -> Kind | None:
        return self._schema[column].kind if column in self._schema else Flag() if column == "flagged" else None

    def _is_range(self, column: str) -> bool:
        if isinstance(kind := self._kind(column), Number):
            return not (kind.whole and kind.most - kind.least < _FEW_VALUES)
        return isinstance(kind, Date)

    def _shown(self, column: str, text: str) -> Shown:
        """`text` may be from an address, and so no value of the column."""
        labels, kind = self._labels, self._kind(column)
        if text in (_ANY, _NONE):
            return Shown(name=labels.say["any_value" if text else "no_value"])
        if RANGE in text:
            return Shown(name=text.replace(RANGE, "–"))
        if column == "reason":
            return Shown(name=self._reason(text).text(labels.language))
        if column in ("site_group", "site") and "." not in text:
            return Shown(text, labels.site_name(unspecified_subsite(text)))
        try:
            value = kind.parse(text) if kind else None
        except InvalidValue:
            value = None
        if kind is None or value is None:
            return Shown(name=text)
        return (column in self._schema and labels.shown(column, value)) or Shown(name=kind.show(value, labels.language))

    def _reason(self, key: str) -> Label:
        """Any field may bring a reason of its own, so the wording is taken from a case that has it."""
        known = self._visit.state.reasons
        if key not in known:
            cases = self._visit.registry.worklist(Filter(conditions=[Condition("reason", [key])]), limit=1).items
            known.update({one.reason: one.wording for case in cases for one in case.record.doubts})
        return known.get(key, Label(key.replace("_", " ")))


def _as_text(value: object) -> str:
    """The store may hold the year 2024 as 2024.0."""
    return f"{value:g}" if isinstance(value, float) else str(value)
