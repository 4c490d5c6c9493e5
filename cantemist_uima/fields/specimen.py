"""What the pathologist found in the primary's resection, or else in its biopsy: margins, invasion and Gleason."""

import re
from functools import partial

from cantemist_uima.core.labels import GLEASON, LVI, MARGINS, PNI
from cantemist_uima.fields import Case, Choice, Code, Field, Flag, Label, Layer, Omop, Result, conflict
from cantemist_uima.fields.base.rules import with_rivals
from cantemist_uima.fields.staging.sources import RESECTION
from cantemist_uima.fields.staging.timeline import PRESENCE, of_specimen, timeline, without_gross


class _Score(Code):
    def read(self, text: str) -> str | None:
        """ "7 (3+4)" and "3 + 4 = 7" are both "3+4"."""
        patterns = re.fullmatch(r"(?:\d+[(=])?([1-5]\+[1-5])\)?(?:=\d+)?", text.replace(" ", ""))
        return patterns[1] if patterns else super().read(text)


_GLEASON = _Score(r"[1-5]\+[1-5]|10|[2-9]", "3+4")


def _margins(case: Case) -> Result | None:
    """One involved margin makes them positive."""
    stated = [Result(one.value, [one]) for one in without_gross(of_specimen(case, MARGINS))]
    return with_rivals(max(stated, key=lambda one: one.value == "positive"), stated) if stated else None


def _invasion(label: str, case: Case) -> Result | None:
    """What is only suspected is not there."""
    found = (one for one in of_specimen(case, label) if one.value != "present" or not one.uncertain)
    stated = [Result(one.value == "present", [one]) for one in found]
    return with_rivals(max(stated, key=lambda one: one.value), stated) if stated else None


def _height(result: Result) -> tuple[int, int]:
    """By the sum, and then by the first pattern: 4+3 is above 3+4, and both are above a bare 7."""
    numbers = [int(number) for number in result.value.split("+")]
    return sum(numbers), numbers[0] if len(numbers) > 1 else 0


def _gleason(case: Case) -> Result | None:
    if not case["site"].startswith("C61"):
        return None
    found = of_specimen(case, GLEASON)
    is_resected = bool(found) and timeline(case).source(found[0]) == RESECTION
    # A prostatectomy's report may recall the biopsy.
    found = [one for one in found if not (is_resected and (one.historical or one.role == "question"))] or found
    stated = [Result(score, [one]) for one in found if not one.negated and (score := _GLEASON.read(one.value))]
    if not stated:
        return None
    chosen = with_rivals(max(stated, key=_height), stated)
    others = [one.value for one in chosen.rivals if "+" in one.value]
    return chosen._replace(doubts=[conflict("gleason", [chosen.value, *others])]) if is_resected and others else chosen


_LVI, _PNI = Label("Vascular invasion", "Invasión linfovascular"), Label("Perineural invasion", "Invasión perineural")
FIELDS = [
    Field(
        "margins",
        Choice({"negative": Label("negative", "libres"), "positive": Label("positive", "afectados")}),
        Label("Margins", "Márgenes"),
        Label("Positive if any margin of the resection is involved.", "Afectados si lo está alguno de la resección."),
        layers=[MARGINS],
        merge=_margins,
        score="extent",
        standards=[Omop("measurement")],
    ),
    Field(
        "lvi",
        Flag(),
        _LVI,
        Label(
            "Any lymphatic or vascular invasion, in the resection or else the biopsy.",
            "Cualquier invasión linfática o vascular, en la resección o, si no, en la biopsia.",
        ),
        layers=[Layer(LVI, _LVI, PRESENCE, name="LVI")],
        merge=partial(_invasion, LVI),
        score="extent",
        standards=[Omop("measurement")],
    ),
    Field(
        "pni",
        Flag(),
        _PNI,
        Label("In the resection, or else the biopsy.", "En la resección o, si no, en la biopsia."),
        layers=[Layer(PNI, _PNI, PRESENCE, name="PNI")],
        merge=partial(_invasion, PNI),
        score="extent",
        standards=[Omop("measurement")],
    ),
    Field(
        "gleason",
        _GLEASON,
        Label("Gleason"),
        Label(
            "The prostatectomy's score, or else the biopsy's highest.",
            "La puntuación de la prostatectomía o, si no, la mayor de la biopsia.",
        ),
        layers=[GLEASON],
        organs="C61",
        merge=_gleason,
        score="extent",
        standards=[Omop("measurement")],
    ),
]
