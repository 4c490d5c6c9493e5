"""Which of one document's statements of a value counts."""

from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

from cantemist_uima.fields.base.summary import Observation
from cantemist_uima.lang.sections import Role


def authority(observation: Observation) -> tuple[bool, ...]:
    """Sorts a person's value first, then an addendum's, and then those that are not in doubt."""
    return not observation.is_correction, observation.role is not Role.ADDENDUM, observation.uncertain


def best_of_each_document(
    observations: Iterable[Observation], rank: Callable[[Observation], Any] = authority
) -> list[Observation]:
    """Of those that have a value and are not denied, the one with the lowest rank. Ties go to the first in the text.

    If a person has corrected any, their latest correction is all that is given.
    """
    usable = [one for one in observations if one.value and not one.negated]
    best = [min(own, key=rank) for _, own in groupby(usable, attrgetter("order"))]
    return [one for one in best if one.is_correction][-1:] or best
