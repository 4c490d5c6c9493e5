"""The function words of the language, by the groups of `grammar.txt`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import takewhile
from typing import Any

from cantemist_uima.lang.language import Language

Words = frozenset[str]
Endings = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Grammar:
    or_: Words
    and_: Words
    nor: Words
    not_: Words
    with_: Words
    in_: Words
    of: Words
    between: Words
    cause: Words
    bare_negation: Words
    preposition: Words
    relative_pronoun: Words
    affirmation_when_accented: Words
    cue_only_when_accented: Words
    copula: Words
    plural_copula: Words
    degree: Words
    including: Words
    participle_ending: Endings
    quality: Words
    article: Words
    before_a_noun: Words
    finding_verb: Words
    empty_word: Words
    announcing_word: Words
    adverb_ending: Endings
    granting_word: Words
    after_granting_word: Words
    test_word: Words
    change: Words
    extent: Words
    disease: Words
    recurrence: Words
    attribute: Words
    spread: Words
    proven: Words
    gerund_ending: Endings
    not_a_gerund: Words
    adjective_ending: Endings
    past_ending: Endings

    def is_gerund(self, word: str) -> bool:
        return word.endswith(self.gerund_ending) and word not in self.not_a_gerund

    def is_adjective(self, word: str) -> bool:
        return word.endswith(self.adjective_ending)

    def is_empty(self, word: str) -> bool:
        """Whether the word only leads up to a finding."""
        return word in self.empty_word or word in self.finding_verb or word.endswith(self.adverb_ending)

    def changes_topic(self, words: Sequence[str]) -> bool:
        """Whether the words after a mention turn to something else. "En el margen" only says where."""
        return any(map(self.is_other_topic, takewhile(lambda word: word not in self.in_, words)))

    def is_other_topic(self, word: str) -> bool:
        """Whether a result after the word is about it, as it is after "márgenes" or "p16"."""
        return word in self.attribute or (word[-1].isdigit() and word[0].isalpha())


def grammar_of(language: Language) -> Grammar:
    lists, words = language.lists("grammar"), dict[str, Any]()
    for name in (field.name for field in fields(Grammar)):
        group = lists[name.rstrip("_").replace("_", " ")].words()
        words[name] = tuple(group) if name.endswith("_ending") else group
    return Grammar(**words)
