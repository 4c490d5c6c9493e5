"""Floors on invented hospital text, with model-labelled answers. The rules were mended after it was first scored."""

from marked import marked_lines, status, unmarked, with_mentions

from cantemist_uima import Pipeline, mentions
from cantemist_uima.pipeline.tables import diagnosis_row

REPORTS = [line.split("\t", 2) for line in marked_lines("reports.txt")]


def share_of_right_statuses(texts):
    pipeline = Pipeline.load("fast", only=["tokenizer", "sections", "context"])
    right = [
        status(mention) == wanted
        for marked in texts
        for mention, (_, wanted) in zip(mentions(pipeline(with_mentions(marked))), unmarked(marked)[1], strict=True)
    ]
    return sum(right) / len(right)


def test_the_status_of_marked_mentions():
    assert share_of_right_statuses(marked for _, _, marked in REPORTS) >= 0.93
    assert share_of_right_statuses(marked_lines("sentences.txt")) >= 0.94


def test_the_main_morphology():
    found = Pipeline.load("fast").pipe(unmarked(marked)[0] for _, _, marked in REPORTS)
    codes = [(diagnosis_row(cas, "report")["code"] or "-")[:6] for cas in found]
    right = [code in wanted.split() for code, (_, wanted, _) in zip(codes, REPORTS, strict=True)]
    assert sum(right) / len(right) >= 0.88
