"""What the decisions in force amount to, for each case of a patient. Undoing is replaying without one."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from cantemist_uima.cases.model import Decision, Kind, Note, Status


@dataclass
class Work:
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


def survivor(works: dict[int, Work], case: int) -> int:
    while into := works[case].merged_into:
        case = into
    return case


def replay(cases: Iterable[int], decisions: Iterable[Decision], of_patient: Collection[str] = ()) -> dict[int, Work]:
    """A correction to one of the columns `of_patient` holds for all the cases."""
    works = {case: Work() for case in cases}
    for decision in decisions:
        details = decision.details
        if decision.kind == Kind.SPLIT and details["into"] in works:
            into = works[survivor(works, details["into"])]
            into.is_touched, into.is_created = True, into.is_created or details["is_new"]
        if decision.case not in works:
            continue
        case = survivor(works, decision.case)
        work = works[case]
        work.is_touched = True
        work.was_flagged = details.get("flagged", work.was_flagged)
        match decision.kind:
            case Kind.ADD | Kind.SET:
                work.is_created |= decision.kind == Kind.ADD
                work.overruled |= details.get("machine", {})
                for column, value in details["values"].items():
                    for each in works.values() if column in of_patient else [work]:
                        # The latest comes last, since one column may imply others.
                        each.corrections.pop(column, None)
                        each.corrections[column] = value
            case Kind.RESTORE:
                for column in details["columns"]:
                    for each in works.values() if column in of_patient else [work]:
                        each.corrections.pop(column, None)
            # A merge that is undone and redone may come before a verdict on the case that it absorbs.
            case Kind.STATUS if case == decision.case:
                work.verdict, work.seen = Status(details["status"]), details["seen"]
            case Kind.NOTE:
                work.notes.append(Note(decision.who, decision.when, details["text"]))
            case Kind.MERGE if details["into"] in works and (target := survivor(works, details["into"])) != case:
                _absorb(works[target], work)
                work.merged_into = target
    for case, work in works.items():
        work.merged_into = work.merged_into and survivor(works, case)
    return works


def _absorb(work: Work, other: Work) -> None:
    """Where both cases have a correction, the one that stays keeps its own."""
    work.corrections = other.corrections | work.corrections
    work.overruled = other.overruled | work.overruled
    work.notes = sorted([*work.notes, *other.notes], key=lambda note: note.when)
    work.is_touched, work.is_created = True, work.is_created or other.is_created
