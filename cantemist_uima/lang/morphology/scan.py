"""Finding the vocabulary's names among a sentence's folded words."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

from cantemist_uima.core.memo import per_word
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.morphology.coder_words import CoderWords
from cantemist_uima.lang.morphology.parts import BEHAVIOUR_ROLES, JOINING_ROLES, LINK_ROLES, TYPE_ROLES, Part
from cantemist_uima.lang.morphology.readings import Reading
from cantemist_uima.lang.morphology.vocabulary import TumourVocabulary

#: A name has at most this many words, and so many that the vocabulary lacks may stand before its "de tipo".
_MOST_WORDS, _MOST_UNKNOWN = 28, 3
#: A shorter noun is not looked for under a misspelling, and a shorter compound not in two halves.
_LONG_WORD = 9
#: A word this short may be an abbreviation with a dot after it.
_CLIPPED = 4
_HYPHENS = frozenset("-‐‑")
_INNER_PUNCTUATION = _HYPHENS | frozenset(',/()+–"“”«»')
#: As in "ALK (-)" and "Ph-,".
_MINUS = re.compile(r"\(-\)|-(?=[.,;)]|$)")
#: Words with these roles belong to the name that they follow.
_TRAILING_ROLES = BEHAVIOUR_ROLES | {"grade"}


class Match(NamedTuple):
    """A name, written by the words from `first` up to but not including `stop`."""

    first: int
    stop: int
    #: Where it stops with the words on behaviour and grade that follow it.
    qualified_stop: int
    reading: Reading


class NameScanner:
    def __init__(self, language: Language) -> None:
        vocabulary = language.get(TumourVocabulary)
        self._vocabulary, self._parts, self._matcher = vocabulary, vocabulary.parts, vocabulary.matcher
        self._first_keys = self._parts.first_keys_of(vocabulary.first_parts)
        self._introducers = self._keys_with_role({"introducer"})
        self._joining = self._keys_with_role(LINK_ROLES) | {""}
        self._telling = self._keys_with_role(TYPE_ROLES | BEHAVIOUR_ROLES | {"family", "negator"})
        self._tumour_nouns = self._parts.first_keys_of({*self._matcher.tumour_nouns, *self._parts.implied})
        self._noun_ending = language.get(CoderWords).noun_ending
        self._may_start = per_word(self._is_first_word)
        self._name_at_start = lru_cache(maxsize=20_000)(self._read_name)

    def _keys_with_role(self, roles: Collection[str]) -> set[str]:
        return self._parts.first_keys_of({part for part, role in self._parts.roles.items() if role in roles})

    def names(self, words: Sequence[str]) -> Iterator[Match]:
        """The best name at each place, from left to right and without overlaps."""
        starts, resume = list(compress(count(), map(self._may_start, words))), 0
        if not _HYPHENS.isdisjoint(words):
            hyphens = compress(count(), map(_HYPHENS.__contains__, words))
            starts = sorted({*starts, *(at - 1 for at in hyphens if self._breaks_a_noun(words, at))})
        for first in starts:
            if first >= resume and (match := self.name_at(words, first)):
                resume = match.stop
                yield match

    def name_at(self, words: Sequence[str], first: int, spelt_out: Sequence[str] = ()) -> Match | None:
        """The best name that starts with this word, or with the words that it stands for."""
        opening = tuple(spelt_out or [words[first]])
        if not (match := self._name_at_start(opening + self._following(words, first, opening[0]))):
            return None
        stop, qualified_stop = max(match.stop - len(opening), 0), max(match.qualified_stop - len(opening), 0)
        return Match(first, first + stop + 1, first + qualified_stop + 1, match.reading)

    def without_noun(self, words: Sequence[str], first: int, earlier_words: Sequence[str]) -> Match | None:
        """The name that starts here if a noun is understood, as in a checklist's "Tipo histológico: ductal"."""
        for noun in self._vocabulary.understood_nouns(earlier_words):
            match = self.name_at(words, first, (noun, words[first]))
            if match and len(match.reading.used) > 1:
                return match
        return None

    def _is_first_word(self, word: str) -> bool:
        is_like_a_noun = len(word) >= _LONG_WORD and self._noun_ending.search(word)
        return (self._parts.mended_key(word) if is_like_a_noun else self._parts.key(word)) in self._first_keys

    def _breaks_a_noun(self, words: Sequence[str], hyphen: int) -> bool:
        is_inner = 0 < hyphen < len(words) - 1 and words[hyphen - 1].isalpha()
        return is_inner and self._may_start(words[hyphen - 1] + words[hyphen + 1])

    def _following(self, words: Sequence[str], first: int, noun: str) -> tuple[str, ...]:
        """The words after this one that could be in its name. Ending early lets most be answered from the cache."""
        stop, unknown = first + 1, 0
        # Nothing comes of "lesión" and "enfermedad" with only sites after them, and they are many.
        is_telling = self._parts.mended_key(noun) in self._tumour_nouns
        for place in range(first + 1, min(first + _MOST_WORDS, len(words))):
            word = words[place]
            if not word[0].isalnum():
                # As in "t(9;22)", "q11.2" and "enf. de Bowen".
                is_inner_stop = word in ";." and (words[place - 1][-1].isdigit() or len(words[place - 1]) <= _CLIPPED)
                if word not in _INNER_PUNCTUATION and not is_inner_stop:
                    break
            elif unknown:
                key = self._parts.key(word)
                unknown = 0 if key in self._introducers else unknown + bool(key)
                if unknown > _MOST_UNKNOWN:
                    break
            elif self._parts.knows(word) or self._is_half(words, place):
                key = self._parts.mended_key(word)
                is_telling = is_telling or key in self._telling or (bool(key) and not self._parts.alone(word))
                stop = stop if key in self._joining else place + 1
            elif is_telling:
                unknown = 1
            else:
                break
        if not is_telling:
            return ()
        following = list(words[first + 1 : stop])
        if minus := _MINUS.match("".join(words[stop : stop + 3])):
            return (*following, *(self._parts.minus_sign if mark == "-" else mark for mark in minus[0]))
        return (*following, ")") if stop < len(words) and words[stop] == ")" else tuple(following)

    def _is_half(self, words: Sequence[str], place: int) -> bool:
        """Whether the word is one half of a known word, as in "túbulo-velloso" and "baso celular"."""
        before = [word for word in words[max(place - 2, 0) : place] if word not in _HYPHENS][-1:]
        after = [word for word in words[place + 1 : place + 3] if word not in _HYPHENS][:1]
        pairs = [(other, words[place]) for other in before] + [(words[place], other) for other in after]
        return any(len(one + other) >= _LONG_WORD and self._parts.joined(one, other) for one, other in pairs)

    def _read_name(self, words: tuple[str, ...]) -> Match | None:
        parts = self._parts.read(words)
        for reading in self._matcher.readings(parts):
            # The name ends where each of its parts has come once.
            last = max({part.key: parts.index(part) for part in reversed(reading.used)}.values())
            if (stop := _closed(words, parts[last].stop)) and self._is_one_name(words, parts[: last + 1], reading):
                qualified_stop = _closed(words, _qualified_stop(parts[last + 1 :], parts[last].stop)) or stop
                if any(part.role in BEHAVIOUR_ROLES and part.stop > qualified_stop for part in parts):
                    # Its behaviour is that of its own words.
                    inside = self._matcher.readings([part for part in parts if part.stop <= qualified_stop])
                    same = next((one for one in inside if one.term == reading.term), reading)
                    return Match(0, stop, qualified_stop, same)
                return Match(0, stop, qualified_stop, reading)
        return None

    def _is_one_name(self, words: Sequence[str], parts: Sequence[Part], reading: Reading) -> bool:
        """Whether the words are one name, and not a sentence that happens to have the name's parts."""
        noun = parts[0]
        if noun not in reading.used or not self._matcher.may_open(reading.term, noun):
            return False
        skipped = [part for part in parts if part not in reading.used]
        for part in (part for part in parts if part.first and self._matcher.is_noun(part)):
            # "Carcinoma ductal (CDI)" says the same again, and "coriocarcinoma, teratoma" is a list.
            before = words[part.first - 1]
            is_in_a_list = before == "," or (before == "(" and part.key != noun.key)
            # "Carcinoma ductal derecho y carcinoma lobulillar izquierdo" are two tumours.
            is_apart = part.key == noun.key and any(other.role in ("site", "qualifier") for other in skipped)
            if is_in_a_list or is_apart or (part in skipped and part.role != "broad"):
                return False
        unknown = [at for at, part in enumerate(parts) if part.role in ("unknown", "spread")]
        if unknown and (noun.role == "broad" or all(part.role != "introducer" for part in parts[unknown[-1] :])):
            return False
        links = [at for at, part in enumerate(parts) if part.role in LINK_ROLES]
        if links and any(part.role in LINK_ROLES for part in self._parts.read(reading.term.words)):
            return not unknown
        if noun.role == "broad":
            return not links and all(part.role != "type" for part in skipped)
        # As in "adenocarcinoma con células en anillo de sello".
        after_link = parts[links[0] :] if links else []
        return all(
            part.role in (JOINING_ROLES - {"link"}) | {"qualifier"}
            or (part.role == "type" and part in reading.used and not self._matcher.is_noun(part))
            for part in after_link
        )


def _closed(words: Sequence[str], stop: int) -> int | None:
    """The stop, moved past a bracket that closes there. None if the words before it leave one open."""
    opened = words[:stop].count("(") - words[:stop].count(")")
    return stop if not opened else stop + 1 if opened == 1 and ")" in words[stop : stop + 1] else None


def _qualified_stop(following: Sequence[Part], stop: int) -> int:
    for part in following:
        if part.role in _TRAILING_ROLES:
            stop = part.stop
        elif part.role not in JOINING_ROLES - LINK_ROLES:
            break
    return stop
