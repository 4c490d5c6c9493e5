"""The size of the primary, and a melanoma's thickness."""

from cantemist_uima.core.labels import BRESLOW, SETTING, SIZE
from cantemist_uima.fields import Case, Choice, Field, Label, Layer, Number, Observation, Omop, Result, conflict
from cantemist_uima.fields.base.places import TUMOR_SIZE, loinc, measured
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.fields.course.story import is_in_organ, place
from cantemist_uima.fields.staging.sources import BIOPSY, EXAMINATION, IMAGING, RESECTION, SETTING_LAYER
from cantemist_uima.fields.staging.timeline import is_at_primary, number_in, timeline
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import is_haematological, is_ill_defined
from cantemist_uima.oncology.ranges import in_ranges

_MILLIMETRES = Number(0.01, 500, unit="mm")
#: Two scans of one tumour seldom differ by more than this factor.
_ALIKE = 1.5
#: A lump that the hand finds is seldom the primary of these organs.
_OUT_OF_REACH = ("C15", "C16", "C25", "C34", "C38", "C64", "C67")
#: From the plainest statement of a tumour's size to the vaguest.
_KINDS = {
    "labelled": Label("under the tumour's size", "rotulado como tamaño tumoral"),
    "tumour": Label("of a tumour", "de un tumor"),
    "invasive": Label("of the invasive part", "del componente infiltrante"),
    "lesion": Label("of a lesion", "de una lesión"),
}


def _sizes(case: Case) -> list[Observation]:
    """The resection's, unless therapy came first; or else those of the scans, or of the examination."""
    course = timeline(case)
    found = [one for one in course.findings(SIZE) if number_in(one)]
    if corrections := [one for one in found if one.is_correction]:
        return corrections[-1:]
    resected = [one for one in found if course.source(one) == RESECTION]
    resected = [one for one in resected if one.order == resected[0].order]
    resected = [one for one in resected if is_at_primary(case, one) or one.code != "lesion" or one.by_pathology]
    early = [one for one in course.at_staging(found) if is_at_primary(case, one) and one not in resected]
    early = [one for one in early if course.is_before_treatment(one)]
    # Of the lesions that scans find, one that is placed in the organ comes before one that is not placed.
    placed = [one for one in early if is_in_organ(case, one) and course.source(one) == IMAGING]
    early = placed or early
    if case["site"].startswith("C44"):
        early = [one for one in early if one.code != "lesion"]  # The skin has many lesions, and scans do not show them.
    if case["site"].startswith(_OUT_OF_REACH):
        early = [one for one in early if course.source(one) != EXAMINATION or not _is_felt_elsewhere(case, one)]
    clinical = ([one for one in early if course.source(one) == source] for source in (IMAGING, EXAMINATION, BIOPSY))
    choices = (*clinical, resected) if course.is_after_therapy else (resected, *clinical)
    return next(filter(None, choices), [])


def _is_felt_elsewhere(case: Case, finding: Observation) -> bool:
    is_felt = any(
        one.value == EXAMINATION and place(one) < place(finding) for one in case.patient_observations(SETTING)
    )
    return is_felt and not is_in_organ(case, finding)


def _rank(finding: Observation) -> tuple[bool, int]:
    kind = list(_KINDS).index(finding.code) if finding.code in _KINDS else 0
    return finding.role is Role.GROSS and finding.code != "labelled", kind


def _size(case: Case) -> Result | None:
    if is_haematological(case["histology"]) or is_ill_defined(case["site"]) or not (found := case.shared(_sizes)):
        return None
    is_resected = timeline(case).source(found[0]) == RESECTION
    first_rank = min(map(_rank, found))
    best = [one for one in found if _rank(one) == first_rank] if is_resected else found
    stated = [Result(number_in(one), [one]) for one in best]
    # Of lesions that are not placed in the organ, the first is the likeliest to be the primary.
    is_placed = is_resected or is_in_organ(case, found[0])
    chosen = max(stated, key=lambda one: one.value) if is_placed else stated[0]
    result = with_rivals(chosen, [*stated, *(Result(number_in(one), [one]) for one in found)])
    others = [one.value for one in stated if not 1 / _ALIKE < one.value / chosen.value < _ALIKE]
    is_doubtful = others and (not is_resected or len(stated) > 3)
    return result._replace(doubts=[conflict("size_mm", [chosen.value, *others])]) if is_doubtful else result


def invasive_size(case: Case) -> Observation | None:
    """T goes by the invasive part, where a report gives both."""
    return max(
        (one for one in case.shared(_sizes) if one.code == "invasive"),
        key=lambda one: number_in(one) or 0,
        default=None,
    )


def _breslow(case: Case) -> Result | None:
    stated = [Result(number_in(one), [one]) for one in timeline(case).findings(BRESLOW) if number_in(one)]
    if not stated or not in_ranges(case["histology"], "8720-8790"):
        return None
    # A biopsy may have the thickest part, or may have missed it.
    corrected = [one for one in stated if one.observations[0].is_correction]
    return with_rivals(max(corrected or stated, key=lambda one: one.value), stated)


FIELDS = [
    Field(
        "size_mm",
        _MILLIMETRES,
        Label("Size (mm)", "Tamaño (mm)"),
        Label(
            "The primary's largest diameter in the resection, or else by imaging; before any neoadjuvant therapy.",
            "Diámetro mayor del primario en la resección o, si no, por imagen; antes de la neoadyuvancia, si la hubo.",
        ),
        layers=[Layer(SIZE, Label("Size", "Tamaño"), _MILLIMETRES, Choice(_KINDS)), SETTING_LAYER],
        merge=_size,
        score="extent",
        standards=measured(TUMOR_SIZE, loinc("21889-1")),
    ),
    Field(
        "breslow_mm",
        Number(0.01, 100, unit="mm"),
        Label("Breslow (mm)"),
        Label("A melanoma's greatest stated thickness.", "Mayor espesor que consta de un melanoma."),
        layers=[BRESLOW],
        organs="C44",
        merge=_breslow,
        score="extent",
        standards=[Omop("measurement")],
    ),
]
