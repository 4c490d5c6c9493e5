"""Settles the histology and the site of a report's main tumour, once all its names are together."""

from cantemist_uima.oncology.prior import fixed_site
from cantemist_uima.oncology.topography import parts_of
from cantemist_uima.records.linking.ranking.histologies import rank_histologies
from cantemist_uima.records.linking.ranking.sites import SiteRanker
from cantemist_uima.records.linking.reading.names import Kind
from cantemist_uima.records.linking.reading.places import NAMING, Place
from cantemist_uima.records.linking.tumours.clusters import Cluster
from cantemist_uima.records.linking.tumours.origins import likeliest_site, stated_place


def settle_main_tumour(clusters: list[Cluster], first_type: str, ranker: SiteRanker) -> None:
    """`first_type` is the histology that the cluster started from, and that its site was ranked for."""
    main = clusters[0]
    if ranker.is_learnt and main.best.kind is Kind.CANCER:
        rank_histologies(ranker.report, main)
        main.site = _ranked_site(main, clusters[1:], ranker)
    elif len(clusters) == 1 and not main.is_stated and main.best.histology != first_type:
        main.site = likeliest_site(main.best.histology, (), ranker)


def _ranked_site(main: Cluster, others: list[Cluster], ranker: SiteRanker) -> str:
    """Learnt weights judge a long report better than the heading of any one specimen does.

    They know only common tumours, so they choose among the organs that the diagnosis is named after, if there are any.
    """
    if fixed := fixed_site(main.best.histology):
        return fixed[:3]
    named, taken = _named_organs(main, ranker.places), {other.site for other in others if other.is_stated} - {main.site}
    ranked = ranker.probabilities(main.best.histology)
    site = next((site for site in ranked if site not in taken and (site in named or not named)), main.site)
    if site == next(iter(ranked)):
        # The type alone may imply it, as a melanoma does the skin, while the words give another.
        tied = (
            place for place in ranker.places if any(place.name is name and name.is_result for name in main.diagnoses)
        )
        return likeliest_site(main.best.histology, tied, ranker)
    return site


def _named_organs(main: Cluster, places: list[Place]) -> set[str]:
    """Those of its typed diagnoses, with their parts. A focus in situ may be in another organ."""
    organs = set()
    for name in main.names:
        if name.is_result and name.is_typed and name.code.behaviour == main.choice.behaviour:
            place = stated_place(name, [one for one in places if one.name is name and one.link in NAMING])
            sites = [place.site_for(main.best.histology)] if place else []
            organs |= {organ[:3] for site in sites for organ in (site, *parts_of(site))}
    return organs
