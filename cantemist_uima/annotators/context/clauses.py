"""How far a negation or a doubt reaches after its cue: to the end of its clause, through any list."""

from cantemist_uima.annotators.context.cues import (
    ALTERNATIVES,
    BEFORE,
    CLAUSE_START,
    DIFFERENTIAL,
    FAMILY,
    NEGATED_SUBJECT,
    NEGATION,
    NEW_FINDING,
    OPENS_LIST,
    PRESENT_ILLNESS,
    SCOPE_END,
    UNCERTAINTY,
    Hit,
    Rule,
)
from cantemist_uima.annotators.context.reading import CLOSING, OPENING, Reading

_LONGEST_SCOPE, _LONGEST_LIST_ITEM, _LONGEST_BRACKET, _LONGEST_LEAD_IN = 30, 6, 15, 9
_DENIES, _DOUBTS = f"{NEGATION} {BEFORE}", f"{UNCERTAINTY} {BEFORE}"
_OPENS_CLAUSE = (CLAUSE_START, SCOPE_END, _DENIES, _DOUBTS, f"{FAMILY} {BEFORE}")
_OPENS_ASIDE = (SCOPE_END, NEW_FINDING)


def forward_scope(reading: Reading, hit: Hit, rule: Rule) -> range:
    start = index = start_of_list(reading, hit) or hit.stop + (reading.word(hit.stop) == ":")
    if _denies_an_adjective(reading, hit):
        return range(start, start + 1)
    limit = min(start + (_LONGEST_SCOPE if rule.reach is None else rule.reach), len(reading.words))
    # Until a word names something, the cue is still incomplete: "no se observan signos de".
    has_content = False
    while index < limit:
        if index not in reading.in_name:
            if reading.words[index] in OPENING and (resume := _past_bracket(reading, index, has_content)):
                index = resume
                continue
            if not has_content and (resume := past_aside(reading, index)):
                index = resume
                continue
            if (index in reading.breaks and has_content) or _ends_at(reading, index, hit, rule, has_content):
                break
        stop = reading.hits[index].stop if index in reading.hits else index + 1
        if not (has_content or reading.has(index, NEW_FINDING)):
            has_content = not all(is_empty(reading, i) for i in range(index, stop))
        index = stop
    return range(start, index)


def start_of_list(reading: Reading, hit: Hit) -> int | None:
    """Words may stand between a differential diagnosis and its list, as in "amplio, que abarca"."""
    if DIFFERENTIAL not in hit.groups or reading.cues.precedes(OPENS_LIST, reading.words, hit.stop):
        return None
    for index in range(hit.stop, min(hit.stop + _LONGEST_LEAD_IN, len(reading.words))):
        if index in reading.in_name or index in reading.breaks or reading.has(index, SCOPE_END, PRESENT_ILLNESS):
            break
        if reading.cues.precedes(OPENS_LIST, reading.words, index + 1):
            return index + 1 + (reading.word(index + 1) == ":")
    return None


def is_empty(reading: Reading, index: int) -> bool:
    word = reading.words[index]
    return index not in reading.name_starts and (word == ":" or reading.grammar.is_empty(word))


def _denies_an_adjective(reading: Reading, hit: Hit) -> bool:
    """As in "lesión no ulcerada de melanoma"."""
    grammar, following = reading.grammar, reading.word(hit.stop)
    return (
        hit.stop - hit.first == 1
        and reading.word(hit.first) in grammar.not_
        and reading.word(hit.first - 1).isalnum()
        and grammar.is_adjective(following)
        and not grammar.is_empty(following)
        and reading.word(hit.stop + 1) not in grammar.or_
    )


def past_aside(reading: Reading, comma: int) -> int | None:
    """Where the scope goes on in "no se ven, en la gammagrafía, metástasis"."""
    if reading.word(comma) != ",":
        return None
    first, aside = reading.word(comma + 1), reading.words[comma + 1 : comma + _LONGEST_LIST_ITEM + 2]
    if first in reading.grammar.of:
        return comma + 1
    is_phrase = first in reading.grammar.preposition or first in reading.grammar.including
    if "," not in aside or not (is_phrase or reading.has(comma + 1, *_OPENS_ASIDE)):
        return None
    resume = comma + aside.index(",") + 2
    # "No se ve, sin embargo, hay metástasis" starts anew.
    starts_anew = _starts_clause(reading, resume) and reading.word(resume) not in reading.grammar.article
    return resume if reading.name_starts.isdisjoint(range(comma, resume)) and not starts_anew else None


def _past_bracket(reading: Reading, opening: int, has_content: bool) -> int | None:
    """Where the scope goes on, if the bracket only interrupts it or names what it denies."""
    inside = range(opening + 1, min(opening + _LONGEST_BRACKET, len(reading.words)))
    closing = next((index for index in inside if reading.words[index] in CLOSING), None)
    if closing is None or any(reading.has(index, SCOPE_END) for index in range(opening, closing)):
        return None
    grammar, following = reading.grammar, reading.word(closing + 1)
    goes_on = following in grammar.of or following in grammar.or_ or grammar.is_empty(following)
    renames = opening in reading.name_stops and opening + 1 in reading.name_starts
    is_before_name = closing + 1 in reading.name_starts and not has_content
    return closing + 1 if renames or is_before_name or (goes_on and following not in grammar.finding_verb) else None


def _ends_at(reading: Reading, index: int, hit: Hit, rule: Rule, has_content: bool) -> bool:
    grammar, word = reading.grammar, reading.words[index]
    if DIFFERENTIAL in hit.groups and (word in (*OPENING, *CLOSING) or word in grammar.and_ | grammar.with_):
        return False
    is_denial, is_subject = rule.category == NEGATION, NEGATED_SUBJECT in hit.groups
    if word.isalpha() and index not in reading.hits and word not in grammar.and_:
        return has_content and not is_subject and _starts_statement(reading, index, is_denial)
    # "Sin A ni B" joins its items with "ni", so an "y" after it starts something affirmed.
    is_bare = is_denial and reading.word(hit.first) in grammar.bare_negation
    takes_and = ALTERNATIVES in hit.groups or (is_denial and not is_bare and not is_subject)
    if word == "," and DIFFERENTIAL in hit.groups:
        return _starts_clause(reading, index + 1) and index + 2 not in reading.name_starts
    if word == "," and reading.word(index + 1) in grammar.including:
        return False
    if word == ",":
        # "Efectos adversos: A, B, C." needs no conjunction to be a list.
        is_announced = ALTERNATIVES in hit.groups and ":" in reading.words[hit.stop - 1 : hit.stop + 1]
        return not (reading.is_in_number(index) or _list_goes_on(reading, index, takes_and, is_bare, is_announced))
    if word in grammar.and_:
        is_between = not grammar.between.isdisjoint(reading.words[hit.first : index])
        is_name_next = index + 1 in reading.name_starts and not is_subject
        # As in "negativa para displasia y para malignidad".
        if reading.word(index + 1) == reading.words[hit.stop - 1] and index + 2 in reading.name_starts:
            return False
        if rule.category == UNCERTAINTY and not takes_and and _is_affirmed_next(reading, index):
            return True
        is_listed = takes_and or is_between or (is_name_next and not is_bare) or _joins_names(reading, index, hit)
        return not is_listed or _starts_clause(reading, index + 1)
    if word == ":" and not has_content:
        return False
    if word in OPENING or word in CLOSING or reading.is_stop(index):
        return True
    if reading.has(index, SCOPE_END):
        # "Confirma" ends a scope, but not in "ninguna biopsia confirma".
        return not (is_subject and word in grammar.finding_verb)
    if not is_denial and reading.has(index, _DENIES):
        return index > hit.stop and not (word in grammar.nor and ALTERNATIVES in hit.groups)
    # "La ausencia de fiebre no excluye un linfoma"
    if is_denial and word in grammar.bare_negation and word not in grammar.nor and reading.has(index, _DOUBTS):
        return True
    return has_content and not is_subject and _starts_statement(reading, index, is_denial)


def _starts_statement(reading: Reading, index: int, is_denial: bool) -> bool:
    grammar, word = reading.grammar, reading.words[index]
    if word in grammar.relative_pronoun:
        # A denial takes in "imágenes que sugieran metástasis", but not "sin hábitos tóxicos que presenta un linfoma".
        return reading.has(index, PRESENT_ILLNESS) or (not is_denial and reading.word(index - 1) not in grammar.of)
    if word in grammar.finding_verb:
        return not _is_in_relative_clause(reading, index)
    is_gerund_clause = grammar.is_gerund(word) and reading.word(index - 1) not in grammar.copula
    return is_gerund_clause or reading.has(index, NEW_FINDING, PRESENT_ILLNESS)


def _joins_names(reading: Reading, conjunction: int, hit: Hit) -> bool:
    """As in "sin evidencia de carcinoma y melanoma"."""
    has_lead = hit.stop not in reading.name_starts and reading.grammar.is_empty(reading.word(hit.stop))
    return has_lead and conjunction in reading.name_stops and conjunction + 1 in reading.name_starts


def _is_affirmed_next(reading: Reading, conjunction: int) -> bool:
    """As in "sugestivas de metástasis y metástasis óseas" and "posible neumonía y metástasis conocidas"."""
    following = reading.words[conjunction + 1 : conjunction + 5]
    return following[:1] == (reading.words[conjunction - 1],) or not reading.grammar.proven.isdisjoint(following)


def _is_in_relative_clause(reading: Reading, verb: int) -> bool:
    before = reading.words[max(verb - 2, 0) : verb]
    return not (reading.grammar.relative_pronoun.isdisjoint(before) and reading.grammar.or_.isdisjoint(before))


def _starts_clause(reading: Reading, index: int) -> bool:
    word, grammar = reading.word(index), reading.grammar
    if not word or (reading.has(index, *_OPENS_CLAUSE) and word not in grammar.nor):
        return True
    if word in grammar.copula or word in grammar.finding_verb:
        return True
    return grammar.is_gerund(word) or (word[-1] in grammar.past_ending and reading.is_accented(index))


def _list_goes_on(reading: Reading, comma: int, takes_and: bool, is_bare: bool, is_announced: bool) -> bool:
    """A comma stays in the scope if short items lead from it to the list's last conjunction, or only names follow."""
    grammar, item_start, length = reading.grammar, comma + 1, 0
    only_names = comma in reading.name_stops
    for index in range(comma + 1, min(comma + _LONGEST_SCOPE, len(reading.words))):
        word = reading.words[index]
        if index in reading.in_name:
            continue
        if word in grammar.or_:
            return True
        if word in grammar.and_ and (takes_and or (only_names and index + 1 in reading.name_starts)):
            return not _starts_clause(reading, index + 1)
        if reading.is_stop(index) or index in reading.breaks:
            break
        if (index == item_start and _starts_clause(reading, index)) or reading.has(index, _DENIES):
            return False
        if length >= _LONGEST_LIST_ITEM:
            return False
        item_start, length = (index + 1, 0) if word == "," else (item_start, length + 1)
        only_names &= word == "," or index in reading.name_starts
    return is_announced or (only_names and not is_bare)
