"""What the training mentions say of words and phrases, as features for a tagger."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from cassis import Cas

from cantemist_uima.core.cas import sentences
from cantemist_uima.core.memo import per_word
from cantemist_uima.core.progress import tracked
from cantemist_uima.lang.phrases import PhraseTable
from cantemist_uima.tagging.alignment import gold_tags
from cantemist_uima.tagging.tags import BIOES, tagged_runs

#: Grades of reliability, and a word's places in a phrase.
BANDS, PLACES = 5, "SBEI"
_REACH_BACK, _REACH_AHEAD, _REACH_AROUND = 14, 8, 40
_LEAST_COUNT = 2
_DISTANCES_BACK = [f"after={min(distance, 8)}" for distance in range(_REACH_BACK + 1)]
_FOLDS = 10


class Tagged(NamedTuple):
    words: list[str]
    #: The words folded, as the lexicon sees them.
    plain: tuple[str, ...]
    tags: Sequence[str]


def _band(hits: int, total: int) -> int:
    return round((BANDS - 1) * hits / (total + 0.5))


@dataclass
class Lexicon:
    #: For each phrase that was a mention, and each word that was in one, how reliably: from 0 to 4.
    phrases: dict[str, int]
    words: dict[str, int]
    #: Words that tend to begin, and to end, a mention of several words.
    openers: list[str]
    closers: list[str]

    def __post_init__(self) -> None:
        self._table = PhraseTable({tuple(phrase.split("\t")): band for phrase, band in self.phrases.items()})
        self._openers, self._closers = set(self.openers), set(self.closers)

    @classmethod
    def learn(cls, examples: Sequence[Tagged]) -> "Lexicon":
        found = Counter(words[first:stop] for _, words, tags in examples for first, stop, _ in tagged_runs(tags))
        seen = Counter(chain.from_iterable(example.plain for example in examples))
        inside = Counter(word for phrase in found.elements() for word in phrase)

        def frequent(words: Iterable[str]) -> list[str]:
            return sorted(w for w, n in Counter(words).items() if n >= _LEAST_COUNT and n >= 0.03 * seen[w])

        lexicon = cls(
            dict.fromkeys(map("\t".join, found), 0),
            {word: _band(count, seen[word]) for word, count in sorted(inside.items()) if count >= 0.02 * seen[word]},
            frequent(phrase[0] for phrase in found.elements() if len(phrase) > 1),
            frequent(phrase[-1] for phrase in found.elements() if len(phrase) > 1),
        )
        matched = Counter(s.plain[first:stop] for s in examples for first, stop, _ in lexicon._table.longest(s.plain))
        phrases = {"\t".join(p): _band(min(found[p], matched[p]), matched[p]) for p in sorted(found)}
        return cls(phrases, lexicon.words, lexicon.openers, lexicon.closers)

    def phrase_places(self, words: tuple[str, ...]) -> Iterator[tuple[int, str, int]]:
        """Each position in a known phrase, with its place there and the phrase's reliability."""
        for first, stop, band in self._table.longest(words):
            for index in range(first, stop):
                place = "S" if stop - first == 1 else "B" if index == first else "E" if index == stop - 1 else "I"
                yield index, place, band

    def features(self, words: tuple[str, ...]) -> tuple[list[int], list[str]]:
        """Positions, and a feature for each. Some reach further than the CRF's window."""
        places, names = [], []
        for index, place, band in self.phrase_places(words):
            places.append(index)
            names.append(f"phrase={place}{band}")
        if self._openers.isdisjoint(words):
            return places, names
        openers = [index for index, word in enumerate(words) if word in self._openers]
        # Whether a word for a lesion or a nodule names a tumour depends on the rest of the sentence.
        for opener in [index for index in openers if self.words.get(words[index], 0) < BANDS - 1]:
            around = sorted({*map(_company, words[max(opener - _REACH_AROUND, 0) : opener + _REACH_AROUND])} - {""})
            places += [opener] * len(around)
            names += around
        closers = [index for index, word in enumerate(words) if word in self._closers]
        for opener, following in zip(openers, [*openers[1:], len(words) - 1], strict=False):
            after = f"after={words[opener]}"
            for index in range(opener, min(opener + _REACH_BACK, following) + 1):
                role, found = ("after", [after, _DISTANCES_BACK[index - opener]]) if index > opener else ("opener", [])
                next_closer = bisect_right(closers, index)
                if next_closer == len(closers) or (ahead := closers[next_closer]) > index + _REACH_AHEAD:
                    found.append(f"{role}:no closer")
                else:
                    found += _closer_features(role, words[opener], words[ahead], ahead - index)
                places += [index] * len(found)
                names += found
        return places, names


@per_word
def _company(word: str) -> str:
    return f"with={word[:6]}" if len(word) > 4 else ""


@lru_cache(maxsize=20_000)
def _closer_features(role: str, opener: str, closer: str, distance: int) -> tuple[str, ...]:
    return f"{role}:closer at={distance}", f"{role}:closer={closer[:7]}", f"{role}:both={opener[-5:]}\t{closer[:5]}"


def tagged_sentences(cas: Cas) -> list[Tagged]:
    """With their gold BIOES tags."""
    every_sentence = sentences(cas)
    return [
        Tagged(sentence.words, sentence.folded_words, tags)
        for sentence, tags in zip(every_sentence, gold_tags(cas, every_sentence, BIOES), strict=True)
    ]


def out_of_fold(documents: Sequence[list[Tagged]]) -> Iterator[tuple[list[Tagged], Lexicon]]:
    """Each document with the other folds' lexicon, or a tagger would learn to trust one that has seen the answers."""
    for fold in tracked(range(_FOLDS), "Features", _FOLDS):
        others = (document for number, document in enumerate(documents) if number % _FOLDS != fold)
        lexicon = Lexicon.learn([sentence for document in others for sentence in document])
        yield from ((document, lexicon) for document in documents[fold::_FOLDS])
