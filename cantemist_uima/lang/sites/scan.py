"""The phrases of the site lexicon in each sentence of a document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter

from cantemist_uima.core.spans import Offsets
from cantemist_uima.lang.plain import PlainText
from cantemist_uima.lang.sites.lexicon import Meanings, Reading, SiteLexicon

_LONGEST_LABEL = 60


@dataclass(slots=True, eq=False)
class Hit:
    """A phrase of the lexicon, by the indices of its words in the sentence and by its offsets."""

    first: int
    stop: int
    begin: int
    end: int
    meanings: Meanings
    reading: Reading | None
    #: The family of the organ that it has been found to be, or to be a part of.
    family: str | None = None
    is_part: bool = False
    #: The hit whose mention takes this one in.
    merged_into: "Hit | None" = None

    @property
    def whole(self) -> "Hit":
        """The hit that gives the mention its code: this one, or the last that it was merged into."""
        hit = self
        while hit.merged_into:
            hit = hit.merged_into
        return hit

    def merge_into(self, other: "Hit") -> None:
        """Two hits may each be a part of the other. The first merge then stands, so that merges never form a cycle."""
        if not self.merged_into and other.whole is not self:
            self.merged_into = other


@dataclass(slots=True, eq=False)
class Site:
    begin: int
    end: int
    #: None for a side that a checklist states on a line of its own.
    reading: Reading | None
    side: str | None = None
    #: Where the side is stated, with the site's words.
    side_begin: int = 0
    side_end: int = 0


@dataclass(slots=True)
class Scanned:
    """A sentence, with its words as stems and without fillers."""

    begin: int
    end: int
    words: tuple[str, ...]
    hits: list[Hit]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""


def scan(document: PlainText, lexicon: SiteLexicon) -> Iterator[Scanned]:
    """Each sentence that may name a site or a side."""
    for begin, end in _with_labels_joined(document):
        tokens = list(lexicon.token.finditer(document.text, begin, end))
        words = tuple(map(lexicon.stem, map(itemgetter(1), tokens)))
        found = list(lexicon.table.longest(words))
        if all(meanings.role and not (meanings.refines or meanings.side) for _, _, meanings in found):
            continue
        hits = []
        for first, stop, meanings in found:
            start, finish = tokens[first].start(1), tokens[stop - 1].end()
            written = document.written[start:finish]
            if (written.isupper() or not meanings.is_abbreviation) and written.lower() not in lexicon.look_alikes:
                hits.append(Hit(first, stop, start, finish, meanings, meanings.reading))
        yield Scanned(begin, end, words, hits)


def _with_labels_joined(document: PlainText) -> list[Offsets]:
    """A checklist may have "Lateralidad:" on one line and its value on the next."""
    joined: list[Offsets] = []
    for begin, end in document.sentences:
        is_value = joined and document.text[joined[-1][1] - 1] == ":" and end - joined[-1][0] < _LONGEST_LABEL
        joined.append((joined.pop()[0] if is_value else begin, end))
    return joined


class Organs:
    """Where a document names or suggests each family beyond doubt."""

    def __init__(self, sentences: Iterable[Scanned]) -> None:
        self._offsets = defaultdict(list)
        for sentence in sentences:
            for hit in sentence.hits:
                if family := hit.reading.code[:3] if hit.reading else hit.meanings.suggests:
                    self._offsets[family].append(hit.begin)

    def nearest(self, families: Iterable[str], offset: int, reach: Offsets) -> str | None:
        """The family that is named nearest to the offset, within the stretch `reach`."""
        found = []
        for family in families:
            if offsets := self._offsets.get(family):
                index = bisect_left(offsets, offset)
                near = offsets[max(index - 1, 0) : index + 1]
                found += [(abs(other - offset), family) for other in near if reach[0] <= other < reach[1]]
        return min(found)[1] if found else None
