"""The choice of one diagnosis among all that is said of a tumour, in one document or in several."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """One statement of a morphology."""

    histology: str
    #: As stated, so 6 for a metastasis.
    behaviour: str
    authority: Authority = Authority.CLINICAL
    confidence: float = 1.0
    #: It says explicitly that the tumour invades.
    invasive: bool = False
    #: It describes a metastasis, whose pattern need not be the primary's.
    secondary: bool = False
    #: A pathologist found it in the resected primary.
    in_resection: bool = False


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


def choose_diagnosis(statements: Sequence[Diagnosis], preferred: str | None = None) -> Choice:
    """Malignant over benign, invasive over in situ, a subtype over its family, and then the best supported.

    A person's code or an addendum that names a type sets the others aside. A resection overrules an earlier biopsy
    of another type. Ties go to the earlier statement. `preferred` is a ranker's choice among the
    `eligible_histologies`, which takes the place of these rules.
    """
    listed = _by_behaviour(_by_authority(list(enumerate(statements))))
    if preferred and all(item.histology != preferred for _, item in listed):
        listed = _by_behaviour(list(enumerate(statements)))
    support: dict[str, float] = defaultdict(float)
    sureness: dict[str, float] = defaultdict(float)
    for _, item in listed:
        support[item.histology] += _support(item.authority) * item.confidence
        sureness[item.histology] = max(sureness[item.histology], item.confidence / (1 + item.secondary))

    def total(histology: str) -> float:
        inherits = sureness[histology] >= tuning.SUBTYPE_CODE
        wider = (
            value for name, value in support.items() if refines(histology, name) and (inherits or is_untyped(name))
        )
        return support[histology] + sum(wider)

    best = preferred or max(_allowed_by_resection(listed), key=total)
    position, chosen = max(
        (pair for pair in listed if pair[1].histology == best),
        key=lambda pair: (primary_behaviour(pair[1].behaviour), pair[1].behaviour < "6", pair[1].authority),
    )
    rivals = [value for name, value in support.items() if not are_compatible(name, best)]
    is_contested = max(rivals, default=0) > tuning.RIVAL_SHARE * support[best]
    return Choice(position, primary_behaviour(chosen.behaviour), is_contested)


def eligible_histologies(statements: Sequence[Diagnosis]) -> list[str]:
    """Those of the gravest behaviour, in order of first mention."""
    return list(dict.fromkeys(item.histology for _, item in _by_behaviour(list(enumerate(statements)))))


_Listed = list[tuple[int, Diagnosis]]


def _allowed_by_resection(listed: _Listed) -> list[str]:
    """The histologies in order of first mention, without the earlier ones that a resection contradicts."""
    resected = [(position, item) for position, item in listed if item.in_resection and not is_untyped(item.histology)]

    def stands(position: int, item: Diagnosis) -> bool:
        # A note that comes after the resection may still quote the biopsy.
        is_quoted = any(one.histology == item.histology for at, one in listed if at < resected[0][0])
        is_final = item.authority >= Authority.FINAL or (position > resected[0][0] and not is_quoted)
        return is_final or any(are_compatible(item.histology, other.histology) for _, other in resected)

    return list(dict.fromkeys(item.histology for position, item in listed if not resected or stands(position, item)))


def _support(authority: Authority) -> float:
    weights = (tuning.QUESTION_SUPPORT, tuning.CLINICAL_SUPPORT, tuning.PATHOLOGY_SUPPORT, tuning.FINAL_SUPPORT)
    return weights[min(authority, Authority.FINAL)]


def _by_authority(listed: _Listed) -> _Listed:
    """Drops the statements that a person, an addendum or a pathologist's answer overrules."""
    # A person's code for a word such as "cancer" says nothing of the type.
    if corrected := [pair for pair in listed if pair[1].authority == Authority.PERSON and pair[1].histology != "8000"]:
        return corrected
    highest = max((item.authority for _, item in listed if not is_untyped(item.histology)), default=Authority.CLINICAL)
    if highest == Authority.ADDENDUM:
        return _after_addendum(listed)
    if highest >= Authority.PATHOLOGY:
        return [pair for pair in listed if pair[1].authority > Authority.QUESTION]
    return listed


def _after_addendum(listed: _Listed) -> _Listed:
    """An addendum that only repeats the family leaves the subtype standing."""
    added = [item for _, item in listed if item.authority == Authority.ADDENDUM and not is_untyped(item.histology)]

    def is_subtype(item: Diagnosis) -> bool:
        return any(
            refines(item.histology, family.histology) and item.behaviour == primary_behaviour(family.behaviour)
            for family in added
        )

    def is_apart(item: Diagnosis) -> bool:
        """A focus in situ of another type is a further finding, and corrects no invasive cancer."""
        is_cancer = item.authority == Authority.FINAL and item.behaviour == "3" and not is_untyped(item.histology)
        return is_cancer and all(
            one.behaviour == "2" and not are_compatible(item.histology, one.histology) for one in added
        )

    return [
        (at, item) for at, item in listed if item.authority == Authority.ADDENDUM or is_subtype(item) or is_apart(item)
    ]


def _by_behaviour(listed: _Listed) -> _Listed:
    """Keep the gravest behaviour. A loose word such as "cancer" does not make a carcinoma in situ invasive."""
    exact = [item for _, item in listed if not is_untyped(item.histology) or item.behaviour == "2"]
    in_situ = [item for item in exact if item.behaviour == "2"]

    def gravity(item: Diagnosis) -> str:
        if item.behaviour == "3" and not item.invasive and any(_is_wider(item, other) for other in in_situ):
            return "0"
        # "Tumour", with the behaviour 1 that goes with it, says nothing against a named benign one.
        return (
            "" if exact and is_untyped(item.histology) and item.behaviour < "2" else primary_behaviour(item.behaviour)
        )

    gravest = max(gravity(item) for _, item in listed)
    return [pair for pair in listed if gravity(pair[1]) == gravest]


def _is_wider(item: Diagnosis, in_situ: Diagnosis) -> bool:
    if is_untyped(item.histology):
        return True
    return are_compatible(item.histology, in_situ.histology) and item.authority < in_situ.authority
