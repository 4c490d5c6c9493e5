"""One row for each document, with its main diagnosis."""

from collections.abc import Iterable

from cassis import Cas

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.mentions import morphology_mentions
from cantemist_uima.formats.tables.rows import FACT_COLUMNS, Row, fact_cells, mention_rows
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.oncology.tnm import distant_metastasis, is_stage
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.linking.report import Finding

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


def document_row(cas: Cas, document: str) -> Row:
    """The diagnosis that the document is chiefly about, coded as a registry would."""
    found = morphology_mentions(cas)
    if any(mention.negated is None for mention in found):
        raise DocumentError("--per-document needs mentions that a context step has judged. Use default or fast.")
    linker = Linker(cas)
    findings = linker.report.layers[MORPHOLOGY]
    spread = [finding for finding in findings if finding.affirmed and _is_metastasis(finding)]
    row: Row = dict.fromkeys(DOCUMENT_COLUMNS) | {
        "document": document,
        "metastasis": bool(spread),
        "metastasis_evidence": _offsets(spread),
        "uncertain_codes": _codes(finding for finding in findings if finding.uncertain and not finding.negated),
        "mentions": len(found),
        "affirmed_mentions": sum(finding.affirmed for finding in findings),
        **fact_cells(cas, DOCUMENT_COLUMNS),
    }
    if not (main := linker.main_diagnosis()):
        return row
    name, code = main
    (source,) = mention_rows(cas, document, [name.finding.mention])
    others = [other for other in linker.names if other.finding.affirmed and other is not name]
    is_as_coded = (source["code"] or "").startswith(code.pair)
    return row | {
        **{column: source[column] for column in ("text", "confidence", "code_confidence", "sentence")},
        "code": str(code),
        "term": (is_as_coded and source["term"]) or tumour_vocabulary().name(code.pair),
        "histology": code.histology,
        "behaviour": code.behaviour,
        "grade": code.grade or None,
        "evidence": _offsets(one.finding for one in (name, *others) if one.histology == name.histology),
        "other_codes": _codes(one.finding for one in others if one.is_typed and one.histology != name.histology),
    }


def _is_metastasis(finding: Finding) -> bool:
    """The corpus codes a tumour as metastatic whenever its mention has an M category, even M0."""
    text = finding.mention.get_covered_text()
    is_metastatic = finding.code[4:6] == "/6" or finding.code.startswith("8010/9")
    return is_metastatic and (is_stage(text) or distant_metastasis(text) not in ("0", "x"))


def _codes(findings: Iterable[Finding]) -> str | None:
    return " ".join(sorted({finding.code for finding in findings if finding.code})) or None


def _offsets(findings: Iterable[Finding]) -> str | None:
    return " ".join(f"[{finding.begin}, {finding.end})" for finding in findings) or None
