"""A mention's status, from the scopes that hold for it, its form, its section and its layer."""

from collections.abc import Sequence
from typing import NamedTuple

from cantemist_uima.annotators.context.cues import (
    DOUBTS,
    FAMILY,
    HEDGE,
    HISTORICAL,
    NEGATION,
    OTHER_PERSON,
    PEOPLE,
    UNCERTAINTY,
)
from cantemist_uima.annotators.context.forms import AFFIRMATION, Answer
from cantemist_uima.annotators.context.judgement import holding, is_only_the_place, is_recurrence_denied
from cantemist_uima.annotators.context.passages import Passages
from cantemist_uima.annotators.context.reading import Reading
from cantemist_uima.annotators.context.scopes import Scope
from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import LATERALITY, MARKER
from cantemist_uima.core.mentions import FAMILY_MEMBER, OTHER, PATIENT, is_morphology
from cantemist_uima.core.spans import Offsets
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.tnm import is_stage, parse_tnm

_SUBJECTS = {FAMILY: FAMILY_MEMBER, OTHER_PERSON: OTHER}
_CATEGORY_KINDS = {"0": NEGATION, "x": UNCERTAINTY}
#: Values that hold their own negation.
_NEGATIVE_RESULTS = ("negative", "wild_type")


class Status(NamedTuple):
    negated: bool = False
    uncertain: bool = False
    historical: bool = False
    subject: str = PATIENT


class Evidence(NamedTuple):
    kind: str
    cue: Offsets
    scope: Offsets


def status_of(
    mention: Annotation, words: range, scopes: Sequence[Scope], reading: Reading, passages: Passages
) -> tuple[Status, list[Evidence]]:
    """The status, and any evidence for it other than the scopes."""
    offsets, is_tumour = (mention.begin, mention.end), is_morphology(mention)
    is_result = not is_tumour and mention.label != LATERALITY and (bool(mention.value) or mention.label == MARKER)
    held = holding(scopes, words, reading)
    if is_tumour:
        held = [scope for scope in held if not is_only_the_place(scope, words, reading)]
    elif is_result:
        held = [scope for scope in held if _holds_for_result(scope, words, mention.value, reading)]
    kinds, evidence = {scope.rule.category for scope in held}, []
    if HEDGE in kinds and passages.is_tissue_result(reading.tokens[0][0], mention.begin):
        kinds.remove(HEDGE)

    # A result says so in its value, and only a tick box can overrule it.
    is_asked = passages.has_boxes or not is_result
    answer = passages.forms.answer(passages.text, *offsets, passages.has_boxes) if is_asked else None
    if answer and (answer.is_box or not is_result):
        kinds = _answered(kinds, answer, is_denied_before=any(_denies_ahead(scope) for scope in held))
        evidence.append(Evidence(answer.kind, answer.offsets, offsets))
    if is_tumour and is_stage(written := passages.text[mention.begin : mention.end]):
        # The corpus takes a TNM for a mention of metastasis. Either N or M can affirm it, and otherwise M decides.
        parts = _parts_of_stage(written, mention.begin)
        if parts and all(part.kind != AFFIRMATION for part in parts):
            kinds.add(parts[-1].kind)
        evidence += parts

    role = passages.role(mention.begin)
    is_past = HISTORICAL in kinds or role is Role.HISTORY or is_recurrence_denied(scopes, words, reading)
    if is_tumour and role in (Role.PROVISIONAL, Role.DIFFERENTIAL) and not is_past:
        kinds.add(UNCERTAINTY)
    people = sorted((scope for scope in held if scope.rule.category in PEOPLE), key=lambda s: _distance(s, words))
    subject = _SUBJECTS[people[0].rule.category] if people else FAMILY_MEMBER if role is Role.FAMILY else PATIENT
    # "Sin lesiones sospechosas de metástasis" is a plain denial.
    is_negated = NEGATION in kinds
    status = Status(is_negated, not is_negated and not DOUBTS.isdisjoint(kinds), is_past, subject)
    return status, [item for item in evidence if item.kind != AFFIRMATION]


def _distance(scope: Scope, mention: range) -> int:
    return min(abs(scope.cue.start - mention.stop), abs(mention.start - scope.cue.stop))


def _denies_ahead(scope: Scope) -> bool:
    return scope.rule.category == NEGATION and not scope.is_backward


def _holds_for_result(scope: Scope, mention: range, value: str | None, reading: Reading) -> bool:
    """A result such as "HER2 negativo" says so in its value. Only a denial right before another value negates it."""
    category = scope.rule.category
    if category in PEOPLE or category == HISTORICAL:
        return True
    if scope.is_backward or (scope.cue and scope.cue.start in mention):
        return False
    is_governed = all(map(reading.grammar.is_empty, reading.words[scope.words.start : mention.start]))
    return category != NEGATION or (is_governed and value not in _NEGATIVE_RESULTS)


def _answered(kinds: set[str], answer: Answer, is_denied_before: bool) -> set[str]:
    if answer.kind == AFFIRMATION:
        return kinds - {UNCERTAINTY} if answer.is_direct else kinds
    # "Libre de tumor: no"
    if answer.kind == NEGATION and answer.is_direct and is_denied_before:
        return kinds - {NEGATION}
    return kinds | {answer.kind}


def _parts_of_stage(stage: str, begin: int) -> list[Evidence]:
    """What the N and the M of a TNM each say of metastasis."""
    parts = (category for tnm in parse_tnm(stage) for category in (tnm.n, tnm.m) if category)
    placed = ((part.value[0], (begin + part.begin, begin + part.end)) for part in parts)
    return [Evidence(_CATEGORY_KINDS.get(value, AFFIRMATION), offsets, offsets) for value, offsets in placed]
