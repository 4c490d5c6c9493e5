"""Each patient's main tumour against labels from a whole chart, where an empty value is only unknown."""

import re
from collections.abc import Iterator
from typing import Any

from cantemist_uima.evaluation.record_tables import Entry, Table
from cantemist_uima.evaluation.records import CORE, Tally, core_fits, scored_patients
from cantemist_uima.oncology.groups import needs_side

#: TNM editions differ mostly in subcategories, so only this part of each column is compared.
_MAIN_PART = {"t": r"\d", "n": r"\d", "stage": r"iv|i{1,3}"}
_NO_RECORD = Entry({}, [], [])


def score_main_tumours(gold: Table, predicted: Table) -> dict[str, Any]:
    """Each figure is a share of the patients whose first tumour has that label. A missing value is wrong."""
    records, review = Tally(), Tally()
    patients = {patient: tumours[0] for patient, tumours in scored_patients(gold, predicted).items() if tumours}
    for patient, wanted in patients.items():
        got = next((one for one in predicted.patients[patient] if one.values.get("main") != ["false"]), None)
        fits = dict(_fits(wanted, got))
        for name, holds in fits.items():
            records.add(name, holds)
        review.add("all", fits["core"])
        if got and not got.review:
            review.add("unflagged", fits["core"])
    return {"patients": len(patients), "records": records.shares(), "review": review.shares()}


def _fits(wanted: Entry, got: Entry | None) -> Iterator[tuple[str, bool]]:
    core = core_fits(wanted, got)
    site = next(iter(wanted.values.get("site", ())), "").upper()
    if site.endswith(".9"):
        # The chart names no subsite, though the report may.
        del core["subsite"]
    yield "cases_found", got is not None
    yield from core.items()
    yield "core", all(core.get(name, True) for name in CORE)
    given = (got or _NO_RECORD).values
    for column in ("laterality", "grade") if needs_side(site) else ("grade",):
        if labels := wanted.values.get(column):
            yield column, any(value in labels for value in given.get(column, ()))
    for column in _MAIN_PART:
        if label := _main_part(column, wanted):
            yield f"main_{column}", label == _main_part(column, got or _NO_RECORD)


def _main_part(column: str, entry: Entry) -> str | None:
    """Of the derived value, or else the stated one."""
    values = (*entry.values.get(f"derived_{column}", ()), *entry.values.get(column, ()))
    return next((found[0] for value in values if (found := re.search(_MAIN_PART[column], value))), None)
