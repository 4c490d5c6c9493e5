"""The sites of a document, each with its subsite and its side."""

from bisect import bisect_left
from itertools import islice
from operator import attrgetter

from cantemist_uima.lang.plain import PlainText
from cantemist_uima.lang.sites import ORGAN
from cantemist_uima.lang.sites.clock import clock_positions
from cantemist_uima.lang.sites.lexicon import BILATERAL, SiteLexicon
from cantemist_uima.lang.sites.scan import Hit, Organs, Scanned, Site, scan
from cantemist_uima.lang.sites.subsites import LISTED, Phrases

#: How many words may stand between a site and its side, as in "nefrectomía radical abierta izquierda".
_WORDS_TO_SIDE = 4


def read_sites(document: PlainText) -> list[Site]:
    """The steps for site and for laterality share one reading of a document."""
    return document.get(_read)


def _read(document: PlainText) -> list[Site]:
    lexicon = document.language.get(SiteLexicon)
    sentences = list(scan(document, lexicon))
    organs = Organs(sentences)
    sites = [site for one in sentences for site in _sites(document, Phrases(document.text, one, lexicon, organs))]
    sites.sort(key=attrgetter("begin"))
    return [*sites, *clock_positions(document, sites)]


def _sites(document: PlainText, phrases: Phrases) -> list[Site]:
    phrases.resolve()
    site_of: dict[Hit, Site] = {}
    for hit in phrases.hits:
        whole = hit.whole
        if whole.reading:
            site = site_of[hit] = site_of.setdefault(whole, Site(hit.begin, hit.end, whole.reading))
            site.end = hit.end
    sites = list(dict.fromkeys(site_of.values()))
    if any(hit.meanings.side or hit.meanings.role == "both" for hit in phrases.sentence.hits):
        sites += _add_sides(document, phrases, site_of)
    return sites


def _add_sides(document: PlainText, phrases: Phrases, site_of: dict[Hit, Site]) -> list[Site]:
    """Give the sites their sides, and return the sides that a checklist states alone."""
    sentence, lexicon = phrases.sentence, phrases.lexicon
    alone: list[Site] = []
    #: The sites so far, and the phrases that part a side from them.
    earlier: list[Hit] = []
    #: The last side that found no site before it.
    waiting: Hit | None = None
    for previous, hit in zip([None, *sentence.hits], sentence.hits, strict=False):
        side = hit.meanings.side
        if hit in site_of and previous and previous.meanings.role == "both" and previous.stop == hit.first:
            _set_side(lexicon, site_of[hit], BILATERAL, previous)
        elif side and hit in site_of:
            _set_side(lexicon, site_of[hit], side, hit)
        elif hit in site_of and waiting and _is_complement(document, phrases, waiting, hit):
            _set_side(lexicon, site_of[hit], waiting.meanings.side or BILATERAL, waiting)
        elif side and lexicon.modifiers_first and (ahead := _sites_ahead(document, phrases, hit, site_of)):
            for site in ahead:
                _set_side(lexicon, site, side, hit)
        elif side and hit.end - hit.begin == 1:
            if previous and previous in site_of and _is_initial(document, sentence, site_of[previous], hit):
                _set_side(lexicon, site_of[previous], side, hit)
        elif side and phrases.is_transparent(hit.first):
            if previous and _is_label(sentence, previous, hit):
                alone.append(Site(previous.begin, hit.end, None, side, previous.begin, hit.end))
            elif earlier and earlier[-1] in site_of and _reaches(phrases, earlier[-1], hit, site_of[earlier[-1]]):
                _set_side(lexicon, site_of[earlier[-1]], side, hit)
                # As in "ovario y trompa izquierdos" and "ovary and tube, left".
                is_plural = lexicon.modifiers_first or document.text[hit.begin : hit.end] in lexicon.plural_sides
                is_shared = len(earlier) > 1 and is_plural
                other = site_of.get(earlier[-2]) if is_shared and phrases.gap(*earlier[-2:]) == LISTED else None
                if other and not other.side:
                    _set_side(lexicon, other, side, hit)
            else:
                waiting = hit
        if hit in site_of or (hit.meanings.role and not phrases.is_transparent(hit.first)):
            earlier.append(hit)
    return alone


def _sites_ahead(document: PlainText, phrases: Phrases, side: Hit, site_of: dict[Hit, Site]) -> list[Site]:
    """The sites that a side stands before, as in "left radical nephrectomy" and "right ovary and fallopian tube"."""
    sentence, sites, last = phrases.sentence, list[Site](), side
    if side.end - side.begin == 1 and document.text[side.end : side.end + 1] not in " )":
        return []
    for hit in islice(sentence.hits, bisect_left(sentence.hits, side.stop, key=attrgetter("first")), None):
        if hit.meanings.side and hit not in site_of:
            break
        if phrases.is_transparent(hit.first) or (hit not in site_of and not hit.meanings.role):
            continue
        between = sentence.words[last.stop : hit.first]
        if last is side and (between == (")",) or (between == (",",) and side.first < min(at.first for at in site_of))):
            between = ()
        if sites:
            is_near = not between or (len(between) == 1 and between[0] in phrases.lexicon.separators - {","})
        else:
            reach = _WORDS_TO_SIDE if side.end - side.begin > 1 else 0
            is_near = len(between) <= reach and all(map(str.isalnum, between))
            is_near = is_near and phrases.lexicon.breaks.isdisjoint(between)
        if not is_near or hit not in site_of:
            break
        sites.append(site_of[last := hit])
    return sites


def _is_label(sentence: Scanned, label: Hit, side: Hit) -> bool:
    marks = sentence.words[label.stop : side.first]
    starts_line = not any(map(str.isalpha, sentence.words[max(label.first - 2, 0) : label.first]))
    return label.meanings.role == "labels" and (marks == (":",) or (starts_line and not marks))


def _is_initial(document: PlainText, sentence: Scanned, site: Site, letter: Hit) -> bool:
    """Whether a lone letter is a side, as in "mama D" but not in "ovario I C", which is a stage."""
    following = sentence.word(letter.stop)
    is_organ = site.reading is not None and site.reading.value == ORGAN
    return is_organ and document.text[site.end : letter.begin] == " " and following not in ("a", "b", "c", "/")


def _is_complement(document: PlainText, phrases: Phrases, side: Hit, site: Hit) -> bool:
    """Whether a side is that of the site after it: "bilateral de ovario", but not "a la derecha de la tráquea"."""
    has_filler = bool(document.text[side.end : site.begin].strip())
    is_direction = phrases.sentence.word(side.first - 1) in phrases.lexicon.breaks
    return side.stop == site.first and has_filler and not is_direction


def _reaches(phrases: Phrases, hit: Hit, side: Hit, site: Site) -> bool:
    if side.first - hit.stop > 2 * _WORDS_TO_SIDE:
        return False
    between = phrases.between(hit, side)
    if between in (["("], [","], [":"]):
        return not phrases.sentence.word(side.stop).isalpha() or phrases.lexicon.modifiers_first
    if len(between) == 1 and between[0] in phrases.lexicon.separators:
        return site.side is not None
    ends_phrase = not phrases.lexicon.breaks.isdisjoint(phrases.sentence.words[hit.stop : side.first])
    return len(between) <= _WORDS_TO_SIDE and all(map(str.isalnum, between)) and not (between and ends_phrase)


def _set_side(lexicon: SiteLexicon, site: Site, side: str, hit: Hit) -> None:
    if site.reading and not site.reading.code.startswith(lexicon.no_side):
        site.side_begin = min(site.side_begin if site.side else site.begin, hit.begin)
        site.side_end = max(site.end, hit.end)
        site.side = side if site.side in (None, side) else BILATERAL
