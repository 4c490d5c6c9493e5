"""Which of a report's counts of nodes to add up. A report gives each part's count, and often gives it again."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

#: The most characters between two halves of one count, and the most parts that one total sums up.
_NEAR, _MOST_PARTS = 300, 40


class Statement(NamedTuple):
    positive: int | None
    examined: int | None
    begin: int
    end: int
    #: What tells its specimen from the others: the item's letter, and then its stations, side and number.
    specimen: tuple[str, ...]
    #: Whether a heading of a specimen stands between the previous statement and this one.
    is_new_part: bool
    #: Given by a form's labels, as in "Number examined: 12".
    is_form: bool = False
    #: It stands in a summary, or beside the N category.
    is_total: bool = False
    #: No number is written: the heading names one node.
    is_assumed: bool = False
    is_fraction: bool = False

    @property
    def is_own_part(self) -> bool:
        return self.is_new_part and not self.is_total

    @property
    def has_result(self) -> bool:
        """A form's "Number examined" counts, though the result is elsewhere."""
        return self.positive is not None or self.is_form

    @property
    def counts(self) -> tuple[int, int]:
        return self.positive or 0, self.examined or self.positive or 0


def counted(statements: Sequence[Statement]) -> list[Statement]:
    """The statements whose sum is the report's total."""
    kept: list[Statement] = []
    for one in _joined(statements):
        earlier = kept[-_MOST_PARTS:]
        if _replaces(one, earlier):
            kept[-_MOST_PARTS:] = [one]
        elif _adds(one, earlier):
            kept.append(one)
    if len(kept) > 1 and _sums_up(kept[0], kept[1:]):
        return kept[:1]
    if total := _total_among(kept):
        return [total]
    return [one for index, one in enumerate(kept) if not _is_broken_down(one, kept[index + 1 : index + _MOST_PARTS])]


def _replaces(one: Statement, kept: Sequence[Statement]) -> bool:
    """Whether it is a total that says more than the earlier statements do."""
    positive, examined = _total(kept)
    if not kept or one.is_own_part or not one.has_result or (one.examined is None and one.counts[0] <= positive):
        return False
    if all(other.examined is None for other in kept) and positive in one.counts:
        return True
    is_fuller = one.counts != (positive, examined) or any(other.examined is None for other in kept)
    return (one.is_form or one.is_total) and is_fuller and one.counts[0] >= positive and one.counts[1] >= examined


def _adds(one: Statement, kept: Sequence[Statement]) -> bool:
    """Whether it counts nodes that the earlier statements do not."""
    if not one.has_result or any(one.specimen == other.specimen and one.counts == other.counts for other in kept):
        return False
    if not kept or one.is_own_part:
        return True
    is_among_known = one.examined is None and one.counts[0] <= _total(kept)[0]
    return not (is_among_known or one.is_form or one.is_total or _repeats(one, kept))


def _joined(statements: Sequence[Statement]) -> list[Statement]:
    joined: list[Statement] = []
    for one in statements:
        is_near = joined and not one.is_new_part and one.begin - joined[-1].end < _NEAR
        if is_near and (whole := _as_one(joined[-1], one)):
            joined[-1] = whole
        else:
            joined.append(one)
    return joined


def _as_one(first: Statement, second: Statement) -> Statement | None:
    """Such as "Examined: 12" and "Involved: 2", or "twelve nodes" and "two of them with tumour"."""
    in_its_place = second._replace(is_new_part=first.is_new_part, specimen=first.specimen)
    if second.positive is None:
        return first._replace(examined=second.examined, end=second.end) if first.examined is None else None
    if second.examined is None:
        # Macrometastases and micrometastases each have a line.
        is_next_line = first.is_form and second.is_form and first.positive == 0
        return (
            first._replace(positive=second.positive, end=second.end) if first.positive is None or is_next_line else None
        )
    if first.positive is None:
        return in_its_place if first.examined == second.examined else None
    is_echo = first.counts == second.counts and second.is_fraction and not first.is_fraction
    is_fuller = first.is_assumed or (first.examined is None and first.positive in second.counts)
    return in_its_place if (is_echo or is_fuller) and not second.is_total else None


def _total(statements: Iterable[Statement]) -> tuple[int, int]:
    counts = [one.counts for one in statements]
    return sum(positive for positive, _ in counts), sum(examined for _, examined in counts)


def _repeats(one: Statement, kept: Sequence[Statement]) -> bool:
    """Whether it is the sum of a run of earlier ones, or says again what one of them said."""
    names = set(one.specimen[1:])
    if any(one.counts == other.counts and names <= set(other.specimen) for other in kept):
        return True
    named = {name for other in kept for name in other.specimen}
    if one.positive and one.counts == _total(kept) and names <= named:
        return True
    runs = (kept[start:] for start in range(len(kept) - 1))
    return any(one.counts == _total(run) and all(names <= set(other.specimen) for other in run) for run in runs)


def _sums_up(first: Statement, parts: Sequence[Statement]) -> bool:
    """Whether a checklist's total comes before the parts, of which some may be unreadable."""
    positive, examined = _total(parts)
    is_exact = len(parts) > 1 and first.counts[1] == examined
    may_be_total = first.is_form or (positive > 0 and (is_exact or not first.is_own_part))
    is_apart = may_be_total and not first.specimen[0] and any(one.is_new_part for one in parts)
    return is_apart and first.counts[0] == positive and first.counts[1] >= examined > first.counts[1] / 2


def _total_among(kept: Sequence[Statement]) -> Statement | None:
    """The only checklist of a report, if it stands between the parts and is the sum of them all."""
    forms, parts = [one for one in kept if one.is_form], [one for one in kept if not one.is_form]
    return forms[0] if len(forms) == 1 and len(parts) > 1 and forms[0].counts == _total(parts) else None


def _is_broken_down(one: Statement, following: Sequence[Statement]) -> bool:
    """Whether it is a total that its parts follow, as in "5/22 (pelvic 2/10, aortic 3/12)"."""
    is_named = bool(one.specimen[1:])
    if not following or (is_named and (following[0].is_new_part or (one.is_fraction and not one.positive))):
        return False
    sums = list(accumulate((other.counts for other in following), lambda a, b: (a[0] + b[0], a[1] + b[1])))
    return one.counts in sums[following[0].is_new_part or is_named :]
