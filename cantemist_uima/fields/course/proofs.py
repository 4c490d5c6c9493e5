"""Finds each microscopic confirmation of the tumour, and its specimen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cantemist_uima.core.labels import ECOG, METASTASIS, METHOD, RECURRENCE, SETTING, SIZE, TREATMENT
from cantemist_uima.fields import Case, Choice, Label, Layer, Observation
from cantemist_uima.fields.course.story import days_between, holds, place, story
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology.groups import are_neighbours, is_haematological, is_ill_defined, site_group
from cantemist_uima.oncology.histology import is_untyped
from cantemist_uima.oncology.spread import is_distant_site, is_far_organ
from cantemist_uima.oncology.tumour import UNKNOWN_SITE

CYTOLOGY, OF_METASTASIS, OF_PRIMARY = "cytology", "histology_metastasis", "histology_primary"
#: The methods by which a text says that no microscope was used.
UNSAMPLED = ("radiological", "unsampled")
METHOD_LAYER = Layer(
    METHOD,
    Label("Method of diagnosis", "Método diagnóstico"),
    Choice(
        {
            "histology": Label("biopsy", "biopsia"),
            CYTOLOGY: Label("cytology", "citología"),
            "marrow": Label("bone marrow", "médula ósea"),
            "pathology": Label("pathology", "anatomía patológica"),
            "marker": Label("tumour marker", "marcador tumoral"),
            "clinical": Label("clinical", "clínico"),
            "radiological": Label("imaging alone", "solo por imagen"),
            "unsampled": Label("without microscopy", "sin confirmación microscópica"),
            "death_certificate": Label("death certificate", "certificado de defunción"),
        }
    ),
    Choice({"inconclusive": Label("negative or only suspicious", "negativo o solo sospechoso")}),
    of_patient=True,
)
_SPECIMENS = ("histology", CYTOLOGY, "marrow", "surgery", "castration")
_ASKING = (Role.QUESTION, Role.PROVISIONAL, Role.DIFFERENTIAL)
#: In characters: from a specimen in a note to its result, and from "the pathology showed" back to the specimen.
_RESULT_REACH, _SPECIMEN_REACH = 300, 700
#: In characters.
_TITLE, _HEADER = 60, 800
#: In days: a report follows its specimen within this time.
REPORTING = 100


class Proof(NamedTuple):
    basis: str
    name: Observation
    #: The biopsy, cytology or operation, if the document names it.
    specimen: Observation | None
    #: The document is the pathologist's own report of it.
    is_report: bool


def proofs(case: Case) -> list[Proof]:
    """Oldest document first, and then in text order."""
    return case.shared(_proofs)


def earlier_scan(case: Case) -> Observation | None:
    """A radiologist's report that measured a lesion of the organ shortly before any document named the tumour."""
    first = case.all_accounts[0]
    if first.tumour.historical or not first.date:
        return None
    for document in case.documents[: first.order]:
        if not document.date or days_between(document.date, first.date) > REPORTING:
            continue
        scan = next((one for one in document.observations if one.label == SETTING), None)
        sites = [one.site[:3] for one in document.observations if one.label == SIZE and one.site and one.affirmed]
        if scan and scan.value == "imaging" and scan.begin < _TITLE and case["site"][:3] in sites:
            return scan
    return None


def _proofs(case: Case) -> list[Proof]:
    steps: dict[int, list[Observation]] = defaultdict(list)
    for one in (*case.patient_observations(METHOD), *case.patient_observations(TREATMENT)):
        is_others = (one.order, one.sentence) in story(case).elsewhere
        if (
            holds(one)
            and not is_others
            and one.value in (*_SPECIMENS, "pathology")
            and one.code not in ("planned", "decided")
        ):
            steps[one.order].append(one)
    for one in case.patient_observations(SETTING):
        if one.value == "imaging":
            steps[one.order].append(one)
    return [
        proof
        for order in dict.fromkeys(name.order for name in story(case).names)
        for proof in _in_document(case, order, sorted(steps[order], key=lambda one: one.begin))
    ]


def _in_document(case: Case, order: int, steps: list[Observation]) -> Iterator[Proof]:
    account = next((one for one in case.accounts if one.order == order), None)
    is_report = _is_report(case, order)
    named = set()
    for name in (one for one in story(case).names if one.order == order and account):
        is_repeated = name.code in named
        named.add(name.code)
        is_own_result = is_report and not name.historical and name.role not in _ASKING
        specimen = _specimen_of_report(name, steps) if is_own_result else _specimen_in_note(name, steps, is_repeated)
        is_vague = name.uncertain and is_untyped(name.code)
        is_shown = (is_own_result or not is_vague) if specimen else is_own_result and _is_typed(case, name)
        if not is_shown or (specimen and specimen.code == "inconclusive" and (name.uncertain or not is_own_result)):
            continue
        yield Proof(_basis(case, name, specimen), name, specimen, is_own_result)
        if specimen and specimen.value == CYTOLOGY and not is_own_result:
            # "A biopsy and a cytology showed ..."
            beside = (one for one in steps if one.sentence == name.sentence and one.begin < name.begin)
            biopsies = (one for one in beside if one.value == "histology" and not one.code)
            yield from (Proof(_basis(case, name, one), name, one, is_report=False) for one in biopsies)


def _is_typed(case: Case, name: Observation) -> bool:
    """A note that says only "cancer" may have a pathology report's form."""
    return name.code != "8000" or bool(story(case).dates(name.order, "receipt"))


def _is_report(case: Case, order: int) -> bool:
    """A pathology report dates the receipt of a specimen, or else dates a recent one and mentions no therapy."""
    document, dates = case.documents[order], story(case).dates
    labels = (one for one in document.observations if one.label in (METHOD, SETTING, TREATMENT))
    sources = [one for one in labels if one.value in ("imaging", "pathology", *_SPECIMENS) and not one.historical]
    if sources and all(one.value == "imaging" for one in sources) and sources[0].begin < _TITLE:
        return False
    if any(one.begin < _HEADER for one in dates(order, "receipt")):
        return True
    if _has_no_specimen(document.observations):
        return False
    if document.is_pathology:
        return True
    taken = [one.value for one in dates(order, "specimen", "operation") if len(one.value) == len("YYYY-MM-DD")]
    issued = document.date or next((one.value for one in dates(order, "report")), None)
    therapies = (
        one.label == ECOG or (one.label == TREATMENT and one.value not in _SPECIMENS) for one in document.observations
    )
    is_follow_up = any(one.label == RECURRENCE for one in document.observations)
    if sources and not is_follow_up and not any(one.value == "imaging" for one in sources):
        taken += [one.value for one in dates(order, "report") if one.begin < _HEADER]
    return bool(issued and any(0 <= days_between(one, issued) < REPORTING for one in taken)) and not any(therapies)


def _has_no_specimen(findings: Sequence[Observation]) -> bool:
    """A short note on a biopsy that was refused, or that failed, looks like a pathologist's report."""
    specimens = [
        one for one in findings if one.label in (METHOD, TREATMENT) and one.value in (*_SPECIMENS, "pathology")
    ]
    if any(one.label == METHOD and one.value in UNSAMPLED and one.role not in _ASKING for one in findings):
        return all(one.code in ("inconclusive", "planned", "decided") for one in specimens)
    settings = {one.value for one in findings if one.label == SETTING}
    return not specimens and "biopsy" in settings and settings.isdisjoint(("pathology", "resection"))


def _specimen_of_report(name: Observation, steps: list[Observation]) -> Observation | None:
    """That of the name's own part of the report, or else the first that the report names."""
    own = [one for one in steps if one.value in _SPECIMENS and not one.historical]
    own = [one for one in own if one.role not in (*_ASKING, Role.COMMENT) or one.value == CYTOLOGY] or own
    before = [one for one in own if one.begin < name.sentence[1]]
    same_part = [one for one in before if one.sentence == name.sentence or one.specimen == (name.specimen or "")]
    return next(iter(same_part[-1:] or before[-1:] or own), None)


def _specimen_in_note(name: Observation, steps: list[Observation], is_repeated: bool) -> Observation | None:
    """A summary that repeats a known diagnosis is not the result of the last biopsy."""
    before = [one for one in steps if one.begin < name.begin]
    # In "CT-guided biopsy" and "biopsy under ultrasound" the scan only guides the needle.
    beside = [one for one in before if one.sentence == name.sentence and one.label != SETTING]
    if not beside:
        after = (one for one in steps if name.begin < one.begin < name.sentence[1] and one.label != SETTING)
        is_by_scan = before and before[-1].label == SETTING and before[-1].sentence == name.sentence
        if (following := next(after, None)) and not is_untyped(name.code):
            return following
        last = next((one for one in reversed(before) if one.label != SETTING or _stands_alone(one, before)), None)
        if is_by_scan or not last or last.label == SETTING or name.begin - last.sentence[1] > _RESULT_REACH:
            return None
        is_heading = name.role is Role.DIAGNOSIS and last.role is not Role.DIAGNOSIS
        if is_untyped(name.code) or (is_heading and (is_repeated or last.label == TREATMENT)):
            return None
        beside = [last]
    if beside[-1].value != "pathology":
        return beside[-1] if beside[-1].label == METHOD or not is_untyped(name.code) else None
    named = (one for one in reversed(before) if one.value in _SPECIMENS and name.begin - one.end < _SPECIMEN_REACH)
    return next(named, beside[-1])


def _stands_alone(scan: Observation, steps: list[Observation]) -> bool:
    return not any(one.sentence == scan.sentence and one.label != SETTING for one in steps)


def _basis(case: Case, name: Observation, specimen: Observation | None) -> str:
    specimen = specimen if specimen and specimen.value in _SPECIMENS else None
    if specimen and specimen.value == CYTOLOGY:
        return CYTOLOGY
    if is_haematological(case["histology"]):
        return OF_PRIMARY
    primary = case["site"]
    if primary == UNKNOWN_SITE:
        return OF_METASTASIS
    sampled = (specimen and specimen.site) or (name.organ if name.by_pathology else None)
    if sampled and (site_group(sampled) == site_group(primary) or are_neighbours(sampled, primary)):
        return OF_METASTASIS if name.value == "metastasis" and specimen and specimen.label == METHOD else OF_PRIMARY
    if sampled and specimen and specimen.label == TREATMENT and not is_far_organ(primary, sampled):
        sampled = sampled if sampled.startswith("C77") else None
    is_elsewhere = sampled and (
        sampled.startswith("C77") or (not is_ill_defined(sampled) and is_distant_site(primary, sampled))
    )
    is_spread = is_elsewhere or name.value == "metastasis" or (not sampled and _is_late(case, specimen))
    return OF_METASTASIS if is_spread else OF_PRIMARY


def _is_late(case: Case, specimen: Observation | None) -> bool:
    """A biopsy that is taken once a tumour has spread and been treated is seldom of the primary."""
    if not specimen or specimen.label != METHOD:
        return False
    return all(
        any(place(one) < place(specimen) for one in case.observations(label)) for label in (METASTASIS, TREATMENT)
    )
