"""Whether a relapse or a metastasis is affirmed, denied, or only a risk or a suspicion."""

from collections.abc import Sequence

from cantemist_uima.annotators.course.terms import MARK, Sentence, Term, gap, term_at

CUES = "certainty"
AFFIRMED, DENIED, DOUBTED = "affirmed", "denied", "doubted"
#: In words: how far a denial or a doubt reaches, and how far an answer may stand after the noun.
_REACH, _ANSWER_REACH = 12, 3


def certainty(sentence: Sentence, terms: Sequence[Term], place: int) -> str:
    cue = deciding_cue(sentence, terms, place)
    return AFFIRMED if not cue else DOUBTED if cue.value in ("doubt", "unsure", "?") else DENIED


def deciding_cue(sentence: Sentence, terms: Sequence[Term], place: int) -> Term | None:
    return answer_after(sentence, terms, place) or _cue_before(terms, place)


def _cue_before(terms: Sequence[Term], place: int) -> Term | None:
    """The nearest denial or doubt. A doubt that is itself denied, as in "no suspicion of", is a denial."""
    found = None
    for at in range(place - 1, -1, -1):
        term, following = terms[at], terms[at + 1]
        is_list = term.value == "," and following.group not in (CUES, MARK) and not gap(term, following)
        is_stop = term.value in ("stop", ";", ":") or (term.group == MARK and term.value in ",(" and not is_list)
        if is_stop or gap(term, found or terms[place]) > (_REACH // 2 if found else _REACH):
            break
        if term.value == "denial" or (term.value == "not" and gap(term, found or terms[place]) <= _REACH // 2):
            return term
        found = found or (term if term.value == "doubt" else None)
    return found


def answer_after(sentence: Sentence, terms: Sequence[Term], place: int) -> Term | None:
    """As in "Recurrence: no", "relapse was ruled out", "relapse is possible" and "recurrence?"."""
    after, answer = term_at(terms, place + 1), term_at(terms, place + 2)
    if gap(terms[place], after) > _ANSWER_REACH:
        return None
    if after.value == ":" and answer.value in ("denial", "not", "no", "clear") and not gap(after, answer):
        is_alone = len(sentence.words) < answer.stop + 4
        return answer if is_alone or sentence.ends_line(answer) else None
    is_predicate = after.value == "doubt" and gap(terms[place], after) <= 1 and after.stop == len(sentence.words)
    return after if is_predicate or after.value in ("no", "unsure", "?") else None
