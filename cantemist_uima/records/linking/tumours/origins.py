"""The organ in which a named tumour arose: the one that its own words state, or else the ranker's."""

from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.groups import is_carcinoma, is_ill_defined
from cantemist_uima.oncology.prior import fixed_site, implied_site
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.ranking.sites import UNKNOWN, SiteRanker
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.places import STATING, Link, Place

#: Nodes, bones, marrow, serous membranes, soft tissue and the nervous system: a carcinoma there has spread.
_NO_CARCINOMAS = ("C77", "C40", "C41", "C42", "C38", "C48.2", "C49", "C70", "C71", "C72")
_SKIN, _LIVER, _DIGESTIVE_TRACT = "C44", "C22", "C26"
#: In the liver, these are taken for metastases even in a final diagnosis that does not say so.
_SPREAD_TO_LIVER = ("8140", "8144", "8010")
_TAKE_METASTASES = (*DISTANT_ORGANS, *_NO_CARCINOMAS, _SKIN)


def stated_place(name: Name, tied: list[Place]) -> Place | None:
    """The site that a carcinoma's own words give it. For other tumours, the whole report decides."""
    if name.is_typed and not is_carcinoma(name.histology):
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
    is_plausible = site_prior().is_plausible(histology, site)
    if place.link is Link.HEADING and (_may_head_a_metastasis(name, site) or not is_plausible):
        return False
    return is_plausible if implied_site(histology) else not site.startswith(_NO_CARCINOMAS)


def _may_head_a_metastasis(name: Name, site: str) -> bool:
    """For the specimen in "site: diagnosis". In the liver, metastases are far commoner than primary tumours."""
    if site.startswith(_LIVER) and name.authority >= Authority.FINAL:
        return name.histology in _SPREAD_TO_LIVER
    return site.startswith(_LIVER if name.finding.specimen else DISTANT_ORGANS)


def likeliest_site(histology: str, names: list[Name], ranker: SiteRanker) -> str:
    """A site that the words give, however odd, beats one that only the histology implies. Review then flags it."""
    if fixed := fixed_site(histology):
        return fixed[:3]
    likeliest = next(iter(ranker.probabilities(histology)))
    if likeliest == UNKNOWN or ranker.is_named(histology, likeliest):
        return likeliest
    stated = (place.site_for(histology) for name in names for place in ranker.tied[name] if place.link in STATING)
    organs = (site for site in stated if not site.startswith(_TAKE_METASTASES) and not is_ill_defined(site))
    return next(organs, likeliest)[:3]
