"""Which names make a case: not denied ones, suspicions that came to nothing, or guesses that the report overrules."""

from cantemist_uima.core.labels import STAGE, TNM
from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.records.linking.ranking.sites import SiteRanker
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import NAMING, Link, Place
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.linking.tumours.clustering import cluster_names
from cantemist_uima.records.linking.tumours.clusters import Cluster
from cantemist_uima.records.linking.tumours.overruled import without_overruled

#: A benign tumour here may be a case: the meninges, the brain, the nerves, and the glands among which is the pituitary.
_REPORTABLE_IF_BENIGN = ("C70", "C71", "C72", "C75")
_PAPILLARY_UROTHELIAL = "8130"


class CaseFinder:
    def __init__(self, report: Report, names: list[Name], places: list[Place]) -> None:
        self._report, self._names, self._places = report, names, places
        standing = without_overruled(names, places)
        self._affirmed = [name for name in standing if name.finding.affirmed]
        self._doubted = [name for name in standing if name.finding.uncertain and not name.finding.negated]
        self._spread = [name for name in self._affirmed if name.kind is Kind.SPREAD and name.says_spread]
        self.ranker = SiteRanker(report, names, places)

    def find(self) -> list[Cluster]:
        """The report's tumours: the main one first, then other cases or else a suspicion, then benign ones."""
        self._promote_borderline()
        benign = self._cluster([name for name in self._affirmed if name.kind is Kind.BENIGN])
        cancers = self._cancers(has_benign=bool(benign))
        cases = self._cluster(cancers)
        if len(cases) == 1:
            cases[0].suspected = self._is_refuted(cases[0], cancers) or not any(map(self._is_credible, cancers))
        harmless = {cluster for cluster in benign if cluster.site not in _REPORTABLE_IF_BENIGN}
        tumours = sorted(cases + benign, key=lambda cluster: (cluster in harmless, -cluster.prominence))
        return self._suspicion() + tumours if harmless.issuperset(tumours) else tumours

    def biopsy(self) -> Place | None:
        """The specimen, unless it is a resection. One that finds nothing left confirms that there was a tumour."""
        specimen = self.ranker.specimen
        if not specimen or any(place.link is Link.RESECTION for place in self._places):
            return None
        cues = self._report.cues(specimen.finding, tuning.CUE_REACH)
        return None if specimen.finding.is_procedure or Cue.RESECTION in cues else specimen

    def _cluster(self, names: list[Name]) -> list[Cluster]:
        return cluster_names(names, self.ranker) if names else []

    def _promote_borderline(self) -> None:
        """A "tumour of the bladder, pTa" is a cancer. So is a tumour of uncertain behaviour that has metastasised."""
        cancers = (name for name in self._affirmed if name.kind in (Kind.CANCER, Kind.SPREAD))
        has_own_spread = self._spread and not any(name.is_typed or name.is_sited for name in cancers)
        for name in self._affirmed:
            is_borderline = name.code.behaviour == "1" and not name.finding.is_correction
            if is_borderline and (_is_staged_growth(name) or (has_own_spread and self._can_be_malignant(name))):
                name.make_malignant()
        for place in self._places:
            # A "tumour of the rectum" with a TNM is named after its site, as a carcinoma is.
            if place.link is Link.MASS and place.name and place.name.is_staged:
                place.link = Link.NAMED

    def _can_be_malignant(self, name: Name) -> bool:
        return name.is_typed and self._report.vocabulary.is_valid(f"{name.histology}/3")

    def _cancers(self, has_benign: bool) -> list[Name]:
        cancers = [name for name in self._affirmed if name.kind is Kind.CANCER] or self._implied_cancers(has_benign)
        if cancers and not any(name.is_typed for name in cancers):
            # The pathologist's likeliest type is better than none.
            cancers += [name for name in self._doubted if name.is_typed_cancer and name.by_pathology][:1]
        return cancers

    def _implied_cancers(self, has_benign: bool) -> list[Name]:
        """With no cancer named, a metastasis implies one, and so does a "neoplasm" that is staged or has a site."""
        is_staged = any(finding.affirmed for label in (TNM, STAGE) for finding in self._report.layers[label])
        if has_benign and not is_staged:
            # What a scan called a metastasis has proved benign, unless it is said to be of a cancer.
            return [name for name in self._spread if Cue.NOUN in name.cues]
        growths = list(filter(_may_be_malignant, self._affirmed))
        if not is_staged and not self._spread:
            named = {place.name for place in self._places if place.link in NAMING}
            growths = [name for name in growths if name in named and not name.by_pathology]
        for name in growths:
            name.make_malignant()
        return growths or self._spread

    def _is_credible(self, name: Name) -> bool:
        """Whether this name alone makes a case."""
        if name.finding.by_person or name.is_staged:
            return True
        if name.is_aside and self._is_answered() and not self._is_listed(name):
            return False
        return bool(name.cues & {Cue.NOUN, Cue.SPREAD, Cue.SECONDARY}) or _is_tumour_by_its_context(name)

    def _is_answered(self) -> bool:
        """It is a pathology report, with a conclusion or a result of its own."""
        has_result = any(name.excludes_cancer and not name.is_aside for name in self._names)
        return self._report.is_of_pathology and (self._report.has_conclusion or has_result)

    def _is_listed(self, name: Name) -> bool:
        """A specimen's own diagnosis may follow a comment on an earlier specimen, with no new heading."""
        is_headed = any(place.link in (Link.HEADING, Link.EN_BLOC) for place in self.ranker.tied[name])
        return is_headed and name.finding.role is Role.COMMENT

    def _is_refuted(self, case: Cluster, cancers: list[Name]) -> bool:
        """Only the request names it, and a biopsy of its own site concludes that there is no cancer."""
        biopsy = self.biopsy()
        if not biopsy or biopsy.code[:3] != case.site or not all(map(_may_be_request, cancers)):
            return False
        final = (name for name in self._names if name.authority is Authority.FINAL)
        return self._report.concludes(Cue.BENIGN) or any(name.excludes_cancer for name in final)

    def _suspicion(self) -> list[Cluster]:
        """The one suspicion that the report leaves open, if any."""
        answered_at = max((name.finding.begin for name in self._names if name.excludes_cancer), default=-1)
        suspected = [name for name in self._doubted if _suggests_cancer(name) and self._is_open(name, answered_at)]
        for name in suspected:
            if name.kind is Kind.GROWTH:
                name.make_malignant()
        clusters = self._cluster(suspected)[:1]
        for cluster in clusters:
            cluster.suspected = True
        return clusters

    def _is_open(self, name: Name, answered_at: int) -> bool:
        if name.authority is Authority.QUESTION and self._report.has_conclusion:
            return False
        is_last_word = name.authority >= Authority.FINAL or name.finding.begin > answered_at
        return is_last_word and not self._report.is_hypothetical(name.finding)


def _is_staged_growth(name: Name) -> bool:
    return name.is_staged and (name.kind is Kind.GROWTH or name.histology == _PAPILLARY_UROTHELIAL)


def _may_be_malignant(name: Name) -> bool:
    return name.kind is Kind.GROWTH and name.code.behaviour != "0" and not name.finding.is_correction


def _suggests_cancer(name: Name) -> bool:
    return name.kind in (Kind.CANCER, Kind.SPREAD) or (name.kind is Kind.GROWTH and Cue.CANCER in name.cues)


def _is_tumour_by_its_context(name: Name) -> bool:
    """The taggers take some words for tumours, as in "biloma" or "malignant hypertension"."""
    is_placed = name.by_pathology or name.is_sited
    if name.code.behaviour == "2" and not (is_placed or name.authority >= Authority.FINAL):
        # A "severe dysplasia" may be of a joint.
        return False
    return name.confidence >= tuning.CREDIBLE_CODE and (name.is_typed or is_placed)


def _may_be_request(name: Name) -> bool:
    """The clinician's words often stand under a pathology report's title, with no heading of their own."""
    finding = name.finding
    is_settled = name.is_staged or finding.role or finding.historical or finding.by_person
    return finding.begin < tuning.REQUEST_REACH and not is_settled
