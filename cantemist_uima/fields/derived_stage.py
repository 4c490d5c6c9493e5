"""T, N, M and stage at first diagnosis, whether stated or worked out from the facts."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from cantemist_uima.core.labels import INVASION, MEASUREMENT, WORK_UP
from cantemist_uima.fields import Case, Choice, Data, Doubt, Field, Label, Layer, Number, Result, Text
from cantemist_uima.fields.staging.facts import CLINICAL, PATHOLOGICAL, staging_facts
from cantemist_uima.fields.staging.timeline import PRESENCE
from cantemist_uima.fields.stated_stage import STAGE_GROUP, category_kind
from cantemist_uima.oncology.derivation.engine import EDITIONS, Assessment, Derived, derive
from cantemist_uima.oncology.tumour import Evidence

_CONTRADICTED = Label("the facts contradict the stated {}", "los datos contradicen la categoría {} que consta")
_NAMES = ("t", "n", "m", "stage")


class _Known:
    """The facts of one basis with their evidence: those of the documents, under the columns' present values."""

    def __init__(self, case: Case, basis: str) -> None:
        self._case = case
        stored: Mapping[str, Any] = case["staging_facts"] or {}
        self.values = {name: fact[0] for name, fact in stored.get(basis, {}).items()}
        self.evidence = {name: [Evidence("", *fact[1:])] for name, fact in stored.get(basis, {}).items()}
        is_untreated = not stored.get("after_therapy")
        is_clinical_size = "is_measured" in stored.get(CLINICAL, {}) or not is_untreated
        is_residual_size = not is_untreated and "is_measured" not in stored.get(CLINICAL, {})
        if is_clinical_size == (basis == CLINICAL) and (not is_residual_size or "size_mm" in case.set_by_person):
            self._take("size", "size_mm")
            if "size_mm" in case.set_by_person:
                self.values.pop("unsure_size", None)
            elif "invasive_size" in self.values:
                self.values["size"], self.evidence["size"] = (
                    self.values["invasive_size"],
                    self.evidence["invasive_size"],
                )
        if basis == CLINICAL:
            self._take("age", "age")
            if "distant_metastasis" in case.set_by_person and not case["distant_metastasis"]:
                self._drop_present("distant", "to_")
        elif is_untreated:
            self._take("breslow", "breslow_mm")
            self._take("lvi", "lvi")
            self._take_nodes()

    def _take(self, name: str, column: str) -> None:
        if self._case[column] is not None:
            self.values[name], self.evidence[name] = self._case[column], self._case.evidence(column)

    def _take_nodes(self) -> None:
        if (positive := self._case["nodes_positive"]) is None:
            return
        if not positive:
            self._drop_present("_nodes", "micrometastases")
        self._take("positive", "nodes_positive")
        self.values["nodes"], self.evidence["nodes"] = positive > 0, self.evidence["positive"]

    def _drop_present(self, *parts: str) -> None:
        self.values = {
            name: one for name, one in self.values.items() if not (one is True and any(part in name for part in parts))
        }

    @property
    def assessment(self) -> Assessment:
        stated = {axis: self.values[axis] for axis in "tnm" if axis in self.values}
        return Assessment({name: value for name, value in self.values.items() if name not in stated}, stated)


def _derivation(case: Case) -> dict[str, Result]:
    if not (case["site"] and case["histology"] and case["behaviour"]):
        return {}
    clinical, pathological = _Known(case, CLINICAL), _Known(case, PATHOLOGICAL)
    given = {
        axis: case[column] for axis in "tnm" for column in (axis, f"derived_{axis}") if column in case.set_by_person
    }
    edition = case["tnm_edition"] if "tnm_edition" in case.set_by_person else None
    tumour = case["site"], case["histology"], case["behaviour"]
    found = derive(*tumour, clinical.assessment, pathological.assessment, edition or case.options.tnm_edition, given)
    results: dict[str, Result] = {}
    for name, derived in found.items():
        known = pathological if derived.pathological else clinical
        cited = {**clinical.evidence, **known.evidence}
        if name == "stage":
            cited |= {
                axis: [item for item in one.sources if isinstance(item, Evidence)] for axis, one in results.items()
            }
        sources = [item for fact in derived.facts for item in cited.get(fact, ())]
        results[name] = Result(derived.value, sources, list(_doubts(case, name, derived)), rule=derived.rule)
    return results


def _doubts(case: Case, name: str, derived: Derived) -> Iterator[Doubt]:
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
    ),
    Field(
        "tnm_edition",
        Number(min(EDITIONS), max(EDITIONS), whole=True),
        Label("TNM edition", "Edición del TNM"),
        Label(
            "The edition of UICC's TNM that the derived values follow.", "Edición del TNM de la UICC que se ha usado."
        ),
        derive=_edition,
    ),
    Field(
        "staging_facts",
        Data(),
        Label("The facts that staging needs"),
        layers=[
            Layer(INVASION, Label("Invasion", "Invasión"), PRESENCE, Text()),
            Layer(MEASUREMENT, Label("Measurement", "Medida"), Number(0, 1000), Text()),
            Layer(
                WORK_UP, Label("Work-up", "Estudio de extensión"), Choice({"negative": Label("negative", "negativo")})
            ),
        ],
        merge=staging_facts,
        hidden=True,
    ),
]
