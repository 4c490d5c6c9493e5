"""Known mentions with their codes, and a classifier for each part of a code."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import from_json

from cantemist_uima.annotators.coder.classifier import Classifier, as_arrays, softmax
from cantemist_uima.annotators.coder.features import Words, mention_features, stem_features, stems, term_features
from cantemist_uima.annotators.coder.precedents import Precedents
from cantemist_uima.lang.morphology import Reading
from cantemist_uima.oncology.codes import parse_code
from cantemist_uima.tagging.lattice import Floats

NAMES_FILE, WEIGHTS_FILE = "coder.json", "weights.npz"
#: The parts of a code after its histology, and how many values of each are tried.
ENDING_PARTS = {"behaviour": 3, "grade": 3, "modifier": 2}
_HISTOLOGIES_TRIED, _RARE_ENDING = 8, 0.0005
#: A histology less likely than this borrows the likeliest one's ending, which saves most of the time.
_WORTH_ITS_OWN_ENDING = 0.02
#: The weights of the evidence for a histology, fitted by cross-validation over train-set and dev-set1.
_CLASSIFIER, _MATCH, _NAMING, _SIZE, _UNSPECIFIED = 0.5, 5.7, 0.4, -0.4, 1.8


class CoderModel:
    def __init__(self, folder: Path) -> None:
        stored = from_json((folder / NAMES_FILE).read_bytes(), cache_strings=False)
        self._known: dict[str, dict[str, int]] = stored["known"]
        self.labels: list[str] = stored.get("labels", [])
        self._classifiers = _classifiers(stored["parts"], folder / WEIGHTS_FILE)
        #: Each histology and behaviour that the corpus has.
        self.pairs = {code[:6] for sightings in self._known.values() for code in sightings}
        # Until format 3 the weights were in the JSON, and in format 1 every part had the histology's features.
        self._may_share_features = not (folder / WEIGHTS_FILE).exists()

    @cached_property
    def _precedents(self) -> Precedents:
        parsed = cache(parse_code)
        return Precedents(
            (tuple(wording.split()), code)
            for wording, sightings in self._known.items()
            for code in filter(None, map(parsed, sightings))
        )

    @cached_property
    def _prior(self) -> Floats:
        # A histology with many precedents matches well by chance. 8000, "neoplasm", is what no telling word means.
        unspecified = np.array(self._precedents.histologies) == "8000"
        return np.asarray(_SIZE * np.log(self._precedents.sizes) + _UNSPECIFIED * unspecified)

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(stems(list(set(" ".join(self._known).split()))))

    def sightings(self, words: Words) -> Mapping[str, int]:
        """How often the corpus gives each code to just these words."""
        return self._known.get(" ".join(words), {})

    def knows_word(self, word: str) -> bool:
        return self._stems.issuperset(stems((word,)))

    def histologies(self, words: Words) -> dict[str, float]:
        """The likeliest ones with their probabilities, by the classifier and the precedents."""
        classifier, (match, naming) = self._classifiers["histology"], self._precedents.support(words)
        learnt = np.log(softmax(classifier.scores(mention_features(words))) + 1e-4)
        scores = _CLASSIFIER * learnt + _MATCH * match + _NAMING * np.log(naming + 0.01) + self._prior
        return classifier.likeliest(scores, _HISTOLOGIES_TRIED)

    def endings(
        self, words: Words, reading: Reading | None, histologies: Mapping[str, float]
    ) -> dict[str, dict[str, float]]:
        """For each histology, what may follow it in a code, such as 31/H, with its probability."""
        names = stem_features(words)
        if self._may_share_features:
            names = list(dict.fromkeys(names + mention_features(words)))
        of_words = {part: self._classifiers[part].scores(names) for part in ENDING_PARTS}
        endings: dict[str, dict[str, float]] = {}
        for histology, probability in sorted(histologies.items(), key=lambda item: -item[1]):
            if probability >= _WORTH_ITS_OWN_ENDING or not endings:
                names = self._precedents.features(words, histology) + term_features(reading, histology)
                endings[histology] = self._endings(of_words, names)
            else:
                endings[histology] = next(iter(endings.values()))
        return endings

    def _endings(self, of_words: Mapping[str, Floats], names: Sequence[str]) -> dict[str, float]:
        parts = [
            self._classifiers[part].likeliest(of_words[part] + self._classifiers[part].scores(names), count).items()
            for part, count in ENDING_PARTS.items()
        ]
        return {
            behaviour + grade + modifier: probability
            for (behaviour, first), (grade, second), (modifier, third) in product(*parts)
            if (probability := first * second * third) >= _RARE_ENDING
        }


def _classifiers(parts: Mapping[str, Mapping[str, Any]], weights_file: Path) -> dict[str, Classifier]:
    if all(isinstance(stored["features"], dict) for stored in parts.values()):
        return {
            part: Classifier(stored["values"], stored["features"], *as_arrays(stored["values"], stored["features"]))
            for part, stored in parts.items()
        }
    with np.load(weights_file, allow_pickle=False) as arrays:
        return {
            part: Classifier(stored["values"], stored["features"], arrays[f"{part}_cells"], arrays[f"{part}_weights"])
            for part, stored in parts.items()
        }
