"""Every column of the record, on invented patients with several documents each. The labels are model-labelled."""

import json
from pathlib import Path

from support import cli

PATIENTS = Path(__file__).with_name("patients")


def test_every_column_and_the_flags():
    cli("run", "registry", PATIENTS / "notes.jsonl", "--per-tumour", "-o", "a.jsonl", "--workers", "1")
    report = json.loads(cli("evaluate", PATIENTS / "labels.jsonl", "a.jsonl", "--json").stdout)
    assert {"sex_and_age", "incidence_date", "extent", "derived_stage", "treatments"} <= report["stated"].keys()
    assert {name: score["f1"] for name, score in report["stated"].items() if score["f1"] < 0.85} == {}
    assert {name: score["share"] for name, score in report["records"].items() if score["share"] < 0.9} == {}
    unflagged = report["review"]["unflagged"]
    assert unflagged["share"] >= 0.97 and unflagged["of"] >= 0.65 * report["review"]["all"]["of"]
    assert report["values"]["unflagged"]["share"] >= 0.97


def test_neither_the_order_of_rows_nor_the_workers_change_a_record():
    lines = (PATIENTS / "notes.jsonl").read_text("utf-8").splitlines(keepends=True)[-24:]
    for name, ordered, workers in (("a", lines, "1"), ("b", lines[1::2] + lines[::2][::-1], "2")):
        Path(f"{name}-notes.jsonl").write_text("".join(ordered), "utf-8")
        cli("run", "registry", f"{name}-notes.jsonl", "--per-tumour", "-o", f"{name}.jsonl", "--workers", workers)
    assert Path("a.jsonl").read_bytes() == Path("b.jsonl").read_bytes()
