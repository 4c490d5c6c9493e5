"""Final mentions: a pipeline's own, a person's, and the gold ones in their own view."""

import re
import zlib
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from operator import attrgetter
from typing import Any

from cassis import Cas

from cantemist_uima.core.cas import Annotation, check_inside, remove_all, rounded, text_of
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.spans import Span
from cantemist_uima.core.typesystem import MENTION

GOLD_VIEW = "gold"
#: Stands in for the label of a mention that has none.
UNLABELLED = "Entity"
_MORPHOLOGY_LABELS = frozenset({MORPHOLOGY, None, "", UNLABELLED})
PATIENT, FAMILY_MEMBER, OTHER = "patient", "family_member", "other"
STATUS = ("negated", "uncertain", "subject", "historical")
#: What a person can set, by the names that `set_by_person` uses.
REVIEWED_VALUES = ("span", "label", "code", "value", *STATUS)
_stamped_values = attrgetter("section", *REVIEWED_VALUES[1:])
_HELD = "held"
#: In place of a stamp, on a pipeline's own mention within `stamping_later`.
TO_STAMP = object()
_MORPHOLOGY_CODE = re.compile(r"(?:M-?)?[89]\d{3}/\d")


def mentions(cas: Cas, label: str | None = None) -> list[Annotation]:
    """The findings of an annotated document.

    Args:
        cas: What a `Pipeline` returned.
        label: Give only this layer, such as `MORFOLOGIA_NEOPLASIA`.

    Returns:
        The `EntityMention`s in text order, an outer one before those inside it. Each has `get_covered_text()`,
        `begin`, `end`, `label`, `code`, `value`, `confidence`, `negated`, `uncertain`, `subject` and `section`.
    """
    return _in_order(cas.select(MENTION) if label is None else (m for m in cas.select(MENTION) if m.label == label))


def _in_order(found: Iterable[Annotation]) -> list[Annotation]:
    return sorted(found, key=lambda item: (item.begin, -item.end, item.label or "", item.xmiID))


def layer_of(mention: Annotation | Span) -> str:
    """Other tools may leave a mention without a label. It counts as morphology."""
    return MORPHOLOGY if mention.label in _MORPHOLOGY_LABELS else mention.label


def labels_in_layer(layer: str) -> Set[str | None]:
    return _MORPHOLOGY_LABELS if layer == MORPHOLOGY else {layer} - _MORPHOLOGY_LABELS


def is_morphology(mention: Annotation | Span) -> bool:
    """A user's corpus may give tumours another label, and then the code tells."""
    return mention.label in _MORPHOLOGY_LABELS or is_morphology_code(mention.code)


@lru_cache(maxsize=4096)
def is_morphology_code(code: str | None) -> bool:
    return bool(_MORPHOLOGY_CODE.match(code or ""))


def layer_mentions(cas: Cas, *layers: str) -> list[Annotation]:
    """Like `mentions`, but one without a label is in the layer of morphology."""
    labels = {label for layer in layers for label in labels_in_layer(layer)}
    return _in_order([mention for mention in cas.select(MENTION) if mention.label in labels])


def morphology_mentions(cas: Cas) -> list[Annotation]:
    return _in_order(filter(is_morphology, cas.select(MENTION)))


def sources_of(mention: Annotation | Span) -> frozenset[str]:
    """The steps that found it."""
    return steps_in(mention.source)


@lru_cache(maxsize=256)
def steps_in(source: str | None) -> frozenset[str]:
    return frozenset(source.split("+") if source else ())


def span_of(item: Annotation) -> Span:
    return Span(item.begin, item.end, item.label or UNLABELLED, item.confidence, item.code, item.source, item.value)


def mention_spans(cas: Cas) -> list[Span]:
    return [span_of(item) for item in mentions(cas) if item.begin < item.end]


def add_mention(cas: Cas, span: Span, **features: Any) -> Annotation:
    (mention,) = create_mentions(cas, [span], None, None)
    for name, value in features.items():
        setattr(mention, name, value)
    return mention


def create_mentions(cas: Cas, spans: Sequence[Span], source: str | None, stamp: object) -> list[Annotation]:
    """One for each span, whatever it overlaps. A `source` stands for each span's own."""
    check_inside(cas, *spans)
    make = cas.typesystem.get_type(MENTION)
    added = [
        make(
            begin=span.begin,
            end=span.end,
            label=span.label,
            code=span.code,
            value=span.value,
            confidence=rounded(span.score),
            source=source or span.source,
            stamp=stamp,
        )
        for span in spans
    ]
    cas.add_all(added)
    return added


def _stamp(mention: Annotation) -> str:
    """A checksum of the whole, and then one of each of the `REVIEWED_VALUES`, which tell what a person has changed."""
    rest, checksums = _stamp_of_values(*_stamped_values(mention))
    span = zlib.crc32(f"({mention.begin}, {mention.end})".encode()) & 0xFFFF
    return f"{_whole_checksum(mention, rest)}-{span:04x}-{checksums}"


def _whole_checksum(mention: Annotation, rest: str) -> str:
    return f"{zlib.crc32(f'{mention.begin}|{mention.end}|{rest}'.encode()):08x}"


@lru_cache(maxsize=4096)
def _stamp_of_values(section: str | None, *reviewed: Any) -> tuple[str, str]:
    """The part of a stamp that does not depend on the offsets, which many mentions share."""
    label, code, value, negated, uncertain, subject, historical = reviewed
    # Java writes an unset boolean as false and shortens floats, so neither may change the stamp.
    # `value` and `historical` count only where they are set, so that stamps from type system 1 still fit.
    strings = (label, code, subject, section, *filter(None, [value, historical and "historical"]))
    text = "|".join([f"{bool(negated)}|{bool(uncertain)}", *[string or "" for string in strings]])
    return text, "-".join(map(_short_checksum, reviewed))


@lru_cache(maxsize=4096)
def _short_checksum(value: object) -> str:
    return f"{zlib.crc32(str(value or '').encode()) & 0xFFFF:04x}"


def _value_checksums(stamp: str | None) -> list[str]:
    return (stamp or "").split("-")[1:]


def own_mentions(cas: Cas) -> list[Annotation]:
    """The mentions that a pipeline wrote and nobody has changed."""
    return [mention for mention in mentions(cas) if is_own(mention)]


def is_own(mention: Annotation) -> bool:
    if mention.stamp is TO_STAMP or not mention.stamp:
        return mention.stamp is TO_STAMP
    rest, _ = _stamp_of_values(*_stamped_values(mention))
    return bool(mention.stamp.partition("-")[0] == _whole_checksum(mention, rest))


def is_corrected(mention: Annotation) -> bool:
    """A pipeline has seen it, and a person made or changed it."""
    return bool(mention.stamp) and not is_own(mention)


def values_set_by_person(mention: Annotation) -> list[str]:
    """Which of the `REVIEWED_VALUES` no pipeline wrote. Where there is no stamp to tell, it is all that are set."""
    if is_own(mention):
        return []
    recorded = (mention.set_by_person or "").split()
    written = _value_checksums(mention.stamp)
    if len(written) == len(REVIEWED_VALUES):
        changed = [old != new for old, new in zip(written, _value_checksums(_stamp(mention)), strict=True)]
    else:
        changed = [True] * len(REVIEWED_VALUES)
    given = [name for name, is_new in zip(REVIEWED_VALUES, changed, strict=True) if is_new or name in recorded]
    return [name for name in given if name == "span" or getattr(mention, name) not in (None, "")]


def hold(mention: Annotation) -> None:
    """Make its values final, so that steps only fill in the empty ones, and record those that a person set."""
    given = values_set_by_person(mention)
    # The pipeline's confidences and name spoke of the values that the person has replaced.
    if mention.stamp and {"span", "label", "code"} & {*given} and not is_held(mention):
        mention.confidence = mention.code_confidence = mention.alternatives = mention.term = None
    mention.set_by_person = " ".join(given) or None
    mention.stamp = _held_stamp(mention)


def is_held(mention: Annotation) -> bool:
    """Held, and not changed since."""
    return bool(mention.stamp == _held_stamp(mention))


def _held_stamp(mention: Annotation) -> str:
    return "-".join([_HELD, *_value_checksums(_stamp(mention))])


def update_mention(mention: Annotation, **features: Any) -> None:
    """Set features of a pipeline's mention. On a person's, only fill in those that are unset."""
    if mention.stamp is TO_STAMP:
        for name, value in features.items():
            setattr(mention, name, value)
        return
    if {name: getattr(mention, name) for name in features} == features:
        return
    is_unchanged = is_own(mention)
    was_held = not is_unchanged and is_held(mention)
    for name, value in features.items():
        if is_unchanged or getattr(mention, name) in (None, ""):
            setattr(mention, name, value)
    if is_unchanged:
        mark_as_own(mention)
    elif was_held:
        mention.stamp = _held_stamp(mention)


def mark_as_own(mention: Annotation) -> None:
    mention.stamp = _stamp(mention)


def has_gold(cas: Cas) -> bool:
    return any(sofa.sofaID == GOLD_VIEW for sofa in cas.sofas)


def move_to_gold(cas: Cas) -> None:
    """Put the mentions where prediction cannot see them. A gold view that exists is kept instead."""
    found = mentions(cas)
    remove_all(cas, found)
    if not has_gold(cas):
        gold = cas.create_view(GOLD_VIEW)
        gold.sofa_string = text_of(cas)
        gold.add_all(found)


def gold_spans(cas: Cas) -> list[Span]:
    return mention_spans(cas.get_view(GOLD_VIEW) if has_gold(cas) else cas)
