"""What is known for staging: the facts of the documents, under the columns' present values."""

from collections.abc import Mapping
from typing import Any

from cantemist_uima.fields import Case
from cantemist_uima.fields.staging.facts import CLINICAL, PATHOLOGICAL
from cantemist_uima.oncology.derivation.categories import Assessment
from cantemist_uima.oncology.tumour import Evidence


class Known:
    """The facts of one basis, clinical or pathological, each with its evidence."""

    def __init__(self, case: Case, basis: str) -> None:
        self._case = case
        stored: Mapping[str, Any] = case["staging_facts"] or {"size_basis": PATHOLOGICAL}
        self._values = {name: fact[0] for name, fact in stored.get(basis, {}).items()}
        self.evidence = {name: [Evidence("", *fact[1:])] for name, fact in stored.get(basis, {}).items()}
        # After neoadjuvant therapy, a size that a person gives is the size before it.
        if basis == (stored["size_basis"] or (CLINICAL if "size_mm" in case.set_by_person else None)):
            self._take_size()
        if basis == CLINICAL:
            self._take("age", "incidence_age")
            self._take("stage", "stage")
            self._take_spread()
        elif not stored.get("after_therapy"):
            self._take("breslow", "breslow_mm")
            self._take("lvi", "lvi")
            self._take_nodes()

    @property
    def assessment(self) -> Assessment:
        stated = {axis: self._values[axis] for axis in ("t", "n", "m", "stage") if axis in self._values}
        return Assessment({name: value for name, value in self._values.items() if name not in stated}, stated)

    def _take(self, name: str, column: str) -> None:
        if self._case[column] is not None:
            self._values[name], self.evidence[name] = self._case[column], self._case.evidence(column)

    def _take_size(self) -> None:
        self._take("size", "size_mm")
        if "size_mm" in self._case.set_by_person:
            self._forget("unsure_size")
        elif "invasive_size" in self._values:
            self._values["size"], self.evidence["size"] = self._values["invasive_size"], self.evidence["invasive_size"]

    def _take_nodes(self) -> None:
        if (positive := self._case["nodes_positive"]) is None:
            return
        if not positive:
            self._forget("micrometastases", *(name for name in self._values if name.endswith("_nodes")))
        self._take("positive", "nodes_positive")
        self._values["nodes"], self.evidence["nodes"] = positive > 0, self.evidence["positive"]

    def _take_spread(self) -> None:
        """A person's word on distant spread. The columns hold later spread too, which is no part of the stage."""
        case, places = self._case, [name for name in self._values if name.startswith("to_")]
        is_corrected, has_sites = (
            column in case.set_by_person for column in ("distant_metastasis", "metastasis_sites")
        )
        if is_corrected and not case["distant_metastasis"]:
            self._forget("distant", *places)
            return
        given = [f"to_{site}" for site in case["metastasis_sites"] or ()] if has_sites else places
        self._forget(*(name for name in places if name not in given))
        # Spread that the documents name has been dated already.
        is_new = bool(given and not case["distant_metastasis"]) or is_corrected
        is_new &= has_sites or not case["metastasis_sites"]
        if (is_new or self._values.get("distant")) and not case["recurrence"]:
            self._values |= dict.fromkeys(("distant", *given), True)

    def _forget(self, *names: str) -> None:
        """Only what is present: a denial stays true."""
        self._values = {name: value for name, value in self._values.items() if not (value and name in names)}
