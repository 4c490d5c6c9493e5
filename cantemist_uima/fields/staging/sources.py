"""Tells whether a finding comes from an examination, a scan, a biopsy or a resection."""

from bisect import bisect_right
from collections import defaultdict

from cantemist_uima.core.labels import BRESLOW, GLEASON, LVI, MARGINS, NODE_COUNT, NODE_STATE, PNI, SETTING, SIZE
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
            "progression": Label("progression", "progresión"),
            "relapse": Label("relapse", "recidiva"),
        }
    ),
)
_CLINICAL = (EXAMINATION, IMAGING)
#: Only a pathologist finds the first three. A radiologist now and then speaks of the others.
_OF_TISSUE, _MOSTLY_OF_TISSUE = (BRESLOW, GLEASON, NODE_COUNT), (LVI, MARGINS, PNI)
#: In characters: how far a scan's findings run on in a note.
_SCAN_LASTS = 400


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
        found = (one for label in (MARGINS, NODE_COUNT, SIZE) for one in case.patient_observations(label))
        self._with_resection = {one.order for one in found if _needs_resection(one)}

    def is_report(self, order: int) -> bool:
        """A text that gives margins or counts nodes, and names few scans, is a pathologist's whatever its form."""
        others = sum(one.value in _CLINICAL for one in self._settings[order])
        return self._documents[order].is_pathology or (order in self._with_resection and others < 2)

    def of(self, finding: Observation) -> str:
        settings = self._settings[finding.order]
        stop = bisect_right(settings, finding.end, key=lambda one: one.begin)
        before, after = settings[:stop], [one for one in settings[stop : stop + 1] if one.sentence == finding.sentence]
        is_report = self.is_report(finding.order)
        if finding.label in _MOSTLY_OF_TISSUE:
            scan = before[-1] if before and before[-1].value == IMAGING else None
            is_pathologists = is_report and scan and scan.sentence != finding.sentence
            if scan and finding.begin - scan.end < _SCAN_LASTS and not (is_pathologists or finding.with_diagnosis):
                return IMAGING
        elif finding.label not in _OF_TISSUE:
            reach = finding.begin - (_SCAN_LASTS // 2 if finding.label == NODE_STATE else 0)
            in_sentence = [one for one in before[-1:] if one.sentence == finding.sentence or one.end > reach] or after
            if in_sentence and in_sentence[0].value in _CLINICAL:
                return in_sentence[0].value
            is_request = (
                before and before[-1].value == EXAMINATION and finding.begin - before[-1].end < _SCAN_LASTS // 4
            )
            if finding.role is Role.QUESTION and (is_request or not is_report):
                return EXAMINATION
            if not (is_report or finding.by_pathology) and (not before or before[-1].value in _CLINICAL):
                return before[-1].value if before else EXAMINATION
        if finding.label != SIZE and _needs_resection(finding):
            return RESECTION
        if is_report:
            kinds = {one.value for one in settings if not one.historical}
            return RESECTION if RESECTION in kinds or finding.order in self._with_resection else BIOPSY
        return _last_specimen([one.value for one in (*before, *after)])


def _needs_resection(finding: Observation) -> bool:
    """A needle has no margins, takes one node at a time, and does not measure the tumour."""
    if finding.label == NODE_COUNT:
        return finding.code == "sentinel" or finding.value.partition("/")[2] not in ("1", "?")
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
