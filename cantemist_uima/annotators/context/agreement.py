"""Keeps a place of spread or a recurrence from being affirmed where the mentions that it rests on are not."""

from collections.abc import Sequence

from cantemist_uima.annotators.context.cues import DOUBTS, HEDGE
from cantemist_uima.annotators.context.status import Evidence
from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import METASTASIS, RECURRENCE
from cantemist_uima.core.mentions import is_morphology, update_mention


def align_statuses(sentence: Sequence[Annotation], evidence: Sequence[Evidence]) -> None:
    """For the judged mentions of one sentence. A hedge, as in "consistent with metastases", still affirms."""
    for mention in sentence:
        if mention.label in (METASTASIS, RECURRENCE) and mention.value != "absent":
            grounds = [one for one in sentence if one.begin < mention.end and mention.begin < one.end]
            grounds += _name_of_spread(mention, sentence) if mention.label == METASTASIS else []
            if any(one.negated for one in grounds):
                update_mention(mention, negated=True)
            elif any(one.uncertain and not _is_hedged(one, evidence) for one in grounds):
                update_mention(mention, uncertain=True)


def _name_of_spread(place: Annotation, sentence: Sequence[Annotation]) -> list[Annotation]:
    """The one right after the place, as in "liver metastases", or else the last before it, or else the next."""
    names = [one for one in sentence if is_morphology(one) and (one.code or "")[5:6] in ("6", "9")]
    before, after = [one for one in names if one.begin < place.end], [one for one in names if one.begin >= place.end]
    return after[:1] if after and (not before or after[0].begin == place.end + 1) else before[-1:]


def _is_hedged(mention: Annotation, evidence: Sequence[Evidence]) -> bool:
    kinds = {kind for kind, _, (begin, end) in evidence if begin < mention.end and mention.begin < end}
    return kinds & DOUBTS == {HEDGE}
