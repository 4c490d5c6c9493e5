"""Applies a scheme to what is known of a tumour at first diagnosis."""

from collections.abc import Mapping

from cantemist_uima.oncology.derivation.categories import Assessment, Axis, Derived
from cantemist_uima.oncology.derivation.groups import stage_group
from cantemist_uima.oncology.derivation.scheme import Scheme
from cantemist_uima.oncology.derivation.schemes import scheme_for
from cantemist_uima.oncology.derivation.tables import Facts

EDITIONS = (7, 8)
DEFAULT_EDITION = 8


def derive(
    site: str,
    histology: str,
    behaviour: str,
    clinical: Assessment,
    pathological: Assessment,
    edition: int = DEFAULT_EDITION,
    given: Mapping[str, str | None] | None = None,
) -> dict[str, Derived]:
    """Those of "t", "n", "m" and "stage" that are known.

    After neoadjuvant therapy, pass an empty `pathological`. `given` holds the categories that a person has settled.
    """
    scheme = scheme_for(site, histology, edition)
    if scheme is None or behaviour not in ("2", "3"):
        return {}
    other = next((scheme_for(site, histology, one) for one in EDITIONS if one != edition), None) or scheme
    found: dict[str, Derived] = {}
    for axis in (Axis(name, edition, scheme, other) for name in "tnm"):
        results = [axis.derive(pathological, True), axis.derive(clinical, False)]
        if best := _best(axis.name, [result for result in results if result]):
            found[axis.name] = best
    if behaviour == "2" and (in_situ := _in_situ(scheme, histology, edition, found.get("t"))):
        found["t"] = in_situ
    for name, value in (given or {}).items():
        worked_out = found.pop(name, None)
        if value and worked_out and worked_out.value.startswith(value):
            found[name] = worked_out._replace(contradicts=())
        elif value:
            found[name] = Derived(value, f"{name.upper()} as corrected", (), not worked_out or worked_out.pathological)
    if stage := _stage(scheme, edition, found, {**clinical.facts, **pathological.facts}, clinical.stated.get("stage")):
        found["stage"] = stage
    # "N+" and "T3-4" can settle a stage, but are no categories.
    return {name: one for name, one in found.items() if one.value.isalnum() and one.value != "x"}


def _best(axis: str, results: list[Derived]) -> Derived | None:
    """The pathological category wins, unless it is X or only "+". For M, the higher of the two wins."""
    if axis == "m":
        return max(results, key=lambda one: (one.value != "x", one.value), default=None)
    return min(results, key=lambda one: (one.value == "x", one.value == "+"), default=None)


def _in_situ(scheme: Scheme, histology: str, edition: int, otherwise: Derived | None) -> Derived | None:
    """Tis or Ta, whatever the size. A stated T1 or more contradicts it."""
    if otherwise and otherwise.value in ("is", "a"):
        return otherwise
    category = "a" if histology in ("8130", "8131") and "a" in scheme.categories("t") else "is"
    if category not in scheme.categories("t"):
        return None
    is_invasive = otherwise and "t" in otherwise.facts and otherwise.value[0] in "1234"
    rivals = (category, otherwise.value) if otherwise and is_invasive else ()
    return Derived(category, f"UICC {edition}, {scheme.name}: T{category} if behaviour=2", ("behaviour",), True, rivals)


def _stage(
    scheme: Scheme, edition: int, found: Mapping[str, Derived], facts: Facts, stated: str | None
) -> Derived | None:
    """An unstated M counts as M0. T and N are needed, if only as X, unless the tumour has spread or is in situ."""
    categories = {"t": "x", "n": "x"} | {axis: one.value for axis, one in found.items()}
    if categories.get("m", "x") == "x":
        categories["m"] = "0"
    if not ({"t", "n"} <= found.keys() or categories["m"] != "0" or categories["t"] in ("is", "a")):
        return None
    # A melanoma's T is always the pathologist's; only its nodes make the stage pathological.
    pathological = all(found[axis].pathological for axis in "tn" if axis in found)
    facts = {**facts, "pathological": pathological}
    if not (grouped := stage_group(scheme, categories, facts, stated)):
        return None
    stage, rows = grouped
    is_picked = stated is not None and grouped != stage_group(scheme, categories, facts)
    used = (
        *found,
        *["stage"] * is_picked,
        *dict.fromkeys(name for row in rows for name in row.used(facts) if name != "pathological"),
    )
    rule = f"UICC {edition}, {scheme.name}: stage {stage} if " + " or ".join(row.written for row in rows)
    return Derived(stage, rule, used, pathological)
