"""The words that take back a statement of spread, though its mentions are affirmed."""

from itertools import pairwise, takewhile

from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.observations import was_withdrawn
from cantemist_uima.records.linking.reading.cues import Cue, has_cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Place
from cantemist_uima.records.linking.reading.preceding import is_destination
from cantemist_uima.records.linking.reading.report import Finding, Report

_SPREAD_CUES = frozenset((Cue.SPREAD, Cue.RELAPSE, Cue.SECONDARY))
_CLAUSE_ENDS = frozenset((Cue.STOP, Cue.CONJUNCTION))
#: After a denial of metastases, these do not narrow it to one place.
_UNQUALIFIED = frozenset((Cue.DISTANT, Cue.CONJUNCTION))


def is_denied_after_stage(report: Report, stage: Finding, names: list[Name]) -> bool:
    """As in "stage IV, with no metastases". "With no brain metastases" leaves the other places open."""
    end = stage.sentence[1]
    name = next((one for one in names if stage.end <= one.finding.begin < end), None)
    if not name or not name.says_spread or not name.finding.negated:
        return False
    # "No new metastases" and "now with no metastases" take earlier ones for granted.
    before = report.words(stage, stage.end, name.finding.begin)[-2:]
    after = report.words(stage, name.finding.end, end)[:1]
    return all(word.groups for word in before) and all(word.groups & _UNQUALIFIED for word in after)


def is_denied_at(report: Report, place: Place, name: Name | None) -> bool:
    """For a metastasis at a place, with its name if it has one."""
    is_after_denial = report.is_after_denial(place.finding)
    if not name:
        return is_after_denial
    # As in "the cancer has not spread to the liver". A name that is itself after the denial has its own status.
    if is_after_denial and (is_destination(report, place.finding, name) or not report.is_after_denial(name.finding)):
        return True
    if name.kind is Kind.SPREAD:
        return _is_unproven(report, name.finding)
    # The word "metastases" still ties its site to a tumour after a person has deleted its mention.
    return _holds_denial(report, name.finding) or was_withdrawn(report, place.finding)


def is_denied_outright(report: Report, name: Name) -> bool:
    """For a metastasis with no place, as in a form's "Distant metastasis: cannot be assessed"."""
    answer = report.read(name.finding.end, name.finding.end + tuning.QUALIFIER_REACH)
    return has_cue(answer, Cue.UNASSESSED) or _holds_denial(report, name.finding)


def _is_unproven(report: Report, name: Finding) -> bool:
    """As in "nonspecific lung nodules" or "liver lesions are not metastatic". The corpus codes both as metastases."""
    groups = [word.groups for word in report.words(name, name.begin, name.end + tuning.SPREAD_REACH)]
    before_spread = list(takewhile(_SPREAD_CUES.isdisjoint, groups))
    if len(before_spread) == len(groups):
        return any(Cue.UNPROVEN in own for own in groups)
    return any(Cue.DENIAL in own for own in takewhile(_CLAUSE_ENDS.isdisjoint, before_spread))


def _holds_denial(report: Report, name: Finding) -> bool:
    """The taggers may take the whole of "carcinoma without metastases" for the name of a metastatic tumour."""
    groups = (word.groups for word in report.words(name, name.begin, name.end) if Cue.FILLER not in word.groups)
    return any(first & {Cue.DENIAL, Cue.CLEAR} and Cue.SPREAD in second for first, second in pairwise(groups))
