"""The morphology code of a tumour, from the name that was chosen for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cantemist_uima.core.labels import SITE
from cantemist_uima.core.spans import Offsets
from cantemist_uima.core.text import folded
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
_ANSWER = re.compile(r"\s*[^\r\n.;,:]{0,60}")


class RecordCode(NamedTuple):
    histology: str
    behaviour: str
    is_disputed: bool = False


def record_code(report: Report, cluster: Cluster, location: Location) -> RecordCode:
    """Histology and behaviour in ICD-O-3.2, though mentions follow the corpus. A person's code stays as it is."""
    name, behaviour = cluster.best, cluster.choice.behaviour
    if name.finding.by_person:
        return RecordCode(name.histology, behaviour)
    wording = " ".join(report.words_of(one) for one in (name.finding, location.source) if one)
    code = _subtype(report, name, behaviour) or _main_part(report, name, behaviour)
    code = code or _current(report, f"{name.histology}/{behaviour}", wording)
    if name.kind is Kind.CANCER and code[-1] in "01":
        # ICD-O-3.2 no longer calls this wording malignant. A person decides, so that no case is lost unseen.
        return RecordCode(histology_at(location.site, name.histology), behaviour, is_disputed=True)
    code = _by_papillomavirus(report, name, location.site, code)
    return RecordCode(histology_at(location.site, code[:4]), behaviour if name.kind is Kind.BENIGN else code[-1])


def _main_part(report: Report, name: Name, behaviour: str) -> str | None:
    """The coder may take a "urothelial carcinoma with squamous differentiation" for its component."""
    finding = name.finding
    stop = next((word for word in report.words(finding, finding.begin, finding.end) if Cue.STOP in word.groups), None)
    if not stop:
        return None
    parts = (report.text[finding.begin : end] for end in (stop.begin, finding.end))
    head, whole = (report.vocabulary.read(words_of(folded(part))) for part in parts)
    if not head or not whole or head.current != whole.current or head.current[-1] != behaviour:
        return None
    return None if are_compatible(head.current[:4], name.histology) else head.current


def _by_papillomavirus(report: Report, name: Name, site: str, code: str) -> str:
    """A squamous carcinoma of the oropharynx is coded by its test for HPV or p16."""
    if code not in _SQUAMOUS or not site.startswith(_OROPHARYNX):
        return code
    results = (word.groups for word in report.read(name.finding.begin, name.finding.end + tuning.HINT_REACH))
    return next((_BY_HPV[cue] for groups in results for cue in _BY_HPV if cue in groups), code)


def _current(report: Report, pair: str, wording: str) -> str:
    """The words count only where the coder read them as the vocabulary does."""
    reading = report.vocabulary.read(words_of(folded(wording)))
    return report.vocabulary.current(pair, wording if reading and reading.code == pair else "")


def document_code(report: Report, cluster: Cluster) -> Code:
    """The mention's histology and grade, with the behaviour of the primary."""
    name, behaviour = cluster.best, cluster.choice.behaviour
    finding, histology = name.finding, name.histology
    if finding.by_person:
        return Code(histology, behaviour, name.code.grade, "")
    if subtype := _subtype(report, name, behaviour):
        histology = subtype[:4]
    elif depends_on_site(histology):
        histology = histology_at(cluster.site if report.layers[SITE] else _hinted_site(report, name), histology)
    is_score = _OTHER_SCORE.search(report.text, finding.begin, finding.end)
    return Code(histology, behaviour, "" if is_score else name.code.grade, "")


def _hinted_site(report: Report, name: Name) -> str:
    """With no layer of sites, other words may tell that an acinar carcinoma is of the prostate."""
    near = report.read(name.finding.begin - tuning.HINT_REACH, name.finding.end + tuning.HINT_REACH)
    return next((site for word in near for site in sites_in(word.groups, HINTS)), "")


def _subtype(report: Report, name: Name, behaviour: str) -> str | None:
    """The subtype may stand apart from the name: "Diagnosis: melanoma. Subtype: nodular"."""
    text, finding = report.text, name.finding
    for begin, end in _subtype_words(report, finding):
        reading = report.vocabulary.read(words_of(folded(f"{report.words_of(finding)} {text[begin:end]}")))
        if reading and refines(reading.current[:4], name.histology) and reading.current[-1] == behaviour:
            return reading.current
    return None


def _subtype_words(report: Report, name: Finding) -> Iterator[Offsets]:
    has_stopped = False
    for word in report.read(name.end, name.end + tuning.SUBTYPE_REACH):
        has_stopped |= bool(word.groups & {Cue.STOP, Cue.NOUN, Cue.MINOR})
        if Cue.SUBTYPE in word.groups and (answer := _ANSWER.match(report.text, word.end)):
            yield answer.span()
        elif Cue.SUBTYPE_AFTER in word.groups and not has_stopped:
            yield name.end, word.begin
