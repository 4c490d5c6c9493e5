"""TNM classifications in running text, told from their look-alikes by the words around them."""

import re
from collections import defaultdict
from typing import NamedTuple

from cantemist_uima.core.text import COMBINING, folded
from cantemist_uima.lang.language import Language
from cantemist_uima.oncology.tnm import Category, Tnm, has_usual_prefix, parse_tnm

_LEVEL_AFTER = re.compile(r"\W{1,3}(?:\w{1,5} )?[CDTLS]\d")
_LEVEL_BEFORE = re.compile(r"\b[CDTL]\d{1,2}\W{1,3}(?:\w{1,5} )?$")
#: A speck in a scan breaks a word, as in "ADENI'TIS".
_INSIDE_WORD = re.compile(r"[^\W\d_]['’`]\Z")
_WORD = re.compile(rf"(?:[^\W\d_]|[{COMBINING}])+")
_SENTENCE_END = re.compile(r"\.\s|\n\s*\n")
#: In characters: how far apart the lines of a checklist can be, and the labels "M1" and "M2" of two samples.
_NEAR = 300
#: A label that opens a line or a sentence, before what its block holds. Grade and invasion are written with a TNM.
_KEY = re.compile(r"(?:^|(?<=[.;] ))(?![GRVP])([A-Z])\d{1,2} ?(?::|\.?-|\))", re.MULTILINE)
_SECOND_SAMPLE = re.compile(r"\bM2\b(?<![/\d]M2)(?<!\d M2)")


class TnmCues(NamedTuple):
    """Folded words that decide whether a category which stands alone is one."""

    #: Words of staging and names of tumours. One that starts with "-" is an ending.
    staging: frozenset[str]
    #: Words of the other meanings, by axis: MRI, the spine and the thyroid for T, leukaemia for M.
    other: dict[str, frozenset[str]]
    #: Prepositions that make a place of the T after them.
    places: frozenset[str]
    #: Words such as "pathological", which stand for the prefix "p".
    pathological: frozenset[str]
    #: Words of a grade that adds up scores for tubules, nuclei and mitoses, which are written as T, N and M too.
    scoring: frozenset[str]


def tnm_cues(language: Language) -> TnmCues:
    groups = defaultdict(set)
    for group, phrase in language.lists("tnm").phrases():
        groups[group].add("".join(phrase))
    other = {axis: frozenset(groups[f"other {axis.lower()}"]) for axis in "TNM"}
    return TnmCues(
        frozenset(groups["staging"]),
        other,
        *(frozenset(groups[name]) for name in ("places", "pathological", "scoring")),
    )


def find_tnm(text: str, cues: TnmCues) -> list[Tnm]:
    """The classifications in running text."""
    found: list[Tnm] = []
    for tnm in parse_tnm(text):
        if _is_scores(text, tnm, cues):
            continue
        goes_on = bool(found) and _is_next_line(text, found[-1], tnm)
        if len(tnm.categories) > 1 or goes_on or _is_meant(text, tnm.categories[0], cues):
            found.append(tnm.with_prefix("p") if _is_called_pathological(text, tnm, cues) else tnm)
    return found


def _is_scores(text: str, tnm: Tnm, cues: TnmCues) -> bool:
    """As in "Nottingham 5 (T2 N2 M1)"."""
    if not re.fullmatch("T[1-3] N[1-3] M1", str(tnm)):
        return False
    before, after = text[max(tnm.begin - 40, 0) : tnm.begin].rstrip(), text[tnm.end : tnm.end + 30]
    earlier = _WORD.findall(before)[-3:] if before.endswith(("(", ":", "[")) else []
    return not cues.scoring.isdisjoint(map(folded, earlier + _WORD.findall(_SENTENCE_END.split(after)[0])[:1]))


def _is_next_line(text: str, earlier: Tnm, tnm: Tnm) -> bool:
    """As in "Nodes: Nx" below a checklist's line for T."""
    is_in_order = "TNM".index(earlier.categories[-1].axis) < "TNM".index(tnm.categories[0].axis)
    if not is_in_order or tnm.begin - earlier.end > _NEAR or not text[tnm.begin].isupper():
        return False
    return text[earlier.end : tnm.begin].rstrip(" ").endswith((":", "|", "\t", "\n"))


def _is_called_pathological(text: str, tnm: Tnm, cues: TnmCues) -> bool:
    """As in "pathological stage: T2 N0"."""
    before = _SENTENCE_END.split(text[max(tnm.begin - 80, 0) : tnm.begin])[-1]
    words = [folded(word) for word in _WORD.findall(before)[-4:]]
    return not cues.pathological.isdisjoint(words[-3:]) and not cues.staging.isdisjoint(words)


def _is_meant(text: str, category: Category, cues: TnmCues) -> bool:
    before = _SENTENCE_END.split(text[max(category.begin - 120, 0) : category.begin])[-1]
    after = _SENTENCE_END.split(text[category.end : category.end + 50])[0]
    earlier, later = (list(map(folded, _WORD.findall(part))) for part in (before, after))
    other = cues.other.get(category.axis, frozenset())
    if has_usual_prefix(text, category) or (category.prefix and category.value[1:]):
        # Radiologists write "pT2" for "T2-weighted".
        return other.isdisjoint(map(folded, before.split()[-1:]))
    if category.value == "is" and (after[:1].isalpha() or _INSIDE_WORD.search(before)):
        return False
    if _is_block(text, category):
        return False
    is_adjacent = after[:1] in " -" and after[1:2].isalpha()
    if not other.isdisjoint(earlier[-1:] + later[: 2 if is_adjacent else 0]):
        return False
    cue = next((word for word in reversed(earlier) if word in other or _is_staging(word, cues)), None)
    if category.axis == "M" and category.value != "x" and text[category.begin] == "M":
        is_sample = _SECOND_SAMPLE.search(text, category.end, category.end + _NEAR)
        return category.value[1:] != "" or (other.isdisjoint(earlier + later[:4]) and not is_sample)
    if category.value == "a" and category.prefix:
        return cue is not None and cue not in other
    if category.value in ("x", "a"):
        # "Tx", "Mx" and "TA" are everyday abbreviations.
        is_graded = re.match(r" ?G[1-3]\b", after)
        return bool(is_graded or _is_staging("".join(earlier[-1:]), cues)) and text[category.end - 1].islower()
    if category.axis == "T" and len(category.value) == 1:
        is_place = before.endswith(" ") and before[-2:-1].isalpha() and earlier[-1] in cues.places
        if is_place or _LEVEL_AFTER.match(after) or _LEVEL_BEFORE.search(before):
            return False
    elif text[category.begin].isupper() and re.fullmatch(r"\d[a-d]|1mi|is|0", category.value):
        return cue not in other
    if cue:
        return cue not in other and not ("-" in category.value and text[category.begin : category.end].count("T") > 1)
    return any(word in cues.staging for word in later[:5]) and other.isdisjoint(later)


def _is_block(text: str, category: Category) -> bool:
    """A cassette's label: in a range, as in "M1-M10" and "T1-5", or in a key that has labels with other letters."""
    rest = text[category.end : category.end + 8]
    if re.match(rf"(?: ?[-–] ?{category.axis}|[-–])\d+\b(?![/.-]\d)", rest):
        return True
    around = max(category.begin - _NEAR, 0), category.end + _NEAR
    return bool(_KEY.match(text, category.begin) and any(key[1] not in "TNM" for key in _KEY.finditer(text, *around)))


def _is_staging(word: str, cues: TnmCues) -> bool:
    return word in cues.staging or f"-{word[-3:]}" in cues.staging
