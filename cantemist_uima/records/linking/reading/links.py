"""Reads the words around each site, to link it to a tumour."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter

from cantemist_uima.core.labels import SITE
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.reading.cues import NAMES, Cue, has_cue, sites_in
from cantemist_uima.records.linking.reading.fluids import is_fluid, is_malignant
from cantemist_uima.records.linking.reading.headings import mark_en_bloc, tie_to_diagnosis
from cantemist_uima.records.linking.reading.modifiers import link_to_noun
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import LOCATING, NAMING, Link, Place
from cantemist_uima.records.linking.reading.preceding import (
    JOINING_CUES,
    LINKING_CUES,
    link_by_own_words,
    link_by_words_before,
)
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.reading.sides import add_sides

_SITE_CODE = re.compile(r"C\d\d(?:..)?")
_END = attrgetter("finding.end")


def read_places(report: Report, names: list[Name]) -> list[Place]:
    """Each site of the patient with its link, in text order."""
    begins = [name.finding.begin for name in names]
    places: list[Place] = []
    for site in report.layers[SITE]:
        if _SITE_CODE.fullmatch(site.code.upper()):
            first = bisect_left(begins, max(site.begin - tuning.CUE_REACH, site.sentence[0]))
            stop = bisect_right(begins, site.begin)
            earlier, following = max(names[first:stop], key=_END, default=None), names[stop : stop + 2]
            place = _place(report, site, earlier, places[-1] if places else None)
            if report.language.modifiers_first:
                link_to_noun(report, place, earlier, following)
            _read_words_after(report, place, following)
            _read_spread(report, place, following)
            if place.link is Link.CLEAR:
                _clear_listed_before(report, place, places)
            places.append(place)
    mark_en_bloc(places)
    add_sides(report, places)
    places += [Place(name.finding, site, Link.NAMED, name) for name in names for site in sites_in(name.cues, NAMES)]
    for place in places:
        if place.name and place.link in LOCATING:
            place.name.is_sited = True
    return sorted(places, key=lambda place: place.finding.begin)


def _place(report: Report, site: Finding, name: Name | None, previous: Place | None) -> Place:
    """`name` is the last one that starts before the site in its sentence."""
    if previous and previous.finding.sentence != site.sentence:
        previous = None
    code = site.code.upper()
    place = Place(site, code if "." in code else f"{code}.9", *link_by_words_before(report, site, name, previous))
    if place.link is Link.CLEAR and site.role is Role.GROSS and len(report.layers[SITE]) == 1:
        # The only organ is the specimen, even as an "ovarian cyst".
        place.link = Link.SAMPLE
    if place.link is Link.PLAIN:
        place.link = link_by_own_words(report, site)
    place.within = name if name and name.finding.end > site.begin else None
    return place


def _read_words_after(report: Report, place: Place, following: list[Name]) -> None:
    """The words after a site may clear it, call it a metastasis or diagnose it."""
    site = place.finding
    after = report.next_cues(site, tuning.QUALIFIER_REACH)
    if site.negated or (Cue.CLEAR in after and place.link not in NAMING):
        place.link, place.name = Link.CLEAR, None
    elif _calls_it_spread(place, after):
        place.link = Link.SPREAD
    elif not place.name or place.name.kind is Kind.GROWTH:
        tie_to_diagnosis(report, place, following)
        if place.link is Link.PLAIN and site.role is Role.GROSS and _has_mass_next(report, site):
            place.link = Link.MASS


def _has_mass_next(report: Report, site: Finding) -> bool:
    """As in "In the caecum there is a mass", where it is the sentence's only site."""
    if report.language.modifiers_first:
        # There it is mostly a key to the blocks: "A3 spleen and tumor".
        return False
    first, stop = (bisect_left(report.layers[SITE], offset, key=lambda one: one.begin) for offset in site.sentence)
    after = report.words(site, site.end, site.end + tuning.DISEASE_REACH)
    cues = [word for word in after if word.groups & {*LINKING_CUES, Cue.CLEAR, Cue.DENIAL}]
    return stop - first == 1 and has_cue(cues[:1], Cue.MASS)


def _calls_it_spread(place: Place, after: frozenset[str]) -> bool:
    """As in "liver lesions, metastatic", or "liver with secondary deposits"."""
    if Cue.SECONDARY not in after:
        return False
    if Cue.UNNAMED_SPREAD not in after:
        return place.link in (Link.MASS, Link.MASSES, Link.INVASION)
    if place.name and place.link in NAMING:
        # A "secondary liver cancer" is a metastasis too.
        return not place.name.is_typed and place.code.startswith(DISTANT_ORGANS)
    return place.link is not Link.CLEAR


def _read_spread(report: Report, place: Place, following: list[Name]) -> None:
    """Marks the places whose own words affirm a metastasis."""
    site = place.finding
    if is_fluid(report, place):
        if is_malignant(report, place, following):
            place.link, place.is_spread_itself = Link.SPREAD, True
        elif report.is_of_pathology:
            place.link = Link.SAMPLE
    elif place.link is Link.SPREAD:
        place.is_spread_itself = Cue.UNNAMED_SPREAD in report.cues(site, tuning.SPREAD_REACH, tuning.QUALIFIER_REACH)


def _clear_listed_before(report: Report, place: Place, earlier: list[Place]) -> None:
    """In "nipple and skin free of tumour", both are clear."""
    last = place
    for previous in reversed(earlier):
        gap = report.words(last.finding, previous.finding.end, last.finding.begin)
        is_listed = previous.finding.sentence == last.finding.sentence and all(w.groups & JOINING_CUES for w in gap)
        if previous.link is not Link.PLAIN or not is_listed:
            return
        previous.link, last = Link.CLEAR, previous
