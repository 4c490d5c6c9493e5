"""The two steps that an adapted model adds to a pipeline: one ahead of the coder, and one after it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from cassis import Cas

from cantemist_uima.annotators.adapted.finder import RuleFinder
from cantemist_uima.annotators.adapted.rules import ADD, DROP, Rule, read_rules, wording_key
from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.cas import Annotation, remove_all, text_of
from cantemist_uima.core.mentions import is_own, layer_of, mentions, span_of, update_mention
from cantemist_uima.core.new_mentions import add_mentions
from cantemist_uima.core.spans import Span, SpanIndex, keep_longest
from cantemist_uima.core.text import folded
from cantemist_uima.core.typesystem import MENTION
from cantemist_uima.lang.morphology import tumour_vocabulary
from cantemist_uima.lang.words import words_of
from cantemist_uima.oncology.codes import Code, parse_code
from cantemist_uima.oncology.histology import is_untyped

_METASTATIC = "6"
#: Below this confidence in its code, a longer mention takes the histology of a local term inside it.
_UNSURE = 0.5


class RuleParams(Params):
    rules: Path
    """The file that `adapt` wrote."""


class _Adapted(Annotator[RuleParams]):
    params_class = RuleParams
    reads = writes = (MENTION,)

    def load(self, folder: Path | None) -> None:
        self._rules = {rule.key: rule for rule in read_rules(self.params.rules)}

    def _rule_for(self, mention: Annotation) -> Rule | None:
        wording, layer = mention.get_covered_text(), layer_of(mention)
        return self._rules.get((layer, wording_key(wording))) or self._rules.get((layer, wording_key(wording.lower())))

    def _give_code(self, mention: Annotation, code: str | None, confidence: float | None = 1.0) -> None:
        if code and (is_own(mention) or not mention.code):
            term = mention.term if code == mention.code else parse_code(code) and tumour_vocabulary().name(code)
            update_mention(mention, code=code, code_confidence=confidence, alternatives=None, term=term)

    def _apply_codes(self, cas: Cas) -> None:
        for mention in mentions(cas):
            if (rule := self._rule_for(mention)) and rule.action != DROP:
                self._give_code(mention, rule.code)
                update_mention(mention, value=rule.value or mention.value)


class LocalTerms(_Adapted):
    """Removes the wordings that people always deleted, and marks those that they added."""

    def load(self, folder: Path | None) -> None:
        super().load(folder)
        self._terms = RuleFinder(rule for rule in self._rules.values() if rule.action == ADD)

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            remove_all(cas, [mention for mention in mentions(cas) if is_own(mention) and self._is_dropped(mention)])
            by_layer = defaultdict(list)
            for begin, end, rule in self._terms.every(text_of(cas)):
                by_layer[rule.label].append(Span(begin, end, rule.label, source=self.name))
            for layer, spans in by_layer.items():
                _add_terms(cas, layer, keep_longest(spans))
            self._apply_codes(cas)

    def _is_dropped(self, mention: Annotation) -> bool:
        return (rule := self._rule_for(mention)) is not None and rule.action == DROP


def _add_terms(cas: Cas, layer: str, terms: Iterable[Span]) -> None:
    """A term replaces the pipeline's mentions that it overlaps, unless one of them holds all of it."""
    present = [mention for mention in mentions(cas) if layer_of(mention) == layer and mention.begin < mention.end]
    found, by_people = SpanIndex(map(span_of, present)), SpanIndex(span_of(m) for m in present if not is_own(m))
    new = [
        term
        for term in terms
        if not by_people.overlapping(term.begin, term.end)
        and not any(s.begin <= term.begin and term.end <= s.end for s in found.overlapping(term.begin, term.end))
    ]
    taken = SpanIndex(new)
    remove_all(cas, [mention for mention in present if taken.overlapping(mention.begin, mention.end)])
    add_mentions(cas, new)


class LocalCodes(_Adapted):
    """Puts the codes that people gave in place of the coder's."""

    def load(self, folder: Path | None) -> None:
        super().load(folder)
        self._coded = RuleFinder(rule for rule in self._rules.values() if rule.action != DROP and rule.code)

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            self._apply_codes(cas)
            for mention in mentions(cas):
                if is_own(mention) and not self._rule_for(mention) and (code := parse_code(mention.code)):
                    self._follow_inner_rule(mention, code)

    def _follow_inner_rule(self, mention: Annotation, code: Code) -> None:
        """A mention that holds a rule's wording, as with a grade after it, takes the rule's histology.

        It keeps the coder's where its other words name another, and its behaviour where they change that.
        """
        inner = sorted(self._coded.every(mention.get_covered_text()), key=lambda match: match[0] - match[1])
        rule = next((rule for _, _, rule in inner if rule.label == layer_of(mention)), None)
        if not (rule and (local := parse_code(rule.code))) or is_untyped(local.histology):
            return
        reading = tumour_vocabulary().read(list(map(folded, words_of(rule.wording))))
        usual = parse_code(reading.code) if reading else None
        is_guess = is_untyped(code.histology) or (mention.code_confidence or 0) < _UNSURE
        if (usual and usual.histology == code.histology) or (rule.action == ADD and is_guess):
            is_stated = code.behaviour == _METASTATIC or (usual and usual.behaviour != code.behaviour)
            pair = f"{local.histology}/{code.behaviour if is_stated else local.behaviour}"
            if pair != code.pair:
                self._give_code(mention, pair + code.grade, _UNSURE)
