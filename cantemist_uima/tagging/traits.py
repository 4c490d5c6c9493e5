"""A word's features apart from its sentence. Stored models name these traits, so each must keep its meaning."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cantemist_uima.core.text import folded
from cantemist_uima.oncology.tnm import parse_by_grammar

_DIGIT = re.compile(r"\d")
_REPEAT = re.compile(r"(.)\1+")
# Frozen spelling features of models in formats 1 and 2, and not a parser: oncology/tnm.py reads TNM.
_STAGE = re.compile(r"(?:[ycpr]{0,2}(?:t(?:\d[a-d]?|x|is)|n(?:\d[a-c]?|x)|m(?:\d[a-c]?|x)))+")
_STAGE_PART = re.compile(r"[tnm](?:\d|x)")
_STAGE_M1 = re.compile(r"(?:[ycp]?t\w+)?[cp]?m1[a-c]?")


class Traits(NamedTuple):
    """The traits that count when the word is the one being tagged, when it is near that one, and when it is far."""

    centre: list[str]
    near: list[str]
    far: list[str]


@dataclass(frozen=True)
class WordKnowledge:
    """What a model knows of words besides their spelling. The defaults are those of formats 1 and 2.

    The model keeps this copy, so an edit to the vocabulary of tumours never changes what a trained tagger finds.
    """

    #: The part that each folded word plays in the names of tumours.
    roles: Mapping[str, str] = field(default_factory=dict)
    #: Whether the TNM parser, and not the frozen patterns, says which words are stages.
    parses_tnm: bool = False

    @classmethod
    def current(cls) -> "WordKnowledge":
        # Only training reads the vocabulary.
        from cantemist_uima.lang.morphology import tumour_vocabulary

        return cls(dict(sorted(tumour_vocabulary().word_roles().items())), parses_tnm=True)

    def traits(self, word: str) -> Traits:
        plain = folded(word)
        far = [f"w={plain}", f"role={self.roles[plain]}"] if plain in self.roles else [f"w={plain}"]
        near = [*far, f"shape={_shape(word)}", f"s3={plain[-3:]}", f"p5={plain[:5]}"]
        if (categories := self._stage_categories(plain)) is not None:
            near += ["stage", *(f"stage={category}" for category in categories)]
            near.append("stages=" + "".join(category[0] for category in categories))
        centre, length = [*near, "bias", f"digits={without_digits(plain)}"], len(plain)
        centre += [f"s{size}={plain[-size:]}" for size in (2, 4, 5, 7) if length > size]
        centre += [f"p{size}={plain[:size]}" for size in (3, 4, 7) if length > size]
        return Traits(centre, near, far)

    def states_m1(self, plain: str) -> bool:
        if "m1" not in plain:
            return False
        return "m1" in (self._stage_categories(plain) or ()) if self.parses_tnm else bool(_STAGE_M1.fullmatch(plain))

    def _stage_categories(self, plain: str) -> list[str] | None:
        """Such as "t2" and "nx", if the word is a stage."""
        if not self.parses_tnm:
            return _STAGE_PART.findall(plain) if _STAGE.fullmatch(plain) else None
        # Most words are spared the parser: a stage without a digit ends as "pTxNx" or "pTis" does.
        if plain.isalpha() and not plain.endswith(("x", "tis")):
            return None
        return [one.axis.lower() + one.value[0] for tnm in parse_by_grammar(plain) for one in tnm.categories] or None


def without_digits(plain: str) -> str:
    """Every digit becomes 0."""
    return plain if plain.isalpha() else _DIGIT.sub("0", plain)


def lower_if_all_caps(words: Sequence[str]) -> Sequence[str]:
    """In a sentence that is all capitals, they say nothing of a word."""
    in_capitals = all(word == word.upper() for word in words) and any(len(w) > 4 and w.isalpha() for w in words)
    return [word.lower() for word in words] if in_capitals else words


def _shape(word: str) -> str:
    if word.isalpha() and word.islower():
        return "x"
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word[:20])
    return _REPEAT.sub(r"\1", "".join(classes))
