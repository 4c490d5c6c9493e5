"""A result that a report gives after its measurements or its method, as in "Resultado: no amplificado"."""

import re
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.markers.bare import BareClauses
from cantemist_uima.annotators.markers.hybridisation import is_same_specimen
from cantemist_uima.annotators.markers.passage import Passage
from cantemist_uima.annotators.markers.results import GENES, MUTATED, NEGATIVE, NOUNS, POSITIVE, WORDS, Result, value_of
from cantemist_uima.annotators.markers.tokens import COMMA, HYBRIDISATION, NAME, STAIN, VARIANT, MarkerLexicon, Token
from cantemist_uima.core.spans import Offsets, overlapping_indices
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText

#: In characters: how far a verdict can be from its marker.
_REACH = 400
#: How many sentences after a test a clause with no subject can be about it.
_SENTENCES_AFTER = 4
#: How many results on each side can bear on one.
_NEIGHBOURS = 9
#: ASCO/CAP 2018, for an equivocal stain: from 6 copies a cell HER2 is positive, and under 4 negative, at any ratio.
_MANY_COPIES, _FEW_COPIES = 6, 4
_BY_HYBRIDISATION = frozenset({"her2", HYBRIDISATION})
#: The kinds of word that can only be the result of such a test.
_OF_GENE, _OF_HYBRIDISATION = {"wild", "mutated", "mutation"}, {"amplified", "amplification"}


class Verdicts:
    def __init__(self, language: Language) -> None:
        self._lexicon, self._bare = language.get(MarkerLexicon), language.get(BareClauses)
        self._cue = re.compile(rf"\b{language.lists('markers')['asides'].pattern('verdict')}\b")

    def apply(self, document: PlainText, names: Sequence[Token], results: Sequence[Result]) -> None:
        """Settle each result that only a ratio or a variant's name gives, and each test that has none."""
        for index, result in enumerate(results):
            if result.is_open and result.code != "ki67":
                self._settle(document, names, result, results[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS])

    def _settle(self, document: PlainText, names: Sequence[Token], result: Result, around: Sequence[Result]) -> None:
        first, last = document.sentence_at(result.begin)
        others = [other for other in around if not _is_same_test(result, other)]
        # A marker with a result of its own ends the search. One that is listed with this one shares the verdict.
        rivals = others if result.value else around
        stops = [one.begin for one in rivals if one.value and one.end > result.end and not one.begin < last < one.end]
        stop = min([result.end + _REACH, *stops, *(other.begin for other in others if other.begin >= last)])
        if result.value in (POSITIVE, NEGATIVE) and (
            copies := self._lexicon.copies(document, max(first, result.begin - _REACH), stop)
        ):
            result.value = POSITIVE if copies >= _MANY_COPIES else NEGATIVE if copies < _FEW_COPIES else result.value
        is_listed = any(first <= other.begin < last and other.code in GENES for other in others)
        value, end = next(self._verdicts(document, names, result, stop), (None, 0))
        # Of several genes, it does not say which is mutated.
        if value and not (is_listed and value == MUTATED):
            result.value, result.end = value, end
        elif result.value in (POSITIVE, NEGATIVE) and (stated := self._restated(document, result, around, stop)):
            result.value = stated.value

    def _restated(self, document: PlainText, result: Result, around: Sequence[Result], stop: int) -> Result | None:
        """The same test named again after its ratio, with its verdict."""
        later = (one for one in around if result.end <= one.begin < stop and _is_same_test(result, one))
        stated = next((one for one in later if one.value in (POSITIVE, NEGATIVE) and not one.is_open), None)
        return stated if stated and is_same_specimen(document, self._lexicon, result, stated) else None

    def _verdicts(
        self, document: PlainText, names: Sequence[Token], result: Result, stop: int
    ) -> Iterator[tuple[str, int]]:
        last_place = _SENTENCES_AFTER
        for place, (begin, end) in enumerate(_sentences(document, result.end, stop)):
            passage = Passage(self._lexicon.tokens(document, begin, end, names))
            if result.value != MUTATED and result.code in (*GENES, *_BY_HYBRIDISATION):
                yield from self._worded(document, passage, result, place, begin)
            bare = self._bare.result(result.code, passage.tokens, place == 0) if place <= last_place else None
            if bare and self._settles(document, result, bare[1], is_next=place <= 1):
                yield bare[0], bare[1][-1].end
            if place and self._opens_another_test(document, passage, begin, end):
                last_place = place

    def _opens_another_test(self, document: PlainText, passage: Passage, begin: int, end: int) -> bool:
        is_heading = document.text.endswith(":", begin, end) and not self._cue.search(document.text, begin, end)
        return is_heading or STAIN in (passage.kind(0), passage.kind(1))

    def _settles(self, document: PlainText, result: Result, clause: Sequence[Token], is_next: bool) -> bool:
        """For a clause with no subject. After other sentences it may be theirs, unless its words say otherwise."""
        kinds = {token.kind for token in clause}
        # The lack of one variant says nothing of the one that was named before.
        if result.value and (kinds & {VARIANT, "resistance"} or (result.value != MUTATED and not kinds & WORDS)):
            return False
        if is_next:
            return True
        is_announced = bool(self._cue.search(document.text, clause[0].begin, clause[-1].end))
        is_specific = bool(kinds & {*_OF_GENE, VARIANT}) or "negation" in kinds
        return is_announced or (is_specific and result.code in GENES)

    def _worded(
        self, document: PlainText, passage: Passage, result: Result, place: int, begin: int
    ) -> Iterator[tuple[str, int]]:
        """A sentence's first word of result, if it is announced as the verdict or can only be of this test."""
        at = next((at for at, token in enumerate(passage.tokens) if token.kind in WORDS), None)
        if at is None or any(token.kind == STAIN for token in passage.tokens[: at + 3]):
            return
        word, is_gene = passage.tokens[at], result.code in GENES
        if any(token.kind == NAME for token in passage.tokens[at:]) and word.kind in NOUNS and is_gene:
            return
        clues = passage.only(at, -1) + (passage.results_after(at, result.code)[0] if word.kind in NOUNS else [])
        telling = _OF_GENE if is_gene else _OF_HYBRIDISATION
        is_specific = any(token.kind in telling for token in passage.tokens[at : at + 3])
        is_announced = bool(self._cue.search(document.text, begin, word.end))
        if result.value:
            is_restated = place < 3 and passage.kind(at - 1) == NAME and word.kind != "equivocal"
            is_meant = is_specific or is_announced or is_restated or (place == 0 and passage.kind(at - 1) == COMMA)
        else:
            is_denied = clues[0].is_negated or word.kind == "wild"
            is_next = place == 1 or (place == 0 and passage.kind(at - 1) == "reveal")
            is_meant = (is_announced and (is_specific or is_next)) or (is_specific and is_denied and place < 2)
        if is_meant and (value := value_of(result.code, clues)):
            yield value, max(clue.end for clue in clues)


def _is_same_test(result: Result, other: Result) -> bool:
    return other.code == result.code or {other.code, result.code} <= _BY_HYBRIDISATION


def _sentences(document: PlainText, begin: int, stop: int) -> Iterator[Offsets]:
    """The rest of the sentence, even if that is empty, and then those that end before `stop`."""
    yield begin, min(max(document.sentence_at(begin - 1)[1], begin), stop)
    for index in overlapping_indices(document.sentences, begin, stop):
        if begin <= document.sentences[index][0] and document.sentences[index][1] <= stop:
            yield document.sentences[index]
