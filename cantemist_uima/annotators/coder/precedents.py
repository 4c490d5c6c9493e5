"""What the corpus's coded wordings say of a new one that shares words with them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import numpy as np

from cantemist_uima.annotators.coder.features import Words, stems
from cantemist_uima.annotators.coder.stated import stated_grade
from cantemist_uima.oncology.codes import Code
from cantemist_uima.tagging.lattice import Floats

#: Stems this long are compared by spelling, and count as alike from this share of common trigrams.
_LONG_STEM, _ALIKE = 5, 0.5
#: What is left of a likeness if the corpus knows both stems, so that neither is a typing error.
_BOTH_KNOWN = 0.7
_ROUNDS = 4
#: A precedent's word that the mention lacks costs this share of what a common one earns.
_LACKING = 0.3
_MANY_HISTOLOGIES = 4


class Precedents:
    def __init__(self, examples: Iterable[tuple[Words, Code]]) -> None:
        distinct = sorted({(code, stems(words)) for words, code in examples})
        self._codes = [code for code, _ in distinct]
        self.histologies = sorted({code.histology for code in self._codes})
        self._histology = np.searchsorted(self.histologies, [code.histology for code in self._codes])
        self._starts = np.searchsorted(self._histology, np.arange(len(self.histologies) + 1))
        #: How many precedents each histology has.
        self.sizes = np.diff(self._starts)
        self._metastatic = np.array([code.behaviour == "6" for code in self._codes])

        self._behaviours = defaultdict(set)
        for code in set(self._codes):
            self._behaviours[code.histology].add(code.behaviour)
        self._precedents_with: dict[str, list[int]] = {}
        for index, (_, wording) in enumerate(distinct):
            for stem in wording:
                self._precedents_with.setdefault(stem, []).append(index)
        self._rows = {stem: row for row, stem in enumerate(self._precedents_with)}
        #: Each stem of each precedent, as the stem's row and the precedent's number.
        self._stem_rows = np.repeat(np.arange(len(self._rows)), list(map(len, self._precedents_with.values())))
        self._holders = np.fromiter(chain.from_iterable(self._precedents_with.values()), np.intp)
        #: The stems and histologies that are seen together, with and without /H.
        self._with_h, self._without_h = (
            {(stem, code.histology) for code, wording in distinct if bool(code.modifier) == has_h for stem in wording}
            for has_h in (True, False)
        )
        #: In how many histologies a stem stands without bringing /H.
        self._neutral = Counter(stem for stem, _ in self._without_h)
        self._rare_weight = self._totals(list(map(self._rarity, self._rows)))
        self._naming = self._learn_naming()
        telling = (np.sqrt(self._naming.sum(axis=1)) + 0.05).tolist()
        self._telling, self._telling_weight = dict(zip(self._rows, telling, strict=True)), self._totals(telling)

        self._by_trigram = defaultdict(list)
        for stem in self._rows:
            for trigram in _trigrams(stem):
                self._by_trigram[trigram].append(stem)
        self._alike = lru_cache(maxsize=10_000)(self._stems_like)

    def _learn_naming(self) -> Floats:
        """For each stem and histology, the probability that the stem is what names it.

        A wording is taken to owe its histology to one of its stems, and EM finds which. So "meduloblastoma" gets
        the credit for "meduloblastoma de localización vermiana, grado IV", and "grado" gets none.
        """
        rows, precedents, width = self._stem_rows, self._holders, len(self.sizes)
        cells, cell_of = np.unique(rows * width + self._histology[precedents], return_inverse=True)
        credit, seen = np.ones(len(rows)), np.bincount(rows)[cells // width] + 0.5
        for _ in range(_ROUNDS + 1):
            shares = np.bincount(cell_of, credit) / seen
            credit = shares[cell_of]
            credit /= np.bincount(precedents, credit)[precedents]
        naming = np.zeros((len(self._rows), width))
        naming.flat[cells] = shares
        return naming

    def _stems_like(self, stem: str) -> dict[str, float]:
        trigrams, left = _trigrams(stem), _BOTH_KNOWN if stem in self._precedents_with else 1
        shared = Counter(other for trigram in sorted(trigrams) for other in self._by_trigram.get(trigram, ()))
        dice = {
            other: 2 * count / (len(trigrams) + len(_trigrams(other)))
            for other, count in shared.items()
            if 3 * count >= len(trigrams)
        }
        alike = {other: left * likeness for other, likeness in dice.items() if likeness >= _ALIKE}
        return alike | ({stem: 1.0} if stem in self._precedents_with else {})

    def _rarity(self, stem: str) -> float:
        return 1 / (1 + self._neutral.get(stem, 0))

    def _totals(self, weights: list[float]) -> Floats:
        """For each precedent, the weight of all its stems. There is a weight for each row."""
        return np.asarray(np.bincount(self._holders, np.array(weights)[self._stem_rows], len(self._codes)), np.float64)

    def _sums(self, weights: dict[str, float]) -> Floats:
        """For each precedent, the weight of those of these stems that it has."""
        sums = np.zeros(len(self._codes))
        for stem, weight in weights.items():
            sums[self._precedents_with[stem]] += weight
        return sums

    def support(self, words: Words) -> tuple[Floats, Floats]:
        """For each histology: how well its best precedent matches, and how surely one of the words names it."""
        likeness: dict[str, float] = defaultdict(float)
        explained, total, named = np.zeros(len(self._codes)), 0.0, np.zeros(len(self.sizes))
        for alike in filter(None, map(self._alike, stems(words))):
            nearest = max(alike, key=alike.__getitem__)
            weight, held = self._telling[nearest] * alike[nearest], np.zeros(len(self._codes))
            for stem, share in sorted(alike.items(), key=lambda item: item[1]):
                held[self._precedents_with[stem]] = share
                likeness[stem] = max(likeness[stem], share)
                named = np.maximum(named, share * self._naming[self._rows[stem]])
            explained += weight * held
            total += weight
        found = self._sums({stem: share * self._telling[stem] for stem, share in likeness.items()})
        precision, recall = found / (self._telling_weight + 1e-6), explained / (total + 1e-6)
        return np.maximum.reduceat(2 * precision * recall / (precision + recall + 1e-6), self._starts[:-1]), named

    def features(self, words: Words, histology: str) -> list[str]:
        """For the rest of the code: that of the histology's nearest precedent, and the words that are new to it."""
        names = [f"histology={histology}", f"group={histology[:3]}"]
        if histology not in self._behaviours:
            return [*names, "new histology"]
        wording, at = stems(words), self.histologies.index(histology)
        shared = self._sums({stem: self._rarity(stem) for stem in wording if stem in self._precedents_with})
        rows = slice(*self._starts[at : at + 2])
        nearness, codes = (shared - _LACKING * (self._rare_weight - shared))[rows], self._codes[rows]
        nearest = codes[nearness.argmax()]
        primary = codes[np.where(self._metastatic[rows], -np.inf, nearness).argmax()]
        names += [f"near behaviour={nearest.behaviour}", f"near modifier={nearest.modifier}"]
        names += [f"near grade={nearest.grade} {stated_grade(words)[1]}", f"primary behaviour={primary.behaviour}"]
        names += [f"has behaviour={behaviour}" for behaviour in sorted(self._behaviours[histology])]
        for stem in wording:
            if (stem, histology) not in self._without_h:
                neutral, seen = min(self._neutral[stem], _MANY_HISTOLOGIES), (stem, histology) in self._with_h
                names += [f"new={stem}", f"new kind={neutral} {seen}", f"new ending={stem[-2:]} {neutral > 1}"]
        return list(dict.fromkeys(names))


@lru_cache(maxsize=10_000)
def _trigrams(stem: str) -> frozenset[str]:
    framed = f"<{stem}>"
    return frozenset([framed[at : at + 3] for at in range(len(stem))] if len(stem) >= _LONG_STEM else ())
