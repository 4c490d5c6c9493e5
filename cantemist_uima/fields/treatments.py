"""The kinds of treatment that were given."""

from cantemist_uima.core.labels import MARGINS, TREATMENT
from cantemist_uima.fields import Case, Choice, Field, Label, Layer, ListOf, Observation, Omop, Result
from cantemist_uima.fields.course.story import holds
from cantemist_uima.fields.course.therapy import HORMONE, RADIOTHERAPY, SURGERY, given, only_planned
from cantemist_uima.oncology.groups import is_haematological

_KINDS = {
    SURGERY: Label("surgery", "cirugía"),
    "chemotherapy": Label("chemotherapy", "quimioterapia"),
    RADIOTHERAPY: Label("radiotherapy", "radioterapia"),
    HORMONE: Label("hormone therapy", "hormonoterapia"),
    "immunotherapy": Label("immunotherapy", "inmunoterapia"),
    "targeted": Label("targeted therapy", "terapia dirigida"),
}
_OF_MENTIONS = {
    "castration": Label("removal of the gonads", "extirpación de las gónadas"),
    "progestogen": Label("progestogen", "progestágeno"),
    "unnamed": Label("a therapy under way", "un tratamiento en curso"),
}
_STATUSES = {
    "given": Label("given", "administrado"),
    "decided": Label("decided", "decidido"),
    "planned": Label("planned", "previsto"),
}


def _listed(found: list[Observation]) -> Result:
    """Each kind is cited where it is first stated, by a mention that is surely this tumour's if there is one."""
    first = {one.value: one for one in sorted(found, key=lambda one: one.is_ambiguous)[::-1]}
    kinds = [kind for kind in _KINDS if kind in first]
    return Result(kinds, [first[kind] for kind in kinds])


def _treatments(case: Case) -> Result | None:
    found = list(given(case))
    if case["histology"] and not is_haematological(case["histology"]):
        # A report with margins is of a resection, whatever it calls the specimen.
        margins = (one for one in case.observations(MARGINS) if holds(one) and one.by_pathology)
        found += [one._replace(value=SURGERY, by_person=False) for one in margins]
    result, planned = _listed(found), _listed([*found, *only_planned(case)])
    rivals = [planned] if planned.value != result.value else []
    return result._replace(value=result.value or None, rivals=rivals)


FIELDS = [
    Field(
        "treatments",
        ListOf(Choice(_KINDS)),
        Label("Treatments", "Tratamientos"),
        Label(
            "What was given or begun at any time, and not only planned, offered or refused.",
            "Los administrados o iniciados en algún momento; no los solo previstos, ofrecidos o rechazados.",
        ),
        layers=[
            Layer(
                TREATMENT, Label("Treatment", "Tratamiento"), ListOf(Choice(_KINDS | _OF_MENTIONS)), Choice(_STATUSES)
            )
        ],
        merge=_treatments,
        standards=[Omop("observation")],
    )
]
