"""The words around a finding that tell what it has to do with a tumour."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, lru_cache

from cantemist_uima.core.locations import SPANISH
from cantemist_uima.core.text import folded
from cantemist_uima.lang.rules import read_rules
from cantemist_uima.lang.words import WORD

_NO_GROUPS = frozenset[str]()


class Cue(StrEnum):
    """The groups of `lang/es/linking.txt`, which explains them."""

    ORIGIN = "origin"
    FIELD = "field"
    SPREAD = "spread"
    RELAPSE = "relapse"
    INVASION = "invasion"
    NEARBY = "nearby"
    MASS = "mass"
    MASSES = "masses"
    SAMPLE = "sample"
    RESECTION = "resection"
    LOCATIVE = "locative"
    FILLER = "filler"
    CONJUNCTION = "conjunction"
    STOP = "stop"
    CLEAR = "clear"
    SECONDARY = "secondary"
    SPREAD_BY = "spread_by"
    SUBTYPE = "subtype"
    BENIGN = "benign"
    PREDISPOSITION = "predisposition"
    INVASIVE = "invasive"
    CANCER = "cancer"
    REGIONAL = "regional"
    DISTANT = "distant"
    DIRECT = "direct"
    AGE = "age"
    NOUN = "noun"
    PATHOLOGY = "pathology"


#: Groups whose heading goes on with a site, as in [hints c50].
NAMES, HINTS = "names", "hints"


@dataclass(slots=True)
class Match:
    """A phrase of the file, or with no groups any other word. Offsets count from the start of the document."""

    begin: int
    end: int
    groups: frozenset[str]


@dataclass
class _Node:
    """A word of a phrase, with the groups of the phrase that ends there and the words that may follow."""

    groups: frozenset[str] = frozenset()
    following: dict[str, "_Node"] = field(default_factory=dict)


@cache
def _first_words() -> dict[str, _Node]:
    root = _Node()
    for group, phrase in read_rules(SPANISH / "linking.txt"):
        node = root
        for word in phrase:
            node = node.following.setdefault(word, _Node())
        node.groups |= {group}
    return root.following


def read_words(text: str, begin: int, end: int) -> list[Match]:
    """The stretch as cues and other words, in order. Numbers and signs that are in no cue are left out."""
    found, first_words = list(WORD.finditer(text, begin, end)), _first_words()
    words = [*(folded(word[0]) for word in found), ""]
    matches, first = [], 0
    while first < len(found):
        groups, last = _NO_GROUPS, first
        node, at = first_words.get(words[first]), first
        while node:
            if node.groups:
                groups, last = node.groups, at
            at += 1
            node = node.following.get(words[at])
        if groups or words[first][0].isalpha():
            matches.append(Match(found[first].start(), found[last].end(), groups))
        first = last + 1
    return matches


@lru_cache(maxsize=4096)
def sites_in(groups: frozenset[str], kind: str) -> tuple[str, ...]:
    """The sites of the groups of this kind: `NAMES` or `HINTS`."""
    return tuple(sorted(group.partition(" ")[2].upper() for group in groups if group.startswith(kind)))
