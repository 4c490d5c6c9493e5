"""A stretch of text as the names, results and marks that the rules for markers read."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cantemist_uima.annotators.markers.asides import Asides
from cantemist_uima.core.spans import Offsets
from cantemist_uima.lang.anchored import AnchoredPattern
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import any_of
from cantemist_uima.lang.plain import PlainText, plain

#: Kinds of token. The fields of `[words]` in markers.txt are kinds too.
NAME, PHENOTYPE, WORD, STAIN, VARIANT = "name", "phenotype", "word", "stain", "variant"
PERCENT, SCORE, SIGN, NUMBER = "percent", "score", "sign", "number"
COMMA, COLON, OPEN, CLOSE, SEMICOLON, SENTENCE_END = ",", ":", "(", ")", ";", "."
HYBRIDISATION = "hybridisation"
_MARKS = {",": COMMA, ":": COLON, "=": COLON, "(": OPEN, "[": OPEN, ")": CLOSE, "]": CLOSE, ";": SEMICOLON}
_MARKS |= {"/": "conjunction", "<": "below", "?": "doubt"}
_RESULTS = ("positive", "negative", "wild", "equivocal", "unknown", "mutated", "rearranged", "amplified")
_NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
#: "2+", "++", "+2", or one of these out of three.
_SCORE = r"(?:[0-3] ?\+?|\+{1,3}-?) ?/ ?(?:3 ?\+?|\+{3})(?!\d)|[0-3] ?\(?\+(?!\+)|\+{2,3}|\+[1-3](?!\d| ?%)"
#: A change in the protein, such as G12D, or in the gene, such as c.35G>A.
_VARIANT = (
    r"(?:p\.)?(?:c\. ?\d[\d_]{0,12}(?:[acgt] ?> ?[acgt]|del|dup|ins)\w*"
    r"|[a-z]{1,3}\d{2,3}_[a-z]{1,3}\d{2,3}(?:del|dup|ins)\w*|(?:ex ?)?20 ?ins|ins ?20"
    r"|[a-z]\d{2,3}[a-z]m?|v600|(?:ex ?)?19 ?del|del ?19|[a-z]{3}\d{2,3}[a-z]{3})\b"
)
#: "HER2/CEP17" names the ratio of a hybridisation, not the marker.
PROBE_RATIO = re.compile(r"her-? ?2 ?[/:] ?c[a-z]{1,8}[ -]?17")
#: Letters on a gene's name that give its result: EGFRm, EGFR M+, ALKr, mKRAS, wtBRAF.
_AFFIXES = {"m": "mutated", "mt": "mutated", "r": "rearranged", "wt": "wild"}
_PREFIX = re.compile(r"(m|wt)(?=[A-Z]{3})")
_SUFFIX = re.compile(r"(?:[-(]?(m|mt|r)| (mt|m(?=\+)))(?![a-z\d])\+?")
_WITH_AFFIXES = ("egfr", "kras", "nras", "kras nras", "braf", "alk")
_NOT_KINDS = ("plurals", "range", "glued", "percent", "high")
_NEAR = 200


class Token(NamedTuple):
    kind: str
    #: A name's code, a phenotype's result, or else the plain text.
    text: str
    begin: int
    end: int
    is_plural: bool = False
    #: Whether an exon, which makes no token, stands just before it.
    follows_exon: bool = False


class MarkerLexicon:
    def __init__(self, language: Language) -> None:
        lists = language.lists("markers")
        self._language = language
        self._words = words = lists["words"]
        listed = [
            (phrase, kind, code)
            for kind, group in ((NAME, lists["names"]), (PHENOTYPE, lists["phenotypes"]))
            for code, phrases in group.fields.items()
            for phrase in phrases
        ]
        self._names = {form: (kind, code) for phrase, kind, code in listed for form in _spellings(plain(phrase))}
        self._abbreviations = {plain(phrase) for phrase, _, _ in listed if phrase[:2].isupper()}
        self._kinds = {word: kind for kind in words.fields if kind not in _NOT_KINDS for word in words.words(kind)}
        scores = lists["scores"]
        self._scores = {phrase: score for score in scores.fields for phrase in scores.words(score)}
        self._plurals = {
            word + ending: kind for kind in _RESULTS for word in words.words(kind) for ending in words.fields["plurals"]
        }
        # A result is often glued to its name, as in "EGFRwt" and "RE90%".
        glued = rf"\d{{1,3}} ?%|(?P<suffix>mt?|r)\b|{_VARIANT}|{words.pattern('glued')}"
        self._name = AnchoredPattern(
            [prefix + name for prefix in ("", "m", "wt") for name in self._names],
            rf"\b(?!{PROBE_RATIO.pattern})(?P<prefix>m|wt)??(?P<name>{any_of(self._names)})(?=(?![a-z\d])|{glued})",
        )
        self._high = re.compile(rf"[\s:|]{{1,80}}({words.pattern('high')})\b")
        near = lists["abbreviations"]
        self._never_alone, self._alone_with_result = near.words("never alone"), near.words("alone with a result")
        self._result = rf"[ :(<>]{{0,4}}(?:\d{{1,3}} ?%|{near.pattern('results')})"
        self._sure_result = (
            rf"[ :(]{{0,4}}(?:{near.pattern('results')}|(?:[<>] ?\d+|0) ?%)|\W{{0,2}}:[^.%]{{0,30}}\d ?%"
        )
        self._near, self._not_near = (rf"\b{near.pattern(field)}\b" for field in ("near", "not near"))
        self._specimens = lists["specimens"]

    @cached_property
    def specimen(self) -> re.Pattern[str]:
        """What says which specimen the text is about. The name of the group that matches is the kind of cue."""
        cues = self._specimens
        return re.compile(
            rf"(?:\b{cues.pattern('nouns')}[ :(]{{1,3}}|^ *(?=[a-h][).:-]+\s))(?P<label>[a-h1-9])\b"
            rf"|\b(?P<right>{cues.pattern('right')})\b|\b(?P<left>{cues.pattern('left')})\b"
            rf"|\b(?P<later>{cues.pattern('later')})\b",
            re.MULTILINE,
        )

    @cached_property
    def _copies(self) -> re.Pattern[str]:
        """A count of a probe's signals, as in "7,2 copias de HER2" and "señales de CEP17 por célula: 2,1"."""
        words = self._language.lists("markers")["asides"].pattern
        copies = words("copies")
        probe = r"(?:(?: \w{2,3})? (?:her-? ?2|erbb2|cep ?17))?"
        return re.compile(
            rf"\b(?P<before>{_NUMBER}) ?{copies}\b{probe}"
            rf"|\b{copies}\b{probe}[ a-z/]{{0,30}}?[ :=]+(?P<after>{_NUMBER})\b(?! ?[+%])"
            rf"|\b(?:her-? ?2|cep ?17) ?/ ?{words('cell')}[ :=]+(?P<each>{_NUMBER})\b"
        )

    def copies(self, document: PlainText, begin: int, end: int) -> float | None:
        """The mean number of HER2's copies in a cell, if the stretch gives it."""
        counts = (match for match in self._copies.finditer(document.text, begin, end) if "cep" not in match[0])
        return next((float(match[match.lastgroup or 0].replace(",", ".")) for match in counts), None)

    @cached_property
    def _token(self) -> re.Pattern[str]:
        """Compiled late, since most documents name no marker."""
        words = self._words
        phrases = any_of(word for word in [*self._kinds, *self._plurals, *self._scores] if not word.isalnum())
        dash = rf"\s{{0,3}}%?\s{{0,3}}(?:-|{words.pattern('range')}\s)\s{{0,3}}"
        exons = rf"{words.pattern('exon')}\s?\d+(?:(?:\s?[,/-]\s?|\s{words.pattern('conjunction')}\s)\d+\b)*"
        return re.compile(
            rf"(?P<phrase>{phrases}\b)|(?P<ratio>{PROBE_RATIO.pattern})"
            rf"|(?P<percent>(?:{_NUMBER}{dash})?{_NUMBER}\s{{0,3}}(?:%|{words.pattern('percent')}))"
            rf"|(?P<score>{_SCORE})|(?P<variant>{_VARIANT})|(?P<exon>{exons})"
            rf"|(?P<number>{_NUMBER}(?:/\d+)?(?!\w))|(?P<word>\w+(?:-\d+\b(?! ?[%+]))?)|(?P<sign>[+-])|\S"
        )

    def names(self, document: PlainText) -> list[Token]:
        """The names of markers, in text order. A short abbreviation needs another name, or a telling word, nearby."""
        found = [match for match in self._name.finditer(document) if self._is_spelt_right(document, match)]
        return [
            Token(*self._meaning(match), *match.span())
            for index, match in enumerate(found)
            if len(match[0]) > 2 or self._is_explained(match, found[max(index - 1, 0) : index + 2])
        ]

    def _meaning(self, match: re.Match[str]) -> tuple[str, str]:
        return self._names[" ".join(match["name"].split())]

    def _is_spelt_right(self, document: PlainText, match: re.Match[str]) -> bool:
        written = document.written[match.start() : match.end()]
        if match["prefix"] or match["suffix"]:
            is_marked = _PREFIX.match(written) if match["prefix"] else written[-1].isupper()
            return bool(is_marked) and self._meaning(match)[1] in _WITH_AFFIXES
        # eGFR is the kidneys' filtration rate.
        return written != "eGFR" and (match[0] not in self._abbreviations or written[:2].isupper())

    def _is_explained(self, match: re.Match[str], neighbours: list[re.Match[str]]) -> bool:
        text, begin = match.string, match.start()
        if re.search(self._not_near, text[max(begin - 40, 0) : match.end()]):
            return False
        if any(other[0] != match[0] and abs(other.start() - begin) < _NEAR for other in neighbours):
            return True
        after = text[match.end() : match.end() + 40]
        if match[0] in self._alone_with_result and re.match(self._result, after):
            return True
        if match[0] in self._never_alone and not re.match(self._sure_result, after):
            return False
        return bool(re.search(self._near, text[max(begin - _NEAR, 0) : begin + _NEAR]))

    def tokens(self, document: PlainText, begin: int, end: int, names: Sequence[Token]) -> list[Token]:
        """The tokens of a stretch, without its asides. `names` are those of the whole document."""
        asides = self._language.get(Asides)
        counts = (match.span() for match in self._copies.finditer(document.text, begin, end))
        unrelated = _places([*asides.unrelated(document, begin, end), *counts])
        looked_for = _places(asides.assays(document, begin, end))
        return [
            token
            for token in self._all_tokens(document, begin, end, names)
            if token.begin not in unrelated and not (token.begin in looked_for and token.kind in (VARIANT, "mutation"))
        ]

    def _all_tokens(self, document: PlainText, begin: int, end: int, names: Sequence[Token]) -> list[Token]:
        has_lower_case = not document.written[begin:end].isupper()
        first, stop = (bisect_left(names, offset, key=lambda name: name.begin) for offset in (begin, end))
        tokens: list[Token] = []
        for name in names[first:stop]:
            tokens += [*self._between_names(document, begin, name.begin, has_lower_case), name]
            begin = name.end
            if name.text == "pdl1" and (high := self._high.match(document.text, begin, end)):
                tokens.append(Token("expression", high[1], *high.span(1)))
                begin = high.end()
            elif name.text in _WITH_AFFIXES and (suffix := _SUFFIX.match(document.text, begin, end)):
                tokens.append(Token(_AFFIXES[suffix[1] or suffix[2]], suffix[0], *suffix.span()))
                begin = suffix.end()
            elif prefix := _PREFIX.match(document.written, name.begin):
                tokens.append(Token(_AFFIXES[prefix[1]], prefix[1], *prefix.span()))
        return [*tokens, *self._between_names(document, begin, end, has_lower_case)]

    def _between_names(self, document: PlainText, begin: int, end: int, has_lower_case: bool) -> Iterator[Token]:
        follows_exon = False
        for match in self._token.finditer(document.text, begin, end):
            kind, text = match.lastgroup, " ".join(match[0].split())
            if text in self._kinds or text in self._plurals:
                kind = self._kinds.get(text) or self._plurals[text]
            elif text in self._scores:
                kind, text = PERCENT if "%" in self._scores[text] else SCORE, self._scores[text]
            elif kind == WORD:
                is_acronym = 1 < len(text) < 6 and document.written[match.start() : match.end()].isupper()
                kind = STAIN if (is_acronym and has_lower_case) or not text.isalpha() else WORD
            elif kind == SIGN:
                kind = _dash_or_sign(document.text, *match.span())
            elif kind is None:
                kind = _MARKS.get(text)
            if kind == "exon":
                follows_exon = True
            elif kind and kind != "filler":
                yield Token(kind, text, *match.span(), text in self._plurals, follows_exon)
                follows_exon = False


def _places(stretches: Iterable[Offsets]) -> set[int]:
    return {offset for begin, end in stretches for offset in range(begin, end)}


def _spellings(name: str) -> list[str]:
    first, hyphen, rest = name.partition("-")
    if not hyphen:
        return [name]
    return [first + joint + ending for joint in ("-", " ", "") for ending in _spellings(rest)]


def _dash_or_sign(text: str, begin: int, end: int) -> str | None:
    """A hyphen may also be a list's bullet, a rule of a table, or a joint as in "RE-RP"."""
    before, after = text[max(begin - 8, 0) : begin], text[end : end + 1]
    if not before.rstrip(" \t") or before.rstrip(" \t").endswith(("\n", "-")) or (after == "-" == text[begin]):
        return None
    return "conjunction" if text[begin] == "-" and after.isalnum() else SIGN
