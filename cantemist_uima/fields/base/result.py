"""What a field makes of a patient's documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cantemist_uima.fields.base.reasons import Doubt
from cantemist_uima.fields.base.summary import Observation
from cantemist_uima.oncology.tumour import Evidence


class Result(NamedTuple):
    """A field's value for one tumour. With the value None, it may still have doubts and rivals."""

    value: Any
    #: The words that give it.
    sources: Sequence[Observation | Evidence] = ()
    doubts: Sequence[Doubt] = ()
    #: The other values that a person may prefer, best first.
    rivals: Sequence["Result"] = ()
    #: The rule that gave a derived value, in a few words.
    rule: str = ""

    @property
    def observations(self) -> list[Observation]:
        return [source for source in self.sources if isinstance(source, Observation)]

    def evidence(self, column: str) -> list[Evidence]:
        cited = [one.evidence(column) if isinstance(one, Observation) else one for one in self.sources]
        cited += [Evidence(column, "", 0, 0, self.rule)] if self.rule else []
        return list(dict.fromkeys([item if item.column == column else Evidence(column, *item[1:]) for item in cited]))
