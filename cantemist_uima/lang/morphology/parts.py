"""Words read as the parts of a tumour's name, whatever their gender, number or spelling."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse, groupby
from operator import itemgetter
from typing import NamedTuple

from cantemist_uima.core.memo import per_word
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.lists import forms
from cantemist_uima.lang.morphology.coder_words import CoderWords
from cantemist_uima.lang.phrases import PhraseTable
from cantemist_uima.lang.words import split_words

#: The roles of parts that say how a tumour behaves.
BEHAVIOUR_ROLES = frozenset({"in situ", "invasive", "malignant", "benign", "borderline", "metastatic"})
#: The roles of words that join parts and are none themselves.
JOINING_ROLES = frozenset({"filler", "introducer", "link", "with", "negator"})
LINK_ROLES = frozenset({"link", "with"})
#: The roles of parts that tell one histology from another.
TYPE_ROLES = frozenset({"type", "vague type"})
#: In "sin diferenciación escamosa" it is "escamosa" that is denied.
_PASSED_BY_NEGATION = JOINING_ROLES | {"qualifier"}
#: A key this long may have one wrong letter, or two.
_ONCE_MISSPELT, _TWICE_MISSPELT = 8, 14
_SHORTEST_HALF, _SHORTEST_STEMMED = 3, 4
#: Ends the key of a word that has lost its ending, and so keeps it apart from an abbreviation with the same letters.
_STEM_MARK = "."


class Part(NamedTuple):
    """A part of a name, written by the words from `first` up to but not including `stop`."""

    key: str
    #: A group of parts.txt, or "unknown".
    role: str
    first: int
    stop: int

    @property
    def is_denied(self) -> bool:
        """A negator stands before it, and no name has the two together."""
        return self.role == "unknown" and self.key.startswith("not ")


class PartReader:
    """All words are folded."""

    def __init__(self, language: Language) -> None:
        self._stem, self.modifiers_first = language.stemmer("tumour name"), language.modifiers_first
        self._noun_ending = language.get(CoderWords).noun_ending
        #: The keys of words that end as a tumour's noun does.
        self._noun_keys: set[str] = set()
        self.roles: dict[str, str] = {}
        #: What each part also counts as.
        self.implied: dict[str, tuple[str, ...]] = {}
        #: The key of each word that the vocabulary writes. An article's is empty, like that of punctuation.
        self.keys: dict[str, str] = {}
        self.markers: set[str] = set()
        #: The word that a minus sign after a marker stands for.
        self.minus_sign = ""
        self._phrases = PhraseTable[tuple[str, ...]]({})
        self._not_misspelt: set[str] = set()
        self.mended_key = per_word(self._mend)
        self._alike = lru_cache(maxsize=1000)(self._keys_like)
        lists = language.lists("morphology/parts")
        for group, line in ((name, line) for name in lists for line in lists[name].lines):
            if group == "implies":
                narrow, broader = line.split(":")
                self.implied[self.define(split_words(narrow))[0]] = self.define(split_words(broader))
            elif group == "marker":
                self.markers.update(self.define(split_words(line)))
            elif group == "not misspelt":
                self._not_misspelt.update(map(self._word_key, split_words(line)))
            elif group in ("article", "as written"):
                self.keys |= {word: "" if group == "article" else word for word in split_words(line)}
            else:
                wordings = [self._learn(split_words(form)) for wording in line.split(",") for form in forms(wording)]
                if group == "negative" and not self.minus_sign:
                    self.minus_sign = split_words(line)[0]
                self.roles[part := " ".join(wordings[0])] = group
                for keys in wordings:
                    self._phrases.add(keys, (part,))

    def _learn(self, words: Sequence[str]) -> tuple[str, ...]:
        for word in filterfalse(self.keys.__contains__, words):
            self.keys[word] = self._word_key(word)
            if self.modifiers_first and self._noun_ending.search(word):
                self._noun_keys.add(self.keys[word])
        return tuple(filter(None, map(self.keys.__getitem__, words)))

    def _word_key(self, word: str) -> str:
        """The same for all forms of a word, and for spellings that sound alike. Punctuation has an empty key."""
        if len(word) < _SHORTEST_STEMMED or not word.isalpha():
            return word if word[0].isalnum() or word == "+" else ""
        return self._stem(word) + _STEM_MARK

    def add_abbreviation(self, short: Sequence[str], long: Sequence[str]) -> None:
        """An abbreviation has no other spellings."""
        self.keys.setdefault(short[0], short[0])
        self._phrases.add(self._learn(short), self.define(long))

    def define(self, words: Sequence[str]) -> tuple[str, ...]:
        """The parts of one of the vocabulary's names. The noun comes first. A word that is new becomes a part."""
        links: list[int] = []
        keys, parts, at, prefix = self._learn(words), [], 0, ""
        while at < len(keys):
            at, found = self._phrase_at(keys, at)
            for part in found:
                if not (role := self.roles.get(part)):
                    self._phrases.add((part,), found)
                    self.roles[part] = "type"
                if role == "negator":
                    prefix = "not "
                elif prefix and role not in _PASSED_BY_NEGATION:
                    self.roles.setdefault(prefix + part, "type")
                    parts.append(prefix + part)
                    prefix = ""
                elif role not in JOINING_ROLES:
                    parts.append(part)
                elif role in LINK_ROLES and parts:
                    links.append(len(parts))
        return self._noun_first(parts, links) if self.modifiers_first else tuple(parts)

    def _noun_first(self, parts: list[str], links: list[int]) -> tuple[str, ...]:
        """The noun is the last one before a link: "melanoma" in "lentigo maligna melanoma in a nevus"."""
        nouns = [at for at, part in enumerate(parts) if self._is_noun(part)]
        end = next((link for link in links if nouns and link > nouns[0]), len(parts))
        head = max((at for at in nouns if at < end), default=0)
        return (*parts[head : head + 1], *parts[:head], *parts[head + 1 :])

    def _is_noun(self, part: str) -> bool:
        role = self.roles.get(part)
        return role in ("broad", "family") or (role == "type" and part in self._noun_keys)

    def _phrase_at(self, keys: tuple[str, ...], at: int) -> tuple[int, tuple[str, ...]]:
        """The place after the phrase, and its parts. A key that starts none is a part itself."""
        return self._phrases.at(keys, at) or (at + 1, keys[at : at + 1])

    def key(self, word: str) -> str:
        key = self.keys.get(word)
        return self._word_key(word) if key is None else key

    def alone(self, word: str) -> tuple[str, ...]:
        """The parts that a single word stands for, as it is spelt."""
        found = self._phrases.at((self.key(word),), 0)
        return found[1] if found else ()

    def knows(self, word: str) -> bool:
        """Whether some name has this word, if need be with its spelling mended."""
        return word in self.keys or self.mended_key(word) in self._known

    def first_keys_of(self, parts: Collection[str]) -> set[str]:
        """The keys of the words with which these parts may start."""
        return {key for part in parts for key in self._first_keys.get(part, ())}

    def read(self, words: Sequence[str]) -> list[Part]:
        """The parts among these words, without articles and punctuation."""
        every_key = list(map(self.mended_key, words))
        places = [place for place, key in enumerate(every_key) if key]
        keys, parts = tuple(filter(None, every_key)), list[Part]()
        at, negated_from = 0, None
        while at < len(keys):
            end, found = self._phrase_at(keys, at)
            if end == at + 1 < len(keys):
                joined = self.joined(words[places[at]], words[places[end]])
                end, found = (end + 1, joined) if joined not in ((), found) else (end, found)
            first, stop = places[at], places[end - 1] + 1
            for key in found:
                role = self.roles.get(key, "unknown")
                if role == "negator":
                    negated_from = first
                elif negated_from is None or role in _PASSED_BY_NEGATION:
                    parts.append(Part(key, role, first, stop))
                else:
                    parts.append(Part(f"not {key}", self.roles.get(f"not {key}", "unknown"), negated_from, stop))
                    negated_from = None
            at = end
        return parts

    def joined(self, first: str, second: str) -> tuple[str, ...]:
        """The parts of a compound that is written as two words, or broken by a hyphen."""
        return self.alone(first + second) if min(len(first), len(second)) >= _SHORTEST_HALF else ()

    @cached_property
    def _first_keys(self) -> dict[str, list[str]]:
        first_keys: dict[str, list[str]] = {}
        for keys, parts in self._phrases.items():
            first_keys.setdefault(parts[0], []).append(keys[0])
        return first_keys

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(filter(None, self.keys.values()))

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        return {initial: list(keys) for initial, keys in groupby(sorted(self._known), itemgetter(0))}

    def _keys_like(self, initial: str, length: int, slips: int) -> list[str]:
        return [key for key in self._by_initial.get(initial, ()) if abs(len(key) - length) <= slips]

    def _mend(self, word: str) -> str:
        """The word's key, or the known one that it misspells."""
        key = self.key(word)
        if len(key) < _ONCE_MISSPELT or key in self._known or key in self._not_misspelt:
            return key
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        most = 2 if len(key) >= _TWICE_MISSPELT else 1
        found = extractOne(key, self._alike(key[0], len(key), most), scorer=OSA.distance, score_cutoff=most)
        return found[0] if found else key
