"""The choice of one diagnosis among all that is said of a tumour, in one document or in several."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.histology import are_compatible, is_untyped, refines


class Authority(IntEnum):
    """The source of a statement. A higher one counts for more."""

    #: The clinician's question to the pathologist.
    QUESTION = 0
    CLINICAL = 1
    #: A pathologist's description, or a result that a note quotes.
    PATHOLOGY = 2
    FINAL = 3
    ADDENDUM = 4
    PERSON = 5


class Diagnosis(NamedTuple):
    """One statement of a morphology."""

    histology: str
    #: As stated, so 6 for a metastasis.
    behaviour: str
    authority: Authority = Authority.CLINICAL
    confidence: float = 1.0
    #: It says explicitly that the tumour invades.
    invasive: bool = False
    #: A pathologist found it in the resected primary.
    in_resection: bool = False
    #: It describes a metastasis, whose pattern need not be the primary's.
    secondary: bool = False


class Choice(NamedTuple):
    #: The place of the statement that gives the histology.
    position: int
    #: Of the primary: 0 to 3.
    behaviour: str
    #: Another histology, which is not just a wider name for this one, has real support.
    is_contested: bool


def primary_behaviour(behaviour: str) -> str:
    """A metastasis is recorded as its primary."""
    return "3" if behaviour in "69" else behaviour


def choose_diagnosis(statements: Sequence[Diagnosis]) -> Choice:
    """Malignant over benign, invasive over in situ, a subtype over its family, and then the best supported.

    A person's code or an addendum that names a type sets the others aside. A resection overrules an earlier biopsy
    of another type. Ties go to the earlier statement.
    """
    standing = _gravest(_not_overruled(statements))
    support: dict[str, float] = defaultdict(float)
    for item in standing:
        support[item.histology] += _support(item.authority) * item.confidence
    sure = {item.histology for item in standing if not item.secondary or item.confidence >= tuning.SURE_CODE}

    def with_wider_names(histology: str) -> float:
        """A subtype that is only a doubtful reading of a metastasis does not take over its family's support."""
        wider = (other for other in support if refines(histology, other) and (histology in sure or is_untyped(other)))
        return support[histology] + sum(support[other] for other in wider)

    best = max(_allowed_by_resection(standing), key=with_wider_names)
    chosen = max(
        (item for item in standing if item.histology == best), key=lambda item: (item.behaviour < "6", item.authority)
    )
    rival = max((value for other, value in support.items() if not are_compatible(other, best)), default=0)
    is_contested = rival > tuning.RIVAL_SHARE * support[best]
    return Choice(statements.index(chosen), primary_behaviour(chosen.behaviour), is_contested)


def _allowed_by_resection(statements: Sequence[Diagnosis]) -> list[str]:
    """The histologies in order of first mention, without the earlier ones that a resection contradicts."""
    resected = [item for item in statements if item.in_resection and not is_untyped(item.histology)]
    # A note that comes after the resection may still quote the biopsy, so only the first mention counts.
    earlier = statements[: statements.index(resected[0])] if resected else ()
    overruled = {
        item.histology for item in earlier if not any(are_compatible(item.histology, one.histology) for one in resected)
    } - {item.histology for item in statements if item.authority >= Authority.FINAL}
    return list(dict.fromkeys(item.histology for item in statements if item.histology not in overruled))


def _support(authority: Authority) -> float:
    weights = (tuning.QUESTION_SUPPORT, tuning.CLINICAL_SUPPORT, tuning.PATHOLOGY_SUPPORT, tuning.FINAL_SUPPORT)
    return weights[min(authority, Authority.FINAL)]


def _not_overruled(statements: Sequence[Diagnosis]) -> Sequence[Diagnosis]:
    """Drops the statements that a person, an addendum or a pathologist's answer overrules."""
    # A person's code for a word such as "cancer" says nothing of the type.
    if corrected := [item for item in statements if item.authority is Authority.PERSON and item.histology != "8000"]:
        return corrected
    typed = [item for item in statements if not is_untyped(item.histology)]
    if added := [item for item in typed if item.authority is Authority.ADDENDUM]:
        return [item for item in statements if item.authority is Authority.ADDENDUM or _outlasts(item, added)]
    if any(item.authority >= Authority.PATHOLOGY for item in typed):
        return [item for item in statements if item.authority > Authority.QUESTION]
    return statements


def _outlasts(item: Diagnosis, addenda: list[Diagnosis]) -> bool:
    """An addendum corrects nothing if it only repeats the family, or adds a focus in situ of another type."""
    families = (one for one in addenda if refines(item.histology, one.histology))
    if any(item.behaviour == primary_behaviour(family.behaviour) for family in families):
        return True
    is_apart = all(one.behaviour == "2" and not are_compatible(item.histology, one.histology) for one in addenda)
    return is_apart and item.authority is Authority.FINAL


def _gravest(statements: Sequence[Diagnosis]) -> list[Diagnosis]:
    """Those of the gravest behaviour. A loose name such as "cancer" does not make a carcinoma in situ invasive."""
    in_situ = [item for item in statements if item.behaviour == "2"]
    exact = [item for item in statements if not any(_is_loose_name(item, other) for other in in_situ)]
    gravest = max(primary_behaviour(item.behaviour) for item in exact)
    return [item for item in exact if primary_behaviour(item.behaviour) == gravest]


def _is_loose_name(item: Diagnosis, in_situ: Diagnosis) -> bool:
    if item.behaviour != "3" or item.invasive:
        return False
    is_less_reliable = are_compatible(item.histology, in_situ.histology) and item.authority < in_situ.authority
    return is_untyped(item.histology) or is_less_reliable
