"""Whether a pathologist made a diagnosis in a resection or in a biopsy."""

from bisect import bisect_left

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.report import Finding, Report

#: The sections that tell of what came before the specimen.
BEFORE_THE_SPECIMEN = (Role.QUESTION, Role.HISTORY, Role.PROVISIONAL)
_TAKING = frozenset((Cue.BIOPSY, Cue.RESECTION))


def is_in_resection(report: Report, diagnosis: Finding) -> bool:
    """By the last operation or biopsy before it in its sentence, or else by the specimen of its report."""
    operations = report.operations
    words = report.words(diagnosis, diagnosis.begin - tuning.CUE_REACH, diagnosis.begin)
    marks = [(word.begin, Cue.RESECTION in word.groups) for word in words if word.groups & _TAKING]
    earlier = bisect_left(operations, diagnosis.begin, key=lambda site: site.begin)
    if earlier and operations[earlier - 1].begin >= diagnosis.sentence[0]:
        marks.append((operations[earlier - 1].begin, True))
    if marks:
        return max(marks)[1]
    current = (site for site in operations if site.role not in BEFORE_THE_SPECIMEN)
    return report.is_of_pathology and any(site.specimen in (None, diagnosis.specimen) for site in current)
