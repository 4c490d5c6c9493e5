"""The organ in which a named tumour arose: the one that its own words state, or else the ranker's."""

from collections.abc import Iterable

from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.groups import is_carcinoma, is_haematological, is_ill_defined
from cantemist_uima.oncology.prior import fixed_site, implied_site
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.ranking.sites import NODES, UNKNOWN, SiteRanker
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.places import STATING, Link, Place

#: Nodes, bones, marrow, serous membranes, soft tissue and the nervous system: a carcinoma there has spread.
_NO_CARCINOMAS = ("C77", "C40", "C41", "C42", "C38", "C48.2", "C49", "C70", "C71", "C72")
_SKIN, _LIVER, _DIGESTIVE_TRACT = "C44", "C22", "C26"
_NODES, _SOFT_TISSUE = "C77", "C49"
#: In the liver, these are far more often metastases.
_SPREAD_TO_LIVER = ("8140", "8144", "8010")


def stated_place(name: Name, tied: list[Place]) -> Place | None:
    """The site that a carcinoma's own words give it. For other tumours, the whole report decides."""
    if (name.is_typed and not is_carcinoma(name.histology)) or fixed_site(name.histology):
        return None
    stating = [place for place in tied if place.link in STATING]
    if any(place.code.startswith((UNKNOWN, _DIGESTIVE_TRACT)) for place in stating):
        return None
    possible = [place for place in stating if _can_arise(name, place)]
    return min(possible, key=lambda place: (STATING.index(place.link), not place.side), default=None)


def _can_arise(name: Name, place: Place) -> bool:
    site, histology = place.site_for(name.histology), name.histology
    # A specimen may be named by its region alone, which the histology then makes skin.
    if is_ill_defined(site if name.finding.specimen else place.code):
        return False
    if place.link is Link.HEADING:
        return _heads_a_primary(name, site) and site_prior().is_plausible(histology, site)
    if implied_site(histology):
        return site_prior().is_plausible(histology, site)
    return not site.startswith(_NO_CARCINOMAS)


def _heads_a_primary(name: Name, site: str) -> bool:
    """Whether the specimen in "site: diagnosis" is the primary site, and not a metastasis that was sampled."""
    if site.startswith(_LIVER) and name.histology in _SPREAD_TO_LIVER:
        return False
    if name.finding.specimen or name.authority >= Authority.FINAL:
        return True
    return name.finding.role is None and not site.startswith(DISTANT_ORGANS)


def likeliest_site(histology: str, tied: Iterable[Place], ranker: SiteRanker) -> str:
    """A site that the words give, however odd, beats one that only the histology implies. Review then flags it."""
    likeliest = (fixed_site(histology) or next(iter(ranker.probabilities(histology))))[:3]
    if likeliest == NODES and not ranker.is_named(histology, NODES) and not ranker.is_learnt:
        # A lymphoma in a specimen of the bowel, say, in a report that names no nodes.
        specimens = (place.site_for(histology) for place in tied if place.link is Link.HEADING)
        return next(
            (site for site in specimens if not is_ill_defined(site) and not site.startswith(DISTANT_ORGANS)), NODES
        )[:3]
    if is_haematological(histology) or likeliest == UNKNOWN or ranker.is_named(histology, likeliest):
        return likeliest
    stated = (place.site_for(histology) for place in tied if place.link in STATING)
    # A sarcoma may arise in any organ.
    unlikely = (_NODES,) if likeliest == _SOFT_TISSUE else (*DISTANT_ORGANS, *_NO_CARCINOMAS, _SKIN)
    return next((site for site in stated if not site.startswith(unlikely) and not is_ill_defined(site)), likeliest)[:3]
