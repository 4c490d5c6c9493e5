"""Rules from the differences between a pipeline's mentions and the corrected ones."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from cantemist_uima.annotators.adapted.finder import RuleFinder
from cantemist_uima.annotators.adapted.rules import ADD, CODE, DROP, Rule, wording_key
from cantemist_uima.core.labels import MORPHOLOGY
from cantemist_uima.core.spans import Span, SpanIndex
from cantemist_uima.core.text import composed, one_line
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.phrases import Phrase
from cantemist_uima.lang.words import words_of
from cantemist_uima.oncology.histology import is_untyped

Key = tuple[str, Phrase]
Coding = tuple[str | None, str | None]
#: The taggers judge the wordings of their corpus by context, so one note is not enough to overrule them.
_NOTES_FOR_A_FAMILIAR_WORDING = 2
#: Deleting what they were less sure of than this says more of the sentence than of the wording: it takes one more note.
_SURE = 0.9


@dataclass(frozen=True)
class Note:
    """Each span's label is its layer."""

    text: str
    corrected: Sequence[Span]
    predicted: Sequence[Span]
    #: The layers that a person has reviewed in it.
    layers: Collection[str]
    #: Those of the corrected spans whose code or value a person typed.
    typed: Collection[Span] = ()
    #: Mentions that nobody has looked at. They are neither right nor wrong.
    unreviewed: Sequence[Span] = ()


@dataclass
class _Evidence:
    wording: str
    marked: int = 0
    #: Times that it was marked and the pipeline had not found it.
    missed: int = 0
    #: Times that it stands in a note outside any mention.
    unmarked: int = 0
    deleted: int = 0
    #: The pipeline was unsure of a mention of it that was deleted.
    was_doubted: bool = False
    #: The notes in which it was missed or deleted.
    notes: set[int] = field(default_factory=set)
    #: It was only missed where the pipeline had found a part of it.
    only_extends: bool = True
    #: The pipeline gave it a code that says no more than "tumour" or "carcinoma".
    was_untyped: bool = False
    #: The notes in which it was given another code or value than the pipeline's.
    recoding_notes: set[int] = field(default_factory=set)
    #: Each code and value with the times that it was given, typed by a person, and not the pipeline's.
    given: Counter[Coding] = field(default_factory=Counter)
    typed: Counter[Coding] = field(default_factory=Counter)
    recoded: Counter[Coding] = field(default_factory=Counter)


@dataclass(frozen=True)
class Learnt:
    rules: list[Rule]
    #: What the notes suggest but do not bear out.
    doubtful: list[Rule]
    #: Every wording that the notes say something of.
    seen: Collection[Key]


def learn(notes: Sequence[Note], known: Collection[str], earlier: Sequence[Rule] = ()) -> Learnt:
    """`known` is the morphology mentions of the taggers' corpus.

    `earlier` rules are only looked for in the notes, so that `seen` tells which of them the notes speak of.
    """
    evidence: dict[Key, _Evidence] = {}
    for number, note in enumerate(notes):
        _compare(number, note, evidence)
    terms = {key: Rule(ADD, item.wording, label=key[0]) for key, item in evidence.items() if item.marked}
    finder = RuleFinder(({rule.key: rule for rule in earlier if rule.action == ADD} | terms).values())
    for note in notes:
        marked = _by_layer([*note.corrected, *note.unreviewed])
        for begin, end, rule in finder.every(note.text):
            if rule.label in note.layers and not _holds(marked[rule.label], begin, end):
                evidence.setdefault(rule.key, _Evidence(rule.wording)).unmarked += 1
    wordings = set(map(wording_key, known))
    words = {word for wording in known for word in map(get_language().stem, words_of(wording))}
    judged: list[tuple[Rule, bool]] = []
    for (label, wording), item in evidence.items():
        # An abbreviation keeps its capitals, so it is never among the words.
        is_familiar = words.issuperset(wording) if item.marked else wording in wordings
        if label != MORPHOLOGY:
            is_familiar = not item.missed
        # What "metastasis" or "breast" stands for in one note says little of the next.
        is_generic = is_familiar and (label != MORPHOLOGY or (len(wording) == 1 and item.was_untyped))
        judged += _judge(label, item, is_familiar, is_generic)
    return Learnt([rule for rule, holds in judged if holds], [rule for rule, holds in judged if not holds], {*evidence})


def _by_layer(spans: Sequence[Span]) -> defaultdict[str, SpanIndex]:
    indexes = {label: SpanIndex(s for s in spans if s.label == label) for label in {span.label for span in spans}}
    return defaultdict(lambda: SpanIndex(()), indexes)


def _holds(index: SpanIndex, begin: int, end: int) -> bool:
    return any(span.begin <= begin and end <= span.end for span in index.overlapping(begin, end))


def _compare(number: int, note: Note, evidence: dict[Key, _Evidence]) -> None:
    def evidence_for(span: Span) -> _Evidence:
        wording = one_line(composed(note.text[span.begin : span.end]))
        return evidence.setdefault((span.label, wording_key(wording)), _Evidence(wording))

    predicted = {(span.label, span.begin, span.end): span for span in note.predicted}
    found_in = _by_layer(note.predicted)
    for span in _with_abbreviations_coded(note):
        item, found = evidence_for(span), predicted.get((span.label, span.begin, span.end))
        item.marked += 1
        if found is None:
            parts = found_in[span.label].overlapping(span.begin, span.end)
            item.missed += 1
            item.only_extends &= bool(parts) and not _holds(found_in[span.label], span.begin, span.end)
            item.notes.add(number)
        if span.code or span.value:
            coding = span.code, span.value
            item.given[coding] += 1
            item.typed[coding] += span in note.typed
            if found and (span.code not in (None, found.code) or span.value not in (None, found.value)):
                item.recoded[coding] += 1
                item.recoding_notes.add(number)
                item.was_untyped |= is_untyped((found.code or "")[:4])
    kept = _by_layer([*note.corrected, *note.unreviewed])
    for span in note.predicted:
        if span.label in note.layers and not kept[span.label].overlapping(span.begin, span.end):
            item = evidence_for(span)
            item.deleted += 1
            item.was_doubted |= (span.score or 1) < _SURE
            item.notes.add(number)


def _with_abbreviations_coded(note: Note) -> Iterator[Span]:
    """An abbreviation in brackets that was left without a code has that of the mention before it."""
    before: dict[str, Span] = {}
    for span in note.corrected:
        long_form = before.get(span.label)
        is_bracketed = long_form and note.text[long_form.end : span.begin].strip() == "("
        yield replace(span, code=long_form.code) if long_form and is_bracketed and not span.code else span
        before[span.label] = span


def _judge(label: str, item: _Evidence, is_familiar: bool, is_generic: bool) -> Iterator[tuple[Rule, bool]]:
    """The rules that the evidence suggests, and whether it bears each out."""
    is_repeated = len(item.notes) >= _NOTES_FOR_A_FAMILIAR_WORDING + (item.was_doubted and not item.marked)
    codings = sorted(item.given, key=lambda coding: (item.given[coding], item.typed[coding]), reverse=True)
    votes = [(item.given[coding], item.typed[coding]) for coding in codings]
    agreed = codings[0] if codings and votes[:1] != votes[1:2] else (None, None)
    # The taggers may find an unknown term in one sentence by luck, and miss it in the next.
    if item.missed or (item.recoded and not is_familiar and not item.unmarked):
        is_term = item.marked >= item.unmarked
        if is_familiar and not item.only_extends:
            is_term = is_repeated and not item.unmarked and 2 * item.missed > item.marked
        why = f"marked {_times(item.marked)}" + f", left unmarked {_times(item.unmarked)}" * bool(item.unmarked)
        yield Rule(ADD, item.wording, *agreed, label, why), is_term
        if is_term:
            return
    for coding in codings:
        if item.recoded[coding]:
            why = f"coded so {item.given[coding]} of {item.given.total()} times"
            is_enough = not is_generic or len(item.recoding_notes) >= _NOTES_FOR_A_FAMILIAR_WORDING
            yield Rule(CODE, item.wording, *coding, label, why), coding == agreed and is_enough
    if item.deleted:
        why = f"deleted {_times(item.deleted)}, " + (f"kept {_times(item.marked)}" if item.marked else "never kept")
        yield Rule(DROP, item.wording, label=label, why=why), not item.marked and (is_repeated or not is_familiar)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
