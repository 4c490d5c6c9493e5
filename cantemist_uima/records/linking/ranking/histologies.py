"""How likely a registry is to code the histology that the rules chose, by learnt weights.

The weights move the flag and never the code, so they cannot pull a rare type to a common one.
"""

from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.histology import refines
from cantemist_uima.records.linking.ranking.weights import Features, counted, holding, probabilities
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: The two candidates: the rules' histology, and any other.
CHOSEN, OTHER = "chosen", "other"


def histology_confidence(report: Report, cluster: Cluster) -> float:
    return probabilities(histology_features(report, cluster), report.rankers.histology)[CHOSEN]


def histology_features(report: Report, cluster: Cluster) -> dict[str, Features]:
    best = cluster.best
    doubts = {
        f"at {cluster.site}": True,
        f"type {best.histology}": True,
        "untyped": not best.is_typed,
        "qualified": Cue.MINOR in report.cues(best.finding, after=tuning.SUBTYPE_REACH),
        "a minor part": Cue.MINOR in report.cues(best.finding, tuning.QUALIFIER_REACH),
        "contested": cluster.choice.is_contested,
    }
    types = {name.histology for name in cluster.names if not refines(best.histology, name.histology)}
    support = [f"by {name.authority.name.lower()}" for name in cluster.diagnoses]
    return {CHOSEN: {CHOSEN: 1.0} | counted(support), OTHER: holding(doubts) | {"rivals": min(len(types) - 1, 2)}}
