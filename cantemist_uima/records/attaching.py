"""Assigns a finding that its own document leaves open to one of the patient's tumours, by organ, side and date."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from functools import cached_property

from cantemist_uima.core.labels import MARKER, STAGE, TNM
from cantemist_uima.fields import Observation, Schema, Summary
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import (
    are_neighbours,
    can_spread,
    is_haematological,
    is_ill_defined,
    site_group,
)
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.oncology.tumour import Account

_NODES = "C77"
#: An operation for a tumour in one of these often takes the others too.
_OPERATED_TOGETHER = (
    "C00 C01 C02 C03 C04 C05 C06 C07 C08 C09 C10 C11 C12 C13 C14 C30 C31 C32",
    "C15 C16",
    "C17 C22 C23 C24 C25",
    "C17 C18 C19 C20 C21",
    "C33 C34 C38",
    "C48 C51 C52 C53 C54 C55 C56 C57",
    "C61 C63 C67 C68",
    "C61 C62 C63",
    "C64 C65 C66 C74",
)
#: A note names these as the place of a symptom, a treatment or a metastasis of any tumour.
_ANY_TUMOURS = (*DISTANT_ORGANS, _NODES, "C38", "C44", "C48", "C49", "C72")


class Candidate:
    """One of the patient's tumours, as far as it tells whether a finding is about it."""

    def __init__(self, accounts: Sequence[Account], documents: Sequence[Summary]) -> None:
        self._accounts, self._documents = accounts, documents
        tumours = [account.tumour for account in accounts]
        self._sites = {one.site for one in tumours}
        self._sides = {one.values.get("laterality") for one in tumours} - {None}
        self._may_be_anywhere = all(is_ill_defined(one.site) or is_haematological(one.histology) for one in tumours)
        self._can_spread = any(can_spread(one.histology, one.behaviour) for one in tumours)
        self._is_suspected = all(one.suspected for one in tumours)
        self._current_in = {one.order for one in accounts if not one.tumour.historical}
        self._main_in = [-1, *(one.order for one in accounts if one.tumour.main)]

    def may_own(self, finding: Observation) -> bool:
        """For a finding of a document that names no tumour. One that a person has corrected is never dropped."""
        return finding.is_correction or not (self._is_elsewhere(finding) or self._is_too_early(finding))

    def fit(self, finding: Observation, schema: Schema, is_unnamed: bool) -> float:
        document, organs = self._documents[finding.order], schema.organs(finding.label, finding.code)
        signs = [
            (tuning.SITE_BESIDE_FIT, self._is_at(finding.site, finding.side)),
            (tuning.USUAL_ORGAN_FIT, any(site[:3] in organs for site in self._sites)),
            (-tuning.UNLIKELY_OWNER_FIT, not self._can_spread),
            (-tuning.UNLIKELY_OWNER_FIT, self._is_suspected),
            (-tuning.UNLIKELY_OWNER_FIT, not self._current_in and not finding.historical),
        ]
        if is_unnamed:
            signs += [
                (tuning.ACCESSION_FIT, not self._accessions.isdisjoint(document.accessions)),
                (tuning.SITE_IN_DOCUMENT_FIT, any(self._is_at(site, None) for site in document.sites)),
                (-tuning.NOT_YET_KNOWN_FIT, finding.order < self._accounts[0].order),
            ]
        return sum(weight for weight, holds in signs if holds)

    def is_past_in(self, order: int) -> bool:
        """That document names it only in the patient's history."""
        return order not in self._current_in

    def last_named(self, order: int) -> int:
        """The last document up to this one that is chiefly about it, or -1."""
        return self._main_in[bisect_right(self._main_in, order) - 1]

    @cached_property
    def _accessions(self) -> set[str]:
        return {number for account in self._accounts for number in self._documents[account.order].accessions}

    def _is_at(self, site: str | None, side: str | None) -> bool:
        """Any tumour has nodes, so they tell nothing."""
        if not site or site.startswith(_NODES) or self._is_other_side(side):
            return False
        return any(site_group(site) == site_group(own) or are_neighbours(site, own) for own in self._sites)

    def _is_other_side(self, side: str | None) -> bool:
        return (self._sides, side) in (({"right"}, "left"), ({"left"}, "right"))

    def _is_elsewhere(self, finding: Observation) -> bool:
        """It is about another organ or the other side, as the margins of a gallbladder are not a breast cancer's."""
        if finding.organ and not finding.organ.startswith(_NODES):
            # A metastasis is tested for the markers of its primary.
            is_metastasis = finding.label == MARKER and finding.organ.startswith(_ANY_TUMOURS)
            return not is_metastasis and self._excludes(finding.organ, finding.organ_side)
        # A classification often stands beside an organ that the tumour invades.
        if not finding.site or finding.site.startswith(_ANY_TUMOURS) or finding.label in (TNM, STAGE):
            return False
        return self._excludes(finding.site, finding.side)

    def _excludes(self, site: str, side: str | None) -> bool:
        if self._may_be_anywhere or is_ill_defined(site):
            return False
        is_near = any(site[:3] in organs and own[:3] in organs for organs in _OPERATED_TOGETHER for own in self._sites)
        return self._is_other_side(side) or not (is_near or self._is_at(site, None))

    def _is_too_early(self, finding: Observation) -> bool:
        """Long before any document speaks of the tumour, and so of some other illness."""
        first = self._accounts[0]
        if not (finding.date and first.date) or first.tumour.historical:
            return False
        return (date.fromisoformat(first.date) - date.fromisoformat(finding.date)).days > tuning.WORK_UP_DAYS


def owner_of(
    finding: Observation, candidates: Sequence[Candidate], schema: Schema, linked: Candidate | None = None
) -> tuple[Candidate | None, bool]:
    """The tumour that fits best, and whether another fits about as well. Ties go to the one that was named last.

    `linked` is the tumour that the finding's own document gave it to, for want of another.
    """
    possible = [one for one in candidates if linked or one.may_own(finding)]
    if len(possible) < 2:
        return next(iter(possible), None), False
    fits = {one: one.fit(finding, schema, is_unnamed=linked is None) for one in possible}
    if linked:
        is_aside = linked.is_past_in(finding.order) and not finding.historical
        fits[linked] += tuning.SITE_IN_DOCUMENT_FIT if is_aside else tuning.LINKED_FIT
    best, second, *_ = sorted(fits, key=lambda one: (fits[one], one.last_named(finding.order)), reverse=True)
    return best, fits[best] - fits[second] < tuning.CLEAR_FIT
