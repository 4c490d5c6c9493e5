"""T, N, M and stage at first diagnosis, whether stated or worked out from the facts."""

import re
from collections.abc import Iterator
from functools import partial

from cantemist_uima.core.labels import INVASION, MEASUREMENT, WORK_UP
from cantemist_uima.fields import Case, Choice, Data, Doubt, Field, Label, Layer, Number, Omop, Result, Text
from cantemist_uima.fields.base.places import STAGE_GROUP_PROFILE, TNM_PROFILES, elements, measured
from cantemist_uima.fields.staging.facts import CLINICAL, PATHOLOGICAL, staging_facts
from cantemist_uima.fields.staging.known import Known
from cantemist_uima.fields.staging.timeline import PRESENCE
from cantemist_uima.fields.stated_stage import STAGE_GROUP, category_kind
from cantemist_uima.oncology.derivation.categories import Derived
from cantemist_uima.oncology.derivation.engine import EDITIONS, derive
from cantemist_uima.oncology.tumour import Evidence

_CONTRADICTED = Label("the facts contradict the stated {}", "los datos contradicen la categoría {} que consta")
_OTHER_STAGE = Label("T, N and M give another stage", "T, N y M dan otro estadio")
_MAY_BE_LATER = Label(
    "the metastasis may be later than the diagnosis", "la metástasis puede ser posterior al diagnóstico"
)
_FOUND = {
    "negative": Label("negative", "negativo"),
    "single": Label("a single lesion", "lesión única"),
    "several": Label("several lesions", "varias lesiones"),
}
_NAMES = ("t", "n", "m", "stage")


def _derivation(case: Case) -> dict[str, Result]:
    tumour = case["site"], case["histology"], case["behaviour"]
    if not all(tumour):
        return {}
    clinical, pathological = Known(case, CLINICAL), Known(case, PATHOLOGICAL)
    corrected = [column for column in (*"tnm", "derived_t", "derived_n", "derived_m") if column in case.set_by_person]
    given = {column[-1]: case[column] for column in corrected}
    edition = ("tnm_edition" in case.set_by_person and case["tnm_edition"]) or case.options.tnm_edition
    results: dict[str, Result] = {}
    of_categories: dict[str, list[Evidence]] = {}
    for name, derived in derive(*tumour, clinical.assessment, pathological.assessment, edition, given).items():
        cited = clinical.evidence | (pathological.evidence if derived.pathological else {})
        # A stage rests on the derived categories, not on the stated ones.
        cited |= of_categories if name == "stage" else {}
        of_categories[name] = [item for fact in derived.facts for item in cited.get(fact, ())]
        results[name] = Result(
            derived.value, of_categories[name], list(_doubts(name, derived, clinical)), rule=derived.rule
        )
    if "stage" in case.set_by_person and case["stage"] and "stage" in results:
        results["stage"] = _as_corrected(case["stage"], results["stage"])
    return results


def _as_corrected(stage: str, derived: Result) -> Result:
    """A person's stage stands, unless the derived one only subdivides it, as IVB does IV."""
    if _subdivides(derived.value, stage):
        return derived
    doubt = Doubt("contradicted_stage", _OTHER_STAGE, ("derived_stage", "stage"), (stage, derived.value))
    return Result(stage, doubts=[] if _subdivides(stage, derived.value) else [doubt], rule="as corrected")


def _subdivides(stage: str, group: str) -> bool:
    return bool(re.match(rf"{group}(?![IV])", stage))


def _doubts(name: str, derived: Derived, clinical: Known) -> Iterator[Doubt]:
    is_from_spread = any(fact == "distant" or fact.startswith("to_") for fact in derived.facts) and derived.value != "0"
    if is_from_spread and "unsure_spread" in clinical.evidence and "m" not in clinical.evidence:
        yield Doubt("spread_may_be_later", _MAY_BE_LATER, ("derived_m", "derived_stage"))
    if derived.contradicts:
        columns = (f"derived_{name}", name, "derived_stage")
        yield Doubt("contradicted_category", _CONTRADICTED.format(name.upper()), columns, derived.contradicts)


def _derived(name: str, case: Case) -> Result | None:
    return case.shared(_derivation).get(name)


def _edition(case: Case) -> Result | None:
    return Result(case.options.tnm_edition) if any(case[f"derived_{name}"] for name in _NAMES) else None


FIELDS = [
    *(
        Field(
            f"derived_{axis.lower()}",
            category_kind(axis),
            Label("Derived {}", "{} calculada").format(axis),
            Label(
                "{} at first diagnosis, stated or worked out: pathological, or clinical if therapy came first.",
                "{} en el diagnóstico, según consta o calculada: patológica, o clínica si hubo neoadyuvancia.",
            ).format(axis),
            derive=partial(_derived, axis.lower()),
            score="derived_tnm",
            standards=measured(TNM_PROFILES[axis], None),
        )
        for axis in "TNM"
    ),
    Field(
        "derived_stage",
        STAGE_GROUP,
        Label("Derived stage", "Estadio calculado"),
        Label(
            "The stage group of the derived categories. An unknown M counts as M0.",
            "Estadio de las categorías calculadas. Si no consta M, cuenta como M0.",
        ),
        derive=partial(_derived, "stage"),
        standards=measured(STAGE_GROUP_PROFILE, None),
    ),
    Field(
        "tnm_edition",
        Number(min(EDITIONS), max(EDITIONS), whole=True),
        Label("TNM edition", "Edición del TNM"),
        Label(
            "The edition of UICC's TNM that the derived values follow.", "Edición del TNM de la UICC que se ha usado."
        ),
        derive=_edition,
        standards=[Omop("observation"), *elements(mcode="Observation.method")],
    ),
    Field(
        "staging_facts",
        Data(),
        Label("The facts that staging needs"),
        layers=[
            Layer(INVASION, Label("Invasion", "Invasión"), PRESENCE, Text()),
            Layer(MEASUREMENT, Label("Measurement", "Medida"), Number(0, 1000), Text()),
            Layer(
                WORK_UP,
                Label("Work-up", "Estudio de extensión"),
                Choice(_FOUND),
                Text(),
            ),
        ],
        merge=staging_facts,
        hidden=True,
    ),
]
