"""Ranks the histologies that a report gives one tumour, with learnt weights.

No feature of a candidate says which type it is, or how common, so the weights cannot pull a rare type to a common one.
"""

import math
from collections import Counter
from collections.abc import Iterator

from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.diagnosis import choose_diagnosis, eligible_histologies
from cantemist_uima.oncology.histology import are_compatible, is_untyped, refines
from cantemist_uima.records.linking.ranking.weights import Features, probabilities
from cantemist_uima.records.linking.reading.cues import Cue
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.report import Report
from cantemist_uima.records.linking.tumours.clusters import Cluster

#: The candidate that stands for a type that the report does not name. It takes probability, but is never chosen.
UNNAMED = "unnamed"
RULES_CHOICE = "the rules' choice"


def rank_histologies(report: Report, cluster: Cluster) -> None:
    """Gives the cluster its likeliest histology, unless a person has chosen one."""
    if not any(name.finding.by_person for name in cluster.names):
        ranked = probabilities(histology_features(report, cluster), report.rankers.histology)
        cluster.prefer({histology: share for histology, share in ranked.items() if histology != UNNAMED})


def histology_features(report: Report, cluster: Cluster) -> dict[str, Features]:
    names = sorted(cluster.names, key=lambda name: name.finding.begin)
    statements = [name.diagnosis for name in names]
    by_rules, eligible = names[choose_diagnosis(statements).position], eligible_histologies(statements)
    candidates = list(dict.fromkeys([by_rules.histology, *(one for one in eligible if not is_untyped(one))]))
    first = next((name for name in names if name.is_result and name.histology in candidates), None)
    result = {}
    for histology in candidates:
        own = [name for name in names if name.histology == histology]
        counts = Counter(feature for name in own for feature in _mention_features(report, name))
        facts = {
            RULES_CHOICE: histology == by_rules.histology,
            "first result": first in own,
            "subtype of a rival": any(refines(histology, other) for other in candidates),
            "no result": not any(name.is_result for name in own),
            "only a minor part": all(_is_minor(report, name) for name in own),
        }
        result[histology] = {name: math.log2(1 + count) for name, count in counts.items()} | _holding(facts)
    return result | {UNNAMED: _doubts(report, cluster, by_rules, candidates)}


def _is_minor(report: Report, name: Name) -> bool:
    return Cue.MINOR in report.cues(name.finding, tuning.QUALIFIER_REACH)


def _mention_features(report: Report, name: Name) -> Iterator[str]:
    yield "in a metastasis" if name.is_secondary else f"in {name.finding.role or 'no section'}"
    if Cue.SUBTYPE in report.cues(name.finding, tuning.QUALIFIER_REACH):
        yield "answer of a form"
    if name.is_sited and not name.is_secondary:
        yield "with its site"


def _doubts(report: Report, cluster: Cluster, chosen: Name, candidates: list[str]) -> Features:
    """What makes it likely that a coder would give none of the candidates. It moves the flag, and never the code."""
    return _holding(
        {
            "unnamed": True,
            f"unnamed at {cluster.site}": True,
            f"unnamed beside {chosen.histology}": True,
            "unnamed, and untyped": not chosen.is_typed,
            "unnamed, and unsure": chosen.confidence < tuning.SURE_CODE,
            "unnamed, and qualified": Cue.MINOR in report.cues(chosen.finding, after=tuning.SUBTYPE_REACH),
            "unnamed, and contested": not all(are_compatible(chosen.histology, other) for other in candidates),
            "unnamed, and another absorbed": any(name.is_typed for name in cluster.absorbed),
        }
    )


def _holding(facts: dict[str, bool]) -> Features:
    return {name: 1.0 for name, holds in facts.items() if holds}
