"""What a histology implies of the primary site."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from cantemist_uima.oncology.groups import histology_group
from cantemist_uima.oncology.histology import is_untyped, refines
from cantemist_uima.oncology.ranges import in_ranges

#: Tumours that are coded to one site whatever the text names, since the rest is spread.
_FIXED = {
    "9732 9733 9741 9742 9800-9822 9824-9826 9831-9920 9931-9968 9975-9993": "C42.1",
    "9761": "C42.0",
    "9689": "C42.2",
    "8170-8175 8970": "C22.0",
    "9510-9514": "C69.2",
    "9700 9701": "C44.9",
}
#: The site that a name implies where the text gives none, then others where the tumour is no surprise.
#: Registries do not count most skin carcinomas or benign tumours, so the frequencies lack them.
_USUAL = {
    "8077": "C53.9 C21 C51 C52 C60",
    "8081 8090-8110 8247 8390-8420 8720-8790 8832 8833 9140 9597 9709 9718 9726": "C44.9 C00 C51 C60 C63",
    "8142 8145": "C16.9",
    "8150-8152 8452 8453 8552 8971": "C25.9",
    "8160 8161": "C22.1 C24",
    "8162": "C24.0 C22",
    "8180": "C22.0",
    "8041-8046 8250-8257 8265 8551 8972 8973": "C34.9",
    "8270-8272 8280 8300 9582": "C75.1",
    "8311 8312 8316-8319 8959 8960 8964": "C64.9",
    "8330-8347 8350": "C73.9",
    "8370-8375": "C74.0",
    "8380-8383 8930 8931": "C54.1 C56",
    "8441 8442 8460-8463 8470 8472 8620-8632 9000 9060": "C56.9 C48 C54 C57",
    "8500-8509 8519-8524 8530 8540 8541 8543 8575 9010-9030": "C50.9",
    "8120-8131": "C67.9 C65 C66 C68",
    "8580-8586": "C37.9 C38",
    "8700": "C74.1",
    "9050-9055": "C38.4 C48",
    "9061-9063": "C62.9 C38",
    "9103-9105": "C58.9 C54 C55",
    "9180-9221 9230 9240-9243 9250 9260 9370-9372 9731": "C41.9 C40",
    "9270-9342": "C41.1",
    "8800-8831 8840-8921 9040-9044 9120-9137 9150 9170 9231 9364 9581": "C49.9 C48",
    "9350-9352": "C75.2",
    "9360-9362 9395": "C75.3",
    "9390": "C71.5",
    "9394": "C72.0",
    "9470-9477 9161": "C71.6 C72",
    "9380-9460 9478 9505-9509": "C71.9 C72",
    "9520-9523": "C30.0 C31",
    "9530-9539": "C70.9",
    "9540-9571": "C47.9 C49 C72",
    "9679": "C38.3 C37",
    "9823 9827": "C42.1 C77",
    "9590-9729 9735-9738": "C77.9",
}
_ALSO_COMMON = {
    "8051 8070-8076 8083": "C44",
    "9064-9101": "C38 C56 C62",
    "8240 8246 8249": "C16 C17 C18 C25 C34",
    "9364": "C40 C41",
}
#: The share of a histology's tumours that a site is given where the frequencies give it less.
_IMPLIED_SHARE, _COMMON_SHARE, _RARE_SHARE = 0.5, 0.05, 0.0003


@cache
def fixed_site(histology: str) -> str:
    """Empty for most histologies."""
    return next((site for ranges, site in _FIXED.items() if in_ranges(histology, ranges)), "")


@cache
def _usual_sites(histology: str) -> list[str]:
    if fixed := fixed_site(histology):
        return [fixed]
    return next((sites.split() for ranges, sites in _USUAL.items() if in_ranges(histology, ranges)), [])


@cache
def implied_site(histology: str) -> str:
    """The site that the name of the tumour gives by itself, such as the skin for a basal cell carcinoma, if any."""
    return next(iter(_usual_sites(histology)), "")


class SitePrior:
    """How likely each three-character site is for a histology."""

    def __init__(self, percents: Mapping[tuple[str, str], float]) -> None:
        """`percents` has the share of all tumours that each pair of histology and site has."""
        self._by_histology: dict[str, dict[str, float]] = defaultdict(dict)
        self._by_group: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for (histology, site), percent in percents.items():
            self._by_histology[histology][site] = percent
            self._by_group[histology_group(histology)][site] += percent
        self._shares: dict[str, dict[str, float]] = {}

    def share(self, histology: str, site: str) -> float:
        if histology not in self._shares:
            self._shares[histology] = self._smoothed(histology)
        return self._shares[histology].get(site[:3], _RARE_SHARE)

    def is_usual(self, histology: str, site: str) -> bool:
        """Whether the frequencies have the pair, or the histology implies the site."""
        return site[:3] in self._by_histology.get(histology, ()) or site[:3] in _expected(histology)

    def is_plausible(self, histology: str, site: str) -> bool:
        """Whether registries meet the pair. A pattern of a common carcinoma may be wherever that is."""
        if histology < "8010" or self.is_usual(histology, site):
            return True
        families = (name for name in ("8070", "8140") if histology == "8010" or refines(histology, name))
        return not implied_site(histology) and any(self.is_plausible(family, site) for family in families)

    def _smoothed(self, histology: str) -> dict[str, float]:
        shares: dict[str, float] = defaultdict(lambda: _RARE_SHARE)
        group = histology_group(histology)
        wider = [self._by_group[number] for number in ((1, 3, 4) if is_untyped(histology) else (group,))]
        for weight, percents in [(0.9, self._by_histology.get(histology, {})), *((0.1, one) for one in wider)]:
            total = sum(percents.values())
            for site, percent in percents.items():
                shares[site] += weight * percent / total
        implied = implied_site(histology)[:3]
        for site in _expected(histology):
            shares[site] = max(shares[site], _IMPLIED_SHARE if site == implied else _COMMON_SHARE)
        return dict(shares)


@cache
def _expected(histology: str) -> frozenset[str]:
    common = [site for ranges, sites in _ALSO_COMMON.items() if in_ranges(histology, ranges) for site in sites.split()]
    return frozenset(site[:3] for site in (*_usual_sites(histology), *common))
