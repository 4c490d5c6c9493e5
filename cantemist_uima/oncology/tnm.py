"""The one parser of TNM classifications.

`parse_tnm` reads whatever has the shape of one, for a text that is known to be about a tumour. In running text "T2" is
more often an MRI sequence or a vertebra: `lang.tnm.find_tnm` has the words that tell them apart.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from cantemist_uima.core.patterns import compile_late
from cantemist_uima.core.text import COMBINING, folded
from cantemist_uima.oncology.tnm_spellings import respelt

_PREFIX = r"(?:y?m?[pc]|r[pc]|yr[pc]|y?(?:mr|rm|u)|[yra])"
#: A checklist has a mark between the letter and its value, as in "pT: 3" and "Tumour (T) = 3". "(n = 3)" is a count.
_AXIS = r"[tnm](?!(?<=\(n) ?=)(?:(?P<mark>\)? {0,60}[:=|\t][ \t|]{0,60})| )?"
_VALUE = (
    r"(?<=t)(?:is|a|[12][abc][1-3])|(?<=[nm])o|(?<=n)\+|(?<=n )\+|(?<=[tnm])x|(?-i:(?<=[TNM] ))x|0"
    r"|1 ?mic?|[1-4][a-e]?|(?(mark)(?:x|is|a(?! \w))|(?!))"
)
#: Grade, residual tumour, invasion and serum markers are written among the categories.
_DESCRIPTOR = r"(?:g ?[1-4x]|(?:y?p)?(?:lvi?|(?-i:Pn)|[rlvs])[0-3x])"
_CATEGORY = re.compile(
    rf"(?:(?P<prefix>{_PREFIX})(?:(?<=[pc]) (?-i:(?=[TNM])))?)??(?P<axis>{_AXIS})(?P<value>{_VALUE})"
    r"(?:[-/](?P=axis)?(?P<upper>[1-4][a-d]?)(?![\d/]))?(?P<glued>sn|(?<=0)i[+-])?"
    rf"(?=(?![^\W_]|[{COMBINING}]|[.,]\d)|{_PREFIX}?[tnm] ?[\dxo+]|{_DESCRIPTOR})",
    re.IGNORECASE,
)
# A search for the letter alone is several times quicker than one for a whole category.
_LETTER = re.compile(r"[TNMtnm](?: ?[0-4xX+]|(?<=[TNM])\)? *[:=|\t]|(?<=[Tt])[iI][sS]|(?<=T)[aA](?![a-z]))")
_START = re.compile(rf"(?<![^\W\d_]|[{COMBINING}])(?:{_PREFIX}|(?-i:y?[pc]) )?\Z", re.IGNORECASE)
_SUFFIX = re.compile(r" ?[(\[] ?(m ?\d?|\d|sn|f|mic?|(?:i|mol) ?[+-]|[dl]cis|paget) ?[)\]]| (sn)\b", re.IGNORECASE)
_REMARK = r"\((?:[^()]|\([^()]{0,80}\)){0,300}\)|\[[^\[\]]{0,300}\]"
_SEPARATOR = compile_late(rf"(?:/\d+|{_DESCRIPTOR}\b|[^\S\n]|[,;/(–-]){{0,8}}\n? {{0,8}}", re.IGNORECASE)
_ASIDE = compile_late(rf"[\s,-]{{0,3}}(?:{_REMARK}|{_DESCRIPTOR})", re.IGNORECASE)
#: A prefix for the whole classification, as in "pTNM: T3 N1" and "p(T3, N1)".
_SHARED_PREFIX = re.compile(r"\b(y?[pc])(?:TNM\)?[\s:=(|]{1,60}|\()\Z")
#: Nottingham's three scores are written like this: T3 N3 M2.
_IMPOSSIBLE_M = re.compile(r"[ ,+-]{0,3}M[23]\b")
_HIGHEST = {"T": "4", "N": "3", "M": "1"}
_NOTHING_ELSE = compile_late(rf"(?:(?:e?sta[dg]\w*|tnm)\b)?(?:{_REMARK}|{_DESCRIPTOR}|[\W\d])*+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Category:
    """One of T, N and M, such as "ypN0(sn)(i+)"."""

    #: "T", "N" or "M".
    axis: str
    #: In lower case: "0", "1c", "1mi", "is", "x", "+", or a range such as "3-4".
    value: str
    #: Such as "c", "p", "yp" or "rp". An N without one takes that of its T.
    prefix: str
    #: Such as "m", "sn" or "i+".
    suffixes: tuple[str, ...]
    begin: int
    end: int

    def __str__(self) -> str:
        return f"{self.prefix}{self.axis}{self.value}" + "".join(f"({suffix})" for suffix in self.suffixes)


@dataclass(frozen=True, slots=True)
class Tnm:
    """One to three categories that are written together. `str` gives the normal form, such as "pT2 pN1mi M0"."""

    categories: tuple[Category, ...]

    def __str__(self) -> str:
        return " ".join(map(str, self.categories))

    def category(self, axis: str) -> Category | None:
        return next((category for category in self.categories if category.axis == axis), None)

    def with_prefix(self, prefix: str) -> "Tnm":
        """The same, with this prefix on a T or an N that has none."""
        return Tnm(
            tuple(one if one.prefix or one.axis == "M" else replace(one, prefix=prefix) for one in self.categories)
        )

    @property
    def t(self) -> Category | None:
        return self.category("T")

    @property
    def n(self) -> Category | None:
        return self.category("N")

    @property
    def m(self) -> Category | None:
        return self.category("M")

    @property
    def begin(self) -> int:
        return self.categories[0].begin

    @property
    def end(self) -> int:
        return self.categories[-1].end


def parse_tnm(text: str) -> list[Tnm]:
    """Everything that has the shape of a classification, in text order. It reads its own normal form."""
    plain = respelt(text)
    found = [
        tnm for tnm in parse_by_grammar(plain) if not _IMPOSSIBLE_M.match(plain, tnm.end) or not tnm.t or tnm.t.prefix
    ]
    if plain == text:
        return found
    return [Tnm(tuple(_completed(category, text, plain) for category in tnm.categories)) for tnm in found]


def _completed(category: Category, text: str, plain: str) -> Category:
    """The category with the subdivision or the "m" that respelling took from it, and with the rest of its word."""
    after = category.begin + plain[category.begin : category.end].lower().find(category.value) + len(category.value)
    end = category.end
    while end < len(text) and plain[end] == " " and text[end].isalnum():
        end += 1
    taken = text[after : after + 2] if plain[after : after + 1] == " " else ""
    value = category.value + taken[:1] * taken[:1].isdecimal()
    is_multiple = category.axis == "T" and taken[:1] == "m" and not taken[1:].isdecimal()
    return replace(category, value=value, suffixes=("m",) * is_multiple + category.suffixes, end=end)


def parse_by_grammar(text: str) -> list[Tnm]:
    """Without the looser spellings. A feature of stored taggers is computed by it, so it must stay as it is."""
    return [tnm for tnm in _classifications(text) if len(tnm.categories) > 1 or _can_stand_alone(text, tnm)]


@lru_cache(maxsize=4096)
def distant_metastasis(text: str) -> str | None:
    """The M category that a mention states: "0", "1" or "x"."""
    stated = [tnm.m.value[0] for tnm in parse_tnm(text) if tnm.m]
    return stated[-1] if stated else None


@lru_cache(maxsize=4096)
def is_stage(text: str) -> bool:
    """Whether a mention is a classification alone, such as "pT2N0M0", with no tumour named."""
    found = parse_tnm(text)
    edges = [0, *(edge for tnm in found for edge in (tnm.begin, tnm.end)), len(text)]
    around = (text[begin:end] for begin, end in zip(edges[::2], edges[1::2], strict=True))
    return bool(found) and all(_NOTHING_ELSE.fullmatch(folded(rest.strip())) for rest in around)


def _classifications(text: str) -> Iterator[Tnm]:
    text = text.replace("\xa0", " ")
    position = 0
    while letter := _LETTER.search(text, position):
        start = _START.search(text, max(letter.start() - 3, position), letter.start())
        position = letter.start() + 1
        found = start and _category_at(text, start.start(), [])
        # Only a prefix parts a category from a digit before it, as in "G2pT2".
        if found and (found.prefix or not text[max(found.begin - 1, 0) : found.begin].isdigit()):
            categories = [found]
            while found := _next_category(text, categories):
                categories.append(found)
            position = categories[-1].end
            shared = _SHARED_PREFIX.search(text, max(categories[0].begin - 70, 0), categories[0].begin)
            yield Tnm(tuple(categories)).with_prefix(categories[0].prefix or (shared[1] if shared else ""))


def _next_category(text: str, earlier: list[Category]) -> Category | None:
    position = earlier[-1].end
    for _ in range(6):
        separator = _SEPARATOR.match(text, position)
        found = _category_at(text, separator.end() if separator else position, earlier)
        if found and "TNM".index(found.axis) > "TNM".index(earlier[-1].axis):
            return found
        if not (aside := _ASIDE.match(text, position)):
            break
        position = aside.end()
    return None


def _category_at(text: str, position: int, earlier: list[Category]) -> Category | None:
    if not (match := _CATEGORY.match(text, position)):
        return None
    axis, value, end = match["axis"][0].upper(), match["value"].lower().replace(" ", ""), match.end()
    prefix = (match["prefix"] or "").lower()
    if value == "o":
        # A letter O for a zero is a common slip, but "No" is also a word.
        is_in_stage = earlier and (axis == "M" or earlier[-1].end == position or prefix or _is_m_next(text, end))
        if not is_in_stage:
            return None
        value = "0"
    upper = match["upper"].lower() if match["upper"] and "-" in match[0] else ""
    if any(one[:1].isdigit() and one[0] > _HIGHEST[axis] for one in (value, upper)):
        return None
    if (value in ("is", "a") and axis != "T") or (value.endswith(("mi", "mic")) and axis == "M"):
        return None
    if value[1:] == "c" and _is_prefix_of_next(text, end, axis, value, prefix, earlier):
        value, end = value[0], end - 1
    value = value.replace("mic", "mi")
    if upper > value:
        value += "-" + upper
    suffixes = [match["glued"].lower()] if match["glued"] else []
    if prefix.endswith(("mp", "mc")):
        # "mpT1" is another way to write "pT1(m)".
        prefix, suffixes = prefix.replace("m", ""), ["m", *suffixes]
    while suffix := _SUFFIX.match(text, end):
        written, end = (suffix[1] or suffix[2]).lower().replace(" ", ""), suffix.end()
        if written in ("mi", "mic") and value == "1":
            value = "1mi"
        else:
            suffixes.append(written)
    return Category(axis, value, prefix, tuple(suffixes), position, end)


def _is_m_next(text: str, position: int) -> bool:
    return bool(re.match(r"[ ,]{0,2}[pc]?m[01xo]\b", text[position : position + 7], re.IGNORECASE))


def _is_prefix_of_next(text: str, end: int, axis: str, value: str, prefix: str, earlier: list[Category]) -> bool:
    """Whether the "c" of "T3cN1" or "N1cM0" starts the next category. It does where the others have prefixes too."""
    if text[end : end + 1].upper() not in ("N", "M"):
        return False
    if axis == "N":
        return bool(prefix and earlier)
    third_has_prefix = re.match(r"n[\dx+][abc]? ?[pc]m", text[end : end + 6], re.IGNORECASE)
    return prefix == "c" and (value[0] in "34" or bool(third_has_prefix))


def _can_stand_alone(text: str, tnm: Tnm) -> bool:
    """False for "n = 3", "cm 1" and "CTX"."""
    category = tnm.categories[0]
    if has_usual_prefix(text, category):
        return True
    written = text[category.begin : category.end].lower().removeprefix(category.prefix)
    if not written[1:2].isalnum() and not text.startswith("N+", category.end - 2):
        return False
    if category.value in ("a", "is"):
        return category.prefix in ("", "p")
    return not category.prefix or (category.value[0].isdigit() and category.prefix + category.axis != "cM")


def has_usual_prefix(text: str, category: Category) -> bool:
    """As in "pT2". Not "rT3", which is a thyroid hormone. A checklist's "(T): 2" is as plain as a prefix."""
    written = text[category.begin : category.end].replace(" ", "").replace("mp", "p")
    if written.startswith(category.axis + ")"):
        return text.endswith("(", 0, category.begin)
    return category.prefix not in ("", "r", "a") and written.startswith(category.prefix + category.axis)
