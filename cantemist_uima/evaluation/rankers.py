"""Learns the linker's weights for sites and histologies from labelled pathology reports.

    python -m cantemist_uima.evaluation.rankers FOLDER [OUTPUT]

FOLDER has `notes.jsonl` and `labels.jsonl`, with one report a patient. The second part of a patient's id, as in
TCGA-02-2486, names the hospital. It prints figures that are cross-validated by hospital, beside those of the weights
that were set by judgement. OUTPUT gets the weights from all the reports, for a language's `rankers.json`.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cassis import Cas

from cantemist_uima.core.files import read_text
from cantemist_uima.core.text import lines
from cantemist_uima.fields import Summary
from cantemist_uima.lang.language import get_language
from cantemist_uima.oncology.histology import histology_at
from cantemist_uima.oncology.identity import Description, same_tumour
from cantemist_uima.oncology.tumour import Reason
from cantemist_uima.pipeline.runtime import Pipeline
from cantemist_uima.records.linking.coding import record_code
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.linking.location.subsites import Location
from cantemist_uima.records.linking.ranking.histologies import CHOSEN, OTHER, histology_features
from cantemist_uima.records.linking.ranking.weights import Features, Rankers, Weights, judged_rankers
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.merging import patient_records

#: The pull towards the judged weights keeps what they say of reports that the labelled ones do not include.
_PULL, _STEPS, _RATE, _FOLDS = 3.0, 400, 0.5, 5


class Labelled(NamedTuple):
    hospital: str
    cas: Cas
    #: Each accepted code.
    sites: list[str]
    histologies: list[str]


class Example(NamedTuple):
    candidates: dict[str, Features]
    right: set[str]


def starting_rankers() -> Rankers:
    return Rankers(judged_rankers(get_language()).site, {CHOSEN: 2.0})


def _linked(labelled: Labelled, rankers: Rankers) -> Linker:
    report = Report(labelled.cas)
    report.rankers = rankers
    return Linker(report)


def examples_of(report: Labelled) -> Iterator[tuple[str, Example]]:
    """For each ranker, the main tumour's candidates. There are none if the linker chose another tumour."""
    linker = _linked(report, starting_rankers())
    if not linker.clusters or not linker.report.is_of_pathology:
        return
    main, site = linker.clusters[0], report.sites[0]
    likenesses = [same_tumour(main, Description(site, histology)) for histology in report.histologies]
    if not any(likeness.same_type or likeness.same_site for likeness in likenesses):
        return
    sites, right_sites = linker.ranker.features(main.best.histology), {code[:3] for code in report.sites}
    if not right_sites.isdisjoint(sites):
        yield "site", Example(sites, right_sites)
    coded = record_code(linker.report, main, Location(site, None, None)).histology
    is_right = not {coded, histology_at(site, main.best.histology)}.isdisjoint(report.histologies)
    yield "histology", Example(histology_features(linker.report, main), {CHOSEN if is_right else OTHER})


def fit(examples: Sequence[Example], start: Weights) -> dict[str, float]:
    """Maximises the probability of the right candidates, with a quadratic penalty for leaving `start`."""
    rows = [
        (at, one, name in example.right)
        for at, example in enumerate(examples)
        for name, one in example.candidates.items()
    ]
    names = sorted({*start, *(name for _, features, _ in rows for name in features)})
    matrix = np.array([[features.get(name, 0.0) for name in names] for _, features, _ in rows])
    group, is_right = np.array([row[0] for row in rows]), np.array([row[2] for row in rows])
    first = np.array([start.get(name, 0.0) for name in names])
    weights, squares = first.copy(), np.zeros(len(names))
    for _ in range(_STEPS):
        odds = np.exp(matrix @ weights)
        wanted, given = (part / np.bincount(group, part)[group] for part in (odds * is_right, odds))
        gradient = matrix.T @ (wanted - given) - _PULL * (weights - first)
        squares += gradient**2
        weights += _RATE * gradient / np.sqrt(squares + 1e-8)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def learn(examples: Iterable[tuple[str, Example]]) -> Rankers:
    listed = list(examples)
    starts = starting_rankers()._asdict()
    return Rankers(*(fit([one for kind, one in listed if kind == name], start) for name, start in starts.items()))


def outcomes(report: Labelled, rankers: Rankers) -> list[str]:
    """What is right in the main record, and whether it has no reason for review that rests on the linker."""
    summary = Summary("", None, _linked(report, rankers).tumours(), [], patient="")
    main = next((one for one in patient_records([summary.to_json()]) if one.main and one.reportable), None)
    if not main:
        return []
    site = any(code[:3] == main.values["site"][:3] for code in report.sites)
    histology = main.values["histology"] in report.histologies
    holds = {
        "site": site,
        "histology": histology,
        "both": site and histology,
        "unflagged": not {*main.review} & {*Reason},
    }
    return [name for name, value in holds.items() if value] + ["right and unflagged"] * all(holds.values())


def cross_validate(reports: Sequence[Labelled]) -> tuple[dict[str, dict[str, float]], Rankers]:
    """The figures of the judged and of the learnt weights, and the weights from all the reports."""
    fold_of = {hospital: at % _FOLDS for at, hospital in enumerate(sorted({one.hospital for one in reports}))}
    examples = [(fold_of[report.hospital], example) for report in reports for example in examples_of(report)]
    learnt = [learn(example for own, example in examples if own != fold) for fold in range(_FOLDS)]
    counts = {
        "judged": Counter(name for one in reports for name in outcomes(one, judged_rankers(get_language()))),
        "learnt": Counter(name for one in reports for name in outcomes(one, learnt[fold_of[one.hospital]])),
    }
    figures = {
        weights: {name: round(count[name] / len(reports), 3) for name in ("site", "histology", "both", "unflagged")}
        | {"right when unflagged": round(count["right and unflagged"] / max(count["unflagged"], 1), 3)}
        for weights, count in counts.items()
    }
    return figures, learn(example for _, example in examples)


def _read_rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in lines(read_text(file)) if line]


def main(folder: str, output: str | None = None) -> None:
    notes = _read_rows(Path(folder, "notes.jsonl"))
    labels = {row["patient"]: row["tumours"][0] for row in _read_rows(Path(folder, "labels.jsonl"))}
    annotated = Pipeline.load("registry").pipe(note["text"] for note in notes)
    reports = [
        Labelled(patient.split("-")[1], cas, labels[patient]["site"], labels[patient]["histology"])
        for patient, cas in zip((note["patient"] for note in notes), annotated, strict=True)
    ]
    figures, rankers = cross_validate(reports)
    print(json.dumps(figures))
    if output:
        Path(output).write_text(json.dumps(rankers._asdict(), indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:3])
