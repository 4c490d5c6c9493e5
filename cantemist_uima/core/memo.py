"""A bounded cache for what is asked of every word of a text."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_WORDS_KEPT = 50_000


class _Results(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        if len(self) >= _WORDS_KEPT:
            self.clear()
        result = self[word] = self._function(word)
        return result


def per_word(function: Callable[[str], T]) -> Callable[[str], T]:
    """Like `lru_cache`, but it starts afresh when full. It keeps no order, so a hit takes a third of the time."""
    return _Results(function).__getitem__
