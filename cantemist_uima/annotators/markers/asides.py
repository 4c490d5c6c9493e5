"""The stretches that speak of markers and are no result: controls, cut-offs, conditions, and what an assay covers."""

import re
from collections.abc import Iterator
from functools import cached_property

from cantemist_uima.core.spans import Offsets
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText

#: The rest of a clause. A comma or a full stop inside a number does not end it.
_CLAUSE = r"(?:[^,.;:()\n]|(?<=\d)[,.](?=\d)){0,120}"
_SIGN = r"\(?(?:[0-3] ?)?(?:\+{1,3}|-(?!\w))\)?"
_CUES = ("control", "healthy", "normal", "cut-off", "defines", "if", "predicts")


class Asides:
    def __init__(self, language: Language) -> None:
        lists = language.lists("markers")
        words, of = lists["words"], lists["asides"].pattern
        self._lists = lists
        #: Each branch of `_unrelated` must hold one of these.
        self._any_cue = re.compile(rf"\b{of(*_CUES)}\b|[ :=][<>][^()\n]{{1,40}}\)")
        self._cancelling = re.compile(rf"\b{of('cancelling')} \Z")
        two_variants = rf"[a-z]+\d\S*(?:,| {words.pattern('conjunction')}) [a-z]+\d"
        self._covers = re.compile(
            rf"\b(?:(?P<verb>{of('covers')})|{of('covered')}"
            rf"|{of('sought')}(?: {of('of')}(?: \S+){{1,3}})? {of('tested')}"
            rf"|{words.pattern('request')} {of('of')}(?= {two_variants})"
            rf"|{of('detects')}(?= \d+ {words.pattern('mutation')})"
            rf"|{of('assay')}(?: \w+){{0,3}} {of('detects')}(?= {of('several')}\b| {two_variants}))\b"
            rf"|^\W*{of('method')} ?:",
            re.MULTILINE,
        )

    @cached_property
    def _unrelated(self) -> re.Pattern[str]:
        """Slow to compile and to run, so it waits for `_any_cue`."""
        words, of = self._lists["words"], self._lists["asides"].pattern
        plural = f"{words.pattern('plurals')}?"
        result = rf"(?:{words.pattern('positive', 'negative', 'amplified', 'positivity')}{plural}\b|{_SIGN})"
        return re.compile(
            rf"{self._controls(result)}"
            # "punto de corte 1%", "positivo si ≥1%" and "se considera positivo RE ≥1%"
            rf"|\b{of('cut-off')}\b[ :]*{_CLAUSE}"
            rf"|\b{of('defines')} {result}(?={_CLAUSE}(?:>|<|\b{of('from')}\b)){_CLAUSE}"
            rf"|(?:\b{result} (?={of('if')} {_CLAUSE}[<>]))?"
            rf"\b(?P<condition>{of('if')})\b(?! {of('not if')}\b)(?: \()?{_CLAUSE}"
            rf"(?:, [\w-]+ ?(?:{result}|{words.pattern('mutated', 'rearranged', 'wild')}){_CLAUSE}){{0,6}}"
            # "las mutaciones de KRAS predicen resistencia"
            rf"|\b{of('in general')} (?:(?!\b{of('in this case')}\b)[^,.;:()\n]){{1,60}}"
            rf" {of('predicts')}\b{_CLAUSE}"
            # The key after a share, in "0% (positivo: ≥1%)".
            rf"|%[^.;()\n]{{0,60}}(?P<key>\({result}[ :=]{{1,3}}[<>][^()\n]{{1,40}}\))",
            re.MULTILINE,
        )

    def _controls(self, result: str) -> str:
        """A pattern for a control or for normal tissue, with its result."""
        words, of = self._lists["words"], self._lists["asides"].pattern
        normal = rf"(?:{of('tissue')}(?: \w+)? {of('healthy')}|{of('normal')})"
        qualities = rf"(?:(?: {words.pattern('conjunction')})? {of('quality')}\b){{0,3}}"
        control = rf"(?:{of('quality')} )?(?:{of('control')}|{normal})\b{qualities}"
        verb = rf"(?:{of('is')} (?:\w+[ -](?={result}))?|{of('quality')} (?={result}))"
        link = rf"(?:,(?= {words.pattern('with')} ))?[ :]{{0,3}}{verb}{{0,2}}"
        outcome = rf"{link}{result}(?: ?{_SIGN})?(?:,? {of('quality')}\b){{0,3}}"
        of_marker = rf"(?: {words.pattern('towards')} {_CLAUSE}(?:\({_CLAUSE}\))?)?"
        then = rf"(?:,? {of('but')}\b|[,;]| {words.pattern('conjunction')}\b)?"
        return (
            # "positivo en el control interno y", and ", con control interno positivo"
            rf"\b{result}(?: {of('only')})? {of('in')} {control}(?!{outcome}){then}"
            rf"|(?:(?P<colon>(?<=:)\s{{0,3}})(?:{words.pattern('with', 'filler')} )?|,? {words.pattern('with')} |\b)"
            rf"{control}{outcome}{of_marker}(?(colon){then})"
            # "(control en placenta positivo)" and "Control interno de RE: positivo"
            rf"|\((?:{words.pattern('with')} )?{of('control')}\b[^,;:()\n]{{1,60}}\)"
            rf"|\b{of('control')}(?: {of('quality')})+ {of('of')} [\w -]{{2,30}}?{outcome}"
            rf"|^\W*{control} ?: *{of('quality')}\b(?!{outcome})"
        )

    @cached_property
    def _outcome(self) -> re.Pattern[str]:
        words = self._lists["words"]
        found = words.pattern("reveal", "with", "negation", "positive", "negative", "wild", "mutated")
        return re.compile(rf"\b{found}{words.pattern('plurals')}?\b")

    def unrelated(self, document: PlainText, begin: int, end: int) -> Iterator[Offsets]:
        """Nothing in these is about the tumour."""
        if not self._any_cue.search(document.text, begin, end):
            return
        for match in self._unrelated.finditer(document.text, begin, end):
            # With an accent, the word for "if" may be "yes".
            is_yes = (
                " " not in (match["condition"] or " ")
                and not document.written[slice(*match.span("condition"))].isascii()
            )
            if not (is_yes or self._cancelling.search(document.text, max(match.start() - 20, 0), match.start())):
                yield match.span("key" if match["key"] else 0)

    def assays(self, document: PlainText, begin: int, end: int) -> Iterator[Offsets]:
        """The variants in these parts of a sentence were looked for, and not found."""
        while cue := self._covers.search(document.text, begin, end):
            outcome = self._outcome.search(document.text, cue.end(), end)
            stop = outcome.start() if outcome else end
            # In "se estudia KRAS: G12D", the colon leads to the result.
            colon = document.text.find(":", cue.end(), stop) if cue["verb"] else -1
            begin = stop if colon < 0 else colon
            yield cue.start(), begin
