"""Tells a malignant effusion, which is spread, from any other."""

from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.reading.cues import Cue, has_cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Place
from cantemist_uima.records.linking.reading.report import Report

#: The pericardium, the pleura, the peritoneum and the meninges.
_CAVITIES = ("C38.0", "C38.4", "C48.1", "C48.2", "C70")
_ENDS = frozenset((Cue.STOP, Cue.CLEAR))


def is_fluid(report: Report, place: Place) -> bool:
    site, reach = place.finding, tuning.QUALIFIER_REACH
    return place.code.startswith(_CAVITIES) and Cue.FLUID in report.cues(site, reach, reach)


def is_malignant(report: Report, fluid: Place, following: list[Name]) -> bool:
    """As in "malignant pleural effusion", "effusion with positive cytology" or "pleural fluid: carcinoma"."""
    site = fluid.finding
    before = report.words(site, site.begin - tuning.QUALIFIER_REACH, site.begin)
    if report.language.modifiers_first and has_cue(before, Cue.MALIGNANT):
        return True
    introduces_result = True
    for word in report.words(site, site.end, site.end + tuning.SPREAD_REACH):
        if name := next((one for one in following if one.finding.begin < word.end), None):
            is_result = introduces_result or ":" in report.text[site.end : word.begin]
            return is_result and name.finding.affirmed and name.kind is not Kind.BENIGN
        if Cue.MALIGNANT in word.groups or word.groups & _ENDS:
            return Cue.MALIGNANT in word.groups
        if Cue.FILLER not in word.groups:
            introduces_result = Cue.RESULT in word.groups
    return False
