"""A mention's status, from the scopes that hold for it, its form, its section and its layer."""

from collections.abc import Sequence
from typing import NamedTuple

from cantemist_uima.annotators.context.cues import (
    CONDITION,
    DOUBTS,
    FAMILY,
    HEDGE,
    HISTORICAL,
    HYPOTHETICAL,
    NEGATION,
    OTHER_PERSON,
    PEOPLE,
    UNCERTAINTY,
    WITHIN,
)
from cantemist_uima.annotators.context.forms import AFFIRMATION, Answer
from cantemist_uima.annotators.context.judgement import holding, is_only_the_place, is_recurrence_denied
from cantemist_uima.annotators.context.passages import Passages
from cantemist_uima.annotators.context.reading import Reading
from cantemist_uima.annotators.context.scopes import Scope
from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import GRADE, LATERALITY, MARKER, STAGE, TNM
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


class Cued(NamedTuple):
    """What the scopes that hold for a mention say of it."""

    kinds: frozenset[str] = frozenset()
    is_denied_before: bool = False
    is_recurrence_denied: bool = False
    #: That of the nearest person.
    subject: str | None = None


UNCUED = Cued()
UNMARKED = Status()
BY_ROLE: dict[Role | None, Status] = {
    Role.HISTORY: Status(historical=True),
    Role.FAMILY: Status(subject=FAMILY_MEMBER),
}
_DOUBTFUL_ROLES = (Role.PROVISIONAL, Role.DIFFERENTIAL)


def cued_by(scopes: Sequence[Scope], mention: Annotation, words: range, reading: Reading, passages: Passages) -> Cued:
    held = holding(scopes, words, reading)
    if is_morphology(mention):
        held = [scope for scope in held if not is_only_the_place(scope, words, reading)]
    elif _is_result(mention):
        held = [scope for scope in held if _holds_for_result(scope, words, mention, reading)]
    kinds, subject = frozenset([scope.rule.category for scope in held]), None
    if HEDGE in kinds and passages.is_tissue_result(reading.tokens[0][0], mention.begin):
        kinds -= {HEDGE}
    if not PEOPLE.isdisjoint(kinds):
        nearest = min((scope for scope in held if scope.rule.category in PEOPLE), key=lambda s: _distance(s, words))
        subject = _SUBJECTS[nearest.rule.category]
    return Cued(kinds, any(map(_denies_ahead, held)), is_recurrence_denied(scopes, words, reading), subject)


def status_of(
    mention: Annotation, is_tumour: bool, cued: Cued, passages: Passages
) -> tuple[Status, Sequence[Evidence]]:
    """The status, and any evidence for it other than the scopes."""
    role, is_result = passages.role(mention.begin), not is_tumour and _is_result(mention)
    # A result says so in its value, and only a tick box can overrule it.
    is_asked = passages.has_boxes or not is_result
    answer = passages.forms.answer(passages.text, mention.begin, mention.end, passages.has_boxes) if is_asked else None
    if cued is UNCUED and not (answer or is_tumour):
        return BY_ROLE.get(role, UNMARKED), ()

    kinds, evidence = set(cued.kinds), []
    if answer and (answer.is_box or not is_result):
        kinds = _answered(kinds, answer, cued.is_denied_before)
        evidence.append(Evidence(answer.kind, answer.offsets, (mention.begin, mention.end)))
    if is_tumour and is_stage(written := passages.text[mention.begin : mention.end]):
        # The corpus takes a TNM for a mention of metastasis. Either N or M can affirm it, and otherwise M decides.
        parts = _parts_of_stage(written, mention.begin)
        if parts and all(part.kind != AFFIRMATION for part in parts):
            kinds.add(parts[-1].kind)
        evidence += parts

    by_role = BY_ROLE.get(role, UNMARKED)
    is_past = HISTORICAL in kinds or by_role.historical or cued.is_recurrence_denied
    if is_tumour and role in _DOUBTFUL_ROLES and not is_past:
        kinds.add(UNCERTAINTY)
    # "Sin lesiones sospechosas de metástasis" is a plain denial.
    is_negated = NEGATION in kinds
    status = Status(
        is_negated, not is_negated and not DOUBTS.isdisjoint(kinds), is_past, cued.subject or by_role.subject
    )
    return status, evidence and [item for item in evidence if item.kind != AFFIRMATION]


def _is_result(finding: Annotation) -> bool:
    """For a mention that is no tumour."""
    return finding.label != LATERALITY and (bool(finding.value) or finding.label == MARKER)


def _distance(scope: Scope, mention: range) -> int:
    return min(abs(scope.cue.start - mention.stop), abs(mention.start - scope.cue.stop))


def _denies_ahead(scope: Scope) -> bool:
    return scope.rule.category == NEGATION and not scope.is_backward


def _holds_for_result(scope: Scope, mention: range, result: Annotation, reading: Reading) -> bool:
    """A result such as "HER2 negativo" says so in its value. Only a denial right before another value negates it."""
    category = scope.rule.category
    if category in PEOPLE or category == HISTORICAL:
        return True
    if scope.cue and scope.cue.start in mention:
        return category == CONDITION and scope.cue.start == mention.start
    if category in DOUBTS and result.label in (TNM, STAGE, GRADE, MARKER):
        return _doubts_value(scope, mention, result, reading)
    if scope.is_backward:
        return False
    is_governed = all(map(reading.grammar.is_empty, reading.words[scope.words.start : mention.start]))
    return category != NEGATION or (is_governed and result.value not in _NEGATIVE_RESULTS)


def _doubts_value(scope: Scope, mention: range, result: Annotation, reading: Reading) -> bool:
    """ "Compatible con" affirms a value, and a marker that was looked for still has its result."""
    category, between = scope.rule.category, reading.words[scope.words.start : mention.start]
    if category == HEDGE or (category == HYPOTHETICAL and result.label in (MARKER, GRADE)):
        return False
    if category != UNCERTAINTY:
        return not scope.is_backward or scope.rule.direction == WITHIN
    if result.value == "equivocal":
        return False
    if scope.is_backward:
        return scope.words.stop == mention.stop
    # "Sugestivo de neoplasia, T3" and "de probable origen ovárico estadio III" doubt something else.
    return "," not in between and reading.grammar.attribute.isdisjoint(between)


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
