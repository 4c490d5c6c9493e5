"""The words around a finding that tell what it has to do with a tumour."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import repeat

from cantemist_uima.core.spans import Offsets
from cantemist_uima.core.text import folded
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import Phrase, PhraseTable
from cantemist_uima.lang.words import WORD

_NO_GROUPS = frozenset[str]()


class Cue(StrEnum):
    """The groups of a language's `linking.txt`. The files explain them."""

    ORIGIN = "origin"
    ORIGIN_AFTER = "origin after"
    FIELD = "field"
    SPREAD = "spread"
    RELAPSE = "relapse"
    INVASION = "invasion"
    INVASION_AFTER = "invasion after"
    NEARBY = "nearby"
    MASS = "mass"
    MASSES = "masses"
    SAMPLE = "sample"
    RESECTION = "resection"
    LOCATIVE = "locative"
    TOWARDS = "towards"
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
    BEYOND_BREAST = "beyond the breast"
    DISTANT = "distant"
    DIRECT = "direct"
    AGE = "age"
    NOUN = "noun"
    PATHOLOGY = "pathology"
    RECEIPT = "receipt"
    NEVER_MALIGNANT = "never malignant"
    MINOR = "minor"
    SUBTYPE_AFTER = "subtype after"
    RIGHT = "right"
    LEFT = "left"
    OTHER_SIDE = "other side"
    SAME_TUMOUR = "same tumour"
    DENIAL = "denial"
    POLYP = "polyp"
    UNASSESSED = "unassessed"
    UNPROVEN = "unproven"
    BIOPSY = "biopsy"
    UNNAMED_SPREAD = "unnamed spread"
    FLUID = "fluid"
    MALIGNANT = "malignant"
    RESULT = "result"
    OTHER_DISEASE = "other disease"
    HPV_POSITIVE = "hpv positive"
    HPV_NEGATIVE = "hpv negative"


#: Groups whose heading goes on with a site, as in [hints c50].
NAMES, HINTS, NODES = "names", "hints", "nodes"


@dataclass(slots=True)
class Word:
    """A cue with its groups, or any other word with none. Offsets count from the start of the document."""

    begin: int
    end: int
    groups: frozenset[str]


class CueReader:
    def __init__(self, language: Language) -> None:
        groups: dict[Phrase, frozenset[str]] = defaultdict(frozenset)
        for group, phrase in language.lists("linking").phrases():
            groups[phrase] |= {group}
        # Most cues are one word, which a dictionary finds sooner than the table does.
        self._of_word = {word: groups.pop((word,), _NO_GROUPS) for word in {phrase[0] for phrase in groups}}
        self._phrases = PhraseTable(groups)

    def read(self, text: str, begin: int, end: int) -> list[Word]:
        """The stretch as cues and other words, in order. Numbers and signs that are in no cue are left out."""
        tokens = list(WORD.finditer(text, begin, end))
        return self.words(list(map(re.Match.span, tokens)), list(map(folded, map(re.Match.group, tokens))))

    def words(self, tokens: Sequence[Offsets], forms: Sequence[str]) -> list[Word]:
        """Like `read`, for a stretch that has been split into tokens already. `forms` are their folded words."""
        found = list(zip(tokens, forms, map(self._of_word.get, forms, repeat(_NO_GROUPS)), strict=True))
        for first, stop, groups in reversed(list(self._phrases.longest(forms))):
            found[first:stop] = [((tokens[first][0], tokens[stop - 1][1]), forms[first], groups)]
        return [Word(begin, end, groups) for (begin, end), form, groups in found if groups or form[0].isalpha()]


def has_cue(words: Iterable[Word], cue: Cue) -> bool:
    for word in words:  # noqa: SIM110 (most lists hold a word or two, and a generator would take thrice as long)
        if cue in word.groups:
            return True
    return False


def sites_in(groups: Iterable[str], kind: str) -> list[str]:
    """The sites of the groups of this kind: `NAMES`, `HINTS` or `NODES`."""
    return sorted([group.partition(" ")[2].upper() for group in groups if group.startswith(kind)])
