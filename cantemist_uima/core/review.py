"""Mentions as they come back from a person's annotation tool."""

from collections import defaultdict

from cassis import Cas

from cantemist_uima.core.cas import Annotation, add, remove_all
from cantemist_uima.core.mentions import STATUS, has_gold, is_morphology, is_morphology_code, mentions
from cantemist_uima.core.typesystem import STEP

#: The name of the `Step` that a run with --reviewed records.
_REVIEWED = "reviewed"
_FLAGS = ("negated", "uncertain", "historical")


def was_reviewed(cas: Cas) -> bool:
    return any(record.annotator == _REVIEWED for record in cas.select(STEP))


def set_reviewed(cas: Cas, reviewed: bool) -> None:
    remove_all(cas, [record for record in cas.select(STEP) if record.annotator == _REVIEWED])
    if reviewed:
        add(cas, STEP, name=_REVIEWED, annotator=_REVIEWED)


def ignores_annotations(cas: Cas) -> bool:
    """Whether a document, as read for prediction, has annotations that finding mentions afresh would overrule."""
    return has_gold(cas) or bool(mentions(cas))


def tidy_mentions(cas: Cas) -> None:
    """Undo what Java and INCEpTION do to a person's mentions: defaults for unset features, and stacked twins."""
    stacks = defaultdict(list)
    for mention in mentions(cas):
        _unset_java_defaults(mention)
        stacks[mention.begin, mention.end].append(mention)
    for stack in stacks.values():
        for twin in [mention for mention in stack if not mention.stamp] if len(stack) > 1 else ():
            if original := _original(twin, stack):
                for name in ("code", "value", *STATUS):
                    if getattr(twin, name) not in (None, ""):
                        setattr(original, name, getattr(twin, name))
                cas.remove(twin)


def _unset_java_defaults(mention: Annotation) -> None:
    """Java writes an unset number as 0.0 and an unset flag as false. A status that was judged has a subject."""
    if 0 not in (mention.confidence, mention.code_confidence):
        return
    for name in ("confidence", "code_confidence", *(() if mention.subject else _FLAGS)):
        setattr(mention, name, getattr(mention, name) or None)


def _original(twin: Annotation, stack: list[Annotation]) -> Annotation | None:
    """Where a layer allows stacking, accepting a suggestion adds a mention with that one feature."""
    if twin.label:
        fitting = [other for other in stack if other.label == twin.label and other.stamp]
    else:
        is_tumour = is_morphology_code(twin.code)
        fitting = sorted((other for other in stack if other.label), key=lambda other: is_morphology(other) != is_tumour)
    return next(iter(fitting), None)
