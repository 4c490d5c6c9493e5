"""The diagnosis that one document is chiefly about."""

from collections.abc import Iterable
from typing import Any

from cassis import Cas

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.mentions import morphology_mentions
from cantemist_uima.oncology.codes import Code
from cantemist_uima.oncology.tnm import distant_metastasis, is_stage
from cantemist_uima.oncology.tumour import Tumour
from cantemist_uima.records.linking.linker import Linker
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.record import MainDiagnosis
from cantemist_uima.records.tumour_type import diagnosis_offsets


def main_diagnosis(cas: Cas, tumours: list[Tumour] | None = None) -> MainDiagnosis:
    """Coded as a registry would. If the document has been linked, it is coded as the first of its `tumours` is."""
    found = morphology_mentions(cas)
    if any(mention.negated is None for mention in found):
        raise DocumentError("--per-document needs mentions that a context step has judged. Use default or fast.")
    linker = Linker(Report(cas))
    findings = linker.report.layers[MORPHOLOGY]
    spread = [finding for finding in findings if finding.affirmed and _is_metastasis(finding)]
    cells: dict[str, Any] = {
        "metastasis": bool(spread),
        "metastasis_evidence": _offsets(spread),
        "uncertain_codes": _codes(finding for finding in findings if finding.uncertain and not finding.negated),
        "mentions": len(found),
        "affirmed_mentions": sum(finding.affirmed for finding in findings),
    }
    name, code = linker.main_diagnosis() or (None, None)
    if tumours is not None:
        place = name and (name.finding.begin, name.finding.end)
        own = (one for one in tumours if not one.suspected or diagnosis_offsets(one) == place)
        if tumour := next(own, None):
            name = next(
                (n for n in linker.names if (n.finding.begin, n.finding.end) == diagnosis_offsets(tumour)), None
            )
            code = _as_in_tumour(tumour, code if diagnosis_offsets(tumour) == place else None)
        elif any(name in cluster.names and not cluster.suspected for cluster in linker.clusters):
            # A person has deleted the tumour, or made it a suspicion.
            name = code = None
    if name:
        others = [other for other in linker.names if other.finding.affirmed and other is not name]
        cells["evidence"] = _offsets(one.finding for one in (name, *others) if one.histology == name.histology)
        cells["other_codes"] = _codes(one.finding for one in others if one.is_typed and one.histology != name.histology)
    return MainDiagnosis(code, name.finding.mention if name else None, cells)


def _as_in_tumour(tumour: Tumour, stated: Code | None) -> Code:
    """A code has a grade digit only where its mention gives one. The digits 5 to 8 are lineages, not grades."""
    code = Code(tumour.histology, tumour.behaviour, stated.grade if stated else "", "")
    if code.grade in tuple("1234") or "grade" in tumour.set_by_person:
        return code._replace(grade=tumour.values.get("grade", "" if "grade" in tumour.set_by_person else code.grade))
    return code


def _is_metastasis(finding: Finding) -> bool:
    """The corpus codes a tumour as metastatic whenever its mention has an M category, even M0."""
    text = finding.mention.get_covered_text()
    is_metastatic = finding.code[4:6] == "/6" or finding.code.startswith("8010/9")
    return is_metastatic and (is_stage(text) or distant_metastasis(text) not in ("0", "x"))


def _codes(findings: Iterable[Finding]) -> str | None:
    return " ".join(sorted({finding.code for finding in findings if finding.code})) or None


def _offsets(findings: Iterable[Finding]) -> str | None:
    return " ".join(f"[{finding.begin}, {finding.end})" for finding in findings) or None
