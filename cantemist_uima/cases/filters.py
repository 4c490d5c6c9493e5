"""Which cases a worklist, a summary or an export is about. A filter can be written as a query string."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cantemist_uima.cases.errors import Refusal
from cantemist_uima.cases.model import Status
from cantemist_uima.cases.phrases import phrase_list
from cantemist_uima.core.text import folded

RANGE = ".."


@dataclass(frozen=True)
class Condition:
    """The column has one of `values`.

    `40..60` is a range, a value that ends in `*` is a prefix, and the empty one stands for no value. A code, a date or
    a stage also matches its subdivisions: C34 matches C34.1, and IV matches IVA.
    """

    column: str
    values: Sequence[str] = ()


@dataclass(frozen=True)
class Filter:
    statuses: Sequence[Status] = ()
    #: All must hold.
    conditions: Sequence[Condition] = ()
    #: Words by their beginnings, "a phrase", -"not this", or the id of a patient, a document or a case.
    search: str = ""

    @classmethod
    def parse(cls, pairs: Iterable[tuple[str, str]]) -> "Filter":
        """From such as `status=new`, `ecog=0`, `ecog=1`, `age=40..60` and `q=words`."""
        given = defaultdict(list)
        for name, value in pairs:
            given[name].append(value)
        statuses, search = tuple(map(status_named, given.pop("status", ()))), " ".join(given.pop("q", ()))
        return cls(statuses, tuple(Condition(column, tuple(values)) for column, values in given.items()), search)

    def pairs(self) -> list[tuple[str, str]]:
        """Undoes `parse`."""
        pairs = [("status", str(status)) for status in self.statuses]
        pairs += [(one.column, value) for one in self.conditions for value in one.values]
        return pairs + [("q", self.search)] * bool(self.search)


#: Takes every case.
EVERY = Filter()


def status_named(word: str) -> Status:
    """In either language."""
    for status in Status:
        if folded(word.strip(" .")) in phrase_list("status_spellings", status):
            return status
    raise Refusal("no_such_status")
