"""The words that each cue of a sentence governs."""

from collections.abc import Iterator
from typing import NamedTuple

from cantemist_uima.annotators.context.clauses import forward_scope, past_aside, start_of_list
from cantemist_uima.annotators.context.cues import (
    AFTER,
    ALONE,
    ALTERNATIVES,
    AROUND,
    BEFORE,
    BETWEEN,
    COMPANION,
    DOUBTS,
    HISTORICAL,
    KNOWN_FINDING,
    NEGATION,
    NEXT_TO,
    OWNER,
    PEOPLE,
    SCOPE_END,
    UNCERTAINTY,
    WITHIN,
    Hit,
    Rule,
)
from cantemist_uima.annotators.context.people import history_scope, person_scope
from cantemist_uima.annotators.context.reading import CLOSING, OPENING, Reading

_LONGEST_BACKWARD, _LONGEST_CLAUSE = 6, 30
_OF_WHOM_OR_WHEN = PEOPLE | {HISTORICAL}
_OPENS_SCOPE = frozenset(':"«<“')


class Scope(NamedTuple):
    rule: Rule
    #: Empty where the cue stands above a list, and so in another sentence.
    cue: range
    words: range

    @property
    def is_backward(self) -> bool:
        return self.words.start < self.cue.start


def scopes(reading: Reading) -> list[Scope]:
    found = [scope for hit in reading.hits.values() if hit.rules for scope in _scopes_of(reading, hit) if scope.words]
    spread = reading.grammar.spread
    found = [s for s in found if not (s.rule.of_spread and spread.isdisjoint(map(reading.word, s.words)))]
    # The "ni" of "no se descarta A ni B" carries the doubt on.
    if doubts := [s for s in found if s.rule.category in DOUBTS and reading.has(s.cue.start, ALTERNATIVES)]:
        doubted = {index for scope in doubts for index in scope.words if reading.word(index) in reading.grammar.nor}
        found = [scope for scope in found if scope.cue.start not in doubted]
    # "Sin antecedentes familiares, presenta…" says nothing of a relative beyond the denial.
    if any(scope.rule.category in _OF_WHOM_OR_WHEN for scope in found):
        denied = {index: s.words.stop for s in found if s.rule.category == NEGATION for index in s.words}
        for position, scope in enumerate(found):
            if scope.rule.category in _OF_WHOM_OR_WHEN and scope.cue.start in denied:
                stop = min(scope.words.stop, denied[scope.cue.start])
                found[position] = scope._replace(words=range(scope.words.start, stop))
    return [scope for scope in found if scope.words]


def first_reached(reading: Reading) -> int:
    """No cue or scope of the sentence starts before this word, whatever its names are."""
    cues = [hit for hit in reading.hits.values() if hit.rules]
    for hit in cues:
        before = reading.word(hit.first - 1)
        may_look_back = any(rule.direction != BEFORE or rule.category in PEOPLE for rule in hit.rules)
        if may_look_back or before == ":" or before in reading.grammar.copula:
            return 0
    return cues[0].first if cues else len(reading.words)


def scope_from(reading: Reading, hit: Hit, rule: Rule) -> range:
    """The words after a cue that it governs."""
    if rule.category in PEOPLE:
        return person_scope(reading, hit, rule)
    return history_scope(reading, hit, rule) if rule.category == HISTORICAL else forward_scope(reading, hit, rule)


def _scopes_of(reading: Reading, hit: Hit) -> Iterator[Scope]:
    cue = range(hit.first, hit.stop)
    if reading.word(hit.stop) == "." and not reading.is_stop(hit.stop):
        hit = hit._replace(stop=hit.stop + 1)
    by_category: dict[str, dict[str, Rule]] = {}
    for listed in hit.rules:
        by_category.setdefault(listed.category, {})[listed.direction] = listed
    for category, rules in by_category.items():
        # As in "linfoma no Hodgkin".
        if category == NEGATION and hit.first in reading.in_name:
            continue
        is_between = hit.first in reading.name_stops and hit.stop in reading.name_starts
        if rule := rules.get(AROUND) or (rules.get(BETWEEN) if is_between else None):
            yield Scope(rule, cue, _backward(reading, hit.first, rule))
            yield Scope(rule, cue, scope_from(reading, hit, rule))
        elif rule := rules.get(WITHIN):
            yield Scope(rule, cue, _clause(reading, hit))
        elif category in PEOPLE and (rule := rules.get(BEFORE)):
            yield Scope(rule, cue, scope_from(reading, hit, rule))
            yield Scope(rule, cue, _owned(reading, hit, rule))
        else:
            yield from _on_either_side(reading, hit, cue, rules)


def _on_either_side(reading: Reading, hit: Hit, cue: range, rules: dict[str, Rule]) -> Iterator[Scope]:
    ahead = rules.get(BEFORE) or rules.get(ALONE)
    behind = rules.get(AFTER) or rules.get(NEXT_TO) or rules.get(ALONE)
    following = reading.word(hit.stop)
    if ahead and ahead.category == NEGATION and _denies_its_subject(reading, hit):
        yield Scope(ahead._replace(direction=NEXT_TO), cue, _backward(reading, hit.first, ahead))
    if ahead and _has_words_after(reading, hit):
        # In "linfoma descartado por biopsia", what follows the cue only says how or where.
        is_completed = (
            behind and following in reading.grammar.preposition and (behind.direction != ALONE or len(cue) > 1)
        )
        before = _backward(reading, hit.first, behind) if behind and is_completed else range(0)
        if behind and before:
            yield Scope(behind, cue, before)
        if not (behind and before) or behind.direction == ALONE or following in reading.grammar.of:
            yield Scope(ahead, cue, scope_from(reading, hit, ahead))
    elif rule := behind or (ahead if reading.word(hit.first - 1) == ":" else None):
        yield Scope(rule, cue, _backward(reading, hit.first, rule))


def _denies_its_subject(reading: Reading, hit: Hit) -> bool:
    """As in "carcinoma is not represented", but not "the carcinoma is not …" or "carcinoma is not encapsulated"."""
    grammar, verb, predicate = reading.grammar, hit.first - 1, reading.word(hit.stop)
    if hit.stop != hit.first + 1 or reading.word(verb) not in grammar.copula or verb not in reading.name_stops:
        return False
    start = max((at for at in reading.name_starts if at < verb), default=0)
    is_known = any(reading.has(at, KNOWN_FINDING) for at in range(start - 2, start))
    return predicate.endswith(grammar.participle_ending) and predicate not in grammar.quality and not is_known


def _has_words_after(reading: Reading, hit: Hit) -> bool:
    following = reading.word(hit.stop)
    if not following or hit.stop in reading.breaks:
        return False
    is_answer = reading.word(hit.first - 1) == ":" and reading.words[hit.first] in reading.grammar.not_
    if is_answer and reading.written[hit.stop].istitle() and ":" in reading.words[hit.stop : hit.stop + 5]:
        return False
    if following in OPENING:
        rest = range(hit.stop, min(hit.stop + _LONGEST_CLAUSE, len(reading.words)))
        return any(reading.words[index] in CLOSING and index + 1 in reading.name_starts for index in rest)
    if following == "," and start_of_list(reading, hit):
        return True
    if following == ",":
        # "Biopsia:" heads a statement, where "Necrosis:" asks a question.
        is_whole = is_answer and not reading.cues.layout.names_tissue(" ".join(reading.written[: hit.first][-6:]))
        return not is_whole and hit.stop - hit.first > 1 and bool(past_aside(reading, hit.stop))
    return following[0].isalnum() or following in _OPENS_SCOPE or (following == "-" and not reading.gap(hit.stop))


def _backward(reading: Reading, stop: int, rule: Rule) -> range:
    grammar, cue = reading.grammar, stop
    while (word := reading.word(stop - 1)) in grammar.copula or word in OPENING or word == ":":
        stop -= 1
    if not grammar.plural_copula.isdisjoint(reading.words[stop : cue + 1]) and (
        listed := listed_subjects(reading, stop)
    ):
        return listed
    if reading.word(stop) in grammar.copula:
        stop = _before_relative_clause(reading, stop)
    # "Linfoma en 2005, en remisión" and "linfoma, a descartar"
    stop -= word == "," and rule.direction == AFTER and rule.category in (HISTORICAL, UNCERTAINTY)
    start, counted = _before_bracket(reading, stop, has_verb=stop < cue and reading.words[stop].isalpha()), 0
    while start > 0 and counted < max(_LONGEST_BACKWARD, (rule.reach or 0) + 1) and start not in reading.breaks:
        if start - 1 not in reading.in_name:
            if _parts_clauses(reading, start - 1) or reading.words[start - 1] in grammar.with_:
                break
            counted += 1
        start -= 1
    return range(start, stop)


def listed_subjects(reading: Reading, verb: int) -> range:
    """The list in "carcinoma, lymphoma and melanoma are absent". With commas, it must end in a name."""
    start, grammar = verb, reading.grammar
    while start > max(verb - _LONGEST_CLAUSE, 0) and start not in reading.breaks:
        word = reading.words[start - 1]
        is_edge = (word != "," and _parts_clauses(reading, start - 1)) or word in grammar.with_
        if start - 1 not in reading.in_name and (is_edge or _is_topic(reading, start - 1)):
            break
        start -= 1
    words = set(reading.words[start:verb])
    if words.isdisjoint(grammar.and_ | grammar.or_) or not words.isdisjoint(grammar.copula | grammar.finding_verb):
        return range(0)
    return range(start, verb) if verb in reading.name_stops or "," not in words else range(0)


def _is_topic(reading: Reading, index: int) -> bool:
    """The "grade" of "high-grade dysplasia" is none."""
    is_modifier = reading.word(index - 1) in reading.grammar.degree
    return reading.grammar.is_other_topic(reading.words[index]) and not is_modifier


def _before_bracket(reading: Reading, stop: int, has_verb: bool) -> int:
    """Where the bracket opens in "carcinoma in situ (CIS) is absent". With no verb, it must only rename the tumour."""
    if reading.word(stop - 1) not in CLOSING:
        return stop
    before = range(stop - 2, max(stop - _LONGEST_CLAUSE, 0), -1)
    opening = next((at for at in before if reading.words[at] in OPENING), stop)
    renames = opening + 1 in reading.name_starts and stop - 1 in reading.name_stops
    return opening if opening in reading.name_stops and (has_verb or renames) else stop


def _before_relative_clause(reading: Reading, verb: int) -> int:
    """Where the subject ends in "carcinoma, which may arise here, is not present"."""
    if reading.word(verb - 1) != ",":
        return verb
    commas = (at for at in range(verb - 2, max(verb - _LONGEST_CLAUSE, 0), -1) if reading.words[at] == ",")
    comma = next(commas, None)
    return comma if comma and reading.words[comma + 1] in reading.grammar.relative_pronoun else verb


def _owned(reading: Reading, person: Hit, rule: Rule) -> range:
    """The finding before a person, as in "melanoma en su padre" or "melanoma (padre)"."""
    first = person.first
    while reading.word(first - 1) in reading.grammar.and_ and reading.has(first - 2, f"{rule.category} {BEFORE}"):
        first -= 2
    owner = reading.cues.precedes(OWNER, reading.words, first)
    stands_alone = reading.word(first - 1) in (*OPENING, ":") and not person_scope(reading, person, rule)
    if reading.cues.precedes(COMPANION, reading.words, first) or not (owner or stands_alone):
        return range(0)
    return _backward(reading, first - owner, rule)


def _clause(reading: Reading, hit: Hit) -> range:
    def is_edge(index: int) -> bool:
        is_relative = reading.words[index] in reading.grammar.relative_pronoun
        return index not in reading.in_name and (is_relative or _parts_clauses(reading, index))

    before = range(hit.first - 1, max(hit.first - _LONGEST_CLAUSE, -1), -1)
    after = range(hit.stop, min(hit.stop + _LONGEST_CLAUSE, len(reading.words)))
    return range(next(filter(is_edge, before), before.stop) + 1, next(filter(is_edge, after), after.stop))


def _parts_clauses(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    is_comma = word == "," and not reading.is_in_number(index)
    return is_comma or word in OPENING or word in CLOSING or reading.is_stop(index) or reading.has(index, SCOPE_END)
