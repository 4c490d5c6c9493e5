"""Which site a histology arose at: a linear model over what the report says of each site."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from cantemist_uima.core.files import read_text
from cantemist_uima.core.labels import GLEASON, MARKER
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import (
    groups_agree,
    histology_group,
    is_carcinoma,
    is_haematological,
    is_ill_defined,
    site_group,
)
from cantemist_uima.oncology.histology import are_compatible, is_untyped, refines
from cantemist_uima.oncology.prior import implied_site
from cantemist_uima.oncology.tumour import UNKNOWN_SITE
from cantemist_uima.records.linking.frequencies import DATA, site_prior
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.places import Link, Place
from cantemist_uima.records.linking.report import REACH, Report
from cantemist_uima.records.linking.wording import HINTS, sites_in

Features = dict[str, float]
UNKNOWN, NODES = UNKNOWN_SITE[:3], "C77"
#: Where tumours spread to more often than they arise: liver, pleura, bone, marrow, skin, peritoneum, brain, adrenal.
_METASTATIC_SITES = ("C22", "C38", "C40", "C41", "C42", "C44", "C48", "C49", "C70", "C71", "C72", "C74")
_NAMING = (Link.NAMED, Link.ORIGIN)
_STATED = {"named same", "named akin", "origin same", "origin akin", "origin free"}
_SAMPLING = (Link.SAMPLE, Link.RESECTION, Link.MASS, Link.LOCATED, Link.HEADING)
_BEFORE_THE_SPECIMEN = (Role.QUESTION, Role.HISTORY, Role.PROVISIONAL)
_LUNG = "C34"
_TRACTS = {"C26": ("C15", "C16", "C17", "C18", "C19", "C20", "C23", "C24", "C25"), "C39": ("C33", "C34")}
_ROLE_FEATURES = {
    Role.DIAGNOSIS: "in the diagnosis",
    Role.ADDENDUM: "in the diagnosis",
    Role.PROCEDURE: "in the specimen's name",
    Role.HISTORY: "in the history",
}
_MARKER_SITES = {"er": "C50", "pr": "C50", "egfr": "C34", "alk": "C34", "nras": "C18"}


@cache
def bundled_weights() -> Mapping[str, float]:
    """A weight such as "mass akin" is for a `Link` and a tie. It multiplies log2(1 + the count of such mentions)."""
    return dict(json.loads(read_text(DATA / "site_weights.json")))


def score(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


class SiteRanker:
    """Ranks the three-character sites of one report."""

    def __init__(self, report: Report, names: list[Name], places: list[Place]) -> None:
        self._places = places
        heads = (
            place for place in places if place.finding.role not in _BEFORE_THE_SPECIMEN and place.link in _SAMPLING
        )
        #: What a pathology report first names as its specimen.
        self.specimen = next(heads, None) if report.is_of_pathology else None
        self._names = [name for name in names if not name.finding.negated]
        self._ranked: dict[str, dict[str, float]] = {}
        by_sentence = {name.finding.sentence: name.finding for name in self._names}
        cues = frozenset().union(*(report.cues(finding, REACH, REACH) for finding in by_sentence.values()))
        markers = {marker for finding in report.layers[MARKER] for marker in finding.code.split()}
        self._hinted = {*sites_in(cues, HINTS), *(site for marker, site in _MARKER_SITES.items() if marker in markers)}
        self._hinted |= {"C61"} if report.layers[GLEASON] else set()

    def probabilities(self, histology: str) -> dict[str, float]:
        """Each candidate site, likeliest first."""
        if histology not in self._ranked:
            scores = {site: score(one, bundled_weights()) for site, one in self.features(histology).items()}
            top = max(scores.values())
            odds = {site: math.exp(scores[site] - top) for site in sorted(scores, key=lambda site: -scores[site])}
            total = sum(odds.values())
            self._ranked[histology] = {site: value / total for site, value in odds.items()}
        return self._ranked[histology]

    def features(self, histology: str) -> dict[str, Features]:
        """For each site that the report names or hints at, and for an unknown primary."""
        kind = "carcinoma" if is_carcinoma(histology) or is_untyped(histology) else "other"
        implied, prior = (implied_site(histology) or "")[:3], site_prior()
        is_secondary = self._is_only_secondary(histology)
        counts = self._counts(histology, kind)
        if implied not in counts and any(site_group(site) == site_group(implied) for site in counts):
            # "Bone" is no rival of the femur.
            implied = next(site for site in counts if site_group(site) == site_group(implied))
        specimen = self.specimen.site_for(histology)[:3] if self.specimen else None
        result = {}
        for site in dict.fromkeys(filter(None, (UNKNOWN, implied, *sorted(self._hinted), *counts))):
            features = {name: math.log2(1 + count) for name, count in counts.get(site, {}).items()}
            if site == UNKNOWN:
                holding = {f"unknown {kind}": True, "only seen as a metastasis": is_secondary}
            else:
                features[f"prior {kind}"] = math.log10(prior.share(histology, site)) + 2
                is_metastatic_site = site in _METASTATIC_SITES and site != implied
                may_be_sample = is_metastatic_site or (site == _LUNG and site != implied)
                holding = {
                    "implied": site == implied,
                    "implausible": not prior.is_plausible(histology, site),
                    "hinted": site in self._hinted,
                    "not named": site not in counts,
                    f"metastatic site {kind}": is_metastatic_site,
                    "site of the metastasis": is_secondary and may_be_sample and not features.keys() & _STATED,
                    "specimen": site == specimen
                    and not is_secondary
                    and not (is_metastatic_site and kind == "carcinoma"),
                    "nodes": site == NODES,
                }
            result[site] = features | {name: 1.0 for name, holds in holding.items() if holds}
        return result

    def is_named(self, histology: str, site: str) -> bool:
        return any(place.link is not Link.CLEAR and place.site_for(histology)[:3] == site for place in self._places)

    def _counts(self, histology: str, kind: str) -> dict[str, Features]:
        counts: dict[str, Features] = defaultdict(lambda: defaultdict(float))
        for place in self._places:
            site, link, finding = place.site_for(histology)[:3], place.link, place.finding
            if is_ill_defined(site):
                is_vague = link in _NAMING and site != "C76" and not self._names_organ_of(site, histology)
                if not finding.negated and (site == UNKNOWN or is_vague):
                    counts[UNKNOWN]["said to be unknown"] += 1
                continue
            if site == NODES and not is_haematological(histology):
                continue
            count, tie = counts[site], _tie(place, site, histology)
            count[f"{link} {tie}" if tie != "other" else "of another tumour"] += 0.5 if finding.uncertain else 1
            if tie == "other" or link in (Link.SPREAD, Link.CLEAR, Link.INVASION, Link.RELAPSE):
                continue
            if link in (Link.MASS, Link.RESECTION, Link.SAMPLE, Link.LOCATED):
                count[f"growth {kind}"] += 1
            if place.is_region and link not in _NAMING:
                count[f"region {kind}"] += 1
            if finding.role in _ROLE_FEATURES:
                count[_ROLE_FEATURES[finding.role]] += 1
        return counts

    def _names_organ_of(self, tract: str, histology: str) -> bool:
        """A tumour "of intestinal origin" is no unknown primary if the report has a cancer of the rectum."""
        return any(
            place.link in _NAMING and place.code.startswith(_TRACTS.get(tract, ())) and not place.finding.uncertain
            for place in self._places
            if _tie(place, place.code[:3], histology) in ("same", "akin")
        )

    def _is_only_secondary(self, histology: str) -> bool:
        same = [name for name in self._names if name.kind is Kind.CANCER and name.histology == histology]
        return all(name.is_secondary or name.code.behaviour in "69" for name in same)


def _tie(place: Place, site: str, histology: str) -> str:
    """Whether the words tie a site to this histology, to one that may be the same tumour, to another or to none."""
    name = place.name
    if name is None or name.kind is Kind.SPREAD:
        return "free"
    if name.histology == histology:
        return "same"
    if name.kind is Kind.GROWTH:
        return "akin"
    is_strange = implied_site(histology) and not site_prior().is_plausible(histology, site)
    if name.kind is Kind.BENIGN or (is_strange and place.link in _NAMING and not refines(name.histology, histology)):
        is_family = name.is_typed and not is_carcinoma(histology) and are_compatible(name.histology, histology)
        return "akin" if is_family else "other"
    if not name.is_typed:
        return "akin" if is_carcinoma(histology) or is_untyped(histology) else "free"
    agree = groups_agree(histology_group(name.histology), histology_group(histology)) and is_carcinoma(histology)
    return "akin" if agree or are_compatible(name.histology, histology) else "other"
