"""Places each finding of a tumour in its course: before treatment, in the resection, or after a relapse."""

from collections.abc import Iterable
from datetime import date

from cantemist_uima.core.labels import SETTING, WORK_UP
from cantemist_uima.fields import Case, Choice, Label, Observation
from cantemist_uima.fields.course.story import NEVER, Place, is_in_organ, place
from cantemist_uima.fields.staging.sources import BIOPSY, IMAGING, RESECTION, Sources
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.tumour import LINKED_COLUMNS

PRESENCE = Choice({"present": Label("present", "presente"), "absent": Label("absent", "ausente")})
_THERAPIES = ("neoadjuvant", "adjuvant", "therapy")
#: In characters: a few sentences, and a few words.
_NEARBY, _JUST_BEFORE = 400, 40
#: Staging takes in what is found within about four months of the diagnosis.
_STAGING_DAYS = 135


def is_stated(finding: Observation) -> bool:
    """The annotators of extent put a denial in the value, so only a person's `negated` withdraws a finding."""
    return bool(finding.value) and not finding.hypothetical and not (finding.negated and finding.by_person)


def is_at_primary(case: Case, finding: Observation) -> bool:
    """It may be, unless another organ is named beside it. A region, a node or soft tissue is no organ."""
    return is_in_organ(case, finding) or not finding.site or finding.site.startswith(("C49", "C76", "C77"))


class Timeline:
    """Places are a document's order and an offset in it.

    Attributes:
        relapse: From here on, findings are of a recurrence or a progression.
        reassessed: From here on, scans show the effect of treatment.
        is_after_therapy: Whether the primary was treated before it was resected.
    """

    def __init__(self, case: Case) -> None:
        self._case = case
        self._sources = Sources(case)
        self._first_date = case.accounts[0].date if case.accounts else None
        self._dates = {one.document: one.date for one in case.documents}
        cited = ((one.order, item) for one in case.accounts[:1] for item in one.tumour.evidence)
        diagnosed = min(((order, item.begin) for order, item in cited if item.column in LINKED_COLUMNS), default=NEVER)
        # An operation or a treatment long before the tumour is first named was for something else.
        start = diagnosed[0], diagnosed[1] - _NEARBY
        events = [one for one in case.observations(SETTING) if not one.hypothetical and place(one) > start]

        events = [one for one in events if one.value != RESECTION or is_at_primary(case, one)]

        def first(*values: str, after: Place = start) -> Place:
            return min((place(one) for one in events if one.value in values and place(one) > after), default=NEVER)

        self._resection, self._therapy = first(RESECTION), first(*_THERAPIES, after=diagnosed)
        treated = min(self._resection, self._therapy)
        # "Relapse of a carcinoma" may be the first that is heard of it.
        self.relapse = first("relapse", "progression", after=min(treated, (diagnosed[0], diagnosed[1] - _JUST_BEFORE)))
        self.reassessed = min(self.relapse, first("reassessment", after=max(treated, diagnosed)))
        is_told_in_order = self._therapy[0] == self._resection[0] and not self._is_report(self._resection)
        came_first = is_told_in_order and self._therapy < self._resection < first("adjuvant")
        self.is_after_therapy = first("neoadjuvant") < self.relapse or (came_first and self._resection < self.relapse)
        # In one note, a specimen that is taken after further treatment is not the primary's.
        operation = (
            first(RESECTION, after=min(self._therapy, first("neoadjuvant")))
            if self.is_after_therapy
            else self._resection
        )
        told = next(((one.order, one.sentence[1]) for one in events if place(one) == operation), NEVER)
        self._operation = told, first("therapy", "adjuvant", "reassessment", after=told)

    def _is_report(self, where: Place) -> bool:
        return where != NEVER and self._sources.is_report(where[0])

    def source(self, finding: Observation) -> str:
        return self._sources.of(finding)

    def findings(self, label: str, *sources: str) -> list[Observation]:
        """Those of the first course, from these sources or from any."""
        found = (one for one in self._case.observations(label) if is_stated(one) and self._is_of_first_course(one))
        return [one for one in found if not sources or self.source(one) in sources]

    def _is_of_first_course(self, finding: Observation) -> bool:
        if finding.is_correction:
            return True
        told, end = self._operation
        is_later = finding.order == told[0] and place(finding) > end and not self._is_report(told)
        return place(finding) < self.relapse and not (is_later and self.source(finding) in (BIOPSY, RESECTION))

    def denials(self, label: str) -> list[Observation]:
        """What the scans of the first months did not find, whichever of the patient's tumours they were for."""
        own = set(self._case.observations(label))
        found = (one for one in self._case.patient_observations(label) if one in own or (one.date and self._first_date))
        denied = (one for one in found if is_stated(one) and one.value in ("absent", "negative"))
        scanned = [one for one in denied if label == WORK_UP or self.source(one) == IMAGING]
        # A later note may quote the work-up.
        quoted = [one for one in scanned if one in own and one.code == "staging" and place(one) < self.relapse]
        early = [one for one in scanned if one.order != self._therapy[0] or self.is_before_therapy(place(one))]
        return self.at_staging(early) or quoted

    def at_staging(self, findings: Iterable[Observation]) -> list[Observation]:
        """Those of the first months, before any reassessment. A work-up may follow the operation."""
        return [one for one in findings if one.is_correction or self.is_at_staging(one.document, place(one))]

    def is_at_staging(self, document: str, where: Place) -> bool:
        first, day = self._first_date, self._dates.get(document)
        is_apart = first and day and abs(date.fromisoformat(day) - date.fromisoformat(first)).days > _STAGING_DAYS
        return where < self.reassessed and not is_apart

    def is_before_treatment(self, finding: Observation) -> bool:
        """Before any therapy, and before the primary was taken out. A note may give its size in the same sentence."""
        return self.is_before_therapy(place(finding)) and (
            place(finding) < self._operation[0] or self._is_report(place(finding))
        )

    def follows_operation(self, where: Place) -> bool:
        """Whether a note mentions it well after the resection, so that it may be of years later."""
        told = self._operation[0]
        return where[0] == told[0] and where[1] > told[1] + _NEARBY and not self._is_report(told)

    def is_before_therapy(self, where: Place) -> bool:
        """Findings just after the therapy's name are often those that it was given for."""
        return where < (self._therapy[0], self._therapy[1] + _NEARBY // 2)


def timeline(case: Case) -> Timeline:
    return case.shared(Timeline)


def of_first_document(findings: list[Observation]) -> list[Observation]:
    """A person's corrections, or else what the first document to speak of it says. Later notes only quote it."""
    return [one for one in findings if one.is_correction] or [one for one in findings if one.order == findings[0].order]


def of_specimen(case: Case, label: str) -> list[Observation]:
    """The findings of the primary's resection, or else those of its biopsy."""
    found = timeline(case).findings(label, BIOPSY, RESECTION)
    resected = [one for one in found if one.is_correction or timeline(case).source(one) == RESECTION]
    return of_first_document(resected or found)


def without_gross(findings: list[Observation]) -> list[Observation]:
    """What the microscope shows overrules the naked eye."""
    return [one for one in findings if one.role is not Role.GROSS] or findings


def number_in(finding: Observation) -> float | None:
    try:
        return float(finding.value.replace(",", "."))
    except ValueError:
        return None
