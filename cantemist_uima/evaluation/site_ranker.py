"""The linker's weights for a report's sites, which are set by judgement, against learnt ones.

Run it as `python -m cantemist_uima.evaluation.site_ranker [MODEL]`. It needs the corpus.
"""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cassis import Cas

from cantemist_uima.core.files import read_text
from cantemist_uima.core.locations import corpus_folder
from cantemist_uima.core.text import lines
from cantemist_uima.lang.language import get_language
from cantemist_uima.oncology.histology import are_compatible
from cantemist_uima.pipeline.runtime import Pipeline
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.linking.names import Kind
from cantemist_uima.records.linking.ranking import Features, score, site_weights

_LABELS = Path(__file__).with_name("site_labels.tsv")
_PULL_TO_START, _STEPS, _RATE, _FOLDS = 1.0, 600, 0.5, 5


class Label(NamedTuple):
    sites: list[str]
    histologies: list[str]


class Example(NamedTuple):
    candidates: dict[str, Features]
    right: set[str]


def read_labels() -> dict[str, list[Label]]:
    rows = (line.split("\t") for line in lines(read_text(_LABELS)) if line and not line.startswith("#"))
    return {name: [Label(*(part.split(",") for part in one.split(":"))) for one in tumours] for name, *tumours in rows}


def examples_of(cas: Cas, labels: Sequence[Label]) -> Iterator[Example]:
    """One for each labelled tumour whose histology the pipeline found, and whose site is among the candidates."""
    linker = Linker(cas)
    found = [name.histology for name in linker.names if name.kind is Kind.CANCER and name.finding.affirmed]
    for label in labels:
        akin = [histology for histology in found if any(are_compatible(histology, one) for one in label.histologies)]
        if histology := max(akin, key=lambda one: (one in label.histologies, one), default=None):
            right = {site[:3] for one in labels if one is label or histology in one.histologies for site in one.sites}
            candidates = linker.ranker.features(histology)
            if not right.isdisjoint(candidates):
                yield Example(candidates, right)


def learn(examples: Iterable[Example], start: Mapping[str, float]) -> dict[str, float]:
    """Maximises the probability of the right sites, with a quadratic penalty for leaving `start`."""
    rows = [
        (number, features, site in example.right)
        for number, example in enumerate(examples)
        for site, features in example.candidates.items()
    ]
    names = sorted({*start, *(name for _, features, _ in rows for name in features)})
    matrix = np.array([[features.get(name, 0.0) for name in names] for _, features, _ in rows])
    group, is_right = np.array([row[0] for row in rows]), np.array([row[2] for row in rows])
    first = np.array([start.get(name, 0.0) for name in names])
    weights, squares = first.copy(), np.zeros(len(names))
    for _ in range(_STEPS):
        odds = np.exp(matrix @ weights)
        wanted, given = (part / np.bincount(group, part)[group] for part in (odds * is_right, odds))
        gradient = matrix.T @ (wanted - given) - _PULL_TO_START * (weights - first)
        squares += gradient**2
        weights += _RATE * gradient / np.sqrt(squares + 1e-8)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def count_right(weights: Mapping[str, float], examples: Iterable[Example]) -> int:
    return sum(
        max(one.candidates, key=lambda site: score(one.candidates[site], weights)) in one.right for one in examples
    )


def compare(examples: Sequence[Example]) -> dict[str, int]:
    """How many sites each set of weights gets right. The learnt ones are cross-validated."""
    rules = site_weights(get_language())
    result = {"tumours": len(examples), "rules": count_right(rules, examples)}
    for name, start in (("learnt from nothing", {}), ("learnt from the rules", rules)):
        result[name] = sum(
            count_right(
                learn((one for at, one in enumerate(examples) if at % _FOLDS != fold), start), examples[fold::_FOLDS]
            )
            for fold in range(_FOLDS)
        )
    return result


def main(model: str | None = None) -> None:
    labels, folder = read_labels(), corpus_folder() / "train-set" / "cantemist-norm"
    annotated = Pipeline.load("registry", model=model).pipe(read_text(folder / f"{name}.txt") for name in labels)
    examples = [one for cas, own in zip(annotated, labels.values(), strict=True) for one in examples_of(cas, own)]
    print(json.dumps(compare(examples)))


if __name__ == "__main__":
    main(*sys.argv[1:2])
