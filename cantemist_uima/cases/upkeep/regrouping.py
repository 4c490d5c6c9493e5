"""Applies people's merges and splits to the way in which the machine grouped a patient's documents."""

from collections.abc import Iterable, Mapping

from cantemist_uima.cases.model import Decision, Kind
from cantemist_uima.cases.upkeep.machine import MachineRecords
from cantemist_uima.cases.upkeep.matching import likeness
from cantemist_uima.cases.upkeep.replay import Curation, survivor
from cantemist_uima.records.record import Source

Groups = dict[int, list[Source]]


def regrouped(groups: Mapping[int, Iterable[Source]], decisions: Iterable[Decision], machine: MachineRecords) -> Groups:
    """The sources of each case. `groups` has every case of the patient, also those with none."""
    sources = {case: list(group) for case, group in groups.items()}
    merges = {case: Curation() for case in groups}
    for decision in decisions:
        if decision.kind not in (Kind.MERGE, Kind.SPLIT) or decision.case not in sources:
            continue
        if decision.details["into"] not in sources:
            continue
        case, into = survivor(merges, decision.case), survivor(merges, decision.details["into"])
        if case == into:
            continue
        if decision.kind == Kind.MERGE:
            sources[case], sources[into] = [], sources[into] + sources[case]
            merges[case].merged_into = into
        else:
            sources[case], sources[into] = _split(sources[case], sources[into], decision, machine)
    return sources


def _split(
    first: list[Source], second: list[Source], decision: Decision, machine: MachineRecords
) -> tuple[list[Source], list[Source]]:
    moved, stayed = ({machine.names.get(one) for one in decision.details[part]} for part in ("moved", "stayed"))
    if not first and any(name in stayed for name, _ in second):
        # The machine sees one tumour, and gave it to the part that was split off.
        first, second = second, []
    kept = [source for source in first if source[0] in stayed]
    given = [source for source in first if source[0] in moved]
    sides = machine.values_of(kept), machine.values_of(second + given)
    for source in first:
        # A document that came after the split goes to the side that it resembles.
        if source[0] not in moved | stayed:
            values = machine.values_of([source])
            (given if likeness(values, sides[1]) > likeness(values, sides[0]) else kept).append(source)
    return kept, second + given
