"""Which of the treatments that a patient's documents name were given for one tumour."""

from collections.abc import Iterator

from cantemist_uima.core.labels import METASTASIS, METHOD, SETTING, TREATMENT
from cantemist_uima.fields import Case, Observation
from cantemist_uima.fields.course.story import days_between, holds, is_general, is_in_organ, place, story
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import is_haematological, is_ill_defined
from cantemist_uima.oncology.spread import is_distant_site

SURGERY, RADIOTHERAPY, HORMONE = "surgery", "radiotherapy", "hormone"
_UNNAMED, _CASTRATION = "unnamed", "castration"
_DECIDED, _PLANNED = "decided", "planned"
#: These are hormone therapy at some sites. Elsewhere castration is surgery, and a progestogen is for appetite.
_HORMONAL_AT = {_CASTRATION: ("C50", "C61"), "progestogen": ("C50", "C54", "C55")}
#: An excision here only samples a lymphoma.
_SAMPLED_IN_LYMPHOMA = ("C77", "C76", "C49", "C44", "C09", "C42.1")
#: In characters: how far before the tumour's first name its operation may be told.
_NEARBY = 600


def given(case: Case) -> list[Observation]:
    """One for each kind of each mention, oldest first."""
    return case.shared(_treatments)[0]


def only_planned(case: Case) -> list[Observation]:
    return case.shared(_treatments)[1]


def operations_on_primary(case: Case) -> list[Observation]:
    """One that names no organ is taken for the primary's until a metastasis is known."""
    spread = min(map(place, case.observations(METASTASIS)), default=None)
    operations = (one for one in given(case) if one.value == SURGERY)
    return [one for one in operations if is_in_organ(case, one) or not (one.site or (spread and spread < place(one)))]


def _treatments(case: Case) -> tuple[list[Observation], list[Observation]]:
    done: list[Observation] = []
    planned: list[Observation] = []
    waiting: list[Observation] = []
    results = [one for one in case.patient_observations(METHOD) if one.value == "pathology"]
    for one in _by_kind(case):
        if one.code in (_DECIDED, _PLANNED):
            is_same_plan = waiting and waiting[-1].order == one.order and one.begin - waiting[-1].end < _NEARBY // 2
            waiting = [*waiting, one] if is_same_plan else [one]
            has_result = any(0 < result.begin - one.end < _NEARBY for result in results if result.order == one.order)
            (done if one.value == SURGERY and has_result else planned).append(one)
        elif one.value == _UNNAMED:
            done += [plan for plan in waiting if _is_shown_by(plan, one, waiting)]
            waiting = []
        else:
            done += [plan for plan in waiting if plan.code == _DECIDED and _is_told_before(plan, one)] + [one]
    kinds = {one.value for one in done}
    return sorted(dict.fromkeys(done), key=place), [one for one in planned if one.value not in kinds]


def _is_told_before(plan: Observation, later: Observation) -> bool:
    """A decided treatment was given if the note goes on to the next one. Not an operation, which it would report."""
    is_later = plan.order == later.order and plan.sentence < later.sentence and not later.historical
    return is_later and plan.value != SURGERY


def _is_shown_by(plan: Observation, sign: Observation, plans: list[Observation]) -> bool:
    """Cycles or a response show that the last plan was carried out. Those of a later document show only drugs,
    and the radiotherapy that goes with them.
    """
    if plan.order == sign.order:
        return _is_told_before(plan, sign) and (plan.code == _DECIDED or not plan.date)
    is_concurrent = any(one.value == "chemotherapy" and one.begin <= plan.begin <= one.end + 3 for one in plans)
    return plan.value not in (SURGERY, RADIOTHERAPY, HORMONE) or is_concurrent


def _by_kind(case: Case) -> Iterator[Observation]:
    site = case["site"] or ""
    for one in case.observations(TREATMENT):
        for kind in map(str.strip, one.value.split(",")) if holds(one) else ():
            if kind in _HORMONAL_AT and site.startswith(_HORMONAL_AT[kind]):
                kind = HORMONE
            elif kind == _CASTRATION:
                kind = SURGERY
            elif kind in _HORMONAL_AT:
                continue
            is_operation = one.value in (SURGERY, _CASTRATION)
            if is_general(one) and not is_operation:
                continue
            if one.by_person or (not _is_before_illness(case, one) and (not is_operation or _treats(case, one))):
                yield one._replace(value=kind)


def _is_before_illness(case: Case, treatment: Observation) -> bool:
    """It stands in the past history, with no name of this tumour before it, or is dated well before the first."""
    names = story(case).names_in(treatment.order)
    if treatment.sentence in names:
        return False
    is_past = treatment.role in (Role.HISTORY, Role.FAMILY) or treatment.historical
    if (name := next(iter(names.values()), None)) and treatment.begin < name.begin:
        if is_in_organ(case, treatment) and not is_past:
            return False
        scans = (one for one in case.patient_observations(SETTING) if one.value == "imaging")
        follows_work_up = any(one.order == treatment.order and one.begin < treatment.begin for one in scans)
        is_far = name.begin - treatment.end > _NEARBY and not follows_work_up
        return is_past or (treatment.value in (SURGERY, _CASTRATION) and is_far)
    first = case.accounts[0] if case.accounts else None
    if (
        not names
        and first
        and first.date
        and not first.tumour.historical
        and (told := story(case).date_beside(treatment))
    ):
        return days_between(told.value, first.date) > 2 * 365 and not is_in_organ(case, treatment)
    return False


def _treats(case: Case, operation: Observation) -> bool:
    """An operation on another organ is for this tumour if it has spread, or if the two are named together."""
    site, primary = operation.site, case["site"] or ""
    if case["histology"] and is_haematological(case["histology"]):
        return bool(site and not site.startswith(_SAMPLED_IN_LYMPHOMA) and is_in_organ(case, operation))
    if not site or is_in_organ(case, operation) or is_ill_defined(site) or site.startswith(("C77", "C44", "C49")):
        return True
    is_with_name = any(one.sentence == operation.sentence for one in story(case).names if one.order == operation.order)
    is_spread = bool(case["distant_metastasis"]) or not is_distant_site(primary, site)
    is_named_before = any(place(one) < (operation.order, operation.end + _NEARBY // 2) for one in story(case).names[:1])
    return (
        is_with_name or operation.value == _CASTRATION or (is_spread and is_named_before and not operation.historical)
    )
