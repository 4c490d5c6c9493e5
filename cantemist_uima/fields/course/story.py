"""Joins a tumour's findings to the dates that stand beside them."""

from bisect import bisect_left
from collections import defaultdict
from datetime import date
from math import inf

from cantemist_uima.core.labels import DATE, DIAGNOSIS
from cantemist_uima.core.spans import Offsets
from cantemist_uima.fields import Case, Choice, Date, Label, Layer, Observation
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import are_neighbours, site_group

_EVENTS = {
    "birth": Label("birth", "nacimiento"),
    "specimen": Label("specimen", "toma de la muestra"),
    "operation": Label("operation", "intervención"),
    "receipt": Label("receipt", "recepción"),
    "report": Label("report", "informe"),
    "diagnosis": Label("diagnosis", "diagnóstico"),
    "presentation": Label("presentation", "consulta"),
    "death": Label("death", "defunción"),
    "earlier": Label("a past event", "un antecedente"),
    "age": Label("an age in the past", "una edad pasada"),
    "other": Label("another event", "otro hecho"),
}
_UNSURE = Label("day and month may be swapped", "día y mes pueden estar cambiados")
_UNSURE_EVENTS = {
    f"{event} unsure": Label(f"{label.en} (month first?)", f"{label.es} (¿mes primero?)")
    for event, label in _EVENTS.items()
}
DATE_LAYER = Layer(
    DATE, Label("Date", "Fecha"), Date(), Choice(_EVENTS | _UNSURE_EVENTS | {"unsure": _UNSURE}), of_patient=True
)
#: These date nothing in a tumour's story.
_ASIDE = ("birth", "death", "other")
#: In characters.
_NEARBY = 1200
#: A document's order among the patient's, and an offset in it.
Place = tuple[int, int]
#: After every place.
NEVER: Place = (10**9, 0)


def place(finding: Observation) -> Place:
    return finding.order, finding.begin


def holds(finding: Observation) -> bool:
    """The annotators leave out what the text denies, so only a person sets `negated` or `uncertain`."""
    return bool(finding.value) and finding.affirmed


def is_general(finding: Observation) -> bool:
    """A pathologist's comment says what a result predicts in general, not what happened to this patient."""
    return finding.by_pathology and finding.role in (Role.COMMENT, Role.ADDENDUM) and not finding.by_person


def is_in_organ(case: Case, finding: Observation) -> bool:
    """The site named beside it is the primary's organ, or a neighbour."""
    site, primary = finding.site, case["site"]
    return bool(site and primary and (site_group(site) == site_group(primary) or are_neighbours(site, primary)))


def event_of(dated: Observation) -> str:
    return dated.code.partition(" ")[0]


def middle_day(known: str) -> date:
    """The day itself, or the middle of a month or a year."""
    return date.fromisoformat(known + {4: "-07-01", 7: "-15"}.get(len(known), ""))


def days_between(earlier: str, later: str) -> int:
    return (middle_day(later) - middle_day(earlier)).days


def agree(one: str, other: str) -> bool:
    """One date is the other, or a part of it."""
    return one.startswith(other) or other.startswith(one)


class Story:
    """Attributes:
    names: The tumour's names, oldest first, and one for each sentence.
    """

    def __init__(self, case: Case) -> None:
        self._case = case
        self.names = [one for one in case.observations(DIAGNOSIS) if not one.hypothetical]
        self._names: dict[int, dict[Offsets, Observation]] = defaultdict(dict)
        for one in self.names:
            self._names[one.order].setdefault(one.sentence, one)
        named = {(one.order, one.sentence) for one in case.patient_observations(DIAGNOSIS)}
        #: The sentences that are about the patient's other tumours.
        self.elsewhere = named - {(one.order, one.sentence) for one in case.observations(DIAGNOSIS)}
        self._dates: dict[int, list[Observation]] = defaultdict(list)
        for one in case.patient_observations(DATE):
            if holds(one) and one.code != "age" and (value := _as_date(one)):
                self._dates[one.order].append(one if value == one.value else one._replace(value=value))

    def names_in(self, order: int) -> dict[Offsets, Observation]:
        """Those of one document, by their sentences."""
        return self._names[order]

    def dates(self, order: int, *events: str) -> list[Observation]:
        """Those of one document, of these events or of any."""
        return [one for one in self._dates[order] if not events or event_of(one) in events]

    def date_beside(self, finding: Observation) -> Observation | None:
        """The date in its sentence: one right after it, or else the last before it, or else the first after."""
        begin, end = finding.sentence
        dates = self._dates[finding.order]
        own = dates[bisect_left(dates, begin, key=_begin) : bisect_left(dates, end, key=_begin)]
        own = [one for one in own if event_of(one) not in _ASIDE]
        before, after = [one for one in own if one.begin < finding.begin], [o for o in own if o.begin >= finding.begin]
        if after and (not before or after[0].begin - finding.end < 25):
            return after[0]
        return before[-1] if before else None

    def date_before(self, finding: Observation, reach: float = _NEARBY) -> Observation | None:
        """The latest date that the story has reached. One that is far back must be of the present illness."""
        dates = self._dates[finding.order]
        told = (one for one in dates[: bisect_left(dates, finding.begin, key=_begin)] if event_of(one) not in _ASIDE)
        told = (one for one in told if (one.order, one.sentence) not in self.elsewhere)
        fitting = [
            one
            for one in told
            if not _is_of_the_past(one)
            and (event_of(one) or one.role is Role.FINDINGS or finding.begin - one.end < reach)
        ]
        return max(fitting, key=lambda one: one.value, default=None)

    def when(self, finding: Observation) -> str | None:
        """Roughly: by its sentence, by the story so far, or else by its document."""
        told = self.date_beside(finding) or (None if finding.date else self.date_before(finding, inf))
        return told.value if told else finding.date


def _begin(finding: Observation) -> int:
    return finding.begin


def _as_date(dated: Observation) -> str | None:
    """A person may have typed it in any form."""
    return Date().read(dated.value) if dated.by_person else dated.value


def _is_of_the_past(dated: Observation) -> bool:
    return dated.historical or dated.role in (Role.HISTORY, Role.FAMILY) or event_of(dated) == "earlier"


def story(case: Case) -> Story:
    return case.shared(Story)
