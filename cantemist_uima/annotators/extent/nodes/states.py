"""Whether some words call lymph nodes involved or clear."""

from collections.abc import Sequence

from cantemist_uima.annotators.extent.terms import Kind, Term, kinds_of, term_at
from cantemist_uima.annotators.extent.verdicts import denial_of, is_denied, is_doubted

#: What a denial or a "present" may be about, other than the nodes.
_OTHER_SUBJECTS = (Kind.FEATURE, Kind.STRUCTURE, Kind.MARGIN)
_DISEASE = (Kind.METASTASIS, Kind.TUMOUR, Kind.INVOLVED, Kind.INVADES)
_PHRASE_ENDS = (*_OTHER_SUBJECTS, Kind.SEMICOLON, Kind.BUT, Kind.NODE, Kind.OTHER, Kind.PHASE, Kind.SCORE)


def node_state(terms: Sequence[Term]) -> tuple[bool, int] | None:
    """Whether they are involved, and the place of the word that says so."""
    clear = None
    for place, term in enumerate(terms):
        if term.kind in (Kind.HEDGE, Kind.OF_THEM, Kind.NEAR):
            break
        if term.value == "isolated":
            return False, place
        if _is_of_another(terms, place) or _is_benign_change(terms, place):
            continue
        if term.kind in _DISEASE:
            if is_denied(terms, place) or _is_answered_no(terms, place):
                return False, place
            if _is_unanswered(terms, place):
                continue
            if term.kind != Kind.TUMOUR or (clear is None and _lies_in_nodes(terms, place)):
                return True, place
        elif term.kind == Kind.CLEAR and clear is None:
            clear = place
            if term.value != "benign":
                break
    return None if clear is None else (False, clear)


def _is_unanswered(terms: Sequence[Term], place: int) -> bool:
    """As in a form's "Node metastasis:" with no "yes" after it."""
    is_label = term_at(terms, place + 1).adjoins(Kind.COLON)
    return is_label and term_at(terms, place + 2).kind not in (Kind.YES, Kind.INVOLVED)


def _is_of_another(terms: Sequence[Term], place: int) -> bool:
    follows = term_at(terms, place - 1).kind in _OTHER_SUBJECTS and not terms[place].gap
    return follows or term_at(terms, place + 1).adjoins(*_OTHER_SUBJECTS, within=1)


def _is_benign_change(terms: Sequence[Term], place: int) -> bool:
    """As in "endosalpingiosis involves one node" and "nodes involved by sarcoidosis"."""
    verb, before = terms[place], term_at(terms, place - 1)
    # "By" is listed as a word of distance, for "clear by 2 mm".
    after = term_at(terms, place + 1 + term_at(terms, place + 1).adjoins(Kind.DISTANCE))
    is_beside = (before.value == "benign" and verb.gap < 2) or (after.value == "benign" and after.gap < 2)
    return verb.kind in (Kind.INVOLVED, Kind.INVADES) and is_beside and Kind.METASTASIS not in kinds_of(terms)


def _lies_in_nodes(terms: Sequence[Term], tumour: int) -> bool:
    """As in "nodes with carcinoma", "nodes: carcinoma" and "carcinoma in". Not as in "nodes beside the tumour"."""
    if terms[tumour].value == "vague":
        return False
    if tumour and terms[tumour - 1].kind in (Kind.WITH, Kind.YES, Kind.COLON, Kind.SUSPICIOUS):
        return terms[tumour].gap < 3
    return terms[tumour].value == "named" and not any(term.kind == Kind.NODE for term in terms[:tumour])


def _is_answered_no(terms: Sequence[Term], place: int) -> bool:
    """As in "metastases are not identified" and "metástasis ganglionar: no"."""
    for index in range(place + 1, min(place + 5, len(terms))):
        term = terms[index]
        if term.kind in (Kind.DENIAL, Kind.CLEAR):
            is_of_next = any(one.kind in (*_OTHER_SUBJECTS, Kind.INVADES) for one in terms[index + 1 : index + 3])
            return term.value != "benign" and term.gap < 3 and not is_of_next
        if term.kind not in (Kind.COLON, Kind.NODE, Kind.TUMOUR, Kind.METASTASIS):
            break
    return False


def phrase_around(terms: Sequence[Term], node: int) -> tuple[int, int]:
    """The words about one mention of nodes: from its denial, or else up to another thing or a break on either side."""
    denial = denial_of(terms, node)
    first = node if denial is None else denial
    while denial is None and first and terms[first].gap < 5 and not _opens_phrase(terms, first):
        first -= 1
    stop = node + 1
    while (
        stop < len(terms)
        and sum(term.gap for term in terms[node + 1 : stop + 1]) < 10
        and terms[stop].gap < 6
        and terms[stop].kind not in _PHRASE_ENDS
    ):
        is_new_statement = terms[stop].kind == Kind.DENIAL and terms[stop - 1].kind in (Kind.COMMA, Kind.AND)
        if terms[stop].value == "vague" or (is_new_statement and terms[node].value == "enlarged"):
            break
        stop += 1
    while terms[stop - 1].kind in (Kind.COMMA, Kind.AND, Kind.WITH, Kind.OF, Kind.DISTANCE):
        stop -= 1
    return first, stop


def _opens_phrase(terms: Sequence[Term], place: int) -> bool:
    """A tumour's name belongs to the phrase only in "metastatic carcinoma in nodes"."""
    before = terms[place - 1].kind
    if before == Kind.TUMOUR:
        return term_at(terms, place - 2).kind != Kind.METASTASIS
    return before in (*_PHRASE_ENDS, Kind.COLON, Kind.WITH, Kind.SETTING, Kind.LENGTH, Kind.COMMA, Kind.AND)


def is_involved(phrase: Sequence[Term], node: int) -> bool | None:
    """Of nodes with no count. On a scan, enlarged or suspicious nodes count as involved."""
    kinds = {term.kind for term in phrase}
    if kinds & {Kind.ABSENT, Kind.HEDGE, Kind.COUNT} or is_doubted(phrase, node):
        return None
    is_abnormal = (
        phrase[node].value == "enlarged"
        or Kind.SUSPICIOUS in kinds
        or any(term.value == "matted_nodes" for term in phrase)
    )
    if is_denied(phrase, node):
        # "No nodes are identified" in a specimen tells nothing of them.
        return False if is_abnormal or not kinds.isdisjoint(_DISEASE) else None
    state = node_state(phrase)
    if phrase[node].value == "dissection":
        return state[0] if state and phrase[state[1]].kind not in (Kind.TUMOUR, Kind.INVADES) else None
    if state:
        return state[0]
    suspicious = [place for place, term in enumerate(phrase) if term.kind == Kind.SUSPICIOUS]
    return not is_denied(phrase, suspicious[0]) if suspicious else is_abnormal or None
