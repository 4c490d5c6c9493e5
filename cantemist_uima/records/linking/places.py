"""What each mention of a site has to do with a tumour: its origin, a metastasis, an invaded neighbour or nothing."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from cantemist_uima.core.labels import LATERALITY, SITE
from cantemist_uima.lang.sections import Role
from cantemist_uima.lang.sites import EXAMINATION, PROCEDURE, REGION, naming, site_in_tissue
from cantemist_uima.oncology.groups import is_ill_defined
from cantemist_uima.oncology.histology import tissue_of
from cantemist_uima.oncology.topography import site_of_origin
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.report import REACH, Finding, Report
from cantemist_uima.records.linking.wording import NAMES, Cue, Match, sites_in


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


#: The links that give a tumour's site in so many words, the firmest first.
STATING = (Link.ORIGIN, Link.NAMED, Link.HEADING)
#: The links that put a growth at the site.
LOCATING = (*STATING, Link.LOCATED, Link.MASS, Link.RESECTION, Link.SAMPLE)
_LINKS = {
    Cue.ORIGIN: Link.ORIGIN,
    Cue.FIELD: Link.LOCATED,
    Cue.SPREAD: Link.SPREAD,
    Cue.RELAPSE: Link.RELAPSE,
    Cue.INVASION: Link.INVASION,
    Cue.NEARBY: Link.CLEAR,
    Cue.MASS: Link.MASS,
    Cue.MASSES: Link.MASSES,
    Cue.SAMPLE: Link.SAMPLE,
    Cue.RESECTION: Link.RESECTION,
}
#: The links that say where a specimen or a growth is, and so pass to a diagnosis that follows.
_INTRODUCING = (Link.PLAIN, Link.MASS, Link.SAMPLE, Link.RESECTION, Link.LOCATED)
#: How many other words may part a site from its cue, and from the tumour that it names.
_CUE_WORDS, _NAME_WORDS = 4, 3
#: How many characters may part a tumour from a site that a cue ties to it.
_TIED_WITHIN = 120
#: How many characters may part a specimen's name from its diagnosis.
_HEADING_WITHIN = 80
#: How many other characters a title may have.
_TITLE_WITHIN = 15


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

    @property
    def is_region(self) -> bool:
        return self.finding.value.startswith(REGION)

    def site_for(self, histology: str) -> str:
        """A region of the body is its skin, its bone or its soft tissue, as the histology says."""
        if self.finding.by_person and not is_ill_defined(self.code):
            return self.code
        return _site_for(self.code, self.finding.value if self.is_region else "", histology)


@lru_cache(maxsize=20_000)
def _site_for(code: str, region: str, histology: str) -> str:
    tissue = tissue_of(histology) if region else None
    return site_of_origin((tissue and site_in_tissue(region, tissue)) or code, histology)


def read_places(report: Report, names: list[Name]) -> list[Place]:
    """Each site of the patient with its link, in text order."""
    begins = [name.finding.begin for name in names]
    places: list[Place] = []
    for finding in report.layers[SITE]:
        code = finding.code.upper()
        if len(code) not in (3, 5) or code[0] != "C" or not code[1:3].isdigit():
            continue
        first, stop = bisect_left(begins, finding.begin - REACH), bisect_right(begins, finding.begin)
        before = [name for name in names[first:stop] if name.finding.sentence == finding.sentence]
        name = max(before, key=lambda name: name.finding.end, default=None)
        previous = places[-1] if places and places[-1].finding.sentence == finding.sentence else None
        place = Place(finding, code if "." in code else f"{code}.9", *_link(report, finding, name, previous))
        place.within = name if name and name.finding.end > finding.begin else None
        _look_ahead(report, place, names[stop : stop + 2])
        places.append(place)
    _add_sides(report, places)
    for name in names:
        places += [Place(name.finding, site, Link.NAMED, name) for site in sites_in(name.cues, NAMES)]
    for place in places:
        if place.name and place.link in LOCATING:
            place.name.is_sited = True
    return sorted(places, key=lambda place: place.finding.begin)


def _link(report: Report, site: Finding, name: Name | None, previous: Place | None) -> tuple[Link, Name | None]:
    """By the words before the site, back to the nearest tumour or site."""
    how = naming(site.value)
    if how in (PROCEDURE, EXAMINATION):
        return Link.RESECTION if how == PROCEDURE else Link.EXAMINATION, None
    name_end = _end_of_noun(report, name, site) if name else -1
    follows_site = previous is not None and previous.finding.end > name_end
    start = max(previous.finding.end if previous and follows_site else name_end, site.begin - REACH)
    gap = report.words(site, start, site.begin)
    others = 0
    for match in reversed(gap):
        if link := _link_of(match.groups):
            if others > _CUE_WORDS:
                return Link.PLAIN, None
            is_tied = link in (Link.ORIGIN, Link.LOCATED, Link.SPREAD, Link.INVASION, Link.RELAPSE)
            return link, name if is_tied and name and site.begin - name.finding.end < _TIED_WITHIN else None
        is_in_name = name is not None and match.begin < name.finding.end
        if Cue.STOP in match.groups and not is_in_name:
            return Link.PLAIN, None
        others += not is_in_name and match.groups.isdisjoint((Cue.FILLER, Cue.CONJUNCTION, Cue.LOCATIVE))
    if previous and follows_site:
        return _continued(previous, gap, others)
    return _named(report, site, name, gap, others) if name else (Link.PLAIN, None)


@cache
def _link_of(groups: frozenset[str]) -> Link | None:
    return next((link for cue, link in _LINKS.items() if cue in groups), None)


def _end_of_noun(report: Report, name: Name, site: Finding) -> int:
    """A name may hold sites, as "hepatic relapse of a renal carcinoma" does. Its noun parts those from its own."""
    if name.finding.end <= site.begin:
        return name.finding.end
    nouns = [match.end for match in report.words(site, name.finding.begin, site.begin) if Cue.NOUN in match.groups]
    return max(nouns, default=name.finding.begin)


def _continued(previous: Place, gap: list[Match], others: int) -> tuple[Link, Name | None]:
    """A site straight after another is part of its name, or the next of a list."""
    is_listed = any(Cue.CONJUNCTION in match.groups for match in gap)
    most_others = 0 if is_listed and previous.link not in (Link.SPREAD, Link.INVASION) else 1
    if others > most_others:
        return Link.PLAIN, None
    if previous.link in (Link.NAMED, Link.ORIGIN):
        is_placed = any(Cue.LOCATIVE in match.groups for match in gap)
        return Link.LISTED if is_listed else Link.LOCATED if is_placed else previous.link, previous.name
    if previous.link in (Link.HEADING, Link.EXAMINATION) or (previous.link is Link.CLEAR and is_listed):
        return Link.PLAIN, None
    return previous.link, previous.name


def _named(report: Report, site: Finding, name: Name, gap: list[Match], others: int) -> tuple[Link, Name | None]:
    inside = report.words(site, name.finding.begin, min(name.finding.end, site.begin))
    last = next((match.groups for match in reversed(inside) if Cue.FILLER not in match.groups), frozenset())
    is_placed = any(Cue.LOCATIVE in match.groups for match in gap)
    if others > (_CUE_WORDS * 2 if is_placed else _NAME_WORDS):
        return Link.PLAIN, None
    if Cue.ORIGIN in last:
        return Link.ORIGIN, name
    # "Metastasis of a cancer of the breast" names the primary.
    is_spread = name.kind is Kind.SPREAD and Cue.NOUN not in name.cues
    if is_spread or Cue.SPREAD in last or (is_placed and (name.is_secondary or Cue.SECONDARY in last)):
        return Link.RELAPSE if Cue.RELAPSE in name.cues and Cue.SPREAD not in name.cues else Link.SPREAD, name
    if name.kind is Kind.GROWTH and Cue.CANCER not in name.cues:
        return Link.MASS, name
    is_listed = bool(gap) and Cue.CONJUNCTION in gap[-1].groups
    return Link.LISTED if is_listed else Link.LOCATED if is_placed else Link.NAMED, name


def _look_ahead(report: Report, place: Place, following: list[Name]) -> None:
    """The words after a site may clear it, call it a metastasis or diagnose it."""
    site = place.finding
    after = [m.groups for m in report.words(site, site.end, site.end + 40) if Cue.FILLER not in m.groups][:1]
    is_denied = site.negated and (place.name is None or not place.name.finding.affirmed)
    if is_denied or (after and Cue.CLEAR in after[0] and place.link not in (Link.NAMED, Link.ORIGIN)):
        place.link, place.name = Link.CLEAR, None
        return
    if place.name and place.name.kind is not Kind.GROWTH:
        return
    if after and Cue.SECONDARY in after[0] and place.link in (Link.MASS, Link.MASSES, Link.INVASION):
        place.link = Link.SPREAD
        return
    near = (name for name in following if name.kind is not Kind.GROWTH and not name.finding.negated)
    name = next((name for name in near if _is_together(site, name.finding)), None)
    if name and place.link in (*_INTRODUCING, Link.MASSES):
        _tie_to_following(report, place, name)


def _tie_to_following(report: Report, place: Place, name: Name) -> None:
    """As in "liver: metastasis", or "liver, biopsy: carcinoma"."""
    site = place.finding
    if name.kind is Kind.SPREAD or name.is_secondary:
        is_metastasis = name.kind is Kind.SPREAD or name.code.behaviour == "6"
        if place.link is not Link.RESECTION and site.sentence == name.finding.sentence:
            place.link, place.name = Link.SPREAD if is_metastasis else Link.INVASION, name
    elif place.link is not Link.MASSES:
        between = report.text[site.end : name.finding.begin]
        is_result = name.by_pathology and (site.role in (Role.DIAGNOSIS, Role.ADDENDUM) or site.specimen)
        if len(between) < _HEADING_WITHIN and (
            ":" in between or is_result or (_is_title(site) and site.sentence != name.finding.sentence)
        ):
            place.link = Link.HEADING
        place.name = name


def _is_together(site: Finding, name: Finding) -> bool:
    if name.begin - site.end > REACH:
        return False
    if site.sentence == name.sentence or (site.specimen and site.specimen == name.specimen):
        return True
    # A line that names the specimen, above the line with its diagnosis.
    is_above = not name.specimen and 0 <= name.sentence[0] - site.sentence[1] < 40
    return is_above and site.role is name.role and (site.role is Role.DIAGNOSIS or _is_title(site))


def _is_title(site: Finding) -> bool:
    """A document's first sentence, with little in it but the site."""
    begin, end = site.sentence
    return begin < _TITLE_WITHIN and (end - begin) - (site.end - site.begin) < _TITLE_WITHIN


def _add_sides(report: Report, places: list[Place]) -> None:
    ends = [place.finding.end for place in places]
    for side in report.layers[LATERALITY]:
        first = bisect_right(ends, side.begin)
        for place in places[first : first + 3]:
            if place.finding.begin < side.end and place.finding.end > side.begin:
                place.side = side
