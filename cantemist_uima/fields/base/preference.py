"""Which of one document's statements of a value counts."""

from collections.abc import Callable, Iterable
from itertools import groupby
from operator import attrgetter
from typing import Any

from cantemist_uima.fields.base.summary import Observation
from cantemist_uima.lang.sections import Role


def authority(observation: Observation) -> tuple[bool, ...]:
    """Sorts a person's value first, and then an addendum's."""
    return not observation.is_correction, observation.role is not Role.ADDENDUM


def best_of_each_document(
    observations: Iterable[Observation], rank: Callable[[Observation], Any] = authority
) -> list[Observation]:
    """Of those that affirm a value, the one with the lowest rank. Ties go to the first in the text.

    If a person has corrected any, their latest correction is all that is given.
    """
    usable = [one for one in observations if one.value and one.affirmed]
    best = [min(own, key=rank) for _, own in groupby(usable, attrgetter("order"))]
    return [one for one in best if one.is_correction][-1:] or best
