"""The words around a finding that tell what it has to do with a tumour."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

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
        self._table, self._first_words = PhraseTable(groups), {phrase[0] for phrase in groups}

    def read(self, text: str, begin: int, end: int) -> list[Word]:
        """The stretch as cues and other words, in order. Numbers and signs that are in no cue are left out."""
        tokens = list(WORD.finditer(text, begin, end))
        forms = [folded(token[0]) for token in tokens]
        words, resume = [], 0
        for at, token in enumerate(tokens):
            if at < resume:
                continue
            if forms[at] in self._first_words and (cue := self._table.at(forms, at)):
                resume = cue[0]
                words.append(Word(token.start(), tokens[resume - 1].end(), cue[1]))
            elif forms[at][0].isalpha():
                words.append(Word(token.start(), token.end(), _NO_GROUPS))
        return words


def sites_in(groups: Iterable[str], kind: str) -> list[str]:
    """The sites of the groups of this kind: `NAMES`, `HINTS` or `NODES`."""
    return sorted(group.partition(" ")[2].upper() for group in groups if group.startswith(kind))
