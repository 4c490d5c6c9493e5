"""The ICD-10 code."""

from cantemist_uima.fields import CanReg5, Case, Code, Field, Label, Result
from cantemist_uima.fields.base.places import elements
from cantemist_uima.oncology.icd10 import icd10


def _icd10(case: Case) -> Result | None:
    site, histology, behaviour = case["site"], case["histology"], case["behaviour"]
    if not (site and histology and behaviour):
        return None
    return Result(icd10(site, histology, behaviour))


FIELDS = [
    Field(
        "icd10",
        Code(r"[CD]\d\d(\.\d)?", "C50.4"),
        Label("ICD-10", "CIE-10"),
        Label(
            "WHO's ICD-10 code, from the site, histology and behaviour.",
            "Código de la CIE-10 de la OMS, según la localización, la histología y el comportamiento.",
        ),
        derive=_icd10,
        standards=[CanReg5("I10", without="."), *elements(mcode="Condition.code")],
    )
]
