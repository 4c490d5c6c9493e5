"""How many regional lymph nodes were examined, and how many were involved."""

import re
from functools import partial
from itertools import groupby
from operator import attrgetter

from cantemist_uima.core.labels import NODE_COUNT, NODE_STATE, SETTING
from cantemist_uima.fields import (
    Case,
    Code,
    Doubt,
    Field,
    Label,
    Layer,
    Number,
    Observation,
    Omop,
    Result,
    Text,
    conflict,
)
from cantemist_uima.fields.base.places import loinc
from cantemist_uima.fields.staging.axillae import of_own_axilla
from cantemist_uima.fields.staging.sources import RESECTION
from cantemist_uima.fields.staging.timeline import PRESENCE, timeline
from cantemist_uima.oncology.groups import is_haematological

_COUNT = r"(\d{1,3}|\?)/(\d{1,3}|\?)"
#: A document that mentions these is a clinician's.
_ONLY_IN_NOTES = ("imaging", "adjuvant", "therapy", "reassessment")
_POSITIVE, _EXAMINED = "nodes_positive", "nodes_examined"
_UNCOUNTED = Label("nodes are called involved, but none is counted", "constan ganglios afectados, pero sin recuento")


def _numbers(count: Observation) -> dict[str, int | None]:
    """Of a count such as "2/15" or "2/?". An unknown part is None."""
    match = re.fullmatch(_COUNT, count.value)
    positive, examined = (int(part) if part.isdigit() else None for part in (match.groups() if match else "??"))
    return {_POSITIVE: positive, _EXAMINED: examined}


def _total(counts: list[Observation], column: str) -> int | None:
    numbers = list(map(_numbers, counts))
    if all(one[column] is None for one in numbers):
        return None
    return sum((one[column] if one[column] is not None else one[_POSITIVE]) or 0 for one in numbers)


def _reports(case: Case) -> tuple[list[Observation], list[list[Observation]]]:
    """The counts of each operation's report, and those of the documents that only quote them."""
    counts = of_own_axilla(case, timeline(case).findings(NODE_COUNT, RESECTION))
    documents = [list(own) for _, own in groupby(counts, attrgetter("order"))]
    notes = {one.order for one in case.patient_observations(SETTING) if one.value in _ONLY_IN_NOTES}
    reports = [own for own in documents if case.documents[own[0].order].is_pathology or own[0].order not in notes]
    summed: list[Observation] = []
    seen = []
    for own in reports or documents[:1]:
        # An amended report, an addendum or a short note gives the same counts again.
        totals, so_far = ([_total(one, column) for column in (_POSITIVE, _EXAMINED)] for one in (own, summed))
        is_part_of_known = totals[1] is None and summed and not case.documents[own[0].order].is_pathology
        if totals != so_far and totals not in seen and not is_part_of_known:
            summed += own
        seen.append(totals)
    return summed, [own for own in documents if own[0] not in summed]


def resected_nodes(case: Case) -> list[Observation]:
    """Which are involved or clear, by every operation. The counts show whether the tumour's own side has any."""
    found = [one for label in (NODE_COUNT, NODE_STATE) for one in timeline(case).findings(label, RESECTION)]
    return [one for one in of_own_axilla(case, found) if one.label == NODE_STATE]


def _count(column: str, case: Case) -> Result | None:
    if is_haematological(case["histology"]):
        return None
    summed, quoted = case.shared(_reports)
    total = _total(summed, column)
    if column == _POSITIVE and total and "(i+)" in (case["tnm_written"] or {}).get("n", ""):
        # The pathologist says that what the nodes hold is only isolated tumour cells.
        return Result(0, case.evidence("n"), rivals=[Result(total, summed)])
    states = resected_nodes(case)
    if total is None and column == _POSITIVE:
        if states:
            return Result(0, states[:1]) if all(one.value == "absent" for one in states) else None
        return Result(0, case.evidence("n")) if summed and case["n"] == "0" else None
    if total is None:
        return None
    parts = {_total(list(own), column) for _, own in groupby(summed, attrgetter("order"))}
    rivals = [Result(other, own) for own in quoted if (other := _total(own, column)) not in (None, total, *parts)]
    doubts = [conflict(column, [total, *(rival.value for rival in rivals)])] if rivals else []
    if column == _POSITIVE and not total and any(one.value == "present" for one in states):
        doubts.append(Doubt("uncounted_nodes", _UNCOUNTED, (_POSITIVE, "derived_n", "derived_stage")))
        if any(_numbers(one)[_POSITIVE] is None for one in summed):
            return Result(None, doubts=doubts)
    return Result(total, summed, doubts, rivals)


_LAYERS = [
    Layer(NODE_COUNT, Label("Node count", "Recuento de ganglios"), Code(_COUNT, "2/15"), Text()),
    Layer(NODE_STATE, Label("Nodes", "Ganglios"), PRESENCE, Text()),
]
FIELDS = [
    Field(
        column,
        Number(0, 999, whole=True),
        heading,
        meaning,
        layers=_LAYERS,
        merge=partial(_count, column),
        score="extent",
        standards=[Omop("measurement", loinc(code))],
    )
    for column, code, heading, meaning in (
        (
            _POSITIVE,
            "21893-3",
            Label("Positive nodes", "Ganglios afectados"),
            Label(
                "Involved lymph nodes, summed over the surgical specimens. Isolated tumour cells do not count.",
                "Ganglios afectados, sumando las piezas quirúrgicas. Las células tumorales aisladas no cuentan.",
            ),
        ),
        (
            _EXAMINED,
            "21894-1",
            Label("Examined nodes", "Ganglios examinados"),
            Label(
                "Examined lymph nodes, summed over the surgical specimens.",
                "Ganglios examinados, sumando las piezas quirúrgicas.",
            ),
        ),
    )
]
