"""Links a site that stands before its noun, in a language with that word order: "liver metastases", "colon cancer"."""

from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Link, Place
from cantemist_uima.records.linking.reading.report import Report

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
    adjacent = (name for name in following[:1] if not report.text[site.end : name.finding.begin].strip(" \t"))
    if name := place.within or next(adjacent, None):
        place.link, place.name = _link_to_name(place, name), name
        return
    nouns = report.words(site, site.end, site.end + 2)
    link = next((link for word in nouns for cue, link in _NOUN_LINKS.items() if cue in word.groups), None)
    if link in _OVERRULING:
        place.link, place.name = link, earlier
    elif link and place.link is Link.PLAIN:
        place.link = link


def _link_to_name(place: Place, name: Name) -> Link:
    """The kidney is the primary in "metastatic renal carcinoma". The liver is not in "liver metastatic carcinoma"."""
    if name.kind is Kind.SPREAD or (name.is_secondary and not place.within):
        return Link.SPREAD
    return Link.ORIGIN if place.link is Link.ORIGIN else Link.NAMED
