"""Which of a report's counts of nodes to add up. A report gives each part's count, and often gives it again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Statement:
    positive: int | None
    examined: int | None
    begin: int
    end: int
    #: What tells its specimen from the others: the item's letter, the station, the side and the number.
    specimen: tuple[str, ...]
    #: Whether a heading of a specimen stands between the previous statement and this one.
    is_new_part: bool
    is_form: bool
    in_summary: bool

    @property
    def counts(self) -> tuple[int, int]:
        return self.positive or 0, self.examined or self.positive or 0


def counted(statements: Sequence[Statement]) -> list[Statement]:
    """The statements whose sum is the report's total."""
    kept: list[Statement] = []
    for one in _joined(statements):
        if one.positive is None and not one.is_form:
            continue
        if any(one.specimen == other.specimen and one.counts == other.counts for other in kept):
            continue
        if (one.is_new_part and not one.in_summary) or not kept:
            kept.append(one)
        elif one.examined is None and one.counts[0] <= _total(kept)[0]:
            continue
        elif (one.is_form or one.in_summary) and all(map(int.__ge__, one.counts, _total(kept))):
            kept = [one] if one.counts != _total(kept) or any(other.examined is None for other in kept) else kept
        elif not (one.is_form or one.in_summary or _repeats(one, kept)):
            kept.append(one)
    return _without_breakdowns(kept)


def _joined(statements: Sequence[Statement]) -> list[Statement]:
    """ "Examined: 12" and "Involved: 2" make one statement, as do "twelve nodes" and "two of them with tumour"."""
    joined: list[Statement] = []
    for one in statements:
        last = joined[-1] if joined and not one.is_new_part and one.begin - joined[-1].end < 300 else None
        if last is None or (one.positive is not None and one.examined is not None and last.positive is not None):
            joined.append(one)
        elif last.positive is None and one.examined is None:
            joined[-1] = replace(last, positive=one.positive, end=one.end)
        elif last.examined is None and one.positive is None:
            joined[-1] = replace(last, examined=one.examined, end=one.end)
        elif last.positive is None and one.positive is not None and one.examined == last.examined:
            joined[-1] = replace(one, is_new_part=last.is_new_part)
        elif last.is_form and one.is_form and one.examined is None and last.positive == 0:
            # Macrometastases and micrometastases each have a line.
            joined[-1] = replace(last, positive=one.positive, end=one.end)
        else:
            joined.append(one)
    return joined


def _total(statements: Iterable[Statement]) -> tuple[int, int]:
    counts = [one.counts for one in statements]
    return sum(positive for positive, _ in counts), sum(examined for _, examined in counts)


def _repeats(one: Statement, kept: Sequence[Statement]) -> bool:
    """Whether it is the sum of a run of earlier ones, or says again what one of them said."""
    if any(one.counts == other.counts and set(one.specimen) <= set(other.specimen) for other in kept):
        return True
    runs = (kept[start:] for start in range(max(len(kept) - 30, 0), len(kept) - 1))
    return any(one.counts == _total(run) for run in runs)


def _without_breakdowns(kept: list[Statement]) -> list[Statement]:
    """Drops a total that its parts follow, as in "5/22 (pelvic 2/10, aortic 3/12)"."""
    return [
        one
        for index, one in enumerate(kept)
        if not any(
            one.counts == _total(parts := kept[index + 1 : stop])
            and ((len(parts) > 1 and one.counts[1] > 3) or (not parts[0].is_new_part and not one.specimen[1:]))
            for stop in range(index + 2, min(len(kept), index + 30) + 1)
        )
    ]
