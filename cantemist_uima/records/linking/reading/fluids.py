"""Tells a malignant effusion, which is spread, from any other."""

from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.reading.cues import Cue, Word
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Place
from cantemist_uima.records.linking.reading.report import Report

#: The pericardium, the pleura, the peritoneum and the meninges.
_CAVITIES = ("C38.0", "C38.4", "C48.1", "C48.2", "C70")
_ENDS = frozenset((Cue.STOP, Cue.CLEAR))


def is_fluid(report: Report, place: Place) -> bool:
    if not place.code.startswith(_CAVITIES):
        return False
    return Cue.FLUID in report.cues(place.finding, tuning.QUALIFIER_REACH, tuning.QUALIFIER_REACH)


def is_malignant(report: Report, fluid: Place, following: list[Name]) -> bool:
    """As in "malignant pleural effusion", "effusion with positive cytology" or "pleural fluid: carcinoma"."""
    site = fluid.finding
    before = report.words(site, site.begin - tuning.QUALIFIER_REACH, site.begin)
    if report.language.modifiers_first and any(Cue.MALIGNANT in word.groups for word in before):
        return True
    introduces_result = True
    for word in report.words(site, site.end, site.end + tuning.SPREAD_REACH):
        if name := _name_over(word, following):
            is_result = introduces_result or ":" in report.text[site.end : word.begin]
            return is_result and name.finding.affirmed and name.kind is not Kind.BENIGN
        if Cue.MALIGNANT in word.groups or word.groups & _ENDS:
            return Cue.MALIGNANT in word.groups
        if Cue.FILLER not in word.groups:
            introduces_result = Cue.RESULT in word.groups
    return False


def _name_over(word: Word, names: list[Name]) -> Name | None:
    return next((name for name in names if name.finding.begin < word.end and word.begin < name.finding.end), None)
