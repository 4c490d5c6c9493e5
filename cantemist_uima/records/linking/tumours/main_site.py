"""Settles the site of a report's main tumour, once all its names are together."""

from cantemist_uima.oncology.topography import parts_of
from cantemist_uima.records.linking.ranking.sites import SiteRanker
from cantemist_uima.records.linking.reading.places import NAMING
from cantemist_uima.records.linking.tumours.clusters import Cluster, taken_sites
from cantemist_uima.records.linking.tumours.origins import likeliest_site, stated_place


def settle_main_site(clusters: list[Cluster], ranker: SiteRanker) -> None:
    main, *others = clusters
    if ranker.is_learnt:
        main.site = _ranked_site(main, others, ranker)
    elif not main.is_stated:
        main.site = likeliest_site(main.best.histology, main.names, ranker)


def _ranked_site(main: Cluster, others: list[Cluster], ranker: SiteRanker) -> str:
    """Learnt weights judge a long report better than the heading of any one specimen does.

    They know only common tumours, so they choose among the organs that the diagnosis is named after, if there are any.
    """
    ranked, taken = list(ranker.probabilities(main.best.histology)), taken_sites(main, others)
    named = _named_organs(main, ranker) or ranked
    site = next((site for site in ranked if site in named and site not in taken), main.site)
    # The type alone may imply the likeliest, as a melanoma does the skin, while the words give another.
    return likeliest_site(main.best.histology, main.names, ranker) if site == ranked[0] else site


def _named_organs(main: Cluster, ranker: SiteRanker) -> set[str]:
    """Those of its typed diagnoses, with their parts."""
    results = (name for name in main.names if name.is_result and name.is_typed)
    places = (stated_place(name, [one for one in ranker.tied[name] if one.link in NAMING]) for name in results)
    sites = (place.site_for(main.best.histology) for place in places if place)
    return {organ[:3] for site in sites for organ in (site, *parts_of(site))}
