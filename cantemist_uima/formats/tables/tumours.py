"""One row for each tumour of each patient."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cassis import Cas

from cantemist_uima.core.facts import facts_of
from cantemist_uima.core.text import one_line
from cantemist_uima.formats.tables.rows import FACT_COLUMNS, Row, fact_cells
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.review import reason_wording
from cantemist_uima.lang.sites import site_name
from cantemist_uima.oncology.groups import is_haematological
from cantemist_uima.oncology.tumour import MARKERS, DocumentTumours, Evidence, Record, Tumour
from cantemist_uima.records.linking.frequencies import site_prior
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.linking.structures import tumours_of
from cantemist_uima.records.merging import patient_tumours

TUMOUR_COLUMNS: dict[str, type] = {
    "patient": str,
    "tumour": int,
    "main": bool,
    "reportable": bool,
    **dict.fromkeys(("review", "date", "site", "site_name", "laterality"), str),
    **dict.fromkeys(("histology", "behaviour", "grade", "term", "t", "n", "m", "tnm", "stage"), str),
    "distant_metastasis": bool,
    **{marker: float if marker == "ki67" else str for marker in MARKERS},
    **dict.fromkeys(("documents", "evidence", "set_by_person"), str),
}
Summary = Mapping[str, Any]


def document_tumours(cas: Cas, name: str) -> dict[str, Any]:
    """What `patient_records` needs of one document, as JSON data."""
    facts = facts_of(cas)
    tumours = [
        replace(tumour, evidence=[item._replace(document=name) for item in tumour.evidence]).to_json()
        for tumour in tumours_of(cas)
    ]
    kept = {heading: cell for heading, cell in fact_cells(cas, TUMOUR_COLUMNS).items() if heading not in FACT_COLUMNS}
    cleared = [] if tumours else Linker(cas).cleared_sites()
    whose = {"patient": facts.patient or name, "has_patient": bool(facts.patient)}
    return {"document": name, **whose, "date": facts.date, "kept": kept, "tumours": tumours, "cleared": cleared}


def patient_records(summaries: Iterable[Summary]) -> list[Record]:
    """The records of the patients whose documents these are, in order of id. The summaries may come in any order."""
    by_patient = defaultdict(list)
    for summary in summaries:
        # A document with no patient is not of the patient whose id happens to be its name.
        by_patient[summary["patient"], not summary["has_patient"]].append(summary)
    return [record for key in sorted(by_patient) for record in _records(key[0], by_patient[key])]


def _records(patient: str, summaries: Sequence[Summary]) -> list[Record]:
    documents = [
        DocumentTumours(
            item["document"], item["date"], list(map(Tumour.from_json, item["tumours"])), tuple(item.get("cleared", ()))
        )
        for item in summaries
    ]
    kept = {item["document"]: item["kept"] for item in summaries}
    headings = list(dict.fromkeys(heading for document in sorted(kept) for heading in kept[document]))
    records = patient_tumours(patient, documents, site_prior())
    for record in records:
        for heading in headings:
            cells = dict.fromkeys(filter(None, (kept[document].get(heading) for document in record.documents)))
            record.kept[heading] = "; ".join(cells) or None
    return records


def tumour_row(record: Record, language: str = "en") -> Row:
    """The columns of `TUMOUR_COLUMNS`, then the kept ones. `language` is that of `review`."""
    values = record.values
    row: Row = dict.fromkeys(TUMOUR_COLUMNS) | values
    row |= {
        "patient": record.patient,
        "tumour": record.number,
        "main": record.main,
        "reportable": record.reportable,
        "review": "; ".join(reason_wording(reason, language) for reason in record.review) or None,
        "date": record.date,
        "ki67": _number(values.get("ki67")),
        "documents": "; ".join(record.documents),
        "evidence": "; ".join(map(_cited, record.evidence)) or None,
        "set_by_person": " ".join(record.set_by_person) or None,
    }
    if histology := values.get("histology"):
        row["site_name"] = site_name(values.get("site"))
        row["term"] = tumour_vocabulary().name(f"{histology}/{values.get('behaviour')}")
        row["distant_metastasis"] = None if is_haematological(histology) else bool(values.get("distant_metastasis"))
    return row | record.kept


def patient_rows(summaries: Iterable[Summary], language: str = "en") -> list[Row]:
    return [tumour_row(record, language) for record in patient_records(summaries)]


def _cited(item: Evidence) -> str:
    return f'{item.column}: {item.document} [{item.begin}, {item.end}) "{one_line(item.words)}"'


def _number(text: str | None) -> float | None:
    try:
        number = float((text or "").strip("% ").replace(",", "."))
    except ValueError:
        return None
    return (int(number) if number.is_integer() else number) if 0 <= number <= 100 else None
