"""Ties a specimen's name to the diagnosis that follows it, as in "Liver, biopsy: carcinoma"."""

from collections import defaultdict

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.topography import parts_of
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Link, Place
from cantemist_uima.records.linking.reading.report import Finding, Report

#: The links that say where a specimen or a growth is, and so pass to a diagnosis that follows.
_INTRODUCING = (Link.PLAIN, Link.MASS, Link.MASSES, Link.SAMPLE, Link.RESECTION, Link.LOCATED)
#: Lymph nodes and soft tissue come with any organ.
_NO_ORGANS = ("C77", "C49.9")


def tie_to_diagnosis(report: Report, place: Place, following: list[Name]) -> None:
    name = next((one for one in following if _diagnoses(one, place.finding)), None)
    if not name or place.link not in _INTRODUCING or _is_placed_already(place, name):
        return
    if name.kind is Kind.SPREAD or name.is_secondary:
        is_metastasis = name.kind is Kind.SPREAD or name.code.behaviour == "6"
        if place.link is not Link.RESECTION and _is_on_its_line(report, place.finding, name):
            place.link, place.name = Link.SPREAD if is_metastasis else Link.INVASION, name
    elif place.link is not Link.MASSES:
        place.link, place.name = Link.HEADING if _is_heading(report, place.finding, name) else place.link, name


def mark_en_bloc(places: list[Place]) -> None:
    """A heading that lists several organs does not say which of them the tumour arose in."""
    headings: dict[Name | None, list[Place]] = defaultdict(list)
    for place in places:
        if place.link is Link.HEADING and not place.code.startswith(_NO_ORGANS):
            headings[place.name].append(place)
    for listed in headings.values():
        # A line of its own, as in "Hysterectomy. Cervix: carcinoma", narrows the heading above it.
        last = [place.code for place in listed if place.finding.sentence == listed[-1].finding.sentence]
        organs = {code[:3] for code in last if not any(other.startswith(parts_of(code)) for other in last)}
        for place in listed:
            if organs != {place.code[:3]}:
                place.link = Link.EN_BLOC


def _is_placed_already(place: Place, name: Name) -> bool:
    """A form's "Tumour site: caecum" is not the heading of a polyp on its next line."""
    return place.link is Link.LOCATED and name.kind is Kind.BENIGN


def _diagnoses(name: Name, site: Finding) -> bool:
    """Whether a name that follows a site is in its sentence, in its specimen or on the line below it."""
    found = name.finding
    if name.kind is Kind.GROWTH or found.negated or found.begin - site.end > tuning.CUE_REACH:
        return False
    if site.sentence == found.sentence or (site.specimen and site.specimen == found.specimen):
        return True
    is_below = not found.specimen and 0 <= found.sentence[0] - site.sentence[1] < tuning.QUALIFIER_REACH
    return is_below and site.role is found.role and (site.role is Role.DIAGNOSIS or _is_title(site))


def _is_on_its_line(report: Report, site: Finding, name: Name) -> bool:
    """In the name's sentence, or on the line that names the specimen just above it."""
    is_first_line = any(abs(site.sentence[0] - begin) < tuning.TITLE_SLACK for begin, _, _ in report.specimens)
    return site.sentence == name.finding.sentence or is_first_line


def _is_heading(report: Report, site: Finding, name: Name) -> bool:
    between = report.text[site.end : name.finding.begin]
    if len(between) >= tuning.HEADING_REACH:
        return False
    is_result = name.by_pathology and (site.role in (Role.DIAGNOSIS, Role.ADDENDUM) or bool(site.specimen))
    return ":" in between or is_result or _is_title(site)


def _is_title(site: Finding) -> bool:
    """A document's first sentence, with little in it but the site."""
    begin, end = site.sentence
    return begin < tuning.TITLE_SLACK and (end - begin) - (site.end - site.begin) < tuning.TITLE_SLACK
