"""Gathers from a tumour's findings the facts at first diagnosis that no column holds."""

from collections.abc import Iterator
from typing import Any

from cantemist_uima.core.labels import INVASION, MEASUREMENT, NODE_STATE, SETTING, TNM, WORK_UP
from cantemist_uima.fields import Case, Observation, Result
from cantemist_uima.fields.course.spread import distant_places
from cantemist_uima.fields.course.story import place
from cantemist_uima.fields.nodes import resected_nodes
from cantemist_uima.fields.size import invasive_size
from cantemist_uima.fields.staging.axillae import is_across
from cantemist_uima.fields.staging.lateness import as_finding, came_later, is_at_diagnosis, may_be_later
from cantemist_uima.fields.staging.sources import BIOPSY, EXAMINATION, IMAGING, RESECTION
from cantemist_uima.fields.staging.timeline import number_in, of_first_document, timeline, without_gross
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.derivation.stations import are_regional, station_at
from cantemist_uima.oncology.staging import categories_in
from cantemist_uima.oncology.tnm import Category

CLINICAL, PATHOLOGICAL = "clinical", "pathological"
_ANY_NODES = {"nodes", "micrometastases"}
#: In characters.
_BESIDE, _PHRASE, _FEW_WORDS = 200, 60, 15
#: A basis, a name ("t", "n" and "m" for the stated categories), a value, and the words that give it.
Fact = tuple[str, str, Any, Observation]


def staging_facts(case: Case) -> Result | None:
    """As JSON data, since a correction is applied without the documents.

    Each basis maps a fact's name to its value and its evidence; the first that is gathered of a name counts.
    `size_basis` is the basis that `size_mm` belongs to, or None if it is of what therapy left.
    """
    if not case.accounts:
        return None
    facts: dict[str, dict[str, list[Any]]] = {CLINICAL: {}, PATHOLOGICAL: {}}
    is_after_therapy = timeline(case).is_after_therapy
    for gather in (_stated, _resection, _invasion, _ulceration, _measurements, _nodes, _metastases):
        for basis, name, value, source in gather(case):
            if basis == CLINICAL or not is_after_therapy:
                facts[basis].setdefault(name, [value, source.document, source.begin, source.end, source.words])
    bases = {_basis(case, one) for one in case.result("size_mm").observations}
    size_basis = CLINICAL if CLINICAL in bases else None if is_after_therapy else PATHOLOGICAL
    return Result({**facts, "after_therapy": is_after_therapy, "size_basis": size_basis})


def _basis(case: Case, finding: Observation) -> str:
    return PATHOLOGICAL if timeline(case).source(finding) == RESECTION else CLINICAL


def _by_basis(case: Case, label: str) -> Iterator[tuple[str, list[Observation]]]:
    course = timeline(case)
    # Nodes may be removed in a second operation.
    resected = resected_nodes(case) if label == NODE_STATE else of_first_document(course.findings(label, RESECTION))
    yield PATHOLOGICAL, resected
    seen = course.at_staging(course.findings(label, IMAGING, EXAMINATION, BIOPSY))
    yield CLINICAL, [one for one in seen if one.value == "absent" or course.is_before_treatment(one)]


def _stated(case: Case) -> Iterator[Fact]:
    """A person's first, then by document. A bare "M1" is only shorthand for a metastasis."""

    def rank(one: Observation) -> tuple[int, ...]:
        return not one.is_correction, one.order, one.role is not Role.ADDENDUM, one.value[0] in "TNMy"

    found = [one for one in case.observations(TNM) if not (one.negated or one.hypothetical) and one.value != "M1"]
    for one in sorted(found, key=rank):
        for category in categories_in(one.value):
            if _is_of_first_diagnosis(case, one, category):
                basis = _basis_of_category(case, one, category)
                yield basis, category.axis.lower(), category.value, one
                if basis == PATHOLOGICAL and category.axis == "T":
                    yield basis, "resection", True, one


def _is_of_first_diagnosis(case: Case, finding: Observation, category: Category) -> bool:
    if category.axis == "M":
        # The M beside a ypT is of the operation's time, and an M1 after a relapse is the relapse's.
        is_late = finding.value[0] == "y" or place(finding) > timeline(case).relapse
        # A note quotes a whole TNM at any time, but an M1 alone is of the metastasis beside it.
        is_late |= "T" not in finding.value and came_later(case, finding)
        return not (category.prefix.startswith("r") or (is_late and category.value != "0"))
    is_of_another_lesion = category.value in ("is", "a") and case["behaviour"] == "3"
    return not (is_of_another_lesion or category.prefix.startswith(("y", "r")))


def _basis_of_category(case: Case, finding: Observation, category: Category) -> str:
    course = timeline(case)
    if category.axis == "M":
        return CLINICAL
    if "p" in category.prefix:
        # A "pT2" that precedes neoadjuvant therapy is a biopsy's.
        return CLINICAL if course.is_after_therapy and course.source(finding) == BIOPSY else PATHOLOGICAL
    if category.prefix or course.is_after_therapy:
        return CLINICAL
    return PATHOLOGICAL if "p" in finding.value else _basis(case, finding)


def _resection(case: Case) -> Iterator[Fact]:
    yield from (
        (PATHOLOGICAL, "resection", True, one) for one in timeline(case).findings(SETTING) if one.value == RESECTION
    )
    if (invasive := invasive_size(case)) and _basis(case, invasive) == PATHOLOGICAL:
        yield PATHOLOGICAL, "invasive_size", number_in(invasive), invasive
    size = case.result("size_mm")
    for one in size.observations:
        is_loose = one.code == "lesion" or one.role is Role.GROSS
        if not one.is_correction and (
            is_loose or size.doubts or any(rival.value > size.value for rival in size.rivals)
        ):
            yield _basis(case, one), "unsure_size", True, one


def _invasion(case: Case) -> Iterator[Fact]:
    for basis, found in _by_basis(case, INVASION):
        for name in dict.fromkeys(name for one in found for name in one.code.split() if name != "ulceration"):
            own = without_gross([one for one in found if name in one.code.split()])
            chosen = max(own, key=lambda one: (one.is_correction, one.value == "present"))
            yield basis, name, chosen.value == "present", chosen


def _ulceration(case: Case) -> Iterator[Fact]:
    """A melanoma's is what the microscope shows, so it is stated beside the thickness."""
    course = timeline(case)
    for thickness in case.result("breslow_mm").observations:
        found = [one for one in course.findings(INVASION) if (one.code, one.order) == ("ulceration", thickness.order)]
        distances = {one: 0 if one.is_correction else abs(one.begin - thickness.begin) for one in without_gross(found)}
        for one in sorted(distances, key=distances.__getitem__):
            if distances[one] < _BESIDE or course.source(one) in (BIOPSY, RESECTION):
                yield PATHOLOGICAL, "ulceration", one.value == "present", one


def _measurements(case: Case) -> Iterator[Fact]:
    """The greatest of each kind."""
    for basis, found in _by_basis(case, MEASUREMENT):
        numbers = {one: number for one in without_gross(found) if (number := number_in(one)) is not None}
        chosen = {one.code: one for one in sorted(numbers, key=lambda one: (one.is_correction, numbers[one]))}
        yield from ((basis, name, numbers[one], one) for name, one in chosen.items())
        depth, wall = chosen.get("depth"), chosen.get("myometrium_thickness")
        if depth and wall and 0 < numbers[depth] <= numbers[wall]:
            yield basis, "myometrium_percent", round(100 * numbers[depth] / numbers[wall], 1), depth


def _nodes(case: Case) -> Iterator[Fact]:
    for basis, found in _by_basis(case, NODE_STATE):
        if basis == CLINICAL:
            # Nodes that cannot be felt may still be involved, so only a scan clears them. Far ones say nothing of N.
            found = [one for one in found if one.value == "present"] + timeline(case).denials(NODE_STATE)
            found = [one for one in found if are_regional(case["site"], _stations(one)) and not is_across(case, one)]
        present = [one for one in found if one.value == "present"]
        yield from ((basis, name, True, one) for one in present for name in _involved_nodes(case, one))
        if present and all("micrometastases" in one.code.split() for one in present):
            yield basis, "micrometastases", True, present[0]
        yield from ((basis, "nodes", False, one) for one in found if one.value == "absent")


def _stations(finding: Observation) -> list[str]:
    return [code for code in finding.code.split() if code not in _ANY_NODES and not code.endswith("_side")]


def _involved_nodes(case: Case, finding: Observation) -> Iterator[str]:
    """The names of the facts that it gives."""
    stations = _stations(finding)
    sides = {code.removesuffix("_side") for code in finding.code.split() if code.endswith("_side")}
    if "both" in sides or (case["laterality"] in ("left", "right") and sides - {case["laterality"]}):
        stations.append("contralateral_nodes")
    yield "nodes"
    yield from filter(None, (station_at(case["site"], station) for station in stations))


def _metastases(case: Case) -> Iterator[Fact]:
    course = timeline(case)
    sites = [(one.value, one) for one in distant_places(case) if is_at_diagnosis(case, one)]
    cited = (as_finding(case, one) for one in case.evidence("distant_metastasis") if one.document)
    first = next((one for one in cited if is_at_diagnosis(case, one)), sites[0][1] if sites else None)
    if case["distant_metastasis"] and first:
        yield CLINICAL, "distant", True, first
        if may_be_later(case, first):
            yield CLINICAL, "unsure_spread", True, first
        yield from ((CLINICAL, f"to_{site}", True, source) for site, source in sites)
    beyond_chest = [source for site, source in sites if site not in ("lung", "pleura")]
    for one in course.findings(WORK_UP):
        counted = _counted(one, [source for _, source in sites])
        if one.value != "negative" and any(source in counted or _are_adjacent(one, source) for source in beyond_chest):
            yield CLINICAL, "several_metastases" if one.value == "several" else "single_metastasis", True, one
    for one in course.denials(WORK_UP):
        yield CLINICAL, "distant", False, one


def _counted(how_many: Observation, places: list[Observation]) -> list[Observation]:
    """The place that is named next, as in "many blastic lesions in the spine"."""
    own = [one for one in places if (one.order, one.sentence) == (how_many.order, how_many.sentence)]
    return sorted((one for one in own if 0 <= one.begin - how_many.begin < _PHRASE), key=place)[:1]


def _are_adjacent(one: Observation, other: Observation) -> bool:
    return one.document == other.document and max(one.begin, other.begin) - min(one.end, other.end) < _FEW_WORDS
