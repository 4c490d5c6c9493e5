"""Whether a stage or a grade is a tumour's or, say, that of a kidney disease or a side effect."""

import re

from cantemist_uima.lang.language import Language
from cantemist_uima.lang.lists import Group
from cantemist_uima.lang.plain import PlainText
from cantemist_uima.oncology.tnm import parse_tnm

TUMOUR, OTHER = "tumour", "other"
_WORD = re.compile(r"[a-z]\w*")
_FINISHED_LINE = re.compile(r"\.[ \t\r]*\n\s*\Z")
_REACH = 200
_ENDING_LENGTHS = range(3, 9)


class Subjects:
    """`other` lists the words of other subjects that come `before` or `after`."""

    def __init__(self, language: Language, other: Group) -> None:
        words = language.lists("tumour_words")["words"]
        self._kinds = dict.fromkeys(words.words("neither"), "")
        self._kinds |= dict.fromkeys(words.words("tumour"), TUMOUR) | dict.fromkeys(other.words("before"), OTHER)
        self._phrase_end = re.compile(rf"[,;.]|\b{words.pattern('phrase ends')}\b")
        self._after = other.words("after")
        # In "grade 2 (of 4) renal cell carcinoma", the noun comes last.
        self._words_after = 6 if language.modifiers_first else 3

    def of(self, document: PlainText, begin: int, end: int) -> str | None:
        """TUMOUR, OTHER or None, by the nearest telling word before the stretch in its sentence, or just after it."""
        first, last = document.sentence_at(begin)
        following = _WORD.findall(
            self._phrase_end.split(document.text[end : min(last, end + 40 * self._words_after // 3)])[0]
        )
        if not self._after.isdisjoint(following[:4]):
            return OTHER
        # What opens a sentence, as in "Carcinoma ductal. Grado 2.", is about the sentences before.
        opens_sentence = begin - first < _REACH and len(_WORD.findall(document.text, first, begin)) < 2
        subject = self.before(document, max(first, begin - _REACH), begin)
        if subject is None and TUMOUR in map(self._kind, following[: self._words_after]):
            return TUMOUR
        if subject or not opens_sentence:
            return subject
        subject = self.before(document, begin - _REACH, begin)
        # A line that begins after a finished one, such as a line of history, does not go on with its disease.
        return (
            None if subject == OTHER and _FINISHED_LINE.search(document.written, max(first - 20, 0), first) else subject
        )

    def before(self, document: PlainText, start: int, end: int) -> str | None:
        words = reversed(_WORD.findall(document.text, max(start, 0), end))
        return next(filter(None, map(self._kind, words)), None)

    def _kind(self, word: str) -> str:
        if word in self._kinds:
            return self._kinds[word]
        endings = (self._kinds.get(f"-{word[-length:]}") for length in _ENDING_LENGTHS)
        return next(filter(None, endings), TUMOUR if not word.isalpha() and parse_tnm(word) else "")
