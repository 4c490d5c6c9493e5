"""Which words and numbers of a passage belong to which marker.

A result may follow its marker ("RE positivo"), follow a list ("RE, RP y p53 negativos"), precede a list ("negativo para
RE y RP"), or come later in the sentence ("se estudia KRAS, que resulta nativo"). They are tried in about that order.
"""

from cantemist_uima.annotators.markers.passage import AMOUNTS, ENDS, LEADING, REACH, SEPARATORS, Passage
from cantemist_uima.annotators.markers.results import GENES, NOUNS, WORDS, Clue, value_of
from cantemist_uima.annotators.markers.tokens import (
    CLOSE,
    COLON,
    COMMA,
    HYBRIDISATION,
    NAME,
    OPEN,
    PERCENT,
    SENTENCE_END,
    STAIN,
    VARIANT,
    WORD,
)

#: How many tokens a list of stains can have.
_LIST = 60
_IN_COMPOUND = (NAME, STAIN, VARIANT, *SEPARATORS)
#: The two kinds of token before a marker, nearest first, in "no evidence of" and "negative for".
_DENIALS = ((WORD, "negation"), ("towards", "negative"))
#: These are about the protein or the copies of EGFR, and say nothing of a mutation.
_OF_PROTEIN = {"expression", "overexpression", "amplification", "positivity", "negativity"}


def clues_of(passage: Passage, name: int) -> tuple[list[Clue], int]:
    """The results of the marker at an index, and the index at which its own words end."""
    code = passage.tokens[name].text
    own, stop = passage.following(name)
    no_result = [Clue("unknown", "", passage.tokens[name].begin, passage.tokens[name].end)]
    if own and passage.is_legend(stop, own):
        return no_result, stop
    if _is_awaited(passage, name, own, stop):
        return no_result, stop
    if respective := _respective(passage, name):
        return respective, stop
    if denied := _denied_noun_after(passage, name, own):
        return denied, stop
    before = _before_list(passage, name)
    kinds = {clue.kind for clue in before + own}
    if code == "egfr" and kinds & _OF_PROTEIN and not kinds & {"mutated", "mutation", "wild", VARIANT}:
        return no_result, stop
    if code == HYBRIDISATION and passage.kind(stop) == STAIN and passage.kind(stop - 1) == "towards":
        return [], stop
    is_weak = all(clue.kind in (*NOUNS, VARIANT) and not clue.is_negated for clue in own)
    # As in "estrógenos + progesterona".
    is_plus = len(own) == 1 and own[0].text == "+" and passage.kind(stop) == NAME and not passage.following(stop)[0]
    if not is_weak and not is_plus and (value_of(code, own) or own[0].kind == "unknown"):
        return own, stop
    if code == "ki67":
        return [clue for clue in before if clue.kind == PERCENT], stop
    is_requested = passage.is_requested(name)
    shared, is_plural = _after_list(passage, stop)
    before_is_firm = any(clue.kind not in NOUNS or clue.is_negated for clue in before)
    if before_is_firm and value_of(code, before):
        return before, stop
    if shared and (is_plural or not (before or own)) and (shared[0].kind != PERCENT or code not in GENES):
        return shared, stop
    if later := _later(passage, name) if is_requested or not own else []:
        return later, stop
    if is_requested:
        return shared, stop
    return before + ([] if is_plus else own), stop


def _denied_noun_after(passage: Passage, name: int, own: list[Clue]) -> list[Clue]:
    """Where a marker stands before its noun, a negation stands before both: "no KRAS or NRAS mutation"."""
    noun, first = name + 1, name
    while passage.kind(noun) in _IN_COMPOUND and noun < name + _LIST:
        noun += 1
    while passage.kind(first - 1) in _IN_COMPOUND and first > name - _LIST:
        first -= 1
    is_denied = passage.kind(first - 1) == "negation" or (passage.kind(first - 1), passage.kind(first - 2)) in _DENIALS
    if not is_denied or passage.kind(noun) not in NOUNS or passage.kind(noun - 1) in SEPARATORS:
        return []
    if passage.has_marker_next(noun, "") or any(clue.kind in AMOUNTS for clue in own):
        return []
    token, cue = passage.tokens[noun], passage.tokens[first - 1 - (passage.kind(first - 1) != "negation")]
    return [Clue(token.kind, token.text, cue.begin, token.end, is_negated=True)]


def _is_awaited(passage: Passage, name: int, own: list[Clue], stop: int) -> bool:
    """In "BRAF V600E: en curso" the variant only names the test. Not so in "EGFR L858R pendiente de tratamiento"."""
    first = next((clue for clue in own if clue.kind not in (VARIANT, "mutation")), None)
    if not first or first.kind != "unknown":
        return False
    at = next(at for at in range(name, stop) if passage.kind(at) == "unknown")
    return passage.kind(at - 1) == COLON or passage.kind(at + 1) in (SENTENCE_END, COMMA, CLOSE)


def _after_list(passage: Passage, stop: int) -> tuple[list[Clue], bool]:
    """The result after the list that goes on at the separator `stop`, and whether it is in the plural."""
    if passage.kind(stop) not in SEPARATORS:
        return [], False
    words, is_joined, item = 0, False, stop
    for at in range(stop, stop + _LIST):
        kind = passage.kind(at)
        if kind in SEPARATORS:
            words, is_joined, item = 0, kind != COMMA, at
        elif kind in (*ENDS, "tumour", "with", "request") or words > 2:
            break
        elif kind == "reveal":
            if passage.kind(at + 1) not in (*(WORDS - NOUNS), "negation", "reveal"):
                break
        elif kind in WORDS - NOUNS or kind in AMOUNTS:
            is_plural = passage.tokens[at].is_plural
            is_shared = is_plural or ((is_joined or passage.kind(at - 1) == COLON) and at > item + 1)
            if is_shared and not passage.has_marker_next(at, "") and (clue := passage.clue(at, item)):
                shares = (one for one in passage.results_after(at, "")[0] if one.kind == PERCENT)
                return [clue, *shares], is_plural
            break
        elif kind == "mutation" and is_joined and passage.kind(at - 1) == "negation":
            # As in "KRAS, NRAS y BRAF sin mutaciones".
            return ([] if passage.has_marker_next(at, "") else passage.only(at, item)), False
        elif kind == WORD:
            words += 1
    return [], False


def _before_list(passage: Passage, name: int) -> list[Clue]:
    """The result that stands before the marker, or before the list that it is in."""
    words, in_list, is_line_above = 0, False, False
    for at in range(name - 1, max(name - _LIST, -1), -1):
        kind = passage.kind(at)
        if kind in SEPARATORS:
            words, in_list = 0, True
        elif kind == SENTENCE_END and passage.tokens[at].text != ".":
            words, in_list, is_line_above = 0, True, True
        elif is_line_above and (kind in WORDS or kind in AMOUNTS):
            return passage.only(at, at) if passage.is_heading(at) and kind in WORDS - NOUNS else []
        elif kind == "reveal" and _follows_its_subject(passage, at):
            continue
        elif kind in (*ENDS, "tumour", "negation", "unknown", "reveal") or words > (2 if in_list else 4):
            break
        elif kind in ("request", "with"):
            if in_list or passage.tokens[name].text != HYBRIDISATION:
                break
        elif kind in WORDS and passage.tokens[name].text == "ki67":
            continue
        elif (kind in WORDS or kind == PERCENT) and _leads(passage, at, name):
            return _share_before(passage, at) + passage.only(at, max(at - _LIST, -1))
        elif kind in WORDS or (kind in AMOUNTS and in_list and passage.kind(at + 1) != CLOSE):
            break
        elif kind == WORD:
            words += 1
    return []


def _follows_its_subject(passage: Passage, verb: int) -> bool:
    """As in "no mutations were identified in BRAF"."""
    noun = verb - 1 - (passage.kind(verb - 1) == "reveal")
    return passage.kind(noun) in NOUNS and passage.kind(noun - 1) in ("negation", SENTENCE_END)


def _share_before(passage: Passage, word: int) -> list[Clue]:
    """The percentage in "0% de células positivas para RE"."""
    at = word - 1
    while passage.kind(at) in ("label", "reveal") and at > word - 4:
        at -= 1
    is_share = passage.kind(word) == "positive" and passage.kind(at) == PERCENT and at < word - 1
    is_free = all(passage.kind(other) not in (NAME, STAIN) for other in range(at - 3, at))
    return passage.only(at, max(at - 3, -1)) if is_share and is_free else []


def _leads(passage: Passage, index: int, name: int) -> bool:
    """Whether a result is about the marker after it, and not about one before."""
    kind, previous = passage.kind(index), passage.kind(index - 1)
    between = [passage.kind(at) for at in range(index + 1, name)]
    if kind == PERCENT:
        is_free = all(passage.kind(at) not in (NAME, STAIN) for at in range(index - 4, index))
        is_linked = passage.tokens[index].end + 1 < passage.tokens[name].begin
        return (
            is_free
            and is_linked
            and len(between) < 5
            and set(between) <= {WORD, "towards", "with", OPEN, "label", *WORDS}
        )
    if kind in LEADING:
        return between.count(CLOSE) <= between.count(OPEN)
    following = next((other for other in between[:3] if other != WORD), None)
    if following == COLON:
        return previous not in (NAME, STAIN)
    # As in "expresión positiva de RE y RP".
    describes_noun = previous in (*NOUNS, "request", "reveal", "receptors") and passage.kind(index + 1) == NAME
    return following == "towards" or describes_noun


def _later(passage: Passage, name: int) -> list[Clue]:
    """The result after a verb of reporting, further on in the sentence."""
    for at in range(name + 1, name + REACH):
        kind = passage.kind(at)
        if kind in ENDS:
            break
        if kind in AMOUNTS or (kind in WORDS and (kind not in NOUNS or passage.kind(at - 1) not in SEPARATORS)):
            verbs = [before for before in range(max(at - 4, name), at) if passage.kind(before) == "reveal"]
            is_of_other = any(passage.kind(other) in (NAME, STAIN) for other in range(verbs[-1] if verbs else at, at))
            if verbs and not is_of_other and not passage.has_marker_next(at, ""):
                return passage.only(at, name)
            break
    return []


def _respective(passage: Passage, name: int) -> list[Clue]:
    """As in "RE y RP del 90% y del 10%, respectivamente"."""
    end = name
    while passage.kind(end) not in (*ENDS, "respectively") and end < name + REACH:
        end += 1
    if passage.kind(end) != "respectively":
        return []
    first = name
    while passage.kind(first - 1) in SEPARATORS and passage.kind(first - 2) == NAME:
        first -= 2
    names = [at for at in range(first, end) if passage.kind(at) == NAME]
    results = [at for at in range(names[-1], end) if passage.kind(at) == PERCENT]
    results = results or [at for at in range(names[-1], end) if passage.kind(at) in WORDS - NOUNS]
    return passage.only(results[names.index(name)], names[-1]) if len(results) == len(names) else []
