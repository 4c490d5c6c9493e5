"""The most valid basis of the diagnosis."""

from collections.abc import Iterator

from cantemist_uima.core.labels import BRESLOW, GLEASON, MARGINS, METHOD, SETTING
from cantemist_uima.fields import CanReg5, Case, Choice, Doubt, Field, Label, Observation, Omop, Result
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.fields.course.proofs import (
    CYTOLOGY,
    METHOD_LAYER,
    OF_METASTASIS,
    OF_PRIMARY,
    UNSAMPLED,
    earlier_scan,
    proofs,
)
from cantemist_uima.fields.course.story import holds, story
from cantemist_uima.fields.course.therapy import given, operations_on_primary
from cantemist_uima.oncology.checks import needs_microscopy
from cantemist_uima.oncology.ranges import in_ranges
from cantemist_uima.oncology.tumour import UNKNOWN_SITE

#: From the weakest to the best.
_BASES = {
    "death_certificate": Label("death certificate only", "solo certificado de defunción"),
    "clinical": Label("clinical", "clínica"),
    "investigation": Label("clinical investigation", "pruebas complementarias"),
    "marker": Label("tumour marker", "marcador tumoral"),
    CYTOLOGY: Label("cytology", "citología"),
    OF_METASTASIS: Label("histology of a metastasis", "histología de una metástasis"),
    OF_PRIMARY: Label("histology of the primary", "histología del primario"),
}
#: 3 and 8 are left out, since registries give them different meanings.
_IARC_CODES = dict(zip(_BASES, "0124567", strict=True))
_UNSTATED = Label("the basis of diagnosis is not stated", "no consta la base del diagnóstico")
#: The tumours that a marker can prove: of the liver, the placenta, the germ cells and the plasma cells.
_BY_MARKER = "8170-8175 9060-9105 9732 9761"
#: In characters, with its spaces.
_CONJUNCTION = 5


def _by_microscope(case: Case) -> Iterator[Result]:
    for proof in proofs(case):
        yield Result(proof.basis, [*filter(None, [proof.specimen]), proof.name])
    if case["site"] != UNKNOWN_SITE:
        of_tissue = [one for label in (GLEASON, BRESLOW, MARGINS) for one in case.observations(label) if holds(one)]
        yield from (Result(OF_PRIMARY, [one]) for one in (*operations_on_primary(case), *of_tissue)[:1])


def _without_microscope(case: Case) -> Iterator[Result]:
    orders = {one.order for one in case.all_accounts}
    methods = [one for one in case.patient_observations(METHOD) if holds(one) and one.order in orders]
    certified = {one.order: one for one in reversed(methods) if one.value == "death_certificate"}
    scans = [one for one in case.patient_observations(SETTING) if one.value == "imaging" and one.order in orders]
    scans = [one for one in scans if not any(_is_forgone_with(one, method) for method in methods)]
    scans += [one for one in methods if one.value == "radiological"]
    scans += filter(None, [earlier_scan(case)])
    if in_ranges(case["histology"], _BY_MARKER) or case["site"].startswith("C61"):
        yield from (Result("marker", [one]) for one in methods if one.value == "marker" and not one.code)
    yield from (Result("investigation", [one]) for one in scans if one.order not in certified)
    yield from (Result("clinical", [one]) for one in methods if one.value == "clinical")
    if orders <= certified.keys():
        yield from (Result("death_certificate", [one]) for one in certified.values())


def _is_forgone_with(scan: Observation, method: Observation) -> bool:
    """As in "declines biopsy and CT"."""
    is_same_sentence = (scan.order, scan.sentence) == (method.order, method.sentence)
    return method.value == "unsampled" and is_same_sentence and method.begin < scan.begin <= method.end + _CONJUNCTION


def _best(found: list[Result]) -> Result:
    ranked = sorted(found, key=lambda one: -list(_BASES).index(one.value))
    return with_rivals(ranked[0], ranked)


def _basis(case: Case) -> Result | None:
    if not case["site"] or not case["histology"]:
        return None
    if found := list(_by_microscope(case)):
        return _best(found)
    found, names = list(_without_microscope(case)), story(case).names
    clinical = _best(found or [Result("clinical", names[:1])])
    if clinical.value == "death_certificate" or not needs_microscopy(case["histology"]) or _was_not_sampled(case):
        return clinical
    # Only a pathologist names this type, though no document says on what specimen.
    value = OF_METASTASIS if case["site"] == UNKNOWN_SITE else OF_PRIMARY
    unstated = Doubt("unstated_basis", _UNSTATED, ("basis",), (value, clinical.value), minor=True)
    return Result(value, _typed(case, names), [unstated], [clinical])


def _was_not_sampled(case: Case) -> bool:
    """A note says so, or the type is only suspected, or is a radiologist's word on an untreated tumour."""
    orders = {one.order for one in case.all_accounts}
    if any(holds(one) and one.value in UNSAMPLED and one.order in orders for one in case.patient_observations(METHOD)):
        return True
    scans = [] if given(case) else [one for one in case.patient_observations(SETTING) if one.value == "imaging"]
    return all(
        name.uncertain
        or (not name.historical and any(one.order == name.order and one.begin < name.begin for one in scans))
        for name in _typed(case, story(case).names)
    )


def _typed(case: Case, names: list[Observation]) -> list[Observation]:
    return [one for one in names if one.code == case["histology"]][:3] or names[:1]


FIELDS = [
    Field(
        "basis",
        Choice(_BASES),
        Label("Basis of diagnosis", "Base del diagnóstico"),
        Label("The most valid basis in any document.", "La base más válida que consta en algún documento."),
        layers=[METHOD_LAYER],
        merge=_basis,
        standards=[CanReg5("Bas", codes=_IARC_CODES, unknown="9"), Omop("observation")],
    )
]
