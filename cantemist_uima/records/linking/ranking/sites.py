"""Ranks the sites at which a histology may have arisen: a linear model over what the report says of each."""

import math
from collections import defaultdict
from functools import cached_property

from cantemist_uima.core.labels import GLEASON, MARKER
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import is_haematological, is_ill_defined, site_group
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.spread import is_likely_metastasis
from cantemist_uima.oncology.tumour import UNKNOWN_SITE
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.ranking.ties import (
    GROWTH_LINKS,
    NOT_PRIMARY,
    STATED,
    Tie,
    kind_of,
    mention_features,
    tie_of,
)
from cantemist_uima.records.linking.ranking.weights import Features, damped, holding, probabilities
from cantemist_uima.records.linking.reading.cues import HINTS, sites_in
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.linking.reading.specimens import BEFORE_THE_SPECIMEN

UNKNOWN, NODES = UNKNOWN_SITE[:3], "C77"
_LUNG, _SKIN = "C34", "C44"
#: Where tumours spread to more often than they arise: liver, pleura, bone, marrow, skin, peritoneum, brain, adrenal.
_METASTATIC_SITES = ("C22", "C38", "C40", "C41", "C42", "C44", "C48", "C49", "C70", "C71", "C72", "C74")
#: The organs of the digestive and the respiratory tract, which have codes of their own.
_TRACTS = {"C26": ("C15", "C16", "C17", "C18", "C19", "C20", "C23", "C24", "C25"), "C39": ("C33", "C34")}
#: Lymphomas that mostly arise outside the nodes: of MALT, and nasal, intestinal and hepatosplenic T-cell ones.
_EXTRANODAL = ("9699", "9716", "9717", "9719")
_MARKER_SITES = {"er": "C50", "pr": "C50", "egfr": "C34", "alk": "C34", "nras": "C18"}
_SPECIMEN_ROLES = (Role.PROCEDURE, Role.GROSS)


class SiteRanker:
    """Ranks the three-character sites of one report."""

    def __init__(self, report: Report, names: list[Name], places: list[Place]) -> None:
        self.report, self.places = report, places
        self._names = [name for name in names if not name.finding.negated]
        #: The places that the words tie to each name.
        self.tied: dict[Name | None, list[Place]] = defaultdict(list)
        for place in places:
            self.tied[place.name].append(place)
        self._ranked: dict[str, dict[str, float]] = {}

    @property
    def is_learnt(self) -> bool:
        return bool(self.report.rankers.histology)

    @cached_property
    def specimen(self) -> Place | None:
        """What a pathology report first names as its specimen."""
        if not self.report.is_of_pathology:
            return None
        current = [place for place in self.places if place.finding.role not in BEFORE_THE_SPECIMEN]
        sampled = (place for place in current if place.link in (*GROWTH_LINKS, Link.HEADING, Link.EN_BLOC))
        described = (place for place in current if place.finding.role in _SPECIMEN_ROLES)
        return next(sampled, None) or next(described, None)

    @cached_property
    def _hinted(self) -> set[str]:
        """The sites that markers, scores and words near a tumour's name point to."""
        report, reach = self.report, tuning.CUE_REACH
        by_sentence = {name.finding.sentence: name.finding for name in self._names}
        cues = frozenset().union(*(report.cues(finding, reach, reach) for finding in by_sentence.values()))
        markers = {marker for finding in report.layers[MARKER] for marker in finding.code.split()}
        hinted = {*sites_in(cues, HINTS), *(site for marker, site in _MARKER_SITES.items() if marker in markers)}
        return hinted | {"C61"} if report.layers[GLEASON] else hinted

    def probabilities(self, histology: str) -> dict[str, float]:
        """Each candidate site, likeliest first."""
        if histology not in self._ranked:
            self._ranked[histology] = probabilities(self.features(histology), self.report.rankers.site)
        return self._ranked[histology]

    def is_named(self, histology: str, site: str) -> bool:
        return any(place.link is not Link.CLEAR and place.site_for(histology)[:3] == site for place in self.places)

    def features(self, histology: str) -> dict[str, Features]:
        """For an unknown primary, and for each site that the report names or hints at."""
        said, implied = self._said_of_sites(histology), implied_site(histology)[:3]
        if implied not in said:
            # "Bone" is no rival of the femur.
            implied = next((site for site in said if site_group(site) == site_group(implied)), implied)
        of_unknown = said.pop(UNKNOWN, {})
        # A tumour that is said to be of unknown origin is a metastasis wherever it is found.
        is_secondary = bool(of_unknown) or self._is_only_secondary(histology)
        facts = {f"unknown {kind_of(histology)}": True, "only seen as a metastasis": is_secondary}
        result = {UNKNOWN: damped(of_unknown) | holding(facts)}
        for site in dict.fromkeys(filter(None, (implied, *sorted(self._hinted), *said))):
            result[site] = self._site_features(site, histology, said.get(site, {}), site == implied, is_secondary)
        organs = [site for site, features in said.items() if site != NODES and not NOT_PRIMARY.issuperset(features)]
        if len(organs) == 1 and not is_secondary and "site of the metastasis" not in result[organs[0]]:
            result[organs[0]]["only organ"] = 1.0
        return result

    def _site_features(
        self, site: str, histology: str, said: Features, is_implied: bool, is_secondary: bool
    ) -> Features:
        kind, prior = kind_of(histology), site_prior()
        is_metastatic_site = site in _METASTATIC_SITES and not is_implied and (site, histology[:3]) != (_SKIN, "807")
        takes_metastases = is_metastatic_site or (site == _LUNG and not is_implied)
        holds_metastasis = is_likely_metastasis(site, histology) or (is_secondary and takes_metastases)
        facts = {
            "implied": is_implied,
            "implausible": not prior.is_plausible(histology, site),
            "hinted": site in self._hinted,
            "not named": not said,
            f"metastatic site {kind}": is_metastatic_site,
            "site of the metastasis": holds_metastasis and STATED.isdisjoint(said),
            "specimen": site == self._specimen_organ(histology) and not holds_metastasis,
            "nodes": site == NODES,
            "nodes of an extranodal type": site == NODES and histology in _EXTRANODAL,
        }
        return {**damped(said), **holding(facts), f"prior {kind}": math.log10(prior.share(histology, site)) + 2}

    def _specimen_organ(self, histology: str) -> str | None:
        return self.specimen.site_for(histology)[:3] if self.specimen else None

    def _said_of_sites(self, histology: str) -> dict[str, Features]:
        """How many mentions of each site have each feature."""
        said: dict[str, Features] = defaultdict(lambda: defaultdict(float))
        kind, is_new = kind_of(histology), self._is_new_primary(histology)
        for place in self.places:
            if is_new and place.finding.historical:
                continue
            site = place.site_for(histology)[:3]
            if is_ill_defined(site):
                if self._says_unknown(place, site, histology):
                    said[UNKNOWN]["said to be unknown"] += 1
            elif site != NODES or is_haematological(histology):
                for feature, count in mention_features(place, site, histology, kind).items():
                    said[site][feature] += count
        return said

    def _is_new_primary(self, histology: str) -> bool:
        """It is only named in the present, where a specimen of an organ that takes few metastases has a cancer."""
        headings = (one for one in self.places if one.link is Link.HEADING and not one.finding.historical)
        if all(one.code[:3] in (*_METASTATIC_SITES, _LUNG, NODES) or one.is_region for one in headings):
            return False
        own = (name for name in self._names if name.histology == histology)
        return not any(name.finding.historical or name.is_secondary for name in own)

    def _says_unknown(self, place: Place, site: str, histology: str) -> bool:
        """A tumour "of intestinal origin" is an unknown primary, unless the report has a cancer of the rectum, say."""
        if place.finding.negated or tie_of(place, site, histology) is Tie.OTHER:
            return False
        if site not in _TRACTS:
            return site == UNKNOWN
        organs = (one for one in self.places if one.link in NAMING and one.code.startswith(_TRACTS[site]))
        ties = (tie_of(one, one.code[:3], histology) for one in organs if not one.finding.uncertain)
        return place.link in NAMING and {Tie.SAME, Tie.AKIN}.isdisjoint(ties)

    def _is_only_secondary(self, histology: str) -> bool:
        """Whether it is only named as a metastasis. A specimen of a mucosa that is "infiltrated" is the primary.

        It holds for a benign tumour too, which so takes no site from a cancer's specimen.
        """
        own = [name for name in self._names if name.histology == histology and name.kind is Kind.CANCER]
        organ = self._specimen_organ(histology)
        is_mucosa = organ and organ not in (NODES, *_METASTATIC_SITES) and not is_ill_defined(organ)
        if is_mucosa and any(name.code.behaviour == "3" for name in own):
            return False
        # An "adenocarcinoma, metastatic" counts, but not a "melanoma with metastases", whose type gives an organ.
        return all(name.is_secondary or (name.code.behaviour in "69" and not implied_site(histology)) for name in own)
