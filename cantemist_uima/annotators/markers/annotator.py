"""The marker annotator."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import takewhile

from cantemist_uima.annotators.markers.clues import clues_of
from cantemist_uima.annotators.markers.hybridisation import apply_hybridisations, name_lone_amplification
from cantemist_uima.annotators.markers.passage import Passage
from cantemist_uima.annotators.markers.results import (
    MUTATED,
    WILD_TYPE,
    Result,
    is_open,
    value_of,
)
from cantemist_uima.annotators.markers.tables import columns
from cantemist_uima.annotators.markers.tokens import (
    HYBRIDISATION,
    NAME,
    PHENOTYPE,
    SENTENCE_END,
    VARIANT,
    MarkerLexicon,
    Token,
)
from cantemist_uima.annotators.markers.verdicts import Verdicts
from cantemist_uima.core.labels import MARKER
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

_PHENOTYPE_MARKERS = "er pr her2"
#: How many lines after a marker's may hold its result, and how long each may be.
_LINES_AFTER, _SHORT_LINE = 4, 100
#: The same for the lines of a list between a heading, such as "Negativo para:", and a marker.
_ITEMS_BEFORE, _LIST_ITEM = 12, 30
#: In characters: how far a receptor's own result can be from a joint one.
_NEAR = 200
_MOST_VARIANTS = 20
#: In characters: a document this short may be an addendum with one result.
_ADDENDUM = 200


class MarkerAnnotator(PlainTextAnnotator):
    """Finds the results of ER, PR, HER2, Ki-67, ALK, PD-L1, EGFR, KRAS, NRAS and BRAF. `code` names the marker."""

    def find(self, document: PlainText) -> Iterator[Span]:
        lexicon = document.language.get(MarkerLexicon)
        names = lexicon.names(document)
        in_tables = {column[0].begin: _of_column(column) for column in columns(document, lexicon, names)}
        results = [
            result for passage in self._passages(document, lexicon, names) for result in _results(passage, in_tables)
        ]
        if results:
            document.language.get(Verdicts).apply(document, names, results)
        apply_hybridisations(document, lexicon, results)
        if len(document.text) <= _ADDENDUM:
            name_lone_amplification(document, lexicon, names, results)
        stated = [result for result in results if result.value and result.code != HYBRIDISATION]
        for index, result in enumerate(stated):
            if _is_outweighed(result, stated[index + 1 : index + _MOST_VARIANTS]):
                continue
            if code := _own_markers(result, stated[index + 1 : index + 4]):
                covered = document.text[result.begin : result.end + 1]
                closes_bracket = document.text.startswith(")", result.end) and covered.count("(") == covered.count(")")
                yield Span(result.begin, result.end + closes_bracket, MARKER, code=code, value=result.value)

    def _passages(self, document: PlainText, lexicon: MarkerLexicon, names: list[Token]) -> Iterator[Passage]:
        """Each run of sentences that name a marker, with the short lines around them."""
        sentences = document.sentences
        named = {bisect_right(sentences, name.begin, key=lambda sentence: sentence[0]) - 1 for name in names} - {-1}
        wanted = set(named)
        for index in named:
            preceding = range(index, max(index - _ITEMS_BEFORE, -1), -1)
            wanted.update(takewhile(lambda at: sentences[at][1] - sentences[at][0] <= _LIST_ITEM, preceding))
            following = range(index + 1, min(index + 1 + _LINES_AFTER, len(sentences)))
            wanted.update(takewhile(lambda at: sentences[at][1] - sentences[at][0] <= _SHORT_LINE, following))
        tokens: list[Token] = []
        for index in sorted(wanted):
            begin, end = sentences[index]
            # A line that is all an aside does not part a marker from its result.
            if found := lexicon.tokens(document, begin, end, names):
                tokens += [*found, Token(SENTENCE_END, document.text[end - 1 : end], end, end)]
            if index + 1 not in wanted:
                yield Passage(tokens)
                tokens = []


def _of_column(tokens: list[Token]) -> Result:
    """The mention is the cell, so that it does not run over the other headings."""
    name, (clues, _) = tokens[0], Passage(tokens).following(0)
    return Result(name.text, tokens[min(1, len(tokens) - 1)].begin, tokens[-1].end, value_of(name.text, clues))


def _results(passage: Passage, in_tables: dict[int, Result]) -> Iterator[Result]:
    resume = 0
    for index, token in enumerate(passage.tokens):
        if token.kind == PHENOTYPE:
            yield Result(_PHENOTYPE_MARKERS, token.begin, token.end, token.text)
        elif token.kind == NAME and token.begin in in_tables:
            yield in_tables[token.begin]
        elif token.kind == NAME and index >= resume and not passage.is_drug(index):
            clues, resume = clues_of(passage, index)
            value = value_of(token.text, clues)
            begin, end = min([token.begin, *(c.begin for c in clues)]), max([token.end, *(c.end for c in clues)])
            first = bisect_left(passage.tokens, begin, key=lambda one: one.begin)
            if passage.is_doubted(first, resume):
                continue
            around = passage.tokens[max(index - 4, 0) : min(resume, index + 4)]
            is_only_variant = all(one.kind != VARIANT for one in passage.tokens[first:resume])
            if value == WILD_TYPE and is_only_variant and any(one.kind == "resistance" for one in around):
                value = None
            is_hybridisation = any(clue.kind in ("amplified", "amplification") for clue in clues) or any(
                one.text == HYBRIDISATION for one in passage.tokens[max(index - 6, 0) : resume + 1]
            )
            # In "pero no el NRAS" it was not tested.
            awaits = is_open(token.text, clues) and "negation" not in map(passage.kind, (index - 2, index - 1))
            is_partial = any(one.kind == VARIANT or one.follows_exon for one in passage.tokens[index + 1 : resume])
            yield Result(token.text, begin, end, value, is_hybridisation, awaits, is_partial)


def _is_outweighed(result: Result, following: list[Result]) -> bool:
    """In a list of a gene's exons or variants, one that is mutated makes the gene so."""
    listed = takewhile(lambda other: other.code == result.code and other.is_partial, following)
    return result.value == WILD_TYPE and result.is_partial and any(other.value == MUTATED for other in listed)


def _own_markers(result: Result, following: list[Result]) -> str:
    """The markers of a joint result, such as "RH positivos", less those whose own result follows."""
    markers = result.code.split()
    if result.code == "kras nras" and result.value == MUTATED:
        return "ras"
    if len(markers) > 1:
        detailed = {
            other.code for other in following if other.begin - result.end < _NEAR and other.value != result.value
        }
        markers = [marker for marker in markers if marker not in detailed]
    return " ".join(markers)
