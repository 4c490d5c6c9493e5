"""Links a site that stands before its noun, in a language with that word order: "liver metastases", "colon cancer"."""

from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Link, Place
from cantemist_uima.records.linking.reading.report import Report

_NODES = "C77"
#: The link that each noun gives the site before it.
_NOUN_LINKS = {
    Cue.ORIGIN_AFTER: Link.ORIGIN,
    Cue.SECONDARY: Link.SPREAD,
    Cue.RELAPSE: Link.RELAPSE,
    Cue.INVASION_AFTER: Link.INVASION,
    Cue.MASS: Link.MASS,
    Cue.MASSES: Link.MASSES,
    Cue.SAMPLE: Link.SAMPLE,
    Cue.RESECTION: Link.RESECTION,
}
#: These say more of a site than any words before it.
_OVERRULING = (Link.ORIGIN, Link.SPREAD, Link.RELAPSE, Link.INVASION)


def link_to_noun(report: Report, place: Place, earlier: Name | None, following: list[Name]) -> None:
    """`earlier` is the last name before the site in its sentence."""
    site = place.finding
    if site.is_procedure:
        return
    adjacent = (name for name in following[:1] if not report.text[site.end : name.finding.begin].strip(" \t"))
    if name := place.within or next(adjacent, None):
        place.link, place.name = _link_to_name(place, name), name
        return
    nouns = [word for word in report.words(site, site.end, site.end + 2) if Cue.FILLER not in word.groups]
    link = next((link for word in nouns for cue, link in _NOUN_LINKS.items() if cue in word.groups), None)
    if link in _OVERRULING:
        is_near = earlier and site.begin - earlier.finding.end < tuning.TIE_REACH
        place.link, place.name = link, earlier if is_near else None
    elif link and place.link is Link.PLAIN:
        place.link = link


def _link_to_name(place: Place, name: Name) -> Link:
    """The kidney is the primary in "metastatic renal carcinoma". The liver is not in "liver metastatic carcinoma"."""
    is_before_spread = name.is_secondary and not place.within and Cue.SPREAD in name.cues
    if name.kind is Kind.SPREAD or is_before_spread or (place.code.startswith(_NODES) and name.is_secondary):
        return Link.SPREAD
    if name.kind is Kind.GROWTH and Cue.CANCER not in name.cues:
        return Link.MASS
    return Link.ORIGIN if place.link is Link.ORIGIN else Link.NAMED
