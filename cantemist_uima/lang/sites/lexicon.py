"""Every phrase that names a site, a part of an organ or a side, and what each can mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cantemist_uima.core.memo import per_word
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.letters import plain
from cantemist_uima.lang.lists import Group
from cantemist_uima.lang.phrases import Phrase, PhraseTable, any_of
from cantemist_uima.lang.sites import ADJECTIVE, ORGAN, REGION, site_entries, tissue_codes
from cantemist_uima.lang.sites.spelling import Speller

RIGHT, LEFT, BILATERAL = "right", "left", "bilateral"
#: The three-character site whose organ words, such as "skin", take their fourth character from a region.
_TISSUE_FAMILIES = {"skin": "C44", "soft tissue": "C49", "bone": "C41", "nerve": "C47", "node": "C77"}

#: The shortest stems that are mended when misspelt. Shorter ones are one slip away from too many other words.
_LONG_ORGAN, _LONG_WORD = 7, 9


class Reading(NamedTuple):
    code: str
    #: The mention's value: how the site is named.
    value: str


@dataclass(slots=True)
class Meanings:
    """What a phrase can mean. A family is a three-character site, such as C25."""

    #: What it names wherever it stands.
    reading: Reading | None = None
    #: What it names in a document that names the family too.
    in_context: dict[str, Reading] = field(default_factory=dict)
    #: The code that it gives an organ of the family that stands next to it.
    refines: dict[str, str] = field(default_factory=dict)
    #: The families whose organ may also stand further off.
    part_of: tuple[str, ...] = ()
    #: The family that it hints at without naming a site, as "glioma" does.
    suggests: str | None = None
    side: str | None = None
    #: The field of the grammar that lists it, such as "links" or "heads".
    role: str | None = None
    is_abbreviation: bool = False


class SiteLexicon:
    def __init__(self, language: Language) -> None:
        grammar = language.lists("site_grammar")
        words, sides = grammar["words"].fields, grammar["sides"].fields
        self.modifiers_first = language.modifiers_first
        self._fillers = frozenset(words["fillers"])
        skipped = rf"[ \n-]|{any_of(self._fillers)}\b"
        #: Its group is a word or a mark, and is empty at the end of a sentence.
        self.token = re.compile(rf"(?:{skipped})*+(\w+|[:|\t][\s:|]*|\S|\Z)", re.ASCII)
        self.look_alikes = frozenset(words["look-alikes"])
        self._stemmer, self._whole = language.stemmer("site"), frozenset(words["whole"])
        #: The stem of a token of a text, with a slip mended. Whatever parts a label from its value is a colon.
        self.stem = per_word(self._read)
        self.separators = frozenset([",", *words["conjunctions"]])
        self.prepositions = frozenset(words["prepositions"])
        self.plural_sides = frozenset(sides["plurals"])
        self.breaks = frozenset(map(self._stem, grammar["words"].words("breaks")))
        self.no_side = tuple(sides["no side"])
        self._meanings: defaultdict[Phrase, Meanings] = defaultdict(Meanings)
        for entry in site_entries(language).values():
            self._add_site(entry)
        for side in (RIGHT, LEFT, BILATERAL):
            for meanings in self._of(sides[side] + sides[f"names {side}"]):
                meanings.side = side
        roles = {"links": words["links"], "both": sides["both"], "labels": sides["labels"]}
        roles["junctions"] = words["junctions"]
        for role, phrases in (roles | grammar["not sites"].fields).items():
            for meanings in self._of(phrases):
                meanings.role = role
        self.table = PhraseTable(self._meanings)
        self._speller = self._make_speller(grammar["spelling"])

    def _make_speller(self, spelling: Group) -> Speller:
        names = set(map(self._stem, spelling.words("also mended")))
        for (stem, *others), meanings in self._meanings.items():
            is_organ = meanings.reading is not None and meanings.reading.value == ORGAN
            if not others and not meanings.role and len(stem) >= (_LONG_ORGAN if is_organ else _LONG_WORD):
                names.add(stem)
        known = {stem for phrase in self._meanings for stem in phrase}
        return Speller(names, known, spelling.words("other words"))

    def _read(self, token: str) -> str:
        return ":" if token.startswith((":", "|", "\t")) else self._speller.mend(self._stem(token))

    def _stem(self, word: str) -> str:
        return word.upper() if word in self._whole else self._stemmer(word)

    def _of(self, phrases: Iterable[str]) -> Iterator[Meanings]:
        for phrase in phrases:
            spelt = plain(phrase)
            for form in (spelt, spelt.replace("-", "")) if "-" in spelt else (spelt,):
                words = form.replace("-", " ").split()
                meanings = self._meanings[tuple([self._stem(word) for word in words if word not in self._fillers])]
                meanings.is_abbreviation |= phrase.isupper()
                yield meanings

    def _add_site(self, entry: Group) -> None:
        if tissues := tissue_codes(entry):
            by_family = {_TISSUE_FAMILIES[tissue]: code for tissue, code in tissues.items()}
            for meanings in self._of(entry.fields["region"]):
                meanings.reading = Reading(entry.title, f"{REGION} {entry.name}")
            for meanings in self._of(entry.fields["region"] + entry.fields["qualifier"]):
                meanings.refines = by_family | meanings.refines
            return
        code = entry.name
        for heading, phrases in entry.fields.items():
            kind, _, named = heading.partition(" of ")
            families = named.split() or [code[:3]]
            for meanings in self._of(phrases):
                if kind in ("part", "qualifier"):
                    meanings.refines |= dict.fromkeys(families, code)
                    meanings.part_of += tuple(families) if kind == "part" else ()
                elif kind == "suggested by":
                    meanings.suggests = code[:3]
                elif kind.endswith(" in context"):
                    meanings.in_context |= dict.fromkeys(families, Reading(code, kind.split()[0]))
                else:
                    meanings.reading = Reading(code, kind)
                if kind.startswith((ORGAN, ADJECTIVE)) and not code.endswith("9"):
                    meanings.refines.setdefault(code[:3], code)
