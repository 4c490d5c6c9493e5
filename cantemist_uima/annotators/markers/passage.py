"""The tokens around markers, and the results that follow a marker directly."""

from collections.abc import Sequence

from cantemist_uima.annotators.markers.results import GENES, MUTATED, NOUNS, WORDS, Clue, value_of
from cantemist_uima.annotators.markers.tokens import (
    CLOSE,
    COLON,
    COMMA,
    NAME,
    NUMBER,
    OPEN,
    PERCENT,
    PHENOTYPE,
    SCORE,
    SEMICOLON,
    SENTENCE_END,
    SIGN,
    STAIN,
    VARIANT,
    WORD,
    Token,
)

SEPARATORS = (COMMA, "conjunction", "nor")
ENDS = (SEMICOLON, SENTENCE_END, "break", PHENOTYPE)
#: These stand before their marker.
LEADING = (*NOUNS, "positivity", "negativity")
AMOUNTS = (PERCENT, SCORE, SIGN)
_MEASURES = ("below", "scale", "ratio", "label")
_ENDS_NEGATION = frozenset({*ENDS, COLON, OPEN, CLOSE, *AMOUNTS, "with", *(WORDS - NOUNS)})
#: In tokens: how far a result and a request can be from a marker.
REACH, _REQUEST = 30, 20


class Passage:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens

    def kind(self, index: int) -> str:
        return self.tokens[index].kind if 0 <= index < len(self.tokens) else SENTENCE_END

    def is_drug(self, name: int) -> bool:
        """As in "anti-EGFR" and "inhibidor de BRAF"."""
        return self.kind(name - 1) == "drug" or (self.kind(name - 1), self.kind(name - 2)) == ("conjunction", "drug")

    def is_requested(self, index: int) -> bool:
        """Whether the nearest verb before the token asks for a test, rather than reports one."""
        for at in range(index - 1, index - _REQUEST, -1):
            kind = self.kind(at)
            if kind in ("request", "unknown"):
                return True
            if kind in ("reveal", "with", COLON, SENTENCE_END, SEMICOLON, "positive"):
                break
        return False

    def following(self, name: int) -> tuple[list[Clue], int]:
        """The marker's own results after it, and the index of the token at which they end."""
        code = self.tokens[name].text
        clues, stop = self.results_after(name, code)
        # A gene is wild type only if each of its exons and variants is.
        while code in GENES and stop < name + REACH and self._has_part_next(stop) and value_of(code, clues) != MUTATED:
            of_exon, stop = self.results_after(stop, code)
            clues = of_exon if value_of(code, of_exon) else clues
        return clues, stop

    def results_after(self, start: int, code: str) -> tuple[list[Clue], int]:
        depth, words = 0, 0
        # A ratio may stand before its test's name.
        limit = start - 2 if self.kind(start - 1) == "ratio" else start
        clues: list[Clue] = []
        for at in range(start + 1, start + REACH):
            kind = self.kind(at)
            if kind == SENTENCE_END and not clues and words < 4 and self._goes_on(at):
                words = 0
            elif kind in (*SEPARATORS, SEMICOLON):
                if not (depth or self._continues(at, code, bool(clues))):
                    return clues, at
            elif kind in ENDS or (kind == STAIN and not depth):
                return clues, at
            elif kind == NAME:
                if self.tokens[at].text != code or (clues and not depth):
                    return clues, at
            elif kind in (OPEN, CLOSE):
                depth = max(depth + (1 if kind == OPEN else -1), 0)
            elif clue := self.clue(at, limit):
                if (kind in NOUNS or (words and not clues)) and self.has_marker_next(at, code):
                    return clues, at
                if kind not in NOUNS or self.kind(at - 1) != "request":
                    clues.append(clue)
            elif kind == WORD and not depth:
                words += 1
                if words > (8 if clues else 4):
                    return clues, at
        return clues, start + REACH

    def _has_part_next(self, index: int) -> bool:
        """Whether the result of another exon or variant follows."""
        if self.kind(index) not in (*SEPARATORS, SEMICOLON, SENTENCE_END) or index + 1 >= len(self.tokens):
            return False
        is_variant = self.kind(index + 1) in (VARIANT, "resistance") and self.kind(index + 2) == COLON
        return is_variant or (self.tokens[index + 1].follows_exon and self.kind(index + 1) != NAME)

    def is_doubted(self, first: int, stop: int) -> bool:
        """As in "posible EGFR mutado" and "¿EGFR mutado?"."""
        return self.kind(first - 1) == "doubt" or (self.kind(stop - 1) == "doubt" and self.tokens[stop - 1].text == "?")

    def is_heading(self, index: int) -> bool:
        """As in "Negativos:" and "Positivo para:", at the start of a line."""
        return self.kind(index - 1) == SENTENCE_END and COLON in (self.kind(index + 1), self.kind(index + 2))

    def _goes_on(self, end: int) -> bool:
        """Whether the next line of a checklist holds the result."""
        if end + 1 >= len(self.tokens):
            return False
        kind = self.kind(end + 1)
        if kind in ("label", "scale", "ratio", "reveal", "request"):
            return COLON in (self.kind(at) for at in range(end + 2, end + 12))
        is_result = kind in (*WORDS, *AMOUNTS, "negation", "below", VARIANT)
        return is_result and self.tokens[end].text != "." and (kind == VARIANT or not self.is_heading(end + 1))

    def _continues(self, separator: int, code: str, has_result: bool) -> bool:
        """Whether the same marker goes on after a comma, as in "HER2 positivo, score 3+" and "EGFR-mutado"."""
        kind = self.kind(separator + 1)
        if self.tokens[separator].text == "-":
            return kind not in (NAME, STAIN)
        if kind in (SCORE, "label", "scale", "ratio") or (kind == PERCENT and code == "ki67"):
            return True
        if kind == "below" and self.kind(separator + 2) == PERCENT and self.kind(separator + 3) not in (NAME, STAIN):
            return True
        ahead = {self.kind(at) for at in range(separator + 1, separator + 4)}
        return has_result and code == "her2" and bool(ahead & {"amplified", "amplification"})

    def has_marker_next(self, index: int, code: str) -> bool:
        """Whether a result is about what follows it, as in "positivo para CK7" and "translocación de ALK"."""
        if self.kind(index) not in LEADING and self.kind(index + 1) != "towards":
            return False
        for at in range(index + 1, index + 6):
            if self.kind(at) in (NAME, STAIN):
                return self.tokens[at].text != code
            if self.kind(at) not in (WORD, "towards", *NOUNS):
                break
        return False

    def clue(self, index: int, limit: int) -> Clue | None:
        """The token as a result, if it is one. A negation or a measure is looked for back to `limit`."""
        token = self.tokens[index]
        if token.kind in WORDS or token.kind == VARIANT:
            negation = self._negation(index, limit)
            begin = token.begin if negation is None else self.tokens[negation].begin
            return Clue(token.kind, token.text, begin, token.end, negation is not None)
        if token.kind == SIGN:
            is_apart = token.begin > self.tokens[index - 1].end and self.kind(index + 1) in (WORD, NUMBER, "tumour")
            is_near = all(self.kind(at) != WORD for at in range(max(limit + 1, index - 2), index))
            return Clue(SIGN, token.text, token.begin, token.end) if is_near and not is_apart else None
        if token.kind not in (PERCENT, SCORE, NUMBER):
            return None
        before = [self.tokens[at] for at in range(index - 1, max(limit, index - 6), -1)]
        before = before[: next((at for at, one in enumerate(before) if one.kind in (*AMOUNTS, NUMBER)), len(before))]
        measure = next(((one.kind, one.text) for one in before if one.kind in _MEASURES), ("", ""))
        if measure[0] == "below" and any(one.kind == "ratio" for one in before):
            measure = ("ratio", "below")
        if token.kind == NUMBER and measure[0] not in ("scale", "ratio"):
            is_next_to_name = all(one.kind != WORD for one in before[:2])
            if self.kind(index + 1) == WORD or not is_next_to_name:
                return None
        return Clue(token.kind, token.text, token.begin, token.end, measure=measure)

    def _negation(self, index: int, limit: int) -> int | None:
        """The index of the word that negates a result."""
        is_noun = self.kind(index) in (*NOUNS, VARIANT, "positivity")
        in_list = False
        for at in range(index - 1, max(limit, index - (16 if is_noun else 4)), -1):
            kind = self.kind(at)
            if is_noun and kind in ("negative", "negativity"):
                is_turned = self.kind(at + 1) == "towards" or (at == index - 1 and self.kind(at - 1) == "reveal")
                return at if is_turned else None
            if kind == "request" and self.kind(at - 1) == "negation" and self.kind(index) != "positivity":
                return None
            if kind == STAIN and self.kind(at + 1) == "request":
                break
            if (kind == "negation" or (kind == "nor" and is_noun)) and not in_list:
                return at
            # Only "negativo para" reaches over a list: "sin mutación de RAS y mutación de BRAF" affirms the second.
            in_list = in_list or kind in (*SEPARATORS, NAME)
            if kind in _ENDS_NEGATION or (in_list and kind == "reveal"):
                break
        return None

    def is_legend(self, stop: int, own: Sequence[Clue]) -> bool:
        """Whether the other possible results follow, as in "negativo (0), equívoco (2+) o positivo (3+)"."""
        results = ("positive", "negative", "equivocal")
        is_another = self.kind(stop) in SEPARATORS and self.kind(stop + 1) in set(results) - {own[0].kind}
        return own[0].kind in results[:2] and is_another and self.kind(stop + 2) in (OPEN, *SEPARATORS, SENTENCE_END)

    def only(self, index: int, limit: int) -> list[Clue]:
        """The token as a list of one result, or of none."""
        clue = self.clue(index, limit)
        return [clue] if clue else []
