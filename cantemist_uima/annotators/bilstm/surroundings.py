"""What the rest of a document says of a sentence and its words. A stored model depends on these numbers' meaning.

"Liver lesions" is a mention if they are metastases, and often only another sentence says so.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain
from operator import itemgetter

import numpy as np

from cantemist_uima.lang.language import get_language
from cantemist_uima.tagging.lattice import Ints
from cantemist_uima.tagging.lexicon import BANDS, Lexicon
from cantemist_uima.tagging.traits import WordKnowledge

#: How many values each kind of hint has. They share one table, in which each kind starts at its offset.
_FIFTHS, _NEIGHBOURS, _SPREAD, _COMPANY, _COUNTS = _SIZES = (5, 4, 4, 4, 5)
*_OFFSETS, SURROUNDINGS = accumulate(_SIZES, initial=0)
_STEM, _NEAR = 5, 5
_stem = itemgetter(slice(_STEM))


class Surroundings:
    def __init__(
        self, document: Sequence[Sequence[str]], lexicon: Lexicon, knowledge: WordKnowledge | None = None
    ) -> None:
        """`document` holds each sentence's folded words."""
        self._document = document
        self._counts = Counter(map(_stem, chain.from_iterable(document)))
        lists = get_language().lists("tagging")
        distinct, stems = set().union(*document), tuple(lists["metastasis stems"].words())
        sure = {word for word in distinct & lexicon.words.keys() if lexicon.words[word] == BANDS - 1}
        metastasis = {word for word in distinct if word.startswith(stems)}
        stages = (knowledge or WordKnowledge()).stating_m1(distinct)
        spread = {*metastasis, *lists["spread"].words(), *stages}
        self._has_sure = [not sure.isdisjoint(words) for words in document]
        self._first_spread = next((at for at, words in enumerate(document) if not spread.isdisjoint(words)), None)
        self._near_sure, self._near_metastasis = self._stems_near(sure), self._stems_near(metastasis)

    def _stems_near(self, anchors: set[str]) -> dict[str, set[int]]:
        """For each stem of four letters or more, the sentences in which it stands near one of these words."""
        near = defaultdict(set)
        for number, words in enumerate(self._document):
            for at in () if anchors.isdisjoint(words) else (at for at, word in enumerate(words) if word in anchors):
                for word in words[max(at - _NEAR, 0) : at + _NEAR + 1]:
                    if len(word) > 3:
                        near[_stem(word)].add(number)
        return near

    def hints(self, number: int) -> Ints:
        """A row for each word of that sentence, and a column for each kind of hint."""
        stems, first, here = list(map(_stem, self._document[number])), self._first_spread, {number}
        near_sure, near_metastasis = self._near_sure.get, self._near_metastasis.get
        rows = np.empty((len(stems), len(_SIZES)), np.int64)
        rows[:, :3] = (
            _FIFTHS * number // len(self._document),
            any(self._has_sure[max(number - 1, 0) : number]) + 2 * any(self._has_sure[number + 1 : number + 2]),
            0 if first is None else 1 + (number >= first) + (number > first),
        )
        rows[:, 3] = [(near_sure(stem, here) != here) + 2 * (near_metastasis(stem, here) != here) for stem in stems]
        rows[:, 4] = [min(self._counts[stem].bit_length(), _COUNTS) - 1 for stem in stems]
        rows += _OFFSETS
        return rows
