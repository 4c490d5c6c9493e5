"""Reads how many lymph nodes a clause says were examined, and how many were involved."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cantemist_uima.annotators.extent.nodes.states import node_state
from cantemist_uima.annotators.extent.terms import Clause, Kind, Term, is_spelt_out, kinds_of, term_at, terms_before
from cantemist_uima.annotators.extent.verdicts import is_denied, is_doubted

_MOST_NODES = 150
_SEPARATORS = (Kind.COMMA, Kind.SEMICOLON, Kind.COLON)
_OF_NODES = (Kind.NODE, Kind.STATION, Kind.NUMBERED, Kind.METASTASIS, Kind.INVOLVED, Kind.CLEAR, Kind.TUMOUR)
#: A clause with one of these may count nodes without naming them.
_IMPLYING_NODES = (Kind.COUNT, Kind.FEATURE)
_ADJECTIVES = (Kind.STATION, Kind.SIDE, Kind.EXAMINED, Kind.CLEAR, Kind.INVOLVED, Kind.METASTASIS)


class Count(NamedTuple):
    positive: int | None
    examined: int | None
    #: The places of its first and last terms.
    first: int
    last: int
    #: Given by a form's labels, as in "Number examined: 12".
    is_form: bool = False

    @classmethod
    def of_fraction(cls, terms: Sequence[Term], place: int) -> "Count":
        positive, examined = map(int, terms[place].value.split("/"))
        return cls(positive, examined, place, place)


def counts_in(clause: Clause, is_about_nodes: bool) -> list[Count]:
    """`is_about_nodes` tells that the clause, its heading or the clause before names them."""
    if not is_about_nodes and clause.kinds.isdisjoint(_IMPLYING_NODES):
        return []
    terms, kinds = clause.terms, clause.kinds
    pairs = list(_pairs(terms, is_about_nodes))
    if not pairs and is_about_nodes and Kind.INVOLVED in kinds and Kind.CLEAR in kinds:
        pairs = _split(terms)
    if Kind.COLON in kinds and (form := list(_form(terms, is_about_nodes))):
        return pairs or form
    plain = [
        one
        for one in _plain(terms, is_about_nodes)
        if not any(_is_same_statement(terms, one, pair) for pair in pairs) and not (pairs and one.positive is None)
    ]
    return sorted([*pairs, *plain], key=lambda one: one.first)


def own_terms(terms: Sequence[Term], counts: Sequence[Count]) -> Iterator[list[Term]]:
    """The words about each count. Between two counts a semicolon, a comma or an "and" parts them."""
    partings = [_parting(terms, one.last + 1, other.first) for one, other in pairwise(counts)]
    for count, start, stop in zip(counts, [0, *partings], [*partings, len(terms)], strict=False):
        # In "1 of 5 iliac nodes, and the aortic nodes free" the second nodes are others.
        nodes = [place for place in range(count.first, stop) if terms[place].kind == Kind.NODE]
        end = _parting(terms, nodes[0], nodes[1]) if len(nodes) > 1 else stop
        yield [*terms[start : count.first], *terms[count.first + 1 : end]]


def _parting(terms: Sequence[Term], start: int, stop: int) -> int:
    marks = (Kind.SEMICOLON, Kind.COMMA, Kind.AND)
    return next((place for mark in marks for place in range(start, stop) if terms[place].kind == mark), stop)


def _is_same_statement(terms: Sequence[Term], plain: Count, pair: Count) -> bool:
    between = terms[min(plain.first, pair.first) : max(plain.first, pair.first)]
    is_apart = any(term.kind in (Kind.SEMICOLON, Kind.AND) for term in between)
    return not is_apart or int(terms[plain.first].value) in pair[:2]


def _is_count(terms: Sequence[Term], place: int) -> bool:
    term = terms[place]
    if term.kind != Kind.NUMBER or not term.value.isdigit() or int(term.value) > _MOST_NODES:
        return False
    return is_spelt_out(term) or bool(term.gap) or term_at(terms, place - 1).kind not in (Kind.NUMBERED, Kind.SCORE)


def _pairs(terms: Sequence[Term], is_about_nodes: bool) -> Iterator[Count]:
    """Such as "2/15" and "two of fifteen nodes". A clause that has both forms says one thing twice."""
    found: list[Count] = []
    for place, term in enumerate(terms):
        pair = None
        if term.kind == Kind.FRACTION:
            pair = _fraction(terms, place)
        elif term.kind == Kind.NUMBER and place > 1:
            pair = _worded_pair(terms, place - 1)
        if pair and _is_of_nodes(terms, pair, is_about_nodes):
            if found and _is_echo(found[-1], pair):
                found.pop()
            found.append(pair)
    for index, pair in enumerate(found):
        start = found[index - 1].last + 1 if index else 0
        stop = found[index + 1].first if index + 1 < len(found) else len(terms)
        yield _as_meant(terms, pair, start, stop)


def _is_echo(first: Count, second: Count) -> bool:
    is_worded, is_fraction = first.first < first.last, second.first == second.last
    return is_worded and (first.last >= second.first - 2 or (is_fraction and first[:2] == second[:2]))


def _fraction(terms: Sequence[Term], place: int) -> Count | None:
    """More involved than examined is kept only beside "nodes", for the checks to flag."""
    positive, examined = map(int, terms[place].value.split("/"))
    is_count = 0 < examined <= _MOST_NODES and (positive <= examined or _adjoins_node(terms, place))
    return Count.of_fraction(terms, place) if is_count else None


def _worded_pair(terms: Sequence[Term], of: int) -> Count | None:
    """As in "4 de 21", "four nodes out of 21", "3 positive of 9" and "none of 12"."""
    whole = terms[of + 1]
    if not (terms[of].adjoins(Kind.OF) and whole.gap <= 1 and _is_count(terms, of + 1)):
        return None
    first = of - 1
    if terms[first].kind == Kind.CLEAR:
        return Count(0, int(whole.value), first, of + 1) if terms[first].value == "-" else None
    while first > max(of - 5, 0) and terms[first].kind in (Kind.NODE, Kind.WITH, *_ADJECTIVES):
        first -= 1
    # In "un total de 15" the first word is an article.
    is_pair = _is_count(terms, first) and terms[first + 1].kind != Kind.EXAMINED and whole.value != "0"
    return Count(int(terms[first].value), int(whole.value), first, of + 1) if is_pair else None


def _adjoins_node(terms: Sequence[Term], last: int) -> bool:
    for term in terms[last + 1 : last + 6]:
        if term.kind == Kind.NODE:
            return term.gap < 4 and term.value != "dissection"
        if term.gap > 3 or (term.kind not in _ADJECTIVES and term.value != "level"):
            break
    return False


def _is_of_nodes(terms: Sequence[Term], pair: Count, is_about_nodes: bool) -> bool:
    """Not a score, nor cores or slides, nor the nodes whose capsule is broken."""
    is_worded, after = pair.first < pair.last, term_at(terms, pair.last + 1)
    is_of_other = after.adjoins(Kind.OTHER, Kind.SCORE) or (after.value == "part" and not after.gap)
    for place in range(pair.first - 1, max(pair.first - 5, -1), -1):
        if is_worded and terms[place].value in ("extranodal", "extracapsular"):
            # A prostate has a capsule too.
            may_be_nodes = is_about_nodes or terms[place].value == "extranodal"
            return may_be_nodes and not is_of_other and is_denied(terms, place)
        if terms[place].kind in (Kind.NODE, Kind.METASTASIS, Kind.COMMA):
            break
    if _adjoins_node(terms, pair.last):
        return True
    before = kinds_of(terms_before(terms, pair.first, 4))
    is_score = Kind.NODE not in before and not before.isdisjoint((Kind.SCORE, Kind.MEASUREMENT))
    is_size = is_worded and after.adjoins(Kind.LENGTH)
    is_explained = pair.first < 4 or not kinds_of(terms[max(pair.first - 8, 0) : pair.last + 4]).isdisjoint(_OF_NODES)
    return is_about_nodes and is_explained and not (is_score or is_of_other or is_size)


def _as_meant(terms: Sequence[Term], pair: Count, start: int, stop: int) -> Count:
    """There is no involved node in "12/12 negative", nor in "1/2 with isolated tumour cells"."""
    after = terms[pair.last + 1 : stop]
    end = next((place for place, term in enumerate(after) if term.kind in (Kind.COMMA, Kind.SEMICOLON, Kind.AND)), None)
    before = terms[start : pair.first]
    metastases = {term.value for term in (*before, *after[:end]) if term.kind == Kind.METASTASIS}
    states = [state[0] for state in (node_state(after[:end]), node_state(_lead(before))) if state]
    is_clear = states and not any(states) and pair.positive == pair.examined
    return pair._replace(positive=0) if is_clear or metastases == {"isolated"} else pair


def _form(terms: Sequence[Term], is_about_nodes: bool) -> Iterator[Count]:
    """Each "label: number" whose label tells of examined or of involved nodes."""
    start = 0
    for place, term in enumerate(terms[:-1]):
        if term.kind not in _SEPARATORS:
            continue
        label, start, answer = terms[start:place], place + 1, terms[place + 1]
        kinds = {one.kind for one in label}
        is_none = answer.kind == Kind.CLEAR and Kind.COUNT in kinds
        if term.kind != Kind.COLON or answer.gap or not (is_none or _is_count(terms, place + 1)):
            continue
        is_of_nodes = Kind.NODE in kinds or ((is_about_nodes or Kind.COUNT in kinds) and not term.gap)
        is_of_other = kinds & {Kind.FEATURE, Kind.SIZE, Kind.MARGIN, Kind.OTHER, Kind.DENIAL, Kind.NUMBERED, Kind.SCORE}
        if not is_of_nodes or is_of_other or any(one.value == "isolated" for one in label):
            continue
        number, first = 0 if is_none else int(answer.value), place - len(label)
        if kinds & {Kind.INVOLVED, Kind.METASTASIS} or {Kind.WITH, Kind.TUMOUR} <= kinds:
            yield Count(number, None, first, place + 1, is_form=True)
        elif Kind.EXAMINED in kinds or {Kind.COUNT, Kind.NODE} <= kinds:
            yield Count(None, number, first, place + 1, is_form=True)


def _plain(terms: Sequence[Term], is_about_nodes: bool) -> Iterator[Count]:
    """Such as "six nodes, all free", "nodes: six, with hyperplasia" and "two of them with metastasis"."""
    numbers = [place for place, term in enumerate(terms) if term.kind == Kind.NUMBER]
    places = [at for at in numbers if _is_count(terms, at) and _counts_nodes(terms, at, is_about_nodes)]
    for index, place in enumerate(places):
        start = places[index - 1] + 1 if index else 0
        stop = places[index + 1] if index + 1 < len(places) else len(terms)
        is_subset = any(term.kind == Kind.OF_THEM for term in terms[max(place - 1, 0) : place + 2])
        first = place + 1 + (is_subset and terms[place - 1].kind != Kind.OF_THEM)
        if is_doubted(terms, place) or any(term.kind == Kind.HEDGE for term in terms[place + 1 : place + 3]):
            continue
        after, before = node_state(terms[first:stop]), node_state(_lead(terms[start:place]))
        if after and sum(term.gap + 1 for term in terms[first : first + after[1]]) > (9 if after[0] else 14):
            after = None
        state = before if before and before[0] else after or before
        if state is None and (shared := node_state(terms[stop:])) and not shared[0]:
            state = shared  # As in "two hilar and three mediastinal nodes are negative".
        number = int(terms[place].value)
        last = first + after[1] if after and state is after else min(place + 1, len(terms) - 1)
        if state and state[0]:
            yield Count(number, None, place, last)
        elif not is_subset:
            yield Count(0 if state else None, number, place, last)


def _lead(terms: Sequence[Term]) -> Sequence[Term]:
    """The words that lead up to a count, as in "no tumour in" or "metástasis en"."""
    breaks = (*_SEPARATORS, Kind.AND, Kind.BUT, Kind.WITH)
    return terms[max((place + 1 for place, term in enumerate(terms) if term.kind in breaks), default=0) :]


def _counts_nodes(terms: Sequence[Term], place: int, is_about_nodes: bool) -> bool:
    number, before, after = terms[place], term_at(terms, place - 1), term_at(terms, place + 1)
    # A checklist defines N1 as "metastasis in 1 to 3 nodes".
    if (before.kind in (Kind.NUMBER, Kind.COMPARISON) and number.gap < 2) or after.adjoins(
        Kind.NUMBER, Kind.OF, within=1
    ):
        return False
    if _adjoins_node(terms, place):
        return True
    if after.adjoins(Kind.OF_THEM, Kind.INVOLVED) or before.kind == Kind.OF_THEM:
        return is_about_nodes
    if before.kind in (Kind.SIDE, Kind.STATION) and number.end - number.begin == len(f"({number.value})"):
        return is_about_nodes and number.gap < 2 and any(term.value == "several" for term in terms)
    if number.gap or Kind.NODE not in kinds_of(terms[:place]):
        return False
    if after.adjoins(Kind.WITH, Kind.YES, Kind.METASTASIS):
        return not kinds_of(terms[place + 1 : place + 4]).isdisjoint((Kind.METASTASIS, Kind.TUMOUR))
    return before.kind == Kind.COLON and after.adjoins(Kind.NOTHING, Kind.COMMA, Kind.CLEAR, Kind.DENIAL, Kind.EXAMINED)


def _split(terms: Sequence[Term]) -> list[Count]:
    """As in "positivos 6, negativos 14"."""
    places = {term_at(terms, at - 1).kind: at for at, term in enumerate(terms) if not term.gap and _is_count(terms, at)}
    if not {Kind.INVOLVED, Kind.CLEAR} <= places.keys():
        return []
    positive, negative = places[Kind.INVOLVED], places[Kind.CLEAR]
    involved = int(terms[positive].value)
    return [
        Count(involved, involved + int(terms[negative].value), min(positive, negative) - 1, max(positive, negative))
    ]
