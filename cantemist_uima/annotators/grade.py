"""The grade annotator."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from cantemist_uima.core.labels import GLEASON, GRADE, ISUP
from cantemist_uima.core.patterns import compile_late
from cantemist_uima.core.spans import Span, SpanIndex, keep_longest
from cantemist_uima.lang.anchored import AnchoredPattern
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.lists import Group
from cantemist_uima.lang.phrases import any_of
from cantemist_uima.lang.plain import LABEL_GAP, PlainText, PlainTextAnnotator
from cantemist_uima.lang.subjects import OTHER, TUMOUR, Subjects

#: A grade mention's `code`: how the grade is given.
NUMBER, DIFFERENTIATION = "number", "differentiation"
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5"}
_GAP = r"[\s:=()/,|-]"
_WORD_GAP = r"[\s:|]+"
_YEAR = r"(?:19|20)\d\d"
_NEAR = 300
_PATTERNS = r"(?P<first>[1-5])\s?\+\s?(?P<second>[1-5])"
#: Where an abbreviation such as "G2" may start. It may be glued to a TNM.
_SHORT = re.compile(r"g(?<![^\W\dabx]g)[hn]?[ .:-]{0,2}[1-4i]")
#: Gastrointestinal, and a count of pregnancies such as "G2P2".
_NOT_A_GRADE = re.compile(r"gi\b|g ?\d[ ,-]{0,2}[pacv] ?\d")


def _between(group: Group, *fields: str) -> str:
    """The words, years and marks that may stand between a name and its number."""
    return rf"(?:{_GAP}{{1,6}}(?:{group.pattern(*fields)}|{_YEAR})\b){{0,9}}?{LABEL_GAP}"


class GradeAnnotator(PlainTextAnnotator):
    """Finds a tumour's grade (1 to 4, low or high), and Gleason scores and ISUP grades as layers of their own."""

    def find(self, document: PlainText) -> list[Span]:
        return document.language.get(GradeRules).find(document)


class GradeRules:
    def __init__(self, language: Language) -> None:
        lists = language.lists("grade")
        grade, worded = lists["grade"], lists["differentiation"]
        self._subjects = Subjects(language, lists["other"])
        self._gleason, self._isup = lists["gleason"], lists["isup"]
        self._scored = (*self._gleason.words("words"), *self._isup.words("prostate"), "isup")
        spelt = enumerate(("one", "two", "three", "four"), 1)
        self._numbers = _NUMERALS | {word: str(value) for value, name in spelt for word in grade.words(name)}
        self._degrees = {phrase: value for value in worded.fields for phrase in worded.words(value)}
        number = rf"(?:iv|i{{1,3}}|[1-4]|{grade.pattern('one', 'two', 'three', 'four')})"
        kinds = rf"(?:{grade.pattern('kinds')}\s+){{0,2}}" if language.modifiers_first else ""
        named = (
            rf"\b{kinds}{grade.pattern('words', 'systems')}{_between(grade, 'kinds', 'systems', 'between', 'words')}"
        )
        short = r"(?P<short>(?:\b|(?<=[\dabx]))g[hn]?)[ .:-]{0,2}"
        upper = rf"(?:(?: ?- ?| {grade.pattern('range')} )g?(?P<upper>{number})\b)?"
        ending = rf"(?:[ab]\b)?(?=y?[pc]t|(?!\w|[.,]\d|\s?\+|\s?{grade.pattern('units')}(?!\w)))"
        self._numbered = compile_late(rf"(?:{named}(?:g[hn]?[ -]?)?|{short})(?P<number>{number}){upper}{ending}")
        openings = grade.words("words", "systems") | (grade.words("kinds") if kinds else set())
        self._named = AnchoredPattern(openings, rf"\b{kinds}{grade.pattern('words', 'systems')}")
        graded, arabic = grade.pattern("graded in Arabic"), grade.pattern("Arabic systems")
        self._arabic = AnchoredPattern(
            grade.words("graded in Arabic"),
            rf"\b{graded}\b[^.\n]{{0,60}}?\b(?P<grade>{arabic}[ :]{{1,2}}(?P<number>[1-3]))\b(?! ?[a-c]\d?\b)",
        )
        self._worded = AnchoredPattern(self._degrees, rf"\b{any_of(self._degrees, gap=_WORD_GAP)}(?!\w)")
        self._of_tumour = compile_late(rf"\b{grade.pattern('kinds', 'systems')}\b|\bg[hn]")
        self._performance = compile_late(rf"{grade.pattern('performance')}\W*\d\S*")
        self._system_after = compile_late(rf"{_between(grade, 'between', 'performance')}{grade.pattern('systems')}\b")
        self._nuclear, self._components, self._nuclear_systems = (
            compile_late(rf"\b{grade.pattern(name)}(?![a-z])") for name in ("nuclear", "components", "nuclear systems")
        )

    @cached_property
    def _prostate(self) -> "_ProstateGrades":
        """Compiled late, since few documents need it."""
        return _ProstateGrades(self._gleason, self._isup)

    def find(self, document: PlainText) -> list[Span]:
        apart = list(self._prostate.find(document)) if any(word in document.text for word in self._scored) else []
        taken = SpanIndex(apart)
        degrees = list(self._degrees_in(document))
        # The number in "alto grado (2 focos)" is not the grade.
        worded = SpanIndex(degree for degree in degrees if degree.value in ("low", "high"))
        grades = degrees + [span for span in self._numbers_in(document) if not worded.overlapping(span.begin, span.end)]
        return apart + keep_longest(span for span in grades if not taken.overlapping(span.begin, span.end))

    def _numbers_in(self, document: PlainText) -> Iterator[Span]:
        for start in sorted(
            set(map(re.Match.start, chain(self._named.finditer(document), _SHORT.finditer(document.text))))
        ):
            match = self._numbered.match(document.text, start)
            if not match or document.numbers_a_list(*match.span("number")):
                continue
            if self._is_of_tumour(document, match) and not self._is_component(document, match):
                value = max(self._numbers.get(number, number) for number in match.group("number", "upper") if number)
                yield Span(*match.span(), GRADE, code=NUMBER, value=value)
        for match in self._arabic.finditer(document):
            yield Span(*match.span("grade"), GRADE, code=NUMBER, value=match["number"])

    def _is_of_tumour(self, document: PlainText, match: re.Match[str]) -> bool:
        begin, end = match.span()
        if match["short"] and (not document.written[begin].isupper() or _NOT_A_GRADE.match(document.text, begin)):
            return False
        if self._system_after.match(document.text, end) or self._of_tumour.search(match[0]):
            return True
        if self._performance.fullmatch(match[0]):
            return False
        subject = self._subjects.of(document, begin, end)
        is_checklist = ":" in match[0] and document.sentence_at(begin)[0] == begin
        return subject == TUMOUR or (subject is None and is_checklist)

    def _is_component(self, document: PlainText, match: re.Match[str]) -> bool:
        text, (begin, end) = document.text, match.span()
        if not self._nuclear.search(match[0]) or self._nuclear_systems.search(text, max(begin - 30, 0), end + 30):
            return False
        return bool(self._components.search(text, max(begin - _NEAR, 0), end + _NEAR))

    def _degrees_in(self, document: PlainText) -> Iterator[Span]:
        for match in self._worded.finditer(document):
            value = self._degrees[re.sub(_WORD_GAP, " ", match[0])]
            begin, end = match.span()
            if value in "123" or self._of_tumour.search(match[0]):
                # These are a tumour's unless said of the words just before, as in "riñones bien diferenciados".
                start = max(begin - 25, document.sentence_at(begin)[0])
                start = max(start, document.text.rfind(",", start, begin))
                is_of_tumour = self._subjects.before(document, start, begin) != OTHER
            else:
                is_of_tumour = self._subjects.of(document, begin, end) == TUMOUR
            if is_of_tumour:
                yield Span(*match.span(), GRADE, code=DIFFERENTIATION, value=value)


class _ProstateGrades:
    def __init__(self, gleason: Group, isup: Group) -> None:
        word, total = gleason.pattern("words"), r"(?:10|[2-9])(?!\d|[.,]\d|\s?%)(?:/10)?"
        score = rf"(?:(?:{total}[\s(\[=:,]{{1,4}})?{_PATTERNS}(?:[)\]]?\s?=\s?{total}|[)\]])?|(?P<total>{total}))"
        self._gleason = re.compile(rf"{word}{_between(gleason, 'between')}{score}")
        self._gleason_after = re.compile(rf"\b{score}{_between(gleason, 'between')}{word}")
        self._word = re.compile(word)
        self._short = re.compile(rf"\b{gleason.pattern('abbreviations')}[ .:]{{0,2}}(?=[^+]{{0,12}}\+){score}")
        primary, secondary = (
            gleason.pattern(name) + _between(gleason, "between", "words") for name in ("primary", "secondary")
        )
        self._listed = re.compile(
            rf"\b{primary}(?P<first>[3-5])\b\D{{0,40}}?(?:\d+ ?%\D{{0,40}}?)?{secondary}(?P<second>[3-5])\b"
        )
        self._one_pattern = re.compile(rf"\b{gleason.pattern('patterns')}\b")
        group = r"(?P<group>[1-5]|iv|v|i{1,3})(?:/5)?(?!\w|[.,]\d|\s?\+)"
        self._isup = re.compile(rf"\b{isup.pattern('words')}{_between(isup, 'between')}{group}")
        self._isup_after = re.compile(
            rf"\b(?:g|{isup.pattern('between')}\s+){group}{_between(isup, 'before system')}isup"
        )
        self._kidney = re.compile(rf"\b{isup.pattern('kidney')}\b")
        self._prostate = re.compile(rf"\b{isup.pattern('prostate')}\b")

    def find(self, document: PlainText) -> Iterator[Span]:
        text = document.text
        is_prostate = bool(self._prostate.search(text) or self._word.search(text))
        scores = keep_longest(self._scores(text)) if is_prostate else []
        groups = []
        if "isup" in text or is_prostate:
            matches = [*self._isup.finditer(text), *self._isup_after.finditer(text)]
            groups = keep_longest(
                Span(*match.span(), ISUP, value=_NUMERALS.get(match["group"], match["group"])) for match in matches
            )
        yield from groups
        taken = SpanIndex(groups)
        yield from (score for score in scores if not taken.overlapping(score.begin, score.end))
        for group in groups:
            around = max(group.begin - _NEAR, 0), group.end + _NEAR
            if group.value != "5" and self._kidney.search(text, *around) and not self._prostate.search(text, *around):
                yield Span(group.begin, group.end, GRADE, code=NUMBER, value=group.value)

    def _scores(self, text: str) -> Iterator[Span]:
        matches = list(self._gleason.finditer(text))
        stated = SpanIndex(Span(*match.span(), GLEASON) for match in matches)
        matches += [match for match in self._gleason_after.finditer(text) if not stated.overlapping(*match.span())]
        matches += [*self._short.finditer(text), *self._listed.finditer(text)]
        for match in matches:
            if match["first"]:
                first, second = int(match["first"]), int(match["second"])
                yield Span(*match.span(), GLEASON, value=f"{first}+{second}={first + second}")
            elif match.re is not self._short:
                total = match["total"].partition("/")[0]
                if int(total) > 5 or not self._one_pattern.search(text, max(match.start() - 25, 0), match.end()):
                    yield Span(*match.span(), GLEASON, value=total)
