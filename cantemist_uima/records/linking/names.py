"""The names of tumours in a report, each with what it is worth as a diagnosis."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from enum import Enum, auto

from cantemist_uima.core.labels import MORPHOLOGY, STAGE, TNM
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.codes import Code, parse_code
from cantemist_uima.oncology.diagnosis import Authority, Diagnosis, primary_behaviour
from cantemist_uima.oncology.histology import is_untyped
from cantemist_uima.oncology.tnm import is_stage
from cantemist_uima.records.linking.report import REACH, Finding, Report
from cantemist_uima.records.linking.wording import Cue

_PATHOLOGY_ROLES = (Role.PATHOLOGY, Role.MICROSCOPIC)
_QUESTION_ROLES = (Role.QUESTION, Role.PROVISIONAL, Role.DIFFERENTIAL)
_AUTHORITIES = {
    **dict.fromkeys(_QUESTION_ROLES, Authority.QUESTION),
    Role.DIAGNOSIS: Authority.FINAL,
    Role.ADDENDUM: Authority.ADDENDUM,
}
#: How many characters may part a tumour from its stage.
_STAGED_WITHIN = 60
_ALTERNATIVE = re.compile(r"([0-9]{4})/([0-9])\S*=([01](?:\.[0-9]+)?)")


class Kind(Enum):
    #: Malignant or in situ, with a type or only as "cancer".
    CANCER = auto()
    #: A named type that is benign or of uncertain behaviour.
    BENIGN = auto()
    #: "Metastasis", of no stated type.
    SPREAD = auto()
    #: "Tumour" or "neoplasm", of no stated type or behaviour.
    GROWTH = auto()


@dataclass(slots=True, eq=False)
class Name:
    finding: Finding
    code: Code
    kind: Kind
    #: In its histology and behaviour.
    confidence: float
    authority: Authority
    by_pathology: bool
    #: It names tissue that came from elsewhere, as in "infiltration by carcinoma".
    is_secondary: bool
    #: The groups of the cues among its own words.
    cues: frozenset[str]
    #: A TNM or a stage follows it.
    is_staged: bool = False
    #: The words after it give its site.
    is_sited: bool = False

    @property
    def histology(self) -> str:
        return self.code.histology

    @property
    def is_typed(self) -> bool:
        return not is_untyped(self.code.histology)

    @property
    def says_spread(self) -> bool:
        """False for "lung nodules", which the corpus codes as metastases in a patient who has them."""
        return not self.cues.isdisjoint((Cue.SPREAD, Cue.SECONDARY, Cue.SPREAD_BY))

    @property
    def diagnosis(self) -> Diagnosis:
        confidence = self.confidence * (0.5 if self.finding.uncertain else 1)
        return Diagnosis(
            self.histology,
            self.code.behaviour,
            self.authority,
            confidence,
            Cue.INVASIVE in self.cues,
            self.is_secondary,
        )


def read_names(report: Report) -> list[Name]:
    """Every morphology mention of the patient that has a code and is more than a TNM, whatever its status."""
    findings = report.layers[MORPHOLOGY]
    stages = sorted(finding.begin for label in (TNM, STAGE) for finding in report.layers[label])
    # A person's code for a wording holds wherever the report repeats it.
    corrected = {
        (report.text[one.begin : one.end].lower(), one.specimen): one.code for one in findings if one.is_correction
    }
    names = []
    for finding in findings:
        words = report.text[finding.begin : finding.end]
        code = parse_code(
            finding.code if finding.by_person else corrected.get((words.lower(), finding.specimen), finding.code)
        )
        if Cue.PREDISPOSITION in report.cues(finding) and not finding.by_person:
            continue
        if code and not (code.histology == "8000" and not words.isalpha() and is_stage(words)):
            names.append(name := _name(report, finding, code))
            reach = min(finding.sentence[1], finding.end + _STAGED_WITHIN)
            name.is_staged = bisect_left(stages, finding.begin) < bisect_left(stages, reach)
    return names


def _name(report: Report, finding: Finding, code: Code) -> Name:
    cues = report.cues(finding)
    is_question = finding.role in _QUESTION_ROLES
    by_pathology = not is_question and (
        finding.role in _PATHOLOGY_ROLES
        or (report.is_of_pathology and not finding.historical)
        or Cue.PATHOLOGY in report.cues(finding, REACH)
    )
    leading = [
        *report.words(finding, finding.begin - 30, finding.begin)[-1:],
        *report.words(finding, finding.begin, finding.begin + 1),
    ]
    is_secondary = any(not match.groups.isdisjoint((Cue.SPREAD_BY, Cue.SPREAD)) for match in leading)
    confidence = _confidence(finding, code)
    code = code if finding.by_person else _as_registered(code, report.text[finding.begin : finding.end])
    return Name(
        finding,
        code,
        _kind(code, cues),
        confidence,
        _authority(finding, by_pathology),
        by_pathology,
        is_secondary,
        cues,
    )


def _as_registered(code: Code, words: str) -> Code:
    """Where the corpus's code would mislead the choice of a diagnosis, that of ICD-O-3.2."""
    if code.modifier:
        # The words are more exact than the code, as those of a mixed germ cell tumour are.
        code = code._replace(histology=tumour_vocabulary().current(code.pair, words)[:4])
    if code.behaviour in "01" and not is_untyped(code.histology):
        # Some tumours have become malignant, such as thymomas.
        code = code._replace(behaviour=tumour_vocabulary().current(code.pair, words)[-1])
    return code


def _authority(finding: Finding, by_pathology: bool) -> Authority:
    if finding.is_correction:
        return Authority.PERSON
    if finding.role in _AUTHORITIES:
        return _AUTHORITIES[finding.role]
    return Authority.PATHOLOGY if by_pathology else Authority.CLINICAL


def _confidence(finding: Finding, code: Code) -> float:
    """Doubt of the grade, or of where the mention ends, is little doubt of histology and behaviour."""
    if finding.by_person:
        return 1.0
    mention = finding.mention
    alternatives = _ALTERNATIVE.findall(mention.alternatives or "")
    pair = code.histology, primary_behaviour(code.behaviour)
    others = sum(
        float(share) for name, behaviour, share in alternatives if (name, primary_behaviour(behaviour)) == pair
    )
    # Java writes an unset confidence as 0.
    return float(min((mention.code_confidence or 1) + others, 1) * (3 + (mention.confidence or 1)) / 4)


def _kind(code: Code, cues: frozenset[str]) -> Kind:
    if code.histology < "8010":
        if code.behaviour in "69":
            return Kind.SPREAD
        return Kind.GROWTH if code.behaviour in "01" else Kind.CANCER
    if code.histology == "8010" and code.behaviour == "9" and Cue.SPREAD in cues:
        return Kind.SPREAD
    return Kind.BENIGN if code.behaviour in "01" else Kind.CANCER
