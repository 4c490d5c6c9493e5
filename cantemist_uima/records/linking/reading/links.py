"""Reads the words around each site, to link it to a tumour."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from cantemist_uima.core.labels import LATERALITY, SITE
from cantemist_uima.lang.sections import Role
from cantemist_uima.lang.sites import EXAMINATION, PROCEDURE, naming
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.records.linking.reading.cues import NAMES, Cue, Word, sites_in
from cantemist_uima.records.linking.reading.fluids import is_fluid, is_malignant
from cantemist_uima.records.linking.reading.headings import mark_en_bloc, tie_to_diagnosis
from cantemist_uima.records.linking.reading.modifiers import link_to_noun
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import LOCATING, NAMING, Link, Place
from cantemist_uima.records.linking.reading.report import Finding, Report

_SITE_CODE = re.compile(r"C\d\d(?:..)?")
#: A cue that is in several groups gives the first of these links.
_CUE_LINKS = {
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
_LINKING_CUES = frozenset(_CUE_LINKS)
_NAMING_LINKS = {PROCEDURE: Link.RESECTION, EXAMINATION: Link.EXAMINATION}
#: The links whose cue speaks of the tumour before it.
_TYING = (Link.ORIGIN, Link.LOCATED, Link.SPREAD, Link.INVASION, Link.RELAPSE)
_JOINING_CUES = frozenset((Cue.FILLER, Cue.CONJUNCTION, Cue.LOCATIVE))
#: Where a tumour on the other side is a tumour, and not a metastasis: breast, ovary, testis and kidney.
_TWO_PRIMARIES = ("C50", "C56", "C62", "C64")
_OPPOSITE = {"right": "left", "left": "right"}
_Linked = tuple[Link, Name | None]
_UNLINKED: _Linked = Link.PLAIN, None


def read_places(report: Report, names: list[Name]) -> list[Place]:
    """Each site of the patient with its link, in text order."""
    begins = [name.finding.begin for name in names]
    places: list[Place] = []
    for site in report.layers[SITE]:
        if _SITE_CODE.fullmatch(site.code.upper()):
            first, stop = bisect_left(begins, site.begin - tuning.CUE_REACH), bisect_right(begins, site.begin)
            place = _place(report, site, names[first:stop], names[stop : stop + 1], places[-1] if places else None)
            _read_words_after(report, place, names[stop : stop + 2])
            _read_spread(report, place, names[stop : stop + 2])
            _clear_listed_before(report, place, places)
            places.append(place)
    mark_en_bloc(places)
    _add_sides(report, places)
    _add_opposite_sides(report, places)
    places += [Place(name.finding, site, Link.NAMED, name) for name in names for site in sites_in(name.cues, NAMES)]
    for place in places:
        if place.name and place.link in LOCATING:
            place.name.is_sited = True
    return sorted(places, key=lambda place: place.finding.begin)


def _place(report: Report, site: Finding, earlier: list[Name], following: list[Name], previous: Place | None) -> Place:
    in_sentence = [name for name in earlier if name.finding.sentence == site.sentence]
    name = max(in_sentence, key=lambda name: name.finding.end, default=None)
    if previous and previous.finding.sentence != site.sentence:
        previous = None
    code = site.code.upper()
    place = Place(site, code if "." in code else f"{code}.9", *_read_words_before(report, site, name, previous))
    if place.link is Link.CLEAR and site.role is Role.GROSS and len(report.layers[SITE]) == 1:
        # The only organ is the specimen, even as an "ovarian cyst".
        place.link = Link.SAMPLE
    if place.link is Link.PLAIN:
        place.link = _own_link(report, site)
    place.within = name if name and name.finding.end > site.begin else None
    if report.language.modifiers_first:
        link_to_noun(report, place, name, following)
    return place


def _own_link(report: Report, site: Finding) -> Link:
    """A site's own words may name a growth or a sample, as "adnexal mass" does."""
    cues = report.cues(site)
    return next((_CUE_LINKS[cue] for cue in (Cue.MASS, Cue.MASSES, Cue.SAMPLE) if cue in cues), Link.PLAIN)


def _read_words_before(report: Report, site: Finding, name: Name | None, previous: Place | None) -> _Linked:
    """The link that the words give, back to the nearest tumour or site of the sentence."""
    if link := _NAMING_LINKS.get(naming(site.value)):
        return link, None
    name_end = _end_of_noun(report, name, site) if name else -1
    if previous and previous.finding.end <= name_end:
        previous = None
    start = max(previous.finding.end if previous else name_end, site.begin - tuning.CUE_REACH)
    gap = report.words(site, start, site.begin)
    cue, distance = _nearest_cue(gap, name.finding.end if name else -1)
    if cue:
        return _link_by_cue(cue, name) if distance <= tuning.CUE_WORDS else _UNLINKED
    if previous:
        return _link_after_site(previous, gap, distance)
    return _link_after_name(report, site, name, gap, distance) if name else _UNLINKED


def _end_of_noun(report: Report, name: Name, site: Finding) -> int:
    """A name may hold sites, as "hepatic relapse of a renal carcinoma" does. Only those after its noun are its own."""
    if name.finding.end <= site.begin:
        return name.finding.end
    nouns = [word.end for word in report.words(site, name.finding.begin, site.begin) if Cue.NOUN in word.groups]
    return max(nouns, default=name.finding.begin)


def _nearest_cue(gap: list[Word], name_end: int) -> tuple[Word | None, int]:
    """The last word that gives a link or stops one, and how many other words follow it. A name's own do not count."""
    distance = 0
    for word in reversed(gap):
        if word.groups & _LINKING_CUES or Cue.STOP in word.groups:
            return word, distance
        distance += word.begin >= name_end and word.groups.isdisjoint(_JOINING_CUES)
    return None, distance


def _link_by_cue(cue: Word, name: Name | None) -> _Linked:
    link = next((link for group, link in _CUE_LINKS.items() if group in cue.groups), Link.PLAIN)
    return link, name if link in _TYING else None


def _has(words: list[Word], cue: Cue) -> bool:
    return any(cue in word.groups for word in words)


def _link_after_site(previous: Place, gap: list[Word], distance: int) -> _Linked:
    """A site straight after another is part of its name, or the next of a list."""
    # An adjective may stand in a list of metastases: "in the liver and small nodes".
    if distance > (1 if previous.link in (Link.SPREAD, Link.INVASION) else 0):
        return _UNLINKED
    is_listed = _has(gap, Cue.CONJUNCTION)
    if previous.link is Link.CLEAR and is_listed:
        return _UNLINKED
    if previous.link in NAMING:
        if is_listed:
            return Link.LISTED, previous.name
        return Link.LOCATED if _has(gap, Cue.LOCATIVE) else previous.link, previous.name
    return previous.link, previous.name


def _link_after_name(report: Report, site: Finding, name: Name, gap: list[Word], distance: int) -> _Linked:
    is_placed = _has(gap, Cue.LOCATIVE)
    if distance > (tuning.PLACED_WORDS if is_placed else tuning.NAME_WORDS):
        return _UNLINKED
    inside = report.words(site, name.finding.begin, min(name.finding.end, site.begin))
    if _names_spread(name, inside[-1:], is_placed):
        return Link.SPREAD, name
    if name.kind is Kind.GROWTH and Cue.CANCER not in name.cues:
        return Link.MASS, name
    if _has(gap[-1:], Cue.CONJUNCTION):
        return Link.LISTED, name
    return Link.LOCATED if is_placed else Link.NAMED, name


def _names_spread(name: Name, last_word: list[Word], is_placed: bool) -> bool:
    """Whether the site after a name holds a metastasis. In "metastasis of a cancer of the breast" it is the primary."""
    if _has(last_word, Cue.SPREAD) or (name.kind is Kind.SPREAD and Cue.NOUN not in name.cues):
        return True
    return is_placed and (name.is_secondary or _has(last_word, Cue.SECONDARY))


def _read_words_after(report: Report, place: Place, following: list[Name]) -> None:
    """The words after a site may clear it, call it a metastasis or diagnose it."""
    site = place.finding
    after = [
        word
        for word in report.words(site, site.end, site.end + tuning.QUALIFIER_REACH)
        if Cue.FILLER not in word.groups
    ][:1]
    if _is_cleared(place, after):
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
    cues = [word for word in after if word.groups & {*_LINKING_CUES, Cue.CLEAR, Cue.DENIAL}]
    return stop - first == 1 and _has(cues[:1], Cue.MASS)


def _calls_it_spread(place: Place, after: list[Word]) -> bool:
    """As in "liver lesions, metastatic", or "liver with secondary deposits"."""
    if not _has(after, Cue.SECONDARY):
        return False
    if not _has(after, Cue.UNNAMED_SPREAD):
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
    for previous in reversed(earlier) if place.link is Link.CLEAR else ():
        gap = report.words(last.finding, previous.finding.end, last.finding.begin)
        is_listed = previous.finding.sentence == last.finding.sentence and all(w.groups & _JOINING_CUES for w in gap)
        if previous.link is not Link.PLAIN or not is_listed:
            return
        previous.link, last = Link.CLEAR, previous


def _is_cleared(place: Place, after: list[Word]) -> bool:
    return place.finding.negated or (_has(after, Cue.CLEAR) and place.link not in NAMING)


def _add_sides(report: Report, places: list[Place]) -> None:
    """A side's mention covers the sites that it is said of."""
    ends = [place.finding.end for place in places]
    for side in report.layers[LATERALITY]:
        first = bisect_right(ends, side.begin)
        for place in places[first : first + 3]:
            if place.finding.begin < side.end:
                place.side = side


def _add_opposite_sides(report: Report, places: list[Place]) -> None:
    """As in "the contralateral breast"."""
    last: dict[str, str] = {}
    for place in places:
        organ, site = place.code[:3], place.finding
        if place.side:
            last[organ] = place.side.value
        elif last.get(organ) in _OPPOSITE and organ in _TWO_PRIMARIES:
            beside = report.words(site, site.begin - tuning.TNM_REACH, site.end + 2)
            if _has(beside[-2:], Cue.OTHER_SIDE):
                place.side = replace(site, value=_OPPOSITE[last[organ]])
