"""Gathers from a tumour's findings the facts at first diagnosis that no column holds."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from cantemist_uima.core.labels import INVASION, MEASUREMENT, NODE_STATE, SETTING, TNM, WORK_UP
from cantemist_uima.fields import Case, Observation, Result
from cantemist_uima.fields.size import invasive_size
from cantemist_uima.fields.staging.sources import BIOPSY, EXAMINATION, IMAGING, RESECTION
from cantemist_uima.fields.staging.timeline import number_in, of_first_document, place, timeline, without_gross
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.derivation.stations import station_at
from cantemist_uima.oncology.tnm import parse_tnm
from cantemist_uima.oncology.tumour import Evidence

CLINICAL, PATHOLOGICAL = "clinical", "pathological"
_ANY_NODES = {"nodes", "micrometastases"}
#: In characters.
_BESIDE = 200
#: A basis, a name ("t", "n" and "m" for the stated categories), a value, and the words that give it.
Fact = tuple[str, str, Any, Observation | Evidence]


def staging_facts(case: Case) -> Result | None:
    """As JSON data, since a correction is applied without the documents: by basis and name, a value and its words."""
    if not case.accounts:
        return None
    facts: dict[str, dict[str, list[Any]]] = {CLINICAL: {}, PATHOLOGICAL: {}}
    is_after_therapy = timeline(case).is_after_therapy
    for gather in (_stated, _procedure, _invasion, _ulceration, _measurements, _nodes, _metastases):
        for basis, name, value, source in gather(case):
            if basis == CLINICAL or not is_after_therapy:
                facts[basis].setdefault(name, [value, source.document, source.begin, source.end, source.words])
    return Result({**facts, "after_therapy": is_after_therapy})


def _basis(case: Case, finding: Observation) -> str:
    return PATHOLOGICAL if timeline(case).source(finding) == RESECTION else CLINICAL


def _stated(case: Case) -> Iterator[Fact]:
    """The first of each kind, but a person's before all. A bare "M1" is only shorthand for a metastasis."""
    course = timeline(case)
    found = [one for one in case.observations(TNM) if not (one.negated or one.hypothetical) and one.value != "M1"]
    for one in sorted(
        found, key=lambda one: (not one.is_correction, one.order, one.role is not Role.ADDENDUM, "p" not in one.value)
    ):
        categories = [category for tnm in parse_tnm(one.value) for category in tnm.categories]
        is_pathological = any("p" in category.prefix for category in categories) or _basis(case, one) == PATHOLOGICAL
        for category in categories:
            if (
                (category.value in ("is", "a") and case["behaviour"] == "3")
                or category.prefix[:1] in ("y", "r")
                or (category.axis == "M" and place(one) > course.relapse and category.value != "0")
            ):
                continue
            # A "pT2" that precedes neoadjuvant therapy is a biopsy's.
            is_baseline = course.is_after_therapy and course.source(one) == BIOPSY
            is_clinical = (
                is_baseline
                or category.axis == "M"
                or ("p" not in category.prefix and (category.prefix or not is_pathological or course.is_after_therapy))
            )
            yield CLINICAL if is_clinical else PATHOLOGICAL, category.axis.lower(), category.value, one


def _procedure(case: Case) -> Iterator[Fact]:
    if sources := case.result("size_mm").observations:
        yield _basis(case, sources[0]), "is_measured", True, sources[0]
        is_loose = sources[0].code == "lesion" or sources[0].role is Role.GROSS or case.is_doubted("size_mm")
        is_loose = is_loose or any(rival.value > case["size_mm"] for rival in case.result("size_mm").rivals)
        if is_loose and not sources[0].is_correction:
            yield _basis(case, sources[0]), "unsure_size", True, sources[0]
    if (invasive := invasive_size(case)) and _basis(case, invasive) == PATHOLOGICAL:
        yield PATHOLOGICAL, "invasive_size", number_in(invasive), invasive
    for one in timeline(case).findings(SETTING):
        if one.value == RESECTION:
            yield PATHOLOGICAL, "resection", True, one


def _by_basis(case: Case, label: str) -> Iterator[tuple[str, list[Observation]]]:
    course = timeline(case)
    resected = course.findings(label, RESECTION)
    # Nodes may be removed in a second operation.
    yield PATHOLOGICAL, resected if label == NODE_STATE else of_first_document(resected)
    seen = course.at_staging(course.findings(label, IMAGING, EXAMINATION, BIOPSY))
    yield CLINICAL, [one for one in seen if one.value == "absent" or course.is_before_treatment(one)]


def _invasion(case: Case) -> Iterator[Fact]:
    for basis, found in _by_basis(case, INVASION):
        for name in dict.fromkeys(one.code for one in found if one.code != "ulceration"):
            own = without_gross([one for one in found if one.code == name])
            chosen = max(own, key=lambda one: (one.is_correction, one.value == "present"))
            yield basis, name, chosen.value == "present", chosen


def _ulceration(case: Case) -> Iterator[Fact]:
    """A melanoma's is what the microscope shows, so it is stated beside the thickness."""
    for thickness in case.result("breslow_mm").observations:
        found = [
            one
            for one in timeline(case).findings(INVASION)
            if one.code == "ulceration" and one.order == thickness.order
        ]
        for one in sorted(
            without_gross(found), key=lambda one: (not one.is_correction, abs(one.begin - thickness.begin))
        ):
            is_beside = one.is_correction or abs(one.begin - thickness.begin) < _BESIDE
            if is_beside or timeline(case).source(one) in (BIOPSY, RESECTION):
                yield PATHOLOGICAL, "ulceration", one.value == "present", one


def _measurements(case: Case) -> Iterator[Fact]:
    for basis, found in _by_basis(case, MEASUREMENT):
        for one in sorted(without_gross(found), key=lambda one: (not one.is_correction, -(number_in(one) or 0))):
            if (number := number_in(one)) is not None:
                yield basis, one.code, number, one
        depth, wall = (
            next((one for one in found if one.code == code), None) for code in ("depth", "myometrium_thickness")
        )
        if depth and wall and 0 < (reached := number_in(depth) or 0) <= (thickness := number_in(wall) or 0):
            yield basis, "myometrium_percent", round(100 * reached / thickness, 1), depth


def _nodes(case: Case) -> Iterator[Fact]:
    course = timeline(case)
    for basis, found in _by_basis(case, NODE_STATE):
        present = [one for one in found if one.value == "present"]
        for _, together in groupby(present, place):
            yield from _involved_nodes(case, basis, list(together))
        if {one.code for one in present} & _ANY_NODES == {"micrometastases"}:
            yield basis, "micrometastases", True, next(one for one in present if one.code == "micrometastases")
        # Nodes that cannot be felt may still be involved, so only a scan clears them clinically.
        for one in found if basis == PATHOLOGICAL else course.denials(NODE_STATE):
            if one.value == "absent":
                yield basis, "nodes", False, one


def _involved_nodes(case: Case, basis: str, together: list[Observation]) -> Iterator[Fact]:
    """Of the mentions on one stretch of text. On a scan, nodes that are not regional say nothing of N."""
    codes = {one.code for one in together} - _ANY_NODES
    sides = {code.removesuffix("_side") for code in codes if code.endswith("_side")}
    stations = {station_at(case["site"], code) for code in codes if not code.endswith("_side")}
    if basis == CLINICAL and stations == {None}:
        return
    is_opposite = "both" in sides or (case["laterality"] in ("left", "right") and sides - {case["laterality"]})
    stations |= {station_at(case["site"], "contralateral_nodes")} if is_opposite else set()
    yield from ((basis, name, True, together[0]) for name in ("nodes", *sorted(filter(None, stations))))


def _metastases(case: Case) -> Iterator[Fact]:
    course = timeline(case)
    orders = {one.document: order for order, one in enumerate(case.documents)}

    def is_at_diagnosis(source: Observation | Evidence) -> bool:
        where = orders[source.document], source.begin
        return course.is_at_staging(source.document, where) and course.is_before_therapy(where)

    stated = case.stated("metastasis_sites") if "metastasis_sites" in case.schema else []
    sites = [(site, one.sources[0]) for one in stated for site in one.value if is_at_diagnosis(one.sources[0])]
    cited = [one for one in case.evidence("distant_metastasis") if one.document and is_at_diagnosis(one)]
    if case["distant_metastasis"] and (cited or sites):
        yield CLINICAL, "distant", True, cited[0] if cited else sites[0][1]
        yield from ((CLINICAL, f"to_{site}", True, source) for site, source in sites)
    for one in course.denials(WORK_UP):
        yield CLINICAL, "distant", False, one
