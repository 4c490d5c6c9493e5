"""How far the text stays with another person, or with the patient's past."""

from cantemist_uima.annotators.context.cues import (
    BEFORE,
    COMPANION,
    END_OF_RELATIVE,
    HISTORICAL,
    LINK,
    LINK_BEFORE,
    NEW_FINDING,
    PATIENT_AGAIN,
    PRESENT_ILLNESS,
    SCOPE_END,
    Hit,
    Rule,
)
from cantemist_uima.annotators.context.reading import CLOSING, OPENING, Reading

_LONGEST_SCOPE, _LONGEST_HISTORY, _FURTHEST_LINK, _NEAREST_NAME = 80, 40, 7, 3


def person_scope(reading: Reading, person: Hit, rule: Rule) -> range:
    """Empty unless a word such as "con" or "fallecida" ties a finding to the person."""
    words, start = reading.words, person.stop
    # A phrase such as "antecedentes familiares" needs no link, and a verb after its findings is the patient's.
    is_phrase = person.stop - person.first > 1 and words[person.first] not in reading.grammar.article
    is_phrase &= words[person.stop - 1] != "."  # An abbreviation, such as "hna.", is one word.
    is_linked = is_phrase or bool(reading.cues.precedes(LINK_BEFORE, words, person.first))
    is_companion = not is_phrase and reading.cues.precedes(COMPANION, words, person.first)
    stop, depth, has_finding = start, 0, False
    while stop < min(start + (rule.reach or _LONGEST_SCOPE), len(words)):
        depth += (words[stop] in OPENING) - (words[stop] in CLOSING)
        if depth < 0 or reading.has(stop, PATIENT_AGAIN, PRESENT_ILLNESS, END_OF_RELATIVE):
            break
        if stop in reading.breaks and stop > start + 1:
            break
        if is_phrase and has_finding and not depth and _turns(reading, stop):
            break
        is_next_verb = words[stop - 1] == "," and words[stop] in reading.grammar.finding_verb
        if has_finding and is_next_verb and not reading.has(stop, LINK):
            break
        if not is_linked:
            if stop - start > _FURTHEST_LINK or (_is_loose_with(reading, stop) and not _is_subject(reading, person)):
                break
            is_linked = _links(reading, stop, start, bool(is_companion))
        has_finding |= stop in reading.name_starts
        stop += 1
    return range(start, stop if is_linked else start)


def _is_loose_with(reading: Reading, index: int) -> bool:
    """In "vive con su hija, con diagnóstico de…", the "con" after the comma is the patient's. Not so after an age."""
    is_with = reading.words[index] == "," and reading.word(index + 1) in reading.grammar.with_
    return is_with and not (reading.word(index - 1).isdigit() or reading.word(index - 2).isdigit())


def _is_subject(reading: Reading, person: Hit) -> bool:
    """Whether the person opens the sentence, as in "su hermana, con cáncer de mama, …"."""
    return all(word in reading.grammar.article for word in reading.words[: person.first])


def _links(reading: Reading, index: int, start: int, is_companion: bool) -> bool:
    if is_companion:
        pronoun = reading.words[start:index][-1:] if index - start <= _NEAREST_NAME else ()
        is_attached = not reading.grammar.relative_pronoun.isdisjoint(pronoun)
        return is_attached and reading.word(start) not in reading.grammar.of and reading.has(index, LINK)
    return reading.has(index, LINK) or (index in reading.name_starts and index - start < _NEAREST_NAME + 1)


def history_scope(reading: Reading, hit: Hit, rule: Rule) -> range:
    """A list of past illnesses runs on through its commas."""
    start = stop = hit.stop + (reading.word(hit.stop) == ":")
    depth = 0
    while stop < min(start + (rule.reach or _LONGEST_HISTORY), len(reading.words)):
        depth += (reading.words[stop] in OPENING) - (reading.words[stop] in CLOSING)
        is_new_history = reading.has(stop, f"{HISTORICAL} {BEFORE}")
        if depth < 0 or is_new_history or stop in reading.breaks or reading.has(stop, PRESENT_ILLNESS):
            break
        if stop not in reading.in_name and not depth and _turns(reading, stop):
            break
        stop += 1
    return range(start, stop)


def _turns(reading: Reading, index: int) -> bool:
    """Whether a new statement starts here."""
    word, grammar = reading.words[index], reading.grammar
    is_joined = reading.word(index - 1) == "," or reading.word(index - 1) in grammar.and_
    if reading.has(index, SCOPE_END) or reading.is_stop(index) or word in grammar.finding_verb:
        return True
    return grammar.is_gerund(word) or (is_joined and reading.has(index, NEW_FINDING))
