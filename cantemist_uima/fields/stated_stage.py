"""TNM and the stage group as the documents state them."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cantemist_uima.core.labels import STAGE, TNM
from cantemist_uima.fields import Case, Code, Data, Field, Label, Layer, Observation, Omop, Result, conflict
from cantemist_uima.fields.base.places import STAGE_GROUP_PROFILE, TNM_PROFILES, elements, measured
from cantemist_uima.fields.base.preference import authority, best_of_each_document
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.fields.base.spellings import spells
from cantemist_uima.fields.course.story import place
from cantemist_uima.fields.staging.timeline import timeline
from cantemist_uima.oncology.staging import categories_in, ranked_categories
from cantemist_uima.oncology.tnm import Category, parse_tnm

#: Registries write these for "unknown".
_UNKNOWN_NUMBERS = ("9", "88", "99")
_ROMAN = {"1": "I", "2": "II", "3": "III", "4": "IV"}


@dataclass(frozen=True)
class CategoryOf(Code):
    """T, N or M without its prefix, read from "pT2" or from "2"."""

    axis: str

    def is_unknown(self, text: str) -> bool:
        return text in _UNKNOWN_NUMBERS or (self.read(text) is None and super().is_unknown(text))

    def read(self, text: str) -> str | None:
        written = (text.lower().replace(self.axis.lower(), self.axis, 1), f"p{self.axis}{text.lower()}")
        categories = (tnm.category(self.axis) for one in written for tnm in parse_tnm(one))
        return next((category.value for category in categories if category), None)


class _Classification(Code):
    def read(self, text: str) -> str | None:
        return " ".join(map(str, parse_tnm(text))) or None


class _StageGroup(Code):
    def is_unknown(self, text: str) -> bool:
        return text.lower() in (*_UNKNOWN_NUMBERS, "x") or super().is_unknown(text)

    def read(self, text: str) -> str | None:
        words = [word for word in re.findall(r"[^\W_]+", text) if not spells(word, "stage")]
        match = re.fullmatch(self.pattern, "".join(words).upper())
        return match and _ROMAN.get(match[1], match[1]) + match[2]


class _AnyStage(_StageGroup):
    """Some tumours have stages of their own, such as "limited", so a mention may hold any other words."""

    def read(self, text: str) -> str:
        return super().read(text) or text


def category_kind(axis: str) -> CategoryOf:
    return CategoryOf(r"\w+", {"T": "1c", "N": "2a", "M": "0"}[axis], axis)


_STAGE = r"(0|IV|I{1,3}|V|[1-4])([A-Z]{0,3}\d?I{0,2}|[A-C]\d?M\w+)"
STAGE_GROUP = _StageGroup(_STAGE, "IIIB")


def _classifications(case: Case) -> list[Observation]:
    """Oldest first. A bare "M1" is mostly shorthand for a metastasis, often of years later."""
    stated = (one for one in case.observations(TNM) if one.affirmed)
    usable = (one for one in stated if one.value != "M1" or one.is_correction)
    return sorted(usable, key=lambda one: (one.order, *authority(one)))


def _categories(case: Case) -> dict[str, list[tuple[tuple[bool, ...], Category, Observation]]]:
    stated = [(one.value, one) for one in _classifications(case)]
    with_y = {(one.order, one.sentence) for text, one in stated if text.startswith("y")}

    def is_later(finding: Observation) -> bool:
        """Many write pT for ypT, or leave the y off the N."""
        course = timeline(case)
        is_treated = course.is_after_therapy and not course.is_before_therapy(place(finding))
        is_treated = "p" in finding.value and (is_treated or (finding.order, finding.sentence) in with_y)
        return not finding.is_correction and (is_treated or place(finding) > course.relapse)

    ranked = ranked_categories(stated, is_later) if len(stated) > 1 else ranked_categories(stated)
    return {axis: sorted(own, key=lambda entry: not entry[2].is_correction) for axis, own in ranked.items()}


def _category(axis: str, case: Case) -> Result | None:
    """A clinical and a pathological category may well differ. Two of one kind should not."""
    if not (ranked := case.shared(_categories).get(axis)):
        return None
    stated = [Result(category.value, [source]) for _, category, source in ranked]
    best, chosen, source = ranked[0]
    alike = [one.value for rank, one, _ in ranked if rank == best and one.value[0] != chosen.value[0]]
    doubts = [conflict(axis, [chosen.value, *alike])] if alike and axis != "m" and not source.is_correction else []
    return with_rivals(stated[0]._replace(doubts=doubts), stated)


def _as_written(case: Case) -> Result:
    return Result({axis: str(ranked[0][1]) for axis, ranked in case.shared(_categories).items()} or None)


def _tnm(case: Case) -> Result:
    """A category that a person has changed keeps its prefix."""
    parts = []
    for axis in filter(case.__getitem__, "tnm"):
        category = next(iter(categories_in((case["tnm_written"] or {}).get(axis, ""))), None)
        parts.append(str(replace(category, value=case[axis])) if category else f"{axis.upper()}{case[axis]}")
    return Result(" ".join(parts) or None)


def _parts(classification: str | None) -> dict[str, Any]:
    categories = {one.axis.lower(): one for one in categories_in(classification or "")}
    values = {axis: categories[axis].value if axis in categories else None for axis in "tnm"}
    return {**values, "tnm_written": {axis: str(category) for axis, category in categories.items()} or None}


def _stage(case: Case) -> Result | None:
    if not (stated := best_of_each_document(case.observations(STAGE))):
        return None
    return with_rivals(Result(stated[0].value.upper(), stated[:1]), case.stated("stage"))


_CLASSIFICATION = _Classification(".+", "pT2 pN0 M0")
_TNM_LAYER = Layer(TNM, Label("TNM"), _CLASSIFICATION, name="TNM")
FIELDS = [
    *(
        Field(
            axis.lower(),
            category_kind(axis),
            Label(axis),
            Label(
                "The {} category as stated, without its prefix.", "Categoría {} tal como consta, sin prefijo."
            ).format(axis),
            layers=[_TNM_LAYER],
            merge=partial(_category, axis.lower()),
            score="tnm",
            standards=measured(TNM_PROFILES[axis], None),
        )
        for axis in "TNM"
    ),
    Field(
        "tnm",
        _CLASSIFICATION,
        Label("TNM"),
        Label("The classification with its prefixes.", "La clasificación con sus prefijos."),
        derive=_tnm,
        sets=_parts,
        standards=[Omop("measurement"), *elements(mcode="Observation.value of each stated category")],
    ),
    Field("tnm_written", Data(), Label("T, N and M with their prefixes"), merge=_as_written, hidden=True),
    Field(
        "stage",
        STAGE_GROUP,
        Label("Stage", "Estadio"),
        Label("The stage group as stated. It is never worked out.", "Estadio tal como consta. Nunca se calcula."),
        layers=[Layer(STAGE, Label("Stage", "Estadio"), _AnyStage(_STAGE, "IIIB"))],
        merge=_stage,
        standards=measured(STAGE_GROUP_PROFILE, None),
    ),
]
