"""How sure a document's tumour is: the reasons to review it, and the runners-up that a reviewer is offered."""

from functools import cached_property

from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.histology import histology_at
from cantemist_uima.oncology.prior import fixed_site, implied_site
from cantemist_uima.oncology.spread import is_likely_metastasis
from cantemist_uima.oncology.topography import unspecified_subsite
from cantemist_uima.oncology.tumour import Reason
from cantemist_uima.records.linking.location.subsites import Location
from cantemist_uima.records.linking.ranking.histologies import histology_confidence
from cantemist_uima.records.linking.ranking.sites import UNKNOWN, SiteRanker
from cantemist_uima.records.linking.reading.places import NAMING, Place
from cantemist_uima.records.linking.tumours.clusters import Cluster, taken_sites
from cantemist_uima.records.linking.tumours.later import later_biopsies, may_be_new_primary

#: A reviewer is offered no more runners-up.
_MOST_RIVALS = 3
_HEAD_OR_NECK = "C76.0"


class Doubts:
    def __init__(self, cluster: Cluster, location: Location, others: list[Cluster], ranker: SiteRanker) -> None:
        self._cluster, self._location, self._others, self._ranker = cluster, location, others, ranker
        self._histology = cluster.best.histology

    def reasons(self, is_main: bool, has_values: bool, is_disputed: bool) -> list[Reason]:
        """`has_values`: it has a stage, a grade or a marker. `is_disputed`: ICD-O-3.2 does not call it malignant."""
        cluster = self._cluster
        doubts = {
            Reason.PASSING_MENTION: not has_values and _is_passing_mention(cluster),
            Reason.DOUBTFUL_SITE: self.site_confidence < tuning.SURE_SITE and cluster.site != UNKNOWN,
            Reason.DOUBTFUL_CODE: is_disputed or self._has_doubtful_code(is_main),
            Reason.SECOND_PRIMARY: any(other.is_sited for other in cluster.absorbed) or self._has_biopsy_elsewhere(),
        }
        return [reason for reason, holds in doubts.items() if holds]

    def rivals(self) -> dict[str, list[str]]:
        cluster, site = self._cluster, self._location.site
        ranked = {} if fixed_site(self._histology) else self._ranker.probabilities(self._histology)
        organs = [organ for organ, share in ranked.items() if share > tuning.RUNNER_UP_SITE]
        types = [name.histology for name in (*cluster.names, *cluster.absorbed) if name.is_typed]
        return {
            "site": [unspecified_subsite(organ) for organ in _runners_up(organs, site[:3])],
            "histology": [histology_at(site, histology) for histology in _runners_up(types, self._histology)],
        }

    @cached_property
    def site_confidence(self) -> float:
        """The ranker's probability, among the sites that the report's other tumours leave."""
        site, source = self._cluster.site, self._location.source
        if fixed_site(self._histology).startswith(site) or (source and source.is_correction):
            return 1.0
        ranked, taken = self._ranker.probabilities(self._histology), taken_sites(self._cluster, self._others)
        left = sorted(ranked.keys() - taken | {UNKNOWN})
        share = ranked.get(site, 0.0) / sum(ranked[organ] for organ in left)
        if self._is_only_hinted() or self._is_placed_by_region():
            return min(share, tuning.HINTED_SITE)
        return max(share, tuning.SURE_SITE) if share >= tuning.NAMED_SITE and self._is_named_after_site() else share

    def _has_biopsy_elsewhere(self) -> bool:
        """It is a past tumour, and a later biopsy of another organ was taken for its spread with no words to say so."""
        cluster = self._cluster
        biopsies = later_biopsies(self._ranker.report, cluster.names + cluster.absorbed, self._ranker.places)
        return any(may_be_new_primary(one) and not one.code.startswith(cluster.site) for one in biopsies.values())

    def _is_only_hinted(self) -> bool:
        """The specimen is a metastasis, and only its stains point to the organ."""
        if self._location.source or implied_site(self._histology):
            return False
        sampled = filter(None, (self._ranker.specimen, *self._own_places()))
        return any(is_likely_metastasis(place.code, self._histology) for place in sampled)

    def _is_placed_by_region(self) -> bool:
        """A carcinoma in "a mass in the neck" is as likely to be in a node as in the skin."""
        source = self._location.source
        is_in_region = source and source.code == _HEAD_OR_NECK and not implied_site(self._histology)
        return bool(is_in_region) and not self._is_named_after_site()

    def _is_named_after_site(self) -> bool:
        """The weights underrate a tumour's own name."""
        named = {place.site_for(self._histology)[:3] for place in self._own_places() if place.link in NAMING}
        return named == {self._cluster.site}

    def _own_places(self) -> list[Place]:
        return [place for name in self._cluster.names for place in self._ranker.tied[name]]

    def _has_doubtful_code(self, is_main: bool) -> bool:
        cluster = self._cluster
        if self._ranker.is_learnt and is_main:
            return histology_confidence(self._ranker.report, cluster) < tuning.SURE_RANKED_CODE
        if max(name.diagnosis.confidence for name in cluster.diagnoses) < tuning.SURE_CODE:
            return True
        # A person called one mention benign, and others still call the tumour malignant.
        is_recoded = any(one.site == cluster.site and one.best.finding.is_correction for one in self._others)
        return is_recoded or cluster.choice.is_contested or any(name.is_typed for name in cluster.absorbed)


def _runners_up(codes: list[str], chosen: str) -> list[str]:
    return [code for code in dict.fromkeys(codes) if code != chosen][:_MOST_RIVALS]


def _is_passing_mention(cluster: Cluster) -> bool:
    name = cluster.best
    is_vague = name.finding.historical or not (name.is_sited or fixed_site(name.histology))
    return len(cluster.names) == 1 and name.authority <= Authority.CLINICAL and is_vague
