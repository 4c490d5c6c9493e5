"""Finding names whose modifiers come before their noun, as in "invasive ductal carcinoma".

More of them may follow it in any order, as in "carcinoma, ductal, invasive" and "adenocarcinoma (intestinal type)".
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cantemist_uima.core.memo import per_word
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.morphology.parts import BEHAVIOUR_ROLES, LINK_ROLES, TYPE_ROLES, Part
from cantemist_uima.lang.morphology.readings import Reading
from cantemist_uima.lang.morphology.scan import Match, NameScanner

#: The roles of parts that may change a code.
_TELLING = TYPE_ROLES | BEHAVIOUR_ROLES | {"grade"}
_MODIFIERS = _TELLING | {"site", "qualifier", "filler", "introducer", "negative"}
#: Punctuation that joins two words of one phrase, and that parts two phrases of one name.
_JOINS, _PARTS = frozenset("-‐‑/'’\"“”+"), frozenset(",()[]:;–—")
#: In words: how far a name reaches after its noun, and how much of that may be about something else, such as a size.
_REACH, _LONGEST_ASIDE = 30, 10
#: A bare "tumor" may be the diagnosis in a sentence this short. "Ca" may be one anywhere.
_SHORT_SENTENCE, _CLIPPED = 4, 2


class _Piece(NamedTuple):
    """Parts after a noun, from one comma, bracket or link to the next."""

    parts: list[Part]
    is_linked: bool


class ModifierScanner(NameScanner):
    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._is_telling = per_word(self._tells_of_a_tumour)
        self._readings = lru_cache(maxsize=20_000)(self._matcher.readings)

    def names(self, words: Sequence[str]) -> Iterator[Match]:
        if not any(map(self._may_start, words)) or (
            len(words) > _SHORT_SENTENCE and not any(map(self._is_telling, words))
        ):
            return
        sentence, resume = _Sentence(words, self._parts.read(words), self), 0
        for index, part in enumerate(sentence.parts):
            if part.first >= resume and sentence.is_head(index) and (match := self._around(sentence, index, resume)):
                resume = match.stop
                yield match

    def name_at(self, words: Sequence[str], first: int, spelt_out: Sequence[str] = ()) -> Match | None:
        """The name that has this word, or the words that it stands for."""
        added = max(len(spelt_out) - 1, 0)
        for match in self.names([*words[:first], *(spelt_out or words[first : first + 1]), *words[first + 1 :]]):
            if match.first <= first + added and first < match.stop:
                stop = max(match.stop - added, first + 1)
                return Match(min(match.first, first), stop, stop, match.reading)
        return None

    def _tells_of_a_tumour(self, word: str) -> bool:
        """Most sentences with "tumor" or "lesion" have no such word, and need not be read."""
        if not self._may_start(word):
            return self._parts.key(word) in self._telling
        reading = self._vocabulary.read([word])
        is_vague = (
            reading.code == "8000/1"
            if reading
            else any(self._parts.roles.get(key) == "broad" for key in self._parts.alone(word))
        )
        return not is_vague or len(word) <= _CLIPPED

    def is_noun(self, part: Part) -> bool:
        return part.key in self._vocabulary.first_parts and part.role not in BEHAVIOUR_ROLES

    def _around(self, sentence: "_Sentence", head: int, resume: int) -> Match | None:
        parts, best = sentence.before(head, resume), None
        pieces = list(sentence.after(head))
        while pieces and not (pieces[0].is_linked or self._names_another(pieces[0].parts)):
            parts += pieces.pop(0).parts
        if reading := self._best(parts):
            best = reading, list(parts)
        # What follows a link or has a noun of its own counts only where one name has it all.
        for piece in pieces:
            parts += piece.parts
            reading = self._best(parts)
            if reading and self._takes_in(reading, piece, parts, best[0] if best else None):
                best = reading, list(parts)
            elif self._names_another(piece.parts):
                break
        return best and _match(sentence.words, *best)

    def _names_another(self, parts: Sequence[Part]) -> bool:
        return any(self.is_noun(part) and part.role != "broad" for part in parts)

    def _best(self, parts: Sequence[Part]) -> Reading | None:
        """Parts are numbered anew, so that the same wording is read once."""
        readings = self._readings(tuple(Part(part.key, part.role, at, at + 1) for at, part in enumerate(parts)))
        if not readings:
            return None
        used, rest = (tuple(parts[part.first] for part in some) for some in (readings[0].used, readings[0].rest))
        return readings[0]._replace(used=used, rest=rest)

    def _takes_in(self, reading: Reading, piece: _Piece, parts: Sequence[Part], so_far: Reading | None) -> bool:
        if not any(part in reading.used for part in piece.parts) or (so_far and so_far.term == reading.term):
            return False
        nouns = [part for part in parts if self.is_noun(part) and part.role != "broad"]
        if len({noun.key for noun in nouns}) < len(nouns) or any(noun not in reading.used for noun in nouns):
            return False
        if so_far and any(part not in reading.used for part in so_far.used if part.role in TYPE_ROLES):
            return False
        has_link = any(part.role in LINK_ROLES for part in self._parts.read(reading.term.words))
        return has_link or not any(part.role in LINK_ROLES for part in parts[parts.index(reading.used[0]) :])


class _Sentence:
    def __init__(self, words: Sequence[str], parts: list[Part], scanner: ModifierScanner) -> None:
        self.words, self.parts, self._is_noun = words, parts, scanner.is_noun

    def _gap(self, index: int) -> Sequence[str]:
        """The punctuation and articles before a part."""
        return self.words[self.parts[index - 1].stop : self.parts[index].first]

    def _is_joined(self, index: int) -> bool:
        return _JOINS.union("s").issuperset(self._gap(index))

    def is_head(self, index: int) -> bool:
        """Whether a name is built around this noun. In "lentigo maligna melanoma", only the last is the head."""
        part = self.parts[index]
        if not (self._is_noun(part) or part.role == "metastatic"):
            return False
        for at in range(index + 1, len(self.parts)):
            other = self.parts[at]
            if not (self._is_joined(at) or (part.role == "metastatic" and _PARTS.isdisjoint(self._gap(at)))):
                break
            if self._is_noun(other):
                return other.role == "broad" and part.role not in ("broad", "metastatic")
            if other.role not in _MODIFIERS or (part.role != "metastatic" and at > index + 2):
                break
        return True

    def before(self, head: int, resume: int) -> list[Part]:
        """The head, and the modifiers that lead up to it."""
        start = head
        while start and self.parts[start - 1].first >= resume and self._leads_up(start - 1):
            start -= 1
        return self.parts[start : head + 1]

    def _leads_up(self, index: int) -> bool:
        part, gap = self.parts[index], self._gap(index + 1)
        if part.role == "link":
            # As in "ductal and lobular carcinoma".
            is_between = index and {self.parts[index - 1].role, self.parts[index + 1].role} <= _TELLING
            is_before_head = self.is_head(index + 1) and self.parts[index + 1].role == "metastatic"
            return bool(
                is_between and not (is_before_head or self._is_noun(self.parts[index - 1])) and self._is_joined(index)
            )
        if self._is_joined(index + 1):
            return part.role in _MODIFIERS or self._is_noun(part)
        if part.role == "metastatic" and _PARTS.isdisjoint(gap):
            return True
        is_listed = set(gap) <= {",", "(", ")", "-"} and not self._is_noun(part)
        return is_listed and (part.role in _TELLING or (part.role in ("filler", "introducer") and ")" in gap))

    def after(self, head: int) -> Iterator[_Piece]:
        """The pieces after the head that may be about it. A short one about something else is passed over."""
        piece, passed = _Piece([], False), 0
        for at in range(head + 1, len(self.parts)):
            part, gap = self.parts[at], self._gap(at)
            marks = {mark for mark in gap if not mark.isalpha()}
            is_number = part.key.isdigit() and self.parts[at - 1].key.isdigit()
            if not (is_number or marks <= _JOINS | _PARTS) or part.first - self.parts[head].stop > _REACH:
                break
            is_link = part.role in LINK_ROLES and not self._lists_modifiers(at)
            if is_link or not (is_number or _PARTS.isdisjoint(marks)) or (at == head + 1 and "-" in marks):
                yield from self._known(piece, head, passed)
                passed += len(piece.parts) * any(one.role in ("unknown", "spread") for one in piece.parts)
                if passed > _LONGEST_ASIDE or (passed and any(map(self._is_noun, piece.parts))):
                    return
                piece = _Piece([], is_link)
            piece.parts.append(part)
        yield from self._known(piece, head, passed)

    def _lists_modifiers(self, link: int) -> bool:
        around = self.parts[link - 1 : link + 2 : 2]
        is_between = len(around) == 2 and all(part.role in _TELLING and not self._is_noun(part) for part in around)
        if not is_between or self.parts[link].role != "link" or self.parts[link].stop - self.parts[link].first > 1:
            return False
        following = _through_modifiers(self.parts[link + 1 :])
        return not any(map(self._is_noun, following))

    def _known(self, piece: _Piece, head: int, passed: int) -> Iterator[_Piece]:
        """The known start of a piece, unless it modifies another word, as in "carcinoma, papillary hyperplasia"."""
        parts = piece.parts
        stop = next((at for at, part in enumerate(parts) if part.role in ("unknown", "spread")), len(parts))
        is_attached = bool(parts) and parts[0] is self.parts[head + 1] and _PARTS.isdisjoint(self._gap(head + 1))
        if stop < len(parts) and not is_attached:
            closing = (at + 1 for at in range(stop) if parts[at].role == "introducer" or self._is_noun(parts[at]))
            stop = 0 if passed else max(closing, default=stop if parts[stop - 1].role == "grade" else 0)
        if stop and not (passed and (piece.is_linked or any(map(self._is_noun, parts)))):
            yield _Piece(parts[:stop], piece.is_linked)


def _through_modifiers(parts: Sequence[Part]) -> Iterator[Part]:
    """The modifiers at the start, and the part after them."""
    for part in parts:
        yield part
        if part.role not in _MODIFIERS:
            return


def _match(words: Sequence[str], reading: Reading, parts: Sequence[Part]) -> Match:
    """The words from the first part that tells something to the last that the code rests on."""
    first = next(part.first for part in parts if part in reading.used or part.role in _TELLING - TYPE_ROLES)
    last = max(at for at, part in enumerate(parts) if part in reading.used or part.role in BEHAVIOUR_ROLES)
    is_introduced = last + 1 < len(parts) and parts[last + 1].role == "introducer"
    stop = parts[last + is_introduced].stop
    opened = words[first:stop].count("(") - words[first:stop].count(")")
    first -= opened < 0 and first > 0 and words[first - 1] == "("
    stop += opened > 0 and ")" in words[stop : stop + 1]
    return Match(first, stop, stop, reading)


def name_scanner(language: Language) -> NameScanner:
    """The scanner for the language's word order."""
    return language.get(ModifierScanner if language.modifiers_first else NameScanner)
