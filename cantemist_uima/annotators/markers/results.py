"""What the words and numbers that belong to a marker say of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cantemist_uima.annotators.markers.tokens import HYBRIDISATION, NUMBER, PERCENT, SCORE, SIGN, VARIANT

POSITIVE, NEGATIVE, EQUIVOCAL, MUTATED, WILD_TYPE = "positive", "negative", "equivocal", "mutated", "wild_type"
GENES = frozenset({"egfr", "kras", "nras", "kras nras", "braf"})
_EITHER = {"positive", "positivity"}
_PROTEIN = _EITHER | {"expression", "overexpression"}
#: The kinds of word that affirm each marker. "EGFR amplificado" is no mutation.
_AFFIRMING = dict.fromkeys(GENES, _EITHER | {"mutated", "mutation"}) | {
    "her2": _PROTEIN | {"amplified", "amplification"},
    "alk": _PROTEIN | {"rearranged", "rearrangement", "mutated", "mutation"},
    HYBRIDISATION: _EITHER | {"amplified", "amplification", "rearranged", "rearrangement"},
}
_DENYING = {"negative", "negativity", "wild"}
#: These only name what was looked for, so any other word of result outweighs them.
NOUNS = frozenset({"expression", "overexpression", "mutation", "rearrangement", "amplification"})
WORDS = frozenset({"unknown", "equivocal", "low", *_DENYING}.union(*_AFFIRMING.values()))
#: The lowest score that is positive, by scale.
_ALLRED_POSITIVE, _POSITIVE_RATIO = 3, 2.0


class Clue(NamedTuple):
    """A word or number of result."""

    kind: str
    text: str
    #: The stretch of the text that states it, with any negation.
    begin: int
    end: int
    is_negated: bool = False
    #: For a number, the kind and the text of the word that explains it: "below", "scale" or "ratio".
    measure: tuple[str, str] = ("", "")


@dataclass(slots=True)
class Result:
    code: str
    begin: int
    end: int
    value: str | None
    #: Whether it is a HER2 result by hybridisation rather than by a stain.
    is_hybridisation: bool = False
    #: Whether a later verdict may settle it: it has no value, or only that of a ratio or of a named variant.
    is_open: bool = False
    #: Whether it is the result for one exon or one variant of a gene.
    is_partial: bool = False


def value_of(code: str, clues: Sequence[Clue]) -> str | None:
    if code == "ki67":
        return _proliferation(clues)
    if clues and clues[0].kind == "unknown":
        return None
    stated = _stated(code, [clue for clue in clues if clue.kind not in NOUNS])
    implied = _stated(code, [clue for clue in clues if clue.kind in NOUNS])
    if code in GENES:
        has_variant = any(clue.kind == VARIANT and not clue.is_negated for clue in clues)
        result = stated or implied or _signed(clues) or (POSITIVE if has_variant else None)
        return {POSITIVE: MUTATED, NEGATIVE: WILD_TYPE}.get(result or "")
    # In "0% de células positivas", the word only says what was counted.
    first = next((clue for clue in clues if clue.kind not in _PROTEIN), None)
    amounts = [value for clue in clues if (value := _measured(clue, clue is first and code != "her2"))]
    if stated == POSITIVE and set(amounts) == {NEGATIVE} and code != HYBRIDISATION:
        stated = NEGATIVE
    if code == "her2":
        return _her2(clues, stated, implied)
    if code == HYBRIDISATION:
        return stated or implied or _ratio(clues) or _signed(clues)
    if code == "alk":
        return stated or implied or _signed(clues)
    return stated or next(iter(amounts), None) or implied or _signed(clues)


def is_open(code: str, clues: Sequence[Clue]) -> bool:
    if any(clue.kind == "unknown" for clue in clues):
        return False
    value = value_of(code, clues)
    named = (VARIANT, "mutation") if code in GENES else ()
    firm = [clue for clue in clues if clue.measure[0] != "ratio" and (clue.kind not in named or clue.is_negated)]
    return value is None or value != value_of(code, firm)


def _stated(code: str, clues: Sequence[Clue]) -> str | None:
    for clue in clues:
        if clue.kind in _AFFIRMING.get(code, _PROTEIN):
            return NEGATIVE if clue.is_negated else POSITIVE
        if clue.kind in _DENYING and not clue.is_negated:
            return NEGATIVE
        if clue.kind == "equivocal":
            return EQUIVOCAL
    return None


def _signed(clues: Sequence[Clue]) -> str | None:
    for clue in clues:
        if clue.kind in (SIGN, SCORE):
            return NEGATIVE if clue.text[0] in "-0" else POSITIVE
    return None


def _numbers(clue: Clue) -> list[float]:
    return [float(number.replace(",", ".")) for number in re.findall(r"\d+(?:[.,]\d+)?", clue.text)]


def _measured(clue: Clue, is_first: bool) -> str | None:
    """From 1% of cells a receptor or PD-L1 is positive."""
    kind, word = clue.measure
    if clue.kind == PERCENT or (
        clue.kind == NUMBER and (kind == "scale" or clue.text.endswith(("/8", "/100", "/300")))
    ):
        amount = _numbers(clue)[-1 if clue.kind == PERCENT else 0]
        lowest = _ALLRED_POSITIVE if clue.kind == NUMBER and (word == "allred" or clue.text.endswith("/8")) else 1
        if kind == "below":
            return NEGATIVE if amount <= lowest else None
        return POSITIVE if amount >= lowest else NEGATIVE
    if clue.kind == NUMBER and is_first and clue.text.isdigit():
        amount = int(clue.text)
        if amount == 0 or (kind, amount) == ("below", 1):
            return NEGATIVE
        # A bare number is a percentage or an Allred score, and from 3 it is positive as either.
        if kind in ("", "label") and _ALLRED_POSITIVE <= amount <= 100:
            return POSITIVE
    return None


def _her2(clues: Sequence[Clue], stated: str | None, implied: str | None) -> str | None:
    amplified = _stated("her2", [clue for clue in clues if clue.kind in ("amplified", "amplification")])
    score = next((score for clue in clues if (score := _score(clue)) is not None), None)
    if score == 2:
        return amplified or _ratio(clues) or (NEGATIVE if stated == NEGATIVE else EQUIVOCAL)
    if stated == EQUIVOCAL:
        return amplified or EQUIVOCAL
    if score is not None:
        return POSITIVE if score == 3 else amplified or NEGATIVE
    if any(clue.kind == "low" for clue in clues):
        return NEGATIVE
    return stated or implied or _ratio(clues) or _signed(clues)


def _score(clue: Clue) -> int | None:
    if clue.kind == SCORE:
        written = clue.text.partition("/")[0]
        return int(digit[0]) if (digit := re.search(r"\d", written)) else written.count("+")
    is_score = clue.kind == NUMBER and clue.text in ("0", "1", "2", "3") and clue.measure[0] in ("", "label")
    return int(clue.text) if is_score else None


def _ratio(clues: Sequence[Clue]) -> str | None:
    for clue in clues:
        if clue.kind == NUMBER and clue.measure[0] == "ratio":
            ratio = _numbers(clue)[0]
            is_under = ratio < _POSITIVE_RATIO or (ratio == _POSITIVE_RATIO and clue.measure[1] == "below")
            return NEGATIVE if is_under else POSITIVE
    return None


def _proliferation(clues: Sequence[Clue]) -> str | None:
    """The percentage, or the upper end of a range."""
    amounts = [clue for clue in clues if clue.kind == PERCENT] or [clue for clue in clues[:1] if clue.kind == NUMBER]
    if not amounts or "/" in amounts[0].text or (amount := _numbers(amounts[0])[-1]) > 100:
        return None
    return f"{amount:g}"
