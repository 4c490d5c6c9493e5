"""Ranks the sites at which a histology may have arisen: a linear model over what the report says of each."""

import math
from collections import defaultdict
from functools import cached_property

from cantemist_uima.core.labels import GLEASON, MARKER
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.groups import (
    is_haematological,
    is_ill_defined,
    site_group,
)
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.spread import is_likely_metastasis
from cantemist_uima.oncology.topography import parts_of
from cantemist_uima.oncology.tumour import UNKNOWN_SITE
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.linking.ranking.ties import (
    GROWTH_LINKS,
    NOT_PRIMARY_LINKS,
    Tie,
    kind_of,
    mention_features,
    tie_of,
)
from cantemist_uima.records.linking.ranking.weights import Features, probabilities
from cantemist_uima.records.linking.reading.cues import HINTS, Cue, sites_in
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.linking.reading.specimens import BEFORE_THE_SPECIMEN

UNKNOWN, NODES = UNKNOWN_SITE[:3], "C77"
_LUNG, _LIVER, _SKIN = "C34", "C22", "C44"
#: Where tumours spread to more often than they arise: liver, pleura, bone, marrow, skin, peritoneum, brain, adrenal.
_METASTATIC_SITES = ("C22", "C38", "C40", "C41", "C42", "C44", "C48", "C49", "C70", "C71", "C72", "C74")
#: The organs of the digestive and the respiratory tract, which have codes of their own.
_TRACTS = {"C26": ("C15", "C16", "C17", "C18", "C19", "C20", "C23", "C24", "C25"), "C39": ("C33", "C34")}
#: Lymphomas that mostly arise outside the nodes: of MALT, and nasal, intestinal and hepatosplenic T-cell ones.
_EXTRANODAL = ("9699", "9716", "9717", "9719")
_MARKER_SITES = {"er": "C50", "pr": "C50", "egfr": "C34", "alk": "C34", "nras": "C18"}
_SPECIMEN_ROLES = (Role.PROCEDURE, Role.GROSS)
_STATED_FEATURES = {"named same", "named akin", "origin same", "origin akin", "origin free"}


class SiteRanker:
    """Ranks the three-character sites of one report."""

    def __init__(self, report: Report, names: list[Name], places: list[Place]) -> None:
        self.report, self.places = report, places
        self._names = [name for name in names if not name.finding.negated]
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
        described = (place for place in current if place.link is Link.PLAIN and place.finding.role in _SPECIMEN_ROLES)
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
        """For each site that the report names or hints at, and for an unknown primary."""
        counts, implied = self._counts(histology), (implied_site(histology) or "")[:3]
        if implied not in counts:
            # "Bone" is no rival of the femur.
            implied = next((site for site in counts if site_group(site) == site_group(implied)), implied)
        # A tumour that is said to be of unknown origin is a metastasis wherever it is found.
        is_secondary, result = UNKNOWN in counts or self._is_only_secondary(histology), {}
        for site in dict.fromkeys(filter(None, (UNKNOWN, implied, *sorted(self._hinted), *counts))):
            features = result[site] = {name: math.log2(1 + count) for name, count in counts.get(site, {}).items()}
            if site == UNKNOWN:
                facts = {f"unknown {kind_of(histology)}": True, "only seen as a metastasis": is_secondary}
            else:
                facts = self._facts(site, histology, features, site == implied, is_secondary)
                features[f"prior {kind_of(histology)}"] = math.log10(site_prior().share(histology, site)) + 2
            features |= {name: 1.0 for name, holds in facts.items() if holds}
        organs = [site for site in counts if site not in (UNKNOWN, NODES) and not _is_only_clear(counts[site])]
        if len(organs) == 1 and not is_secondary and not is_likely_metastasis(organs[0], histology):
            result[organs[0]]["only organ"] = 1.0
        return result

    def _facts(
        self, site: str, histology: str, counted: Features, is_implied: bool, is_secondary: bool
    ) -> dict[str, bool]:
        is_metastatic_site = site in _METASTATIC_SITES and not is_implied and (site, histology[:3]) != (_SKIN, "807")
        may_hold_metastasis = is_metastatic_site or (site == _LUNG and not is_implied)
        is_specimen = self.specimen is not None and self.specimen.site_for(histology)[:3] == site
        is_likely_spread = is_secondary or (is_metastatic_site and kind_of(histology) == "carcinoma")
        is_spread = (is_secondary and may_hold_metastasis) or (site == _LIVER and is_likely_metastasis(site, histology))
        return {
            "implied": is_implied,
            "implausible": not site_prior().is_plausible(histology, site),
            "hinted": site in self._hinted,
            "not named": not counted,
            f"metastatic site {kind_of(histology)}": is_metastatic_site,
            "site of the metastasis": is_spread and _STATED_FEATURES.isdisjoint(counted),
            "specimen": is_specimen and not is_likely_spread,
            "nodes": site == NODES,
            "nodes of an extranodal type": site == NODES and histology in _EXTRANODAL,
        }

    def _counts(self, histology: str) -> dict[str, Features]:
        counts: dict[str, Features] = defaultdict(lambda: defaultdict(float))
        is_new = self._is_new_primary(histology)
        for place in (one for one in self.places if not (is_new and one.finding.historical)):
            site = place.site_for(histology)[:3]
            if is_ill_defined(site):
                if self._says_unknown(place, site, histology):
                    counts[UNKNOWN]["said to be unknown"] += 1
            elif site != NODES or is_haematological(histology):
                for name, count in mention_features(place, site, histology):
                    counts[site][name] += count
        if self.is_learnt:
            self._count_layout(counts, histology)
        return counts

    def _count_layout(self, counts: dict[str, Features], histology: str) -> None:
        """What a long report's form says of each organ. Only learnt weights use it."""
        first_of: dict[Name | None, str] = {}
        for place in self.places:
            site = place.site_for(histology)
            if site[:3] not in counts or is_ill_defined(site) or place.link is Link.CLEAR:
                continue
            is_tied = tie_of(place, site[:3], histology) in (Tie.SAME, Tie.AKIN)
            parts = [organ for organ in counts if organ.startswith(tuple(part[:3] for part in parts_of(site)))]
            facts = {
                "mentions": True,
                "operation": place.finding.is_procedure,
                "subsite": not site.endswith("9"),
                "in the request": place.finding.role in BEFORE_THE_SPECIMEN,
                "in the gross description": place.finding.role is Role.GROSS,
                "first in its heading": is_tied and place.link is Link.EN_BLOC and place.name not in first_of,
                "of an invasive tumour": is_tied and place.name is not None and place.name.code.behaviour == "3",
                "wider name": is_tied and bool(parts),
            }
            first_of.setdefault(place.name, site)
            for name in filter(facts.__getitem__, facts):
                counts[site[:3]][name] += 1
            for organ in parts if is_tied else ():
                counts[organ]["part of a wider name"] += 1

    def _is_new_primary(self, histology: str) -> bool:
        """It is only named in the present, where a specimen of an organ that takes few metastases has a cancer."""
        own = [name for name in self._names if name.histology == histology]
        if any(name.finding.historical or name.is_secondary for name in own):
            return False
        headings = (one for one in self.places if one.link is Link.HEADING and not one.finding.historical)
        return any(one.code[:3] not in (*_METASTATIC_SITES, _LUNG, NODES) and not one.is_region for one in headings)

    def _says_unknown(self, place: Place, site: str, histology: str) -> bool:
        """A tumour "of intestinal origin" is an unknown primary, unless the report has a cancer of the rectum, say."""
        if place.finding.negated:
            return False
        if site not in _TRACTS:
            return site == UNKNOWN
        organs = (one for one in self.places if one.link in NAMING and one.code.startswith(_TRACTS[site]))
        ties = {tie_of(one, one.code[:3], histology) for one in organs if not one.finding.uncertain}
        return place.link in NAMING and ties.isdisjoint((Tie.SAME, Tie.AKIN))

    def _is_only_secondary(self, histology: str) -> bool:
        """Whether it is only named as a metastasis. A specimen of a mucosa that is "infiltrated" is the primary."""
        same = [name for name in self._names if name.kind is Kind.CANCER and name.histology == histology]
        named = {place.name for place in self.places if place.link is Link.NAMED}
        organ = self.specimen.site_for(histology)[:3] if self.specimen else NODES
        is_mucosa = organ not in (*_METASTATIC_SITES, NODES) and not is_ill_defined(organ)
        if is_mucosa and any(Cue.SPREAD not in name.cues and name.code.behaviour == "3" for name in same):
            return False
        return all(name.is_secondary or (name.code.behaviour in "69" and name not in named) for name in same)


def _is_only_clear(counted: Features) -> bool:
    return all(name.startswith((*NOT_PRIMARY_LINKS, "of another")) for name in counted)
