"""Applies a scheme to what is known of a tumour at first diagnosis."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cantemist_uima.oncology.derivation.groups import stage_group
from cantemist_uima.oncology.derivation.scheme import Scheme
from cantemist_uima.oncology.derivation.schemes import scheme_for
from cantemist_uima.oncology.derivation.tables import Facts, Row, is_measured

EDITIONS = (7, 8)
DEFAULT_EDITION = 8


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
    for axis in "tnm":
        results = [
            _category(scheme, other, edition, axis, assessment, assessment is pathological)
            for assessment in (pathological, clinical)
        ]
        if best := _best(axis, [result for result in results if result]):
            found[axis] = best
    if behaviour == "2" and (in_situ := _in_situ(scheme, histology, edition)):
        found["t"] = found["t"] if "t" in found and found["t"].value in ("is", "a") else in_situ
    for axis, value in (given or {}).items():
        worked_out = found.pop(axis, None)
        if value and worked_out and worked_out.value.startswith(value):
            found[axis] = worked_out._replace(contradicts=())
        elif value:
            found[axis] = Derived(value, f"{axis.upper()} as corrected", (), not worked_out or worked_out.pathological)
    if stage := _stage(scheme, edition, found, {**clinical.facts, **pathological.facts}, clinical.stated.get("stage")):
        found["stage"] = stage
    # "N+" and "T3-4" can settle a stage, but are no categories.
    return {name: one for name, one in found.items() if one.value.isalnum() and one.value != "x"}


def _best(axis: str, results: list[Derived]) -> Derived | None:
    """The pathological result comes first, unless it says less. A metastasis counts whoever found it."""
    if axis == "m":
        return max(results, key=lambda one: (one.value != "x", one.value), default=None)
    return min(results, key=lambda one: (one.value == "x", one.value == "+"), default=None)


def _category(
    scheme: Scheme, other: Scheme, edition: int, axis: str, assessment: Assessment, pathological: bool
) -> Derived | None:
    facts = {**assessment.facts, "pathological": pathological}
    stated, row = assessment.stated.get(axis), _first_row(scheme, axis, facts)
    as_stated = None
    if stated:
        as_stated = Derived(_in_scheme(scheme, axis, stated), f"{axis.upper()} as stated", (axis,), pathological)
    if row is None:
        return as_stated
    used = tuple(name for name in row.used(facts) if name in assessment.facts)
    rule = f"UICC {edition}, {scheme.name}: {axis.upper()}{row.result} if {row.written}"
    worked_out = Derived(row.result, rule, used, pathological)
    if not stated or not as_stated or stated == "x" or row.result.startswith(as_stated.value):
        return worked_out
    if not stated.isalnum():
        return as_stated if row.result == "+" or not _fits_range(row.result, stated) else worked_out
    if as_stated.value.startswith(row.result) or (row.result == "+" and stated != "0"):
        return as_stated
    is_contradicted = _is_contradicted(scheme, axis, as_stated.value, row.result, facts)
    elsewhere = _first_row(other, axis, facts)
    if (
        elsewhere
        and elsewhere.result != row.result
        and _agree(elsewhere.result, stated)
        and (is_contradicted or edition == DEFAULT_EDITION)
    ):
        return worked_out  # The report follows the other edition.
    # A clinician who states N knows more of the nodes than a scan's words tell.
    if is_contradicted and (pathological or axis != "n"):
        # A number is surer than the pathologist's arithmetic, but a description is not surer than their judgement.
        taken, left = (
            (worked_out, as_stated)
            if any(map(is_measured, row.conditions)) and not ("size" in used and "unsure_size" in facts)
            else (as_stated, worked_out)
        )
        return taken._replace(contradicts=(taken.value, left.value))
    return as_stated


def _first_row(scheme: Scheme, axis: str, facts: Facts) -> Row | None:
    return next((row for row in scheme.rules(axis) if row.holds(facts)), None)


def _in_scheme(scheme: Scheme, axis: str, stated: str) -> str:
    """Drops a letter that this edition does not have, as in a lung's T1c by the seventh."""
    known = scheme.categories(axis)
    if not stated[0].isdigit() or not stated.isalnum() or not scheme.rules(axis):
        return stated
    return next((stated[:end] for end in range(len(stated), 1, -1) if stated[:end] in known), stated[0])


def _agree(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _fits_range(category: str, stated: str) -> bool:
    return category != "0" if stated == "+" else stated[0] <= category[0] <= stated.partition("-")[2][0]


def _is_contradicted(scheme: Scheme, axis: str, stated: str, worked_out: str, facts: Facts) -> bool:
    """The facts prove more than was stated, or refute every rule for it. A higher category may rest on unread facts."""
    if worked_out == "+" or _height(worked_out)[0] > _height(stated)[0]:
        return True
    rules = [row for row in scheme.rules(axis) if row.result.startswith(stated)]
    if rules and all(row.holds(facts) is False for row in rules):
        return True
    return bool(rules) and _height(worked_out) > _height(stated)


def _height(category: str) -> tuple[int, str]:
    return (int(category[0]), category[1:].replace("mi", " ")) if category[0].isdigit() else (0, "")


def _in_situ(scheme: Scheme, histology: str, edition: int) -> Derived | None:
    category = "a" if histology in ("8130", "8131") and "a" in scheme.categories("t") else "is"
    if category not in scheme.categories("t"):
        return None
    return Derived(category, f"UICC {edition}, {scheme.name}: T{category} if behaviour=2", ("behaviour",), True)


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
    is_picked = grouped != stage_group(scheme, categories, facts)
    used = (
        *found,
        *["stage"] * is_picked,
        *dict.fromkeys(name for row in rows for name in row.used(facts) if name != "pathological"),
    )
    rule = f"UICC {edition}, {scheme.name}: stage {stage} if " + " or ".join(row.written for row in rows)
    return Derived(stage, rule, used, pathological)
