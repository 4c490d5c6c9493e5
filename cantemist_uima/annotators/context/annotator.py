"""The context annotator."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from cassis import Cas

from cantemist_uima.annotators.context.affirmed import status_by_section
from cantemist_uima.annotators.context.agreement import align_statuses
from cantemist_uima.annotators.context.cues import RECORDED_AS, Cues
from cantemist_uima.annotators.context.forms import Forms
from cantemist_uima.annotators.context.passages import Passages
from cantemist_uima.annotators.context.sentence import SentenceJudge, set_status
from cantemist_uima.annotators.context.status import UNMARKED, Evidence
from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.cas import Annotation, remove_all
from cantemist_uima.core.labels import AFFIRMED_LAYERS, ECOG
from cantemist_uima.core.mentions import is_morphology, mentions
from cantemist_uima.core.typesystem import CONTEXT_CUE, CONTEXT_SCOPE, MENTION, SENTENCE, TOKEN
from cantemist_uima.lang.language import get_language, language_of


class ContextParams(Params):
    cues: Path | None = None
    """Your own file of cues, in place of the bundled Spanish one."""
    family_section: str = "antecedentes_familiares"
    """Mentions in this section are a relative's, until it speaks of the patient."""
    every_sentence: bool = False
    """Record cues and scopes in sentences without a mention too."""
    answers: Path | None = None
    """Your own file of a checklist's answers, in place of the bundled Spanish one."""


class ContextAnnotator(Annotator[ContextParams]):
    """Sets `negated`, `uncertain`, `historical` and `subject` on each mention, and records each cue with its scope."""

    params_class = ContextParams
    reads = (SENTENCE, TOKEN, MENTION)
    writes = (CONTEXT_CUE, CONTEXT_SCOPE, MENTION)

    def load(self, folder: Path | None) -> None:
        self._cues = Cues(get_language(), self.params.cues) if self.params.cues else None
        self._forms = Forms(get_language(), self.params.answers) if self.params.answers else None

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            remove_all(cas, [*cas.select(CONTEXT_SCOPE), *cas.select(CONTEXT_CUE)])
            passages = self._passages(cas)
            by_sentence: dict[int, list[Annotation]] = defaultdict(list)
            affirmed: dict[int, list[Annotation]] = defaultdict(list)
            for mention in mentions(cas):
                if (index := passages.sentence_of(mention)) is None:
                    set_status(mention, UNMARKED)
                else:
                    (affirmed if mention.label in AFFIRMED_LAYERS else by_sentence)[index].append(mention)
            for index, found in affirmed.items():
                # A performance status may be a condition, which only its sentence's scopes tell.
                if index in by_sentence or any(mention.label == ECOG for mention in found):
                    by_sentence[index] += found
                    continue
                follows_tumour = any(map(is_morphology, by_sentence.get(index - 1, ())))
                for mention in found:
                    set_status(mention, status_by_section(mention, passages, follows_tumour))
            indices = range(len(passages.sentences)) if self.params.every_sentence else sorted(by_sentence)
            evidence = {index: SentenceJudge(passages, index, by_sentence[index]).judge() for index in indices}
            for index in affirmed.keys() & by_sentence.keys():
                align_statuses(by_sentence[index], evidence[index])
            _record(cas, dict.fromkeys(item for found in evidence.values() for item in found))

    def _passages(self, cas: Cas) -> Passages:
        language = language_of(cas)
        cues, forms = (self._cues, self._forms) if language is get_language() else (None, None)
        return Passages(cas, cues or language.get(Cues), forms or language.get(Forms), self.params.family_section)


def _record(cas: Cas, evidence: Iterable[Evidence]) -> None:
    new_cue, new_scope = map(cas.typesystem.get_type, (CONTEXT_CUE, CONTEXT_SCOPE))
    made = []
    for kind, cue, scope in evidence:
        kind = RECORDED_AS.get(kind, kind)
        marked = new_cue(begin=cue[0], end=cue[1], kind=kind)
        made += [marked, new_scope(begin=scope[0], end=scope[1], kind=kind, cue=marked)]
    cas.add_all(made)
