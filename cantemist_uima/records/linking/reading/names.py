"""The names of tumours in a report, each with what it is worth as a diagnosis."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import MORPHOLOGY, STAGE, TNM
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.codes import Code, parse_code
from cantemist_uima.oncology.diagnosis import Authority, Diagnosis, primary_behaviour
from cantemist_uima.oncology.histology import is_untyped
from cantemist_uima.oncology.tnm import is_stage, parse_tnm
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.report import Finding, Report
from cantemist_uima.records.linking.reading.specimens import is_in_resection

_PATHOLOGY_ROLES = (Role.PATHOLOGY, Role.MICROSCOPIC)
_QUESTION_ROLES = (Role.QUESTION, Role.PROVISIONAL, Role.DIFFERENTIAL)
_AUTHORITIES = {
    **dict.fromkeys(_QUESTION_ROLES, Authority.QUESTION),
    Role.DIAGNOSIS: Authority.FINAL,
    Role.ADDENDUM: Authority.ADDENDUM,
}
_LATER_GROWTH = (Cue.SPREAD, Cue.SECONDARY, Cue.RELAPSE)
_SPREAD_FIRST = frozenset((Cue.SPREAD_BY, Cue.SPREAD))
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
    #: A pathologist found it in the resected primary.
    in_resection: bool = False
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
    def is_typed_cancer(self) -> bool:
        return self.kind is Kind.CANCER and self.is_typed

    @property
    def is_result(self) -> bool:
        """It is in the final diagnosis, or in a report with no headings."""
        return self.authority >= Authority.FINAL or self.finding.role is None

    @property
    def is_aside(self) -> bool:
        """It is the clinician's guess, or in the pathologist's comment."""
        is_guess = self.authority is Authority.QUESTION or self.finding.role is Role.COMMENT
        return is_guess and not self.finding.historical and not self.finding.is_correction

    @property
    def excludes_cancer(self) -> bool:
        """It affirms a benign tumour, or denies a tumour."""
        if self.finding.negated:
            return self.kind is not Kind.SPREAD
        return self.kind is Kind.BENIGN and self.finding.affirmed

    @property
    def says_spread(self) -> bool:
        """False for "lung nodules", which the corpus codes as metastases in a patient who has them."""
        return not self.cues.isdisjoint((Cue.SPREAD, Cue.SECONDARY, Cue.SPREAD_BY))

    @property
    def diagnosis(self) -> Diagnosis:
        confidence = self.confidence * (tuning.UNCERTAIN_FACTOR if self.finding.uncertain else 1)
        return Diagnosis(
            self.histology,
            self.code.behaviour,
            self.authority,
            confidence,
            Cue.INVASIVE in self.cues,
            self.in_resection,
            self.is_secondary,
        )

    def make_malignant(self) -> None:
        self.code, self.kind = self.code._replace(behaviour="3"), Kind.CANCER


def read_names(report: Report) -> list[Name]:
    """Every morphology mention of the patient that has a code and names a tumour, whatever its status."""
    findings = report.layers[MORPHOLOGY]
    stages = sorted(finding.begin for label in (TNM, STAGE) for finding in report.layers[label])
    # A person's code for a wording holds wherever the specimen's report repeats it.
    corrected = {(report.words_of(one).lower(), one.specimen): one.code for one in findings if one.is_correction}
    names = []
    for finding in findings:
        cues = _cues(report, finding)
        repeated = corrected.get((report.words_of(finding).lower(), finding.specimen), finding.code)
        given = parse_code(finding.code if finding.by_person else repeated)
        if given and (code := given if finding.by_person else _as_registered(report, finding, given, cues)):
            names.append(name := _name(report, finding, code, cues, _confidence(finding.mention, given)))
            reach = min(finding.sentence[1], finding.end + tuning.STAGE_REACH)
            name.is_staged = bisect_left(stages, finding.begin) < bisect_left(stages, reach)
    return names


def _name(report: Report, finding: Finding, code: Code, cues: frozenset[str], confidence: float) -> Name:
    by_pathology, is_secondary = _is_by_pathology(report, finding), _is_secondary(report, finding)
    in_resection = by_pathology and not is_secondary and is_in_resection(report, finding)
    authority = _authority(finding, by_pathology)
    return Name(finding, code, _kind(code, cues), confidence, authority, by_pathology, is_secondary, cues, in_resection)


def _as_registered(report: Report, finding: Finding, code: Code, cues: frozenset[str]) -> Code | None:
    """The coder's code as a registry would give it. None for a bare TNM or a syndrome, which the corpus marks too."""
    words = report.words_of(finding)
    if Cue.PREDISPOSITION in cues or is_stage(words):
        return None
    if code.modifier and not _is_secondary(report, finding):
        # The words are more exact than the code, as a mixed germ cell tumour's are. A metastasis's pattern may differ.
        code = code._replace(histology=report.vocabulary.current(code.pair, words)[:4])
    if code.behaviour in "01":
        # ICD-O-3.2 made some tumours malignant, such as thymomas.
        code = code._replace(behaviour=report.vocabulary.current(code.pair, words)[-1])
    if Cue.NOUN in cues:
        # The coder takes a name that ends in a TNM, as "bladder tumour pT1" does, for a metastasis.
        is_staged_primary = code.behaviour == "6" and cues.isdisjoint(_LATER_GROWTH) and parse_tnm(words)
        return code._replace(behaviour="3") if is_staged_primary else code
    # It takes a "chondroid hamartoma" for a sarcoma, and a "carcinomatous lymphangitis" for a primary.
    if Cue.NEVER_MALIGNANT in cues:
        return code._replace(behaviour="0")
    return code._replace(behaviour="6") if code.pair == "8000/3" and Cue.SPREAD in cues else code


def _cues(report: Report, finding: Finding) -> frozenset[str]:
    """Those of its own words. A cue may start before it, as "disease" does before "metastatic" in some languages."""
    words = report.words(finding, finding.begin - tuning.QUALIFIER_REACH, finding.end)
    return frozenset().union(*[word.groups for word in words if word.end > finding.begin])


def _is_by_pathology(report: Report, finding: Finding) -> bool:
    if finding.role in _QUESTION_ROLES:
        return False
    if finding.role in _PATHOLOGY_ROLES or (report.is_of_pathology and not finding.historical):
        return True
    return Cue.PATHOLOGY in report.cues(finding, tuning.CUE_REACH)


def _is_secondary(report: Report, finding: Finding) -> bool:
    """Whether its first word, or the word before it, says that it has spread."""
    before = report.words(finding, finding.begin - tuning.QUALIFIER_REACH, finding.begin)[-1:]
    first = report.words(finding, finding.begin, finding.begin + 1)
    return any(word.groups & _SPREAD_FIRST for word in before + first)


def _authority(finding: Finding, by_pathology: bool) -> Authority:
    if finding.is_correction:
        return Authority.PERSON
    if finding.role in _AUTHORITIES:
        return _AUTHORITIES[finding.role]
    return Authority.PATHOLOGY if by_pathology else Authority.CLINICAL


def _confidence(mention: Annotation, code: Code) -> float:
    """Doubt of the grade, or of where the mention ends, is little doubt of histology and behaviour."""
    shares: dict[tuple[str, str], float] = defaultdict(float)
    for histology, behaviour, share in _ALTERNATIVE.findall(mention.alternatives or ""):
        shares[histology, primary_behaviour(behaviour)] += float(share)
    # Java writes an unset confidence as 0.
    own = min((mention.code_confidence or 1) + shares.pop((code.histology, primary_behaviour(code.behaviour)), 0), 1)
    rival = max(shares.values(), default=0.0)
    # Over a long mention, the coder spreads its doubt thinly among codes that are no real rivals.
    if own >= tuning.LEADING_CODE and own >= tuning.CLEAR_LEAD * rival:
        own = max(own, own / (own + rival))
    return float(own * (1 - tuning.SPAN_DOUBT * (1 - (mention.confidence or 1))))


def _kind(code: Code, cues: frozenset[str]) -> Kind:
    if code.behaviour == "9" and code.histology <= "8010":
        # A "cancer of unknown origin", or else a "carcinomatosis".
        return Kind.CANCER if Cue.NOUN in cues else Kind.SPREAD
    if code.histology < "8010":
        return Kind.SPREAD if code.behaviour == "6" else Kind.GROWTH if code.behaviour in "01" else Kind.CANCER
    return Kind.BENIGN if code.behaviour in "01" else Kind.CANCER
