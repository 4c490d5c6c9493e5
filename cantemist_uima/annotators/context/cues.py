"""A file of cues, and finding its phrases in a sentence."""

import re
from collections import defaultdict
from functools import cache
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.annotators.context.grammar import grammar_of
from cantemist_uima.core.errors import CantemistError
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.layout import Layout
from cantemist_uima.lang.lists import read_lists
from cantemist_uima.lang.phrases import Phrase, PhraseFilter, PhraseTable

NEGATION, UNCERTAINTY, HEDGE, HYPOTHETICAL, GENERAL = "negation", "uncertainty", "hedge", "hypothetical", "general"
CONDITION, FAMILY, OTHER_PERSON, HISTORICAL = "condition", "family", "other", "historical"
DOUBTS, PEOPLE = frozenset({UNCERTAINTY, HEDGE, HYPOTHETICAL, CONDITION, GENERAL}), frozenset({FAMILY, OTHER_PERSON})
#: The kinds under which these are recorded.
RECORDED_AS = {HEDGE: UNCERTAINTY, CONDITION: HYPOTHETICAL}
BEFORE, AFTER, NEXT_TO, ALONE = "before", "after", "next to", "alone"
AROUND, BETWEEN, WITHIN = "around", "between", "within"

FALSE_CUE, SCOPE_END, CLAUSE_START = "false cue", "scope end", "clause start"
KNOWN_FINDING, NEW_FINDING = "known finding", "new finding"
NEGATED_SUBJECT, ALTERNATIVES = "negated subject", "lists alternatives"
PATIENT_AGAIN, PRESENT_ILLNESS, END_OF_RELATIVE = "patient", "present illness", "end of a relative's scope"
DIFFERENTIAL, OPENS_LIST = "differential diagnosis", "opens a differential"
LINK = "link to a relative"
LINK_BEFORE, OWNER, COMPANION = "link before a relative", "owner of a finding", "companion"
#: These are looked for only just before a given word, such as a person, so they hide no other phrase.
_LOOKED_UP = (LINK_BEFORE, OWNER, COMPANION, OPENS_LIST)
_CUE_GROUPS = {
    f"{category} {direction}": (category, direction)
    for category in (NEGATION, *sorted(DOUBTS), *sorted(PEOPLE), HISTORICAL)
    for direction in (BEFORE, AFTER, NEXT_TO, ALONE, AROUND, BETWEEN, WITHIN)
}
_GROUPS = (
    *_CUE_GROUPS,
    *(FALSE_CUE, SCOPE_END, CLAUSE_START, KNOWN_FINDING, NEW_FINDING, NEGATED_SUBJECT, ALTERNATIVES),
    *(PATIENT_AGAIN, PRESENT_ILLNESS, END_OF_RELATIVE, DIFFERENTIAL, LINK, *_LOOKED_UP),
)
_REACH = re.compile(r"reach (\d{1,3})(, of spread)?")
_LONGEST_LOOKED_UP = 4


class Rule(NamedTuple):
    category: str
    direction: str
    #: None where the file gives none.
    reach: int | None = None
    #: It holds only if a word for spread is in its scope.
    of_spread: bool = False


#: The rules and the groups of a phrase.
_Meaning = tuple[tuple[Rule, ...], frozenset[str]]


class Hit(NamedTuple):
    """A phrase of the file among a sentence's words."""

    first: int
    stop: int
    rules: tuple[Rule, ...]
    groups: frozenset[str]


def with_numbers_alike(words: Phrase) -> Phrase:
    """Every number but zero becomes 1."""
    if not any(map(str.isdigit, words)):
        return words
    return tuple(["1" if word.isdigit() and word != "0" else word for word in words])


class Cues:
    def __init__(self, language: Language, path: Path | None = None) -> None:
        """`path` is a user's own file, to use in place of the language's."""
        self.grammar, self.layout = language.get(grammar_of), language.get(Layout)
        lists = read_lists(path, _GROUPS) if path else language.lists("context")
        meanings: dict[Phrase, _Meaning] = {}
        self._looked_up: dict[str, set[Phrase]] = defaultdict(set)
        merge = cache(_merged)
        for header, group in lists.items():
            phrases = group.phrases()
            if any(map(str.isdigit, set().union(*phrases))):
                phrases = list(map(with_numbers_alike, phrases))
            if header in _LOOKED_UP:
                self._looked_up[header].update(phrases)
            elif phrases:
                meaning = _meaning(header, path or language.folder)
                merged = {phrase: merge(meanings[phrase], meaning) for phrase in meanings.keys() & phrases}
                meanings |= dict.fromkeys(phrases, meaning) | merged
        self._table = PhraseTable(meanings)
        self._with_scope = PhraseFilter(_without_numbers(phrase) for phrase, (rules, _) in meanings.items() if rules)
        self.accent_matters = self.grammar.affirmation_when_accented | self.grammar.cue_only_when_accented

    def may_be_among(self, words: Phrase) -> bool:
        """False if the words are sure to hold no cue that has a scope."""
        return self._with_scope.may_match(words)

    def hits(self, words: Phrase) -> dict[int, Hit]:
        """The cues among the words, by the index of their first word."""
        return {first: Hit(first, stop, *meaning) for first, stop, meaning in self._table.longest(words)}

    def precedes(self, group: str, words: Phrase, index: int) -> int:
        """The length of the group's longest phrase that ends just before the index, or 0."""
        lengths = range(min(_LONGEST_LOOKED_UP, index), 0, -1)
        return next((n for n in lengths if words[index - n : index] in self._looked_up[group]), 0)


def _without_numbers(phrase: Phrase) -> Phrase:
    """Its first words that stand together and match only themselves."""
    return tuple(takewhile("1".__ne__, dropwhile("1".__eq__, phrase))) if "1" in phrase else phrase


def _meaning(header: str, path: Path) -> _Meaning:
    group, comma, setting = (part.strip() for part in header.partition(","))
    reach = _REACH.fullmatch(setting)
    if comma and not (reach and group in _CUE_GROUPS):
        raise CantemistError(f"{path}: in [{header}], only cues have a reach, as in [negation after, reach 2].")
    settings = (int(reach[1]), bool(reach[2])) if reach else (None, False)
    rules = (Rule(*_CUE_GROUPS[group], *settings),) if group in _CUE_GROUPS else ()
    return rules, frozenset({group})


def _merged(earlier: _Meaning, later: _Meaning) -> _Meaning:
    """For a phrase in several groups. Of two reaches, the later holds."""
    rules = {(rule.category, rule.direction): rule for rule in earlier[0] + later[0]}
    return tuple(rules.values()), earlier[1] | later[1]
