"""What one mention of a site counts as, for the histology whose primary site is being ranked."""

from enum import StrEnum

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import groups_agree, histology_group, is_carcinoma
from cantemist_uima.oncology.histology import are_compatible
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.records.linking.ranking.frequencies import site_prior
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
    return "carcinoma" if is_carcinoma(histology) else "other"


def mention_features(place: Place, organ: str, histology: str, kind: str) -> list[str]:
    """`kind` is the `kind_of` the histology."""
    link, tie = place.link, tie_of(place, organ, histology)
    if tie is Tie.OTHER:
        return [_OF_ANOTHER]
    features = [f"{link} {tie}"]
    if link in _NOT_PRIMARY_LINKS:
        return features
    if link in GROWTH_LINKS:
        features.append(f"growth {kind}")
    if place.is_region:
        features.append(f"region {kind}")
    if place.finding.role in _ROLE_FEATURES:
        features.append(_ROLE_FEATURES[place.finding.role])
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
    if name.kind is Kind.GROWTH or name.is_aside:
        return Tie.AKIN
    # An "adenocarcinoma of the colon" is not the ductal carcinoma that the report also has.
    is_foreign = implied_site(histology) and not site_prior().is_plausible(histology, organ)
    return Tie.AKIN if not is_foreign and _may_be_renamed(name.histology, histology) else Tie.OTHER


def _may_be_renamed(other: str, histology: str) -> bool:
    """It is a wider or a more exact name, or that of a like carcinoma before the diagnosis was revised."""
    is_like_carcinoma = is_carcinoma(histology) and groups_agree(histology_group(other), histology_group(histology))
    return is_like_carcinoma or are_compatible(other, histology)
