"""The stage annotator."""

import re
from collections.abc import Iterator

from cantemist_uima.core.labels import STAGE
from cantemist_uima.core.patterns import compile_late
from cantemist_uima.core.spans import Span, keep_longest
from cantemist_uima.lang.anchored import AnchoredPattern
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.phrases import any_of
from cantemist_uima.lang.plain import LABEL_GAP, PlainText, PlainTextAnnotator
from cantemist_uima.lang.subjects import OTHER, TUMOUR, Subjects
from cantemist_uima.oncology.tnm import parse_tnm

_ROMAN = {"1": "I", "2": "II", "3": "III", "4": "IV", "5": "V"}
#: Unicode has a character for each Roman numeral, whose plain form is only its first letter.
_NUMERAL_SIGNS = {"Ⅱ": "2", "Ⅲ": "3", "Ⅳ": "4"}
# A small L is a common slip for a capital I.
_NUMBER = r"(?!iss\b)(?P<number>[il]v|[il]{1,3}|v|[0-5])"
#: A to D, with a digit (FIGO), and then Ann Arbor's E, S and X in any order.
_SUBSTAGE = r"(?:[a-d](?:-?[1-3]i{0,2})?[esx]{0,3}|[12]?[esx]{1,3}(?:-?[ab])?|(?<=0)is)"
#: FIGO 2023 adds the molecular class of an endometrial carcinoma, which is no part of the group.
_MOLECULAR = r"(?:(?<=[a-ci\d])[_-]?m(?:[ _-]?(?:pole(?:[ -]?mut)?|p53(?:[ -]?abn)?|mmr[ -]?d?|nsmp))|(?<=[a-c\d])m)"
#: FIGO marks IIIC1 and IIIC2 with "r" or "p" for how the nodes were assessed.
_GROUP = rf"(?:y?p|c|y)?{_NUMBER}(?P<letters>-?{_SUBSTAGE})?(?:(?<=c[12])[rp])?{_MOLECULAR}?(?!\w|[.,/]\d|~)"
#: What can follow an abbreviation: a mark, or the first character of a group.
_GROUP_STARTS = " ypcilv012345"
#: Letters that stand apart count in capitals only, or "IV de" would have two.
_LETTERS_APART = re.compile(r"(?: -? ?|- )(?:[A-C][1-3]?|[bc][1-3]?|[ESXD]|[AB][ESX]{1,2})(?![\w-])")
_RANGE = re.compile(r" ?[-/] ?(?:iv|i{1,3}|[1-4]|[a-c])[a-c]?\b")
_BARE_GROUP = re.compile(r"I(?<!\wI)(?:V|I{0,2})")
#: After a cancer's name, a numeral alone may be a grade or a type.
_SURE_GROUP = re.compile(r"[IV]+[A-C]\w*|IV")
_EDITION = r"(?:(?:19|20)\d\d|[5-9](?:\.?~|a|ma|va|th))"
#: How far back, in characters, a tumour's name can explain an Arabic numeral.
_NEAR = 300
#: Glued to its abbreviation, these are a limb, a bowel disease and an assay.
_NOT_GLUED = frozenset({"I", "II", "IA", "ID", "IS", "IE", "IC"})


class StageAnnotator(PlainTextAnnotator):
    """Finds stage groups as they are stated. `value` is such as IIIB, and `code` is the system, if one is named."""

    def find(self, document: PlainText) -> list[Span]:
        return document.language.get(StageRules).find(document)


class StageRules:
    def __init__(self, language: Language) -> None:
        lists = language.lists("stage")
        stage, systems = lists["stage"], lists["systems"]
        self._subjects = Subjects(language, lists["other"])
        self._systems = {name: code for code in systems.fields for name in systems.words(code)}
        system = any_of(self._systems)
        self._system = compile_late(rf"\b{system}\b")
        self._system_after = compile_late(rf"[\s(,]+(?:{stage.pattern('before system')}\s+){{0,5}}({system})\b")
        between = rf"(?:[\s:=().,/|-]{{1,12}}(?:{stage.pattern('between')}|{system}|{_EDITION})(?!\w)){{0,8}}?"
        named = rf"(?:{stage.pattern('words')}|{system}){between}(?:\.\))?{LABEL_GAP}"
        short = stage.pattern("abbreviations", "loose")
        glued = [word + following for word in stage.words("abbreviations", "loose") for following in _GROUP_STARTS]
        self._stated = AnchoredPattern(
            [*stage.words("words"), *self._systems, *glued], rf"\b(?:{named}|(?P<short>{short})[ .:-]{{0,3}}){_GROUP}"
        )
        self._loose, self._bare_after = stage.words("loose"), stage.words("bare after")
        self._not_after = compile_late(rf"{stage.pattern('not after')}\W*\Z")
        self._stage_word, self._with_five, self._graded, self._uterine, self._of_grade = (
            compile_late(rf"\b{stage.pattern(name)}")
            for name in ("words", "has a fifth", "graded by FIGO", "organ graded by FIGO", "of a grade")
        )
        self._own_grade = compile_late(rf"\b{stage.pattern('whole grade')}\W*\Z")
        self._grade_after = compile_late(rf" ?\((?:\w+ )?{stage.pattern('of a grade')}(?!\W{{0,2}}\d)")
        self._numbered_grade = compile_late(rf"\b(?:g|{stage.pattern('not after')}:? )(?:[1-3]|i{{1,3}})\b")
        self._counted = compile_late(rf" ?(?!{stage.pattern('after number')}\b|{system}|[ycp]+t)[a-z]")
        self._group = re.compile(_GROUP)
        self._after_preposition = compile_late(rf"\s+{stage.pattern('after preposition')}\b")

    def find(self, document: PlainText) -> list[Span]:
        found = [span for match in self._stated.finditer(document) if (span := self._announced(document, match))]
        return keep_longest([*found, *self._bare(document)])

    def _announced(self, document: PlainText, match: re.Match[str]) -> Span | None:
        span = self._span(document, match, match.start())
        if span is None or self._is_grade(document, match, span):
            return None
        if (
            span.value
            and span.value[0] == "V"
            and not self._with_five.search(document.text, max(span.begin - _NEAR, 0), span.end + 40)
        ):
            return None
        subject = self._subjects.of(document, span.begin, span.end)
        is_arabic = match["number"].isdigit()
        if short := match["short"]:
            is_glued = match.end("short") == match.start("number")
            is_tumour = subject == TUMOUR or (subject is None and len(short) > 1 and bool(match["letters"]))
            capitals_from = match.start("number") if short in self._loose else match.start()
            is_sure = document.written[capitals_from : match.end("number")].isupper() and is_tumour
            is_other_word = len(short) == 1 and (is_arabic or (is_glued and span.value in _NOT_GLUED))
            return span if is_sure and not is_other_word else None
        if document.numbers_a_list(*match.span("number")) or (
            is_arabic and self._is_other_number(document, match, span)
        ):
            return None
        if is_arabic and subject is None and document.sentence_at(span.begin)[0] < span.begin:
            subject = self._subjects.before(document, span.begin - _NEAR, span.begin) or OTHER
        return span if subject != OTHER or span.code else None

    def _is_grade(self, document: PlainText, match: re.Match[str], span: Span) -> bool:
        """FIGO has grades too, and "FIGO II" may be either. Only stages have letters, or reach IV."""
        if (
            not self._system.match(match[0])
            or self._stage_word.search(match[0])
            or span.value not in ("I", "II", "III")
        ):
            return False
        text, (first, last) = document.text, document.sentence_at(span.begin)
        before = text[max(span.begin - 30, first) : span.begin]
        if self._not_after.search(before) and not self._own_grade.search(before):
            return True
        if self._grade_after.match(text, span.end, last):
            return True
        earlier, around = (text[max(span.begin - _NEAR, 0) : end] for end in (span.begin, span.end + _NEAR))
        is_glossed = self._uterine.search(earlier) and self._of_grade.search(
            text, span.begin - len(before), min(span.end + 35, last)
        )
        return (
            span.code == "FIGO"
            and bool(is_glossed or self._graded.search(earlier))
            and not self._numbered_grade.search(around)
        )

    def _is_other_number(self, document: PlainText, match: re.Match[str], span: Span) -> bool:
        """A count, as in "estadificación: 2 ganglios", or "FIGO 2", which is as often a grade."""
        if span.end > match.end("number"):
            return False
        return bool(
            self._counted.match(document.text, span.end) or (span.code == "FIGO" and self._system.match(match[0]))
        )

    def _bare(self, document: PlainText) -> Iterator[Span]:
        """A group with no word before it, as in "pT2N0M0 (IB)", "IIIC de la FIGO" and "cáncer de ovario IIIC"."""
        for numeral in _BARE_GROUP.finditer(document.written):
            match = self._group.match(document.text, numeral.start())
            if match and (span := self._span(document, match, match.start())):
                before = document.written[max(span.begin - 30, 0) : span.begin].rstrip(" (,-:=")
                follows_tnm = any(tnm.end == len(before) and tnm.m for tnm in parse_tnm(before))
                has_letters = bool((span.value or "").strip("IV"))
                if follows_tnm or (has_letters and span.code) or self._follows_cancer(document, span):
                    yield span

    def _follows_cancer(self, document: PlainText, span: Span) -> bool:
        words = document.text[max(span.begin - 30, 0, document.sentence_at(span.begin)[0]) : span.begin].split()
        if not (words and words[-1].strip(",") in self._bare_after and _SURE_GROUP.fullmatch(span.value or "")):
            return False
        return self._subjects.of(document, span.begin, span.end) == TUMOUR

    def _span(self, document: PlainText, match: re.Match[str], begin: int) -> Span | None:
        number, letters, end = match["number"], match["letters"] or "", match.end()
        if number == "l":
            return None
        if (written := document.written[match.start("number")]) in _NUMERAL_SIGNS:
            number = _NUMERAL_SIGNS[written]
        apart = _LETTERS_APART.match(document.written, end)
        if apart and not self._is_word(document, apart.end()) and not (letters and apart[0][-1].islower()):
            letters, end = letters + apart[0], apart.end()
        if _RANGE.match(document.text, end):
            return None
        value = _ROMAN.get(number, number.replace("l", "i").upper()) + re.sub("[ -]", "", letters).upper()
        before = self._system.search(document.text, begin, end)
        after = self._system_after.match(document.text, end)
        system = before[0] if before else after[1] if after else ""
        return Span(begin, end, STAGE, code=self._systems.get(" ".join(system.split())), value=value)

    def _is_word(self, document: PlainText, end: int) -> bool:
        """Whether the lone letter before `end` is a preposition, a conjunction or the prefix of a TNM."""
        following = document.written[end : end + 2]
        if not (following[:1] == " " and following[1:].isalnum()):
            return False
        letter = document.written[end - 2 : end]
        if letter == " A":
            return bool(self._after_preposition.match(document.text, end))
        return letter == " E" or (letter == " c" and following[1] == "T")
