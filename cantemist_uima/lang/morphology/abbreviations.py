"""Abbreviations of tumours, and the words around them that settle what an ambiguous one means."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from cantemist_uima.core.text import COMBINING, folded
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.morphology.coder_words import CoderWords
from cantemist_uima.lang.words import split_words

#: Characters either side of an abbreviation in which a word counts for it, and against it.
_REACH, _CLOSE = 400, 50
#: Characters before a name in which its heading may stand.
_HEADING_REACH = 60
#: Characters before a checklist's answer in which its noun may stand.
NOUN_REACH = 600
_WORD = re.compile(rf"(?:[^\W\d_]|[{COMBINING}])+")
#: A cue this short is a whole word. A longer one may be a word's start.
_WHOLE_CUE = 4


class Sense(NamedTuple):
    words: tuple[str, ...]
    #: A regular expression for the words that show this sense.
    cues: str


class AbbreviationTable:
    def __init__(self, language: Language) -> None:
        lines = defaultdict(
            list, {name: group.lines for name, group in language.lists("morphology/abbreviations").items()}
        )
        self._fillers = language.get(CoderWords).fillers
        named = {f"@{name}": cues for name, cues in (line.split(" = ") for line in lines["cues"])}
        #: Each as it is written, with the words that it stands for.
        self.plain, self.before_a_part = _meanings(lines["plain"]), _meanings(lines["before a part"])
        self.plain_by_words = {tuple(split_words(short)): words for short, words in self.plain.items()}
        self.ambiguous: set[str] = set()
        self._senses: dict[str, list[Sense]] = defaultdict(list)
        for line in lines["ambiguous"]:
            meaning, _, listed = line.partition(": ")
            cues = ", ".join(named.get(cue, cue) for cue in listed.split(", ")).split(", ")
            for short, words in _meanings([meaning]).items():
                self.ambiguous.add(short)
                if (sense := Sense(words, _any_of([*cues, " ".join(words)]))) not in self._senses[short.lower()]:
                    self._senses[short.lower()].append(sense)
        self._against = {
            short.lower(): _any_of(cues.split(", "))
            for shorts, cues in (line.split(" = ") for line in lines["against"])
            for short in shorts.split(", ")
        }
        self._headings = {
            kind: {tuple(split_words(heading)) for line in lines[kind] for heading in line.split(", ")}
            for kind in ("diagnosis", "histology")
        }
        self.usual_nouns = lines["usual noun"]

    def follows_heading(self, kind: Literal["diagnosis", "histology"], text: str, at: int) -> bool:
        """Whether the last words before this offset are such a heading. A list's number may stand between them."""
        before = tuple(map(folded, _WORD.findall(text, max(at - _HEADING_REACH, 0), at)[-3:]))
        return not self._headings[kind].isdisjoint((before[-1:], before[-2:], before))

    def last_words_of(self, kind: Literal["diagnosis", "histology"]) -> set[str]:
        return {heading[-1] for heading in self._headings[kind]}

    def senses(self, word: str) -> list[Sense]:
        """What a folded word may stand for if it is an ambiguous abbreviation, the commonest first."""
        return self._senses.get(word, [])

    def is_ruled_out(self, word: str, text: str, at: int) -> bool:
        """A word close to this offset shows that the abbreviation is no tumour, as "mapa" does for "ADC".

        So does one beside the brackets in which the document defines it.
        """
        if word not in self._against:
            return False
        places = {at, text.find(f"({text[at : at + len(word)]})")} - {-1}
        return any(re.search(self._against[word], _around(text, place, _CLOSE)) for place in places)

    def supported_sense(self, word: str, text: str, at: int) -> Sense | None:
        """The sense of the folded word at this offset that has the most different cues near it, if any has one."""
        near = _around(text, at, _REACH)
        support = {sense: len(set(re.findall(sense.cues, near))) for sense in self.senses(word)}
        return max(support, key=support.__getitem__) if any(support.values()) else None

    def spells(self, short: str, long: Sequence[str], least_initials: float) -> bool:
        """Whether the letters of `short` are all in the words of `long`, and enough of them are initials."""
        content = [word for word in long if word not in self._fillers]
        initials, letters = Counter(word[0] for word in content), Counter(short)
        shared = (initials & letters).total()
        unabbreviated = 1 if len(content) > 2 else 0
        enough = max(len(content) - unabbreviated, least_initials)
        return short[0] in initials and shared >= enough and letters <= Counter("".join(content))


def _any_of(cues: Sequence[str]) -> str:
    return r"\b(?:" + "|".join(cue + r"\b" * (len(cue) <= _WHOLE_CUE) for cue in cues) + ")"


def _around(text: str, at: int, reach: int) -> str:
    return " ".join(map(folded, text[max(at - reach, 0) : at + reach].split()))


def _meanings(lines: list[str]) -> dict[str, tuple[str, ...]]:
    pairs = [line.split(" = ") for line in lines]
    return {short: tuple(split_words(long)) for shorts, long in pairs for short in shorts.split(", ")}
