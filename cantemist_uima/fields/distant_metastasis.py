"""Whether the tumour has spread beyond the regional nodes."""

from collections.abc import Iterator

from cantemist_uima.core.labels import RECURRENCE, STAGE, TNM, WORK_UP
from cantemist_uima.fields import Case, Concept, Doubt, Field, Flag, Label, Mcode, Observation, Omop, Result
from cantemist_uima.fields.base.accounts import account_result
from cantemist_uima.fields.base.places import SECONDARY_CONDITION
from cantemist_uima.fields.base.summary import UNNAMED
from cantemist_uima.fields.course.spread import distant_places, is_implied
from cantemist_uima.oncology.groups import is_haematological
from cantemist_uima.oncology.spread import stage_means_spread
from cantemist_uima.oncology.tnm import distant_metastasis
from cantemist_uima.oncology.topography import DISTANT_ORGANS

_SITES_ALONE = Label(
    "a site of metastasis, but no distant metastasis", "localización metastásica, pero sin metástasis a distancia"
)


def _says_spread(case: Case, finding: Observation) -> bool:
    """Of a finding in a document that does not name the tumour. The linker has judged the others."""
    if finding.tumour != UNNAMED or not finding.affirmed:
        return False
    if finding.label == TNM:
        return distant_metastasis(finding.value) == "1"
    return case["m"] != "0" and stage_means_spread(case["site"], finding.value)


def _spread(case: Case) -> Result | None:
    """A document says so, or a pathologist found the tumour in a distant organ. Silence is not a denial."""
    if is_haematological(case["histology"]):
        return None
    for account in case.accounts:
        if account.tumour.values.get("distant_metastasis"):
            return account_result(account, "distant_metastasis")
    for account in case.accounts:
        site = account.tumour.site
        if account.tumour.by_pathology and site[:3] != case["site"][:3] and site.startswith(DISTANT_ORGANS):
            return account_result(account, "site", True)
    # A document may name the metastasis and not the tumour, or only suspect the tumour.
    stated = [one for one in distant_places(case) if not is_implied(one)]
    stated += [one for one in case.observations(TNM) + case.observations(STAGE) if _says_spread(case, one)]
    return Result(True, stated[:1]) if stated else _denial(case)


def _denial(case: Case) -> Result | None:
    """An M0 or a clear work-up at diagnosis says nothing of where the tumour has since come back."""
    if any(one.value == "present" and one.affirmed for one in case.observations(RECURRENCE)):
        return None
    if case["m"] == "0":
        return Result(False, case.result("m").sources)
    clear = [one for one in case.observations(WORK_UP) if one.value == "negative" and not one.uncertain]
    return Result(False, clear[:1]) if clear else None


def _check(case: Case) -> Iterator[Doubt]:
    """A person may correct one of the two columns and forget the other."""
    columns = "distant_metastasis", "metastasis_sites"
    if case.set_by_person.intersection(columns) and case["metastasis_sites"] and not case["distant_metastasis"]:
        yield Doubt("sites_without_spread", _SITES_ALONE, columns)


FIELDS = [
    Field(
        "distant_metastasis",
        Flag(),
        Label("Distant metastasis", "Metástasis a distancia"),
        Label(
            "True if distant spread is affirmed at any time; false after an M0 or a negative work-up.",
            "Sí si se afirma en algún momento; no si consta M0 o un estudio de extensión negativo.",
        ),
        merge=_spread,
        check=_check,
        standards=[Omop("measurement"), Mcode(SECONDARY_CONDITION, Concept("ICD10CM", "C79.9"))],
    )
]
