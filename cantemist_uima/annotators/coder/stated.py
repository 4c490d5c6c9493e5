"""The grade and the spread that a mention states. A stored model names these features, so they keep their meaning."""

import re
from collections.abc import Sequence

from cantemist_uima.lang.language import Language, get_language
from cantemist_uima.lang.morphology.coder_words import CoderWords

#: The start of a word, or the end of a stage's part, as in "pT2N1M1" and "pTaG2".
_EDGE = r"(?:\b|(?<=[\dabcx]))"
_GLEASON = re.compile(r"\bgleas+on\D{0,20}([0-9]{1,2})(?: ([1-5])\b)?")


class _Patterns:
    def __init__(self, language: Language) -> None:
        lists, pattern = language.lists("morphology/coder"), language.get(CoderWords).pattern
        self.digits = {word: digit for digit, words in lists["numbers"].settings.items() for word in words.split("|")}
        number = f"({'|'.join(self.digits)}|[1-4])"
        before = rf"(?:{pattern('before a grade')}|{_EDGE}gh? ?|\bf\w{{2,4}}man+ )"
        self.numbered = re.compile(rf"{before}{number}(?: {pattern('between grades')}g?{number})?\b")
        self.worded = {grade: re.compile(wording) for grade, wording in lists["grades"].settings.items()}
        # A frozen spelling feature of stored models, not a parser: oncology/tnm.py reads TNM.
        self.metastasis = re.compile(rf"{pattern('metastasis')}|{_EDGE}p?m ?1")
        self.spread = re.compile(pattern("spread"))


def stated_grade(words: Sequence[str]) -> tuple[str, str]:
    """How the grade is given, and the highest one given. A number outranks words, as it does in the corpus."""
    text, patterns = " ".join(words), get_language().get(_Patterns)
    if gleason := _GLEASON.search(text):
        first, second = gleason.groups()
        # "7 (3+4)" starts with the sum, and "3+4" with its terms.
        total = int(first) + (int(second) if second and int(first) <= 5 else 0)
        return f"gleason {total}", "1" if total < 7 else "2" if total == 7 else "3"
    if numbers := [
        patterns.digits.get(number, number) for found in patterns.numbered.findall(text) for number in found if number
    ]:
        return "number", max(numbers)
    return "words", max((grade for grade, wording in patterns.worded.items() if wording.search(text)), default="")


def states_spread(words: Sequence[str]) -> bool:
    text, patterns = " ".join(words), get_language().get(_Patterns)
    return bool(patterns.metastasis.search(text) or patterns.spread.search(text))


def stated_features(words: Sequence[str]) -> list[str]:
    (manner, grade), text = stated_grade(words), " ".join(words)
    patterns = get_language().get(_Patterns)
    metastasis = bool(patterns.metastasis.search(text))
    spread = metastasis or bool(patterns.spread.search(text))
    return [f"grade={grade}", f"grade in {manner}={grade}", f"metastasis={metastasis}", f"spread={spread}"]
