"""Links a site by the words before it, back to the nearest cue, tumour or site of its sentence."""

from cantemist_uima.lang.sites import EXAMINATION, PROCEDURE, naming
from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.reading.cues import Cue, Word, has_cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place
from cantemist_uima.records.linking.reading.report import Finding, Report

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
LINKING_CUES = frozenset(_CUE_LINKS)
_OWN_CUES = frozenset((Cue.MASS, Cue.MASSES, Cue.SAMPLE))
_NEAREST_CUES = LINKING_CUES | {Cue.STOP}
_NAMING_LINKS = {PROCEDURE: Link.RESECTION, EXAMINATION: Link.EXAMINATION}
#: The links whose cue speaks of the tumour before it.
_TYING = (Link.ORIGIN, Link.LOCATED, Link.SPREAD, Link.INVASION, Link.RELAPSE)
JOINING_CUES = frozenset((Cue.FILLER, Cue.CONJUNCTION, Cue.LOCATIVE))
_Linked = tuple[Link, Name | None]
_UNLINKED: _Linked = Link.PLAIN, None


def link_by_words_before(report: Report, site: Finding, name: Name | None, previous: Place | None) -> _Linked:
    """`name` and `previous` are the last tumour and the last site before it in its sentence."""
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
        if not word.groups.isdisjoint(_NEAREST_CUES):
            return word, distance
        distance += word.begin >= name_end and word.groups.isdisjoint(JOINING_CUES)
    return None, distance


def _link_by_cue(cue: Word, name: Name | None) -> _Linked:
    link = _link_of(cue.groups)
    return link, name if link in _TYING else None


def _link_of(groups: frozenset[str]) -> Link:
    return next((link for group, link in _CUE_LINKS.items() if group in groups), Link.PLAIN)


def _link_after_site(previous: Place, gap: list[Word], distance: int) -> _Linked:
    """A site straight after another is part of its name, or the next of a list."""
    # An adjective may stand in a list of metastases: "in the liver and small nodes".
    if distance > (1 if previous.link in (Link.SPREAD, Link.INVASION) else 0):
        return _UNLINKED
    is_listed = has_cue(gap, Cue.CONJUNCTION)
    if previous.link is Link.CLEAR and is_listed:
        return _UNLINKED
    if previous.link in NAMING:
        if is_listed:
            return Link.LISTED, previous.name
        return Link.LOCATED if has_cue(gap, Cue.LOCATIVE) else previous.link, previous.name
    return previous.link, previous.name


def _link_after_name(report: Report, site: Finding, name: Name, gap: list[Word], distance: int) -> _Linked:
    is_placed = has_cue(gap, Cue.LOCATIVE)
    if distance > (tuning.PLACED_WORDS if is_placed else tuning.NAME_WORDS):
        return _UNLINKED
    inside = report.words(site, name.finding.begin, min(name.finding.end, site.begin))
    if _names_spread(name, inside[-1:], is_placed) or is_destination(report, site, name):
        return Link.SPREAD, name
    if name.kind is Kind.GROWTH and Cue.CANCER not in name.cues:
        return Link.MASS, name
    if has_cue(gap[-1:], Cue.CONJUNCTION):
        return Link.LISTED, name
    return Link.LOCATED if is_placed else Link.NAMED, name


def is_destination(report: Report, site: Finding, name: Name) -> bool:
    """As in "spread of the cancer to the liver"."""
    if not has_cue(report.words(site, name.finding.end, site.begin)[:1], Cue.TOWARDS):
        return False
    return Cue.SPREAD in report.cues(name.finding, tuning.QUALIFIER_REACH)


def _names_spread(name: Name, last_word: list[Word], is_placed: bool) -> bool:
    """Whether the site after a name holds a metastasis. In "metastasis of a cancer of the breast" it is the primary."""
    if has_cue(last_word, Cue.SPREAD) or (name.kind is Kind.SPREAD and Cue.NOUN not in name.cues):
        return True
    return is_placed and (name.is_secondary or has_cue(last_word, Cue.SECONDARY))


def link_by_own_words(report: Report, site: Finding) -> Link:
    """A site's own words may name a growth or a sample, as "adnexal mass" does."""
    return _link_of(report.cues(site) & _OWN_CUES)
