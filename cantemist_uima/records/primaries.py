"""Which of the tumours in a patient's documents are one primary, by IARC's 2004 rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cantemist_uima.fields import Summary
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import (
    can_spread,
    histology_group,
    is_ill_defined,
    is_reportable,
    is_unspecific,
    site_group,
)
from cantemist_uima.oncology.histology import is_untyped
from cantemist_uima.oncology.identity import same_tumour
from cantemist_uima.oncology.prior import SitePrior
from cantemist_uima.oncology.spread import is_likely_metastasis
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.oncology.tumour import Account, Reason, Tumour

_SKIN, _UTERUS = "C44", "C55"


@dataclass
class Primary:
    #: The most definite account, which the others have joined.
    first: Tumour
    accounts: list[Account] = field(default_factory=list)
    review: set[Reason] = field(default_factory=set)
    #: The documents that have an account of it, by `Account.order`.
    orders: set[int] = field(default_factory=set)


def group_primaries(accounts: Iterable[Account], documents: Sequence[Summary], prior: SitePrior) -> list[Primary]:
    """Each primary with its accounts. These and the patient's documents are oldest first."""
    cleared = {site_group(site): order for order, one in enumerate(documents) for site in _sites_with_no_cancer(one)}
    primaries: list[Primary] = []
    for account in sorted(accounts, key=lambda account: _weakness(account.tumour)):
        tumour = account.tumour
        if _is_benign(tumour):
            continue
        primary = _primary_of(account, primaries, prior)
        if primary is None:
            if _is_only_an_impression(tumour) and account.order <= cleared.get(site_group(tumour.site), -1):
                continue
            primaries.append(primary := Primary(tumour))
        primary.accounts.append(account)
        primary.orders.add(account.order)
    for primary in primaries:
        primary.accounts.sort(key=lambda account: account.order)
    return primaries


def _sites_with_no_cancer(document: Summary) -> list[str]:
    return [*document.cleared, *(one.site for one in document.tumours if one.by_pathology and _is_benign(one))]


def _is_benign(tumour: Tumour) -> bool:
    return not is_reportable(tumour.site, tumour.histology, tumour.behaviour)


def _is_only_an_impression(tumour: Tumour) -> bool:
    """Such an account gives way to a later benign or negative result from the same site."""
    is_staged = bool({"tnm", "stage", "distant_metastasis"} & tumour.values.keys())
    is_loose = is_untyped(tumour.histology) and not (tumour.by_pathology or tumour.historical or is_staged)
    return tumour.suspected or is_loose


def _has_no_site(tumour: Tumour) -> bool:
    is_metastasis = is_likely_metastasis(tumour.site, tumour.histology) and "site" not in tumour.set_by_person
    may_be_metastasis = Reason.DOUBTFUL_SITE in tumour.review and tumour.site.startswith(DISTANT_ORGANS)
    is_guess = tumour.site_confidence < tuning.GUESSED_SITE
    return is_ill_defined(tumour.site) or is_metastasis or may_be_metastasis or is_guess


def _weakness(tumour: Tumour) -> tuple[bool, ...]:
    """Confirmed, specific diagnoses create the primaries, so that a vague one cannot bridge two of them."""
    group = histology_group(tumour.histology)
    is_vague = group == 17, is_unspecific(group), not tumour.by_pathology, not tumour.resected
    return tumour.suspected, _has_no_site(tumour), *is_vague


def _primary_of(account: Account, primaries: list[Primary], prior: SitePrior) -> Primary | None:
    tumour = account.tumour
    same = [primary for primary in primaries if same_tumour(primary.first, tumour)]
    # Other tumours that one report tells apart stay apart.
    others = [primary for primary in primaries if account.order not in primary.orders]
    same = same or [
        one
        for one in others
        if _is_biopsy_of(one, account) or _is_misplaced(one.first, tumour) or _is_misplaced(tumour, one.first)
    ]
    if same:
        return max(same, key=lambda primary: _likeness(primary.first, tumour))
    return _source_of(tumour, others, prior) if _has_no_site(tumour) else _loosely_named(tumour, others)


def _is_biopsy_of(primary: Primary, account: Account) -> bool:
    """A biopsy and the resection that follows it are of one tumour, though the resection finds another type.

    The next document's account has only been placed already if it is the stronger, as a resection is.
    """
    first, tumour = primary.first, account.tumour
    is_before = account.order + 1 in primary.orders and not tumour.historical
    is_same_place = same_tumour(first, tumour).same_site and not _sides_differ(first, tumour)
    return is_before and is_same_place and not first.site.startswith(_SKIN)


def _is_misplaced(placed: Tumour, tumour: Tumour) -> bool:
    """A report of the resection may leave the organ to the biopsy's, as in "Hysterectomy: tumour of 2 cm"."""
    likeness = same_tumour(placed, tumour)
    runners_up = tumour.rivals.get("site", ()) if Reason.DOUBTFUL_SITE in tumour.review else ()
    is_runner_up = placed.histology == tumour.histology and any(site[:3] == placed.site[:3] for site in runners_up)
    is_vague = likeness.neighbours and (tumour.histology == "8000" or tumour.site.startswith(_UTERUS))
    return not placed.historical and likeness.same_type and (is_runner_up or is_vague)


def _source_of(tumour: Tumour, primaries: list[Primary], prior: SitePrior) -> Primary | None:
    """The primary that a metastasis, a recurrence or a tumour with no site most likely comes from."""
    possible = [primary for primary in primaries if _may_come_from(primary.first, tumour, prior)]
    best = max(possible, key=lambda primary: _likelihood(primary, tumour, prior), default=None)
    if best and not tumour.suspected and (len(possible) > 1 or not is_ill_defined(tumour.site)):
        best.review.add(Reason.SECOND_PRIMARY)
    return best


def _loosely_named(tumour: Tumour, primaries: list[Primary]) -> Primary | None:
    found = next((primary for primary in primaries if _is_loosely_named(primary.first, tumour)), None)
    if found and not tumour.suspected and not is_untyped(tumour.histology):
        found.review.add(Reason.CONFLICT)
    return found


def _likeness(one: Tumour, other: Tumour) -> tuple[bool, ...]:
    return not _sides_differ(one, other), one.histology == other.histology, one.site == other.site


def _sides_differ(one: Tumour, other: Tumour) -> bool:
    return {tumour.values.get("laterality") for tumour in (one, other)} == {"right", "left"}


def _may_come_from(primary: Tumour, tumour: Tumour, prior: SitePrior) -> bool:
    if tumour.suspected or primary.histology == tumour.histology:
        return True
    return same_tumour(primary, tumour).same_type and prior.is_plausible(tumour.histology, primary.site)


def _likelihood(primary: Primary, tumour: Tumour, prior: SitePrior) -> tuple[bool, bool, bool, float]:
    """A tumour that documents are about goes before one that is only in the history."""
    first, is_current = primary.first, any(one.tumour.main and not one.tumour.historical for one in primary.accounts)
    is_same = first.histology == tumour.histology
    return can_spread(first.histology, first.behaviour), is_same, is_current, prior.share(tumour.histology, first.site)


def _is_loosely_named(primary: Tumour, tumour: Tumour) -> bool:
    """Whether clinical wording, which pathology overrules, may be of this primary."""
    likeness = same_tumour(primary, tumour)
    if tumour.suspected:
        return likeness.same_site or likeness.neighbours
    if tumour.by_pathology:
        return False
    if likeness.same_site:
        is_other = tumour.historical or primary.site.startswith(_SKIN) or _sides_differ(primary, tumour)
        return primary.by_pathology and not is_other
    is_looser = is_untyped(tumour.histology) or (primary.by_pathology and tumour.site.endswith("9"))
    return is_looser and likeness.same_type and likeness.neighbours
