"""The summary as worded tables, for the terminal, the workbook and the application."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from cantemist_uima.cases.phrases import phrase
from cantemist_uima.cases.summary import Share, Summary
from cantemist_uima.fields import Schema, schema_of
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.sites import site_name


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    headings: list[str]
    #: A label, then counts as int and shares as float from 0 to 1. The share of nothing is None.
    rows: list[list[Any]]
    #: Its first counts are worth drawing as bars.
    is_chart: bool = False


def tables(summary: Summary, language: str = "en", schema: Schema | None = None) -> list[Table]:
    schema, say = schema or schema_of(), partial(phrase, language, "summary")

    def table(key: str, headings: str, rows: list[list[Any]], is_chart: bool = False) -> Table:
        return Table(key, say(key), [say(f"{name}_heading") for name in headings.split()], rows, is_chart)

    def counts(key: str) -> list[list[Any]]:
        found = list(summary.breakdowns[key].items())
        if key == "site":
            found.sort(key=lambda item: (item[0] is None, -item[1]))
        return [
            [say("unknown") if value is None else _name(key, value, language, schema), *_cells(Share(n, summary.cases))]
            for value, n in found
        ]

    totals = [[say(f"total_{name}"), getattr(summary, name)] for name in ("cases", "patients", "documents")]
    statuses = [[phrase(language, "statuses", status), count] for status, count in summary.statuses.items()]
    corrections = [
        [say("rejected") if column == "reportable" else schema[column].heading.text(language)]
        + [cell for share in shares for cell in (share.part, share.whole, share.fraction)]
        for column, shares in summary.corrections.items()
        if column in schema
    ]
    return [
        table("totals", "label number", totals),
        table("statuses", "status cases", statuses, is_chart=True),
        table("shares", "label cases share", [[say(key), *_cells(share)] for key, share in summary.shares.items()]),
        *(table(key, f"{key} cases share", counts(key), is_chart=True) for key in summary.breakdowns),
        table("corrections", "field flagged of share unflagged of share", corrections),
    ]


def _cells(share: Share) -> tuple[int, float | None]:
    return share.part, share.fraction


def _name(key: str, value: Any, language: str, schema: Schema) -> str:
    if key == "site":
        # The blood and marrow have no code that ends in 9.
        names = (site_name(value + end, one) for end in (".9", ".4") for one in (get_language(language), None))
        return f"{value} {next(filter(None, names), '')}".strip()
    if key == "age_group":
        return "–".join(part.removeprefix("0") for part in value.split("-"))
    return schema[key].show(value, language) if key == "sex" else str(value)
