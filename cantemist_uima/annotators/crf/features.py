"""The CRF's features. A stored model names them, so existing ones must keep their meaning."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain

from cantemist_uima.core.text import folded
from cantemist_uima.tagging.lexicon import BANDS, Lexicon
from cantemist_uima.tagging.tags import OUTSIDE
from cantemist_uima.tagging.traits import WordKnowledge, lower_if_all_caps
from cantemist_uima.tagging.vectors import vector_key

#: Where a word's features are used, relative to the word being tagged.
OFFSETS = (-3, -2, -1, 0, 1, 2, 3)
#: Where the lexicon's grade of a word is used.
BAND_OFFSETS = (-1, 0, 1)
#: The pairs of positions whose words make a feature together.
PAIRS = ((-2, -1), (-1, 0), (0, 1), (1, 2), (-2, 0), (0, 2), (-1, 1))
#: Stands for the positions beyond either end of a sentence. No word holds a space.
EDGE = " "
REACH = max(OFFSETS)
#: A feature needs this many sightings to be learnt, unless it is seen on or beside a mention or a tumour-like word.
_LEAST_SIGHTINGS = 4

#: Each word's classes, coarsest first.
Classes = Mapping[str, Sequence[int]]
#: The features of each token of a sentence, and their tags.
Example = tuple[list[list[str]], Sequence[str]]


def padded(words: Sequence[str]) -> list[str]:
    return [*[EDGE] * REACH, *lower_if_all_caps(words), *[EDGE] * REACH]


def class_traits(word: str, classes: Classes) -> list[str]:
    return [f"class{level}={number}" for level, number in enumerate(classes.get(vector_key(word), ()))]


def word_features(word: str, classes: Classes, knowledge: WordKnowledge) -> list[list[str]]:
    """For each of `OFFSETS`, the features that the word gives when it stands there."""
    traits, names = knowledge.traits(word), class_traits(word, classes)
    by_distance = (traits.centre + names, traits.near + names, traits.near + names, traits.far + names[:-1])
    return [[f"{offset}:{name}" for name in by_distance[abs(offset)]] for offset in OFFSETS]


def pair_prefix(pair: tuple[int, int]) -> str:
    return f"{pair[0]}|{pair[1]}:"


def band_feature(offset: int, band: int) -> str:
    return f"inside{offset}={band}"


def sentence_features(
    words: Sequence[str], lexicon: Lexicon, of_word: Callable[[str], list[list[str]]]
) -> list[list[str]]:
    row = padded(words)
    features, plain = [of_word(word) for word in row], [folded(word) for word in row]
    bands = list(map(lexicon.words.get, plain))
    pairs = [(pair_prefix(pair), *pair) for pair in PAIRS]
    result = [
        [name for slot, offset in enumerate(OFFSETS) for name in features[at + offset][slot]]
        + [f"{prefix}{plain[at + a]}\t{plain[at + b]}" for prefix, a, b in pairs]
        + [band_feature(offset, band) for offset in BAND_OFFSETS if (band := bands[at + offset]) is not None]
        for at in range(REACH, REACH + len(words))
    ]
    for index, name in zip(*lexicon.features(tuple(plain[REACH:-REACH])), strict=True):
        result[index].append(name)
    return result


def without_rare_features(examples: Sequence[Example]) -> Iterator[Example]:
    """Most features are seen once, far from any mention. They get next to no weight, and slow training."""
    sightings = Counter(chain.from_iterable(names for features, _ in examples for names in features))
    kept = {name for name, count in sightings.items() if count >= _LEAST_SIGHTINGS}
    del sightings
    tumour_like = {band_feature(0, band) for band in range(1, BANDS)}
    for features, tags in examples:
        for index, tag in enumerate(tags):
            if tag != OUTSIDE or not tumour_like.isdisjoint(features[index]):
                kept.update(*features[max(index - 1, 0) : index + 2])
    for features, tags in examples:
        yield [list(filter(kept.__contains__, names)) for names in features], tags
