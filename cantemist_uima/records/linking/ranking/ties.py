"""What one mention of a site counts as, for the histology whose primary site is being ranked."""

from enum import StrEnum

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import groups_agree, histology_group, is_carcinoma
from cantemist_uima.oncology.histology import are_compatible, is_untyped
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.ranking.weights import Features
from cantemist_uima.records.linking.reading.names import Kind
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place

GROWTH_LINKS = (Link.MASS, Link.RESECTION, Link.SAMPLE, Link.LOCATED)
_NOT_PRIMARY_LINKS = (Link.SPREAD, Link.CLEAR, Link.INVASION, Link.RELAPSE)
_OF_ANOTHER = "of another tumour"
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


#: The features of a mention that does not make its organ a possible primary site.
NOT_PRIMARY = frozenset((_OF_ANOTHER, *(f"{link} {tie}" for link in _NOT_PRIMARY_LINKS for tie in Tie)))
#: Those of a mention that names the tumour after its organ.
STATED = frozenset(f"{link} {tie}" for link in NAMING for tie in Tie)


def kind_of(histology: str) -> str:
    return "carcinoma" if is_carcinoma(histology) or is_untyped(histology) else "other"


def mention_features(place: Place, organ: str, histology: str, kind: str) -> Features:
    """`kind` is the `kind_of` the histology."""
    link, tie = place.link, tie_of(place, organ, histology)
    if tie is Tie.OTHER:
        return {_OF_ANOTHER: 1}
    if link in _NOT_PRIMARY_LINKS:
        return {f"{link} {tie}": 1}
    # A finding in doubt counts half. A "probable origin" counts whole, since registries code it.
    features = {f"{link} {tie}": 0.5 if place.finding.uncertain and link not in NAMING else 1}
    if link in GROWTH_LINKS:
        features[f"growth {kind}"] = 1
    if place.is_region and link not in NAMING:
        features[f"region {kind}"] = 1
    if place.finding.role in _ROLE_FEATURES:
        features[_ROLE_FEATURES[place.finding.role]] = 1
    return features


def tie_of(place: Place, organ: str, histology: str) -> Tie:
    name = place.name
    if name is None:
        return Tie.FREE
    if name.histology == histology:
        return Tie.SAME
    if name.finding.role is Role.COMMENT:
        # A comment names other tumours to compare, and the notes on a test speak of "cancer" at large.
        return Tie.OTHER
    if name.kind is Kind.GROWTH or (name.is_aside and kind_of(name.histology) == kind_of(histology) == "carcinoma"):
        return Tie.AKIN
    if name.kind is Kind.BENIGN or _is_of_another_organ(place, organ, histology):
        is_akin = name.is_typed and not is_carcinoma(histology) and are_compatible(name.histology, histology)
    elif name.is_typed:
        is_akin = are_compatible(name.histology, histology) or _may_be_renamed(name.histology, histology, organ)
    else:
        # A "cancer of the lung" is hardly the report's sarcoma.
        return Tie.AKIN if kind_of(histology) == "carcinoma" else Tie.FREE
    return Tie.AKIN if is_akin else Tie.OTHER


def _is_of_another_organ(place: Place, organ: str, histology: str) -> bool:
    """An "adenocarcinoma of the colon" is not the ductal carcinoma that the report also has."""
    return place.link in NAMING and bool(implied_site(histology)) and not site_prior().is_plausible(histology, organ)


def _may_be_renamed(other: str, histology: str, organ: str) -> bool:
    """Whether a carcinoma of another type in this organ may be this one, before its diagnosis was revised."""
    agree = is_carcinoma(histology) and groups_agree(histology_group(other), histology_group(histology))
    return agree and (site_prior().is_usual(histology, organ) or not site_prior().is_usual(other, organ))
