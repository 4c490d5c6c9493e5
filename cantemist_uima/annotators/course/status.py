"""Whether a treatment or a test took place, is planned, or was only spoken of."""

from collections.abc import Collection, Sequence

from cantemist_uima.annotators.course.terms import MARK, Sentence, Term, gap, term_at

DONE, DECIDED, PLANNED, DROPPED = "done", "decided", "planned", "dropped"
#: A cue of the first group holds for what follows it. One of the second may also judge what stands before it.
STATUS_CUES = _FORWARD, _EITHER_WAY = "status", "verdict"
#: The other values of those groups.
_DENIAL, _WITHOUT, _IMPLIED, _BEFORE, _TURN = "denial", "without", "implied", "before", "turn"
_LATER, _SOON, _CARRIED_OUT, _DOUBT = "later", "soon", "carried out", "doubt"
_STATUSES = {one: one for one in (DONE, DECIDED, PLANNED, DROPPED)} | {_CARRIED_OUT: DONE}
#: In words: from a denial to what it denies, from a plan to its verb, and from an event to a verdict on it.
_DENIAL_REACH, _VERB_REACH, _VERDICT_REACH = 2, 2, 4
_DENIALS = {_DENIAL: _DENIAL_REACH, _WITHOUT: _DENIAL_REACH + 1, _DOUBT: _DENIAL_REACH - 1}
#: A cue that is further away than this is about something else.
_CUE_REACH = 14


def statuses(
    sentence: Sentence, terms: Sequence[Term], events: Collection[str], usual: str | None = None
) -> dict[Term, str | None]:
    """The status of each term of the groups `events`. It is `usual` where no cue tells."""
    found: dict[Term, str | None] = {}
    #: The status in force, the term that last carried it on, and the events that a verdict may still overrule.
    status, last, is_firm, open_events = usual, term_at(terms, -1), False, list[Term]()
    for place, term in enumerate(terms):
        before = term_at(terms, place - 1)
        if status != usual and gap(last, term) > _CUE_REACH:
            status, is_firm = usual, False
        if term.group in events:
            status = DROPPED if _denies(before, term) else status
            is_dropped = status == DROPPED or _is_answered_no(sentence, terms, place)
            is_ahead = before.value == _BEFORE and gap(before, term) <= _DENIAL_REACH
            found[term] = DROPPED if is_dropped else PLANNED if is_ahead else status
            open_events += [term] * (not is_firm)
            last = term
        elif term.group == MARK:
            ends_denial = status == DROPPED and last.group in events and term.value in ",)"
            if term.value == ";" or (ends_denial and not _list_goes_on(terms, place, events)):
                status, is_firm = usual, False
        elif term.value == _TURN:
            status, is_firm = usual, False
        elif term.value == _LATER:
            if last.group in events and found[last] is None:
                found |= dict.fromkeys(_judged(sentence, open_events, found, term, PLANNED), PLANNED)
        elif term.value == _SOON:
            if last.group in events and found[last] != DROPPED and gap(last, term) <= 1:
                found[last] = PLANNED
        elif term.value == _IMPLIED:
            if _denies(before, term) and before.value != _DOUBT:
                status = DROPPED
            elif status is None or (status == DROPPED and last.group in events):
                status = DONE
            last = term
        elif term.group in STATUS_CUES and term.value in _STATUSES:
            own = DROPPED if _denies(before, term) else _STATUSES[term.value]
            # In "will be given" and "proposed that she receives" the verb follows the plan.
            if own == DONE and last.group in STATUS_CUES and last.value != _IMPLIED and gap(last, term) <= _VERB_REACH:
                own = own if "," in sentence.words[last.stop : term.first] else status or own
            is_predicate = last.group in events and found[last] is None and gap(last, term) <= 1
            if term.group == _EITHER_WAY and (is_predicate or not _governs_event(terms, place, events)):
                found |= dict.fromkeys(_judged(sentence, open_events, found, term, own), own)
            status, last, is_firm, open_events = own, term, own == DONE, open_events[-4:]
            open_events = [] if term.group == _EITHER_WAY or own == DONE else open_events
    return found


def _list_goes_on(terms: Sequence[Term], mark: int, events: Collection[str]) -> bool:
    after = term_at(terms, mark + 1)
    return after.group in events and not gap(terms[mark], after)


def _denies(cue: Term, term: Term) -> bool:
    """ "No" denies the next word but two. "Without" reaches a little further, and "probable" less far."""
    return cue.value in _DENIALS and cue.group in STATUS_CUES and gap(cue, term) <= _DENIALS[cue.value]


def _is_answered_no(sentence: Sentence, terms: Sequence[Term], place: int) -> bool:
    """A form asks "Radiotherapy: no". A question with no answer tells of nothing either."""
    colon, answer = term_at(terms, place + 1), term_at(terms, place + 2)
    if colon.value in (_DENIAL, "?") and gap(terms[place], colon) <= 1 and colon.stop == len(sentence.words):
        return True
    if colon.value not in (":", "?") or gap(terms[place], colon) > 2 or gap(colon, answer) or answer.value != _DENIAL:
        return False
    return not sentence.word(answer.stop).isalpha() or sentence.ends_line(answer)


def _governs_event(terms: Sequence[Term], place: int, events: Collection[str]) -> bool:
    following = next((term for term in terms[place + 1 : place + 4] if term.value not in (_IMPLIED, ":")), None)
    return bool(following and following.group in events and gap(terms[place], following) <= _VERDICT_REACH)


def _judged(
    sentence: Sentence, open_events: list[Term], found: dict[Term, str | None], verdict: Term, status: str
) -> list[Term]:
    """The last events, if the verdict is near them. Any later verdict holds for what was planned."""
    if verdict.value == _CARRIED_OUT:
        return [event for event in open_events if found[event] != DROPPED] + open_events[-1:]
    if not open_events or (status == DONE and found[open_events[-1]] == DROPPED):
        return []
    is_planned = found[open_events[-1]] in (PLANNED, DECIDED)
    # Doses and particles part nothing.
    between = sum(len(word) > 3 or word == "," for word in sentence.words[open_events[-1].stop : verdict.first])
    if between > (_CUE_REACH if is_planned else _VERDICT_REACH - 1):
        return []
    judged = [open_events[-1]]
    for event in reversed(open_events[:-1]):
        if found[event] != found[judged[-1]] or (not is_planned and gap(event, judged[-1]) > 1):
            break
        judged.append(event)
    return judged
