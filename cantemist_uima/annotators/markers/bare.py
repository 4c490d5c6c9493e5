"""A clause with no subject of its own, such as "no se ha detectado ninguna", which speaks of the test before it."""

from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.markers.passage import AMOUNTS, Passage
from cantemist_uima.annotators.markers.results import GENES, MUTATED, WILD_TYPE, WORDS, value_of
from cantemist_uima.annotators.markers.tokens import CLOSE, COLON, COMMA, NUMBER, OPEN, SEMICOLON, VARIANT, Token
from cantemist_uima.core.patterns import compile_late
from cantemist_uima.lang.language import Language

_MARKS = (COLON, COMMA, SEMICOLON, OPEN, CLOSE)
_OF_RESULTS = frozenset(
    {*WORDS, *AMOUNTS, *_MARKS, NUMBER, VARIANT, "resistance", "negation", "nor", "conjunction", "with", "towards"}
    | {"reveal", "request", "label", "scale", "below", "neutral"}
) - {"unknown"}
#: These say nothing of a mutation.
_OF_OTHER_TESTS = frozenset({"amplification", "amplified", "rearrangement", "rearranged", "expression"})


class BareClauses:
    def __init__(self, language: Language) -> None:
        words = language.lists("markers")["asides"]
        self._found, self._of_the_test = compile_late(words.pattern("found")), words.words("of the test")

    def result(self, code: str, tokens: Sequence[Token], is_continued: bool) -> tuple[str, Sequence[Token]] | None:
        """The result of a sentence with its clause. The rest of the marker's own sentence may end in such a clause."""
        for clause in _endings(tokens) if is_continued else [tokens]:
            if all(map(self._is_of_results, clause)) and (value := self._value(code, clause)):
                return value, clause
        return None

    def _is_of_results(self, token: Token) -> bool:
        return token.kind in _OF_RESULTS or token.text in self._of_the_test or bool(self._found.fullmatch(token.text))

    def _value(self, code: str, clause: Sequence[Token]) -> str | None:
        passage, kinds = Passage(clause), {token.kind for token in clause}
        if code not in GENES:
            return value_of(code, [clue for at in range(len(clause)) for clue in passage.only(at, -1)])
        is_found = bool(kinds & {"positive", "mutated"}) or any(self._found.fullmatch(one.text) for one in clause)
        if kinds & _OF_OTHER_TESTS or ("resistance" in kinds and VARIANT not in kinds):
            return None
        if kinds & {"wild", "negative"} or ("negation" in kinds and (is_found or "mutation" in kinds)):
            return WILD_TYPE if "negation" in kinds or not kinds & {"positive", "mutated"} else None
        return MUTATED if is_found and kinds & {VARIANT, "mutation", "mutated"} else None


def _endings(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    yield tokens
    yield from (tokens[at:] for at, token in enumerate(tokens) if token.kind in (COMMA, SEMICOLON, "scale"))
