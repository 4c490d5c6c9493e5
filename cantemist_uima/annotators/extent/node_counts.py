"""Reads how many lymph nodes a clause says were examined, and how many were involved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cantemist_uima.annotators.extent.terms import Kind, Term
from cantemist_uima.annotators.extent.verdicts import is_denied, is_doubted

_MOST_NODES = 150
_SEPARATORS = (Kind.COMMA, Kind.SEMICOLON, Kind.COLON)
#: What a denial or a "present" may be about, other than the nodes.
_OTHER_SUBJECTS = (Kind.FEATURE, Kind.STRUCTURE, Kind.MARGIN)


class Count(NamedTuple):
    positive: int | None
    examined: int | None
    #: The places of its first and last terms.
    first: int
    last: int
    #: Given by a form's labels, as in "Number examined: 12".
    is_form: bool = False


def node_state(terms: Sequence[Term]) -> tuple[bool, int] | None:
    """Whether these words call nodes involved or clear, and the place of the word that does."""
    clear = None
    for place, term in enumerate(terms):
        following = terms[place + 1] if place + 1 < len(terms) else None
        is_of_another = place and terms[place - 1].kind in _OTHER_SUBJECTS and not term.gap
        is_of_another = is_of_another or (following and following.kind in _OTHER_SUBJECTS and following.gap < 2)
        if term.kind is Kind.HEDGE:
            break
        if term.kind is Kind.METASTASIS and term.value == "isolated":
            return False, place
        if term.kind in (Kind.METASTASIS, Kind.TUMOUR, Kind.INVOLVED, Kind.INVADES) and not is_of_another:
            if term.kind is Kind.TUMOUR and (term.value == "vague" or (following and following.kind is Kind.CLEAR)):
                continue
            if is_denied(terms, place) or _is_answered_no(terms, place):
                return False, place
            if clear is None or term.kind is not Kind.TUMOUR:
                return True, place
        elif term.kind is Kind.CLEAR and not is_of_another and clear is None:
            clear = place
            if term.value != "benign":
                break
    return None if clear is None else (False, clear)


def _is_answered_no(terms: Sequence[Term], place: int) -> bool:
    """As in "metastases are not identified" and "metástasis ganglionar: no"."""
    for term in terms[place + 1 : place + 5]:
        if term.kind in (Kind.DENIAL, Kind.CLEAR):
            rest = terms[terms.index(term) + 1 :][:2]
            return term.value != "benign" and not any(one.kind in (*_OTHER_SUBJECTS, Kind.INVADES) for one in rest)
        if term.kind not in (Kind.COLON, Kind.NODE, Kind.TUMOUR, Kind.METASTASIS):
            break
    return False


def counts_in(terms: Sequence[Term], is_about_nodes: bool) -> list[Count]:
    """`is_about_nodes` tells that a heading or the clause before named them."""
    has_node = any(term.kind is Kind.NODE for term in terms)
    pairs = list(_pairs(terms, is_about_nodes or has_node))
    return pairs or list(_form(terms, is_about_nodes or has_node)) or list(_plain(terms, is_about_nodes))


def _is_count(terms: Sequence[Term], place: int) -> bool:
    term = terms[place]
    if term.kind is not Kind.NUMBER or not term.value.isdigit() or int(term.value) > _MOST_NODES:
        return False
    is_in_words = term.end - term.begin > len(term.value)
    return is_in_words or not (place and terms[place - 1].kind in (Kind.NUMBERED, Kind.SCORE) and not term.gap)


def _pairs(terms: Sequence[Term], is_about_nodes: bool) -> Iterator[Count]:
    """ "2/15" and "two of fifteen nodes". A clause that has both forms says one thing twice."""
    fractions, worded = [], []
    for place, term in enumerate(terms):
        if term.kind is Kind.FRACTION and _is_of_nodes(terms, place, place, is_about_nodes):
            positive, examined = map(int, term.value.split("/"))
            fractions.append(Count(positive, examined, place, place))
        elif term.kind is Kind.OF and place and (pair := _worded_pair(terms, place)):
            is_echo = worded and worded[-1][:2] == pair[:2] and worded[-1].last >= pair.first - 3
            if not is_echo and _is_of_nodes(terms, pair.first, pair.last, is_about_nodes):
                worded.append(pair)
    said = [pair[:2] for pair in fractions]
    found = sorted(fractions + [pair for pair in worded if pair[:2] not in said], key=lambda pair: pair.first)
    for index, pair in enumerate(found):
        assert pair.positive is not None and pair.examined is not None
        if not 0 < pair.examined <= _MOST_NODES or (
            pair.positive > pair.examined and pair in fractions and not _adjoins_node(terms, pair.last)
        ):
            continue
        start = found[index - 1].last + 1 if index else 0
        stop = found[index + 1].first if index + 1 < len(found) else len(terms)
        yield _as_meant(terms, pair, start, stop)


def _worded_pair(terms: Sequence[Term], of: int) -> Count | None:
    """As in "4 de 21", "four nodes out of 21" and "3 positive of 9"."""
    first = of - 1
    while first > max(of - 3, 0) and terms[first].kind in (Kind.NODE, Kind.INVOLVED, Kind.STATION):
        first -= 1
    is_none = terms[first].kind is Kind.CLEAR and terms[first].value == "-" and first == of - 1
    if of + 1 == len(terms) or terms[of].gap or terms[of + 1].gap > 1 or not _is_count(terms, of + 1):
        return None
    if not is_none and not _is_count(terms, first):
        return None
    return Count(0 if is_none else int(terms[first].value), int(terms[of + 1].value), first, of + 1)


def _adjoins_node(terms: Sequence[Term], last: int) -> bool:
    for term in terms[last + 1 : last + 6]:
        if term.kind is Kind.NODE:
            return term.gap < 4
        if term.gap > 3 or term.kind not in (Kind.STATION, Kind.SIDE, Kind.EXAMINED, Kind.CLEAR, Kind.INVOLVED):
            break
    return False


def _is_of_nodes(terms: Sequence[Term], first: int, last: int, is_about_nodes: bool) -> bool:
    for term in terms[max(first - 4, 0) : first][::-1]:
        if term.kind is Kind.FEATURE and term.value in ("extranodal", "extracapsular"):
            return (
                is_denied(terms, terms.index(term))
                or terms[first - 1].kind in _SEPARATORS
                or (terms[first].kind is Kind.FRACTION and _is_bracketed(terms, first))
            )
        if term.kind in (Kind.NODE, Kind.METASTASIS, Kind.COMMA):
            break
    if _adjoins_node(terms, last):
        return True
    before = [
        term.kind for term in terms[max(first - 2, 0) : first] if term.kind not in (Kind.COLON, Kind.OF, Kind.NUMBER)
    ]
    after = terms[last + 1] if last + 1 < len(terms) else None
    if (before and before[-1] in (Kind.SCORE, Kind.MEASUREMENT)) or (
        after and after.kind is Kind.OTHER and not after.gap
    ):
        return False
    return is_about_nodes


def _is_bracketed(terms: Sequence[Term], place: int) -> bool:
    return terms[place].gap == 0


def _as_meant(terms: Sequence[Term], pair: Count, start: int, stop: int) -> Count:
    """ "12/12 negative" has no involved node, nor has "1/2 with isolated tumour cells"."""
    after = terms[pair.last + 1 : stop]
    end = next((place for place, term in enumerate(after) if term.kind in (Kind.COMMA, Kind.SEMICOLON, Kind.AND)), None)
    around = [*terms[start : pair.first], *after[:end]]
    metastases = {term.value for term in around if term.kind is Kind.METASTASIS}
    state = node_state(after[:end]) or node_state(terms[start : pair.first])
    is_clear = state and not state[0] and pair.positive == pair.examined
    return pair._replace(positive=0) if is_clear or metastases == {"isolated"} else pair


def _form(terms: Sequence[Term], is_about_nodes: bool) -> Iterator[Count]:
    """Each "label: number" whose label tells of examined or of involved nodes."""
    start = 0
    for place, term in enumerate(terms):
        if term.kind in _SEPARATORS and (term.kind is not Kind.COLON or place + 1 == len(terms)):
            start = place + 1
        if term.kind is not Kind.COLON or place + 1 == len(terms):
            continue
        label, start, answer = terms[start:place], place + 1, terms[place + 1]
        kinds = {one.kind for one in label}
        is_none = answer.kind is Kind.CLEAR and Kind.COUNT in kinds
        if not (is_none or _is_count(terms, place + 1)) or answer.gap or not (is_about_nodes or Kind.COUNT in kinds):
            continue
        if kinds & {Kind.FEATURE, Kind.SIZE, Kind.MARGIN, Kind.OTHER} or "isolated" in (one.value for one in label):
            continue
        if (
            place + 2 < len(terms)
            and terms[place + 2].kind is Kind.NODE
            and not terms[place + 2].gap
            and Kind.COUNT not in kinds
        ):
            continue
        number, first = 0 if is_none else int(answer.value), place - len(label)
        if kinds & {Kind.INVOLVED, Kind.METASTASIS} or {Kind.WITH, Kind.TUMOUR} <= kinds:
            if Kind.DENIAL not in kinds:
                yield Count(number, None, first, place + 1, True)
        elif Kind.EXAMINED in kinds or {Kind.COUNT, Kind.NODE} <= kinds:
            yield Count(None, number, first, place + 1, True)


def _plain(terms: Sequence[Term], is_about_nodes: bool) -> Iterator[Count]:
    """ "Six nodes, all free", "nodes: six, with hyperplasia" and "two of them with metastasis"."""
    places = [
        place for place in range(len(terms)) if _is_count(terms, place) and _counts_nodes(terms, place, is_about_nodes)
    ]
    for index, place in enumerate(places):
        start = places[index - 1] + 1 if index else 0
        stop = places[index + 1] if index + 1 < len(places) else len(terms)
        start = max(
            (at + 1 for at in range(start, place) if terms[at].kind in (Kind.SEMICOLON, Kind.BUT)), default=start
        )
        if is_doubted(terms, place) or (place + 1 < len(terms) and terms[place + 1].kind is Kind.HEDGE):
            continue
        after, before = node_state(terms[place + 1 : stop]), node_state(_lead(terms[start:place]))
        state = before if before and before[0] else after or before
        if state is None and all(term.kind is not Kind.OF_THEM for term in terms[stop : stop + 2]):
            # One verdict may follow several counts: "two hilar and three mediastinal nodes are negative".
            shared = node_state(terms[stop:])
            state = shared if shared and not shared[0] else None
        number = int(terms[place].value)
        last = place + 1 + after[1] if after and state is after else min(place + 1, len(terms) - 1)
        if state is None:
            if terms[last].kind is not Kind.OF_THEM:
                yield Count(None, number, place, last)
        elif state[0]:
            yield Count(number, None, place, last)
        elif terms[min(place + 1, len(terms) - 1)].kind is not Kind.OF_THEM:
            yield Count(0, number, place, last)


def _lead(terms: Sequence[Term]) -> Sequence[Term]:
    """The words that lead up to a count, as in "no tumour in" or "metástasis en"."""
    start = max((place + 1 for place, term in enumerate(terms) if term.kind in (*_SEPARATORS, Kind.AND)), default=0)
    return terms[start:]


def _counts_nodes(terms: Sequence[Term], place: int, is_about_nodes: bool) -> bool:
    if _adjoins_node(terms, place):
        return True
    has_node = any(term.kind is Kind.NODE for term in terms[:place])
    following = terms[place + 1] if place + 1 < len(terms) else None
    if following and not following.gap and following.kind in (Kind.OF_THEM, Kind.INVOLVED):
        return has_node or is_about_nodes
    if not has_node or terms[place].gap:
        return False
    if following and following.kind is Kind.WITH and not following.gap:
        return any(term.kind is Kind.METASTASIS for term in terms[place + 2 : place + 4])
    is_alone = following is None or (following.kind in (Kind.COMMA, Kind.CLEAR, Kind.DENIAL) and not following.gap)
    return is_alone and terms[place - 1].kind is Kind.COLON
