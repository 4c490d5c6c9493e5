"""A report's sites, each with its link to a tumour: the origin, a metastasis, an invaded neighbour or none."""

from dataclasses import dataclass, field
from enum import StrEnum

from cantemist_uima.lang.sites import REGION, site_in_tissue
from cantemist_uima.oncology.groups import is_ill_defined
from cantemist_uima.oncology.histology import tissue_of
from cantemist_uima.oncology.topography import site_of_origin
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.report import Finding

_LOWER_GUM, _MOUTH = "C03.1", "C06.9"


class Link(StrEnum):
    """What the words make of a site. The links with no example follow the cues of the same name."""

    #: "Carcinoma of the lung".
    NAMED = "named"
    #: "Carcinoma of pulmonary origin".
    ORIGIN = "origin"
    #: "Carcinoma in the lung", or "Site: lung".
    LOCATED = "located"
    #: "Lung, biopsy: carcinoma".
    HEADING = "heading"
    #: One of several organs in a heading: "Uterus and ovaries, resection: carcinoma".
    EN_BLOC = "en bloc"
    #: A second site after "and".
    LISTED = "listed"
    MASS = "mass"
    MASSES = "masses"
    SAMPLE = "sample"
    RESECTION = "resection"
    EXAMINATION = "examination"
    SPREAD = "spread"
    RELAPSE = "relapse"
    INVASION = "invasion"
    #: Denied, said to be clear, or only near the tumour.
    CLEAR = "clear"
    PLAIN = "plain"


#: The links that name a tumour after its primary site.
NAMING = (Link.ORIGIN, Link.NAMED)
#: The links that state a tumour's site, the most reliable first.
STATING = (*NAMING, Link.HEADING)
#: The links that put a growth at the site.
LOCATING = (*STATING, Link.EN_BLOC, Link.LOCATED, Link.MASS, Link.RESECTION, Link.SAMPLE)


@dataclass(slots=True, eq=False)
class Place:
    finding: Finding
    code: str
    link: Link
    #: The tumour that the words tie it to.
    name: Name | None = None
    side: Finding | None = None
    #: The name that it is a part of, as in "lung nodules".
    within: Name | None = None
    #: Its own words affirm a metastasis, with no tumour's name: "secondary involvement of bone", "malignant ascites".
    is_spread_itself: bool = False
    _sites: dict[str, str] = field(default_factory=dict)

    @property
    def is_region(self) -> bool:
        return self.finding.value.startswith(REGION)

    @property
    def side_value(self) -> str | None:
        return self.side.value if self.side else None

    def site_for(self, histology: str) -> str:
        """Where a tumour of this histology arises if it is here: in a region's skin, bone or soft tissue, say."""
        if histology not in self._sites:
            self._sites[histology] = self._site_for(histology)
        return self._sites[histology]

    def _site_for(self, histology: str) -> str:
        if self.finding.by_person and not is_ill_defined(self.code):
            return self.code
        if self.link not in NAMING and site_of_origin(self.code, histology) == _LOWER_GUM != self.code:
            # The jaw is resected for a carcinoma of any part of the mouth.
            return _MOUTH
        tissue = tissue_of(histology) if self.is_region else None
        in_tissue = site_in_tissue(self.finding.value, tissue) if tissue else None
        return site_of_origin(in_tissue or self.code, histology)
