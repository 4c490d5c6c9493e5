"""The morphology code of a tumour, from the name that was chosen for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cantemist_uima.core.text import folded
from cantemist_uima.lang.morphology.readings import Reading
from cantemist_uima.lang.words import words_of
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.codes import Code
from cantemist_uima.oncology.histology import are_compatible, depends_on_site, histology_at, refines
from cantemist_uima.records.linking.location.subsites import Location
from cantemist_uima.records.linking.reading.cues import HINTS, Cue, sites_in
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: A prostate's score or grade group is not a grade, though a coder may have read it as one.
_OTHER_SCORE = re.compile("gleason|isup", re.IGNORECASE)
_SQUAMOUS, _OROPHARYNX = ("8070/3", "8072/3"), ("C01", "C02.4", "C05.1", "C05.2", "C09", "C10", "C14.2")
_BY_HPV = {Cue.HPV_POSITIVE: "8085/3", Cue.HPV_NEGATIVE: "8086/3"}
_BEFORE_A_COMPONENT = frozenset((Cue.STOP, Cue.NOUN, Cue.MINOR))
_END_OF_ANSWER = re.compile(r"[\r\n.;,:]")


class RecordCode(NamedTuple):
    histology: str
    behaviour: str
    is_disputed: bool = False


def record_code(report: Report, cluster: Cluster, location: Location) -> RecordCode:
    """Histology and behaviour in ICD-O-3.2, though mentions follow the corpus. A person's code stays as it is."""
    name, behaviour = cluster.best, cluster.choice.behaviour
    if name.finding.by_person:
        return RecordCode(name.histology, behaviour)
    pair = f"{_subtype(report, name) or _main_part(report, name) or name.histology}/{behaviour}"
    code = report.vocabulary.current(pair, _wording(report, name, location.source, pair))
    if name.kind is Kind.CANCER and code[-1] in "01":
        # ICD-O-3.2 no longer calls this wording malignant. A person decides, so that no case is lost unseen.
        return RecordCode(histology_at(location.site, name.histology), behaviour, is_disputed=True)
    code = _by_papillomavirus(report, name, location.site, code)
    return RecordCode(histology_at(location.site, code[:4]), code[-1])


def _wording(report: Report, name: Name, site: Finding | None, pair: str) -> str:
    """The words that may make the code more exact. Empty if the vocabulary takes them for another type.

    Some codes depend on the site. Its words do not count if they would make a subtype, as "intestinal" does.
    """
    own = report.words_of(name.finding)
    placed = f"{own} {report.words_of(site)}" if site else own
    if (reading := _read(report, placed)) and reading.code == pair:
        return placed
    reading = _read(report, own)
    return own if reading and (reading.code == pair or refines(reading.code[:4], pair[:4])) else ""


def _read(report: Report, wording: str) -> Reading | None:
    return report.vocabulary.read(words_of(folded(wording)))


def _main_part(report: Report, name: Name) -> str | None:
    """The coder may take a "urothelial carcinoma with squamous differentiation" for its component."""
    finding = name.finding
    stop = next((word for word in report.words(finding, finding.begin, finding.end) if Cue.STOP in word.groups), None)
    if not stop:
        return None
    head, whole = (_read(report, report.text[finding.begin : end]) for end in (stop.begin, finding.end))
    if not head or not whole or head.current != whole.current:
        return None
    return None if are_compatible(head.current[:4], name.histology) else head.current[:4]


def _by_papillomavirus(report: Report, name: Name, site: str, code: str) -> str:
    """A squamous carcinoma of the oropharynx is coded by its test for HPV or p16."""
    if code not in _SQUAMOUS or not site.startswith(_OROPHARYNX):
        return code
    results = (word.groups for word in report.read(name.finding.begin, name.finding.end + tuning.HINT_REACH))
    return next((_BY_HPV[cue] for groups in results for cue in _BY_HPV if cue in groups), code)


def document_code(report: Report, cluster: Cluster) -> Code:
    """The mention's histology and grade, with the behaviour of the primary."""
    name, behaviour = cluster.best, cluster.choice.behaviour
    finding, histology = name.finding, name.histology
    if finding.by_person:
        return Code(histology, behaviour, name.code.grade, "")
    if subtype := _subtype(report, name):
        histology = subtype
    elif depends_on_site(histology):
        histology = histology_at(_hinted_site(report, name), histology)
    is_score = _OTHER_SCORE.search(report.text, finding.begin, finding.end)
    return Code(histology, behaviour, "" if is_score else name.code.grade, "")


def _hinted_site(report: Report, name: Name) -> str:
    """A pipeline may find no sites. Words nearby still tell that an acinar carcinoma is of the prostate."""
    near = report.read(name.finding.begin - tuning.HINT_REACH, name.finding.end + tuning.HINT_REACH)
    return next((site for word in near for site in sites_in(word.groups, HINTS)), "")


def _subtype(report: Report, name: Name) -> str | None:
    """The subtype may stand apart from the name: "Diagnosis: melanoma. Subtype: nodular"."""
    wordings = (f"{report.words_of(name.finding)} {words}" for words in _subtype_words(report, name.finding))
    readings = filter(None, (_read(report, wording) for wording in wordings))
    histologies = (reading.current[:4] for reading in readings)
    return next((histology for histology in histologies if refines(histology, name.histology)), None)


def _subtype_words(report: Report, name: Finding) -> Iterator[str]:
    """A form's answer, or the words up to "type" if they do not tell of a component."""
    is_component = False
    for word in report.read(name.end, name.end + tuning.SUBTYPE_REACH):
        is_component |= bool(word.groups & _BEFORE_A_COMPONENT)
        if Cue.SUBTYPE in word.groups:
            yield _END_OF_ANSWER.split(report.text[word.end : word.end + tuning.SUBTYPE_REACH].lstrip())[0]
        elif Cue.SUBTYPE_AFTER in word.groups and not is_component:
            yield report.text[name.end : word.begin]
