"""What the vocabulary would change in a document's mentions."""

from collections.abc import Sequence
from typing import NamedTuple

from cantemist_uima.annotators.vocabulary.finder import Name, NameFinder
from cantemist_uima.annotators.vocabulary.short_forms import ShortForms
from cantemist_uima.core.cas import Sentence
from cantemist_uima.core.spans import Span, SpanIndex
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.morphology import Reading, TumourVocabulary
from cantemist_uima.lang.morphology.look_alikes import LookAlikes
from cantemist_uima.lang.morphology.parts import TYPE_ROLES
from cantemist_uima.lang.words import split_words

#: The share of each kind of proposal that is exactly a gold mention. docs/vocabulary.md says how it is measured.
MISSED, LENGTHENED, ABBREVIATION, NESTED = 0.6, 0.8, 0.55, 0.9
#: By judgement: no corpus of mentions exists in a language without taggers.
UNAIDED = 0.9


class Proposal(NamedTuple):
    begin: int
    end: int
    confidence: float
    #: The mentions that it takes the place of.
    replaced: tuple[Span, ...] = ()
    reading: Reading | None = None


class Changes(NamedTuple):
    proposals: list[Proposal]
    #: Mentions that only look like a tumour.
    rejected: list[Span]


def changes(
    language: Language, text: str, sentences: Sequence[Sentence], found: Sequence[Span], has_taggers: bool
) -> Changes:
    finder, vocabulary = language.get(NameFinder), language.get(TumourVocabulary)
    is_look_alike = language.get(LookAlikes).covers
    names = [name for sentence in sentences for name in finder.names(text, sentence)]
    names = [name for name in names if not is_look_alike(text, name.begin, name.end)]
    index, proposals, reach = SpanIndex(found), [], 0
    for name in sorted(names, key=lambda name: (name.begin, -name.end)):
        overlapping = index.overlapping(name.begin, name.qualified_end)
        proposal = _proposal(vocabulary, text, name, overlapping) if has_taggers or overlapping else _unaided(name)
        if proposal and proposal.begin >= reach:
            proposals.append(proposal)
            reach = proposal.end
    replaced = {span for proposal in proposals for span in proposal.replaced}
    kept = [span for span in found if span not in replaced]
    short_forms = ShortForms(vocabulary, text, kept + [Span(one.begin, one.end, "") for one in proposals], names)
    if has_taggers:
        proposals += [Proposal(*offsets, NESTED) for offsets in short_forms.nested]
        proposals += [Proposal(*offsets, ABBREVIATION) for offsets in short_forms.unmarked(sentences)]
    look_alikes = [span for span in kept if is_look_alike(text, span.begin, span.end)]
    return Changes(proposals, list({*look_alikes, *filter(short_forms.is_something_else, kept)}))


def _unaided(name: Name) -> Proposal | None:
    """With no tagger, each name is a mention, except the bare "tumor" of a label such as "Tumor size"."""
    if name.reading.code == "8000/1" and not name.is_diagnosis:
        return None
    return Proposal(name.begin, name.qualified_end, UNAIDED, reading=name.reading)


def _proposal(vocabulary: TumourVocabulary, text: str, name: Name, overlapping: Sequence[Span]) -> Proposal | None:
    reading = name.reading
    if all(span.begin >= name.end for span in overlapping):
        # Where "tumor" stands unmarked, as in "marcadores tumorales", the taggers are mostly right.
        if reading.code in ("8000/1", "8000/3", "8001/1") and not (name.is_diagnosis or name.is_abbreviation):
            return None
        end = name.end if overlapping else name.qualified_end
        return Proposal(name.begin, end, ABBREVIATION if name.is_abbreviation else MISSED)
    first = overlapping[0]
    if first.begin <= name.begin and first.end >= name.qualified_end:
        return None
    short = vocabulary.read(split_words(text[max(first.begin, name.begin) : first.end]))
    if short and (short.code == reading.code or (first.end >= name.end and short.unexplained)):
        return None
    # The corpus ends a mention before its site, so "carcinoma renal" is left as "carcinoma" in prose.
    known = {part.key for part in short.used} if short else set()
    adds_a_type = any(part.role in (*TYPE_ROLES, "qualifier") and part.key not in known for part in reading.used)
    adds_behaviour = bool(short and short.code[5] != reading.code[5]) and reading.code[:4] != "8000"
    if not (adds_a_type or adds_behaviour or name.is_diagnosis):
        return None
    begin, end = min(name.begin, first.begin), max(name.qualified_end, *(span.end for span in overlapping))
    return Proposal(begin, end, LENGTHENED, tuple(overlapping))
