"""The names of tumours in a report, each with what it is worth as a diagnosis."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from enum import Enum, auto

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
        is_final = self.authority >= Authority.FINAL or self.finding.role is None
        return is_final and not self.is_secondary and not self.finding.historical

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
        confidence = self.confidence * (0.5 if self.finding.uncertain else 1)
        return Diagnosis(
            self.histology,
            self.code.behaviour,
            self.authority,
            confidence,
            Cue.INVASIVE in self.cues,
            self.is_secondary,
            self.in_resection,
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
        repeated = corrected.get((report.words_of(finding).lower(), finding.specimen), finding.code)
        code = parse_code(finding.code if finding.by_person else repeated)
        if code and _names_a_tumour(report, finding, code):
            names.append(name := _name(report, finding, code))
            reach = min(finding.sentence[1], finding.end + tuning.STAGE_REACH)
            name.is_staged = bisect_left(stages, finding.begin) < bisect_left(stages, reach)
    return names


def _names_a_tumour(report: Report, finding: Finding, code: Code) -> bool:
    """The corpus also marks a bare TNM, and syndromes that are only a risk of cancer."""
    words = report.words_of(finding)
    if code.histology == "8000" and not words.isalpha() and is_stage(words):
        return False
    return finding.by_person or Cue.PREDISPOSITION not in report.cues(finding)


def _name(report: Report, finding: Finding, code: Code) -> Name:
    cues, by_pathology = _cues(report, finding), _is_by_pathology(report, finding)
    is_secondary = _is_secondary(report, finding)
    registered = code if finding.by_person else _by_its_cues(_as_registered(report, finding, code), cues, is_secondary)
    if not finding.by_person and _is_staged_primary(report, finding, registered, cues):
        registered = registered._replace(behaviour="3")
    return Name(
        finding,
        registered,
        _kind(registered, cues),
        _confidence(finding, code),
        _authority(finding, by_pathology),
        by_pathology,
        is_secondary,
        cues,
        in_resection=by_pathology and not is_secondary and code.histology > "8010" and is_in_resection(report, finding),
    )


def _is_staged_primary(report: Report, finding: Finding, code: Code, cues: frozenset[str]) -> bool:
    """The coder takes a name that ends in a TNM, as "bladder tumour pT1" does, for a metastasis."""
    is_spread = not cues.isdisjoint((Cue.SPREAD, Cue.SECONDARY, Cue.RELAPSE))
    return code.pair == "8000/6" and Cue.NOUN in cues and not is_spread and bool(parse_tnm(report.words_of(finding)))


def _by_its_cues(code: Code, cues: frozenset[str], is_secondary: bool) -> Code:
    """The coder takes a "chondroid hamartoma" for a sarcoma, and a "carcinomatous lymphangitis" for a primary."""
    if Cue.NOUN in cues:
        return code
    if Cue.NEVER_MALIGNANT in cues and not cues & {Cue.MALIGNANT, Cue.SPREAD}:
        return code._replace(behaviour="0")
    return code._replace(behaviour="6") if is_secondary and Cue.SPREAD in cues and code.pair == "8000/3" else code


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
    return any(word.groups & {Cue.SPREAD_BY, Cue.SPREAD} for word in (*before, *first))


def _as_registered(report: Report, finding: Finding, code: Code) -> Code:
    """The code of ICD-O-3.2, where the corpus's code would mislead the choice of a diagnosis."""
    words = report.words_of(finding)
    if code.modifier:
        # The words are more exact than the code, as those of a mixed germ cell tumour are.
        code = code._replace(histology=report.vocabulary.current(code.pair, words)[:4])
    if code.behaviour in "01" and not is_untyped(code.histology):
        # ICD-O-3.2 made some tumours malignant, such as thymomas.
        code = code._replace(behaviour=report.vocabulary.current(code.pair, words)[-1])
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
    shares = [((name, primary_behaviour(behaviour)), float(share)) for name, behaviour, share in alternatives]
    # Java writes an unset confidence as 0.
    own = min((mention.code_confidence or 1) + sum(share for other, share in shares if other == pair), 1)
    rival = max((share for other, share in shares if other != pair), default=0.0)
    # Over a long mention, the coder spreads its doubt thinly among codes that are no real rivals.
    if own >= tuning.FURTHER_TUMOUR_CODE and own >= tuning.CLEAR_LEAD * rival:
        own = max(own, own / (own + rival))
    return float(own * (3 + (mention.confidence or 1)) / 4)


def _kind(code: Code, cues: frozenset[str]) -> Kind:
    if code.histology < "8010":
        if code.behaviour == "9" and Cue.NOUN in cues and not cues & {Cue.SPREAD, Cue.SECONDARY}:
            # A "cancer of unknown origin".
            return Kind.CANCER
        if code.behaviour in "69":
            return Kind.SPREAD
        return Kind.GROWTH if code.behaviour in "01" else Kind.CANCER
    if code.histology == "8010" and code.behaviour == "9" and Cue.SPREAD in cues:
        return Kind.SPREAD
    return Kind.BENIGN if code.behaviour in "01" else Kind.CANCER
