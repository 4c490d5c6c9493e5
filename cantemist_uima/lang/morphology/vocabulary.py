"""The vocabulary as the rest of the package uses it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from cantemist_uima.lang.language import Language, get_language
from cantemist_uima.lang.morphology.abbreviations import AbbreviationTable
from cantemist_uima.lang.morphology.names import NameTable
from cantemist_uima.lang.morphology.parts import JOINING_ROLES, TYPE_ROLES, PartReader
from cantemist_uima.lang.morphology.readings import Reading, TermMatcher
from cantemist_uima.lang.words import split_words
from cantemist_uima.oncology.codes import parse_code

_SHORTEST_WITH_A_ROLE = 3


class TumourVocabulary:
    def __init__(self, language: Language) -> None:
        self.language, self.abbreviations = language, language.get(AbbreviationTable)
        self.parts = PartReader(language)
        self._table = NameTable(language, self.parts)
        for short, words in self.abbreviations.plain.items():
            self.parts.add_abbreviation(split_words(short), words)
        self.terms, self.matcher = self._table.terms, TermMatcher(self.parts, self._table)
        #: The parts that a name may start with.
        self.first_parts = {part for _, part in self._table.openings}
        self._readings = lru_cache(maxsize=20_000)(lambda words: self.matcher.readings(self.parts.read(words)))

    def name(self, code: str) -> str | None:
        """The name of a code's histology and behaviour. A metastasis that has none takes its primary's."""
        if not (parsed := parse_code(code)):
            return None
        name = self._table.names.get(parsed.pair)
        if not name and parsed.behaviour in "69":
            name = self._table.names.get(f"{parsed.histology}/3")
        return name and name[0].upper() + name[1:]

    def names(self) -> dict[str, str]:
        """By pair of histology and behaviour, such as 8500/3."""
        return {code: name for code in self._table.names if (name := self.name(code))}

    def nearest_name(self, code: str) -> str | None:
        """Like `name`, but a pair that ICD-O does not list takes the name of its histology in another behaviour."""
        return next(filter(None, map(self.name, [code, *(f"{code[:4]}/{behaviour}" for behaviour in "3120")])), None)

    def coding(self, reading: Reading) -> dict[str, str | float | None]:
        """The features of a mention that is coded by its name alone."""
        code = reading.mention_code
        return {"code": code, "code_confidence": reading.confidence, "term": self.nearest_name(code)}

    def is_valid(self, code: str) -> bool:
        """Whether the vocabulary has this pair of histology and behaviour. What is malignant may be metastatic."""
        return self.name(code) is not None

    def current(self, code: str, wording: str = "") -> str:
        """Histology and behaviour in ICD-O-3.2, such as 9364/3, for a code that follows the corpus.

        `wording` is the mention, best with its site after it, since some codes depend on the site. Behaviour 6 or 9
        becomes 3. A code that the wording does not account for is only replaced if ICD-O-3.2 has dropped it.
        """
        if not (parsed := parse_code(code)):
            return code
        pair = f"{parsed.histology}/3" if parsed.behaviour in "69" else parsed.pair
        readings = self.readings(split_words(wording))
        readings = [reading for reading in readings if reading.code == pair or not reading.term.is_ambiguous]
        if any(reading.code == pair for reading in readings):
            pair = readings[0].current
        pair = self._table.replaced.get(pair, pair)
        return f"{pair[:4]}/3" if parsed.behaviour in "69" or pair[5] in "69" else pair

    def readings(self, words: Sequence[str]) -> list[Reading]:
        """The names among a mention's folded words, in whatever order these stand, the best name first."""
        return list(self._readings(tuple(words)))

    def read(self, words: Sequence[str]) -> Reading | None:
        return next(iter(self.readings(words)), None)

    def understood_nouns(self, earlier_words: Sequence[str]) -> list[str]:
        """The nouns that a bare type such as "ductal" may belong to: those before it, the nearest first."""
        parts = [part for part in self.parts.read(earlier_words) if part.role != "broad" and self.matcher.is_noun(part)]
        return [*dict.fromkeys([*(earlier_words[part.first] for part in parts[::-1]), *self.abbreviations.usual_nouns])]

    def word_roles(self) -> dict[str, str]:
        """Each folded word of the names, in both genders and numbers, with its coarse role. For taggers' features."""
        table, roles = self.abbreviations, dict[str, str]()
        shorts = [short.lower() for short in (*table.plain, *sorted(table.ambiguous)) if short.isalpha()]
        for word in sorted(self.parts.keys.keys() - {*shorts}):
            if word.isalpha() and (role := self._coarse_role(word)):
                roles = dict.fromkeys(self._forms(word, is_noun=role in ("name", "head")), role) | roles
        roles = dict.fromkeys(shorts, "abbreviation") | roles
        return {word: role for word, role in roles.items() if len(word) >= _SHORTEST_WITH_A_ROLE}

    def _coarse_role(self, word: str) -> str | None:
        (part, *_) = self.parts.alone(word) or ("",)
        role = self.parts.roles.get(part)
        if role is None or role in JOINING_ROLES:
            return None
        if part in self.first_parts and role in ("type", "family", "broad"):
            return "name" if frozenset([part]) in self.terms else "head"
        return "type" if role in TYPE_ROLES else "site" if role == "site" else "behaviour"

    def _forms(self, word: str, is_noun: bool) -> Iterator[str]:
        singular, plural = self.language.stemmer("singular")(word), self.language.stemmer("plural")
        genders = self.language.lists("language")["adjectives"].fields["genders"]
        others = [singular[:-1] + ending for ending in genders] if singular[-1:] in genders and not is_noun else []
        yield word
        for form in (singular, *others):
            yield from (form, plural(form))


def tumour_vocabulary(language: Language | None = None) -> TumourVocabulary:
    return (language or get_language()).get(TumourVocabulary)
