"""Which names make a case: not denied ones, suspicions that came to nothing, or guesses that the report overrules."""

from collections import Counter

from cantemist_uima.core.labels import STAGE, TNM
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.sections import Role
from cantemist_uima.lang.sites import PROCEDURE, naming
from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.histology import are_compatible
from cantemist_uima.records.linking.clusters import Cluster, cluster_names
from cantemist_uima.records.linking.names import Kind, Name
from cantemist_uima.records.linking.places import Link, Place
from cantemist_uima.records.linking.ranking import SiteRanker
from cantemist_uima.records.linking.report import REACH, Report
from cantemist_uima.records.linking.wording import Cue

#: A lone name with a less sure code than this, and no noun such as "carcinoma", is only a suspicion.
_LEAST_CONFIDENCE = 0.35
#: Past so many characters, text with no heading is the pathologist's own description.
_REQUEST_WITHIN = 250
#: A benign tumour here may be a case: the meninges, the brain, the nerves, and the glands among which is the pituitary.
_REPORTABLE_IF_BENIGN = ("C70", "C71", "C72", "C75")


def find_cases(report: Report, names: list[Name], places: list[Place], ranker: SiteRanker) -> list[Cluster]:
    """The report's tumours: the main one first, then other cases or else a suspicion, then benign ones."""
    standing = _without_revised(_without_ruled_out(_without_answered(names)))
    affirmed = [name for name in standing if name.finding.affirmed]
    doubted = [name for name in standing if name.finding.uncertain and not name.finding.negated]
    _promote(affirmed)
    benign = cluster_names([name for name in affirmed if name.kind is Kind.BENIGN], places, ranker)
    cancers = [name for name in affirmed if name.kind is Kind.CANCER]
    cancers = cancers or _implied_cancers(report, affirmed, places, bool(benign))
    if cancers and not any(name.is_typed for name in cancers):
        # The pathologist's likeliest type is better than none.
        cancers += [name for name in doubted if name.kind is Kind.CANCER and name.is_typed and name.by_pathology][:1]
    cases = cluster_names(cancers, places, ranker)
    if len(cases) == 1:
        is_refuted = _is_only_requested(report, cancers) and _is_cleared(report, cases[0], names, places, ranker)
        cases[0].suspected |= is_refuted or not any(_is_credible(report, name) for name in cancers)
    # A tumour that was first called benign and has become malignant is one tumour.
    malignant = {name.histology for name in cancers}
    cases += [one for one in benign if one.site in _REPORTABLE_IF_BENIGN and one.best.histology not in malignant]
    cases.sort(key=lambda cluster: -cluster.prominence)
    others = [cluster for cluster in benign if cluster not in cases]
    return (cases or _suspicion(report, names, doubted, places, ranker)) + others


def _is_credible(report: Report, name: Name) -> bool:
    """Whether this name alone makes a case."""
    if name.finding.by_person or name.is_staged:
        return True
    if _is_aside(name) and report.is_of_pathology and report.has_conclusion:
        return False
    if not name.cues.isdisjoint((Cue.NOUN, Cue.SPREAD, Cue.SECONDARY)):
        return True
    if name.code.behaviour == "2" and not (name.by_pathology or name.is_sited or name.authority >= Authority.FINAL):
        # A "severe dysplasia" may be of a joint.
        return False
    # The taggers take some words for tumours, as in "biloma" or "malignant hypertension".
    return name.confidence >= _LEAST_CONFIDENCE and (name.is_typed or name.by_pathology or name.is_sited)


def _is_only_requested(report: Report, cancers: list[Name]) -> bool:
    """The clinician's words often stand under a pathology report's title, with no heading of their own."""
    if not report.is_of_pathology or any(name.is_staged for name in cancers):
        return False
    findings = [name.finding for name in cancers]
    return all(one.begin < _REQUEST_WITHIN and not (one.role or one.historical or one.by_person) for one in findings)


def _is_cleared(report: Report, case: Cluster, names: list[Name], places: list[Place], ranker: SiteRanker) -> bool:
    """A biopsy of its own site concludes that there is no cancer."""
    specimen = ranker.specimen
    if not specimen or specimen.code[:3] != case.site or not is_biopsy(report, specimen, places):
        return False
    return report.concludes(Cue.BENIGN) or any(_is_answer(name) for name in names if name.authority is Authority.FINAL)


def is_biopsy(report: Report, specimen: Place, places: list[Place]) -> bool:
    """A resection that finds nothing left, or only treated tissue, confirms that there was a tumour."""
    if naming(specimen.finding.value) == PROCEDURE or Cue.RESECTION in report.cues(specimen.finding, REACH):
        return False
    return all(place.link is not Link.RESECTION for place in places)


def _is_answer(name: Name) -> bool:
    is_benign = name.kind is Kind.BENIGN and name.finding.affirmed
    return is_benign or (name.finding.negated and name.kind is not Kind.SPREAD)


def _is_aside(name: Name) -> bool:
    """The clinician's guess, or the pathologist's comment."""
    is_guess = name.authority is Authority.QUESTION or name.finding.role is Role.COMMENT
    return is_guess and not name.finding.historical and not name.finding.is_correction


def _without_answered(names: list[Name]) -> list[Name]:
    """A benign diagnosis answers the clinician's question, and a comment on it names no further tumour."""
    kinds = {
        name.kind for name in names if name.finding.affirmed and not _is_aside(name) and not name.finding.historical
    }
    is_benign = Kind.BENIGN in kinds and kinds.isdisjoint((Kind.CANCER, Kind.SPREAD))
    return [name for name in names if not (is_benign and _is_aside(name))]


def _without_ruled_out(names: list[Name]) -> list[Name]:
    """An addendum may deny a type. So may any later result, if the type was named once and another takes its place."""
    typed = [name for name in names if name.kind is Kind.CANCER and name.is_typed and not name.finding.uncertain]
    counts = Counter(name.histology for name in typed if name.finding.affirmed)
    last = {name.histology: name for name in typed}
    latest = next((name for name in reversed(typed) if name.finding.affirmed), None)

    def is_ruled_out(name: Name) -> bool:
        denial = last.get(name.histology)
        if not denial or not denial.finding.negated or name.finding.historical or name.finding.is_correction:
            return False
        is_replaced = latest is not None and not are_compatible(latest.histology, name.histology)
        is_first_guess = counts[name.histology] == 1 and name.authority < Authority.FINAL and is_replaced
        return denial.authority is Authority.ADDENDUM or is_first_guess

    return [name for name in names if not is_ruled_out(name)]


def _without_revised(names: list[Name]) -> list[Name]:
    """Where a report has one diagnosis, an addendum with another type replaces it."""
    typed = [name for name in names if name.is_typed and name.finding.affirmed]
    final = [name for name in typed if name.authority is Authority.FINAL]
    added = {name.histology for name in typed if name.authority is Authority.ADDENDUM}
    if not added or not final or len({name.finding.specimen for name in final}) > 1:
        return names

    def stands(name: Name) -> bool:
        is_apart = name.authority >= Authority.ADDENDUM or name.finding.historical or not name.is_typed
        return is_apart or any(are_compatible(name.histology, histology) for histology in added)

    is_one_tumour = all(are_compatible(name.histology, final[0].histology) for name in final)
    return [name for name in names if stands(name) or not is_one_tumour]


def _promote(affirmed: list[Name]) -> None:
    """A "tumour of the bladder, pTa" is a cancer. So is a tumour of uncertain behaviour that has metastasised."""
    has_spread = any(name.kind is Kind.SPREAD and name.says_spread for name in affirmed)
    is_its_own = has_spread and not any(name.kind is Kind.CANCER and name.is_typed for name in affirmed)
    for name in affirmed:
        if name.code.behaviour == "1" and not name.finding.is_correction:
            is_staged = name.is_staged and name.is_sited and (name.kind is Kind.GROWTH or name.histology == "8130")
            if is_staged or (is_its_own and name.is_typed and tumour_vocabulary().is_valid(f"{name.histology}/3")):
                _as_cancer(name)


def _as_cancer(name: Name) -> Name:
    name.code, name.kind = name.code._replace(behaviour="3"), Kind.CANCER
    return name


def _implied_cancers(report: Report, affirmed: list[Name], places: list[Place], has_benign: bool) -> list[Name]:
    """With no cancer named, a metastasis implies one, and so does a "neoplasm" that is staged or has a site."""
    is_staged = any(finding.affirmed for label in (TNM, STAGE) for finding in report.layers[label])
    if has_benign and not is_staged:
        return []
    spread = [name for name in affirmed if name.kind is Kind.SPREAD and name.says_spread]
    named = {place.name for place in places if place.link in (Link.NAMED, Link.ORIGIN)}
    growths = [
        _as_cancer(name)
        for name in affirmed
        if name.kind is Kind.GROWTH and name.code.behaviour != "0" and not name.finding.is_correction
        if spread or is_staged or (name in named and not name.by_pathology)
    ]
    return growths or spread


def _suspicion(
    report: Report, names: list[Name], doubted: list[Name], places: list[Place], ranker: SiteRanker
) -> list[Cluster]:
    """The one suspicion that the report leaves open, if any."""
    answered_at = max((name.finding.begin for name in names if _is_answer(name)), default=-1)
    open_ones = [
        _as_cancer(name) if name.kind is Kind.GROWTH else name
        for name in doubted
        if name.kind in (Kind.CANCER, Kind.SPREAD) or (name.kind is Kind.GROWTH and Cue.CANCER in name.cues)
        if name.authority >= Authority.FINAL or name.finding.begin > answered_at
        if not (name.authority is Authority.QUESTION and report.has_conclusion)
        and not report.is_hypothetical(name.finding)
    ]
    clusters = cluster_names(open_ones, places, ranker)[:1]
    for cluster in clusters:
        cluster.suspected = True
    return clusters
