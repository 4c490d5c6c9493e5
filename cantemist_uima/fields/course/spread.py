"""The statements that a tumour has spread to a distant place."""

from collections.abc import Iterator

from cantemist_uima.core.labels import METASTASIS, NODE_STATE, RECURRENCE
from cantemist_uima.fields import Case, Observation
from cantemist_uima.fields.course.story import holds, place
from cantemist_uima.fields.staging.axillae import is_across
from cantemist_uima.fields.staging.sources import BIOPSY, RESECTION
from cantemist_uima.fields.staging.timeline import timeline
from cantemist_uima.oncology.groups import can_spread, is_haematological, site_group
from cantemist_uima.oncology.spread import is_distant_site, is_far_chain, is_far_organ

#: Any carcinoma's nodes on both sides of the diaphragm.
_DISTANT_NODES = "C77.8"
_NECK_AND_AXILLA = ("C77.0", "C77.3")
_SPREAD_WITHIN = ("C34", "C44")
_PERITONEUM, _NERVOUS_SYSTEM = "C48", ("C70", "C71", "C72")


def distant_places(case: Case) -> list[Observation]:
    """The linker's, which have no code, and those of the layer that are distant for this primary.

    Oldest first, and only the first of each kind in a document.
    """
    return case.shared(_distant_places)


def is_implied(finding: Observation) -> bool:
    return finding.code.endswith("implied") and not finding.by_person


def _distant_places(case: Case) -> list[Observation]:
    if not case["histology"] or is_haematological(case["histology"]):
        return []
    found = sorted([*case.observations(METASTASIS), *_in_other_axilla(case)], key=place)
    withdrawn = {(one.order, one.sentence, one.value) for one in found if not holds(one)}
    corrected = {(one.order, one.end) for one in found if one.is_correction}
    kept = (one for one in found if holds(one) and (one.order, one.sentence, one.value) not in withdrawn)
    kept = (one for one in kept if one.is_correction or (one.order, one.end) not in corrected)
    first: dict[tuple[int, str, str, bool], Observation] = {}
    for one in filter(None, (one if one.by_person or not one.code else _if_distant(case, one) for one in kept)):
        first.setdefault((one.order, one.code, one.value, one.is_correction), one)
    return list(first.values())


def _in_other_axilla(case: Case) -> Iterator[Observation]:
    """A biopsy proves it, though its report may call nothing a place of spread."""
    for one in case.observations(NODE_STATE):
        is_involved = one.value == "present" and "axillary_nodes" in one.code and one.affirmed
        if is_involved and is_across(case, one) and timeline(case).source(one) == BIOPSY:
            yield one._replace(code=_DISTANT_NODES, value="distant_nodes")


def _if_distant(case: Case, finding: Observation) -> Observation | None:
    """Progression in the primary's own organ is no metastasis, but an ovary's relapse in the peritoneum is one."""
    site, primary = finding.code.partition(" ")[0], case["site"] or ""
    is_able = can_spread(case["histology"], case["behaviour"] or "3") and not primary.startswith(_NERVOUS_SYSTEM)
    if not is_able:
        return None
    if site_group(site) == site_group(primary):
        # Nodules in the same lung, or in the skin nearby, are regional unless the tumour is known to have spread.
        is_apart = site.startswith(_SPREAD_WITHIN) and "relapse" not in finding.code
        return finding._replace(code=f"{site} implied") if is_apart else None
    if site.startswith(_PERITONEUM) and not is_far_organ(primary, site):
        relapses = (one for one in case.observations(RECURRENCE) if one.value == "present")
        return finding if any(place(one) < place(finding) for one in relapses) else None
    if site in _NECK_AND_AXILLA and is_across(case, finding):
        # In the report of the primary's own operation, one of the sides is a slip.
        return None if finding.by_pathology and timeline(case).source(finding) == RESECTION else finding
    if is_far_chain(primary, site):
        # The words may also mean the primary's bed or its own nodes.
        return finding._replace(code=f"{site} implied")
    return finding if site == _DISTANT_NODES or is_distant_site(primary, site) else None
