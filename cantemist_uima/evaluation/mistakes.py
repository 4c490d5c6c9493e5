"""Where predictions and gold disagree, as a listing or as pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cantemist_uima.core.files import write_text
from cantemist_uima.core.spans import Span, SpanIndex
from cantemist_uima.core.text import one_line
from cantemist_uima.evaluation.documents import Pair
from cantemist_uima.evaluation.metrics import Key, codes_by_span, is_coded_rightly
from cantemist_uima.formats.report.html import document_page, write_index
from cantemist_uima.formats.report.index import INDEX
from cantemist_uima.formats.report.marks import Mark

_CONTEXT = 40
_LEGEND = {
    "correct": "in both",
    "missed": "only in gold",
    "spurious": "only predicted",
    "miscoded": "another code",
}


@dataclass(frozen=True)
class Mistake:
    document: str
    kind: str
    gold: str | None
    predicted: str | None
    begin: int
    end: int
    context: str


def mistakes(pair: Pair) -> list[Mistake]:
    gold, predicted = codes_by_span(pair.gold), codes_by_span(pair.predicted)
    all_gold, all_predicted = (SpanIndex(Span(*key) for key in keys) for keys in (gold, predicted))

    def mistake(kind: str, wanted: Key | None, found: Key | None) -> Mistake:
        def shown(key: Key | None, codes: dict[Key, set[str]]) -> str | None:
            notes = {"wrong code": "|".join(sorted(codes[key])), "wrong label": key[2]} if key else {}
            return key and f"{one_line(pair.text[key[0] : key[1]])} {notes.get(kind, '')}".strip()

        begin, end, _ = wanted or found or (0, 0, "")
        context = (
            f"{pair.text[max(begin - _CONTEXT, 0) : begin]}[{pair.text[begin:end]}]{pair.text[end : end + _CONTEXT]}"
        )
        return Mistake(pair.name, kind, shown(wanted, gold), shown(found, predicted), begin, end, one_line(context))

    found, explained = [], set()
    for key, codes in gold.items():
        if key in predicted:
            if any(codes) and any(predicted[key]) and not is_coded_rightly(predicted[key], codes):
                found.append(mistake("wrong code", key, key))
            continue
        near = [(s.begin, s.end, s.label) for s in all_predicted.overlapping(*key[:2])]
        other = next((own for own in near if own not in gold), None)
        explained.add(other)
        found.append(
            mistake(
                "missed" if not other else "wrong label" if other[:2] == key[:2] else "wrong boundary",
                key,
                other,
            )
        )
    for key in predicted.keys() - gold.keys() - explained:
        wanted = next(((s.begin, s.end, s.label) for s in all_gold.overlapping(*key[:2])), None)
        found.append(mistake("wrong boundary" if wanted else "spurious", wanted, key))
    return sorted(found, key=lambda item: (item.begin, item.end, item.predicted or ""))


def _marks(pair: Pair) -> Iterator[Mark]:
    gold, predicted = codes_by_span(pair.gold), codes_by_span(pair.predicted)
    spans = {(span.begin, span.end, span.label): span for span in pair.predicted}
    for key in sorted(gold | predicted):
        wanted, found, span = gold.get(key, set()), predicted.get(key, set()), spans.get(key)
        kind = "missed" if not found else "spurious" if not wanted else "correct"
        if kind == "correct" and any(wanted) and any(found) and not is_coded_rightly(found, wanted):
            kind = "miscoded"
        details = {
            "result": _LEGEND[kind],
            "gold code": " ".join(sorted(wanted)),
            "predicted code": " ".join(sorted(found)),
            "confidence": span and span.score and f"{span.score:.2f}",
            "label": key[2],
            "source": span and span.source,
        }
        yield Mark(key[0], key[1], [kind], details)


def write_comparison(pairs: Sequence[Pair], folder: Path) -> None:
    lines = []
    for pair in pairs:
        stem = f"{pair.stem}~page" if f"{pair.stem}.html".lower() == INDEX else pair.stem
        marks = list(_marks(pair))
        write_text(folder / f"{stem}.html", document_page(pair.name, pair.text, marks, _LEGEND))
        right = Counter(
            str(mark.details["gold code"] or mark.details["label"]) for mark in marks if mark.kinds == ["correct"]
        )
        counts = {"Errors": Counter(item.kind for item in mistakes(pair)), "Correct": right}
        lines.append({"name": pair.name, "stem": stem, "counts": counts})
    write_index(folder, "Gold against predicted", lines)
