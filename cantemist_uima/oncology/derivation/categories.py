"""One category, T, N or M: from the facts, from what was stated, or from both."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cantemist_uima.oncology.derivation.scheme import Scheme
from cantemist_uima.oncology.derivation.tables import Facts, Row, is_measured


@dataclass(frozen=True)
class Assessment:
    """What the clinic found before any treatment, or what the pathologist found in the resection."""

    facts: Facts = field(default_factory=dict)
    #: As they were written, by "t", "n", "m" and "stage".
    stated: Mapping[str, str] = field(default_factory=dict)


class Derived(NamedTuple):
    value: str
    #: Such as "UICC 8, breast: T2 if 20<size<=50".
    rule: str
    #: Names of facts. "t", "n" and "m" are the categories: for a category the stated one, for a stage the derived ones.
    facts: tuple[str, ...]
    pathological: bool
    #: Where the facts contradict a stated category: the value that was taken, and the other.
    contradicts: tuple[str, ...] = ()


class Axis(NamedTuple):
    """T, N or M of one scheme. `other` is the scheme of the other edition, which a report may have followed."""

    name: str
    edition: int
    scheme: Scheme
    other: Scheme

    def derive(self, assessment: Assessment, pathological: bool) -> Derived | None:
        facts = {**assessment.facts, "pathological": pathological}
        written, row = assessment.stated.get(self.name), self._first_row(self.scheme, facts)
        letter, stated = self.name.upper(), None
        if written:
            stated = Derived(self._in_scheme(written), f"{letter} as stated", (self.name,), pathological)
        if row is None:
            return stated
        rule = f"UICC {self.edition}, {self.scheme.name}: {letter}{row.result} if {row.written}"
        used = tuple(name for name in row.used(facts) if name in assessment.facts)
        worked_out = Derived(row.result, rule, used, pathological)
        if not (written and stated) or _refines(row.result, stated.value):
            return worked_out
        if not written.isalnum() or _refines(stated.value, row.result):
            return stated
        if self._follows_other_edition(written, row, facts):
            return worked_out
        return self._reconciled(stated, worked_out, row, facts)

    def _first_row(self, scheme: Scheme, facts: Facts) -> Row | None:
        return next((row for row in scheme.rules(self.name) if row.holds(facts)), None)

    def _in_scheme(self, written: str) -> str:
        """Drops a letter that this edition does not have, as in a lung's T1c by the seventh."""
        if not (written[0].isdigit() and written.isalnum() and self.scheme.rules(self.name)):
            return written
        known = self.scheme.categories(self.name)
        return next((written[:end] for end in range(len(written), 1, -1) if written[:end] in known), written[0])

    def _follows_other_edition(self, written: str, row: Row, facts: Facts) -> bool:
        """Reports by an older edition are common. A newer one is assumed only where nothing else fits."""
        elsewhere = self._first_row(self.other, facts)
        if not elsewhere or elsewhere.result == row.result:
            return False
        agrees = _refines(elsewhere.result, written) or _refines(written, elsewhere.result)
        is_older = max(self.other.editions) < self.edition
        return agrees and (is_older or self._is_contradicted(self._in_scheme(written), row, facts))

    def _reconciled(self, stated: Derived, worked_out: Derived, row: Row, facts: Facts) -> Derived:
        # A clinician who states N knows more of the nodes than a scan's words tell.
        if (self.name == "n" and not stated.pathological) or not self._is_contradicted(stated.value, row, facts):
            return stated
        # A measurement or a node count overrules the stated category. A description of invasion does not.
        is_sure = _has_measure(row) and not ("size" in worked_out.facts and "unsure_size" in facts)
        is_sure = is_sure and (self._is_above(row, stated.value) or all(map(_has_measure, self._rows(stated.value))))
        taken, left = (worked_out, stated) if is_sure else (stated, worked_out)
        return taken._replace(contradicts=(taken.value, left.value))

    def _is_contradicted(self, stated: str, row: Row, facts: Facts) -> bool:
        """The facts give a higher category, or refute every rule for the stated one. Missing facts refute none."""
        rows = self._rows(stated)
        return self._is_above(row, stated) or (bool(rows) and all(one.holds(facts) is False for one in rows))

    def _rows(self, category: str) -> list[Row]:
        return [row for row in self.scheme.rules(self.name) if row.result.startswith(category)]

    def _is_above(self, row: Row, stated: str) -> bool:
        """By the digit, and then by the table's order."""
        if row.result[0] != stated[0]:
            return row.result == "+" or not stated[0].isdigit() or row.result[0] > stated[0]
        table, rows = self.scheme.rules(self.name), self._rows(stated)
        return bool(rows) and table.index(row) < table.index(rows[0])


def _has_measure(row: Row) -> bool:
    return any(map(is_measured, row.conditions))


def _refines(category: str, vague: str) -> bool:
    """Whether the first is one of the things that the second may mean: T2a for T2, TX or T2-3, and N1 for N+."""
    if vague == "+":
        return category != "0"
    if "-" in vague:
        return vague[0] <= category[0] <= vague.partition("-")[2][0]
    return vague == "x" or category.startswith(vague)
