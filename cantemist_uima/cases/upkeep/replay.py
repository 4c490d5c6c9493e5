"""What the decisions in force amount to, for each case of a patient. Undoing is replaying without one."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from cantemist_uima.cases.model import Decision, Kind, Note, Status


@dataclass
class Curation:
    """What people did to one case."""

    corrections: dict[str, Any] = field(default_factory=dict)
    #: For each correction, the machine's value at the time.
    overruled: dict[str, Any] = field(default_factory=dict)
    verdict: Status = Status.NEW
    #: The machine's record as it was at the verdict.
    seen: dict[str, Any] | None = None
    #: Whether the machine flagged it when a person last set a value or gave a verdict.
    was_flagged: bool = False
    notes: list[Note] = field(default_factory=list)
    merged_into: int | None = None
    is_touched: bool = False
    #: A decision in force added the case, or split it off.
    is_created: bool = False


def survivor(curations: dict[int, Curation], case: int) -> int:
    while into := curations[case].merged_into:
        case = into
    return case


def replay(
    cases: Iterable[int], decisions: Iterable[Decision], of_patient: Collection[str] = ()
) -> dict[int, Curation]:
    """A correction to one of the columns `of_patient` holds for all the cases."""
    curations = {case: Curation() for case in cases}
    for decision in decisions:
        details = decision.details
        if decision.kind == Kind.SPLIT and details["into"] in curations:
            into = curations[survivor(curations, details["into"])]
            into.is_touched, into.is_created = True, into.is_created or details["is_new"]
        if decision.case not in curations:
            continue
        case = survivor(curations, decision.case)
        curation = curations[case]
        curation.is_touched = True
        curation.was_flagged = details.get("flagged", curation.was_flagged)
        match decision.kind:
            case Kind.ADD | Kind.SET:
                curation.is_created |= decision.kind == Kind.ADD
                curation.overruled |= details.get("machine", {})
                for column, value in details["values"].items():
                    for each in curations.values() if column in of_patient else [curation]:
                        # The latest comes last, since one column may imply others.
                        each.corrections.pop(column, None)
                        each.corrections[column] = value
            case Kind.RESTORE:
                for column in details["columns"]:
                    for each in curations.values() if column in of_patient else [curation]:
                        each.corrections.pop(column, None)
            # A merge that is undone and redone may come before a verdict on the case that it absorbs.
            case Kind.STATUS if case == decision.case:
                curation.verdict, curation.seen = Status(details["status"]), details["seen"]
            case Kind.NOTE:
                curation.notes.append(Note(decision.who, decision.when, details["text"]))
            case Kind.MERGE if (
                details["into"] in curations and (target := survivor(curations, details["into"])) != case
            ):
                _absorb(curations[target], curation)
                curation.merged_into = target
    for case, curation in curations.items():
        curation.merged_into = curation.merged_into and survivor(curations, case)
    return curations


def _absorb(curation: Curation, other: Curation) -> None:
    """Where both cases have a correction, the one that stays keeps its own."""
    curation.corrections = other.corrections | curation.corrections
    curation.overruled = other.overruled | curation.overruled
    curation.notes = sorted([*curation.notes, *other.notes], key=lambda note: note.when)
    curation.is_touched, curation.is_created = True, curation.is_created or other.is_created
