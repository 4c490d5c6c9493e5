"""The grade of differentiation."""

from cantemist_uima.core.labels import GLEASON, GRADE, ISUP
from cantemist_uima.fields import CanReg5, Case, Choice, Concept, Field, Label, Layer, Mcode, Omop, Result
from cantemist_uima.fields.base.places import GRADE_PROFILE
from cantemist_uima.fields.base.preference import authority, best_of_each_document
from cantemist_uima.fields.base.rules import with_rivals

_GRADES = {
    "1": Label("well differentiated", "bien diferenciado"),
    "2": Label("moderately differentiated", "moderadamente diferenciado"),
    "3": Label("poorly differentiated", "poco diferenciado"),
    "4": Label("undifferentiated", "indiferenciado"),
}
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4"}
#: In ICD-O, 5 to 8 are the lineages of leukaemias and lymphomas, and 9 is unknown.
_NO_GRADE = tuple("056789X")


class _Grade(Choice):
    """Also as G2, "grade II" or "high grade"."""

    def is_unknown(self, text: str) -> bool:
        return text.upper().removeprefix("G") in _NO_GRADE or super().is_unknown(text)

    def read(self, text: str) -> str | None:
        last = text.rpartition(" ")[2].upper().removeprefix("G")
        number = _ROMAN.get(last, last)
        return number if number in _GRADES else super().read(text) or super().read(text.partition(" ")[0])


def _grade(case: Case) -> Result | None:
    """The pathologist's highest. In one document, the grade beside the diagnosis beats an earlier biopsy's."""
    numbered = [one for one in case.observations(GRADE) if one.value in _GRADES]
    if not (stated := best_of_each_document(numbered, lambda one: (*authority(one), not one.with_diagnosis))):
        return None
    proven = {account.order for account in case.accounts if account.tumour.by_pathology}
    best = max(stated, key=lambda one: (one.order in proven, one.value))
    return with_rivals(Result(best.value, [best]), case.stated("grade"))


LAYERS = [
    Layer(GLEASON, Label("Gleason score", "Puntuación de Gleason")),
    Layer(
        ISUP,
        Label("ISUP grade group", "Grupo de grado ISUP"),
        Choice({group: Label(group) for group in "12345"}),
        name="ISUP",
    ),
]
_LOW_OR_HIGH = {"low": Label("low", "bajo"), "high": Label("high", "alto")}
FIELDS = [
    Field(
        "grade",
        _Grade(_GRADES),
        Label("Grade", "Grado"),
        Label(
            "1 well, 2 moderately and 3 poorly differentiated, 4 undifferentiated.",
            "1 bien, 2 moderadamente y 3 poco diferenciado, 4 indiferenciado.",
        ),
        layers=[Layer(GRADE, Label("Grade", "Grado"), _Grade(_GRADES | _LOW_OR_HIGH))],
        merge=_grade,
        standards=[CanReg5("", unknown="9"), Omop("measurement"), Mcode(GRADE_PROFILE, Concept("NCIt", "C18000"))],
    )
]
