"""One row for each document, with its main diagnosis."""

from cassis import Cas

from cantemist_uima.formats.tables.rows import FACT_COLUMNS, Row, fact_cells, mention_rows
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.records.record import MainDiagnosis

DOCUMENT_COLUMNS = {
    "document": str,
    "code": str,
    "text": str,
    "term": str,
    "histology": str,
    "behaviour": str,
    "grade": str,
    "confidence": float,
    "code_confidence": float,
    "metastasis": bool,
    "evidence": str,
    "metastasis_evidence": str,
    "other_codes": str,
    "uncertain_codes": str,
    "mentions": int,
    "affirmed_mentions": int,
    "sentence": str,
    **FACT_COLUMNS,
}


def document_row(cas: Cas, document: str, diagnosis: MainDiagnosis) -> Row:
    code, mention, cells = diagnosis
    row: Row = dict.fromkeys(DOCUMENT_COLUMNS) | {"document": document} | cells | fact_cells(cas, DOCUMENT_COLUMNS)
    if not code:
        return row
    row |= {"code": str(code), "histology": code.histology, "behaviour": code.behaviour, "grade": code.grade or None}
    for source in mention_rows(cas, document, [mention] if mention else []):
        row |= {column: source[column] for column in ("text", "confidence", "code_confidence", "sentence")}
        row["term"] = source["term"] if (source["code"] or "").startswith(code.pair) else None
    return row | {"term": row["term"] or tumour_vocabulary().name(code.pair)}
