"""The weights of the linear rankers: set by judgement, or learnt from a language's own pathology reports."""

import json
import math
from collections.abc import Mapping
from typing import NamedTuple

from cantemist_uima.core.files import read_text
from cantemist_uima.lang.language import Language
from cantemist_uima.records.linking.ranking.frequencies import DATA

Features = dict[str, float]
Weights = Mapping[str, float]
#: In a language's folder. `python -m cantemist_uima.evaluation.rankers` writes it.
LEARNT_FILE = "rankers.json"


class Rankers(NamedTuple):
    #: A weight such as "mass akin" is for a `Link` and a `Tie`. It multiplies log2(1 + the count of such mentions).
    site: Weights
    #: Empty where rules say how sure the histology is.
    histology: Weights


def judged_rankers(language: Language) -> Rankers:
    """They serve every language."""
    return Rankers(json.loads(read_text(DATA / "site_weights.json")), {})


def learnt_rankers(language: Language) -> Rankers | None:
    file = language.folder / LEARNT_FILE
    return Rankers(**json.loads(read_text(file))) if file.exists() else None


def damped(counts: Mapping[str, float]) -> Features:
    return {name: math.log2(1 + count) for name, count in counts.items()}


def counted(features: list[str]) -> Features:
    return damped({name: features.count(name) for name in features})


def holding(facts: Mapping[str, bool]) -> Features:
    return dict.fromkeys(filter(facts.__getitem__, facts), 1.0)


def probabilities(candidates: Mapping[str, Features], weights: Weights) -> dict[str, float]:
    """A softmax over the candidates, likeliest first. Ties go to the earlier."""
    scores = {
        candidate: sum([weights.get(name, 0.0) * value for name, value in features.items()])
        for candidate, features in candidates.items()
    }
    top = max(scores.values())
    odds = {one: math.exp(scores[one] - top) for one in sorted(scores, key=lambda one: -scores[one])}
    total = sum(odds.values())
    return {candidate: value / total for candidate, value in odds.items()}
