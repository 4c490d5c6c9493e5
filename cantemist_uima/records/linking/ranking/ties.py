"""What one mention of a site counts as, for the histology whose primary site is being ranked."""

from collections.abc import Iterator
from enum import StrEnum

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import (
    groups_agree,
    histology_group,
    is_carcinoma,
)
from cantemist_uima.oncology.histology import are_compatible, is_untyped, refines
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place

GROWTH_LINKS = (Link.MASS, Link.RESECTION, Link.SAMPLE, Link.LOCATED)
NOT_PRIMARY_LINKS = (Link.SPREAD, Link.CLEAR, Link.INVASION, Link.RELAPSE)
_ROLE_FEATURES = {
    Role.DIAGNOSIS: "in the diagnosis",
    Role.ADDENDUM: "in the diagnosis",
    Role.PROCEDURE: "in the specimen's name",
    Role.HISTORY: "in the history",
}


class Tie(StrEnum):
    """Which tumour the words tie a site to, seen from the histology that is being placed."""

    SAME = "same"
    #: One that may be the same tumour under another name.
    AKIN = "akin"
    OTHER = "other"
    FREE = "free"


def kind_of(histology: str) -> str:
    return "carcinoma" if is_carcinoma(histology) or is_untyped(histology) else "other"


def mention_features(place: Place, site: str, histology: str) -> Iterator[tuple[str, float]]:
    tie = tie_of(place, site, histology)
    yield "of another tumour" if tie is Tie.OTHER else f"{place.link} {tie}", 0.5 if place.finding.uncertain else 1
    if tie is Tie.OTHER or place.link in NOT_PRIMARY_LINKS:
        return
    if place.link in GROWTH_LINKS:
        yield f"growth {kind_of(histology)}", 1
    if place.is_region and place.link not in NAMING:
        yield f"region {kind_of(histology)}", 1
    if place.finding.role in _ROLE_FEATURES:
        yield _ROLE_FEATURES[place.finding.role], 1


def tie_of(place: Place, site: str, histology: str) -> Tie:
    name = place.name
    if name is None or name.kind is Kind.SPREAD:
        return Tie.FREE
    if name.histology == histology:
        return Tie.SAME
    if name.kind is Kind.GROWTH or (name.is_aside and kind_of(name.histology) == kind_of(histology) == "carcinoma"):
        return Tie.AKIN
    if name.kind is Kind.BENIGN or _names_another_organs_tumour(place, name, site, histology):
        is_akin = name.is_typed and not is_carcinoma(histology) and are_compatible(name.histology, histology)
    elif name.is_typed:
        is_akin = are_compatible(name.histology, histology) or _may_be_renamed(name.histology, histology, site)
    else:
        return Tie.AKIN if kind_of(histology) == "carcinoma" else Tie.FREE
    return Tie.AKIN if is_akin else Tie.OTHER


def _names_another_organs_tumour(place: Place, name: Name, site: str, histology: str) -> bool:
    """An "adenocarcinoma of the colon" is not the ductal carcinoma that the report also has."""
    if place.link not in NAMING or not implied_site(histology) or refines(name.histology, histology):
        return False
    return not site_prior().is_plausible(histology, site)


def _may_be_renamed(other: str, histology: str, site: str) -> bool:
    """Whether a carcinoma of another type at this site may be this one, before its diagnosis was revised."""
    agree = is_carcinoma(histology) and groups_agree(histology_group(other), histology_group(histology))
    return agree and (site_prior().is_usual(histology, site) or not site_prior().is_usual(other, site))
