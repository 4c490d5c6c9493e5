"""What followed the diagnosis: recurrence, the sites of distant spread, and performance status."""

from cantemist_uima.core.labels import ECOG, METASTASIS, RECURRENCE, SETTING
from cantemist_uima.fields import (
    Case,
    Choice,
    Code,
    Concept,
    Doubt,
    Field,
    Flag,
    Label,
    Layer,
    ListOf,
    Mcode,
    Number,
    Observation,
    Omop,
    Result,
)
from cantemist_uima.fields.base.places import ECOG_STATUS, SECONDARY_CONDITION, elements, loinc, measured
from cantemist_uima.fields.course.spread import distant_places, is_implied
from cantemist_uima.fields.course.story import days_between, holds, is_general, place, story
from cantemist_uima.fields.course.therapy import operations_on_primary
from cantemist_uima.fields.staging.timeline import PRESENCE

_PLACES = {
    "bone": Label("bone", "hueso"),
    "brain": Label("brain", "cerebro"),
    "liver": Label("liver", "hígado"),
    "lung": Label("lung", "pulmón"),
    "pleura": Label("pleura"),
    "peritoneum": Label("peritoneum", "peritoneo"),
    "adrenal": Label("adrenal", "suprarrenal"),
    "skin": Label("skin", "piel"),
    "distant_nodes": Label("distant nodes", "ganglios a distancia"),
    "other": Label("other", "otra"),
}
_SECONDARY = {
    "bone": "C79.5",
    "brain": "C79.3",
    "liver": "C78.7",
    "lung": "C78.0",
    "pleura": "C78.2",
    "peritoneum": "C78.6",
    "adrenal": "C79.7",
    "skin": "C79.2",
    "distant_nodes": "C77.9",
    "other": "C79.8",
}
_TOPOGRAPHY = Code(r"C\d\d(?:\.\d)?(?: relapse)?(?: implied)?", "C22")
_DOUBTFUL = Label("a site of metastasis is doubtful", "una localización metastásica es dudosa")
#: In days: spread that is found sooner after the operation was there all along.
_DISEASE_FREE = 180


def _recurrence(case: Case) -> Result | None:
    stated = [one for one in case.observations(RECURRENCE) if one.value and not (one.uncertain or is_general(one))]
    stated = [one for one in stated if one.is_correction][-1:] or stated
    denied = [one for one in stated if one.value == "absent" or one.negated]
    if affirmed := [one for one in stated if one not in denied]:
        return Result(True, [min(affirmed, key=lambda one: one.is_ambiguous)])
    if not any(one.is_correction for one in denied) and (spread := _later_spread(case, denied)):
        return Result(True, [spread], rivals=[Result(False, denied[-1:])] if denied else [])
    return Result(False, [min(reversed(denied), key=lambda one: one.is_ambiguous)]) if denied else None


def _later_spread(case: Case, denials: list[Observation]) -> Observation | None:
    """The first distant metastasis, if it was found long after the primary was removed or the disease had cleared."""
    progressions = [one for one in case.observations(SETTING) if one.value == "progression" and one.affirmed]
    spread = [one for one in distant_places(case) if not is_implied(one)]
    if denials and (since := [one for one in (*spread, *progressions) if place(one) > place(denials[-1])]):
        return since[0]
    first = next(iter(spread), None)
    if not first or case["m"] == "1":
        return None
    if any(place(one) < place(first) for one in denials):
        return first
    operation = next((one for one in operations_on_primary(case) if place(one) < place(first)), None)
    dated, found = operation and story(case).date_beside(operation), story(case).when(first)
    removed = dated.value if dated else operation and case["incidence_date"]
    return first if removed and found and days_between(removed, found) > _DISEASE_FREE else None


def _metastasis_sites(case: Case) -> Result | None:
    found = distant_places(case) if case["distant_metastasis"] else []
    first = {one.value: one for one in sorted(found, key=lambda one: (one.is_ambiguous, is_implied(one)))[::-1]}
    sites = [site for site in _PLACES if site in first]
    sure = [site for site in sites if _is_sure([one for one in found if one.value == site])]
    doubts = [Doubt("doubtful_spread", _DOUBTFUL, ("metastasis_sites",), (sites, sure), minor=True)] * (sure != sites)
    return Result(sites, [first[site] for site in sites], doubts) if sites else None


def _is_sure(statements: list[Observation]) -> bool:
    """Not if it is only implied, nor for a node or a rare organ that stood in a list of findings."""
    is_rare = statements[0].value in ("other", "distant_nodes")
    return any(one.by_person or (not is_implied(one) and (one.code or not is_rare)) for one in statements)


def _ecog(case: Case) -> Result | None:
    """It is the patient's, whichever tumour the note is about."""
    scores = [one._replace(is_ambiguous=False) for one in case.patient_observations(ECOG) if holds(one)]
    scores = [one for one in scores if one.value in tuple("01234")]
    return Result(int(scores[-1].value), scores[-1:]) if scores else None


FIELDS = [
    Field(
        "recurrence",
        Flag(),
        Label("Recurrence", "Recidiva"),
        Label(
            "True if the tumour came back after treatment; false if a follow-up denies that or finds no disease.",
            "Sí si el tumor reapareció tras el tratamiento; no si una revisión lo niega o no halla enfermedad.",
        ),
        layers=[Layer(RECURRENCE, Label("Recurrence", "Recidiva"), PRESENCE)],
        merge=_recurrence,
        score="recurrence_and_ecog",
        standards=[Omop("observation"), *elements(mcode="Condition.clinicalStatus")],
    ),
    Field(
        "metastasis_sites",
        ListOf(Choice(_PLACES)),
        Label("Sites of metastasis", "Localizaciones metastásicas"),
        Label("Where distant spread is affirmed at any time.", "Dónde se afirman metástasis en algún momento."),
        layers=[Layer(METASTASIS, Label("Metastasis", "Metástasis"), Choice(_PLACES), _TOPOGRAPHY)],
        merge=_metastasis_sites,
        standards=[
            Omop("measurement"),
            Mcode(SECONDARY_CONDITION, values={site: Concept("ICD10CM", code) for site, code in _SECONDARY.items()}),
        ],
    ),
    Field(
        "ecog",
        Number(0, 4, whole=True),
        Label("ECOG"),
        Label(
            "The patient's last stated performance status, the higher end of a range.",
            "Último estado funcional que consta; de un intervalo, el valor más alto.",
        ),
        layers=[ECOG],
        merge=_ecog,
        score="recurrence_and_ecog",
        standards=measured(ECOG_STATUS, loinc("89247-1")),
    ),
]
