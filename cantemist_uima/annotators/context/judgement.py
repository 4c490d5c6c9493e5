"""Which of a sentence's scopes hold for a mention. To be inside a scope is not always to be denied."""

from collections.abc import Iterable

from cantemist_uima.annotators.context.cues import (
    CONDITION,
    DIFFERENTIAL,
    DOUBTS,
    GENERAL,
    HISTORICAL,
    HYPOTHETICAL,
    KNOWN_FINDING,
    NEGATION,
    NEXT_TO,
    PEOPLE,
    WITHIN,
    Rule,
)
from cantemist_uima.annotators.context.reading import CLOSING, OPENING, Reading
from cantemist_uima.annotators.context.scopes import Scope, listed_subjects

_FURTHEST_CUE_AFTER, _FURTHEST_PERSON_AFTER, _FURTHEST_GRANTING_WORD = 3, 6, 3


def holding(scopes: Iterable[Scope], mention: range, reading: Reading) -> list[Scope]:
    return [scope for scope in scopes if _holds(scope, mention, reading)]


def is_recurrence_denied(scopes: Iterable[Scope], mention: range, reading: Reading) -> bool:
    """A denied recurrence, as in "sin recidiva de melanoma", puts the tumour in the past."""
    return any(
        scope.rule.category == NEGATION and _granting_word(mention, scope, reading) in reading.grammar.recurrence
        for scope in scopes
    )


def is_only_the_place(scope: Scope, tumour: range, reading: Reading) -> bool:
    """In "sin necrosis en carcinoma ductal", the tumour is where something else is missing."""
    grammar, before = reading.grammar, tumour.start - 1
    is_after_in = before in scope.words and reading.words[before] in grammar.in_ and not scope.is_backward
    return scope.rule.category == NEGATION and is_after_in and reading.word(before - 1) not in grammar.change


def _holds(scope: Scope, mention: range, reading: Reading) -> bool:
    category = scope.rule.category
    if scope.cue and mention.start <= scope.cue.start and scope.cue.stop <= mention.stop:
        if category == CONDITION and scope.cue.start == mention.start:
            return True
        if category in DOUBTS:
            # "Adenocarcinoma de probable origen pulmonar" doubts only the origin.
            doubted = reading.words[scope.cue.stop : mention.stop][:3]
            return reading.grammar.attribute.isdisjoint(doubted)
        return category == NEGATION and scope.cue.start == mention.start
    if scope.rule.direction == WITHIN:
        return mention.start in scope.words
    if scope.is_backward:
        if mention[-1] in scope.words and _has_several_subjects(mention, scope, reading):
            return mention[-1] in listed_subjects(reading, scope.words.stop)
        return mention[-1] in scope.words and _is_about(mention, scope, reading)
    if mention.start not in scope.words:
        return False
    return category in PEOPLE or category == HISTORICAL or not _is_granted(mention, scope, reading)


def _has_several_subjects(mention: range, scope: Scope, reading: Reading) -> bool:
    """Whether a conjunction and a plural verb follow the mention, as in "carcinoma and lymphoma are absent"."""
    grammar, between = reading.grammar, reading.words[mention.stop : scope.words.stop]
    is_plural = not grammar.plural_copula.isdisjoint(reading.words[scope.words.stop : scope.cue.start + 1])
    return is_plural and not (grammar.and_ | grammar.or_).isdisjoint(between)


def _is_about(mention: range, scope: Scope, reading: Reading) -> bool:
    """Whether a cue after the mention is about it. In "carcinoma receptores negativos", it is not."""
    rule, grammar = scope.rule, reading.grammar
    between = [word for word in reading.words[mention.stop : scope.words.stop] if word not in grammar.copula]
    if between and between[0] in OPENING and between[-1] in CLOSING:
        between = []
    before = reading.words[max(scope.words.start, mention.start - 2) : mention.start]
    head = before[0] if len(before) == 2 and before[1] in grammar.of else None
    if len(between) > _reach(rule, is_looked_for=head in grammar.test_word):
        return False
    if rule.category in PEOPLE or rule.category == HISTORICAL:
        return True
    ends_in_topic = (
        len(mention) > 1 and rule.direction == NEXT_TO and grammar.is_other_topic(reading.words[mention[-1]])
    )
    # In "Tipo: melanoma Satelitosis: no", another field has begun.
    last = scope.words.stop - 1
    is_next_field = last >= mention.stop and reading.written[last].istitle() and reading.word(last + 1) == ":"
    return not (head in grammar.attribute or is_next_field or ends_in_topic or grammar.changes_topic(between))


def _reach(rule: Rule, is_looked_for: bool) -> int:
    if rule.reach is not None:
        return rule.reach
    if rule.category in PEOPLE:
        return _FURTHEST_PERSON_AFTER
    return 0 if rule.direction == NEXT_TO and not is_looked_for else _FURTHEST_CUE_AFTER


def _is_granted(mention: range, scope: Scope, reading: Reading) -> bool:
    """In "no se pudo resecar el tumor" and "sin recidiva de melanoma", the tumour is taken for granted."""
    if scope.cue and reading.has(scope.cue.start, DIFFERENTIAL):
        return False
    grammar, index = reading.grammar, mention.start - 1
    while reading.word(index) in grammar.before_a_noun or reading.word(index).isdigit():
        index -= 1
    if reading.words[mention.start] in grammar.disease and reading.word(index - 2) in grammar.extent:
        return False
    # "Se recomienda en el estadio III" speaks of any.
    if scope.rule.category == GENERAL and reading.word(index - 1) in grammar.in_:
        return False
    if index > scope.words.start and reading.has(index, KNOWN_FINDING):
        # "Se descarta así el linfoma" names what it denies, though "no se ve el tumor" does not.
        is_named = scope.cue and reading.words[scope.cue.start] not in grammar.bare_negation
        return not (is_named and all(map(grammar.is_empty, reading.words[scope.words.start : index])))
    is_supposed = scope.rule.category in (HYPOTHETICAL, CONDITION)
    is_cause = reading.word(index) in grammar.cause and index > scope.words.start
    return (is_cause and is_supposed) or bool(_granting_word(mention, scope, reading))


def _granting_word(mention: range, scope: Scope, reading: Reading) -> str | None:
    grammar, index = reading.grammar, mention.start - 1
    while reading.word(index) in grammar.article or reading.word(index) in grammar.before_a_noun:
        index -= 1
    if mention.start not in scope.words or reading.word(index) not in grammar.after_granting_word:
        return None
    for word in reversed(reading.words[max(scope.words.start, index - _FURTHEST_GRANTING_WORD) : max(index, 0)]):
        if word in grammar.granting_word:
            return word
        if word in grammar.preposition or grammar.is_empty(word) or not word.isalpha():
            break
    return None
