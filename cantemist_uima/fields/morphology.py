"""The histology and the behaviour."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cantemist_uima.core.labels import DIAGNOSIS, MORPHOLOGY
from cantemist_uima.fields import CanReg5, Case, Choice, Code, Doubt, Field, Label, Layer, Result, Text, conflict, doubt
from cantemist_uima.fields.base.accounts import account_result, other_accounts
from cantemist_uima.fields.base.places import elements
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.oncology.codes import parse_code
from cantemist_uima.oncology.diagnosis import Authority, Diagnosis, choose_diagnosis, primary_behaviour
from cantemist_uima.oncology.groups import is_ill_defined
from cantemist_uima.oncology.histology import histology_at, is_untyped, refines
from cantemist_uima.oncology.tumour import Account, Reason, Tumour

#: The weight of a document whose code is doubtful.
_DOUBTFUL_WEIGHT = 0.3


class _Histology(Code):
    def read(self, text: str) -> str | None:
        match = re.fullmatch(self.pattern, text, re.IGNORECASE)
        return match and match[1]

    def behaviour(self, text: str) -> str | None:
        """That of the primary, if the text is a whole code such as M-8140/6."""
        match = re.fullmatch(self.pattern, text.strip(" '"), re.IGNORECASE)
        return primary_behaviour(match[2]) if match and match[2] else None


class _MentionCode(Code):
    def read(self, text: str) -> str | None:
        match = re.fullmatch(self.pattern, text, re.IGNORECASE)
        code = parse_code(f"{match[1]}/{match[2]}") if match else None
        return str(code) if code else None


class _Behaviour(Choice):
    def read(self, text: str) -> str | None:
        return primary_behaviour(digit) if (digit := text.lstrip("/")) in tuple("012369") else super().read(text)


HISTOLOGY = _Histology(r"(?:M ?-? ?)?([89]\d{3})(?:/?([0-369])\d?(?:/H)?)?(?![\d/-])(?:\W.*)?", "8500")


class _Morphology(NamedTuple):
    histology: Result
    behaviour: Result


def _diagnosis(account: Account) -> Diagnosis:
    tumour = account.tumour
    authority = Authority.PATHOLOGY if tumour.by_pathology else Authority.CLINICAL
    confidence = _DOUBTFUL_WEIGHT if Reason.DOUBTFUL_CODE in tumour.review else 1.0
    return Diagnosis(
        tumour.histology,
        tumour.behaviour,
        authority,
        confidence,
        invasive=tumour.by_pathology,
        in_resection=tumour.resected,
    )


def _is_staged_as_invasive(tumour: Tumour) -> bool:
    return tumour.values.get("t", "x")[0] in "1234" or tumour.values.get("stage", "0")[0] == "I"


def _only_confirms_spread(case: Case, account: Account, types: list[str]) -> bool:
    """A biopsy of a metastasis says "melanoma", and leaves the subtype to the primary."""
    if not any(refines(other, account.tumour.histology) for other in types):
        return False
    return {one.value for one in case.observations(DIAGNOSIS) if one.order == account.order} == {"metastasis"}


def _morphology(case: Case) -> _Morphology:
    """However often notes repeat a wording, a pathologist's type of the primary overrules it."""
    typed = [one for one in case.accounts if not is_untyped(one.tumour.histology)]
    sited = [one for one in typed if not is_ill_defined(one.tumour.site)] or typed
    types = list({one.tumour.histology for one in sited})
    informative = [one for one in sited if not _only_confirms_spread(case, one, types)]
    deciding = [one for one in informative if one.tumour.by_pathology] or informative or case.accounts
    is_in_situ = all(one.tumour.behaviour == "2" for one in deciding)
    invasive_later = [o for o in sited if is_in_situ and o.order > deciding[-1].order and o.tumour.behaviour == "3"]
    deciding = [one for one in invasive_later if _is_staged_as_invasive(one.tumour)] or deciding
    choice, overall = (choose_diagnosis(list(map(_diagnosis, accounts))) for accounts in (deciding, case.accounts))
    source = deciding[choice.position]
    stated = source.tumour.histology
    histology = other_accounts(
        case, "histology", account_result(source, "histology", histology_at(case["site"], stated))
    )
    behaviour = other_accounts(case, "behaviour", account_result(source, "behaviour", choice.behaviour))

    types = [histology.value, *(one.value for one in histology.rivals if not is_untyped(one.value))][:3]
    doubts = []
    if all(Reason.DOUBTFUL_CODE in one.tumour.review for one in case.accounts if one.tumour.histology == stated):
        doubts.append(doubt(Reason.DOUBTFUL_CODE, values=types))
    is_refined = len(sited) == len(typed) and refines(case.accounts[overall.position].tumour.histology, stated)
    if choice.is_contested or overall.is_contested or is_refined:
        doubts.append(conflict("histology", types))
    has_spread = any(one.tumour.values.get("distant_metastasis") for one in case.accounts)
    if overall.behaviour != choice.behaviour or (choice.behaviour == "2" and (invasive_later or has_spread)):
        other = overall.behaviour if overall.behaviour != choice.behaviour else "3"
        behaviour = behaviour._replace(doubts=[conflict("behaviour", [choice.behaviour, other])])
    return _Morphology(histology._replace(doubts=doubts), behaviour)


def _check_histology(case: Case) -> Iterator[Doubt]:
    if case["histology"] and is_untyped(case["histology"]) and "histology" not in case.set_by_person:
        yield doubt(Reason.UNSPECIFIC_HISTOLOGY)


def _term(case: Case) -> Result:
    return Result(case["histology"] and tumour_vocabulary().name(f"{case['histology']}/{case['behaviour']}"))


LAYERS = [
    Layer(
        MORPHOLOGY,
        Label("Morphology", "Morfología"),
        code=_MentionCode(r"(?:M ?-? ?)?(\d{4}) ?[/.,-]? ?(\d{1,2}(?:/H)?)(?![\d/])(?:\W.*)?", "8500/3"),
    )
]
_OF_THE_CODE = elements(
    "condition_occurrence.condition_source_value", "Condition.extension:histologyMorphologyBehavior"
)
FIELDS = [
    Field(
        "histology",
        HISTOLOGY,
        Label("Histology", "Histología"),
        Label("The four digits of the ICD-O morphology.", "Los cuatro dígitos de la morfología CIE-O."),
        merge=lambda case: case.shared(_morphology).histology,
        check=_check_histology,
        standards=[CanReg5("Mor"), *_OF_THE_CODE],
    ),
    Field(
        "behaviour",
        _Behaviour(
            {
                "0": Label("benign", "benigno"),
                "1": Label("uncertain", "incierto"),
                "2": Label("in situ"),
                "3": Label("malignant", "maligno"),
            }
        ),
        Label("Behaviour", "Comportamiento"),
        Label("0 benign, 1 uncertain, 2 in situ, 3 malignant.", "0 benigno, 1 incierto, 2 in situ, 3 maligno."),
        merge=lambda case: case.shared(_morphology).behaviour,
        standards=[CanReg5("Beh"), *_OF_THE_CODE],
    ),
    Field(
        "term",
        Text(),
        Label("Name", "Nombre"),
        Label("The name of the code.", "Nombre del código."),
        derive=_term,
        read_only=True,
        standards=elements(mcode="Condition.code.text"),
    ),
]
