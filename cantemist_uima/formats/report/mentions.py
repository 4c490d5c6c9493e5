"""Mentions as a person sees them: highlighted in the text, and counted in a list."""

from collections.abc import Iterator, Sequence

from cantemist_uima.core.labels import MORPHOLOGY, SITE
from cantemist_uima.core.mentions import FAMILY_MEMBER, PATIENT
from cantemist_uima.formats.report.index import Chip
from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.formats.report.marks import Mark
from cantemist_uima.formats.tables.rows import Row
from cantemist_uima.oncology.tnm import Category, parse_tnm

STATUSES = ("affirmed", "negated", "uncertain", "family", "other")
_TAGS = {"negated": "NEG", "uncertain": "?", "family": "FAM", "other": "≠"}


def statuses(row: Row) -> list[str]:
    flags = {
        "family": row["subject"] == FAMILY_MEMBER,
        "other": row["subject"] not in (None, "", PATIENT, FAMILY_MEMBER),
        "negated": row["negated"],
        "uncertain": row["uncertain"],
    }
    return [name for name, holds in flags.items() if holds] or ["unjudged" if row["negated"] is None else "affirmed"]


def status_tag(status: str) -> str:
    return _TAGS.get(status, "")


def legend(marks: Sequence[Mark], labels: Labels) -> list[Mark]:
    """An empty mark for each style in use, whose one detail says what it means."""
    styles = {status: labels.words.statuses[status] for status in STATUSES}
    styles |= {"cited": labels.say["cited_words"], "describing": labels.say["other_finding"]}
    used = {kind for mark in marks for kind in mark.kinds}
    return [Mark(0, 0, [kind], {"meaning": name}, status_tag(kind)) for kind, name in styles.items() if kind in used]


def mention_marks(rows: Sequence[Row], labels: Labels) -> list[Mark]:
    return [mark for row in rows for mark in _marks(row, labels)]


def _describes(row: Row, labels: Labels) -> bool:
    """Such a mention is only underlined, so that the tumours themselves stand out."""
    return bool(row["label"] != MORPHOLOGY and row["label"] in labels.schema.layers)


def _marks(row: Row, labels: Labels) -> Iterator[Mark]:
    kinds, details = statuses(row), _details(row, labels)
    if _describes(row, labels):
        yield Mark(row["begin"], row["end"], ["describing"], details)
        return
    mark = Mark(row["begin"], row["end"], kinds, details, " ".join(filter(None, map(status_tag, kinds))))
    m0 = _m0_of_several_categories(row["text"]) if "0" in row["text"] else None
    if m0 is None or kinds[0] not in ("affirmed", "negated"):
        yield mark
        return
    # In "pT3N1M0" only the distant metastasis is denied, so only that part is struck through.
    if not row["negated"]:
        yield mark
    denied = details | {labels.say["status"]: labels.words.statuses["negated"]}
    yield Mark(row["begin"] + m0.begin, row["begin"] + m0.end, ["negated"], denied, _TAGS["negated"])


def _details(row: Row, labels: Labels) -> dict[str, object]:
    words, label, code = labels.words, row["label"], row["code"]
    shown = [words.statuses[kind] for kind in statuses(row) + ["historical"] * bool(row["historical"])]
    return {
        words.heading("label"): label and words.value("label", label),
        labels.say["status"]: ", ".join(shown),
        words.heading("code"): code and _code(code, label, labels),
        words.heading("term"): labels.site_name(code) if label == SITE and code else row["term"],
        labels.say["code_meaning"]: labels.code_meaning(code),
        # A site's value tells the linker how it was named, which a reader can see.
        words.heading("value"): words.value("value", row["value"]) if row["value"] and label != SITE else None,
        **{words.heading(name): row[name] and labels.share(row[name]) for name in ("confidence", "code_confidence")},
        words.heading("section"): words.section(row["section"]),
        labels.heading("set_by_person"): row["set_by_person"] and labels.say["yes"],
    }


def _code(code: str, label: str, labels: Labels) -> str | None:
    """Some layers keep a word for programs there. One that has no name for people is left out."""
    if label not in labels.schema.layers or not code.islower():
        return code
    kind = labels.schema.layers[label].code
    names = (
        kind.show(one, labels.language) if kind.values else labels.staging.fact(one) for one in code.split() if kind
    )
    return ", ".join(names) or None


def _m0_of_several_categories(text: str) -> Category | None:
    return next((tnm.m for tnm in parse_tnm(text) if len(tnm.categories) > 1 and tnm.m and tnm.m.value == "0"), None)


def chips(rows: Sequence[Row], labels: Labels) -> list[Chip]:
    """One for each status and code or value, apart from the layers that only describe a tumour."""
    found: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        if not _describes(row, labels):
            kind = row["code"] or labels.words.value("label", row["label"] or "?")
            found.setdefault((statuses(row)[0], f"{kind} {row['value'] or ''}".strip()), []).append(row)
    order = {status: place for place, status in enumerate((*STATUSES, "unjudged"))}
    return [
        Chip(status, f"{name} {same[0]['term'] or ''}".strip(), len(same), "; ".join({r["text"]: 0 for r in same}))
        for (status, name), same in sorted(found.items(), key=lambda item: (order[item[0][0]], -len(item[1])))
    ]
