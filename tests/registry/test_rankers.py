"""Learning the rankers' weights."""

import json
from pathlib import Path

from support import write

from cantemist_uima.evaluation.rankers import Example, fit, main
from cantemist_uima.records.linking.ranking.weights import probabilities


def test_examples_outweigh_a_wrong_start():
    candidates = {"C18": {"mass": 1.0}, "C22": {"spread": 1.0}}
    start = {"spread": 1.0}
    learnt = fit([Example(candidates, {"C18"})] * 40, start)
    assert [next(iter(probabilities(candidates, weights))) for weights in (start, learnt)] == ["C22", "C18"]


def test_the_command_learns_to_flag_what_the_rules_get_wrong(capsys):
    """Invented hospitals whose coders never accept the diagnosis."""
    text = "Diagnosis: Lung, right, biopsy: adenocarcinoma.\nGross description: two cores."
    patients = [f"X-{number % 5}-{number}" for number in range(30)]
    tumour = {"site": ["C34.9"], "histology": ["8070"]}
    write(Path("set/notes.jsonl"), "".join(json.dumps({"patient": one, "text": text}) + "\n" for one in patients))
    write(
        Path("set/labels.jsonl"), "".join(json.dumps({"patient": one, "tumours": [tumour]}) + "\n" for one in patients)
    )
    main("set", "rankers.json")
    figures = json.loads(capsys.readouterr().out)
    assert (figures["judged"]["unflagged"], figures["learnt"]["unflagged"]) == (1, 0)
    assert json.loads(Path("rankers.json").read_text("utf-8"))["histology"]["type 8140"] > 0
