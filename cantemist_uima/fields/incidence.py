"""The incidence date: that of the first malignant histology or cytology, or else of the diagnosis."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cantemist_uima.core.labels import DATE, DIAGNOSIS, METHOD, RECURRENCE, SETTING, SIZE
from cantemist_uima.fields import CanReg5, Case, Date, Doubt, Field, Label, Observation, Result
from cantemist_uima.fields.base.places import elements
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.fields.course.proofs import REPORTING, Proof, earlier_scan, proofs
from cantemist_uima.fields.course.story import DATE_LAYER, NEVER, Place, agree, days_between, event_of, place, story
from cantemist_uima.fields.course.therapy import given, operations_on_primary
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.checks import needs_microscopy
from cantemist_uima.oncology.histology import is_untyped

_INFERRED = Label("the incidence date is inferred", "la fecha de incidencia es deducida")
_BY_AGE = Label("the incidence date is worked out from an age", "la fecha de incidencia se deduce de una edad")
_SWAPPED = Label("day and month may be swapped", "día y mes pueden estar cambiados")
#: In days: a work-up, from symptom to biopsy; and a specimen's way to the laboratory, and on to its report.
_WORK_UP, _TO_RECEIPT, _TO_REPORT = 150, 5, 35
_WITHOUT_MICROSCOPE = ("death_certificate", "clinical", "investigation", "marker")
#: In characters: how far the age at a diagnosis may stand from the tumour's name.
_AGE_REACH = 60


class _Candidate(NamedTuple):
    value: str
    sources: list[Observation]
    #: The text gives it for the specimen or the diagnosis itself.
    is_stated: bool = True
    rule: str = ""
    #: It is the date of a note that may only name a known tumour.
    is_guess: bool = False

    def result(self) -> Result:
        return Result(self.value, self.sources, rule=self.rule)


def _of_report(case: Case, proof: Proof) -> _Candidate | None:
    """The date of the specimen or operation, else of receipt, else of the report."""
    dates, issued = story(case).dates(proof.name.order), proof.name.date
    whole = [one for one in dates if len(one.value) == len("YYYY-MM-DD")]
    latest = issued or max((one.value for one in whole if event_of(one) not in ("other", "birth")), default="")
    recent = [one for one in whole if latest and -REPORTING < days_between(one.value, latest) < REPORTING]
    own = [one for one in recent if not one.historical] or recent
    failed = _dates_without_result(case, proof)
    own = [one for one in own if one not in failed]
    beside = proof.specimen and story(case).date_beside(proof.specimen)
    taken = [one for one in own if event_of(one) in ("specimen", "operation")]
    plain = [one for one in own if event_of(one) in ("", "unsure", "diagnosis", "presentation") and one.value <= latest]
    choices = (
        [beside] if beside in taken else taken,
        [one for one in plain if one == beside],
        [one for one in own if event_of(one) == "receipt"],
        sorted(plain, key=lambda one: one.value),
        [one for one in own if event_of(one) == "report"],
    )
    chosen = next((choice[0] for choice in choices if choice), None)
    if not chosen or event_of(chosen) in ("receipt", "report"):
        chosen = _in_other_document(case, chosen.value if chosen else issued, chosen) or chosen
    # A follow-up note that quotes a biopsy looks like its report.
    is_guess = "reassessment" in _settings(case, proof.name) and not (chosen and event_of(chosen))
    if chosen:
        return _Candidate(chosen.value, [chosen], is_guess=is_guess)
    return _Candidate(issued, [proof.name], rule="the report's date", is_guess=is_guess) if issued else None


def _settings(case: Case, name: Observation) -> set[str]:
    """Those of the name's document, outside a request's clinical data."""
    found = case.documents[name.order].observations
    return {
        one.value for one in found if one.label == SETTING and not (one.role is Role.QUESTION and name.by_pathology)
    }


def _dates_without_result(case: Case, proof: Proof) -> list[Observation]:
    """Those of the negative or only suspicious specimens that came before the one with the tumour."""
    if not (specimen := proof.specimen) or not (own := story(case).date_beside(specimen)):
        return []
    methods = (one for one in case.documents[specimen.order].observations if one.label == METHOD)
    dates = (story(case).date_beside(one) for one in methods if one.code == "inconclusive")
    return [one for one in dates if one and one.value < own.value]


def _in_other_document(case: Case, day: str | None, known: Observation | None) -> Observation | None:
    """The surgeon's or the endoscopist's own note dates the specimen."""
    wait = _TO_RECEIPT if known and event_of(known) == "receipt" else _TO_REPORT
    if not day:
        return None
    taken = case.shared(_specimen_dates)[len(day)]
    earlier = bisect_right(taken, day, key=lambda one: one.value)
    return taken[earlier - 1] if earlier and days_between(taken[earlier - 1].value, day) <= wait else None


def _specimen_dates(case: Case) -> dict[int, list[Observation]]:
    """Days, months and years apart, by their length. Each is in order, with the first mention of each date."""
    first: dict[str, Observation] = {}
    for order in range(len(case.documents)):
        for one in story(case).dates(order, "specimen", "operation"):
            first.setdefault(one.value, one)
    by_length = defaultdict(list)
    for value in sorted(first):
        by_length[len(value)].append(first[value])
    return by_length


def _of_note(case: Case, proof: Proof) -> _Candidate | None:
    """The date beside the specimen or its result, or else the last one that the story gave."""
    told, anchor = story(case), proof.specimen or proof.name
    own = told.date_beside(proof.name) if anchor.sentence != proof.name.sentence else None
    if beside := own or told.date_beside(anchor) or told.date_beside(proof.name):
        return _Candidate(beside.value, [beside])
    earlier = None if proof.name.historical else told.date_before(anchor)
    if earlier and proof.name.date and 0 <= days_between(earlier.value, proof.name.date) < REPORTING:
        return _Candidate(earlier.value, [earlier], event_of(earlier) in ("specimen", "operation"))
    return _Candidate(earlier.value[:7], [earlier], is_stated=False) if earlier else None


def _turning_points(case: Case) -> dict[int, Place]:
    """In each document, where it turns from the diagnosis to therapy or a relapse."""
    first_named = {name.order: name.end for name in reversed(story(case).names)}
    later = [one for one in given(case) if one.value != "surgery"]
    later += [one for one in case.observations(RECURRENCE) if one.value == "present"]
    later += [one for one in case.observations(SETTING) if one.value == "progression"]
    ordered = sorted((one for one in later if one.begin > first_named.get(one.order, 0)), key=place, reverse=True)
    return {one.order: place(one) for one in ordered}


def _by_microscopy(case: Case) -> Iterator[_Candidate]:
    turns, seen = case.shared(_turning_points), set()
    for proof in proofs(case):
        key = proof.name.order, proof.is_report
        is_late = place(proof.specimen or proof.name) > turns.get(proof.name.order, NEVER) and not proof.is_report
        if proof.is_report and key in seen:
            continue
        seen.add(key)
        found = _of_report(case, proof) if proof.is_report else _of_note(case, proof)
        if found and not is_late and not _is_of_relapse(case, proof.name, proof.is_report):
            yield found


def _is_of_relapse(case: Case, name: Observation, is_report: bool = False) -> bool:
    relapses = (one for one in case.observations(RECURRENCE) if one.value == "present" and one.order == name.order)
    return any(is_report or one.begin < name.end for one in relapses)


def _as_told(case: Case) -> Iterator[_Candidate]:
    """The dates beside the tumour's names, as in "a breast cancer of 2009", and of operations on it."""
    turns = case.shared(_turning_points)
    for name in story(case).names:
        dated = story(case).date_beside(name)
        is_early = place(name) < turns.get(name.order, NEVER) and not _is_of_relapse(case, name)
        if dated and not name.uncertain and (is_early or event_of(dated) == "diagnosis" or name.historical):
            yield _Candidate(dated.value, [dated, name], name.value == "primary" or event_of(dated) == "diagnosis")
    for operation in operations_on_primary(case)[:1]:
        is_first_treatment = place(operation) < turns.get(operation.order, NEVER) and operation == given(case)[0]
        if is_first_treatment and (dated := story(case).date_beside(operation)):
            yield _Candidate(dated.value, [dated, operation], is_stated=False)


def _of_scan(case: Case, scan: Observation) -> _Candidate | None:
    """It is only inferred, since the scan's report does not name the tumour."""
    if not scan.date:
        return None
    dates = story(case).dates(scan.order, "", "unsure", "specimen")
    own = next((one for one in dates if 0 <= days_between(one.value, scan.date) <= _TO_RECEIPT), None)
    return _Candidate(own.value if own else scan.date, [own or scan], is_stated=False)


def _without_microscopy(case: Case) -> _Candidate | None:
    """That of the first scan, or else of the first note; for a death certificate alone, of the death."""
    first = case.all_accounts[0]
    dates = story(case).dates(first.order)
    if case["basis"] == "death_certificate" and (deaths := [one for one in dates if event_of(one) == "death"]):
        return _Candidate(deaths[0].value, deaths[:1])
    if case["basis"] in ("investigation", "marker") and (scan := earlier_scan(case)):
        return _of_scan(case, scan)
    name = next((one for one in story(case).names if one.order == first.order), None)
    if not name or first.tumour.historical:
        return None
    scans = [one for one in case.patient_observations(SETTING) if one.value == "imaging" and one.order == first.order]
    scans = [one for one in scans if one.begin < name.end]
    dated = next(filter(None, map(story(case).date_beside, reversed(scans))), None) or story(case).date_before(name)
    if place(name) > case.shared(_turning_points).get(name.order, NEVER) or _is_of_relapse(case, name):
        return None
    if dated and event_of(dated) == "report":
        # The scan's own date comes before that of its report.
        waits = ((one, days_between(one.value, dated.value)) for one in story(case).dates(first.order, "", "specimen"))
        dated = next((one for one, days in waits if 0 < days <= _TO_RECEIPT and len(one.value) > len("YYYY-MM")), dated)
    is_guess = not _is_found_here(case, name)
    if dated:
        is_recent = bool(first.date) and days_between(dated.value, first.date or "") < 30
        return _Candidate(dated.value, [dated], is_recent, is_guess=is_guess and is_recent)
    is_treated = any(one.order == first.order for one in given(case))
    is_follow_up = any(one.order == first.order for one in case.observations(RECURRENCE))
    if not first.date or is_follow_up or (is_treated and case["basis"] not in _WITHOUT_MICROSCOPE):
        return None
    return _Candidate(
        first.date,
        [name],
        case["basis"] in ("investigation", "death_certificate") and not is_treated,
        "the document's date",
        is_guess,
    )


def _is_found_here(case: Case, name: Observation) -> bool:
    """Whether the note makes the diagnosis: it reports a lesion or a biopsy, or holds nothing but the diagnosis."""
    settings, names = _settings(case, name), story(case).names_in(name.order).values()
    is_seen = any(one.order == name.order for one in case.observations(SIZE))
    if is_seen or case["basis"] == "death_certificate" or any(one.uncertain for one in names):
        return True
    is_sampled = any(proof.name.order == name.order for proof in proofs(case))
    is_bare = needs_microscopy(name.code) and not name.sentence[0] and settings.isdisjoint(("imaging", "examination"))
    return (is_sampled or is_bare) and "reassessment" not in settings


def _age_at_diagnosis(case: Case) -> Observation | None:
    """As in "diagnosed at 45 with a carcinoma". A date in the same sentence says it better."""
    told = story(case)
    for age in case.patient_observations(DATE, "age"):
        name = told.names_in(age.order).get(age.sentence)
        is_near = name and max(name.begin - age.end, age.begin - name.end) < _AGE_REACH
        if name and is_near and age.affirmed and not name.uncertain and not told.date_beside(name):
            return age
    return None


def _earliest(candidates: list[_Candidate]) -> _Candidate | None:
    """Of those that agree with the earliest, the most exact that is stated."""
    first = min(candidates, key=lambda one: one.value, default=None)
    alike = [one for one in candidates if first and agree(one.value, first.value)]
    stated = [one for one in alike if one.is_stated] or alike
    return min(stated, key=lambda one: (len(one.value) < 10, one.value + "~"), default=None)


def _is_well_before(told: _Candidate, sampled: _Candidate) -> bool:
    """So long before the first known specimen that there must have been another."""
    is_same_work_up = days_between(told.value, sampled.value) < _WORK_UP and len(told.value) > 4
    # A type that was known before the operation came from a biopsy.
    is_typed = told.is_stated and told.sources[-1].label == DIAGNOSIS and not is_untyped(told.sources[-1].code)
    is_same_work_up &= not (is_typed and event_of(sampled.sources[0]) == "operation")
    return told.value < sampled.value and not agree(told.value, sampled.value) and not is_same_work_up


def _incidence(case: Case) -> Result | None:
    if not case.accounts:
        return None
    sampled, told = list(_by_microscopy(case)), list(_as_told(case))
    chosen = _earliest([one for one in sampled if one.is_stated])
    inferred = _earliest([one for one in sampled if not one.is_stated])
    for other in (_earliest([one for one in told if one.is_stated]), inferred, _earliest(told)):
        is_final = chosen and other and not other.is_stated and event_of(chosen.sources[0]) == "diagnosis"
        if other and not is_final and (not chosen or _is_well_before(other, chosen)):
            chosen = other
    if not sampled and (seen := _without_microscopy(case)) and not (chosen and chosen.value[:7] <= seen.value[:7]):
        chosen = seen
    if age := _age_at_diagnosis(case):
        # The note that gives the age, and whatever came since, are later than the diagnosis.
        latest = str(int(age.value[:4]) + 1) if age.value else (age.date or "9999")[:4]
        if not chosen or chosen.rule or chosen.value[:4] > latest:
            chosen = _Candidate(age.value, [age], is_stated=False) if age.value else None
    if not chosen:
        return None
    others = sorted((one for one in (*sampled, *told) if not agree(one.value, chosen.value)), key=lambda o: o.value)
    result = with_rivals(chosen.result(), [one.result() for one in others[:3]])
    return result._replace(doubts=list(_doubts(chosen, result)))


def _doubts(chosen: _Candidate, result: Result) -> Iterator[Doubt]:
    value, source = chosen.value, chosen.sources[0]
    if source.code.endswith("unsure") and not source.by_person and len(value) == len("YYYY-MM-DD"):
        yield Doubt("day_or_month", _SWAPPED, ("incidence_date",), (value, f"{value[:4]}-{value[8:]}-{value[5:7]}"))
    elif source.code == "age" and not source.by_person:
        yield Doubt("date_from_age", _BY_AGE, ("incidence_date",), (value,))
    elif chosen.is_guess or not chosen.is_stated:
        values = (value, *(one.value for one in result.rivals[:1]))
        yield Doubt("inferred_date", _INFERRED, ("incidence_date",), values, minor=not chosen.is_guess)


FIELDS = [
    Field(
        "incidence_date",
        Date(),
        Label("Incidence date", "Fecha de incidencia"),
        Label(
            "That of the first malignant histology or cytology, or else of the diagnosis; as exact as the text is.",
            "La de la primera histología o citología maligna o, si no, la del diagnóstico; tan exacta como el texto.",
        ),
        layers=[DATE_LAYER],
        merge=_incidence,
        standards=[CanReg5("InciD"), *elements("condition_occurrence.condition_start_date", "Condition.onsetDateTime")],
    )
]
