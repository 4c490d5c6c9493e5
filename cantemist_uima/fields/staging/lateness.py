"""Tells spread that was there at the diagnosis from spread that came later, which is no part of the stage."""

from math import inf

from cantemist_uima.core.labels import DATE, METASTASIS, SETTING, STAGE
from cantemist_uima.fields import Case, Observation
from cantemist_uima.fields.course.spread import distant_places
from cantemist_uima.fields.course.story import days_between, place, story
from cantemist_uima.fields.staging.timeline import timeline
from cantemist_uima.oncology.tumour import Evidence

#: A testis that has spread is stage III, and a young patient's thyroid stage II.
_SPREAD_BELOW_IV = ("C62", "C73")
#: In days: spread that is found sooner after the diagnosis was there all along.
_SYNCHRONOUS = 180
#: In characters: it reaches the adjective of "metástasis hepáticas metacrónicas".
_WORDS_AFTER = 15


def is_at_diagnosis(case: Case, spread: Observation) -> bool:
    course, where = timeline(case), place(spread)
    if not (course.is_at_staging(spread.document, where) and course.is_before_therapy(where)):
        return False
    # Dates alone may show that the first metastasis was a recurrence.
    relapses = (one for one in case.result("recurrence").observations if one in distant_places(case))
    is_relapse = any(where >= (one.order, one.sentence[0]) for one in relapses)
    return not (is_relapse or _follows_lower_stage(case, spread) or came_later(case, spread))


def came_later(case: Case, spread: Observation) -> bool:
    """Words such as "years later" say so, or its date does, or its tumour is named only in the past history."""
    told = story(case)
    if spread.is_correction or not told.names:
        return False
    stop = spread.order, min(spread.end + _WORDS_AFTER, spread.sentence[1])
    # "A los 3 años" is read as an age, but is later either way.
    ages = [one for one in case.patient_observations(DATE, "age") if one.sentence != told.names[0].sentence]
    turns = [one for one in case.observations(SETTING) if one.value == "later"]
    turns += [one for one in ages if (one.order, one.sentence) == (spread.order, spread.sentence)]
    if any(place(told.names[0]) < place(one) < stop for one in turns):
        return True
    dated = told.date_beside(spread)
    if not dated and told.names[0].historical and not spread.historical:
        return True
    dated = dated or told.date_before(spread, inf)
    is_reported = spread.by_pathology and case.documents[spread.order].is_pathology
    return _is_late(case, spread.date if spread.date and is_reported else dated and dated.value)


def may_be_later(case: Case, spread: Observation) -> bool:
    """A note mentions it well after the operation, or gives it no date and was written long after the diagnosis."""
    is_undated = _is_late(case, spread.date) and not story(case).date_beside(spread)
    return is_undated or timeline(case).follows_operation(place(spread))


def as_finding(case: Case, cited: Evidence) -> Observation:
    """Evidence has only offsets, so it borrows the rest from a finding of its sentence."""
    order, document = next(pair for pair in enumerate(case.documents) if pair[1].document == cited.document)
    alone = Observation(METASTASIS, 0, 0, sentence=(cited.begin, cited.end), date=document.date, order=order)
    beside = next((one for one in document.observations if cited.begin in range(*one.sentence)), alone)
    return beside._replace(begin=cited.begin, end=cited.end, words=cited.words, document=cited.document)


def _follows_lower_stage(case: Case, spread: Observation) -> bool:
    stage = next((one for one in case.observations(STAGE) if one.affirmed), None)
    if not stage or stage.value.upper().startswith("IV") or case["site"].startswith(_SPREAD_BELOW_IV):
        return False
    return stage.order == spread.order and stage.end < spread.begin


def _is_late(case: Case, day: str | None) -> bool:
    return bool(day and case["incidence_date"] and days_between(case["incidence_date"], day) > _SYNCHRONOUS)
