"""Tells the nodes of a breast cancer's own side from those of the other."""

from cantemist_uima.fields import Case, Observation
from cantemist_uima.oncology.topography import OPPOSITE_SIDE


def of_own_axilla(case: Case, findings: list[Observation]) -> list[Observation]:
    """A report on both breasts has nodes of each. If only the other side has any, one of the sides is a slip.

    A bilateral record takes the side with more involved nodes, since N is never summed over two axillae.
    """
    side = case["laterality"]
    if not (side and case["site"].startswith("C50")):
        return findings
    if side not in OPPOSITE_SIDE:
        side = max(OPPOSITE_SIDE, key=lambda one: _burden([own for own in findings if _side(own) == one]))
    return [one for one in findings if one.by_person or _side(one) != OPPOSITE_SIDE[side]] or findings


def is_across(case: Case, finding: Observation) -> bool:
    """Whether nodes lie on the other side from a breast cancer, or on both."""
    other = OPPOSITE_SIDE.get(case["laterality"])
    return bool(other) and case["site"].startswith("C50") and (_side(finding) or finding.side) in (other, "bilateral")


def _side(finding: Observation) -> str | None:
    sides = [code.removesuffix("_side") for code in finding.code.split() if code.endswith("_side")]
    return sides[0] if len(sides) == 1 else None


def _burden(findings: list[Observation]) -> list[int]:
    """The involved and the examined nodes of the counts."""
    counts = [one.value.split("/") for one in findings if one.value.count("/") == 1]
    return [sum(int(count[part]) for count in counts if count[part].isdigit()) for part in (0, 1)]
