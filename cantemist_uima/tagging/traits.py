"""A word's features apart from its sentence. Stored models name these traits, so each must keep its meaning."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cantemist_uima.core.memo import per_word
from cantemist_uima.core.text import folded
from cantemist_uima.oncology.tnm import parse_by_grammar

_DIGIT = re.compile(r"\d")
_REPEATED = re.compile(r"(.)(?=\1)")
#: A word has the suffixes and prefixes that are shorter than itself.
_AFFIXES = [
    *((size, f"s{size}=", slice(-size, None)) for size in (2, 4, 5, 7)),
    *((size, f"p{size}=", slice(size)) for size in (3, 4, 7)),
]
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
        centre += [name + plain[part] for size, name, part in _AFFIXES if length > size]
        return Traits(centre, near, far)

    def stating_m1(self, plain_words: Iterable[str]) -> list[str]:
        """Those that are a stage with M1."""
        possible = [word for word in plain_words if "m1" in word]
        if not self.parses_tnm:
            return list(filter(_STAGE_M1.fullmatch, possible))
        return [word for word in possible if "m1" in (self._stage_categories(word) or ())]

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
    return _REPEATED.sub("", "".join(map(_character_class, word[:20])))


@per_word
def _character_class(character: str) -> str:
    return "X" if character.isupper() else "x" if character.isalpha() else "d" if character.isdigit() else character
