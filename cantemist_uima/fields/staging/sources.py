"""Tells whether a finding comes from an examination, a scan, a biopsy or a resection."""

from bisect import bisect_right
from collections import Counter, defaultdict

from cantemist_uima.core.labels import BRESLOW, GLEASON, LVI, MARGINS, NODE_COUNT, NODE_STATE, PNI, SETTING, SIZE, TNM
from cantemist_uima.fields import Case, Choice, Label, Layer, Observation
from cantemist_uima.lang.sections import Role

EXAMINATION, IMAGING, BIOPSY, RESECTION = "examination", "imaging", "biopsy", "resection"
SETTING_LAYER = Layer(
    SETTING,
    Label("Setting", "Contexto del hallazgo"),
    Choice(
        {
            EXAMINATION: Label("examination", "exploración"),
            IMAGING: Label("imaging or endoscopy", "imagen o endoscopia"),
            BIOPSY: Label("biopsy", "biopsia"),
            RESECTION: Label("resection", "resección"),
            "pathology": Label("pathology", "anatomía patológica"),
            "neoadjuvant": Label("neoadjuvant therapy", "tratamiento neoadyuvante"),
            "adjuvant": Label("adjuvant therapy", "tratamiento adyuvante"),
            "therapy": Label("therapy", "tratamiento"),
            "reassessment": Label("reassessment", "reevaluación"),
            "later": Label("much later", "mucho después"),
            "progression": Label("progression", "progresión"),
            "relapse": Label("relapse", "recidiva"),
        }
    ),
)
_CLINICAL = (EXAMINATION, IMAGING)
#: Only a pathologist finds the first three. A radiologist now and then speaks of the others.
_OF_TISSUE, _MOSTLY_OF_TISSUE = (BRESLOW, GLEASON, NODE_COUNT), (LVI, MARGINS, PNI)
#: In characters: how far a scan's findings run on in a note, and in a pathology report.
_SCAN_LASTS, _NEAR = 400, 200


class Sources:
    def __init__(self, case: Case) -> None:
        self._documents = case.documents
        self._settings: dict[int, list[Observation]] = defaultdict(list)
        # A scan shows all the patient's tumours, but a specimen is of one.
        own = set(case.observations(SETTING))
        for one in case.patient_observations(SETTING):
            is_source = one.value in (*_CLINICAL, "pathology") or (one.value in (BIOPSY, RESECTION) and one in own)
            if is_source and not one.hypothetical:
                self._settings[one.order].append(one)
        self._scans = Counter(one.order for own in self._settings.values() for one in own if one.value in _CLINICAL)
        found = (one for label in (MARGINS, NODE_COUNT, SIZE) for one in case.patient_observations(label))
        staged = (one for one in case.observations(TNM) if one.value.startswith("pT"))
        self._pathological_sentences = {(one.order, one.sentence) for one in staged}
        self._with_resection = {one.order for one in found if _needs_resection(one)}

    def is_report(self, order: int) -> bool:
        """A text that gives margins or counts nodes, and names few scans, is a pathologist's whatever its form."""
        return self._documents[order].is_pathology or (order in self._with_resection and self._scans[order] < 2)

    def of(self, finding: Observation) -> str:
        settings = self._settings[finding.order]
        stop = bisect_right(settings, finding.end, key=lambda one: one.begin)
        before, after = settings[:stop], [one for one in settings[stop : stop + 1] if one.sentence == finding.sentence]
        if finding.label in _MOSTLY_OF_TISSUE and self._is_radiologists(finding, before):
            return IMAGING
        if finding.label not in (*_OF_TISSUE, *_MOSTLY_OF_TISSUE) and (named := self._named(finding, before, after)):
            return named
        if finding.label != SIZE and _needs_resection(finding):
            return RESECTION
        if self.is_report(finding.order):
            kinds = {one.value for one in settings if not one.historical}
            return RESECTION if RESECTION in kinds or finding.order in self._with_resection else BIOPSY
        return _last_specimen([one.value for one in (*before, *after)])

    def _is_radiologists(self, finding: Observation, before: list[Observation]) -> bool:
        if not before or before[-1].value != IMAGING or finding.with_diagnosis:
            return False
        if self.is_report(finding.order):
            return before[-1].sentence == finding.sentence
        return finding.begin - before[-1].end < _SCAN_LASTS

    def _named(self, finding: Observation, before: list[Observation], after: list[Observation]) -> str | None:
        """The source of what a clinician or a pathologist may find, unless it is just some specimen."""
        last = before[-1] if before else None
        distance = finding.begin - last.end if last else _SCAN_LASTS
        is_beside = last and (last.sentence == finding.sentence or (finding.label == NODE_STATE and distance < _NEAR))
        if (nearest := last if is_beside else next(iter(after), None)) and nearest.value in _CLINICAL:
            return nearest.value
        if finding.label == SIZE and (finding.order, finding.sentence) in self._pathological_sentences:
            return RESECTION
        is_report = self.is_report(finding.order)
        is_request = last and last.value == EXAMINATION and distance < _NEAR // 2
        if finding.role is Role.QUESTION and (is_request or not is_report):
            return EXAMINATION
        if is_report or finding.by_pathology:
            return None
        return EXAMINATION if last is None else last.value if last.value in _CLINICAL else None


def _needs_resection(finding: Observation) -> bool:
    """A needle has no margins, takes one node at a time, and does not measure the tumour."""
    if finding.label == NODE_COUNT:
        return "sentinel" in finding.code.split() or finding.value.partition("/")[2] not in ("1", "?")
    return finding.label == MARGINS or (finding.label == SIZE and finding.code in ("labelled", "invasive"))


def _last_specimen(settings: list[str]) -> str:
    """A biopsy that is named after an operation is the sentinel node's, unless a scan or the like came between."""
    is_biopsy = False
    for setting in reversed(settings):
        if setting == RESECTION:
            return RESECTION
        if is_biopsy and setting in _CLINICAL:
            break
        is_biopsy = is_biopsy or setting == BIOPSY
    return BIOPSY
