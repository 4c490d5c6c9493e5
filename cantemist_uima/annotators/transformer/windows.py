"""Cutting and packing sentences into windows that an encoder can read, with no word left out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cantemist_uima.tagging.lattice import Floats


class Encoded(NamedTuple):
    """A sentence as the network sees it: subword ids, dictionary features and tag ids, one entry a word."""

    words: list[tuple[int, ...]]
    features: Floats | None = None
    tags: list[int] | None = None


class Part(NamedTuple):
    """The words of a sentence that a window shows, and those among them whose tags it decides."""

    sentence: int
    shown: range
    decided: range
    size: int


Window = tuple[Part, ...]


def window_size(window: Window) -> int:
    return sum(part.size for part in window)


def word_limit(room: int) -> int:
    """Subwords shown of one word. Its first carries its tag, so a monstrous word still gets one."""
    return room // 2


def parts_of(index: int, sentence: Encoded, room: int) -> Iterator[Part]:
    sizes = [min(len(word), word_limit(room)) for word in sentence.words]
    margin = room // 4
    start = 0
    while start < len(sizes):
        first, used = start, 0
        while first > 0 and used + sizes[first - 1] <= margin:
            first -= 1
            used += sizes[first]
        last = start
        while last < len(sizes) and used + sizes[last] <= room:
            used += sizes[last]
            last += 1
        # The words next to a cut are context only: the next window decides them.
        stop, context = last, 0
        while last < len(sizes) and stop > start + 1 and context + sizes[stop - 1] <= margin:
            stop -= 1
            context += sizes[stop]
        yield Part(index, range(first, last), range(start, stop), used)
        start = stop


def make_windows(sentences: Sequence[Encoded], chosen: Iterable[int], room: int, pack: bool) -> list[Window]:
    """Windows of at most `room` subwords over the chosen sentences, in their order."""
    windows: list[Window] = []
    used = room
    for index in chosen:
        for part in parts_of(index, sentences[index], room):
            if pack and used + part.size <= room:
                windows[-1] += (part,)
                used += part.size
            else:
                windows.append((part,))
                used = part.size
    return windows
